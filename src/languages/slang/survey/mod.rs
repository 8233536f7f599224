//! Checks a file's program, and after an edit only what the edit can affect.
//!
//! Salsa would run every check again once a declaration changes, since each reads the one model. So the last survey
//! is compared with the program as it now stands, and its results are taken over for what is quiet and unaffected.

mod calls;

use std::ops::Range;
use std::sync::Arc;

use self::calls::Roots;
use super::analysis::{self, Outcome, checked_units};
use super::change::{Change, Version};
use super::modules::{assembly, main_file};
use super::parameters::{self, Verdict};
use super::types::Def;
use crate::base::db::{
    Db, Diagnostic, File, Observation, Observed, Since, Successor, Survey, functions_to_ask, last_survey, par_map,
    par_map_at_once,
};
use crate::compilation::{self, Compilation};
use crate::languages::c_family::preprocess::body_piece;
use crate::reflect::EntryPoint;

/// So few are checked without giving way to the next message, which would lose what has been carried over.
const FEW_BODIES: usize = 16;
/// So many take longer than it does to start a thread.
const MANY_BODIES: usize = 256;

/// A body of the program, by its unit and its place among the unit's bodies.
#[derive(Clone, Copy)]
struct BodyPlace {
    unit: usize,
    index: usize,
}

/// What was found in a file's program. The rules that follow calls see a body's effects, and nothing else of it.
struct Findings {
    file: File,
    version: Version,
    compilation: Compilation,
    checked: Range<usize>,
    parameters: Verdict,
    declarations: Arc<Outcome>,
    /// For each unit and each body, if it is in a checked unit or a call has led to it.
    bodies: Vec<Vec<Option<Arc<Outcome>>>>,
    /// The rules that follow calls found something. It has places, which an edit moves, so they run again each time.
    has_faults_through_calls: bool,
}

impl Findings {
    /// Of everything outside the bodies.
    fn of_declarations(db: &dyn Db, file: File, version: Version, earlier: Option<(&Findings, &Change)>) -> Findings {
        let parameters = earlier
            .and_then(|(earlier, change)| earlier.parameters.after(db, file, &earlier.version.model, change))
            .unwrap_or_else(|| parameters::verdict(db, file));
        let declarations = match earlier {
            Some((earlier, change)) => {
                Arc::new(analysis::recheck_declarations(db, file, &earlier.declarations, change))
            }
            None => analysis::check_declarations(db, file).clone(),
        };
        Findings {
            file,
            compilation: compilation::of(db, main_file(db, file)).clone(),
            checked: checked_units(assembly(db, file)),
            parameters,
            declarations,
            bodies: version.units.iter().map(|unit| vec![None; unit.bodies.len()]).collect(),
            version,
            has_faults_through_calls: false,
        }
    }

    fn places(&self, units: Range<usize>) -> impl Iterator<Item = BodyPlace> {
        units.flat_map(|unit| (0..self.bodies[unit].len()).map(move |index| BodyPlace { unit, index }))
    }

    fn all_places(&self) -> impl Iterator<Item = BodyPlace> {
        self.places(0..self.bodies.len())
    }

    fn kept(&self, place: BodyPlace) -> Option<&Arc<Outcome>> {
        self.bodies[place.unit][place.index].as_ref()
    }

    /// A change of the settings ends the survey, but the compilation also follows from the text of other files.
    fn has_same_setting(&self, db: &dyn Db) -> bool {
        self.checked == checked_units(assembly(db, self.file))
            && self.compilation == *compilation::of(db, main_file(db, self.file))
    }

    fn function(&self, place: BodyPlace) -> Def {
        Def { unit: place.unit as u32, id: self.version.units[place.unit].bodies[place.index].function }
    }

    /// The outcome that a body had before the change, if it still has it.
    fn carried(&self, db: &dyn Db, earlier: &Findings, change: &Change, place: BodyPlace) -> Option<Arc<Outcome>> {
        let index = change.earlier_body(place.unit, place.index)?;
        let outcome = earlier.bodies[place.unit][index].as_ref()?;
        let (old, new) = (&earlier.version.units[place.unit], &self.version.units[place.unit]);
        if old.bodies[index].tokens != new.bodies[place.index].tokens
            || !outcome.is_quiet()
            || !outcome.is_current(db)
            || change.affects_body(self.function(place), &outcome.words)
        {
            return None;
        }
        if change.renumbers() { outcome.renumbered(change).map(Arc::new) } else { Some(outcome.clone()) }
    }

    fn outcome(&self, db: &dyn Db, place: BodyPlace) -> Arc<Outcome> {
        let kept = self.kept(place).filter(|outcome| outcome.is_current(db));
        kept.unwrap_or_else(|| analysis::body_outcome(db, self.file, place.unit, place.index)).clone()
    }

    /// Takes over the outcomes that the change leaves as they were.
    fn carry_bodies(&mut self, db: &dyn Db, earlier: &Findings, change: &Change) {
        for place in self.all_places().collect::<Vec<_>>() {
            self.bodies[place.unit][place.index] = self.carried(db, earlier, change, place);
        }
    }

