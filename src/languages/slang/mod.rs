//! Slang, and HLSL as a dialect of it.

mod analysis;
mod check;
mod consts;
mod editor;
mod library;
mod modules;
mod parameters;
#[cfg(test)]
mod preprocess_tests;
mod resolve;
mod syntax;
mod types;

use self::analysis::Outcome;
use self::editor::View;
use super::c_family;
use crate::base::db::{Db, Diagnostic, File, Locator, Span, par_map};
use crate::base::diagnostic::Rule;
use crate::base::diagnostic::shared::INACTIVE_CODE;
use crate::base::syntax::Grammar;
use crate::base::text::{TextRange, TextSize};
use crate::languages::{Call, Completion, Description, FrontEnd, Hint, Occurrence, OutlineItem};
use crate::reflect::layout::Rules;
use crate::reflect::{Resource, StructInfo};

pub struct Slang;

impl FrontEnd for Slang {
    fn grammar(&self) -> &'static dyn Grammar {
        &c_family::source::SourceGrammar
    }

    fn rules(&self) -> Vec<&'static Rule> {
        [c_family::rules::ALL, syntax::rules::ALL, check::RULES, parameters::rules::ALL].concat()
    }

    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        let mut found: Vec<_> = parameters::diagnostics(db, file).collect();
        let mut locator = Locator::new(db);
        for (diagnostics, inactive) in each_outcome(db, file, |one| (one.diagnostics.clone(), one.inactive.clone())) {
            found.extend(diagnostics);
            let branches = inactive.into_iter().filter(|(before, _)| before.piece.file(db) == file);
            let spans = branches.filter_map(|(before, after)| spans_between(db, &mut locator, before, after)).flatten();
            found.extend(spans.map(|span| Diagnostic::new(INACTIVE_CODE, span, "this branch is inactive")));
        }
        let assembly = modules::assembly(db, file);
        if assembly.units[assembly.main].file != file {
            // The file that includes this header answers for the rest.
            found.retain(|diagnostic| diagnostic.place.piece.file(db) == file);
        }
        found
    }

    fn structs(&self, db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
        parameters::structs(db, file, name, rules)
    }

    fn bindings(&self, db: &dyn Db, file: File) -> Vec<Resource> {
        parameters::bindings(db, file)
    }

    fn occurrences(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Occurrence> {
        View::new(db, file).occurrences(within)
    }

    fn describe(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Description> {
        View::new(db, file).describe(offset)
    }

    fn outline(&self, db: &dyn Db, file: File) -> Vec<OutlineItem> {
        editor::outline(db, file)
    }

    fn completions(&self, db: &dyn Db, file: File, offset: TextSize) -> Vec<Completion> {
        View::new(db, file).completions(offset)
    }

    fn signatures(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Call> {
        View::new(db, file).signatures(offset)
    }

    fn hints(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Hint> {
        View::new(db, file).hints(within)
    }

    fn refuse_name(&self, name: &str) -> Option<String> {
        editor::refuse_name(name)
    }

    fn links(&self, db: &dyn Db, file: File) -> Vec<(Span, File)> {
        let assembly = modules::assembly(db, file);
        let all = assembly.links.iter().chain(&assembly.units[assembly.main].notes.includes);
        all.copied().filter(|(span, _)| span.piece.file(db) == file).collect()
    }

    fn expression_census(&self, db: &dyn Db, file: File) -> (usize, usize) {
        each_outcome(db, file, |one| one.census).fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1))
    }
}

/// Reads the outcome of the file's declarations, and of each of its bodies.
fn each_outcome<R: Send>(db: &dyn Db, file: File, read: fn(&Outcome) -> R) -> impl Iterator<Item = R> {
    let declarations = read(analysis::check_declarations(db, file));
    let bodies = par_map(db, analysis::bodies(db, file), |db, &body| read(analysis::check_body(db, body)));
    std::iter::once(declarations).chain(bodies)
}

/// The whole lines between two tokens. That takes several spans where they begin or end in the middle of a piece.
fn spans_between(db: &dyn Db, locator: &mut Locator<'_>, before: Span, after: Span) -> Option<Vec<Span>> {
    let (before, after) = (locator.locate(before)?, locator.locate(after)?);
    let (file, source) = (before.file, before.file.source(db));
    let first = source.line_of(before.range.end()) + 1;
    let last = source.line_of(after.range.start()).checked_sub(1).filter(|&last| first <= last)?;
    let range = TextRange::new(source.line(first).start(), source.line(last).end());
    let (mut spans, mut covered) = (Vec::new(), Vec::<TextRange>::new());
    for mut span in file.spans_in(db, range).into_iter().filter(|span| !span.range.is_empty()) {
        if covered.iter().any(|outer| outer.end() == range.end() && outer.start() == range.start()) {
            break;
        }
        if locator.locate(span)?.range.start() < range.start() {
            span.range = TextRange::new(span.range.start() + TextSize::new(1), span.range.end());
        }
        let located = locator.locate(span)?.range;
        if !located.is_empty() && !covered.iter().any(|outer| outer.contains_range(located)) {
            covered.push(located);
            spans.push(span);
        }
    }
    Some(spans)
}
