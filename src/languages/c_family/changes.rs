//! Which names an edit outside the bodies may have given another meaning.
//!
//! A front end cuts its unit's preprocessed tokens into stretches, one for each declaration at the top level, and says
//! what each declares. Two versions of the unit are then compared by their tokens. A name has changed if a changed
//! stretch declares it, or one that has a changed name among its words. A body that has none need not be checked again.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::source::Kind;
use super::{Symbol, Token};
use crate::base::syntax::common_ends;

/// Past so many changed names, looking for them costs more than it saves.
const MAX_CHANGED_NAMES: usize = 256;
const FILTER_BITS: usize = 1024;

/// The words of some tokens, as a Bloom filter: it may claim one that they lack, and never denies one that they have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Words([u64; FILTER_BITS / 64]);

/// Where a word lies in [`Words`].
#[derive(Clone, Copy, Debug)]
struct Bits([usize; 3]);

impl Bits {
    fn of(word: &str) -> Self {
        let hash = FxBuildHasher.hash_one(word);
        Self([0, 10, 20].map(|shift| (hash >> shift) as usize % FILTER_BITS))
    }
}

impl Words {
    pub(crate) fn of(tokens: &[Token]) -> Self {
        let mut words = Self::default();
        tokens.iter().filter(|token| token.kind == Kind::Word).for_each(|token| words.insert(&token.text));
        words
    }

    pub(crate) fn insert(&mut self, word: &str) {
        for bit in Bits::of(word).0 {
            self.0[bit / 64] |= 1 << (bit % 64);
        }
    }

    fn may_have(&self, bits: Bits) -> bool {
        bits.0.iter().all(|bit| self.0[bit / 64] & (1 << (bit % 64)) != 0)
    }
}

/// One declaration at the top level, or what the parser skipped.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    /// A function's body may be one token.
    pub tokens: Arc<[Token]>,
    pub words: Words,
    /// The names through which other code reaches it. A member needs none, if its owner must be reached first.
    pub declares: SmallVec<[Symbol; 2]>,
    /// It bears on code that names nothing of it, as a default precision or an overloaded operator does.
    pub is_pervasive: bool,
    /// What it means depends on declarations that it does not name, so it counts as changed at every edit.
    pub is_unsteady: bool,
}

impl Stretch {
    pub(crate) fn new(tokens: Arc<[Token]>) -> Self {
        Self { words: Words::of(&tokens), tokens, declares: SmallVec::new(), is_pervasive: false, is_unsteady: false }
    }
}

/// The names whose meaning may have changed.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    names: Vec<(Symbol, Bits)>,
    is_total: bool,
}

impl Changes {
    /// From one version of a unit to another. The caller compares all else that bodies read, such as macros and flags.
    pub(crate) fn between(old: &[Arc<Stretch>], new: &[Arc<Stretch>]) -> Self {
        let (front, back) = common_ends(old, new, |old, new| Arc::ptr_eq(old, new) || old == new);
        let (gone, come) = (&old[front..old.len() - back], &new[front..new.len() - back]);
        let mut changes = Self::default();
        for stretch in gone.iter().chain(come).chain(new.iter().filter(|stretch| stretch.is_unsteady)) {
            changes.add(stretch);
        }
        let mut followed = 0;
        while let Some(&(_, bits)) = changes.names.get(followed).filter(|_| !changes.is_total) {
            new.iter().filter(|stretch| stretch.words.may_have(bits)).for_each(|stretch| changes.add(stretch));
            followed += 1;
        }
        changes
    }

    /// For a front end that finds the names by itself.
    pub(crate) fn of(names: &[Symbol]) -> Self {
        let listed = names.iter().take(MAX_CHANGED_NAMES).map(|name| (name.clone(), Bits::of(name)));
        Self { names: listed.collect(), is_total: names.len() > MAX_CHANGED_NAMES }
    }

    /// Counts a stretch as changed.
    pub(crate) fn add(&mut self, stretch: &Stretch) {
        self.is_total |= stretch.is_pervasive;
        for name in &stretch.declares {
            self.is_total |= self.names.len() >= MAX_CHANGED_NAMES;
            if !self.is_total && self.names.iter().all(|(known, _)| known != name) {
                self.names.push((name.clone(), Bits::of(name)));
            }
        }
    }

    /// Whether code with these words may mean something else now.
    pub(crate) fn touch(&self, words: &Words) -> bool {
        self.is_total || self.names.iter().any(|(_, bits)| words.may_have(*bits))
    }
}
