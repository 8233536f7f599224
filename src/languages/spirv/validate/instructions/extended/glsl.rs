//! GLSL.std.450.

use super::super::vocabulary::*;
use super::componentwise;
use crate::languages::spirv::grammar::Glsl;

const INT32: Want = INT.bits(&[32]);
const FLOAT32: Want = FLOAT.bits(&[32]);

pub fn check(op: Instruction<'_>) -> Checked {
    let instruction: Glsl = op.get(3);
    let converts = |from: Want, to: Want| op.output()?.is(to).and_then(|_| op.input(0)?.is(from)).map(drop);
    match instruction {
        Glsl::SAbs | Glsl::SSign | Glsl::FindILsb => of_integers(op, INT),
        Glsl::UMin | Glsl::SMin | Glsl::UMax | Glsl::SMax | Glsl::UClamp | Glsl::SClamp => of_integers(op, INT),
        Glsl::FindUMsb | Glsl::FindSMsb => of_integers(op, INT32),
        // Angles, trigonometry, powers and logarithms.
        Glsl(number) if (Glsl::Radians.0..=Glsl::Log2.0).contains(&number) => componentwise(op, FLOAT.bits(&[16, 32])),
        Glsl::Cross => componentwise(op, FLOAT.vector_of(3)),
        Glsl::Determinant => op.output()?.equals(square(op.input(0)?)?.component()?).map(drop),
        Glsl::MatrixInverse => op.input(0)?.equals(square(op.output()?)?).map(drop),
        Glsl::Modf | Glsl::ModfStruct | Glsl::Frexp | Glsl::FrexpStruct => split(op, instruction),
        Glsl::Ldexp => {
            let result = op.input(0)?.equals(op.output()?.is(FLOAT)?)?;
            op.input(1)?.is(INT)?.has_same_count_as(result).map(drop)
        }
        Glsl::PackSnorm4x8 | Glsl::PackUnorm4x8 => converts(FLOAT32.vector_of(4), INT32.scalar()),
        Glsl::PackSnorm2x16 | Glsl::PackUnorm2x16 | Glsl::PackHalf2x16 => {
            converts(FLOAT32.vector_of(2), INT32.scalar())
        }
        Glsl::PackDouble2x32 => converts(INT32.vector_of(2), FLOAT.bits(&[64]).scalar()),
        Glsl::UnpackSnorm4x8 | Glsl::UnpackUnorm4x8 => converts(INT32.scalar(), FLOAT32.vector_of(4)),
        Glsl::UnpackSnorm2x16 | Glsl::UnpackUnorm2x16 | Glsl::UnpackHalf2x16 => {
            converts(INT32.scalar(), FLOAT32.vector_of(2))
        }
        Glsl::UnpackDouble2x32 => converts(FLOAT.bits(&[64]).scalar(), INT32.vector_of(2)),
        Glsl::Length | Glsl::Distance => {
            let (result, first) = (op.output()?.is(FLOAT.scalar())?, op.input(0)?);
            op.inputs()
                .try_for_each(|input| input?.is(FLOAT)?.has_same_count_as(first)?.component()?.equals(result).map(drop))
        }
        Glsl::Refract => {
            op.input(1)?.equals(op.input(0)?.equals(op.output()?.is(FLOAT)?)?)?;
            op.input(2)?.is(FLOAT.scalar()).map(drop)
        }
        Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset => {
            interpolate(op, instruction)
        }
        Glsl::IMix => Err(op.fault(OPERAND_VALUE, "is reserved; use `OpSelect`")),
        _ => componentwise(op, FLOAT),
    }
}

/// The inputs may differ from the result in signedness.
fn of_integers(op: Instruction<'_>, want: Want) -> Checked {
    let result = op.output()?.is(want)?;
    op.inputs().try_for_each(|input| input?.is(INT)?.has_same_count_as(result)?.has_same_width_as(result).map(drop))
}

fn square(matrix: Typed<'_>) -> Checked<Typed<'_>> {
    matrix.is(FLOAT.matrix())?.expect(matrix.count() == matrix.column()?.count(), "a square matrix")
}

/// The second part of the result is a struct's member, or is stored through a pointer.
fn split(op: Instruction<'_>, instruction: Glsl) -> Checked {
    let result = op.output()?;
    let (first, second) = if op.input_count() == 1 {
        result
            .expect(result.op() == Op::TypeStruct && types::member_count(result.ty) == 2, "a struct of two members")?;
        (result.member(0)?, result.member(1)?)
    } else {
        (result, op.input(1)?.pointee()?)
    };
    op.input(0)?.equals(first.is(FLOAT)?)?;
    if matches!(instruction, Glsl::Modf | Glsl::ModfStruct) {
        return second.equals(first).map(drop);
    }
    let has_shorts = op.module.has_extension(Extension::SPV_AMD_gpu_shader_int16);
    second.is(if has_shorts { INT.bits(&[16, 32]) } else { INT32 })?.has_same_count_as(first).map(drop)
}

fn interpolate(op: Instruction<'_>, instruction: Glsl) -> Checked {
    op.needs(Capability::InterpolationFunction, "to interpolate")?;
    let has_halves = op.module.has_extension(Extension::SPV_AMD_gpu_shader_half_float);
    let float = if has_halves { FLOAT.bits(&[16, 32]) } else { FLOAT32 };
    let result = op.output()?.is(float)?;
    op.input(0)?.is(POINTER)?.points_into(&[StorageClass::Input])?.pointee()?.equals(result)?;
    match instruction {
        Glsl::InterpolateAtSample => op.input(1)?.is(INT32.scalar()).map(drop),
        Glsl::InterpolateAtOffset => op.input(1)?.is(float.vector_of(2)).map(drop),
        _ => Ok(()),
    }
}
