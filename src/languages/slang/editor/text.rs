//! Reads the text around a place: its tokens, and the comments on a declaration.

use super::*;
use crate::base::db::Location;
use crate::base::syntax::visit_tokens;

/// How far back the start of an expression or a call is looked for, in bytes.
const LOOK_BACK: u32 = 4096;

#[derive(Clone, Copy, Debug)]
pub(super) struct Lexeme<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub range: TextRange,
    pub starts_line: bool,
}

impl<'a> View<'a> {
    /// The tokens that lie in a range or cross its ends, without trivia.
    pub(super) fn lexemes(&self, within: TextRange) -> Vec<Lexeme<'a>> {
        let (mut lexemes, mut starts_line) = (Vec::new(), true);
        visit_tokens(self.file.tree(self.db), 0.into(), within, &mut |token, range| {
            let kind = Kind::from(token.kind());
            if kind.is_trivia() {
                starts_line |= kind == Kind::Newline;
            } else if within.start() < range.end() && range.start() < within.end() {
                lexemes.push(Lexeme { kind, text: token.text(), range, starts_line: std::mem::take(&mut starts_line) });
            }
        });
        lexemes
    }

    pub(super) fn lexemes_before(&self, offset: TextSize) -> Vec<Lexeme<'a>> {
        self.lexemes(TextRange::new(offset.checked_sub(LOOK_BACK.into()).unwrap_or_default(), offset))
    }
}

/// The tokens before the brackets that end the list, if they are opened in it.
pub(super) fn before_brackets<'t, 'a>(tokens: &'t [Lexeme<'a>]) -> Option<&'t [Lexeme<'a>]> {
    let is_angle = matches!(tokens.last()?.kind, Kind::Greater | Kind::ShiftRight);
    let mut depth = 0;
    let opener = tokens.iter().rposition(|token| {
        depth += match token.kind {
            Kind::CloseParen | Kind::CloseBracket => 1,
            Kind::OpenParen | Kind::OpenBracket => -1,
            Kind::Greater if is_angle => 1,
            Kind::ShiftRight if is_angle => 2,
            Kind::Less if is_angle => -1,
            _ => 0,
        };
        depth <= 0
    })?;
    Some(&tokens[..opener])
}

/// The position of the innermost `(` or `[` that is open after the tokens, and how many commas follow it.
pub(super) fn open_bracket(tokens: &[Lexeme<'_>]) -> Option<(usize, usize)> {
    let (mut position, mut commas) = (tokens.len(), 0);
    loop {
        position = position.checked_sub(1)?;
        match tokens[position].kind {
            Kind::OpenParen | Kind::OpenBracket => return Some((position, commas)),
            Kind::CloseParen | Kind::CloseBracket => position = before_brackets(&tokens[..=position])?.len(),
            Kind::Greater if let Some(before) = before_generic_arguments(&tokens[..=position]) => position = before,
            Kind::Comma => commas += 1,
            Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace => return None,
            _ => {}
        }
    }
}

/// Where `<float, 3>` starts, if the tokens end in plain generic arguments.
fn before_generic_arguments(tokens: &[Lexeme<'_>]) -> Option<usize> {
    let inner =
        tokens.iter().rev().skip(1).take_while(|token| matches!(token.kind, Kind::Word | Kind::Number | Kind::Comma));
    let less = tokens.len().checked_sub(inner.count() + 2)?;
    let is_tight = less > 0 && tokens[less - 1].range.end() == tokens[less].range.start();
    (tokens[less].kind == Kind::Less && is_tight).then_some(less)
}

/// The text on one line, cut short if it is long.
pub(super) fn condensed(text: &str) -> String {
    const MAX_WORDS: usize = 40;
    let mut words = text.split_whitespace();
    let line = words.by_ref().take(MAX_WORDS).collect::<Vec<_>>().join(" ");
    if words.next().is_some() { line + " …" } else { line }
}

/// The comments directly above the line where a declaration starts, or else the one at the end of that line.
pub(super) fn comment_on(db: &dyn Db, declaration: Location) -> Option<String> {
    let source = declaration.file.source(db);
    let line = source.line(source.line_of(declaration.range.start()));
    let starts_line = source.text()[line.start().into()..declaration.range.start().into()].trim().is_empty();
    let mut lines = Vec::new();
    let mut is_in_block = false;
    for number in (0..source.line_of(line.start())).rev().take_while(|_| starts_line) {
        let above = source.text()[source.line(number)].trim();
        is_in_block |= above.ends_with("*/") && (above.starts_with("/*") || !above.contains("/*"));
        if !is_in_block && !above.starts_with("//") {
            break;
        }
        is_in_block &= !above.contains("/*");
        lines.push(above);
    }
    lines.reverse();
    if lines.is_empty() {
        let rest = source.text().get(declaration.range.end().into()..line.end().into())?;
        lines.extend(rest.trim_start_matches([' ', '\t', ';', ',']).strip_prefix("//"));
    }
    let bare = |line: &str| line.trim_end_matches("*/").trim_start_matches(['/', '*', '!', '<']).trim().to_owned();
    Some(lines.into_iter().map(bare).collect::<Vec<_>>().join("\n").trim().to_owned()).filter(|text| !text.is_empty())
}
