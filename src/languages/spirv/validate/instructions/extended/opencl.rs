//! OpenCL.std.

use super::super::vocabulary::*;
use super::{componentwise, gives_nothing};
use crate::languages::spirv::grammar::{AddressingModel, OpenCl as Cl};

const INT32: Want = INT.bits(&[32]);
const HALF: Want = FLOAT.bits(&[16]).scalar();

/// All but the last can be written.
const READABLE: [StorageClass; 5] = [
    StorageClass::Generic,
    StorageClass::CrossWorkgroup,
    StorageClass::Workgroup,
    StorageClass::Function,
    StorageClass::UniformConstant,
];
const WRITABLE: &[StorageClass] = READABLE.split_at(4).0;

pub fn check(op: Instruction<'_>) -> Checked {
    let instruction: Cl = op.get(3);
    let result = op.output()?;
    match instruction {
        Cl::fract | Cl::modf | Cl::sincos => {
            second_result(op)?.map_or(Ok(()), |second| second.equals(result).map(drop))
        }
        Cl::frexp | Cl::lgamma_r | Cl::remquo => {
            second_result(op)?.map_or(Ok(()), |second| second.is(INT32)?.has_same_count_as(result).map(drop))
        }
        Cl::ilogb => op.input(0)?.is(FLOAT)?.has_same_count_as(sized(result, INT32)?).map(drop),
        Cl::ldexp | Cl::pown | Cl::rootn => {
            op.input(0)?.equals(sized(result, FLOAT)?)?;
            op.input(1)?.is(INT32)?.has_same_count_as(result).map(drop)
        }
        Cl::nan => has_bits_of(op.input(0)?, sized(result, FLOAT)?),
        Cl::u_upsample | Cl::s_upsample => {
            let high = op.input(0)?.has_same_count_as(sized(result, INT.bits(&[16, 32, 64]))?)?;
            op.input(1)?
                .equals(high.expect(high.width() * 2 == result.width(), format_args!("half as wide as {result}"))?)
                .map(drop)
        }
        Cl::s_mad24 | Cl::u_mad24 | Cl::s_mul24 | Cl::u_mul24 => alike(op, INT32),
        Cl::cross => result
            .expect(matches!(result.count(), 3 | 4), "of 3 or 4 components")
            .and_then(|_| componentwise(op, FLOAT.vector())),
        Cl::distance | Cl::fast_distance | Cl::length | Cl::fast_length => {
            let point = geometric(op.input(0)?)?;
            result.equals(point.component()?)?;
            op.inputs().try_for_each(|input| input?.equals(point).map(drop))
        }
        Cl::normalize | Cl::fast_normalize => op.input(0)?.equals(geometric(result)?).map(drop),
        Cl::bitselect => alike(op, NUMBER),
        Cl::select => {
            op.input(1)?.equals(op.input(0)?.equals(sized(result, NUMBER)?)?)?;
            has_bits_of(op.input(2)?, result)
        }
        Cl::vloadn => load(op, NUMBER.vector()),
        Cl::vload_half => load(op, FLOAT.scalar()),
        Cl::vload_halfn | Cl::vloada_halfn => load(op, FLOAT.vector()),
        Cl::vstoren => store(op, NUMBER.vector()),
        Cl::vstore_half | Cl::vstore_half_r => store(op, FLOAT.bits(&[32, 64]).scalar()),
        Cl::vstore_halfn | Cl::vstore_halfn_r | Cl::vstorea_halfn | Cl::vstorea_halfn_r => {
            store(op, FLOAT.bits(&[32, 64]).vector())
        }
        Cl::shuffle | Cl::shuffle2 => shuffle(op),
        Cl::printf => print(op),
        Cl::prefetch => {
            gives_nothing(op)?;
            sized(op.input(0)?.points_into(&[StorageClass::CrossWorkgroup])?.pointee()?, NUMBER)?;
            is_size(op.input(1)?)
        }
        // The rest are numbered by kind: those of floats, and then those of integers.
        Cl(number) if number < Cl::s_abs.0 => alike(op, FLOAT),
        _ => alike(op, INT),
    }
}

