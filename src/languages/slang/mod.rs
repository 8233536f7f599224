//! Slang, and HLSL as slangc reads it.

mod analysis;
mod change;
mod check;
mod consts;
mod editor;
mod library;
mod modules;
mod parameters;
#[cfg(test)]
mod preprocess_tests;
mod resolve;
mod survey;
mod syntax;
mod types;

use self::editor::View;
use super::c_family;
use crate::base::config::Language;
use crate::base::db::{Db, Diagnostic, File, Span};
use crate::base::diagnostic::Rule;
use crate::base::diagnostic::shared::{LIMIT_EXCEEDED, SYNTAX};
use crate::base::syntax::Grammar;
use crate::base::text::{TextRange, TextSize};
use crate::languages::{
    Call, Census, Checking, Completion, Description, Disassembly, FormatError, FrontEnd, Hint, Navigation, Notation,
    Occurrence, OutlineItem, Reflection, Rewriting, Typing,
};
use crate::reflect::EntryPoint;
use crate::reflect::layout::Rules;
use crate::reflect::{Resource, StructInfo};
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub struct Slang;

impl FrontEnd for Slang {
    fn languages(&self) -> &'static [Language] {
        &[Language::Slang, Language::Hlsl]
    }

    fn judges(&self, _: &dyn Db, _: File) -> bool {
        true
    }

    fn grammar(&self) -> &'static dyn Grammar {
        &c_family::source::SourceGrammar
    }

    fn notation(&self) -> &'static Notation {
        &c_family::NOTATION
    }
}

impl Checking for Slang {
    fn rules(&self) -> Vec<&'static Rule> {
        [syntax::rules::ALL, check::RULES, parameters::rules::ALL].concat()
    }

    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        let outcomes = survey::outcomes(db, file);
        let mut found = outcomes.of_parameters;
        let parts = || std::iter::once(&outcomes.declarations).chain(&outcomes.bodies);
        // A warning becomes an error where an entry point reaches it.
        let raised: FxHashSet<_> = outcomes.through_calls.iter().map(|error| (error.rule.code, error.place)).collect();
        found.extend(outcomes.through_calls);
        for outcome in parts() {
            found.extend(outcome.diagnostics.iter().filter(|it| !raised.contains(&(it.rule.code, it.place))).cloned());
        }
        let branches = parts().flat_map(|outcome| outcome.inactive.iter().copied());
        found.extend(c_family::editing::inactive_hints(db, file, branches));
        let assembly = modules::assembly(db, file);
        if assembly.units[assembly.main].file != file {
            // The file that includes this header answers for the rest.
            found.retain(|diagnostic| diagnostic.place.piece.file(db) == file);
            found.extend(analysis::slip_in_header(db, file, &outcomes.declarations));
        }
        found
    }

    fn expression_census(&self, db: &dyn Db, file: File) -> Census {
        analysis::census(db, file)
    }
}

impl Reflection for Slang {
    fn structs(&self, db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
        parameters::structs(db, file, name, rules)
    }

    fn bindings(&self, db: &dyn Db, file: File) -> Vec<Resource> {
        parameters::bindings(db, file)
    }

    fn entry_points(&self, db: &dyn Db, file: File) -> Arc<[EntryPoint]> {
        survey::entry_points(db, file)
    }

    fn may_be_one_pipeline(&self, _: &dyn Db, _: File) -> bool {
        true
    }

    fn disassemble(&self, _: &dyn Db, _: File) -> Option<Result<Disassembly, String>> {
        None
    }
}

impl Navigation for Slang {
    fn occurrences(&self, db: &dyn Db, root: File, file: File, within: TextRange) -> Vec<Occurrence> {
        View::within(db, root, file).occurrences(within)
    }

    fn describe(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Description> {
        View::new(db, file).describe(offset)
    }

    fn outline(&self, db: &dyn Db, file: File) -> Vec<OutlineItem> {
        editor::outline(db, file)
    }

    fn links(&self, db: &dyn Db, file: File) -> Vec<(Span, File)> {
        let assembly = modules::assembly(db, file);
        let all = assembly.links.iter().chain(&assembly.units[assembly.main].notes.includes);
        all.copied().filter(|(span, _)| span.piece.file(db) == file).collect()
    }

    fn included_files(&self, db: &dyn Db, file: File) -> Vec<File> {
        let assembly = modules::assembly(db, file);
        let unit = &assembly.units[assembly.main];
        // A header is checked within its includer, whose other headers are not its own.
        unit.notes.includes.iter().filter(|_| unit.file == file).map(|&(_, included)| included).collect()
    }
}

impl Typing for Slang {
    fn completions(&self, db: &dyn Db, file: File, offset: TextSize) -> Vec<Completion> {
        View::new(db, file).completions(offset)
    }

    fn expansion(&self, db: &dyn Db, file: File, offset: Option<TextSize>) -> Option<String> {
        let (main, profile) = (modules::main_file(db, file), modules::assembly(db, file).units[0].profile);
        let text = c_family::preprocess::file(db, main, profile, &c_family::preprocess::Environment::of(db, main));
        Some(c_family::editing::expansion(db, file, offset, text, profile))
    }

    fn signatures(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Call> {
        View::new(db, file).signatures(offset)
    }

    fn hints(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Hint> {
        View::new(db, file).hints(within)
    }
}

impl Rewriting for Slang {
    fn refuse_name(&self, name: &str) -> Option<String> {
        editor::refuse_name(name)
    }

    fn format(&self, db: &dyn Db, file: File, indent: &str) -> Result<String, FormatError> {
        let is_syntax_error =
            |found: &Diagnostic| [SYNTAX, LIMIT_EXCEEDED].contains(&found.rule) && found.place.piece.file(db) == file;
        if self.diagnostics(db, file).iter().any(is_syntax_error) {
            return Err(FormatError::Input("it has syntax errors".into()));
        }
        c_family::format(db, file, indent)
    }
}
