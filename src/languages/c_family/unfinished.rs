//! Lines that are still being typed.
//!
//! C's grammar ignores line breaks, so `float x =` takes the next statement for its value, and the errors land there.
//! Only the indentation shows that the line stands alone, and valid code may be indented in any way. So a body is first
//! read as the compiler reads it, and a line is set aside only if that explains errors elsewhere.

use std::cell::Cell;

use super::source::Kind;
use super::{Token, place};
use crate::base::db::{Diagnostic, Span};
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::SYNTAX;

/// Whether `token` looks like the start of another statement than the one that began with `first`.
pub(crate) fn starts_anew(token: &Token, first: &Token) -> bool {
    let may_start = matches!(token.kind, Kind::Word | Kind::OpenBracket | Kind::Increment | Kind::Decrement);
    may_start && token.starts_line() && token.indent <= first.indent && !token.is_word("else")
}

/// The error of a line that ends with `last`, though its statement does not. Compilers blame `next`, so it reaches there.
pub(crate) fn error(last: &Token, next: &Token) -> super::Diagnostic {
    let message = format!("this line is unfinished: it ends with {}", last.describe());
    super::Diagnostic::new(SYNTAX, last.loc.to(next.loc), message)
}

/// Which line of a body to set aside. The default is none.
#[derive(Default)]
pub(crate) struct Aside {
    /// The body's first error, when it is read whole.
    error: Option<Span>,
    chosen: Cell<Option<Chosen>>,
}

struct Chosen {
    line: Span,
    error: Diagnostic,
}

impl Aside {
    /// Ends the line that may have caused the error with a token at which every parser gives up.
    pub(crate) fn apply(&self, tokens: &mut Vec<Token>) {
        let Some(next) = self.error.and_then(|error| suspect(tokens, error)) else { return };
        let (first, last) = (tokens[..next].iter().rfind(|token| token.starts_line()), tokens[next - 1].clone());
        let line = first.and_then(|first| first.loc.to(last.loc).span);
        let Some((line, error)) = line.zip(place(error(&last, &tokens[next]))) else { return };
        self.chosen.set(Some(Chosen { line, error }));
        tokens.insert(next, Token::marker(Kind::Invalid, last.loc));
    }
}

/// The position after the open line that `error` is on, or that the statement with `error` was joined to.
fn suspect(tokens: &[Token], error: Span) -> Option<usize> {
    let is_past_error = |token: &Token| {
        token.loc.span.is_some_and(|span| span.piece == error.piece && span.range.start() > error.range.start())
    };
    let (mut first, mut found, mut is_declaration) = (tokens.first()?, None, false);
    for (position, pair) in tokens.windows(2).enumerate() {
        let (last, token) = (&pair[0], &pair[1]);
        let ends_label = last.kind == Kind::Colon && (first.is_word("case") || first.is_word("default"));
        if ends_label || matches!(last.kind, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Body) {
            first = token;
            // A declaration that an `if` took for its branch is missed only later.
            found = found.filter(|_| is_declaration || is_past_error(token));
        } else if starts_anew(token, first) {
            is_declaration = tokens.get(position + 2).is_some_and(|second| second.kind == Kind::Word);
            (first, found) = (token, Some(position + 1));
        }
        if token.starts_line() && is_past_error(token) {
            break;
        }
    }
    found
}

/// Checks a body with `check`, which applies its argument to the tokens before it parses them.
pub(crate) fn check_while_typing<T>(check: impl Fn(&Aside) -> T, diagnostics: fn(&mut T) -> &mut Vec<Diagnostic>) -> T {
    let errors = |outcome: &mut T| -> Vec<Span> {
        diagnostics(outcome).iter().filter(|it| it.severity == Severity::Error).map(|it| it.place).collect()
    };
    let mut whole = check(&Aside::default());
    let before = errors(&mut whole);
    let Some(&first) = before.iter().min_by_key(|span| span.range.start()) else { return whole };
    let aside = Aside { error: Some(first), ..Aside::default() };
    let mut without = check(&aside);
    let Some(Chosen { line, error }) = aside.chosen.take() else { return whole };
    let is_elsewhere = |span: &&Span| span.piece != line.piece || !line.range.contains(span.range.start());
    if errors(&mut without).iter().filter(is_elsewhere).count() >= before.iter().filter(is_elsewhere).count() {
        return whole;
    }
    diagnostics(&mut without).retain(|it| is_elsewhere(&&it.place));
    diagnostics(&mut without).push(error);
    without
}
