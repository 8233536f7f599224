//! Mends braces that do not pair up, going by indentation, so that the error is where the brace was meant to be.

use crate::base::db::Span;
use crate::base::diagnostic::shared::SYNTAX;
use crate::base::text::TextRange;
use crate::languages::c_family::Loc;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Diagnostic, Token};

/// Balanced tokens are left alone. A `}` that is put in is marked as painted, and is reported where it is parsed.
pub(super) fn balance(tokens: &mut Vec<Token>, diagnostics: &mut Vec<Diagnostic>) {
    // A body that was cut out at such a `}` is mended anew, now that all its tokens are in view.
    let end = tokens.last().filter(|last| is_missing_brace(last)).map(|last| last.loc);
    tokens.retain(|token| !is_missing_brace(token));
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
    let (opened, closed) = (count(Kind::OpenBrace), count(Kind::CloseBrace));
    if opened > closed {
        insert_closers(tokens, opened - closed, end);
    } else if opened < closed {
        drop_outcasts(tokens, diagnostics);
    }
}

pub(crate) fn is_missing_brace(token: &Token) -> bool {
    token.kind == Kind::CloseBrace && token.is_painted
}

struct Opener {
    token: Token,
    /// The `}` that it pairs with is indented as it is.
    looks_closed: bool,
    /// More follows it on its line.
    is_inline: bool,
    /// Whether its first line is indented further than itself. A namespace's often is not.
    indents: Option<bool>,
}

fn insert_closers(tokens: &mut Vec<Token>, mut missing: usize, end: Option<Loc>) {
    let closer = |loc| Token { is_painted: true, ..Token::marker(Kind::CloseBrace, loc) };
    let mut mended: Vec<Token> = Vec::with_capacity(tokens.len() + missing);
    let mut open: Vec<Opener> = Vec::new();
    let partners = super::brackets::pair(tokens);
    for (position, token) in tokens.iter().enumerate() {
        // Fields' attributes are often written at the margin.
        let is_attribute = matches!(
            tokens[position..],
            [Token { kind: Kind::OpenBracket, .. }, Token { kind: Kind::OpenBracket, .. }, ..]
        );
        let may_be_outside = token.starts_line() && !is_attribute;
        while let Some(opener) = open.last_mut().filter(|opener| missing > 0 && may_be_outside && !opener.looks_closed)
        {
            let is_label = token.is_word("case") || token.is_word("default");
            let is_outside = match token.kind {
                Kind::CloseBrace => token.indent < opener.token.indent,
                _ => token.indent <= opener.token.indent && !is_label,
            };
            // Braces inside others or on one line, with nothing indented under them, have only just been typed.
            let is_empty = token.kind == Kind::CloseBrace || opener.token.indent > 0 || opener.is_inline;
            if !is_outside || !*opener.indents.get_or_insert(is_empty) {
                opener.indents.get_or_insert(!is_label);
                break;
            }
            let before = mended[mended.len() - 1].loc;
            let gap = before.to(token.loc);
            mended.push(closer(if gap == before { token.loc } else { gap }));
            open.pop();
            missing -= 1;
        }
        match token.kind {
            Kind::OpenBrace => {
                let partner = partners[position] as usize;
                let looks_closed = partner != 0 && tokens[partner].indent == token.indent;
                let is_inline = tokens.get(position + 1).is_some_and(|next| !next.starts_line());
                open.push(Opener { token: token.clone(), looks_closed, is_inline, indents: None });
            }
            Kind::CloseBrace => drop(open.pop()),
            _ => {}
        }
        mended.push(token.clone());
    }
    if let (Some(outermost), Some(last)) = (open.first(), tokens.last()) {
        let end = end.unwrap_or_else(|| to_end_of_piece(last.loc, outermost.token.loc));
        mended.extend(open.iter().map(|_| closer(end)));
    }
    *tokens = mended;
}

/// Braces that are never closed reach to the end of their piece, to which a place past it is cut back.
fn to_end_of_piece(last: Loc, opener: Loc) -> Loc {
    let Some(opener) = opener.span else { return last };
    let end = (crate::base::system::MAX_FILE_BYTES as u32).into();
    let start = last.span.filter(|span| span.piece == opener.piece).map_or(end, |span| span.range.start());
    Span::new(opener.piece, TextRange::new(start, end)).into()
}

/// Where braces close too early, the indented lines after them are no declarations. Drops them, up to their own `}`.
fn drop_outcasts(tokens: &mut Vec<Token>, diagnostics: &mut Vec<Diagnostic>) {
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    // Where the first braces closed since a line last began at the margin.
    let (mut depth, mut early_end) = (0_usize, None::<usize>);
    for token in tokens.iter() {
        if token.kind == Kind::CloseBrace
            && depth == 0
            && let Some(first) = early_end.take().filter(|&at| at < kept.len())
        {
            let outcast = &kept[first];
            let message = "this is outside the braces that it belongs in: a `{` is missing above, or a `}` is too many";
            diagnostics
                .push(Diagnostic::new(SYNTAX, outcast.loc, message).related(token.loc, "this `}` closes nothing"));
            kept.truncate(first);
            continue;
        }
        if depth == 0 && token.starts_line() && token.indent == 0 {
            early_end = None;
        }
        kept.push(token.clone());
        match token.kind {
            Kind::OpenBrace => depth += 1,
            Kind::CloseBrace => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && matches!(token.kind, Kind::CloseBrace | Kind::Body) {
            early_end = early_end.or(Some(kept.len()));
        }
    }
    *tokens = kept;
}
