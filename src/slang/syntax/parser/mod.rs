//! A recursive-descent parser.
//!
//! After an error the parser is *failed*: it sees nothing but the end of the input, so every rule unwinds and keeps what
//! it has. The loop over statements or declarations then skips to the next one. One mistake thus gives one error.

mod brackets;
mod declarations;
mod declarators;
mod expressions;
mod functions;
mod generics;
mod interface;
mod modifiers;
mod placement;
mod repair;
mod statements;
mod types;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::brackets::Tokens;
pub(crate) use self::expressions::binary_operator;
pub(crate) use self::interface::{Dialect, Language, LateBody, Meaning, Meanings, Output, Surroundings};
use super::ast::*;
use super::problem::{Problem, Problems};
use super::token::Token;
use super::{rules, words};
use crate::diagnostic::Rule;
use crate::diagnostic::shared::{LIMIT_EXCEEDED, SYNTAX};
use crate::slang::source::Kind;

/// How deep brackets, statements, types and declarations may nest.
const MAX_NESTING: u32 = 256;

pub(crate) fn parse_declarations(tokens: Vec<Token>, language: Language, outside: &dyn Surroundings) -> Output {
    let mut parser = Parser::new(tokens, language, outside);
    parser.out.ast.top_level = parser.file();
    parser.out
}

/// `parameters` hide the types and keywords of the same names.
pub(crate) fn parse_body(
    tokens: Vec<Token>,
    parameters: Vec<Symbol>,
    language: Language,
    outside: &dyn Surroundings,
) -> (Output, StmtId) {
    let mut parser = Parser::new(tokens, language, outside);
    parser.is_in_body = true;
    parser.locals.extend(parameters);
    let root = parser.block();
    if !parser.at(Kind::End) {
        parser.expected("the end of the function");
    }
    (parser.out, root)
}

struct Parser<'a> {
    tokens: Tokens,
    position: usize,
    /// The first half of the current `>>` has been taken.
    is_split: bool,
    is_failed: bool,
    /// The first error is held back here while a guess is tried.
    guesses: u32,
    nesting: u32,
    else_ifs: u32,
    /// How many `switch` statements are open.
    switches: u32,
    /// Directly inside `<...>`, where `>` is no operator.
    is_in_angles: bool,
    is_in_body: bool,
    language: Language,
    outside: &'a dyn Surroundings,
    /// The variables of the body so far, whatever their scope.
    locals: FxHashSet<Symbol>,
    /// The `<` tokens that turned out to be comparisons.
    comparisons: FxHashSet<usize>,
    /// Of each expression's tree.
    heights: Vec<u32>,
    end: Token,
    greater: Token,
    out: Output,
}

impl<'a> Parser<'a> {
    fn new(mut tokens: Vec<Token>, language: Language, outside: &'a dyn Surroundings) -> Self {
        let mut out = Output::default();
        repair::balance(&mut tokens, &mut out.problems);
        Parser {
            tokens: Tokens::new(tokens),
            position: 0,
            is_split: false,
            is_failed: false,
            guesses: 0,
            nesting: 0,
            else_ifs: 0,
            switches: 0,
            is_in_angles: false,
            is_in_body: false,
            language,
            outside,
            locals: FxHashSet::default(),
            comparisons: FxHashSet::default(),
            heights: Vec::new(),
            end: Token::marker(Kind::End, Loc::default()),
            greater: Token::marker(Kind::Greater, Loc::default()),
            out,
        }
    }

    fn nth(&self, ahead: usize) -> &Token {
        match ahead {
            _ if self.is_failed => &self.end,
            0 if self.is_split => &self.greater,
            _ => self.tokens.get(self.position + ahead),
        }
    }

    fn peek(&self) -> Kind {
        self.nth(0).kind
    }

    fn at(&self, kind: Kind) -> bool {
        self.peek() == kind
    }

