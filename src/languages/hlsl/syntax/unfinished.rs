//! Declarations that are still being typed, and would take the next line's for their own rest.

use super::Parser;
use super::words::{self, Modifiers};
use crate::languages::c_family::source::Kind;
use crate::languages::c_family::{Token, unfinished};

impl Parser<'_> {
    /// The position of a line that starts another declaration before this one has ended. No valid code has one.
    pub(super) fn next_line_of_unfinished(&self) -> Option<usize> {
        let (first, mut position, mut has_type) = (self.nth(0), self.position, false);
        loop {
            let token = self.tokens.get(position);
            match token.kind {
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Body | Kind::End => return None,
                _ if has_type && unfinished::starts_anew(token, first) && self.has_type_and_name(position) => {
                    return Some(position);
                }
                Kind::Word if token.is_word("template") => position = self.end_of_parameters(position + 1)?,
                Kind::Word => has_type |= !words::is_keyword(&token.text) && Modifiers::named(&token.text).is_none(),
                _ => {}
            }
            position = self.tokens.partner(position).unwrap_or(position) + 1;
        }
    }

    /// The `>` of a template's parameters, which may have defaults.
    fn end_of_parameters(&self, less: usize) -> Option<usize> {
        let mut depth = 0;
        for position in less.. {
            depth += match self.tokens.kind(position) {
                Kind::Less => 1,
                Kind::Greater => -1,
                Kind::ShiftRight => -2,
                Kind::Semicolon | Kind::OpenBrace | Kind::Body | Kind::End => break,
                _ => 0,
            };
            if depth <= 0 {
                return Some(position);
            }
        }
        None
    }

    fn has_type_and_name(&self, mut position: usize) -> bool {
        while let Some(last) = self.tokens.partner(position).or(self.modifier_at(position).map(|_| position)) {
            position = last + 1;
        }
        let name = self.end_of_path(position).map(|(end, _)| self.tokens.get(end));
        name.is_some_and(|name| name.kind == Kind::Word && !words::is_reserved(&name.text))
    }

    /// Parses the tokens up to `end` by themselves, with one error. Gives whether they lack more than their `;`.
    pub(super) fn unfinished_declaration(&mut self, end: usize) -> bool {
        let (start, last, errors, declared) =
            (self.here(), self.tokens.get(end - 1).clone(), self.diagnostics.len(), self.declared.len());
        let own = [self.tokens.slice(self.position, end), &[Token::marker(Kind::Semicolon, last.loc)]].concat();
        let outer = self.enter(own);
        let attributes = self.attributes();
        self.declaration(attributes);
        let has_failed = self.is_failed || self.declared.len() == declared;
        self.leave(outer);
        (self.position, self.is_failed, self.is_split, self.is_in_angles) = (end, false, false, false);
        if has_failed {
            let error = unfinished::error(&last, self.nth(0));
            self.diagnostics.truncate(errors);
            self.diagnostics.push(error);
        } else {
            self.semicolon();
        }
        self.broken.push(start.to(last.loc));
        has_failed
    }
}
