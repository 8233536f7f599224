//! The structured rules: selections, loops and continue constructs nest, and are entered and left in set ways.
//!
//! One wrong edge upsets every construct around it, so a function gets only its first such error.

use super::dominators::{Dominators, Search};
use super::graph::{Graph, Header};
use super::switches;
use crate::languages::spirv::grammar::Op;
use crate::languages::spirv::module::Instruction;
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::structure::limits::CONTROL_FLOW_DEPTH;
use crate::languages::spirv::validate::wording::{Details, fault, require};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Selection,
    Loop,
    Continue,
}

#[derive(Clone, Copy)]
struct Construct<'m> {
    kind: Kind,
    /// The block whose merge instruction declares it.
    declarer: usize,
    header: Header<'m>,
    entry: usize,
    /// The merge block, or the block with a continue construct's back edge.
    exit: usize,
}

/// A graph with what follows from its structural edges.
pub struct Structure<'g, 'm> {
    pub graph: &'g Graph<'m>,
    pub dominators: Dominators,
    /// For each block, the nearest header whose merge block it has not passed.
    enclosing: Vec<Option<usize>>,
    /// For each block, those that have a back edge to it.
    latches: Vec<Vec<usize>>,
}

pub fn check(graph: &Graph<'_>) -> Checked {
    if graph.blocks.len() == 1 && graph.blocks[0].header.is_none() {
        return Ok(());
    }
    let structure = Structure::new(graph)?;
    let headers = || structure.reachable().filter_map(|block| Some((block, graph.blocks[block].header?)));
    for (block, _) in headers().filter(|(_, header)| header.continue_target.is_some()) {
        let (label, count) = (structure.label(block), structure.latches[block].len());
        require!(
            count == 1,
            fault!(
                STRUCTURED_CONTROL_FLOW,
                label,
                "exactly one block must branch back to the loop header {label}, but {count} do"
            )
        );
    }
    let mut post_dominators = None;
    let mut stamps = Stamps { marks: vec![0; graph.blocks.len()], current: 0 };
    for (declarer, header) in headers() {
        let kind = if header.continue_target.is_some() { Kind::Loop } else { Kind::Selection };
        let construct = Construct { kind, declarer, header, entry: declarer, exit: header.merge };
        structure.check_construct(construct, None, &mut stamps)?;
        if let Some(entry) = header.continue_target {
            structure.check_continues(construct, entry, &stamps)?;
            let post_dominators = post_dominators.get_or_insert_with(|| post_dominators_of(graph));
            let construct =
                Construct { kind: Kind::Continue, entry, exit: structure.latches[declarer][0], ..construct };
            structure.check_construct(construct, Some(post_dominators), &mut stamps)?;
        } else if graph.blocks[declarer].terminator.op() == Op::Switch {
            switches::check(&structure, declarer, header.merge)?;
        }
    }
    structure.check_divergence()
}

/// A set of blocks that is emptied in constant time.
struct Stamps {
    marks: Vec<usize>,
    current: usize,
}

impl Stamps {
    fn contains(&self, block: usize) -> bool {
        self.marks[block] == self.current
    }
}

/// The tree's root is an exit that follows every block without successors, and one block of each endless cycle.
fn post_dominators_of(graph: &Graph<'_>) -> Dominators {
    let count = graph.blocks.len();
    let mut reversed = vec![Vec::new(); count + 1];
    for from in 0..count {
        graph.structural_successors(from).for_each(|to| reversed[to].push(from));
    }
    let (mut search, is_sink) =
        (Search::new(count), |block: &usize| graph.structural_successors(*block).next().is_none());
    let roots = (0..count).rev().filter(is_sink).chain((0..count).rev());
    reversed[count] = roots.filter(|&root| search.visit(root, |block| reversed[block].iter().copied())).collect();
    Dominators::new(count + 1, count, |block| reversed[block].iter().copied())
}

/// Unreachable blocks count too: their walks start at those that nothing leads to.
fn back_edges(graph: &Graph<'_>) -> Vec<(usize, usize)> {
    let count = graph.blocks.len();
    let mut is_led_to = vec![false; count];
    (0..count).flat_map(|block| graph.structural_successors(block)).for_each(|block| is_led_to[block] = true);
    let mut search = Search::new(count);
    for root in [0].into_iter().chain((0..count).filter(|&block| !is_led_to[block])).chain(0..count) {
        search.visit(root, |block| graph.structural_successors(block));
    }
    search.retreating.retain(|(from, to)| graph.blocks[*from].successors.contains(to));
    search.retreating
}

