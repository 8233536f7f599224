//! A recovering parser that keeps every byte. Errors are nodes of the tree.
//!
//! After an error the parser records no other until the next statement, member or declaration.

mod branches;
mod declarations;
mod expressions;
mod folded;
mod parts;
mod statements;

use rowan::GreenNode;

use self::branches::Branches;
pub(super) use self::folded::{folded_brackets, unfolded};
pub(super) use self::parts::parse_in_parts;
use super::fold;
use super::kind::{Kind, is_line_break};
use super::lexer::{Token, tokenize, tokenize_folded};
use super::node::{FlatBuilder, FlatTree, Mark};

/// How deep blocks may nest, and brackets in one expression.
pub(super) const MAX_NESTING: u32 = 128;
/// How many operators may lie between an expression and its furthest operand.
pub(super) const MAX_HEIGHT: u32 = 512;
/// Recovery takes each of these for the start of a declaration.
pub(super) const DECLARATION_ATTRIBUTES: [&str; 5] = ["group", "binding", "vertex", "fragment", "compute"];

/// A whole file, with nothing folded.
pub(crate) fn parse(text: &str) -> FlatTree {
    Parser::new(text, tokenize(text)).file()
}

/// `text` as a function's body that is not folded, if it would be parsed as one in any file.
pub(super) fn parse_body(text: &str) -> Option<GreenNode> {
    let mut parser = Parser::new(text, tokenize_folded(text));
    let count = |kind| parser.tree.tokens.iter().filter(|token| token.kind == kind).count();
    // Otherwise what follows decides whether braces are missing, and whether this or an earlier body is folded.
    let stands_alone = text.ends_with("\n}") && count(Kind::OpenBrace) == count(Kind::CloseBrace);
    let has_conditional = parser.tree.tokens.iter().any(|token| token.kind.is_conditional());
    if !stands_alone
        || has_conditional
        || may_close_quote(text)
        || fold::is_inside(text.strip_prefix('{')?.strip_suffix('}')?)
    {
        return None;
    }
    if parser.count_unclosed_braces() > 0 {
        return None;
    }
    let is_closed = parser.body();
    let is_whole = parser.tree.taken + 1 == parser.tree.tokens.len();
    (is_closed && is_whole).then(|| GreenNode::new(Kind::Body.raw(), parser.tree.finish(text.into()).green_children()))
}

/// A quote on a body's first line may close one in the function's header.
pub(super) fn may_close_quote(body: &str) -> bool {
    body.split(['\r', '\n']).next().is_some_and(|line| line.contains('"'))
}

