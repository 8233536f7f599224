//! Finds the module around a file that cannot be checked alone: a header, or a part of a module.

use std::path::Path;
use std::sync::Arc;

use super::{Unit, is_hlsl, parse_unit, search_for};
use crate::base::db::{Db, File};
use crate::compilation;
use crate::languages::c_family::preprocess::Environment;
use crate::languages::slang::syntax::ast::ReferenceKind;

/// The file whose compilation judges this one: an includer that holds it under its conditions, else itself.
#[salsa::tracked(returns(copy))]
pub(crate) fn main_file(db: &dyn Db, file: File) -> File {
    let holds_it = |includer: &File| own_unit(db, *includer).0.holds(file);
    compilation::includers(db, file).iter().copied().find(holds_it).unwrap_or(file)
}

fn own_unit(db: &dyn Db, file: File) -> (&Arc<Unit>, Arc<Environment>) {
    let environment = Arc::new(Environment::of(db, file));
    (parse_unit(db, file, is_hlsl(db, file), environment.clone()), environment)
}

/// The unit in which a file's text is checked, and the environment of its program.
pub(super) fn home(db: &dyn Db, file: File) -> (&Arc<Unit>, Arc<Environment>) {
    own_unit(db, main_file(db, file))
}

/// The primary file of the module that a unit is `implementing`. Its parts often lie in folders below it.
pub(super) fn primary_file(db: &dyn Db, part: &Unit, environment: &Environment) -> Option<File> {
    let mut search = search_for(db, part, part.reference(ReferenceKind::Implementing)?, environment);
    let root = &part.file.settings(db).root;
    let above = part.file.path(db).ancestors().skip(2).take_while(|folder| folder.starts_with(root));
    search.folders.extend(above.map(Path::to_path_buf));
    search.find(db).ok().filter(|&found| found != part.file)
}
