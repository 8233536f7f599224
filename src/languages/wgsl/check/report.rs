//! Gathers a file's diagnostics.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::body::checked;
use super::effects::Summary;
use super::meaning::head;
use super::order::cycles;
use super::program::{Program, program, repeated_ids};
use super::uniformity::{self, Tags};
use crate::base::db::{Db, Diagnostic, File, Observation, Piece, Survey, functions_to_ask, par_map};
use crate::base::diagnostic::shared::UNUSED;
use crate::languages::wgsl::module::{is_composed, items};
use crate::languages::wgsl::syntax::{Kind, body_of, lowered_body};

pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The only bodies that can have syntax errors, where that is known.
    pub broken_bodies: Option<Vec<Piece>>,
}

/// The rules that span functions, as long as every function looks the same to the others.
struct Linked {
    program: Arc<Program>,
    /// With imports and directives, a body can also bear on other files and on module scope.
    is_alone: bool,
}

struct Interface {
    summary: Arc<Summary>,
    /// Only if the function takes part in uniformity analysis.
    tags: Option<Tags>,
}

/// Not for queries.
pub(crate) fn report(db: &dyn Db, file: File) -> Report {
    let (linked, functions) = functions_to_ask::<Linked>(db, file);
    let (mut found, mut is_broken) = (declaration_diagnostics(db, file).to_vec(), false);
    for &function in &functions {
        let checked = checked(db, function);
        found.extend_from_slice(&checked.diagnostics);
        if linked.program.analysed.contains(&function) {
            found.extend_from_slice(uniformity::diagnostics(db, function));
        }
        is_broken |= checked.is_broken;
    }
    // Text that did not parse may use what seems unused.
    found.extend(linked.program.diagnostics(db).filter(|diagnostic| !(is_broken && diagnostic.rule == UNUSED)));
    // A struct's fault is found through each variable and entry point that uses it.
    let mut seen = FxHashSet::default();
    found.retain(|diagnostic| seen.insert((diagnostic.rule, diagnostic.place, diagnostic.message.clone())));
    let bodies = || functions.iter().filter_map(|&function| body_of(db, function)).collect();
    Report { diagnostics: found, broken_bodies: linked.is_alone.then(bodies) }
}

#[salsa::tracked(returns(deref))]
fn declaration_diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let mut found = cycles(db, file).diagnostics(db, file, "depends on");
    found.extend(items(db, file).iter().flat_map(|item| &head(db, item.piece).diagnostics).cloned());
    found.extend(repeated_ids(db, file));
    found
}

impl Survey for Linked {
    type Function = Piece;
    type Summary = Interface;

    fn new(db: &dyn Db, file: File) -> (Self, Vec<Piece>) {
        // Every body asks for these, so threads would only wait for one another.
        cycles(db, file);
        let functions = items(db, file).iter().filter(|item| item.kind == Kind::Function).map(|item| item.piece);
        let mut functions: Vec<Piece> = functions.collect();
        par_map(db, &functions, |db, &function| _ = checked(db, function));
        functions.retain(|&function| body_of(db, function).is_some());
        let program = program(db, file).clone();
        let is_alone = !is_composed(db, file) && !program.calls_other_files;
        (Self { program, is_alone }, functions)
    }

    fn is_current(&self, _: &dyn Db, _: File) -> bool {
        self.is_alone
    }

    fn observe(&self, db: &dyn Db, function: Piece) -> Observation<Interface> {
        let (body, checked) = (body_of(db, function), checked(db, function));
        let is_analysed = self.program.analysed.contains(&function);
        let lowered = body.map(|body| lowered_body(db, body));
        let is_well_formed = lowered.is_none_or(|it| it.errors.is_empty() && it.unmatched.is_empty());
        let is_uniform = !is_analysed || uniformity::diagnostics(db, function).is_empty();
        let tags = is_analysed.then(|| uniformity::tags(db, function).clone());
        Observation {
            bodies: body.into_iter().collect(),
            summary: Interface { summary: checked.summary.clone(), tags },
            is_silent: is_well_formed && is_uniform && !checked.is_broken && checked.diagnostics.is_empty(),
        }
    }

    fn summaries_hold(&self, db: &dyn Db, edited: &[(Piece, &Interface)]) -> bool {
        // Summaries first: equal ones mean equal calls, so the analysis of uniformity meets no new cycle.
        edited.iter().all(|&(function, old)| checked(db, function).summary == old.summary)
            && edited.iter().all(|&(function, old)| old.tags.iter().all(|tags| uniformity::tags(db, function) == tags))
    }
}
