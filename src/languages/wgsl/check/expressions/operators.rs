//! Unary and binary operators.

use rowan::TextRange;

use super::super::checker::Checker;
use super::{Operand, Part, Phase};
use crate::languages::wgsl::consts::{self, Value};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::BinaryOperator::{self, *};
use crate::languages::wgsl::syntax::ast::{ExprId, UnaryOperator};
use crate::languages::wgsl::types::{AddressSpace, Scalar, Type};

impl Checker<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, id: ExprId, range: TextRange) -> Operand {
        let operand = self.expression(id);
        let is_defined: fn(Scalar) -> bool = match operator {
            _ if operand.ty.is_unknown() => return Operand::default(),
            UnaryOperator::AddressOf => return self.address_of(operand, id, range),
            UnaryOperator::Dereference if matches!(operand.ty, Type::Pointer(_)) => return operand.dereferenced(),
            UnaryOperator::Dereference => {
                return self.fail(
                    INVALID_OPERANDS,
                    range,
                    format!("`*` needs a pointer, but this is `{}`", operand.ty),
                );
            }
            UnaryOperator::Negate => Scalar::is_signed,
            UnaryOperator::Not => |scalar| scalar == Scalar::Bool,
            UnaryOperator::Complement => Scalar::is_integer,
        };
        let operand = self.load(operand);
        let Some((_, scalar)) = operand.ty.components().filter(|&(_, scalar)| is_defined(scalar)) else {
            return self.fail(
                INVALID_OPERANDS,
                range,
                format!("`{}` is not defined for `{}`", operator.symbol(), operand.ty),
            );
        };
        let value = operand.value.and_then(|value| self.evaluated(consts::unary(operator, &value, scalar), range));
        Operand::new(operand.ty, operand.phase, value)
    }

    fn address_of(&mut self, operand: Operand, id: ExprId, range: TextRange) -> Operand {
        let reason = match operand.view {
            None => "it is not a `var`, or a part of one",
            Some(view) if view.space == AddressSpace::Handle => "textures and samplers are passed as they are",
            Some(view) if view.part != Part::Addressable => "it is a part of a vector",
            Some(view) => {
                return Operand {
                    root: operand.root,
                    ..Operand::runtime(Type::pointer(view.space, operand.ty, view.access))
                };
            }
        };
        let subject = self.quoted(id).unwrap_or_else(|| "this".into());
        let diagnostic = self.diagnostic(INVALID_ADDRESS, range, format!("{subject} has no address: {reason}"));
        self.report(if operand.view.is_none() { self.offer_var(diagnostic, id) } else { diagnostic });
        Operand::default()
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        left_id: ExprId,
        right_id: ExprId,
        range: TextRange,
    ) -> Operand {
        let left = self.value(left_id);
        let is_decided = matches!(
            (operator, &left.value),
            (LogicalAnd, Some(Value::Bool(false))) | (LogicalOr, Some(Value::Bool(true)))
        );
        // A constant that depends on flags or on the host may decide it too.
        let may_be_decided =
            matches!(operator, LogicalAnd | LogicalOr) && left.phase == Phase::Const && left.value.is_none();
        let was_skipped = self.is_skipped;
        self.is_skipped |= is_decided || may_be_decided;
        let right = self.value(right_id);
        self.is_skipped = was_skipped;
        if is_decided && right.ty.converts_to(&Type::BOOL) {
            return left;
        }
        self.operate(operator, (left, left_id), (right, right_id), range)
    }

    /// Both operands are loaded.
    pub(in super::super) fn operate(
        &mut self,
        operator: BinaryOperator,
        (left, left_id): (Operand, ExprId),
        (right, right_id): (Operand, ExprId),
        range: TextRange,
    ) -> Operand {
        if left.ty.is_unknown() || right.ty.is_unknown() {
            return Operand::default();
        }
        let phase = left.phase.max(right.phase);
        let is_shift = matches!(operator, ShiftLeft | ShiftRight);
        let scalar = match (left.ty.leaf(), right.ty.leaf()) {
            (Some(left), Some(right)) if is_shift => right.converts_to(Scalar::U32).then_some(left),
            (Some(left), Some(right)) => left.common(right),
            _ => None,
        };
        let scalar = scalar.map(|scalar| if phase == Phase::Const { scalar } else { scalar.concrete() });
        let Some((scalar, ty)) = scalar.and_then(|it| Some((it, result_of(operator, &left.ty, &right.ty, it)?))) else {
            self.report_operands(operator, (&left.ty, left_id), (&right.ty, right_id), range);
            return Operand::default();
        };
        let targets = [left.ty.with_leaf(scalar), right.ty.with_leaf(if is_shift { Scalar::U32 } else { scalar })];
        let left = self.materialize(left, &targets[0], left_id);
        let right = self.materialize(right, &targets[1], right_id);
        let value = right.value.as_ref().and_then(|constant| {
            self.evaluated(consts::check_right_operand(operator, scalar, constant), range)?;
            self.evaluated(
                consts::binary(operator, (left.value.as_ref()?, &left.ty), (constant, &right.ty), scalar),
                range,
            )
        });
        Operand::new(ty, phase, value)
    }

    fn report_operands(
        &mut self,
        operator: BinaryOperator,
        left: (&Type, ExprId),
        right: (&Type, ExprId),
        range: TextRange,
    ) {
        let message = format!("`{}` is not defined for `{}` and `{}`", operator.symbol(), left.0, right.0);
        let diagnostic = self.diagnostic(INVALID_OPERANDS, range, message);
        // Converting towards the float loses least.
        let is_shift = matches!(operator, ShiftLeft | ShiftRight);
        let keeps_right =
            !is_shift && right.0.leaf().is_some_and(Scalar::is_float) && !left.0.leaf().is_some_and(Scalar::is_float);
        let (kept, changed) = if keeps_right { (right, left) } else { (left, right) };
        let scalar =
            kept.0.leaf().map(Scalar::concrete).filter(|&it| result_of(operator, left.0, right.0, it).is_some());
        self.report(match scalar {
            Some(scalar) => {
                let target = changed.0.with_leaf(if is_shift { Scalar::U32 } else { scalar });
                self.offer_conversion(diagnostic, changed.0, &target, changed.1)
            }
            None => diagnostic,
        });
    }
}

