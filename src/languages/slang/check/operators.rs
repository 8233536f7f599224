//! Operators: the built-in ones over numbers and pointers, then those that are declared.

use super::operand::{Overloads, Place, Value};
use super::overloads::Choice;
use super::{Checker, Diagnostic, rules};
use crate::base::diagnostic::Severity;
use crate::languages::c_family::{BinaryOp, Loc, Name, Symbol};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::syntax::ast::{ExprId, ExprKind, UnaryOp};
use crate::languages::slang::types::{Gap, Kind, Scalar, Ty};

fn is_bitwise(op: BinaryOp) -> bool {
    use BinaryOp::{BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight};
    matches!(op, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight)
}

fn gives_bool(op: BinaryOp) -> bool {
    use BinaryOp::{And, Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual, Or};
    matches!(op, And | Or | Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

fn is_float(ty: &Ty) -> bool {
    ty.element().as_scalar().is_some_and(Scalar::is_float)
}

impl Checker<'_> {
    /// The type as the built-in operators see it, if they apply to it.
    fn as_number(&self, ty: &Ty) -> Option<Ty> {
        if ty.is_numeric() {
            return Some(ty.clone());
        }
        let plain = self.model.enum_tag(ty).or_else(|| self.model.dereferenced(ty)).unwrap_or(ty.clone());
        (plain.is_numeric() || self.is_scalar(&plain)).then_some(plain)
    }

    /// The type that both operands convert to.
    fn operand_type(&self, left: &Ty, right: &Ty) -> Option<Ty> {
        let (left, right) = (self.as_number(left)?, self.as_number(right)?);
        left.join(&right).or_else(|| {
            let is_single = |ty: &Ty| matches!(ty.kind(), Kind::Vector(_, count) if count.as_int() == Some(1));
            let [left, right] = [left, right].map(|ty| if is_single(&ty) { ty.element().clone() } else { ty });
            let element = if left.element().is_abstract() { left.element() } else { right.element() };
            let has_shape = [&left, &right].into_iter().any(|ty| ty.element() != ty);
            left.join(&right)
                .or_else(|| left.with_element(element).join(&right.with_element(element)).filter(|_| has_shape))
        })
    }

    pub(super) fn binary(&mut self, expr: ExprId, op: BinaryOp, loc: Loc, operands: &[Value; 2]) -> Value {
        let [left, right] = operands;
        if op == BinaryOp::Comma {
            return Value { expr, is_literal: false, ..right.clone() };
        }
        if let Some(silent) = [&left.ty, &right.ty].into_iter().find(|ty| ty.is_silent()) {
            return Value::new(expr, silent.clone());
        }
        if !(left.ty.is_numeric() && right.ty.is_numeric())
            && let Some(value) = self.declared_operator(expr, op.spelling(), loc, operands)
        {
            return value;
        }
        let is_matrix = |value: &Value| matches!(value.ty.kind(), Kind::Matrix(..));
        if self.uses_glsl() && (gives_bool(op) || is_matrix(left) || is_matrix(right)) {
            return Value::new(expr, Ty::unknown(Gap::Glsl));
        }
        self.built_in_binary(expr, op, loc, operands)
            .or_else(|| self.declared_operator(expr, op.spelling(), loc, operands))
            .unwrap_or_else(|| Value::new(expr, self.no_operator(op.spelling(), loc, operands)))
    }

    fn built_in_binary(&mut self, expr: ExprId, op: BinaryOp, loc: Loc, [left, right]: &[Value; 2]) -> Option<Value> {
        let boolean = Ty::scalar(Scalar::Bool);
        let Some(mut common) = self.operand_type(&left.ty, &right.ty) else {
            return self.other_binary(op, left, right).map(|ty| Value::new(expr, ty));
        };
        if is_bitwise(op) && is_float(&common) {
            return None;
        }
        if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
            common = common.with_element(self.as_number(&left.ty)?.element());
        }
        if *common.element() == boolean
            && !gives_bool(op)
            && !matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor)
        {
            common = common.with_element(&Ty::scalar(Scalar::Int));
        }
        let ty = match () {
            // Whether a generic vector compares as a whole depends on its constraints.
            () if gives_bool(op) && common.is_numeric() && common.element().is_abstract() => {
                Ty::unknown(Gap::Ambiguity)
            }
            () if gives_bool(op) => common.with_element(&boolean),
            () if is_bitwise(op) && left.ty == right.ty && left.ty.def().is_some_and(|def| self.model.is_enum(def)) => {
                left.ty.clone()
            }
            () => common.clone(),
        };
        let constant = match common.as_scalar().map(|scalar| left.constant.binary(op, &right.constant, scalar)) {
            Some(Ok(constant)) => constant,
            Some(Err(_)) => Constant::Deferred(self.division_by_zero(loc)),
            None => left.constant.mixed_with(&right.constant),
        };
        Some(Value::new(expr, ty).worth(constant))
    }

    /// A branch that never runs may divide by zero, so in a body it is only a warning.
    fn division_by_zero(&mut self, loc: Loc) -> Ty {
        let error = Diagnostic::new(rules::NEEDS_CONSTANT, loc, "this divides by zero").compiler_code("E30002");
        self.report(if self.frame.is_running { error.severity(Severity::Warning) } else { error });
        Ty::error()
    }

    /// Pointers, optionals, and shifts of generic integers.
    fn other_binary(&mut self, op: BinaryOp, left: &Value, right: &Value) -> Option<Ty> {
        let boolean = Ty::scalar(Scalar::Bool);
        let is_pointer = |value: &Value| matches!(value.ty.kind(), Kind::Pointer(..) | Kind::NullLiteral);
        let is_blank = |value: &Value| matches!(value.ty.kind(), Kind::NoneLiteral | Kind::NullLiteral);
        match op {
            BinaryOp::Equal | BinaryOp::NotEqual if is_blank(left) || is_blank(right) => Some(boolean),
            BinaryOp::And | BinaryOp::Or => self.cost(left, &boolean).and(self.cost(right, &boolean)).map(|_| boolean),
            _ if gives_bool(op) => {
                let is_comparable = |value: &Value| {
                    is_pointer(value) || value.ty.def().is_none_or(|def| def.is_library() || self.model.is_enum(def))
                };
                ((is_pointer(left) || is_pointer(right)) && is_comparable(left) && is_comparable(right))
                    .then_some(boolean)
            }
            BinaryOp::Add | BinaryOp::Subtract if is_pointer(left) && self.is_scalar(&right.ty) => {
                Some(left.ty.clone())
            }
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor if is_pointer(left) || is_pointer(right) => {
                Some(boolean)
            }
            BinaryOp::Add if is_pointer(right) && self.is_scalar(&left.ty) => Some(right.ty.clone()),
            BinaryOp::Subtract if is_pointer(left) && is_pointer(right) => Some(Ty::scalar(Scalar::Int64)),
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => [&left, &right]
                .into_iter()
                .find(|value| {
                    value.ty.is_abstract()
                        && ["ILogical", "__BuiltinIntegerType"]
                            .iter()
                            .any(|name| self.model.implements(&value.ty, name))
                })
                .map(|_| left.ty.clone()),
            _ => None,
        }
    }

    /// An operator that the first operand's type declares as a member, or one that is in scope as a function.
    fn declared_operator(&mut self, expr: ExprId, spelling: &str, loc: Loc, operands: &[Value]) -> Option<Value> {
        let name = Name { text: Symbol::new(spelling), loc };
        let own = self.members_named(&operands[0].ty, &name.text).members;
        let mut free = self.model.lookup(self.scope, &name.text, false).members;
        // The library's operators on interfaces would take numbers and enums too, and give other types.
        if operands.iter().all(|operand| self.as_number(&operand.ty).is_some()) {
            free.retain(|member| !member.def.is_library());
        }
        let statics = own.iter().filter(|member| !self.model.is_instance_member(member.def)).cloned();
        free.extend(statics);
        for (members, receiver, arguments) in [(own, Some(operands[0].clone()), &operands[1..]), (free, None, operands)]
        {
            let overloads = Overloads { name: name.clone(), members, receiver, written: None, is_open: false };
            match self.choose(&overloads, arguments) {
                Choice::None(_) => {}
                choice => return Some(self.finish_call(expr, None, &overloads, arguments, choice)),
            }
        }
        None
    }

    fn no_operator(&mut self, spelling: &str, loc: Loc, operands: &[Value]) -> Ty {
        let model = self.model;
        let is_unsure = |operand: &Value| {
            let ty = &operand.ty;
            ty.is_vague() || self.is_loosely_constrained(ty) || (!ty.is_numeric() && model.hierarchy(ty).is_open)
        };
        if operands.iter().any(is_unsure) || self.uses_glsl() {
            return Ty::unknown(Gap::Library);
        }
        if model.may_lack_names(self.scope.def) && !operands.iter().all(|operand| operand.ty.is_numeric()) {
            return Ty::error();
        }
        let types: Vec<_> = operands.iter().map(|operand| format!("`{}`", self.show(&operand.ty))).collect();
        let error = Diagnostic::new(
            rules::INVALID_OPERATION,
            loc,
            format!("`{spelling}` does not apply to {}", types.join(" and ")),
        );
        let has = |test: fn(&Kind) -> bool| operands.iter().any(|operand| test(operand.ty.kind()));
        let is_product = spelling == "*"
            && has(|kind| matches!(kind, Kind::Matrix(..)))
            && has(|kind| matches!(kind, Kind::Vector(..)));
        self.report(if is_product {
            error.help("`*` works component by component: for a product, call `mul`")
        } else {
            error
        });
        Ty::error()
    }

    pub(super) fn unary(&mut self, expr: ExprId, op: UnaryOp, operand: &Value) -> Value {
        let loc = self.loc(expr);
        if operand.ty.is_silent() {
            return Value::new(expr, operand.ty.clone());
        }
        if op == UnaryOp::AddressOf {
            if operand.place == Place::Temporary
                && matches!(self.ast[operand.expr].kind, ExprKind::Literal(_) | ExprKind::Binary { .. })
            {
                self.error(rules::NOT_MUTABLE, "E30079", loc, "this is a result, not a variable, so it has no address");
            }
            return Value::new(expr, Ty::pointer(&operand.ty));
        }
        if !operand.ty.is_numeric()
            && let Some(value) = self.declared_operator(expr, op.spelling(), loc, std::slice::from_ref(operand))
        {
            return value;
        }
        let is_pointer = matches!(operand.ty.kind(), Kind::Pointer(..));
        let boolean = Ty::scalar(Scalar::Bool);
        let ty = match (op, self.as_number(&operand.ty)) {
            (UnaryOp::Dereference, _) => match self.pointee(operand) {
                Some(target) => return Value { expr, ..target },
                None => None,
            },
            (UnaryOp::Not, number) => {
                number.or(is_pointer.then_some(boolean.clone())).map(|ty| ty.with_element(&boolean))
            }
            (UnaryOp::BitNot, Some(number)) if is_float(&number) => None,
            (UnaryOp::BitNot, Some(_)) => Some(operand.ty.clone()),
            (UnaryOp::Plus | UnaryOp::Negate | UnaryOp::BitNot, number) => number,
            (_, number)
                if is_pointer
                    || number.as_ref().is_some_and(|ty| *ty.element() != boolean && operand.ty.def().is_none()) =>
            {
                self.require_mutable(operand, "E30047", loc, || format!("`{}` writes to its operand", op.spelling()));
                let value = Value::new(expr, operand.ty.clone());
                return if matches!(op, UnaryOp::PreIncrement | UnaryOp::PreDecrement) {
                    value.at(Place::Mutable)
                } else {
                    value
                };
            }
            _ => None,
        };
        let Some(ty) = ty else {
            return Value::new(expr, self.no_operator(op.spelling(), loc, std::slice::from_ref(operand)));
        };
        let scalar = self.as_number(&operand.ty).as_ref().and_then(Ty::as_scalar);
        let constant = scalar.map_or(operand.constant.obscured(), |scalar| operand.constant.unary(op, scalar));
        Value { is_literal: operand.is_literal && op == UnaryOp::Negate, ..Value::new(expr, ty).worth(constant) }
    }

    pub(super) fn assign(
        &mut self,
        expr: ExprId,
        op: Option<BinaryOp>,
        loc: Loc,
        target: &Value,
        value: &Value,
    ) -> Value {
        let result = Value::new(expr, target.ty.clone()).at(Place::Mutable);
        let Some(op) = op else {
            if self.model.library_name(&target.ty) == Some("Atomic") {
                return result;
            }
            if self.require_mutable(target, "E30011", self.loc(target.expr), || "this is assigned to".into()) {
                self.coerce(value, &target.ty);
            }
            return result;
        };
        if !(target.ty.is_numeric() && value.ty.is_numeric()) {
            if target.ty.is_silent() || (value.ty.is_silent() && !target.ty.is_numeric()) {
                self.note_written(target.expr);
                return result;
            }
            if let Some(declared) =
                self.declared_operator(expr, &format!("{}=", op.spelling()), loc, &[target.clone(), value.clone()])
            {
                return declared;
            }
        }
        if self
            .require_mutable(target, "E30047", self.loc(target.expr), || format!("`{}=` writes to this", op.spelling()))
        {
            self.updates(target);
            let combined = self.binary(expr, op, loc, &[target.clone(), value.clone()]);
            if self.model.enum_tag(&target.ty).is_none() && self.cost(&combined, &target.ty).is_none() {
                self.mismatch(value, &target.ty, "");
            }
        }
        result
    }

    pub(super) fn conditional(&mut self, expr: ExprId, [condition, then, otherwise]: [Value; 3]) -> Value {
        let is_mask = matches!(condition.ty.kind(), Kind::Vector(..) | Kind::Matrix(..));
        if is_mask {
            self.masked_conditional(self.loc(expr));
        } else {
            self.coerce(&condition, &Ty::scalar(Scalar::Bool));
        }
        let common = self.model.common_type(&then.ty, &otherwise.ty).or_else(|| match () {
            () if self.cost(&otherwise, &then.ty).is_some() => Some(then.ty.clone()),
            () if self.cost(&then, &otherwise.ty).is_some() => Some(otherwise.ty.clone()),
            () => self.operand_type(&then.ty, &otherwise.ty),
        });
        let ty = match &common {
            Some(ty) if matches!(ty.kind(), Kind::List | Kind::NoneLiteral) => Some(Ty::unknown(Gap::Inference)),
            Some(ty) if is_mask && !ty.is_silent() => ty.join(&condition.ty.with_element(ty.element())),
            Some(ty) if condition.ty.is_silent() && ty.as_scalar().is_some() => Some(condition.ty.clone()),
            common => common.clone(),
        };
        let Some(ty) = ty else {
            let operands = if common.is_some() { [condition, then] } else { [then, otherwise] };
            return Value::new(expr, self.no_operator("?:", self.loc(expr), &operands));
        };
        Value::new(expr, ty.clone()).worth(match condition.constant {
            Constant::Int(0) => otherwise.constant.convert(self.as_number(&ty).as_ref().and_then(Ty::as_scalar)),
            Constant::Int(_) => then.constant.convert(self.as_number(&ty).as_ref().and_then(Ty::as_scalar)),
            other => other.obscured(),
        })
    }
}
