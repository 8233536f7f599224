//! The scopes that execution and memory are synchronized over.

use super::subgroups;
use super::vocabulary::*;
use crate::languages::spirv::grammar::{Kind, MemoryModel, Scope};

const RAY_STAGES: [ExecutionModel; 6] = [
    ExecutionModel::RayGenerationKHR,
    ExecutionModel::IntersectionKHR,
    ExecutionModel::AnyHitKHR,
    ExecutionModel::ClosestHitKHR,
    ExecutionModel::MissKHR,
    ExecutionModel::CallableKHR,
];

/// The value of a scope or of memory semantics, where it is known. In a shader it must be.
pub fn fixed_word(op: Instruction<'_>, operand: usize, rule: &'static Rule) -> Checked<Option<u32>> {
    let value = op.value(operand)?.is(INT.bits(&[32]).scalar())?;
    if value.constant().is_none() && op.module.has(Capability::Shader) {
        let predicate = format_args!("needs {value} to be a constant that cannot be specialized");
        op.require(op.module.has(Capability::CooperativeMatrixNV), rule, predicate)
            .map_err(|it| it.on_operand(operand))?;
        value.is_constant()?;
    }
    Ok(value.constant().map(|word| word as u32))
}

/// Any scope, where it is known.
pub fn valid(op: Instruction<'_>, operand: usize) -> Checked<Option<Scope>> {
    match fixed_word(op, operand, SCOPE)?.map(Scope) {
        Some(scope) if scope.entry().is_none() => {
            Err(op.fault(SCOPE, format_args!("is given {}, which is no scope", scope.0)).on_operand(operand))
        }
        scope => Ok(scope),
    }
}

fn is_among(op: Instruction<'_>, operand: usize, scope: Scope, allowed: &[Scope]) -> Checked {
    if allowed.contains(&scope) {
        return Ok(());
    }
    Err(op
        .fault(SCOPE, format_args!("cannot have the scope `{scope}` here, only {}", one_of(allowed)))
        .on_operand(operand))
}

pub fn execution(op: Instruction<'_>, operand: usize) -> Checked {
    let Some(scope) = valid(op, operand)? else { return Ok(()) };
    let (environment, groups) = (op.module.environment(), [Scope::Workgroup, Scope::Subgroup]);
    let may_span_subgroups =
        op.op() == Op::GroupNonUniformRotateKHR && (!environment.is_vulkan() || environment.version == Version::V1_0);
    if subgroups::has_scope(op.op()) {
        is_among(op, operand, scope, if may_span_subgroups { &groups } else { &groups[1..] })
            .cite(standalone!("None-04642"))?;
    }
    if environment.is_vulkan() {
        let is_split = matches!(op.op(), Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT);
        let vuid = if is_split { standalone!("OpControlBarrierArriveEXT-13553") } else { standalone!("None-04636") };
        is_among(op, operand, scope, &groups).cite(vuid)?;
    }
    Ok(())
}

pub fn memory(op: Instruction<'_>, operand: usize) -> Checked {
    let (module, Some(scope)) = (op.module, valid(op, operand)?) else { return Ok(()) };
    match scope {
        Scope::QueueFamily => op.needs(Capability::VulkanMemoryModel, "for the scope `QueueFamily`"),
        Scope::Device if module.has(Capability::VulkanMemoryModel) => {
            op.needs(Capability::VulkanMemoryModelDeviceScope, "for the scope `Device`")
        }
        Scope::CrossDevice if module.is_vulkan() => Err(op
            .fault(SCOPE, "cannot have the scope `CrossDevice` in Vulkan")
            .on_operand(operand)
            .citing(standalone!("None-04638"))),
        Scope::Subgroup if module.is_vulkan() && module.environment().version == Version::V1_0 => {
            let has_subgroups = module.has_any(&[Capability::SubgroupBallotKHR, Capability::SubgroupVoteKHR]);
            let predicate = "needs `SubgroupBallotKHR` or `SubgroupVoteKHR` for the scope `Subgroup` in Vulkan 1.0";
            op.require(has_subgroups, SCOPE, predicate).cite(standalone!("SubgroupVoteKHR-07951"))
        }
        _ => Ok(()),
    }
}

/// Vulkan gives some scopes only to some stages.
pub fn check_reached(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    if !op.module.is_vulkan() {
        return Ok(());
    }
    let is_control = matches!(op.op(), Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT);
    for operand in (0..op.operand_count()).filter(|operand| op.kind(*operand) == Some(Kind::IdScope)) {
        let Some(scope) = op.constant(operand).map(|word| Scope(word as u32)) else { continue };
        let is_in_mask =
            (0..operand).any(|earlier| matches!(op.kind(earlier), Some(Kind::MemoryAccess | Kind::ImageOperands)));
        if is_control && operand == 0 || subgroups::has_scope(op.op()) {
            execution_reached(op, scope, entry)?;
        } else if is_in_mask || op.kind(operand + 1) == Some(Kind::IdMemorySemantics) {
            memory_reached(op, scope, entry)?;
        }
    }
    Ok(())
}

fn execution_reached(op: Instruction<'_>, scope: Scope, entry: &EntryPoint) -> Checked {
    let is_barrier = op.op() == Op::ControlBarrier && entry.model != ExecutionModel::CallableKHR;
    let vuid = if is_barrier { standalone!("OpControlBarrier-04682") } else { standalone!("None-04637") };
    match scope {
        Scope::Workgroup => {
            op.runs_only_in(entry, &WORKGROUP_STAGES, " with the execution scope `Workgroup`").cite(vuid)
        }
        _ => Ok(()),
    }
}

fn memory_reached(op: Instruction<'_>, scope: Scope, entry: &EntryPoint) -> Checked {
    match scope {
        Scope::ShaderCallKHR => op
            .runs_only_in(entry, &RAY_STAGES, " with the memory scope `ShaderCallKHR`")
            .cite(standalone!("None-04640")),
        Scope::Workgroup => {
            op.runs_only_in(entry, &WORKGROUP_STAGES, " with the memory scope `Workgroup`")
                .cite(standalone!("None-07321"))?;
            let is_allowed = entry.model != ExecutionModel::TessellationControl
                || op.module.memory_model() != Some(MemoryModel::GLSL450);
            let predicate = "needs the `Vulkan` memory model for the memory scope `Workgroup` in tessellation control";
            op.require(is_allowed, crate::languages::spirv::rules::EXECUTION_MODEL, predicate)
                .cite(standalone!("ExecutionModel-07320"))
        }
        _ => Ok(()),
    }
}
