//! Constants, specialization constants and undefined values.

use super::vocabulary::*;
use crate::base::text::counted;
use crate::languages::spirv::grammar::Decoration;
use crate::languages::spirv::rules::{ID_KIND, SPIRV_VERSION};

pub fn check(op: Instruction<'_>) -> Checked {
    if !op.op().is_constant() && !matches!(op.op(), Op::Undef | Op::PoisonKHR) || op.type_id().word == 0 {
        return Ok(());
    }
    let result = op.output()?;
    match op.op() {
        Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse => {
            _ = result.is(BOOL.scalar())?
        }
        Op::ConstantComposite | Op::SpecConstantComposite => composite(op, result)?,
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => replicated(op, result)?,
        Op::ConstantSampler => {
            result.is_declared_by(Op::TypeSampler).map_err(|fault| {
                Box::new(Diagnostic { place: result.ty.place(), operand: None, ..*fault })
                    .noting(op, "the constant is declared here")
            })?;
        }
        Op::ConstantNull => {
            _ = result.expect(!Makeup::of(result.ty).has(Makeup::WITHOUT_NULL), "one that has a null value")?
        }
        Op::SpecConstantOp => operation(op)?,
        Op::ConstantSizeOfEXT => {
            result.is(INT.bits(&[32, 64]).scalar())?;
            let measured = op.type_named_by(2)?;
            measured.expect(types::is_descriptor(measured.ty), "the type of a descriptor")?;
        }
        Op::ConstantFunctionPointerINTEL => function_pointer(op, result)?,
        Op::ConstantDataKHR => data(op, result)?,
        Op::Undef | Op::PoisonKHR => _ = result.expect(result.op() != Op::TypeVoid, "a type that has values")?,
        _ => {}
    }
    if types::is_pointer(result.ty) { Ok(()) } else { result.is_computable().map(drop) }
}

/// Checks what every constituent must be, and that the result has constituents at all.
fn constituents(op: Instruction<'_>, result: Typed<'_>) -> Checked {
    let is_shaped_tensor = result.op() == Op::TypeTensorARM && result.ty.operand_count() > 3;
    let is_aggregate = types::is_array(result.ty) || matches!(result.op(), Op::TypeStruct | Op::TypeMatrix);
    result.expect(
        is_aggregate || result.is_vector() || result.is_cooperative_matrix() || is_shaped_tensor,
        "a composite",
    )?;
    for operand in 2..op.operand_count() {
        let part = op.judged(op.def(operand))?;
        let refuse =
            |why: &str| Err(op.fault(OPERAND_VALUE, format_args!("cannot hold {part}, {why}")).on_operand(operand));
        if !part.op().is_constant() && !matches!(part.op(), Op::Undef | Op::PoisonKHR) {
            return refuse("which is not a constant");
        }
        if part.op().is_spec_constant() && !op.op().is_spec_constant() {
            return refuse("which can be specialized: use `OpSpecConstantComposite`");
        }
    }
    Ok(())
}

