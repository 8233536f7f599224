//! OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo.
//!
//! The two number their instructions alike and give their operands the same names, so the rules go by those names.
//! Where the first has a literal, the second names a constant.

use super::super::vocabulary::*;
use super::{WORD, comes_from, has_type, is_from, is_word, refers_to, set_version};
use crate::languages::spirv::grammar::{
    Kind, OpenClDebugBaseTypeAttributeEncoding as Encoding, OpenClDebugCompositeType as Tag, ShaderDebugInfo as D,
};

const SCOPES: [D; 4] = [D::DebugCompilationUnit, D::DebugFunction, D::DebugLexicalBlock, D::DebugTypeComposite];
const TEMPLATE_PARAMETERS: [D; 2] = [D::DebugTypeTemplateParameter, D::DebugTypeTemplateTemplateParameter];
/// The version of the shader set that added the types of cooperative vectors and matrices.
const COOPERATIVE_TYPES_SINCE: u32 = 101;

/// Which debug instruction this is.
pub fn kind_of(op: Instruction<'_>) -> Option<D> {
    matches!(op.extended_set()?.instructions?, Kind::OpenClDebugInfo | Kind::ShaderDebugInfo).then(|| op.get(3))
}

fn is_for_shaders(op: Instruction<'_>) -> bool {
    op.extended::<D>().is_some()
}

/// A literal, or the constant that stands for one.
pub fn number(op: Instruction<'_>, operand: usize) -> Option<u64> {
    if op.kind(operand)?.is_reference() { op.constant(operand) } else { Some(op.word(operand).into()) }
}

fn is_among(op: Instruction<'_>, operand: usize, kinds: &[D]) -> bool {
    op.def(operand).and_then(kind_of).is_some_and(|kind| kinds.contains(&kind))
}

fn names(op: Instruction<'_>, operand: usize, kinds: &[D]) -> Checked {
    if is_among(op, operand, kinds) {
        Ok(())
    } else {
        refers_to(op, operand, false, format_args!("a {}", one_of(kinds)))
    }
}

fn is_type(op: Instruction<'_>, operand: usize, may_be_parameter: bool) -> Checked {
    let holds = op.def(operand).and_then(kind_of).is_some_and(|kind| match kind {
        D::DebugInfoNone => true,
        D::DebugTypeMatrix | D::DebugTypeVectorIdEXT | D::DebugTypeCooperativeMatrixKHR => is_for_shaders(op),
        _ if TEMPLATE_PARAMETERS.contains(&kind) => may_be_parameter,
        _ => (D::DebugTypeBasic.0..=D::DebugTypeTemplate.0).contains(&kind.0),
    });
    refers_to(op, operand, holds, "a debug type")
}

pub fn check(op: Instruction<'_>) -> Checked {
    let kind: D = op.get(3);
    let Some(entry) = op.extended_entry().filter(|_| is_checked(op, kind)) else { return Ok(()) };
    // A later version of the set may add operands.
    let is_open_ended = entry
        .operands
        .last()
        .is_some_and(|last| last.quantifier == crate::languages::spirv::grammar::Quantifier::Repeated);
    let known = if is_open_ended { op.input_count() } else { op.input_count().min(entry.operands.len()) };
    let mut ids = (op.slot(0)..op.slot(known)).filter(|operand| op.kind(*operand).is_some_and(Kind::is_reference));
    ids.try_for_each(|operand| check_operand(op, kind, operand))?;
    match kind {
        D::DebugTypeVector | D::DebugTypeMatrix => {
            let count = number(op, op.slot(1)).unwrap_or(0);
            op.require((1..=4).contains(&count), OPERAND_VALUE, format_args!("needs a count from 1 to 4, not {count}"))
        }
        D::DebugTypeVectorIdEXT | D::DebugTypeCooperativeMatrixKHR => {
            let predicate = format_args!("needs version {COOPERATIVE_TYPES_SINCE} of its set");
            op.require(set_version(op) >= Some(COOPERATIVE_TYPES_SINCE), OPERAND_VALUE, predicate)
        }
        D::DebugFunctionDefinition => defines_own_function(op),
        D::DebugLine => is_in_order(op),
        _ => Ok(()),
    }
}

