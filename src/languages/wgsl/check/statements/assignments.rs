//! Assignments, `++` and `--`.

use rowan::TextRange;

use super::super::checker::Checker;
use super::super::effects::{Accesses, Role, Root};
use super::super::expressions::{Operand, Part};
use super::super::locals::LocalOrigin;
use super::super::name_span;
use crate::base::db::Diagnostic;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{BinaryOperator, ExprId, ExprKind, VariableKind};
use crate::languages::wgsl::types::{Access, AddressSpace, Type};

impl Checker<'_> {
    pub(super) fn assignment(
        &mut self,
        target: ExprId,
        operator: Option<BinaryOperator>,
        id: ExprId,
        range: TextRange,
    ) {
        let ty = self.target(target, if operator.is_some() { Accesses::BOTH } else { Accesses::WRITE }).ty;
        let value = self.value(id);
        let place = |this: &Self| format!("{} is", this.quoted(target).as_deref().unwrap_or("the left side"));
        match operator {
            None if value.ty.converts_to(&ty) => _ = self.materialize(value, &ty, id),
            None => self.report(self.mismatch(&value.ty, &ty, id, &place(self))),
            Some(operator) => {
                let result = self.operate(operator, (Operand::runtime(ty.clone()), target), (value, id), range).ty;
                if !result.converts_to(&ty) {
                    self.error(
                        TYPE_MISMATCH,
                        range,
                        format!("{} `{ty}`, but `{}` gives `{result}`", place(self), operator.symbol()),
                    );
                }
            }
        }
    }

    pub(super) fn phony_assignment(&mut self, id: ExprId) {
        let value = self.value(id);
        if !value.ty.is_passable() {
            let diagnostic = self.diagnostic(INVALID_TYPE, self.range(id), format!("`{}` cannot be loaded", value.ty));
            self.report(diagnostic.help("to only mention it, take its address with `&`"));
        }
    }

    pub(super) fn step(&mut self, id: ExprId, symbol: &str) {
        let Operand { ty, view, .. } = self.target(id, Accesses::BOTH);
        if !ty.is_unknown() && !ty.is_integer_scalar() {
            self.error(
                INVALID_OPERANDS,
                self.range(id),
                format!("`{symbol}` needs `i32` or `u32`, but this is `{ty}`"),
            );
        } else if view.is_some_and(|view| matches!(view.part, Part::Swizzle(_))) {
            self.error(NOT_ASSIGNABLE, self.range(id), format!("`{symbol}` cannot change a part of a swizzle"));
        }
    }

    /// The memory that is written. It is unknown if it cannot be.
    fn target(&mut self, id: ExprId, accesses: Accesses) -> Operand {
        let operand = self.expression(id);
        let Some(diagnostic) = self.objection(&operand, id) else {
            self.note_access(operand.root, accesses);
            return operand;
        };
        match operand.ty {
            Type::Atomic(_) if operand.view.is_some_and(|view| view.access != Access::Read) => {
                self.report_for_browsers(diagnostic)
            }
            _ => self.report(diagnostic),
        }
        Operand::default()
    }

    fn objection(&self, operand: &Operand, id: ExprId) -> Option<Diagnostic> {
        let refuse = |reason: &str| {
            let subject = self.quoted(id).unwrap_or_else(|| "this".into());
            self.diagnostic(NOT_ASSIGNABLE, self.range(id), format!("{subject} cannot be changed: {reason}"))
        };
        Some(match (operand.view, &operand.ty) {
            (_, Type::Unknown) => return None,
            (None, Type::Pointer(_)) => refuse("it is a pointer").help("write through it with `*`"),
            (None, _) => self.offer_var(refuse("only a `var` can"), id),
            (Some(view), _) if view.access == Access::Read => {
                let mut diagnostic = match view.space {
                    AddressSpace::Storage => {
                        refuse("its buffer is read-only").help("declare it `var<storage, read_write>`")
                    }
                    AddressSpace::Handle => refuse("it is a texture or a sampler"),
                    space => refuse(&format!("`{space}` memory is read-only")),
                };
                if let Some(Root::Global(variable)) = operand.root {
                    diagnostic = diagnostic.related(name_span(self.db, variable), "it is declared here");
                }
                diagnostic
            }
            (_, Type::Atomic(_)) => refuse("it is an atomic").help("use `atomicStore` or `atomicAdd`"),
            (_, ty) if !ty.is_constructible() => refuse(&format!("`{ty}` is not constructible")),
            (Some(view), &Type::Vector(width, _)) => {
                let Part::Swizzle(indices) = view.part else { return None };
                let repeats = (1..width.into()).any(|at| indices[..at].contains(&indices[at]));
                repeats.then(|| refuse("it names a component twice"))?
            }
            _ => return None,
        })
    }

    /// Adds what makes a variable of the `let` or parameter that `id` is a part of.
    pub(in super::super) fn offer_var(&self, diagnostic: Diagnostic, id: ExprId) -> Diagnostic {
        let local = match (&self.tree[id].kind, self.effects.roles.get(id.index())) {
            (&(ExprKind::Parenthesized(base) | ExprKind::Index { base, .. } | ExprKind::Member { base, .. }), _) => {
                return self.offer_var(diagnostic, base);
            }
            (_, Some(&Role::Local(index))) => &self.locals.all[index as usize],
            _ => return diagnostic,
        };
        match local.origin {
            LocalOrigin::Parameter => diagnostic.help(format!("copy the parameter `{}` into a `var`", local.name)),
            LocalOrigin::Statement { kind: VariableKind::Let, keyword, name }
                if local.operand.ty.is_constructible() =>
            {
                let advice = format!("declare `{}` with `var`", local.name);
                diagnostic.help(advice).related(name, "it is a `let`").fix("Change `let` to `var`", keyword, "var")
            }
            LocalOrigin::Statement { name, .. } => diagnostic.related(name, "it is declared here"),
        }
    }
}
