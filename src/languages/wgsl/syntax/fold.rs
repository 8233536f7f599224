//! Finds where a body, a struct or a list of parameters ends without parsing it.
//!
//! In the stored tree, all between its brackets is one token. That is parsed when the piece is lowered, so a file
//! that is only checked never has a whole tree in memory.

use std::ops::Range;

use super::kind::{Kind, is_line_break};
use super::lexer::block_comment_length;

/// Whoever wants one token of a folded text lexes all of it, so a long one is parsed in place.
const MAX_FOLDED_BYTES: usize = 8 << 10;

/// Follows the tokens of a function's or a struct's header, to tell where to fold.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Header {
    #[default]
    Outside,
    AfterFn,
    AfterName,
    Inside,
}

impl Header {
    /// The kind and the length of the token to fold straight after the one in `range`.
    #[inline]
    pub(super) fn fold_after(&mut self, token: Kind, range: Range<usize>, text: &str) -> Option<(Kind, usize)> {
        let before = *self;
        *self = match (before, token) {
            (_, Kind::FnKw) => Self::AfterFn,
            (_, Kind::StructKw) => Self::Inside,
            (Self::Outside, _) => return None,
            (_, Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon) => Self::Outside,
            (_, kind) if kind.is_conditional() => Self::Outside,
            (_, kind) if kind != Kind::CloseParen && text[..range.start].ends_with('\n') => Self::Outside,
            (Self::AfterFn, Kind::Ident) => Self::AfterName,
            _ => Self::Inside,
        };
        let rest = &text[range.end..];
        match (before, token) {
            (Self::AfterName, Kind::OpenParen) => Some((Kind::FoldedParameters, parameters_length(rest)?)),
            (_, Kind::OpenBrace) => Some((Kind::Folded, inside_length(rest)?)),
            _ => None,
        }
    }
}

/// Whether a declaration at this offset is folded alike whatever precedes it, and no earlier one is searched past it.
pub(super) fn is_boundary(text: &str, offset: usize) -> bool {
    text[..offset].ends_with('\n') && !text[offset..].starts_with(['{', '}', ')'])
}

/// The bytes that the search stops at: those of braces, comments, directives and templates.
const IS_NOTABLE: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0);
    while byte < 128 {
        table[byte] = matches!(byte as u8, b'\n' | b'{' | b'}' | b'/' | b'#' | b'$' | b'"' | b'\\');
        byte += 1;
    }
    table
};

/// The length of what can be folded, given the text after a `{`.
///
/// `None` unless its lines are indented up to a `}` in the margin, its braces pair up, and it has no directive. Any
/// other is parsed in place, since recovery decides where it ends.
fn inside_length(text: &str) -> Option<usize> {
    let text = &text[..text.floor_char_boundary(MAX_FOLDED_BYTES)];
    let bytes = text.as_bytes();
    bytes.first().filter(|first| first.is_ascii_whitespace())?;
    let (mut at, mut depth) = (0, 0);
    loop {
        at += bytes[at..].iter().position(|&byte| IS_NOTABLE[usize::from(byte)])?;
        match bytes[at..] {
            [b'\n', b'}', ..] => return (depth == 0).then_some(at + 1),
            [b'\n', b' ' | b'\t' | b'\r' | b'\n', ..] | [b'\n', b'/', b'/' | b'*', ..] => {}
            [b'/', b'/', ..] => at += text[at..].find(is_line_break)? - 1,
            [b'/', b'*', ..] => at += 1 + block_comment_length(&text[at + 2..])?,
            [b'/', ..] => {}
            [b'{', b'{' | b'%', ..] => return None,
            [b'{', ..] => depth += 1,
            [b'}', ..] if depth > 0 => depth -= 1,
            _ => return None,
        }
        at += 1;
    }
}

/// The same, given the text after the `(` of a header. `None` unless it has only what parameters are made of.
fn parameters_length(text: &str) -> Option<usize> {
    let (bytes, mut depth) = (text.as_bytes(), 0);
    for (at, byte) in bytes.iter().enumerate().take(MAX_FOLDED_BYTES) {
        match byte {
            b')' if depth == 0 => {
                // Otherwise one mistake would be an error inside the parentheses, and another after them.
                let ends_list = text[at + 1..].trim_start_matches([' ', '\t']).starts_with(['-', '{', '\r', '\n']);
                return (at > 0 && ends_list).then_some(at);
            }
            b')' => depth -= 1,
            b'(' => depth += 1,
            b'\n' if matches!(bytes.get(at + 1), Some(b' ' | b'\t' | b')')) => {}
            b' ' | b'\t' | b'\r' | b':' | b',' | b'<' | b'>' | b'@' | b'_' => {}
            _ if byte.is_ascii_alphanumeric() => {}
            _ => return None,
        }
    }
    None
}

/// Whether the text would be folded between braces.
pub(super) fn is_inside(text: &str) -> bool {
    inside_length(&format!("{text}}}")) == Some(text.len())
}
