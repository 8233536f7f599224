//! What is wrong with the parameters and entry points that the file answers for.

mod advice;
mod bindings;
mod declarations;
mod entry_points;
mod fields;
mod fixes;
mod system_values;

use std::ops::Range;

use super::Lowering;
use super::collect::Parameter;
use super::entry::{EntryPoint, Stage};
use super::holders::Holders;
use super::placement::Placement;
use crate::base::config::Settings;
use crate::base::db::Db;
use crate::base::diagnostic::Rule;
use crate::languages::c_family::Diagnostic;
use crate::languages::c_family::Loc;
use crate::languages::slang::resolve::Model;
use crate::languages::slang::types::Def;

struct Checker<'a, 'm> {
    db: &'a dyn Db,
    model: &'m Model,
    lowering: &'a mut Lowering<'m>,
    units: Range<usize>,
    found: Vec<Diagnostic>,
}

pub(super) struct Subject<'a> {
    /// Those whose declarations are reported on.
    pub units: Range<usize>,
    pub settings: &'a Settings,
    pub entry_points: &'a [EntryPoint],
    pub parameters: &'a [Parameter],
    pub placement: &'a Placement,
    pub holders: &'a Holders,
}

pub(super) fn check(db: &dyn Db, lowering: &mut Lowering<'_>, subject: &Subject<'_>) -> Vec<Diagnostic> {
    let mut checker = Checker { db, model: lowering.model, lowering, units: subject.units.clone(), found: Vec::new() };
    checker.declarations();
    checker.bindings(subject);
    for &entry in subject.entry_points {
        // A hull shader names another function in a string, where no change is followed.
        if checker.is_own(entry.def) && (checker.lowering.is_in_focus(entry.def) || entry.stage == Stage::Hull) {
            entry.parameters(checker.model).for_each(|def| checker.ignored_on_entry_point(&entry, def));
            checker.entry_point(&entry);
        }
    }
    checker.configured_stage(&checker.model.program);
    checker.advise(subject);
    checker.found
}

impl Checker<'_, '_> {
    fn is_own(&self, def: Def) -> bool {
        self.units.contains(&(def.unit as usize))
    }

    fn loc(&self, def: Def) -> Loc {
        self.model.decl(def).name.loc
    }

    /// A diagnostic on the name of `def`.
    fn on(&self, rule: &'static Rule, def: Def, message: String) -> Diagnostic {
        Diagnostic::new(rule, self.loc(def), message)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.found.push(diagnostic);
    }
}
