//! Instructions that derive, measure and compare pointers.

use super::super::declarations::{self, is_negative};
use super::super::vocabulary::{StorageClass as S, *};
use super::{heap, origin, untyped_origin};
use crate::base::text::counted;
use crate::languages::spirv::grammar::{BuiltIn, Decoration, RawAccessChainOperands as Robustness};
use crate::languages::spirv::rules::{LOGICAL_POINTER, MISSING_DECORATION, UNIVERSAL_LIMIT};
use crate::languages::spirv::validate::structure::pointers::{has_logical_addressing, needs_variable_pointers};

const MAX_INDICES: usize = 255;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        opcode if opcode.is_access_chain() => chain(op),
        Op::RawAccessChainNV => raw_chain(op),
        Op::ArrayLength | Op::UntypedArrayLengthKHR => array_length(op),
        Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => comparison(op),
        Op::BufferPointerEXT => {
            op.output()?.points_into(&[S::StorageBuffer, S::Uniform])?;
            let variable = untyped_origin(op.judged(op.def(2))?);
            op.require(
                heap(variable) == Some(BuiltIn::ResourceHeapEXT),
                OPERAND_VALUE,
                format_args!("takes a buffer from the `ResourceHeapEXT`, which {variable} is not"),
            )
        }
        _ => Ok(()),
    }
}

fn chain(op: Instruction<'_>) -> Checked {
    let is_untyped = op.op().is_untyped_access_chain();
    let result = op.output()?.is_declared_by(if is_untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer })?;
    let base = op.value(2 + usize::from(is_untyped))?.is(POINTER)?;
    let start = if is_untyped { untyped_start(op)? } else { base.pointee()? };
    result.points_into(&[base.class()])?;
    let (first, _) = op.judged(types::chain_start(op))?;
    let count = op.operand_count() - first;
    op.require(
        count <= MAX_INDICES,
        UNIVERSAL_LIMIT,
        format_args!("has {count} indices, but the limit is {MAX_INDICES}"),
    )?;
    let reached = (first..op.operand_count())
        .try_fold(start.ty, |composite, operand| step(op.value(operand)?, composite, base.class()))?;
    if !is_untyped {
        let pointee = result.pointee()?;
        pointee.expect(pointee.ty == reached, format_args!("what the indices select, {reached}"))?;
    }
    let has_element = first > base.operand + 1;
    if has_element && op.op() != Op::InBoundsPtrAccessChain { check_element(op, base, start.ty) } else { Ok(()) }
}

/// The type that an untyped chain lays over its base. An array of blocks cannot be seen as anything else.
fn untyped_start(op: Instruction<'_>) -> Checked<Typed<'_>> {
    let start = declarations::part(op, 2)?;
    start.expect(!types::is_pointer(start.ty), "the type of data, not of a pointer")?;
    let variable = origin(op.judged(op.def(3))?, |it| it.def(2).filter(|_| it.op() == Op::CopyObject));
    let is_blocks = |ty: Instruction<'_>| ty.op() == Op::TypeArray && Makeup::of(ty).has(Makeup::BLOCK);
    match types::pointee_of(variable)
        .filter(|&content| variable.op().is_variable() && (is_blocks(content) || is_blocks(start.ty)))
    {
        Some(content) => start.expect(
            start.ty == content,
            format_args!("{content}, as {variable} holds that and one of them is an array of blocks"),
        ),
        None => Ok(start),
    }
}

/// The type that an index selects.
fn step<'m>(index: Typed<'m>, composite: Instruction<'m>, class: S) -> Checked<Instruction<'m>> {
    let op = index.is(INT.scalar())?.at;
    let name = || op.module.name(op.id(index.operand));
    let refuse = |reason: std::fmt::Arguments<'_>| {
        Err(op
            .fault(OPERAND_VALUE, format_args!("cannot index {composite} with `{}`: {reason}", name()))
            .on_operand(index.operand))
    };
    if is_negative(index) && has_logical_addressing(op.module) && class != S::PhysicalStorageBuffer {
        return refuse(format_args!("it is negative"));
    }
    match composite.op() {
        Op::TypeStruct => match (index.constant(), types::member_count(composite)) {
            (None, _) => refuse(format_args!("a member is picked by an `OpConstant`")),
            (Some(member), count) if member >= count.into() => {
                refuse(format_args!("it is {member}, and the struct has {}", counted(count, "member")))
            }
            (member, _) => op.judged(types::select(composite, member)),
        },
        Op::TypeMatrix | Op::TypeCooperativeMatrixNV | Op::TypeCooperativeMatrixKHR | Op::TypeNodePayloadArrayAMDX => {
            op.judged(composite.def(1))
        }
        _ if types::is_array(composite) || types::is_vector(composite) => op.judged(composite.def(1)),
        _ => refuse(format_args!("that type has no parts")),
    }
}

