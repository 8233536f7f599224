//! Substituting generic arguments, and inferring them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Model;
use super::memo::Query;
use crate::languages::slang::consts::arithmetic;
use crate::languages::slang::syntax::ast::{ConstraintKind, DeclKind};
use crate::languages::slang::types::{Def, Gap, Kind, Scalar, Substitution, Ty};

/// A constraint that a generic's arguments must meet.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub kind: ConstraintKind,
    pub subject: Ty,
    pub bound: Ty,
}

/// Why a generic has no instance for some arguments.
#[derive(Clone, Debug)]
pub(crate) enum Unsolved {
    NotInferred(Def),
    /// With the arguments substituted.
    Unmet(Bound),
}

impl Model {
    /// What a named type's arguments bind.
    pub(crate) fn substitution_of(&self, ty: &Ty) -> Substitution {
        let mut substitution = Substitution::default();
        if let Kind::Named(def, arguments) = ty.kind()
            && !arguments.is_empty()
        {
            let declared = self.type_of(*def);
            declared
                .arguments()
                .iter()
                .zip(arguments)
                .for_each(|(parameter, argument)| substitution.bind(parameter, argument));
        }
        substitution
    }

    pub(crate) fn substitute(&self, ty: &Ty, substitution: &Substitution) -> Ty {
        if !ty.is_generic() || substitution.is_empty() {
            return ty.clone();
        }
        let part = |ty: &Ty| self.substitute(ty, substitution);
        match ty.kind() {
            Kind::Vector(element, count) => Ty::new(Kind::Vector(part(element), part(count))),
            Kind::Matrix(element, rows, columns) => Ty::new(Kind::Matrix(part(element), part(rows), part(columns))),
            Kind::Array(element, count) => Ty::new(Kind::Array(part(element), count.as_ref().map(part))),
            Kind::Pointer(target, access, space) => Ty::new(Kind::Pointer(part(target), part(access), part(space))),
            Kind::Tuple(parts) => Ty::new(Kind::Tuple(parts.iter().map(part).collect())),
            Kind::Named(def, arguments) => Ty::new(Kind::Named(*def, arguments.iter().map(part).collect())),
            Kind::Both(a, b) => Ty::new(Kind::Both(part(a), part(b))),
            Kind::Arithmetic(op, a, b) => arithmetic(*op, &part(a), &part(b)),
            Kind::Associated(base, member) => {
                let associated = self.associated(&part(base), *member);
                substitution.get(&associated).unwrap_or(associated)
            }
            Kind::Like(shape, element) => like(&part(shape), &part(element)),
            Kind::ElementOf(shape) => element_of(&part(shape)),
            _ => substitution.get(ty).unwrap_or_else(|| ty.clone()),
        }
    }

    /// The type or constant with which `base` meets the interface's requirement.
    pub(super) fn associated(&self, base: &Ty, requirement: Def) -> Ty {
        let unresolved = Ty::new(Kind::Associated(base.clone(), requirement));
        let name = self.name(requirement);
        let is_differential = self.is_differential(requirement);
        // A differential is its own differential.
        let is_own_differential =
            base.is_numeric() || matches!(base.kind(), Kind::Associated(_, inner) if self.is_differential(*inner));
        if base.is_silent() || (is_differential && is_own_differential) {
            return base.clone();
        }
        if base.is_abstract() || self.is_existential(base) {
            return if is_differential && !base.is_abstract() { Ty::unknown(Gap::Autodiff) } else { unresolved };
        }
        let resolve = || {
            let found = self.lookup_in_type(requirement, base, name);
            // Each conformance to a generic interface has a member of its own.
            let conformances =
                self.hierarchy(base).supertypes.iter().filter(|ty| ty.def() == self.parent(requirement)).count();
            if conformances > 1 {
                return Ty::unknown(Gap::Ambiguity);
            }
            let is_requirement = |def| matches!(self.decl(def).kind, DeclKind::AssociatedType { .. });
            let own = found.members.first().filter(|member| self.parent(member.def) != self.parent(requirement));
            match own {
                Some(member) if is_requirement(member.def) => Ty::unknown(Gap::Ambiguity),
                Some(member) => {
                    let own = match self.decl(member.def).kind {
                        DeclKind::Alias { .. } | DeclKind::Aggregate { .. } => Some(self.type_of(member.def)),
                        _ => self.value_of(member.def).to_argument(),
                    };
                    own.map_or(Ty::unknown(Gap::Constant), |own| self.substitute(&own, &member.substitution))
                }
                None if is_differential => self.synthesize_differential(base, &unresolved),
                None => Ty::unknown(Gap::Library),
            }
        };
        self.associated
            .get(unresolved.clone(), Query::Associated(unresolved.clone()), resolve)
            .unwrap_or(Ty::unknown(Gap::Limit))
    }

