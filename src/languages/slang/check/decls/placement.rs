//! Which keywords and attributes may stand on what.

use crate::languages::slang::check::{Checker, Diagnostic, rules};
use crate::languages::slang::syntax::ast::{AggregateKind, Attribute, DeclKind, Modifiers, StmtKind};
use crate::languages::slang::types::Def;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::languages::slang::check) enum Site {
    Global,
    Field,
    Local,
    Parameter,
    Function,
    Struct,
    Enum,
    Interface,
    Loop,
    Branch,
}

impl Site {
    fn noun(self) -> &'static str {
        match self {
            Self::Global => "a global variable",
            Self::Field => "a field",
            Self::Local => "a local variable",
            Self::Parameter => "a parameter",
            Self::Function => "a function",
            Self::Struct => "a struct",
            Self::Enum => "an enum",
            Self::Interface => "an interface",
            Self::Loop => "a loop",
            Self::Branch => "a branch",
        }
    }

    pub(in crate::languages::slang::check) fn of_statement(kind: &StmtKind) -> Option<Site> {
        match kind {
            StmtKind::For { .. } | StmtKind::While { .. } | StmtKind::DoWhile { .. } => Some(Site::Loop),
            StmtKind::If { .. } | StmtKind::Switch { .. } => Some(Site::Branch),
            _ => None,
        }
    }
}

/// `None` where any site will do.
fn sites_of_keyword(keyword: &str) -> Option<&'static [Site]> {
    use Site::*;
    Some(match keyword {
        "in" | "out" | "inout" | "__constref" => &[Global, Parameter],
        "uniform" => &[Global, Field, Parameter],
        "groupshared" => &[Global, Parameter],
        "inline" | "override" => &[Function],
        "row_major" | "column_major" => &[Global, Field, Local, Parameter],
        "nointerpolation" | "noperspective" | "centroid" => &[Global, Field, Parameter],
        "globallycoherent" => &[Global, Field],
        _ => return None,
    })
}

fn sites_of_attribute(name: &str) -> Option<&'static [Site]> {
    use Site::*;
    Some(match name {
        "unroll" | "ForceUnroll" | "loop" | "fastopt" | "MaxIters" => &[Loop],
        "branch" | "flatten" | "forcecase" => &[Branch],
        "numthreads" | "shader" | "earlydepthstencil" | "WaveSize" | "maxvertexcount" | "outputtopology" => &[Function],
        "mutating" | "nonmutating" | "ForceInline" | "noinline" => &[Function],
        "Differentiable" | "ForwardDifferentiable" | "BackwardDifferentiable" => &[Function],
        "Flags" | "UnscopedEnum" => &[Enum],
        "anyValueSize" => &[Interface],
        "vk_offset" => &[Field],
        "vk_constant_id" | "vk_push_constant" => &[Global, Field, Local, Parameter, Struct],
        _ => return None,
    })
}

impl Checker<'_> {
    /// `None` for what takes the modifiers of its parts, such as a property or a `cbuffer`.
    pub(super) fn site_of(&self, def: Def) -> Option<Site> {
        let model = self.model;
        let is_member =
            model.parent(def).is_some_and(|parent| !matches!(model.decl(parent).kind, DeclKind::Namespace { .. }));
        Some(match model.decl(def).kind {
            DeclKind::Variable(_) if is_member && !model.decl(def).modifiers.has("static") => Site::Field,
            DeclKind::Variable(_) => Site::Global,
            DeclKind::Parameter(_) => Site::Parameter,
            DeclKind::Function(_) => Site::Function,
            DeclKind::Aggregate { kind: AggregateKind::Struct | AggregateKind::Class, .. } => Site::Struct,
            DeclKind::Aggregate { kind: AggregateKind::Interface, .. } => Site::Interface,
            DeclKind::Aggregate { .. } => Site::Enum,
            _ => return None,
        })
    }

    pub(in crate::languages::slang::check) fn placement(&mut self, modifiers: &Modifiers, site: Site) {
        // In `uniform struct { } name;` the keyword belongs to the variable.
        let is_type = matches!(site, Site::Struct | Site::Enum);
        let is_static_local = site == Site::Local && modifiers.has("static");
        for keyword in modifiers.keywords.iter().filter(|_| !is_type && !is_static_local) {
            if sites_of_keyword(&keyword.text).is_some_and(|sites| !sites.contains(&site)) && !self.uses_glsl() {
                self.error(
                    rules::INVALID_MODIFIER,
                    "E31201",
                    keyword.loc,
                    format!("{} cannot be `{}`", site.noun(), keyword.text),
                );
            }
        }
        self.attribute_placement(&modifiers.attributes, site);
    }

    pub(in crate::languages::slang::check) fn attribute_placement(&mut self, attributes: &[Attribute], site: Site) {
        for attribute in attributes {
            if sites_of_attribute(&attribute.name.text).is_some_and(|sites| !sites.contains(&site)) {
                self.misplaced(attribute, site);
            }
        }
    }

    pub(super) fn misplaced(&mut self, attribute: &Attribute, site: Site) {
        let message = format!("`[{}]` does not apply to {}", attribute.name.text.replace("vk_", "vk::"), site.noun());
        let error = Diagnostic::new(rules::INVALID_MODIFIER, attribute.loc, message).compiler_code("E31002");
        self.report(error);
    }
}
