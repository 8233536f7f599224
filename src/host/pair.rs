//! Compares the structs that a host file and a shader share.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::compare::{Fault, compare, compare_vertex, is_padding, is_same_name};
use super::declarations::declarations;
use super::model::{MAX_DEPTH, Record, Unknown};
use super::report::{self, Sides};
use super::rules::HOST_UNKNOWN;
use super::{Diagnostic, Syntax};
use crate::base::config::Language;
use crate::base::db::{Db, File, Location};
use crate::base::text::range_of;
use crate::languages::registry;
use crate::languages::{Role, SymbolKind};
use crate::reflect::layout::Rules;
use crate::reflect::{Placement, Stage, StructInfo};
use smol_str::SmolStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Same,
    Different,
    Unknown,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Different => "different",
            Self::Unknown => "unknown",
        }
    }
}

/// Why two structs are taken for a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// The user says so. All else is a guess.
    Named,
    Binding,
    Name,
    Members,
}

impl Evidence {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Named => "as stated",
            Self::Binding => "by their binding",
            Self::Name => "by their name",
            Self::Members => "by their members",
        }
    }
}

#[derive(serde::Serialize)]
pub struct Comparison {
    pub host: String,
    pub shader: String,
    pub rules: &'static str,
    pub verdict: Verdict,
    pub evidence: Evidence,
    #[serde(skip)]
    pub shader_file: File,
    /// Placed in the host's code, with a note on the shader's.
    #[serde(skip)]
    pub diagnostic: Option<Diagnostic>,
    /// Of the host's struct.
    #[serde(skip)]
    pub place: Location,
    /// The two structs have a member's name in common.
    #[serde(skip)]
    pub(super) is_related: bool,
}

impl Comparison {
    /// The match may be luck: another reading of the same pair does not match.
    fn doubted_by(self, other: &Self, reason: String, help: &str) -> Self {
        let mut diagnostic = Diagnostic::new(HOST_UNKNOWN, self.place, format!("`{}` {reason}", self.host)).help(help);
        if let Some(difference) = &other.diagnostic {
            diagnostic = diagnostic.related(difference.place, &difference.message);
            diagnostic.related.extend(difference.related.iter().cloned());
        }
        Self { verdict: Verdict::Unknown, diagnostic: Some(diagnostic), ..self }
    }
}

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
        let mut all: Vec<_> = uses.map(|info| self.comparison(db, record, info)).collect();
        all.sort_by_key(|one| [Verdict::Same, Verdict::Unknown].map(|best| one.verdict != best));
        let mut all = all.into_iter();
        let best = all.next()?;
        Some(match all.next_back().filter(|worst| best.verdict == Verdict::Same && worst.verdict != Verdict::Same) {
            Some(worst) => {
                let reason =
                    format!("matches under {} rules, but the shader also uses it under {}", best.rules, worst.rules);
                best.doubted_by(&worst, reason, "name the rules of the buffer that it fills")
            }
            None => best,
        })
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

    fn comparison(self, db: &dyn Db, record: &Arc<Record>, info: &StructInfo) -> Comparison {
        let sides = Sides { host: host_language(db, self.host), shader: shader_language(db, self.shader) };
        let outcome = match &info.layout {
            _ if info.placement == Placement::StageInterface => self.as_vertex(db, record, info),
            Ok(layout) => compare(record, info, layout, &|| self.read_padding(db)),
            Err(error) => {
                Err(Unknown::because(record.place, format!("its layout in {} is not known: {error}", sides.shader))
                    .into())
            }
        };
        let (verdict, diagnostic, span) = match outcome {
            Ok(()) => (Verdict::Same, None, None),
            Err(Fault::Unknown(unknown)) => {
                (Verdict::Unknown, Some(report::unknown(&unknown, &format!("`{}`", record.name()), sides.host)), None)
            }
            Err(Fault::Differs(difference)) => {
                let members = info.layout.iter().flat_map(|layout| layout.members());
                let outer = members
                    .zip(&info.member_spans)
                    .find(|(member, _)| Some(&member.name) == difference.outer_member.as_ref());
                (Verdict::Different, Some(report::difference(db, &difference, sides)), outer.map(|(_, span)| *span))
            }
        };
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
            is_related: (info.layout.iter().flat_map(|layout| layout.members()).take(MAX_DEPTH))
                .any(|member| record.members.iter().any(|own| is_same_name(&own.name, &member.name))),
        }
    }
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
