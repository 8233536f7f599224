//! The shortcut past unchanged bodies.
//!
//! After any edit, salsa must walk each function's dependencies to learn that nothing changed, and in a file of
//! thousands that walk is most of a keystroke. The database knows which bodies it edited, though. While edits stay
//! inside bodies and change nothing that other functions see, a function that had nothing to report is not asked again.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Db, File, Piece, par_map};
use crate::base::system::lock;

/// What a front end knows of a whole file, for as long as only bodies are edited.
pub trait Survey: Send + Sync + Sized + 'static {
    type Function: Copy + Send + Sync;
    /// All that other functions see of one.
    type Summary: Send;

    fn new(db: &dyn Db, file: File) -> (Self, Vec<Self::Function>);

    /// Whether it still holds. Only bodies have been edited, but they may be those of other files.
    fn is_current(&self, db: &dyn Db, file: File) -> bool;

    fn observe(&self, db: &dyn Db, function: Self::Function) -> Observation<Self::Summary>;

    /// Whether each of the edited functions still has the summary beside it.
    fn summaries_hold(&self, db: &dyn Db, edited: &[(Self::Function, &Self::Summary)]) -> bool;
}

pub struct Observation<Summary> {
    /// The bodies that the function's text lies in.
    pub bodies: SmallVec<[Piece; 1]>,
    pub summary: Summary,
    /// It has nothing to report, and will not unless one of `bodies` or a summary changes.
    pub is_silent: bool,
}

struct Snapshot<S: Survey> {
    survey: Arc<S>,
    functions: Vec<(S::Function, Observation<S::Summary>)>,
    /// The number of the last edit that it has taken in.
    edit: u64,
}

#[derive(Default)]
struct State {
    edits: u64,
    /// The number of each body's last edit, since anything else changed.
    edited: FxHashMap<Piece, u64>,
    snapshots: FxHashMap<(File, TypeId), Box<dyn Any + Send>>,
}

#[derive(Default)]
pub struct Journal(Mutex<State>);

impl Journal {
    pub(super) fn note_body_edit(&self, body: Piece) {
        let mut state = lock(&self.0);
        state.edits += 1;
        let edit = state.edits;
        state.edited.insert(body, edit);
    }

    /// For a change to any input but the text of a body.
    pub(super) fn note_other_change(&self) {
        let mut state = lock(&self.0);
        state.edited.clear();
        state.snapshots.clear();
    }
}

/// The file's survey, and the functions that may have something to report. Not for queries.
pub fn functions_to_ask<S: Survey>(db: &dyn Db, file: File) -> (Arc<S>, Vec<S::Function>) {
    // The lock is not held over a query, which may unwind.
    let (state, key) = (|| lock(&db.journal().0), (file, TypeId::of::<S>()));
    let (earlier, edit) = {
        let mut state = state();
        (state.snapshots.remove(&key).and_then(|any| any.downcast::<Snapshot<S>>().ok()), state.edits)
    };
    let kept = earlier.and_then(|earlier| earlier.refreshed(db, file));
    let snapshot = Snapshot { edit, ..kept.unwrap_or_else(|| Snapshot::new(db, file)) };
    let to_ask = snapshot.functions.iter().filter(|(_, seen)| !seen.is_silent).map(|(function, _)| *function).collect();
    let survey = snapshot.survey.clone();
    state().snapshots.insert(key, Box::new(snapshot));
    (survey, to_ask)
}

impl<S: Survey> Snapshot<S> {
    fn new(db: &dyn Db, file: File) -> Self {
        let (survey, functions) = S::new(db, file);
        let functions = par_map(db, &functions, |db, &function| (function, survey.observe(db, function)));
        Self { survey: Arc::new(survey), functions, edit: 0 }
    }

    /// Takes in the edits since it was made, unless one may bear on more than its own function.
    fn refreshed(mut self, db: &dyn Db, file: File) -> Option<Self> {
        let edited: Vec<usize> = {
            let state = lock(&db.journal().0);
            let is_edited = |body: &Piece| state.edited.get(body).is_some_and(|edit| *edit > self.edit);
            (0..self.functions.len()).filter(|&index| self.functions[index].1.bodies.iter().any(is_edited)).collect()
        };
        let summaries = edited.iter().map(|&index| (self.functions[index].0, &self.functions[index].1.summary));
        if !self.survey.is_current(db, file) || !self.survey.summaries_hold(db, &summaries.collect::<Vec<_>>()) {
            return None;
        }
        for index in edited {
            let (function, seen) = &mut self.functions[index];
            *seen = self.survey.observe(db, *function);
        }
        Some(self)
    }
}
