//! Bodies and their statements.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Checker, Entity, Gate, rules};
use crate::languages::SymbolKind;
use crate::languages::c_family::{Loc, Name};
use crate::languages::glsl::syntax::ast::{Condition, Expr, ExprKind, Loop, Stmt, StmtKind};
use crate::languages::glsl::syntax::words;
use crate::languages::glsl::types::{Function, Type, names};

const ATTRIBUTES: Gate = Gate("EXT_control_flow_attributes EXT_control_flow_attributes2");

impl Checker<'_> {
    pub(super) fn body(&mut self, function: &Arc<Function>, statements: &[Stmt]) {
        self.flow.function = Some(function.clone());
        self.scoped(Loc::default(), |checker| {
            for parameter in &function.parameters {
                checker.insert(&parameter.name.text, Entity::Variable(parameter.clone(), SymbolKind::Parameter));
            }
            // Only in GLSL ES 100 may a local hide a parameter.
            if checker.dialect.version.is_es && checker.dialect.version.number == 100 {
                checker.scoped(Loc::default(), |checker| checker.statements(statements));
            } else {
                checker.statements(statements);
            }
        });
        if !self.flow.may_return_value && function.result != Type::Void && !function.result.is_unjudged() {
            let message = format!("`{}` must return `{}`, but has no `return`", function.name.text, function.result);
            self.error(rules::MISSING_RETURN, function.name.loc.to(function.loc), message);
        }
    }

    fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    /// A statement that may not run.
    fn branch(&mut self, statement: &Stmt) {
        self.flow.branches += 1;
        self.scoped(statement.loc, |checker| checker.statement(statement));
        self.flow.branches -= 1;
    }

    fn statement(&mut self, statement: &Stmt) {
        if let Some(ref attribute) = statement.attribute {
            self.require(ATTRIBUTES, attribute.loc, "an attribute");
        }
        match &statement.kind {
            StmtKind::Empty => {}
            StmtKind::Broken => self.flow.may_return_value = true,
            // `float;` declares nothing.
            StmtKind::Expr(Expr { kind: ExprKind::Name(name), .. }) if self.names_type(name) => {}
            StmtKind::Expr(expr) => drop(self.expression(expr)),
            StmtKind::Declaration(declaration) => self.declaration(declaration),
            StmtKind::Block(statements) => self.scoped(statement.loc, |checker| checker.statements(statements)),
            StmtKind::If(arms, otherwise) => {
                for (condition, branch) in arms {
                    self.condition(condition);
                    self.branch(branch);
                }
                otherwise.iter().for_each(|branch| self.branch(branch));
            }
            StmtKind::Loop(parts) => self.scoped(statement.loc, |checker| checker.for_loop(parts)),
            StmtKind::DoWhile(body, condition) => {
                self.flow.loops += 1;
                self.branch(body);
                self.flow.loops -= 1;
                self.condition(condition);
            }
            StmtKind::Switch(selector, statements) => {
                self.require(Gate("130 300es"), selector.loc, "`switch`");
                self.scoped(statement.loc, |checker| checker.switch(selector, statements, statement.loc));
            }
            StmtKind::Label(_) => {
                self.error(rules::INVALID_SWITCH, statement.loc, "a label must stand directly in a `switch`")
            }
            StmtKind::Return(value) => self.return_statement(value.as_ref(), statement.loc),
            StmtKind::Jump(word) => self.jump(word),
        }
    }

    fn names_type(&self, name: &Name) -> bool {
        self.look_up(&name.text)
            .map_or_else(|| names::built_in(&name.text).is_some(), |it| matches!(it, Entity::Type(..)))
    }

    fn for_loop(&mut self, parts: &Loop) {
        parts.start.iter().for_each(|start| self.statement(start));
        match &parts.condition {
            Some(Condition::Expr(condition)) => drop(self.condition(condition)),
            Some(Condition::Declared(variable)) => {
                self.variables(variable);
                if variable.ty.name.text != "bool" {
                    self.error(rules::INVALID_CONDITION, variable.loc, "a condition is a `bool`");
                }
            }
            None => {}
        }
        parts.step.iter().for_each(|step| drop(self.expression(step)));
        self.flow.loops += 1;
        self.flow.branches += 1;
        match &parts.body.kind {
            // The body shares the scope of the loop's own variables.
            StmtKind::Block(statements) if !self.dialect.is_open => self.statements(statements),
            _ => self.statement(&parts.body),
        }
        self.flow.branches -= 1;
        self.flow.loops -= 1;
    }

    fn switch(&mut self, selector: &Expr, statements: &[Stmt], loc: Loc) {
        let ty = self.value(selector).ty;
        if !ty.is_unjudged() && !ty.is_scalar_integer() {
            self.error(rules::INVALID_SWITCH, selector.loc, format!("a `switch` needs an integer, but this is `{ty}`"));
        }
        let is_label = |statement: &Stmt| matches!(statement.kind, StmtKind::Label(_));
        if let Some(first) =
            statements.first().filter(|first| !is_label(first) && !matches!(first.kind, StmtKind::Broken))
        {
            let label = statements.iter().find(|statement| is_label(statement)).map_or(loc, |label| label.loc);
            self.error(rules::INVALID_SWITCH, first.loc.to(label), "a statement stands before the first label");
        }
        // The versions between only warn.
        let version = self.dialect.version.number;
        let is_strict = !self.dialect.is_open && !matches!(version, 310 | 440 | 450);
        if let Some(last) = statements.last().filter(|last| is_label(last) && is_strict) {
            self.error(rules::INVALID_SWITCH, loc.to(last.loc), "the last label has no statement after it");
        }
        self.flow.switches += 1;
        self.flow.branches += 1;
        let mut seen = FxHashSet::default();
        for statement in statements {
            let StmtKind::Label(value) = &statement.kind else {
                self.statement(statement);
                continue;
            };
            let key = match value {
                Some(value) => self.constant_integer(value, "a label").and_then(|label| label.integer()).map(Some),
                None => Some(None),
            };
            if key.is_some_and(|key| !seen.insert(key)) {
                self.error(rules::INVALID_SWITCH, statement.loc, "the `switch` has this label already");
            }
        }
        self.flow.branches -= 1;
        self.flow.switches -= 1;
    }

    fn return_statement(&mut self, value: Option<&Expr>, loc: Loc) {
        let Some(function) = self.flow.function.clone() else { return };
        let (name, result) = (&function.name.text, &function.result);
        self.flow.has_returned = true;
        self.flow.may_return_value = true;
        match value.map(|value| (self.value(value), value.loc)) {
            Some(_) if *result == Type::Void => {
                self.error(rules::INCOMPATIBLE_TYPES, loc, format!("`{name}` is `void`, and cannot return a value"));
            }
            Some((operand, _)) if matches!(result, Type::Numeric(..)) => _ = self.check_converts(&operand, result, loc),
            Some((operand, _)) => {
                _ = self.check_converts(&operand, result, loc) && self.require_arithmetic(result, loc, "returning");
            }
            None if *result != Type::Void && !result.is_unjudged() => {
                self.error(rules::MISSING_RETURN, loc, format!("`{name}` must return `{result}`"));
            }
            None => {}
        }
    }

    fn jump(&mut self, word: &Name) {
        match word.text.as_str() {
            "break" if self.flow.loops + self.flow.switches == 0 => {
                self.error(rules::MISPLACED_JUMP, word.loc, "`break` needs a loop or a `switch` around it");
            }
            "continue" if self.flow.loops == 0 => {
                self.error(rules::MISPLACED_JUMP, word.loc, "`continue` needs a loop around it")
            }
            // Without its extension, the word may be a variable's name.
            _ if self.look_up(&word.text).is_some() => {}
            text => _ = self.require(words::jump(text).unwrap_or(Gate::OPEN), word.loc, format_args!("`{text}`")),
        }
    }
}
