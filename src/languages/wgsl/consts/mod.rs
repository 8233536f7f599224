//! The values of const-expressions, and the operations on them.
//!
//! Operands arrive already converted to the types that overload resolution chose. Each step of a computation is
//! rounded to its type and checked, as in Tint, so an overflow in between is an error even if the end result fits.

mod bits;
mod functions;
mod geometry;
mod number;
mod operators;

use std::fmt::Write;
use std::sync::Arc;

pub(crate) use bits::bitcast;
pub(crate) use functions::{call, check_arguments};
pub(crate) use number::float;
pub(crate) use operators::{binary, check_right_operand, unary};

use super::types::{Scalar, Type};
use crate::base::diagnostic::Rule;

/// A constant of some [`Type`] that is kept beside it.
#[derive(Debug, Clone)]
pub(crate) enum Value {
    Bool(bool),
    Int(i128),
    /// Finite, and exact in its type.
    Float(f64),
    /// Components, columns, elements or members.
    Parts(Arc<[Value]>),
    /// The zero value of an array or a struct, which may be far too large to spell out.
    Zero,
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Int(left), Self::Int(right)) => left == right,
            (Self::Float(left), Self::Float(right)) => left.to_bits() == right.to_bits(),
            (Self::Parts(left), Self::Parts(right)) => left == right,
            (Self::Zero, Self::Zero) => true,
            _ => false,
        }
    }
}

impl Eq for Value {}

/// Why a const-expression has no value.
#[derive(Debug)]
pub(crate) struct Fault {
    pub rule: &'static Rule,
    pub message: String,
}

pub(crate) type Evaluated<T = Value> = Result<T, Fault>;

fn fault<T>(rule: &'static Rule, message: String) -> Evaluated<T> {
    Err(Fault { rule, message })
}

impl Value {
    pub(crate) fn zero(ty: &Type) -> Self {
        match (ty, ty.element().zip(ty.length())) {
            (Type::Scalar(Scalar::Bool), _) => Self::Bool(false),
            (Type::Scalar(scalar), _) if scalar.is_float() => Self::Float(0.0),
            (Type::Scalar(_), _) => Self::Int(0),
            (Type::Vector(..) | Type::Matrix { .. }, Some((part, count))) => {
                (0..count).map(|_| Self::zero(&part)).collect()
            }
            _ => Self::Zero,
        }
    }

    /// The component, column, element or member at `index`, whose type is `ty`.
    pub(crate) fn part(&self, index: usize, ty: &Type) -> Option<Self> {
        if let Self::Parts(parts) = self { parts.get(index).cloned() } else { Some(Self::zero(ty)) }
    }

    /// The components of a vector or the columns of a matrix. A scalar is its own only one.
    pub(crate) fn components(&self) -> &[Self] {
        if let Self::Parts(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub(crate) fn as_int(&self) -> i128 {
        match *self {
            Self::Int(value) => value,
            Self::Bool(value) => value.into(),
            _ => 0,
        }
    }

    fn as_float(&self) -> f64 {
        if let Self::Float(value) = *self { value } else { self.as_int() as f64 }
    }

    pub(crate) fn is_true(&self) -> bool {
        self.as_float() != 0.0
    }

    /// Converts each scalar in it, automatically or as a constructor does.
    pub(crate) fn convert(&self, from: Scalar, to: Scalar) -> Evaluated {
        match self {
            _ if from == to => Ok(self.clone()),
            Self::Parts(parts) => parts.iter().map(|part| part.convert(from, to)).collect(),
            Self::Zero => Ok(Self::Zero),
            _ => number::convert(self, from, to),
        }
    }

    /// Converts a value of the abstract type `from` to `to`, a type of the same shape.
    pub(crate) fn materialize(&self, from: &Type, to: &Type) -> Evaluated {
        match (from, to) {
            (Type::Struct(from), Type::Struct(to)) => {
                (self.components().iter().zip(from.members.iter().zip(&to.members)))
                    .map(|(part, (from, to))| part.materialize(&from.ty, &to.ty))
                    .collect()
            }
            (Type::Array(from), Type::Array(to)) if matches!(self, Self::Parts(_)) => {
                self.components().iter().map(|part| part.materialize(&from.element, &to.element)).collect()
            }
            _ => from.leaf().zip(to.leaf()).map_or_else(|| Ok(self.clone()), |(from, to)| self.convert(from, to)),
        }
    }

    /// As WGSL source, cut short with `…` once it is long.
    pub(crate) fn display(&self, ty: &Type) -> String {
        let mut text = String::new();
        self.write(ty, &mut text);
        text
    }

    fn write(&self, ty: &Type, text: &mut String) {
        const LONG: usize = 200;
        _ = match self {
            Self::Bool(value) => write!(text, "{value}"),
            Self::Int(value) => write!(text, "{value}"),
            Self::Float(value) if matches!(ty, Type::Scalar(Scalar::F32 | Scalar::F16)) => {
                write!(text, "{:?}", *value as f32)
            }
            Self::Float(value) => write!(text, "{value:?}"),
            Self::Zero => write!(text, "{ty}()"),
            Self::Parts(parts) => {
                let name = ty.to_string();
                text.push_str(name.split('<').next().unwrap_or(&name));
                for (index, part) in parts.iter().enumerate() {
                    text.push_str(if index == 0 { "(" } else { ", " });
                    if text.len() > LONG {
                        text.push('…');
                        break;
                    }
                    let member = if let Type::Struct(it) = ty { it.members.get(index) } else { None };
                    part.write(&member.map(|it| it.ty.clone()).or_else(|| ty.element()).unwrap_or_default(), text);
                }
                write!(text, ")")
            }
        };
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self::Parts(parts.into_iter().collect())
    }
}

/// Applies `operation` to matching components. A scalar among vectors or matrices serves for every component.
fn each<const N: usize>(operands: [&Value; N], operation: &dyn Fn([&Value; N]) -> Evaluated) -> Evaluated {
    let Some(Value::Parts(longest)) = operands.iter().find(|it| matches!(it, Value::Parts(_))) else {
        return operation(operands);
    };
    (0..longest.len())
        .map(|index| each(operands.map(|it| it.components().get(index).unwrap_or(it)), operation))
        .collect()
}
