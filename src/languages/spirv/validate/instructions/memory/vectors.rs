//! Cooperative vectors in memory, and their products with matrices in memory.

use super::super::vocabulary::*;
use super::matrices::CLASSES;
use super::{operands, pointer};
use crate::languages::spirv::grammar::ComponentType;

const WORD: Want = INT.bits(&[32]).scalar();

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::CooperativeVectorLoadNV | Op::CooperativeVectorStoreNV => {
            let is_load = op.op() == Op::CooperativeVectorLoadNV;
            vector(if is_load { op.output()? } else { op.value(2)? })?;
            let pointer = Some(address(op, op.slot(0))?);
            operands::masks(op)
                .try_for_each(|_| operands::check(op, pointer.filter(|_| !is_load), pointer.filter(|_| is_load)))
        }
        Op::CooperativeVectorReduceSumAccumulateNV => address(op, 0).and_then(|_| vector(op.value(2)?)).map(drop),
        Op::CooperativeVectorOuterProductAccumulateNV => {
            address(op, 0)?;
            vector(op.value(3)?)?.component()?.equals(vector(op.value(2)?)?.component()?)?;
            (4..op.operand_count()).try_for_each(|operand| op.value(operand)?.is(WORD).map(drop))
        }
        Op::CooperativeVectorMatrixMulNV | Op::CooperativeVectorMatrixMulAddNV => product(op),
        _ => Ok(()),
    }
}

fn vector(ty: Typed<'_>) -> Checked<Typed<'_>> {
    ty.is_declared_by(Op::TypeVectorIdEXT)
}

/// A pointer to an array of numbers, which an offset follows.
fn address(op: Instruction<'_>, operand: usize) -> Checked<Typed<'_>> {
    let pointer = pointer(op, operand)?.points_into(&CLASSES)?;
    let array = pointer.pointee()?;
    array.expect(types::is_array(array.ty), "an array")?.component()?.is(NUMBER)?;
    op.value(operand + 1)?.is(INT.bits(&[32, 64]).scalar())?;
    Ok(pointer)
}

fn product(op: Instruction<'_>) -> Checked {
    let setting = |operand| op.value(operand)?.is(WORD)?.is_constant().map(Typed::constant);
    let (result, input) = (vector(op.output()?)?, op.value(2)?);
    let component = result.component()?;
    component.expect(
        component.fits(WORD) || component.fits(FLOAT.bits(&[16, 32])),
        "32-bit integers, or floats of 16 or 32 bits",
    )?;
    let is_packed = setting(3)?.is_none_or(|it| {
        matches!(ComponentType(it as u32), ComponentType::SignedInt8PackedNV | ComponentType::UnsignedInt8PackedNV)
    });
    // The matrix, and then any bias, each come as a pointer, an offset and an interpretation.
    let sizes = if op.op() == Op::CooperativeVectorMatrixMulAddNV { 10 } else { 7 };
    for operand in (4..sizes).step_by(3) {
        address(op, operand)?;
        setting(operand + 2)?;
    }
    let (rows, columns, _layout) = (setting(sizes)?, setting(sizes + 1)?, setting(sizes + 2)?);
    op.value(sizes + 3)?.is(BOOL.scalar())?.is_constant()?;
    if let Some(rows) = rows.filter(|_| result.count() > 0) {
        result.has_count(rows, "as M says")?;
    }
    if let Some(columns) = columns.filter(|_| !is_packed && input.op() == Op::TypeVectorIdEXT && input.count() > 0) {
        input.has_count(columns, "as K says")?;
    }
    Ok(())
}
