//! Atomic operations.

use super::semantics;
use super::vocabulary::*;

const IN_VULKAN: [StorageClass; 6] = [
    StorageClass::Uniform,
    StorageClass::StorageBuffer,
    StorageClass::Workgroup,
    StorageClass::Image,
    StorageClass::PhysicalStorageBuffer,
    StorageClass::TaskPayloadWorkgroupEXT,
];
/// OpenCL 1.2 lacks the last.
const IN_OPENCL: [StorageClass; 4] =
    [StorageClass::Function, StorageClass::Workgroup, StorageClass::CrossWorkgroup, StorageClass::Generic];
/// A shader lacks the last.
const ANYWHERE: [StorageClass; 10] = [
    StorageClass::Uniform,
    StorageClass::StorageBuffer,
    StorageClass::Workgroup,
    StorageClass::Image,
    StorageClass::PhysicalStorageBuffer,
    StorageClass::TaskPayloadWorkgroupEXT,
    StorageClass::CrossWorkgroup,
    StorageClass::Generic,
    StorageClass::AtomicCounter,
    StorageClass::Function,
];

pub fn check(op: Instruction<'_>) -> Checked {
    let data = match op.op() {
        Op::AtomicLoad => op.output()?.is(NUMBER.scalar())?,
        Op::AtomicStore => op.input(3)?.is(NUMBER.scalar())?,
        Op::AtomicExchange => scalar_or_halves(op.output()?, NUMBER)?,
        Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => float_operation(op)?,
        Op::AtomicFlagTestAndSet => op.output()?.is(BOOL.scalar()).and_then(|_| flag(op))?,
        Op::AtomicFlagClear => flag(op)?,
        Op(opcode) if (Op::AtomicCompareExchange.0..=Op::AtomicXor.0).contains(&opcode) => {
            op.output()?.is(INT.scalar())?
        }
        _ => return Ok(()),
    };
    let pointer = op.input(0)?.is(POINTER)?;
    if pointer.op() == Op::TypePointer {
        pointer.pointee()?.equals(data)?;
    }
    if data.fits(INT.bits(&[64])) {
        op.needs(Capability::Int64Atomics, "for a 64-bit integer")?;
    }
    check_class(pointer)?;
    semantics::check(op, op.slot(1), true)?;
    let first_value = if matches!(op.op(), Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak) { 4 } else { 3 };
    op.inputs().skip(first_value).try_for_each(|value| value?.equals(data).map(drop))
}

fn flag(op: Instruction<'_>) -> Checked<Typed<'_>> {
    op.input(0)?.pointee()?.is(INT.bits(&[32]).scalar())
}

fn scalar_or_halves(result: Typed<'_>, want: Want) -> Checked<Typed<'_>> {
    if [2, 4].into_iter().any(|count| result.fits(FLOAT.bits(&[16]).vector_of(count))) {
        return result.at.needs(Capability::AtomicFloat16VectorNV, "for a vector").map(|()| result);
    }
    result.is(want.scalar())
}

fn float_operation(op: Instruction<'_>) -> Checked<Typed<'_>> {
    let result = scalar_or_halves(op.output()?, FLOAT)?;
    let capability = match (op.op(), result.width()) {
        _ if result.is_vector() || !op.module.has(Capability::Shader) => return Ok(result),
        (Op::AtomicFAddEXT, 16) => Capability::AtomicFloat16AddEXT,
        (Op::AtomicFAddEXT, 32) => Capability::AtomicFloat32AddEXT,
        (Op::AtomicFAddEXT, 64) => Capability::AtomicFloat64AddEXT,
        (_, 16) => Capability::AtomicFloat16MinMaxEXT,
        (_, 32) => Capability::AtomicFloat32MinMaxEXT,
        (_, 64) => Capability::AtomicFloat64MinMaxEXT,
        _ => return Ok(result),
    };
    op.needs(capability, format_args!("for a {}-bit float", result.width())).map(|()| result)
}

fn check_class(pointer: Typed<'_>) -> Checked {
    let (module, environment) = (pointer.at.module, pointer.at.module.environment());
    let is_shader = module.has(Capability::Shader);
    if is_shader && environment.is_vulkan() {
        pointer.points_into(&IN_VULKAN).cite(standalone!("None-04686"))?;
    }
    if environment.is_opencl() {
        pointer.points_into(&IN_OPENCL[..IN_OPENCL.len() - usize::from(environment.name == "opencl1.2")])?;
    }
    pointer.points_into(&ANYWHERE[..ANYWHERE.len() - usize::from(is_shader)]).map(drop)
}
