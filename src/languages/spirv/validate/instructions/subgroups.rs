//! The non-uniform operations of a subgroup. Input 0 of each is its scope.

use super::scopes;
use super::vocabulary::*;
use crate::languages::spirv::grammar::GroupOperation;

const BALLOT: Want = UINT.vector_of(4);

pub fn has_scope(op: Op) -> bool {
    (Op::GroupNonUniformElect.0..=Op::GroupNonUniformQuadSwap.0).contains(&op.0) || op == Op::GroupNonUniformRotateKHR
}

/// The result, and the inputs after the scope.
fn signature(op: Instruction<'_>, result: Want, inputs: &[Want]) -> Checked {
    op.output()?.is(result)?;
    inputs.iter().zip(1..).try_for_each(|(want, n)| op.input(n)?.is(*want).map(drop))
}

pub fn check(op: Instruction<'_>) -> Checked {
    if !has_scope(op.op()) {
        return Ok(());
    }
    scopes::execution(op, op.slot(0))?;
    match op.op() {
        Op::GroupNonUniformElect => signature(op, BOOL.scalar(), &[]),
        Op::GroupNonUniformAny | Op::GroupNonUniformAll => signature(op, BOOL.scalar(), &[BOOL.scalar()]),
        Op::GroupNonUniformAllEqual => signature(op, BOOL.scalar(), &[PRIMITIVE]),
        Op::GroupNonUniformBallot => signature(op, BALLOT, &[BOOL.scalar()]),
        Op::GroupNonUniformInverseBallot => signature(op, BOOL.scalar(), &[BALLOT]),
        Op::GroupNonUniformBallotBitExtract => signature(op, BOOL.scalar(), &[BALLOT, UINT.scalar()]),
        Op::GroupNonUniformBallotFindLSB | Op::GroupNonUniformBallotFindMSB => signature(op, UINT.scalar(), &[BALLOT]),
        Op::GroupNonUniformBallotBitCount => {
            op.output()?.is(UINT.scalar())?;
            op.input(2)?.is(BALLOT)?;
            let is_plain = matches!(
                op.get(3),
                GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan
            );
            op.require(is_plain || !op.module.is_vulkan(), OPERAND_VALUE, "can only reduce or scan in Vulkan")
                .cite(standalone!("OpGroupNonUniformBallotBitCount-04685"))
        }
        Op::GroupNonUniformUMin | Op::GroupNonUniformUMax => reduction(op, UINT),
        Op::GroupNonUniformFAdd | Op::GroupNonUniformFMul | Op::GroupNonUniformFMin | Op::GroupNonUniformFMax => {
            reduction(op, FLOAT)
        }
        Op::GroupNonUniformLogicalAnd | Op::GroupNonUniformLogicalOr | Op::GroupNonUniformLogicalXor => {
            reduction(op, BOOL)
        }
        Op(opcode) if (Op::GroupNonUniformIAdd.0..=Op::GroupNonUniformBitwiseXor.0).contains(&opcode) => {
            reduction(op, INT)
        }
        _ => exchange(op),
    }
}

/// Broadcasts, shuffles, swaps and rotations give each invocation the value of another.
fn exchange(op: Instruction<'_>) -> Checked {
    op.input(1)?.equals(op.output()?.is(PRIMITIVE)?)?;
    if op.input_count() > 2 {
        let source = op.input(2)?.is(UINT.scalar())?;
        let is_broadcast = matches!(op.op(), Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast);
        if op.op() == Op::GroupNonUniformQuadSwap || is_broadcast && op.module.version() < Version::V1_5 {
            source.is_constant()?;
        }
    }
    if op.input_count() > 3 {
        let size = op.input(3)?.is(UINT.scalar())?.is_constant()?.constant();
        op.require(size.is_none_or(u64::is_power_of_two), OPERAND_VALUE, "needs its ClusterSize to be a power of two")?;
    }
    Ok(())
}

fn reduction(op: Instruction<'_>, want: Want) -> Checked {
    op.input(2)?.equals(op.output()?.is(want)?)?;
    let operation: GroupOperation = op.get(3);
    let is_partitioned =
        (GroupOperation::PartitionedReduceEXT.0..=GroupOperation::PartitionedExclusiveScanEXT.0).contains(&operation.0);
    match op.input_count() {
        ..=3 => {
            let is_complete = !is_partitioned && operation != GroupOperation::ClusteredReduce;
            op.require(is_complete, OPERAND_COUNT, format_args!("needs one more operand for `{operation}`"))
        }
        _ if is_partitioned => op.input(3)?.is(INT.vector_of(4)).map(drop),
        _ => op.input(3)?.is(UINT.scalar())?.is_constant().map(drop),
    }
}
