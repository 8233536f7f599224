//! Unary and binary operators, and assignment.

use super::{Checker, Gate, Operand, fold, generics, rules};
use crate::languages::c_family::{BinaryOp, Loc};
use crate::languages::glsl::syntax::ast::{Expr, Operator, UnaryOp};
use crate::languages::glsl::types::{Form, Scalar, Type};

const INTEGER_OPERATORS: Gate = Gate("130 300es");
pub(super) const ARRAYS_AS_VALUES: Gate = Gate("120 300es 3DL_array_objects");

/// A scalar goes with anything, and otherwise both have one form.
fn componentwise(left: Form, right: Form) -> Option<Form> {
    match (left, right) {
        (Form::Scalar, form) | (form, Form::Scalar) => Some(form),
        _ => (left == right).then_some(left),
    }
}

fn product(left: Form, right: Form) -> Option<Form> {
    match (left, right) {
        (Form::Vector(count), Form::Matrix { columns, rows }) => (count == rows).then_some(Form::Vector(columns)),
        (Form::Matrix { columns, rows }, Form::Vector(count)) => (count == columns).then_some(Form::Vector(rows)),
        (Form::Matrix { columns: inner, rows }, Form::Matrix { columns, rows: other }) => {
            (inner == other).then_some(Form::Matrix { columns, rows })
        }
        _ => componentwise(left, right),
    }
}

