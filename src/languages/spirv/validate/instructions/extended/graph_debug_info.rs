//! NonSemantic.Graph.DebugInfo.

use super::super::vocabulary::*;
use super::{comes_from, is_word, refers_to};
use crate::languages::spirv::grammar::GraphDebugInfo as G;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.get(3) {
        G::DebugGraph => comes_from(op, op.slot(0), Op::GraphARM)?,
        G::DebugOperation => operation(op)?,
        G::DebugTensor => tensor(op)?,
        _ => return Ok(()),
    }
    comes_from(op, op.slot(1), Op::String)
}

fn operation(op: Instruction<'_>) -> Checked {
    let described = op.judged(op.def(op.slot(0)))?;
    refers_to(op, op.slot(0), described.extended() == Some(G::DebugGraph), "a `DebugGraph`")?;
    op.require(op.input_count() > 2, OPERAND_COUNT, "needs at least one instruction")?;
    let graph = op.judged(described.def(described.slot(0)))?;
    let end = std::iter::successors(Some(graph), |it| it.following()).find(|it| it.op() == Op::GraphEndARM);
    let end = op.judged(end)?;
    (op.slot(2)..op.operand_count()).try_for_each(|operand| {
        let is_inside = op.def(operand).is_some_and(|it| !it.comes_before(graph) && it.comes_before(end));
        refers_to(op, operand, is_inside, format_args!("part of the graph {graph}"))
    })
}

/// A composite of tensors needs an index, and a tensor takes none.
fn tensor(op: Instruction<'_>) -> Checked {
    let value = op.input(0)?;
    let is_tensor = |ty: Instruction<'_>| ty.op() == Op::TypeTensorARM;
    let is_composite = match value.op() {
        Op::TypeStruct => types::members(value.ty).all(|(_, member)| is_tensor(member)),
        _ => types::is_array(value.ty) && value.ty.def(1).is_some_and(is_tensor),
    };
    value.expect(is_composite || is_tensor(value.ty), "a tensor, or an array or a struct of tensors")?;
    let has_index = op.input_count() > 2;
    op.require(has_index == is_composite, OPERAND_COUNT, "needs an Index for a composite of tensors, and only then")?;
    if has_index { is_word(op, op.slot(2)) } else { Ok(()) }
}
