//! Listings of folders and projects.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::base::config::{Family, Language, Resolver};

const MANIFESTS: [&str; 3] = ["wesl.toml", "Cargo.toml", "package.json"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
}

#[salsa::input]
pub struct Folder {
    #[returns(deref)]
    pub entries: Vec<Entry>,
}

#[salsa::input]
pub struct Listing {
    #[returns(deref)]
    pub paths: Vec<PathBuf>,
}

/// Resolves `.` and `..` by the path's text, so that a file has one name whether or not it exists.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

pub fn read_entries(folder: &Path) -> Vec<Entry> {
    let entry = |found: std::fs::DirEntry| {
        let kind = found.file_type().ok()?;
        let is_folder = kind.is_dir() || kind.is_symlink() && found.path().is_dir();
        Some(Entry { name: found.file_name().into_string().ok()?, is_folder })
    };
    let mut entries: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().filter_map(entry).collect();
    entries.sort();
    entries
}

/// The files and folders under `root` that are not hidden, ignored by Git or excluded. A loop of links ends the branch.
pub fn walk(root: &Path, resolver: &Arc<Resolver>) -> impl Iterator<Item = ignore::DirEntry> + use<> {
    let resolver = resolver.clone();
    ignore::WalkBuilder::new(root)
        .require_git(false)
        .follow_links(true)
        .filter_entry(move |entry| entry.file_name() != "node_modules" && !resolver.is_excluded(entry.path()))
        .build()
        .flatten()
}

pub fn list_project(root: &Path, family: Family, resolver: &Arc<Resolver>) -> Vec<PathBuf> {
    let belongs = |path: &PathBuf| match family {
        Family::Plain => MANIFESTS.iter().any(|name| path.ends_with(name)),
        _ => resolver.language(path).map(Language::family) == Some(family),
    };
    let files = walk(root, resolver).filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    let mut paths: Vec<_> = files.map(ignore::DirEntry::into_path).filter(belongs).collect();
    paths.sort();
    paths
}
