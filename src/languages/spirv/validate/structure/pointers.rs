//! What logical addressing lets a module do with a pointer.

use crate::languages::spirv::grammar::{AddressingModel, Capability, Class, Enumerant, Kind, Op, StorageClass};
use crate::languages::spirv::module::{Instruction, Module, types};
use crate::languages::spirv::validate::wording::{Details, fault, known, require};
use crate::languages::spirv::validate::{Checked, Diagnostic};

pub fn has_logical_addressing(module: &Module<'_>) -> bool {
    matches!(module.addressing_model(), Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64))
}

/// The storage class of a value that is a logical pointer.
pub fn logical_class(value: Instruction<'_>) -> Option<StorageClass> {
    types::class_of(value).filter(|&class| class != StorageClass::PhysicalStorageBuffer)
}

/// The capability that lets pointers into a class be chosen at run time.
fn variable_pointers(class: StorageClass) -> Option<Capability> {
    match class {
        StorageClass::StorageBuffer => Some(Capability::VariablePointersStorageBuffer),
        StorageClass::Workgroup => Some(Capability::VariablePointers),
        _ => None,
    }
}

/// `deed` starts a sentence that says what cannot be done.
pub fn needs_variable_pointers(op: Instruction<'_>, class: StorageClass, deed: impl Fn() -> String) -> Checked {
    let Some(capability) = variable_pointers(class) else {
        return Err(fault!(LOGICAL_POINTER, op, "{} under logical addressing, as it points into `{class}`", deed()));
    };
    let fault = || fault!(LOGICAL_POINTER, op, "{} without the capability `{capability}`", deed());
    require!(op.module.has(capability), Box::new(Diagnostic { missing_capability: Some(capability), ..*fault() }));
    Ok(())
}

pub fn check(op: Instruction<'_>) -> Checked {
    if !has_logical_addressing(op.module) {
        return Ok(());
    }
    let opcode = op.op();
    let mut operands = op.references().filter(|&(operand, _)| op.kind(operand) == Some(Kind::IdRef));
    let pointer = |(operand, id)| op.module.def(id).and_then(|value| Some((operand, value, logical_class(value)?)));
    if !takes_pointers(opcode)
        && let Some((operand, pointer, class)) = operands.find_map(pointer)
    {
        let deed = || format!("`{opcode}` cannot take the pointer {pointer}");
        let takes_variable_pointers =
            matches!(opcode, Op::ReturnValue | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff | Op::Variable);
        require!(
            takes_variable_pointers || chooses_pointer(opcode),
            fault!(LOGICAL_POINTER, op, "{} under logical addressing", deed()).on_operand(operand)
        );
        needs_variable_pointers(op, class, deed).map_err(|fault| fault.on_operand(operand))?;
    }
    let class = known!(logical_class(op).filter(|_| !makes_pointers(opcode)));
    let deed = || format!("`{opcode}` cannot give the pointer {op}");
    let gives_variable_pointers = matches!(opcode, Op::Function | Op::FunctionCall | Op::Load | Op::ConstantNull);
    require!(
        gives_variable_pointers || chooses_pointer(opcode),
        fault!(LOGICAL_POINTER, op, "{} under logical addressing", deed())
    );
    needs_variable_pointers(op, class, deed)
}

pub fn check_argument(call: Instruction<'_>, argument: Instruction<'_>) -> Checked {
    use StorageClass as S;
    let class = known!(logical_class(argument).filter(|_| has_logical_addressing(call.module)));
    match class {
        S::UniformConstant => return Ok(()),
        S::StorageBuffer => return needs_variable_pointers(call, class, || format!("{argument} cannot be passed")),
        S::Function | S::Private | S::Workgroup | S::AtomicCounter | S::TileImageEXT | S::ShaderRecordBufferKHR => {}
        _ => return Err(fault!(LOGICAL_POINTER, call, "{argument} cannot be passed, as it points into `{class}`")),
    }
    if argument.op().is_variable() || argument.op() == Op::FunctionParameter {
        return Ok(());
    }
    needs_variable_pointers(call, class, || {
        format!("{argument} is not a whole variable or parameter, so it cannot be passed")
    })
}

fn chooses_pointer(opcode: Op) -> bool {
    matches!(opcode, Op::Select | Op::Phi | Op::PtrAccessChain | Op::UntypedPtrAccessChainKHR)
}

/// Instructions that take a pointer and give one into the same object.
fn derives_pointer(opcode: Op) -> bool {
    matches!(
        opcode,
        Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
            | Op::RawAccessChainNV
            | Op::ImageTexelPointer
            | Op::UntypedImageTexelPointerEXT
            | Op::BufferPointerEXT
            | Op::CopyObject
    )
}

fn makes_pointers(opcode: Op) -> bool {
    derives_pointer(opcode)
        || opcode.is_variable()
        || matches!(
            opcode,
            Op::FunctionParameter | Op::Undef | Op::ConstantFunctionPointerINTEL | Op::AllocateNodePayloadsAMDX
        )
}

fn takes_pointers(opcode: Op) -> bool {
    /// Families that work on a ray query, a hit object, a payload or memory in place.
    const FAMILIES: [&str; 13] = [
        "OpAtomic",
        "OpRayQuery",
        "OpHitObject",
        "OpReorderThread",
        "OpTraceRay",
        "OpTraceMotion",
        "OpCooperativeMatrixLoad",
        "OpCooperativeMatrixStore",
        "OpCooperativeVector",
        "OpPredicated",
        "OpEnqueueNodePayloads",
        "OpNodePayload",
        "OpIsNodePayload",
    ];
    let is_in_family = || {
        let is_special = |class| matches!(class, Class::Atomic | Class::Reserved | Class::Memory);
        opcode.entry().is_some_and(|entry| {
            is_special(entry.class) && FAMILIES.iter().any(|family| entry.name.starts_with(family))
        })
    };
    derives_pointer(opcode)
        || matches!(
            opcode,
            Op::Load | Op::Store | Op::CopyMemory | Op::CopyMemorySized | Op::ArrayLength | Op::UntypedArrayLengthKHR
        )
        || matches!(
            opcode,
            Op::FunctionCall
                | Op::ExtInst
                | Op::ExecuteCallableKHR
                | Op::EmitMeshTasksEXT
                | Op::FinishWritingNodePayloadAMDX
        )
        || matches!(opcode, Op::Name | Op::EntryPoint | Op::GraphEntryPointARM)
        || opcode.is_decoration()
        || is_in_family()
}
