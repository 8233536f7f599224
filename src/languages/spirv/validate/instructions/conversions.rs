//! Conversions between numbers and between pointers.

use super::cooperative;
use super::vocabulary::*;
use crate::languages::spirv::grammar::AddressingModel;

/// The storage classes that a generic pointer stands for.
const BEHIND_GENERIC: [StorageClass; 4] =
    [StorageClass::Workgroup, StorageClass::CrossWorkgroup, StorageClass::Function, StorageClass::CodeSectionINTEL];

pub fn check(op: Instruction<'_>) -> Checked {
    match op.opcode() {
        Op::ConvertFToU => across_kinds(op, FLOAT, UINT),
        Op::ConvertFToS => across_kinds(op, FLOAT, INT),
        Op::ConvertSToF | Op::ConvertUToF => across_kinds(op, INT, FLOAT),
        Op::UConvert => integer_width(op, UINT),
        Op::SConvert => integer_width(op, INT),
        Op::FConvert => float_format(op),
        Op::QuantizeToF16 => op.input(0)?.equals(op.output()?.is(FLOAT.bits(&[32]))?).map(drop),
        Op::SatConvertSToU | Op::SatConvertUToS => {
            let result = op.output()?.is(INT)?;
            op.input(0)?.is(INT)?.has_same_count_as(result).map(drop)
        }
        Op::ConvertPtrToU | Op::ConvertUToPtr => address(op),
        Op::PtrCastToGeneric => pointer_cast(op, &BEHIND_GENERIC, &[StorageClass::Generic]),
        Op::GenericCastToPtr => pointer_cast(op, &[StorageClass::Generic], &BEHIND_GENERIC),
        Op::GenericCastToPtrExplicit => {
            op.output()?.points_into(&[op.get(3)])?;
            pointer_cast(op, &[StorageClass::Generic], &BEHIND_GENERIC)
        }
        Op::Bitcast => bitcast(op),
        Op::BitcastExtractEXT => bitcast_extract(op),
        Op::ConvertUToAccelerationStructureKHR => {
            op.output()?.is_declared_by(Op::TypeAccelerationStructureKHR)?;
            let handle = op.input(0)?;
            let is_64_bits = handle.fits(UINT.bits(&[64]).scalar()) || handle.fits(UINT.bits(&[32]).vector_of(2));
            handle.expect(is_64_bits, "`u64` or `vec2<u32>`").map(drop)
        }
        _ => Ok(()),
    }
}

/// The value and the result, which have one shape.
fn componentwise(op: Instruction<'_>, from: Want, to: Want) -> Checked<(Typed<'_>, Typed<'_>)> {
    let result = op.output()?.is(to.or_cooperative())?;
    let value = op.input(0)?.is(from.or_cooperative())?;
    if value.is_cooperative_matrix() || result.is_cooperative_matrix() {
        cooperative::converts_to(value, result)?;
    } else if value.op() == Op::TypeVectorIdEXT || result.op() == Op::TypeVectorIdEXT {
        cooperative::has_length_of(value, result)?;
    } else {
        value.has_same_count_as(result)?;
    }
    Ok((value, result))
}

fn across_kinds(op: Instruction<'_>, from: Want, to: Want) -> Checked {
    let (value, result) = componentwise(op, from, to)?;
    for side in [result, value] {
        let is_allowed = !op.module.is_vulkan() || !side.holds(Makeup::MICROSCALING);
        side.expect(is_allowed, "no microscaling format").cite(standalone!("OpConvertFToU-12465"))?.is_computable()?;
    }
    Ok(())
}

fn integer_width(op: Instruction<'_>, to: Want) -> Checked {
    let (value, result) = componentwise(op, INT, to)?;
    let needed = format_args!("of another width than {result}, which has {} bits", result.width());
    value.expect(value.width() != result.width(), needed).map(drop)
}

fn float_format(op: Instruction<'_>) -> Checked {
    let (value, result) = componentwise(op, FLOAT, FLOAT)?;
    value
        .expect(value.component()?.ty != result.component()?.ty, format_args!("another kind of float than {result}"))?;
    let is_allowed = !op.module.is_vulkan() || !result.holds(Makeup::MICROSCALING);
    result.expect(is_allowed, "no microscaling format").cite(standalone!("OpFConvert-12466")).map(drop)
}

