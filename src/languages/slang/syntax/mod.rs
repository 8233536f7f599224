//! The grammar, over preprocessed tokens.

pub(crate) mod ast;
mod parser;
mod renumber;
pub(crate) mod rules;
#[cfg(test)]
mod tests;
pub(crate) mod words;

use crate::languages::c_family::{Diagnostic, Spacing, Token};
pub(crate) use parser::{
    Dialect, Earlier, Item, Language, LateBody, Lesson, Meaning, Meanings, Surroundings, parse_again, parse_body,
    parse_declarations,
};

use self::ast::Ast;
use crate::languages::c_family::Loc;
use crate::languages::c_family::source::{Kind, lex};

/// The standard library has no directives and no bodies, and its places lie in no file.
struct Nowhere;

impl Surroundings for Nowhere {
    fn open(&self, _: &Token, _: &mut Vec<Diagnostic>) -> Vec<Token> {
        Vec::new()
    }

    fn meaning(&self, _: &str) -> Meaning {
        Meaning::default()
    }
}

/// Declarations with their `///` comments.
pub(crate) fn parse_library(text: &str) -> Ast {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 5);
    let (mut spacing, mut comment) = (Spacing::Margin, String::new());
    for (kind, text) in lex(text) {
        match kind {
            Kind::LineComment if let Some(line) = text.strip_prefix("///") => comment += line,
            _ if kind.is_trivia() => spacing = spacing.after(kind, text),
            _ => {
                if !comment.is_empty() {
                    tokens.push(Token::new(Kind::Documentation, comment.trim(), Loc::default(), spacing));
                    comment.clear();
                }
                tokens.push(Token::new(kind, text, Loc::default(), spacing));
                spacing = Spacing::Nothing;
            }
        }
    }
    let output = parse_declarations(tokens, Language { dialect: Dialect::Slang, version: 2025 }, &Nowhere);
    debug_assert!(output.diagnostics.is_empty(), "the standard library has mistakes: {:#?}", output.diagnostics);
    output.ast
}
