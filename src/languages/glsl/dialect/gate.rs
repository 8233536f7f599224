//! Where a feature exists: in which versions, extensions, stages and APIs.

use super::{Api, Dialect, Extension, Offered, Version, stage};
use crate::base::db::Span;
use crate::base::text::TextRange;
use crate::languages::c_family::{Diagnostic, Loc, Name};
use crate::languages::glsl::rules;
use crate::reflect::Stage;

/// Conditions between spaces, as the tables of built-ins write them.
///
/// | word | the feature is there |
/// | --- | --- |
/// | `130`, `300es` | from this version on |
/// | `ARB_gpu_shader5` | or with this extension |
/// | `vert`, `frag`, ..., `rays` | only in these stages |
/// | `legacy` | not in the core profile from 140 on |
/// | `retired` | not in the core profile from 420 on, nor in ES from 300 on |
/// | `vulkan`, `spirv`, `opengl` | only for Vulkan; only in SPIR-V; not for Vulkan |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gate(pub &'static str);

/// Why a feature is not there. The nearest miss comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lack {
    Version,
    Removed,
    NeedsVulkan,
    NotInVulkan,
    Stage,
}

impl Gate {
    pub(crate) const OPEN: Self = Self("");

    fn words(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    fn extensions(self) -> impl Iterator<Item = &'static str> {
        self.words().filter(|word| word.contains('_'))
    }

    /// The first version that has it.
    fn since(self, is_es: bool) -> Option<u16> {
        self.words().find_map(|word| if is_es { word.strip_suffix("es")?.parse().ok() } else { word.parse().ok() })
    }

    fn names_a_source(self) -> bool {
        self.words().any(|word| !word.as_bytes()[0].is_ascii_lowercase())
    }

    /// As a sentence for hover. `None` for what every version has.
    pub(crate) fn describe(self) -> Option<String> {
        let desktop = self.since(false).map(|number| format!("version {number}"));
        let es = self.since(true).map(|number| format!("version {number} es"));
        let all: Vec<_> = desktop.into_iter().chain(es).chain(self.extensions().map(|it| format!("GL_{it}"))).collect();
        (!all.is_empty()).then(|| format!("From {}.", all.join(", or ")))
    }
}

impl Dialect {
    pub(crate) fn allows(&self, gate: Gate) -> bool {
        gate.0.is_empty() || self.lack(gate).is_none()
    }

    /// Whether the feature is there whatever the host adds to the text.
    pub(crate) fn surely_has(&self, gate: Gate) -> bool {
        let is_there = if self.is_open { !gate.names_a_source() } else { self.has_source(gate) };
        is_there && (self.api == Some(Api::Vulkan) || !gate.words().any(|word| word == "vulkan"))
    }

    fn has_source(&self, gate: Gate) -> bool {
        gate.since(self.version.is_es).is_some_and(|since| self.version.number >= since)
            || gate.extensions().any(|name| self.extensions.contains(name))
            || !gate.names_a_source()
    }

    pub(crate) fn lack(&self, gate: Gate) -> Option<Lack> {
        let Version { number, is_es, is_compatibility } = self.version;
        let keeps_old_features = self.is_open || is_compatibility;
        let (mut names_stages, mut names_ours, mut lack) = (false, false, None);
        for word in gate.words().filter(|word| word.as_bytes()[0].is_ascii_lowercase()) {
            let failed = match word {
                "legacy" => (!keeps_old_features && !is_es && number > 140).then_some(Lack::Removed),
                "retired" => (!keeps_old_features && number >= if is_es { 300 } else { 420 }).then_some(Lack::Removed),
                "vulkan" => (!self.may_be(Api::Vulkan)).then_some(Lack::NeedsVulkan),
                "spirv" => (self.api == Some(Api::OpenGl)).then_some(Lack::NeedsVulkan),
                "opengl" => (self.api == Some(Api::Vulkan) && !self.is_relaxed).then_some(Lack::NotInVulkan),
                _ => {
                    names_stages = true;
                    let is_named =
                        |stage: Stage| stage::short_name(stage) == word || (word == "rays" && stage.traces_rays());
                    names_ours |= self.stage.is_none_or(is_named);
                    None
                }
            };
            lack = lack.or(failed);
        }
        if names_stages && !names_ours {
            return Some(Lack::Stage);
        }
        let may_have_source = self.is_open || self.has_unknown_extension || self.has_source(gate);
        lack.or((!may_have_source).then_some(Lack::Version))
    }

    /// The error for a use of `what`, if it is not there.
    pub(crate) fn refusal(&self, gate: Gate, loc: Loc, what: impl std::fmt::Display) -> Option<Diagnostic> {
        let unavailable = |message: String| Diagnostic::new(rules::UNAVAILABLE_FEATURE, loc, message);
        Some(match self.lack(gate)? {
            Lack::Stage => {
                let stage = self.stage.map_or("", stage::title);
                Diagnostic::new(rules::WRONG_STAGE, loc, format!("{what} cannot be used in {stage} shader"))
            }
            Lack::Removed => unavailable(format!("{what} was removed before version {}", self.version)),
            Lack::NeedsVulkan => unavailable(format!("{what} exists only when compiling for Vulkan")),
            Lack::NotInVulkan => unavailable(format!("{what} does not exist when compiling for Vulkan")),
            Lack::Version => self.offer_sources(gate, loc, &what.to_string()),
        })
    }

    /// The error for something that needs SPIR-V 1.`minor`, if an older one is made.
    pub(crate) fn refuse_older_spirv(&self, minor: u8, name: &Name) -> Option<Diagnostic> {
        let own = self.spirv_minor.filter(|own| *own < minor)?;
        let message = format!("`{}` needs SPIR-V 1.{minor}, and the flags ask for 1.{own}", name.text);
        Some(
            Diagnostic::new(rules::UNAVAILABLE_FEATURE, name.loc, message)
                .help("add `--target-env vulkan1.2` to the flags"),
        )
    }

    fn offer_sources(&self, gate: Gate, loc: Loc, what: &str) -> Diagnostic {
        let is_es = self.version.is_es;
        let version = gate.since(is_es).map(|number| Version { number, ..self.version });
        let suits = |name: &&str| {
            let foreign = if is_es { name.starts_with("ARB") || name.starts_with("AMD") } else { false };
            !foreign && Extension::named(name).is_some_and(|it| is_es || it.offered != Offered::InEs)
        };
        let extensions: Vec<_> = gate.extensions().filter(suits).take(2).map(|name| format!("GL_{name}")).collect();
        let sources = version.iter().map(|version| format!("version {version}"));
        let sources: Vec<_> = sources.chain(extensions.iter().map(|name| format!("`{name}`"))).collect();
        let message = match sources.is_empty() {
            true => format!("{what} does not exist in version {}", self.version),
            false => format!("{what} needs {}, and this is version {}", sources.join(" or "), self.version),
        };
        let mut diagnostic = Diagnostic::new(rules::UNAVAILABLE_FEATURE, loc, message);
        let Some(line) = self.version_operands else { return diagnostic };
        for name in extensions {
            let end = Span::new(line.piece, TextRange::empty(line.range.end()));
            diagnostic =
                diagnostic.fix(format!("Enable `{name}`"), end.into(), format!("\n#extension {name} : require"));
        }
        match version {
            Some(version) => {
                diagnostic.fix(format!("Raise the version to {version}"), line.into(), version.to_string())
            }
            None => diagnostic,
        }
    }
}
