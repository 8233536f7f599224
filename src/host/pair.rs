//! Compares the structs that a host file and a shader share.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::compare::{Fault, compare, compare_vertex, feeds, is_padding, is_same_name};
use super::comparison::{Comparison, Evidence, Verdict};
use super::declarations::declarations;
use super::model::{MAX_DEPTH, Record, Unknown};
use super::pipeline::Fed;
use super::pipeline::model::VertexBuffer;
use super::report::{self, Sides};
use super::{Diagnostic, Syntax, target};
use crate::base::config::Language;
use crate::base::db::{Db, File, Location};
use crate::base::text::range_of;
use crate::languages::registry;
use crate::languages::{Role, SymbolKind};
use crate::reflect::layout::Rules;
use crate::reflect::{Placement, Stage, StructInfo, Varying};
use smol_str::SmolStr;

/// Why nothing was compared.
pub enum Failure {
    Unreadable(Box<Diagnostic>),
    /// A sentence on what was not found.
    Missing(String),
}

#[derive(Clone, Copy)]
pub struct Pair {
    pub host: File,
    pub shader: File,
    pub rules: Option<Rules>,
}

impl Pair {
    fn structs(self, db: &dyn Db, name: Option<&str>) -> Vec<StructInfo> {
        if self.rules.is_none() {
            return crate::languages::headers::structs(db, self.shader, name);
        }
        let front_end = registry::of_file(db, self.shader);
        front_end.map(|front_end| front_end.structs(db, self.shader, name, self.rules)).unwrap_or_default()
    }

    /// A struct that is not found may be hidden by a syntax error.
    pub fn not_in_host(self, db: &dyn Db, sentence: String) -> Failure {
        match &declarations(db, self.host).error {
            Some(error) => {
                Failure::Unreadable(report::unknown(error, "this file", host_language(db, self.host)).into())
            }
            None => Failure::Missing(sentence),
        }
    }

    /// Every struct of the shader for which the host has one of the same name.
    pub fn namesakes(self, db: &dyn Db) -> Result<Vec<Comparison>, Failure> {
        let structs = self.structs(db, None);
        let compare = |record: &Arc<Record>| {
            let is_namesake = |info: &&StructInfo| record.names.iter().any(|name| is_same_name(name, &info.name));
            let exact = structs.iter().find(|info| record.names.iter().any(|name| *name == info.name));
            let name = &exact.or(structs.iter().find(is_namesake))?.name;
            self.is_bound_alike(db, record, name).then_some(())?;
            self.judge(db, record, structs.iter().filter(|info| info.name == *name))
        };
        let found: Vec<_> = declarations(db, self.host).records.iter().filter_map(compare).collect();
        let sentence = || {
            format!("`{}` and `{}` have no struct of the same name", name_of(db, self.host), name_of(db, self.shader))
        };
        if found.is_empty() { Err(self.not_in_host(db, sentence())) } else { Ok(without_rivals(found)) }
    }

    pub fn named(self, db: &dyn Db, host_name: &str, shader_name: &str) -> Result<Vec<Comparison>, Failure> {
        let records = &declarations(db, self.host).records;
        let matching = |same: fn(&str, &str) -> bool| -> Vec<_> {
            records.iter().filter(|record| record.names.iter().any(|name| same(name, host_name))).collect()
        };
        let mut found = matching(|a, b| a == b);
        if found.is_empty() {
            found = matching(is_same_name);
        }
        found.retain(|record| self.is_bound_alike(db, record, shader_name));
        if found.is_empty() {
            return Err(self.not_in_host(db, format!("`{}` has no struct `{host_name}`", name_of(db, self.host))));
        }
        found.into_iter().map(|record| self.one(db, record, shader_name)).collect::<Result<_, _>>().map(without_rivals)
    }

    pub fn one(self, db: &dyn Db, record: &Arc<Record>, shader_name: &str) -> Result<Comparison, Failure> {
        let mut structs = self.structs(db, Some(shader_name));
        if structs.is_empty() {
            structs = self.structs(db, None);
            structs.retain(|info| is_same_name(&info.name, shader_name));
        }
        let sentence = || format!("`{}` has no struct `{shader_name}`", name_of(db, self.shader));
        self.judge(db, record, structs.iter()).ok_or_else(|| Failure::Missing(sentence()))
    }

