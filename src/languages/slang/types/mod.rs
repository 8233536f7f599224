//! Types, and the integers that serve as generic arguments.
//!
//! A [`Ty`] is pure structure: a [`Def`] inside it means something only to the model that made it.

mod builtin;
mod interner;
mod renumber;
mod scalar;

use smallvec::{SmallVec, smallvec};

pub(crate) use self::builtin::{Builtin, Former};
pub(crate) use self::interner::Ty;
pub(crate) use self::scalar::{Cost, Scalar, cost};
use super::syntax::ast::DeclId;
use crate::languages::c_family::{BinaryOp, Symbol};

/// How deep types may nest as arguments of one another.
pub(crate) const MAX_TYPE_DEPTH: u16 = 256;
/// How many parts a type may have while it is generic or partly unknown, since substituting and comparing visit each.
pub(crate) const MAX_GENERIC_PARTS: u32 = 4096;

/// The value of `Access.ReadWrite`.
pub(crate) const READ_WRITE: i64 = 0;
/// The value of `AddressSpace.Device`.
pub(crate) const DEVICE: i64 = 0;

/// A declaration outside any body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Def {
    /// An index into the program's units, or [`Def::LIBRARY`] plus the number of a section of the library.
    pub unit: u32,
    pub id: DeclId,
}

impl Def {
    pub(crate) const LIBRARY: u32 = 1 << 31;

    /// Another declaration of the same unit.
    pub(crate) fn sibling(self, id: DeclId) -> Def {
        Def { id, ..self }
    }

    pub(crate) fn is_library(self) -> bool {
        self.unit >= Self::LIBRARY
    }
}

/// Why we cannot judge something that may well be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gap {
    Ambiguity,
    Autodiff,
    Constant,
    Constraint,
    Glsl,
    Inference,
    Intrinsic,
    Library,
    Limit,
    LocalType,
    Pack,
}

impl Gap {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Ambiguity => "a choice between equally good overloads",
            Self::Autodiff => "automatic differentiation",
            Self::Constant => "a constant that is not evaluated",
            Self::Constraint => "an equality or conversion constraint",
            Self::Glsl => "GLSL compatibility",
            Self::Inference => "a generic argument that is not inferred",
            Self::Intrinsic => "a compiler intrinsic",
            Self::Library => "a part of the standard library that is not declared in full",
            Self::Limit => "a type past the limits on nesting and size",
            Self::LocalType => "a struct with methods or bases inside a function",
            Self::Pack => "a variadic generic",
        }
    }
}

pub(crate) type Tys = SmallVec<[Ty; 4]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// The source is broken here, and that has been reported.
    Error,
    Unknown(Gap),
    Void,
    Scalar(Scalar),
    /// Element and count.
    Vector(Ty, Ty),
    /// Element, rows and columns.
    Matrix(Ty, Ty, Ty),
    /// Element and count, if it has one.
    Array(Ty, Option<Ty>),
    /// Target, and the values of its `Access` and its `AddressSpace`.
    Pointer(Ty, Ty, Ty),
    Tuple(Tys),
    /// A struct, class, enum or interface, with the generic arguments of all that encloses it and then its own.
    Named(Def, Tys),
    /// A struct of plain fields that a body declares. Only the checker of that body knows the fields.
    Local(Symbol, DeclId),
    /// A generic parameter, of a type or of a value.
    Param(Def),
    /// `This` inside the interface.
    This(Def),
    /// An associated type or constant of a type that is not known yet.
    Associated(Ty, Def),
    /// `A & B`
    Both(Ty, Ty),
    /// The first one's shape with the second as its element, until the first is known.
    Like(Ty, Ty),
    /// The element of a scalar, vector or matrix that is not known yet.
    ElementOf(Ty),
    /// A generic argument or a count.
    Int(i64),
    /// Arithmetic on value parameters.
    Arithmetic(BinaryOp, Ty, Ty),
    /// A lambda's result and then its parameters; nothing for a function that is used as a value.
    Callable(Tys),
    /// The types of `nullptr`, `none`, `"text"` and `{ }`, which take the type that their place needs.
    NullLiteral,
    NoneLiteral,
    StringLiteral,
    List,
}

