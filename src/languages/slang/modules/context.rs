//! Finds the module around a file that cannot be checked alone: a header, or a part of a module.

use std::path::Path;
use std::sync::Arc;

use super::{Unit, is_hlsl, parse_unit, search_for};
use crate::base::db::{Db, File, Latest, Piece, amended};
use crate::compilation;
use crate::languages::c_family::preprocess::Environment;
use crate::languages::slang::syntax::ast::ReferenceKind;

/// The file whose compilation judges this one: an includer that holds it under its conditions, else itself.
#[salsa::tracked(returns(copy))]
pub(crate) fn main_file(db: &dyn Db, file: File) -> File {
    let holds_it = |includer: &File| own_unit(db, *includer).holds(file);
    compilation::includers(db, file).iter().copied().find(holds_it).unwrap_or(file)
}

/// Whether the file is read as HLSL, and in what environment.
#[salsa::tracked]
fn reading(db: &dyn Db, file: File) -> (bool, Arc<Environment>) {
    (is_hlsl(db, file), Arc::new(Environment::of(db, file)))
}

#[salsa::tracked]
fn latest_unit(db: &dyn Db, file: File) -> Latest<Unit> {
    let (is_hlsl, environment) = reading(db, file);
    let amend = |earlier: &Arc<Unit>, edited: &[Piece]| {
        let is_read_alike = (earlier.parsing.is_hlsl, &earlier.parsing.environment) == (*is_hlsl, environment);
        is_read_alike.then(|| earlier.amended(db, edited))?
    };
    amended(db, file, amend, || parse_unit(db, file, *is_hlsl, environment.clone()).clone())
}

fn own_unit(db: &dyn Db, file: File) -> &Arc<Unit> {
    &latest_unit(db, file).0
}

/// The unit in which a file's text is checked, and the environment of its program.
pub(super) fn home(db: &dyn Db, file: File) -> (&Arc<Unit>, Arc<Environment>) {
    let unit = own_unit(db, main_file(db, file));
    (unit, unit.parsing.environment.clone())
}

/// The primary file of the module that a unit is `implementing`. Its parts often lie in folders below it.
pub(super) fn primary_file(db: &dyn Db, part: &Unit, environment: &Environment) -> Option<File> {
    let mut search = search_for(db, part, part.reference(ReferenceKind::Implementing)?, environment);
    let root = &part.file.settings(db).root;
    let above = part.file.path(db).ancestors().skip(2).take_while(|folder| folder.starts_with(root));
    search.folders.extend(above.map(Path::to_path_buf));
    search.find(db).ok().filter(|&found| found != part.file)
}

/// Whether all that a header includes is found, and it imports nothing.
pub(crate) fn is_whole(db: &dyn Db, header: File) -> bool {
    let unit = own_unit(db, header);
    !unit.lacks_text && unit.references.is_empty()
}
