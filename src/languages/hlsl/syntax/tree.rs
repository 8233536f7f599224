//! The declarations of a unit or of one body, and the tables of their names.
//!
//! Each member of a namespace starts a new chunk of numbers. It can thus gain or lose members while all other
//! declarations keep their numbers, and two versions of a unit share the chunks that an edit left alone.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ast::{Decl, DeclId};
use crate::languages::c_family::Symbol;

const CHUNK: usize = 64;

pub type Chunk = Arc<Vec<Decl>>;

/// The position of a [`Part`](super::parts::Part) in its unit, from 1. The prelude has 0.
pub type PartNumber = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    pub(super) chunks: Vec<Chunk>,
    /// What each name means in each namespace, struct, enum, template or list of parameters.
    pub scopes: FxHashMap<(DeclId, Symbol), SmallVec<[DeclId; 1]>>,
    /// Each namespace's `using namespace` directives.
    pub directives: FxHashMap<DeclId, Vec<DeclId>>,
    /// In any scope, each with the first part that has it. The grammar needs these two to tell a cast from brackets,
    /// and `<` from a template's arguments.
    pub type_names: FxHashMap<Symbol, PartNumber>,
    pub template_names: FxHashMap<Symbol, PartNumber>,
    /// The words in text that could not be parsed, any of which it may declare.
    pub lost_names: FxHashMap<Symbol, SmallVec<[PartNumber; 1]>>,
    /// Where a header is missing, the declarations below this number lie above its `#include`, and so lack nothing.
    pub sure_count: u32,
}

impl DeclId {
    pub fn chunk(self) -> usize {
        (self.0 % Self::FIRST_LOCAL.0) as usize / CHUNK
    }

    fn offset(self) -> usize {
        self.0 as usize % CHUNK
    }
}

impl std::ops::Index<DeclId> for Tree {
    type Output = Decl;

    fn index(&self, id: DeclId) -> &Decl {
        &self.chunks[id.chunk()][id.offset()]
    }
}

impl std::ops::IndexMut<DeclId> for Tree {
    fn index_mut(&mut self, id: DeclId) -> &mut Decl {
        &mut Arc::make_mut(&mut self.chunks[id.chunk()])[id.offset()]
    }
}

impl Tree {
    pub fn named(&self, owner: DeclId, name: &str) -> &[DeclId] {
        self.scopes.get(&(owner, name.into())).map_or(&[], |found| found)
    }

    /// The numbers are those of a unit's tree.
    pub fn all(&self) -> impl Iterator<Item = (DeclId, &Decl)> {
        self.in_chunks(0..self.chunks.len())
    }

    pub fn in_chunks(&self, chunks: Range<usize>) -> impl Iterator<Item = (DeclId, &Decl)> {
        chunks.flat_map(|chunk| ((chunk * CHUNK) as u32..).map(DeclId).zip(self.chunks[chunk].iter()))
    }

    /// While a part is parsed again, the tables have names from below it, whose declarations are set aside.
    pub(super) fn get(&self, id: DeclId) -> Option<&Decl> {
        self.chunks.get(id.chunk())?.get(id.offset())
    }

    /// The number that the next declaration gets.
    pub(super) fn end(&self) -> u32 {
        self.chunks.last().map_or(0, |last| (self.chunks.len() - 1) * CHUNK + last.len()) as u32
    }

    pub(super) fn push(&mut self, decl: Decl) {
        match self.chunks.last_mut().filter(|last| last.len() < CHUNK) {
            Some(last) => Arc::make_mut(last).push(decl),
            None => self.chunks.push(Arc::new(vec![decl])),
        }
    }

    /// Gives the chunk that the next declaration is the first of.
    pub(super) fn start_chunk(&mut self) -> usize {
        if self.chunks.last().is_none_or(|last| !last.is_empty()) {
            self.chunks.push(Chunk::default());
        }
        self.chunks.len() - 1
    }
}