    /// The current word, or nothing.
    fn word(&self) -> &'static str {
        let token = self.nth(0);
        if token.kind == Kind::Word { token.text.as_str() } else { "" }
    }

    fn at_braces(&self) -> bool {
        matches!(self.peek(), Kind::OpenBrace | Kind::Body)
    }

    fn bump(&mut self) -> Token {
        let token = *self.nth(0);
        if token.kind != Kind::End {
            self.position += 1;
            self.is_split = false;
        }
        token
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.bump();
        }
        is_there
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(Kind::Word)
    }

    fn expect(&mut self, kind: Kind) {
        if !self.eat(kind) {
            self.expected(&format!("`{}`", kind.spelling().unwrap_or_default()));
        }
    }

    fn expect_word(&mut self, word: &str) {
        if !self.eat_word(word) {
            self.expected(&format!("`{word}`"));
        }
    }

    /// A `;` that is missing at the end of a line spoils nothing else.
    fn semicolon(&mut self) {
        if self.eat(Kind::Semicolon) || self.is_failed || repair::is_missing_brace(self.nth(0)) {
            return;
        }
        let next = *self.nth(0);
        let may_go_on = matches!(next.kind, Kind::Word | Kind::OpenBracket | Kind::Increment | Kind::Decrement);
        if self.guesses == 0 && ((next.starts_line() && may_go_on) || matches!(next.kind, Kind::CloseBrace | Kind::End))
        {
            let message = format!("expected `;`, but found {}", next.describe());
            let problem = Problem::new(SYNTAX, self.previous().to(next.loc), message);
            self.out.problems.push(problem.compiler_code("E20001").fix("Add `;`", self.previous().after(), ";"));
        } else {
            self.expected("`;`");
        }
    }

    fn name(&mut self) -> Name {
        if self.at(Kind::Word) {
            return self.bump().name();
        }
        self.expected("a name");
        self.no_name()
    }

    fn no_name(&self) -> Name {
        Name { text: self.end.text, loc: self.previous() }
    }

    fn here(&self) -> Loc {
        self.tokens.get(self.position).loc
    }

    fn previous(&self) -> Loc {
        if self.is_split { self.here() } else { self.tokens.get(self.position.saturating_sub(1)).loc }
    }

    fn since(&self, start: Loc) -> Loc {
        start.to(self.previous())
    }

    fn expected(&mut self, what: &str) {
        if !self.is_failed && self.guesses == 0 && !self.at(Kind::Invalid) {
            let message = format!("expected {what}, but found {}", self.nth(0).describe());
            self.out.problems.push(Problem::new(SYNTAX, self.here(), message).compiler_code("E20001"));
        }
        self.is_failed = true;
    }

    /// Reports an error that the parser can go on from.
    fn report(&mut self, rule: &'static Rule, loc: Loc, message: impl Into<String>) {
        if !self.is_failed {
            self.out.problems.push(Problem::new(rule, loc, message));
        }
    }

    fn exceed(&mut self, what: &str, limit: u32) {
        self.report(LIMIT_EXCEEDED, self.here(), format!("{what} past the limit of {limit} levels"));
        self.is_failed = true;
        // No guess may take this for a sign that it was wrong.
        self.guesses = 0;
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        if self.nesting >= MAX_NESTING {
            self.exceed("this nests", MAX_NESTING);
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    /// Inside brackets of any kind, `>` is an operator again.
    fn bracketed<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_in_angles, false);
        let result = parse(self);
        self.is_in_angles = outer;
        result
    }

    /// Items between commas, up to and including the closer. A comma may trail.
    fn separated<T>(&mut self, closer: Kind, mut item: impl FnMut(&mut Self) -> T) -> List<T> {
        let mut items = Vec::new();
        let outer = std::mem::replace(&mut self.is_in_angles, false);
        while !self.is_failed && !self.eat_closer(closer) {
            items.push(item(self));
            if !self.eat(Kind::Comma) && !self.at(closer) {
                self.expected(&format!("`,` or `{}`", closer.spelling().unwrap_or_default()));
            }
        }
        self.is_in_angles = outer;
        items.into()
    }

    fn eat_closer(&mut self, closer: Kind) -> bool {
        let is_there = self.at(closer);
        if is_there && closer == Kind::CloseBrace {
            self.close_braces(Loc::default());
        } else if is_there {
            self.bump();
        }
        is_there
    }

    /// Parses from a `{`, which may turn out to be in a `Body` token: the source tree only guesses what is a body.
    fn opening_braces<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        if !self.at(Kind::Body) {
            return parse(self);
        }
        let body = self.bump();
        let inner = Tokens::new(self.outside.open(&body, &mut self.out.problems));
        let tokens = std::mem::replace(&mut self.tokens, inner);
        let position = std::mem::take(&mut self.position);
        let comparisons = std::mem::take(&mut self.comparisons);
        let result = parse(self);
        (self.tokens, self.position, self.comparisons) = (tokens, position, comparisons);
        result
    }

    /// Skips the bracket here, and all that it holds.
    fn skip_group(&mut self, opener: Kind) {
        match self.tokens.partner(self.position) {
            _ if opener == Kind::OpenBrace && self.eat(Kind::Body) => {}
            Some(closer) if self.at(opener) => self.position = closer + 1,
            _ => {
                let loc = self.here();
                self.expect(opener);
                self.report(SYNTAX, loc, "this bracket is never closed");
                self.is_failed = true;
            }
        }
    }

    /// If the statement or declaration that began at `start` failed, skips the rest of it, and gives its place.
    fn recover(&mut self, start: usize) -> Option<Loc> {
        if !self.is_failed || self.guesses > 0 {
            return None;
        }
        self.position = self.tokens.end_of_broken(start, self.position);
        (self.is_failed, self.is_split, self.is_in_angles) = (false, false, false);
        let loc = self.since(self.tokens.get(start).loc);
        self.out.broken.push(loc);
        Some(loc)
    }

    /// The `}` that ends a list of statements or declarations.
    fn close_braces(&mut self, opener: Loc) {
        let closer = *self.nth(0);
        if !repair::is_missing_brace(&closer) {
            return self.expect(Kind::CloseBrace);
        }
        if self.out.problems.last().is_none_or(|last| last.place != closer.loc) {
            let problem = Problem::new(SYNTAX, closer.loc, "a `}` is missing here").compiler_code("E20001");
            self.out.problems.push(problem.related(opener, "this `{` is never closed"));
        }
        self.bump();
    }

    fn meaning(&self, name: Symbol) -> Meaning {
        if self.locals.contains(&name) {
            return Meaning::default();
        }
        match name.as_str() {
            "vector" | "matrix" => Meaning { is_type: true, is_generic: true },
            word if word == "This" || words::is_numeric_type(word) => Meaning { is_type: true, is_generic: false },
            _ => self.out.meanings.get(&name).copied().unwrap_or_else(|| self.outside.meaning(name)),
        }
    }

    fn learn_type(&mut self, name: Symbol) {
        self.locals.remove(&name);
        self.out.meanings.entry(name).or_default().is_type = true;
    }

    fn expr(&mut self, kind: ExprKind, start: Loc) -> ExprId {
        self.expr_at(kind, self.since(start))
    }

    fn expr_at(&mut self, mut kind: ExprKind, loc: Loc) -> ExprId {
        let mut height = 1;
        kind.for_each_operand(|operand| height = height.max(self.heights[operand.0 as usize] + 1));
        if height > MAX_DEPTH {
            self.exceed("this chain of operators goes", MAX_DEPTH);
            (kind, height) = (ExprKind::Error, 1);
        }
        self.heights.push(height);
        self.out.ast.exprs.push(Expr { kind, loc });
        ExprId(self.heights.len() as u32 - 1)
    }

    fn missing(&mut self, what: &str) -> ExprId {
        self.expected(what);
        self.expr_at(ExprKind::Error, self.here())
    }

    fn loc(&self, expr: ExprId) -> Loc {
        self.out.ast[expr].loc
    }
}
