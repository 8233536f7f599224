//! Each id is defined once, before its uses, and is of the kind that they need.

use crate::base::diagnostic::shared;
use crate::languages::spirv::grammar::{DebugInfo, Kind, Op, OpenClDebugInfo};
use crate::languages::spirv::module::{Id, Instruction, Place, types};
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, require};
use crate::languages::spirv::validate::{Checked, Diagnostic};

/// A use of an id whose definition, if it has one, lies in a function that is not in view.
#[derive(Clone, Copy)]
pub struct Stranger {
    pub place: Place,
    pub operand: usize,
}

/// Returns whether every id that the instruction uses is sound, so that its meaning can be judged.
pub fn check(op: Instruction<'_>, found: &mut Diagnostics, strangers: &mut Vec<Stranger>) -> bool {
    if let Some(other) = op.module.declaration(op.result()).filter(|&other| other != op) {
        found.add(if other.comes_before(op) { duplicate(op, other) } else { duplicate(other, op) });
    }
    let mut is_sound = true;
    for (operand, id) in op.references() {
        is_sound &= match op.module.declaration(id) {
            Some(definition) => found.keep(check_use(op, operand, definition)) && is_usable(op, definition),
            None => {
                strangers.push(Stranger { place: op.place(), operand });
                false
            }
        };
    }
    if op.op() == Op::ExtInstWithForwardRefsKHR {
        is_sound &= found.keep(check_forward_refs(op));
    }
    is_sound
}

/// A type that comes later can only be a pointer: anything else could make a type hold itself.
fn is_usable(user: Instruction<'_>, definition: Instruction<'_>) -> bool {
    !definition.is_faulty() && (definition.comes_before(user) || !user.op().is_type() || types::is_pointer(definition))
}

pub fn duplicate(again: Instruction<'_>, first: Instruction<'_>) -> Box<Diagnostic> {
    let diagnostic = Box::new(Diagnostic::new(shared::DUPLICATE_NAME, again, format!("{again} is defined twice")));
    diagnostic.on_operand(usize::from(again.type_id() != Id::NONE)).noting(first, "it is first defined here")
}

fn check_use(user: Instruction<'_>, operand: usize, definition: Instruction<'_>) -> Checked {
    let (opcode, defining) = (user.op(), definition.op());
    let wrong = |what: &str| {
        let place = user.operand_name(operand);
        let fault = fault!(ID_KIND, user, "{definition} is {what}, so it cannot be the {place} of `{opcode}`");
        fault.on_operand(operand).noting(definition, "it is defined here")
    };
    let is_earlier = definition.comes_before(user);
    require!(is_earlier || may_come_later(user, operand), too_early(user, operand, definition));
    if definition.is_malformed() {
        return Ok(());
    }
    if user.kind(operand) == Some(Kind::IdResultType) {
        require!(defining.is_type(), wrong("not a type"));
    } else if defining == Op::DecorationGroup && is_earlier {
        let misused =
            || fault!(ID_KIND, definition, "{definition} is a group of decorations, so `{opcode}` cannot use it");
        require!(only_annotates(user) || user.is_non_semantic(), misused().noting(user, "it is used here"));
    } else if defining == Op::Function {
        require!(takes_functions(user), wrong("a function"));
    } else if is_earlier && definition.type_id() == Id::NONE {
        if defining.is_type() {
            require!(takes_types(user), wrong("a type"));
        } else {
            require!(takes_untyped(user) || takes_untyped(definition), wrong("not a value"));
        }
    } else if is_earlier {
        require!(!definition.is_non_semantic() || user.is_non_semantic(), wrong("non-semantic"));
    }
    Ok(())
}

fn too_early(user: Instruction<'_>, operand: usize, definition: Instruction<'_>) -> Box<Diagnostic> {
    let fault = fault!(FORWARD_REFERENCE, user, "{definition} is used before it is defined");
    fault.on_operand(operand).noting(definition, "it is defined here")
}

fn check_forward_refs(op: Instruction<'_>) -> Checked {
    let opcode = op.op();
    require!(op.is_non_semantic(), fault!(FORWARD_REFERENCE, op, "`{opcode}` is only for non-semantic sets"));
    let is_later = |(_, id)| op.module.declaration(id).is_none_or(|definition| !definition.comes_before(op));
    let needless = || fault!(FORWARD_REFERENCE, op, "this `{opcode}` refers to nothing that is defined later");
    require!(op.references().any(is_later), needless().advising("use `OpExtInst`"));
    Ok(())
}

/// Judges a [`Stranger`], given its definition in another function if there is one.
/// `would_fit` says whether the user would be right, were the definition its own function's.
pub fn check_stranger(
    user: Instruction<'_>,
    operand: usize,
    definition: Option<Instruction<'_>>,
    would_fit: impl FnOnce() -> bool,
) -> Checked {
    let Some(definition) = definition else {
        let message = format!("`{}` is not defined", user.module.name(user.id(operand)));
        return Err(Box::new(Diagnostic::new(shared::UNDEFINED_NAME, user, message)).on_operand(operand));
    };
    let owner = definition.function().unwrap_or(definition);
    require!(definition.comes_before(user) || may_come_later(user, operand), too_early(user, operand, definition));
    let blamed = match user.function() {
        None if only_annotates(user) || is_remark(user) => return Ok(()),
        None if user.op() == Op::EntryPoint && operand > 2 => definition,
        None => user,
        Some(_) if user.op() == Op::Phi || user.kind(operand) == Some(Kind::IdResultType) => user,
        Some(function) if definition.op() == Op::Label => function,
        Some(_) if !would_fit() => user,
        Some(_) if definition.op() == Op::FunctionParameter => owner,
        Some(_) => user.block().unwrap_or(user),
    };
    let fault = fault!(DOMINANCE, blamed, "{definition} belongs to the function {owner}, but is used outside it");
    Err(fault.noting(user, "it is used here").noting(definition, "it is defined here"))
}

