//! Whether a type has what its interfaces require.

use crate::languages::slang::check::operand::{Overloads, Place, Value, Values};
use crate::languages::slang::check::overloads::Choice;
use crate::languages::slang::check::{Checker, Diagnostic, rules};
use crate::languages::slang::resolve::{Differentiability, Direction, Found, Member, Parameter};
use crate::languages::slang::syntax::ast::{DeclKind, ExprId, FunctionKind};
use crate::languages::slang::types::{Def, Kind, Substitution, Ty};

/// The library's interfaces whose members the compiler never writes for a type.
const PLAIN_INTERFACES: [&str; 6] = ["IComparable", "IArithmetic", "ILogical", "IInteger", "IArray", "IRWArray"];

/// How a type falls short of one requirement.
enum Shortfall {
    Missing,
    Parameters(Def),
    Result(Def),
    Mutates(Def),
    NotStatic(Def),
    NoSetter(Def),
    NoDerivative(Def),
    Bound(Def, Ty),
}

impl Checker<'_> {
    /// `owner` is the type or the extension in whose header `expr` names `interface`.
    pub(super) fn conformance(&mut self, owner: Def, expr: ExprId, interface: &Ty) {
        let model = self.model;
        let (ty, decl) = (model.type_of(owner), model.decl(owner));
        let is_elsewhere = decl.modifiers.has("extern") || decl.modifiers.has("__extern_cpp");
        if ty.is_vague()
            || ty.is_abstract()
            || is_elsewhere
            || model.hierarchy(&ty).is_open
            || model.may_lack_names(owner)
            || ty.def().is_some_and(|def| model.is_enum(def))
        {
            return;
        }
        let scope = self.scope;
        self.enter(owner);
        for required in &model.hierarchy(interface).supertypes {
            let Some(def) = required.def() else { continue };
            if def.is_library()
                && !(PLAIN_INTERFACES.contains(&model.name(def).as_str())
                    && ty.def().is_some_and(|def| !def.is_library()))
            {
                continue;
            }
            let mut substitution = model.substitution_of(required);
            substitution.bind(&Ty::new(Kind::This(def)), &ty);
            for requirement in model.decl(def).members().iter().map(|&id| def.sibling(id)) {
                if let Some(shortfall) = self.shortfall(owner, expr, requirement, &substitution) {
                    self.falls_short(expr, &ty, requirement, &substitution, shortfall);
                }
            }
        }
        self.scope = scope;
    }

    fn shortfall(
        &mut self,
        owner: Def,
        expr: ExprId,
        requirement: Def,
        substitution: &Substitution,
    ) -> Option<Shortfall> {
        let (model, decl) = (self.model, self.model.decl(requirement));
        let ty = model.type_of(owner);
        let mut found = self.members_named(&ty, &decl.name.text);
        let has_body = |def| model.function(def).is_some_and(|function| function.body.is_some());
        let has_default =
            |def: Def| has_body(def) || model.decl(def).members().iter().any(|&id| has_body(def.sibling(id)));
        let is_abstract = |def| model.parent(def).is_some_and(|parent| model.is_interface(parent));
        // A built-in type has what the library's interfaces list.
        let is_given =
            |def: Def| def != requirement && (has_default(def) || (def.is_library() && !requirement.is_library()));
        found.members.retain(|member| !is_abstract(member.def) || is_given(member.def));
        if decl.is_broken || found.inaccessible.is_some() || model.is_marked(requirement, "__open") {
            return None;
        }
        if has_default(requirement) {
            self.needs_override(owner, requirement, substitution, &found);
            return None;
        }
        let needed = model.substitute(&model.type_of(requirement), substitution);
        match (&decl.kind, found.members.first()) {
            (DeclKind::Function(function), _) if function.kind == FunctionKind::Constructor => {
                let arguments = self.stand_ins(expr, requirement, substitution);
                let is_met = decl.generics.is_some()
                    || arguments.is_empty()
                    || !self.declares_constructor(&ty)
                    || self.succeeds(|checker| _ = checker.construct(expr, decl.loc, &ty, &arguments));
                (!is_met).then_some(Shortfall::Missing)
            }
            (DeclKind::Function(function), None) if function.kind == FunctionKind::Subscript && ty.def().is_none() => {
                None
            }
            (
                DeclKind::Function(_)
                | DeclKind::Property { .. }
                | DeclKind::Variable(_)
                | DeclKind::AssociatedType { .. },
                None,
            ) => (!matches!(decl.kind, DeclKind::Property { .. }) || !ty.is_numeric()).then_some(Shortfall::Missing),
            (DeclKind::Function(_), Some(_)) => self.method_shortfall(expr, requirement, substitution, found),
            (DeclKind::AssociatedType { .. }, Some(member)) => {
                let bounds = model.bases(requirement).into_iter().map(|bound| model.substitute(&bound, substitution));
                let mut unmet =
                    bounds.filter(|bound| !model.may_conform(&needed, bound) && !self.is_loosely_constrained(&needed));
                unmet.find(|bound| model.library_name(bound).is_none()).map(|bound| Shortfall::Bound(member.def, bound))
            }
            (DeclKind::Property { .. } | DeclKind::Variable(_), Some(member)) if !model.is_callable(member.def) => {
                let own = model.substitute(&model.type_of(member.def), &member.substitution);
                let is_read_only = |def| self.accessor_place(def, None) == Place::ReadOnly;
                if !is_read_only(requirement)
                    && matches!(model.decl(member.def).kind, DeclKind::Property { .. })
                    && is_read_only(member.def)
                {
                    return Some(Shortfall::NoSetter(member.def));
                }
                self.cost(&Value::new(expr, own), &needed).is_none().then_some(Shortfall::Result(member.def))
            }
            _ => None,
        }
    }

    /// Arguments of the types that the requirement takes.
    fn stand_ins(&self, expr: ExprId, requirement: Def, substitution: &Substitution) -> Values {
        let stand_in = |ty| Value::new(expr, self.model.substitute(ty, substitution)).at(Place::Mutable);
        self.model.signature(requirement).parameters.iter().map(|parameter| stand_in(&parameter.ty)).collect()
    }

    /// The compiler wraps any member that can be called as the requirement is.
    fn method_shortfall(
        &mut self,
        expr: ExprId,
        requirement: Def,
        substitution: &Substitution,
        found: Found,
    ) -> Option<Shortfall> {
        let (model, decl) = (self.model, self.model.decl(requirement));
        let signature = model.signature(requirement);
        if signature.is_variadic || !found.members.iter().all(|member| model.is_callable(member.def)) {
            return None;
        }
        let arguments = self.stand_ins(expr, requirement, substitution);
        let mut overloads = Overloads {
            name: decl.name.clone(),
            members: found.members,
            receiver: None,
            written: None,
            is_open: false,
        };
        let is_generic = |member: &Member| model.decl(member.def).generics.is_some();
        if decl.generics.is_some() && overloads.members.iter().any(is_generic) {
            // Its parameters stand for those of the member in the same places.
            let count = decl.generic_parameters().len();
            let is_alike = |member: &Member| model.decl(member.def).generic_parameters().len() == count;
            if !overloads.members.iter().all(is_alike)
                || decl.generics.as_ref().is_some_and(|generics| !generics.constraints.is_empty())
            {
                return None;
            }
            let own = |&id| {
                if model.is_pack(requirement.sibling(id)) {
                    None
                } else {
                    Some(Ty::new(Kind::Param(requirement.sibling(id))))
                }
            };
            overloads.written = Some(decl.generic_parameters().iter().map(own).collect::<Option<_>>()?);
            let is_plain = |ty: &Ty| !ty.is_generic() || matches!(ty.kind(), Kind::Param(_));
            let bounds = model.bounds(requirement);
            if !arguments.iter().all(|argument| is_plain(&argument.ty))
                || bounds.iter().any(|bound| bound.bound.is_generic())
            {
                return None;
            }
        }
        let (member, fit) = match self.choose(&overloads, &arguments) {
            Choice::One(index, fit) => (overloads.members[index].def, fit),
            Choice::None(_) if self.excuse(&overloads, &arguments).is_some() => return None,
            Choice::None(_) if overloads.members.len() == 1 => {
                return Some(Shortfall::Parameters(overloads.members[0].def));
            }
            Choice::None(_) => return Some(Shortfall::Missing),
            Choice::Unsure(..) | Choice::Ambiguous(..) => return None,
        };
        let own = model.signature(member);
        let (result, needed) =
            (model.substitute(&own.result, &fit.substitution), model.substitute(&signature.result, substitution));
        let writes = |(own, required): (&Parameter, &Parameter)| {
            own.direction != Direction::In && required.direction == Direction::In
        };
        if model.is_marked(member, "mutating")
            && !model.is_marked(requirement, "mutating")
            && overloads.members.len() == 1
        {
            Some(Shortfall::Mutates(member))
        } else if decl.modifiers.has("static") && model.is_instance_member(member) && overloads.members.len() == 1 {
            Some(Shortfall::NotStatic(member))
        } else if own.parameters.iter().zip(&signature.parameters).any(writes)
            && overloads.members.len() == 1
            && own.parameters.iter().all(|parameter| parameter.direction != Direction::InOut)
        {
            Some(Shortfall::Parameters(member))
        } else if model.differentiability(member) < Differentiability::asked_by(&decl.modifiers)
            && !model.ancestors(requirement).any(|outer| model.is_marked(outer, "TreatAsDifferentiable"))
        {
            Some(Shortfall::NoDerivative(member))
        } else {
            let converts = needed.is_void()
                || (decl.generics.is_some() && needed.is_generic())
                || self.cost(&Value::new(expr, result), &needed).is_some();
            (!converts).then_some(Shortfall::Result(member))
        }
    }

    /// A method that replaces an interface's own must say so.
    fn needs_override(&mut self, owner: Def, requirement: Def, substitution: &Substitution, found: &Found) {
        let model = self.model;
        let types = |def, substitution: &Substitution| -> Vec<Ty> {
            model
                .signature(def)
                .parameters
                .iter()
                .map(|parameter| model.substitute(&parameter.ty, substitution))
                .collect()
        };
        for member in found.members.iter().filter(|member| model.parent(member.def) == Some(owner)) {
            let decl = model.decl(member.def);
            let is_method = model.function(member.def).is_some_and(|function| function.kind == FunctionKind::Ordinary);
            if is_method
                && !decl.modifiers.has("override")
                && types(member.def, &member.substitution) == types(requirement, substitution)
            {
                let message =
                    format!("`{}` replaces the interface's own, so it must be marked `override`", decl.name.text);
                let error = Diagnostic::new(rules::INVALID_MODIFIER, decl.name.loc, message).compiler_code("E30853");
                if !self.diagnostics.last().is_some_and(|last| last.place == error.place) {
                    self.report(self.declared_at(error, requirement));
                }
            }
        }
    }

    fn falls_short(
        &mut self,
        expr: ExprId,
        ty: &Ty,
        requirement: Def,
        substitution: &Substitution,
        shortfall: Shortfall,
    ) {
        let model = self.model;
        let interface =
            model.parent(requirement).map_or_else(String::new, |interface| model.name(interface).to_string());
        let wanted = match model.decl(requirement).kind {
            DeclKind::Function(_) => model.display_signature(requirement, substitution),
            DeclKind::AssociatedType { .. } => model.name(requirement).to_string(),
            _ => format!(
                "{} {}",
                self.show(&model.substitute(&model.type_of(requirement), substitution)),
                model.name(requirement)
            ),
        };
        let (member, code, fault) = match shortfall {
            Shortfall::Missing => (None, "E38100", format!("`{}` has no such member", self.show(ty))),
            Shortfall::Parameters(member) => (Some(member), "E38105", "this takes other arguments".to_owned()),
            Shortfall::Result(member) => {
                (Some(member), "E38106", format!("this gives a `{}`", self.show(&model.type_of(member))))
            }
            Shortfall::Mutates(member) => (Some(member), "E38105", "this is `[mutating]` where that is not".to_owned()),
            Shortfall::NotStatic(member) => (Some(member), "E38105", "this is not `static`".to_owned()),
            Shortfall::NoSetter(member) => (Some(member), "E38105", "this has no `set`".to_owned()),
            Shortfall::NoDerivative(member) => (Some(member), "E38105", "this is not `[Differentiable]`".to_owned()),
            Shortfall::Bound(member, bound) => (
                Some(member),
                "E38029",
                format!("`{}` does not conform to `{}`", self.show(&model.type_of(member)), self.show(&bound)),
            ),
        };
        // An associated type that falls short is the fault of the conformance, as in slangc.
        let own = member.filter(|member| member.unit == self.scope.def.unit && code != "E38029");
        let loc = own.map_or(self.loc(expr), |member| model.decl(member).name.loc);
        let error =
            Diagnostic::new(rules::UNMET_REQUIREMENT, loc, format!("`{interface}` requires `{wanted}`, but {fault}"));
        let error = self.declared_at(error.compiler_code(code), requirement);
        if !self.diagnostics.iter().rev().take(64).any(|earlier| *earlier == error) {
            self.report(error);
        }
    }
}
