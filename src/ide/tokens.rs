//! A file's tokens and brackets, whatever its language.

use crate::base::db::{Db, File};
use crate::base::syntax::{TokenClass, visit_unfolded_tokens};
use crate::base::text::{TextRange, range_of};
use crate::languages::registry;

#[derive(Clone, Copy, Debug)]
pub struct Token<'db> {
    pub text: &'db str,
    pub range: TextRange,
    pub class: Option<TokenClass>,
}

impl Token<'_> {
    pub fn is_comment(&self) -> bool {
        self.class == Some(TokenClass::Comment)
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }
}

/// The tokens that touch `within`, without white space.
pub fn within(db: &dyn Db, file: File, within: TextRange) -> Vec<Token<'_>> {
    let Some(front_end) = registry::of_file(db, file) else { return Vec::new() };
    let (grammar, text, mut tokens) = (front_end.grammar(), file.text(db), Vec::new());
    visit_unfolded_tokens(grammar, file.tree(db), within, &mut |kind, range| {
        let class = grammar.token_class(kind);
        if class != Some(TokenClass::Whitespace) && !text[range].trim().is_empty() {
            tokens.push(Token { text: &text[range], range, class });
        }
    });
    tokens
}

pub fn all(db: &dyn Db, file: File) -> Vec<Token<'_>> {
    within(db, file, file.source(db).whole())
}

/// Each pair of matching brackets, from the opening one to the closing one.
pub fn brackets(tokens: &[Token<'_>]) -> Vec<TextRange> {
    let (mut open, mut pairs): (Vec<&Token<'_>>, _) = (Vec::new(), Vec::new());
    for token in tokens {
        if token.opens() {
            open.push(token);
        } else if let Some(opener) =
            open.pop_if(|it| matches!((it.text, token.text), ("(", ")") | ("[", "]") | ("{", "}")))
        {
            pairs.push(opener.range.cover(token.range));
        }
    }
    pairs
}

pub fn is_in_word(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_continue(character)
}

/// Where `word` stands in `text` as a whole word.
pub fn word_ranges(text: &str, word: &str) -> impl Iterator<Item = TextRange> {
    let matches = text.match_indices(word).map(|(at, word)| at..at + word.len());
    matches
        .filter(|at| !text[..at.start].ends_with(is_in_word) && !text[at.end..].starts_with(is_in_word))
        .map(range_of)
}

pub fn mentions(text: &str, word: &str) -> bool {
    word_ranges(text, word).next().is_some()
}

/// The position of the bracket that closes the one at `opener`.
pub fn closer_of(tokens: &[Token<'_>], opener: usize) -> Option<usize> {
    let mut depth = 0;
    (opener..tokens.len()).find(|&at| {
        depth += i32::from(tokens[at].opens()) - i32::from(tokens[at].closes());
        depth == 0
    })
}