    /// A struct that the shader uses under several rules may be meant for any of those buffers.
    fn judge<'a>(
        self,
        db: &dyn Db,
        record: &Arc<Record>,
        uses: impl Iterator<Item = &'a StructInfo>,
    ) -> Option<Comparison> {
        let mut all: Vec<_> = uses.map(|info| self.for_any_target(db, record, info)).collect();
        all.sort_by_key(|one| [Verdict::Same, Verdict::Unknown].map(|best| one.verdict != best));
        let mut all = all.into_iter();
        let best = all.next()?;
        Some(match all.next_back().filter(|worst| best.verdict == Verdict::Same && worst.verdict != Verdict::Same) {
            Some(worst) if worst.rules == best.rules => {
                let reason = format!("matches one `{}` of the shader, but not another", best.shader);
                best.doubted_by(&worst, reason, "set the flags or macros that choose between them, with `-D`")
            }
            Some(worst) => {
                let reason =
                    format!("matches under {} rules, but the shader also uses it under {}", best.rules, worst.rules);
                best.doubted_by(&worst, reason, "name the rules of the buffer that it fills")
            }
            None => best,
        })
    }

    /// HLSL is taken to be for Direct3D. Where nothing shows that it is, a verdict must hold for SPIR-V too.
    fn for_any_target(self, db: &dyn Db, record: &Arc<Record>, info: &StructInfo) -> Comparison {
        let assumed = self.under_any_condition(db, record, info);
        let is_judged = self.rules.is_none() && assumed.verdict != Verdict::Unknown;
        let rival = is_judged.then(|| target::rival(db, self.host, self.shader, info)).flatten();
        let Some(rival) = rival.map(|rival| self.comparison(db, record, &rival)) else { return assumed };
        let help =
            "say which it is compiled for: `--target hlsl` or `--target spirv`, or `target` in `shaderlens.toml`";
        let reason = |fits, other| format!("matches if the shader is compiled for {fits}, but not for {other}");
        match (assumed.verdict, rival.verdict) {
            (Verdict::Same, Verdict::Different) => assumed.doubted_by(&rival, reason("Direct3D", "SPIR-V"), help),
            (Verdict::Different, Verdict::Same) => rival.doubted_by(&assumed, reason("SPIR-V", "Direct3D"), help),
            _ => assumed,
        }
    }

    /// A struct with conditional members gets the verdict that it has both without and with them.
    fn under_any_condition(self, db: &dyn Db, record: &Arc<Record>, info: &StructInfo) -> Comparison {
        let whole = self.comparison(db, record, info);
        if whole.verdict != Verdict::Unknown {
            return whole;
        }
        let infos = registry::switched(db, info);
        // Two conditions are taken to be one only where both add nothing but padding, as for WebGL.
        if let (Some(records), Some(infos)) = (&record.switched, &infos) {
            let in_host = records.each_ref().map(|it| it.members.iter().filter(|it| !is_padding(&it.name)).count());
            let in_shader = infos.each_ref().map(|it| data_members(it).count());
            if in_host[0] != in_host[1] || in_shader[0] != in_shader[1] {
                return whole;
            }
        }
        let [without, with] = [0, 1].map(|state| {
            let record = record.switched.as_ref().map_or(record, |records| &records[state]);
            self.comparison(db, record, infos.as_ref().map_or(info, |infos| &infos[state]))
        });
        if without.verdict == with.verdict { without } else { whole }
    }

    /// Each struct that is a vertex of one of the buffers, against the inputs that it feeds.
    pub fn vertices(self, db: &dyn Db, fed: &Fed<'_>) -> Vec<Comparison> {
        let entry_points = registry::of_file(db, self.shader).map(|it| it.entry_points(db, self.shader));
        let Some(entry) = entry_points.iter().flat_map(|all| all.iter()).find(|it| it.name == fed.entry_point) else {
            return Vec::new();
        };
        let structs = self.structs(db, None);
        let compare = |buffer: &VertexBuffer| {
            let is_fed = |input: &&Varying| buffer.attributes.iter().any(|attribute| feeds(attribute, input));
            let (record, inputs) =
                (buffer.owner.as_ref()?, Vec::from_iter(entry.inputs.iter().flatten().filter(is_fed)));
            let first = inputs.first()?;
            let (name, span) = match structs.iter().find(|info| info.member_spans.contains(&first.span)) {
                Some(info) => (&info.name, info.span),
                None => (&entry.name, entry.span),
            };
            let outcome = compare_vertex(record, &inputs, std::slice::from_ref(buffer));
            let (verdict, diagnostic) = self.verdict(db, record, &outcome);
            let note = |it: Diagnostic| Some(it.related(span.locate(db)?, format!("the shader's `{name}`")));
            Some(Comparison {
                host: record.name().into(),
                shader: name.to_string(),
                rules: Rules::Wgsl.name(),
                verdict,
                evidence: Evidence::Binding,
                shader_file: self.shader,
                diagnostic: diagnostic.and_then(note),
                place: record.place,
                shader_span: span,
                is_related: true,
            })
        };
        fed.buffers.iter().filter_map(compare).collect()
    }

    /// The names that look like padding, and that the shader reads all the same.
    fn read_padding(self, db: &dyn Db) -> FxHashSet<SmolStr> {
        let Some(front_end) = registry::of_file(db, self.shader) else { return FxHashSet::default() };
        let text = self.shader.text(db);
        let accesses = text.match_indices('.').map(|(dot, _)| {
            let length = text[dot + 1..].find(|letter: char| !letter.is_alphanumeric() && letter != '_');
            dot + 1..length.map_or(text.len(), |length| dot + 1 + length)
        });
        // The members of a `cbuffer` are named without a dot, so such a file is read whole.
        let ranges: Vec<_> = match text.contains("cbuffer") {
            true => vec![0..text.len(); 1],
            false => accesses.filter(|name| is_padding(&text[name.clone()])).collect(),
        };
        let names =
            ranges.into_iter().flat_map(|range| front_end.occurrences(db, self.shader, self.shader, range_of(range)));
        let read = names.filter(|name| {
            name.role == Role::Read && matches!(name.symbol.kind, SymbolKind::Field | SymbolKind::Global)
        });
        read.map(|name| name.symbol.name).filter(|name| is_padding(name)).collect()
    }

    fn as_vertex(self, db: &dyn Db, record: &Arc<Record>, info: &StructInfo) -> Result<(), Fault> {
        let entry_points = registry::of_file(db, self.shader).map(|it| it.entry_points(db, self.shader));
        let taken =
            entry_points.iter().flat_map(|all| all.iter()).filter(|entry| entry.stage == Stage::Vertex).map(|entry| {
                entry
                    .inputs
                    .iter()
                    .flatten()
                    .filter(|input| info.member_spans.contains(&input.span))
                    .collect::<Vec<_>>()
            });
        let inputs = taken.max_by_key(Vec::len).unwrap_or_default();
        compare_vertex(record, &inputs, &declarations(db, self.host).vertex_buffers)
    }

    /// Of the uniform buffers of one material, only that at the binding of the shader's struct mirrors it.
    fn is_bound_alike(self, db: &dyn Db, record: &Record, shader_name: &str) -> bool {
        let Some(binding) = record.binding else { return true };
        let holds_it = |structure: &SmolStr| is_same_name(structure, shader_name);
        let mut demands = registry::demands(db, self.shader).into_iter().flatten();
        demands.any(|demand| demand.binding == Some(binding) && demand.structure.as_ref().is_some_and(holds_it))
    }

    fn verdict(self, db: &dyn Db, record: &Record, outcome: &Result<(), Fault>) -> (Verdict, Option<Diagnostic>) {
        let sides = Sides { host: host_language(db, self.host), shader: shader_language(db, self.shader) };
        match outcome {
            Ok(()) => (Verdict::Same, None),
            Err(Fault::Unknown(unknown)) => {
                (Verdict::Unknown, Some(report::unknown(unknown, &format!("`{}`", record.name()), sides.host)))
            }
            Err(Fault::Differs(difference)) => (Verdict::Different, Some(report::difference(db, difference, sides))),
        }
    }

    fn comparison(self, db: &dyn Db, record: &Arc<Record>, info: &StructInfo) -> Comparison {
        let outcome = match &info.layout {
            _ if info.placement == Placement::StageInterface => self.as_vertex(db, record, info),
            Ok(layout) => compare(record, info, layout, &|| self.read_padding(db)),
            Err(error) => {
                let reason = format!("its layout in {} is not known: {error}", shader_language(db, self.shader));
                Err(Unknown::because(record.place, reason).into())
            }
        };
        let (verdict, diagnostic) = self.verdict(db, record, &outcome);
        let blamed =
            if let Err(Fault::Differs(difference)) = &outcome { difference.outer_member.as_ref() } else { None };
        let mut members = info.layout.iter().flat_map(|layout| layout.members()).zip(&info.member_spans);
        let span = members.find(|(member, _)| Some(&member.name) == blamed).map(|(_, span)| *span);
        let diagnostic = diagnostic.map(|diagnostic| {
            let start = Location { file: self.shader, range: Default::default() };
            let holder = info.holder.as_ref().map(|holder| format!(", in {holder}")).unwrap_or_default();
            let note = format!("the shader's `{}`, under {} rules{holder}", info.name, info.rules.name());
            diagnostic.related(span.unwrap_or(info.span).locate(db).unwrap_or(start), note)
        });
        Comparison {
            host: record.name().into(),
            shader: info.name.to_string(),
            rules: info.rules.name(),
            verdict,
            evidence: Evidence::Named,
            shader_file: self.shader,
            diagnostic,
            place: record.place,
            shader_span: info.span,
            is_related: (info.layout.iter().flat_map(|layout| layout.members()).take(MAX_DEPTH))
                .any(|member| record.members.iter().any(|own| is_same_name(&own.name, &member.name))),
        }
    }
}