/// Whether all that the instruction does with an id is to name it or to decorate it.
pub fn only_annotates(user: Instruction<'_>) -> bool {
    user.op() == Op::Name || user.op().is_decoration()
}

/// Whether the instruction only describes others, for a debugger or a tool.
pub fn is_remark(op: Instruction<'_>) -> bool {
    op.extended_set().is_some_and(|set| set.is_non_semantic || set.is_debug_info())
}

fn may_come_later(user: Instruction<'_>, operand: usize) -> bool {
    if user.kind(operand) == Some(Kind::IdResultType) {
        return false;
    }
    match user.op() {
        Op::GroupDecorate | Op::GroupMemberDecorate | Op::BranchConditional | Op::Switch => operand > 0,
        Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId | Op::Name | Op::MemberName => true,
        Op::ConditionalEntryPointINTEL | Op::ConditionalCapabilityINTEL | Op::ConditionalExtensionINTEL => true,
        Op::Branch | Op::SelectionMerge | Op::LoopMerge | Op::Phi | Op::ExtInstWithForwardRefsKHR => true,
        Op::TypeForwardPointer | Op::GraphEntryPointARM => operand == 0,
        Op::FunctionCall | Op::ConstantFunctionPointerINTEL => operand == 2,
        Op::GetKernelWorkGroupSize | Op::GetKernelPreferredWorkGroupSizeMultiple => operand == 2,
        Op::GetKernelNDrangeSubGroupCount | Op::GetKernelNDrangeMaxSubGroupSize => operand == 3,
        Op::CooperativeMatrixPerElementOpEXT => operand == 3,
        Op::CooperativeMatrixReduceEXT => operand == 4,
        Op::CooperativeMatrixLoadTensorNV => operand > 6,
        Op::EnqueueKernel => operand == 8,
        Op::ExtInst => match (user.extended::<OpenClDebugInfo>(), user.extended::<DebugInfo>()) {
            (Some(OpenClDebugInfo::DebugFunction), _) | (_, Some(DebugInfo::DebugFunction)) => operand == 13,
            (Some(OpenClDebugInfo::DebugTypeComposite), _) => operand >= 13,
            (_, Some(DebugInfo::DebugTypeComposite)) => operand >= 12,
            _ => false,
        },
        opcode if opcode.is_type() => {
            let id = user.id(operand);
            let announces = |other: Instruction<'_>| other.comes_before(user);
            user.module.forward_pointer(id).is_some_and(announces)
        }
        opcode => opcode.is_decoration(),
    }
}

/// The operation of an `OpSpecConstantOp`, or else the opcode.
fn operation(op: Instruction<'_>) -> Op {
    if op.op() == Op::SpecConstantOp { op.get(2) } else { op.op() }
}

/// Instructions that measure a type, or that name the type behind an untyped pointer.
fn works_on_a_type(opcode: Op) -> bool {
    matches!(
        opcode,
        Op::SizeOf
            | Op::CooperativeMatrixLengthNV
            | Op::CooperativeMatrixLengthKHR
            | Op::UntypedArrayLengthKHR
            | Op::UntypedVariableKHR
            | Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
            | Op::UntypedPtrAccessChainKHR
            | Op::UntypedInBoundsPtrAccessChainKHR
            | Op::Function
            | Op::AsmINTEL
            | Op::AbortKHR
    )
}

fn describes_others(op: Instruction<'_>) -> bool {
    op.op().is_debug() || op.op().is_decoration() || is_remark(op)
}

fn takes_types(user: Instruction<'_>) -> bool {
    user.op().is_type()
        || works_on_a_type(operation(user))
        || matches!(user.op(), Op::ConstantSizeOfEXT | Op::BufferPointerEXT | Op::UntypedImageTexelPointerEXT)
        || describes_others(user)
}

/// Whether the instruction deals in labels, strings, sets and the like.
fn takes_untyped(op: Instruction<'_>) -> bool {
    op.op().is_branch()
        || op.op().is_extended()
        || matches!(op.op(), Op::SelectionMerge | Op::LoopMerge | Op::Phi | Op::ExtInstImport)
        || matches!(op.op(), Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL)
        || works_on_a_type(operation(op))
        || describes_others(op)
}

fn takes_functions(user: Instruction<'_>) -> bool {
    only_annotates(user)
        || is_remark(user)
        || matches!(
            user.op(),
            Op::FunctionCall
                | Op::EntryPoint
                | Op::ConditionalEntryPointINTEL
                | Op::ExecutionMode
                | Op::ExecutionModeId
                | Op::EnqueueKernel
                | Op::GetKernelNDrangeSubGroupCount
                | Op::GetKernelNDrangeMaxSubGroupSize
                | Op::GetKernelWorkGroupSize
                | Op::GetKernelPreferredWorkGroupSizeMultiple
                | Op::GetKernelLocalSizeForSubgroupCount
                | Op::GetKernelMaxNumSubgroups
                | Op::CooperativeMatrixPerElementOpEXT
                | Op::CooperativeMatrixReduceEXT
                | Op::CooperativeMatrixLoadTensorNV
                | Op::ConstantFunctionPointerINTEL
        )
}
