//! Which syntax errors stand where headers are missing, whose macros could explain most.

use super::ast::Tree;
use super::words::{self, Modifiers};
use crate::base::db::Span;
use crate::base::diagnostic::shared::SYNTAX;
use crate::compilation::is_shouted;
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Diagnostic, Token};
use crate::languages::hlsl::builtins;
use crate::languages::hlsl::rules::INVALID_REGISTER;

/// Each costs a search of the tokens and the declarations.
const MAX_SURE_ERRORS: usize = 20;

/// Where the declaration of a namespace's starts that these tokens stop in, or else their end.
pub(super) fn start_of_declaration(tokens: &[Token]) -> usize {
    let (mut start, mut depth) = (0, 0_usize);
    for (position, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::OpenBrace if depth > 0 || !tokens[start].is_word("namespace") => depth += 1,
            Kind::CloseBrace => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && is_boundary(token) {
            start = position + 1;
        }
    }
    start
}

pub fn is_balanced(tokens: &[Token]) -> bool {
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
    count(Kind::OpenBrace) == count(Kind::CloseBrace)
}

fn is_boundary(token: &Token) -> bool {
    matches!(token.kind, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Body)
}

/// What was parsed, with all that it could see.
pub struct Evidence<'a> {
    pub tokens: &'a [Token],
    pub trees: [&'a Tree; 2],
    /// The tokens on either side of each inactive branch, which a macro that is out of sight might turn on.
    pub inactive: &'a [(Span, Span)],
}

impl Evidence<'_> {
    /// Keeps the syntax errors up to the first that a macro could explain, since the later ones may follow from that.
    pub fn sift(&self, diagnostics: &mut Vec<Diagnostic>) {
        let mut left = if !diagnostics.is_empty() && is_balanced(self.tokens) { MAX_SURE_ERRORS } else { 0 };
        diagnostics.retain(|diagnostic| {
            if diagnostic.rule != SYNTAX {
                return diagnostic.rule != INVALID_REGISTER;
            }
            let is_sure = left > 0 && diagnostic.place.span.is_some_and(|span| self.has_no_macro_near(span));
            left = if is_sure { left - 1 } else { 0 };
            is_sure
        });
    }

    /// In the statements that `span` touches, and at their edges.
    fn has_no_macro_near(&self, span: Span) -> bool {
        let touches = |token: &Token| {
            token.loc.span.is_some_and(|own| own.piece == span.piece && own.range.intersect(span.range).is_some())
        };
        let Some((first, last)) = self.tokens.iter().position(touches).zip(self.tokens.iter().rposition(touches))
        else {
            return false;
        };
        let start = self.tokens[..first].iter().rposition(is_boundary).unwrap_or(0);
        let end =
            self.tokens[last..].iter().position(is_boundary).map_or(self.tokens.len(), |length| last + length + 1);
        let is_branch_after = |token: &Token| self.inactive.iter().any(|(before, _)| token.loc.span == Some(*before));
        !self.tokens[start..end].iter().any(|token| token.loc.in_macro.is_some() || is_branch_after(token))
            && !(start..end).any(|position| self.may_be_macro(position))
    }

    /// A word that nothing declares, and that is spelt as macros are or stands where a keyword or a type could.
    fn may_be_macro(&self, position: usize) -> bool {
        let token = &self.tokens[position];
        let (before, after) = (position.checked_sub(1).map(|at| &self.tokens[at]), self.tokens.get(position + 1));
        let is_word = |other: Option<&Token>| other.is_some_and(|other| other.kind == Kind::Word);
        let is_called = after.is_some_and(|next| next.kind == Kind::OpenParen);
        let is_placed_so = before.is_none_or(is_boundary) || is_word(before) || is_word(after) || is_called;
        token.kind == Kind::Word && (is_shouted(&token.text) || (is_placed_so && !self.is_known(token)))
    }

    fn is_known(&self, token: &Token) -> bool {
        let word = token.text.as_str();
        words::is_keyword(word)
            || Modifiers::named(word).is_some()
            || builtins::is_type(word)
            || !builtins::overloads(builtins::GLOBAL, word).is_empty()
            || self
                .trees
                .iter()
                .flat_map(|tree| tree.all())
                .any(|(_, decl)| decl.name.text == token.text && !decl.is_open)
    }
}
