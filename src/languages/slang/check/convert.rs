//! Implicit conversions.

use super::operand::Value;
use super::{Checker, Diagnostic, rules};
use crate::base::db::Span;
use crate::base::text::TextRange;
use crate::languages::c_family::Loc;
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::Bound;
use crate::languages::slang::syntax::ast::{AggregateKind, ConstraintKind, ExprId, ExprKind};
use crate::languages::slang::types::{Cost, Def, Kind, Scalar, Ty, cost};

/// Tuples and wrappers can be nested so that their conversion has no end in sight. It is then taken to exist.
const MAX_CONVERSION_STEPS: u32 = 4096;

pub(super) const INIT: &str = "__init";

/// Whether `to` is a scalar, vector or matrix that is a part of `from`.
pub(super) fn truncates(from: &Ty, to: &Ty) -> bool {
    let within =
        |small: &Ty, large: &Ty| small.as_int().zip(large.as_int()).is_some_and(|(small, large)| small <= large);
    match (from.kind(), to.kind()) {
        (Kind::Vector(..) | Kind::Matrix(..), Kind::Scalar(_)) => true,
        (Kind::Vector(_, large), Kind::Vector(_, small)) => within(small, large),
        (Kind::Matrix(_, rows, columns), Kind::Matrix(_, r, c)) => within(r, rows) && within(c, columns),
        _ => false,
    }
}

