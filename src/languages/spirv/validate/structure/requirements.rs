//! The capabilities, extensions and versions that the grammar asks for each opcode and enumerant.

use crate::languages::spirv::grammar::{
    BuiltIn, Capability, Category, Decoration, Entry, Enumerant, Extension, GroupOperation, Kind, Op, Version,
};
use crate::languages::spirv::module::{Instruction, Module};
use crate::languages::spirv::validate::wording::{Details, fault, known, one_of, require};
use crate::languages::spirv::validate::{Checked, Diagnostic};

const STORAGE_16_BIT: [Capability; 5] = [
    Capability::StorageBuffer16BitAccess,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

pub fn check(op: Instruction<'_>) -> Checked {
    check_opcode(op)?;
    for operand in 0..op.operand_count() {
        let (kind, value) = (known!(op.kind(operand)), op.word(operand));
        if kind.category() == Category::ValueEnum || kind.category() == Category::BitEnum && value != 0 {
            for entry in kind.entries_in(value).flatten() {
                check_enumerant(op, kind, entry).map_err(|fault| fault.on_operand(operand))?;
            }
        }
    }
    Ok(())
}

fn check_opcode(op: Instruction<'_>) -> Checked {
    let (opcode, entry) = (op.op(), known!(op.op().entry()));
    let is_reserved = matches!(
        opcode,
        Op::ImageSparseSampleProjImplicitLod
            | Op::ImageSparseSampleProjExplicitLod
            | Op::ImageSparseSampleProjDrefImplicitLod
            | Op::ImageSparseSampleProjDrefExplicitLod
    );
    let has_way_in = entry.since != Version::NONE || !entry.capabilities.is_empty() || !entry.extensions.is_empty();
    require!(
        !is_reserved && has_way_in,
        fault!(SPIRV_VERSION, op, "`{opcode}` is reserved, and no version of SPIR-V has it")
    );
    let ballot = Extension::SPV_AMD_shader_ballot;
    if !(entry.extensions.contains(&ballot) && op.module.has_extension(ballot)) {
        needs_capability(op, entry.name, entry.capabilities)?;
    }
    // A capability brings its own demands on the version, which are checked where it is declared.
    let follows_capability = !entry.capabilities.is_empty() && opcode != Op::TerminateInvocation;
    if follows_capability && op.module.version() <= entry.until { Ok(()) } else { needs_version(op, entry) }
}

fn check_enumerant(op: Instruction<'_>, kind: Kind, entry: &Entry) -> Checked {
    let module = op.module;
    match kind {
        // Compilers declare these in every `gl_PerVertex`, used or not.
        Kind::BuiltIn
            if matches!(BuiltIn(entry.value), BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance) =>
        {
            return Ok(());
        }
        Kind::GroupOperation
            if entry.value <= GroupOperation::ExclusiveScan.0
                && module.has_extension(Extension::SPV_AMD_shader_ballot) =>
        {
            return Ok(());
        }
        Kind::FPRoundingMode if module.has_any(&STORAGE_16_BIT) => return Ok(()),
        Kind::Decoration if entry.value == Decoration::FPRoundingMode.0 => {
            return needs_capability(op, entry.name, if module.is_vulkan() { &STORAGE_16_BIT } else { &[] });
        }
        Kind::Capability if matches!(op.op(), Op::Capability | Op::ConditionalCapabilityINTEL) => {}
        _ => needs_capability(op, entry.name, entry.capabilities)?,
    }
    needs_version(op, entry)
}

fn can_be_declared(module: &Module<'_>, capability: Capability) -> bool {
    capability.entry().is_some_and(|entry| {
        let is_core = (entry.since..=entry.until).contains(&module.environment().version);
        is_core || !entry.extensions.is_empty() || !entry.capabilities.is_empty()
    })
}

fn needs_capability(op: Instruction<'_>, name: &str, capabilities: &[Capability]) -> Checked {
    if capabilities.is_empty() || op.module.has_any(capabilities) {
        return Ok(());
    }
    let choices: Vec<_> = capabilities.iter().copied().filter(|&it| can_be_declared(op.module, it)).collect();
    let first = *known!(choices.first());
    let fault = fault!(MISSING_CAPABILITY, op, "`{name}` needs the capability {}", one_of(&choices));
    Err(Box::new(Diagnostic { missing_capability: Some(first), ..*fault }))
}

fn needs_version(op: Instruction<'_>, entry: &Entry) -> Checked {
    let (Entry { name, since, until, extensions, .. }, version) = (entry, op.module.version());
    require!(
        version <= *until,
        fault!(SPIRV_VERSION, op, "`{name}` was removed after SPIR-V {until}, and this module is {version}")
    );
    if version >= *since || extensions.iter().any(|&extension| op.module.has_extension(extension)) {
        return Ok(());
    }
    let Some(&first) = extensions.iter().find(|it| it.to_string().starts_with("SPV_KHR")).or(extensions.first()) else {
        require!(
            *since == Version::NONE,
            fault!(SPIRV_VERSION, op, "`{name}` needs SPIR-V {since}, but this module is {version}")
        );
        return Ok(());
    };
    let otherwise = if *since == Version::NONE { String::new() } else { format!(", or SPIR-V {since}") };
    let fault = fault!(MISSING_EXTENSION, op, "`{name}` needs the extension {}{otherwise}", one_of(*extensions));
    Err(Box::new(Diagnostic { missing_extension: Some(first), ..*fault }))
}
