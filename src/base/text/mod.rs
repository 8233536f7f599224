//! Text, the places in it, and how editors count them.

mod encoding;
mod map;
mod source;
mod spelling;

pub use encoding::{decode, encode_like};
pub use map::SourceMap;
pub use rowan::{TextRange, TextSize};
pub use source::{Encoding, Position, Source};
pub use spelling::{is_typo_of, nearest};

/// "1 byte", "2 bytes": a count with its regular English noun.
pub fn counted<N: std::fmt::Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    let ending = if count == N::from(1) { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// The smallest single edit that turns `old` into `new`: a range of `old`, and what replaces it.
pub fn difference<'a>(old: &str, new: &'a str) -> (TextRange, &'a str) {
    let same = |(a, b): &(char, char)| a == b;
    let front: usize = old.chars().zip(new.chars()).take_while(same).map(|(a, _)| a.len_utf8()).sum();
    let ends = old[front..].chars().rev().zip(new[front..].chars().rev());
    let back: usize = ends.take_while(same).map(|(a, _)| a.len_utf8()).sum();
    (range_of(front..old.len() - back), &new[front..new.len() - back])
}

pub fn range_of(bytes: std::ops::Range<usize>) -> TextRange {
    TextRange::new(TextSize::new(bytes.start as u32), TextSize::new(bytes.end as u32))
}

/// A token in backticks, for a message: cut short if it is long, and with its control characters spelt out.
pub fn quoted(token: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    let show = |letter: char| if letter.is_control() { letter.escape_default().to_string() } else { letter.into() };
    let start: String = token.chars().take(MAX_CHARACTERS).map(show).collect();
    format!("`{start}{}`", if token.chars().nth(MAX_CHARACTERS).is_some() { "..." } else { "" })
}

/// For scanning text that no lexer has read.
pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the `%name%` that `text` starts with, where `before` shows that its `%` is no operator.
pub fn percent_placeholder(before: &str, text: &str) -> Option<usize> {
    // A number may end with a dot, and a comment may stand after an operand.
    let before = before.trim_end_matches([' ', '\t']);
    let follows_operand = before.ends_with(|last| is_in_word(last) || ")]%/".contains(last))
        || before.strip_suffix('.').is_some_and(|rest| rest.ends_with(|last: char| last.is_ascii_digit()));
    let length = text[1..].find(|next| !is_in_word(next) && next != '-').filter(|length| *length > 0)?;
    (!follows_operand && text[1 + length..].starts_with('%')).then_some(length + 2)
}
