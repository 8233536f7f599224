//! The programs of a Unity `.shader` file, each after the include blocks that apply to it.

use std::ops::Range;

use logos::Logos;

use super::MAX_REGIONS;
use super::composition::{Piece, region};
use crate::base::config::Language;
use crate::base::db::Region;

#[derive(Logos)]
enum Token {
    #[regex(r"//[^\n\r]*", allow_greedy = true)]
    #[token("/*", |lexer| lexer.bump(lexer.remainder().find("*/").unwrap_or(0)))]
    #[regex(r#""[^"\n]*""#)]
    Inert,
    #[token("{")]
    Open,
    #[token("}")]
    Close,
    #[regex(r"[A-Za-z_0-9]+")]
    Word,
}

struct Block<'a> {
    /// `CG` or `HLSL`.
    dialect: &'a str,
    is_program: bool,
    text: Range<usize>,
    /// Where each of the braces around it opens.
    scope: Vec<usize>,
}

/// Unity nests no deeper than a pass in a subshader in a category.
const MAX_SCOPES: usize = 16;

fn blocks(text: &str) -> Vec<Block<'_>> {
    let (mut lexer, mut scope, mut blocks) = (Token::lexer(text), Vec::new(), Vec::new());
    while let Some(token) = lexer.next() {
        match token {
            Ok(Token::Open) if scope.len() < MAX_SCOPES => scope.push(lexer.span().start),
            Ok(Token::Close) => _ = scope.pop(),
            Ok(Token::Word) => {
                let word = lexer.slice();
                let dialect = word.strip_suffix("PROGRAM").or_else(|| word.strip_suffix("INCLUDE"));
                let Some(dialect @ ("CG" | "HLSL")) = dialect else { continue };
                let (start, rest) = (lexer.span().end, lexer.remainder());
                let is_code = |at: &usize| !rest[..*at].rsplit('\n').next().unwrap_or_default().contains("//");
                let length =
                    rest.match_indices(&format!("END{dialect}")).map(|(at, _)| at).find(is_code).unwrap_or(rest.len());
                lexer.bump(length);
                blocks.push(Block {
                    dialect,
                    is_program: word.ends_with("PROGRAM"),
                    text: start..start + length,
                    scope: scope.clone(),
                });
            }
            _ => {}
        }
    }
    blocks
}

pub fn regions(text: &str) -> Vec<Region> {
    let mut blocks = blocks(text);
    blocks.truncate(MAX_REGIONS);
    let applies = |include: &Block<'_>, program: &Block<'_>| {
        !include.is_program
            && program.is_program
            && include.dialect == program.dialect
            && program.scope.starts_with(&include.scope)
    };
    let is_unused = |block: &Block<'_>| !blocks.iter().any(|program| applies(block, program));
    let whole = |block: &Block<'_>| {
        let parts = blocks.iter().filter(|include| applies(include, block)).chain([block]);
        let pieces = parts.flat_map(|part| {
            [Piece::Verbatim(part.text.clone()), Piece::Replaced(part.text.end..part.text.end, "\n".into())]
        });
        region(text, &pieces.collect::<Vec<_>>(), Language::Hlsl, "hlsl", !block.is_program)
    };
    blocks.iter().filter(|block| block.is_program || is_unused(block)).map(whole).collect()
}
