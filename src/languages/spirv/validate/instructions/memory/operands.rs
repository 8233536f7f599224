//! The memory operands that follow a load, a store or a copy.

use super::super::scopes;
use super::super::vocabulary::{StorageClass as S, *};
use crate::languages::spirv::grammar::{Kind, MemoryAccess as Access};

const SHARED: [S; 7] =
    [S::Uniform, S::Workgroup, S::CrossWorkgroup, S::Generic, S::Image, S::StorageBuffer, S::PhysicalStorageBuffer];

/// The operands that hold a mask of memory operands.
pub fn masks(op: Instruction<'_>) -> impl Iterator<Item = usize> {
    (0..op.operand_count()).filter(move |&operand| op.kind(operand) == Some(Kind::MemoryAccess))
}

/// `written` and `read` are the pointers of the access. A copy has both, and may have a mask for each.
pub fn check(op: Instruction<'_>, written: Option<Typed<'_>>, read: Option<Typed<'_>>) -> Checked {
    let pointers = [written, read];
    let pointers = pointers.iter().flatten();
    match (masks(op).next(), masks(op).nth(1)) {
        (None, _) => pointers.copied().try_for_each(|pointer| check_alignment(op, pointer, None)),
        (Some(mask), None) => {
            pointers.copied().try_for_each(|pointer| check_mask(op, mask, pointer, written.is_some(), read.is_some()))
        }
        (Some(first), Some(second)) => {
            op.require(
                op.module.version() >= Version::V1_4,
                MEMORY_OPERANDS,
                "has two sets of memory operands only since SPIR-V 1.4",
            )?;
            pointers.copied().try_for_each(|pointer| {
                check_mask(op, first, pointer, true, false).and_then(|()| check_mask(op, second, pointer, false, true))
            })
        }
    }
}

fn check_mask(op: Instruction<'_>, operand: usize, pointer: Typed<'_>, writes: bool, reads: bool) -> Checked {
    let mask = op.get::<Access>(operand);
    let require = |holds, predicate: std::fmt::Arguments<'_>| {
        op.require(holds, MEMORY_OPERANDS, predicate).map_err(|fault| fault.on_operand(operand))
    };
    let mut parameter = operand + 1 + usize::from(mask.has(Access::Aligned));
    for (bit, applies, deed) in
        [(Access::MakePointerAvailable, writes, "write"), (Access::MakePointerVisible, reads, "read")]
    {
        if mask.has(bit) {
            require(applies, format_args!("cannot have `{bit}` here: it is for a {deed}"))?;
            require(mask.has(Access::NonPrivatePointer), format_args!("needs `NonPrivatePointer` along with `{bit}`"))?;
            scopes::memory(op, parameter)?;
            parameter += 1;
        }
    }
    let class = pointer.class();
    require(
        !mask.has(Access::NonPrivatePointer) || SHARED.contains(&class),
        format_args!("cannot have `NonPrivatePointer`, as no other invocation sees `{class}`"),
    )?;
    check_alignment(op, pointer, mask.has(Access::Aligned).then(|| op.word(operand + 1)))
}

fn check_alignment(op: Instruction<'_>, pointer: Typed<'_>, alignment: Option<u32>) -> Checked {
    let is_physical = pointer.class() == S::PhysicalStorageBuffer;
    let Some(alignment) = alignment else {
        return op
            .require(!is_physical, MEMORY_OPERANDS, "needs `Aligned` to reach `PhysicalStorageBuffer`")
            .cite(standalone!("PhysicalStorageBuffer64-04708"));
    };
    op.require(
        alignment.is_power_of_two(),
        MEMORY_OPERANDS,
        format_args!("needs a power of two for `Aligned`, not {alignment}"),
    )?;
    let data = if pointer.op() == Op::TypePointer { pointer.ty.def(2) } else { op.ty() };
    let bytes = |ty: Instruction<'_>| match ty.op() {
        Op::TypeInt | Op::TypeFloat => ty.word(1) / 8,
        _ => 8 * u32::from(types::is_pointer(ty)),
    };
    match data.filter(|_| is_physical).and_then(|data| types::find_within(data, |part| bytes(part) > alignment)) {
        Some(wide) => {
            let predicate = format_args!("is aligned to {alignment}, but {wide} needs {}", bytes(wide));
            Err(op.fault(MEMORY_OPERANDS, predicate).citing(standalone!("PhysicalStorageBuffer64-06314")))
        }
        None => Ok(()),
    }
}
