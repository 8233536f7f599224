//! Which types convert to which, and at what cost.

use super::{Checker, Operand};
use crate::base::diagnostic::Severity;
use crate::languages::c_family::{Diagnostic, Loc};
use crate::languages::hlsl::builtins::{HEAP_RESOURCE, HEAP_SAMPLER};
use crate::languages::hlsl::rules::{IMPLICIT_TRUNCATION, INCOMPATIBLE_TYPES};
use crate::languages::hlsl::syntax::CONVERSION;
use crate::languages::hlsl::syntax::ast::DeclKind;
use crate::languages::hlsl::types::{Item, Length, Numeric, Scalar, Type};

/// How many arguments need each kind of conversion. Less is better, and the fields decide in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost {
    pub truncations: u32,
    /// From a floating-point number to an integer, or to another kind of type.
    kind_losses: u32,
    kind_gains: u32,
    narrowings: u32,
    sign_changes: u32,
    promotions: u32,
    pub splats: u32,
    /// Between forms of the same size, or from a literal to a type that is not its usual one.
    reshapes: u32,
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.truncations += other.truncations;
        self.kind_losses += other.kind_losses;
        self.kind_gains += other.kind_gains;
        self.narrowings += other.narrowings;
        self.sign_changes += other.sign_changes;
        self.promotions += other.promotions;
        self.splats += other.splats;
        self.reshapes += other.reshapes;
    }
}

impl Cost {
    fn of_numeric(from: Numeric, to: Numeric) -> Option<Self> {
        let mut cost = Self::default();
        let (source, target) = (from.scalar, to.scalar);
        let counter = match () {
            () if source.concrete() == target.concrete() => &mut 0,
            () if source.is_float() && !target.is_float() => &mut cost.kind_losses,
            () if !source.is_float() && target.is_float() => &mut cost.kind_gains,
            () if target == Scalar::Bool => &mut cost.narrowings,
            () if source.is_literal() => &mut cost.reshapes,
            () if target.bytes(true) < source.bytes(true) => &mut cost.narrowings,
            () if source.kind() != target.kind() => &mut cost.sign_changes,
            () => &mut cost.promotions,
        };
        *counter += 1;
        // An integer prefers `float` to the other floating-point types.
        cost.reshapes += u32::from(!source.is_float() && target.is_float() && target != Scalar::Float);
        match from.form.count().cmp(&to.form.count()) {
            std::cmp::Ordering::Less => cost.splats += 1,
            std::cmp::Ordering::Greater => cost.truncations += 1,
            std::cmp::Ordering::Equal => cost.reshapes += u32::from(from.form != to.form),
        }
        from.form.converts_to(to.form).then_some(cost)
    }

    fn reshape() -> Option<Self> {
        Some(Self { reshapes: 1, ..Self::default() })
    }

    fn change_of_kind() -> Option<Self> {
        Some(Self { kind_losses: 1, ..Self::default() })
    }
}

