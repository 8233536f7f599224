//! A module's entry points. What passes between their stages is not read.

use std::sync::Arc;

use super::module::{self, Place};
use super::view::View;
use crate::reflect::{EntryPoint, Linkage, Stage};

const LINKAGE: Linkage = Linkage { is_by_semantic: false, numbers_in_order: false, may_drop_components: true };

pub fn entry_points(view: &View<'_>) -> Arc<[EntryPoint]> {
    let lower = |declared: &module::EntryPoint| {
        let model = declared.model.to_string();
        let stage = match model.trim_end_matches("KHR").trim_end_matches("EXT").trim_end_matches("NV") {
            "GLCompute" | "Kernel" => Stage::Compute,
            "TessellationControl" => Stage::Hull,
            "TessellationEvaluation" => Stage::Domain,
            name => Stage::named(name)?,
        };
        let (name, span) = (declared.name.as_str().into(), view.span(Place { part: 0, index: declared.index }, None));
        Some(EntryPoint { name, span, stage, is_presumed: false, linkage: LINKAGE, inputs: None, outputs: None })
    };
    view.module.entry_points().iter().filter_map(lower).collect()
}
