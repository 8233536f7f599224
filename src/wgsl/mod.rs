//! WGSL, with the imports and flags of WESL and naga_oil.

mod format;
mod imports;
mod module;
#[cfg(test)]
mod samples;
mod syntax;

use crate::db::{Db, Diagnostic, File};
use crate::diagnostic::Rule;
use crate::language::FrontEnd;
use crate::syntax::Grammar;

pub struct Wgsl;

impl FrontEnd for Wgsl {
    fn grammar(&self) -> &'static dyn Grammar {
        &syntax::WgslGrammar
    }

    fn rules(&self) -> Vec<&'static Rule> {
        syntax::rules::ALL.to_vec()
    }

    fn diagnostics(&self, db: &dyn Db, file: File) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        module::diagnostics(db, file, &mut found);
        found
    }

    fn refuse_name(&self, name: &str) -> Option<String> {
        syntax::words::objection_to_text(name)
    }

    fn format(&self, db: &dyn Db, file: File, indent: &str) -> Option<Result<String, String>> {
        Some(format::format(db, file, indent))
    }
}
