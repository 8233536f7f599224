//! Cuts assembly text into tokens.

use super::Syntax;

pub type Lexed<'t> = (Syntax, &'t str);

pub fn lex(mut text: &str) -> impl Iterator<Item = Lexed<'_>> {
    std::iter::from_fn(move || {
        let (kind, length) = first_token(text.as_bytes())?;
        let (token, rest) = text.split_at(length);
        text = rest;
        Some((kind, token))
    })
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// Its kind and its length.
#[inline]
fn first_token(text: &[u8]) -> Option<(Syntax, usize)> {
    Some(match *text.first()? {
        b';' => (Syntax::Comment, memchr::memchr2(b'\r', b'\n', text).unwrap_or(text.len())),
        b'(' | b',' | b')' => (Syntax::Punctuation, 1),
        byte if is_blank(byte) => (Syntax::Whitespace, text.iter().take_while(|&&byte| is_blank(byte)).count()),
        _ => {
            let length = word_length(text);
            (kind_of_word(&text[..length]), length)
        }
    })
}

/// A word ends at a blank or a separator that is neither quoted nor escaped.
fn word_length(text: &[u8]) -> usize {
    // No byte after the comma but the semicolon and the backslash has a meaning here.
    let is_ordinary = |byte: &&u8| **byte > b',' && **byte != b';' && **byte != b'\\' || **byte == b'%';
    let (mut length, mut is_quoted) = (text.iter().take_while(is_ordinary).count(), false);
    while let Some(&byte) = text.get(length) {
        match byte {
            b'\\' => length += 1,
            b'"' => is_quoted = !is_quoted,
            b' ' | b'\t' | b'\r' | b'\n' | b';' | b'(' | b',' | b')' if !is_quoted => return length,
            _ => {}
        }
        length += 1;
    }
    text.len()
}

fn kind_of_word(word: &[u8]) -> Syntax {
    match word {
        [b'%', ..] => Syntax::Id,
        [b'O', b'p', b'A'..=b'Z', ..] => Syntax::Opcode,
        [b'='] => Syntax::Equals,
        [b'!', ..] => Syntax::Immediate,
        [b'"', ..] => Syntax::String,
        // `2D` is an enumerant.
        [b'0'..=b'9' | b'-' | b'+' | b'.', rest @ ..] if rest != b"D" => Syntax::Number,
        _ => Syntax::Word,
    }
}
