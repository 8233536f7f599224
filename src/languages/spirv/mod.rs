//! SPIR-V, as assembly text and as binaries.

mod amend;
mod analysis;
mod assembly;
mod binary;
mod editor;
mod grammar;
mod interface;
mod memory;
mod module;
mod packing;
mod report;
mod rules;
#[cfg(test)]
mod tests;
mod validate;
mod view;

use view::with_view;

use crate::base::config::Language;
use crate::base::db::{Content, Db, Diagnostic, File, Span};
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

pub struct Spirv;

const NOTATION: Notation = Notation {
    line_comment: ";",
    sigil: Some('%'),
    call: CallPunctuation { opener: " ", separator: " ", closer: "" },
    types_follow_names: true,
    reach: Reach::File,
    has_brackets: false,
    has_interfaces: false,
    names_members: false,
    has_initializer_lists: false,
    has_side_effects: |_| true,
};

impl FrontEnd for Spirv {
    fn languages(&self) -> &'static [Language] {
        &[Language::Spirv]
    }

    fn judges(&self, _: &dyn Db, _: File) -> bool {
        true
    }

    fn grammar(&self) -> &'static dyn Grammar {
        &assembly::Assembly
    }

    fn notation(&self) -> &'static Notation {
        &NOTATION
    }
}

impl Checking for Spirv {
    fn rules(&self) -> Vec<&'static Rule> {
        [rules::ALL, validate::INSTRUCTION_RULES].concat()
    }

    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        report::diagnostics(db, file)
    }

    /// Every result states its type, so none is unknown and none is inferred.
    fn expression_census(&self, _: &dyn Db, _: File) -> Census {
        Census::default()
    }
}

impl Reflection for Spirv {
    fn structs(&self, db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
        with_view(db, file, |view| memory::structs(view, name, rules)).unwrap_or_default()
    }

    fn bindings(&self, db: &dyn Db, file: File) -> Vec<Resource> {
        with_view(db, file, memory::bindings).unwrap_or_default()
    }

    fn entry_points(&self, db: &dyn Db, file: File) -> Arc<[EntryPoint]> {
        with_view(db, file, interface::entry_points).unwrap_or_default()
    }

    /// Its entry points list no inputs and outputs, so there is nothing to compare.
    fn may_be_one_pipeline(&self, _: &dyn Db, _: File) -> bool {
        false
    }

    fn disassemble(&self, db: &dyn Db, file: File) -> Option<Result<Disassembly, String>> {
        let Content::Binary(bytes) = file.content(db) else { return None };
        Some(binary::disassemble(bytes))
    }
}

impl Navigation for Spirv {
    fn occurrences(&self, db: &dyn Db, _root: File, file: File, within: TextRange) -> Vec<Occurrence> {
        with_text(db, file, |view| editor::occurrences(db, view, file, within))
    }

    fn describe(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Description> {
        with_text(db, file, |view| editor::describe(db, view, file, offset))
    }

    fn outline(&self, db: &dyn Db, file: File) -> Vec<OutlineItem> {
        with_text(db, file, |view| editor::outline(db, view))
    }

    fn links(&self, _: &dyn Db, _: File) -> Vec<(Span, File)> {
        Vec::new()
    }

    fn included_files(&self, _: &dyn Db, _: File) -> Vec<File> {
        Vec::new()
    }
}

impl Typing for Spirv {
    fn completions(&self, db: &dyn Db, file: File, offset: TextSize) -> Vec<Completion> {
        with_text(db, file, |view| editor::completions(db, view, file, offset))
    }

    fn expansion(&self, _: &dyn Db, _: File, _: Option<TextSize>) -> Option<String> {
        None
    }

    fn signatures(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Call> {
        with_text(db, file, |view| editor::signatures(db, view, file, offset))
    }

    fn hints(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Hint> {
        with_text(db, file, |view| editor::hints(db, view, file, within))
    }
}

impl Rewriting for Spirv {
    fn refuse_name(&self, name: &str) -> Option<String> {
        let is_id = assembly::is_id_name(name.strip_prefix('%').unwrap_or(name));
        (!is_id).then(|| format!("`{name}` is not an id: after `%` come only letters, digits and `_`."))
    }

    fn format(&self, db: &dyn Db, file: File, indent: &str) -> Result<String, FormatError> {
        let formatted = with_view(db, file, |view| editor::format(db, view, file, indent));
        formatted.unwrap_or_else(|reason| Err(reason.into())).map_err(FormatError::Input)
    }
}

/// A binary has no text to point into, so it gets no answer.
fn with_text<R: Default>(db: &dyn Db, file: File, read: impl FnOnce(&view::View<'_>) -> R) -> R {
    if file.is_binary(db) { R::default() } else { with_view(db, file, read).unwrap_or_default() }
}
