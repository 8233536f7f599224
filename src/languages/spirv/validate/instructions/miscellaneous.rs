//! Clocks, assumptions, aborts, helper invocations and interlocks.

use super::composites::matches_logically;
use super::scopes;
use super::vocabulary::*;
use crate::languages::spirv::grammar::{ExecutionMode, Scope};
use crate::languages::spirv::rules::EXECUTION_MODE;

const INTERLOCKS: [ExecutionMode; 6] = [
    ExecutionMode::PixelInterlockOrderedEXT,
    ExecutionMode::PixelInterlockUnorderedEXT,
    ExecutionMode::SampleInterlockOrderedEXT,
    ExecutionMode::SampleInterlockUnorderedEXT,
    ExecutionMode::ShadingRateInterlockOrderedEXT,
    ExecutionMode::ShadingRateInterlockUnorderedEXT,
];

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::IsHelperInvocationEXT => op.output()?.is(BOOL.scalar()).map(drop),
        Op::AssumeTrueKHR => op.input(0)?.is(BOOL.scalar()).map(drop),
        Op::ExpectKHR => {
            let result = op.output()?;
            result.expect(result.fits(BOOL) || result.fits(INT), "a scalar or vector of booleans or integers")?;
            op.inputs().try_for_each(|input| input?.equals(result).map(drop))
        }
        Op::ReadClockKHR => clock(op),
        Op::AbortKHR => {
            let (declared, message) = (op.type_named_by(0)?, op.value(1)?);
            if matches_logically(message.ty, declared.ty) { Ok(()) } else { message.equals(declared).map(drop) }
        }
        _ => Ok(()),
    }
}

fn clock(op: Instruction<'_>) -> Checked {
    let environment = op.module.environment();
    let scopes: &[Scope] = if environment.is_vulkan() {
        &[Scope::Subgroup, Scope::Device]
    } else {
        &[Scope::Subgroup, Scope::Workgroup, Scope::Device]
    };
    if let Some(scope) = scopes::valid(op, 2)?
        .filter(|scope| (environment.is_vulkan() || environment.is_opencl()) && !scopes.contains(scope))
    {
        let predicate = format_args!("has a clock for {}, but none for `{scope}`", one_of(scopes));
        return Err(op.fault(SCOPE, predicate).on_operand(2).citing(standalone!("OpReadClockKHR-04652")));
    }
    let result = op.output()?;
    let has_64_bits = result.fits(UINT.bits(&[64]).scalar()) || result.fits(UINT.bits(&[32]).vector_of(2));
    result.expect(has_64_bits, "a 64-bit unsigned integer, or a vector of two 32-bit ones").map(drop)
}

pub fn check_reached(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    match op.op() {
        Op::DemoteToHelperInvocation | Op::IsHelperInvocationEXT => {
            op.runs_only_in(entry, &[ExecutionModel::Fragment], "")
        }
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {
            op.runs_only_in(entry, &[ExecutionModel::Fragment], "")?;
            let has_mode = INTERLOCKS.iter().any(|&mode| entry.mode(op.module, mode).is_some());
            op.require(
                has_mode,
                EXECUTION_MODE,
                format_args!("needs `{}` to have a mode such as `PixelInterlockOrderedEXT`", entry.name),
            )
        }
        _ => Ok(()),
    }
}
