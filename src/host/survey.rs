//! Finds a project's pairs with no configuration: a host file loads a shader, and their structs look alike.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::{folded, is_padding, is_same_name};
use super::declarations::declarations;
use super::model::{Form, Record, Representation};
use super::pair::{Comparison, Evidence, Pair, Verdict};
use super::{Diagnostic, pipeline, project};
use crate::base::config::Language;
use crate::base::db::{Db, File, par_map};
use crate::base::diagnostic::Severity;
use crate::base::system::normalize;
use crate::compilation::{files_under, neighbourhood};
use crate::languages::{headers, registry};
use crate::reflect::{Placement, StructInfo};

/// A name that fits more shaders than this equally well tells nothing.
const MAX_EQUAL_SHADERS: usize = 8;
/// What a build adds to the name of a shader that it compiles.
const COMPILED_EXTENSIONS: [&str; 4] = [".spv", ".cso", ".dxil", ".dxbc"];

#[derive(Default)]
pub struct Survey {
    pub pairs: Vec<Comparison>,
    pub diagnostics: Vec<Diagnostic>,
    pub pipelines: pipeline::Census,
}

/// Not for queries.
pub fn survey(db: &dyn Db, hosts: &[PathBuf], shaders: &[PathBuf]) -> Survey {
    let by_stem = by_stem(shaders);
    let mut all = Survey::default();
    let mut seen = FxHashSet::default();
    for one in par_map(db, hosts, |db, host| of_host(db, db.plain_file(host), &by_stem)) {
        // A header's struct is met through each file that includes it.
        all.pairs.extend(one.pairs.into_iter().filter(|it| seen.insert((it.place, it.shader_file, it.shader.clone()))));
        all.diagnostics.extend(one.diagnostics);
        all.pipelines.all += one.pipelines.all;
        all.pipelines.checked += one.pipelines.checked;
    }
    all.diagnostics.extend(all.pairs.iter().filter_map(warning_of));
    all
}

/// The difference of a pair that is only guessed.
pub(super) fn warning_of(pair: &Comparison) -> Option<Diagnostic> {
    let is_wanted = pair.evidence != Evidence::Named && pair.verdict == Verdict::Different;
    Some(pair.diagnostic.as_ref().filter(|_| is_wanted)?.clone().severity(Severity::Warning))
}

type ByStem = FxHashMap<String, Vec<PathBuf>>;

fn by_stem<'a>(shaders: impl IntoIterator<Item = &'a PathBuf>) -> ByStem {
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
fn named_nearby(db: &dyn Db, host: File) -> Vec<File> {
    if !may_load_shader(host.text(db)) {
        return Vec::new();
    }
    named_shaders(db, host, shaders_under(db, neighbourhood(db, host).into(), ()))
}

/// Whether some string seems to end with the extension of a shader, or of a compiled one.
pub(super) fn may_load_shader(text: &str) -> bool {
    let is_shader = |path: &str| {
        COMPILED_EXTENSIONS.iter().any(|it| path.ends_with(it)) || Language::of_extension(Path::new(path)).is_some()
    };
    written_paths(text).any(is_shader)
}

fn written_paths(text: &str) -> impl Iterator<Item = &str> {
    let quoted = text.split(['"', '\'', '`']).filter(|it| it.contains('.') && !it.contains(['\n', '(', ';']));
    quoted.map(|text| text.split('?').next().unwrap_or(text))
}

/// For an editor: adds to `pairs` those that are guessed for a host, with all its shaders or `only` with one.
pub(super) fn guess_nearby(db: &dyn Db, host: File, only: Option<File>, pairs: &mut Vec<Comparison>) {
    let named = named_nearby(db, host);
    match only {
        Some(shader) if named.contains(&shader) => _ = guess(db, host, vec![shader], pairs),
        None if !named.is_empty() => _ = guess(db, host, with_linked(db, named.to_vec()), pairs),
        _ => {}
    }
}

fn stem(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()?.split('.').next()).unwrap_or_default()
}

fn of_host(db: &dyn Db, host: File, by_stem: &ByStem) -> Survey {
    let mut pairs = Vec::new();
    let diagnostics = project::check_host(db, host, &mut pairs);
    let pipelines = guess(db, host, with_linked(db, named_shaders(db, host, by_stem)), &mut pairs);
    Survey { pairs, diagnostics, pipelines }
}

