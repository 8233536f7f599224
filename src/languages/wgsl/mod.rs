//! WGSL, with the imports and flags of WESL and naga_oil.

mod builtins;
mod check;
mod consts;
mod editor;
mod format;
mod imports;
mod module;
mod rules;
#[cfg(test)]
mod samples;
mod syntax;
mod types;

use crate::base::db::{Db, Diagnostic, File, Span};
use crate::base::diagnostic::Rule;
use crate::base::syntax::Grammar;
use crate::base::text::{TextRange, TextSize};
use crate::languages::{Call, Completion, Description, FrontEnd, Hint, Occurrence, OutlineItem};
use crate::reflect::layout::Rules;
use crate::reflect::{Resource, StructInfo};

pub struct Wgsl;

impl FrontEnd for Wgsl {
    fn grammar(&self) -> &'static dyn Grammar {
        &syntax::WgslGrammar
    }

    fn rules(&self) -> Vec<&'static Rule> {
        [syntax::rules::ALL, rules::ALL].concat()
    }

    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        syntax::lower_ahead(db, file);
        let mut report = check::report(db, file);
        module::diagnostics(db, file, report.broken_bodies.as_deref(), &mut report.diagnostics);
        report.diagnostics
    }

    fn structs(&self, db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
        check::structs(db, file, name, rules)
    }

    fn bindings(&self, db: &dyn Db, file: File) -> Vec<Resource> {
        check::bindings(db, file)
    }

    fn expression_census(&self, db: &dyn Db, file: File) -> (usize, usize) {
        check::census(db, file)
    }

    fn occurrences(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Occurrence> {
        editor::occurrences(db, file, within)
    }

    fn describe(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Description> {
        editor::describe(db, file, offset)
    }

    fn outline(&self, db: &dyn Db, file: File) -> Vec<OutlineItem> {
        editor::outline(db, file)
    }

    fn completions(&self, db: &dyn Db, file: File, offset: TextSize) -> Vec<Completion> {
        editor::completions(db, file, offset)
    }

    fn signatures(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Call> {
        editor::signatures(db, file, offset)
    }

    fn hints(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Hint> {
        editor::hints(db, file, within)
    }

    fn links(&self, db: &dyn Db, file: File) -> Vec<(Span, File)> {
        editor::links(db, file)
    }

    fn refuse_name(&self, name: &str) -> Option<String> {
        syntax::words::objection_to_text(name)
    }

    fn format(&self, db: &dyn Db, file: File, indent: &str) -> Option<Result<String, String>> {
        Some(format::format(db, file, indent))
    }
}