    /// Checks the bodies that have no outcome yet, and follows the calls from `roots`.
    fn check_bodies(&mut self, db: &dyn Db, roots: &Roots) {
        let unknown: Vec<_> = self.places(self.checked.clone()).filter(|&place| self.kept(place).is_none()).collect();
        let check = |db: &dyn Db, &place: &BodyPlace| (place, self.outcome(db, place));
        let outcomes = match unknown.len() {
            ..=FEW_BODIES => unknown.iter().map(|place| check(db, place)).collect(),
            _ => par_map(db, &unknown, check),
        };
        for (place, outcome) in outcomes {
            self.bodies[place.unit][place.index] = Some(outcome);
        }
        let (faults, read) = self.follow_calls(db, roots);
        self.has_faults_through_calls = !faults.is_empty();
        for (place, outcome) in read {
            self.bodies[place.unit][place.index] = Some(outcome);
        }
    }

    fn known_places(&self) -> impl Iterator<Item = BodyPlace> {
        self.all_places().filter(|&place| self.kept(place).is_some())
    }
}

fn version(db: &dyn Db, file: File) -> Version {
    Version { model: analysis::model(db, file).clone(), units: assembly(db, file).units.clone() }
}

/// In a large file, runs the queries of the declarations on one core while the others start on the bodies.
fn check_side_by_side(db: &dyn Db, file: File) {
    let assembly = assembly(db, file);
    let of_unit =
        |unit: usize| (0..assembly.units[unit].bodies.len()).map(move |index| Some(BodyPlace { unit, index }));
    let jobs: Vec<_> = std::iter::once(None).chain(checked_units(assembly).flat_map(of_unit)).collect();
    if jobs.len() > MANY_BODIES && db.system().has_idle_core() {
        par_map_at_once(db, &jobs, |db, job| match job {
            Some(place) => _ = analysis::body_outcome(db, file, place.unit, place.index),
            None => _ = (parameters::verdict(db, file), analysis::check_declarations(db, file)),
        });
    }
}

impl Survey for Findings {
    type Function = BodyPlace;
    type Summary = Arc<Outcome>;

    fn new(db: &dyn Db, file: File) -> (Self, Vec<BodyPlace>) {
        let version = version(db, file);
        check_side_by_side(db, file);
        let mut findings = Findings::of_declarations(db, file, version, None);
        findings.check_bodies(db, &findings.roots());
        let places = findings.known_places().collect();
        (findings, places)
    }

    /// Outcomes are carried over whole, those of imported bodies too, so the silent observations are not needed.
    fn succeed(&self, db: &dyn Db, file: File, _: &Since, _: Vec<Observed<Self>>) -> Option<Successor<Self>> {
        let version = version(db, file);
        let change = self.has_same_setting(db).then(|| Change::between(&self.version, &version))??;
        let mut findings = Findings::of_declarations(db, file, version, Some((self, &change)));
        findings.carry_bodies(db, self, &change);
        let roots = findings.roots_after(self, &change);
        findings.check_bodies(db, &roots);
        let functions = findings.known_places().map(|place| (place, Some(findings.observe(db, place)))).collect();
        Some(Successor { survey: findings, functions })
    }

    /// What the source tree takes for a body may hold declarations.
    fn is_current(&self, db: &dyn Db, file: File) -> bool {
        Arc::ptr_eq(analysis::model(db, file), &self.version.model)
            && assembly(db, file).units.iter().map(Arc::as_ptr).eq(self.version.units.iter().map(Arc::as_ptr))
            && self.has_same_setting(db)
    }

    fn observe(&self, db: &dyn Db, place: BodyPlace) -> Observation<Arc<Outcome>> {
        let outcome = self.outcome(db, place);
        let has_nothing = outcome.diagnostics.is_empty() && outcome.inactive.is_empty() && !outcome.reads_line;
        Observation {
            bodies: self.version.units[place.unit].bodies[place.index].tokens.iter().filter_map(body_piece).collect(),
            is_silent: has_nothing || !self.checked.contains(&place.unit),
            summary: outcome,
        }
    }

    fn summaries_hold(&self, db: &dyn Db, edited: &[(BodyPlace, &Arc<Outcome>)]) -> bool {
        edited.iter().all(|(place, earlier)| self.outcome(db, *place).effects.list == earlier.effects.list)
    }
}

/// What checking a file gave.
pub(super) struct Outcomes {
    pub of_parameters: Vec<Diagnostic>,
    pub declarations: Arc<Outcome>,
    /// Of each that may have something to report.
    pub bodies: Vec<Arc<Outcome>>,
    /// Of the rules that follow calls.
    pub through_calls: Vec<Diagnostic>,
}

/// Not for queries.
pub(super) fn outcomes(db: &dyn Db, file: File) -> Outcomes {
    let (findings, places) = functions_to_ask::<Findings>(db, file);
    Outcomes {
        of_parameters: findings.parameters.diagnostics.clone(),
        declarations: findings.declarations.clone(),
        bodies: places.into_iter().map(|place| findings.outcome(db, place)).collect(),
        through_calls: if findings.has_faults_through_calls {
            findings.follow_calls(db, &findings.roots()).0
        } else {
            Vec::new()
        },
    }
}

/// Not for queries.
pub(super) fn entry_points(db: &dyn Db, file: File) -> Arc<[EntryPoint]> {
    match last_survey::<Findings>(db, file).filter(|findings| findings.is_current(db, file)) {
        Some(findings) => findings.parameters.interfaces.clone(),
        None => parameters::verdict(db, file).interfaces,
    }
}