/// Adds to `pairs` what the host's pipelines show, and the likenesses between its structs and those of `shaders`.
fn guess(db: &dyn Db, host: File, shaders: Vec<File>, pairs: &mut Vec<Comparison>) -> pipeline::Census {
    let (pipelines, bound) = pipeline::bound_structs(db, host);
    let compare =
        |shader, record: &Arc<Record>, name: &str| Pair { host, shader, rules: None }.one(db, record, name).ok();
    for it in &bound {
        let comparison = compare(it.shader, &it.record, &it.structure);
        add(pairs, comparison.map(|comparison| Comparison { evidence: Evidence::Binding, ..comparison }));
    }
    for shader in shaders {
        for info in headers::structs(db, shader, None) {
            let is_bound = bound.iter().any(|it| it.shader == shader && it.structure == info.name);
            let Some((record, evidence)) = likeliest(db, host, &info).filter(|_| !is_bound) else { continue };
            // The host may group the first members in a struct of their own.
            let holders = declarations(db, host).records.iter().filter(|holder| starts_with(holder, record));
            let compared = std::iter::once(record).chain(holders).filter_map(|it| compare(shader, it, &info.name));
            let best = compared.min_by_key(|comparison| comparison.verdict != Verdict::Same);
            // What passes to a later stage often has the members of a vertex.
            let best = best.filter(|it| info.placement != Placement::StageInterface || it.verdict != Verdict::Unknown);
            add(pairs, best.map(|comparison| Comparison { evidence, ..comparison }));
        }
    }
    pipelines
}

fn add(pairs: &mut Vec<Comparison>, new: Option<Comparison>) {
    let is_known = |new: &Comparison| {
        pairs.iter().any(|old| old.shader_file == new.shader_file && old.shader == new.shader && old.place == new.place)
    };
    let new = new.filter(|new| !is_known(new));
    pairs.extend(new);
}

fn starts_with(holder: &Record, inner: &Record) -> bool {
    let first = holder.members.first().and_then(|first| first.placed.as_ref().ok());
    first.is_some_and(|(_, ty)| matches!(&ty.form, Form::Record(record) if record.place == inner.place))
}

/// The shaders whose paths, or those of their compiled forms, the host's strings hold.
fn named_shaders(db: &dyn Db, host: File, by_stem: &ByStem) -> Vec<File> {
    let mut files = Vec::new();
    for written in written_paths(host.text(db)).map(|text| text.replace('\\', "/")) {
        let candidates = by_stem.get(stem(Path::new(&written))).map_or(&[][..], Vec::as_slice);
        let fitting = best_fits(host.path(db), &written, candidates);
        files.extend(fitting.into_iter().map(|path| registry::shader_at(db, path)));
    }
    files
}

/// With what they include and import.
fn with_linked(db: &dyn Db, files: Vec<File>) -> Vec<File> {
    let linked: Vec<_> = files.iter().flat_map(|file| registry::linked_files(db, *file)).collect();
    let mut seen = FxHashSet::default();
    files.into_iter().chain(linked).filter(|file| seen.insert(*file)).collect()
}

fn best_fits<'p>(host: &Path, written: &str, candidates: &'p [PathBuf]) -> Vec<&'p Path> {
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
    let most = fitting.iter().map(|path| shared_folders(path)).max();
    fitting.retain(|path| Some(shared_folders(path)) == most);
    if fitting.len() > MAX_EQUAL_SHADERS { Vec::new() } else { fitting }
}

/// The host's struct that shares most members' names with the shader's, if it shares enough and has no equal.
fn likeliest<'db>(db: &'db dyn Db, host: File, info: &StructInfo) -> Option<(&'db Arc<Record>, Evidence)> {
    let data = |name: &str| (!is_padding(name)).then(|| folded(name));
    let layout = info.layout.as_ref().ok().filter(|_| info.placement != Placement::Unused)?;
    let ordered: Vec<_> = layout.members().iter().filter_map(|member| data(&member.name)).collect();
    let wanted: FxHashSet<_> = ordered.iter().collect();
    let declared = declarations(db, host);
    let is_vertex = |record: &Record| {
        declared.vertex_buffers.iter().any(|buffer| buffer.owner.as_ref().is_some_and(|it| it.place == record.place))
    };
    let rank = |record: &'db Arc<Record>| {
        let own: Vec<_> = record.members.iter().filter_map(|member| data(&member.name)).collect();
        // In the same position, `modelView` may be the shader's `model`.
        let is_shared = |(index, name): &(usize, &String)| {
            let is_akin = |other: &String| {
                name.len().min(other.len()) > 2 && (name.starts_with(other) || other.starts_with(*name))
            };
            wanted.contains(name) || ordered.get(*index).is_some_and(is_akin)
        };
        let shared = own.iter().enumerate().filter(is_shared).count();
        let is_namesake = record.names.iter().any(|name| is_same_name(name, &info.name));
        let is_alike = shared * 2 > wanted.len() && shared * 2 >= own.len() && (shared > 1 || own.len() == 1);
        let is_for_gpu = matches!(record.representation, Representation::C | Representation::Encase)
            && !record.members.iter().any(|member| member.type_name.contains('*'))
            && is_vertex(record) == (info.placement == Placement::StageInterface);
        let is_likely = is_for_gpu && (is_alike || is_namesake && shared * 2 >= wanted.len());
        is_likely.then_some(((is_namesake, shared, std::cmp::Reverse(own.len())), record))
    };
    let mut ranked: Vec<_> = declared.records.iter().filter_map(rank).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let (best, record) = ranked.pop().filter(|(best, _)| ranked.last().is_none_or(|(next, _)| next < best))?;
    Some((record, if best.0 { Evidence::Name } else { Evidence::Members }))
}
