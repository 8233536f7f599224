//! Qualcomm's conversions between arrays and cooperative matrices.

use super::cooperative::{self, COLUMNS, ROWS, SCOPE_OF};
use super::vocabulary::*;
use crate::languages::spirv::grammar::{CooperativeMatrixUse as Use, Scope};

/// Each invocation holds so many bits of a matrix that is multiplied.
const BITS_HELD: u64 = 256;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::CompositeConstructCoopMatQCOM => corresponds(op.input(0)?, op.output()?),
        Op::CompositeExtractCoopMatQCOM => corresponds(op.output()?, op.input(0)?),
        Op::ExtractSubArrayQCOM => {
            element(op.input(0)?)?.equals(element(op.output()?)?)?;
            op.input(1)?.is(INT.bits(&[32])).map(drop)
        }
        Op::BitCastArrayQCOM => {
            let bits = |array| {
                let width = element(array)?.width();
                Checked::Ok(types::length(array.ty).map(|length| length.saturating_mul(width.into())))
            };
            let (result, source) = (op.output()?, op.input(0)?);
            let (needed, found) = op.judged(bits(result)?.zip(bits(source)?))?;
            source.expect(found == needed, format_args!("{needed} bits in all, like {result}")).map(drop)
        }
        _ => Ok(()),
    }
}

fn is_supported(scalar: Typed<'_>, integer_width: u32) -> Checked<Typed<'_>> {
    let is_float = scalar.fits(FLOAT.bits(&[16, 32])) && scalar.component()?.ty.operand_count() == 2;
    let is_integer = scalar.fits(INT) && scalar.width() == integer_width;
    scalar.expect(is_float || is_integer, format_args!("16-bit or 32-bit floats, or {integer_width}-bit integers"))
}

fn element(array: Typed<'_>) -> Checked<Typed<'_>> {
    is_supported(array.is_declared_by(Op::TypeArray)?.component()?, 32)
}

/// The array holds one row or column of the matrix: its components, or their bits packed into `u32`s.
fn corresponds(array: Typed<'_>, matrix: Typed<'_>) -> Checked {
    let component = matrix.is_declared_by(Op::TypeCooperativeMatrixKHR)?.component()?;
    let element = array.is_declared_by(Op::TypeArray)?.component()?;
    let is_subgroup = matrix.ty.constant(SCOPE_OF).is_none_or(|scope| scope == u64::from(Scope::Subgroup.0));
    matrix.expect(is_subgroup, "a matrix whose scope is `Subgroup`")?;
    let is_packed = element.fits(UINT.bits(&[32]).scalar());
    element.expect(is_packed || element.ty == component.ty, format_args!("`u32`, or the same as {component}"))?;
    let usage = matrix.at.judged(cooperative::use_of(matrix))?;
    let is_accumulator = usage == Use::MatrixAccumulatorKHR;
    matrix.expect(is_accumulator || matches!(usage, Use::MatrixAKHR | Use::MatrixBKHR), "a matrix of a known use")?;
    let width = u64::from(is_supported(component, if is_accumulator { 32 } else { 8 })?.width());
    let (figure, noun) = if usage == Use::MatrixBKHR { (ROWS, "rows") } else { (COLUMNS, "columns") };
    let extent = matrix.at.judged(matrix.ty.constant(figure))?;
    matrix.expect(
        is_accumulator || extent == BITS_HELD / width,
        format_args!("a matrix of {} {noun}", BITS_HELD / width),
    )?;
    let length = matrix.at.judged(types::length(array.ty))?;
    let words = extent.saturating_mul(width) / 32;
    let is_one_each = length == extent && (element.ty == component.ty || !array.is_result());
    array
        .expect(is_one_each || is_packed && length == words, format_args!("{extent} components, or {words} of `u32`"))
        .map(drop)
}
