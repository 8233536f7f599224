//! Task and mesh shaders.

use super::vocabulary::*;
use crate::languages::spirv::grammar::{Decoration, ExecutionMode};
use crate::languages::spirv::rules::EXECUTION_MODE;

pub fn check(op: Instruction<'_>) -> Checked {
    match op.op() {
        Op::EmitMeshTasksEXT | Op::SetMeshOutputsEXT => {
            op.inputs().take(3).try_for_each(|count| count?.is(UINT.bits(&[32]).scalar()).map(drop))?;
            let Some(payload) = op.def(3) else { return Ok(()) };
            op.require(
                payload.op() == Op::Variable,
                OPERAND_VALUE,
                format_args!("needs a variable as its Payload, not {payload}"),
            )?;
            op.input(3)?.points_into(&[StorageClass::TaskPayloadWorkgroupEXT]).map(drop)
        }
        Op::Variable if op.function().is_none() && op.module.has(Capability::MeshShadingEXT) => variable(op),
        _ => Ok(()),
    }
}

fn variable(op: Instruction<'_>) -> Checked {
    // Like spirv-val, this judges only modules whose entry points are all of one model.
    let entries = op.module.entry_points();
    let belongs_to = |model| {
        entries.iter().all(|entry| entry.model == model)
            && entries.iter().any(|entry| entry.interface.contains(&op.result()))
    };
    let pointer = op.output()?;
    if op.has_decoration(Decoration::PerPrimitiveEXT) {
        for (model, class) in
            [(ExecutionModel::Fragment, StorageClass::Input), (ExecutionModel::MeshEXT, StorageClass::Output)]
        {
            let predicate = format_args!("{op} is `PerPrimitiveEXT`, so a `{model}` shader needs it in `{class}`");
            op.require(pointer.class() == class || !belongs_to(model), STORAGE_CLASS, predicate)?;
        }
    }
    let held = pointer.pointee()?;
    let is_single = pointer.class() == StorageClass::Output
        && held.op() != Op::TypeArray
        && !op.has_decoration(Decoration::BuiltIn);
    held.expect(!is_single || !belongs_to(ExecutionModel::MeshEXT), "an array, as the output of a mesh shader")
        .map(drop)
}

pub fn check_reached(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    match op.op() {
        Op::EmitMeshTasksEXT => op.runs_only_in(entry, &[ExecutionModel::TaskEXT], ""),
        Op::SetMeshOutputsEXT => {
            op.runs_only_in(entry, &[ExecutionModel::MeshEXT], "")?;
            for (operand, mode) in
                [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT].into_iter().enumerate()
            {
                let Some((count, most)) = op.constant(operand).zip(entry.mode(op.module, mode).map(|it| it.word(2)))
                else {
                    continue;
                };
                let predicate = format_args!("asks for {count}, but the `{mode}` of `{}` is {most}", entry.name);
                op.require(count <= most.into(), EXECUTION_MODE, predicate)?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}
