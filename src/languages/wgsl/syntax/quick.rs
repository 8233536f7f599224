//! The commonest tokens, read without starting the lexer: most names, and punctuation of one character.

use super::kind::Kind;

/// By their one byte. A brace or a per cent sign may open a template's tag, and an underscore a name.
static PUNCTUATION: [Option<Kind>; 256] = {
    let (mut table, mut kinds) = ([None; 256], Kind::ALL);
    while let [kind, later @ ..] = kinds {
        if let Some(text) = kind.text()
            && let [byte] = *text.as_bytes()
            && !matches!(byte, b'{' | b'%' | b'_')
        {
            table[byte as usize] = Some(*kind);
        }
        kinds = later;
    }
    table
};

/// By a word's first byte, the lengths that keywords have, as bits.
static KEYWORD_LENGTHS: [u32; 256] = {
    let (mut table, mut kinds) = ([0; 256], Kind::ALL);
    while let [kind, later @ ..] = kinds {
        if let Some(text) = kind.text()
            && kind.is_keyword()
        {
            table[text.as_bytes()[0] as usize] |= 1 << text.len();
        }
        kinds = later;
    }
    table
};

static IS_IN_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// The kind and the length of the token that `text` starts with, if that is plain to see.
#[inline(always)]
pub(super) fn first_token(text: &[u8]) -> Option<(Kind, usize)> {
    let (&first, rest) = text.split_first()?;
    if first.is_ascii_alphabetic() {
        let length = 1 + rest.iter().position(|&byte| !IS_IN_NAME[usize::from(byte)])?;
        let may_be_keyword = KEYWORD_LENGTHS[usize::from(first)].unbounded_shr(length as u32) & 1 == 1;
        return (!may_be_keyword && text[length].is_ascii()).then_some((Kind::Ident, length));
    }
    let kind = PUNCTUATION[usize::from(first)]?;
    let may_go_on = match (first, rest.first()?) {
        (b'(' | b')' | b'[' | b']' | b',' | b';', _) => false,
        (b'.', next) => next.is_ascii_digit(),
        (_, next) => matches!(next, b'=' | b'<' | b'>' | b'&' | b'|' | b'+' | b'-' | b':' | b'/' | b'*'),
    };
    (!may_go_on).then_some((kind, 1))
}

#[cfg(test)]
mod tests {
    use logos::Logos;

    use super::{Kind, first_token};

    #[test]
    fn it_agrees_with_the_lexer() {
        let starts = Kind::ALL.iter().filter_map(|kind| kind.text()).chain(["a", "fnx", "i", "vec3f"]);
        let mut read = 0;
        for text in starts.flat_map(|start| (0..128_u8).map(move |next| format!("{start}{} ", char::from(next)))) {
            let Some((kind, length)) = first_token(text.as_bytes()) else { continue };
            let mut lexer = Kind::lexer(&text);
            assert_eq!((lexer.next(), lexer.span().end), (Some(Ok(kind)), length), "{text:?}");
            read += 1;
        }
        assert!(read > 1000);
    }
}
