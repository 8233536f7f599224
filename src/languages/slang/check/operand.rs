//! What an expression stands for.

use smallvec::SmallVec;

use crate::languages::c_family::{Name, Symbol};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::resolve::{Member, Namespace};
use crate::languages::slang::syntax::ast::ExprId;
use crate::languages::slang::types::{Former, Ty, Tys};

#[derive(Debug)]
pub(super) enum Operand {
    /// One whose type is unknown or broken may be anything, a type included.
    Value(Value),
    Type(Ty),
    Functions(Box<Overloads>),
    /// A generic type or alias, still without arguments.
    Generic(Box<Member>),
    Former(Former),
    Namespace(Namespace),
}

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub expr: ExprId,
    pub ty: Ty,
    pub constant: Constant,
    pub(super) place: Place,
    /// An integer literal, which converts cheaply to any type that holds it.
    pub(super) is_literal: bool,
}

/// Whether a value can be written to, and why not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Mutable,
    Temporary,
    Constant(Symbol),
    Uniform(Symbol),
    /// A property or a subscript without a setter.
    ReadOnly,
    BehindReadOnlyPointer,
    Captured(Symbol),
    ImmutableThis,
    RepeatedComponent,
}

#[derive(Clone, Debug)]
pub(super) struct Overloads {
    pub name: Name,
    pub members: SmallVec<[Member; 2]>,
    /// The object before the dot, or `this`.
    pub receiver: Option<Value>,
    /// The arguments in `<>`.
    pub written: Option<Tys>,
    /// There may be others that we cannot see.
    pub is_open: bool,
}

pub(super) type Values = SmallVec<[Value; 4]>;

impl Value {
    /// The result of a computation. One of an unknown type may well be a constant or a variable.
    pub(super) fn new(expr: ExprId, ty: Ty) -> Value {
        let (place, constant) = match ty.is_silent() {
            true => (Place::Mutable, Constant::Deferred(ty.clone())),
            false => (Place::Temporary, Constant::Runtime),
        };
        Value { expr, ty, constant, place, is_literal: false }
    }

    pub(super) fn at(self, place: Place) -> Value {
        if self.ty.is_silent() { self } else { Value { place, ..self } }
    }

    pub(super) fn worth(self, constant: Constant) -> Value {
        if self.ty.is_silent() { self } else { Value { constant, ..self } }
    }

    /// A field, component or element of this.
    pub(super) fn part(&self, expr: ExprId, ty: Ty) -> Value {
        Value::new(expr, ty).at(self.place.clone()).worth(self.constant.obscured())
    }
}

impl Operand {
    pub(super) fn of(expr: ExprId, ty: Ty) -> Operand {
        Operand::Value(Value::new(expr, ty))
    }
}

impl Place {
    /// Why it cannot be written to, as a clause, and what to do about it.
    pub(super) fn obstacle(&self) -> Option<(String, Option<&'static str>)> {
        Some(match self {
            Place::Mutable => return None,
            Place::Temporary => ("it is a result, not a variable".into(), None),
            Place::Constant(name) => (format!("`{name}` is a constant"), Some("declare it without `const` or `let`")),
            Place::Uniform(name) => {
                let help = "copy it into a local variable, or declare it `static` if the host does not set it";
                (format!("`{name}` is a shader parameter, which is read-only"), Some(help))
            }
            Place::ReadOnly => ("it can only be read".into(), None),
            Place::BehindReadOnlyPointer => ("its pointer only allows reading".into(), None),
            Place::Captured(name) => (format!("a lambda has only a copy of `{name}`"), None),
            Place::ImmutableThis => {
                ("the enclosing method may not change its object".into(), Some("mark the method `[mutating]`"))
            }
            Place::RepeatedComponent => ("the swizzle names a component twice".into(), None),
        })
    }
}