impl Kind {
    /// The types and integers directly inside this one.
    pub(crate) fn parts(&self) -> SmallVec<[&Ty; 4]> {
        match self {
            Kind::Array(a, None) | Kind::Associated(a, _) | Kind::ElementOf(a) => smallvec![a],
            Kind::Vector(a, b)
            | Kind::Array(a, Some(b))
            | Kind::Both(a, b)
            | Kind::Like(a, b)
            | Kind::Arithmetic(_, a, b) => smallvec![a, b],
            Kind::Matrix(a, b, c) | Kind::Pointer(a, b, c) => smallvec![a, b, c],
            Kind::Tuple(parts) | Kind::Named(_, parts) | Kind::Callable(parts) => parts.iter().collect(),
            _ => SmallVec::new(),
        }
    }
}

impl Ty {
    pub(crate) fn void() -> Ty {
        Ty::new(Kind::Void)
    }

    pub(crate) fn vector(element: &Ty, count: usize) -> Ty {
        Ty::new(Kind::Vector(element.clone(), Ty::int(count as i64)))
    }

    pub(crate) fn scalar(scalar: Scalar) -> Ty {
        Ty::new(Kind::Scalar(scalar))
    }

    pub(crate) fn error() -> Ty {
        Ty::new(Kind::Error)
    }

    pub(crate) fn unknown(gap: Gap) -> Ty {
        Ty::new(Kind::Unknown(gap))
    }

    pub(crate) fn int(value: i64) -> Ty {
        Ty::new(Kind::Int(value))
    }

    /// One to device memory, that may be read and written through.
    pub(crate) fn pointer(target: &Ty) -> Ty {
        Ty::new(Kind::Pointer(target.clone(), Ty::int(READ_WRITE), Ty::int(DEVICE)))
    }

    /// Whether it is a pointer that certainly may not be written through.
    pub(crate) fn is_read_only_pointer(&self) -> bool {
        matches!(self.kind(), Kind::Pointer(_, access, _) if access.as_int().is_some_and(|access| access != READ_WRITE))
    }

    /// Whether the generic `part` occurs anywhere in it.
    pub(crate) fn mentions(&self, part: &Ty) -> bool {
        self == part || (self.is_generic() && self.kind().parts().into_iter().any(|inner| inner.mentions(part)))
    }