/// Between a pointer and the integer of its address.
fn address(op: Instruction<'_>) -> Checked {
    let has_vectors = op.module.has(Capability::MaskedGatherScatterINTEL);
    let form = |want: Want| want.scalar().or_vector_if(has_vectors);
    let (result, value) = (op.output()?, op.input(0)?);
    let (integer, pointer) = match op.opcode() {
        Op::ConvertPtrToU => (result.is(form(UINT))?, value.is(form(POINTER))?),
        _ => result.is(form(POINTER)).and_then(|pointer| Ok((value.is(form(INT))?, pointer)))?,
    };
    if result.is_vector() {
        value.expect(value.is_vector(), format_args!("a vector, like {result}"))?.has_same_count_as(result)?;
    }
    let model = op.module.addressing_model();
    let is_physical = model != Some(AddressingModel::Logical);
    op.require(
        is_physical,
        crate::languages::spirv::rules::LOGICAL_POINTER,
        "needs a physical addressing model, not `Logical`",
    )?;
    if model == Some(AddressingModel::PhysicalStorageBuffer64) {
        pointer.component()?.points_into(&[StorageClass::PhysicalStorageBuffer])?;
        let is_allowed = !op.module.is_vulkan() || integer.width() == 64;
        integer.expect(is_allowed, "64 bits wide").cite(standalone!("PhysicalStorageBuffer64-04710"))?;
    }
    Ok(())
}

fn pointer_cast(op: Instruction<'_>, from: &[StorageClass], to: &[StorageClass]) -> Checked {
    let result = op.output()?.is(POINTER)?.points_into(to)?;
    let pointer = op.input(0)?.is(POINTER)?.points_into(from)?;
    // An untyped pointer has no such operand.
    let is_same = pointer.ty.id(2) == result.ty.id(2);
    pointer.expect(is_same, format_args!("a pointer to the same type as {result}")).map(drop)
}

fn bitcast(op: Instruction<'_>) -> Checked {
    let module = op.module;
    let (result, value) = (op.output()?, op.input(0)?);
    for side in [result, value] {
        let is_allowed = side.fits(POINTER) || side.fits(NUMBER.or_cooperative()) || side.op() == Op::TypeVectorIdEXT;
        side.expect(is_allowed, "a pointer, or a scalar or vector of numbers")?;
    }
    if value.is_cooperative_matrix() || result.is_cooperative_matrix() {
        cooperative::has_shape_of(value, result)?;
    } else if [value, result].iter().any(|side| side.op() == Op::TypeVectorIdEXT)
        && !module.has(Capability::LongVectorEXT)
    {
        cooperative::has_length_of(value, result)?;
    }
    let splits_addresses =
        module.version() >= Version::V1_5 || module.has_extension(Extension::SPV_KHR_physical_storage_buffer);
    for (side, other) in [(value, result), (result, value)] {
        let is_address =
            side.fits(POINTER) || side.fits(INT.scalar()) || splits_addresses && side.fits(INT.bits(&[32]).vector());
        let vectors = if splits_addresses { ", a vector of 32-bit integers" } else { "" };
        side.expect(
            is_address || !other.fits(POINTER),
            format_args!("a pointer{vectors} or an integer, as {other} is a pointer"),
        )?;
    }
    let bits = |side: Typed<'_>| side.count().saturating_mul(side.width().into());
    let has_pointer = value.fits(POINTER) || result.fits(POINTER);
    value.expect(
        has_pointer || bits(value) == bits(result),
        format_args!("{} bits in all, like {result}", bits(result)),
    )?;
    result.is_computable()?;
    value.is_computable().map(drop)
}

fn bitcast_extract(op: Instruction<'_>) -> Checked {
    let is_vulkan = op.module.is_vulkan();
    let result = op.output()?.is(NUMBER)?;
    let is_allowed = !is_vulkan || result.holds(Makeup::SUB_BYTE);
    result.expect(is_allowed, "a float of fewer than 8 bits").cite(standalone!("Result-12468"))?;
    let base = op.input(0)?.is(if is_vulkan { INT } else { NUMBER }).cite(standalone!("Base-12469"))?;
    base.has_same_count_as(result)?.expect(base.width() > result.width(), format_args!("wider than {result}"))?;
    op.input(1)?.is(INT.scalar()).map(drop)
}
