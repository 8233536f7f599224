//! What comes of comparing one host struct with one of a shader.

use super::Diagnostic;
use super::rules::HOST_UNKNOWN;
use crate::base::db::{File, Location, Span};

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
    /// No host file is seen to load the shader.
    Likeness,
}

impl Evidence {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Named => "as stated",
            Self::Binding => "by their binding",
            Self::Name => "by their name",
            Self::Members => "by their members",
            Self::Likeness => "by their name and members alone",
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
    /// Of the shader's struct, or of the entry point that takes a vertex.
    #[serde(skip)]
    pub(super) shader_span: Span,
    /// The two structs have a member's name in common.
    #[serde(skip)]
    pub(super) is_related: bool,
}

impl Comparison {
    /// The match may be luck: another reading of the same pair does not match.
    pub(super) fn doubted_by(self, other: &Self, reason: String, help: &str) -> Self {
        let mut diagnostic = Diagnostic::new(HOST_UNKNOWN, self.place, format!("`{}` {reason}", self.host)).help(help);
        if let Some(difference) = &other.diagnostic {
            diagnostic = diagnostic.related(difference.place, &difference.message);
            diagnostic.related.extend(difference.related.iter().cloned());
        }
        Self { verdict: Verdict::Unknown, diagnostic: Some(diagnostic), ..self }
    }
}
