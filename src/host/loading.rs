//! Which shaders a host file loads, to judge by its strings.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::is_source;
use crate::base::config::Language;
use crate::base::db::{Db, File};
use crate::base::system::normalize;
use crate::compilation::{files_under, neighbourhood};
use crate::languages::registry;

/// A name that fits more shaders than this equally well tells nothing.
const MAX_EQUAL_SHADERS: usize = 8;
/// What a build adds to the name of a shader that it compiles.
const COMPILED_EXTENSIONS: [&str; 4] = [".spv", ".cso", ".dxil", ".dxbc"];

pub type ByStem = FxHashMap<String, Vec<PathBuf>>;

pub fn by_stem<'a>(shaders: impl IntoIterator<Item = &'a PathBuf>) -> ByStem {
    let mut found = ByStem::default();
    for path in shaders {
        found.entry(stem(path).into()).or_default().push(path.clone());
    }
    found
}

#[salsa::tracked]
fn shaders_under(db: &dyn Db, folder: PathBuf, _: ()) -> ByStem {
    by_stem(files_under(db, &folder).iter().filter(|path| db.resolver().language(path).is_some()))
}

/// The shaders that the host names, among those around it.
#[salsa::tracked(returns(deref))]
pub fn named_nearby(db: &dyn Db, host: File) -> Vec<File> {
    if !may_load_shader(host.text(db)) {
        return Vec::new();
    }
    named_shaders(db, host, shaders_under(db, neighbourhood(db, host).into(), ()))
}

/// Whether some string seems to end with the extension of a shader, or of a compiled one.
pub fn may_load_shader(text: &str) -> bool {
    let is_shader = |path: &str| {
        COMPILED_EXTENSIONS.iter().any(|it| path.ends_with(it)) || Language::of_extension(Path::new(path)).is_some()
    };
    written_paths(text).any(is_shader)
}

fn written_paths(text: &str) -> impl Iterator<Item = &str> {
    let quoted = text.split(['"', '\'', '`']).filter(|it| it.contains('.') && !it.contains(['\n', '(', ';']));
    quoted.map(|text| text.split('?').next().unwrap_or(text))
}

fn stem(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()?.split('.').next()).unwrap_or_default()
}

/// The shaders whose paths, or those of their compiled forms, the host's strings hold.
pub fn named_shaders(db: &dyn Db, host: File, by_stem: &ByStem) -> Vec<File> {
    let mut files = Vec::new();
    for written in written_paths(host.text(db)).map(|text| text.replace('\\', "/")) {
        let candidates = by_stem.get(stem(Path::new(&written))).map_or(&[][..], Vec::as_slice);
        let fitting = best_fits(db, host.path(db), &written, candidates);
        files.extend(fitting.into_iter().map(|path| registry::shader_at(db, path)));
    }
    files
}

/// With what they include and import.
pub fn with_linked(db: &dyn Db, files: Vec<File>) -> Vec<File> {
    let linked: Vec<_> = files.iter().flat_map(|file| registry::linked_files(db, *file)).collect();
    let mut seen = FxHashSet::default();
    files.into_iter().chain(linked).filter(|file| seen.insert(*file)).collect()
}

fn best_fits<'p>(db: &dyn Db, host: &Path, written: &str, candidates: &'p [PathBuf]) -> Vec<&'p Path> {
    let beside = normalize(&host.with_file_name(written));
    if let Some(exact) = candidates.iter().find(|path| **path == beside) {
        return vec![exact];
    }
    let compiled = COMPILED_EXTENSIONS.iter().find_map(|extension| written.strip_suffix(extension));
    let source = Path::new(compiled.unwrap_or(written));
    // One Slang or HLSL file may be compiled to several, such as `sky.vert.spv` and `sky.frag.spv`.
    let has_all_stages = |path: &Path| path.extension().is_some_and(|it| it == "slang" || it == "hlsl");
    // `cull.comp` may be `cull.comp.glsl`.
    let is_named = |path: &Path| [path.file_name(), path.file_stem()].contains(&source.file_name());
    let fits = |path: &&Path| is_named(path) || compiled.is_some() && has_all_stages(path);
    let shared_folders =
        |path: &Path| path.iter().rev().zip(source.iter().rev()).skip(1).take_while(|(a, b)| a == b).count();
    let mut fitting: Vec<_> = candidates.iter().map(PathBuf::as_path).filter(fits).collect();
    let rank = |path: &Path| (shared_folders(path), nearness(host, path));
    let best = fitting.iter().map(|path| rank(path)).max();
    fitting.retain(|path| Some(rank(path)) == best);
    // Several may be one shader in several languages, or the shaders of several programs.
    if fitting.len() > 1 {
        fitting.retain(|path| !is_of_another_program(db, host, path));
    }
    if fitting.len() > MAX_EQUAL_SHADERS { Vec::new() } else { fitting }
}

/// How many folders, from the top, two paths share.
pub fn nearness(a: &Path, b: &Path) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// Whether the folder in which the shader's path parts from the host's has host code of its own.
pub fn is_of_another_program(db: &dyn Db, host: &Path, shader: &Path) -> bool {
    let folder: PathBuf = shader.iter().take(nearness(host, shader) + 1).collect();
    let is_program = |name: &str| is_source(Path::new(name)) && !name.ends_with(".h") || name == "Cargo.toml";
    folder != shader && db.entries(&folder).iter().any(|entry| is_program(&entry.name))
}
