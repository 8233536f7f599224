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

use rustc_hash::{FxHashMap, FxHashSet};

use self::check::Checker;
use self::model::{Module, VertexBuffer};
use self::shader::Shader;
use super::Diagnostic;
use super::declarations::declarations;
use super::model::Record;
use crate::base::db::{Db, File, Location};
use crate::base::text::{TextRange, TextSize};
use crate::reflect::Stage;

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

/// The host's vertex buffers, as a pipeline feeds them to an entry point.
pub struct Fed<'db> {
    pub buffers: &'db [VertexBuffer],
    pub shader: File,
    pub entry_point: String,
}

/// What a host's pipelines tell of its structs.
#[derive(Default)]
pub struct Connections<'db> {
    pub census: Census,
    pub bound: Vec<Bound>,
    pub fed: Vec<Fed<'db>>,
}

/// Not for queries.
pub fn connections(db: &dyn Db, host: File) -> Connections<'_> {
    let pipelines = if has_signs(db, host) { &declarations(db, host).pipelines[..] } else { &[] };
    let (mut found, mut shaders, mut checked) = (Connections::default(), FxHashMap::default(), FxHashSet::default());
    for (pipeline, stage) in pipelines.iter().flat_map(|it| it.stages.iter().map(move |stage| (it, stage))) {
        let Some(shader) = shaders.entry(&stage.module).or_insert_with(|| Shader::of(db, &stage.module)) else {
            continue;
        };
        checked.insert(pipeline.place);
        let Some(file) = shader.file else { continue };
        found.bound.extend(shader.resources.iter().filter_map(|resource| {
            let record = pipeline.layout.group_of(resource)?.entry_of(resource)?.contents.clone()?;
            Some(Bound { record, shader: file, structure: resource.structure.clone()? })
        }));
        if let (Stage::Vertex, Some(input)) = (stage.stage, &pipeline.vertex_input)
            && let Some(function) = (Checker { db, shader, found: &mut Vec::new() }).entry_point(stage)
        {
            found.fed.push(Fed { buffers: &input.buffers, shader: file, entry_point: function.name.clone() });
        }
    }
    let places: FxHashSet<_> = pipelines.iter().map(|pipeline| pipeline.place).collect();
    Connections { census: Census { all: places.len(), checked: checked.len() }, ..found }
}

/// An error on a whole descriptor would underline a screenful.
fn first_line(db: &dyn Db, place: Location) -> Location {
    let line = place.file.text(db)[place.range].split(['\n', '\r']).next().unwrap_or_default();
    Location { range: TextRange::at(place.range.start(), TextSize::of(line.trim_end())), ..place }
}
