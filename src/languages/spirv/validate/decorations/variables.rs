//! The decorations that a variable must have, by its storage class.

use crate::languages::spirv::grammar::{BuiltIn, Decoration as D, Op, StorageClass as S};
use crate::languages::spirv::module::{Instruction, types};
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::structure::functions::is_imported;
use crate::languages::spirv::validate::wording::{Details, fault, known, require, standalone};

/// Which heap of descriptors a variable stands for.
fn heap(variable: Instruction<'_>) -> Option<BuiltIn> {
    let built_in =
        BuiltIn(variable.decoration(D::BuiltIn).filter(|_| variable.op() == Op::UntypedVariableKHR)?.value());
    matches!(built_in, BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT).then_some(built_in)
}

pub fn check(variable: Instruction<'_>) -> Checked {
    let class = variable.get::<S>(2);
    let is_initialized = variable.op() == Op::Variable && variable.operand_count() > 3;
    require!(
        !is_initialized || !is_imported(variable),
        fault!(DECORATION_TARGET, variable, "{variable} is imported, so it cannot have an initializer")
    );
    if !variable.module.is_vulkan() {
        return Ok(());
    }
    if let Some(heap) = heap(variable) {
        let vuid = if heap == BuiltIn::SamplerHeapEXT {
            "VUID-SamplerHeapEXT-SamplerHeapEXT-11239"
        } else {
            "VUID-ResourceHeapEXT-ResourceHeapEXT-11241"
        };
        require!(
            class == S::UniformConstant,
            fault!(BUILT_IN_VARIABLE, variable, "`{heap}` must be in `UniformConstant`, not `{class}`").citing(vuid)
        );
        return Ok(());
    }
    check_block(variable, class)?;
    let (needed, vuid): (&[D], _) = match class {
        S::Uniform | S::UniformConstant | S::StorageBuffer => {
            (&[D::DescriptorSet, D::Binding], standalone!("UniformConstant-06677"))
        }
        S::TileImageEXT => (&[D::Location], standalone!("TileImageEXT-08723")),
        _ => return Ok(()),
    };
    let missing = known!(needed.iter().find(|&&decoration| !variable.has_decoration(decoration)));
    Err(fault!(MISSING_DECORATION, variable, "{variable} is in `{class}`, so it needs a `{missing}` decoration")
        .citing(vuid))
}

/// Whether a struct has the decoration, or one that it holds directly or through other structs.
pub fn has_within(ty: Instruction<'_>, decoration: D) -> bool {
    ty.op() == Op::TypeStruct
        && (ty.has_decoration(decoration) || types::find_within(ty, |part| part.has_decoration(decoration)).is_some())
}

fn check_block(variable: Instruction<'_>, class: S) -> Checked {
    let (choices, vuid): (&[D], _) = match class {
        S::Uniform => (&[D::Block, D::BufferBlock], standalone!("Uniform-06676")),
        S::StorageBuffer | S::PushConstant => (&[D::Block], standalone!("PushConstant-06675")),
        _ => return Ok(()),
    };
    let content = known!(types::pointee_of(variable).and_then(types::without_array));
    let outdated = || {
        fault!(
            DECORATION_TARGET,
            variable,
            "{variable} is in `StorageBuffer`, so {content} needs `Block` in place of `BufferBlock`"
        )
    };
    require!(class != S::StorageBuffer || !content.has_decoration(D::BufferBlock), outdated().citing(vuid));
    let missing = || {
        fault!(MISSING_DECORATION, content, "{content} needs a `Block` decoration, as {variable} holds it in `{class}`")
    };
    require!(
        choices.iter().any(|&it| has_within(content, it)),
        missing().noting(variable, "the variable is declared here").citing(vuid)
    );
    Ok(())
}