    /// The constraints of a generic declaration, but for optional ones.
    pub(crate) fn bounds(&self, def: Def) -> Arc<[Bound]> {
        let Some(generics) = &self.decl(def).generics else { return Arc::default() };
        let collect = || {
            let mut bounds = Vec::new();
            for parameter in generics.parameters.iter().map(|&id| def.sibling(id)) {
                let (kind, subject) = (ConstraintKind::Conforms, self.type_of(parameter));
                bounds.extend(self.bases(parameter).iter().map(|bound| Bound {
                    kind,
                    subject: subject.clone(),
                    bound: bound.clone(),
                }));
            }
            for clause in generics.constraints.iter().filter(|clause| !clause.is_optional) {
                let [subject, bound] = [clause.subject, clause.bound].map(|expr| self.type_in_header(def, expr));
                bounds.push(Bound { kind: clause.kind, subject, bound });
            }
            bounds.into()
        };
        self.bounds.get(def, Query::Bounds(def), collect).unwrap_or_default()
    }

    /// What the `where A == B` clauses around a declaration make of abstract types. `None` if one equates two types
    /// of which neither can simply stand for the other, as `Box<T> == Box<int>` does.
    pub(crate) fn equalities(&self, def: Def) -> Option<Substitution> {
        let mut equalities = Substitution::default();
        if !self.has_equalities(def) {
            return Some(equalities);
        }
        let mut clauses: Vec<Bound> = self.ancestors(def).flat_map(|outer| self.bounds(outer).to_vec()).collect();
        clauses.retain(|clause| clause.kind == ConstraintKind::Equals);
        // What `T` is decides what `T.Element` is.
        clauses.sort_by_key(|clause| !matches!(clause.subject.kind(), Kind::Param(_)));
        for clause in &clauses {
            let [a, b] = [&clause.subject, &clause.bound].map(|side| self.substitute(side, &equalities));
            if a == b {
                continue;
            }
            let can_yield = |&(side, other): &(&Ty, &Ty)| side.is_abstract() && !other.mentions(side);
            let (replaced, value) = [(&a, &b), (&b, &a)].into_iter().find(can_yield)?;
            let mut step = Substitution::default();
            step.bind(replaced, value);
            equalities = equalities.map(|earlier| self.substitute(earlier, &step));
            equalities.bind(replaced, value);
        }
        Some(equalities)
    }

    /// The function that meets a requirement, for the type that `substitution` binds `This` to, if we can tell.
    pub(crate) fn witness(&self, requirement: Def, substitution: &Substitution) -> Option<(Def, Substitution)> {
        let ty = substitution.get(&Ty::new(Kind::This(self.parent(requirement)?)))?;
        if ty.is_generic() || ty.is_vague() || self.is_existential(&ty) {
            return None;
        }
        let found = self.lookup_in_type(ty.def()?, &ty, self.name(requirement));
        let mut rivals = found.members.iter().filter(|member| member.def != requirement);
        let is_sure = !found.is_open && found.inaccessible.is_none();
        let count = |def| self.decl(def).parameters().len();
        match (rivals.next(), rivals.next()) {
            _ if !is_sure => None,
            (None, _) => Some((requirement, substitution.clone())),
            (Some(own), None) if !self.is_requirement(own.def) && count(own.def) == count(requirement) => {
                Some((own.def, own.substitution.clone()))
            }
            _ => None,
        }
    }

    /// The value that a generic parameter takes when none is given, in terms of the earlier ones.
    pub(crate) fn default_argument(&self, parameter: Def) -> Option<Ty> {
        match self.decl(parameter).kind {
            DeclKind::TypeParameter { is_pack: true, .. } | DeclKind::ValueParameter { is_pack: true, .. } => {
                Some(Ty::unknown(Gap::Pack))
            }
            DeclKind::TypeParameter { default: Some(default), .. }
            | DeclKind::ValueParameter { default: Some(default), .. } => {
                let resolve = || self.evaluator.generic_argument(self, self.header_scope(parameter), default);
                Some(self.defaults.get(parameter, Query::Default(parameter), resolve).unwrap_or(Ty::error()))
            }
            _ => None,
        }
    }

