//! Caches for the model's lazy facts, which threads share without waiting for one another.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::hash::Hash;

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use thread_local::ThreadLocal;

use super::Reach;
use crate::base::system::MIN_STACK_BYTES;
use crate::languages::slang::types::{Def, Ty};

/// How many declarations may wait on one another: `a` needs `b`, which needs `c`, and so on.
pub(crate) const MAX_DEPENDENCY_DEPTH: usize = crate::base::system::depth_limit(512, 96) as usize;

/// How many facts one question may need, since generics can lead to ever more types.
pub(crate) const MAX_DEPENDENCIES: usize = 50_000;
/// Each waiting declaration may be deep in a long expression, so their number alone does not bound the stack.
const MAX_STACK_BYTES: usize = MIN_STACK_BYTES / 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Query {
    Type(Def),
    Value(Def),
    Bases(Def),
    Bounds(Def),
    Default(Def),
    Signature(Def),
    Hierarchy(Ty, Reach),
    Associated(Ty),
    Extensions,
    Crowd(Def),
}

impl Query {
    fn is_about_library(&self) -> bool {
        match self {
            Self::Type(def)
            | Self::Value(def)
            | Self::Bases(def)
            | Self::Bounds(def)
            | Self::Default(def)
            | Self::Signature(def) => def.is_library(),
            Self::Hierarchy(ty, _) => ty.is_common(),
            Self::Associated(_) | Self::Extensions | Self::Crowd(_) => false,
        }
    }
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
    /// The outermost unfinished query that it used a stand-in for. Its answer holds only until that one ends.
    waits_on: Option<usize>,
    /// The answers that used a stand-in for this query. Without them a cycle would take exponential time.
    provisional: FxHashMap<Query, Box<dyn Any>>,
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

/// Marks every query inside the one at `head` as resting on its stand-in.
fn wait_on(active: &mut [Frame], head: usize) {
    for frame in &mut active[head + 1..] {
        frame.waits_on = Some(frame.waits_on.map_or(head, |earlier| earlier.min(head)));
    }
}

fn provisional_answer<V: Clone + 'static>(query: &Query) -> Option<V> {
    ACTIVE.with_borrow_mut(|active| {
        let head = active.iter().position(|frame| frame.provisional.contains_key(query))?;
        wait_on(active, head);
        active[head].provisional[query].downcast_ref().cloned()
    })
}

fn enter(query: &Query) -> Result<Entered, Stop> {
    ACTIVE.with_borrow_mut(|active| {
        if let Some(start) = active.iter().position(|frame| frame.query == *query) {
            let defined = |frame: &Frame| match frame.query {
                Query::Type(def) | Query::Value(def) => Some(def),
                _ => None,
            };
            if let Some(circle) = active[start..].iter().map(defined).collect() {
                return Err(Stop::Circular(circle));
            }
            wait_on(active, start);
            return Err(Stop::Pending);
        }
        let here = (&raw const query).addr();
        let (entered, start) = if active.is_empty() { (0, here) } else { SPENT.get() };
        SPENT.set((entered + 1, start));
        if active.len() >= MAX_DEPENDENCY_DEPTH || entered >= MAX_DEPENDENCIES || here.abs_diff(start) > MAX_STACK_BYTES
        {
            return Err(Stop::TooDeep);
        }
        active.push(Frame { query: query.clone(), waits_on: None, provisional: FxHashMap::default() });
        Ok(Entered)
    })
}

pub(super) struct Memo<K: Send, V: Send> {
    shared: DashMap<K, V, FxBuildHasher>,
    /// Every body asks about the library, and threads would contend for those few answers. So each works out its own.
    of_library: ThreadLocal<RefCell<FxHashMap<K, V>>>,
}

impl<K: Hash + Eq + Send, V: Clone + Send + 'static> Memo<K, V> {
    /// For about so many keys. More shards keep the threads apart, but each takes memory, and a project has many models.
    pub(super) fn new(keys: usize) -> Self {
        let shards = (keys / 64).next_power_of_two().clamp(2, 128);
        Memo { shared: DashMap::with_hasher_and_shard_amount(FxBuildHasher, shards), of_library: ThreadLocal::new() }
    }

    pub(super) fn get(&self, key: K, query: Query, compute: impl FnOnce() -> V) -> Result<V, Stop> {
        let own = query.is_about_library().then(|| self.of_library.get_or_default());
        let known = match own {
            Some(own) => own.borrow().get(&key).cloned(),
            None => self.shared.get(&key).as_deref().cloned(),
        };
        if let Some(known) = known.or_else(|| provisional_answer(&query)) {
            return Ok(known);
        }
        let _entered = enter(&query)?;
        let value = compute();
        ACTIVE.with_borrow_mut(|active| match active.last().and_then(|frame| frame.waits_on) {
            Some(head) => _ = active[head].provisional.insert(query, Box::new(value.clone())),
            None if let Some(own) = own => _ = own.borrow_mut().insert(key, value.clone()),
            None => _ = self.shared.insert(key, value.clone()),
        });
        Ok(value)
    }
}
