//! Building composites, and taking them apart.

use rustc_hash::FxHashSet;

use super::vocabulary::*;
use crate::base::text::counted;

const MAX_INDEXES: usize = 255;
/// A component of a shuffle that has no source.
const UNDEFINED_COMPONENT: u32 = u32::MAX;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.opcode() {
        Op::VectorExtractDynamic => {
            op.output()?.is(PRIMITIVE.scalar())?.equals(vector(op.input(0)?)?.component()?)?;
            op.input(1)?.is(INT.scalar())?;
        }
        Op::VectorInsertDynamic => {
            let vector = op.input(0)?.equals(vector(op.output()?)?)?;
            op.input(1)?.equals(vector.component()?)?;
            op.input(2)?.is(INT.scalar())?;
        }
        Op::VectorShuffle => shuffle(op)?,
        Op::CompositeConstruct => construct(op)?,
        Op::CompositeConstructReplicateEXT => replicate(op)?,
        Op::CompositeExtract => _ = op.output()?.equals(indexed(op, 0)?)?,
        Op::CompositeInsert => {
            op.input(1)?.equals(op.output()?)?;
            op.input(0)?.equals(indexed(op, 1)?)?;
        }
        Op::CopyObject => {
            let result = op.output()?;
            return op
                .input(0)?
                .equals(result.expect(result.op() != Op::TypeVoid, "a type that has values")?)
                .map(drop);
        }
        Op::Transpose => {
            let (result, matrix) = (op.output()?.is(FLOAT.matrix())?, op.input(0)?.is(FLOAT.matrix())?);
            matrix.component()?.equals(result.component()?)?;
            matrix.has_same_count_as(result.column()?)?.column()?.has_same_count_as(result)?;
        }
        Op::CopyLogical => {
            let (result, value) = (op.output()?, op.input(0)?);
            value.expect(value.ty != result.ty, format_args!("another type than {result}; use `OpCopyObject`"))?;
            value.expect(matches_logically(value.ty, result.ty), format_args!("of the same members as {result}"))?;
        }
        _ => return Ok(()),
    }
    op.output()?.is_computable().map(drop)
}