    /// The type that values of both types convert to.
    pub(crate) fn common_type(&self, a: &Ty, b: &Ty) -> Option<Ty> {
        let is_blank = |ty: &Ty| matches!(ty.kind(), Kind::NoneLiteral | Kind::NullLiteral | Kind::List);
        let plain = |ty| self.enum_tag(ty).or_else(|| self.dereferenced(ty)).unwrap_or_else(|| ty.clone());
        match a.join(b).or_else(|| plain(a).join(&plain(b))) {
            None if is_blank(a) || self.is_subtype(a, b) => Some(b.clone()),
            None if is_blank(b) || self.is_subtype(b, a) => Some(a.clone()),
            joined => joined,
        }
    }

    /// Whether a generic's parameter occurs in its result or parameters, or in the type that it extends.
    fn signature_mentions(&self, generic: Def, parameter: Def) -> bool {
        let parameters = self.decl(generic).parameters().iter().map(|&id| generic.sibling(id));
        parameters.chain([generic]).any(|def| self.type_of(def).mentions(&Ty::new(Kind::Param(parameter))))
    }

    pub(crate) fn is_pack(&self, parameter: Def) -> bool {
        matches!(
            self.decl(parameter).kind,
            DeclKind::TypeParameter { is_pack: true, .. } | DeclKind::ValueParameter { is_pack: true, .. }
        )
    }
}

/// Only the library's own parameters range over shapes; a user's can only be a scalar.
fn is_any_shape(ty: &Ty) -> bool {
    matches!(ty.kind(), Kind::Param(def) if def.is_library())
}

pub(crate) fn like(shape: &Ty, element: &Ty) -> Ty {
    match shape {
        _ if is_any_shape(shape) => Ty::new(Kind::Like(shape.clone(), element.clone())),
        _ if shape.is_silent() => shape.clone(),
        _ => shape.with_element(element),
    }
}

pub(crate) fn element_of(shape: &Ty) -> Ty {
    if is_any_shape(shape) { Ty::new(Kind::ElementOf(shape.clone())) } else { shape.element().clone() }
}

/// How firmly a value is held. A firmer one replaces a looser; two inferred ones are joined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Firmness {
    /// The count of a vector that a scalar was given for.
    Fallback,
    Inferred,
    /// From an `out` argument or from inside a type, where nothing converts.
    Exact,
    Written,
}

/// A parameter, and what is known of its argument.
type Slot = (Def, Option<(Ty, Firmness)>);

/// Finds the arguments of one generic declaration.
pub(crate) struct Solver<'a> {
    model: &'a Model,
    generic: Def,
    slots: SmallVec<[Slot; 4]>,
    /// The type whose hierarchy is being built, with its supertypes so far.
    assumed: Option<(Ty, &'a [Ty])>,
    /// Something unknown was given, which might have settled any parameter.
    pub is_unsure: bool,
    /// A matrix or a pointer was matched. Its layout is not in our types, and may be a parameter.
    drops_values: bool,
}

impl<'a> Solver<'a> {
    pub(crate) fn new(model: &'a Model, generic: Def) -> Self {
        let slots = model.decl(generic).generic_parameters().iter().map(|&id| (generic.sibling(id), None)).collect();
        Solver { model, generic, slots, assumed: None, is_unsure: false, drops_values: false }
    }

    pub(super) fn assuming(self, subject: &Ty, supertypes: &'a [Ty]) -> Self {
        Solver { assumed: Some((subject.clone(), supertypes)), ..self }
    }

    /// Takes the arguments written in `<>`. Fails if there are too many.
    pub(crate) fn write(&mut self, arguments: &[Ty]) -> bool {
        for (slot, argument) in self.slots.iter_mut().zip(arguments) {
            if self.model.is_pack(slot.0) {
                self.is_unsure = true;
                return true;
            }
            slot.1 = Some((argument.clone(), Firmness::Written));
        }
        arguments.len() <= self.slots.len()
    }

    fn with_supertypes<R>(&self, ty: &Ty, read: impl FnOnce(&[Ty]) -> R) -> R {
        match self.assumed {
            Some((ref subject, supertypes)) if subject == ty => read(supertypes),
            _ => read(&self.model.hierarchy(ty).supertypes),
        }
    }

