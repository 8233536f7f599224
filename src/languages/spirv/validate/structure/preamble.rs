//! The instructions that open a module: capabilities, extensions, imports, the memory model and debug names.

use super::offered::is_offered;
use crate::base::text::{counted, nearest};
use crate::languages::spirv::grammar::{
    AddressingModel, Capability, Enumerant, ExtendedSet, Extension, Kind, MemoryModel, Op, Version,
};
use crate::languages::spirv::module::{Instruction, NumberType, types};
use crate::languages::spirv::validate::wording::{Details, fault, known, require, standalone};
use crate::languages::spirv::validate::{Checked, Diagnostic};

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::Capability | Op::ConditionalCapabilityINTEL => capability(op, op.operand_count() - 1),
        Op::Extension | Op::ConditionalExtensionINTEL => extension(op, op.operand_count() - 1),
        Op::ExtInstImport => import(op),
        Op::MemoryModel => memory_model(op),
        Op::SamplerImageAddressingModeNV => {
            let wrong = || {
                fault!(MALFORMED_OPERAND, op, "a handle of a sampler or an image has 32 or 64 bits, not {}", op.word(0))
            };
            require!(matches!(op.word(0), 32 | 64), wrong().on_operand(0));
            Ok(())
        }
        Op::SourceContinued => {
            let continues = op.previous().is_some_and(|before| matches!(before.op(), Op::Source | Op::SourceContinued));
            require!(
                continues,
                fault!(SECTION_ORDER, op, "`OpSourceContinued` must follow the `OpSource` that it continues")
            );
            Ok(())
        }
        Op::MemberName => names_member(op, 0),
        Op::Line => {
            let file = known!(op.def(0));
            require!(
                file.op() == Op::String,
                fault!(ID_KIND, op, "the file of `OpLine` must be an `OpString`, but {file} is an `{}`", file.op())
                    .on_operand(0)
            );
            Ok(())
        }
        Op::Constant | Op::SpecConstant | Op::Switch => spare_bits(op),
        _ => Ok(()),
    }
}

/// The operand is a struct, and the one after it is the index of one of its members.
pub fn names_member(op: Instruction<'_>, operand: usize) -> Checked {
    let (structure, index) = (known!(op.module.declaration(op.id(operand))), op.word(operand + 1));
    if structure.is_malformed() {
        return Ok(());
    }
    let not_struct =
        || fault!(ID_KIND, op, "`{}` needs a struct type, but {structure} is an `{}`", op.op(), structure.op());
    require!(structure.op() == Op::TypeStruct, not_struct().on_operand(operand));
    let count = types::member_count(structure);
    let no_member =
        || fault!(ID_KIND, op, "{structure} has {}, so there is none at index {index}", counted(count, "member"));
    require!(index < count, no_member().on_operand(operand + 1).noting(structure, "the struct is declared here"));
    Ok(())
}

fn capability(op: Instruction<'_>, operand: usize) -> Checked {
    let (module, capability) = (op.module, op.get::<Capability>(operand));
    let entry = known!(capability.entry());
    let is_extended = entry.extensions.iter().any(|&extension| module.has_extension(extension));
    if !is_extended && !is_offered(module, capability) {
        let fault =
            fault!(ENVIRONMENT_SUPPORT, op, "`{}` does not offer the capability `{capability}`", module.environment());
        // Without its version or its extension, the capability has an error already.
        return match entry.extensions.first() {
            _ if module.version() < entry.since && (entry.since != Version::NONE || !entry.extensions.is_empty()) => {
                Ok(())
            }
            Some(&extension) => Err(Box::new(Diagnostic { missing_extension: Some(extension), ..*fault })
                .advising(format!("declare the extension `{extension}`"))),
            None => Err(fault.on_operand(operand)),
        };
    }
    if capability == Capability::CooperativeMatrixKHR
        && module.has(Capability::Shader)
        && !module.has(Capability::VulkanMemoryModel)
    {
        let fault =
            fault!(MISSING_CAPABILITY, op, "in a shader, `{capability}` needs the capability `VulkanMemoryModel`");
        return Err(Box::new(Diagnostic { missing_capability: Some(Capability::VulkanMemoryModel), ..*fault }));
    }
    Ok(())
}

