//! Modules: which files make up the program that a file is checked in.

mod amend;
mod context;
pub(super) mod directives;
mod link;
mod packages;
#[cfg(test)]
mod tests;
mod unit;

use std::sync::Arc;

pub(crate) use self::context::{is_whole, main_file};
pub(crate) use self::unit::{Body, Reference, Unit, parse_unit};
use super::resolve::{self, Module};
use super::syntax::{LateBody, Meaning, Meanings};
use crate::base::config::Language;
use crate::base::db::{Db, File, Span};
use crate::compilation;
use crate::languages::c_family::Diagnostic;
use crate::languages::c_family::preprocess::{Environment, Search};
use crate::languages::c_family::unfinished::Aside;

/// A file's module, and all that it imports.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Assembly {
    /// Those of the file's own module come first, and of them the primary file's.
    pub units: Vec<Arc<Unit>>,
    /// For each unit, its module.
    pub unit_modules: Vec<usize>,
    /// The file's own is the first. The rest are in breadth-first order, in which slangc binds their resources.
    pub modules: Vec<Module>,
    /// The unit that holds the file's text.
    pub main: usize,
    /// The references of the file's own module that were found.
    pub links: Vec<(Span, File)>,
    /// What is wrong with the references of the file's own module.
    pub diagnostics: Vec<Diagnostic>,
    /// The types and generics of every unit.
    meanings: Meanings,
}

#[salsa::tracked]
pub(crate) fn assembly(db: &dyn Db, file: File) -> Assembly {
    let (home, environment) = context::home(db, file);
    link::link(db, home, environment)
}

impl Assembly {
    pub(crate) fn parse_body(&self, db: &dyn Db, unit: usize, late: &LateBody, aside: &Aside) -> Body {
        let meaning = |name: &str| self.meanings.get(name).copied().unwrap_or_default().or(library_meaning(name));
        self.units[unit].parse_body(db, late, aside, &meaning)
    }
}

fn library_meaning(name: &str) -> Meaning {
    let (is_type, is_generic) = resolve::library_meaning(name);
    Meaning { is_type, is_generic }
}

/// A `.hlsl` file that is known for slangc's by its text is written in Slang.
fn is_hlsl(db: &dyn Db, file: File) -> bool {
    let compilation = compilation::of(db, file);
    file.language(db) == Some(Language::Hlsl)
        && compilation.flags.last_of(&["-lang"]).is_none_or(|flag| flag.value() != "slang")
        && !compilation.is_written_in_slang
}

/// `a.b_c` is `a/b_c.slang` or `a/b-c.slang`.
fn search_for(db: &dyn Db, from: &Unit, reference: &Reference, environment: &Environment) -> Search {
    let name = &reference.name.text;
    let path = if reference.is_quoted { name.to_string() } else { name.replace('.', "/") };
    let names = match path.to_ascii_lowercase().ends_with(".slang") {
        true => vec![path],
        false => vec![format!("{path}.slang"), format!("{}.slang", path.replace('_', "-"))],
    };
    let file = reference.name.loc.span.map_or(from.file, |span| span.piece.file(db));
    Search::new(db, Some(file), true, environment, &names)
}