fn vector(ty: Typed<'_>) -> Checked<Typed<'_>> {
    ty.expect(ty.is_vector(), "a vector")
}

/// Whether two types differ only in which arrays and structs declare the same members.
pub fn matches_logically(a: Instruction<'_>, b: Instruction<'_>) -> bool {
    let (mut pending, mut seen) = (vec![(a, b)], FxHashSet::default());
    while let Some((a, b)) = pending.pop() {
        let parts = match (a.op(), b.op()) {
            (Op::TypeArray, Op::TypeArray) if a.id(2) == b.id(2) => 1..2,
            (Op::TypeStruct, Op::TypeStruct) if a.operand_count() == b.operand_count() => 1..a.operand_count(),
            _ => return false,
        };
        let differing = parts.filter(|&at| a.id(at) != b.id(at) && seen.insert((a.id(at), b.id(at))));
        pending.extend(differing.filter_map(|at| a.def(at).zip(b.def(at))));
    }
    true
}

fn shuffle(op: Instruction<'_>) -> Checked {
    let (result, first, second) = (vector(op.output()?)?, vector(op.input(0)?)?, vector(op.input(1)?)?);
    let picked = op.input_count() as u64 - 2;
    if result.count() > 0 {
        result.has_count(picked, "one for each that is picked")?;
    }
    first.component()?.equals(result.component()?)?;
    second.component()?.equals(result.component()?)?;
    let available = first.count() + second.count();
    let is_known = [first, second].iter().all(|source| source.op() == Op::TypeVector);
    for operand in op.slot(2)..op.operand_count() {
        let index = op.word(operand);
        let exists = !is_known || index == UNDEFINED_COMPONENT || u64::from(index) < available;
        op.require(
            exists,
            OPERAND_VALUE,
            format_args!("picks component {index}, but its two vectors have only {available}"),
        )
        .map_err(|fault| fault.on_operand(operand))?;
    }
    Ok(())
}

fn takes(op: Instruction<'_>, result: Typed<'_>, needed: u64, given: u64, noun: &str) -> Checked {
    if needed == given {
        return Ok(());
    }
    Err(op
        .fault(OPERAND_COUNT, format_args!("needs {} for {}, but is given {given}", counted(needed, noun), result.ty)))
}

fn construct(op: Instruction<'_>) -> Checked {
    let (result, given) = (op.output()?, op.input_count() as u64);
    let (needed, part) = match result.op() {
        Op::TypeVector | Op::TypeVectorIdEXT => return construct_vector(op, result),
        Op::TypeStruct => {
            takes(op, result, types::member_count(result.ty).into(), given, "constituent")?;
            return op.inputs().zip(0..).try_for_each(|(input, index)| input?.equals(result.member(index)?).map(drop));
        }
        Op::TypeMatrix => (result.count(), result.column()?),
        Op::TypeArray => (op.judged(types::length(result.ty))?, result.component()?),
        _ => (1, result.expect(result.is_cooperative_matrix(), "a composite")?.component()?),
    };
    takes(op, result, needed, given, "constituent")?;
    op.inputs().try_for_each(|input| input?.equals(part).map(drop))
}

/// Each constituent is one component, or a vector of several.
fn construct_vector(op: Instruction<'_>, result: Typed<'_>) -> Checked {
    let may_be_alone = result.op() == Op::TypeVectorIdEXT || op.module.has(Capability::LongVectorEXT);
    op.require(may_be_alone || op.input_count() >= 2, OPERAND_COUNT, "needs at least two constituents for a vector")?;
    let (component, mut given) = (result.component()?, 0);
    for input in op.inputs() {
        let input = input?;
        let is_vector = input.op() == Op::TypeVector;
        if is_vector { input.component()? } else { input }.equals(component)?;
        given += if is_vector { input.count() } else { 1 };
    }
    types::length(result.ty).map_or(Ok(()), |needed| takes(op, result, needed, given, "component"))
}

fn replicate(op: Instruction<'_>) -> Checked {
    let (result, value) = (op.output()?, op.input(0)?);
    let part = match result.op() {
        Op::TypeStruct => {
            return (0..types::member_count(result.ty))
                .try_for_each(|index| value.equals(result.member(index)?).map(drop));
        }
        Op::TypeMatrix => result.column()?,
        Op::TypeTensorARM => result.expect(result.ty.operand_count() > 3, "a tensor with a shape")?.component()?,
        Op::TypeArray => result.component()?,
        _ => result.expect(result.is_vector() || result.is_cooperative_matrix(), "a composite")?.component()?,
    };
    value.equals(part).map(drop)
}

/// The part of an input that the literals after it select.
fn indexed(op: Instruction<'_>, input: usize) -> Checked<Typed<'_>> {
    let indexes = op.slot(input + 1)..op.operand_count();
    let predicate = format_args!("needs from 1 to {MAX_INDEXES} indexes, but has {}", indexes.len());
    op.require((1..=MAX_INDEXES).contains(&indexes.len()), OPERAND_COUNT, predicate)?;
    let mut part = op.input(input)?;
    for operand in indexes {
        let (index, ty) = (op.word(operand), part.ty);
        let length = match ty.op() {
            Op::TypeStruct => Some(types::member_count(ty).into()),
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray => types::length(ty),
            Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX | Op::TypeVectorIdEXT => None,
            _ => part.expect(part.is_cooperative_matrix(), "a composite, since another index follows").map(|_| None)?,
        };
        if let Some(length) = length.filter(|length| u64::from(index) >= *length) {
            let predicate = format_args!("has the index {index}, but {ty} has only {}", counted(length, "part"));
            return Err(op.fault(OPERAND_VALUE, predicate).on_operand(operand));
        }
        let next = if ty.op() == Op::TypeStruct { types::member(ty, index) } else { ty.def(1) };
        part = part.part("the indexed part of ", next)?;
    }
    Ok(part)
}