/// spirv-val has no rules for the others.
fn is_checked(op: Instruction<'_>, kind: D) -> bool {
    match kind {
        D::DebugTypePtrToMember | D::DebugTypeTemplateTemplateParameter | D::DebugTypeTemplateParameterPack => false,
        D::DebugLexicalBlockDiscriminator | D::DebugInlinedVariable | D::DebugImportedEntity => false,
        D::DebugMacroDef | D::DebugMacroUndef => false,
        _ => is_for_shaders(op) || kind.0 <= D::DebugSource.0,
    }
}

fn check_operand(op: Instruction<'_>, kind: D, operand: usize) -> Checked {
    let is_absent = is_among(op, operand, &[D::DebugInfoNone]);
    let is_specializable =
        || op.def(operand).is_some_and(|it| it.op().is_spec_constant()) && has_type(op, operand, WORD);
    match (kind, op.operand_name(operand)) {
        (D::DebugTypeComposite, "Tag") | (D::DebugGlobalVariable, "Flags") | (D::DebugTypeMatrix, "Column Major") => {
            Ok(())
        }
        (D::DebugValue, "Value") => Ok(()),
        (D::DebugTypeComposite, "Size") | (D::DebugTypeTemplateParameter, "Value") if is_absent => Ok(()),
        (D::DebugFunction, "Function") | (D::DebugGlobalVariable, "Variable") if is_absent => Ok(()),

        (D::DebugTypeVector | D::DebugTypedef, "Base Type") | (_, "Component Type") => {
            names(op, operand, &[D::DebugTypeBasic])
        }
        (D::DebugFunction | D::DebugFunctionDeclaration, "Type") => names(op, operand, &[D::DebugTypeFunction]),
        (_, "Return Type") if is_from(op, operand, Op::TypeVoid) => Ok(()),
        (D::DebugTypeMember | D::DebugLocalVariable, "Type") | (_, "Return Type" | "Parameter Types") => {
            is_type(op, operand, true)
        }
        (_, "Type" | "Base Type" | "Underlying Type" | "Actual Type") => is_type(op, operand, false),
        (_, "Vector Type") => names(op, operand, &[D::DebugTypeVector]),

        (D::DebugTypeVectorIdEXT | D::DebugTypeCooperativeMatrixKHR, _) if is_specializable() => Ok(()),
        (D::DebugTypeCooperativeMatrixKHR, _) => is_word(op, operand),
        (D::DebugTypeInheritance, "Child" | "Parent") => is_class(op, operand),
        (D::DebugTypeMember, "Parent") => names(op, operand, &[D::DebugTypeComposite]),
        (_, "Parent" | "Scope") => names(op, operand, &SCOPES),
        (_, "Source") => names(op, operand, &[D::DebugSource]),
        (_, "Members") => names(op, operand, &[D::DebugTypeMember, D::DebugFunction, D::DebugTypeInheritance]),
        (_, "Target") => names(op, operand, &[D::DebugTypeComposite, D::DebugFunction]),
        (_, "Parameters") => names(op, operand, &TEMPLATE_PARAMETERS),
        (_, "Declaration") => names(op, operand, &[D::DebugFunctionDeclaration]),
        (_, "Static Member Declaration") => names(op, operand, &[D::DebugTypeMember]),
        (_, "Inlined" | "Inlined At") => names(op, operand, &[D::DebugInlinedAt]),
        (_, "Local Variable") => names(op, operand, &[D::DebugLocalVariable]),
        (_, "Expression") => names(op, operand, &[D::DebugExpression]),
        (_, "Compilation Unit") => names(op, operand, &[D::DebugCompilationUnit]),
        (D::DebugExpression, _) => names(op, operand, &[D::DebugOperation]),
        (D::DebugFunctionDefinition, "Function") | (_, "Entry Point") => names(op, operand, &[D::DebugFunction]),
        (_, "Function" | "Definition") => comes_from(op, operand, Op::Function),

        (D::DebugDeclare, "Variable") => {
            let is_memory = is_from(op, operand, Op::Variable) || is_from(op, operand, Op::FunctionParameter);
            refers_to(op, operand, is_memory, "a variable or a parameter")
        }
        (_, "Variable") => {
            let holds = op.def(operand).is_some_and(|it| it.op() == Op::Variable || it.op().is_constant());
            refers_to(op, operand, holds, "a variable or a constant")
        }
        (D::DebugDeclare, "Indexes") => refers_to(op, operand, has_type(op, operand, INT.scalar()), "an integer"),
        (_, "Indexes") => is_index(op, operand),
        (_, "Component Counts") => is_length(op, operand),
        (D::DebugTypeEnum, "Size") => {
            refers_to(op, operand, op.constant(operand).is_some_and(|size| size > 0), "a positive integer constant")
        }
        // Each enumerator is a value and then a name.
        (D::DebugTypeEnum, "Value") if (op.operand_count() - operand) % 2 == 1 => comes_from(op, operand, Op::String),
        (_, "Size" | "Offset" | "Value") => comes_from(op, operand, Op::Constant),
        (_, "Name" | "Linkage Name" | "File" | "Text" | "Path" | "Identifier") => comes_from(op, operand, Op::String),
        (D::DebugEntryPoint, _) => comes_from(op, operand, Op::String),
        _ => is_word(op, operand),
    }
}

