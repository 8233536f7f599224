//! Types that only a few instructions can work on: function types, types for storage alone, and encoded floats.

use super::vocabulary::*;
use crate::languages::spirv::grammar::{FPEncoding, Kind};
use crate::languages::spirv::rules::ID_KIND;

pub fn check(op: Instruction<'_>) -> Checked {
    let only_moves = matches!(
        op.op(),
        Op::Decorate | Op::DecorateId | Op::CopyObject | Op::Store | Op::FConvert | Op::UConvert | Op::SConvert
    );
    let has_narrow_numbers = op.module.has_narrow_numbers();
    for (operand, used) in op.references().filter_map(|(operand, id)| Some((operand, op.module.def(id)?))) {
        if used.op() == Op::TypeFunction && !takes_function_types(op) {
            return Err(op
                .fault(ID_KIND, format_args!("cannot use {used}: a function type is only for `OpFunction`"))
                .on_operand(operand));
        }
        if has_narrow_numbers
            && !only_moves
            && used.ty().is_some_and(|ty| !types::is_pointer(ty))
            && op.kind(operand) != Some(Kind::IdResultType)
        {
            op.value(operand)?.is_computable()?;
        }
    }
    if has_narrow_numbers { encoded_floats(op) } else { Ok(()) }
}

fn takes_function_types(op: Instruction<'_>) -> bool {
    let is_function_pointer = op.op() == Op::TypePointer && op.module.has(Capability::FunctionPointersINTEL);
    matches!(op.op(), Op::Function | Op::AsmINTEL)
        || op.op().is_debug()
        || op.op().is_decoration()
        || op.is_non_semantic()
        || is_function_pointer
}

/// Floats in an encoding other than IEEE 754's can be converted and multiplied as matrices, and little else.
#[rustfmt::skip]
fn encoded_floats(op: Instruction<'_>) -> Checked {
    let operands = match op.op() {
        Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod | Op::FNegate | Op::FmaKHR | Op::Dot
        | Op::VectorTimesScalar | Op::MatrixTimesScalar | Op::VectorTimesMatrix | Op::MatrixTimesVector
        | Op::MatrixTimesMatrix | Op::OuterProduct | Op::DPdx | Op::DPdy | Op::Fwidth | Op::DPdxFine | Op::DPdyFine
        | Op::FwidthFine | Op::DPdxCoarse | Op::DPdyCoarse | Op::FwidthCoarse | Op::AtomicFAddEXT | Op::AtomicFMinEXT
        | Op::AtomicFMaxEXT | Op::AtomicLoad | Op::AtomicExchange | Op::GroupNonUniformRotateKHR
        | Op::GroupNonUniformBroadcast | Op::GroupNonUniformBroadcastFirst | Op::GroupNonUniformShuffle
        | Op::GroupNonUniformShuffleXor | Op::GroupNonUniformShuffleUp | Op::GroupNonUniformShuffleDown
        | Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap | Op::GroupNonUniformFAdd
        | Op::GroupNonUniformFMul | Op::GroupNonUniformFMin => &[0][..],
        Op::CooperativeMatrixMulAddNV => &[0, 2, 3, 4],
        Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal | Op::SignBitSet | Op::LessOrGreater | Op::Ordered
        | Op::Unordered | Op::FOrdEqual | Op::FUnordEqual | Op::FOrdNotEqual | Op::FUnordNotEqual | Op::FOrdLessThan
        | Op::FUnordLessThan | Op::FOrdGreaterThan | Op::FUnordGreaterThan | Op::FOrdLessThanEqual
        | Op::FUnordLessThanEqual | Op::FOrdGreaterThanEqual | Op::FUnordGreaterThanEqual => &[2],
        Op::AtomicStore | Op::GroupNonUniformAllEqual => &[3],
        _ => return Ok(()),
    };
    for &operand in operands {
        let whole = if operand == 0 { op.output()? } else { op.value(operand)? };
        let scalar = whole.component()?;
        let is_allowed = scalar.op() != Op::TypeFloat || scalar.ty.operand_count() == 2 || match op.op() {
            Op::Dot => scalar.ty.get::<FPEncoding>(2) == FPEncoding::BFloat16KHR,
            Op::AtomicStore => !whole.is_vector() && !whole.holds(Makeup::MICROSCALING),
            _ => false,
        };
        scalar.expect(is_allowed, "in the IEEE 754 encoding")?;
    }
    Ok(())
}
