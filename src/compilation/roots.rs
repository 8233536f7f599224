//! Infers the include or import root that nobody has stated, from the project's own files.

use std::path::{Component, Path, PathBuf};

use super::neighbours::{distance, ending_with, neighbourhood};
use crate::base::db::{Db, File};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inferred {
    Nothing,
    File(PathBuf),
    /// These differ, and nothing speaks for one of them.
    Ambiguous(Vec<PathBuf>),
}

/// The file that `from` most likely means by the relative path `name`.
pub fn infer(db: &dyn Db, from: File, name: &str) -> Inferred {
    // A path that climbs is relative to its file, and no root explains it.
    let tail = Path::new(name.trim_start_matches("./"));
    if !tail.components().all(|part| matches!(part, Component::Normal(_))) {
        return Inferred::Nothing;
    }
    let mut candidates = ending_with(db, neighbourhood(db, from), tail);
    candidates.retain(|path| *path != from.path(db));
    // A root that holds the asking file too explains more than one that does not.
    let rank = |path: &Path| {
        let root = path.ancestors().nth(tail.components().count()).unwrap_or(path);
        (distance(from.path(db), path), !from.path(db).starts_with(root))
    };
    let best = candidates.iter().map(|path| rank(path)).min();
    candidates.retain(|path| Some(rank(path)) == best);
    let text = |path: &Path| db.file(path, from.family(db)).text(db);
    match candidates[..] {
        [] => Inferred::Nothing,
        [first, ref others @ ..] if others.iter().all(|other| text(other) == text(first)) => {
            Inferred::File(first.into())
        }
        _ => Inferred::Ambiguous(candidates.into_iter().map(Into::into).collect()),
    }
}
