//! Spreads cold work over the cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Db;

/// The stack of every thread that runs queries. Only the pages in use take memory.
pub const STACK_BYTES: usize = 256 << 20;

/// Cached answers come back sooner than another thread wakes.
const WORTH_SHARING: Duration = Duration::from_millis(2);
const ITEMS_BETWEEN_LOOKS: usize = 8;

/// What [`par_map`] unwinds with, between two items, once its handle is superseded. Finished queries stay cached.
pub struct Superseded;

struct Forked(Box<dyn Db>);

impl Clone for Forked {
    fn clone(&self) -> Self {
        Self(self.0.fork())
    }
}

/// Maps `items` in order, on all cores once the work proves slow.
///
/// Never call it inside a query: salsa would not see what the other threads read.
pub fn par_map<T: Sync, R: Send>(db: &dyn Db, items: &[T], work: impl Fn(&dyn Db, &T) -> R + Sync + Send) -> Vec<R> {
    let work = |db: &dyn Db, item| {
        if db.is_superseded() {
            std::panic::resume_unwind(Box::new(Superseded));
        }
        work(db, item)
    };
    let (start, mut results) = (Instant::now(), Vec::with_capacity(items.len()));
    for item in items {
        let done = results.len();
        if (done < ITEMS_BETWEEN_LOOKS || done % ITEMS_BETWEEN_LOOKS == 0) && start.elapsed() > WORTH_SHARING {
            break;
        }
        results.push(work(db, item));
    }
    if results.len() < items.len() {
        start_pool();
        let rest = items[results.len()..].par_iter();
        results.par_extend(rest.map_with(Forked(db.fork()), |db, item| work(&*db.0, item)));
    }
    results
}

/// Maps `items` in order, for work that needs no database.
///
/// It may be called inside a query, so it keeps out of the pool, where a thread that waits takes up other queries.
pub fn map_on_all_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = if rayon::current_thread_index().is_some() { 1 } else { cores.min(items.len()) };
    let next = AtomicUsize::new(0);
    let share = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, share).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = share();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn start_pool() {
    static POOL: std::sync::Once = std::sync::Once::new();
    POOL.call_once(|| _ = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global());
}