    /// Learns what it can from `actual` being given where `pattern` is needed. Mismatches are left to the caller.
    pub(crate) fn unify(&mut self, pattern: &Ty, actual: &Ty, firmness: Firmness) {
        if !pattern.is_generic() {
            return;
        }
        self.is_unsure |= actual.is_vague();
        self.drops_values |= matches!(pattern.kind(), Kind::Matrix(..) | Kind::Pointer(..));
        match (pattern.kind(), actual.kind()) {
            (Kind::Param(parameter), _) => self.bind(*parameter, actual, firmness),
            (_, Kind::Error | Kind::Unknown(_)) => {}
            (Kind::Arithmetic(..), _) => self.is_unsure = true,
            _ if pattern.has_same_form_as(actual) => {
                let converts = pattern.is_numeric() || self.model.library_name(pattern) == Some("Optional");
                let firmness = if converts { firmness } else { Firmness::Exact };
                let parts = pattern.kind().parts().into_iter().zip(actual.kind().parts());
                parts.for_each(|(pattern, actual)| self.unify(pattern, actual, firmness));
            }
            (Kind::Array(pattern, _), Kind::Array(actual, _)) => self.unify(pattern, actual, Firmness::Exact),
            (Kind::Vector(element, _) | Kind::Matrix(element, ..), Kind::Scalar(_) | Kind::Param(_)) => {
                self.unify(element, actual, firmness);
                if let Kind::Vector(_, count) = pattern.kind() {
                    self.unify(count, &Ty::int(1), Firmness::Fallback);
                }
            }
            (Kind::Named(def, arguments), _) => {
                let same = self.with_supertypes(actual, |all| all.iter().find(|ty| ty.def() == Some(*def)).cloned());
                if let Some(same) = same {
                    self.unify(pattern, &same, firmness);
                } else if let Some(target) = self.model.dereferenced(actual) {
                    self.unify(pattern, &target, firmness);
                } else if self.model.library_name(pattern) == Some("Optional") {
                    self.unify(&arguments[0], actual, firmness);
                } else {
                    // Functions, lambdas and handles convert to library types in ways that we do not follow.
                    let is_opaque =
                        matches!(actual.kind(), Kind::Callable(_)) || self.model.library_name(actual).is_some();
                    self.is_unsure |= def.is_library() && is_opaque;
                }
            }
            _ => {}
        }
    }

    fn bind(&mut self, parameter: Def, value: &Ty, firmness: Firmness) {
        let Some((_, slot)) = self.slots.iter_mut().find(|(def, _)| *def == parameter) else { return };
        *slot = Some(match *slot {
            Some((ref held, Firmness::Inferred)) if firmness == Firmness::Inferred => {
                (self.model.common_type(held, value).unwrap_or(held.clone()), firmness)
            }
            Some(ref held) if held.1 >= firmness => held.clone(),
            _ => (value.clone(), firmness),
        });
    }

    fn substitution(&self, outer: &Substitution) -> Substitution {
        let mut substitution = outer.clone();
        for &(parameter, ref value) in &self.slots {
            if let Some((value, _)) = value {
                substitution.bind(&Ty::new(Kind::Param(parameter)), value);
            }
        }
        substitution
    }

    fn may_conform(&self, ty: &Ty, bound: &Ty) -> bool {
        match (&self.assumed, bound.kind()) {
            (_, Kind::Both(a, b)) => self.may_conform(ty, a) && self.may_conform(ty, b),
            (Some((subject, supertypes)), _) if subject == ty => supertypes.iter().any(|ty| ty.may_equal(bound)),
            (Some(_), _) => ty.is_silent() || self.model.is_subtype(ty, bound),
            (None, _) => self.model.may_conform(ty, bound),
        }
    }

    /// `sin(1)` is `sin<float>(1)`: an inferred number takes the nearest element type that meets the bound.
    fn promote(&mut self, subject: &Ty, bound: &Ty) {
        let Kind::Param(parameter) = subject.kind() else { return };
        let Some(index) = self.slots.iter().position(|(def, _)| def == parameter) else { return };
        let Some((ref held, Firmness::Inferred)) = self.slots[index].1 else { return };
        let held = self
            .model
            .dereferenced(held)
            .or_else(|| self.model.enum_tag(held))
            .filter(|_| !self.may_conform(held, bound))
            .unwrap_or(held.clone());
        self.slots[index].1 = Some((held.clone(), Firmness::Inferred));
        let Some(from) = held.element().as_scalar().filter(|_| !self.may_conform(&held, bound)) else { return };
        let preferred = [Scalar::Int, Scalar::UInt, Scalar::Float];
        let mut scalars: SmallVec<[Scalar; 17]> = preferred.into_iter().chain(Scalar::ALL).collect();
        // To meet a bound, a fraction is not dropped and a `bool` does not become one.
        scalars.retain(|to| if to.is_float() { from != Scalar::Bool } else { !from.is_float() });
        scalars.sort_by_key(|&to| from.cost_to(to));
        let mut promotions = scalars.into_iter().map(|to| held.with_element(&Ty::scalar(to)));
        if let Some(promoted) = promotions.find(|ty| self.model.is_subtype(ty, bound)) {
            self.slots[index].1 = Some((promoted, Firmness::Inferred));
        }
    }