    /// Whether all of it is unknown or broken. Nothing is ever reported about such a type.
    pub(crate) fn is_silent(&self) -> bool {
        matches!(self.kind(), Kind::Error | Kind::Unknown(_))
    }

    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self.kind(), Kind::Unknown(_))
    }

    /// Whether it may stand for any number of types or values.
    pub(crate) fn is_pack(&self) -> bool {
        matches!(self.kind(), Kind::Unknown(Gap::Pack))
    }

    /// Whether it stands for a type that only an instantiation will name.
    pub(crate) fn is_abstract(&self) -> bool {
        matches!(
            self.kind(),
            Kind::Param(_) | Kind::This(_) | Kind::Associated(..) | Kind::Like(..) | Kind::ElementOf(_)
        )
    }

    /// Whether it is a scalar, a vector or a matrix.
    pub(crate) fn is_numeric(&self) -> bool {
        matches!(self.kind(), Kind::Scalar(_) | Kind::Vector(..) | Kind::Matrix(..))
    }

    pub(crate) fn is_void(&self) -> bool {
        matches!(self.kind(), Kind::Void)
    }

    pub(crate) fn as_scalar(&self) -> Option<Scalar> {
        if let Kind::Scalar(scalar) = self.kind() { Some(*scalar) } else { None }
    }

    pub(crate) fn as_int(&self) -> Option<i64> {
        if let Kind::Int(value) = self.kind() { Some(*value) } else { None }
    }

    /// The declaration of a struct, class, enum or interface.
    pub(crate) fn def(&self) -> Option<Def> {
        if let Kind::Named(def, _) = self.kind() { Some(*def) } else { None }
    }

    /// The generic arguments of a named type.
    pub(crate) fn arguments(&self) -> &[Ty] {
        if let Kind::Named(_, arguments) = self.kind() { arguments } else { &[] }
    }

    /// The element of a vector or matrix; any other type is its own.
    pub(crate) fn element(&self) -> &Ty {
        match self.kind() {
            Kind::Vector(element, _) | Kind::Matrix(element, ..) => element,
            _ => self,
        }
    }

    /// The same shape with another element.
    pub(crate) fn with_element(&self, element: &Ty) -> Ty {
        match self.kind() {
            _ if self.element() == element => self.clone(),
            Kind::Vector(_, count) => Ty::new(Kind::Vector(element.clone(), count.clone())),
            Kind::Matrix(_, rows, columns) => Ty::new(Kind::Matrix(element.clone(), rows.clone(), columns.clone())),
            _ => element.clone(),
        }
    }

    /// Whether the two are the same, or could be for all that we know.
    pub(crate) fn may_equal(&self, other: &Ty) -> bool {
        let is_wild = |ty: &Ty| ty.is_silent() || matches!(ty.kind(), Kind::Arithmetic(..));
        if self == other || is_wild(self) || is_wild(other) {
            return true;
        }
        let is_exact = |ty: &Ty| !ty.is_vague() && !ty.is_generic();
        !(is_exact(self) && is_exact(other))
            && self.has_same_form_as(other)
            && self.kind().parts().iter().zip(other.kind().parts()).all(|(a, b)| a.may_equal(b))
    }

    /// Whether the two differ at most in their parts, of which they have some.
    pub(crate) fn has_same_form_as(&self, other: &Ty) -> bool {
        match (self.kind(), other.kind()) {
            (Kind::Named(a, _), Kind::Named(b, _)) | (Kind::Associated(_, a), Kind::Associated(_, b)) => a == b,
            (Kind::Array(_, a), Kind::Array(_, b)) => a.is_some() == b.is_some(),
            (Kind::Tuple(a), Kind::Tuple(b)) => a.len() == b.len(),
            (Kind::Vector(..), Kind::Vector(..))
            | (Kind::Matrix(..), Kind::Matrix(..))
            | (Kind::Pointer(..), Kind::Pointer(..))
            | (Kind::Both(..), Kind::Both(..)) => true,
            _ => false,
        }
    }

    /// The type that both convert to: `float3` for `int3` and `float`.
    pub(crate) fn join(&self, other: &Ty) -> Option<Ty> {
        let (shape, a, b) = match (self.kind(), other.kind()) {
            _ if self == other || self.is_silent() => return Some(self.clone()),
            _ if other.is_silent() => return Some(other.clone()),
            (Kind::Scalar(a), Kind::Scalar(b)) => return Some(Ty::scalar(a.join(*b))),
            (Kind::Vector(a, n), Kind::Vector(b, m)) if n.may_equal(m) || m.as_int() == Some(1) => (self, a, b),
            (Kind::Vector(a, n), Kind::Vector(b, _)) if n.as_int() == Some(1) => (other, a, b),
            (Kind::Matrix(a, r, c), Kind::Matrix(b, s, d)) if r.may_equal(s) && c.may_equal(d) => (self, a, b),
            (Kind::Vector(..) | Kind::Matrix(..), Kind::Vector(..) | Kind::Matrix(..)) => return None,
            (Kind::Vector(a, _) | Kind::Matrix(a, ..), _) => (self, a, other),
            (_, Kind::Vector(b, _) | Kind::Matrix(b, ..)) => (other, self, b),
            _ => return self.may_equal(other).then_some(self.clone()),
        };
        Some(shape.with_element(&a.join(b)?))
    }
}

/// What generic parameters and `This` stand for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Substitution(SmallVec<[(Ty, Ty); 3]>);

impl Substitution {
    pub(crate) fn bind(&mut self, parameter: &Ty, value: &Ty) {
        if parameter != value {
            self.0.push((parameter.clone(), value.clone()));
        }
    }

    pub(crate) fn get(&self, parameter: &Ty) -> Option<Ty> {
        self.0.iter().rev().find(|(key, _)| key == parameter).map(|(_, value)| value.clone())
    }

    /// The same parameters, with each value replaced.
    pub(crate) fn map(&self, replace: impl Fn(&Ty) -> Ty) -> Substitution {
        Substitution(self.0.iter().map(|(parameter, value)| (parameter.clone(), replace(value))).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
