//! Where a recursive-descent parser stands in its tokens, and how it recovers.
//!
//! After an error the parser is *failed*: it sees nothing but the end of the input, so every rule unwinds and keeps what
//! it has. The loop over statements or declarations then skips to the next one. One mistake thus gives one error.

mod brackets;
mod repair;

use std::ops::DerefMut;

use self::brackets::Tokens;
use super::source::Kind;
use super::{Diagnostic, Loc, Name, Token, unfinished};
use crate::base::diagnostic::Rule;
use crate::base::diagnostic::shared::{LIMIT_EXCEEDED, SYNTAX};

/// How deep brackets, statements, types and declarations may nest.
const MAX_NESTING: u32 = crate::base::system::depth_limit(256, 128);

pub(crate) struct Cursor {
    pub tokens: Tokens,
    pub position: usize,
    /// The first half of the current `>>` has been taken.
    pub is_split: bool,
    pub is_failed: bool,
    /// How many guesses are being tried. No error is reported meanwhile.
    pub guesses: u32,
    /// Directly inside `<...>`, where `>` is no operator.
    pub is_in_angles: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// The statements and declarations that could not be parsed to their end.
    pub broken: Vec<Loc>,
    pub nesting: u32,
    /// The reference compiler's number for a syntax error.
    syntax_code: Option<&'static str>,
    /// What is seen once the parser has failed.
    pub end: Token,
    /// The second half of a `>>`.
    pub greater: Token,
}

/// The tokens that a cursor left to read those of a body.
pub(crate) struct Outer {
    tokens: Tokens,
    position: usize,
}

impl Cursor {
    pub(crate) fn new(mut tokens: Vec<Token>, syntax_code: Option<&'static str>) -> Self {
        let mut diagnostics = Vec::new();
        repair::balance(&mut tokens, &mut diagnostics);
        Self {
            tokens: Tokens::new(tokens),
            position: 0,
            is_split: false,
            is_failed: false,
            guesses: 0,
            is_in_angles: false,
            diagnostics,
            broken: Vec::new(),
            nesting: 0,
            syntax_code,
            end: Token::marker(Kind::End, Loc::default()),
            greater: Token::marker(Kind::Greater, Loc::default()),
        }
    }

    /// Reads `inner` until [`Self::leave`].
    pub(crate) fn enter(&mut self, inner: Vec<Token>) -> Outer {
        let tokens = std::mem::replace(&mut self.tokens, Tokens::new(inner));
        Outer { tokens, position: std::mem::take(&mut self.position) }
    }

    pub(crate) fn leave(&mut self, outer: Outer) {
        (self.tokens, self.position) = (outer.tokens, outer.position);
    }

    fn syntax_error(&self, loc: Loc, message: impl Into<String>) -> Diagnostic {
        Diagnostic { compiler_code: self.syntax_code, ..Diagnostic::new(SYNTAX, loc, message) }
    }

    pub(crate) fn nth(&self, ahead: usize) -> &Token {
        match ahead {
            _ if self.is_failed => &self.end,
            0 if self.is_split => &self.greater,
            _ => self.tokens.get(self.position + ahead),
        }
    }

    pub(crate) fn peek(&self) -> Kind {
        self.nth(0).kind
    }

    pub(crate) fn at(&self, kind: Kind) -> bool {
        self.peek() == kind
    }

    /// The current word, or nothing.
    pub(crate) fn word(&self) -> &str {
        let token = self.nth(0);
        if token.kind == Kind::Word { token.text.as_str() } else { "" }
    }

    pub(crate) fn at_braces(&self) -> bool {
        matches!(self.peek(), Kind::OpenBrace | Kind::Body)
    }

    pub(crate) fn bump(&mut self) -> Token {
        let token = self.nth(0).clone();
        if token.kind != Kind::End {
            self.position += 1;
            self.is_split = false;
        }
        token
    }

