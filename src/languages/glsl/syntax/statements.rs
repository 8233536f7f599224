//! Statements.

use super::ast::{Condition, Expr, Loop, Stmt, StmtKind};
use super::{Parser, words};
use crate::languages::c_family::cursor::Parse;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::unfinished::starts_anew;
use crate::languages::glsl::types::names;

/// How far the end of a loop's unfinished line is looked for.
const MAX_HEADER_TOKENS: usize = 64;

impl Parser<'_> {
    /// From the `{` to the `}`.
    pub(super) fn block(&mut self) -> Vec<Stmt> {
        let (opener, mut statements) = (self.here(), Vec::new());
        self.expect(Kind::OpenBrace);
        while !matches!(self.peek(), Kind::CloseBrace | Kind::End) {
            let loc = self.here();
            let statement = self.recovering(Self::statement);
            statements.push(statement.unwrap_or(Stmt { kind: StmtKind::Broken, loc, attribute: None }));
        }
        self.close_braces(opener);
        statements
    }

    pub(super) fn statement(&mut self) -> Stmt {
        let (start, attribute) = (self.here(), self.attributes());
        let kind = self.nested(Self::statement_kind);
        Stmt { kind, loc: self.since(start), attribute }
    }

    fn at_declaration(&self) -> bool {
        let word = self.word();
        let is_followed_by_name = || self.after_type().is_some_and(|next| self.tokens.kind(next) == Kind::Word);
        let lacks_first_name =
            || self.nth(1).kind == Kind::Comma && words::is_always_keyword(word) && names::built_in(word).is_some();
        self.at(Kind::Word)
            && (lacks_first_name()
                || word == "struct"
                || word == "spirv_type"
                || self.at_qualifier()
                || is_followed_by_name())
    }

    /// A piece may be meant for the inside of a function.
    pub(super) fn at_loose_statement(&self) -> bool {
        let starts_statement = matches!(self.word(), "if" | "for" | "while" | "do" | "switch" | "return" | "discard");
        starts_statement || self.at(Kind::OpenBrace) || (self.at(Kind::Word) && !self.at_declaration())
    }

    fn statement_kind(&mut self) -> StmtKind {
        match self.word() {
            "if" => self.if_chain(),
            "for" => self.for_loop(),
            "while" => {
                self.bump();
                self.expect(Kind::OpenParen);
                let condition = Some(self.condition());
                self.expect(Kind::CloseParen);
                StmtKind::Loop(Box::new(Loop { start: None, condition, step: None, body: self.statement() }))
            }
            "do" => {
                self.bump();
                let body = self.statement();
                let condition = self.after_keyword("while");
                self.semicolon();
                StmtKind::DoWhile(body.into(), condition)
            }
            "switch" => StmtKind::Switch(self.after_keyword("switch"), self.block()),
            "case" | "default" => {
                let value = self.bump().is_word("case").then(|| self.expression());
                self.expect(Kind::Colon);
                StmtKind::Label(value)
            }
            "return" => {
                self.bump();
                let value = (!self.at(Kind::Semicolon)).then(|| self.expression());
                self.semicolon();
                StmtKind::Return(value)
            }
            "else" => {
                self.expected("a statement");
                StmtKind::Broken
            }
            word if words::jump(word).is_some()
                && (words::is_always_keyword(word) || self.nth(1).kind == Kind::Semicolon) =>
            {
                let word = self.name();
                self.semicolon();
                StmtKind::Jump(word)
            }
            _ if self.at(Kind::OpenBrace) => StmtKind::Block(self.block()),
            _ => self.simple_statement(),
        }
    }

    fn simple_statement(&mut self) -> StmtKind {
        if self.eat(Kind::Semicolon) {
            return StmtKind::Empty;
        }
        if self.at_declaration() {
            return StmtKind::Declaration(self.declaration(false).into());
        }
        let expr = self.expression();
        self.semicolon();
        StmtKind::Expr(expr)
    }

    /// A keyword, and the expression in parentheses after it.
    fn after_keyword(&mut self, keyword: &str) -> Expr {
        self.expect_word(keyword);
        self.expect(Kind::OpenParen);
        let expr = self.expression();
        self.expect(Kind::CloseParen);
        expr
    }

    fn if_chain(&mut self) -> StmtKind {
        let mut arms = Vec::new();
        loop {
            arms.push((self.after_keyword("if"), self.statement()));
            if !self.eat_word("else") {
                return StmtKind::If(arms, None);
            }
            if self.word() != "if" {
                return StmtKind::If(arms, Some(self.statement().into()));
            }
        }
    }

    fn condition(&mut self) -> Condition {
        if self.at_declaration() {
            Condition::Declared(self.declared_condition())
        } else {
            Condition::Expr(self.expression())
        }
    }

    fn for_loop(&mut self) -> StmtKind {
        let keyword = self.bump();
        let is_unclosed = self.tokens.partner(self.position).is_none();
        self.expect(Kind::OpenParen);
        // The clauses end in `;`, so the lines below would pass for those that are not typed yet.
        let ends_line = |ahead: &usize| self.nth(*ahead).starts_line() || self.nth(*ahead).kind == Kind::End;
        if is_unclosed
            && let Some(rest) = (0..MAX_HEADER_TOKENS).find(ends_line)
            && starts_anew(self.nth(rest), &keyword)
        {
            self.position += rest;
            self.expected("`)`");
        }
        let (loc, kind) = (self.here(), self.simple_statement());
        let start = Some(Stmt { kind, loc: self.since(loc), attribute: None });
        let condition = (!self.at(Kind::Semicolon)).then(|| self.condition());
        self.expect(Kind::Semicolon);
        let step = (!self.at(Kind::CloseParen)).then(|| self.expression());
        self.expect(Kind::CloseParen);
        StmtKind::Loop(Box::new(Loop { start, condition, step, body: self.statement() }))
    }
}