impl<'g, 'm> Structure<'g, 'm> {
    fn new(graph: &'g Graph<'m>) -> Checked<Self> {
        let count = graph.blocks.len();
        let dominators = Dominators::new(count, 0, |block| graph.structural_successors(block));
        let mut structure = Self { graph, dominators, enclosing: vec![None; count], latches: vec![Vec::new(); count] };
        structure.nest()?;
        for (from, to) in back_edges(graph) {
            let (label, target) = (structure.label(from), structure.label(to));
            let fault = || {
                fault!(STRUCTURED_CONTROL_FLOW, label, "{label} branches back to {target}, which has no `OpLoopMerge`")
            };
            let is_loop = graph.blocks[to].header.is_some_and(|header| header.continue_target.is_some());
            require!(is_loop, fault().noting(graph.blocks[from].terminator, "the branch is here"));
            if !structure.latches[to].contains(&from) {
                structure.latches[to].push(from);
            }
        }
        Ok(structure)
    }

    fn nest(&mut self) -> Checked {
        let mut depths = vec![0; self.graph.blocks.len()];
        for &block in &self.dominators.order {
            let Some(parent) = self.dominators.parent(block) else { continue };
            let is_inside = self.graph.blocks[parent].header.is_some_and(|header| header.merge != block);
            self.enclosing[block] = if is_inside { Some(parent) } else { self.enclosing[parent] };
            depths[block] = depths[parent] + u32::from(is_inside);
            let label = self.label(block);
            let too_deep = || {
                fault!(
                    UNIVERSAL_LIMIT,
                    label,
                    "{label} is nested deeper than the limit of {CONTROL_FLOW_DEPTH} constructs"
                )
            };
            require!(depths[block] <= CONTROL_FLOW_DEPTH, too_deep());
        }
        Ok(())
    }

