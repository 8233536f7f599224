//! The declarations of types.

use rustc_hash::FxHashMap;

use super::storage::exists;
use super::vocabulary::*;
use crate::languages::spirv::grammar::{BuiltIn, Decoration, ExecutionMode, FPEncoding, Scope, TensorClampMode};
use crate::languages::spirv::module::Module;
use crate::languages::spirv::rules::{ID_KIND, UNIVERSAL_LIMIT};

const MAX_PARAMETERS: usize = 255;
const MAX_TENSOR_DIMENSIONS: u64 = 5;

/// Each lets a module declare 16-bit integers and floats, to load and store them.
const STORAGE_16_BIT: [Capability; 4] = [
    Capability::StorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

const STORAGE_8_BIT: [Capability; 3] = [
    Capability::StorageBuffer8BitAccess,
    Capability::StoragePushConstant8,
    Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
];

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::TypeInt => integer(op),
        Op::TypeFloat => float(op),
        Op::TypeVector => vector(op),
        Op::TypeVectorIdEXT => vector_by_id(op),
        Op::TypeMatrix => matrix(op),
        Op::TypeArray | Op::TypeRuntimeArray => array(op),
        Op::TypeStruct => structure(op),
        Op::TypePointer => part(op, 2).and_then(|_| exists(op, 1)),
        Op::TypeUntypedPointerKHR if op.module.is_vulkan() => untyped_pointer(op),
        Op::TypeForwardPointer => forward_pointer(op),
        Op::TypeFunction => function(op),
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => cooperative_matrix(op),
        Op::TypeTensorLayoutNV | Op::TypeTensorViewNV => tensor_addressing(op),
        Op::TypeTensorARM => tensor(op),
        Op::TypeBufferEXT => {
            let is_buffer = matches!(op.get(1), StorageClass::Uniform | StorageClass::StorageBuffer);
            op.require(is_buffer, STORAGE_CLASS, "needs the class `Uniform` or `StorageBuffer`")
        }
        _ => Ok(()),
    }
}

/// Only aggregates and pointers can be declared twice, since their decorations can tell them apart.
pub fn duplicates(module: &Module<'_>) -> Vec<Diagnostic> {
    let is_unique = |ty: &Instruction<'_>| {
        let may_repeat = types::is_array(*ty)
            || types::is_pointer(*ty)
            || matches!(ty.op(), Op::TypeStruct | Op::TypeNodePayloadArrayAMDX);
        (ty.op().is_type() || ty.op() == Op::TypeForwardPointer) && !may_repeat && !ty.is_malformed()
    };
    let mut firsts = FxHashMap::default();
    let repeat = |ty| {
        let ty: Instruction<'_> = ty;
        let first = *firsts.entry((ty.op(), &ty.all_words()[usize::from(ty.op().is_type())..])).or_insert(ty);
        let fault = || {
            *ty.fault(TYPE_DECLARATION, format_args!("declares again what {first} declares"))
                .noting(first, "use this one")
        };
        (first != ty && !module.has_extension(Extension::SPV_VALIDATOR_ignore_type_decl_unique)).then(fault)
    };
    module.globals().filter(is_unique).filter_map(repeat).collect()
}

