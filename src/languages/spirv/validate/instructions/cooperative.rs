//! Computing with cooperative matrices and vectors, whose sizes are ids and may be specialized.

use super::vocabulary::*;
use crate::languages::spirv::grammar::{CooperativeMatrixReduce as Reduce, CooperativeMatrixUse as Use, Decoration};

/// Operands of the type of a cooperative matrix.
pub const SCOPE_OF: usize = 2;
pub const ROWS: usize = 3;
pub const COLUMNS: usize = 4;
const USE: usize = 5;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::CooperativeMatrixMulAddNV => multiply_add(op, Op::TypeCooperativeMatrixNV),
        Op::CooperativeMatrixMulAddKHR => {
            for (input, needed) in op.inputs().zip([Use::MatrixAKHR, Use::MatrixBKHR, Use::MatrixAccumulatorKHR]) {
                let matrix = input?.is_declared_by(Op::TypeCooperativeMatrixKHR)?;
                matrix.expect(use_of(matrix) == Some(needed), format_args!("a matrix whose use is `{needed}`"))?;
            }
            multiply_add(op, Op::TypeCooperativeMatrixKHR)
        }
        Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV => change_use(op),
        Op::CooperativeMatrixReduceEXT => reduce(op),
        _ => Ok(()),
    }
}

pub fn use_of(matrix: Typed<'_>) -> Option<Use> {
    matrix.ty.constant(USE).map(|value| Use(value as u32))
}

/// Whether the use is one of these, or may be specialized to one.
fn may_be_used_as(matrix: Typed<'_>, uses: &[Use]) -> bool {
    use_of(matrix).is_none_or(|found| uses.contains(&found))
}

/// Two figures of two types are equal, unless one can be specialized.
fn agrees((ty, figure): (Typed<'_>, usize), (other, its_figure): (Typed<'_>, usize)) -> Checked {
    let (Some(found), Some(needed)) = (ty.ty.constant(figure), other.ty.constant(its_figure)) else { return Ok(()) };
    let (name, its_name) = (ty.ty.operand_name(figure), other.ty.operand_name(its_figure));
    ty.expect(found == needed, format_args!("of {name} {needed}, the {its_name} of {other}, and not {found}")).map(drop)
}

pub fn has_length_of(vector: Typed<'_>, other: Typed<'_>) -> Checked {
    vector.is_declared_by(other.op())?;
    agrees((vector, 2), (other, 2))
}

fn has_extent_of(matrix: Typed<'_>, other: Typed<'_>, is_transposed: bool) -> Checked {
    matrix.is_declared_by(other.op())?;
    let theirs = if is_transposed { [SCOPE_OF, COLUMNS, ROWS] } else { [SCOPE_OF, ROWS, COLUMNS] };
    [SCOPE_OF, ROWS, COLUMNS].into_iter().zip(theirs).try_for_each(|(own, its)| agrees((matrix, own), (other, its)))
}

pub fn has_shape_of(matrix: Typed<'_>, other: Typed<'_>) -> Checked {
    has_extent_of(matrix, other, false)?;
    agrees((matrix, USE), (other, USE))
}

/// A conversion may transpose a matrix, and with the right capability change its use.
pub fn converts_to(matrix: Typed<'_>, result: Typed<'_>) -> Checked {
    let (op, module) = (matrix.at, matrix.at.module);
    let is_transposed =
        op.op() == Op::CooperativeMatrixTransposeNV || op.has_decoration(Decoration::CooperativeMatrixTransposeEXT);
    has_extent_of(matrix, result, is_transposed)?;
    if matrix.op() == Op::TypeCooperativeMatrixNV {
        return Ok(());
    }
    let goes_both_ways = module.has(Capability::CooperativeMatrixConversionsEXT);
    if is_transposed && goes_both_ways {
        leaves_accumulator(matrix, result, &[Use::MatrixAKHR, Use::MatrixBKHR])?;
    }
    let is_accumulator = |ty| use_of(ty) == Some(Use::MatrixAccumulatorKHR);
    let may_change = goes_both_ways && is_accumulator(matrix) != is_accumulator(result)
        || module.has(Capability::CooperativeMatrixConversionsNV) && is_accumulator(matrix);
    if may_change { Ok(()) } else { agrees((matrix, USE), (result, USE)) }
}

