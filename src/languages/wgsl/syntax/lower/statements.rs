//! Lowers blocks and statements.

use super::super::ast::{Block, Branch, Case, ExprId, Selector, Stmt, StmtId, StmtKind};
use super::expressions::binary_operator;
use super::*;

type Statements = SmallVec<[StmtId; 8]>;

impl Lowering {
    pub(super) fn block(&mut self, node: Element<'_>) -> Block {
        self.block_in(node, None)
    }

    /// `continuing` is the statement that ends the block, if it is a loop's.
    fn block_in(&mut self, node: Element<'_>, continuing: Option<Element<'_>>) -> Block {
        let attributes = self.attributes(node.leading_attributes());
        let mut statements = Statements::new();
        self.statements(node, continuing, &Condition::ALWAYS, &mut statements);
        let start = node.children().find(|child| child.kind != Kind::Attribute).map_or(node.range, |first| first.range);
        Block {
            attributes,
            statements: List::append(&mut self.tree.statements, statements.iter().copied()),
            range: start.cover(node.end()),
        }
    }

    fn block_of(&mut self, parent: Element<'_>) -> Block {
        match parent.child(Kind::Block) {
            Some(block) => self.block(block),
            None => empty_block(parent),
        }
    }

    fn statements(&mut self, block: Element<'_>, skip: Option<Element<'_>>, outer: &Condition, into: &mut Statements) {
        let mut chain = GuardChain::default();
        let is_wanted = |node: &Element<'_>| node.kind.is_statement() && skip.is_none_or(|it| it.range != node.range);
        for node in block.nodes().filter(is_wanted) {
            self.sibling(node, &mut chain, |this, condition| {
                if node.kind == Kind::Block && node.nodes_of(Kind::Attribute).any(is_guard) {
                    this.statements(node, None, &outer.and(&condition), into);
                } else {
                    into.push(this.statement(node, outer.and(&condition)));
                }
            });
        }
    }

    fn statement(&mut self, node: Element<'_>, condition: Condition) -> StmtId {
        let attributes = match node.kind {
            Kind::Block => List::EMPTY,
            _ => self.attributes(node.leading_attributes()),
        };
        let kind = self.statement_kind(node);
        self.tree.stmts.push(Stmt { condition, attributes, kind, range: own_range(node) });
        Id::new(self.tree.stmts.len() - 1)
    }

    fn first_expression(&mut self, node: Element<'_>) -> ExprId {
        self.whole_expression(node.expressions().next(), node)
    }

    fn statement_kind(&mut self, node: Element<'_>) -> StmtKind {
        match node.kind {
            Kind::Block => StmtKind::Block(self.block(node)),
            Kind::Local => StmtKind::Variable(self.variable(node)),
            Kind::Assign => self.assignment(node),
            Kind::Phony => StmtKind::Phony(self.first_expression(node)),
            Kind::Step if node.child(Kind::PlusPlus).is_some() => StmtKind::Increment(self.first_expression(node)),
            Kind::Step => StmtKind::Decrement(self.first_expression(node)),
            Kind::CallStatement => {
                let call = self.first_expression(node);
                let is_call = matches!(self.tree.exprs[call.index()].kind, super::super::ast::ExprKind::Call { .. });
                if is_call { StmtKind::Call(call) } else { StmtKind::Error(Some(call)) }
            }
            Kind::If => self.if_statement(node),
            Kind::Switch => self.switch(node),
            Kind::Loop => self.loop_statement(node),
            Kind::For => self.for_statement(node),
            Kind::While => StmtKind::While { test: self.first_expression(node), body: self.block_of(node) },
            Kind::Return => {
                let has_value = node.children().any(|child| child.kind.is_expression() || child.kind == Kind::Skipped);
                StmtKind::Return(has_value.then(|| self.first_expression(node)))
            }
            Kind::Break => StmtKind::Break,
            Kind::BreakIf => StmtKind::BreakIf(self.first_expression(node)),
            Kind::Continue => StmtKind::Continue,
            Kind::Discard => StmtKind::Discard,
            Kind::Assert => StmtKind::ConstAssert(self.first_expression(node)),
            Kind::Continuing => {
                let keyword = node.child(Kind::ContinuingKw).unwrap_or(node);
                self.forbid(keyword.range, "`continuing` must be the last thing in a `loop`");
                StmtKind::Error(None)
            }
            _ => StmtKind::Error(node.expressions().next().map(|expression| self.expression(expression))),
        }
    }

