//! Control flow: branches, `OpPhi`, dominance and the structured rules.

mod constructs;
mod dominators;
mod graph;
mod operands;
mod switches;

use dominators::Dominators;
use graph::Graph;
pub use operands::check as check_operands;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checked;
use super::wording::{Details, Diagnostics, fault, known, require};
use crate::languages::spirv::grammar::{Capability, Op};
use crate::languages::spirv::module::Instruction;

pub fn check(function: Instruction<'_>, has_sound_blocks: bool, found: &mut Diagnostics) {
    let has_sound_edges = found.keep(check_edges(function));
    let Some(graph) = Graph::of(function).filter(|graph| has_sound_blocks && !graph.blocks.is_empty()) else { return };
    let dominators = Dominators::new(graph.blocks.len(), 0, |block| graph.blocks[block].successors.iter().copied());
    let is_ordered = found.keep(check_block_order(&graph, &dominators));
    let mut current = None;
    for op in function.body() {
        current = graph.index_of(op).or(current);
        let Some(block) = current.filter(|_| !op.is_malformed()) else { continue };
        match op.op() {
            Op::Phi => found.keep(check_phi(op, block, &graph, &dominators)),
            _ => found.keep(check_dominance(op, block, &graph, &dominators)),
        };
    }
    if has_sound_edges && is_ordered && function.module.has(Capability::Shader) {
        found.keep(constructs::check(&graph));
    }
}

/// Nothing leads to the first block, and no two headers share a merge block.
fn check_edges(function: Instruction<'_>) -> Checked {
    let entry =
        known!(function.body().find(|op| op.op() == Op::Label || op.is_malformed()).filter(|op| op.op() == Op::Label));
    let mut merges = FxHashMap::default();
    for op in function.body().filter(|op| !op.is_malformed()) {
        let to_entry =
            || fault!(BRANCH_OPERAND, function, "nothing may branch to {entry}, the first block of {function}");
        require!(
            graph::targets(op).all(|operand| op.id(operand) != entry.result()),
            to_entry().noting(op, "the branch is here")
        );
        if matches!(op.op(), Op::SelectionMerge | Op::LoopMerge)
            && let Some(first) = merges.insert(op.id(0), op)
        {
            let fault = fault!(
                STRUCTURED_CONTROL_FLOW,
                function,
                "{} is the merge block of two constructs of {function}",
                known!(op.def(0))
            );
            return Err(fault.noting(first, "it is named here").noting(op, "and here again"));
        }
    }
    Ok(())
}

fn check_block_order(graph: &Graph<'_>, dominators: &Dominators) -> Checked {
    let early = |block| Some((block, dominators.parent(block).filter(|&parent| parent > block)?));
    let (block, parent) = known!((0..graph.blocks.len()).find_map(early));
    let (block, parent) = (graph.blocks[block].label, graph.blocks[parent].label);
    Err(fault!(INSTRUCTION_ORDER, parent, "{parent} dominates {block}, so it must come before it")
        .noting(block, "it must come before this"))
}

fn check_dominance(op: Instruction<'_>, block: usize, graph: &Graph<'_>, dominators: &Dominators) -> Checked {
    let values = op.references().filter_map(|(_, id)| op.module.declaration(id));
    for value in values.filter(|value| value.op() != Op::Label && value.comes_before(op)) {
        let Some(home) = graph.block_holding(value) else { continue };
        if dominators.reaches(block) && !dominators.dominates(home, block) {
            let (label, home) = (graph.blocks[block].label, graph.blocks[home].label);
            let fault = fault!(
                DOMINANCE,
                label,
                "{value} is used in {label}, which can be reached without its definition in {home}"
            );
            return Err(fault.noting(op, "it is used here").noting(value, "it is defined here"));
        }
    }
    Ok(())
}

fn check_phi(phi: Instruction<'_>, block: usize, graph: &Graph<'_>, dominators: &Dominators) -> Checked {
    let (label, predecessors) = (graph.blocks[block].label, &graph.blocks[block].predecessors);
    let mut seen = FxHashSet::default();
    for operand in (3..phi.operand_count()).step_by(2) {
        let named = known!(phi.def(operand));
        let parent = graph.index_of(named).filter(|parent| predecessors.binary_search(parent).is_ok());
        let parent = parent.ok_or_else(|| {
            fault!(PHI_OPERANDS, phi, "{named} is not a block that branches to {label}").on_operand(operand)
        })?;
        require!(
            seen.insert(parent),
            fault!(PHI_OPERANDS, phi, "{phi} has two values for {named}").on_operand(operand)
        );
        let Some((value, home)) = phi.def(operand - 1).and_then(|value| Some((value, graph.block_holding(value)?)))
        else {
            continue;
        };
        let undefined = || fault!(DOMINANCE, phi, "{named} can be reached without the definition of {value}");
        require!(
            !dominators.reaches(parent) || dominators.dominates(home, parent),
            undefined().on_operand(operand - 1).noting(value, "it is defined here")
        );
    }
    let missing = &graph.blocks[*known!(predecessors.iter().find(|parent| !seen.contains(parent)))];
    let fault = fault!(PHI_OPERANDS, phi, "{phi} has no value for {}, which branches to {label}", missing.label);
    Err(fault.noting(missing.terminator, "the branch is here"))
}

/// Under `MaximallyReconvergesKHR`, paths may meet only where the structure says that they do.
pub fn check_reconvergence(function: Instruction<'_>) -> Checked {
    let graph = known!(Graph::of(function));
    let mut meeting_points = FxHashSet::default();
    for (index, block) in graph.blocks.iter().enumerate() {
        let branch = block.terminator;
        let is_idle = branch.op() == Op::BranchConditional && block.successors.len() == 1;
        require!(
            !is_idle,
            fault!(BRANCH_OPERAND, branch, "under `MaximallyReconvergesKHR`, the two targets of a branch must differ")
        );
        if let Some(header) = block.header {
            meeting_points.insert(header.merge);
            meeting_points.extend(header.continue_target.into_iter().flat_map(|target| [target, index]));
        }
        meeting_points.extend(block.successors.iter().filter(|_| branch.op() == Op::Switch));
    }
    let is_unplanned = |index: &usize| graph.blocks[*index].predecessors.len() > 1 && !meeting_points.contains(index);
    let label = graph.blocks[known!((0..graph.blocks.len()).find(is_unplanned))].label;
    let fault =
        fault!(STRUCTURED_CONTROL_FLOW, label, "under `MaximallyReconvergesKHR`, only one block may branch to {label}");
    Err(fault.advising("paths may meet at a merge block, a loop's header, a continue target or a case"))
}