fn leaves_accumulator(matrix: Typed<'_>, result: Typed<'_>, uses: &[Use]) -> Checked {
    matrix.expect(may_be_used_as(matrix, &[Use::MatrixAccumulatorKHR]), "an accumulator")?;
    let holds = may_be_used_as(result, uses) && matrix.ty.id(USE) != result.ty.id(USE);
    if holds { Ok(()) } else { result.expect(false, format_args!("a matrix whose use is {}", one_of(uses))).map(drop) }
}

fn change_use(op: Instruction<'_>) -> Checked {
    let result = op.output()?.is_declared_by(Op::TypeCooperativeMatrixKHR)?;
    let matrix = op.input(0)?.is_declared_by(Op::TypeCooperativeMatrixKHR)?;
    converts_to(matrix, result)?;
    if op.op() == Op::CooperativeMatrixTransposeNV {
        return leaves_accumulator(matrix, result, &[Use::MatrixBKHR]);
    }
    let (from, to) = (matrix.component()?, result.component()?);
    if from.fits(INT) && to.fits(INT) { from.has_same_width_as(to) } else { from.equals(to) }?;
    let operands = [Use::MatrixAKHR, Use::MatrixBKHR];
    let forwards = leaves_accumulator(matrix, result, &operands);
    match op.module.has(Capability::CooperativeMatrixConversionsEXT) {
        true => forwards.or_else(|fault| leaves_accumulator(result, matrix, &operands).map_err(|_| fault)),
        false => forwards,
    }
}

/// A times B plus C.
fn multiply_add(op: Instruction<'_>, kind: Op) -> Checked {
    let input = |n| op.input(n)?.is_declared_by(kind);
    let (a, b, c, result) = (input(0)?, input(1)?, input(2)?, op.output()?.is_declared_by(kind)?);
    let all_agree = |matrices: &[Typed<'_>], figure| {
        matrices
            .iter()
            .try_for_each(|one| matrices.iter().try_for_each(|other| agrees((*one, figure), (*other, figure))))
    };
    all_agree(&[a, b, c, result], SCOPE_OF)?;
    all_agree(&[a, c, result], ROWS)?;
    all_agree(&[b, c, result], COLUMNS)?;
    agrees((b, ROWS), (a, COLUMNS))
}

fn reduce(op: Instruction<'_>) -> Checked {
    let (result, matrix) = (op.output()?, op.input(0)?);
    for side in [result, matrix] {
        side.is_declared_by(Op::TypeCooperativeMatrixKHR)?;
        side.expect(may_be_used_as(side, &[Use::MatrixAccumulatorKHR]), "an accumulator")?;
    }
    let component = matrix.component()?.equals(result.component()?)?;
    agrees((matrix, SCOPE_OF), (result, SCOPE_OF))?;
    match op.get(3) {
        Reduce::Row => agrees((result, ROWS), (matrix, ROWS))?,
        Reduce::Column => agrees((result, COLUMNS), (matrix, COLUMNS))?,
        Reduce::CooperativeMatrixReduce2x2 => {
            let extent = |ty: Typed<'_>| ty.ty.constant(ROWS).zip(ty.ty.constant(COLUMNS));
            let doubled = extent(result).map(|(rows, columns)| (rows.saturating_mul(2), columns.saturating_mul(2)));
            let is_half = doubled.zip(extent(matrix)).is_none_or(|(doubled, whole)| doubled == whole);
            result.expect(is_half, format_args!("half as high and as wide as {matrix}"))?;
        }
        Reduce(mask) => {
            let is_whole = mask == Reduce::Row.0 | Reduce::Column.0;
            op.require(is_whole, OPERAND_VALUE, "reduces by rows, by columns, by both, or by blocks of 2x2")?;
        }
    }
    let function = op.judged(op.def(4))?;
    let signature = function.def(3).filter(|_| function.op() == Op::Function);
    let combines =
        signature.is_some_and(|it| it.operand_count() == 4 && (1..4).all(|at| it.def(at) == Some(component.ty)));
    let predicate = format_args!("needs {function} to be a function that makes one of {component} from two");
    op.require(combines, OPERAND_TYPE, predicate).map_err(|fault| fault.on_operand(4))
}
