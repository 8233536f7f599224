//! Checked arithmetic on single numbers.

use std::cmp::Ordering;

use super::{Evaluated, Value, fault};
use crate::languages::wgsl::rules;
use crate::languages::wgsl::syntax::ast::BinaryOperator::{self, *};
use crate::languages::wgsl::types::{Scalar, Type};

const F16_MAX: f64 = 65504.0;

/// Drops the bits that an `f16` lacks. The specification allows either neighbour; Tint rounds towards zero.
fn truncate_to_f16(value: f64) -> f64 {
    const SMALLEST_NORMAL: f64 = 1.0 / 16384.0;
    const SMALLEST: f64 = SMALLEST_NORMAL / 1024.0;
    if value.abs() < SMALLEST_NORMAL {
        return (value / SMALLEST).trunc() * SMALLEST;
    }
    f64::from_bits(value.to_bits() & !((1 << (52 - 10)) - 1))
}

/// The result of one operation in `scalar`, unless it overflows or is not a number.
pub(super) fn round(value: f64, scalar: Scalar) -> Option<f64> {
    let single = f64::from(value as f32);
    match scalar {
        Scalar::F32 => single.is_finite().then_some(single),
        Scalar::F16 => (single.abs() <= F16_MAX).then(|| truncate_to_f16(single)),
        _ => value.is_finite().then_some(value),
    }
}

/// `value` as a float of type `scalar`.
pub(crate) fn float(value: f64, scalar: Scalar) -> Evaluated {
    // A conversion, unlike an operation, may not round down to the greatest float.
    match round(value, scalar).filter(|_| scalar != Scalar::F32 || value.abs() <= f32::MAX.into()) {
        Some(rounded) => Ok(Value::Float(rounded)),
        None => fault(rules::CONST_OVERFLOW, format!("{value:?} does not fit in `{scalar}`")),
    }
}

/// The low bits of `value`, as an integer of type `scalar`.
pub(super) fn wrap(value: i128, scalar: Scalar) -> i128 {
    let spare = 128 - scalar.bits();
    if scalar.is_signed() { value << spare >> spare } else { ((value as u128) << spare >> spare) as i128 }
}

pub(super) fn convert(value: &Value, from: Scalar, to: Scalar) -> Evaluated {
    if to == Scalar::Bool {
        return Ok(Value::Bool(value.is_true()));
    }
    if to.is_float() {
        return float(value.as_float(), to);
    }
    let (range, integer) = (to.range(), value.as_int());
    match value {
        Value::Float(value) => Ok(Value::Int((*value as i128).clamp(*range.start(), *range.end()))),
        _ if from.is_abstract() && !range.contains(&integer) => {
            let (low, high) = range.into_inner();
            fault(rules::CONST_OVERFLOW, format!("{integer} does not fit in `{to}`, which holds {low} to {high}"))
        }
        _ => Ok(Value::Int(wrap(integer, to))),
    }
}

pub(super) fn compare(left: &Value, right: &Value) -> Ordering {
    match (left, right) {
        (Value::Float(left), Value::Float(right)) => left.partial_cmp(right).unwrap_or(Ordering::Equal),
        _ => left.as_int().cmp(&right.as_int()),
    }
}

/// Arithmetic in one scalar type.
#[derive(Clone, Copy)]
pub(super) struct Arithmetic(pub Scalar);

impl Arithmetic {
    pub(super) fn show(self, value: &Value) -> String {
        value.display(&Type::Scalar(self.0))
    }

    /// One of `+ - * / %`, or a bitwise operator. An integer divisor is not zero.
    pub(super) fn apply(self, left: &Value, operator: BinaryOperator, right: &Value) -> Evaluated {
        let result = match (left, right) {
            (Value::Float(left), Value::Float(right)) => self.on_floats(*left, operator, *right).map(Value::Float),
            (Value::Bool(_), _) => {
                self.on_integers(left.as_int(), operator, right.as_int()).map(|it| Value::Bool(it != 0))
            }
            _ => self.on_integers(left.as_int(), operator, right.as_int()).map(Value::Int),
        };
        match result {
            Some(result) => Ok(result),
            None if !right.is_true() => {
                fault(rules::DIVISION_BY_ZERO, format!("this divides {} by zero", self.show(left)))
            }
            None => self.overflow(&format!("{} {} {}", self.show(left), operator.symbol(), self.show(right))),
        }
    }

    pub(super) fn overflow(self, computation: &str) -> Evaluated {
        fault(rules::CONST_OVERFLOW, format!("`{computation}` does not fit in `{}`", self.0))
    }

    fn on_floats(self, left: f64, operator: BinaryOperator, right: f64) -> Option<f64> {
        let exact = match operator {
            Add => left + right,
            Subtract => left - right,
            Multiply => left * right,
            Divide => left / right,
            _ => left % right,
        };
        round(exact, self.0)
    }

    /// Concrete integers wrap around, except in a division. Abstract ones never do.
    fn on_integers(self, left: i128, operator: BinaryOperator, right: i128) -> Option<i128> {
        let fitting = |value: i128| self.0.range().contains(&value).then_some(value);
        let exact = match operator {
            Add => left + right,
            Subtract => left - right,
            Multiply => left.wrapping_mul(right),
            Divide => fitting(left.checked_div(right)?)?,
            Remainder => left - fitting(left.checked_div(right)?)? * right,
            And | LogicalAnd => left & right,
            Or | LogicalOr => left | right,
            _ => left ^ right,
        };
        if self.0.is_abstract() { fitting(exact) } else { Some(wrap(exact, self.0)) }
    }

    /// The most negative integer is its own negation.
    pub(super) fn negate(self, value: &Value) -> Value {
        if let Value::Float(value) = value { Value::Float(-value) } else { Value::Int(wrap(-value.as_int(), self.0)) }
    }
}
