//! Which types and functions derivatives flow through.

use super::Model;
use crate::languages::slang::library;
use crate::languages::slang::syntax::ast::{AggregateKind, Modifiers};
use crate::languages::slang::types::{Def, Gap, Kind, Ty};

/// Which derivatives a function has. One with a backward derivative counts as having both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Differentiability {
    None,
    Forward,
    Backward,
}

impl Differentiability {
    /// The derivatives that the compiler makes from the body, or that an interface asks for.
    pub(crate) fn asked_by(modifiers: &Modifiers) -> Self {
        let has = |name| modifiers.attribute(name).is_some();
        if has("Differentiable") || has("BackwardDifferentiable") {
            Self::Backward
        } else if has("ForwardDifferentiable") {
            Self::Forward
        } else {
            Self::None
        }
    }
}

impl Model {
    /// The most that a function may have.
    pub(crate) fn differentiability(&self, function: Def) -> Differentiability {
        let has = |name| self.is_marked(function, name);
        let is_prototype = self.function(function).is_some_and(|it| it.body.is_none() && it.accessors.is_empty())
            && !self.parent(function).is_some_and(|parent| self.is_interface(parent));
        if function.is_library() && library::lacks_derivatives((function.unit - Def::LIBRARY) as usize) {
            return Differentiability::None;
        }
        if function.is_library()
            || is_prototype
            || ["BackwardDerivative", "PrimalSubstitute", "MaybeDifferentiable"].into_iter().any(has)
            || self.ancestors(function).any(|outer| self.is_marked(outer, "TreatAsDifferentiable"))
            || self.may_be_lent_derivative(function)
        {
            return Differentiability::Backward;
        }
        let custom = if has("ForwardDerivative") { Differentiability::Forward } else { Differentiability::None };
        Differentiability::asked_by(&self.decl(function).modifiers).max(custom)
    }

    /// Whether another declaration may say that it is this function's derivative.
    pub(crate) fn may_be_lent_derivative(&self, function: Def) -> bool {
        self.index.has_function_extensions || self.index.lent_derivatives.contains(self.name(function))
    }

    /// Whether a value of the type has a derivative. `None` if we cannot tell.
    pub(crate) fn is_differentiable(&self, ty: &Ty) -> Option<bool> {
        match ty.kind() {
            Kind::Void => Some(false),
            Kind::Scalar(scalar) => Some(scalar.is_float()),
            Kind::Vector(element, _) | Kind::Matrix(element, ..) | Kind::Array(element, _) => {
                self.is_differentiable(element)
            }
            Kind::Named(..) | Kind::Param(_) | Kind::This(_) | Kind::Associated(..) => {
                if ty.is_vague() || self.is_existential(ty) || self.implements(ty, "IDifferentiablePtrType") {
                    None
                } else if self.implements(ty, "IDifferentiable") {
                    Some(true)
                } else {
                    // A `where` clause or an extension may make some instances of a generic differentiable.
                    (!ty.is_generic() && !self.hierarchy(ty).is_open).then_some(false)
                }
            }
            _ => None,
        }
    }

    /// Whether a parameter, a field or a function's result has a derivative, by its declared type.
    pub(crate) fn carries_derivative(&self, def: Def) -> Option<bool> {
        if self.decl(def).modifiers.has("no_diff") { Some(false) } else { self.is_differentiable(&self.type_of(def)) }
    }

    /// `ty.Differential`
    pub(crate) fn differential_of(&self, ty: &Ty) -> Ty {
        let interface = self.library_type("IDifferentiable").as_ref().and_then(Ty::def);
        let requirement = interface.and_then(|def| Some(def.sibling(*self.decl(def).members().first()?)));
        requirement.map_or(Ty::unknown(Gap::Autodiff), |requirement| self.associated(ty, requirement))
    }

    /// For a struct that names no `Differential`: itself if every field is its own differential, else `made`, the
    /// struct that the compiler makes of the fields that have one.
    pub(super) fn synthesize_differential(&self, ty: &Ty, made: &Ty) -> Ty {
        let unknown = Ty::unknown(Gap::Autodiff);
        let Some(declared) = ty.def().filter(|def| !def.is_library()).map(|def| self.type_of(def)) else {
            return unknown;
        };
        if self.aggregate_kind(ty) != Some(AggregateKind::Struct)
            || self.base_struct(ty).is_some()
            || self.hierarchy(ty).is_open
            || self.is_differentiable(&declared) != Some(true)
        {
            return unknown;
        }
        let mut is_own = true;
        for (field, field_type) in self.fields(&declared) {
            match self.carries_derivative(field) {
                Some(true) => {
                    let differential = self.differential_of(&field_type);
                    // A constraint may equate a parameter with its differential.
                    if differential.is_vague() || (differential != field_type && self.has_equalities(field)) {
                        return unknown;
                    }
                    is_own &= differential == field_type;
                }
                Some(false) => is_own = false,
                None => return unknown,
            }
        }
        if is_own { ty.clone() } else { made.clone() }
    }

    /// The struct of which `ty` is the differential that the compiler made.
    pub(crate) fn primal_of_synthesized(&self, ty: &Ty) -> Option<Ty> {
        match ty.kind() {
            Kind::Associated(primal, requirement) if self.is_differential(*requirement) && !primal.is_abstract() => {
                Some(primal.clone())
            }
            _ => None,
        }
    }

    pub(super) fn is_differential(&self, requirement: Def) -> bool {
        requirement.is_library() && self.name(requirement) == "Differential"
    }
}
