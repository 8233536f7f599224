//! Dot products of integers, and of floats that accumulate at another precision.

use super::vocabulary::*;
use crate::languages::spirv::grammar::FPEncoding;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::SDot | Op::SDotAccSat => of_integers(op, INT, INT),
        Op::UDot | Op::UDotAccSat => of_integers(op, UINT, UINT),
        Op::SUDot | Op::SUDotAccSat => of_integers(op, INT, UINT),
        Op::FDot2MixAcc32VALVE => of_halves(op, FLOAT.bits(&[32]), Capability::DotProductFloat16AccFloat32VALVE),
        Op::FDot2MixAcc16VALVE => of_halves(op, FLOAT.bits(&[16]), Capability::DotProductFloat16AccFloat16VALVE),
        Op::FDot4MixAcc32VALVE => accumulates(op, FLOAT.bits(&[8]).vector(), 4, FLOAT.bits(&[32])),
        _ => Ok(()),
    }
}

fn of_integers(op: Instruction<'_>, first: Want, second: Want) -> Checked {
    let result = op.output()?.is(first.scalar())?;
    let accumulates = matches!(op.op(), Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat);
    if accumulates {
        op.input(2)?.equals(result)?;
    }
    let (left, right, packed) = (op.input(0)?, op.input(1)?, INT.bits(&[32]).scalar());
    if left.fits(packed) {
        right.is(packed)?;
        op.needs(Capability::DotProductInput4x8BitPacked, "for vectors that are packed into integers")?;
        let has_format = op.input_count() == 3 + usize::from(accumulates);
        result.expect(result.width() >= 8, "at least 8 bits wide")?;
        return op.require(has_format, OPERAND_COUNT, "needs `PackedVectorFormat4x8Bit` for vectors that are packed");
    }
    right.is(second.vector())?.has_same_width_as(left.is(first.vector())?)?;
    if left.count() > 0 && right.count() > 0 {
        right.has_same_count_as(left)?;
    }
    result.expect(result.width() >= left.width(), format_args!("at least as wide as {}", left.component()?))?;
    let is_four_bytes = left.fits(INT.bits(&[8]).vector_of(4)) && !op.module.has(Capability::DotProductInputAll);
    op.needs(
        if is_four_bytes { Capability::DotProductInput4x8Bit } else { Capability::DotProductInputAll },
        "for these vectors",
    )
}

fn accumulates(op: Instruction<'_>, vectors: Want, count: u64, sum: Want) -> Checked {
    op.input(2)?.equals(op.output()?.is(sum.scalar())?)?;
    let (left, right) = (op.input(0)?.is(vectors)?, op.input(1)?.is(vectors)?);
    // spirv-val lets the length of one vector pass if the other's is right.
    if left.count() > 0 && right.count() > 0 && right.count() != count {
        left.is(vectors.vector_of(count))?;
    }
    Ok(())
}

fn of_halves(op: Instruction<'_>, sum: Want, capability: Capability) -> Checked {
    accumulates(op, FLOAT.bits(&[16]).vector(), 2, sum)?;
    let (left, result) = (op.input(0)?.component()?, op.output()?);
    op.input(1)?.component()?.equals(left)?;
    if result.width() == 16 {
        result.equals(left)?;
    }
    let is_brain_float = left.ty.operand_count() > 2 && left.ty.get::<FPEncoding>(2) == FPEncoding::BFloat16KHR;
    op.needs(if is_brain_float { Capability::DotProductBFloat16AccVALVE } else { capability }, "for these vectors")
}
