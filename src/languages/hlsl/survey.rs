//! A unit's diagnostics. After an edit, only what can see it is checked again.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::amend::Difference;
use super::analysis::{Declarations, Outcome, Outcomes, check_declarations, check_parts, outcome_of};
use super::program::Findings;
use super::syntax::ast::DeclId;
use super::types::Item;
use super::unit::{Unit, parse_unit};
use crate::base::db::{
    Db, Diagnostic, File, Observation, Observed, Since, Span, Successor, Survey, functions_to_ask, par_map,
};
use crate::languages::c_family::preprocess::body_piece;

/// A unit, with what is found in it outside single bodies.
struct Program {
    unit: Arc<Unit>,
    declarations: Arc<Declarations>,
    findings: Findings,
}

fn check_in_parallel(db: &dyn Db, unit: &Unit, functions: &[DeclId]) {
    par_map(db, functions, |db, &function| _ = outcome_of(db, unit, &Item::plain(function)));
}

impl Survey for Program {
    type Function = DeclId;
    type Summary = Arc<Outcome>;

    fn new(db: &dyn Db, main: File) -> (Self, Vec<DeclId>) {
        let (unit, declarations) = (parse_unit(db, main), check_declarations(db, main).clone());
        check_in_parallel(db, unit, &unit.functions);
        let findings = Findings::new(Outcomes::new(db, unit), None);
        (Self { unit: unit.clone(), declarations, findings }, unit.functions.clone())
    }

    /// A diagnostic may lie in a body that has been edited since.
    fn is_current(&self, db: &dyn Db, main: File) -> bool {
        self.findings.diagnostics.is_empty() && Arc::ptr_eq(parse_unit(db, main), &self.unit)
    }

    fn observe(&self, db: &dyn Db, function: DeclId) -> Observation<Arc<Outcome>> {
        let outcome = outcome_of(db, &self.unit, &Item::plain(function));
        Observation {
            bodies: self.unit.body_tokens(function).iter().filter_map(body_piece).collect(),
            summary: outcome.clone(),
            is_silent: outcome.diagnostics.is_empty() && outcome.inactive.is_empty() && !outcome.is_unsteady,
        }
    }

    /// An edit to a template bears on its instances.
    fn summaries_hold(&self, db: &dyn Db, edited: &[(DeclId, &Arc<Outcome>)]) -> bool {
        edited.iter().all(|&(function, earlier)| {
            !self.unit.checker().is_in_template(function)
                && outcome_of(db, &self.unit, &Item::plain(function)).summary == earlier.summary
        })
    }

    fn succeed(&self, db: &dyn Db, main: File, _: &Since, mut silent: Vec<Observed<Self>>) -> Option<Successor<Self>> {
        let unit = parse_unit(db, main);
        let difference = Difference::between(&self.unit, unit)?;
        let declarations = match Arc::ptr_eq(unit, &self.unit) {
            true => self.declarations.clone(),
            false => Arc::new(check_parts(unit, |part| {
                self.declarations.noisy.contains(&part) || difference.touches_part(part)
            })),
        };

        // A body's words have its function's name, so one whose own declaration changed is touched too.
        silent.retain(|(_, seen)| !difference.touches(&seen.summary.words));
        let kept: FxHashMap<_, _> = silent.iter().map(|(function, seen)| (*function, seen.summary.clone())).collect();
        let touched: Vec<_> = unit.functions().filter(|function| !kept.contains_key(function)).collect();
        check_in_parallel(db, unit, &touched);
        let findings = Findings::new(Outcomes { db, unit, kept: Some(&kept) }, Some((&self.findings, &touched)));

        let mut silent = silent.into_iter().peekable();
        let with_observation = |function| (function, silent.next_if(|(own, _)| *own == function).map(|(_, seen)| seen));
        let functions = unit.functions().map(with_observation).collect();
        Some(Successor { survey: Self { unit: unit.clone(), declarations, findings }, functions })
    }
}

/// Those of a whole unit, and its inactive branches. Not for queries.
pub fn diagnostics(db: &dyn Db, main: File) -> (Vec<Diagnostic>, Vec<(Span, Span)>) {
    let (program, functions) = functions_to_ask::<Program>(db, main);
    let (mut found, mut inactive) = (program.declarations.diagnostics.clone(), program.unit.notes.inactive.clone());
    for function in functions {
        let outcome = outcome_of(db, &program.unit, &Item::plain(function));
        found.extend_from_slice(&outcome.diagnostics);
        inactive.extend_from_slice(&outcome.inactive);
    }
    found.extend_from_slice(&program.findings.diagnostics);
    // Declarators share their type, and instances their template.
    let mut seen = FxHashSet::default();
    found.retain(|diagnostic| seen.insert((diagnostic.place, diagnostic.rule)));
    (found, inactive)
}
