//! NonSemantic.ClspvReflection, in which an operand's name says what it must be.

use super::super::vocabulary::*;
use super::{comes_from, gives_nothing, is_word, refers_to, set_version};
use crate::languages::spirv::grammar::ClspvReflection as R;

const LATEST_VERSION: u32 = 7;
/// It gave `Kernel` its optional operands.
const KERNEL_DETAILS_SINCE: u32 = 5;
/// The last instruction of each version, from 1 on. spirv-val has no rules for later ones.
const LAST_OF_VERSION: [R; 5] = [
    R::PropertyRequiredWorkgroupSize,
    R::SpecConstantSubgroupMaxSize,
    R::ImageArgumentInfoChannelDataTypeUniform,
    R::ArgumentUniformTexelBuffer,
    R::PrintfBufferPointerPushConstant,
];

pub fn check(op: Instruction<'_>) -> Checked {
    let Some(version) = set_version(op).filter(|version| (1..=LATEST_VERSION).contains(version)) else {
        let predicate = format_args!("needs the set's name to end in a version from 1 to {LATEST_VERSION}");
        return Err(op.judged(op.def(2))?.fault(OPERAND_VALUE, predicate));
    };
    gives_nothing(op)?;
    let kind: R = op.get(3);
    let Some((_, since)) = LAST_OF_VERSION.iter().zip(1..).find(|(last, _)| kind.0 <= last.0) else { return Ok(()) };
    let since = if kind == R::Kernel && op.input_count() > 2 { KERNEL_DETAILS_SINCE } else { since };
    op.require(version >= since, OPERAND_VALUE, format_args!("needs version {since} of its set, not {version}"))?;
    (op.slot(0)..op.operand_count()).try_for_each(|operand| match op.operand_name(operand) {
        "Kernel" if kind == R::Kernel => kernel(op),
        "Kernel" | "Decl" => declared_by(op, operand, R::Kernel),
        "ArgInfo" => declared_by(op, operand, R::ArgumentInfo),
        "Name" | "Type Name" | "Attributes" | "Data" | "FormatString" => comes_from(op, operand, Op::String),
        _ => is_word(op, operand),
    })
}

fn declared_by(op: Instruction<'_>, operand: usize, kind: R) -> Checked {
    let holds = op.def(operand).is_some_and(|other| other.extended() == Some(kind) && other.id(2) == op.id(2));
    refers_to(op, operand, holds, format_args!("a `{kind}` of the same import"))
}

fn kernel(op: Instruction<'_>) -> Checked {
    let (function, name) = (op.slot(0), op.slot(1));
    let entries = || op.module.entry_points().iter().filter(|entry| entry.function == op.id(function));
    let is_compute = entries().next().is_some() && entries().all(|entry| entry.model == ExecutionModel::GLCompute);
    refers_to(op, function, is_compute, "a `GLCompute` entry point")?;
    comes_from(op, name, Op::String)?;
    let text = op.judged(op.def(name))?.string(1);
    refers_to(op, name, entries().any(|entry| entry.name == text), "the name of that entry point")
}
