//! Types, and the instances of templates.

mod scalar;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

pub use self::scalar::{Form, SCALARS, Scalar, numeric_named};
use super::builtins::Class;
use super::syntax::ast::DeclId;
use crate::reflect::layout::MatrixOrder;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// We cannot judge it, or it depends on a template's parameter.
    Unknown,
    /// The source is wrong here, and that has been reported.
    Error,
    Void,
    String,
    Numeric(Numeric),
    Array(Arc<Type>, Length),
    Struct(Item),
    Enum(Item),
    Object(Arc<Object>),
}

#[derive(Clone, Copy, Debug, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub form: Form,
    /// It moves a layout, but makes no other type.
    pub order: Option<MatrixOrder>,
    /// `snorm` if true, and `unorm` if false. It makes no other type either.
    pub is_snorm: Option<bool>,
}

impl PartialEq for Numeric {
    fn eq(&self, other: &Self) -> bool {
        (self.scalar, self.form) == (other.scalar, other.form)
    }
}

impl Hash for Numeric {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.scalar, self.form).hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u64),
    Unbounded,
    Unknown,
}

/// A texture, a buffer or another built-in object.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub class: &'static Class,
    /// `Void` if it has none.
    pub element: Type,
    /// The points of a patch, the samples of a texture or the flags of a query.
    pub count: Option<i64>,
}

/// A declaration, with the arguments of the templates that it is or lies in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub decl: DeclId,
    pub instance: Instance,
}

impl Item {
    pub fn plain(decl: DeclId) -> Self {
        Self { decl, instance: Instance::default() }
    }

    /// A member or a parameter of this one.
    pub fn child(&self, decl: DeclId) -> Self {
        Self { decl, instance: self.instance.clone() }
    }
}

/// A template's argument.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    Type(Type),
    Value(i64),
}

impl Arg {
    pub const UNKNOWN: Self = Self::Type(Type::Unknown);

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Type(ty) if !ty.is_wholly_known())
    }
}

/// The arguments of the templates around something, the innermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Instance(Option<Arc<Frame>>);

/// Compared by a fingerprint, since instances that hold each other twice are exponential to walk.
#[derive(Debug)]
pub struct Frame {
    pub template: DeclId,
    /// One for each of its parameters.
    pub arguments: Vec<Arg>,
    /// Those after the name, which for a specialisation are the primary template's.
    pub written: Vec<Arg>,
    pub outer: Instance,
    /// It mentions a type that is declared in a body.
    is_local: bool,
    fingerprint: u64,
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint && self.template == other.template
    }
}

impl Eq for Frame {}

impl Hash for Frame {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

impl Instance {
    pub fn with(&self, template: DeclId, arguments: Vec<Arg>, written: Vec<Arg>) -> Self {
        let mut hasher = DefaultHasher::new();
        (self, template, &arguments).hash(&mut hasher);
        let is_local = self.is_local() || arguments.iter().any(|it| matches!(it, Arg::Type(ty) if ty.is_local()));
        let (outer, fingerprint) = (self.clone(), hasher.finish());
        Self(Some(Arc::new(Frame { template, arguments, written, outer, is_local, fingerprint })))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn is_local(&self) -> bool {
        self.0.as_ref().is_some_and(|frame| frame.is_local)
    }

    /// The innermost frame, if it is that of `template`.
    pub fn frame_of(&self, template: DeclId) -> Option<&Frame> {
        self.0.as_deref().filter(|frame| frame.template == template)
    }

    /// As it is outside `decl`.
    pub fn outside(&self, decl: DeclId) -> &Self {
        self.frame_of(decl).map_or(self, |frame| &frame.outer)
    }
}

impl Type {
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const UINT: Self = Self::scalar(Scalar::Uint);

    pub const fn numeric(scalar: Scalar, form: Form) -> Self {
        Self::Numeric(Numeric { scalar, form, order: None, is_snorm: None })
    }

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::numeric(scalar, Form::Scalar)
    }

