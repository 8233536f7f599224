//! Gathers a file's diagnostics.
//!
//! After any edit, salsa must walk each function's dependencies to learn that nothing changed, and in a file of
//! thousands that walk is most of a keystroke. So a [`Snapshot`] notes which functions had nothing to report. While
//! edits stay inside bodies and change nothing that other functions see, those are not asked again.

use std::sync::{Arc, Mutex, PoisonError};

use rowan::GreenNode;
use rustc_hash::FxHashSet;
use salsa::{Durability, Revision};

use super::body::checked;
use super::effects::Summary;
use super::meaning::head;
use super::order::cycles;
use super::program::{Program, mismatches, program, repeated_ids};
use super::uniformity::{self, Tags};
use crate::base::db::{Db, Diagnostic, File, Piece, par_map};
use crate::base::diagnostic::shared::UNUSED;
use crate::languages::wgsl::module::{is_composed, items};
use crate::languages::wgsl::syntax::{Kind, body_of, lowered_body};

pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The only bodies that can have syntax errors, where that is known.
    pub broken_bodies: Option<Vec<Piece>>,
}

struct Snapshot {
    structure: Revision,
    program: Arc<Program>,
    functions: Vec<Seen>,
}

/// A function, as it was when it was last asked.
struct Seen {
    function: Piece,
    body: Piece,
    text: GreenNode,
    summary: Arc<Summary>,
    /// Only if it takes part in uniformity analysis.
    tags: Option<Tags>,
    is_silent: bool,
}

/// Not for queries.
pub(crate) fn report(db: &dyn Db, file: File) -> Report {
    // The lock is not held over a query, which a newer edit may unwind.
    let slot = || snapshot_slot(db, file).lock().unwrap_or_else(PoisonError::into_inner);
    let earlier = slot().take();
    let snapshot = earlier.and_then(|earlier| earlier.refreshed(db)).unwrap_or_else(|| Snapshot::new(db, file));
    let (mut found, mut broken_bodies, mut is_broken) = (declaration_diagnostics(db, file).to_vec(), Vec::new(), false);
    for seen in snapshot.functions.iter().filter(|seen| !seen.is_silent) {
        let checked = checked(db, seen.function);
        found.extend_from_slice(&checked.diagnostics);
        found.extend(seen.tags.iter().flat_map(|_| uniformity::diagnostics(db, seen.function)).cloned());
        broken_bodies.push(seen.body);
        is_broken |= checked.is_broken;
    }
    // Text that did not parse may use what seems unused.
    found.extend(snapshot.program.diagnostics(db).filter(|diagnostic| !(is_broken && diagnostic.rule == UNUSED)));
    // A struct's fault is found through each variable and entry point that uses it.
    let mut seen = FxHashSet::default();
    found.retain(|diagnostic| seen.insert((diagnostic.rule, diagnostic.place, diagnostic.message.clone())));

    // With imports and directives, a body can also bear on other files and on module scope.
    let is_alone = !is_composed(db, file) && !snapshot.program.calls_other_files;
    *slot() = is_alone.then_some(snapshot);
    Report { diagnostics: found, broken_bodies: is_alone.then_some(broken_bodies) }
}

#[salsa::tracked(no_eq)]
fn snapshot_slot(_db: &dyn Db, _file: File) -> Mutex<Option<Snapshot>> {
    Mutex::new(None)
}

#[salsa::tracked(returns(deref))]
fn declaration_diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let mut found = cycles(db, file).diagnostics(db, file, "depends on");
    found.extend(items(db, file).iter().flat_map(|item| &head(db, item.piece).diagnostics).cloned());
    found.extend(mismatches(db, file));
    found.extend(repeated_ids(db, file));
    found
}

/// The last revision in which any input changed but the text of a body, which alone has the lowest durability.
fn structure_revision(db: &dyn Db) -> Revision {
    db.zalsa().last_changed_revision(Durability::MEDIUM)
}

impl Snapshot {
    fn new(db: &dyn Db, file: File) -> Self {
        // Every body asks for these, so threads would only wait for one another.
        cycles(db, file);
        let functions = items(db, file).iter().filter(|item| item.kind == Kind::Function).map(|item| item.piece);
        let functions: Vec<Piece> = functions.collect();
        par_map(db, &functions, |db, &function| _ = checked(db, function));
        let program = program(db, file).clone();
        let see = |db: &dyn Db, &function: &Piece| Seen::new(db, function, program.analysed.contains(&function));
        let functions = par_map(db, &functions, see).into_iter().flatten().collect();
        Self { structure: structure_revision(db), program, functions }
    }

    /// Takes in the edits since it was made, unless one may bear on more than its own function.
    fn refreshed(mut self, db: &dyn Db) -> Option<Self> {
        if self.structure != structure_revision(db) {
            return None;
        }
        let is_edited = |seen: &&mut Seen| !std::ptr::eq(&*seen.text, &**seen.body.green(db));
        let edited: Vec<&mut Seen> = self.functions.iter_mut().filter(is_edited).collect();
        // Equal summaries mean equal calls, so the analysis below meets no new cycle.
        if edited.iter().any(|seen| checked(db, seen.function).summary != seen.summary) {
            return None;
        }
        for seen in edited {
            *seen = Seen::new(db, seen.function, seen.tags.is_some()).filter(|now| now.tags == seen.tags)?;
        }
        Some(self)
    }
}

impl Seen {
    fn new(db: &dyn Db, function: Piece, is_analysed: bool) -> Option<Self> {
        let (body, checked) = (body_of(db, function)?, checked(db, function));
        let lowered = lowered_body(db, body);
        let is_well_formed = lowered.errors.is_empty() && lowered.unmatched.is_empty() && !checked.is_broken;
        let is_uniform = !is_analysed || uniformity::diagnostics(db, function).is_empty();
        Some(Self {
            function,
            body,
            text: body.green(db).clone(),
            summary: checked.summary.clone(),
            tags: is_analysed.then(|| uniformity::tags(db, function).clone()),
            is_silent: is_well_formed && is_uniform && checked.diagnostics.is_empty(),
        })
    }
}
