//! From an import's path to the files and declarations that it names. Nothing of the project is built or run.

mod cargo;
mod claims;
mod diagnostics;
mod manifest;
mod offer;
mod packages;
#[cfg(test)]
mod tests;
mod walk;

use std::path::{Path, PathBuf};

pub(crate) use diagnostics::diagnostics;
pub(crate) use offer::{import_edit, offers};
pub(crate) use walk::{Miss, Module, Target, Walk};

use super::module::all_items;
use super::syntax::ast::{Declaration, DeclarationKind, Import, Name};
use super::syntax::{Kind, declaration};
use crate::base::db::{Db, File, Piece};

/// A folder, as the key of a query.
#[salsa::interned]
struct Folder<'db> {
    #[returns(deref)]
    path: PathBuf,
}

fn folder_of(db: &dyn Db, file: File) -> &Path {
    let path = file.path(db);
    path.parent().unwrap_or(path)
}

fn has_folder(db: &dyn Db, path: &Path) -> bool {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return false };
    db.entries(parent).iter().any(|entry| entry.is_folder() && *entry.name == *name)
}

/// None for a declaration that is no import.
pub(crate) fn leaves(declaration: &Declaration) -> &[Import] {
    match &declaration.kind {
        DeclarationKind::Import(leaves) => leaves,
        _ => &[],
    }
}

pub(crate) fn segments<'a>(declaration: &'a Declaration, leaf: &Import) -> Vec<Name<'a>> {
    leaf.path.iter().map(|&segment| declaration.tree.name(segment)).collect()
}

/// The file's imports, under any flags.
#[salsa::tracked(returns(deref))]
pub(crate) fn imports(db: &dyn Db, file: File) -> Vec<Piece> {
    all_items(db, file).iter().filter(|item| item.kind == Kind::Import).map(|item| item.piece).collect()
}

/// Where each leaf of an import leads.
#[salsa::tracked(returns(deref))]
pub(crate) fn targets(db: &dyn Db, import: Piece) -> Vec<Result<Target, Miss>> {
    let (declaration, walk) = (declaration(db, import), Walk::new(db, import.file(db)));
    leaves(declaration).iter().map(|leaf| walk.follow(None, &segments(declaration, leaf))).collect()
}

/// Whether the file imports from Bevy, or lies in a Cargo or Python package that uses wgpu or Bevy.
pub(crate) fn is_for_naga(db: &dyn Db, file: File) -> bool {
    let names_bevy = |&import: &Piece| {
        let declaration = declaration(db, import);
        leaves(declaration).iter().any(|leaf| cargo::is_bevy(declaration.tree.name(leaf.path[0]).text))
    };
    imports(db, file).iter().any(names_bevy)
        || uses_naga(db, Folder::new(db, folder_of(db, file)), Folder::new(db, &*file.settings(db).root))
}

#[salsa::tracked(returns(copy))]
fn uses_naga<'db>(db: &'db dyn Db, folder: Folder<'db>, root: Folder<'db>) -> bool {
    let mut in_project = folder.path(db).ancestors().take_while(|above| above.starts_with(root.path(db)));
    cargo::uses_naga(db, folder.path(db)) || in_project.any(|above| manifest::python_uses_wgpu(db, above))
}

/// Whether the file lies in a Cargo package whose engine assigns the bindings.
pub(crate) fn is_bound_by_host(db: &dyn Db, file: File) -> bool {
    cargo::package_at(db, folder_of(db, file)).is_some_and(|it| cargo::names(it).any(cargo::is_blade))
}
