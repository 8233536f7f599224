//! Loading, storing and measuring cooperative matrices.

use super::super::vocabulary::{StorageClass as S, *};
use super::{operands, pointer, typed_pointee};
use crate::languages::spirv::grammar::{
    CooperativeMatrixLayout as Layout, Kind, TensorAddressingOperands as Addressing,
};
use crate::languages::spirv::rules::{FUNCTION_SIGNATURE, ID_KIND};

pub const CLASSES: [S; 3] = [S::Workgroup, S::StorageBuffer, S::PhysicalStorageBuffer];

pub fn check(op: Instruction<'_>) -> Checked {
    match op.opcode() {
        Op::CooperativeMatrixLoadNV | Op::CooperativeMatrixStoreNV => {
            transfer(op, Op::TypeCooperativeMatrixNV, by_stride)
        }
        Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR => {
            transfer(op, Op::TypeCooperativeMatrixKHR, by_layout)
        }
        Op::CooperativeMatrixLoadTensorNV | Op::CooperativeMatrixStoreTensorNV => {
            transfer(op, Op::TypeCooperativeMatrixKHR, by_tensor)
        }
        Op::CooperativeMatrixLengthNV => length(op, Op::TypeCooperativeMatrixNV),
        Op::CooperativeMatrixLengthKHR => length(op, Op::TypeCooperativeMatrixKHR),
        Op::CooperativeMatrixGetCoordinateEXT => {
            op.output()?.is(INT.bits(&[32]).vector_of(2))?;
            op.input(0)?.is_declared_by(Op::TypeCooperativeMatrixKHR)?;
            op.input(1)?.is(INT.bits(&[32]).scalar()).map(drop)
        }
        _ => Ok(()),
    }
}

fn length(op: Instruction<'_>, declaration: Op) -> Checked {
    op.output()?.is(UINT.bits(&[32]).scalar())?;
    op.type_named_by(op.slot(0))?.is_declared_by(declaration).map(drop)
}

/// A load or a store.
#[derive(Clone, Copy)]
struct Transfer<'m> {
    op: Instruction<'m>,
    is_load: bool,
    matrix: Typed<'m>,
    pointer: Typed<'m>,
    /// The first operand after the pointer and the stored matrix.
    rest: usize,
}

fn transfer(op: Instruction<'_>, declaration: Op, check_addressing: fn(Transfer<'_>) -> Checked) -> Checked {
    let is_load = op.result().word != 0;
    let matrix = if is_load { op.output()? } else { op.value(1)? }.is_declared_by(declaration)?;
    let pointer = pointer(op, op.slot(0))?;
    check_addressing(Transfer { op, is_load, matrix, pointer, rest: 2 + usize::from(is_load) })?;
    match operands::masks(op).next() {
        Some(_) => operands::check(op, Some(pointer).filter(|_| !is_load), Some(pointer).filter(|_| is_load)),
        None => Ok(()),
    }
}

fn by_stride(Transfer { op, pointer, rest, .. }: Transfer<'_>) -> Checked {
    pointer.points_into(&CLASSES)?.pointee()?.is(NUMBER)?;
    op.value(rest)?.is(INT.scalar())?;
    op.value(rest + 1)?.is(BOOL.scalar())?.is_constant().map(drop)
}

fn by_layout(Transfer { op, matrix, pointer, rest, .. }: Transfer<'_>) -> Checked {
    if op.module.is_vulkan() {
        pointer.points_into(&CLASSES).cite(standalone!("Pointer-08973"))?;
    }
    typed_pointee(pointer)?.map(|pointee| pointee.is(NUMBER)).transpose()?;
    let layout = op.value(rest)?.is(INT.scalar())?.is_constant()?.constant().map(|layout| Layout(layout as u32));
    if op.operand_count() == rest + 1 {
        return op.require(
            layout.and_then(Enumerant::entry).is_none(),
            OPERAND_COUNT,
            "needs a stride for this layout",
        );
    }
    let stride = op.value(rest + 1)?.is(INT.scalar())?;
    let Some(layout @ (Layout::RowBlockedInterleavedARM | Layout::ColumnBlockedInterleavedARM)) = layout else {
        return Ok(());
    };
    op.needs(Capability::CooperativeMatrixLayoutsARM, format_args!("for `{layout}`"))?;
    let Some(blocks) = stride.is_constant()?.constant() else { return Ok(()) };
    op.require(
        matches!(blocks, 1 | 2 | 4),
        OPERAND_VALUE,
        format_args!("needs a stride of 1, 2 or 4 for `{layout}`, not {blocks}"),
    )?;
    // A block has 4 rows of 16 bytes.
    let (rows, columns) = (4, u64::from(128 / matrix.width().clamp(8, 128)));
    let (rows, columns) =
        if layout == Layout::RowBlockedInterleavedARM { (rows, columns * blocks) } else { (rows * blocks, columns) };
    let divides = |operand, unit| matrix.ty.constant(operand).is_none_or(|size| size % unit == 0);
    matrix
        .expect(
            divides(3, rows) && divides(4, columns),
            format_args!("a whole number of blocks of {rows} by {columns}"),
        )
        .map(drop)
}

