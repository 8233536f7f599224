//! What particular decorations ask of the thing that they decorate.

use rustc_hash::FxHashSet;

use super::placement::is_memory_object;
use super::subject;
use crate::languages::spirv::grammar::{
    Capability, Decoration as D, Enumerant, FPRoundingMode, MemoryModel, Op, OpenCl, Scope, StorageClass as S, Version,
};
use crate::languages::spirv::module::{Applied, Id, Instruction, types};
use crate::languages::spirv::validate::wording::{Details, fault, known, require, standalone};
use crate::languages::spirv::validate::{Checked, Diagnostic};

fn misapplied(target: Instruction<'_>, applied: Applied<'_>, reason: &str) -> Box<Diagnostic> {
    let fault = fault!(
        DECORATION_TARGET,
        target,
        "{} cannot have `{}`: {reason}",
        subject(target, applied.member),
        applied.decoration
    );
    fault.noting(applied.source, "it is decorated here")
}

pub fn check(target: Instruction<'_>, applied: Applied<'_>) -> Checked {
    let (module, opcode, is_member) = (target.module, target.op(), applied.member.is_some());
    let (fits, reason) = match applied.decoration {
        D::Component => return component(target, applied),
        D::FPRoundingMode => return rounding_mode(target, applied),
        D::NonReadable | D::NonWritable if !is_member => return access(target, applied),
        D::Uniform | D::UniformId => return uniform(target, applied),
        D::Coherent | D::Volatile => (
            module.memory_model() != Some(MemoryModel::Vulkan),
            "the Vulkan memory model puts that in the operands of each access",
        ),
        D::NoSignedWrap | D::NoUnsignedWrap => (
            matches!(opcode, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate)
                || opcode.is_extended(),
            "it is not integer arithmetic that can wrap",
        ),
        D::Block | D::BufferBlock => (opcode == Op::TypeStruct, "it is not a struct type"),
        D::Location => (opcode == Op::Variable || is_member, "it is neither an `OpVariable` nor a member"),
        D::RelaxedPrecision => (!opcode.is_type() || is_member, "it is a type"),
        _ => return Ok(()),
    };
    require!(fits, misapplied(target, applied, reason));
    Ok(())
}

fn component(target: Instruction<'_>, applied: Applied<'_>) -> Checked {
    let wrong = |reason: &str| misapplied(target, applied, reason);
    let ty = match applied.member {
        Some(member) => types::member(target, member),
        None => {
            let is_interface = target.op() == Op::Variable && matches!(target.get(2), S::Input | S::Output);
            require!(is_interface || target.op() == Op::FunctionParameter, wrong("it is not an input or an output"));
            types::pointee_of(target)
        }
    };
    let ty = known!(ty.and_then(types::without_arrays).filter(|_| target.module.is_vulkan()));
    let (scalar, count) = types::numbers(ty).ok_or_else(|| {
        wrong(&format!("{ty} is not made of integers or floats in a row")).citing(standalone!("Component-10583"))
    })?;
    let (first, width) = (u64::from(applied.value()), scalar.word(1));
    require!(
        first <= 3,
        wrong(&format!("a location has the components 0 to 3, not {first}")).citing(standalone!("Component-04920"))
    );
    let overflows =
        |count, vuid| wrong(&format!("{ty} takes {count} components, which do not fit from {first} on")).citing(vuid);
    if width == 64 {
        require!(
            count <= 2,
            wrong(&format!("{ty} takes more than one location")).citing(standalone!("Component-07703"))
        );
        require!(
            first % 2 == 0,
            wrong(&format!("a 64-bit value starts at component 0 or 2, not {first}"))
                .citing(standalone!("Component-04923"))
        );
        require!(first + 2 * count <= 4, overflows(2 * count, standalone!("Component-04922")));
    }
    require!(!matches!(width, 16 | 32) || count <= 4 - first, overflows(count, standalone!("Component-04921")));
    Ok(())
}

