//! What has been edited. Salsa tells a query only that it must run again, and this tells how little has changed.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Db, File, Piece};
use crate::base::system::lock;

/// Something that was worked out for a file.
struct Kept {
    value: Box<dyn Any + Send>,
    /// The number of the last edit that it has taken in.
    edit: u64,
}

#[derive(Default)]
struct State {
    edits: u64,
    /// The number of the last edit to each piece's own text.
    edited: FxHashMap<Piece, u64>,
    last_outside_bodies: u64,
    last_recut: u64,
    kept: FxHashMap<(File, TypeId), Kept>,
}

#[derive(Default)]
pub struct Journal(Mutex<State>);

/// What has happened since a value was kept.
pub struct Since {
    pub pieces: FxHashSet<Piece>,
    pub is_only_in_bodies: bool,
    /// Pieces have come or gone.
    pub is_recut: bool,
}

impl Journal {
    pub(super) fn note_edit(&self, piece: Piece, is_body: bool) {
        let state = &mut *lock(&self.0);
        state.edits += 1;
        state.edited.insert(piece, state.edits);
        if !is_body {
            state.last_outside_bodies = state.edits;
        }
    }

    pub(super) fn note_recut(&self) {
        let state = &mut *lock(&self.0);
        state.edits += 1;
        (state.last_outside_bodies, state.last_recut) = (state.edits, state.edits);
    }

    /// For a change to any input but a piece.
    pub(super) fn note_other_change(&self) {
        let mut state = lock(&self.0);
        state.edited.clear();
        state.kept.clear();
    }

    pub(super) fn keep<T: Any + Send>(&self, file: File, value: T) {
        let state = &mut *lock(&self.0);
        state.kept.insert((file, TypeId::of::<T>()), Kept { value: Box::new(value), edit: state.edits });
    }

    pub(super) fn peek<T: Any, R>(&self, file: File, read: impl FnOnce(&T) -> R) -> Option<R> {
        lock(&self.0).kept.get(&(file, TypeId::of::<T>()))?.value.downcast_ref().map(read)
    }

    pub(super) fn take<T: Any>(&self, file: File) -> Option<(T, Since)> {
        let state = &mut *lock(&self.0);
        let Kept { value, edit } = state.kept.remove(&(file, TypeId::of::<T>()))?;
        let since = Since {
            pieces: state.edited.iter().filter(|(_, last)| **last > edit).map(|(piece, _)| *piece).collect(),
            is_only_in_bodies: state.last_outside_bodies <= edit,
            is_recut: state.last_recut > edit,
        };
        Some((*value.downcast().ok()?, since))
    }
}

/// What [`amended`] gives. Two are equal if they are the same value, so salsa stops at one that stayed.
pub struct Latest<T>(pub Arc<T>);

impl<T> PartialEq for Latest<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for Latest<T> {}

/// The body of a query that mends its last value for `file`, where that is quicker than to make a new one.
///
/// `amend` is tried if nothing has changed but the own text of some pieces, and is given those. It must give what
/// `fresh` would, or `None`. The query runs after every edit, so `fresh` should ask a query of its own.
pub fn amended<T: Send + Sync + 'static>(
    db: &dyn Db,
    file: File,
    amend: impl FnOnce(&Arc<T>, &[Piece]) -> Option<Arc<T>>,
    fresh: impl FnOnce() -> Arc<T>,
) -> Latest<T> {
    db.report_untracked_read();
    let earlier = db.journal().take::<Arc<T>>(file).filter(|(_, since)| !since.is_recut);
    let value =
        earlier.and_then(|(earlier, since)| amend(&earlier, &Vec::from_iter(since.pieces))).unwrap_or_else(fresh);
    db.journal().keep(file, value.clone());
    Latest(value)
}
