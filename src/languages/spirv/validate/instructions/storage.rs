//! Which storage classes an environment has, and which stages can use each.

use super::vocabulary::{ExecutionModel as M, StorageClass as S, *};
use crate::languages::spirv::rules::EXECUTION_MODEL;

#[rustfmt::skip]
const IN_VULKAN: [S; 23] = [
    S::UniformConstant, S::Uniform, S::StorageBuffer, S::Input, S::Output, S::Image, S::Workgroup, S::Private,
    S::Function, S::PushConstant, S::PhysicalStorageBuffer, S::RayPayloadKHR, S::IncomingRayPayloadKHR,
    S::HitAttributeKHR, S::CallableDataKHR, S::IncomingCallableDataKHR, S::ShaderRecordBufferKHR,
    S::TaskPayloadWorkgroupEXT, S::HitObjectAttributeNV, S::HitObjectAttributeEXT, S::TileImageEXT, S::NodePayloadAMDX,
    S::TileAttachmentQCOM,
];

/// The environment has the storage class in an operand.
pub fn exists(op: Instruction<'_>, operand: usize) -> Checked {
    let class = op.get(operand);
    op.require(
        !op.module.is_vulkan() || IN_VULKAN.contains(&class),
        STORAGE_CLASS,
        format_args!("cannot use the class `{class}` in Vulkan"),
    )
    .map_err(|fault| fault.on_operand(operand).citing(standalone!("None-04643")))
}

/// The stages that have a class, unless all do, and Vulkan's rule that says so.
#[rustfmt::skip]
fn stages_with(class: S, is_vulkan: bool) -> Option<(&'static [M], Option<&'static str>)> {
    const TRACING: &[M] = &[M::RayGenerationKHR, M::ClosestHitKHR, M::MissKHR];
    let (stages, vuid): (&[M], _) = match class {
        S::Output if is_vulkan => (
            &[M::Vertex, M::TessellationControl, M::TessellationEvaluation, M::Geometry, M::Fragment, M::TaskNV, M::MeshNV, M::TaskEXT, M::MeshEXT],
            standalone!("None-04644"),
        ),
        S::Workgroup if is_vulkan => (&[M::GLCompute, M::TaskNV, M::MeshNV, M::TaskEXT, M::MeshEXT], standalone!("None-04645")),
        S::TileImageEXT if is_vulkan => (&[M::Fragment], standalone!("None-08720")),
        S::RayPayloadKHR => (TRACING, standalone!("RayPayloadKHR-04698")),
        S::IncomingRayPayloadKHR => (&[M::AnyHitKHR, M::ClosestHitKHR, M::MissKHR], standalone!("IncomingRayPayloadKHR-04699")),
        S::HitAttributeKHR => (&[M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR], standalone!("HitAttributeKHR-04701")),
        S::CallableDataKHR => (&[M::RayGenerationKHR, M::ClosestHitKHR, M::MissKHR, M::CallableKHR], standalone!("CallableDataKHR-04704")),
        S::IncomingCallableDataKHR => (&[M::CallableKHR], standalone!("IncomingCallableDataKHR-04705")),
        S::ShaderRecordBufferKHR => (
            &[M::RayGenerationKHR, M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR, M::MissKHR, M::CallableKHR],
            standalone!("ShaderRecordBufferKHR-07119"),
        ),
        S::TaskPayloadWorkgroupEXT => return Some((&[M::TaskEXT, M::MeshEXT], None)),
        S::HitObjectAttributeNV | S::HitObjectAttributeEXT => return Some((TRACING, None)),
        _ => return None,
    };
    Some((stages, Some(vuid)))
}

pub fn check_reached(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    let (name, model) = (&entry.name, entry.model);
    for used in op.references().filter(|(_, id)| id.part == 0).filter_map(|(_, id)| op.module.def(id)) {
        let class = match used.op() {
            Op::TypePointer => used.get(1),
            Op::Variable => used.get(2),
            _ => continue,
        };
        if let Some((stages, vuid)) =
            stages_with(class, op.module.is_vulkan()).filter(|(stages, _)| !stages.contains(&model))
        {
            let message = format!("the `{model}` entry point `{name}` reaches a use of the class `{class}`");
            let fault = Box::new(Diagnostic::new(EXECUTION_MODEL, op, message));
            return Err(fault.advising(format!("that class is for {}", one_of(stages))).citing(vuid));
        }
    }
    let points_into = |operand, class| op.def(operand).and_then(types::class_of) == Some(class);
    let (deed, vuid) = match (op.op(), model) {
        (Op::Load, M::MeshEXT) if points_into(2, S::Output) => ("read an `Output`", standalone!("MeshEXT-07107")),
        (Op::Store, M::AnyHitKHR | M::ClosestHitKHR) if points_into(0, S::HitAttributeKHR) => {
            ("write a `HitAttributeKHR`", standalone!("HitAttributeKHR-04703"))
        }
        _ => return Ok(()),
    };
    Err(op.fault(EXECUTION_MODEL, format_args!("cannot {deed} in the `{model}` entry point `{name}`")).citing(vuid))
}