fn sized(ty: Typed<'_>, want: Want) -> Checked<Typed<'_>> {
    ty.is(want)?.expect(matches!(ty.count(), 0..=4 | 8 | 16), "of at most 4 components, or of 8 or 16")
}

fn geometric(ty: Typed<'_>) -> Checked<Typed<'_>> {
    ty.is(FLOAT)?.expect(ty.count() <= 4, "of at most 4 components")
}

fn alike(op: Instruction<'_>, want: Want) -> Checked {
    sized(op.output()?, want).and_then(|_| componentwise(op, want))
}

/// `integer` has a bit for each of `other`'s.
fn has_bits_of(integer: Typed<'_>, other: Typed<'_>) -> Checked {
    integer.is(INT)?.has_same_count_as(other)?.has_same_width_as(other).map(drop)
}

/// What a pointer into one of `classes` points to, unless it is untyped.
fn target<'m>(pointer: Typed<'m>, classes: &[StorageClass]) -> Checked<Option<Typed<'m>>> {
    pointer.is(POINTER)?.points_into(classes)?;
    (pointer.op() == Op::TypePointer).then(|| pointer.pointee()).transpose()
}

/// Checks a function of floats whose last input points to a second result, and gives the type of that.
fn second_result(op: Instruction<'_>) -> Checked<Option<Typed<'_>>> {
    let (result, last) = (sized(op.output()?, FLOAT)?, op.input_count().saturating_sub(1));
    op.inputs().take(last).try_for_each(|input| input?.equals(result).map(drop))?;
    target(op.input(last)?, WRITABLE)
}

fn is_size(value: Typed<'_>) -> Checked {
    let widths: &[u32] = match value.at.module.addressing_model() {
        Some(AddressingModel::Physical32) => &[32],
        Some(AddressingModel::Physical64) => &[64],
        _ => return Err(value.at.fault(OPERAND_TYPE, "needs the addressing model `Physical32` or `Physical64`")),
    };
    value.is(INT.bits(widths).scalar()).map(drop)
}

/// An offset and a pointer, to the components of `data` or to halves.
fn addresses(op: Instruction<'_>, offset: usize, data: Typed<'_>, classes: &[StorageClass]) -> Checked {
    is_size(op.input(offset)?)?;
    let pointer = op.input(offset + 1)?;
    let element = target(pointer, classes)?;
    match op.get(3) {
        Cl::vloadn | Cl::vstoren => pointer.pointee()?.equals(data.component()?).map(drop),
        _ => element.map_or(Ok(()), |element| element.is(HALF).map(drop)),
    }
}

fn load(op: Instruction<'_>, want: Want) -> Checked {
    let result = sized(op.output()?, want)?;
    addresses(op, 0, result, &READABLE)?;
    if result.is_vector() { result.has_count(op.word(op.slot(2)).into(), "as its n says").map(drop) } else { Ok(()) }
}

fn store(op: Instruction<'_>, want: Want) -> Checked {
    gives_nothing(op)?;
    addresses(op, 1, sized(op.input(0)?, want)?, WRITABLE)
}

fn shuffle(op: Instruction<'_>) -> Checked {
    let (result, source, last) = (op.output()?, op.input(0)?, op.input_count().saturating_sub(1));
    for vector in [result, source] {
        vector.is(NUMBER.vector())?.expect(matches!(vector.count(), 2 | 4 | 8 | 16), "of 2, 4, 8 or 16 components")?;
    }
    source.component()?.equals(result.component()?)?;
    op.inputs().take(last).try_for_each(|input| input?.equals(source).map(drop))?;
    has_bits_of(op.input(last)?, result)
}

fn print(op: Instruction<'_>) -> Checked {
    op.output()?.is(INT32.scalar())?;
    let is_relaxed = op.module.has_extension(Extension::SPV_EXT_relaxed_printf_string_address_space);
    let Some(text) = target(op.input(0)?, if is_relaxed { &READABLE } else { &[StorageClass::UniformConstant] })?
    else {
        return Ok(());
    };
    if text.op() == Op::TypeArray { text.component()? } else { text }.is(INT.bits(&[8]).scalar()).map(drop)
}