    /// Fills the gaps from constraints and defaults, and checks the constraints.
    pub(crate) fn solve(mut self, outer: &Substitution) -> Result<Substitution, Unsolved> {
        let model = self.model;
        let bounds = model.bounds(self.generic);
        for bound in bounds.iter() {
            if bound.kind == ConstraintKind::Conforms && !bound.bound.is_generic() {
                self.promote(&bound.subject, &bound.bound);
            } else if self.slots.iter().any(|(_, value)| value.is_none()) {
                self.infer_from(bound, outer);
            }
        }
        for index in 0..self.slots.len() {
            let (parameter, None) = self.slots[index] else { continue };
            let value = match model.default_argument(parameter) {
                _ if self.is_unsure => Ty::unknown(Gap::Inference),
                Some(default) => model.substitute(&default, &self.substitution(outer)),
                None if self.drops_values && !model.signature_mentions(self.generic, parameter) => {
                    Ty::unknown(Gap::Inference)
                }
                None => return Err(Unsolved::NotInferred(parameter)),
            };
            self.slots[index].1 = Some((value, Firmness::Exact));
        }
        let substitution = self.substitution(outer);
        for bound in bounds.iter() {
            let [subject, needed] = [&bound.subject, &bound.bound].map(|ty| model.substitute(ty, &substitution));
            let is_met = match bound.kind {
                ConstraintKind::Conforms => self.may_conform(&subject, &needed),
                ConstraintKind::Equals => subject.may_equal(&needed) || subject.is_generic() || needed.is_generic(),
                ConstraintKind::Converts => true,
            };
            if !is_met {
                return Err(Unsolved::Unmet(Bound { kind: bound.kind, subject, bound: needed }));
            }
        }
        Ok(substitution)
    }

    /// A constraint on that one parameter which `argument` does not meet.
    pub(crate) fn unmet_by(&self, parameter: Def, argument: &Ty) -> Option<Bound> {
        let subject = Ty::new(Kind::Param(parameter));
        let bounds = self.model.bounds(self.generic);
        let mut own = bounds.iter().filter(|bound| bound.subject == subject && bound.kind == ConstraintKind::Conforms);
        let unmet = own.find(|bound| !bound.bound.is_generic() && !self.may_conform(argument, &bound.bound))?;
        Some(Bound { subject: argument.clone(), ..unmet.clone() })
    }

    /// `T : IArray<U>` gives `U` once `T` is known, and `U == T.Element` does too.
    fn infer_from(&mut self, bound: &Bound, outer: &Substitution) {
        let known = self.substitution(outer);
        let [subject, needed] = [&bound.subject, &bound.bound].map(|ty| self.model.substitute(ty, &known));
        let is_open =
            |(parameter, value): &Slot| value.is_none() && bound.subject.mentions(&Ty::new(Kind::Param(*parameter)));
        match bound.kind {
            ConstraintKind::Conforms if !self.slots.iter().any(is_open) => {
                self.unify(&needed, &subject, Firmness::Exact)
            }
            ConstraintKind::Conforms => {}
            ConstraintKind::Equals | ConstraintKind::Converts => self.is_unsure = true,
        }
    }

    /// The arguments with which the extension applies to `ty`, if it does.
    pub(super) fn match_extension(mut self, ty: &Ty) -> Option<Substitution> {
        let (model, target) = (self.model, self.model.type_of(self.generic));
        if self.slots.is_empty() {
            return target.may_equal(ty).then(Substitution::default);
        }
        self.unify(&target, ty, Firmness::Exact);
        let substitution = self.solve(&Substitution::default()).ok()?;
        model.substitute(&target, &substitution).may_equal(ty).then_some(substitution)
    }
}
