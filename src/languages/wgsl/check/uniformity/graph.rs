//! The graph of what depends on what. A node stands for "this value, or this point of control flow, is uniform".

use std::collections::VecDeque;

use rowan::TextRange;
use smallvec::SmallVec;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(u32);

impl Node {
    /// Depends on nothing.
    pub(super) const UNIFORM: Self = Self(0);
    /// May differ between any two invocations.
    pub(super) const VARYING: Self = Self(1);
    /// May differ between subgroups only.
    pub(super) const PER_SUBGROUP: Self = Self(2);
    /// Control flow where the function is called.
    pub(super) const START: Self = Self(3);
    const FIRST_PARAMETER: u32 = 4;

    pub(super) fn parameter(index: usize) -> Self {
        Self(Self::FIRST_PARAMETER + 2 * index as u32)
    }

    /// What a pointer parameter leads to, at the call.
    pub(super) fn contents(index: usize) -> Self {
        Self(Self::parameter(index).0 + 1)
    }

    /// For a source, the parameter that it stands for, and whether for its contents.
    pub(super) fn as_parameter(self) -> Option<(usize, bool)> {
        self.0.checked_sub(Self::FIRST_PARAMETER).map(|offset| (offset as usize / 2, offset % 2 == 1))
    }
}

/// What a message says of a node.
#[derive(Debug, Clone, Copy)]
pub(super) enum Step {
    Condition,
    Input,
    Memory,
    Result,
    Written,
}

pub(super) struct Graph {
    /// What each node depends on.
    edges: Vec<SmallVec<[Node; 2]>>,
    /// The nodes before this one are the sources: they stand for what comes from outside the function.
    interior: u32,
    /// Sorted by node.
    steps: Vec<(Node, Step, TextRange)>,
}

/// For each node that depends on some source, the next node on a shortest way there.
pub(super) struct Taint(Vec<Option<Node>>);

impl Graph {
    pub(super) fn new(parameters: usize) -> Self {
        let interior = Node::parameter(parameters).0;
        Self { edges: vec![SmallVec::new(); interior as usize], interior, steps: Vec::new() }
    }

    pub(super) fn add(&mut self, needs: &[Node]) -> Node {
        self.edges.push(SmallVec::from_slice(needs));
        Node(self.edges.len() as u32 - 1)
    }

    pub(super) fn add_step(&mut self, need: Node, step: Step, range: TextRange) -> Node {
        let node = self.add(&[need]);
        self.steps.push((node, step, range));
        node
    }

    /// `node` must come from [`Self::add`].
    pub(super) fn connect(&mut self, node: Node, need: Node) {
        if node != need {
            self.edges[node.0 as usize].push(need);
        }
    }

    /// A node that depends on both.
    pub(super) fn join(&mut self, one: Node, other: Node) -> Node {
        match (one, other) {
            (Node::UNIFORM, only) | (only, Node::UNIFORM) => only,
            _ if one == other => one,
            _ => self.add(&[one, other]),
        }
    }

    /// The sources that any of `nodes` depends on, in order.
    pub(super) fn sources(&self, nodes: impl IntoIterator<Item = Node>) -> Vec<Node> {
        let (mut pending, mut is_reached) = (Vec::from_iter(nodes), vec![false; self.edges.len()]);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_reached[node.0 as usize], true) {
                pending.extend(&self.edges[node.0 as usize]);
            }
        }
        (Node::VARYING.0..self.interior).filter(|&index| is_reached[index as usize]).map(Node).collect()
    }

    pub(super) fn taint(&self, sources: &[Node]) -> Taint {
        let mut users = vec![SmallVec::<[Node; 2]>::new(); self.edges.len()];
        for (needs, index) in self.edges.iter().zip(0..) {
            needs.iter().for_each(|need| users[need.0 as usize].push(Node(index)));
        }
        let mut next = vec![None; self.edges.len()];
        sources.iter().for_each(|&source| next[source.0 as usize] = Some(source));
        let mut pending = VecDeque::from_iter(sources.iter().copied());
        while let Some(node) = pending.pop_front() {
            for &user in &users[node.0 as usize] {
                if next[user.0 as usize].is_none() {
                    next[user.0 as usize] = Some(node);
                    pending.push_back(user);
                }
            }
        }
        Taint(next)
    }

    /// The first and the last step on the way from `node` to the source that taints it.
    pub(super) fn explain(&self, taint: &Taint, node: Node) -> Vec<(Step, TextRange)> {
        let way = std::iter::successors(Some(node), |&node| taint.0[node.0 as usize].filter(|&next| next != node));
        let step = |node| {
            self.steps
                .binary_search_by_key(&node, |&(node, ..)| node)
                .ok()
                .map(|at| (self.steps[at].1, self.steps[at].2))
        };
        let mut steps = way.filter_map(step);
        steps.next().into_iter().chain(steps.last()).collect()
    }
}

impl Taint {
    pub(super) fn reaches(&self, node: Node) -> bool {
        self.0[node.0 as usize].is_some()
    }
}