    fn assignment(&mut self, node: Element<'_>) -> StmtKind {
        let Some(token) = node.children().find(|child| child.kind.is_assignment()) else {
            return StmtKind::Error(None);
        };
        let target = self.required(node.expressions().next(), node);
        let value = self.whole_expression(node.expression_after(token.kind), node);
        StmtKind::Assign { target, operator: binary_operator(token.kind), operator_range: token.range, value }
    }

    fn if_statement(&mut self, node: Element<'_>) -> StmtKind {
        let mut branches = SmallVec::<[Branch; 2]>::new();
        let mut otherwise = None;
        let mut test = None;
        for child in node.children() {
            if child.kind.is_expression() {
                test = Some(self.expression(child));
            } else if child.kind == Kind::Block {
                let body = self.block(child);
                match test.take() {
                    Some(test) => branches.push(Branch { test, body }),
                    None if branches.is_empty() || child.range.end() < node.range.end() => {
                        branches.push(Branch { test: self.required(None, node), body });
                    }
                    None => otherwise = Some(body),
                }
            }
        }
        if test.is_some() || branches.is_empty() {
            let test = test.unwrap_or_else(|| self.required(None, node));
            branches.push(Branch { test, body: empty_block(node) });
        }
        StmtKind::If { branches: List::append(&mut self.tree.branches, branches), otherwise }
    }

    fn switch(&mut self, node: Element<'_>) -> StmtKind {
        let selector = self.first_expression(node);
        let Some(body) = node.child(Kind::Block) else { return StmtKind::Error(Some(selector)) };
        let body_attributes = self.attributes(body.children());
        let mut chain = GuardChain::default();
        let lower = |case| self.sibling(case, &mut chain, |this, condition| this.case(case, condition));
        let cases: Vec<Case> = body.nodes_of(Kind::Case).map(lower).collect();
        StmtKind::Switch { selector, body_attributes, cases: List::append(&mut self.tree.cases, cases) }
    }

    fn case(&mut self, node: Element<'_>, condition: Condition) -> Case {
        if let Some(attribute) = node.nodes_of(Kind::Attribute).find(|&attribute| !is_guard(attribute)) {
            self.forbid(attribute.range, "a case takes no attributes; put them before its `{`");
        }
        let lower = |child: Element<'_>| match child.kind {
            Kind::DefaultKw => Some(Selector::Default(child.range)),
            kind => kind.is_expression().then(|| Selector::Value(self.expression(child))),
        };
        let selectors: SmallVec<[Selector; 4]> = node.children().filter_map(lower).collect();
        let selectors = List::append(&mut self.tree.selectors, selectors);
        Case { condition, selectors, body: self.block_of(node), range: own_range(node) }
    }

    fn loop_statement(&mut self, node: Element<'_>) -> StmtKind {
        let Some(block) = node.child(Kind::Block) else { return StmtKind::Error(None) };
        let last = block.children().filter(|child| child.kind.is_statement() || child.kind == Kind::Semicolon).last();
        let continuing = last.filter(|last| last.kind == Kind::Continuing);
        let body = self.block_in(block, continuing);
        if let Some(attribute) = continuing.and_then(|it| it.nodes_of(Kind::Attribute).find(|&it| !is_guard(it))) {
            self.forbid(attribute.range, "`continuing` takes no attributes; put them before its `{`");
        }
        StmtKind::Loop { body, continuing: continuing.map(|continuing| self.block_of(continuing)) }
    }

    fn for_statement(&mut self, node: Element<'_>) -> StmtKind {
        let (mut initializer, mut test, mut update) = (None, None, None);
        let mut is_first_clause = true;
        for child in node.children().take_while(|child| child.kind != Kind::Block) {
            match child.kind {
                Kind::Semicolon => is_first_clause = false,
                kind if kind.is_expression() => (test, is_first_clause) = (Some(self.expression(child)), false),
                kind if kind.is_statement() => {
                    let clause = if is_first_clause { &mut initializer } else { &mut update };
                    *clause = Some(self.statement(child, Condition::ALWAYS));
                }
                _ => {}
            }
        }
        if test.is_none() && node.children().any(|child| child.kind.is_error()) {
            test = Some(self.required(None, node));
        }
        StmtKind::For { initializer, test, update, body: self.block_of(node) }
    }
}

fn empty_block(parent: Element<'_>) -> Block {
    Block { attributes: List::EMPTY, statements: List::EMPTY, range: parent.end() }
}
