//! Statements, and the flow of control through them.

mod assignments;
mod behaviour;
mod jumps;
mod switches;

pub(super) use behaviour::Behaviour;
use jumps::{Construct, Flow};
use rowan::{TextRange, TextSize};

use super::checker::Checker;
use super::meaning::Signature;
use super::name_of;
use crate::base::db::Piece;
use crate::languages::wgsl::builtins::Position;
use crate::languages::wgsl::rules::*;
use crate::languages::wgsl::syntax::ast::{Attributes, Block, Body, ExprId, ExprKind, List, Stmt, StmtId, StmtKind};

impl<'db> Checker<'db> {
    pub(super) fn function_body(&mut self, body: &Body, signature: &'db Signature, function: Piece) {
        let mut flow = Flow::new(signature, function, body.is_broken);
        let behaviour = self.statements(body.block.statements, &mut flow);
        if body.is_broken {
            return;
        }
        if let Some(result) = signature.result.as_ref().filter(|_| behaviour.has(Behaviour::NEXT) && !flow.is_uncertain)
        {
            let message = format!("`{}` can reach its end without returning `{result}`", name_of(self.db, function));
            let end = body.block.range.end();
            self.error(MISSING_RETURN, TextRange::new(end - TextSize::of('}').min(end), end), message);
        }
        self.report_unused_locals();
    }

    /// Checks `attributes`, and keeps their filters in force during `check`.
    fn with_attributes<T>(
        &mut self,
        attributes: Attributes,
        position: Option<Position>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.filters.len();
        if !attributes.is_empty() {
            self.attributes(attributes, position);
        }
        let result = check(self);
        self.filters.truncate(outer);
        result
    }

    fn in_block<T>(&mut self, block: &Block, check: impl FnOnce(&mut Self) -> T) -> T {
        self.with_attributes(block.attributes, Some(Position::Block), |this| this.in_scope(check))
    }

    fn block(&mut self, block: &Block, flow: &mut Flow<'db>) -> Behaviour {
        self.in_block(block, |this| this.statements(block.statements, flow))
    }

    fn statements(&mut self, list: List<StmtId>, flow: &mut Flow<'db>) -> Behaviour {
        let (tree, mut behaviour) = (self.tree, Behaviour::NEXT);
        let mut unreachable: Option<TextRange> = None;
        for &id in &tree[list] {
            if !behaviour.has(Behaviour::NEXT) {
                unreachable = Some(unreachable.map_or(tree[id].range, |range| range.cover(tree[id].range)));
            }
            behaviour = behaviour.then(self.statement(id, flow));
        }
        if let Some(range) = unreachable.filter(|_| !flow.is_broken) {
            self.error(UNREACHABLE_CODE, range, "this code never runs");
        }
        behaviour
    }

    fn statement(&mut self, id: StmtId, flow: &mut Flow<'db>) -> Behaviour {
        use StmtKind::*;
        let statement = &self.tree[id];
        self.joins_variants = false;
        let takes_attributes =
            matches!(statement.kind, If { .. } | Switch { .. } | Loop { .. } | For { .. } | While { .. } | Error(_));
        let behaviour = self.when(&statement.condition, |this, open| {
            let position = takes_attributes.then_some(Position::Block);
            let behaviour =
                this.with_attributes(statement.attributes, position, |this| this.unconditional(id, statement, flow));
            flow.is_uncertain |= !open.is_always() && !behaviour.has(Behaviour::NEXT);
            if open.is_always() { behaviour } else { behaviour | Behaviour::NEXT }
        });
        behaviour.unwrap_or(Behaviour::NEXT)
    }

