//! Declarations that nothing reaches.

use rustc_hash::FxHashSet;

use super::super::body::summary;
use super::super::meaning::{Meaning, head};
use super::super::{name_of, name_span};
use crate::base::db::{Db, Diagnostic, File, Piece};
use crate::base::diagnostic::shared::UNUSED;
use crate::languages::wgsl::module::{is_composed, items};
use crate::languages::wgsl::syntax::declaration;

/// A file with no entry point is a library, and one with imports may be imported itself, so they get none.
pub(super) fn hints(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let pieces = || items(db, file).iter().map(|item| item.piece);
    let is_entry_point = |piece| matches!(&head(db, piece).meaning, Meaning::Function(it) if it.is_entry_point);
    if is_composed(db, file) || !pieces().any(is_entry_point) {
        return Vec::new();
    }
    let mut pending: Vec<Piece> = pieces().filter(|&piece| is_public(&head(db, piece).meaning)).collect();
    let mut reached: FxHashSet<Piece> = pending.iter().copied().collect();
    while let Some(piece) = pending.pop() {
        let head = head(db, piece);
        let in_body = if let Meaning::Function(_) = head.meaning { &summary(db, piece).references[..] } else { &[] };
        pending.extend(head.references.iter().chain(in_body).filter(|&&other| reached.insert(other)));
    }
    let unused: Vec<Piece> = pieces().filter(|piece| !reached.contains(piece)).collect();
    if !unused.is_empty() && pieces().any(|piece| declaration(db, piece).is_broken) {
        return Vec::new();
    }
    let hint = |piece| {
        Diagnostic::new(UNUSED, name_span(db, piece), format!("no entry point reaches `{}`", name_of(db, piece)))
    };
    unused.into_iter().filter(|&piece| !name_of(db, piece).starts_with('_')).map(hint).collect()
}

/// Whether it counts without being used: the host sees it, or it asserts something.
fn is_public(meaning: &Meaning) -> bool {
    match meaning {
        Meaning::Unknown | Meaning::Override { .. } => true,
        Meaning::Function(signature) => signature.is_entry_point,
        Meaning::Variable(global) => global.space.is_resource() || global.space.is_immediate(),
        Meaning::Type(_) | Meaning::Const(..) => false,
    }
}
