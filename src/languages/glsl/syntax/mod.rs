//! The grammar, over preprocessed tokens. It needs no table of names: two names in a row start a declaration.

pub(super) mod ast;
mod declarations;
mod expressions;
pub(super) mod literal;
mod parts;
mod statements;
mod unfinished;
pub(super) mod words;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::ast::{Declaration, Expr, Stmt};
pub(super) use self::parts::parse_on_all_cores;
use super::dialect::Dialect;
use crate::languages::c_family::cursor::{Cursor, Parse};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Diagnostic, Name, Symbol, Token};

pub(super) struct Parsed<T> {
    pub tree: T,
    pub diagnostics: Vec<Diagnostic>,
    /// The words of all that could not be parsed. Any of them may have been declared there.
    pub lost_words: FxHashSet<Symbol>,
}

impl<T> Parsed<T> {
    pub(super) fn is_sound(&self) -> bool {
        self.diagnostics.is_empty() && self.lost_words.is_empty()
    }
}

/// One stretch of a unit's tokens.
pub(super) struct TopLevel {
    pub tokens: Arc<[Token]>,
    /// `None` for a loose statement, and for what is broken.
    pub declaration: Option<Declaration>,
}

struct Parser<'a> {
    cursor: Cursor,
    dialect: &'a Dialect,
    lost_words: FxHashSet<Symbol>,
}

impl Deref for Parser<'_> {
    type Target = Cursor;

    fn deref(&self) -> &Cursor {
        &self.cursor
    }
}

impl DerefMut for Parser<'_> {
    fn deref_mut(&mut self) -> &mut Cursor {
        &mut self.cursor
    }
}

impl Parse for Parser<'_> {}

fn parse<T>(tokens: Vec<Token>, dialect: &Dialect, rule: impl FnOnce(&mut Parser<'_>) -> T) -> Parsed<T> {
    let mut parser = Parser { cursor: Cursor::new(tokens, None), dialect, lost_words: FxHashSet::default() };
    let tree = rule(&mut parser);
    Parsed { tree, diagnostics: parser.cursor.diagnostics, lost_words: parser.lost_words }
}

/// A whole unit. The bodies of functions stay tokens.
pub(super) fn parse_declarations(tokens: Vec<Token>, dialect: &Dialect) -> Parsed<Vec<TopLevel>> {
    unfinished::parse_while_typing(tokens, |tokens| parse_top_level(tokens, dialect))
}

fn parse_top_level(tokens: Vec<Token>, dialect: &Dialect) -> Parsed<Vec<TopLevel>> {
    parse(tokens, dialect, |parser| {
        let mut parts = Vec::new();
        while !parser.at(Kind::End) {
            let (start, mut declaration) = (parser.position, None);
            if parser.dialect.is_open && parser.at_loose_statement() {
                parser.recovering(Parser::statement);
            } else if !parser.eat(Kind::Semicolon) {
                declaration = parser.recovering(|parser| parser.declaration(true));
            }
            parts.push(TopLevel { tokens: parser.tokens.slice(start, parser.position).into(), declaration });
        }
        parts
    })
}

/// From the `{` to the `}`.
pub(super) fn parse_body(tokens: Vec<Token>, dialect: &Dialect) -> Parsed<Vec<Stmt>> {
    parse(tokens, dialect, |parser| parser.block())
}

pub(super) fn parse_expression(tokens: Vec<Token>, dialect: &Dialect) -> Option<Expr> {
    let parsed = parse(tokens, dialect, |parser| parser.expression());
    parsed.diagnostics.is_empty().then_some(parsed.tree)
}

impl Parser<'_> {
    /// `None` if the statement or declaration is broken, and has been skipped.
    fn recovering<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let start = self.position;
        let parsed = rule(self);
        if self.recover(start).is_none() {
            return Some(parsed);
        }
        // The instance's name belongs to the block.
        let follows_braces = self.tokens.kind(self.position.wrapping_sub(1)) == Kind::CloseBrace;
        if follows_braces && self.at(Kind::Word) && !self.nth(0).starts_line() && self.nth(1).kind == Kind::Semicolon {
            self.position += 2;
        }
        let skipped = self.cursor.tokens.slice(start, self.cursor.position);
        self.lost_words.extend(skipped.iter().map(|token| token.text.clone()));
        None
    }

    /// A name that is being declared.
    fn new_name(&mut self) -> Name {
        if words::is_always_keyword(self.word()) {
            self.expected("a name");
        }
        self.name()
    }

    /// Items between commas, up to and including the closer. No comma may trail.
    fn list<T>(&mut self, closer: Kind, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        if self.eat(closer) {
            return Vec::new();
        }
        let mut items = vec![item(self)];
        while self.eat(Kind::Comma) {
            items.push(item(self));
        }
        if !self.eat(closer) {
            self.expected(&format!("`,` or `{}`", closer.spelling().unwrap_or_default()));
        }
        items
    }

    /// `[[unroll]]` and its kin, which change no verdict.
    fn attributes(&mut self) -> Option<Name> {
        let mut first = None;
        while self.at(Kind::OpenBracket) && self.nth(1).kind == Kind::OpenBracket {
            first = first.or(Some(self.nth(2).name()));
            self.skip_group(Kind::OpenBracket);
        }
        first
    }
}
