//! Runs the rules that follow calls, from all that they start from or only from what leads to a change.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{BodyPlace, Findings};
use crate::base::db::{Db, Diagnostic};
use crate::languages::c_family::place;
use crate::languages::slang::analysis::Outcome;
use crate::languages::slang::change::Change;
use crate::languages::slang::check::reach;
use crate::languages::slang::syntax::ast::FunctionBody;
use crate::languages::slang::types::Def;
use crate::reflect::Stage;

/// Where the rules start.
pub(super) struct Roots {
    entry_points: Vec<(Def, Stage)>,
    /// Any function may promise capabilities.
    functions: Vec<Def>,
}

impl Findings {
    fn body_of(&self, function: Def) -> Option<BodyPlace> {
        let model = &self.version.model;
        let definition = model.definition(Some(function).filter(|function| !function.is_library())?)?;
        let FunctionBody::Late(body) = model.function(definition)?.body? else { return None };
        Some(BodyPlace { unit: definition.unit as usize, index: body.0 as usize })
    }

    fn for_each_body<T: Clone>(&self, value: T) -> Vec<Vec<T>> {
        self.bodies.iter().map(|bodies| vec![value.clone(); bodies.len()]).collect()
    }

    pub(super) fn roots(&self) -> Roots {
        let is_checked = |(def, _): &(Def, _)| self.checked.contains(&(def.unit as usize));
        Roots {
            entry_points: self.parameters.certain_entry_points().filter(is_checked).collect(),
            functions: self.places(self.checked.clone()).map(|place| self.function(place)).collect(),
        }
    }

    /// If the rules found nothing before, those from which calls lead to a body whose outcome was not carried over.
    pub(super) fn roots_after(&self, earlier: &Findings, change: &Change) -> Roots {
        let mut roots = self.roots();
        let old = earlier.parameters.certain_entry_points().filter(|&(def, _)| !change.before.contains(def));
        let new = self.parameters.certain_entry_points().filter(|&(def, _)| !change.after.contains(def));
        let has_same_entry_points =
            old.map(|(def, stage)| (change.follow(def), stage)).eq(new.map(|(def, stage)| (Some(def), stage)));
        if earlier.has_faults_through_calls || !has_same_entry_points {
            return roots;
        }
        let stale = self.leading_to_unknown_bodies(change);
        let is_stale = |&function: &Def| self.body_of(function).is_none_or(|place| stale[place.unit][place.index]);
        roots.entry_points.retain(|(function, _)| is_stale(function));
        roots.functions.retain(is_stale);
        roots
    }

    /// For each body, whether it has no outcome, or calls lead from it to one that has none.
    fn leading_to_unknown_bodies(&self, change: &Change) -> Vec<Vec<bool>> {
        let model = &self.version.model;
        let mut callers_of_requirements = FxHashMap::<&str, Vec<BodyPlace>>::default();
        let (mut callers, mut pending) = (self.for_each_body(SmallVec::<[BodyPlace; 2]>::new()), Vec::new());
        for place in self.all_places() {
            let Some(outcome) = self.kept(place) else {
                pending.push(place);
                continue;
            };
            for callee in outcome.effects.callees() {
                if model.is_requirement(callee) {
                    callers_of_requirements.entry(model.name(callee)).or_default().push(place);
                } else if let Some(callee) = self.body_of(callee) {
                    callers[callee.unit][callee.index].push(place);
                }
            }
        }
        let mut is_found = self.for_each_body(false);
        while let Some(place @ BodyPlace { unit, index }) = pending.pop() {
            if !std::mem::replace(&mut is_found[unit][index], true) {
                pending.extend(&callers[unit][index]);
                // It may meet a requirement. If the change affects its type, it affects whoever names that type too.
                let function = self.function(place);
                if !change.after.contains(function) {
                    pending.extend(callers_of_requirements.remove(model.name(function).as_str()).unwrap_or_default());
                }
            }
        }
        is_found
    }

    /// What the rules find, and the bodies that they read.
    pub(super) fn follow_calls(&self, db: &dyn Db, roots: &Roots) -> (Vec<Diagnostic>, Vec<(BodyPlace, Arc<Outcome>)>) {
        let (outcomes, read) = (self.for_each_body(OnceCell::new()), RefCell::new(Vec::new()));
        let effects_of = |function: Def| {
            let place = self.body_of(function)?;
            let outcome = outcomes[place.unit][place.index].get_or_init(|| {
                let outcome = self.outcome(db, place);
                read.borrow_mut().push((place, outcome.clone()));
                outcome
            });
            Some(&outcome.effects)
        };
        let subject = reach::Subject {
            model: &self.version.model,
            entry_points: &roots.entry_points,
            functions: &roots.functions,
            checks_capabilities: !self.compilation.flags.has("-ignore-capabilities"),
            effects_of: &effects_of,
        };
        (reach::check(&subject).into_iter().filter_map(place).collect(), read.take())
    }
}
