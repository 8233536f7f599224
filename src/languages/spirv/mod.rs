//! SPIR-V, as assembly text and as binaries.

mod analysis;
mod assembly;
mod binary;
mod editor;
mod grammar;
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

use crate::base::db::{Content, Db, Diagnostic, File};
use crate::base::diagnostic::Rule;
use crate::base::syntax::Grammar;
use crate::base::text::{TextRange, TextSize};
use crate::languages::{Call, Completion, Description, Disassembly, FrontEnd, Hint, Occurrence, OutlineItem};
use crate::reflect::layout::Rules;
use crate::reflect::{Resource, StructInfo};

pub struct Spirv;

impl FrontEnd for Spirv {
    fn grammar(&self) -> &'static dyn Grammar {
        &assembly::Assembly
    }

    fn rules(&self) -> Vec<&'static Rule> {
        [rules::ALL, validate::INSTRUCTION_RULES].concat()
    }

    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        report::diagnostics(db, file)
    }

    fn structs(&self, db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
        with_view(db, file, |view| memory::structs(view, name, rules)).unwrap_or_default()
    }

    fn bindings(&self, db: &dyn Db, file: File) -> Vec<Resource> {
        with_view(db, file, memory::bindings).unwrap_or_default()
    }

    fn occurrences(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Occurrence> {
        with_text(db, file, |view| editor::occurrences(db, view, file, within))
    }

    fn describe(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Description> {
        with_text(db, file, |view| editor::describe(db, view, file, offset))
    }

    fn outline(&self, db: &dyn Db, file: File) -> Vec<OutlineItem> {
        with_text(db, file, |view| editor::outline(db, view))
    }

    fn completions(&self, db: &dyn Db, file: File, offset: TextSize) -> Vec<Completion> {
        with_text(db, file, |view| editor::completions(db, view, file, offset))
    }

    fn signatures(&self, db: &dyn Db, file: File, offset: TextSize) -> Option<Call> {
        with_text(db, file, |view| editor::signatures(db, view, file, offset))
    }

    fn hints(&self, db: &dyn Db, file: File, within: TextRange) -> Vec<Hint> {
        with_text(db, file, |view| editor::hints(db, view, file, within))
    }

    fn refuse_name(&self, name: &str) -> Option<String> {
        let is_id = assembly::is_id_name(name.strip_prefix('%').unwrap_or(name));
        (!is_id).then(|| format!("`{name}` is not an id: after `%` come only letters, digits and `_`."))
    }

    fn format(&self, db: &dyn Db, file: File, indent: &str) -> Option<Result<String, String>> {
        Some(
            with_view(db, file, |view| editor::format(db, view, file, indent))
                .unwrap_or_else(|reason| Err(reason.into())),
        )
    }

    fn disassemble(&self, db: &dyn Db, file: File) -> Result<Disassembly, String> {
        match file.content(db) {
            Content::Binary(bytes) => binary::disassemble(bytes),
            _ => Err("it is not a SPIR-V binary".into()),
        }
    }
}

/// A binary has no text to point into, so it gets no answer.
fn with_text<R: Default>(db: &dyn Db, file: File, read: impl FnOnce(&view::View<'_>) -> R) -> R {
    if file.is_binary(db) { R::default() } else { with_view(db, file, read).unwrap_or_default() }
}
