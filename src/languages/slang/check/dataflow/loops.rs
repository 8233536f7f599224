//! Loops whose number of turns the compiler must know.

use super::{Flow, Variable};
use crate::languages::c_family::{BinaryOp, Loc};
use crate::languages::slang::check::{Diagnostic, flow, rules};
use crate::languages::slang::consts::Constant;
use crate::languages::slang::syntax::ast::{DeclKind, ExprId, ExprKind, Stmt, StmtId, StmtKind};

fn is_ordering(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Less | BinaryOp::LessEqual | BinaryOp::Greater | BinaryOp::GreaterEqual)
}

impl Flow<'_> {
    /// What decides a loop's number of turns, where that is on its first line.
    fn head(&self, statement: &Stmt) -> Loc {
        match statement.kind {
            StmtKind::For { condition: Some(condition), .. } | StmtKind::While { condition, .. } => {
                self.ast[condition].loc
            }
            _ => statement.loc,
        }
    }

    pub(super) fn check_unrolling(&mut self, statement: StmtId) {
        let (StmtKind::For { condition: Some(condition), body, .. } | StmtKind::While { condition, body }) =
            self.ast[statement].kind
        else {
            return;
        };
        if self.is_dynamic(condition) && !flow::may_leave(self.ast, body) {
            let message = "`[ForceUnroll]` needs a number of turns that is known when compiling";
            let fault = Diagnostic::new(rules::NEEDS_CONSTANT, self.head(&self.ast[statement]), message);
            self.found.faults.push(fault.compiler_code("E40020"));
        }
    }

    /// The backward pass stores each turn's values, so it needs a bound on their number.
    pub(super) fn check_loop_bounds(&mut self) {
        let ast = self.ast;
        // A label may hold its loop's attributes.
        if ast.stmts.iter().any(|statement| matches!(statement.kind, StmtKind::Labeled { .. })) {
            return;
        }
        for statement in &ast.stmts {
            let (is_unbounded, body) = match statement.kind {
                StmtKind::For { start, condition: Some(condition), step, body } => {
                    (self.is_counted(start, condition, step) == Some(false), body)
                }
                StmtKind::While { condition, body } | StmtKind::DoWhile { body, condition } => {
                    (self.constant(condition) == Constant::Runtime, body)
                }
                _ => continue,
            };
            let is_bounded = statement.attributes.iter().any(|it| matches!(&*it.name.text, "MaxIters" | "ForceUnroll"));
            if is_unbounded && !is_bounded && flow::can_finish(ast, body) {
                let message = "a loop in a differentiable function needs a known limit on its number of turns";
                let error =
                    Diagnostic::new(rules::INVALID_DERIVATIVE, self.head(statement), message).compiler_code("E30510");
                self.found.errors.push(error.help("mark it `[MaxIters(count)]` or `[ForceUnroll]`"));
            }
        }
    }

    /// Whether a `for` steps one variable from a constant to a constant. `None` if we cannot tell.
    fn is_counted(&self, start: Option<StmtId>, condition: ExprId, step: Option<ExprId>) -> Option<bool> {
        let ast = self.ast;
        let Some((start, step)) = start.zip(step) else { return Some(false) };
        let (counter, first, expected_writes) = match ast[start].kind {
            StmtKind::Declare(ref ids)
                if let ([id], DeclKind::Variable(variable)) = (&**ids, &ast[*ids.first()?].kind) =>
            {
                (Variable::Local(*id), variable.value?, Some(1))
            }
            StmtKind::Expr(expr) if let ExprKind::Assign { op: None, target, value, .. } = ast[expr].kind => {
                (self.variable(target)?, value, None)
            }
            _ => return None,
        };
        let is_counter = |expr| self.variable(expr) == Some(counter);
        let last = match ast[condition].kind {
            ExprKind::Binary { op, left, right, .. } if is_ordering(op) && is_counter(left) => right,
            ExprKind::Binary { op, left, right, .. } if is_ordering(op) && is_counter(right) => left,
            ExprKind::Binary { .. } => return Some(false),
            _ => return None,
        };
        let is_stepped = match ast[step].kind {
            ExprKind::Unary { operand, .. } => is_counter(operand),
            ExprKind::Assign { op: Some(BinaryOp::Add | BinaryOp::Subtract), target, .. } => is_counter(target),
            _ => false,
        };
        let is_unknown = |expr| match self.constant(expr) {
            Constant::Runtime => true,
            Constant::Deferred(value) => !value.is_vague(),
            Constant::Int(_) => false,
        };
        let writes = self.writes.get(&counter).map_or(0, |writes| writes.count);
        let is_changed_in_body = expected_writes.is_some_and(|expected| writes > expected);
        Some(is_stepped && !is_unknown(first) && !is_unknown(last) && !is_changed_in_body)
    }
}
