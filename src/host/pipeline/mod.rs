//! Holds the host's description of a pipeline against what the shader's entry points use.
//!
//! Each language's reader evaluates descriptors to a [`value::Value`], as far as they are constant. `descriptors` turns
//! those into the `model`, and `check` compares that with the `shader`.

mod check;
pub mod descriptors;
pub mod formats;
pub mod model;
mod shader;
pub mod value;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::check::Checker;
use self::model::Module;
use self::shader::Shader;
use super::Diagnostic;
use super::declarations::declarations;
use super::model::Record;
use crate::base::db::{Db, File, Location};
use crate::base::text::{TextRange, TextSize};

/// A file with none of these describes no pipeline, and need not be parsed.
const SIGNS: [&str; 5] = [
    "create_render_pipeline",
    "create_compute_pipeline",
    "createRenderPipeline",
    "createComputePipeline",
    "AsBindGroup",
];

pub fn may_describe(text: &str) -> bool {
    SIGNS.iter().any(|sign| text.contains(sign))
}

#[salsa::tracked(returns(copy))]
fn has_signs(db: &dyn Db, host: File) -> bool {
    may_describe(host.text(db))
}

/// What is wrong with the pipelines of a host file, or only with their stages from one shader. Not for queries.
pub fn diagnostics(db: &dyn Db, host: File, only: Option<File>) -> Vec<Diagnostic> {
    let name = only.and_then(|shader| shader.path(db).file_name()?.to_str());
    if !has_signs(db, host) || name.is_some_and(|name| !host.text(db).contains(name)) {
        return Vec::new();
    }
    let is_wanted = |module: &Module| only.is_none_or(|it| matches!(module, Module::File(path) if path == it.path(db)));
    let (mut found, mut shaders) = (Vec::new(), FxHashMap::default());
    for pipeline in &declarations(db, host).pipelines {
        for stage in pipeline.stages.iter().filter(|stage| is_wanted(&stage.module)) {
            if let Some(shader) = shaders.entry(&stage.module).or_insert_with(|| Shader::of(db, &stage.module)) {
                Checker { db, shader, found: &mut found }.stage(pipeline, stage);
            }
        }
    }
    found
}

/// How many pipelines a host creates, and of how many a shader is known, so that they are checked.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Census {
    pub all: usize,
    pub checked: usize,
}

/// A host's struct that a layout gives as the contents of the buffer in which a shader reads `structure`.
pub struct Bound {
    pub record: Arc<Record>,
    pub shader: File,
    pub structure: String,
}

/// Not for queries.
pub fn bound_structs(db: &dyn Db, host: File) -> (Census, Vec<Bound>) {
    let pipelines = if has_signs(db, host) { &declarations(db, host).pipelines[..] } else { &[] };
    let (mut census, mut bound, mut shaders) =
        (Census { all: pipelines.len(), checked: 0 }, Vec::new(), FxHashMap::default());
    for pipeline in pipelines {
        let mut is_checked = false;
        for module in pipeline.stages.iter().map(|stage| &stage.module) {
            let Some(shader) = shaders.entry(module).or_insert_with(|| Shader::of(db, module)) else { continue };
            is_checked = true;
            bound.extend(shader.resources.iter().filter_map(|resource| {
                let record = pipeline.layout.group_of(resource)?.entry_of(resource)?.contents.clone()?;
                Some(Bound { record, shader: shader.file?, structure: resource.structure.clone()? })
            }));
        }
        census.checked += usize::from(is_checked);
    }
    (census, bound)
}

/// An error on a whole descriptor would underline a screenful.
fn first_line(db: &dyn Db, place: Location) -> Location {
    let line = place.file.text(db)[place.range].split(['\n', '\r']).next().unwrap_or_default();
    Location { range: TextRange::at(place.range.start(), TextSize::of(line.trim_end())), ..place }
}