/// The names of a shader's members, but for padding. There are none where its layout is not known.
pub(super) fn data_members(info: &StructInfo) -> impl Iterator<Item = &str> {
    info.layout.iter().flat_map(|layout| layout.members()).map(|it| it.name.as_str()).filter(|name| !is_padding(name))
}

/// A host may have several structs of one name, in different scopes or under conditions. One that matches speaks for
/// them all only if the others have nothing to do with the shader's.
fn without_rivals(comparisons: Vec<Comparison>) -> Vec<Comparison> {
    let same = comparisons.iter().filter(|one| one.verdict == Verdict::Same);
    let matched: FxHashSet<_> = same.map(|one| one.shader.clone()).collect();
    let (kept, rivals): (Vec<_>, Vec<_>) =
        comparisons.into_iter().partition(|one| one.verdict == Verdict::Same || !matched.contains(&one.shader));
    let weigh = |one: Comparison| match rivals.iter().find(|rival| rival.shader == one.shader && rival.is_related) {
        Some(rival) => {
            let help = "put `// shaderlens: mirrors PATH` above the one that is meant";
            one.doubted_by(rival, "matches, but another struct of its name does not".into(), help)
        }
        None => one,
    };
    kept.into_iter().map(weigh).collect()
}

/// Relative to the project's root.
pub fn name_of(db: &dyn Db, file: File) -> String {
    file.path(db).strip_prefix(&file.settings(db).root).unwrap_or(file.path(db)).display().to_string()
}

fn host_language(db: &dyn Db, host: File) -> &'static str {
    match Syntax::of(host.path(db)) {
        // A header's name does not tell.
        Some(Syntax::C) if host.text(db).contains("::") => "C++",
        named => named.unwrap_or(Syntax::Cpp).title(),
    }
}

fn shader_language(db: &dyn Db, shader: File) -> &'static str {
    registry::language_of(db, shader).map_or("the shader", Language::title)
}
