//! Expressions: their types and, where they are constant, their values.

mod access;
mod buffers;
mod builtins;
mod calls;
mod constructors;
mod operand;
mod operators;

pub(super) use operand::{Operand, Part, Phase, View};
use rowan::TextRange;

use super::checker::Checker;
use super::effects::Accesses;
use super::names::Named;
use crate::base::db::Diagnostic;
use crate::base::diagnostic::shared;
use crate::languages::wgsl::builtins::Extension;
use crate::languages::wgsl::consts::{self, Value};
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{ExprId, ExprKind, FloatSuffix, IntSuffix, Literal};
use crate::languages::wgsl::types::{Scalar, Type};

impl Checker<'_> {
    /// A reference stays a reference.
    #[inline]
    pub(super) fn expression(&mut self, id: ExprId) -> Operand {
        // With no type to record, the operand is built where the caller wants it.
        if self.facts.is_none() {
            return self.operand(id);
        }
        let operand = self.operand(id);
        self.record_type(id, &operand.ty);
        operand
    }

    fn operand(&mut self, id: ExprId) -> Operand {
        let (tree, range) = (self.tree, self.range(id));
        match tree[id].kind {
            ExprKind::Literal(literal) => self.literal(literal, range),
            ExprKind::Path(_) => match self.named(id) {
                Named::Value(operand) => operand,
                other => self.wrong_kind(id, &other, "a value"),
            },
            ExprKind::Call { callee, arguments } => {
                self.call(id, callee, &tree[arguments]).result.unwrap_or_else(|| {
                    self.fail(
                        INVALID_CALL,
                        range,
                        format!("{} returns no value", self.quoted(callee).unwrap_or_default()),
                    )
                })
            }
            ExprKind::Parenthesized(inner) => self.expression(inner),
            ExprKind::Unary { operator, operand } => self.unary(operator, operand, range),
            ExprKind::Binary { operator, left, right } => self.binary(operator, left, right, range),
            ExprKind::Index { base, index } => self.index(base, index),
            ExprKind::Member { base, name } => self.member(id, base, tree.name(name)),
            ExprKind::Conditional { ref condition, value } => {
                self.when(condition, |this, _| this.expression(value));
                Operand::default()
            }
            ExprKind::HostValue(name) => match self.scope.host_value(tree.name(name).text) {
                Some(value) => Operand::constant(Type::Scalar(Scalar::AbstractInt), Value::Int(value.into())),
                None => Operand::default(),
            },
            ExprKind::Error => Operand::default(),
        }
    }

    pub(super) fn value(&mut self, id: ExprId) -> Operand {
        let operand = self.expression(id);
        self.load(operand)
    }

    pub(super) fn load(&mut self, mut operand: Operand) -> Operand {
        if operand.view.take().is_some() {
            self.note_access(operand.root.take(), Accesses::READ);
        }
        operand
    }

    /// Whether flags or a syntax error leave open how many items a list has.
    pub(super) fn has_conditional(&self, list: &[ExprId]) -> bool {
        list.iter().any(|&id| matches!(self.tree[id].kind, ExprKind::Conditional { .. }))
    }

    fn literal(&mut self, literal: Literal, range: TextRange) -> Operand {
        let (scalar, value) = match literal {
            Literal::Bool(value) => (Scalar::Bool, Ok(Value::Bool(value))),
            Literal::Int(bits, IntSuffix::U64) => (Scalar::U64, Ok(Value::Int(bits.cast_unsigned().into()))),
            Literal::Int(value, suffix) => {
                let scalar = match suffix {
                    IntSuffix::None => Scalar::AbstractInt,
                    IntSuffix::I32 => Scalar::I32,
                    IntSuffix::U32 => Scalar::U32,
                    IntSuffix::I64 | IntSuffix::U64 => Scalar::I64,
                };
                (scalar, Ok(Value::Int(value.into())))
            }
            Literal::Float(bits, suffix) => {
                let scalar = match suffix {
                    FloatSuffix::None => Scalar::AbstractFloat,
                    FloatSuffix::F16 | FloatSuffix::HexadecimalF16 => Scalar::F16,
                    FloatSuffix::F32 => Scalar::F32,
                    FloatSuffix::F64 => Scalar::F64,
                };
                (scalar, consts::float(f64::from_bits(bits), scalar))
            }
        };
        if let Literal::Float(_, FloatSuffix::HexadecimalF16) = literal {
            self.report_for_naga(range, || "naga takes no hexadecimal `f16`".into());
        }
        match scalar {
            Scalar::F16 => self.needs_extension(Extension::F16, range, "f16"),
            Scalar::I64 | Scalar::U64 | Scalar::F64 => self.needs_naga(range, scalar.name()),
            _ => {}
        }
        Operand::new(Type::Scalar(scalar), Phase::Const, self.evaluated(value, range))
    }

    /// Applies an automatic conversion that is known to exist.
    pub(super) fn materialize(&mut self, operand: Operand, target: &Type, id: ExprId) -> Operand {
        if operand.ty.is_unknown() || target.is_unknown() {
            return Operand::new(target.clone(), operand.phase, None);
        }
        if !operand.ty.is_abstract() || operand.ty == *target {
            return operand;
        }
        let value = operand.value.and_then(|value| match (value.materialize(&operand.ty, target), value) {
            // naga rounds a number that is just past the greatest `f32` down to it.
            (Err(fault), Value::Float(exact))
                if self.environment.is_naga && *target == Type::F32 && (exact as f32).is_finite() =>
            {
                self.report_for_browsers(self.diagnostic(fault.rule, self.range(id), fault.message));
                Some(Value::Float((exact as f32).into()))
            }
            (result, _) => self.evaluated(result, self.range(id)),
        });
        Operand::new(target.clone(), operand.phase, value)
    }

    pub(super) fn concretize(&mut self, operand: Operand, id: ExprId) -> Operand {
        if !operand.ty.is_abstract() {
            return operand;
        }
        let target = operand.ty.concrete();
        self.materialize(operand, &target, id)
    }

    /// Converts to `target`. `place` starts the sentence that says otherwise: "`f` returns".
    pub(super) fn convert(
        &mut self,
        operand: Operand,
        target: &Type,
        id: ExprId,
        place: impl FnOnce() -> String,
    ) -> Operand {
        if operand.ty.converts_to(target) {
            return self.materialize(operand, target, id);
        }
        self.report(self.mismatch(&operand.ty, target, id, &place()));
        Operand::new(target.clone(), Phase::Const, None)
    }

    pub(super) fn mismatch(&self, found: &Type, target: &Type, id: ExprId, place: &str) -> Diagnostic {
        let diagnostic =
            self.diagnostic(TYPE_MISMATCH, self.range(id), format!("{place} `{target}`, but this is `{found}`"));
        match (found, target) {
            (Type::Pointer(pointer), _) if pointer.store == *target => {
                diagnostic.help("read through the pointer with `*`")
            }
            (_, Type::Pointer(pointer)) if pointer.store == *found => diagnostic.help("take its address with `&`"),
            _ => self.offer_conversion(diagnostic, found, target, id),
        }
    }

    /// Adds the fix that wraps `id` in a constructor, if one leads from `found` to `target`.
    fn offer_conversion(&self, diagnostic: Diagnostic, found: &Type, target: &Type, id: ExprId) -> Diagnostic {
        let is_splat = matches!((found, target), (Type::Scalar(from), Type::Vector(_, to)) if from.converts_to(*to));
        let is_numeric = matches!(target, Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. });
        let has_same_shape = target.leaf().is_some_and(|leaf| found.with_leaf(leaf) == *target);
        if target.is_abstract() || !is_numeric || !(is_splat || has_same_shape) {
            return diagnostic;
        }
        let [start, end] = [self.range(id).start(), self.range(id).end()].map(|at| self.span(TextRange::empty(at)));
        let edits = vec![(start, format!("{target}(")), (end, ")".into())];
        diagnostic.help(format!("convert it with `{target}(…)`")).fix_with(format!("Convert to `{target}`"), edits)
    }

    /// Reports unless the operand is known by `phase`. `what` is the subject of the sentence.
    pub(super) fn is_known_by(&mut self, operand: &Operand, phase: Phase, id: ExprId, what: &str) -> bool {
        if operand.phase <= phase || operand.ty.is_unknown() {
            return true;
        }
        let needed =
            if phase == Phase::Const { "a const-expression" } else { "a const-expression or an override-expression" };
        let known = if operand.phase == Phase::Override { "the pipeline is made" } else { "the shader runs" };
        self.fail(NOT_CONSTANT, self.range(id), format!("{what} must be {needed}, but this is not known until {known}"))
    }

    pub(super) fn condition(&mut self, id: ExprId) -> Operand {
        let operand = self.value(id);
        self.convert(operand, &Type::BOOL, id, || "a condition must be".into())
    }

    pub(super) fn const_assert(&mut self, id: ExprId) {
        let condition = self.in_const_context(|this| this.condition(id));
        if self.is_known_by(&condition, Phase::Const, id, "an assertion") && condition.value == Some(Value::Bool(false))
        {
            self.error(shared::ASSERTION_FAILED, self.range(id), "this assertion is false");
        }
    }
}
