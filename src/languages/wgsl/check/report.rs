//! Gathers a file's diagnostics.

use rustc_hash::FxHashSet;

use super::body::checked;
use super::linked::Linked;
use super::uniformity;
use crate::base::db::{Db, Diagnostic, File, Piece, functions_to_ask};
use crate::base::diagnostic::shared::UNUSED;
use crate::languages::wgsl::syntax::body_of;

pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The only bodies that can have syntax errors, where that is known.
    pub broken_bodies: Option<Vec<Piece>>,
}

/// Not for queries.
pub(crate) fn report(db: &dyn Db, file: File) -> Report {
    let (linked, functions) = functions_to_ask::<Linked>(db, file);
    let (mut found, mut is_broken) = (linked.declaration_diagnostics(db), false);
    for &function in &functions {
        let checked = checked(db, function);
        found.extend_from_slice(&checked.diagnostics);
        if linked.program().analysed.contains(&function) {
            found.extend_from_slice(uniformity::diagnostics(db, function));
        }
        is_broken |= checked.is_broken;
    }
    // Text that did not parse may use what seems unused.
    found.extend(linked.program().diagnostics(db).filter(|diagnostic| !(is_broken && diagnostic.rule == UNUSED)));
    // A struct's fault is found through each variable and entry point that uses it.
    let mut seen = FxHashSet::default();
    found.retain(|diagnostic| seen.insert((diagnostic.rule, diagnostic.place, diagnostic.message.clone())));
    let bodies = || functions.iter().filter_map(|&function| body_of(db, function)).collect();
    Report { diagnostics: found, broken_bodies: linked.is_alone().then(bodies) }
}