fn rounding_mode(target: Instruction<'_>, applied: Applied<'_>) -> Checked {
    let (module, opcode, wrong) = (target.module, target.op(), |reason| misapplied(target, applied, reason));
    if module.has(Capability::Shader) {
        require!(opcode == Op::FConvert, wrong("in a shader that is only for `OpFConvert`"));
        let is_offered =
            !module.is_vulkan() || matches!(FPRoundingMode(applied.value()), FPRoundingMode::RTE | FPRoundingMode::RTZ);
        require!(
            is_offered,
            wrong("Vulkan has only the modes `RTE` and `RTZ`").citing(standalone!("FPRoundingMode-04675"))
        );
    } else if module.has(Capability::Kernel) {
        if opcode == Op::FDiv || target.extended() == Some(OpenCl::sqrt) {
            require!(
                module.has(Capability::RoundedDivideSqrtINTEL),
                wrong("that needs the capability `RoundedDivideSqrtINTEL`")
            );
        } else {
            let converts =
                matches!(opcode, Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF | Op::FConvert);
            require!(converts, wrong("it does not convert to or from a float"));
        }
    }
    Ok(())
}

/// In a shader, a conversion with a rounding mode only feeds a store of 16-bit floats to memory that the host sees.
pub fn check_rounded_use(user: Instruction<'_>, rounded: &FxHashSet<Id>) -> Checked {
    let is_harmless = user.op() == Op::FConvert || user.is_non_semantic() || user.is_malformed();
    let (operand, _) = known!(
        user.references()
            .find(|(_, id)| rounded.contains(id))
            .filter(|_| !is_harmless && user.module.has(Capability::Shader))
    );
    let value = known!(user.def(operand).filter(|value| value.op() == Op::FConvert));
    let applied = known!(value.decoration(D::FPRoundingMode));
    let wrong = |reason| misapplied(value, applied, reason).noting(user, "it is used here");
    require!(
        user.op() == Op::Store && operand == 1,
        wrong("its result is used other than as the object of an `OpStore`")
    );
    let is_half = types::numbers(known!(value.ty())).is_some_and(|(scalar, _)| scalar.word(1) == 16);
    require!(is_half, wrong("it is not stored as 16-bit floats"));
    let class = known!(user.def(0).and_then(types::class_of));
    let is_external = matches!(
        class,
        S::StorageBuffer | S::PhysicalStorageBuffer | S::Uniform | S::PushConstant | S::Input | S::Output
    );
    require!(is_external, wrong("it is not stored to a buffer, a push constant, an input or an output"));
    Ok(())
}

fn access(target: Instruction<'_>, applied: Applied<'_>) -> Checked {
    let wrong = |reason| misapplied(target, applied, reason);
    require!(is_memory_object(target), wrong("it is neither a variable nor a parameter"));
    let (class, forbids_writes) = (known!(types::class_of(target)), applied.decoration == D::NonWritable);
    let content = types::pointee_of(target).and_then(types::without_array);
    let fits = match class {
        _ if target.op() == Op::BufferPointerEXT => class != S::Uniform || !forbids_writes,
        _ if target.op() == Op::RawAccessChainNV => true,
        S::Function | S::Private => {
            forbids_writes && target.op().is_variable() && target.module.version() >= Version::V1_4
        }
        S::TileAttachmentQCOM => true,
        S::Uniform => content.is_none_or(types::is_block),
        S::StorageBuffer => content.is_none_or(|ty| ty.has_decoration(D::Block)),
        S::UniformConstant => {
            content.is_some_and(|ty| ty.op() == Op::TypeTensorARM || ty.op() == Op::TypeImage && ty.word(6) == 2)
        }
        _ => false,
    };
    require!(fits, wrong("it is not a storage image, a tensor, a uniform block or a storage buffer"));
    Ok(())
}

fn uniform(target: Instruction<'_>, applied: Applied<'_>) -> Checked {
    let wrong = |reason: &str| misapplied(target, applied, reason);
    require!(target.ty().is_some_and(|ty| ty.op() != Op::TypeVoid), wrong("it is not a value"));
    let scope = known!(target.module.def(applied.id()).filter(|_| applied.decoration == D::UniformId));
    let is_word = scope.ty().is_some_and(|ty| ty.op() == Op::TypeInt && ty.word(1) == 32);
    require!(is_word, wrong(&format!("its scope {scope} is not a 32-bit integer")));
    let Some(value) = types::integer(scope).map(|value| Scope(value as u32)) else {
        require!(!target.module.has(Capability::Shader), wrong(&format!("its scope {scope} is not an `OpConstant`")));
        return Ok(());
    };
    require!(value.entry().is_some(), wrong(&format!("{value} is not a scope")));
    let is_offered = !target.module.is_vulkan() || matches!(value, Scope::Workgroup | Scope::Subgroup);
    require!(is_offered, wrong(&format!("Vulkan has no execution scope `{value}`")).citing(standalone!("None-04636")));
    Ok(())
}
