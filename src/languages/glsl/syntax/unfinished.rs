//! Declarations and members that are still being typed.
//!
//! Such a line runs into the next, and the errors land there. The text is first read as the compiler reads it, and a
//! line is set aside only if the rest then reads better.

use std::ops::Range;

use super::{Parsed, TopLevel};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::unfinished::{error, starts_anew};
use crate::languages::c_family::{Diagnostic, Loc, Token};

/// Each costs a parse of the unit.
const MAX_TRIES: usize = 2;

type Unit = Parsed<Vec<TopLevel>>;

fn ends_declaration(token: &Token) -> bool {
    matches!(token.kind, Kind::Semicolon | Kind::CloseBrace | Kind::Body)
}

fn starts_at(token: &Token, loc: Loc) -> bool {
    token.loc.span.zip(loc.span).is_some_and(|(own, it)| own.piece == it.piece && own.range.start() == it.range.start())
}

/// The lines that start a declaration and do not end it, though the next line does not look like its rest.
fn open_lines(tokens: &[Token]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    tokens.chunk_by(|_, next| !next.starts_line()).filter_map(move |line| {
        let start = end;
        end += line.len();
        let is_start = tokens[..start].last().is_none_or(|it| ends_declaration(it) || it.kind == Kind::OpenBrace);
        let count = |kind| line.iter().filter(|token| token.kind == kind).count();
        let is_open = !ends_declaration(&line[line.len() - 1]) || count(Kind::OpenBrace) > count(Kind::CloseBrace);
        let stands_alone = tokens.get(end).is_some_and(|next| {
            starts_anew(next, &line[0]) || (next.kind == Kind::CloseBrace && count(Kind::OpenBrace) == 0)
        });
        (is_start && line[0].kind == Kind::Word && is_open && stands_alone).then_some(start..end)
    })
}

/// The parser puts in the braces that it misses.
fn is_written(token: &Token) -> bool {
    token.kind != Kind::CloseBrace || !token.is_painted
}

/// That is no error of the unit's: the body's own parser reports it.
pub(super) fn has_open_body(unit: &Unit) -> bool {
    unit.tree.iter().filter_map(|part| part.tokens.last()).any(|last| !is_written(last))
}

/// Parses a unit with `parse`, and again without a line that may have caused its first syntax error.
pub(super) fn parse_while_typing(tokens: Vec<Token>, parse: impl Fn(Vec<Token>) -> Unit) -> Unit {
    let length = tokens.len();
    let whole = parse(tokens);
    let errors = whole.diagnostics.len().max(has_open_body(&whole).into());
    if errors == 0 {
        return whole;
    }
    let parsed = whole.tree.iter().flat_map(|part| part.tokens.iter().cloned());
    let lacks_brace = parsed.clone().any(|token| !is_written(&token));
    let tokens: Vec<_> = parsed.filter(is_written).collect();
    if tokens.len() != length {
        return whole;
    }
    let position_of = |first: &Diagnostic| tokens.iter().position(|token| starts_at(token, first.place));
    let failure = whole.diagnostics.first().and_then(position_of).unwrap_or(length);
    let has_brace = |line: &Range<usize>| tokens[line.clone()].iter().any(|token| token.kind == Kind::OpenBrace);
    let suspects = open_lines(&tokens).take_while(|line| line.start <= failure);
    let suspects: Vec<_> = suspects.filter(|line| has_brace(line) == lacks_brace).collect();
    for line in suspects.into_iter().rev().take(MAX_TRIES) {
        let mut without = parse([&tokens[..line.start], &tokens[line.end..]].concat());
        // A missing `;` has a better message, and a quick fix.
        let is_explained = line.contains(&failure) && whole.lost_words.is_empty() && !lacks_brace;
        if without.diagnostics.len() + usize::from(is_explained) < errors {
            without.diagnostics.push(error(&tokens[line.end - 1], &tokens[line.end]));
            without.lost_words.extend(tokens[line].iter().map(|token| token.text.clone()));
            return without;
        }
    }
    whole
}
