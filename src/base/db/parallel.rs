//! Spreads cold work over the cores.

use std::sync::Mutex;
use std::time::Duration;

use super::Db;
use crate::base::system::lock;

/// Cached answers come back sooner than another thread starts.
const WORTH_SHARING: Duration = Duration::from_micros(400);
const ITEMS_BETWEEN_LOOKS: usize = 8;

/// What [`par_map`] unwinds with, between two items, once its handle is superseded. Finished queries stay cached.
pub struct Superseded;

/// Maps `items` in order, on every idle core once the work proves slow.
///
/// Never call it inside a query: salsa would not see what the other threads read.
pub fn par_map<T: Sync, R: Send>(db: &dyn Db, items: &[T], work: impl Fn(&dyn Db, &T) -> R + Sync) -> Vec<R> {
    let system = db.system();
    let (start, mut results) = (system.now(), Vec::with_capacity(items.len()));
    for item in items {
        let done = results.len();
        let is_time_to_look = done < ITEMS_BETWEEN_LOOKS || done % ITEMS_BETWEEN_LOOKS == 0;
        if is_time_to_look && system.has_idle_core() && system.now() - start > WORTH_SHARING {
            results.extend(par_map_at_once(db, &items[done..], &work));
            break;
        }
        give_way(db);
        results.push(work(db, item));
    }
    results
}

/// [`par_map`] for work that is known to be slow.
pub fn par_map_at_once<T: Sync, R: Send>(db: &dyn Db, items: &[T], work: impl Fn(&dyn Db, &T) -> R + Sync) -> Vec<R> {
    // A handle belongs to one thread, so each takes its own from this one.
    let original = Mutex::new(db.fork());
    db.system().map(
        items,
        || lock(&original).fork(),
        |db, item| {
            give_way(&**db);
            work(&**db, item)
        },
    )
}

fn give_way(db: &dyn Db) {
    if db.is_superseded() {
        std::panic::resume_unwind(Box::new(Superseded));
    }
}
