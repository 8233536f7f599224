//! naga_oil's modules, which only a `#define_import_path` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use super::packages::{crate_folder, crates, index_root};
use super::{Folder, folder_of};
use crate::base::config::Family;
use crate::base::db::{Db, File, Selection};
use crate::languages::wgsl::syntax::{Element, Kind, node};

/// The files that claim each name.
pub(super) type Claims = BTreeMap<SmolStr, Vec<File>>;

/// Lowers nothing, since it is asked of every file in the project.
#[salsa::tracked]
pub(super) fn claim(db: &dyn Db, file: File) -> Option<SmolStr> {
    let root = file.root(db);
    let index =
        node(db, root).all_children().filter(|it| it.kind.is_piece()).position(|it| it.kind == Kind::ModulePath)?;
    Some(node(db, *root.children(db).get(index)?).children().skip(1).map(Element::text).collect())
}

#[salsa::tracked]
fn claims_under<'db>(db: &'db dyn Db, root: Folder<'db>) -> Claims {
    let mut claims = Claims::new();
    for path in db.project_files(root.path(db), Selection::Shaders(Family::Wgsl)) {
        let file = db.file(path, Family::Wgsl);
        if let Some(name) = claim(db, file) {
            claims.entry(name.clone()).or_default().push(file);
        }
    }
    claims
}

/// The folders whose modules a file can name. The project's own come first.
#[salsa::tracked(returns(copy))]
pub(super) fn claim_roots(db: &dyn Db, file: File) -> Folders<'_> {
    let own = index_root(db, file);
    let mut roots: Vec<PathBuf> = vec![own.into()];
    roots.extend_from_slice(&file.settings(db).search_paths);
    if let Some(crates) = crates(db, file) {
        let folders = crates.list.iter().filter(|it| it.uses_bevy).filter_map(|it| it.folder(db, &crates.workspace));
        roots.extend(folders.filter(|folder| !folder.starts_with(own) || super::cargo::is_copy(db, folder)));
    }
    Folders::new(db, roots)
}

#[salsa::interned]
pub(super) struct Folders<'db> {
    #[returns(deref)]
    paths: Vec<PathBuf>,
}

/// An earlier folder's modules hide a later one's.
#[salsa::tracked]
pub(super) fn claims_among<'db>(db: &'db dyn Db, roots: Folders<'db>) -> Claims {
    let mut claims = Claims::new();
    for (name, files) in roots.paths(db).iter().flat_map(|root| claims_under(db, Folder::new(db, root.clone()))) {
        claims.entry(name.clone()).or_insert_with(|| files.clone());
    }
    claims
}

/// The modules that a file can name.
pub(super) fn claims(db: &dyn Db, file: File) -> &Claims {
    claims_among(db, claim_roots(db, file))
}

/// What follows `prefix` and `::` in each name that starts so. An empty prefix starts every name.
pub(super) fn below<'a>(claims: &'a Claims, prefix: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let prefix = if prefix.is_empty() { String::new() } else { format!("{prefix}::") };
    claims.range(SmolStr::new(&prefix)..).map_while(move |(name, _)| name.strip_prefix(&prefix))
}

/// The file that `#import "path"` names: an asset, or with `embedded://` a file in a crate's `src`.
pub(super) fn quoted(db: &dyn Db, file: File, path: &str) -> Option<File> {
    let path = path.trim_matches('"').replace('\\', "/");
    let existing = |path: PathBuf| {
        Some(db.file(&path, Family::Wgsl)).filter(|it| *it.content(db) == crate::base::db::Content::Text)
    };
    if let Some((name, rest)) = path.strip_prefix("embedded://").and_then(|rest| rest.split_once('/')) {
        return existing(crate_folder(db, file, name)?.join("src").join(rest));
    }
    let (folder, top) = (folder_of(db, file), index_root(db, file));
    let above = || folder.ancestors().take_while(|it| it.starts_with(top));
    let assets = folder.ancestors().filter(|it| it.ends_with("assets")).map(Path::to_owned);
    let mut bases = (assets.chain(above().map(|it| it.join("assets"))))
        .chain(file.settings(db).search_paths.clone())
        .chain(above().map(Path::to_owned));
    bases.find_map(|base| existing(base.join(path.trim_start_matches('/'))))
}
