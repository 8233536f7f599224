//! One row of numbered slots.

use std::collections::BTreeMap;

/// Both maps go from a run's start to its end. No two runs overlap.
pub struct Slots {
    free: BTreeMap<u64, u64>,
    claimed: BTreeMap<u64, (u64, usize)>,
}

impl Default for Slots {
    fn default() -> Self {
        Self { free: BTreeMap::from([(0, u64::MAX)]), claimed: BTreeMap::new() }
    }
}

impl Slots {
    /// Takes what is free of `count` slots from `start`. Returns another owner that has some of them already.
    pub fn take(&mut self, start: u64, count: u64, owner: Option<usize>) -> Option<usize> {
        let end = start.saturating_add(count);
        if start == end {
            return None;
        }
        let earlier = self.claimed.range(..end).rev().take_while(|(_, (past, _))| *past > start);
        let rival = earlier.map(|(_, &(_, rival))| rival).find(|&rival| Some(rival) != owner);
        while let Some((&from, &to)) = self.free.range(..end).next_back().filter(|(_, to)| **to > start) {
            self.free.remove(&from);
            self.free.extend([(from, start), (end, to)].into_iter().filter(|(from, to)| from < to));
            self.claimed.extend(owner.map(|owner| (from.max(start), (to.min(end), owner))));
        }
        rival
    }

    /// The lowest start of `count` free slots in a row.
    pub fn first_free(&self, count: u64) -> Option<u64> {
        self.first_free_from(0, count)
    }

    /// The same, at `lowest` or above.
    pub fn first_free_from(&self, lowest: u64, count: u64) -> Option<u64> {
        let mut runs = self.free.iter().map(|(&from, &to)| from.max(lowest)..to);
        runs.find(|run| run.end.checked_sub(run.start).is_some_and(|free| free >= count)).map(|run| run.start)
    }
}
