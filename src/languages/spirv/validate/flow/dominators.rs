//! Dominator trees, by the iterative method of Cooper, Harvey and Kennedy.

use smallvec::SmallVec;

const UNREACHED: usize = usize::MAX;

/// A depth-first walk that can be continued from several roots.
pub struct Search {
    is_seen: Vec<bool>,
    is_on_path: Vec<bool>,
    pub postorder: Vec<usize>,
    /// Edges that lead to a node on the path to their own start.
    pub retreating: Vec<(usize, usize)>,
}

impl Search {
    pub fn new(nodes: usize) -> Self {
        Self {
            is_seen: vec![false; nodes],
            is_on_path: vec![false; nodes],
            postorder: Vec::with_capacity(nodes),
            retreating: Vec::new(),
        }
    }

    /// Returns whether the root was new.
    pub fn visit<I: Iterator<Item = usize>>(&mut self, root: usize, successors: impl Fn(usize) -> I) -> bool {
        if std::mem::replace(&mut self.is_seen[root], true) {
            return false;
        }
        self.is_on_path[root] = true;
        let mut path = vec![(root, successors(root))];
        while let Some((node, rest)) = path.last_mut() {
            match rest.next() {
                Some(next) if !self.is_seen[next] => {
                    (self.is_seen[next], self.is_on_path[next]) = (true, true);
                    path.push((next, successors(next)));
                }
                Some(next) => self.retreating.extend(self.is_on_path[next].then_some((*node, next))),
                None => {
                    self.is_on_path[*node] = false;
                    self.postorder.push(*node);
                    path.pop();
                }
            }
        }
        true
    }
}

pub struct Dominators {
    /// The nodes that the root reaches, each after all that dominate it.
    pub order: Vec<usize>,
    parents: Vec<usize>,
    /// A node dominates those whose interval starts within its own.
    intervals: Vec<std::ops::Range<usize>>,
}

impl Dominators {
    pub fn new<I: Iterator<Item = usize>>(nodes: usize, root: usize, successors: impl Fn(usize) -> I) -> Self {
        let mut search = Search::new(nodes);
        search.visit(root, &successors);
        let mut order = search.postorder;
        order.reverse();
        let (mut rank, mut predecessors) = (vec![UNREACHED; nodes], vec![SmallVec::<[usize; 2]>::new(); nodes]);
        for (position, &node) in order.iter().enumerate() {
            rank[node] = position;
            successors(node).for_each(|next| predecessors[next].push(node));
        }
        let mut parents = vec![UNREACHED; nodes];
        parents[root] = root;
        let mut is_changing = true;
        while std::mem::take(&mut is_changing) {
            for &node in &order[1..] {
                let meet = |mut a: usize, mut b: usize| {
                    while a != b {
                        if rank[a] > rank[b] { a = parents[a] } else { b = parents[b] }
                    }
                    a
                };
                let known = predecessors[node].iter().rev().copied().filter(|&before| parents[before] != UNREACHED);
                let parent = known.reduce(meet).unwrap_or(UNREACHED);
                is_changing |= std::mem::replace(&mut parents[node], parent) != parent;
            }
        }
        Self { intervals: intervals(&order, &parents), order, parents }
    }

    pub fn reaches(&self, node: usize) -> bool {
        self.parents[node] != UNREACHED
    }

    /// The immediate dominator.
    pub fn parent(&self, node: usize) -> Option<usize> {
        Some(self.parents[node]).filter(|&parent| parent != UNREACHED && parent != node)
    }

    /// Each node dominates itself.
    pub fn dominates(&self, upper: usize, lower: usize) -> bool {
        upper == lower || self.reaches(lower) && self.intervals[upper].contains(&self.intervals[lower].start)
    }
}

fn intervals(order: &[usize], parents: &[usize]) -> Vec<std::ops::Range<usize>> {
    let mut sizes = vec![1; parents.len()];
    for &node in order[1..].iter().rev() {
        sizes[parents[node]] += sizes[node];
    }
    let mut intervals = vec![0..0; parents.len()];
    intervals[order[0]] = 0..1;
    for &node in &order[1..] {
        let start = intervals[parents[node]].end;
        intervals[parents[node]].end += sizes[node];
        intervals[node] = start..start + 1;
    }
    intervals
}
