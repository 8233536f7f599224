//! Layouts and bindings, tied to their declarations.

use std::sync::Arc;

use smol_str::SmolStr;

use crate::base::db::Span;
use crate::reflect::Basis;
use crate::reflect::binding::Binding;
use crate::reflect::layout::{Layout, LayoutError, Rules};

/// How the GPU comes by a struct, which decides how much of its layout a host must match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Buffers hold it, and never as an array's element: only the members matter.
    Alone,
    /// Some buffer holds an array of it, so its stride matters too.
    Element,
    /// It passes between stages. The pipeline's vertex attributes lay it out, and no packing rules do.
    StageInterface,
    /// Nothing in sight uses it in any of these ways.
    Unused,
}

/// A struct under one set of rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructInfo {
    pub name: SmolStr,
    /// Of its name.
    pub span: Span,
    /// Of each member's name, in the layout's order.
    pub member_spans: Vec<Span>,
    pub rules: Rules,
    /// The buffer that brings these rules, as a phrase: "uniform buffer `params`".
    pub holder: Option<String>,
    pub placement: Placement,
    /// See `Compilation::basis`.
    pub basis: Basis,
    pub layout: Result<Arc<Layout>, LayoutError>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub binding: Binding,
    /// Of the name of the variable or parameter that its path starts with.
    pub span: Span,
}
