//! HLSL, as DXC compiles it.

mod amend;
mod analysis;
mod builtins;
mod check;
mod editor;
mod engines;
mod options;
mod program;
mod reflection;
mod rules;
mod survey;
mod syntax;
#[cfg(test)]
mod tests;
mod types;
mod unit;

use std::sync::Arc;

use self::editor::View;
use super::c_family::{self, editing};
use crate::base::config::{Compiler, Language};
use crate::base::db::{Db, Diagnostic, File, Span};
use crate::base::diagnostic::Rule;
use crate::base::diagnostic::shared::{LIMIT_EXCEEDED, SYNTAX};
use crate::base::syntax::Grammar;
use crate::base::text::{TextRange, TextSize};
use crate::compilation;
use crate::languages::{
    Call, Census, Checking, Completion, Description, Disassembly, FormatError, FrontEnd, Hint, Navigation, Notation,
    Occurrence, OutlineItem, Reflection, Rewriting, Typing,
};
use crate::reflect::layout::Rules;
use crate::reflect::{EntryPoint, Resource, StructInfo};

pub struct Hlsl;

impl FrontEnd for Hlsl {
    fn languages(&self) -> &'static [Language] {
        &[Language::Hlsl]
    }

    fn judges(&self, db: &dyn Db, file: File) -> bool {
        compilation::compiler_for(db, file) == Compiler::Dxc
    }

    fn grammar(&self) -> &'static dyn Grammar {
        &c_family::source::SourceGrammar
    }

    fn notation(&self) -> &'static Notation {
        &c_family::NOTATION
    }
}

impl Checking for Hlsl {
    fn rules(&self) -> Vec<&'static Rule> {
        rules::ALL.to_vec()
    }

    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        let main = unit::main_file(db, file);
        let (mut found, inactive) = survey::diagnostics(db, main);
        if main != file {
            // The file that includes this header answers for the rest.
            found.retain(|diagnostic| diagnostic.place.piece.file(db) == file);
        }
        found.extend(editing::inactive_hints(db, file, inactive));
        found
    }

    fn expression_census(&self, db: &dyn Db, file: File) -> Census {
        analysis::census(db, unit::home(db, file))
    }
}

impl Reflection for Hlsl {
    fn structs(&self, db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
        reflection::structs(db, file, name, rules)
    }

    fn bindings(&self, db: &dyn Db, file: File) -> Vec<Resource> {
        reflection::bindings(db, unit::main_file(db, file)).to_vec()
    }

    fn entry_points(&self, db: &dyn Db, file: File) -> Arc<[EntryPoint]> {
        program::entry_points(db, unit::main_file(db, file))
    }

    fn may_be_one_pipeline(&self, _: &dyn Db, _: File) -> bool {
        true
    }

    fn disassemble(&self, _: &dyn Db, _: File) -> Option<Result<Disassembly, String>> {
        None
    }
}

impl Navigation for Hlsl {
    fn occurrences(&self, db: &dyn Db, root: File, file: File, within: TextRange) -> Vec<Occurrence> {
        View::within(db, root, file).occurrences(within)
    }

    fn describe(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Description> {
        View::new(db, file).describe(offset)
    }

    fn outline(&self, db: &dyn Db, file: File) -> Vec<OutlineItem> {
        View::new(db, file).outline()
    }

    fn links(&self, db: &dyn Db, file: File) -> Vec<(Span, File)> {
        unit::home(db, file).notes.includes.iter().copied().filter(|(span, _)| span.piece.file(db) == file).collect()
    }

    fn included_files(&self, db: &dyn Db, file: File) -> Vec<File> {
        let unit = unit::home(db, file);
        // A header is checked within its includer, whose other headers are not its own.
        unit.notes.includes.iter().filter(|_| unit.file == file).map(|&(_, included)| included).collect()
    }
}

impl Typing for Hlsl {
    fn completions(&self, db: &dyn Db, file: File, offset: TextSize) -> Vec<Completion> {
        View::new(db, file).completions(offset)
    }

    fn expansion(&self, db: &dyn Db, file: File, offset: Option<TextSize>) -> Option<String> {
        let (_, text, macros) = unit::preprocess_settled(db, unit::main_file(db, file));
        Some(editing::expansion(db, file, offset, (text, macros), &unit::PROFILE))
    }

    fn signatures(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Call> {
        View::new(db, file).signatures(offset)
    }

    fn hints(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Hint> {
        View::new(db, file).hints(within)
    }
}

impl Rewriting for Hlsl {
    fn refuse_name(&self, name: &str) -> Option<String> {
        let mut letters = name.chars();
        let is_identifier = letters.next().is_some_and(|first| first.is_ascii_alphabetic() || first == '_')
            && letters.all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        match () {
            () if !is_identifier => Some(format!("`{name}` is not an identifier")),
            () if syntax::words::is_reserved(name) => Some(format!("`{name}` is a keyword")),
            () => builtins::is_type(name).then(|| format!("`{name}` is a built-in type")),
        }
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
