//! A module's entry points. What passes between their stages is not read.

use std::sync::Arc;

use super::grammar::{BuiltIn, Decoration, ExecutionMode, Op};
use super::module::{self, Instruction, Module, Place, types};
use super::view::View;
use crate::reflect::{EntryPoint, Linkage, Stage, WorkgroupSize};

const LINKAGE: Linkage = Linkage { is_by_semantic: false, numbers_in_order: false, may_drop_components: true };

pub fn entry_points(view: &View<'_>) -> Arc<[EntryPoint]> {
    let constant_size = view.module.globals().find_map(size_in_constant);
    let lower = |declared: &module::EntryPoint| {
        let model = declared.model.to_string();
        let stage = match model.trim_end_matches("KHR").trim_end_matches("EXT").trim_end_matches("NV") {
            "GLCompute" | "Kernel" => Stage::Compute,
            "TessellationControl" => Stage::Hull,
            "TessellationEvaluation" => Stage::Domain,
            name => Stage::named(name)?,
        };
        let (name, span) = (declared.name.as_str().into(), view.span(Place { part: 0, index: declared.index }, None));
        let workgroup_size = constant_size.or_else(|| size_in_mode(view.module, declared)).unwrap_or_default();
        let (inputs, outputs) = (None, None);
        Some(EntryPoint { name, span, stage, is_presumed: false, linkage: LINKAGE, inputs, outputs, workgroup_size })
    };
    view.module.entry_points().iter().filter_map(lower).collect()
}

/// A constant that is decorated as `WorkgroupSize` overrules every entry point's mode.
fn size_in_constant(op: Instruction<'_>) -> Option<WorkgroupSize> {
    let is_size = op.op() == Op::Decorate && (op.get(1), op.get(2)) == (Decoration::BuiltIn, BuiltIn::WorkgroupSize);
    let constant = is_size.then(|| op.def(0))?.filter(|target| target.op().is_constant())?;
    Some([2, 3, 4].map(|operand| constant.def(operand).and_then(types::integer)))
}

fn size_in_mode<'m>(module: &'m Module<'m>, entry: &module::EntryPoint) -> Option<WorkgroupSize> {
    let literal = |mode: Instruction<'_>| [2, 3, 4].map(|operand| Some(mode.word(operand).into()));
    let by_id = |mode: Instruction<'_>| [2, 3, 4].map(|operand| mode.def(operand).and_then(types::integer));
    let stated = entry.mode(module, ExecutionMode::LocalSize).map(literal);
    stated.or_else(|| entry.mode(module, ExecutionMode::LocalSizeId).map(by_id))
}
