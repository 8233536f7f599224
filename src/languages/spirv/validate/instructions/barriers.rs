//! Control and memory barriers.

use super::vocabulary::*;
use super::{scopes, semantics};

const HAD_BARRIERS_FIRST: [ExecutionModel; 5] = [
    ExecutionModel::TessellationControl,
    ExecutionModel::GLCompute,
    ExecutionModel::Kernel,
    ExecutionModel::TaskNV,
    ExecutionModel::MeshNV,
];

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => {
            scopes::execution(op, 0)?;
            semantics::check(op, 1, false)
        }
        Op::MemoryBarrier => semantics::check(op, 0, false),
        Op::NamedBarrierInitialize => {
            op.output()?.is_declared_by(Op::TypeNamedBarrier)?;
            op.input(0)?.is(INT.bits(&[32]).scalar()).map(drop)
        }
        Op::MemoryNamedBarrier => {
            op.input(0)?.is_declared_by(Op::TypeNamedBarrier)?;
            semantics::check(op, 1, false)
        }
        _ => Ok(()),
    }
}

pub fn check_reached(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    match op.op() {
        Op::ControlBarrier if op.module.version() < Version::V1_3 => {
            op.runs_only_in(entry, &HAD_BARRIERS_FIRST, " before SPIR-V 1.3")
        }
        Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => op
            .runs_only_in(entry, &[ExecutionModel::GLCompute, ExecutionModel::Kernel], "")
            .cite(standalone!("SplitBarrierEXT-13552")),
        _ => Ok(()),
    }
}
