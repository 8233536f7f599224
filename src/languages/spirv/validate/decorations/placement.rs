//! Which instruction applies each decoration, and to what kind of target.

use crate::languages::spirv::grammar::{
    BuiltIn, Capability, Category, Decoration as D, Enumerant, FPFastMathMode, Op, StorageClass as S,
};
use crate::languages::spirv::module::{Applied, Instruction, types};
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::structure::preamble::names_member;
use crate::languages::spirv::validate::wording::{Details, fault, known, one_of, require, standalone};

const MEMBERS_ONLY: [D; 4] = [D::RowMajor, D::ColMajor, D::MatrixStride, D::OffsetIdEXT];

#[rustfmt::skip]
const NEVER_ON_MEMBERS: [D; 32] = [
    D::Aliased, D::AliasedPointer, D::Alignment, D::AlignmentId, D::ArrayStride, D::ArrayStrideIdEXT, D::Binding,
    D::Block, D::BufferBlock, D::CPacked, D::Constant, D::CounterBuffer, D::DescriptorSet, D::FPFastMathMode,
    D::FPRoundingMode, D::FuncParamAttr, D::GLSLPacked, D::GLSLShared, D::Index, D::InputAttachmentIndex,
    D::LinkageAttributes, D::MaxByteOffset, D::MaxByteOffsetId, D::NoContraction, D::NoSignedWrap, D::NoUnsignedWrap,
    D::NonUniform, D::RestrictPointer, D::SaturatedConversion, D::SpecId, D::Uniform, D::UniformId,
];

#[rustfmt::skip]
const ON_MEMORY_OBJECTS: [D; 18] = [
    D::Aliased, D::AliasedPointer, D::Centroid, D::Coherent, D::Component, D::Flat, D::NoPerspective, D::NonReadable,
    D::NonWritable, D::Patch, D::PerPrimitiveEXT, D::Restrict, D::RestrictPointer, D::Sample, D::Stream, D::Volatile,
    D::XfbBuffer, D::XfbStride,
];

#[rustfmt::skip]
const CLASSES_WITH_LOCATIONS: [S; 11] = [
    S::Input, S::Output, S::RayPayloadKHR, S::IncomingRayPayloadKHR, S::HitAttributeKHR, S::CallableDataKHR,
    S::IncomingCallableDataKHR, S::ShaderRecordBufferKHR, S::HitObjectAttributeNV, S::HitObjectAttributeEXT,
    S::TileImageEXT,
];

pub fn check(target: Instruction<'_>, applied: Applied<'_>) -> Checked {
    let Applied { decoration, source, .. } = applied;
    match source.op() {
        Op::Decorate | Op::DecorateId => {
            let takes_ids = decoration
                .entry()
                .is_some_and(|entry| entry.operands.iter().any(|it| it.kind.category() == Category::Id));
            let needed = if takes_ids { Op::DecorateId } else { Op::Decorate };
            require!(
                source.op() == needed,
                fault!(DECORATION_TARGET, source, "`{decoration}` is applied with `{needed}`")
            );
            check_value(applied)?;
            let is_group = target.op() == Op::DecorationGroup;
            let not_member =
                || fault!(DECORATION_TARGET, source, "`{decoration}` applies only to a member of a struct");
            require!(is_group || !MEMBERS_ONLY.contains(&decoration), not_member().advising("use `OpMemberDecorate`"));
            if takes_ids {
                require!(
                    !is_group,
                    fault!(DECORATION_TARGET, source, "`OpDecorateId` cannot decorate the group {target}")
                );
                check_id_parameters(target, applied)
            } else if is_group {
                Ok(())
            } else {
                check_kind(target, applied).and_then(|()| check_vulkan_class(target, applied))
            }
        }
        Op::MemberDecorate | Op::MemberDecorateIdEXT => {
            names_member(source, 0)?;
            require!(
                !NEVER_ON_MEMBERS.contains(&decoration),
                fault!(DECORATION_TARGET, source, "`{decoration}` cannot decorate a member of a struct").on_operand(2)
            );
            if source.op() == Op::MemberDecorate {
                return Ok(());
            }
            require!(
                decoration == D::OffsetIdEXT,
                fault!(DECORATION_TARGET, source, "`OpMemberDecorateIdEXT` applies only `OffsetIdEXT`").on_operand(2)
            );
            check_id_parameters(target, applied)
        }
        _ => Ok(()),
    }
}

/// `AllowTransform` builds on the two others.
pub fn lacks_transform_bits(mode: FPFastMathMode) -> bool {
    mode.has(FPFastMathMode::AllowTransform)
        && !(mode.has(FPFastMathMode::AllowContract) && mode.has(FPFastMathMode::AllowReassoc))
}

fn check_value(applied: Applied<'_>) -> Checked {
    let Applied { decoration, source, .. } = applied;
    match decoration {
        D::GLSLShared | D::GLSLPacked if source.module.is_vulkan() => {
            Err(fault!(DECORATION_TARGET, source, "Vulkan does not allow `{decoration}`")
                .on_operand(1)
                .citing(standalone!("GLSLShared-04669")))
        }
        D::FPFastMathMode if lacks_transform_bits(FPFastMathMode(applied.value())) => {
            Err(fault!(DECORATION_TARGET, source, "`AllowTransform` needs `AllowContract` and `AllowReassoc` too")
                .on_operand(2))
        }
        _ => Ok(()),
    }
}

