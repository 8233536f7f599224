//! GLSL, as glslang judges it: desktop, ES and WebGL, and Vulkan's.

mod amend;
mod analysis;
mod builtins;
mod check;
mod dialect;
mod editor;
mod memory;
mod pieces;
mod reflection;
mod rules;
mod syntax;
#[cfg(test)]
mod tests;
mod types;
mod unit;

use std::sync::Arc;

use self::editor::View;
use self::unit::unit_of;
use super::c_family;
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

pub struct Glsl;

const NOTATION: Notation = Notation {
    has_interfaces: false,
    has_side_effects: |name| {
        let starts =
            ["atomic", "imageAtomic", "imageStore", "rayQuery", "reportIntersection", "traceRay", "executeCallable"];
        starts.iter().any(|start| name.starts_with(start))
    },
    ..c_family::NOTATION
};

impl FrontEnd for Glsl {
    fn languages(&self) -> &'static [Language] {
        &[Language::Glsl]
    }

    fn judges(&self, db: &dyn Db, file: File) -> bool {
        matches!(compilation::compiler_for(db, file), Compiler::Glslang | Compiler::Glslc)
    }

    fn grammar(&self) -> &'static dyn Grammar {
        &c_family::source::SourceGrammar
    }

    fn notation(&self) -> &'static Notation {
        &NOTATION
    }
}

impl Checking for Glsl {
    fn rules(&self) -> Vec<&'static Rule> {
        rules::ALL.to_vec()
    }

    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        let mut found = analysis::diagnostics(db, file);
        found.extend(reflection::partner_mismatches(db, file).unwrap_or_default());
        found
    }

    fn expression_census(&self, db: &dyn Db, file: File) -> Census {
        analysis::census(db, file)
    }
}

impl Reflection for Glsl {
    fn structs(&self, db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
        reflection::structs(db, file, name, rules)
    }

    fn bindings(&self, db: &dyn Db, file: File) -> Vec<Resource> {
        reflection::bindings(db, file)
    }

    fn entry_points(&self, db: &dyn Db, file: File) -> Arc<[EntryPoint]> {
        reflection::entry_points(db, file)
    }

    fn may_be_one_pipeline(&self, _: &dyn Db, _: File) -> bool {
        true
    }

    fn disassemble(&self, _: &dyn Db, _: File) -> Option<Result<Disassembly, String>> {
        None
    }
}

impl Navigation for Glsl {
    fn occurrences(&self, db: &dyn Db, root: File, file: File, within: TextRange) -> Vec<Occurrence> {
        View::new(db, root, file).occurrences(within)
    }

    fn describe(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Description> {
        View::new(db, file, file).describe(offset)
    }

    fn outline(&self, db: &dyn Db, file: File) -> Vec<OutlineItem> {
        View::new(db, file, file).outline()
    }

    fn links(&self, db: &dyn Db, file: File) -> Vec<(Span, File)> {
        unit_of(db, file).notes.includes.iter().copied().filter(|(span, _)| span.piece.file(db) == file).collect()
    }

    fn included_files(&self, db: &dyn Db, file: File) -> Vec<File> {
        let unit = unit_of(db, file);
        // A header is checked within its includer, whose other headers are not its own.
        unit.notes.includes.iter().filter(|_| unit.file == file).map(|&(_, included)| included).collect()
    }
}

impl Typing for Glsl {
    fn completions(&self, db: &dyn Db, file: File, offset: TextSize) -> Vec<Completion> {
        View::new(db, file, file).completions(offset)
    }

    fn expansion(&self, db: &dyn Db, file: File, offset: Option<TextSize>) -> Option<String> {
        let (dialect, text, macros) = dialect::preprocess(db, unit_of(db, file).file);
        Some(c_family::editing::expansion(db, file, offset, (text, macros), dialect.profile()))
    }

    fn signatures(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Call> {
        View::new(db, file, file).signatures(offset)
    }

    fn hints(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Hint> {
        View::new(db, file, file).hints(within)
    }
}

impl Rewriting for Glsl {
    fn refuse_name(&self, name: &str) -> Option<String> {
        let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        if name.is_empty() || !name.chars().all(is_letter) || name.starts_with(|first: char| first.is_ascii_digit()) {
            return Some(format!("`{name}` is not an identifier."));
        }
        let is_reserved = syntax::words::is_ever_reserved(name) || name.starts_with("gl_") || name.contains("__");
        is_reserved.then(|| format!("`{name}` is reserved in GLSL."))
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
