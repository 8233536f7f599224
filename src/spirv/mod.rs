//! SPIR-V, as assembly text and as binaries.

mod analysis;
mod assembly;
mod binary;
mod grammar;
mod module;
mod packing;
mod report;
mod rules;
#[cfg(test)]
mod tests;
mod validate;

use crate::db::{Db, Diagnostic, File};
use crate::diagnostic::Rule;
use crate::language::{Disassembly, FrontEnd};
use crate::syntax::Grammar;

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

    fn disassemble(&self, db: &dyn Db, file: File) -> Result<Disassembly, String> {
        match file.content(db) {
            crate::db::Content::Binary(bytes) => binary::disassemble(bytes),
            _ => Err("it is not a SPIR-V binary".into()),
        }
    }
}
