//! Which `#else` branches the tree can hold.
//!
//! Conditional directives are trivia, so every branch is parsed as if it followed the one before. That is right where
//! branches hold whole declarations, statements, members or arguments. Where the first branch stops in the middle of
//! a construct, the others become [`Kind::Alternative`] tokens.

use rowan::TextRange;

use super::super::directive::Directive;
use super::{Kind, Parser, Token};

/// The state within one declaration.
#[derive(Default)]
pub(super) struct Branches {
    open: Vec<Group>,
    brackets: i32,
    tokens: usize,
    /// The declaration ends with its line, as `#import` does.
    pub is_line: bool,
}

/// The state at an `#if`.
#[derive(Clone, Copy)]
struct Group {
    brackets: i32,
    tokens: usize,
    starts_at_boundary: bool,
}

impl Branches {
    /// Forgets the brackets that errors left open, before the `}` of a body.
    pub(super) fn end_body(&mut self) {
        self.brackets = 1;
    }

    pub(super) fn take(&mut self, kind: Kind) {
        self.tokens += 1;
        match kind {
            Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => self.brackets += 1,
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => self.brackets -= 1,
            _ => {}
        }
    }
}

impl Parser<'_> {
    /// Notes the directive at the current position, which comes after a token of kind `previous`.
    #[cold]
    pub(super) fn conditional(&mut self, previous: Kind) {
        let ends_statement = matches!(previous, Kind::Semicolon | Kind::CloseBrace);
        let at_boundary = ends_statement || matches!(previous, Kind::OpenBrace | Kind::OpenParen | Kind::Comma);
        let Branches { brackets, tokens, is_line, .. } = self.branches;
        match self.tree.tokens[self.position].kind {
            Kind::HashIf => {
                self.branches.open.push(Group { brackets, tokens, starts_at_boundary: at_boundary });
                // Statements that are commented out with `#ifdef 0` need not be WGSL.
                let directive = Directive::read(Kind::HashIf, self.text_of(self.position));
                if self.blocks > 0 && matches!(directive, Ok(Directive::If(test)) if test.is_never()) {
                    self.set_branch_aside();
                }
            }
            Kind::HashEndif => drop(self.branches.open.pop()),
            _ => {
                let fits = match self.branches.open.last() {
                    Some(group) if group.tokens == tokens => true,
                    Some(group) => {
                        group.brackets == brackets && group.starts_at_boundary && (at_boundary || self.field_follows())
                    }
                    None => brackets <= 0 && ends_statement,
                };
                if !fits && !is_line {
                    self.set_branch_aside();
                }
            }
        }
    }

    /// The last member or parameter needs no comma, so each branch may end in one without.
    fn field_follows(&self) -> bool {
        let mut kinds = self.kinds_from(self.position);
        matches!((kinds.next(), kinds.next()), (Some(Kind::Ident), Some(Kind::Colon)))
    }

    pub(super) fn follows_conditional(&self) -> bool {
        let trivia = self.tree.tokens[..self.position].iter().rev().take_while(|token| token.kind.is_trivia());
        trivia.into_iter().any(|token| token.kind.is_conditional())
    }

    /// Keeps a branch that was set aside in the node whose end it replaces.
    pub(super) fn take_alternatives(&mut self) {
        let pending = self.tree.taken..self.position;
        if let Some(last) = pending.into_iter().rfind(|&index| self.tree.tokens[index].kind == Kind::Alternative) {
            self.tree.take_through(last);
        }
    }

    /// Makes one token of the branch after the directive at the current position.
    fn set_branch_aside(&mut self) {
        let (first, mut depth) = (self.position + 1, 0_u32);
        let is_inside = |token: &&Token| {
            match token.kind {
                Kind::End => return false,
                Kind::HashElse | Kind::HashEndif if depth == 0 => return false,
                Kind::HashIf => depth += 1,
                Kind::HashEndif => depth -= 1,
                _ => {}
            }
            true
        };
        let end = first + self.tree.tokens[first..].iter().take_while(is_inside).count();
        let range = TextRange::new(self.tree.tokens[self.position].range.end(), self.tree.tokens[end].range.start());
        if let [spare @ .., last] = &mut self.tree.tokens[first..end] {
            spare.fill(Token::spare(range.start()));
            *last = Token { kind: Kind::Alternative, starts_line: false, range };
        }
    }
}
