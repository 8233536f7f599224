//! Statements.

use super::Parser;
use super::ast::*;
use crate::languages::c_family::cursor::Parse;
use crate::languages::c_family::source::Kind;

use crate::languages::c_family::Symbol;
impl Parser<'_> {
    pub(super) fn statement(&mut self) -> Stmt {
        let (start, mut attributes) = (self.here(), self.attributes());
        let word = Symbol::new(self.word());
        let kind = match word.as_str() {
            _ if self.skip_unknown_macro() => {
                let rest = if self.at(Kind::CloseBrace) {
                    // The macro ends its block, so it may hold a `return`.
                    StmtKind::Broken(Box::new(Stmt {
                        kind: StmtKind::Empty,
                        attributes: <_>::default(),
                        loc: self.since(start),
                    }))
                } else {
                    self.inner_statement().kind
                };
                return Stmt { kind: rest, attributes, loc: self.since(start) };
            }
            _ if self.at(Kind::OpenBrace) => self.block(),
            _ if self.eat(Kind::Semicolon) => StmtKind::Empty,
            "if" => self.if_statement(),
            "for" | "while" | "do" => self.loop_statement(),
            "switch" => {
                self.bump();
                StmtKind::Switch { selector: self.bracketed_condition(), body: Box::new(self.inner_statement()) }
            }
            "case" | "default" => self.labels(),
            word @ ("break" | "continue" | "discard" | "return") => {
                self.bump();
                let kind = match word {
                    "break" => StmtKind::Break,
                    "continue" => StmtKind::Continue,
                    "discard" => StmtKind::Discard,
                    _ => StmtKind::Return((!self.at(Kind::Semicolon)).then(|| self.expression())),
                };
                self.semicolon();
                kind
            }
            _ if self.at_declaration() => {
                let outer = std::mem::take(&mut self.declared);
                self.declaration(std::mem::take(&mut attributes));
                StmtKind::Declarations(std::mem::replace(&mut self.declared, outer))
            }
            _ => {
                let expr = self.expression();
                self.semicolon();
                StmtKind::Expr(expr)
            }
        };
        Stmt { kind, attributes, loc: self.since(start) }
    }

    fn inner_statement(&mut self) -> Stmt {
        self.nested(Self::statement)
    }

    /// The labels in a row are siblings, so a long list of them does not nest.
    fn labels(&mut self) -> StmtKind {
        let value = self.bump().is_word("case").then(|| self.conditional());
        self.expect(Kind::Colon);
        let is_bare = matches!(self.word(), "case" | "default") || self.at(Kind::CloseBrace);
        let next = match is_bare {
            true => Stmt { kind: StmtKind::Empty, attributes: Vec::new(), loc: self.previous() },
            false => self.inner_statement(),
        };
        StmtKind::Case(value, Box::new(next))
    }

    fn at_declaration(&self) -> bool {
        if self.has_type_keyword(self.position) {
            return true;
        }
        if matches!(self.word(), "using" | "_Static_assert" | "template" | "namespace" | "cbuffer") {
            return true;
        }
        let is_declarator = |(end, name)| {
            let next = self.tokens.get(end);
            next.kind == Kind::Word && (!next.starts_line() || !self.values.contains(&name))
        };
        !self.is_failed && self.end_of_path(self.position).is_some_and(is_declarator)
    }

    fn block(&mut self) -> StmtKind {
        let (opener, mut statements) = (self.bump().loc, Vec::new());
        while !matches!(self.peek(), Kind::CloseBrace | Kind::End) {
            let (start, errors) = (self.position, self.diagnostics.len());
            let mut statement = self.inner_statement();
            // One that lacks its `;` is likely to lack more.
            let is_ended = matches!(self.tokens.kind(self.position - 1), Kind::Semicolon | Kind::CloseBrace);
            if self.recover_names(start) || (!is_ended && self.diagnostics.len() > errors) {
                let loc = self.since(statement.loc);
                statement = Stmt { kind: StmtKind::Broken(Box::new(statement)), attributes: Vec::new(), loc };
            }
            statements.push(statement);
        }
        let closer = self.here();
        self.close_braces(opener);
        StmtKind::Block(statements, closer)
    }

    fn if_statement(&mut self) -> StmtKind {
        self.bump();
        let condition = self.bracketed_condition();
        let then = Box::new(self.inner_statement());
        let otherwise = self.eat_word("else").then(|| {
            // A chain of `else if` is flat to its author, so it counts against the limit on chains.
            if self.word() != "if" {
                return Box::new(self.inner_statement());
            }
            self.link();
            let rest = Box::new(self.statement());
            self.chain -= 1;
            rest
        });
        StmtKind::If { condition, then, otherwise }
    }

    fn bracketed_condition(&mut self) -> Condition {
        self.expect(Kind::OpenParen);
        let condition = self.condition();
        self.expect(Kind::CloseParen);
        condition
    }

    fn condition(&mut self) -> Condition {
        let is_initialized = |(end, _)| self.tokens.kind(end + 1) == Kind::Equal;
        let declares = self.at_declaration()
            && (self.has_type_keyword(self.position) || self.end_of_path(self.position).is_some_and(is_initialized));
        if !declares {
            return Condition::Expr(self.expression());
        }
        let ty = self.type_expr();
        let name = self.identifier();
        Condition::Variable(self.variable(&name, ty, false))
    }

    fn loop_statement(&mut self) -> StmtKind {
        let keyword = self.bump();
        let (mut start, mut step) = (None, None);
        let (condition, body) = match keyword.text.as_str() {
            "while" => (Some(self.bracketed_condition()), self.inner_statement()),
            "do" => {
                let body = self.inner_statement();
                self.expect_word("while");
                let condition = self.bracketed_condition();
                self.semicolon();
                (Some(condition), body)
            }
            _ => {
                self.expect(Kind::OpenParen);
                start = Some(self.inner_statement());
                let condition = (!self.at(Kind::Semicolon)).then(|| self.condition());
                self.expect(Kind::Semicolon);
                step = (!self.at(Kind::CloseParen)).then(|| self.expression());
                self.expect(Kind::CloseParen);
                (condition, self.inner_statement())
            }
        };
        StmtKind::Loop(Box::new(Loop { start, condition, step, body, runs_once: keyword.is_word("do") }))
    }
}
