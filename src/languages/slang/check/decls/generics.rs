//! Generic parameters and `where` clauses.

use crate::languages::slang::check::{Checker, rules};
use crate::languages::slang::resolve::Solver;
use crate::languages::slang::syntax::ast::{Constraint, ConstraintKind, DeclKind, ExprId};
use crate::languages::slang::types::{Def, Kind, Ty};

impl Checker<'_> {
    pub(super) fn generics(&mut self, def: Def) {
        let Some(generics) = &self.model.decl(def).generics else { return };
        self.declarations_in(def, &generics.parameters);
        self.enter_header(def);
        self.pack_order(def);
        generics.constraints.iter().for_each(|constraint| self.constraint(constraint));
    }

    fn constraint(&mut self, constraint: &Constraint) {
        let subject = self.ty(constraint.subject);
        match constraint.kind {
            ConstraintKind::Conforms => {
                self.bound(constraint.bound);
                if !subject.is_generic() && !subject.is_vague() {
                    let message =
                        format!("a constraint is about a generic parameter, and `{}` has none", self.show(&subject));
                    self.error(rules::INVALID_GENERIC, "E30402", self.loc(constraint.subject), message);
                }
            }
            ConstraintKind::Equals => {
                let other = self.ty(constraint.bound);
                if self.model.is_existential(&other) {
                    let message = format!(
                        "`{}` is an interface: write `:` to ask for a type that conforms to it",
                        self.show(&other)
                    );
                    self.error(rules::INVALID_GENERIC, "E30404", self.loc(constraint.bound), message);
                }
            }
            ConstraintKind::Converts => _ = self.ty(constraint.bound),
        }
    }

    fn bound(&mut self, expr: ExprId) -> Ty {
        let bound = self.ty(expr);
        if !bound.is_silent() && !bound.is_abstract() && !self.model.is_existential(&bound) {
            return self.error(
                rules::INVALID_GENERIC,
                "E30401",
                self.loc(expr),
                format!("a constraint needs an interface, and `{}` is none", self.show(&bound)),
            );
        }
        bound
    }

    pub(super) fn generic_parameter(&mut self, def: Def) {
        let (model, decl) = (self.model, self.model.decl(def));
        self.enter_header(def);
        match decl.kind {
            DeclKind::AssociatedType { ref bounds } => bounds.iter().for_each(|&bound| _ = self.bound(bound)),
            DeclKind::TypeParameter { ref bounds, default, .. } => {
                for &expr in bounds {
                    let bound = self.bound(expr);
                    self.no_later_parameter(def, expr, &bound, "E30117");
                }
                if let Some(expr) = default {
                    let ty = self.ty(expr);
                    self.no_later_parameter(def, expr, &ty, "E30122");
                    self.default_meets_bounds(def, expr, &ty);
                }
            }
            DeclKind::ValueParameter { ty: None, is_pack: false, .. } if !decl.is_broken => {
                let message = format!("`{0}` needs a type, as in `let {0} : int`", decl.name.text);
                self.error(rules::INVALID_GENERIC, "E30625", decl.name.loc, message);
            }
            DeclKind::ValueParameter { ty: Some(ty), default, .. } => {
                let ty = self.ty(ty);
                let is_integral =
                    ty.as_scalar().is_some_and(|scalar| !scalar.is_float()) || model.enum_tag(&ty).is_some();
                if !is_integral && !ty.is_silent() && !ty.is_generic() && decl.parent.is_some() {
                    let message =
                        format!("a generic's value is an integer, a `bool` or an enum, not a `{}`", self.show(&ty));
                    self.error(rules::INVALID_GENERIC, "E30624", decl.name.loc, message);
                }
                if let Some(expr) = default {
                    let value = self.generic_argument(expr);
                    self.no_later_parameter(def, expr, &value, "E30122");
                }
            }
            _ => {}
        }
    }

    fn no_later_parameter(&mut self, parameter: Def, expr: ExprId, ty: &Ty, code: &'static str) {
        let model = self.model;
        let all = model.parent(parameter).map_or(&[][..], |owner| model.decl(owner).generic_parameters());
        let mut later = all.iter().filter(|&&id| id > parameter.id).map(|&id| parameter.sibling(id));
        if let Some(used) = later.find(|&other| ty.mentions(&Ty::new(Kind::Param(other)))) {
            let message =
                format!("`{}` must be declared before `{}`, which uses it", model.name(used), model.name(parameter));
            self.error(rules::INVALID_GENERIC, code, self.loc(expr), message);
        }
    }

    fn default_meets_bounds(&mut self, parameter: Def, expr: ExprId, default: &Ty) {
        let model = self.model;
        let Some(owner) = model.parent(parameter).filter(|_| !default.is_generic()) else { return };
        if let Some(bound) = Solver::new(model, owner).unmet_by(parameter, default) {
            self.unmet(self.loc(expr), owner, bound);
        }
    }
}