impl Checker<'_> {
    /// What an operator sees of it: an enum is its integer.
    pub fn as_number(&mut self, ty: &Type) -> Option<Numeric> {
        match ty {
            Type::Enum(item) => Type::scalar(self.underlying(item)).as_numeric(),
            _ => ty.as_numeric(),
        }
    }

    pub(super) fn is_scoped(&self, enumeration: &Item) -> bool {
        matches!(self.decl(enumeration.decl).kind, DeclKind::Enum { is_scoped: true, .. })
    }

    /// Of an implicit conversion. What we cannot judge costs nothing.
    pub(super) fn cost(&mut self, from: &Type, to: &Type) -> Option<Cost> {
        match (from, to) {
            _ if from == to || !from.is_known() || !to.is_known() => Some(Cost::default()),
            (Type::Numeric(from), Type::Numeric(to)) => Cost::of_numeric(*from, *to),
            (Type::Enum(item), Type::Numeric(to)) => {
                let is_scoped = self.is_scoped(item);
                let mut cost = Cost::of_numeric(self.as_number(from)?, *to).filter(|_| !is_scoped)?;
                cost.promotions += 1;
                Some(cost)
            }
            (Type::Object(object), _) if object.class.is_constant_buffer() && to.as_object().is_none() => {
                self.cost(&object.element, to).and(Cost::reshape())
            }
            (Type::Object(from), Type::Object(to)) => {
                let is_sampler = to.class.register == Some('s');
                let is_from_heap = *from.class == *if is_sampler { &HEAP_SAMPLER } else { &HEAP_RESOURCE };
                let is_alike = from.class == to.class
                    && (from.element == to.element || !from.element.is_wholly_known() || !to.element.is_wholly_known());
                // `sampler` stands for every kind of sampler in Direct3D 9.
                let is_legacy = [from, to].iter().any(|it| it.class.kind == "combined-sampler")
                    && from.class.register == to.class.register;
                Cost::reshape().filter(|_| is_from_heap || is_alike || is_legacy)
            }
            (Type::Struct(item), _) if self.has_conversion_operator(item) => Cost::change_of_kind(),
            (Type::Struct(derived), Type::Struct(base)) => match self.derives_from(derived, base, 0) {
                true => Cost::reshape(),
                false if self.options.is_2021() => None,
                false => self.flat_cost(from, to),
            },
            (Type::Array(from_element, from_length), Type::Array(to_element, to_length)) => {
                let (Length::Fixed(given), Length::Fixed(needed)) = (from_length, to_length) else {
                    return self.cost(from_element, to_element);
                };
                let each = self.cost(from_element, to_element).filter(|each| each.truncations == 0 && each.splats == 0);
                each.filter(|_| given == needed).or_else(|| self.flat_cost(from, to))
            }
            (Type::Struct(_), Type::Numeric(number)) if number.form.count() == 1 && self.options.engine.is_some() => {
                self.flat_cost(from, to)
            }
            (Type::Array(..), Type::Numeric(_)) | (Type::Numeric(_), Type::Array(..))
                if self.options.engine.is_some() =>
            {
                self.flat_cost(from, to)
            }
            (Type::Numeric(_), Type::Enum(_)) if self.options.engine.is_some() => Cost::change_of_kind(),
            (Type::Array(..), Type::Struct(_)) | (Type::Struct(_), Type::Array(..)) if !self.options.is_2021() => {
                self.flat_cost(from, to)
            }
            _ => None,
        }
    }

    /// Between aggregates that are read as their scalars in a row.
    fn flat_cost(&mut self, from: &Type, to: &Type) -> Option<Cost> {
        let counts = self.scalar_count(from).zip(self.scalar_count(to));
        Cost::change_of_kind().filter(|_| counts.is_none_or(|(given, needed)| given == needed))
    }

    pub(super) fn has_conversion_operator(&self, item: &Item) -> bool {
        self.decl(item.decl).children.iter().any(|&member| self.decl(member).name.text == CONVERSION)
    }

    /// Also true where a base is not known, and for the same struct inside a template.
    fn derives_from(&mut self, derived: &Item, base: &Item, depth: u32) -> bool {
        let is_same = derived.decl == base.decl && (derived.instance.is_empty() || base.instance.is_empty());
        is_same
            || derived == base
            || depth >= super::MAX_DEPTH
            || self.bases(derived).iter().any(|next| match next {
                Type::Struct(next) => self.derives_from(next, base, depth + 1),
                _ => true,
            })
    }

    /// Requires an implicit conversion.
    pub(super) fn convert(&mut self, operand: &Operand, to: &Type, loc: Loc) {
        if !self.is_reporting() {
            return;
        }
        match self.cost(&operand.ty, to) {
            None => {
                let message = format!("expected `{}`, but found `{}`", self.type_name(to), self.type_name(&operand.ty));
                let diagnostic = Diagnostic::new(INCOMPATIBLE_TYPES, loc, message);
                let can_cast = self.can_cast(&operand.ty, to);
                self.report(if can_cast { diagnostic.help("it converts only with a cast") } else { diagnostic });
            }
            Some(cost) if cost.truncations > 0 => self.warn_of_truncation(&operand.ty, to, loc),
            Some(_) => {}
        }
    }

    pub(super) fn warn_of_truncation(&mut self, from: &Type, to: &Type, loc: Loc) {
        let message = format!("`{}` is cut down to `{}`", self.type_name(from), self.type_name(to));
        let warning = Diagnostic::new(IMPLICIT_TRUNCATION, loc, message);
        self.report(match self.has_fatal_warnings {
            true => warning.severity(Severity::Error).help("`-WX` makes this an error: write a swizzle or a cast"),
            false => warning,
        });
    }

    pub(super) fn can_cast(&mut self, from: &Type, to: &Type) -> bool {
        if *to == Type::Void || self.cost(from, to).is_some() {
            return true;
        }
        let from =
            from.as_object().filter(|object| object.class.is_constant_buffer()).map_or(from, |object| &object.element);
        match (self.as_number(from), self.as_number(to)) {
            (Some(from), Some(to)) => from.form.converts_to(to.form),
            _ if matches!(from, Type::Void | Type::String | Type::Object(_)) || matches!(to, Type::Object(_)) => false,
            _ if self.options.engine.is_none()
                && self.holds_objects(to)
                && self.scalar_count(from).is_some()
                && !self.holds_objects(from) =>
            {
                false
            }
            (source, _) => match self.scalar_count(from).zip(self.scalar_count(to)) {
                Some((given, needed)) => given >= needed || (given == 1 && source.is_some()),
                None => true,
            },
        }
    }

    /// How many scalars and objects it holds, if that is known.
    pub fn scalar_count(&mut self, ty: &Type) -> Option<u64> {
        match ty {
            Type::Numeric(numeric) => Some(numeric.form.count()),
            Type::Object(object) if object.class.is_constant_buffer() => None,
            Type::Object(object) => Some(object.class.parts.into()),
            Type::Enum(_) | Type::String => Some(1),
            Type::Array(element, Length::Fixed(length)) => self.scalar_count(element)?.checked_mul(*length),
            Type::Struct(item) => {
                if let Some(known) = self.memo.counts.get(item) {
                    return *known;
                }
                self.memo.counts.insert(item.clone(), None);
                let sum = |checker: &mut Self| {
                    let fields = checker.fields(item).filter(|fields| fields.is_whole)?;
                    fields.all.iter().try_fold(0_u64, |sum, field| {
                        let ty = checker.value_of(field).ty;
                        sum.checked_add(checker.scalar_count(&ty)?)
                    })
                };
                let count = self.elsewhere(item, sum).flatten();
                self.memo.counts.insert(item.clone(), count);
                count
            }
            _ => None,
        }
    }

    /// Whether a resource or another object is known to be a part of it.
    pub fn holds_objects(&mut self, ty: &Type) -> bool {
        let Type::Struct(item) = ty.innermost() else { return ty.innermost().as_object().is_some() };
        if let Some(known) = self.memo.holds_objects.get(item) {
            return *known;
        }
        self.memo.holds_objects.insert(item.clone(), false);
        let search = |checker: &mut Self| {
            checker.fields(item).unwrap_or_default().all.iter().any(|field| {
                let ty = checker.value_of(field).ty;
                checker.holds_objects(&ty)
            })
        };
        let holds = self.elsewhere(item, search).unwrap_or(false);
        self.memo.holds_objects.insert(item.clone(), holds);
        holds
    }
}
