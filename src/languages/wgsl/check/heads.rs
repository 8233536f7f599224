//! A file's declarations, each checked without its body.

use std::sync::Arc;

use super::meaning::head;
use super::order::cycles;
use super::program::{Role, repeated_ids};
use crate::base::db::{Db, Diagnostic, File, Piece};
use crate::languages::wgsl::module::items;
use crate::languages::wgsl::syntax::declaration;

#[derive(PartialEq, Eq)]
pub(super) struct Heads {
    /// In the order of the source.
    pub all: Vec<(Piece, Seen)>,
    /// The indices of those that have diagnostics.
    pub faulty: Vec<usize>,
    /// What is wrong with several together.
    pub joint_faults: Vec<Diagnostic>,
}

/// What the rules on whole files see of a declaration.
#[derive(PartialEq, Eq)]
pub(super) struct Seen {
    pub role: Role,
    pub references: Vec<Piece>,
    pub is_broken: bool,
}

impl Seen {
    pub(super) fn of(db: &dyn Db, item: Piece) -> Self {
        let (role, references) = (Role::of(db, item), head(db, item).references.clone());
        Self { role, references, is_broken: declaration(db, item).is_broken }
    }
}

pub(super) fn is_faulty(db: &dyn Db, item: Piece) -> bool {
    !head(db, item).diagnostics.is_empty()
}

#[salsa::tracked]
pub(super) fn heads(db: &dyn Db, file: File) -> Arc<Heads> {
    let all: Vec<_> = items(db, file).iter().map(|item| (item.piece, Seen::of(db, item.piece))).collect();
    let faulty = (0..all.len()).filter(|&index| is_faulty(db, all[index].0)).collect();
    let joint_faults = [cycles(db, file).diagnostics(db, file, "depends on"), repeated_ids(db, &all)].concat();
    Arc::new(Heads { all, faulty, joint_faults })
}