fn by_tensor(Transfer { op, is_load, matrix, pointer, rest }: Transfer<'_>) -> Checked {
    pointer.is_declared_by(Op::TypePointer)?.points_into(&CLASSES).cite(standalone!("Pointer-08973"))?;
    if is_load {
        op.value(rest)?.equals(matrix)?;
    }
    let layout = op.value(rest + usize::from(is_load))?.is_declared_by(Op::TypeTensorLayoutNV)?;
    let mask =
        op.judged((0..op.operand_count()).find(|&operand| op.kind(operand) == Some(Kind::TensorAddressingOperands)))?;
    let has = |bit| op.get::<Addressing>(mask).has(bit);
    if has(Addressing::TensorView) {
        op.value(mask + 1)?.is_declared_by(Op::TypeTensorViewNV)?;
    }
    let (decodes, decodes_vectors, first) = (
        has(Addressing::DecodeFunc),
        has(Addressing::DecodeVectorFunc),
        mask + 1 + usize::from(has(Addressing::TensorView)),
    );
    op.require(is_load || !decodes && !decodes_vectors, OPERAND_VALUE, "cannot decode what it stores")?;
    op.require(decodes || !decodes_vectors, OPERAND_VALUE, "needs a `DecodeFunc` along with its `DecodeVectorFunc`")?;
    (first..op.operand_count()).try_for_each(|operand| {
        decoder(op, operand, matrix, layout, operand > first).map_err(|fault| fault.on_operand(operand))
    })
}

/// A decoder takes the address of a block, its coordinates, and coordinates within it.
fn decoder(op: Instruction<'_>, operand: usize, matrix: Typed<'_>, layout: Typed<'_>, gives_vector: bool) -> Checked {
    let function = op.judged(op.def(operand))?;
    op.require(
        function.op() == Op::Function,
        ID_KIND,
        format_args!("needs a function to decode with, which {function} is not"),
    )?;
    let (ty, element) = (op.judged(function.def(3))?, matrix.component()?.ty);
    let must = |holds, deed: std::fmt::Arguments<'_>| {
        op.require(holds, FUNCTION_SIGNATURE, format_args!("needs {function} to {deed}"))
    };
    if gives_vector {
        let fits = |it: Instruction<'_>| {
            types::is_vector(it) && it.def(1) == Some(element) && matches!(types::length(it), None | Some(2 | 4 | 8))
        };
        must(ty.def(1).is_some_and(fits), format_args!("return a vector of 2, 4 or 8 of {element}"))?;
    } else {
        must(ty.def(1) == Some(element), format_args!("return {element}"))?;
    }
    let is_address = |it: Instruction<'_>| types::is_pointer(it) && it.get::<S>(1) == S::PhysicalStorageBuffer;
    must(ty.def(2).is_some_and(is_address), format_args!("first take a pointer into `PhysicalStorageBuffer`"))?;
    let is_coordinates = |it: Instruction<'_>| {
        it.op() == Op::TypeArray
            && types::length(it).zip(layout.ty.constant(1)).is_none_or(|(length, count)| length == count)
    };
    must(
        [3, 4].into_iter().all(|parameter| ty.def(parameter).is_some_and(is_coordinates)),
        format_args!("then take two arrays with an element for each dimension"),
    )
}