/// An operand that must name a type.
pub fn part(op: Instruction<'_>, operand: usize) -> Checked<Typed<'_>> {
    let part = op.type_named_by(operand)?;
    let predicate = format_args!("needs a type for {part}, but {} is an `{}`", part.ty, part.op());
    op.require(part.op().is_type(), ID_KIND, predicate).map(|()| part).map_err(|fault| fault.on_operand(operand))
}

fn data_part(op: Instruction<'_>, operand: usize) -> Checked<Typed<'_>> {
    let part = part(op, operand)?;
    part.expect(part.op() != Op::TypeVoid, "a type that has values")
}

/// `Ok` if `is_allowed`; else the module needs `capability`.
fn needs_unless(op: Instruction<'_>, is_allowed: bool, capability: Capability) -> Checked {
    if is_allowed { Ok(()) } else { op.needs(capability, format_args!("for a width of {}", op.word(1))) }
}

fn integer(op: Instruction<'_>) -> Checked {
    let module = op.module;
    match op.word(1) {
        32 => {
            op.require(
                op.word(2) <= 1,
                TYPE_DECLARATION,
                format_args!("has a signedness of 0 or 1, not {}", op.word(2)),
            )?;
            op.require(
                op.word(2) == 0 || !module.has(Capability::Kernel),
                TYPE_DECLARATION,
                "must have a signedness of 0 in a kernel",
            )
        }
        64 => needs_unless(op, false, Capability::Int64),
        16 => needs_unless(op, module.has_any(&STORAGE_16_BIT), Capability::Int16),
        8 => needs_unless(op, module.has_any(&STORAGE_8_BIT), Capability::Int8),
        4 => needs_unless(op, module.has(Capability::ArbitraryPrecisionIntegersALTERA), Capability::Int4TypeINTEL),
        width => {
            let is_allowed = width > 0 && module.has(Capability::ArbitraryPrecisionIntegersALTERA);
            op.require(is_allowed, TYPE_DECLARATION, format_args!("has 8, 16, 32 or 64 bits, not {width}"))
        }
    }
}

/// That an encoding agrees with the width is checked when the instruction is read.
fn float(op: Instruction<'_>) -> Checked {
    let module = op.module;
    match op.word(1) {
        _ if op.operand_count() > 2 => Ok(()),
        32 => Ok(()),
        64 => needs_unless(op, false, Capability::Float64),
        16 => {
            let extensions = [Extension::SPV_AMD_gpu_shader_half_float, Extension::SPV_AMD_gpu_shader_half_float_fetch];
            let is_allowed = module.has_any(&STORAGE_16_BIT)
                || module.has(Capability::Float16Buffer)
                || extensions.iter().any(|&it| module.has_extension(it));
            needs_unless(op, is_allowed, Capability::Float16)
        }
        width => Err(
            op.fault(TYPE_DECLARATION, format_args!("has 16, 32 or 64 bits unless it names an encoding, not {width}"))
        ),
    }
}

fn vector(op: Instruction<'_>) -> Checked {
    let (module, component, count) = (op.module, part(op, 1)?, op.word(2));
    if component.op() != Op::TypePointer || !module.has(Capability::MaskedGatherScatterINTEL) {
        component.is(PRIMITIVE.scalar())?;
    }
    let is_allowed = match count {
        2..=4 => true,
        8 | 16 if module.has(Capability::Vector16) => true,
        _ => count > 0 && module.has(Capability::LongVectorEXT),
    };
    let predicate = format_args!("has 2, 3 or 4 components, not {count}, without `Vector16` or `LongVectorEXT`");
    op.require(is_allowed, TYPE_DECLARATION, predicate).cite(standalone!("None-12295"))
}

/// An operand that is an integer constant above 0, or one that can be specialized.
fn positive(count: Typed<'_>) -> Checked<Typed<'_>> {
    count.is(INT.scalar())?.is_constant()?;
    let is_positive = count.constant() != Some(0) && !is_negative(count);
    count
        .at
        .require(is_positive, OPERAND_VALUE, format_args!("needs {count} to be at least 1"))
        .map_err(|fault| fault.on_operand(count.operand))?;
    Ok(count)
}

/// Whether an operand is a constant of a signed type, below 0.
pub fn is_negative(value: Typed<'_>) -> bool {
    let sign = if value.width() > 32 { 63 } else { 31 };
    value.ty.word(2) == 1 && value.constant().is_some_and(|bits| bits >> sign & 1 == 1)
}

fn vector_by_id(op: Instruction<'_>) -> Checked {
    part(op, 1)?.is(if op.module.has(Capability::LongVectorEXT) { PRIMITIVE } else { NUMBER }.scalar())?;
    positive(op.value(2)?.is(INT.bits(&[32]).scalar())?).map(drop)
}

fn matrix(op: Instruction<'_>) -> Checked {
    part(op, 1)?.is(FLOAT.vector())?.is_declared_by(Op::TypeVector)?;
    op.require(
        (2..=4).contains(&op.word(2)),
        TYPE_DECLARATION,
        format_args!("has 2, 3 or 4 columns, not {}", op.word(2)),
    )
}

fn array(op: Instruction<'_>) -> Checked {
    let (module, element) = (op.module, data_part(op, 1)?);
    let has_stride = op.has_decoration(Decoration::ArrayStride) || op.has_decoration(Decoration::ArrayStrideIdEXT);
    let is_strided_descriptors = has_stride && types::is_block(element.ty) && module.has(Capability::Shader);
    op.require(
        !is_strided_descriptors,
        TYPE_DECLARATION,
        format_args!("cannot have a stride, as its element {} is a block", element.ty),
    )?;
    element
        .expect(element.op() != Op::TypeRuntimeArray || !module.is_vulkan(), "of a fixed size")
        .cite(standalone!("OpTypeRuntimeArray-04680"))?;
    if op.op() == Op::TypeArray {
        positive(op.value(2)?)?;
    }
    Ok(())
}

fn built_in_members(structure: Instruction<'_>) -> usize {
    let is_heap = |value| matches!(BuiltIn(value), BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT);
    let built_ins = structure.decorations().filter(|it| it.decoration == Decoration::BuiltIn && !is_heap(it.value()));
    let mut members: Vec<_> =
        built_ins.filter_map(|it| it.member).filter(|&it| it < types::member_count(structure)).collect();
    members.dedup();
    members.len()
}

fn structure(op: Instruction<'_>) -> Checked {
    let (is_vulkan, is_block) = (op.module.is_vulkan(), types::is_block(op));
    for operand in 1..op.operand_count() {
        let member = data_part(op, operand)?;
        let refuse = |reason: &str| {
            Err(op.fault(TYPE_DECLARATION, format_args!("cannot hold {}: {reason}", member.ty)).on_operand(operand))
        };
        if member.op() == Op::TypeStruct && built_in_members(member.ty) > 0 {
            return refuse("a struct of built-ins stands alone");
        }
        if is_block && Makeup::of(member.ty).has(Makeup::BLOCK) {
            return refuse("a block cannot lie in another block");
        }
        if is_vulkan && member.op() == Op::TypeRuntimeArray && !(is_block && operand + 1 == op.operand_count()) {
            return refuse("a runtime array must be the last member of a struct with `Block` or `BufferBlock`")
                .cite(standalone!("OpTypeRuntimeArray-04680"));
        }
        if is_vulkan && member.holds(Makeup::OPAQUE) {
            let has_heaps = op.module.has(Capability::DescriptorHeapEXT);
            return refuse("Vulkan keeps opaque types out of structs").cite(if has_heaps {
                standalone!("DescriptorHeapEXT-11482")
            } else {
                standalone!("None-04667")
            });
        }
    }
    let (built_ins, count) = (built_in_members(op), op.operand_count() - 1);
    op.require(
        built_ins == 0 || built_ins == count,
        TYPE_DECLARATION,
        format_args!("needs all its members to be built-ins or none, but {built_ins} of {count} are"),
    )
}

fn untyped_pointer(op: Instruction<'_>) -> Checked {
    let class = op.get(1);
    let purpose = format_args!("for the class `{class}`");
    match class {
        StorageClass::StorageBuffer
        | StorageClass::PhysicalStorageBuffer
        | StorageClass::Uniform
        | StorageClass::PushConstant => Ok(()),
        StorageClass::Workgroup => op.needs(Capability::WorkgroupMemoryExplicitLayoutKHR, purpose),
        StorageClass::UniformConstant | StorageClass::Image => op.needs(Capability::DescriptorHeapEXT, purpose),
        _ => Err(op
            .fault(STORAGE_CLASS, format_args!("needs a class with an explicit layout, not `{class}`"))
            .on_operand(1)),
    }
    .cite(standalone!("OpTypeUntypedPointerKHR-11417"))
}

fn forward_pointer(op: Instruction<'_>) -> Checked {
    let pointer = op.type_named_by(0)?.is_declared_by(Op::TypePointer)?.points_into(&[op.get(1)])?;
    pointer.pointee()?.is_declared_by(Op::TypeStruct)?;
    if op.module.is_vulkan() {
        pointer.points_into(&[StorageClass::PhysicalStorageBuffer]).cite(standalone!("OpTypeForwardPointer-04711"))?;
    }
    Ok(())
}

fn function(op: Instruction<'_>) -> Checked {
    part(op, 1)?;
    (2..op.operand_count()).try_for_each(|operand| data_part(op, operand).map(drop))?;
    let count = op.operand_count() - 2;
    op.require(
        count <= MAX_PARAMETERS,
        UNIVERSAL_LIMIT,
        format_args!("has {count} parameters, but the limit is {MAX_PARAMETERS}"),
    )
}

fn cooperative_matrix(op: Instruction<'_>) -> Checked {
    let component = part(op, 1)?.is(NUMBER.scalar())?;
    match (component.op() == Op::TypeFloat && component.ty.operand_count() > 2).then(|| component.ty.get(2)) {
        Some(FPEncoding::BFloat16KHR) => op.needs(Capability::BFloat16CooperativeMatrixKHR, "for bfloat16")?,
        Some(FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT) => {
            op.needs(Capability::Float8CooperativeMatrixEXT, "for 8-bit floats")?
        }
        _ => {}
    }
    for operand in 2..op.operand_count() {
        op.value(operand)?.is(INT.scalar())?.is_constant()?;
    }
    match op.constant(2).map(|scope| Scope(scope as u32)) {
        None | Some(Scope::Subgroup) => Ok(()),
        Some(Scope::Workgroup) => op.module.entry_points().iter().try_for_each(|entry| {
            let size = entry
                .mode(op.module, ExecutionMode::LocalSize)
                .or_else(|| entry.mode(op.module, ExecutionMode::LocalSizeId));
            let is_known = size.is_some_and(|mode| {
                mode.references().skip(1).all(|(_, id)| op.module.def(id).is_none_or(|it| it.comes_before(op)))
            });
            op.require(
                is_known,
                SCOPE,
                format_args!("spans a workgroup, so the size of that of `{}` must be declared before it", entry.name),
            )
        }),
        Some(scope) => {
            let predicate = format_args!("has the scope `Subgroup` or `Workgroup`, not `{scope}`");
            Err(op.fault(SCOPE, predicate).on_operand(2).citing(standalone!("Scope-12243")))
        }
    }
}

fn tensor_addressing(op: Instruction<'_>) -> Checked {
    let word = |operand| op.value(operand)?.is(INT.bits(&[32]).scalar()).map(Typed::constant);
    let dimensions = word(1)?;
    let is_in_range = dimensions.is_none_or(|count| (1..=MAX_TENSOR_DIMENSIONS).contains(&count));
    op.require(is_in_range, OPERAND_VALUE, format_args!("has from 1 to {MAX_TENSOR_DIMENSIONS} dimensions"))?;
    if op.op() == Op::TypeTensorLayoutNV {
        return op.require(
            word(2)?.is_none_or(|mode| TensorClampMode(mode as u32).entry().is_some()),
            OPERAND_VALUE,
            "is given an unknown clamp mode",
        );
    }
    op.value(2)?.is(BOOL.scalar())?;
    let order: Vec<_> = (3..op.operand_count()).map(word).collect::<Checked<_>>()?;
    let mut known: Vec<_> = order.iter().flatten().copied().collect();
    known.sort_unstable();
    let is_permutation = known.last().is_none_or(|&last| last < order.len() as u64) && known.is_sorted_by(|a, b| a < b);
    op.require(
        is_permutation && dimensions.is_none_or(|count| count == order.len() as u64),
        OPERAND_VALUE,
        "needs a permutation that names each of its dimensions once",
    )
}

fn tensor(op: Instruction<'_>) -> Checked {
    part(op, 1)?.is(PRIMITIVE.scalar())?;
    if op.operand_count() > 2 {
        positive(op.value(2)?)?;
    }
    if op.operand_count() > 3 {
        let shape = op.value(3)?.is_constant()?.is_declared_by(Op::TypeArray)?;
        shape.component()?.is(INT.scalar())?;
        shape.expect(
            op.constant(2).zip(types::length(shape.ty)).is_none_or(|(rank, length)| rank == length),
            "an array with one size for each dimension",
        )?;
        let sizes = op.judged(op.def(3))?;
        let has_zero = sizes.references().any(|(operand, _)| sizes.constant(operand) == Some(0));
        op.require(!has_zero, OPERAND_VALUE, format_args!("needs each size in {sizes} to be at least 1"))?;
    }
    Ok(())
}
