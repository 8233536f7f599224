//! The shortcut past unchanged bodies.
//!
//! After any edit, salsa must walk each function's dependencies to learn that nothing changed, and in a file of
//! thousands that walk is most of a keystroke. The database knows which bodies it edited, though. While edits stay
//! inside bodies and change nothing that other functions see, a function that had nothing to report is not asked again.
//! After an edit to a declaration, the front end may say the same of the functions that cannot see it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::journal::Since;
use super::{Db, File, Piece, par_map};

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

    /// Stands in for [`Self::new`] once this survey is out of date, if some of `silent` can be shown to stay so. Those
    /// are the functions that had nothing to report, and whose bodies have not been edited since.
    fn succeed(
        &self,
        _db: &dyn Db,
        _file: File,
        _since: &Since,
        _silent: Vec<Observed<Self>>,
    ) -> Option<Successor<Self>> {
        None
    }
}

pub type Observed<S> = (<S as Survey>::Function, Observation<<S as Survey>::Summary>);

type Inherited<S> = (<S as Survey>::Function, Option<Observation<<S as Survey>::Summary>>);

pub struct Successor<S: Survey> {
    pub survey: S,
    /// All its functions, each with an earlier observation if that still holds. The others are observed.
    pub functions: Vec<Inherited<S>>,
}

pub struct Observation<Summary> {
    /// The bodies that the function's text lies in.
    pub bodies: SmallVec<[Piece; 1]>,
    pub summary: Summary,
    /// It has nothing to report, and will not unless one of `bodies` or a summary changes.
    pub is_silent: bool,
}

impl<Summary> Observation<Summary> {
    fn is_edited(&self, since: &Since) -> bool {
        self.bodies.iter().any(|body| since.pieces.contains(body))
    }
}

struct Snapshot<S: Survey> {
    survey: Arc<S>,
    functions: Vec<Observed<S>>,
}

/// The file's survey, and the functions that may have something to report. Not for queries.
pub fn functions_to_ask<S: Survey>(db: &dyn Db, file: File) -> (Arc<S>, Vec<S::Function>) {
    let earlier = db.journal().take::<Snapshot<S>>(file);
    let kept = earlier.and_then(|(earlier, since)| earlier.refreshed(db, file, &since));
    let snapshot = kept.unwrap_or_else(|| Snapshot::new(db, file));
    let to_ask = snapshot.functions.iter().filter(|(_, seen)| !seen.is_silent).map(|(function, _)| *function).collect();
    let survey = snapshot.survey.clone();
    db.journal().keep(file, snapshot);
    (survey, to_ask)
}

/// The survey that [`functions_to_ask`] last gave, which may be out of date.
pub fn last_survey<S: Survey>(db: &dyn Db, file: File) -> Option<Arc<S>> {
    db.journal().peek(file, |snapshot: &Snapshot<S>| snapshot.survey.clone())
}

impl<S: Survey> Snapshot<S> {
    fn new(db: &dyn Db, file: File) -> Self {
        let (survey, functions) = S::new(db, file);
        let functions = par_map(db, &functions, |db, &function| (function, survey.observe(db, function)));
        Self { survey: Arc::new(survey), functions }
    }

    /// Takes in the edits since it was made, if it can.
    fn refreshed(mut self, db: &dyn Db, file: File, since: &Since) -> Option<Self> {
        if !since.is_only_in_bodies || !self.survey.is_current(db, file) {
            return self.succeeded(db, file, since);
        }
        let edited = self.functions.iter().filter(|(_, seen)| seen.is_edited(since));
        let summaries: Vec<_> = edited.map(|(function, seen)| (*function, &seen.summary)).collect();
        if !self.survey.summaries_hold(db, &summaries) {
            return self.succeeded(db, file, since);
        }
        for (function, seen) in self.functions.iter_mut().filter(|(_, seen)| seen.is_edited(since)) {
            *seen = self.survey.observe(db, *function);
        }
        Some(self)
    }

    fn succeeded(mut self, db: &dyn Db, file: File, since: &Since) -> Option<Self> {
        self.functions.retain(|(_, seen)| seen.is_silent && !seen.is_edited(since));
        let Successor { survey, functions } = self.survey.succeed(db, file, since, self.functions)?;
        let unseen = functions.iter().filter(|(_, seen)| seen.is_none()).map(|(function, _)| *function);
        let unseen: Vec<_> = unseen.collect();
        let mut observed = par_map(db, &unseen, |db, &function| survey.observe(db, function)).into_iter();
        let fill = |(function, seen): (S::Function, Option<_>)| Some((function, seen.or_else(|| observed.next())?));
        Some(Self { functions: functions.into_iter().map(fill).collect::<Option<_>>()?, survey: Arc::new(survey) })
    }
}
