//! Declarations that nothing reaches.

use rustc_hash::FxHashSet;

use super::super::body::summary;
use super::super::meaning::head;
use super::super::name_of;
use super::{Calls, Place};
use crate::base::db::{Diagnostic, Piece};
use crate::base::diagnostic::shared::UNUSED;
use crate::languages::wgsl::module::is_composed;
use crate::languages::wgsl::syntax::body_of;

/// A file with no entry point is a library, and one with imports may be imported itself, so they get none.
pub(super) fn hints(calls: &Calls<'_>) -> Vec<Diagnostic<Place>> {
    let (db, all) = (calls.db, &calls.heads.all);
    let is_program = !is_composed(db, calls.file) && all.iter().any(|(_, seen)| seen.role.is_entry_point);
    if !is_program || all.iter().any(|(_, seen)| seen.is_broken) {
        return Vec::new();
    }
    let mut pending: Vec<Piece> = all.iter().filter(|(_, seen)| seen.role.is_public).map(|(item, _)| *item).collect();
    let mut reached: FxHashSet<Piece> = pending.iter().copied().collect();
    while let Some(item) = pending.pop() {
        pending.extend(references(calls, item).into_iter().flatten().filter(|&&other| reached.insert(other)));
    }
    let unused = all.iter().map(|(item, _)| *item).filter(|item| !reached.contains(item));
    let hint =
        |item| Diagnostic::new(UNUSED, Place::Name(item), format!("no entry point reaches `{}`", name_of(db, item)));
    unused.filter(|&item| !name_of(db, item).starts_with('_')).map(hint).collect()
}

/// What a declaration's head names, and what its body does. One that is borrowed from a neighbour may lead back here.
fn references<'db>(calls: &Calls<'db>, item: Piece) -> [&'db [Piece]; 2] {
    let db = calls.db;
    match calls.heads.index_of(item) {
        Some(index) => {
            [&calls.heads.all[index].1.references, calls.summaries.get(&item).map_or(&[], |it| &it.references)]
        }
        None => [&head(db, item).references, body_of(db, item).map_or(&[], |_| &summary(db, item).references)],
    }
}
