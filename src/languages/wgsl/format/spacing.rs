//! What goes between two neighbours.

use super::Word;
use crate::languages::wgsl::syntax::Kind::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    None,
    Space,
    Line,
    BlankLine,
}

/// `token` is the last word before `next` that is no comment or directive.
pub(super) fn between(token: Option<&Word<'_>>, previous: &Word<'_>, next: &Word<'_>) -> Gap {
    let line = || {
        let is_at_edge = previous.opens() || next.closes();
        if next.breaks() > 1 && !is_at_edge { Gap::BlankLine } else { Gap::Line }
    };
    if previous.kind == Alternative {
        return Gap::Line;
    }
    if next.kind == Alternative {
        return Gap::None;
    }
    if next.kind.is_comment() {
        let tight = if previous.opens() && !previous.is_block_brace() && next.kind == BlockComment {
            Gap::None
        } else {
            Gap::Space
        };
        return if next.breaks() > 0 { line() } else { tight };
    }
    if next.kind.is_directive_line() || previous.kind.is_directive_line() || previous.kind == LineComment {
        return line();
    }
    let is_written_together = next.breaks() == 0;
    let ends_block = next.is_block_brace() && next.closes();
    if ends_block && previous.is_block_brace() && previous.opens() {
        Gap::None
    } else if next.continues_guard && previous.kind == CloseBrace && is_written_together {
        Gap::Space
    } else if previous.kind == BlockComment
        && is_written_together
        && !ends_block
        && (previous.breaks() > 0 || !next.starts_unit)
    {
        if next.closes() || matches!(next.kind, Comma | Semicolon) { Gap::None } else { Gap::Space }
    } else if next.starts_unit
        || ends_block
        || !is_written_together && (previous.kind == BlockComment || !joins_line(next))
    {
        line()
    } else if token.is_some_and(|token| is_tight(token, next)) {
        Gap::None
    } else {
        Gap::Space
    }
}

/// Whether it moves up to the line before.
fn joins_line(word: &Word<'_>) -> bool {
    word.is_block_brace() || word.kind == ElseKw
}

fn is_tight(previous: &Word<'_>, next: &Word<'_>) -> bool {
    match (previous.kind, next.kind) {
        _ if next.is_in_directive() => next.blanks.is_empty(),
        // Together these would be other tokens.
        (Minus, Minus) | (And, And) | (Number, Dot) => false,
        (_, Comma | Semicolon | Colon | ColonColon | Dot | PlusPlus | MinusMinus | TemplateOpen | OpenBracket) => true,
        (At | Dot | ColonColon, _) => true,
        (_, OpenParen) if matches!(next.parent, Arguments | Parameters) => true,
        (ConstAssertKw, OpenParen) => next.blanks.is_empty(),
        _ => previous.parent == Unary || previous.opens() && !previous.is_block_brace() || next.closes(),
    }
}
