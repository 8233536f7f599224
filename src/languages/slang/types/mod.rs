//! Types, and the integers that serve as generic arguments.
//!
//! A [`Ty`] is interned for the life of the process, so it is `Copy` and compares by address. It is pure structure: a
//! [`Def`] inside it means something only to the model that made it.

mod builtin;
mod renumber;
mod scalar;

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::LazyLock;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub(crate) use self::builtin::{Builtin, Former};
pub(crate) use self::scalar::{Cost, Scalar, cost};
use super::syntax::ast::DeclId;
use crate::languages::c_family::BinaryOp;

/// How deep types may nest as arguments of one another.
pub(crate) const MAX_TYPE_DEPTH: u16 = 256;
/// How many parts a type may have while it is generic or partly unknown, since substituting and comparing visit each.
pub(crate) const MAX_GENERIC_PARTS: u32 = 4096;

/// The value of `Access.ReadWrite`.
const READ_WRITE: i64 = 0;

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
            Self::LocalType => "a type declared inside a function",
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
    /// Target, and the value of its `Access`.
    Pointer(Ty, Ty),
    Tuple(Tys),
    /// A struct, class, enum or interface, with the generic arguments of all that encloses it and then its own.
    Named(Def, Tys),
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

struct Interned {
    kind: Kind,
    hash: u64,
    is_generic: bool,
    is_vague: bool,
    depth: u16,
    parts: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Ty(&'static Interned);

static TYPES: LazyLock<DashMap<&'static Kind, Ty, FxBuildHasher>> = LazyLock::new(DashMap::default);

/// The types that nearly every expression has, to be had without hashing: each scalar and its vectors.
static COMMON: LazyLock<[[Ty; 5]; 14]> = LazyLock::new(|| {
    Scalar::ALL.map(|scalar| {
        let element = Ty::new(Kind::Scalar(scalar));
        [0, 1, 2, 3, 4].map(|count| if count == 0 { element } else { Ty::new(Kind::Vector(element, Ty::int(count))) })
    })
});

impl Kind {
    /// The types and integers directly inside this one.
    pub(crate) fn parts(&self) -> Tys {
        match *self {
            Kind::Array(a, None) | Kind::Associated(a, _) | Kind::ElementOf(a) => Tys::from_slice(&[a]),
            Kind::Vector(a, b)
            | Kind::Array(a, Some(b))
            | Kind::Pointer(a, b)
            | Kind::Both(a, b)
            | Kind::Like(a, b)
            | Kind::Arithmetic(_, a, b) => Tys::from_slice(&[a, b]),
            Kind::Matrix(a, b, c) => Tys::from_slice(&[a, b, c]),
            Kind::Tuple(ref parts) | Kind::Named(_, ref parts) | Kind::Callable(ref parts) => parts.clone(),
            _ => Tys::new(),
        }
    }
}

impl Ty {
    pub(crate) fn new(kind: Kind) -> Ty {
        if let Some(known) = TYPES.get(&kind) {
            return *known;
        }
        let inner = kind.parts();
        let is_generic = matches!(kind, Kind::Param(_) | Kind::This(_)) || inner.iter().any(|part| part.is_generic());
        let is_vague = matches!(kind, Kind::Error | Kind::Unknown(_)) || inner.iter().any(|part| part.is_vague());
        let depth = 1 + inner.iter().map(|part| part.0.depth).max().unwrap_or(0);
        let parts = inner
            .iter()
            .filter(|part| part.is_generic() || part.is_vague())
            .map(|part| part.0.parts)
            .fold(1, u32::saturating_add);
        if depth > MAX_TYPE_DEPTH || parts > MAX_GENERIC_PARTS {
            return Ty::unknown(Gap::Limit);
        }
        let hash = FxBuildHasher.hash_one(&kind);
        let interned: &Interned = Box::leak(Box::new(Interned { kind, hash, is_generic, is_vague, depth, parts }));
        *TYPES.entry(&interned.kind).or_insert(Ty(interned))
    }

    pub(crate) fn kind(self) -> &'static Kind {
        &self.0.kind
    }

    pub(crate) fn error() -> Ty {
        Ty::new(Kind::Error)
    }

    pub(crate) fn unknown(gap: Gap) -> Ty {
        Ty::new(Kind::Unknown(gap))
    }

    pub(crate) fn void() -> Ty {
        static VOID: LazyLock<Ty> = LazyLock::new(|| Ty::new(Kind::Void));
        *VOID
    }

    pub(crate) fn int(value: i64) -> Ty {
        Ty::new(Kind::Int(value))
    }

    pub(crate) fn scalar(scalar: Scalar) -> Ty {
        COMMON[scalar as usize][0]
    }

    /// One that may be read and written through.
    pub(crate) fn pointer(target: Ty) -> Ty {
        Ty::new(Kind::Pointer(target, Ty::int(READ_WRITE)))
    }

    /// Whether it is a pointer that certainly may not be written through.
    pub(crate) fn is_read_only_pointer(self) -> bool {
        matches!(self.kind(), Kind::Pointer(_, access) if access.as_int().is_some_and(|access| access != READ_WRITE))
    }

    pub(crate) fn vector(element: Ty, count: usize) -> Ty {
        match element.as_scalar() {
            Some(scalar) if (1..=4).contains(&count) => COMMON[scalar as usize][count],
            _ => Ty::new(Kind::Vector(element, Ty::int(count as i64))),
        }
    }

    /// Whether it mentions a generic parameter or `This`.
    pub(crate) fn is_generic(self) -> bool {
        self.0.is_generic
    }

    /// Whether the generic `part` occurs anywhere in it.
    pub(crate) fn mentions(self, part: Ty) -> bool {
        self == part || (self.is_generic() && self.kind().parts().into_iter().any(|inner| inner.mentions(part)))
    }

    /// Whether any part of it is unknown or broken.
    pub(crate) fn is_vague(self) -> bool {
        self.0.is_vague
    }

    /// Whether all of it is unknown or broken. Nothing is ever reported about such a type.
    pub(crate) fn is_silent(self) -> bool {
        matches!(self.kind(), Kind::Error | Kind::Unknown(_))
    }

    pub(crate) fn is_unknown(self) -> bool {
        matches!(self.kind(), Kind::Unknown(_))
    }

    /// Whether it may stand for any number of types or values.
    pub(crate) fn is_pack(self) -> bool {
        matches!(self.kind(), Kind::Unknown(Gap::Pack))
    }

    /// Whether it stands for a type that only an instantiation will name.
    pub(crate) fn is_abstract(self) -> bool {
        matches!(
            self.kind(),
            Kind::Param(_) | Kind::This(_) | Kind::Associated(..) | Kind::Like(..) | Kind::ElementOf(_)
        )
    }

    /// Whether it is a scalar, a vector or a matrix.
    pub(crate) fn is_numeric(self) -> bool {
        matches!(self.kind(), Kind::Scalar(_) | Kind::Vector(..) | Kind::Matrix(..))
    }

    pub(crate) fn is_void(self) -> bool {
        matches!(self.kind(), Kind::Void)
    }

    pub(crate) fn as_scalar(self) -> Option<Scalar> {
        if let Kind::Scalar(scalar) = *self.kind() { Some(scalar) } else { None }
    }

    pub(crate) fn as_int(self) -> Option<i64> {
        if let Kind::Int(value) = *self.kind() { Some(value) } else { None }
    }

    /// The declaration of a struct, class, enum or interface.
    pub(crate) fn def(self) -> Option<Def> {
        if let Kind::Named(def, _) = *self.kind() { Some(def) } else { None }
    }

    /// The generic arguments of a named type.
    pub(crate) fn arguments(self) -> &'static [Ty] {
        if let Kind::Named(_, arguments) = self.kind() { arguments } else { &[] }
    }

