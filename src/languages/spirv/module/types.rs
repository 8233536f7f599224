//! Reads the declarations of types and constants. Each answer is `None` where a definition is missing or faulty.

use rustc_hash::FxHashSet;

use super::{Id, Instruction};
use crate::languages::spirv::grammar::{Decoration, Op, StorageClass};

pub fn is_pointer(ty: Instruction<'_>) -> bool {
    matches!(ty.op(), Op::TypePointer | Op::TypeUntypedPointerKHR)
}

pub fn is_array(ty: Instruction<'_>) -> bool {
    matches!(ty.op(), Op::TypeArray | Op::TypeRuntimeArray)
}

pub fn is_vector(ty: Instruction<'_>) -> bool {
    matches!(ty.op(), Op::TypeVector | Op::TypeVectorIdEXT)
}

pub fn is_descriptor(ty: Instruction<'_>) -> bool {
    matches!(
        ty.op(),
        Op::TypeBufferEXT | Op::TypeImage | Op::TypeTensorARM | Op::TypeSampler | Op::TypeAccelerationStructureKHR
    )
}

/// Whether it is a struct with `Block` or `BufferBlock`.
pub fn is_block(ty: Instruction<'_>) -> bool {
    ty.op() == Op::TypeStruct && (ty.has_decoration(Decoration::Block) || ty.has_decoration(Decoration::BufferBlock))
}

/// The storage class that a value points into.
pub fn class_of(value: Instruction<'_>) -> Option<StorageClass> {
    value.ty().filter(|&ty| is_pointer(ty)).map(|ty| ty.get(1))
}

/// The type that a typed pointer points to, or that an untyped variable is declared with.
pub fn pointee_of(value: Instruction<'_>) -> Option<Instruction<'_>> {
    match value.op() {
        Op::UntypedVariableKHR => value.def(3),
        _ => value.ty().filter(|ty| ty.op() == Op::TypePointer)?.def(2),
    }
}

/// The element of an array, or else the type itself.
pub fn without_array(ty: Instruction<'_>) -> Option<Instruction<'_>> {
    if is_array(ty) { ty.def(1) } else { Some(ty) }
}

/// The element of an array of any rank, or else the type itself.
pub fn without_arrays(mut ty: Instruction<'_>) -> Option<Instruction<'_>> {
    while is_array(ty) {
        ty = ty.def(1)?;
    }
    Some(ty)
}

pub fn member_count(structure: Instruction<'_>) -> u32 {
    structure.operand_count().saturating_sub(1) as u32
}

pub fn member(structure: Instruction<'_>, index: u32) -> Option<Instruction<'_>> {
    structure.def(index as usize + 1).filter(|_| structure.op() == Op::TypeStruct)
}

/// The index and the type of each member.
pub fn members(structure: Instruction<'_>) -> impl Iterator<Item = (u32, Instruction<'_>)> {
    (0..member_count(structure)).filter_map(move |index| Some((index, member(structure, index)?)))
}

/// The value of an integer constant that cannot be specialized.
pub fn integer(constant: Instruction<'_>) -> Option<u64> {
    match (constant.op(), constant.ty()?.op()) {
        (Op::Constant, Op::TypeInt) => Some(constant.number(2)),
        (Op::ConstantNull, Op::TypeInt) => Some(0),
        _ => None,
    }
}

/// How many elements an array, a vector or a matrix has.
pub fn length(ty: Instruction<'_>) -> Option<u64> {
    match ty.op() {
        Op::TypeVector | Op::TypeMatrix => Some(ty.word(2).into()),
        Op::TypeArray | Op::TypeVectorIdEXT => integer(ty.def(2)?),
        _ => None,
    }
}

/// The declaration of an integer or a float, or that of a vector's components with their count.
pub fn numbers(ty: Instruction<'_>) -> Option<(Instruction<'_>, u64)> {
    let (scalar, count) = if is_vector(ty) { (ty.def(1)?, length(ty)?) } else { (ty, 1) };
    matches!(scalar.op(), Op::TypeInt | Op::TypeFloat).then_some((scalar, count))
}

/// The first type that passes `test` among `ty` and all that it is made of. Pointers are not followed.
pub fn find_within<'m>(ty: Instruction<'m>, test: impl Fn(Instruction<'m>) -> bool) -> Option<Instruction<'m>> {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::<Id>::default());
    while let Some(ty) = pending.pop() {
        if test(ty) {
            return Some(ty);
        }
        if !is_pointer(ty) {
            let parts = ty.references().filter(|&(_, id)| seen.insert(id)).filter_map(|(_, id)| ty.module.def(id));
            pending.extend(parts.filter(|part| part.op().is_type()));
        }
    }
    None
}

/// The operand of an access chain that holds its first index, and the type that this index selects from.
pub fn chain_start(chain: Instruction<'_>) -> Option<(usize, Instruction<'_>)> {
    match chain.op() {
        Op::AccessChain | Op::InBoundsAccessChain => Some((3, pointee_of(chain.def(2)?)?)),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => Some((4, pointee_of(chain.def(2)?)?)),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => Some((4, chain.def(2)?)),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => Some((5, chain.def(2)?)),
        _ => None,
    }
}

/// The type that an index selects from a composite. Only a struct needs to know the index.
pub fn select(composite: Instruction<'_>, index: Option<u64>) -> Option<Instruction<'_>> {
    match composite.op() {
        Op::TypeStruct => member(composite, index?.try_into().ok()?),
        Op::TypeMatrix => composite.def(1),
        _ => composite.def(1).filter(|_| is_array(composite) || is_vector(composite)),
    }
}

/// A short spelling, such as `array<vec4<f32>, 3>`. A struct goes by its name.
pub fn spell(ty: Instruction<'_>) -> String {
    const MAX_DEPTH: usize = 8;
    spell_within(ty, MAX_DEPTH)
}

fn spell_within(ty: Instruction<'_>, depth: usize) -> String {
    let name = |operand| ty.module.name(ty.id(operand));
    let inner = |operand| ty.def(operand).map_or_else(|| name(operand), |inner| spell_within(inner, depth - 1));
    let count = || length(ty).map_or_else(|| name(2), |length| length.to_string());
    match ty.op() {
        Op::TypeVoid => "void".into(),
        Op::TypeBool => "bool".into(),
        Op::TypeInt => format!("{}{}", if ty.word(2) == 0 { 'u' } else { 'i' }, ty.word(1)),
        Op::TypeFloat if ty.operand_count() == 2 => format!("f{}", ty.word(1)),
        _ if depth == 0 => name(0),
        Op::TypeVector => format!("vec{}<{}>", count(), inner(1)),
        Op::TypeMatrix => inner(1).replacen("vec", &format!("mat{}x", count()), 1),
        Op::TypeArray => format!("array<{}, {}>", inner(1), count()),
        Op::TypeRuntimeArray => format!("array<{}>", inner(1)),
        Op::TypePointer => format!("ptr<{}, {}>", ty.get::<StorageClass>(1), inner(2)),
        Op::TypeUntypedPointerKHR => format!("ptr<{}>", ty.get::<StorageClass>(1)),
        _ => name(0),
    }
}
