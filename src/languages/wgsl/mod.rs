//! WGSL, with the imports and flags of WESL and naga_oil.

mod builtins;
mod check;
mod consts;
mod editor;
mod format;
mod imports;
mod module;
mod parts;
mod rules;
#[cfg(test)]
mod samples;
mod syntax;
mod types;

use crate::base::config::Language;
use crate::base::db::{Db, Diagnostic, File, Span};
use crate::base::diagnostic::Rule;
use crate::base::syntax::Grammar;
use crate::base::text::{TextRange, TextSize};
use crate::languages::{
    Call, CallPunctuation, Census, Checking, Completion, Description, Disassembly, FormatError, FrontEnd, Hint,
    Navigation, Notation, Occurrence, OutlineItem, Reach, Reflection, Rewriting, Typing,
};
use crate::reflect::EntryPoint;
use crate::reflect::layout::Rules;
use crate::reflect::{Resource, StructInfo};
use std::sync::Arc;

pub(super) use check::{demands, switched};

pub struct Wgsl;

const NOTATION: Notation = Notation {
    line_comment: "//",
    sigil: None,
    call: CallPunctuation::PARENTHESES,
    types_follow_names: true,
    reach: Reach::Project,
    has_brackets: true,
    has_interfaces: false,
    names_members: true,
    has_initializer_lists: false,
    // The other built-ins that write give no value, and so are no part of an expression.
    has_side_effects: |name| {
        name.starts_with("atomic") || name.starts_with("rayQuery") || name == "workgroupUniformLoad"
    },
};

impl FrontEnd for Wgsl {
    fn languages(&self) -> &'static [Language] {
        &[Language::Wgsl, Language::Wesl]
    }

    fn judges(&self, _: &dyn Db, _: File) -> bool {
        true
    }

    fn grammar(&self) -> &'static dyn Grammar {
        &syntax::WgslGrammar
    }

    fn notation(&self) -> &'static Notation {
        &NOTATION
    }
}

impl Checking for Wgsl {
    fn rules(&self) -> Vec<&'static Rule> {
        [syntax::rules::ALL, rules::ALL].concat()
    }

    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        syntax::lower_ahead(db, file);
        let mut report = check::report(db, file);
        module::diagnostics(db, file, report.broken_bodies.as_deref(), &mut report.diagnostics);
        parts::settle(db, file, &mut report.diagnostics);
        report.diagnostics
    }

    fn expression_census(&self, db: &dyn Db, file: File) -> Census {
        let (unknown, all) = check::census(db, file);
        Census { unknown, all }
    }
}

impl Reflection for Wgsl {
    fn structs(&self, db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
        check::structs(db, file, name, rules)
    }

    fn bindings(&self, db: &dyn Db, file: File) -> Vec<Resource> {
        check::bindings(db, file)
    }

    fn entry_points(&self, db: &dyn Db, file: File) -> Arc<[EntryPoint]> {
        check::entry_points(db, file)
    }

    fn may_be_one_pipeline(&self, db: &dyn Db, file: File) -> bool {
        check::may_be_one_pipeline(db, file)
    }

    fn disassemble(&self, _: &dyn Db, _: File) -> Option<Result<Disassembly, String>> {
        None
    }
}

impl Navigation for Wgsl {
    fn occurrences(&self, db: &dyn Db, _root: File, file: File, within: TextRange) -> Vec<Occurrence> {
        editor::occurrences(db, file, within)
    }

    fn describe(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Description> {
        editor::describe(db, file, offset)
    }

    fn outline(&self, db: &dyn Db, file: File) -> Vec<OutlineItem> {
        editor::outline(db, file)
    }

    fn links(&self, db: &dyn Db, file: File) -> Vec<(Span, File)> {
        [editor::links(db, file), parts::links(db, file)].concat()
    }

    fn included_files(&self, _: &dyn Db, _: File) -> Vec<File> {
        Vec::new()
    }
}

impl Typing for Wgsl {
    fn completions(&self, db: &dyn Db, file: File, offset: TextSize) -> Vec<Completion> {
        editor::completions(db, file, offset)
    }

    fn expansion(&self, _: &dyn Db, _: File, _: Option<TextSize>) -> Option<String> {
        None
    }

    fn signatures(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Call> {
        editor::signatures(db, file, offset)
    }

    fn hints(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Hint> {
        editor::hints(db, file, within)
    }
}

impl Rewriting for Wgsl {
    fn refuse_name(&self, name: &str) -> Option<String> {
        syntax::words::objection_to_text(name)
    }

    fn format(&self, db: &dyn Db, file: File, indent: &str) -> Result<String, FormatError> {
        format::format(db, file, indent).map_err(FormatError::Input)
    }
}