fn extension(op: Instruction<'_>, operand: usize) -> Checked {
    let name = op.string(operand);
    let Some(entry) = Kind::Extension.named(&name) else {
        let mut fault =
            fault!(UNKNOWN_SPIRV_EXTENSION, op, "the extension {name:?} is unknown, so its rules are not checked");
        fault.help = nearest(&name, Kind::Extension.entries().iter().map(|it| it.name))
            .map(|it| format!("did you mean `{it}`?"));
        return Err(fault.on_operand(operand));
    };
    let since = match Extension(entry.value) {
        Extension::SPV_KHR_vulkan_memory_model | Extension::SPV_QCOM_cooperative_matrix_conversion => Version::V1_3,
        Extension::SPV_EXT_mesh_shader
        | Extension::SPV_EXT_shader_invocation_reorder
        | Extension::SPV_KHR_opacity_micromap
        | Extension::SPV_KHR_workgroup_memory_explicit_layout
        | Extension::SPV_NV_cluster_acceleration_structure
        | Extension::SPV_NV_linear_swept_spheres
        | Extension::SPV_NV_shader_invocation_reorder
        | Extension::SPV_QCOM_image_processing
        | Extension::SPV_QCOM_image_processing2 => Version::V1_4,
        _ => return Ok(()),
    };
    let version = op.module.version();
    require!(
        version >= since,
        fault!(SPIRV_VERSION, op, "`{name}` needs SPIR-V {since}, but this module is {version}").on_operand(operand)
    );
    Ok(())
}

fn import(op: Instruction<'_>) -> Checked {
    let (module, name, set) = (op.module, op.string(1), known!(op.module.extended_set(op.result())));
    let needs = |extension| {
        let fault = || fault!(MISSING_EXTENSION, op, "the set {name:?} needs the extension `{extension}`");
        require!(
            module.has_extension(extension),
            Box::new(Diagnostic { missing_extension: Some(extension), ..*fault() })
        );
        Ok(())
    };
    if set.is_non_semantic && module.version() < Version::V1_6 {
        needs(Extension::SPV_KHR_non_semantic_info)?;
    }
    let versions = match set.instructions {
        Some(Kind::ShaderDebugInfo) => 100..=u32::MAX,
        Some(Kind::GraphDebugInfo) => needs(Extension::SPV_ARM_graph).map(|()| 1..=1)?,
        Some(Kind::ArmMlOperations) => 1..=1,
        _ => return Ok(()),
    };
    let version = ExtendedSet::KNOWN.iter().find_map(|(prefix, _)| name.strip_prefix(prefix)?.parse().ok());
    let is_known = version.is_some_and(|version| versions.contains(&version));
    let unknown =
        || fault!(MALFORMED_OPERAND, op, "{name:?} must end in a version of that set, such as {}", versions.start());
    require!(is_known, unknown().on_operand(1));
    Ok(())
}

fn memory_model(op: Instruction<'_>) -> Checked {
    let (module, addressing, memory) = (op.module, op.get::<AddressingModel>(0), op.get::<MemoryModel>(1));
    let environment = module.environment();
    let unused = || {
        fault!(
            ENVIRONMENT_SUPPORT,
            op,
            "with the capability `VulkanMemoryModel`, the memory model must be `Vulkan`, not `{memory}`"
        )
    };
    require!(memory == MemoryModel::Vulkan || !module.has(Capability::VulkanMemoryModel), unused().on_operand(1));
    let wrong_addressing = |choices| {
        fault!(ENVIRONMENT_SUPPORT, op, "`{environment}` needs {choices} addressing, not `{addressing}`").on_operand(0)
    };
    if environment.is_opencl() {
        require!(
            matches!(addressing, AddressingModel::Physical32 | AddressingModel::Physical64),
            wrong_addressing("`Physical32` or `Physical64`")
        );
        require!(
            memory == MemoryModel::OpenCL,
            fault!(ENVIRONMENT_SUPPORT, op, "`{environment}` needs the memory model `OpenCL`, not `{memory}`")
                .on_operand(1)
        );
    } else if environment.is_vulkan() {
        let is_logical = matches!(addressing, AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64);
        require!(
            is_logical,
            wrong_addressing("`Logical` or `PhysicalStorageBuffer64`").citing(standalone!("None-04635"))
        );
    }
    Ok(())
}

/// A literal that does not fill its last word is extended by its sign, or with zeros.
fn spare_bits(op: Instruction<'_>) -> Checked {
    let number_type = known!(op.literal_type().filter(|it| it.width() % 32 != 0));
    let spare = 32 - number_type.width() % 32;
    let is_signed = matches!(number_type, NumberType::Integer { signed: true, .. });
    for operand in
        (0..op.operand_count()).filter(|&operand| op.kind(operand) == Some(Kind::LiteralContextDependentNumber))
    {
        let word = *known!(op.words(operand).last());
        let extended = if is_signed { ((word << spare) as i32 >> spare) as u32 } else { word << spare >> spare };
        let wrong = || {
            fault!(
                MALFORMED_LITERAL,
                op,
                "a literal of {} bits must be written {extended:#x}, not {word:#x}",
                number_type.width()
            )
        };
        require!(word == extended, wrong().on_operand(operand));
    }
    Ok(())
}
