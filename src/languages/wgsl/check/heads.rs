//! A file's declarations, each checked without its body.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::meaning::{Head, head, meaning};
use super::order::cycles;
use super::program::{Role, repeated_ids};
use crate::base::db::{Db, Diagnostic, File, Piece};
use crate::languages::wgsl::module::items;

#[derive(PartialEq, Eq)]
pub(super) struct Heads {
    /// In the order of the source.
    pub all: Vec<(Piece, Seen)>,
    indices: FxHashMap<Piece, usize>,
    /// The indices of those that have diagnostics.
    pub faulty: Vec<usize>,
    /// What is wrong with several together.
    pub joint_faults: Vec<Diagnostic>,
}

impl Heads {
    /// `None` for a declaration of another file.
    pub(super) fn index_of(&self, item: Piece) -> Option<usize> {
        self.indices.get(&item).copied()
    }

    /// Asks salsa only about a declaration of another file, since each question misses the processor's cache thrice.
    pub(super) fn role(&self, db: &dyn Db, item: Piece) -> Role {
        self.index_of(item).map_or_else(|| Role::of(meaning(db, item)), |index| self.all[index].1.role)
    }
}

/// What the rules on whole files see of a declaration.
#[derive(PartialEq, Eq)]
pub(super) struct Seen {
    pub role: Role,
    pub references: SmallVec<[Piece; 2]>,
    pub is_broken: bool,
}

impl Seen {
    pub(super) fn of(head: &Head) -> Self {
        let references = SmallVec::from_slice(&head.references);
        Self { role: Role::of(&head.meaning), references, is_broken: head.is_broken }
    }
}

#[salsa::tracked]
pub(super) fn heads(db: &dyn Db, file: File) -> Arc<Heads> {
    let items = items(db, file);
    let (mut all, mut faulty) = (Vec::with_capacity(items.len()), Vec::new());
    for (index, item) in items.iter().enumerate() {
        let head = head(db, item.piece);
        all.push((item.piece, Seen::of(head)));
        faulty.extend((!head.diagnostics.is_empty()).then_some(index));
    }
    let indices = items.iter().enumerate().map(|(index, item)| (item.piece, index)).collect();
    let joint_faults = [cycles(db, file).diagnostics(db, file, "depends on"), repeated_ids(db, &all)].concat();
    Arc::new(Heads { all, indices, faulty, joint_faults })
}
