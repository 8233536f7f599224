//! Caches for the model's lazy facts, which threads share without waiting for one another.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use crate::base::system::MIN_STACK_BYTES;
use crate::languages::slang::types::{Def, Ty};

/// How many declarations may wait on one another: `a` needs `b`, which needs `c`, and so on.
pub(crate) const MAX_DEPENDENCY_DEPTH: usize = 512;

/// How many facts one question may need, since generics can lead to ever more types.
pub(crate) const MAX_DEPENDENCIES: usize = 50_000;
/// Each waiting declaration may be deep in a long expression, so their number alone does not bound the stack.
const MAX_STACK_BYTES: usize = MIN_STACK_BYTES / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Query {
    Type(Def),
    Value(Def),
    Bases(Def),
    Bounds(Def),
    Signature(Def),
    Hierarchy(Ty),
    Associated(Ty),
    Extensions,
}

/// Why a query has no answer.
pub(super) enum Stop {
    /// These declarations define one another.
    Circular(Vec<Def>),
    /// A lookup needed the very thing that it was made for, which valid code can cause.
    Pending,
    TooDeep,
}

struct Frame {
    query: Query,
    /// It used a stand-in for an unfinished query further out, so its answer must not be kept.
    is_provisional: bool,
}

thread_local! {
    static ACTIVE: RefCell<Vec<Frame>> = const { RefCell::new(Vec::new()) };
    /// Since the outermost query began: how many have been entered, and where the stack stood.
    static SPENT: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Pops the frame even if the computation panics, since the thread serves later requests.
struct Entered;

impl Drop for Entered {
    fn drop(&mut self) {
        ACTIVE.with_borrow_mut(Vec::pop);
    }
}

fn enter(query: Query) -> Result<Entered, Stop> {
    ACTIVE.with_borrow_mut(|active| {
        if let Some(start) = active.iter().position(|frame| frame.query == query) {
            let defined = |frame: &Frame| match frame.query {
                Query::Type(def) | Query::Value(def) => Some(def),
                _ => None,
            };
            if let Some(circle) = active[start..].iter().map(defined).collect() {
                return Err(Stop::Circular(circle));
            }
            active[start + 1..].iter_mut().for_each(|frame| frame.is_provisional = true);
            return Err(Stop::Pending);
        }
        let here = (&raw const query).addr();
        let (entered, start) = if active.is_empty() { (0, here) } else { SPENT.get() };
        SPENT.set((entered + 1, start));
        if active.len() >= MAX_DEPENDENCY_DEPTH || entered >= MAX_DEPENDENCIES || here.abs_diff(start) > MAX_STACK_BYTES
        {
            return Err(Stop::TooDeep);
        }
        active.push(Frame { query, is_provisional: false });
        Ok(Entered)
    })
}

pub(super) struct Memo<K, V>(DashMap<K, V, FxBuildHasher>);

impl<K: Hash + Eq, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(DashMap::with_hasher_and_shard_amount(FxBuildHasher, 8))
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub(super) fn get(&self, key: K, query: Query, compute: impl FnOnce() -> V) -> Result<V, Stop> {
        if let Some(known) = self.0.get(&key) {
            return Ok(known.clone());
        }
        let _entered = enter(query)?;
        let value = compute();
        if ACTIVE.with_borrow(|active| active.last().is_some_and(|frame| !frame.is_provisional)) {
            self.0.insert(key, value.clone());
        }
        Ok(value)
    }
}