    pub fn object(class: &'static Class, element: Type) -> Self {
        Self::Object(Arc::new(Object { class, element, count: None }))
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown | Self::Error)
    }

    pub fn is_wholly_known(&self) -> bool {
        match self {
            Self::Array(element, length) => *length != Length::Unknown && element.is_wholly_known(),
            Self::Object(object) => object.element.is_wholly_known(),
            other => other.is_known(),
        }
    }

    /// What is made from two types of which one is not known.
    pub fn vaguer(&self, other: &Self) -> Self {
        if *self == Self::Error || *other == Self::Error { Self::Error } else { Self::Unknown }
    }

    fn is_local(&self) -> bool {
        match self {
            Self::Array(element, _) => element.is_local(),
            Self::Object(object) => object.element.is_local(),
            Self::Struct(item) | Self::Enum(item) => item.decl.is_local() || item.instance.is_local(),
            _ => false,
        }
    }

    /// How many arrays and objects lie one inside the other.
    pub fn depth(&self) -> u32 {
        match self {
            Self::Array(element, _) => 1 + element.depth(),
            Self::Object(object) => 1 + object.element.depth(),
            _ => 0,
        }
    }

    pub fn as_numeric(&self) -> Option<Numeric> {
        if let Self::Numeric(numeric) = self { Some(*numeric) } else { None }
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// The element of an array of any rank, or else the type itself.
    pub fn innermost(&self) -> &Self {
        if let Self::Array(element, _) = self { element.innermost() } else { self }
    }

    /// How many of [`Self::innermost`] it holds.
    pub fn total_length(&self) -> Length {
        let Self::Array(element, length) = self else { return Length::Fixed(1) };
        match (*length, element.total_length()) {
            (Length::Fixed(outer), Length::Fixed(inner)) => Length::Fixed(outer.saturating_mul(inner)),
            (Length::Unbounded, _) => Length::Unbounded,
            _ => Length::Unknown,
        }
    }

    /// With its innermost numeric type changed.
    pub fn map_numeric(&self, change: &impl Fn(Numeric) -> Numeric) -> Self {
        match self {
            Self::Numeric(numeric) => Self::Numeric(change(*numeric)),
            Self::Array(element, length) => Self::Array(Arc::new(element.map_numeric(change)), *length),
            other => other.clone(),
        }
    }

    /// With no literal's type in it.
    pub fn concrete(&self) -> Self {
        self.map_numeric(&|numeric| Numeric { scalar: numeric.scalar.concrete(), ..numeric })
    }
}

/// What is known of a scalar's value when compiling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Int(i64),
    Float(f64),
    /// It is certainly no constant.
    Runtime,
    Unknown,
}

impl Value {
    pub fn int(self) -> Option<i64> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    pub fn float(self) -> Option<f64> {
        match self {
            Self::Int(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    pub fn truth(self) -> Option<bool> {
        self.float().map(|value| value != 0.0)
    }

    /// The value of something that is made from this one in a way that we do not work out.
    pub fn derived(self) -> Self {
        if self == Self::Runtime { self } else { Self::Unknown }
    }

    pub fn converted(self, target: &Type) -> Self {
        let scalar = match target {
            Type::Numeric(Numeric { scalar, form: Form::Scalar, .. }) => *scalar,
            Type::Enum(_) => Scalar::LiteralInt,
            _ => return self.derived(),
        };
        match (self, self.float()) {
            (_, None) => self,
            (_, Some(value)) if scalar == Scalar::Bool => Self::Int((value != 0.0).into()),
            (_, Some(value)) if scalar == Scalar::Float => Self::Float(f64::from(value as f32)),
            (_, Some(value)) if scalar.is_float() => Self::Float(value),
            (Self::Int(value), _) => Self::Int(scalar.width().wrap(value)),
            (_, Some(value)) => Self::Int(scalar.width().wrap(value as i64)),
        }
    }
}