fn is_class(op: Instruction<'_>, operand: usize) -> Checked {
    names(op, operand, &[D::DebugTypeComposite])?;
    let tag = op.def(operand).and_then(|composite| number(composite, composite.slot(1)));
    refers_to(op, operand, tag != Some(Tag::Union.0.into()), "a class or a struct")
}

/// The width and the encoding of a debug variable's basic type.
fn variable_type(op: Instruction<'_>, operand: usize) -> Option<(u64, Encoding)> {
    let variable =
        op.def(operand).filter(|_| is_among(op, operand, &[D::DebugLocalVariable, D::DebugGlobalVariable]))?;
    let ty = variable.def(variable.slot(1)).filter(|ty| kind_of(*ty) == Some(D::DebugTypeBasic))?;
    Some((ty.constant(ty.slot(1)).unwrap_or(0), Encoding(number(ty, ty.slot(2))? as u32)))
}

fn is_index(op: Instruction<'_>, operand: usize) -> Checked {
    let is_constant = is_from(op, operand, Op::Constant) && has_type(op, operand, INT.scalar());
    let is_variable = matches!(variable_type(op, operand), Some((_, Encoding::Signed | Encoding::Unsigned)));
    refers_to(op, operand, is_constant || is_variable, "an integer constant or debug variable")
}

/// In a shader, 0 stands for the length of a runtime-sized array.
fn is_length(op: Instruction<'_>, operand: usize) -> Checked {
    let is_constant = has_type(op, operand, INT.bits(&[32, 64]).scalar())
        && match op.def(operand).map(Instruction::op) {
            Some(Op::Constant) => is_for_shaders(op) || op.constant(operand) != Some(0),
            other => is_for_shaders(op) && other.is_some_and(Op::is_spec_constant),
        };
    let is_variable = matches!(variable_type(op, operand), Some((32 | 64, Encoding::Unsigned)));
    refers_to(
        op,
        operand,
        is_constant || is_variable,
        "a length: a 32-bit or 64-bit integer constant or debug variable",
    )
}

fn defines_own_function(op: Instruction<'_>) -> Checked {
    let function = op.judged(op.function())?;
    let is_in_first_block = function.body().find(|first| first.op() == Op::Label) == op.block();
    op.require(
        is_in_first_block,
        crate::languages::spirv::rules::INSTRUCTION_ORDER,
        "must be in the first block of its function",
    )?;
    refers_to(op, op.slot(1), op.id(op.slot(1)) == function.result(), format_args!("{function}, which holds it"))
}

fn is_in_order(op: Instruction<'_>) -> Checked {
    let [first_line, last_line, first_column, last_column] = [1, 2, 3, 4].map(|n| op.constant(op.slot(n)).unwrap_or(0));
    op.require(first_line > 0, OPERAND_VALUE, "counts lines from 1")?;
    op.require((first_line, first_column) <= (last_line, last_column), OPERAND_VALUE, "ends before it starts")
}
