//! Tells where one instruction ends and the next begins: at an opcode, or at the `%result =` before one.

use rowan::{TextRange, TextSize};

use super::lexer::lex;
use super::syntax::{Syntax, Token};
use crate::languages::spirv::grammar::{Entry, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trivia {
    Keep,
    Drop,
}

/// Reads a text an instruction at a time. Whatever comes before the first counts as one.
pub struct Splitter<'t> {
    text: &'t str,
    trivia: Trivia,
    /// Those of the instruction that was given last, and then the first few of the next.
    tokens: Vec<Token<'t>>,
    given: usize,
    /// Where the next instruction starts, and how far the text has been lexed.
    start: TextSize,
    lexed: TextSize,
}

impl<'t> Splitter<'t> {
    pub fn new(text: &'t str, trivia: Trivia) -> Self {
        Self { text, trivia, tokens: Vec::new(), given: 0, start: TextSize::new(0), lexed: TextSize::new(0) }
    }

    /// Goes on from an offset at which an instruction starts.
    pub fn skip_to(&mut self, offset: TextSize) {
        self.tokens.clear();
        (self.given, self.start, self.lexed) = (0, offset, offset);
    }

    /// The next instruction's tokens, and its range with the trivia after it.
    pub fn next(&mut self) -> Option<(&[Token<'t>], TextRange)> {
        self.tokens.drain(..self.given);
        let mut following = None;
        for (kind, text) in lex(&self.text[self.lexed.into()..]) {
            let range = TextRange::at(self.lexed, TextSize::of(text));
            self.lexed = range.end();
            if self.trivia == Trivia::Keep || !kind.is_trivia() {
                self.tokens.push(Token { kind, text, range });
            }
            if matches!(kind, Syntax::Equals | Syntax::Opcode) {
                following = self.head_start().filter(|&first| self.tokens[first].range.start() > self.start);
                if following.is_some() {
                    break;
                }
            }
        }
        self.given = following.unwrap_or(self.tokens.len());
        let end = following.map_or(self.lexed, |first| self.tokens[first].range.start());
        let range = TextRange::new(std::mem::replace(&mut self.start, end), end);
        (!range.is_empty()).then(|| (&self.tokens[..self.given], range))
    }

    /// If the last token shows that an instruction has begun, the index of that one's first token.
    fn head_start(&self) -> Option<usize> {
        let mut significant = self.tokens.iter().enumerate().rev().filter(|(_, token)| !token.kind.is_trivia());
        let (last, token) = significant.next()?;
        match (significant.next(), token.kind) {
            (Some((result, id)), Syntax::Equals) if id.kind == Syntax::Id => Some(result),
            (_, Syntax::Equals) => None,
            (Some((result, id)), _) if id.kind == Syntax::Id && self.lacks_equals(id, token) => Some(result),
            (Some((_, equals)), _) if equals.kind == Syntax::Equals => {
                Some(significant.next().filter(|(_, id)| id.kind == Syntax::Id).map_or(last, |(result, _)| result))
            }
            _ => Some(last),
        }
    }

    /// Whether the opcode after an id shows it to be a result whose `=` is missing.
    fn lacks_equals(&self, id: &Token<'_>, opcode: &Token<'_>) -> bool {
        let gap = &self.text[TextRange::new(id.range.end(), opcode.range.start())];
        gap.bytes().all(|byte| matches!(byte, b' ' | b'\t'))
            && Kind::Op.named(opcode.text).is_some_and(Entry::has_result)
    }
}
