//! Operators, assignments and conditions.

use super::lookup::{Overloads, Wanted};
use super::{Checker, Operand, Place};
use crate::languages::c_family::{BinaryOp, Diagnostic, Loc, Name, Symbol};
use crate::languages::hlsl::rules::*;
use crate::languages::hlsl::syntax::ast::{Expr, UnaryOp};
use crate::languages::hlsl::types::{Form, Numeric, Scalar, Type, Value};

impl Checker<'_> {
    pub(super) fn require_writable(&mut self, operand: &Operand, target: &Expr) {
        self.note_write(target);
        let why = match operand.place {
            _ if operand.is_writable() => return,
            Place::ReadOnly(why) => why,
            _ => "is no variable",
        };
        self.error(NOT_MUTABLE, target.loc, format!("this cannot be written to: it {why}"));
    }

    pub(super) fn unary(&mut self, operator: UnaryOp, inner: &Expr, loc: Loc) -> Operand {
        let operand = self.expression(inner);
        let is_step = matches!(operator, UnaryOp::Step | UnaryOp::PostStep);
        if is_step {
            self.require_writable(&operand, inner);
        }
        let Some(Numeric { scalar, form, .. }) = self.as_number(&operand.ty) else {
            if !operand.ty.is_known() || self.has_operators(&operand.ty) {
                return Operand::new(operand.ty.vaguer(&Type::Unknown));
            }
            let message = format!("this operator does not apply to `{}`", self.type_name(&operand.ty));
            return Operand::new(self.error(INVALID_OPERATION, loc, message));
        };
        if (operator == UnaryOp::Complement && scalar.is_float()) || (is_step && scalar == Scalar::Bool) {
            let message = format!("this operator does not apply to `{}`", self.type_name(&operand.ty));
            return Operand::new(self.error(INVALID_OPERATION, loc, message));
        }
        let ty = Type::numeric(if operator == UnaryOp::Not { Scalar::Bool } else { promoted(scalar) }, form);
        let value = match (operator, operand.value) {
            (UnaryOp::Step, _) => return Operand { value: Value::Runtime, ..operand },
            (UnaryOp::Plus, value) => value,
            (UnaryOp::Negate, Value::Int(value)) => Value::Int(value.wrapping_neg()),
            (UnaryOp::Negate, Value::Float(value)) => Value::Float(-value),
            (UnaryOp::Complement, Value::Int(value)) => Value::Int(!value),
            (UnaryOp::Not, value) if let Some(truth) = value.truth() => Value::Int((!truth).into()),
            (_, value) => value.derived(),
        };
        Operand::constant(ty.clone(), value.converted(&ty))
    }

    fn has_operators(&self, ty: &Type) -> bool {
        let Type::Struct(item) = ty else { return false };
        let decl = self.decl(item.decl);
        decl.is_open || decl.children.iter().any(|&member| self.decl(member).name.text.starts_with("operator"))
    }

    /// `None` if the struct has no such operator.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        object: &Operand,
        arguments: &[(Operand, &Expr)],
        loc: Loc,
    ) -> Option<Operand> {
        let Type::Struct(item) = &object.ty else { return None };
        let text = Symbol::new(format!("operator{spelling}"));
        let found = self.lookup_in(item, &text, Wanted::Anything);
        if found.items.is_empty() {
            return found.is_partial.then(|| Operand::new(Type::Unknown));
        }
        let overloads = Overloads { functions: found.items, is_partial: found.is_partial, ..Overloads::default() };
        // The operator is spelt nowhere, so the editor is told of no name.
        let facts = self.facts.take();
        let result = self.call_overloads(&overloads, &Name { text, loc }, None, arguments, loc, loc);
        self.facts = facts;
        Some(result)
    }

    pub(super) fn binary(&mut self, operator: BinaryOp, [left, right]: &[Expr; 2], loc: Loc) -> Operand {
        let first = self.expression(left);
        let is_logical = matches!(operator, BinaryOp::And | BinaryOp::Or);
        let is_settled = is_logical && first.value.truth() == Some(operator == BinaryOp::Or);
        let second = self.unless_dead(is_settled, |checker| checker.expression(right));
        if operator == BinaryOp::Comma {
            return Operand { value: second.value.derived(), ..second };
        }
        if matches!(first.ty, Type::Struct(_))
            && let Some(result) = self.overloaded_operator(operator.spelling(), &first, &[(second.clone(), right)], loc)
        {
            return result;
        }
        let result = self.operate(operator, &first, &second, loc);
        if is_logical && self.options.is_2021() && result.ty.as_numeric().is_some_and(|it| it.form.count() > 1) {
            let name = if operator == BinaryOp::And { "and" } else { "or" };
            let message = format!("since HLSL 2021, `{}` takes only scalars", operator.spelling());
            self.report(Diagnostic::new(INVALID_OPERATION, loc, message).help(format!("call `{name}`")));
        }
        if is_settled && result.ty == Type::BOOL {
            Operand::constant(result.ty, first.value.converted(&Type::BOOL))
        } else {
            result
        }
    }

    pub(super) fn unless_dead<T>(&mut self, is_dead: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_dead = self.is_dead;
        self.is_dead |= is_dead;
        let result = work(self);
        self.is_dead = was_dead;
        result
    }

    fn operate(&mut self, operator: BinaryOp, first: &Operand, second: &Operand, loc: Loc) -> Operand {
        use BinaryOp::*;
        if !first.ty.is_known() || !second.ty.is_known() {
            return Operand::new(first.ty.vaguer(&second.ty));
        }
        let numbers = self.as_number(&first.ty).zip(self.as_number(&second.ty));

        let suits = |(left, right): &(Numeric, Numeric)| match operator {
            _ if is_bitwise(operator) => !left.scalar.is_float() && !right.scalar.is_float(),
            Divide | Remainder if matches!(left.scalar.common(right.scalar), Scalar::Min16Int | Scalar::Min12Int) => {
                self.options.has_16_bit_types != Some(false)
            }
            Remainder => left.scalar != Scalar::Double && right.scalar != Scalar::Double,
            _ => true,
        };
        let Some(((left, right), form)) =
            numbers.filter(suits).and_then(|(left, right)| Some(((left, right), left.form.common(right.form)?)))
        else {
            let converts = |ty: &Type| matches!(ty, Type::Struct(item) if self.has_conversion_operator(item));
            if converts(&first.ty) || converts(&second.ty) {
                return Operand::new(Type::Unknown);
            }
            let (left, right) = (self.type_name(&first.ty), self.type_name(&second.ty));
            let message = format!("`{}` does not apply to `{left}` and `{right}`", operator.spelling());
            return Operand::new(self.error(INVALID_OPERATION, loc, message));
        };
        if let Some(wider) = [left, right].iter().find(|it| it.form.count() > form.count()) {
            self.warn_of_truncation(&Type::Numeric(*wider), &Type::numeric(wider.scalar, form), loc);
        }
        let scalar = match operator {
            ShiftLeft | ShiftRight if left.scalar == Scalar::LiteralInt && !right.scalar.is_literal() => Scalar::Int,
            ShiftLeft | ShiftRight => promoted(left.scalar),
            _ => promoted(left.scalar.common(right.scalar)),
        };
        let is_test = matches!(operator, And | Or | Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual);
        let ty = Type::numeric(if is_test { Scalar::Bool } else { scalar }, form);
        let value = fold(operator, scalar, first.value, second.value).converted(&ty);
        // Unlike C++, DXC keeps an enum that both operands have.
        let keeps_enum =
            !is_test && first.ty == second.ty && matches!(&first.ty, Type::Enum(item) if !self.is_scoped(item));
        let ty = if keeps_enum { first.ty.clone() } else { ty };
        Operand::constant(ty, value)
    }

    pub(super) fn assignment(&mut self, operator: Option<BinaryOp>, [left, right]: &[Expr; 2], loc: Loc) -> Operand {
        let (target, source) = (self.expression(left), self.expression(right));
        self.require_writable(&target, left);
        self.require_readable(right);
        match operator {
            Some(_) if matches!(target.ty, Type::Struct(_)) && self.has_operators(&target.ty) => {}
            Some(operator)
                if target.ty.as_numeric().is_some_and(|it| it.scalar == Scalar::Bool)
                    && !matches!(operator, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor)
                    && self.options.engine.is_none() =>
            {
                self.error(INVALID_OPERATION, loc, format!("`{}=` does not apply to a `bool`", operator.spelling()));
            }
            Some(operator) => {
                let diagnostics = self.diagnostics.len();
                let result = self.operate(operator, &target, &source, loc);
                if result.ty.is_known() && self.diagnostics.len() == diagnostics && target.ty.as_numeric().is_some() {
                    self.convert(&result, &target.ty, right.loc);
                } else if result
                    .ty
                    .as_numeric()
                    .zip(target.ty.as_numeric())
                    .is_some_and(|(it, to)| !it.form.converts_to(to.form))
                {
                    self.diagnostics.truncate(diagnostics);
                    self.convert(&source, &target.ty, right.loc);
                }
            }
            None => self.convert(&source, &target.ty, right.loc),
        }
        Operand { value: Value::Runtime, ..target }
    }

    pub(super) fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3], loc: Loc) -> Operand {
        let test = self.expression(condition);
        let truth = test.value.truth();
        let first = self.unless_dead(truth == Some(false), |checker| checker.expression(then));
        let second = self.unless_dead(truth == Some(true), |checker| checker.expression(otherwise));
        if let Some(vague) = [&test, &first, &second].iter().find(|operand| !operand.ty.is_known()) {
            return Operand::new(vague.ty.clone());
        }
        let Some(Numeric { form: test_form, .. }) = self.as_number(&test.ty) else {
            self.require_condition(&test, condition.loc);
            return Operand::new(Type::Unknown);
        };
        if test_form.count() > 1 && self.options.is_2021() {
            let message = "since HLSL 2021, the condition of `?:` must be a scalar";
            self.report(Diagnostic::new(INVALID_OPERATION, condition.loc, message).help("call `select`"));
        }
        let ty = match self.as_number(&first.ty).zip(self.as_number(&second.ty)) {
            _ if first.ty == second.ty && test_form.count() == 1 => Some(first.ty.clone()),
            Some((left, right)) => {
                let form = left
                    .form
                    .common(right.form)
                    .and_then(|form| if test_form.count() == 1 { Some(form) } else { form.common(test_form) });
                form.map(|form| Type::numeric(left.scalar.common(right.scalar), form))
            }
            None if self.cost(&second.ty, &first.ty).is_some() => Some(first.ty.clone()),
            None => self.cost(&first.ty, &second.ty).map(|_| second.ty.clone()),
        };
        let Some(ty) = ty else {
            let message = format!(
                "`?:` cannot choose between `{}` and `{}`",
                self.type_name(&first.ty),
                self.type_name(&second.ty)
            );
            return Operand::new(self.error(INVALID_OPERATION, loc, message));
        };
        let value =
            truth.map_or(test.value.derived(), |truth| if truth { first.value } else { second.value }).converted(&ty);
        let place = if first.is_writable() && second.is_writable() { Place::Shared } else { Place::Temporary };
        Operand { ty, value, place, origin: None }
    }

    pub(super) fn require_condition(&mut self, operand: &Operand, loc: Loc) {
        let is_scalar = self.as_number(&operand.ty).is_some_and(|number| number.form.count() == 1);
        // FXC, which engines still use, takes a vector's first component.
        let is_excused =
            self.has_operators(&operand.ty) || (self.options.engine.is_some() && operand.ty.as_numeric().is_some());
        if operand.ty.is_known() && !is_scalar && !is_excused {
            let message = format!("a condition must be a scalar, and this is `{}`", self.type_name(&operand.ty));
            let diagnostic = Diagnostic::new(INVALID_OPERATION, loc, message);
            let is_vector = matches!(operand.ty, Type::Numeric(Numeric { form: Form::Vector(_), .. }));
            self.report(if is_vector { diagnostic.help("call `any` or `all`") } else { diagnostic });
        }
    }
}