/// The type of the result, if the operator takes operands of these shapes that are made of `scalar`.
fn result_of(operator: BinaryOperator, left: &Type, right: &Type, scalar: Scalar) -> Option<Type> {
    let (Some((left_width, _)), Some((right_width, _))) = (left.components(), right.components()) else {
        return matrix_result_of(operator, left, right, scalar);
    };
    let is_alike = left_width == right_width;
    let (is_defined, result) = match operator {
        Add | Subtract | Multiply | Divide | Remainder => {
            (scalar.is_numeric() && (is_alike || left_width == 1 || right_width == 1), scalar)
        }
        And | Or => (is_alike && !scalar.is_float(), scalar),
        Xor | ShiftLeft | ShiftRight => (is_alike && scalar.is_integer(), scalar),
        LogicalAnd | LogicalOr => (is_alike && left_width == 1 && scalar == Scalar::Bool, scalar),
        Equal | NotEqual => (is_alike, Scalar::Bool),
        Less | LessEqual | Greater | GreaterEqual => (is_alike && scalar.is_numeric(), Scalar::Bool),
    };
    is_defined.then(|| Type::of_width(left_width.max(right_width), result))
}

fn matrix_result_of(operator: BinaryOperator, left: &Type, right: &Type, scalar: Scalar) -> Option<Type> {
    use Type::{Matrix, Vector};
    match (operator, left, right) {
        _ if !scalar.is_float() => None,
        (Add | Subtract, Matrix { .. }, Matrix { .. }) => {
            Some(left.with_leaf(scalar)).filter(|it| *it == right.with_leaf(scalar))
        }
        (Multiply, matrix @ Matrix { .. }, Type::Scalar(_)) | (Multiply, Type::Scalar(_), matrix @ Matrix { .. }) => {
            Some(matrix.with_leaf(scalar))
        }
        (Multiply, &Matrix { columns, rows, .. }, &Vector(width, _)) => {
            (width == columns).then_some(Vector(rows, scalar))
        }
        (Multiply, &Vector(width, _), &Matrix { columns, rows, .. }) => {
            (width == rows).then_some(Vector(columns, scalar))
        }
        (Multiply, &Matrix { columns: inner, rows, .. }, &Matrix { columns, rows: its_rows, .. }) => {
            (inner == its_rows).then_some(Matrix { columns, rows, scalar })
        }
        _ => None,
    }
}
