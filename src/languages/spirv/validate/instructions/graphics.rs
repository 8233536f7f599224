//! Derivatives, and the output of geometry shaders.

use super::vocabulary::*;
use crate::languages::spirv::grammar::ExecutionMode;
use crate::languages::spirv::rules::EXECUTION_MODE;

const HAVE_DERIVATIVES: [ExecutionModel; 4] =
    [ExecutionModel::Fragment, ExecutionModel::GLCompute, ExecutionModel::MeshEXT, ExecutionModel::TaskEXT];

fn is_derivative(op: Instruction<'_>) -> bool {
    (Op::DPdx.0..=Op::FwidthCoarse.0).contains(&op.op().0)
}

pub fn check(op: Instruction<'_>) -> Checked {
    if is_derivative(op) {
        let has_halves = op.module.has_extension(Extension::SPV_AMD_gpu_shader_half_float);
        let result = op.output()?.is(FLOAT.bits(if has_halves { &[16, 32] } else { &[32] }))?;
        op.input(0)?.equals(result.expect(result.component()?.ty.operand_count() == 2, "of IEEE floats")?)?;
    } else if matches!(op.op(), Op::EmitStreamVertex | Op::EndStreamPrimitive) {
        op.input(0)?.is(INT.scalar())?.is_constant()?;
    }
    Ok(())
}

pub fn check_reached(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    if matches!(op.op(), Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive) {
        op.runs_only_in(entry, &[ExecutionModel::Geometry], "")?;
    } else if is_derivative(op) {
        op.runs_only_in(entry, &HAVE_DERIVATIVES, "")?;
        let groups = [ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR];
        let needs_groups = entry.model != ExecutionModel::Fragment
            && op.module.has_extension(Extension::SPV_KHR_compute_shader_derivatives);
        if needs_groups && groups.iter().all(|mode| entry.mode(op.module, *mode).is_none()) {
            return Err(op.fault(
                EXECUTION_MODE,
                format_args!("needs the entry point `{}` to have {}", entry.name, one_of(groups)),
            ));
        }
    }
    Ok(())
}