struct Parser<'a> {
    text: &'a str,
    /// The next token that is not trivia, and its kind.
    position: usize,
    current: Kind,
    tree: FlatBuilder,
    branches: Branches,
    /// The offset of the body being parsed. What lies before it must not steer the parser.
    body_start: usize,
    /// The first token of the statement being parsed.
    statement_start: usize,
    /// How many of the body's braces are never closed.
    unclosed_braces: u32,
    blocks: u32,
    brackets: u32,
    has_failed: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, tokens: Vec<Token>) -> Self {
        Self::continuing(FlatBuilder::new(tokens), text)
    }

    /// Parses the tokens that `tree` has not taken yet.
    fn continuing(tree: FlatBuilder, text: &'a str) -> Self {
        let position = tree.taken + tree.tokens[tree.taken..].iter().take_while(|token| token.kind.is_trivia()).count();
        Self {
            text,
            current: tree.tokens[position].kind,
            position,
            tree,
            branches: Branches::default(),
            body_start: 0,
            statement_start: position,
            unclosed_braces: 0,
            blocks: 0,
            brackets: 0,
            has_failed: false,
        }
    }

    fn file(mut self) -> FlatTree {
        let start = self.tree.mark();
        self.module();
        self.close(start, Kind::Root);
        self.tree.finish(self.text.into())
    }

    fn at(&self, kind: Kind) -> bool {
        self.current == kind
    }

    fn at_word(&self, word: &str) -> bool {
        self.at(Kind::Ident) && self.text_of(self.position) == word
    }

    fn text_of(&self, index: usize) -> &'a str {
        &self.text[self.tree.tokens[index].range]
    }

    fn text_before(&self) -> &'a str {
        &self.text[..self.tree.tokens[self.position].range.start().into()]
    }

    /// The kinds of the tokens from `index` on, without trivia.
    fn kinds_from(&self, index: usize) -> impl Iterator<Item = Kind> + '_ {
        self.tree.tokens[index..].iter().map(|token| token.kind).filter(|kind| !kind.is_trivia())
    }

    fn next(&self) -> Kind {
        self.kinds_from(self.position).nth(1).unwrap_or(Kind::End)
    }

    fn at_line_start(&self) -> bool {
        self.tree.tokens[self.position].starts_line
    }

    /// The kinds of the current token and of the others up to the end of its line, trivia included.
    fn rest_of_line(&self) -> impl Iterator<Item = Kind> + '_ {
        let later = self.tree.tokens[self.position + 1..].iter().take_while(|token| !token.starts_line);
        std::iter::once(self.current).chain(later.map(|token| token.kind))
    }

    #[inline]
    fn bump(&mut self) {
        if !self.at(Kind::End) {
            self.tree.take_through(self.position);
            self.advance();
        }
    }

    /// Moves on from a token that is in the tree.
    #[inline]
    fn advance(&mut self) {
        let previous = self.current;
        self.branches.take(previous);
        loop {
            self.position += 1;
            self.current = self.tree.tokens[self.position].kind;
            if !self.current.is_trivia() {
                return;
            }
            if self.current.is_conditional() {
                self.conditional(previous);
            }
        }
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.bump();
        }
        is_there
    }

    fn expect(&mut self, kind: Kind, otherwise: Kind) -> bool {
        let is_there = self.eat(kind);
        if !is_there {
            self.fail(otherwise);
        }
        is_there
    }

    /// Records an error, unless it may follow from the last.
    fn fail(&mut self, missing: Kind) {
        if !std::mem::replace(&mut self.has_failed, true) {
            self.close(self.tree.mark(), missing);
        }
    }

    /// Starts a node at the current token; the trivia before it stays outside.
    #[inline]
    fn open(&mut self) -> Mark {
        self.tree.take_before(self.position);
        self.tree.mark()
    }

    #[inline]
    fn close(&mut self, start: Mark, kind: Kind) {
        self.tree.close(start, kind);
    }

    /// The current token as a node of its own.
    fn leaf(&mut self, kind: Kind) {
        let start = self.open();
        if !self.at(Kind::End) {
            self.bump();
            self.close(start, kind);
        }
    }

    /// Skips tokens until `stop`, which is told how many of the skipped brackets are open, or the next declaration.
    fn skip(&mut self, kind: Kind, stop: fn(&Self, u32) -> bool) {
        let mut start = None;
        let mut depth = 0_u32;
        while !stop(self, depth) && !self.at(Kind::End) && !self.at_declaration_keyword() {
            start = start.or_else(|| Some(self.open()));
            match self.current {
                Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace | Kind::TemplateOpen => depth += 1,
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace | Kind::TemplateClose => {
                    depth = depth.saturating_sub(1);
                }
                _ => {}
            }
            self.bump();
        }
        if start.is_some() || kind.is_error() {
            self.close(start.unwrap_or(self.tree.mark()), kind);
        }
    }

    /// Gives up on what nests deeper than the limit.
    fn too_deep(&mut self, stop: fn(&Self, u32) -> bool) {
        let kind = if std::mem::replace(&mut self.has_failed, true) { Kind::Skipped } else { Kind::TooDeep };
        self.skip(kind, stop);
    }

    /// The name that something is declared with. A keyword in its place is taken for one, and reported as such.
    fn name(&mut self) {
        let is_misused = || {
            use Kind::*;
            self.current.is_keyword() && matches!(self.next(), Colon | Equal | OpenParen | OpenBrace | Semicolon)
        };
        if self.leaves_for_header() {
            self.fail(Kind::MissingName);
        } else if self.at(Kind::Ident) || !self.at_line_start() && is_misused() || self.at_keyword_as_field() {
            self.leaf(Kind::Name);
        } else {
            self.fail(Kind::MissingName);
        }
    }

    fn at_keyword_as_field(&self) -> bool {
        self.current.is_keyword() && self.next() == Kind::Colon
    }
}
