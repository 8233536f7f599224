//! Takes an edit inside one declaration into a unit, without reading the rest of its text again.

use std::sync::Arc;

use super::unit::{Unit, open_members};
use super::{dialect, pieces, syntax};
use crate::base::db::{Db, Piece};
use crate::compilation;
use crate::languages::c_family::preprocess::{self, body_piece};
use crate::languages::c_family::{Loc, Token};

impl Unit {
    /// The unit after edits to these pieces. `None` if it must be made anew.
    pub(super) fn amended(self: &Arc<Self>, db: &dyn Db, edited: &[Piece]) -> Option<Arc<Self>> {
        if self.notes.reads_line || *compilation::of(db, self.file) != self.compilation {
            return None;
        }
        let is_late = |piece: Piece| {
            self.globals.bodies.iter().any(|body| body.tokens.iter().any(|token| body_piece(token) == Some(piece)))
        };
        match edited.iter().copied().filter(|piece| !is_late(*piece)).take(2).collect::<Vec<_>>()[..] {
            [] => Some(self.clone()),
            [piece] => self.with_new_item(db, preprocess::item_of(db, piece)?).map(Arc::new),
            _ => None,
        }
    }

    fn with_new_item(&self, db: &dyn Db, item: Piece) -> Option<Self> {
        let pieces = [&[item], item.children(db)].concat();
        let is_inside = |loc: Loc| loc.span.is_some_and(|span| pieces.contains(&span.piece));
        let is_own = |token: &Token| is_inside(token.loc);
        if !self.parses_in_parts
            || !self.notes.are_independent(&pieces, &self.macros)
            || self.text_diagnostics.iter().any(|diagnostic| is_inside(diagnostic.place))
        {
            return None;
        }
        // A declaration may have several items, and an item several declarations.
        let first = self.stretches.iter().position(|stretch| stretch.tokens.iter().any(is_own))?;
        let last = self.stretches.iter().rposition(|stretch| stretch.tokens.iter().any(is_own))?;
        let old: Vec<Token> = self.stretches[first..=last].iter().flat_map(|it| it.tokens.iter().cloned()).collect();
        let own = old.iter().position(is_own)?..old.iter().rposition(is_own)? + 1;
        let is_included_twice = old[own.start + 1..own.end].iter().any(|token| token.loc == old[own.start].loc);
        if is_included_twice {
            return None;
        }

        let mut text = preprocess::item(db, item, &old[own.start], &self.macros, self.dialect.profile())?;
        open_members(db, &self.dialect, &self.macros, &mut text);
        let is_plain = text.diagnostics.is_empty() && text.notes.are_independent(&pieces, &self.macros);
        if !is_plain || text.tokens.is_empty() || text.notes.reads_line {
            return None;
        }
        text.tokens = [&old[..own.start], &text.tokens, &old[own.end..]].concat();
        let length = text.tokens.len();
        let changes_dialect = pieces::fill_placeholders(&mut text, &self.dialect)
            || text.tokens.len() != length
            || text.is_incomplete
            || pieces::is_another_language(&text.tokens, &self.dialect)
            || dialect::shows_vulkan(&text.tokens) != dialect::shows_vulkan(&old);
        let parsed = syntax::parse_declarations(text.tokens, &self.dialect);
        if changes_dialect || !parsed.is_sound() {
            return None;
        }

        let mut notes = self.notes.clone();
        notes.forget(&pieces);
        notes.append(text.notes);
        Some(Self {
            declared: self.declared.spliced(first..last + 1, parsed.tree, &self.dialect),
            notes,
            compilation: self.compilation.clone(),
            dialect: self.dialect.clone(),
            macros: self.macros.clone(),
            text_diagnostics: self.text_diagnostics.clone(),
            ..*self
        })
    }
}
