//! Integer constants: array sizes, generic arguments, enum cases and attribute arguments.
//!
//! The checker folds each expression as it finds its type. Arithmetic wraps in the operation's type, as in slangc.

use super::syntax::ast::UnaryOp;
use super::types::{Gap, Kind, Scalar, Ty};
use crate::languages::c_family::BinaryOp;
use crate::languages::c_family::integer::{DivisionByZero, Width};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Constant {
    /// Certainly not known before the shader runs.
    Runtime,
    Int(i64),
    /// It depends on generic parameters, is one that we do not evaluate, or is broken: the type's kind says which.
    Deferred(Ty),
}

impl Constant {
    pub(crate) fn unsure() -> Constant {
        Constant::Deferred(Ty::unknown(Gap::Constant))
    }

    pub(crate) fn from_argument(argument: &Ty) -> Constant {
        argument.as_int().map_or(Constant::Deferred(argument.clone()), Constant::Int)
    }

    /// The constant as a count or a generic argument.
    pub(crate) fn to_argument(&self) -> Option<Ty> {
        match self {
            Constant::Runtime => None,
            Constant::Int(value) => Some(Ty::int(*value)),
            Constant::Deferred(ty) => Some(ty.clone()),
        }
    }

    /// The result of an operation on this that we do not fold.
    pub(crate) fn obscured(&self) -> Constant {
        match self {
            Constant::Runtime => self.clone(),
            Constant::Deferred(ty) if ty.is_silent() => self.clone(),
            _ => Constant::unsure(),
        }
    }

    /// The result of an operation on both that we do not fold.
    pub(crate) fn mixed_with(&self, other: &Constant) -> Constant {
        if *other == Constant::Runtime { other.clone() } else { self.obscured() }
    }

    pub(crate) fn convert(&self, to: Option<Scalar>) -> Constant {
        match (self, to) {
            (Constant::Int(value), Some(to)) if !to.is_float() => Constant::Int(to.wrap(*value)),
            (Constant::Deferred(_), Some(to)) if to.is_integer() => self.clone(),
            _ => self.obscured(),
        }
    }

    pub(crate) fn unary(&self, op: UnaryOp, scalar: Scalar) -> Constant {
        match (op, self) {
            (UnaryOp::Plus, _) => self.clone(),
            (UnaryOp::Negate, Constant::Int(value)) => Constant::Int(scalar.wrap(value.wrapping_neg())),
            (UnaryOp::BitNot, Constant::Int(value)) => Constant::Int(scalar.wrap(!value)),
            (UnaryOp::Not, Constant::Int(value)) => Constant::Int(i64::from(*value == 0)),
            (UnaryOp::Not, Constant::Deferred(value)) => {
                Constant::Deferred(arithmetic(BinaryOp::Equal, value, &Ty::int(0)))
            }
            (UnaryOp::Negate | UnaryOp::BitNot | UnaryOp::Not, _) => self.obscured(),
            _ => Constant::Runtime,
        }
    }

    /// `scalar` is the type that the operands were converted to.
    pub(crate) fn binary(&self, op: BinaryOp, right: &Constant, scalar: Scalar) -> Result<Constant, DivisionByZero> {
        if scalar.is_float() || *self == Constant::Runtime || *right == Constant::Runtime {
            return Ok(self.mixed_with(right));
        }
        if let (Constant::Int(left), Constant::Int(right)) = (self, right) {
            return fold(op, *left, *right, scalar).map(Constant::Int);
        }
        let operands = self.to_argument().zip(right.to_argument());
        Ok(operands.map_or(Constant::Runtime, |(left, right)| Constant::from_argument(&arithmetic(op, &left, &right))))
    }
}

/// Arithmetic on generic arguments, folded as soon as both are known.
pub(crate) fn arithmetic(op: BinaryOp, left: &Ty, right: &Ty) -> Ty {
    match (left.as_int(), right.as_int()) {
        (Some(left), Some(right)) => fold(op, left, right, Scalar::Int64).map_or(Ty::unknown(Gap::Constant), Ty::int),
        _ if left.is_silent() => left.clone(),
        _ if right.is_silent() => right.clone(),
        _ => Ty::new(Kind::Arithmetic(op, left.clone(), right.clone())),
    }
}

fn fold(op: BinaryOp, left: i64, right: i64, scalar: Scalar) -> Result<i64, DivisionByZero> {
    // A `bool` does not wrap: whatever is not 0 becomes 1.
    let width = if scalar == Scalar::Bool { Width::I64 } else { scalar.width() };
    let (left, right) = if scalar == Scalar::Bool { (scalar.wrap(left), scalar.wrap(right)) } else { (left, right) };
    width.fold(op, left, right).map(|value| scalar.wrap(value))
}