/// The type of a composite's constituent.
fn constituent(result: Typed<'_>, index: u32) -> Checked<Typed<'_>> {
    match result.op() {
        Op::TypeStruct => result.member(index),
        Op::TypeMatrix => result.column(),
        _ => result.component(),
    }
}

/// The size of each dimension of a tensor's type, where it is known.
fn sizes(tensor: Instruction<'_>) -> Vec<Option<u64>> {
    let shape = tensor.def(3).filter(|shape| matches!(shape.op(), Op::ConstantComposite | Op::SpecConstantComposite));
    shape.map(|shape| (2..shape.operand_count()).map(|operand| shape.constant(operand)).collect()).unwrap_or_default()
}

fn composite(op: Instruction<'_>, result: Typed<'_>) -> Checked {
    constituents(op, result)?;
    let needed = match result.op() {
        Op::TypeRuntimeArray => return Ok(()),
        Op::TypeStruct => Some(types::member_count(result.ty).into()),
        Op::TypeTensorARM => sizes(result.ty).first().copied().flatten(),
        _ if result.is_cooperative_matrix() => Some(1),
        _ => types::length(result.ty),
    };
    let given = op.input_count() as u64;
    if let Some(needed) = needed.filter(|&needed| needed != given) {
        return Err(op.fault(
            OPERAND_COUNT,
            format_args!("needs {} for {}, but has {given}", counted(needed, "constituent"), result.ty),
        ));
    }
    let rank = if result.op() == Op::TypeTensorARM { result.ty.constant(2) } else { Some(1) };
    for (index, part) in (0..).zip(op.inputs()) {
        match rank {
            Some(1) => _ = part?.equals(constituent(result, index)?)?,
            Some(rank) => tensor_slice(part?, result, rank)?,
            None => {}
        }
    }
    Ok(())
}

/// A tensor of several dimensions is made of tensors without its first.
fn tensor_slice(part: Typed<'_>, result: Typed<'_>, rank: u64) -> Checked {
    part.is_declared_by(Op::TypeTensorARM)?.component()?.equals(result.component()?)?;
    let agree =
        |(inner, outer): (Option<u64>, Option<u64>)| inner.zip(outer).is_none_or(|(inner, outer)| inner == outer);
    let fits = agree((part.ty.constant(2), rank.checked_sub(1)))
        && sizes(part.ty).into_iter().zip(sizes(result.ty).into_iter().skip(1)).all(agree);
    part.expect(
        fits && part.ty.operand_count() > 3,
        format_args!("shaped like {} without its first dimension", result.ty),
    )
    .map(drop)
}

fn replicated(op: Instruction<'_>, result: Typed<'_>) -> Checked {
    constituents(op, result)?;
    let (value, kinds) = (op.input(0)?, if result.op() == Op::TypeStruct { types::member_count(result.ty) } else { 1 });
    (0..kinds).try_for_each(|index| value.equals(constituent(result, index)?).map(drop))
}

fn operation(op: Instruction<'_>) -> Checked {
    let (module, purpose) = (op.module, "in an `OpSpecConstantOp`");
    match op.opcode() {
        Op::QuantizeToF16 => op.needs(Capability::Shader, purpose),
        Op::UConvert => {
            let is_allowed = module.version() >= Version::V1_4
                || module.has(Capability::Kernel)
                || module.has_extension(Extension::SPV_AMD_gpu_shader_int16);
            op.require(is_allowed, SPIRV_VERSION, format_args!("needs SPIR-V 1.4 {purpose}"))
        }
        Op::ConvertFToS
        | Op::ConvertSToF
        | Op::ConvertFToU
        | Op::ConvertUToF
        | Op::ConvertPtrToU
        | Op::ConvertUToPtr
        | Op::GenericCastToPtr
        | Op::PtrCastToGeneric
        | Op::Bitcast
        | Op::FNegate
        | Op::FAdd
        | Op::FSub
        | Op::FMul
        | Op::FDiv
        | Op::FRem
        | Op::FMod => op.needs(Capability::Kernel, purpose),
        opcode if opcode.is_access_chain() => op.needs(Capability::Kernel, purpose),
        _ => Ok(()),
    }
}

fn function_pointer(op: Instruction<'_>, result: Typed<'_>) -> Checked {
    let function = op.judged(op.def(2))?;
    op.require(function.op() == Op::Function, ID_KIND, format_args!("needs a function, which {function} is not"))?;
    if result.is(POINTER)?.op() == Op::TypePointer {
        let pointee = result.pointee()?;
        pointee.expect(function.def(3) == Some(pointee.ty), format_args!("the type of {function}"))?;
    }
    Ok(())
}

fn data(op: Instruction<'_>, result: Typed<'_>) -> Checked {
    let element = result.is_declared_by(Op::TypeArray)?.component()?.is(INT.scalar())?;
    result.expect(!result.ty.has_decoration(Decoration::ArrayStride), "an array without an `ArrayStride`")?;
    let given = op.input_count() as u64;
    let needed = types::length(result.ty)
        .map_or(given.max(1), |length| length.saturating_mul((element.width() / 8).into()).div_ceil(4));
    op.require(
        given == needed,
        OPERAND_COUNT,
        format_args!("needs {} of data for {}, but has {given}", counted(needed, "word"), result.ty),
    )
}
