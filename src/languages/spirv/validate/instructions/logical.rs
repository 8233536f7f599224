//! Comparisons, logic and selection.

use super::vocabulary::*;
use crate::languages::spirv::grammar::AddressingModel;

pub fn check(op: Instruction<'_>) -> Checked {
    let is_among = |first: Op, last: Op| (first.0..=last.0).contains(&op.opcode().0);
    match op.opcode() {
        Op::Any | Op::All => {
            op.output()?.is(BOOL.scalar())?;
            op.input(0)?.is(BOOL.vector())?;
        }
        Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal | Op::SignBitSet => _ = tested(op, 0, FLOAT)?,
        _ if is_among(Op::LessOrGreater, Op::Unordered) || is_among(Op::FOrdEqual, Op::FUnordGreaterThanEqual) => {
            op.input(1)?.equals(tested(op, 0, FLOAT)?)?;
        }
        _ if is_among(Op::IEqual, Op::SLessThanEqual) => {
            let left = tested(op, 0, INT)?;
            tested(op, 1, INT)?.has_same_width_as(left)?;
        }
        Op::LogicalEqual | Op::LogicalNotEqual | Op::LogicalOr | Op::LogicalAnd | Op::LogicalNot => {
            let result = op.output()?.is(BOOL)?;
            op.inputs().try_for_each(|input| input?.equals(result).map(drop))?;
        }
        Op::Select => select(op)?,
        _ => {}
    }
    Ok(())
}

/// An input of which each component gives one boolean of the result.
fn tested(op: Instruction<'_>, input: usize, want: Want) -> Checked<Typed<'_>> {
    let result = op.output()?.is(BOOL)?;
    op.input(input)?.is(want)?.has_same_count_as(result)
}

fn select(op: Instruction<'_>) -> Checked {
    let (module, result) = (op.module, op.output()?);
    let takes_composites = module.version() >= Version::V1_4;
    match result.op() {
        Op::TypePointer | Op::TypeUntypedPointerKHR if module.addressing_model() == Some(AddressingModel::Logical) => {
            op.needs(Capability::VariablePointersStorageBuffer, "to choose between logical pointers")?;
        }
        Op::TypeSampledImage | Op::TypeImage | Op::TypeSampler => {
            op.needs(Capability::BindlessTextureNV, "to choose between images or samplers")?;
        }
        Op::TypeArray | Op::TypeMatrix | Op::TypeStruct => {
            result.expect(takes_composites, "a scalar, a vector or a pointer before SPIR-V 1.4")?;
        }
        _ => {
            _ = result.expect(
                result.fits(PRIMITIVE) || result.fits(POINTER) || result.is_vector(),
                "a scalar, a composite or a pointer",
            )?
        }
    }
    let condition = op.input(0)?.is(BOOL)?;
    if condition.is_vector() || !takes_composites {
        condition.has_count(if result.is_vector() { result.count() } else { 1 }, format_args!("to suit {result}"))?;
    }
    op.input(1)?.equals(result)?;
    op.input(2)?.equals(result).map(drop)
}
