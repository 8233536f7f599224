//! Structs that name their own `Differential`.

use crate::languages::slang::check::{Checker, rules};
use crate::languages::slang::syntax::ast::{Attribute, DeclKind, ExprKind};
use crate::languages::slang::types::{Def, Kind};

impl Checker<'_> {
    /// `[DerivativeMember(Differential.field)]`, on the field being checked.
    pub(super) fn derivative_member(&mut self, attribute: &Attribute) {
        let (model, field) = (self.model, self.scope.def);
        let Some(&ExprKind::Member { base, ref name, .. }) = attribute.arguments.first().map(|&it| &self.ast[it].kind)
        else {
            return;
        };
        let Some(owner) = model.parent(field).filter(|_| !self.frame.is_running) else { return };
        let differential = self.ty(base);
        // From the struct, since a field is not in scope in its own declaration.
        let found = model.lookup_in_type(owner, &differential, &name.text);
        if found.members.is_empty() && differential.def().is_some() {
            self.no_member(&differential, name, &found);
        } else if model.is_differentiable(&model.type_of(field)) == Some(false) {
            let message = format!("`{}` has no derivative to keep in `{}`", model.name(field), name.text);
            self.error(rules::INVALID_DERIVATIVE, "E38100", attribute.loc, message);
        }
    }

    /// The compiler writes `dzero` and `dadd` field by field, for a struct that has neither.
    pub(super) fn named_differential(&mut self, def: Def) {
        let (model, ty) = (self.model, self.model.type_of(def));
        let own = |name| {
            let mut members = model.decl(def).members().iter().map(|&id| def.sibling(id));
            members.find(|&member| model.name(member) == name)
        };
        let Some(alias) = own("Differential").filter(|&it| matches!(model.decl(it).kind, DeclKind::Alias { .. }))
        else {
            return;
        };
        let differential = model.type_of(alias);
        if model.is_differentiable(&ty) != Some(true)
            || differential.def().is_none_or(Def::is_library)
            || model.has_equalities(def)
        {
            return;
        }
        let second = model.differential_of(&differential);
        if model.is_differentiable(&differential) == Some(true)
            && !second.may_equal(&differential)
            && !second.is_generic()
        {
            let [first, second] = [differential, second].map(|ty| self.show(&ty));
            let message = format!("`{first}` cannot be a `Differential`, since its own is `{second}` and not itself");
            self.error(rules::INVALID_DERIVATIVE, "E30096", model.decl(def).name.loc, message);
            return;
        }
        if own("dzero").is_some() || own("dadd").is_some() || model.hierarchy(&ty).is_open {
            return;
        }
        let is_extended = |name: &str| self.members_named(&ty, name).members.iter().any(|it| !it.def.is_library());
        if is_extended("dzero")
            || model.fields(&ty).iter().any(|&(field, _)| model.is_marked(field, "DerivativeMember"))
        {
            return;
        }
        for (field, field_type) in model.fields(&ty) {
            let name = &model.decl(field).name;
            if model.carries_derivative(field) != Some(true) {
                continue;
            }
            let twin = self.members_named(&differential, &name.text);
            if twin.members.is_empty() && !twin.is_open && twin.inaccessible.is_none() {
                let message = format!(
                    "`{}` has no field `{}` to hold this one's derivative",
                    self.show(&differential),
                    name.text
                );
                self.error(rules::INVALID_DERIVATIVE, "E30121", name.loc, message);
            } else if differential == ty && matches!(field_type.kind(), Kind::Param(_)) {
                let message = format!(
                    "the derivative of `{}` is a `{1}.Differential`: add `where {1}.Differential == {1}`",
                    name.text,
                    self.show(&field_type)
                );
                self.error(rules::INVALID_DERIVATIVE, "E30019", name.loc, message);
            }
        }
    }
}
