//! Whether control can reach the end of a statement.

use crate::languages::slang::syntax::ast::{Ast, ExprId, ExprKind, StmtId, StmtKind};

/// True only where some path certainly runs through, taking every condition that is not a plain constant to go both ways.
pub(super) fn can_finish(ast: &Ast, statement: StmtId) -> bool {
    let finishes = |statement| can_finish(ast, statement);
    match ast[statement].kind {
        StmtKind::Return(_) | StmtKind::Throw(_) | StmtKind::Discard | StmtKind::Break(_) | StmtKind::Continue => false,
        StmtKind::Error | StmtKind::Opaque | StmtKind::TargetSwitch(_) | StmtKind::CompileTimeFor { .. } => false,
        StmtKind::Block(ref statements) => statements.iter().copied().all(finishes),
        StmtKind::If { condition, then, .. } if may_be_constant(ast, condition) && !finishes(then) => false,
        StmtKind::If { then, otherwise, .. } | StmtKind::IfLet { then, otherwise, .. } => {
            otherwise.is_none_or(finishes) || finishes(then)
        }
        StmtKind::For { condition: None, .. } => false,
        // The compiler sees that `for (int i = 0; i < 3; i++)` is entered, and so that it ends as its body does.
        StmtKind::For { start: Some(_), body, .. } if !finishes(body) => false,
        StmtKind::For { condition: Some(condition), .. } | StmtKind::While { condition, .. } => {
            !may_be_constant(ast, condition)
        }
        StmtKind::DoWhile { body, condition } => finishes(body) && !may_be_constant(ast, condition),
        StmtKind::Switch { body, .. } => {
            let StmtKind::Block(statements) = &ast[body].kind else { return false };
            let has = |test: fn(&StmtKind) -> bool| statements.iter().any(|&statement| test(&ast[statement].kind));
            !has(|kind| matches!(kind, StmtKind::Default | StmtKind::Error))
                || has(|kind| *kind == StmtKind::Break(None))
        }
        StmtKind::Labeled { body, .. } | StmtKind::Catch { body, .. } => finishes(body),
        StmtKind::Expr(expr) => {
            !matches!(ast[expr].kind, ExprKind::Opaque(_) | ExprKind::Assign { .. } if assigns_result(ast, expr))
        }
        StmtKind::Empty
        | StmtKind::Require(_)
        | StmtKind::Declare(_)
        | StmtKind::Case(_)
        | StmtKind::Default
        | StmtKind::Defer(_) => true,
    }
}

/// Inline assembly and `__return_val` give a result without a `return`.
fn assigns_result(ast: &Ast, expr: ExprId) -> bool {
    match ast[expr].kind {
        ExprKind::Assign { target: inner, .. } | ExprKind::Member { base: inner, .. } => assigns_result(ast, inner),
        ref kind => matches!(kind, ExprKind::Opaque(_)),
    }
}

fn may_be_constant(ast: &Ast, condition: ExprId) -> bool {
    match ast[condition].kind {
        ExprKind::Paren(inner) => may_be_constant(ast, inner),
        ref kind => matches!(kind, ExprKind::Literal(_) | ExprKind::Error),
    }
}

/// Whether the statement holds a `break`, a `return` or the like, at any depth.
pub(super) fn may_leave(ast: &Ast, statement: StmtId) -> bool {
    let leaves = |statement| may_leave(ast, statement);
    match ast[statement].kind {
        StmtKind::Return(_) | StmtKind::Throw(_) | StmtKind::Discard | StmtKind::Break(_) => true,
        StmtKind::Error | StmtKind::Opaque | StmtKind::Catch { .. } => true,
        StmtKind::Block(ref all) | StmtKind::TargetSwitch(ref all) => all.iter().copied().any(leaves),
        StmtKind::If { then, otherwise, .. } | StmtKind::IfLet { then, otherwise, .. } => {
            leaves(then) || otherwise.is_some_and(leaves)
        }
        StmtKind::For { body, .. }
        | StmtKind::CompileTimeFor { body, .. }
        | StmtKind::While { body, .. }
        | StmtKind::DoWhile { body, .. }
        | StmtKind::Switch { body, .. }
        | StmtKind::Labeled { body, .. } => leaves(body),
        _ => false,
    }
}