    pub fn label(&self, block: usize) -> Instruction<'m> {
        self.graph.blocks[block].label
    }

    fn reachable(&self) -> impl Iterator<Item = usize> {
        (0..self.graph.blocks.len()).filter(|&block| self.dominators.reaches(block))
    }

    fn name(&self, construct: Construct<'_>) -> String {
        let kind = match construct.kind {
            Kind::Selection => "selection",
            Kind::Loop => "loop",
            Kind::Continue => "continue construct",
        };
        format!("the {kind} that starts at {}", self.label(construct.entry))
    }

    /// The construct's blocks in order, which are also left in `stamps`.
    fn blocks_of(
        &self,
        construct: Construct<'_>,
        post_dominators: Option<&Dominators>,
        stamps: &mut Stamps,
    ) -> Vec<usize> {
        let dominates = |upper, lower| self.dominators.dominates(upper, lower);
        let continue_target = construct.header.continue_target.filter(|_| construct.kind == Kind::Loop);
        let belongs = |block| {
            let is_beyond =
                dominates(construct.exit, block) || continue_target.is_some_and(|target| dominates(target, block));
            dominates(construct.entry, block)
                && (!is_beyond || post_dominators.is_some_and(|tree| tree.dominates(construct.exit, block)))
        };
        stamps.current += 1;
        let (mut blocks, mut pending) = (Vec::new(), vec![construct.entry]);
        while let Some(block) = pending.pop() {
            if !stamps.contains(block) && belongs(block) {
                stamps.marks[block] = stamps.current;
                blocks.push(block);
                pending.extend(self.graph.structural_successors(block));
            }
        }
        blocks.sort_unstable();
        blocks
    }

    fn check_ends(&self, construct: Construct<'_>, post_dominators: Option<&Dominators>) -> Checked {
        let Construct { entry, exit, kind, .. } = construct;
        let (label, role) =
            (self.label(exit), if kind == Kind::Continue { "holds the back edge of" } else { "is the merge block of" });
        let fault = |but: &str| {
            let fault = fault!(STRUCTURED_CONTROL_FLOW, label, "{label} {role} {}, but {but}", self.name(construct));
            fault.noting(construct.header.instruction, "the construct is declared here")
        };
        require!(self.dominators.dominates(entry, exit), fault("can be reached from outside it"));
        require!(entry != exit || kind == Kind::Continue, fault("is its header too"));
        require!(
            post_dominators.is_none_or(|tree| tree.dominates(exit, entry)),
            fault("some path through that misses it")
        );
        Ok(())
    }

    fn check_construct(
        &self,
        construct: Construct<'_>,
        post_dominators: Option<&Dominators>,
        stamps: &mut Stamps,
    ) -> Checked {
        self.check_ends(construct, post_dominators)?;
        let edge = |from: usize, to: usize, deed: &str| {
            let (label, target) = (self.label(from), self.label(to));
            let fault = fault!(
                STRUCTURED_CONTROL_FLOW,
                label,
                "the branch from {label} to {target} {deed} {}",
                self.name(construct)
            );
            fault
                .noting(self.graph.blocks[from].terminator, "the branch is here")
                .noting(construct.header.instruction, "the construct is declared here")
        };
        for index in self.blocks_of(construct, post_dominators, stamps) {
            let block = &self.graph.blocks[index];
            if let Some(&to) =
                block.successors.iter().find(|&&to| !stamps.contains(to) && !self.may_leave(construct, to))
            {
                let help = "leave for the merge block, or break or continue the innermost loop or switch";
                return Err(edge(index, to, "breaks out of").advising(help));
            }
            if index == construct.entry {
                continue;
            }
            if let Some(&from) =
                block.predecessors.iter().find(|&&from| self.dominators.reaches(from) && !stamps.contains(from))
            {
                return Err(edge(from, index, "jumps into the middle of"));
            }
            if let Some(inner) = block.header.filter(|inner| !stamps.contains(inner.merge)) {
                let (label, merge) = (block.label, self.label(inner.merge));
                let fault = fault!(
                    STRUCTURED_CONTROL_FLOW,
                    label,
                    "{label} lies in {}, but its merge block {merge} does not",
                    self.name(construct)
                );
                return Err(fault.noting(inner.instruction, "its merge block is named here"));
            }
        }
        Ok(())
    }

    fn may_leave(&self, construct: Construct<'_>, to: usize) -> bool {
        to == construct.header.merge
            || match construct.kind {
                Kind::Selection => self.may_break(construct.declarer, to),
                Kind::Loop => construct.header.continue_target == Some(to),
                Kind::Continue => construct.declarer == to,
            }
    }

    /// Whether a branch from inside a selection breaks or continues the innermost loop, or breaks the innermost switch.
    pub fn may_break(&self, selection: usize, to: usize) -> bool {
        let is_switch = |block: usize| self.graph.blocks[block].terminator.op() == Op::Switch;
        let mut is_in_switch = is_switch(selection);
        for outer in std::iter::successors(self.enclosing[selection], |&outer| self.enclosing[outer]) {
            let Some(header) = self.graph.blocks[outer].header else { continue };
            if let Some(continue_target) = header.continue_target {
                return to == header.merge || to == continue_target;
            }
            if is_switch(outer) && !std::mem::replace(&mut is_in_switch, true) && to == header.merge {
                return true;
            }
        }
        false
    }

    /// `body` holds the blocks of the loop.
    fn check_continues(&self, construct: Construct<'_>, target: usize, body: &Stamps) -> Checked {
        let is_outside = |from: &&usize| {
            self.dominators.reaches(**from) && !body.contains(**from) && !self.latches[target].contains(from)
        };
        match self.graph.blocks[target].predecessors.iter().find(is_outside).filter(|_| target != construct.entry) {
            Some(&from) => {
                let (branch, label, target) =
                    (self.graph.blocks[from].terminator, self.label(from), self.label(target));
                Err(fault!(
                    STRUCTURED_CONTROL_FLOW,
                    branch,
                    "{label} branches to the continue target {target}, but is not in {}",
                    self.name(construct)
                ))
            }
            None => Ok(()),
        }
    }

    /// A branch needs a merge instruction unless all its targets but one are already known as ways on or out.
    fn check_divergence(&self) -> Checked {
        let mut is_known = vec![false; self.graph.blocks.len()];
        for block in self.dominators.order.iter().map(|&block| &self.graph.blocks[block]) {
            if let Some(header) = block.header {
                std::iter::once(header.merge).chain(header.continue_target).for_each(|target| is_known[target] = true);
            }
            let branch = block.terminator;
            if branch.op() != Op::Branch {
                let new =
                    block.successors.iter().filter(|&&target| !std::mem::replace(&mut is_known[target], true)).count();
                let is_selection = block.header.is_some_and(|header| header.continue_target.is_none());
                let diverges = new > 1 || branch.op() == Op::Switch;
                require!(
                    is_selection || !diverges,
                    fault!(
                        STRUCTURED_CONTROL_FLOW,
                        branch,
                        "this `{}` needs an `OpSelectionMerge` just before it",
                        branch.op()
                    )
                );
            }
        }
        Ok(())
    }
}
