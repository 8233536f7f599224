//! Bodies and statements. Each check tells whether control can go on past its statement.

use rustc_hash::FxHashSet;

use super::accesses::Accesses;
use super::facts::Restricted;
use super::{Checker, Operand, Scope};
use crate::languages::c_family::{Diagnostic, Loc};
use crate::languages::hlsl::rules::*;
use crate::languages::hlsl::syntax::ast::{Condition, Expr, Loop, Stmt, StmtKind, TypeBase};
use crate::languages::hlsl::types::{Item, Type, Value};

/// Where control stands in a function.
#[derive(Default)]
pub(super) struct Flow {
    result: Option<Type>,
    /// The loops and switches around, the innermost last.
    targets: Vec<JumpTarget>,
    /// A statement did not parse, or a condition may be a constant that we have not worked out.
    is_unsure: bool,
}

#[derive(Default)]
struct JumpTarget {
    is_loop: bool,
    is_left: bool,
    is_continued: bool,
    has_default: bool,
    cases: FxHashSet<i64>,
}

impl Checker<'_> {
    pub fn check_body(&mut self, function: &Item, body: &Stmt) {
        let (decl, result) = (self.decl(function.decl), self.signature(function).result.clone());
        let horizon = if function.decl.is_local() { self.scope.horizon } else { function.decl.next() };
        let scope = Scope {
            owner: function.decl,
            instance: function.instance.clone(),
            horizon,
            is_body: true,
            sees_locals: true,
        };
        let outer_scope = std::mem::replace(&mut self.scope, scope);
        let outer_flow = std::mem::replace(&mut self.flow, Flow { result: Some(result.clone()), ..Flow::default() });
        self.open_block();
        // The declaration's own check reports two parameters of one name.
        self.muted(|checker| decl.children.iter().for_each(|&parameter| checker.declare_local(parameter)));
        if let StmtKind::Block(statements, closer) = &body.kind {
            let goes_on = self.statements(statements);
            // A macro that is out of sight may hold the `return`.
            let may_hide_return = self.flow.is_unsure
                || self.options.allows_missing_return
                || (self.lacks_headers() && self.summary.is_partial);
            if goes_on && result.is_known() && result != Type::Void && !may_hide_return && !self.is_dependent(function)
            {
                let message = format!("`{}` can reach its end without returning a value", decl.name.text);
                self.error(MISSING_RETURN, *closer, message);
            }
        }
        self.close_block(body.loc);
        (self.scope, self.flow) = (outer_scope, outer_flow);
    }

    fn statements(&mut self, statements: &[Stmt]) -> bool {
        let mut goes_on = true;
        for statement in statements {
            goes_on |= is_labelled(statement);
            goes_on &= self.unless_dead(!goes_on, |checker| checker.statement(statement));
        }
        goes_on
    }

    fn scoped(&mut self, statement: &Stmt) -> bool {
        self.open_block();
        let goes_on = self.statement(statement);
        self.close_block(statement.loc);
        goes_on
    }

    fn statement(&mut self, statement: &Stmt) -> bool {
        self.check_statement_attributes(&statement.attributes);
        self.accesses.iter_mut().for_each(Accesses::start_statement);
        match &statement.kind {
            StmtKind::Empty => {}
            StmtKind::Discard => self.note_restricted(Restricted::Discard, statement.loc),
            StmtKind::Expr(expr) => _ = self.expression(expr),
            StmtKind::Declarations(all) => all.iter().for_each(|&id| self.check_local(id)),
            StmtKind::Block(statements, _) => {
                self.open_block();
                let goes_on = self.statements(statements);
                self.close_block(statement.loc);
                return goes_on;
            }
            StmtKind::If { condition, then, otherwise } => {
                self.open_block();
                let truth = self.condition(condition);
                let first = self.unless_dead(truth == Some(false), |checker| checker.scoped(then));
                let second = otherwise
                    .as_ref()
                    .is_none_or(|it| self.unless_dead(truth == Some(true), |checker| checker.scoped(it)));
                self.close_block(statement.loc);
                return truth.map_or(first || second, |truth| if truth { first } else { second });
            }
            StmtKind::Loop(parts) => return self.loop_statement(parts, statement.loc),
            StmtKind::Switch { selector, body } => return self.switch(selector, body),
            StmtKind::Case(value, next) => {
                self.label(value.as_ref(), statement.loc);
                return self.statement(next);
            }
            StmtKind::Break | StmtKind::Continue => {
                self.jump(statement);
                return false;
            }
            StmtKind::Return(value) => {
                self.return_statement(value.as_ref(), statement.loc);
                return false;
            }
            StmtKind::Broken(inner) => {
                let was_in_broken = std::mem::replace(&mut self.is_in_broken, true);
                self.statement(inner);
                (self.is_in_broken, self.flow.is_unsure, self.summary.is_partial) = (was_in_broken, true, true);
            }
        }
        true
    }

    fn tested(&mut self, condition: &Condition) -> (Operand, Loc) {
        match condition {
            Condition::Expr(expr) => (self.expression(expr), expr.loc),
            Condition::Variable(id) => {
                self.check_local(*id);
                (self.value_of(&Item { decl: *id, instance: self.scope.instance.clone() }), self.decl(*id).name.loc)
            }
        }
    }

    /// Gives its value, if that is constant.
    fn condition(&mut self, condition: &Condition) -> Option<bool> {
        let (operand, loc) = self.tested(condition);
        self.require_condition(&operand, loc);
        // It may be a constant that we have not worked out, and then one side never runs.
        self.flow.is_unsure |=
            operand.ty == Type::Unknown || (operand.value == Value::Unknown && !self.scope.instance.is_empty());
        operand.value.truth()
    }

    fn loop_statement(&mut self, parts: &Loop, loc: Loc) -> bool {
        self.open_block();
        parts.start.iter().for_each(|start| _ = self.statement(start));
        self.accesses.iter_mut().for_each(Accesses::start_loop_head);
        let truth = parts.condition.as_ref().map_or(Some(true), |condition| self.condition(condition));
        parts.step.iter().for_each(|step| _ = self.expression(step));
        self.flow.targets.push(JumpTarget { is_loop: true, ..JumpTarget::default() });
        let ends = self.unless_dead(truth == Some(false) && !parts.runs_once, |checker| checker.scoped(&parts.body));
        let target = self.flow.targets.pop().unwrap_or_default();
        let declared = self.close_block(loc);
        if !self.options.is_2021() {
            declared.into_iter().for_each(|id| self.leak_local(id));
        }
        let is_tested = !parts.runs_once || ends || target.is_continued;
        target.is_left || (is_tested && truth != Some(true))
    }

    fn switch(&mut self, selector: &Condition, body: &Stmt) -> bool {
        self.open_block();
        let (operand, loc) = self.tested(selector);
        self.require_condition(&operand, loc);
        self.flow.targets.push(JumpTarget::default());
        let ends = self.scoped(body);
        let target = self.flow.targets.pop().unwrap_or_default();
        self.close_block(body.loc);
        let covers_all = match &operand.ty {
            Type::Enum(item) => target.cases.len() >= self.decl(item.decl).children.len(),
            _ => operand.value.int().is_some_and(|value| target.cases.contains(&value)) || !operand.ty.is_known(),
        };
        ends || target.is_left || !(target.has_default || covers_all)
    }

    fn label(&mut self, value: Option<&Expr>, loc: Loc) {
        let known = value.map(|value| self.expression(value).value);
        let loc = value.map_or(loc, |value| value.loc);
        let Some(switch) = self.flow.targets.iter_mut().rfind(|target| !target.is_loop) else {
            self.error(INVALID_STATEMENT, loc, "this label is outside a `switch`");
            return;
        };
        match known {
            None if std::mem::replace(&mut switch.has_default, true) => {
                _ = self.error(INVALID_STATEMENT, loc, "this `switch` has a `default` already")
            }
            Some(Value::Int(case)) if !switch.cases.insert(case) => {
                _ = self.error(INVALID_STATEMENT, loc, format!("this `switch` has a case for {case} already"))
            }
            Some(Value::Runtime) => _ = self.error(NEEDS_CONSTANT, loc, "a case must be a constant"),
            _ => {}
        }
    }

    fn jump(&mut self, statement: &Stmt) {
        let (is_break, is_dead) = (statement.kind == StmtKind::Break, self.is_dead);
        let lacks_headers = self.lacks_headers();
        match self.flow.targets.iter_mut().rfind(|target| is_break || target.is_loop) {
            Some(target) if is_break => target.is_left |= !is_dead,
            Some(target) => target.is_continued = true,
            // A macro that is out of sight may open the loop.
            None if lacks_headers => {}
            None if is_break => {
                _ = self.error(INVALID_STATEMENT, statement.loc, "this `break` is outside a loop or a `switch`")
            }
            None => _ = self.error(INVALID_STATEMENT, statement.loc, "this `continue` is outside a loop"),
        }
    }

    fn return_statement(&mut self, value: Option<&Expr>, loc: Loc) {
        let result = self.flow.result.clone().unwrap_or(Type::Unknown);
        let Some(value) = value else {
            let is_parameter =
                result == Type::Unknown && !self.lacks_headers() && self.is_in_template(self.scope.owner);
            if (result.is_known() && result != Type::Void) || (is_parameter && self.returns_instance()) {
                let message = format!("this `return` needs a value of type `{}`", self.type_name(&result));
                self.error(MISSING_RETURN, loc, message);
            }
            return;
        };
        let operand = self.expression(value);
        if result == Type::Void && operand.ty.is_known() && operand.ty != Type::Void {
            self.report(Diagnostic::new(INCOMPATIBLE_TYPES, value.loc, "a `void` function cannot return a value"));
        } else {
            self.convert(&operand, &result, value.loc);
        }
    }

    /// Whether the function's result is a vector or a matrix, whatever the template's arguments are.
    fn returns_instance(&self) -> bool {
        let result = self.decl(self.scope.owner).function().map(|function| &function.result.base);
        matches!(result, Some(TypeBase::Path(path)) if matches!(path.last.name.text.as_str(), "vector" | "matrix"))
    }
}

/// Whether a `switch` may jump to it, or into it.
fn is_labelled(statement: &Stmt) -> bool {
    match &statement.kind {
        StmtKind::Case(..) => true,
        StmtKind::Block(inner, _) => inner.iter().any(is_labelled),
        _ => false,
    }
}
