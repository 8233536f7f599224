//! The operators, on scalars, vectors and matrices.

use super::number::{Arithmetic, compare, wrap};
use super::{Evaluated, Value, each, fault};
use crate::languages::wgsl::rules;
use crate::languages::wgsl::syntax::ast::BinaryOperator::{self, *};
use crate::languages::wgsl::syntax::ast::UnaryOperator;
use crate::languages::wgsl::types::{Scalar, Type};

pub(crate) fn unary(operator: UnaryOperator, operand: &Value, scalar: Scalar) -> Evaluated {
    each([operand], &|[value]| {
        Ok(match operator {
            UnaryOperator::Not => Value::Bool(!value.is_true()),
            UnaryOperator::Complement => Value::Int(wrap(!value.as_int(), scalar)),
            _ => Arithmetic(scalar).negate(value),
        })
    })
}

/// The rules on a constant right operand that hold even if the left one, made of `scalar`, is not constant.
pub(crate) fn check_right_operand(operator: BinaryOperator, scalar: Scalar, right: &Value) -> Evaluated<()> {
    let mut components = right.components().iter().map(Value::as_int);
    match operator {
        Divide | Remainder if scalar.is_integer() && components.any(|divisor| divisor == 0) => {
            fault(rules::DIVISION_BY_ZERO, "this divides an integer by zero".into())
        }
        ShiftLeft | ShiftRight if !scalar.is_abstract() => match components.find(|&by| by >= scalar.bits().into()) {
            Some(by) => fault(
                rules::SHIFT_TOO_FAR,
                format!("this shifts by {by}, but `{scalar}` has only {} bits", scalar.bits()),
            ),
            None => Ok(()),
        },
        _ => Ok(()),
    }
}

/// `right` has passed [`check_right_operand`].
pub(crate) fn binary(
    operator: BinaryOperator,
    left: (&Value, &Type),
    right: (&Value, &Type),
    scalar: Scalar,
) -> Evaluated {
    let arithmetic = Arithmetic(scalar);
    match (operator, left.1, right.1) {
        (Multiply, Type::Matrix { .. }, Type::Vector(..)) => arithmetic.transform(left.0, right.0),
        (Multiply, Type::Vector(..), Type::Matrix { .. }) => {
            right.0.components().iter().map(|column| arithmetic.dot(left.0, column)).collect()
        }
        (Multiply, Type::Matrix { .. }, Type::Matrix { .. }) => {
            right.0.components().iter().map(|column| arithmetic.transform(left.0, column)).collect()
        }
        _ => each([left.0, right.0], &|[left, right]| match operator {
            Equal => Ok(Value::Bool(compare(left, right).is_eq())),
            NotEqual => Ok(Value::Bool(compare(left, right).is_ne())),
            Less => Ok(Value::Bool(compare(left, right).is_lt())),
            LessEqual => Ok(Value::Bool(compare(left, right).is_le())),
            Greater => Ok(Value::Bool(compare(left, right).is_gt())),
            GreaterEqual => Ok(Value::Bool(compare(left, right).is_ge())),
            ShiftLeft => shift_left(left.as_int(), right.as_int(), scalar),
            ShiftRight => Ok(Value::Int(left.as_int() >> right.as_int().min(64))),
            _ => arithmetic.apply(left, operator, right),
        }),
    }
}

/// A constant shift may neither lose a bit nor change the sign.
fn shift_left(value: i128, by: i128, scalar: Scalar) -> Evaluated {
    match value.checked_mul(1 << by.min(64)).filter(|shifted| scalar.range().contains(shifted)) {
        Some(shifted) => Ok(Value::Int(shifted)),
        None => Arithmetic(scalar).overflow(&format!("{value} << {by}")),
    }
}