    pub(crate) fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.bump();
        }
        is_there
    }

    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(Kind::Word)
    }

    pub(crate) fn expect(&mut self, kind: Kind) {
        if !self.eat(kind) {
            self.expected(&format!("`{}`", kind.spelling().unwrap_or_default()));
        }
    }

    pub(crate) fn expect_word(&mut self, word: &str) {
        if !self.eat_word(word) {
            self.expected(&format!("`{word}`"));
        }
    }

    /// A `;` that is missing at the end of a line spoils nothing else.
    pub(crate) fn semicolon(&mut self) {
        if self.eat(Kind::Semicolon) || self.is_failed || repair::is_missing_brace(self.nth(0)) {
            return;
        }
        let next = &self.nth(0);
        let may_go_on = matches!(next.kind, Kind::Word | Kind::OpenBracket | Kind::Increment | Kind::Decrement);
        if self.guesses == 0 && ((next.starts_line() && may_go_on) || matches!(next.kind, Kind::CloseBrace | Kind::End))
        {
            let message = format!("expected `;`, but found {}", next.describe());
            let diagnostic = self.syntax_error(self.previous().to(next.loc), message);
            self.diagnostics.push(diagnostic.fix("Add `;`", self.previous().after(), ";"));
        } else {
            self.expected("`;`");
        }
    }

    pub(crate) fn name(&mut self) -> Name {
        if self.at(Kind::Word) {
            return self.bump().name();
        }
        self.expected("a name");
        self.no_name()
    }

    pub(crate) fn no_name(&self) -> Name {
        Name { text: self.end.text.clone(), loc: self.previous() }
    }

    pub(crate) fn here(&self) -> Loc {
        self.tokens.get(self.position).loc
    }

    pub(crate) fn previous(&self) -> Loc {
        if self.is_split { self.here() } else { self.tokens.get(self.position.saturating_sub(1)).loc }
    }

    pub(crate) fn since(&self, start: Loc) -> Loc {
        start.to(self.previous())
    }

    /// From `start` to the current token, or just that if they lie in different pieces.
    fn covering(&self, start: Loc) -> Loc {
        Some(start.to(self.here())).filter(|loc| *loc != start).unwrap_or(self.here())
    }

    pub(crate) fn expected(&mut self, what: &str) {
        if !self.is_failed && self.guesses == 0 && !self.at(Kind::Invalid) {
            let message = format!("expected {what}, but found {}", self.nth(0).describe());
            // What is missing before a closing line is missed at the end of the line above.
            let closes = self.nth(0).starts_line() && matches!(self.peek(), Kind::CloseBrace);
            let is_open = !matches!(self.tokens.kind(self.position.wrapping_sub(1)), Kind::CloseBrace | Kind::Body);
            let loc = if closes && is_open { self.covering(self.previous()) } else { self.here() };
            let diagnostic = self.syntax_error(loc, message);
            self.diagnostics.push(diagnostic);
        }
        self.is_failed = true;
    }

    /// Reports an error that the parser can go on from.
    pub(crate) fn report(&mut self, rule: &'static Rule, loc: Loc, message: impl Into<String>) {
        if !self.is_failed {
            self.diagnostics.push(Diagnostic::new(rule, loc, message));
        }
    }

    pub(crate) fn exceed(&mut self, what: &str, limit: u32) {
        self.report(LIMIT_EXCEEDED, self.here(), format!("{what} past the limit of {limit} levels"));
        self.is_failed = true;
        // No guess may take this for a sign that it was wrong.
        self.guesses = 0;
    }

    pub(crate) fn eat_closer(&mut self, closer: Kind) -> bool {
        let is_there = self.at(closer);
        if is_there && closer == Kind::CloseBrace {
            self.close_braces(Loc::default());
        } else if is_there {
            self.bump();
        }
        is_there
    }

    /// Skips the bracket here, and all that it holds.
    pub(crate) fn skip_group(&mut self, opener: Kind) {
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
    pub(crate) fn recover(&mut self, start: usize) -> Option<Loc> {
        if !self.is_failed || self.guesses > 0 {
            return None;
        }
        let (first, failure) = (self.tokens.get(start).loc, self.position);
        let is_reported = self.diagnostics.last().is_some_and(|last| last.rule == SYNTAX && last.place == self.here());
        (self.is_failed, self.is_split, self.is_in_angles) = (false, false, false);
        let loc = match self.tokens.next_after_unfinished(start, failure).filter(|_| is_reported) {
            Some(next) => {
                let last = self.tokens.get(next - 1);
                let error = Diagnostic { place: self.covering(last.loc), ..unfinished::error(last, self.nth(0)) };
                self.diagnostics.pop();
                self.diagnostics.push(Diagnostic { compiler_code: self.syntax_code, ..error });
                // What the parser made of the next line's first tokens is broken too.
                let loc = self.since(first);
                self.position = next;
                loc
            }
            None => {
                self.position = self.tokens.end_of_broken(start, failure);
                self.since(first)
            }
        };
        self.broken.push(loc);
        Some(loc)
    }

    /// The `}` that ends a list of statements or declarations.
    pub(crate) fn close_braces(&mut self, opener: Loc) {
        let closer = &self.nth(0);
        if !repair::is_missing_brace(closer) {
            return self.expect(Kind::CloseBrace);
        }
        // One error is enough for a line that is unfinished in more than its brace.
        if self.diagnostics.last().is_none_or(|last| !last.place.touches(closer.loc)) {
            let diagnostic = self.syntax_error(closer.loc, "a `}` is missing here");
            self.diagnostics.push(diagnostic.related(opener, "this `{` is never closed"));
        }
        self.bump();
    }
}

/// The steps that call back into a language's parser, which derefs to its cursor.
pub(crate) trait Parse: DerefMut<Target = Cursor> + Sized {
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
    fn separated<T>(&mut self, closer: Kind, mut item: impl FnMut(&mut Self) -> T) -> Box<[T]> {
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
}
