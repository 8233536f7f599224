//! The extended instruction sets.

mod debug_info;
mod debug_lines;
mod glsl;
mod graph_debug_info;
mod opencl;
mod reflection;

pub use debug_lines::{check_whole, has_source_text};

use super::vocabulary::*;
use crate::languages::spirv::grammar::{FPEncoding, Glsl, Kind};

pub fn check(op: Instruction<'_>) -> Checked {
    match op.extended_set().and_then(|set| set.instructions) {
        Some(Kind::Glsl) => has_only_ieee_floats(op).and_then(|()| glsl::check(op)),
        Some(Kind::OpenCl) => has_only_ieee_floats(op).and_then(|()| opencl::check(op)),
        Some(Kind::OpenClDebugInfo | Kind::ShaderDebugInfo) => gives_nothing(op).and_then(|()| debug_info::check(op)),
        Some(Kind::GraphDebugInfo) => gives_nothing(op).and_then(|()| graph_debug_info::check(op)),
        Some(Kind::ClspvReflection) => reflection::check(op),
        _ => Ok(()),
    }
}

pub fn check_reached(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    match op.extended() {
        Some(Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset) => {
            op.runs_only_in(entry, &[ExecutionModel::Fragment], "")
        }
        _ => Ok(()),
    }
}

fn gives_nothing(op: Instruction<'_>) -> Checked {
    op.output()?.is_declared_by(Op::TypeVoid).map(drop)
}

fn has_only_ieee_floats(op: Instruction<'_>) -> Checked {
    let values = (op.slot(0)..op.operand_count()).filter(|operand| op.kind(*operand).is_some_and(Kind::is_reference));
    for ty in std::iter::once(op.output()).chain(values.map(|operand| op.value(operand))) {
        let ty = ty?;
        let scalar = ty.component()?.ty;
        let is_other = ty.fits(FLOAT.or_cooperative())
            && scalar.operand_count() > 2
            && matches!(scalar.get(2), FPEncoding::BFloat16KHR | FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT);
        ty.expect(!is_other, "neither bfloat16 nor an 8-bit float")?;
    }
    Ok(())
}

/// The result is of `want`, and every input is of the same type.
fn componentwise(op: Instruction<'_>, want: Want) -> Checked {
    let result = op.output()?.is(want)?;
    op.inputs().try_for_each(|input| input?.equals(result).map(drop))
}

/// The number after the last dot in the name of an instruction's set.
fn set_version(op: Instruction<'_>) -> Option<u32> {
    op.def(2)?.string(1).rsplit('.').next()?.parse().ok()
}

/// Says what an operand that describes something must name.
fn refers_to(op: Instruction<'_>, operand: usize, holds: bool, needed: impl std::fmt::Display) -> Checked {
    if holds {
        return Ok(());
    }
    let (place, found) = (op.operand_name(operand), op.judged(op.def(operand))?);
    let kind = found.extended_entry().map_or_else(|| found.op().to_string(), |entry| entry.name.into());
    Err(op
        .fault(OPERAND_VALUE, format_args!("needs its {place} to be {needed}, but {found} comes from `{kind}`"))
        .on_operand(operand))
}

fn is_from(op: Instruction<'_>, operand: usize, opcode: Op) -> bool {
    op.def(operand).is_some_and(|definition| definition.op() == opcode)
}

fn comes_from(op: Instruction<'_>, operand: usize, opcode: Op) -> Checked {
    refers_to(op, operand, is_from(op, operand, opcode), format_args!("an `{opcode}`"))
}

fn has_type(op: Instruction<'_>, operand: usize, want: Want) -> bool {
    op.def(operand).and_then(Instruction::ty).is_some_and(|ty| want.admits(ty))
}

const WORD: Want = UINT.bits(&[32]).scalar();

/// Non-semantic sets have no literals, and name a constant in place of each.
fn is_word(op: Instruction<'_>, operand: usize) -> Checked {
    refers_to(
        op,
        operand,
        is_from(op, operand, Op::Constant) && has_type(op, operand, WORD),
        "an `OpConstant` of `u32`",
    )
}
