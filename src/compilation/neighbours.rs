//! The files around a shader: its whole project, or as much of it as can be listed while the user waits.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::base::db::{Db, File, Selection};

/// Folders that hold a copy of code whose home is elsewhere.
const COPIES: [&str; 16] = [
    "3rdparty",
    "third_party",
    "third-party",
    "thirdparty",
    "external",
    "extern",
    "vendor",
    "deps",
    "_deps",
    "build",
    "out",
    "bin",
    "dist",
    "target",
    "generated",
    "site-packages",
];

/// The widest folder above `file`, up to its project's root, that is small enough to list.
#[salsa::tracked(returns(deref))]
pub fn neighbourhood(db: &dyn Db, file: File) -> PathBuf {
    let (path, root) = (file.path(db), &file.settings(db).root);
    let above: Vec<_> = path.ancestors().skip(1).take_while(|folder| folder.starts_with(root)).collect();
    let widest = above.iter().rev().find(|folder| !files_under(db, folder).is_empty());
    widest.copied().or(path.parent()).unwrap_or(path).into()
}

pub fn files_under<'db>(db: &'db dyn Db, folder: &Path) -> &'db [PathBuf] {
    db.project_files(folder, Selection::AllIfFew)
}

/// Of sorted paths, at most `count` near `own`: all under the widest folder that has so few, else those next to it.
pub fn around(sorted: &[PathBuf], own: &Path, count: usize) -> Range<usize> {
    let under = |folder: &Path| {
        let start = sorted.partition_point(|path| path.as_path() < folder);
        start..start + sorted[start..].partition_point(|path| path.starts_with(folder))
    };
    let widest = own.ancestors().skip(1).map(under).take_while(|range| range.len() <= count).last();
    widest.filter(|range| range.len() > 1 || range.len() == sorted.len()).unwrap_or_else(|| {
        // Files side by side get the same range, so that what is worked out from it is shared.
        let step = (count / 3).max(1);
        let start = (under(own).start / step).saturating_sub(1) * step;
        start..sorted.len().min(start + count)
    })
}

/// The positions in [`files_under`], by the file's name.
#[salsa::tracked]
fn by_name(db: &dyn Db, folder: PathBuf, _: ()) -> FxHashMap<Box<str>, Vec<usize>> {
    let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (position, path) in files_under(db, &folder).iter().enumerate() {
        found.entry(path.file_name().unwrap_or_default().to_string_lossy().into()).or_default().push(position);
    }
    found
}

/// The files under `folder` whose path ends with `tail`.
pub fn ending_with<'db>(db: &'db dyn Db, folder: &Path, tail: &Path) -> Vec<&'db Path> {
    let named = tail.file_name().and_then(|name| by_name(db, folder.into(), ()).get(name.to_str()?));
    let files = files_under(db, folder);
    named.into_iter().flatten().map(|&position| &*files[position]).filter(|path| path.ends_with(tail)).collect()
}

/// How well one file stands for what another means. Less is better; the fields are in the order in which they decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Distance {
    pub is_in_a_copy: bool,
    folders_up: usize,
}

pub(super) fn distance(from: &Path, to: &Path) -> Distance {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let is_copy = |name: &std::ffi::OsStr| {
        let name = name.to_string_lossy().to_ascii_lowercase();
        COPIES.contains(&name.as_str()) || name.starts_with("build-") || name.starts_with("cmake-build")
    };
    Distance { is_in_a_copy: to.iter().skip(shared).any(is_copy), folders_up: from.components().count() - shared }
}
