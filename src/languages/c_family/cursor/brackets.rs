//! The parser's input, with its brackets paired, for looking ahead and for recovery.

use rustc_hash::FxHashMap;

use crate::languages::c_family::Symbol;
use crate::languages::c_family::Token;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::unfinished::starts_anew;

/// How far to look for the `>` of a `<`.
const ANGLE_LOOKAHEAD: usize = 512;

pub(crate) struct Tokens {
    tokens: Vec<Token>,
    /// For an opening bracket, the position of the one that closes it; else zero.
    partners: Vec<u32>,
    /// The standard library's comments, by the position of the token that follows.
    pub documentation: FxHashMap<usize, Symbol>,
    end: Token,
}

impl Tokens {
    pub(crate) fn new(mut tokens: Vec<Token>) -> Self {
        let mut documentation = FxHashMap::default();
        let mut kept = 0;
        tokens.retain(|token| {
            match token.kind {
                Kind::Documentation => drop(documentation.insert(kept, token.text.clone())),
                _ => kept += 1,
            }
            token.kind != Kind::Documentation
        });
        let end = Token::marker(Kind::End, tokens.last().map(|last| last.loc).unwrap_or_default());
        Tokens { partners: pair(&tokens), tokens, documentation, end }
    }

    pub(crate) fn get(&self, position: usize) -> &Token {
        self.tokens.get(position).unwrap_or(&self.end)
    }

    pub(crate) fn kind(&self, position: usize) -> Kind {
        self.get(position).kind
    }

    pub(crate) fn slice(&self, start: usize, end: usize) -> &[Token] {
        &self.tokens[start..end]
    }

    pub(crate) fn partner(&self, opener: usize) -> Option<usize> {
        self.partners.get(opener).filter(|&&closer| closer != 0).map(|&closer| closer as usize)
    }

    /// The position after the `>` that would close the `<` here. A `>>` may be half of it.
    pub(crate) fn after_angles(&self, less: usize) -> Option<usize> {
        let (mut position, mut depth) = (less, 0);
        for _ in 0..ANGLE_LOOKAHEAD {
            match self.kind(position) {
                Kind::Less => depth += 1,
                Kind::Greater => depth -= 1,
                Kind::ShiftRight => depth -= 2,
                Kind::OpenParen | Kind::OpenBracket => position = self.partner(position)?,
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Body | Kind::End => return None,
                Kind::CloseParen | Kind::CloseBracket | Kind::Equal => return None,
                _ => {}
            }
            position += 1;
            if depth <= 0 {
                return Some(position);
            }
        }
        None
    }

    /// Where the next statement or declaration starts, if the one that began at `start` failed only because it ran
    /// into that one's line.
    pub(crate) fn next_after_unfinished(&self, start: usize, failure: usize) -> Option<usize> {
        let (mut position, mut is_bracket_open) = (start, false);
        while position <= failure {
            let kind = self.kind(position);
            // A type and a name in a row fail only at the name.
            let fails_here = position == failure || position + 1 == failure && self.kind(failure) == Kind::Word;
            let follows_end = position == start
                || matches!(self.kind(position - 1), Kind::Semicolon | Kind::Colon | Kind::CloseBrace | Kind::Body if !is_bracket_open);
            if (fails_here || is_bracket_open) && !follows_end && starts_anew(self.get(position), self.get(start)) {
                return Some(position);
            }
            is_bracket_open |= matches!(kind, Kind::OpenParen | Kind::OpenBracket) && self.partner(position).is_none();
            position = self.partner(position).unwrap_or(position) + 1;
        }
        None
    }

    /// The end of the statement or declaration that began at `start`, and went wrong at `failure`.
    pub(crate) fn end_of_broken(&self, start: usize, failure: usize) -> usize {
        let mut position = start;
        loop {
            let kind = self.kind(position);
            let next = self.partner(position).unwrap_or(position) + 1;
            let is_past_failure = next > failure;
            let is_last = match kind {
                Kind::End => return position,
                _ if position > failure && starts_anew(self.get(position), self.get(start)) => return position,
                Kind::CloseBrace if is_past_failure && position > start => return position,
                Kind::Semicolon | Kind::CloseBrace => true,
                Kind::OpenBrace | Kind::Body => {
                    !matches!(self.kind(next), Kind::Semicolon | Kind::Comma | Kind::CloseParen)
                }
                _ => false,
            };
            if is_last && is_past_failure && !self.get(next).is_word("else") {
                return next;
            }
            position = next;
        }
    }
}

/// Braces win over other brackets, so a missing `)` spoils only its own block.
pub(super) fn pair(tokens: &[Token]) -> Vec<u32> {
    let mut partners = vec![0; tokens.len()];
    let mut open: Vec<usize> = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        let opener = match token.kind {
            Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => {
                open.push(position);
                continue;
            }
            Kind::CloseParen => open.pop_if(|at| tokens[*at].kind == Kind::OpenParen),
            Kind::CloseBracket => open.pop_if(|at| tokens[*at].kind == Kind::OpenBracket),
            Kind::CloseBrace => std::iter::from_fn(|| open.pop()).find(|&at| tokens[at].kind == Kind::OpenBrace),
            _ => continue,
        };
        if let Some(opener) = opener {
            partners[opener] = position as u32;
        }
    }
    partners
}
