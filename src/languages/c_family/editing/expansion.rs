//! The text that the parser sees, for the user to read.

use super::lexemes;
use crate::base::db::{Db, File, Locator};
use crate::base::text::{TextRange, TextSize};
use crate::languages::c_family::preprocess::{self, Macros, Preprocessed, Profile};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Spacing, Token};

/// What the macro at `offset` expands to, or else the whole of `text`, which is the unit that holds `file`.
pub(crate) fn expansion(
    db: &dyn Db,
    file: File,
    offset: Option<TextSize>,
    (text, macros): (Preprocessed, Macros),
    profile: &'static Profile,
) -> String {
    let (mut tokens, mut uses) = (Vec::new(), text.notes.uses);
    for token in text.tokens {
        if token.kind == Kind::Body {
            let mut body = preprocess::body(db, &token, &macros, profile);
            tokens.append(&mut body.tokens);
            uses.append(&mut body.notes.uses);
        } else {
            tokens.push(token);
        }
    }
    let mut locator = Locator::new(db);
    let mut range_of = |span| locator.locate(span).filter(|place| place.file == file).map(|place| place.range);
    let chosen = uses.iter().find_map(|(span, used)| {
        let name = range_of(*span).filter(|name| offset.is_some_and(|offset| name.contains_inclusive(offset)))?;
        Some(if used.parameters.is_some() { with_arguments(db, file, name) } else { name })
    });
    if let Some(whole_use) = chosen {
        let is_inside = |range: TextRange| whole_use.contains(range.start());
        tokens.retain(|token| token.loc.span.and_then(&mut range_of).is_some_and(is_inside));
    }
    write(&tokens)
}

fn with_arguments(db: &dyn Db, file: File, name: TextRange) -> TextRange {
    let mut depth = 0;
    let following = lexemes(db, file, TextRange::new(name.end(), file.source(db).whole().end()));
    let closer = following.iter().filter(|token| token.range.start() >= name.end()).find(|token| {
        depth += i32::from(token.kind == Kind::OpenParen) - i32::from(token.kind == Kind::CloseParen);
        depth <= 0
    });
    closer.map_or(name, |closer| name.cover(closer.range))
}

/// With the lines and the indentation of the source.
fn write(tokens: &[Token]) -> String {
    let (mut text, mut last) = (String::new(), None);
    for token in tokens {
        if last.is_some() && token.starts_line() {
            text.extend(std::iter::once('\n').chain(std::iter::repeat_n(' ', token.indent.into())));
        } else if last.is_some_and(|last| token.spacing != Spacing::Nothing || would_merge(last, token)) {
            text.push(' ');
        }
        text += &token.text;
        last = Some(token);
    }
    text
}

/// As the two halves of `-NEGATIVE` do.
fn would_merge(first: &Token, second: &Token) -> bool {
    let joined = format!("{}{}", first.text, second.text);
    crate::languages::c_family::source::lex(&joined).next().is_none_or(|(_, text)| text.len() != first.text.len())
}
