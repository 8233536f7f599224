//! The queries that check a unit's bodies, one by one, and the rules that span functions.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::check::LateBody;
use super::unit::{Unit, unit_of};
use super::{reflection, rules};
use crate::base::db::{
    Db, Diagnostic, File, Observation, Observed, Since, Span, Successor, Survey, functions_to_ask, par_map,
};
use crate::languages::Census;
use crate::languages::c_family::changes::{Changes, Words};
use crate::languages::c_family::editing::inactive_hints;
use crate::languages::c_family::place;
use crate::languages::c_family::preprocess::body_piece;
use crate::languages::c_family::unfinished::{Aside, check_while_typing};

/// What checking a body gave.
#[derive(Debug, Default, PartialEq, Eq)]
struct Outcome {
    diagnostics: Vec<Diagnostic>,
    /// The tokens on either side of each inactive branch.
    inactive: Vec<(Span, Span)>,
    census: Census,
    /// The bodies that it calls, each with its first call.
    calls: Vec<(usize, Span)>,
    /// It uses `__LINE__`, so an edit to another body may change it.
    reads_line: bool,
    /// `None` if declarations that it does not name bear on it too.
    words: Option<Words>,
}

/// A body's tree is not kept: parsing it again is cheaper than the memory.
#[salsa::tracked]
fn check_body(db: &dyn Db, main: File, number: usize) -> Outcome {
    let unit = unit_of(db, main);
    let Some(late) = unit.globals.bodies.get(number) else { return Outcome::default() };
    check_while_typing(|aside| outcome_of(db, unit, late, aside), |outcome| &mut outcome.diagnostics)
}

fn outcome_of(db: &dyn Db, unit: &Unit, late: &LateBody, aside: &Aside) -> Outcome {
    let body = unit.check_body(db, late, aside, false);
    let callee = |overload: usize| unit.globals.overloads.get(overload)?.body;
    let mut calls: Vec<_> =
        body.report.calls.iter().filter_map(|(overload, loc)| callee(*overload).zip(loc.span)).collect();
    calls.sort_by_key(|(callee, _)| *callee);
    calls.dedup_by_key(|(callee, _)| *callee);
    Outcome {
        diagnostics: body.report.diagnostics.into_iter().filter_map(place).collect(),
        reads_line: body.notes.reads_line,
        words: (!body.report.reads_unnamed).then_some(body.words),
        inactive: body.notes.inactive,
        census: body.report.census,
        calls,
    }
}

/// Nothing that lies in a body is seen from outside it, so its summary only tells which names it reads.
struct Bodies {
    file: File,
    unit: Arc<Unit>,
}

impl Survey for Bodies {
    type Function = usize;
    type Summary = Option<Words>;

    fn new(db: &dyn Db, file: File) -> (Self, Vec<usize>) {
        let unit = unit_of(db, file).clone();
        let functions = (0..unit.globals.bodies.len()).collect();
        (Self { file, unit }, functions)
    }

    /// What the source tree takes for a body may hold a block's members.
    fn is_current(&self, db: &dyn Db, file: File) -> bool {
        Arc::ptr_eq(unit_of(db, file), &self.unit)
    }

    fn observe(&self, db: &dyn Db, number: usize) -> Observation<Self::Summary> {
        let outcome = check_body(db, self.file, number);
        // Names are declared before their use, so each cycle has a call that does not go upwards.
        let may_recur = outcome.calls.last().is_some_and(|(callee, _)| *callee >= number);
        Observation {
            bodies: self.unit.globals.bodies[number].tokens.iter().filter_map(body_piece).collect(),
            summary: outcome.words.clone(),
            is_silent: outcome.diagnostics.is_empty()
                && outcome.inactive.is_empty()
                && !outcome.reads_line
                && !may_recur,
        }
    }

    fn summaries_hold(&self, _: &dyn Db, _: &[(usize, &Self::Summary)]) -> bool {
        true
    }

    fn succeed(&self, db: &dyn Db, file: File, _: &Since, silent: Vec<Observed<Self>>) -> Option<Successor<Self>> {
        let (old, new) = (&self.unit, unit_of(db, file));
        if (&old.dialect, &old.macros, old.lacks_text) != (&new.dialect, &new.macros, new.lacks_text) {
            return None;
        }
        let changes = Changes::between(&old.stretches, &new.stretches);
        let (old_bodies, new_bodies) = (&old.globals.bodies, &new.globals.bodies);
        let mut functions: Vec<_> = (0..new_bodies.len()).map(|number| (number, None)).collect();
        for (number, seen) in silent {
            // One that is not in a changed stretch has kept its distance from the start, or from the end.
            let places = [Some(number), (number + new_bodies.len()).checked_sub(old_bodies.len())];
            let is_same =
                |place: &usize| new_bodies.get(*place).is_some_and(|it| it.tokens == old_bodies[number].tokens);
            let is_untouched = Arc::ptr_eq(old, new) || seen.summary.as_ref().is_some_and(|it| !changes.touch(it));
            if let Some(place) = places.into_iter().flatten().find(is_same).filter(|_| is_untouched) {
                functions[place].1 = Some(seen);
            }
        }
        Some(Successor { survey: Self { file, unit: new.clone() }, functions })
    }
}

/// The calls that close a cycle, among those that lead from the bodies `starts`.
fn recursive_calls(db: &dyn Db, unit: &Unit, starts: &[usize]) -> Vec<Diagnostic> {
    let calls_of = |number: usize| check_body(db, unit.file, number).calls.iter();
    let (mut found, mut seen, mut on_path) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for &start in starts {
        if calls_of(start).all(|(callee, _)| *callee < start) || !seen.insert(start) {
            continue;
        }
        let mut path = vec![(start, calls_of(start))];
        on_path.insert(start);
        while let Some((caller, calls)) = path.last_mut() {
            match calls.next() {
                Some((callee, span)) if on_path.contains(callee) => {
                    let message = format!(
                        "this call is recursive: it is reached from `{}`",
                        unit.globals.bodies[*callee].function.name.text
                    );
                    found.push(Diagnostic::new(rules::RECURSIVE_CALL, *span, message));
                }
                Some(&(callee, _)) if seen.insert(callee) => {
                    on_path.insert(callee);
                    path.push((callee, calls_of(callee)));
                }
                Some(_) => {}
                None => {
                    on_path.remove(caller);
                    path.pop();
                }
            }
        }
    }
    found
}

/// Not for queries.
pub(super) fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let unit = unit_of(db, file);
    let mut found: Vec<_> = unit.diagnostics().cloned().filter_map(place).collect();
    found.extend_from_slice(reflection::binding_overlaps(db, file));
    let mut inactive = unit.notes.inactive.clone();
    let (_, numbers) = functions_to_ask::<Bodies>(db, unit.file);
    found.extend(recursive_calls(db, unit, &numbers));
    for number in numbers {
        let outcome = check_body(db, unit.file, number);
        found.extend_from_slice(&outcome.diagnostics);
        inactive.extend(&outcome.inactive);
    }
    found.extend(inactive_hints(db, file, inactive));
    if unit.file != file {
        // The file that includes this header answers for the rest.
        found.retain(|diagnostic| diagnostic.place.piece.file(db) == file);
    }
    found
}

pub(super) fn census(db: &dyn Db, file: File) -> Census {
    let unit = unit_of(db, file);
    let (main, numbers): (_, Vec<_>) = (unit.file, (0..unit.globals.bodies.len()).collect());
    par_map(db, &numbers, |db, &number| check_body(db, main, number).census)
        .into_iter()
        .chain([unit.report.census])
        .sum()
}