/// Whether a type holds a descriptor, or points to one.
fn has_descriptor(ty: Instruction<'_>) -> bool {
    let points_to_one = |part: Instruction<'_>| {
        part.op() == Op::TypePointer
            && part.def(2).and_then(|it| types::find_within(it, types::is_descriptor)).is_some()
    };
    types::find_within(ty, |part| types::is_descriptor(part) || points_to_one(part)).is_some()
}

fn check_id_parameters(target: Instruction<'_>, applied: Applied<'_>) -> Checked {
    let Applied { decoration, source, .. } = applied;
    let first = applied.first_parameter();
    if matches!(decoration, D::ArrayStrideIdEXT | D::OffsetIdEXT) {
        let value = known!(source.module.declaration(applied.id()).filter(|value| !value.is_malformed()));
        let wrong = |what: String| fault!(DECORATION_TARGET, source, "`{decoration}` needs {what}");
        require!(
            decoration == D::OffsetIdEXT || types::is_array(target),
            wrong(format!("an array type, but {target} is an `{}`", target.op()))
        );
        require!(
            value.ty().is_some_and(|ty| ty.op() == Op::TypeInt && ty.word(1) == 32),
            wrong(format!("a 32-bit integer, which {value} is not"))
        );
        require!(
            decoration == D::OffsetIdEXT || types::integer(value) != Some(0),
            wrong(format!("a stride above 0, which {value} is not"))
        );
        require!(
            target.is_faulty() || has_descriptor(target),
            wrong(format!("a type that holds a descriptor, which {target} does not"))
        );
    }
    for operand in first..source.operand_count() {
        let parameter = known!(source.def(operand));
        let late =
            || fault!(FORWARD_REFERENCE, source, "{parameter} must be defined before {target}, which it decorates");
        require!(parameter.comes_before(target), late().on_operand(operand));
    }
    Ok(())
}

fn is_matrix_conversion(op: Instruction<'_>) -> bool {
    let is_matrix = |value: Instruction<'_>| value.ty().is_some_and(|ty| ty.op() == Op::TypeCooperativeMatrixKHR);
    let converts = matches!(
        op.op(),
        Op::ConvertFToU
            | Op::ConvertFToS
            | Op::ConvertSToF
            | Op::ConvertUToF
            | Op::UConvert
            | Op::SConvert
            | Op::FConvert
            | Op::CooperativeMatrixConvertUseEXT
    );
    converts && is_matrix(op) && op.def(2).is_none_or(is_matrix)
}

pub fn is_memory_object(op: Instruction<'_>) -> bool {
    op.op().is_variable() || matches!(op.op(), Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT)
}

fn check_kind(target: Instruction<'_>, applied: Applied<'_>) -> Checked {
    let (Applied { decoration, source, .. }, opcode) = (applied, target.op());
    let (fits, needed) = match decoration {
        D::SpecId => (
            matches!(opcode, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstantDataKHR),
            "a scalar specialization constant",
        ),
        D::Block | D::BufferBlock | D::GLSLShared | D::GLSLPacked | D::CPacked => {
            (opcode == Op::TypeStruct, "a struct type")
        }
        D::ArrayStride => (types::is_array(target) || types::is_pointer(target), "an array or pointer type"),
        D::BuiltIn if applied.value() == BuiltIn::WorkgroupSize.0 && target.module.has(Capability::Shader) => {
            (opcode.is_constant(), "a constant")
        }
        D::BuiltIn
        | D::Invariant
        | D::Constant
        | D::Location
        | D::Index
        | D::Binding
        | D::DescriptorSet
        | D::InputAttachmentIndex => (opcode.is_variable(), "a variable"),
        D::CooperativeMatrixTransposeEXT => (is_matrix_conversion(target), "a conversion between cooperative matrices"),
        _ if ON_MEMORY_OBJECTS.contains(&decoration) => (
            is_memory_object(target) && target.ty().is_none_or(types::is_pointer),
            "a variable, or a parameter that is a pointer",
        ),
        _ => return Ok(()),
    };
    let wrong = || fault!(DECORATION_TARGET, source, "`{decoration}` needs {needed}, but {target} is an `{opcode}`");
    require!(fits, wrong().on_operand(0).noting(target, "it is defined here"));
    Ok(())
}

fn check_vulkan_class(target: Instruction<'_>, applied: Applied<'_>) -> Checked {
    let Applied { decoration, source, .. } = applied;
    let class = known!(types::class_of(target).filter(|_| target.module.is_vulkan()));
    let (classes, at, vuid): (&[S], _, _) = match decoration {
        D::Location | D::Component => (&CLASSES_WITH_LOCATIONS, target, Some(standalone!("Location-06672"))),
        D::Index => (&[S::Output], source, None),
        D::Binding | D::DescriptorSet => (
            &[S::StorageBuffer, S::Uniform, S::UniformConstant, S::TileAttachmentQCOM],
            source,
            Some(standalone!("DescriptorSet-06491")),
        ),
        D::InputAttachmentIndex => (&[S::UniformConstant], source, Some(standalone!("InputAttachmentIndex-06678"))),
        D::Flat | D::NoPerspective | D::Centroid | D::Sample => {
            (&[S::Input, S::Output], source, Some(standalone!("Flat-04670")))
        }
        D::PerVertexKHR => (&[S::Input], source, Some(standalone!("PerVertexKHR-06777"))),
        _ => return Ok(()),
    };
    let wrong =
        || fault!(DECORATION_TARGET, at, "{target} is in `{class}`, where Vulkan does not allow `{decoration}`");
    let explained = || wrong().noting(source, "it is decorated here").noting(target, "it is declared here");
    require!(classes.contains(&class), explained().advising(format!("it is for {}", one_of(classes))).citing(vuid));
    Ok(())
}
