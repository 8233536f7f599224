//! Declarations that are still being typed, and so run into the next one.

use super::*;
use crate::compilation::is_shouted;
use crate::languages::c_family::unfinished::{error, starts_anew};

/// How many faulty declarations of a file are tried again. Each try parses what it holds again too.
const MAX_RETRIES: u32 = 32;

/// All that must be put back to parse a declaration again.
struct Checkpoint {
    counts: Counts,
    listed: usize,
    items: usize,
    opened: usize,
    diagnostics: usize,
    broken: usize,
    has_lost_declarations: bool,
}

impl Parser<'_> {
    /// Parses one declaration with `parse`, and recovers if it fails. Returns whether text was skipped that may have
    /// declared something.
    pub(super) fn recovering(
        &mut self,
        list: &mut Vec<DeclId>,
        parse: &mut dyn FnMut(&mut Self, &mut Vec<DeclId>),
    ) -> bool {
        let (start, checkpoint) = (self.position, self.checkpoint(list));
        parse(self, list);
        let is_clean = |parser: &Self| !parser.is_failed && parser.cursor.diagnostics.len() == checkpoint.diagnostics;
        let may_retry = !is_clean(self) && !self.is_in_body && self.guesses == 0 && self.retries < MAX_RETRIES;
        let Some(next) = may_retry.then(|| self.after_open_line(start)).flatten() else {
            // Beside a missing `;`, what is wrong with the rest of the declaration is no news.
            let last = self.tokens.kind(self.position.saturating_sub(1));
            if may_retry && !self.is_failed && !matches!(last, Kind::Semicolon | Kind::CloseBrace | Kind::Body) {
                let loc = self.since(self.tokens.get(start).loc);
                self.cursor.broken.push(loc);
            }
            return self.recover(start).is_some();
        };
        self.retries += 1;
        self.go_back(&checkpoint, list, next);
        parse(self, list);
        let does_next_stand_alone = is_clean(self);
        self.go_back(&checkpoint, list, start);
        if !does_next_stand_alone {
            parse(self, list);
            return self.recover(start).is_some();
        }

        // The parser gives up at an invalid token without a word, and keeps what it has.
        let mut line = self.tokens.slice(start, next).to_vec();
        let (first, last) = (line[0].clone(), line[line.len() - 1].clone());
        line.push(Token::marker(Kind::Invalid, last.loc));
        let outer = self.cursor.enter(line);
        let comparisons = std::mem::take(&mut self.comparisons);
        parse(self, list);
        self.comparisons = comparisons;
        self.cursor.leave(outer);
        self.go_on_at(next);
        self.cursor.diagnostics.truncate(checkpoint.diagnostics);
        let error = error(&last, self.nth(0)).compiler_code("E20001");
        self.cursor.diagnostics.push(error);
        self.cursor.broken.push(first.loc.to(last.loc));
        // A macro that is not defined may stand for any declarations.
        first.kind == Kind::Word && is_shouted(&first.text)
    }

    /// The start of a line that looks like another declaration's, if the one that began at `start` was read into it.
    fn after_open_line(&self, start: usize) -> Option<usize> {
        let tokens = &self.cursor.tokens;
        let (mut position, mut has_only_attributes) = (start, true);
        while position < self.position + usize::from(self.is_failed) {
            if !has_only_attributes && starts_anew(tokens.get(position), tokens.get(start)) {
                return Some(position);
            }
            match tokens.kind(position) {
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Body | Kind::End => return None,
                Kind::OpenBracket if tokens.partner(position).is_some() => {}
                _ => has_only_attributes = false,
            }
            position = tokens.partner(position).unwrap_or(position) + 1;
        }
        None
    }

    fn checkpoint(&self, list: &[DeclId]) -> Checkpoint {
        Checkpoint {
            counts: self.counts(),
            listed: list.len(),
            items: self.out.items.len(),
            opened: self.opened.len(),
            diagnostics: self.cursor.diagnostics.len(),
            broken: self.cursor.broken.len(),
            has_lost_declarations: self.out.has_lost_declarations,
        }
    }

    fn go_back(&mut self, to: &Checkpoint, list: &mut Vec<DeclId>, position: usize) {
        let (Counts { decls, exprs, stmts, bodies, lessons }, out) = (to.counts, &mut self.out);
        out.ast.decls.truncate(decls as usize);
        out.ast.exprs.truncate(exprs as usize);
        out.ast.stmts.truncate(stmts as usize);
        out.bodies.truncate(bodies as usize);
        out.items.truncate(to.items);
        out.has_lost_declarations = to.has_lost_declarations;
        if out.lessons.len() > lessons as usize {
            out.meanings.clear();
            std::mem::take(&mut out.lessons).into_iter().take(lessons as usize).for_each(|lesson| out.learn(lesson));
        }
        list.truncate(to.listed);
        self.heights.truncate(exprs as usize);
        self.opened.truncate(to.opened);
        self.cursor.diagnostics.truncate(to.diagnostics);
        self.cursor.broken.truncate(to.broken);
        self.go_on_at(position);
    }

    fn go_on_at(&mut self, position: usize) {
        let cursor = &mut self.cursor;
        (cursor.position, cursor.is_failed, cursor.is_split, cursor.is_in_angles) = (position, false, false, false);
    }
}
