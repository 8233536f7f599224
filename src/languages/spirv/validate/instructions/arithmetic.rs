//! Arithmetic on scalars, vectors and matrices.

use super::cooperative;
use super::vocabulary::*;
use crate::languages::spirv::grammar::FPEncoding;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.opcode() {
        Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FNegate | Op::FmaKHR => of_one_type(op, FLOAT.or_cooperative()),
        Op::FRem | Op::FMod => remainder(op, FLOAT),
        Op::UDiv => of_one_type(op, UINT.or_cooperative()),
        Op::UMod => remainder(op, UINT),
        Op::IAdd | Op::ISub | Op::IMul | Op::SDiv | Op::SNegate => of_either_sign(op, INT.or_cooperative()),
        Op::SRem | Op::SMod => of_either_sign(op, INT),
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended => with_second_half(op, UINT),
        Op::SMulExtended => with_second_half(op, INT),
        Op::Dot => dot(op),
        Op::VectorTimesScalar => scaled(op, op.output()?.is(FLOAT.vector())?),
        Op::MatrixTimesScalar => {
            let result = op.output()?;
            scaled(op, if result.is_cooperative_matrix() { result } else { result.is(FLOAT.matrix())? })
        }
        Op::VectorTimesMatrix => vector_times_matrix(op),
        Op::MatrixTimesVector => {
            let (result, matrix) = (op.output()?.is(FLOAT.vector())?, op.input(0)?.is(FLOAT.matrix())?);
            matrix.column()?.equals(result)?;
            spans_columns(op.input(1)?, matrix)
        }
        Op::MatrixTimesMatrix => matrix_times_matrix(op),
        Op::OuterProduct => {
            let result = op.output()?.is(FLOAT.matrix())?;
            op.input(0)?.equals(result.column()?)?;
            spans_columns(op.input(1)?, result)
        }
        _ => Ok(()),
    }
}

/// NVIDIA's cooperative matrices have no componentwise product.
fn result_of(op: Instruction<'_>, want: Want) -> Checked<Typed<'_>> {
    let result = op.output()?.is(want)?;
    let is_product = matches!(op.opcode(), Op::FMul | Op::IMul);
    result.expect(!is_product || result.op() != Op::TypeCooperativeMatrixNV, "no `OpTypeCooperativeMatrixNV`")
}

fn of_one_type(op: Instruction<'_>, want: Want) -> Checked {
    let result = result_of(op, want)?;
    op.inputs().try_for_each(|input| match result.op() {
        Op::TypeVectorIdEXT => cooperative::has_length_of(input?, result),
        Op::TypeCooperativeMatrixKHR => cooperative::has_shape_of(input?.is(want)?, result),
        _ => input?.equals(result).map(drop),
    })
}

fn remainder(op: Instruction<'_>, want: Want) -> Checked {
    let result = op.output()?.is(want)?;
    op.inputs().try_for_each(|input| input?.equals(result).map(drop))
}

/// The operands may differ from the result in signedness.
fn of_either_sign(op: Instruction<'_>, want: Want) -> Checked {
    let result = result_of(op, want)?;
    for input in op.inputs() {
        let input = input?.is(if result.is_cooperative_matrix() { want } else { INT })?;
        match result.op() {
            Op::TypeVectorIdEXT if !matches!(op.opcode(), Op::SRem | Op::SMod) => {
                cooperative::has_length_of(input, result)?
            }
            Op::TypeCooperativeMatrixKHR => cooperative::has_shape_of(input, result)?,
            _ => {}
        }
        input.has_same_count_as(result)?.has_same_width_as(result)?;
    }
    Ok(())
}

/// The result is a struct of the low bits and of the carry or the high bits.
fn with_second_half(op: Instruction<'_>, want: Want) -> Checked {
    let result = op.output()?;
    result.expect(result.op() == Op::TypeStruct && types::member_count(result.ty) == 2, "a struct of two members")?;
    let low = result.member(0)?.is(want)?;
    result.expect(result.member(1)?.ty == low.ty, "a struct of two members of one type")?;
    op.inputs().try_for_each(|input| input?.equals(low).map(drop))
}

fn dot(op: Instruction<'_>) -> Checked {
    let result = op.output()?.is(FLOAT.scalar())?;
    if result.ty.operand_count() > 2 && result.ty.get::<FPEncoding>(2) == FPEncoding::BFloat16KHR {
        op.needs(Capability::BFloat16DotProductKHR, "for bfloat16")?;
    }
    let (left, right) = (op.input(0)?.is(FLOAT.vector())?, op.input(1)?.is(FLOAT.vector())?);
    left.component()?.equals(result)?;
    right.component()?.equals(result)?;
    right.has_same_count_as(left).map(drop)
}

fn scaled(op: Instruction<'_>, result: Typed<'_>) -> Checked {
    op.input(0)?.equals(result)?;
    op.input(1)?.equals(result.component()?).map(drop)
}

/// `vector` has the matrix's components, one for each of its columns.
fn spans_columns(vector: Typed<'_>, matrix: Typed<'_>) -> Checked {
    vector.is(FLOAT.vector())?.component()?.equals(matrix.component()?)?;
    vector.has_count(matrix.count(), format_args!("one for each column of {matrix}")).map(drop)
}

fn vector_times_matrix(op: Instruction<'_>) -> Checked {
    let result = op.output()?.is(FLOAT.vector())?;
    let (vector, matrix) = (op.input(0)?.is(FLOAT.vector())?, op.input(1)?.is(FLOAT.matrix())?);
    vector.component()?.equals(result.component()?)?;
    spans_columns(result, matrix)?;
    vector.has_same_count_as(matrix.column()?).map(drop)
}

fn matrix_times_matrix(op: Instruction<'_>) -> Checked {
    let result = op.output()?.is(FLOAT.matrix())?;
    let (left, right) = (op.input(0)?.is(FLOAT.matrix())?, op.input(1)?.is(FLOAT.matrix())?);
    left.column()?.equals(result.column()?)?;
    right.has_same_count_as(result)?;
    spans_columns(right.column()?, left)
}
