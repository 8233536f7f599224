//! GLSL's names for the stages, and the stage that a file's name shows.

use std::path::Path;

use crate::reflect::Stage;

struct Names {
    stage: Stage,
    title: &'static str,
    /// glslang's own comes first.
    extensions: &'static [&'static str],
}

const fn names(stage: Stage, title: &'static str, extensions: &'static [&'static str]) -> Names {
    Names { stage, title, extensions }
}

const STAGES: [Names; 14] = [
    names(Stage::Vertex, "a vertex", &["vert", "vs", "vsh", "vshader", "glslv", "vertex"]),
    names(Stage::Hull, "a tessellation control", &["tesc", "tcs"]),
    names(Stage::Domain, "a tessellation evaluation", &["tese", "tes"]),
    names(Stage::Geometry, "a geometry", &["geom", "gs", "gsh", "gshader", "glslg"]),
    names(Stage::Fragment, "a fragment", &["frag", "fs", "fsh", "fshader", "glslf", "fragment"]),
    names(Stage::Compute, "a compute", &["comp", "cs", "csh"]),
    names(Stage::Mesh, "a mesh", &["mesh"]),
    names(Stage::Amplification, "a task", &["task"]),
    names(Stage::RayGeneration, "a ray generation", &["rgen"]),
    names(Stage::Intersection, "an intersection", &["rint"]),
    names(Stage::AnyHit, "an any-hit", &["rahit"]),
    names(Stage::ClosestHit, "a closest-hit", &["rchit"]),
    names(Stage::Miss, "a miss", &["rmiss"]),
    names(Stage::Callable, "a callable", &["rcall"]),
];

fn names_of(stage: Stage) -> Option<&'static Names> {
    STAGES.iter().find(|names| names.stage == stage)
}

pub(super) fn short_name(stage: Stage) -> &'static str {
    names_of(stage).map_or("", |names| names.extensions[0])
}

/// With its article.
pub(crate) fn title(stage: Stage) -> &'static str {
    names_of(stage).map_or("this", |names| names.title)
}

/// By `a.vert` or `a.vert.glsl`.
pub(crate) fn of_path(path: &Path) -> Option<Stage> {
    let is_wrapped = path.extension()?.eq_ignore_ascii_case("glsl");
    let extension = if is_wrapped { Path::new(path.file_stem()?).extension()? } else { path.extension()? };
    let has_it = |names: &&Names| names.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known));
    STAGES.iter().find(has_it).map(|names| names.stage)
}
