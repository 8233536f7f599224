//! Text that a host finishes before a compiler sees it: templates, and files that are not GLSL at all.

use super::dialect::Dialect;
use crate::languages::c_family::preprocess::Preprocessed;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Spacing, Symbol, Token};

/// Whether tokens without a `#version` are HLSL, WGSL or JavaScript, which projects also keep in `.frag` and `.vert`.
pub(super) fn is_another_language(tokens: &[Token], dialect: &Dialect) -> bool {
    let is_foreign = |pair: &[Token]| match (pair[0].text.as_str(), pair[1].kind) {
        ("cbuffer" | "fn" | "var" | "let" | "function" | "technique" | "Texture2D" | "SamplerState", Kind::Word) => {
            true
        }
        ("var", Kind::Less) | ("register" | "function", Kind::OpenParen) => true,
        (":", Kind::Word) => {
            ["SV_", "TEXCOORD", "POSITION", "COLOR"].iter().any(|start| pair[1].text.starts_with(start))
        }
        _ => false,
    };
    dialect.is_open && tokens.windows(2).any(is_foreign)
}

/// How many tokens a placeholder such as `$name`, `${name}` or `<a.b>` has, if the tokens start with one.
fn placeholder_length(before: Option<&Token>, tokens: &[Token]) -> Option<usize> {
    let is_tight = |token: &&Token| token.spacing == Spacing::Nothing;
    let tight: Vec<_> = tokens[1..].iter().take_while(is_tight).take(8).map(|token| token.kind).collect();
    let follows_operand = before.is_some_and(|before| {
        matches!(before.kind, Kind::Word | Kind::Number | Kind::CloseParen | Kind::CloseBracket)
            && !before.is_word("return")
    });
    match (tokens[0].kind, &tight[..]) {
        (Kind::Dollar, [Kind::Word, ..]) => Some(2),
        (Kind::Dollar, [Kind::OpenBrace, Kind::Word, Kind::CloseBrace, ..]) => Some(4),
        (Kind::Less, [Kind::Word, Kind::Greater, ..]) if !follows_operand => Some(3),
        (Kind::Less, [Kind::Word, Kind::Dot, Kind::Word, Kind::Greater, ..]) if !follows_operand => Some(5),
        _ => None,
    }
}

/// Makes each placeholder of a template one name that nothing declares. Control lines leave the text incomplete.
pub(super) fn fill_placeholders(text: &mut Preprocessed, dialect: &Dialect) {
    if dialect.is_stated {
        return;
    }
    let (tokens, mut position) = (std::mem::take(&mut text.tokens), 0);
    text.tokens.reserve(tokens.len());
    while let Some(&token) = tokens.get(position) {
        let rest = &tokens[position..];
        let length = matches!(token.kind, Kind::Dollar | Kind::Less)
            .then(|| placeholder_length(text.tokens.last(), rest))
            .flatten();
        text.is_incomplete |= match rest {
            [Token { kind: Kind::OpenBrace, .. }, Token { kind: Kind::Percent, .. }, ..] => true,
            [
                Token { kind: Kind::OpenBrace, .. },
                Token { kind: Kind::OpenBrace, spacing: Spacing::Nothing, .. },
                ..,
            ] => dialect.is_open,
            // It may stand for whole statements.
            _ => length.is_some_and(|length| token.starts_line() && rest.get(length).is_none_or(Token::starts_line)),
        };
        text.tokens.push(match length {
            Some(_) => Token { kind: Kind::Word, text: Symbol::new(&format!("${position}")), ..token },
            None => token,
        });
        position += length.unwrap_or(1);
    }
}
