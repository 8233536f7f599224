//! Compares the structs that a host file and a shader share.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::compare::{Fault, compare, is_same_name};
use super::model::{Record, Unknown};
use super::report::{self, Sides};
use super::{Diagnostic, c, is_rust, language, rust};
use crate::base::config::{Family, Language};
use crate::base::db::{Db, File, Location};
use crate::languages::registry;
use crate::reflect::StructInfo;
use crate::reflect::layout::Rules;

pub struct Declarations {
    pub records: Vec<Arc<Record>>,
    /// Why some may be missing.
    pub error: Option<Arc<Unknown>>,
}

#[salsa::tracked(returns(ref), no_eq)]
pub fn declarations(db: &dyn Db, host: File) -> Declarations {
    let (records, error) = match is_rust(host.path(db)) {
        true => rust::read(db, host).map_or_else(|error| (Vec::new(), Some(error)), |records| (records, None)),
        false => c::read(db, host),
    };
    Declarations { records, error }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Same,
    Different,
    Unknown,
}

#[derive(serde::Serialize)]
pub struct Comparison {
    pub host: String,
    pub shader: String,
    pub rules: &'static str,
    pub verdict: Verdict,
    /// Placed in the host's code, with a note on the shader's.
    #[serde(skip)]
    pub diagnostic: Option<Diagnostic>,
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

    /// A struct that the shader uses under several rules needs to match under one: it may be meant for that buffer.
    fn judge<'a>(
        self,
        db: &dyn Db,
        record: &Arc<Record>,
        uses: impl Iterator<Item = &'a StructInfo>,
    ) -> Option<Comparison> {
        let rank = |comparison: &Comparison| [Verdict::Same, Verdict::Unknown].map(|best| comparison.verdict != best);
        uses.map(|info| self.comparison(db, record, info)).min_by_key(rank)
    }

    fn comparison(self, db: &dyn Db, record: &Arc<Record>, info: &StructInfo) -> Comparison {
        let sides = Sides { host: host_language(db, self.host), shader: shader_language(db, self.shader) };
        let outcome = match &info.layout {
            Ok(layout) => compare(record, info, layout),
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
            diagnostic,
        }
    }
}

/// A host may have several structs of one name, in different scopes. If one matches, it is the one that was meant.
fn without_rivals(mut comparisons: Vec<Comparison>) -> Vec<Comparison> {
    let same = comparisons.iter().filter(|one| one.verdict == Verdict::Same);
    let matched: FxHashSet<_> = same.map(|one| one.shader.clone()).collect();
    comparisons.retain(|one| one.verdict == Verdict::Same || !matched.contains(&one.shader));
    comparisons
}

/// Relative to the project's root.
pub fn name_of(db: &dyn Db, file: File) -> String {
    file.path(db).strip_prefix(&file.settings(db).root).unwrap_or(file.path(db)).display().to_string()
}

fn host_language(db: &dyn Db, host: File) -> &'static str {
    match language(host.path(db)) {
        // A header's name does not tell.
        Some("C") if host.text(db).contains("::") => "C++",
        named => named.unwrap_or("C++"),
    }
}

fn shader_language(db: &dyn Db, shader: File) -> &'static str {
    match (shader.language(db), shader.family(db)) {
        (Some(Language::Wesl), _) => "WESL",
        (Some(Language::Hlsl), _) => "HLSL",
        (_, Family::Wgsl) => "WGSL",
        (_, Family::Spirv) => "SPIR-V",
        (_, Family::C | Family::Plain) => "Slang",
    }
}
