//! What helps while typing.

use smol_str::SmolStr;

use super::SymbolKind;
use crate::base::db::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// A SPIR-V id has its `%`; an attribute has no `@`.
    pub label: SmolStr,
    pub kind: SymbolKind,
    /// Its type or signature. Leave it out where it is slow to find for thousands of items.
    pub detail: Option<String>,
    /// Plain text.
    pub docs: Option<String>,
    /// For a name that is not in scope yet: where to write what, to import it.
    pub import: Option<(Span, String)>,
}

impl Completion {
    pub fn new(label: impl Into<SmolStr>, kind: SymbolKind) -> Self {
        Self { label: label.into(), kind, detail: None, docs: None, import: None }
    }
}

/// Shown as `name(parameters, ...)suffix`, or for a SPIR-V instruction with spaces between.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// All that stands before the parameters: `fn mix` or `float3 lerp`.
    pub name: String,
    pub parameters: Vec<String>,
    /// All that stands after them: ` -> T`.
    pub suffix: String,
    pub docs: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub overloads: Vec<Signature>,
    pub active_overload: usize,
    pub active_parameter: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintKind {
    Offset,
    Size,
    Binding,
    Type,
    Parameter,
    Constant,
    Member,
}

/// A parameter's hint stands before its span, and any other after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub span: Span,
    pub kind: HintKind,
    /// As it is shown: `: vec3f`, `radius:` or `= 4`.
    pub label: String,
}
