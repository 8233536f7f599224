//! Access to tensors, and the layouts and views that address cooperative matrices.

use super::vocabulary::*;
use crate::languages::spirv::grammar::TensorOperands as Flag;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::TensorReadARM => access(op, op.output()?, 4),
        Op::TensorWriteARM => access(op, op.input(2)?, 3),
        Op::TensorQuerySizeARM => {
            op.output()?.is(INT.scalar())?;
            let (rank, dimension) = (rank(op.input(0)?)?, op.input(1)?.is(INT.scalar())?.is_constant()?);
            let Some((dimension, rank)) = dimension.constant().zip(rank) else { return Ok(()) };
            op.require(
                dimension < rank,
                OPERAND_VALUE,
                format_args!("asks for dimension {dimension} of a tensor of rank {rank}"),
            )
        }
        Op::CreateTensorLayoutNV => op.output()?.is_declared_by(Op::TypeTensorLayoutNV).map(drop),
        Op::CreateTensorViewNV => op.output()?.is_declared_by(Op::TypeTensorViewNV).map(drop),
        Op::TensorLayoutSetBlockSizeNV | Op::TensorLayoutSetDimensionNV | Op::TensorLayoutSetStrideNV => {
            update(op, Op::TypeTensorLayoutNV, Some(1))
        }
        Op::TensorLayoutSliceNV => update(op, Op::TypeTensorLayoutNV, Some(2)),
        Op::TensorLayoutSetClampValueNV => update(op, Op::TypeTensorLayoutNV, None),
        Op::TensorViewSetDimensionNV | Op::TensorViewSetStrideNV => update(op, Op::TypeTensorViewNV, Some(1)),
        Op::TensorViewSetClipNV => update(op, Op::TypeTensorViewNV, None),
        _ => Ok(()),
    }
}

/// `None` if it can be specialized.
fn rank(tensor: Typed<'_>) -> Checked<Option<u64>> {
    Ok(tensor
        .expect(tensor.op() == Op::TypeTensorARM && tensor.ty.operand_count() > 2, "a tensor with a rank")?
        .ty
        .constant(2))
}

/// `place` is that of the mask.
fn access<'m>(op: Instruction<'m>, elements: Typed<'m>, place: usize) -> Checked {
    let (tensor, coordinates) = (op.input(0)?, op.input(1)?);
    let rank = rank(tensor)?;
    let element = if elements.op() == Op::TypeArray { elements.component()? } else { elements };
    element.equals(tensor.component()?)?;
    coordinates.is_declared_by(Op::TypeArray)?.component()?.is(INT.scalar())?;
    if let Some((length, rank)) = types::length(coordinates.ty).zip(rank) {
        coordinates.expect(length == rank, format_args!("an array of {rank}, the rank of the tensor"))?;
    }
    let (mask, is_read) = (op.get::<Flag>(place), op.op() == Op::TensorReadARM);
    let (own, other) = match is_read {
        true => (Flag::MakeElementVisibleARM, Flag::MakeElementAvailableARM),
        false => (Flag::MakeElementAvailableARM, Flag::MakeElementVisibleARM),
    };
    op.require(!mask.has(other), OPERAND_VALUE, format_args!("cannot have `{other}`"))?;
    op.require(
        !mask.has(own) || mask.has(Flag::NonPrivateElementARM),
        OPERAND_VALUE,
        format_args!("needs `NonPrivateElementARM` with `{own}`"),
    )?;
    if mask.has(Flag::OutOfBoundsValueARM) {
        op.require(is_read, OPERAND_VALUE, "cannot have `OutOfBoundsValueARM`")?;
        op.value(place + 1)?.component()?.equals(tensor.component()?)?;
    }
    Ok(())
}

/// Gives a layout or a view new values, of which some take a number for each dimension.
fn update(op: Instruction<'_>, declaration: Op, for_each_dimension: Option<u64>) -> Checked {
    let result = op.output()?.is_declared_by(declaration)?;
    op.input(0)?.equals(result)?;
    if let Some((each, dimensions)) = for_each_dimension.zip(result.ty.constant(1)) {
        let (given, needed) = (op.input_count() as u64 - 1, each.saturating_mul(dimensions));
        op.require(
            given == needed,
            OPERAND_COUNT,
            format_args!("needs {needed} values for {dimensions} dimensions, but has {given}"),
        )?;
    }
    op.inputs().skip(1).try_for_each(|value| value?.is(INT.bits(&[32]).scalar()).map(drop))
}