fn is_for_integers(operator: BinaryOp) -> bool {
    use BinaryOp::{BitAnd, BitOr, BitXor, Remainder, ShiftLeft, ShiftRight};
    matches!(operator, Remainder | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor)
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOp, expr: &Expr, loc: Loc) -> Operand {
        let operand = self.value(expr);
        let changes = matches!(operator, UnaryOp::Increment | UnaryOp::Decrement);
        if changes {
            self.check_writable(&operand, expr.loc);
        }
        let (spelling, applies) = match (operator, &operand.ty) {
            _ if operand.ty.is_unjudged() => return Operand::runtime(operand.ty),
            (UnaryOp::Not, ty) => ("!", *ty == Type::BOOL),
            (UnaryOp::Complement, Type::Generic(generic)) => ("~", generic.component.is_integer()),
            (UnaryOp::Complement, ty) => ("~", matches!(ty, Type::Numeric(scalar, _) if scalar.is_integer())),
            (_, ty) => {
                let spelling = match operator {
                    UnaryOp::Plus => "+",
                    UnaryOp::Negate => "-",
                    UnaryOp::Increment => "++",
                    _ => "--",
                };
                let is_number = matches!(ty, Type::Numeric(scalar, _) if *scalar != Scalar::Bool);
                (spelling, is_number || matches!(ty, Type::Generic(_)))
            }
        };
        if !applies {
            return self.fail(
                rules::INVALID_OPERATION,
                loc,
                format!("`{spelling}` does not apply to `{}`", operand.ty),
            );
        }
        self.check_operand(&operand.ty, loc);
        if operator == UnaryOp::Complement {
            self.require(INTEGER_OPERATORS, loc, "`~`");
        }
        match changes {
            true => Operand::runtime(operand.ty),
            false => Operand::of_operation(operand.ty.clone(), &[&operand], || fold::unary(operator, &operand)),
        }
    }

    pub(super) fn binary(&mut self, operator: Operator, left: &Expr, right: &Expr, loc: Loc) -> Operand {
        let (left, right) = (self.value(left), self.value(right));
        let (operator, spelling) = match operator {
            Operator::Binary(BinaryOp::Comma) => return Operand::runtime(right.ty),
            Operator::Binary(operator) => (operator, operator.spelling()),
            Operator::LogicalXor if left.ty.matches(&Type::BOOL) => (BinaryOp::NotEqual, "^^"),
            Operator::LogicalXor => (BinaryOp::Or, "^^"),
        };
        self.operate(operator, spelling, &left, &right, loc)
    }

    fn operate(&mut self, operator: BinaryOp, spelling: &str, left: &Operand, right: &Operand, loc: Loc) -> Operand {
        if let Some(unjudged) = Operand::unjudged([left, right]) {
            return unjudged;
        }
        let Some(ty) = self.result_of(operator, &left.ty, &right.ty) else {
            let message = format!("`{spelling}` does not apply to `{}` and `{}`", left.ty, right.ty);
            return self.fail(rules::INVALID_OPERATION, loc, message);
        };
        if is_for_integers(operator) {
            self.require(INTEGER_OPERATORS, loc, format_args!("`{spelling}`"));
        } else if left.ty.traits().has_array {
            self.require(ARRAYS_AS_VALUES, loc, "comparing arrays");
        } else if let Type::Reference(_) = ty {
            self.require(Gate("EXT_buffer_reference2"), loc, "arithmetic on a buffer reference");
        }
        _ = self.check_operand(&left.ty, loc) && self.check_operand(&right.ty, loc);
        let common = match (&left.ty, &right.ty) {
            (Type::Numeric(left, _), Type::Numeric(right, _)) => self.dialect.conversions.common(*left, *right),
            _ => None,
        };
        Operand::of_operation(ty.clone(), &[left, right], || fold::binary(operator, left, right, common, &ty))
    }

    fn result_of(&self, operator: BinaryOp, left: &Type, right: &Type) -> Option<Type> {
        if matches!(operator, BinaryOp::Equal | BinaryOp::NotEqual) {
            let is_comparable = |ty: &Type| {
                !matches!(ty, Type::Void | Type::Reference(_)) && !ty.traits().has_opaque && !ty.is_unsized()
            };
            return self.common_type(left, right).filter(is_comparable).map(|_| Type::BOOL);
        }
        let (&Type::Numeric(left, left_form), &Type::Numeric(right, right_form)) = (left, right) else {
            return match (operator, left, right) {
                (BinaryOp::Subtract, Type::Reference(_), Type::Reference(_)) => {
                    Some(Type::Numeric(Scalar::Int64, Form::Scalar))
                }
                (BinaryOp::Add | BinaryOp::Subtract, Type::Reference(_), _) if right.is_scalar_integer() => {
                    Some(left.clone())
                }
                (BinaryOp::Add, _, Type::Reference(_)) if left.is_scalar_integer() => Some(right.clone()),
                _ => generics::result_of(operator, left, right),
            };
        };
        let are_scalars = left_form == Form::Scalar && right_form == Form::Scalar;
        let common = self.dialect.conversions.common(left, right).filter(|common| *common != Scalar::Bool);
        match operator {
            BinaryOp::And | BinaryOp::Or => {
                (are_scalars && left == Scalar::Bool && right == left).then_some(Type::BOOL)
            }
            BinaryOp::Less | BinaryOp::LessEqual | BinaryOp::Greater | BinaryOp::GreaterEqual => {
                common.filter(|_| are_scalars).map(|_| Type::BOOL)
            }
            _ if is_for_integers(operator) && !(left.is_integer() && right.is_integer()) => None,
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                (right_form == Form::Scalar || right_form == left_form).then_some(Type::Numeric(left, left_form))
            }
            BinaryOp::Multiply => Some(Type::Numeric(common?, product(left_form, right_form)?)),
            _ => Some(Type::Numeric(common?, componentwise(left_form, right_form)?)),
        }
    }

    pub(super) fn assignment(&mut self, operator: Option<BinaryOp>, target: &Expr, value: &Expr, loc: Loc) -> Operand {
        let (left, right) = (self.expression(target), self.value(value));
        self.check_writable(&left, target.loc);
        if let Some(operator) = operator {
            let result = self.operate(operator, &format!("{}=", operator.spelling()), &left, &right, loc);
            if !result.ty.matches(&left.ty) {
                let message =
                    format!("`{}=` gives `{}` here, which `{}` cannot hold", operator.spelling(), result.ty, left.ty);
                self.error(rules::INCOMPATIBLE_TYPES, loc, message);
            }
        } else if left.ty.is_unsized() && !left.ty.is_unjudged() {
            self.error(rules::INVALID_ARRAY_COUNT, target.loc, "an array without a length cannot be assigned");
        } else if self.check_converts(&right, &left.ty, loc) && left.ty.traits().has_array {
            self.require(ARRAYS_AS_VALUES, loc, "assigning an array");
        }
        if operator.is_none() && !matches!(left.ty, Type::Numeric(..)) {
            self.require_arithmetic(&left.ty, loc, "assigning a whole");
        }
        Operand::runtime(left.ty)
    }
}
