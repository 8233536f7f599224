//! Finds a project's pairs with no configuration: a host file loads a shader, and their structs look alike.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::folded;
use super::comparison::{Comparison, Evidence, Verdict};
use super::declarations::declarations;
use super::likeness::{likeliest, struct_names};
use super::loading::{ByStem, by_stem, is_of_another_program, named_nearby, named_shaders, nearness, with_linked};
use super::model::{Form, Record};
use super::pair::Pair;
use super::pipeline::{self, Connections};
use super::{Diagnostic, project};
use crate::base::db::{Db, File, par_map};
use crate::base::diagnostic::Severity;
use crate::languages::{headers, registry};
use crate::reflect::{Placement, StructInfo};

/// A name that more host files than this declare, all as near to the shader, tells nothing.
const MAX_EQUAL_HOSTS: usize = 4;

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
    all.pairs.extend(by_likeness(db, hosts, shaders, &all.pairs));
    all.diagnostics.extend(all.pairs.iter().filter_map(warning_of));
    all
}

/// The difference of a pair that is only guessed.
pub(super) fn warning_of(pair: &Comparison) -> Option<Diagnostic> {
    let is_wanted = pair.evidence != Evidence::Named && pair.verdict == Verdict::Different;
    Some(pair.diagnostic.as_ref().filter(|_| is_wanted)?.clone().severity(Severity::Warning))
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

fn of_host(db: &dyn Db, host: File, by_stem: &ByStem) -> Survey {
    let mut pairs = Vec::new();
    let diagnostics = project::check_host(db, host, &mut pairs);
    let pipelines = guess(db, host, with_linked(db, named_shaders(db, host, by_stem)), &mut pairs);
    Survey { pairs, diagnostics, pipelines }
}

/// Adds to `pairs` what the host's pipelines show, and the likenesses between its structs and those of `shaders`.
fn guess(db: &dyn Db, host: File, shaders: Vec<File>, pairs: &mut Vec<Comparison>) -> pipeline::Census {
    let Connections { census, bound, fed } = pipeline::connections(db, host);
    let compare =
        |shader, record: &Arc<Record>, name: &str| Pair { host, shader, rules: None }.one(db, record, name).ok();
    for it in &bound {
        let comparison = compare(it.shader, &it.record, &it.structure);
        add(pairs, comparison.map(|comparison| Comparison { evidence: Evidence::Binding, ..comparison }));
    }
    for it in &fed {
        let vertices = Pair { host, shader: it.shader, rules: None }.vertices(db, it);
        vertices.into_iter().for_each(|comparison| add(pairs, Some(comparison)));
    }
    for shader in shaders {
        for info in headers::structs(db, shader, None) {
            let is_bound = bound.iter().any(|it| it.shader == shader && it.structure == info.name);
            let Some((record, likeness)) = likeliest(db, host, &info).filter(|_| !is_bound) else { continue };
            let evidence = if likeness.is_namesake { Evidence::Name } else { Evidence::Members };
            // The host may group the first members in a struct of their own.
            let holders = declarations(db, host).records.iter().filter(|holder| starts_with(holder, record));
            let compared = std::iter::once(record).chain(holders).filter_map(|it| compare(shader, it, &info.name));
            let best = compared.min_by_key(|comparison| comparison.verdict != Verdict::Same);
            // What passes to a later stage often has the members of a vertex.
            let best = best.filter(|it| info.placement != Placement::StageInterface || it.verdict != Verdict::Unknown);
            add(pairs, best.map(|comparison| Comparison { evidence, ..comparison }));
        }
    }
    census
}

/// Pairs the structs that are left over, where they have one name and like members. An engine may connect a script to
/// its shader in an editor, or a build may embed the shader, and then no host file names it.
fn by_likeness(db: &dyn Db, hosts: &[PathBuf], shaders: &[PathBuf], known: &[Comparison]) -> Vec<Comparison> {
    let mut declarers: FxHashMap<String, Vec<File>> = FxHashMap::default();
    for host in hosts.iter().map(|path| db.plain_file(path)) {
        for name in struct_names(host.text(db)).collect::<FxHashSet<_>>() {
            declarers.entry(name).or_default().push(host);
        }
    }
    let paired_in_host: FxHashSet<_> = known.iter().map(|pair| pair.place).collect();
    let paired_in_shader: FxHashSet<_> = known.iter().map(|pair| pair.shader_span).collect();
    let pair_of = |db: &dyn Db, shader: File, info: &StructInfo| {
        let closeness = |host: &File| nearness(host.path(db), shader.path(db));
        let mut nearest = declarers.get(&folded(&info.name))?.clone();
        let best = nearest.iter().map(closeness).max()?;
        nearest.retain(|host| closeness(host) == best);
        let alike = |&host: &File| {
            let (record, likeness) = likeliest(db, host, info)?;
            (likeness.is_namesake && likeness.has_like_members).then_some((host, record, likeness))
        };
        let found: Vec<_> = (nearest.len() <= MAX_EQUAL_HOSTS).then(|| nearest.iter().filter_map(alike).collect())?;
        let [(host, record, likeness)] = found[..] else { return None };
        (!paired_in_host.contains(&record.place)).then_some(())?;
        let comparison = Pair { host, shader, rules: None }.one(db, record, &info.name).ok()?;
        // Names such as `Light` and `Vertex` are common, so a difference may only show that these are no pair.
        let is_sure = likeness.has_same_members && !is_of_another_program(db, host.path(db), shader.path(db));
        let verdict =
            if is_sure || comparison.verdict == Verdict::Same { comparison.verdict } else { Verdict::Unknown };
        Some(Comparison { evidence: Evidence::Likeness, verdict, ..comparison })
    };
    let of_shader = |db: &dyn Db, path: &PathBuf| {
        let shader = registry::shader_at(db, path);
        let is_worth_checking = struct_names(shader.text(db)).any(|name| declarers.contains_key(&name));
        let structs = if is_worth_checking { headers::structs(db, shader, None) } else { Vec::new() };
        let is_left = |info: &&StructInfo| {
            matches!(info.placement, Placement::Alone | Placement::Element) && !paired_in_shader.contains(&info.span)
        };
        let mut pairs = Vec::new();
        structs.iter().filter(is_left).for_each(|info| add(&mut pairs, pair_of(db, shader, info)));
        pairs
    };
    par_map(db, shaders, of_shader).into_iter().flatten().collect()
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
