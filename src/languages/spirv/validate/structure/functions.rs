//! Functions, their parameters, calls and returns, against the function's type.

use super::pointers;
use crate::base::text::counted;
use crate::languages::spirv::grammar::{Decoration, LinkageType, Op};
use crate::languages::spirv::module::Instruction;
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, known, require};

/// The operand of `OpTypeFunction` that holds the first parameter's type.
const FIRST_PARAMETER: usize = 2;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::Function => function(op),
        Op::FunctionCall => call(op),
        Op::Return | Op::ReturnValue => returned(op),
        Op::CooperativeMatrixPerElementOpEXT => per_element(op),
        _ => Ok(()),
    }
}

fn signature(function: Instruction<'_>) -> Option<Instruction<'_>> {
    function.def(3).filter(|ty| ty.op() == Op::TypeFunction)
}

/// An instruction that could not be read may have been a label.
pub fn has_blocks(function: Instruction<'_>) -> bool {
    function.body().any(|op| !matches!(op.op(), Op::FunctionParameter | Op::FunctionEnd | Op::Line | Op::NoLine))
        || function.body().next_back().is_none_or(|last| last.op() != Op::FunctionEnd)
}

pub fn is_imported(op: Instruction<'_>) -> bool {
    let linkage = op.decoration(Decoration::LinkageAttributes);
    linkage
        .is_some_and(|linkage| linkage.source.get::<LinkageType>(linkage.first_parameter() + 1) == LinkageType::Import)
}

fn function(op: Instruction<'_>) -> Checked {
    let (ty, result) = (known!(op.def(3)), known!(op.ty()));
    require!(
        ty.op() == Op::TypeFunction,
        fault!(FUNCTION_SIGNATURE, op, "{ty} is an `{}`, not an `OpTypeFunction`", ty.op()).on_operand(3)
    );
    let declared = known!(ty.def(1));
    let differs = || fault!(FUNCTION_SIGNATURE, op, "{op} returns {result}, but its type {ty} returns {declared}");
    require!(result == declared, differs().on_operand(0).noting(ty, "the type is declared here"));
    Ok(())
}

/// What needs the function and its body together.
pub fn check_body(function: Instruction<'_>, found: &mut Diagnostics) {
    found.keep(linkage(function));
    let Some(ty) = signature(function) else { return };
    let count = ty.operand_count() - FIRST_PARAMETER;
    let parameters = function.body().filter(|op| op.op() == Op::FunctionParameter);
    let mut given = 0;
    for (index, parameter) in parameters.enumerate() {
        given += 1;
        let fault = match (parameter.ty(), ty.def(FIRST_PARAMETER + index)) {
            _ if index == count => fault!(
                FUNCTION_SIGNATURE,
                parameter,
                "{parameter} is one too many: {ty} has {}",
                counted(count, "parameter")
            ),
            (Some(actual), Some(declared)) if actual != declared => {
                fault!(FUNCTION_SIGNATURE, parameter, "{parameter} is a {actual}, but {ty} declares a {declared} there")
                    .on_operand(0)
            }
            _ => continue,
        };
        found.add(fault.noting(ty, "the function's type is declared here"));
    }
    if given < count && function.body().all(|op| !op.is_malformed()) {
        found.add(fault!(
            MISSING_PARAMETER,
            function,
            "{function} has {}, but its type {ty} has {count}",
            counted(given, "parameter")
        ));
    }
}

fn linkage(function: Instruction<'_>) -> Checked {
    match (has_blocks(function), is_imported(function)) {
        (true, true) => {
            Err(fault!(DECORATION_TARGET, function, "{function} has blocks, so its linkage cannot be `Import`"))
        }
        (false, false) => Err(fault!(
            MISSING_DECORATION,
            function,
            "{function} has no blocks, so it needs `LinkageAttributes` with `Import`"
        )),
        _ => Ok(()),
    }
}

fn callee(op: Instruction<'_>, operand: usize) -> Checked<Option<Instruction<'_>>> {
    let Some(callee) = op.def(operand) else { return Ok(None) };
    require!(
        callee.op() == Op::Function,
        fault!(ID_KIND, op, "{callee} is an `{}`, not a function", callee.op()).on_operand(operand)
    );
    Ok(Some(callee))
}

fn call(op: Instruction<'_>) -> Checked {
    const FIRST_ARGUMENT: usize = 3;
    let callee = known!(callee(op, 2)?);
    let (result, returned) = (known!(op.ty()), known!(callee.ty()));
    let differs = || fault!(FUNCTION_SIGNATURE, op, "{callee} returns {returned}, not {result}");
    require!(result == returned, differs().on_operand(0).noting(callee, "the function is defined here"));
    let ty = known!(signature(callee));
    let (given, count) = (op.operand_count() - FIRST_ARGUMENT, ty.operand_count() - FIRST_PARAMETER);
    let miscounted =
        || fault!(FUNCTION_SIGNATURE, op, "{callee} takes {}, but is given {given}", counted(count, "argument"));
    require!(given == count, miscounted().noting(ty, "its type is declared here"));
    for index in 0..count {
        let operand = FIRST_ARGUMENT + index;
        let (argument, needed) = (known!(op.def(operand)), known!(ty.def(FIRST_PARAMETER + index)));
        let actual = argument.ty().map_or("no value".into(), |actual| format!("a {actual}"));
        let differs = || fault!(FUNCTION_SIGNATURE, op, "{argument} is {actual}, but {callee} takes a {needed} there");
        require!(argument.ty() == Some(needed), differs().on_operand(operand).noting(ty, "its type is declared here"));
        pointers::check_argument(op, argument).map_err(|fault| fault.on_operand(operand))?;
    }
    Ok(())
}

fn returned(op: Instruction<'_>) -> Checked {
    let function = known!(op.function());
    let needed = known!(function.ty().filter(|ty| ty.op().is_type()));
    let wrong = |instead: String| {
        fault!(FUNCTION_SIGNATURE, op, "{function} returns {needed}, {instead}")
            .noting(function, "the function starts here")
    };
    if op.op() == Op::Return {
        require!(needed.op() == Op::TypeVoid, wrong("so it needs `OpReturnValue`".into()));
        return Ok(());
    }
    require!(needed.op() != Op::TypeVoid, wrong("so it needs `OpReturn`".into()));
    let value = known!(op.def(0));
    let actual = || value.ty().map_or("no value".into(), |actual| format!("a {actual}"));
    require!(value.ty() == Some(needed), wrong(format!("but {value} is {}", actual())).on_operand(0));
    Ok(())
}

/// The function takes a row, a column, an element and any further operands, and returns the new element.
fn per_element(op: Instruction<'_>) -> Checked {
    let (callee, matrix, result) = (known!(callee(op, 3)?), known!(op.def(2)), known!(op.ty()));
    let is_matrix = matrix.ty() == Some(result) && result.op() == Op::TypeCooperativeMatrixKHR;
    require!(
        is_matrix,
        fault!(FUNCTION_SIGNATURE, op, "{matrix} must be a cooperative matrix of the result's type, {result}")
            .on_operand(2)
    );
    let (ty, element) = (known!(signature(callee)), known!(result.def(1)));
    let wrong = |what: String| {
        fault!(FUNCTION_SIGNATURE, op, "{callee} must {what}").on_operand(3).noting(ty, "its type is declared here")
    };
    require!(ty.def(1) == Some(element), wrong(format!("return the matrix's element, {element}")));
    require!(
        ty.operand_count() == op.operand_count() + 1,
        wrong(format!("take {} parameters", op.operand_count() - 1))
    );
    let is_index = |operand| ty.def(operand).is_some_and(|index| index.op() == Op::TypeInt && index.word(1) == 32);
    require!(is_index(2) && is_index(3), wrong("first take a row and a column, as 32-bit integers".into()));
    require!(ty.def(4) == Some(element), wrong(format!("take the matrix's element, {element}, third")));
    for operand in 4..op.operand_count() {
        let (extra, given) = (known!(op.def(operand)), known!(op.def(operand).and_then(Instruction::ty)));
        let is_matrix = matches!(given.op(), Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV);
        require!(
            !is_matrix || given == result,
            fault!(FUNCTION_SIGNATURE, op, "the matrix {extra} must be a {result} too").on_operand(operand)
        );
        let needed = if is_matrix { element } else { given };
        require!(ty.def(operand + 1) == Some(needed), wrong(format!("take a {needed} for {extra}")));
    }
    Ok(())
}
