//! Finds where a body or a struct ends without parsing it.
//!
//! In the stored tree, all between its braces is one [`Kind::Folded`] token. That is parsed when the piece is lowered, so
//! a file that is only checked never has a whole tree in memory.

use super::kind::{Kind, is_line_break};
use super::lexer::block_comment_length;

/// Whoever wants one token of a folded text lexes all of it, so a long one is parsed in place.
const MAX_FOLDED_BYTES: usize = 8 << 10;

/// Follows tokens, to tell which `{` opens a body or a struct.
#[derive(Default)]
pub(super) struct Header {
    is_open: bool,
}

impl Header {
    /// Whether the token ends the header of a function or a struct. `before` is the text in front of it.
    #[inline]
    pub(super) fn ends_with(&mut self, kind: Kind, before: &[u8]) -> bool {
        let was_open = self.is_open;
        self.is_open = match kind {
            Kind::FnKw | Kind::StructKw => true,
            _ if !was_open => false,
            Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon => false,
            Kind::CloseParen => true,
            _ => !before.ends_with(b"\n") && !kind.is_conditional(),
        };
        was_open && kind == Kind::OpenBrace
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
pub(super) fn inside_length(text: &str) -> Option<usize> {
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

/// Whether the text would be folded between braces.
pub(super) fn is_inside(text: &str) -> bool {
    inside_length(&format!("{text}}}")) == Some(text.len())
}
