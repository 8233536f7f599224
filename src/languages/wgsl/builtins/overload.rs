//! Overload resolution.
//!
//! The overloads of one function never accept the same shapes of argument, so at most one matches. Ranking conversions
//! then comes down to choosing the scalar `S`.

use smallvec::SmallVec;

use super::{Function, Overload};
use crate::languages::wgsl::types::{Access, AddressSpace, Count, Scalar, TextureKind, Type};

/// The scalars that `S` may be.
#[derive(Debug, Clone, Copy)]
pub(super) enum Class {
    Scalar,
    Number,
    Signed,
    Float,
    ConcreteInteger,
    ConcreteNumber,
}

impl Class {
    /// The member that `scalar` converts to with the lowest rank.
    fn nearest(self, scalar: Scalar) -> Option<Scalar> {
        match self {
            Self::Scalar => Some(scalar),
            Self::Number => scalar.is_numeric().then_some(scalar),
            Self::Signed => scalar.is_signed().then_some(scalar),
            Self::Float => scalar.common(Scalar::AbstractFloat),
            Self::ConcreteInteger => scalar.is_integer().then_some(scalar.concrete()),
            Self::ConcreteNumber => scalar.is_numeric().then_some(scalar.concrete()),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Element {
    /// `S`.
    Variable,
    /// `I`.
    Integer,
    /// `X`.
    Exponent,
    Exactly(Scalar),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Width {
    Exactly(u8),
    /// `vecN`.
    Vector,
    /// A scalar or `vecN`.
    Any,
}

#[derive(Debug, Clone)]
pub(super) enum Pattern {
    Numbers(Width, Element),
    Matrix,
    SquareMatrix,
    Transposed,
    Texture(TextureKind, Element, Option<Access>),
    Pointer(Option<AddressSpace>, Box<Pattern>),
    Atomic,
    RuntimeArray,
    Buffer,
    /// Any constructible type.
    Value,
    Exactly(Type),
    AnyOf(Vec<Pattern>),
    FrexpResult,
    ModfResult,
    ExchangeResult,
}

/// The overload that a call means, with its type variables filled in.
pub(crate) struct Resolved {
    pub overload: &'static Overload,
    /// What each argument is converted to.
    pub parameters: SmallVec<[Type; 4]>,
    pub result: Option<Type>,
}

/// What the type variables of one overload stand for.
#[derive(Default)]
struct Bindings {
    scalar: Option<Scalar>,
    width: Option<u8>,
    columns_and_rows: (u8, u8),
    value: Type,
}

impl Bindings {
    fn accept(&mut self, pattern: &Pattern, ty: &Type) -> bool {
        match (pattern, ty) {
            (Pattern::Numbers(width, element), _) => ty.components().is_some_and(|(count, scalar)| {
                self.accept_width(*width, count) && self.accept_scalar(*element, scalar)
            }),
            (Pattern::Matrix | Pattern::SquareMatrix, &Type::Matrix { columns, rows, scalar }) => {
                self.columns_and_rows = (columns, rows);
                (matches!(pattern, Pattern::Matrix) || columns == rows) && self.accept_scalar(Element::Variable, scalar)
            }
            (Pattern::Texture(kind, element, access), Type::Texture(texture)) => {
                texture.kind == *kind
                    && access.is_none_or(|needed| texture.access.allows(needed))
                    && self.accept_scalar(*element, texture.sampled)
            }
            (Pattern::Pointer(space, store), Type::Pointer(pointer)) => {
                space.is_none_or(|space| space.may_be(pointer.space)) && self.accept(store, &pointer.store)
            }
            (Pattern::Atomic, Type::Atomic(scalar)) => self.accept_scalar(Element::Variable, *scalar),
            (Pattern::RuntimeArray, Type::Array(array)) => matches!(array.count, Count::Runtime | Count::Unknown),
            (Pattern::Buffer, Type::Buffer(_)) => true,
            (Pattern::Value, _) => {
                self.value = ty.clone();
                ty.is_constructible()
            }
            (Pattern::Exactly(needed), _) => ty == needed,
            (Pattern::AnyOf(patterns), _) => patterns.iter().any(|pattern| self.accept(pattern, ty)),
            _ => false,
        }
    }

    fn accept_width(&mut self, width: Width, count: u8) -> bool {
        match width {
            Width::Exactly(needed) => count == needed,
            Width::Vector if count == 1 => false,
            Width::Vector | Width::Any => *self.width.get_or_insert(count) == count,
        }
    }

    fn accept_scalar(&mut self, element: Element, scalar: Scalar) -> bool {
        match element {
            Element::Variable => {
                let common = self.scalar.map_or(Some(scalar), |so_far| so_far.common(scalar));
                self.scalar = common.or(self.scalar);
                common.is_some()
            }
            Element::Integer => scalar.converts_to(Scalar::I32) || scalar == Scalar::U32,
            Element::Exponent => scalar.converts_to(Scalar::I32),
            Element::Exactly(needed) => scalar.converts_to(needed),
        }
    }

    fn parameter(&self, pattern: &Pattern, argument: &Type, is_constant: bool) -> Type {
        match pattern {
            Pattern::Numbers(_, Element::Exponent) if is_constant => argument.clone(),
            Pattern::Numbers(_, Element::Integer | Element::Exponent) => argument.concrete(),
            Pattern::Numbers(..) | Pattern::Matrix | Pattern::SquareMatrix => self.instance(pattern),
            _ => argument.clone(),
        }
    }

    fn instance(&self, pattern: &Pattern) -> Type {
        let (scalar, width) = (self.scalar.unwrap_or(Scalar::F32), self.width.unwrap_or(1));
        let (columns, rows) = self.columns_and_rows;
        match pattern {
            Pattern::Numbers(count, element) => Type::of_width(
                if let Width::Exactly(count) = count { *count } else { width },
                if let Element::Exactly(scalar) = element { *scalar } else { scalar },
            ),
            Pattern::Matrix | Pattern::SquareMatrix => Type::Matrix { columns, rows, scalar },
            Pattern::Transposed => Type::Matrix { columns: rows, rows: columns, scalar },
            Pattern::FrexpResult => Type::frexp_result(width, scalar),
            Pattern::ModfResult => Type::modf_result(width, scalar),
            Pattern::ExchangeResult => Type::exchange_result(scalar),
            Pattern::Exactly(ty) => ty.clone(),
            _ => self.value.clone(),
        }
    }
}

impl Overload {
    fn resolve(&'static self, arguments: &[&Type], is_constant: bool) -> Option<Resolved> {
        let mut bindings = Bindings::default();
        let pairs = || self.parameters.iter().map(|it| &it.pattern).zip(arguments);
        if self.parameters.len() != arguments.len() || !pairs().all(|(pattern, ty)| bindings.accept(pattern, ty)) {
            return None;
        }
        if let (Some((_, class)), Some(scalar)) = (self.class, bindings.scalar) {
            let scalar = class.nearest(scalar)?;
            bindings.scalar = Some(if is_constant { scalar } else { scalar.concrete() });
        }
        let parameters = pairs().map(|(pattern, ty)| bindings.parameter(pattern, ty, is_constant)).collect();
        let result = self.result.as_ref().map(|(_, pattern)| bindings.instance(pattern));
        Some(Resolved { overload: self, parameters, result })
    }

    /// Whether each argument suits its parameter, given those before it. An unknown type suits any.
    pub(crate) fn fits(&self, arguments: &[&Type]) -> Vec<bool> {
        let mut bindings = Bindings::default();
        let mut fit = |pattern, ty: &Type| {
            let is_accepted = bindings.accept(pattern, ty);
            let is_in_class =
                self.class.zip(bindings.scalar).is_none_or(|((_, class), it)| class.nearest(it).is_some());
            ty.is_unknown() || (is_accepted && is_in_class)
        };
        self.parameters.iter().zip(arguments).map(|(parameter, ty)| fit(&parameter.pattern, ty)).collect()
    }
}

impl Function {
    /// Abstract types survive only where `is_constant`, that is where every argument is a const-expression.
    pub(crate) fn resolve(&'static self, arguments: &[&Type], is_constant: bool) -> Option<Resolved> {
        self.overloads().iter().find_map(|overload| overload.resolve(arguments, is_constant && self.marks.is_const))
    }

    /// The overloads, those that come nearest to taking `arguments` first.
    pub(crate) fn nearest_overloads(&self, arguments: &[&Type]) -> Vec<&Overload> {
        let mut overloads: Vec<_> = self.overloads().iter().collect();
        overloads.sort_by_cached_key(|overload| {
            let fits = overload.fits(arguments);
            let misfits = fits.iter().filter(|&&fits| !fits).count();
            // The first argument is usually the texture, which says most about what was meant.
            (fits.first() == Some(&false), misfits + overload.parameters.len().abs_diff(arguments.len()))
        });
        overloads
    }
}