impl Checker<'_> {
    /// What converting `value` to `to` costs, if it converts without a cast.
    pub(super) fn cost(&mut self, value: &Value, to: &Ty) -> Option<Cost> {
        if value.ty.may_equal(to) || self.are_equated(&value.ty, to) {
            return Some(0);
        }
        if self.conversion_steps > MAX_CONVERSION_STEPS {
            return Some(cost::GENERAL);
        }
        let is_outermost = self.conversion_steps == 0;
        self.conversion_steps += 1;
        let cost = self.cost_between(value, &self.equated(to));
        if is_outermost {
            self.conversion_steps = 0;
        }
        cost
    }

    fn cost_between(&mut self, value: &Value, to: &Ty) -> Option<Cost> {
        let (model, from) = (self.model, &value.ty);
        let of_type = |ty: &Ty| Value::new(value.expr, ty.clone());
        let direct = match (from.kind(), to.kind()) {
            (Kind::Scalar(from), Kind::Scalar(to)) => match value.constant {
                Constant::Int(literal) if value.is_literal => Some(from.literal_cost_to(*to, literal)),
                _ => Some(from.cost_to(*to)),
            },
            (Kind::List, _) => return self.succeeds(|checker| _ = checker.initialize(value, to)).then_some(0),
            (Kind::Vector(a, n), Kind::Vector(b, m)) if n.may_equal(m) => self.element_cost(&of_type(a), b),
            (Kind::Matrix(a, r, c), Kind::Matrix(b, s, d)) if r.may_equal(s) && c.may_equal(d) => {
                self.element_cost(&of_type(a), b)
            }
            (Kind::Vector(element, count), _)
                if count.as_int() == Some(1) && !matches!(to.kind(), Kind::Matrix(..)) =>
            {
                self.cost(&of_type(element), to).map(|cost| cost + cost::ONE_VECTOR_TO_SCALAR)
            }
            (Kind::Vector(..) | Kind::Matrix(..), Kind::Vector(..) | Kind::Matrix(..)) => None,
            (_, Kind::Vector(element, _)) => {
                self.cost(&of_type(from), element).map(|cost| cost + cost::SCALAR_TO_VECTOR)
            }
            (Kind::Scalar(_) | Kind::Param(_) | Kind::Associated(..), Kind::Matrix(element, ..)) => {
                self.cost(&of_type(from), element).map(|cost| cost + cost::SCALAR_TO_MATRIX)
            }
            (Kind::Array(a, Some(_)), Kind::Array(b, None)) => a.may_equal(b).then_some(cost::UNSIZE),
            (Kind::Pointer(..), Kind::Scalar(Scalar::Bool)) => Some(cost::TO_FLOAT),
            (Kind::Pointer(a, access, space), Kind::Pointer(b, needed_access, needed_space)) => {
                let reaches_alike = access.may_equal(needed_access) && space.may_equal(needed_space);
                (b.is_void() || (reaches_alike && model.is_subtype(a, b))).then_some(cost::PROMOTION)
            }
            (Kind::NullLiteral, _) => (to.def().is_none_or(Def::is_library) && !to.is_numeric()
                || model.aggregate_kind(to) != Some(AggregateKind::Struct) && to.def().is_some())
            .then_some(cost::UPCAST),
            (Kind::NoneLiteral, _) => (model.library_name(to) == Some("Optional")).then_some(cost::UPCAST),
            (Kind::StringLiteral, _) if model.library_name(to) == Some("NativeString") => Some(0),
            (Kind::StringLiteral, _) => return self.cost(&of_type(&model.library_type("String")?), to),
            // `out vertices V all[N]` is an `OutputVertices<V, N>`.
            (Kind::Array(..), Kind::Named(def, _)) if model.is_marked(*def, "__varying") => Some(0),
            (Kind::Named(def, _), Kind::Array(..)) if model.is_marked(*def, "__varying") => Some(0),
            (_, Kind::Scalar(Scalar::Bool)) if from.is_abstract() && model.implements(from, "__EnumType") => {
                Some(cost::GENERAL)
            }
            (Kind::Callable(_), _) => (model.is_existential(to) || to.is_abstract()).then_some(cost::UPCAST),
            (Kind::Tuple(a), Kind::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b).map(|(a, b)| self.cost(&of_type(a), b)).sum()
            }
            _ => None,
        };
        direct.or_else(|| self.indirect_cost(value, to))
    }

    /// Vectors convert between generic element types that do not convert on their own.
    fn element_cost(&mut self, element: &Value, to: &Ty) -> Option<Cost> {
        self.cost(element, to).or_else(|| (self.is_scalar(&element.ty) && self.is_scalar(to)).then_some(cost::DEFAULT))
    }

    fn indirect_cost(&mut self, value: &Value, to: &Ty) -> Option<Cost> {
        let (model, from) = (self.model, &value.ty);
        if let Some(tag) = model.enum_tag(from) {
            match to.as_scalar() {
                _ if tag.may_equal(to) => return Some(cost::PROMOTION),
                Some(Scalar::Bool) => return Some(cost::GENERAL),
                _ => {}
            }
        }
        if let Some(content) = model.dereferenced(from)
            && let Some(cost) = self.cost(&Value::new(value.expr, content), to)
        {
            return Some(cost + cost::DEREFERENCE);
        }
        if model.is_subtype(from, to) || (model.is_existential(to) && model.may_conform(from, to)) {
            return Some(cost::UPCAST);
        }
        if model.library_name(to) == Some("Optional") {
            let content = &to.arguments()[0];
            let held = from.arguments().first().filter(|_| model.library_name(from) == Some("Optional"));
            let widening = held
                .and_then(|held| self.cost(&Value::new(value.expr, held.clone()), content))
                .filter(|&cost| cost < cost::GENERAL);
            if let Some(cost) = widening.or_else(|| self.cost(value, content)) {
                return Some(cost + cost::PROMOTION);
            }
        }
        if let Some(cost) = self.converting_constructor(value, to) {
            return Some(cost);
        }
        let is_open = |ty: &Ty| !ty.is_numeric() && model.hierarchy(ty).is_open;
        // Where the library leaves a type open, it is for conversions among kinds of numbers.
        let is_foreign = |ty: &Ty, other: &Ty| {
            let is_number =
                self.is_scalar(other.element()) || other.def().is_some_and(|def| model.is_marked(def, "__open"));
            ty.def().is_some_and(Def::is_library) && !is_number
        };
        let is_unsure = [(from, to), (to, from)].into_iter().any(|(ty, other)| {
            self.is_loosely_constrained(ty) || (is_open(ty) && (!is_foreign(ty, other) || model.is_existential(other)))
        });
        is_unsure.then_some(cost::GENERAL)
    }

    /// A constructor marked `__implicit_conversion`.
    fn converting_constructor(&mut self, value: &Value, to: &Ty) -> Option<Cost> {
        if self.is_converting {
            return None;
        }
        let mut found = self.members_named(to, INIT).members;
        found.retain(|member| self.model.decl(member.def).modifiers.has("__implicit_conversion"));
        self.is_converting = true;
        let cheapest = found
            .iter()
            .filter_map(|member| self.try_candidate(member, None, std::slice::from_ref(value)).ok())
            .map(|fit| fit.cost)
            .min();
        self.is_converting = false;
        cheapest.map(|cost| cost + cost::DEFAULT)
    }

    /// With each abstract type replaced by the one that a `where` clause says it is.
    pub(super) fn equated(&self, ty: &Ty) -> Ty {
        self.equalities.as_ref().map_or_else(|| ty.clone(), |equalities| self.model.substitute(ty, equalities))
    }

    pub(super) fn are_equated(&self, a: &Ty, b: &Ty) -> bool {
        (a.is_generic() || b.is_generic()) && self.equated(a).may_equal(&self.equated(b))
    }

    /// Whether a `where` clause that we do not follow, such as an optional one, may say more about the type.
    pub(super) fn is_loosely_constrained(&self, ty: &Ty) -> bool {
        let model = self.model;
        let is_about_it = |side: &Ty| side.is_vague() || (side.is_generic() && ty.mentions(side));
        let has_loose_clause = |def: Def| {
            let is_about_parameter = |subject: ExprId| {
                matches!(model.ast(def.unit)[subject].kind, ExprKind::Name(_) | ExprKind::Member { .. })
            };
            let constraints = model.decl(def).generics.iter().flat_map(|generics| &generics.constraints);
            let mut loose = constraints.filter(|clause| match clause.kind {
                ConstraintKind::Conforms => !is_about_parameter(clause.subject),
                ConstraintKind::Equals => clause.is_optional || self.equalities.is_none(),
                // slangc holds a call to it, and lets the generic's own code make no use of it.
                ConstraintKind::Converts => false,
            });
            loose.any(|clause| {
                // In the header itself, the clauses are still being resolved.
                let is_relevant = |bound: &Bound| {
                    bound.kind == clause.kind && [&bound.subject, &bound.bound].into_iter().any(is_about_it)
                };
                self.scope.is_header || clause.is_optional || model.bounds(def).iter().any(is_relevant)
            })
        };
        ty.is_generic() && model.ancestors(self.scope.def).any(has_loose_clause) || model.may_be_equated(ty)
    }

    /// Checks that `value` converts to `to`. Gives `to`, with the size of an unsized array filled in.
    pub(super) fn coerce(&mut self, value: &Value, to: &Ty) -> Ty {
        if *value.ty.kind() == Kind::List {
            return self.initialize(value, &self.equated(to));
        }
        if self.cost(value, to).is_none() {
            self.mismatch(value, to, "");
        }
        match (to.kind(), value.ty.kind()) {
            (Kind::Array(element, None), Kind::Array(_, count)) => Ty::new(Kind::Array(element.clone(), count.clone())),
            (Kind::Array(element, None), _) if value.ty.is_silent() => {
                Ty::new(Kind::Array(element.clone(), Some(value.ty.clone())))
            }
            _ => to.clone(),
        }
    }

    /// Reports that `value` does not convert to `to`. `purpose` is empty, or a phrase such as " for `radius`".
    pub(super) fn mismatch(&mut self, value: &Value, to: &Ty, purpose: &str) {
        let (from, loc) = (&value.ty, self.loc(value.expr));
        if *from.kind() == Kind::List {
            self.initialize(value, to);
            return;
        }
        let is_builtin = |ty: &Ty| ty.def().is_none_or(|def| def.is_library());
        if self.uses_glsl() && is_builtin(from) && is_builtin(to) {
            return;
        }
        let message = format!("expected `{}`{purpose}, found `{}`", self.show(to), self.show(from));
        if !truncates(from, to) {
            let error = Diagnostic::new(rules::INCOMPATIBLE_TYPES, loc, message);
            let is_castable =
                self.is_reporting && (to.is_numeric() || self.model.enum_tag(to).is_some()) && self.casts(from, to);
            let error = if is_castable { self.offer_cast(error, value, to) } else { error };
            return self.report(error);
        }
        let error = Diagnostic::new(rules::IMPLICIT_TRUNCATION, loc, message);
        let kept = match to.kind() {
            Kind::Vector(_, count) => count.as_int(),
            _ => Some(1).filter(|_| matches!(from.kind(), Kind::Vector(..))),
        };
        self.report(match kept.and_then(|kept| "xyzw".get(..usize::try_from(kept).ok()?)) {
            Some(swizzle) => {
                use ExprKind::{Call, Index, Member, Name};
                let is_postfix =
                    matches!(self.ast[value.expr].kind, Name(_) | Member { .. } | Call { .. } | Index { .. });
                let (before, after) =
                    if is_postfix { ("", format!(".{swizzle}")) } else { ("(", format!(").{swizzle}")) };
                let error = error.help(format!("choose the components with a swizzle such as `.{swizzle}`"));
                surround(error, format!("Take `.{swizzle}`"), before, &after)
            }
            None if matches!(to.kind(), Kind::Matrix(..)) => self.offer_cast(error, value, to),
            None => error,
        });
    }

    fn offer_cast(&self, error: Diagnostic, value: &Value, to: &Ty) -> Diagnostic {
        let name = self.show(to);
        let error = error.help(format!("convert it with `{name}(...)`"));
        match value.ty.kind() {
            Kind::Callable(_) => error,
            _ => surround(error, format!("Convert to `{name}`"), &format!("{name}("), ")"),
        }
    }
}

/// Adds a fix that writes text on each side of the diagnostic's place, unless that comes from a macro.
pub(super) fn surround(error: Diagnostic, title: String, before: &str, after: &str) -> Diagnostic {
    let Loc { span: Some(span), in_macro: None } = error.place else { return error };
    let at = |offset| Loc { span: Some(Span::new(span.piece, TextRange::empty(offset))), in_macro: None };
    let edits =
        [(span.range.start(), before), (span.range.end(), after)].into_iter().filter(|(_, text)| !text.is_empty());
    error.fix_with(title, edits.map(|(offset, text)| (at(offset), text.to_owned())).collect())
}
