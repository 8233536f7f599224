//! Variables, and the instructions that reach memory through pointers.

mod accesses;
mod chains;
mod matrices;
mod operands;
mod variables;
mod vectors;

use super::vocabulary::*;
use crate::languages::spirv::grammar::{AddressingModel, BuiltIn, Decoration};
use crate::languages::spirv::rules::LOGICAL_POINTER;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::Variable | Op::UntypedVariableKHR => variables::check(op),
        Op::ImageQuerySize
        | Op::ImageQuerySizeLod
        | Op::ImageQueryLod
        | Op::ImageQueryLevels
        | Op::ImageQuerySamples
        | Op::ImageQueryFormat
        | Op::ImageQueryOrder => variables::check_image_query(op),
        _ => {
            accesses::check(op)?;
            chains::check(op)?;
            matrices::check(op)?;
            vectors::check(op)
        }
    }
}

/// An operand that memory is read or written through. Under logical addressing, only some instructions give one.
fn pointer(op: Instruction<'_>, operand: usize) -> Checked<Typed<'_>> {
    let (pointer, source) = (op.value(operand)?.is(POINTER)?, op.judged(op.def(operand))?);
    let is_chosen = matches!(
        source.op(),
        Op::Select
            | Op::Phi
            | Op::FunctionCall
            | Op::Load
            | Op::ConstantNull
            | Op::PtrAccessChain
            | Op::UntypedPtrAccessChainKHR
    );
    let is_derived = matches!(
        source.op(),
        Op::FunctionParameter
            | Op::CopyObject
            | Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
            | Op::RawAccessChainNV
            | Op::ImageTexelPointer
            | Op::UntypedImageTexelPointerEXT
            | Op::BufferPointerEXT
            | Op::AllocateNodePayloadsAMDX
    );
    let is_logical = source.op().is_variable()
        || is_derived
        || is_chosen && op.module.has(Capability::VariablePointersStorageBuffer);
    let predicate =
        format_args!("cannot go through {source} under logical addressing, as that comes from `{}`", source.op());
    op.require(
        is_logical || op.module.addressing_model() != Some(AddressingModel::Logical),
        LOGICAL_POINTER,
        predicate,
    )
    .map_err(|fault| fault.on_operand(operand))?;
    Ok(pointer)
}

/// The pointee of a typed pointer, or `None` for an untyped one.
fn typed_pointee(pointer: Typed<'_>) -> Checked<Option<Typed<'_>>> {
    (pointer.op() == Op::TypePointer).then(|| pointer.pointee()).transpose()
}

/// Follows `step` from a pointer back towards its variable.
fn origin<'m>(pointer: Instruction<'m>, step: impl Fn(Instruction<'m>) -> Option<Instruction<'m>>) -> Instruction<'m> {
    /// Longer chains are generated or hostile, and walking each from every access would be quadratic.
    const MAX_STEPS: usize = 256;
    std::iter::successors(Some(pointer), |&it| step(it)).take(MAX_STEPS).last().unwrap_or(pointer)
}

/// What an untyped pointer was derived or loaded from.
fn untyped_origin(pointer: Instruction<'_>) -> Instruction<'_> {
    origin(pointer, |it| match it.op() {
        Op::Load => it.def(2).filter(|from| from.ty().is_some_and(|ty| ty.op() == Op::TypeUntypedPointerKHR)),
        opcode if opcode.is_untyped_access_chain() => it.def(3),
        _ => None,
    })
}

/// Which heap of descriptors a variable stands for.
fn heap(variable: Instruction<'_>) -> Option<BuiltIn> {
    let built_in = BuiltIn(variable.decoration(Decoration::BuiltIn)?.value());
    matches!(built_in, BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT).then_some(built_in)
}