/// The operand that first steps the base itself, as if it pointed into an array.
fn check_element(op: Instruction<'_>, base: Typed<'_>, start: Instruction<'_>) -> Checked {
    let (module, class, element) = (op.module, base.class(), op.value(base.operand + 1)?.is(INT.scalar())?);
    let leaves_block = types::is_block(start) && element.constant().is_some_and(|steps| steps != 0);
    op.require(!leaves_block, OPERAND_VALUE, format_args!("needs an Element of 0, as {start} is a block"))?;
    let is_laid_out = matches!(class, S::Uniform | S::StorageBuffer | S::PhysicalStorageBuffer | S::PushConstant)
        || class == S::Workgroup && module.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
    let has_stride =
        base.ty.has_decoration(Decoration::ArrayStride) || base.ty.has_decoration(Decoration::ArrayStrideIdEXT);
    op.require(
        has_stride || !is_laid_out || !module.has(Capability::Shader),
        MISSING_DECORATION,
        format_args!("needs an `ArrayStride` on {}, the type of its base", base.ty),
    )?;
    if !module.is_vulkan() || op.op().is_untyped_access_chain() || class == S::PhysicalStorageBuffer {
        return Ok(());
    }
    let vuid = match class {
        S::Workgroup => standalone!("Base-07651"),
        S::StorageBuffer => standalone!("Base-07652"),
        _ => standalone!("Base-07650"),
    };
    needs_variable_pointers(op, class, || {
        format!("`{}` cannot step the pointer `{}`", op.op(), module.name(op.id(base.operand)))
    })
    .cite(vuid)
}

fn raw_chain(op: Instruction<'_>) -> Checked {
    let result = op.output()?.points_into(&[S::StorageBuffer, S::PhysicalStorageBuffer, S::Uniform])?;
    let pointee = result.pointee()?;
    pointee.expect(!matches!(pointee.op(), Op::TypeArray | Op::TypeMatrix | Op::TypeStruct), "a scalar or a vector")?;
    let stride = op.value(3)?.is(INT.scalar())?;
    op.require(
        op.def(3).is_some_and(|it| it.op() == Op::Constant),
        OPERAND_VALUE,
        "needs an `OpConstant` for its stride",
    )?;
    op.value(4)?.is(INT.bits(&[32]).scalar())?;
    op.value(5)?.is(INT.bits(&[32]).scalar())?;
    let [per_component, per_element] = [Robustness::RobustnessPerComponentNV, Robustness::RobustnessPerElementNV]
        .map(|bit| op.get::<Robustness>(6).has(bit));
    op.require(
        !per_element || stride.constant() != Some(0),
        OPERAND_VALUE,
        "needs a stride above 0 to be robust for each element",
    )?;
    op.require(
        !per_element || !per_component,
        OPERAND_VALUE,
        "is robust for each component or for each element, not both",
    )?;
    op.require(
        !(per_element || per_component) || result.class() != S::PhysicalStorageBuffer,
        OPERAND_VALUE,
        "cannot be robust in `PhysicalStorageBuffer`, which has no bounds",
    )
}

fn array_length(op: Instruction<'_>) -> Checked {
    op.output()?.is(UINT.bits(&[32, 64]).scalar())?;
    let (pointer, structure) = if op.op() == Op::ArrayLength {
        (op.value(2)?, op.value(2)?.pointee()?)
    } else {
        (op.value(3)?.is_declared_by(Op::TypeUntypedPointerKHR)?, op.type_named_by(2)?)
    };
    let last = types::member_count(structure.is_declared_by(Op::TypeStruct)?.ty).saturating_sub(1);
    structure.expect(
        types::member(structure.ty, last).is_some_and(|ty| ty.op() == Op::TypeRuntimeArray),
        "a struct that ends in a runtime array",
    )?;
    let member = pointer.operand + 1;
    op.require(
        op.word(member) == last,
        OPERAND_VALUE,
        format_args!("measures the last member, {last}, not {}", op.word(member)),
    )
    .map_err(|fault| fault.on_operand(member))?;
    let is_uniform_block =
        op.module.is_vulkan() && pointer.class() == S::Uniform && structure.ty.has_decoration(Decoration::Block);
    op.require(!is_uniform_block, STORAGE_CLASS, "cannot measure an array in a uniform block")
        .cite(standalone!("OpArrayLength-11805"))
}

fn comparison(op: Instruction<'_>) -> Checked {
    op.output()?.is(if op.op() == Op::PtrDiff { INT } else { BOOL }.scalar())?;
    let (left, right) = (op.value(2)?.is(POINTER)?, op.value(3)?.is(POINTER)?);
    let is_untyped = op.op() != Op::PtrDiff && [left, right].iter().any(|side| side.op() == Op::TypeUntypedPointerKHR);
    if is_untyped {
        right.points_into(&[left.class()])?
    } else {
        right.equals(left)?
    };
    // What logical addressing allows is checked for every instruction that takes a pointer.
    let is_address = left.class() == S::PhysicalStorageBuffer;
    op.require(
        !is_address,
        LOGICAL_POINTER,
        "cannot compare pointers into `PhysicalStorageBuffer`: convert them to integers",
    )
}