fn is_bitwise(operator: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(operator, ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor)
}

fn promoted(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::Bool => Scalar::Int,
        Scalar::PackedInt8 | Scalar::PackedUint8 => Scalar::Uint,
        other => other,
    }
}

fn fold(operator: BinaryOp, scalar: Scalar, left: Value, right: Value) -> Value {
    use BinaryOp::*;
    if let (Value::Int(left), Value::Int(right), false) = (left, right, scalar.is_float()) {
        let width = scalar.width();
        // A shift counts modulo the width.
        let right = if matches!(operator, ShiftLeft | ShiftRight) { right & i64::from(width.bits - 1) } else { right };
        return width.fold(operator, left, right).map_or(Value::Unknown, Value::Int);
    }
    let Some((left, right)) = left.float().zip(right.float()) else {
        return if left == Value::Runtime || (right == Value::Runtime && !matches!(operator, And | Or)) {
            Value::Runtime
        } else {
            Value::Unknown
        };
    };
    let test = |holds: bool| Value::Int(holds.into());
    match operator {
        Add => Value::Float(left + right),
        Subtract => Value::Float(left - right),
        Multiply => Value::Float(left * right),
        Divide => Value::Float(left / right),
        Less => test(left < right),
        LessEqual => test(left <= right),
        Greater => test(left > right),
        GreaterEqual => test(left >= right),
        Equal => test(left == right),
        NotEqual => test(left != right),
        _ => Value::Unknown,
    }
}