    /// The element of a vector or matrix; any other type is its own.
    pub(crate) fn element(self) -> Ty {
        match *self.kind() {
            Kind::Vector(element, _) | Kind::Matrix(element, ..) => element,
            _ => self,
        }
    }

    /// The same shape with another element.
    pub(crate) fn with_element(self, element: Ty) -> Ty {
        match *self.kind() {
            _ if self.element() == element => self,
            Kind::Vector(_, count) => Ty::new(Kind::Vector(element, count)),
            Kind::Matrix(_, rows, columns) => Ty::new(Kind::Matrix(element, rows, columns)),
            _ => element,
        }
    }

    /// Whether the two are the same, or could be for all that we know.
    pub(crate) fn may_equal(self, other: Ty) -> bool {
        let is_wild = |ty: Ty| ty.is_silent() || matches!(ty.kind(), Kind::Arithmetic(..));
        if self == other || is_wild(self) || is_wild(other) {
            return true;
        }
        let is_exact = |ty: Ty| !ty.is_vague() && !ty.is_generic();
        !(is_exact(self) && is_exact(other))
            && self.has_same_form_as(other)
            && self.kind().parts().iter().zip(other.kind().parts()).all(|(a, b)| a.may_equal(b))
    }

    /// Whether the two differ at most in their parts, of which they have some.
    pub(crate) fn has_same_form_as(self, other: Ty) -> bool {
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
    pub(crate) fn join(self, other: Ty) -> Option<Ty> {
        let (shape, a, b) = match (self.kind(), other.kind()) {
            _ if self == other || self.is_silent() => return Some(self),
            _ if other.is_silent() => return Some(other),
            (Kind::Scalar(a), Kind::Scalar(b)) => return Some(Ty::scalar(a.join(*b))),
            (Kind::Vector(a, n), Kind::Vector(b, m)) if n.may_equal(*m) || m.as_int() == Some(1) => (self, *a, *b),
            (Kind::Vector(a, n), Kind::Vector(b, _)) if n.as_int() == Some(1) => (other, *a, *b),
            (Kind::Matrix(a, r, c), Kind::Matrix(b, s, d)) if r.may_equal(*s) && c.may_equal(*d) => (self, *a, *b),
            (Kind::Vector(..) | Kind::Matrix(..), Kind::Vector(..) | Kind::Matrix(..)) => return None,
            (Kind::Vector(a, _) | Kind::Matrix(a, ..), _) => (self, *a, other),
            (_, Kind::Vector(b, _) | Kind::Matrix(b, ..)) => (other, self, *b),
            _ => return self.may_equal(other).then_some(self),
        };
        Some(shape.with_element(a.join(b)?))
    }
}

impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Ty {}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Ty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(formatter)
    }
}

/// What generic parameters and `This` stand for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Substitution(SmallVec<[(Ty, Ty); 3]>);

impl Substitution {
    pub(crate) fn bind(&mut self, parameter: Ty, value: Ty) {
        if parameter != value {
            self.0.push((parameter, value));
        }
    }

    pub(crate) fn get(&self, parameter: Ty) -> Option<Ty> {
        self.0.iter().rev().find(|(key, _)| *key == parameter).map(|&(_, value)| value)
    }

    /// The same parameters, with each value replaced.
    pub(crate) fn map(&self, replace: impl Fn(Ty) -> Ty) -> Substitution {
        Substitution(self.0.iter().map(|&(parameter, value)| (parameter, replace(value))).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