    fn unconditional(&mut self, id: StmtId, statement: &Stmt, flow: &mut Flow<'db>) -> Behaviour {
        let (tree, range) = (self.tree, statement.range);
        match statement.kind {
            StmtKind::Block(ref block) => return self.block(block, flow),
            StmtKind::Variable(ref variable) => self.local_declaration(variable, range),
            StmtKind::Assign { target, operator, value, .. } => self.assignment(target, operator, value, range),
            StmtKind::Phony(value) => self.phony_assignment(value),
            StmtKind::Increment(target) => self.step(target, "++"),
            StmtKind::Decrement(target) => self.step(target, "--"),
            StmtKind::Call(call) => self.call_statement(call),
            StmtKind::If { branches, ref otherwise } => {
                let taken = tree[branches].iter().fold(Behaviour::NONE, |all, branch| {
                    self.condition(branch.test);
                    all | self.block(&branch.body, flow)
                });
                return taken | otherwise.as_ref().map_or(Behaviour::NEXT, |block| self.block(block, flow));
            }
            StmtKind::Switch { selector, body_attributes, cases } => {
                return self.switch(selector, body_attributes, &tree[cases], range, flow);
            }
            StmtKind::Loop { ref body, ref continuing } => {
                let behaviour = self.in_block(body, |this| this.loop_body(body, continuing.as_ref(), flow));
                return self.exits(behaviour, TextRange::at(range.start(), TextSize::of("loop")), flow);
            }
            StmtKind::For { initializer, test, update, ref body } => {
                let behaviour = self.in_scope(|this| {
                    initializer.into_iter().chain(update).for_each(|clause| _ = this.statement(clause, flow));
                    this.tested_loop(test, body, flow)
                });
                return self.exits(behaviour, TextRange::at(range.start(), TextSize::of("for")), flow);
            }
            StmtKind::While { test, ref body } => return self.tested_loop(Some(test), body, flow),
            StmtKind::Return(value) => return self.return_statement(value, range, flow),
            StmtKind::Break => return self.break_statement(range, flow),
            StmtKind::BreakIf(test) => return self.break_if(id, test, flow),
            StmtKind::Continue => return self.continue_statement(range, flow),
            StmtKind::Discard => self.note_restricted(None, range),
            StmtKind::ConstAssert(condition) => self.const_assert(condition),
            StmtKind::Error(start) => {
                self.silently(|this| start.into_iter().for_each(|start| _ = this.expression(start)))
            }
        }
        Behaviour::NEXT
    }

    fn call_statement(&mut self, id: ExprId) {
        let ExprKind::Call { callee, arguments } = self.tree[id].kind else { return };
        let outcome = self.call(id, callee, &self.tree[arguments]);
        outcome.result.iter().for_each(|result| self.record_type(id, &result.ty));
        if outcome.must_use {
            let (range, name) = (self.range(id), self.quoted(callee).unwrap_or_default());
            let diagnostic = self.diagnostic(UNUSED_RESULT, range, format!("the result of {name} must be used"));
            let start = self.span(TextRange::empty(range.start()));
            self.report(diagnostic.help("to drop it, assign it to `_`").fix("Assign to `_`", start, "_ = "));
        }
    }

    fn loop_body(&mut self, body: &Block, continuing: Option<&Block>, flow: &mut Flow<'db>) -> Behaviour {
        flow.constructs.push(Construct::Loop { first_continue: None });
        let behaviour = self.statements(body.statements, flow);
        let construct = flow.constructs.pop();
        let Some(continuing) = continuing else { return behaviour.of_loop(Behaviour::NEXT) };
        let outer = self.locals.bypassed.len();
        if let Some(Construct::Loop { first_continue: Some((declared, place)) }) = construct {
            self.locals.bypassed.push((declared..self.locals.count(), self.span(place)));
        }
        flow.constructs.push(Construct::Continuing { statements: continuing.statements });
        let behaviour = behaviour.of_loop(self.block(continuing, flow));
        flow.constructs.pop();
        self.locals.bypassed.truncate(outer);
        behaviour
    }

    fn tested_loop(&mut self, test: Option<ExprId>, body: &Block, flow: &mut Flow<'db>) -> Behaviour {
        test.into_iter().for_each(|test| _ = self.condition(test));
        flow.constructs.push(Construct::Loop { first_continue: None });
        let behaviour = self.block(body, flow);
        flow.constructs.pop();
        let behaviour = if test.is_some() { behaviour | Behaviour::BREAK } else { behaviour };
        behaviour.of_loop(Behaviour::NEXT)
    }

    /// Reports a loop that nothing leaves.
    fn exits(&mut self, behaviour: Behaviour, keyword: TextRange, flow: &mut Flow<'db>) -> Behaviour {
        if behaviour != Behaviour::NONE {
            return behaviour;
        }
        if !flow.is_broken {
            self.report_for_browsers(self.diagnostic(INFINITE_LOOP, keyword, "this loop has no `break` or `return`"));
        }
        flow.is_uncertain = true;
        Behaviour::NEXT
    }
}
