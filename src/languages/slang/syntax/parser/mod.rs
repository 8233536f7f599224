//! A recursive-descent parser.

mod declarations;
mod declarators;
mod expressions;
mod functions;
mod generics;
mod interface;
mod items;
mod modifiers;
mod placement;
mod splice;
mod statements;
mod types;
mod unfinished;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::interface::{Dialect, Language, LateBody, Lesson, Meaning, Meanings, Output, Surroundings};
use self::items::Counts;
pub(crate) use self::items::Item;
pub(crate) use self::splice::{Earlier, parse_again};
use super::ast::*;
use super::{rules, words};
use crate::base::diagnostic::shared::SYNTAX;
use crate::languages::c_family::cursor::{Cursor, Parse};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{self, Diagnostic, Token};

pub(crate) fn parse_declarations(tokens: Vec<Token>, language: Language, outside: &dyn Surroundings) -> Output {
    // Declarations are large, so lists that grew step by step would leave as much again behind.
    let (decls, exprs) = (tokens.len() / 5, tokens.len() / 3);
    let mut parser = Parser::new(tokens, language, outside);
    parser.out.ast.decls.reserve(decls);
    parser.out.ast.exprs.reserve(exprs);
    parser.out.ast.top_level = parser.file();
    parser.finish()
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
    (parser.finish(), root)
}

struct Parser<'a> {
    cursor: Cursor,
    else_ifs: u32,
    /// How many `switch` statements are open.
    switches: u32,
    /// How many namespaces are.
    namespaces: u32,
    /// How many other lists of members are.
    types: u32,
    /// How many faulty declarations have been parsed again.
    retries: u32,
    is_in_body: bool,
    /// What the `Body` tokens of the item in hand turned out to hold, where that was declarations.
    opened: Vec<Token>,
    language: Language,
    outside: &'a dyn Surroundings,
    /// The variables of the body so far, whatever their scope.
    locals: FxHashSet<Symbol>,
    /// The `<` tokens that turned out to be comparisons.
    comparisons: FxHashSet<usize>,
    /// Of each expression's tree.
    heights: Vec<u32>,
    out: Output,
}

impl std::ops::Deref for Parser<'_> {
    type Target = Cursor;

    fn deref(&self) -> &Cursor {
        &self.cursor
    }
}

impl std::ops::DerefMut for Parser<'_> {
    fn deref_mut(&mut self) -> &mut Cursor {
        &mut self.cursor
    }
}

impl Parse for Parser<'_> {}

impl<'a> Parser<'a> {
    fn new(tokens: Vec<Token>, language: Language, outside: &'a dyn Surroundings) -> Self {
        Parser {
            cursor: Cursor::new(tokens, Some("E20001")),
            else_ifs: 0,
            switches: 0,
            namespaces: 0,
            types: 0,
            retries: 0,
            is_in_body: false,
            opened: Vec::new(),
            language,
            outside,
            locals: FxHashSet::default(),
            comparisons: FxHashSet::default(),
            heights: Vec::new(),
            out: Output::default(),
        }
    }

    fn finish(self) -> Output {
        Output { diagnostics: self.cursor.diagnostics, broken: self.cursor.broken, ..self.out }
    }

    /// Parses from a `{`, which may turn out to be in a `Body` token: the source tree only guesses what is a body.
    fn opening_braces<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        if !self.at(Kind::Body) {
            return parse(self);
        }
        let body = self.bump();
        let inner = self.outside.open(&body, &mut self.cursor.diagnostics);
        self.opened.extend_from_slice(&inner);
        let outer = self.cursor.enter(inner);
        let comparisons = std::mem::take(&mut self.comparisons);
        let result = parse(self);
        self.cursor.leave(outer);
        self.comparisons = comparisons;
        result
    }

    fn meaning(&self, name: &str) -> Meaning {
        if self.locals.contains(name) {
            return Meaning::default();
        }
        match name {
            "vector" | "matrix" => Meaning { is_type: true, is_generic: true },
            word if word == "This" || words::is_numeric_type(word) => Meaning { is_type: true, is_generic: false },
            _ => self.out.meanings.get(name).copied().unwrap_or_else(|| self.outside.meaning(name)),
        }
    }

    fn learn_type(&mut self, name: &str) {
        self.locals.remove(name);
        self.out.learn((name.into(), Meaning::TYPE));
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
