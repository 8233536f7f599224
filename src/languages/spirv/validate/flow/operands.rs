//! The operands of the instructions that steer control.

use super::graph::targets;
use crate::languages::spirv::grammar::{Capability, Enumerant, LoopControl, Op, StorageClass, Version};
use crate::languages::spirv::module::{Instruction, types};
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::structure::limits::SWITCH_CASES;
use crate::languages::spirv::validate::wording::{Details, fault, known, require};

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::Phi => phi(op),
        Op::Branch => label(op, 0),
        Op::BranchConditional => conditional(op),
        Op::Switch => switch(op),
        Op::SelectionMerge => label(op, 0).map_err(|mut fault| {
            (fault.place, fault.operand) = (op.function().unwrap_or(op).place(), None);
            fault.noting(op, "it is named here")
        }),
        Op::LoopMerge => loop_merge(op),
        Op::LifetimeStart | Op::LifetimeStop => lifetime(op),
        _ => Ok(()),
    }
}

fn label(op: Instruction<'_>, operand: usize) -> Checked {
    let target = known!(op.def(operand));
    let wrong = || fault!(BRANCH_OPERAND, op, "`{}` needs a label, but {target} is an `{}`", op.op(), target.op());
    require!(target.op() == Op::Label, wrong().on_operand(operand));
    Ok(())
}

fn found_type(value: Instruction<'_>) -> String {
    value.ty().map_or("no value".into(), |ty| format!("a {ty}"))
}

fn phi(op: Instruction<'_>) -> Checked {
    let (module, ty) = (op.module, known!(op.ty()));
    let is_allowed = match ty.op() {
        Op::TypeVoid => false,
        Op::TypeSampledImage => module.has(Capability::BindlessTextureNV),
        Op::TypeImage | Op::TypeSampler => module.has(Capability::BindlessTextureNV) || !module.has(Capability::Shader),
        _ => true,
    };
    require!(is_allowed, fault!(PHI_OPERANDS, op, "`OpPhi` cannot give an `{}`, which {ty} is", ty.op()).on_operand(0));
    for operand in (2..op.operand_count()).step_by(2) {
        let value = known!(op.def(operand));
        let differs = || fault!(PHI_OPERANDS, op, "{value} is {}, but {op} is a {ty}", found_type(value));
        require!(value.type_id() == op.type_id(), differs().on_operand(operand));
    }
    Ok(())
}

fn conditional(op: Instruction<'_>) -> Checked {
    let condition = known!(op.def(0));
    let wrong = || {
        fault!(
            BRANCH_OPERAND,
            op,
            "the condition must be a Boolean scalar, but {condition} is {}",
            found_type(condition)
        )
    };
    require!(condition.ty().is_some_and(|ty| ty.op() == Op::TypeBool), wrong().on_operand(0));
    require!(
        matches!(op.operand_count(), 3 | 5),
        fault!(BRANCH_OPERAND, op, "a branch has two weights or none, not {}", op.operand_count() - 3)
    );
    targets(op).try_for_each(|operand| label(op, operand))?;
    let same = || {
        fault!(BRANCH_OPERAND, op, "since SPIR-V 1.6, the two targets of a branch must differ")
            .advising("use `OpBranch`")
    };
    require!(op.id(1) != op.id(2) || op.module.version() < Version::V1_6, same());
    Ok(())
}

fn switch(op: Instruction<'_>) -> Checked {
    let selector = known!(op.def(0));
    let wrong = || {
        fault!(BRANCH_OPERAND, op, "the selector must be an integer scalar, but {selector} is {}", found_type(selector))
    };
    require!(selector.ty().is_some_and(|ty| ty.op() == Op::TypeInt), wrong().on_operand(0));
    let cases = (op.operand_count() - 2) / 2;
    require!(
        cases <= SWITCH_CASES,
        fault!(UNIVERSAL_LIMIT, op, "this switch has {cases} cases, but the limit is {SWITCH_CASES}")
    );
    targets(op).try_for_each(|operand| label(op, operand))
}

fn loop_merge(op: Instruction<'_>) -> Checked {
    label(op, 0)?;
    label(op, 1)?;
    let merge = known!(op.def(0));
    require!(
        op.block() != Some(merge),
        fault!(BRANCH_OPERAND, op, "{merge} cannot be its own merge block").on_operand(0)
    );
    require!(
        op.id(0) != op.id(1),
        fault!(BRANCH_OPERAND, op, "{merge} cannot be both the merge block and the continue target").on_operand(1)
    );
    let control = op.get::<LoopControl>(2);
    for other in [LoopControl::Unroll, LoopControl::PeelCount, LoopControl::PartialCount] {
        let clash = || fault!(BRANCH_OPERAND, op, "`DontUnroll` contradicts `{other}`").on_operand(2);
        require!(!control.has(LoopControl::DontUnroll) || !control.has(other), clash());
    }
    let earlier = [LoopControl::DependencyLength, LoopControl::MinIterations, LoopControl::MaxIterations];
    let multiple = 3 + earlier.into_iter().filter(|&bit| control.has(bit)).count();
    let zero = || fault!(BRANCH_OPERAND, op, "`IterationMultiple` must be above 0").on_operand(multiple);
    require!(!control.has(LoopControl::IterationMultiple) || op.word(multiple) != 0, zero());
    Ok(())
}

fn lifetime(op: Instruction<'_>) -> Checked {
    let (opcode, pointer) = (op.op(), known!(op.def(0)));
    let wrong =
        || fault!(ID_KIND, op, "`{opcode}` needs a pointer into `Function`, but {pointer} is {}", found_type(pointer));
    require!(types::class_of(pointer) == Some(StorageClass::Function), wrong().on_operand(0));
    let sized = || fault!(MISSING_CAPABILITY, op, "a size other than 0 in `{opcode}` needs the capability `Addresses`");
    require!(op.word(1) == 0 || op.module.has(Capability::Addresses), sized().on_operand(1));
    Ok(())
}
