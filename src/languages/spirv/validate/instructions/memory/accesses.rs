//! Loads, stores and copies.

use super::super::declarations::is_negative;
use super::super::vocabulary::{StorageClass as S, *};
use super::variables::small_storage;
use super::{heap, operands, origin, pointer, typed_pointee, untyped_origin};
use crate::languages::spirv::grammar::{BuiltIn, Decoration, MemoryAccess};

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::Load => load(op),
        Op::Store => store(op),
        Op::CopyMemory | Op::CopyMemorySized => copy(op),
        Op::PredicatedLoadINTEL => {
            let result = op.output()?.is(NUMBER)?;
            op.value(4)?.equals(result)?;
            operands::check(op, None, Some(predicated(op, 2, result, 3)?))
        }
        Op::PredicatedStoreINTEL => operands::check(op, Some(predicated(op, 0, op.value(1)?.is(NUMBER)?, 2)?), None),
        _ => Ok(()),
    }
}

/// The pointer in an operand, which points to `data` unless it is untyped.
fn pointer_to<'m>(op: Instruction<'m>, operand: usize, data: Typed<'m>) -> Checked<Typed<'m>> {
    let pointer = pointer(op, operand)?;
    typed_pointee(pointer)?.map(|pointee| data.equals(pointee)).transpose()?;
    Ok(pointer)
}

fn predicated<'m>(op: Instruction<'m>, operand: usize, data: Typed<'m>, predicate: usize) -> Checked<Typed<'m>> {
    op.value(predicate)?.is(BOOL.scalar())?;
    let is_volatile = operands::masks(op).any(|mask| op.get::<MemoryAccess>(mask).has(MemoryAccess::Volatile));
    op.require(!is_volatile, MEMORY_OPERANDS, "cannot be `Volatile`")?;
    pointer_to(op, operand, data)
}

fn load(op: Instruction<'_>) -> Checked {
    let result = op.output()?;
    let pointer = pointer_to(op, 2, result)?;
    result.expect(!Makeup::of(result.ty).has(Makeup::RUNTIME_ARRAY), "of a fixed size")?;
    operands::check(op, None, Some(pointer))?;
    if !matches!(result.op(), Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeMatrix | Op::TypePointer) {
        result.is_computable()?;
    }
    let (needed, vuid) = match result.op() {
        _ if !op.module.is_vulkan() || pointer.op() == Op::TypePointer => return Ok(()),
        Op::TypeSampler => (BuiltIn::SamplerHeapEXT, standalone!("Result-11336")),
        Op::TypeImage => (BuiltIn::ResourceHeapEXT, standalone!("Result-11337")),
        Op::TypeAccelerationStructureKHR => (BuiltIn::ResourceHeapEXT, standalone!("Result-11339")),
        _ => return Ok(()),
    };
    let variable = untyped_origin(op.judged(op.def(2))?);
    let is_bound = variable.has_decoration(Decoration::DescriptorSet) || variable.has_decoration(Decoration::Binding);
    let is_right = is_bound || heap(variable).is_none_or(|heap| heap == needed);
    op.require(
        is_right,
        OPERAND_VALUE,
        format_args!("must take an `{}` from the `{needed}`, which {variable} is not", result.op()),
    )
    .cite(vuid)
}

fn store(op: Instruction<'_>) -> Checked {
    let object = op.value(1)?;
    object.expect(object.op() != Op::TypeVoid && object.op().is_type(), "a value")?;
    let (pointer, target) = (pointer_to(op, 0, object)?, op.judged(op.def(0))?);
    let class = pointer.class();
    let is_read_only = matches!(class, S::UniformConstant | S::Input | S::PushConstant | S::ShaderRecordBufferKHR);
    op.require(!is_read_only, STORAGE_CLASS, format_args!("cannot write through {target}, as `{class}` is read-only"))
        .map_err(|fault| fault.on_operand(0))?;
    if op.module.is_vulkan() && class == S::Uniform {
        let variable = origin(target, |it| {
            it.def(2).filter(|_| {
                it.op() == Op::CopyObject || it.op().is_access_chain() && !it.op().is_untyped_access_chain()
            })
        });
        let content =
            types::pointee_of(variable).and_then(types::without_array).filter(|_| variable.op() == Op::Variable);
        let is_uniform_block = content.is_some_and(|ty| ty.has_decoration(Decoration::Block));
        op.require(
            !is_uniform_block,
            STORAGE_CLASS,
            format_args!("cannot write to {variable}, which is a uniform block"),
        )
        .cite(standalone!("Uniform-06925"))?;
    }
    operands::check(op, Some(pointer), None)?;
    let is_storable = !op.module.is_vulkan() || !object.holds(Makeup::HANDLE);
    object
        .expect(is_storable, "free of images, samplers and acceleration structures")
        .cite(standalone!("OpTypeImage-06924"))
        .map(drop)
}

fn copy(op: Instruction<'_>) -> Checked {
    let (target, source) = (op.value(0)?.is(POINTER)?, op.value(1)?.is(POINTER)?);
    let (written, read) = (typed_pointee(target)?, typed_pointee(source)?);
    if op.op() == Op::CopyMemorySized {
        size(op, target.class(), source.class())?;
    } else {
        for data in written.into_iter().chain(read) {
            data.expect(data.op() != Op::TypeVoid, "a type that has values")?;
        }
        match (written, read) {
            (Some(written), Some(read)) => _ = read.equals(written)?,
            (None, None) => {
                return Err(op.fault(OPERAND_TYPE, "needs one of its pointers to be typed: use `OpCopyMemorySized`"));
            }
            _ => {}
        }
    }
    operands::check(op, Some(target), Some(source))?;
    written.map_or(Ok(()), |written| written.is_computable().map(drop))
}

fn size(op: Instruction<'_>, target: S, source: S) -> Checked {
    let (module, size) = (op.module, op.value(2)?.is(INT.scalar())?);
    op.require(size.constant() != Some(0) && !is_negative(size), OPERAND_VALUE, "needs a size above 0")
        .map_err(|fault| fault.on_operand(2))?;
    let Some(bytes) = size.constant().filter(|_| size.width() == 32 && module.has(Capability::Shader)) else {
        return Ok(());
    };
    let reaches = |class, width| small_storage(class, width).is_some_and(|capability| module.has(capability));
    let by_bytes = module.has(Capability::Int8) || reaches(target, 8) && reaches(source, 8);
    let has_halves = |class| reaches(class, 16) || reaches(class, 8) && class != S::Workgroup;
    let by_halves = module.has(Capability::Int16) || has_halves(target) && target != S::Input && has_halves(source);
    let unit = if by_bytes {
        1
    } else if by_halves {
        2
    } else {
        4
    };
    let predicate = format_args!(
        "needs a multiple of {unit} bytes, not {bytes}, without a capability for narrower access to both classes"
    );
    op.require(bytes % unit == 0, OPERAND_VALUE, predicate)
        .map_err(|fault| fault.on_operand(2).citing("VUID-RuntimeSpirv-Size-11165"))
}
