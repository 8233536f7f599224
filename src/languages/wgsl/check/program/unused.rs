//! Declarations that nothing reaches.

use rustc_hash::FxHashSet;

use super::super::body::summary;
use super::super::heads::heads;
use super::super::meaning::head;
use super::super::name_of;
use super::Place;
use crate::base::db::{Db, Diagnostic, File, Piece};
use crate::base::diagnostic::shared::UNUSED;
use crate::languages::wgsl::module::is_composed;
use crate::languages::wgsl::syntax::body_of;

/// A file with no entry point is a library, and one with imports may be imported itself, so they get none.
pub(super) fn hints(db: &dyn Db, file: File) -> Vec<Diagnostic<Place>> {
    let all = &heads(db, file).all;
    let is_program = !is_composed(db, file) && all.iter().any(|(_, seen)| seen.role.is_entry_point);
    if !is_program || all.iter().any(|(_, seen)| seen.is_broken) {
        return Vec::new();
    }
    let mut pending: Vec<Piece> = all.iter().filter(|(_, seen)| seen.role.is_public).map(|(item, _)| *item).collect();
    let mut reached: FxHashSet<Piece> = pending.iter().copied().collect();
    while let Some(item) = pending.pop() {
        let in_body = if body_of(db, item).is_some() { &summary(db, item).references[..] } else { &[] };
        pending.extend(head(db, item).references.iter().chain(in_body).filter(|&&other| reached.insert(other)));
    }
    let unused = all.iter().map(|(item, _)| *item).filter(|item| !reached.contains(item));
    let hint =
        |item| Diagnostic::new(UNUSED, Place::Name(item), format!("no entry point reaches `{}`", name_of(db, item)));
    unused.filter(|&item| !name_of(db, item).starts_with('_')).map(hint).collect()
}
