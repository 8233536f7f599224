//! Works out the values of constant expressions. `None` is always safe: the value is then unknown.

use super::Operand;
use crate::languages::c_family::BinaryOp;
use crate::languages::glsl::syntax::ast::UnaryOp;
use crate::languages::glsl::types::{Form, Number, Scalar, Type, Value};

/// A constant with more scalars than this is not kept.
pub(super) const MAX_COMPONENTS: usize = 1 << 16;

fn truth(holds: bool) -> Number {
    Number::Int(holds.into())
}

/// A scalar stands for each component.
fn component(value: &Value, index: usize) -> Option<Number> {
    value.get(if value.len() == 1 { 0 } else { index }).copied()
}

pub(super) fn unary(operator: UnaryOp, operand: &Operand) -> Option<Value> {
    let Type::Numeric(scalar, _) = operand.ty else { return None };
    let apply = |number: &Number| match (operator, *number) {
        (UnaryOp::Negate, Number::Int(value)) => Number::Int(value.wrapping_neg()).cast(scalar),
        (UnaryOp::Negate, Number::Float(value)) => Number::Float(-value),
        (UnaryOp::Not, number) => truth(number.as_int() == 0),
        (UnaryOp::Complement, number) => Number::Int(!number.as_int()).cast(scalar),
        (_, number) => number,
    };
    Some(operand.value.as_ref()?.iter().map(apply).collect())
}

fn on_scalars(operator: BinaryOp, left: Number, right: Number, scalar: Scalar) -> Option<Number> {
    if !scalar.is_float() {
        return scalar.width().fold(operator, left.as_int(), right.as_int()).ok().map(Number::Int);
    }
    let (left, right) = (left.as_float(), right.as_float());
    Some(match operator {
        BinaryOp::Add => Number::Float(left + right),
        BinaryOp::Subtract => Number::Float(left - right),
        BinaryOp::Multiply => Number::Float(left * right),
        BinaryOp::Divide => Number::Float(left / right),
        BinaryOp::Less => truth(left < right),
        BinaryOp::LessEqual => truth(left <= right),
        BinaryOp::Greater => truth(left > right),
        BinaryOp::GreaterEqual => truth(left >= right),
        _ => return None,
    })
}

/// `common` is the scalar type that both operands convert to, if they are numbers.
pub(super) fn binary(
    operator: BinaryOp,
    left: &Operand,
    right: &Operand,
    common: Option<Scalar>,
    result: &Type,
) -> Option<Value> {
    let (a, b) = (left.value.as_ref()?, right.value.as_ref()?);
    if matches!(operator, BinaryOp::Equal | BinaryOp::NotEqual) {
        let cast = |number: &Number| common.map_or(*number, |scalar| number.cast(scalar));
        return Some([truth(a.iter().map(cast).eq(b.iter().map(cast)) == (operator == BinaryOp::Equal))].into());
    }
    let &Type::Numeric(own, form) = result else { return None };
    let is_matrix = |operand: &Operand| matches!(operand.ty, Type::Numeric(_, Form::Matrix { .. }));
    if operator == BinaryOp::Multiply && (is_matrix(left) || is_matrix(right)) && a.len() > 1 && b.len() > 1 {
        return None;
    }
    let scalar = if own == Scalar::Bool { common? } else { own };
    (0..form.components())
        .map(|index| on_scalars(operator, component(a, index)?, component(b, index)?, scalar))
        .collect()
}

pub(super) fn construct(scalar: Scalar, form: Form, arguments: &[Operand]) -> Option<Value> {
    let mut numbers = Vec::new();
    for argument in arguments {
        numbers.extend(argument.value.as_ref()?.iter().map(|number| number.cast(scalar)));
    }
    let (zero, one) = (Number::Int(0).cast(scalar), Number::Int(1).cast(scalar));
    let cell = |index: usize| match (form, &arguments[0].ty) {
        (Form::Matrix { rows, .. }, &Type::Numeric(_, from))
            if arguments.len() == 1 && !matches!(from, Form::Vector(_)) =>
        {
            let (column, row) = (index / usize::from(rows), index % usize::from(rows));
            match from {
                Form::Matrix { columns, rows } if column < columns.into() && row < rows.into() => {
                    numbers.get(column * usize::from(rows) + row).copied()
                }
                _ if column != row => Some(zero),
                Form::Scalar => numbers.first().copied(),
                _ => Some(one),
            }
        }
        _ => numbers.get(if numbers.len() == 1 { 0 } else { index }).copied(),
    };
    (0..form.components()).map(cell).collect()
}

fn on_floats(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("abs", [x]) => x.abs(),
        ("sign", [x]) => f64::from(i8::from(*x > 0.0) - i8::from(*x < 0.0)),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("trunc", [x]) => x.trunc(),
        ("round", [x]) => (x + 0.5).floor(),
        ("roundEven", [x]) => x.round_ties_even(),
        ("fract", [x]) => x - x.floor(),
        ("sqrt", [x]) => x.sqrt(),
        ("inversesqrt", [x]) => x.sqrt().recip(),
        ("exp", [x]) => x.exp(),
        ("exp2", [x]) => x.exp2(),
        ("log", [x]) => x.ln(),
        ("log2", [x]) => x.log2(),
        ("sin", [x]) => x.sin(),
        ("cos", [x]) => x.cos(),
        ("tan", [x]) => x.tan(),
        ("asin", [x]) => x.asin(),
        ("acos", [x]) => x.acos(),
        ("atan", [x]) => x.atan(),
        ("atan", [y, x]) => y.atan2(*x),
        ("radians", [x]) => x.to_radians(),
        ("degrees", [x]) => x.to_degrees(),
        ("pow", [x, y]) => x.powf(*y),
        ("mod", [x, y]) => x - y * (x / y).floor(),
        ("min", [x, y]) => x.min(*y),
        ("max", [x, y]) => x.max(*y),
        ("clamp", [x, low, high]) => x.max(*low).min(*high),
        ("step", [edge, x]) => f64::from(x >= edge),
        ("mix", [x, y, a]) => x * (1.0 - a) + y * a,
        _ => return None,
    })
}

/// `arguments` have their parameters' types.
pub(super) fn built_in(name: &str, arguments: &[Value], result: &Type) -> Option<Value> {
    let &Type::Numeric(scalar, form) = result else { return None };
    let dot = |a: &Value, b: &Value| a.iter().zip(b.iter()).map(|(a, b)| a.as_float() * b.as_float()).sum::<f64>();
    match (name, arguments) {
        ("dot", [a, b]) => return Some([Number::Float(dot(a, b))].into()),
        ("length", [a]) => return Some([Number::Float(dot(a, a).sqrt())].into()),
        // A float does not hold every integer of 64 bits.
        _ if scalar.is_integer() && scalar.bits() == 64 => return None,
        _ => {}
    }
    let at = |index: usize| {
        let operands: Option<Vec<_>> =
            arguments.iter().map(|value| Some(component(value, index)?.as_float())).collect();
        Some(Number::Float(on_floats(name, &operands?)?).cast(scalar))
    };
    (0..form.components()).map(at).collect()
}
