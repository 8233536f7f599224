//! Choosing among overloads.

use smallvec::SmallVec;

use super::Checker;
use super::operand::{Overloads, Value};
use crate::languages::slang::resolve::{Bound, Direction, Firmness, Member, Parameter, Solver, Unsolved};
use crate::languages::slang::syntax::ast::{Attribute, ConstraintKind, ExprId};
use crate::languages::slang::types::{Cost, Def, Gap, Kind, Substitution, Ty, cost};

/// An overload that takes the arguments.
pub(super) struct Fit {
    pub substitution: Substitution,
    pub cost: Cost,
}

/// Why an overload does not, from the earliest obstacle to the latest.
#[derive(Clone)]
pub(super) enum Misfit {
    Count,
    GenericArguments,
    Unsolved(Unsolved),
    /// The argument's position, and the type that it needs.
    Argument(usize, Ty),
}

pub(super) enum Choice {
    /// A position among the overloads.
    One(usize, Fit),
    /// Several are equally good, and we cannot tell which the compiler takes. The type is their common result.
    Unsure(usize, Ty),
    Ambiguous(usize, usize),
    /// Why not, for each overload.
    None(Vec<Misfit>),
}

impl Checker<'_> {
    pub(super) fn try_candidate(
        &mut self,
        member: &Member,
        written: Option<&[Ty]>,
        arguments: &[Value],
    ) -> Result<Fit, Misfit> {
        let (model, def) = (self.model, member.def);
        let signature = model.signature(def);
        if arguments.len() < signature.required
            || (arguments.len() > signature.parameters.len() && !signature.is_variadic)
        {
            return Err(Misfit::Count);
        }
        let generics = model.decl(def).generic_parameters();
        let substitution = if generics.is_empty() && model.decl(def).generics.is_none() {
            if written.is_some_and(|written| !written.is_empty()) {
                return Err(Misfit::GenericArguments);
            }
            member.substitution.clone()
        } else {
            let mut solver = Solver::new(model, def);
            let written = written.unwrap_or_default();
            let fits = |(&id, argument)| self.fits_parameter(def.sibling(id), argument);
            if !solver.write(written) && !generics.is_empty()
                || !(solver.is_unsure || generics.iter().zip(written).all(fits))
            {
                return Err(Misfit::GenericArguments);
            }
            solver.is_unsure |= signature.is_variadic;
            for (parameter, argument) in signature.parameters.iter().zip(arguments) {
                let firmness = if parameter.direction == Direction::In { Firmness::Inferred } else { Firmness::Exact };
                solver.is_unsure |= parameter.ty.is_vague();
                match argument.ty.kind() {
                    Kind::List | Kind::NullLiteral | Kind::NoneLiteral => solver.is_unsure = true,
                    _ => solver.unify(&model.substitute(&parameter.ty, &member.substitution), &argument.ty, firmness),
                }
            }
            let substitution = solver.solve(&member.substitution).map_err(Misfit::Unsolved)?;
            let unmet = match arguments.first() {
                _ if def.is_library() => None,
                _ if signature.is_variadic => self.unmet_by_pack(def, arguments),
                Some(first) => self.unmet_here(def, &substitution, first.expr),
                None => None,
            };
            unmet.map_or(Ok(substitution), |bound| Err(Misfit::Unsolved(Unsolved::Unmet(bound))))?
        };
        let mut total: Cost = 0;
        for (index, (parameter, argument)) in signature.parameters.iter().zip(arguments).enumerate() {
            let ty = model.substitute(&parameter.ty, &substitution);
            let cost = self.argument_cost(parameter, argument, &ty).ok_or(Misfit::Argument(index, ty))?;
            total = total.saturating_add(cost);
        }
        Ok(Fit { substitution, cost: total })
    }

    /// A constraint that the solver lets pass: a conversion, or a conformance that this module does not import.
    fn unmet_here(&mut self, generic: Def, substitution: &Substitution, expr: ExprId) -> Option<Bound> {
        let model = self.model;
        model.bounds(generic).iter().find_map(|clause| {
            let [subject, bound] = [&clause.subject, &clause.bound].map(|ty| model.substitute(ty, substitution));
            let is_unmet = match clause.kind {
                ConstraintKind::Equals if self.equalities.is_some() && (subject.is_generic() || bound.is_generic()) => {
                    let is_loose = [&subject, &bound].into_iter().any(|side| self.is_loosely_constrained(side));
                    !is_loose && !self.are_equated(&subject, &bound)
                }
                _ if [&subject, &bound].iter().any(|ty| ty.is_generic() || ty.is_vague()) => false,
                ConstraintKind::Conforms => model.conforms_out_of_sight(self.scope.def, &subject, &bound),
                // A struct's own constructor could lead back here.
                ConstraintKind::Converts if subject.is_numeric() && !self.is_converting => {
                    self.is_converting = true;
                    let (loc, value) = (self.loc(expr), Value::new(expr, bound.clone()));
                    let converts = self.succeeds(|checker| _ = checker.construct(expr, loc, &subject, &[value]));
                    self.is_converting = false;
                    !converts
                }
                ConstraintKind::Converts | ConstraintKind::Equals => false,
            };
            is_unmet.then_some(Bound { kind: clause.kind, subject, bound })
        })
    }

    fn argument_cost(&mut self, parameter: &Parameter, argument: &Value, ty: &Ty) -> Option<Cost> {
        // The library's `T*` stands for a pointer of any access and address space.
        let cost = match (argument.ty.kind(), ty.kind()) {
            (Kind::Pointer(target, ..), Kind::Pointer(..)) if parameter.def.is_library() => {
                self.cost(&Value::new(argument.expr, Ty::pointer(target)), ty)?
            }
            _ => self.cost(argument, ty)?,
        };
        Some(if parameter.direction == Direction::In || cost == 0 { cost } else { cost + cost::GENERAL })
    }

    pub(super) fn choose(&mut self, overloads: &Overloads, arguments: &[Value]) -> Choice {
        let model = self.model;
        let mut fits: SmallVec<[(usize, Fit); 2]> = SmallVec::new();
        let mut misfits = Vec::new();
        for (index, member) in overloads.members.iter().enumerate() {
            match self.try_candidate(member, overloads.written.as_deref(), arguments) {
                Ok(fit) => fits.push((index, fit)),
                Err(misfit) if fits.is_empty() => misfits.push(misfit),
                Err(_) => {}
            }
        }
        let is_vague = arguments.iter().any(|argument| argument.ty.is_vague());
        if fits.len() > 1 && !is_vague {
            let standing = |(index, fit): &(usize, Fit)| {
                let Member { def, rank, .. } = overloads.members[*index];
                let signature = model.signature(def);
                let decl = model.decl(def);
                let rank_of = |attribute: &Attribute| model.integer(def, *attribute.arguments.first()?);
                let preference = decl.modifiers.attribute("OverloadRank").and_then(rank_of).unwrap_or(0);
                let defaults = signature.parameters.len().saturating_sub(arguments.len());
                (fit.cost, signature.is_variadic, decl.generics.is_some(), rank, defaults, preference.saturating_neg())
            };
            let best = fits.iter().map(standing).min();
            fits.retain(|fit| Some(standing(fit)) == best);
        }
        let result = |(index, fit): &(usize, Fit)| {
            model.substitute(&model.signature(overloads.members[*index].def).result, &fit.substitution)
        };
        match &fits[..] {
            [] => return Choice::None(misfits),
            [_] => {}
            [first, rest @ ..] => {
                let members = |other: &(usize, Fit)| (&overloads.members[first.0], &overloads.members[other.0]);
                if !is_vague && let Some(rival) = rest.iter().find(|&other| self.are_rivals(members(other))) {
                    return Choice::Ambiguous(first.0, rival.0);
                }
                let is_redeclared = |other| model.have_same_parameters(members(other).0.def, members(other).1.def);
                if !rest.iter().all(is_redeclared) {
                    let vague = arguments.iter().map(|argument| argument.ty.clone()).find(|ty| ty.is_silent());
                    let agree = rest.iter().all(|other| result(other) == result(first));
                    let ty = if agree { result(first) } else { vague.unwrap_or(Ty::unknown(Gap::Ambiguity)) };
                    return Choice::Unsure(first.0, ty);
                }
            }
        }
        let (index, fit) = fits.swap_remove(0);
        Choice::One(index, fit)
    }

    /// Whether a tie between the two is certainly an error: plain functions of the user's, over plain numbers or from two
    /// modules. The compiler has more ways than we do to break other ties.
    fn are_rivals(&self, (a, b): (&Member, &Member)) -> bool {
        let model = self.model;
        let is_plain = |member: &Member| {
            let decl = model.decl(member.def);
            let is_linked = decl.modifiers.has("extern") || decl.modifiers.has("export");
            let is_free = model.parent(member.def).is_none_or(|parent| !model.is_type_scope(parent));
            let are_siblings = model.parent(a.def) == model.parent(b.def) && !model.have_same_parameters(a.def, b.def);
            !member.def.is_library()
                && decl.generics.is_none()
                && !decl.is_broken
                && !is_linked
                && (is_free || are_siblings)
                && model.function(member.def).is_some_and(|function| function.body.is_some())
        };

        let takes_numbers = |member: &Member| {
            let signature = model.signature(member.def);
            signature
                .parameters
                .iter()
                .all(|parameter| parameter.ty.is_numeric() && parameter.direction == Direction::In)
        };
        // Each is reached through a `using`, where the less nested one wins.
        let are_in_rival_namespaces = || {
            let is_as_deep = model.ancestors(a.def).count() == model.ancestors(b.def).count();
            let [a, b] = [a, b].map(|member| model.parent(member.def).map(|parent| model.namespace_of(parent)));
            let is_around =
                |namespace| model.ancestors(self.scope.def).any(|outer| model.namespace_of(outer) == namespace);
            is_as_deep
                && a != b
                && [a, b].into_iter().all(|namespace| namespace.is_some_and(|namespace| !is_around(namespace)))
        };
        is_plain(a)
            && is_plain(b)
            && match model.have_same_parameters(a.def, b.def) {
                true => model.module_of(a.def) != model.module_of(b.def) || are_in_rival_namespaces(),
                false => takes_numbers(a) && takes_numbers(b),
            }
    }
}
