//! Takes an edit inside one declaration into a unit, without reading the rest of its text again.

use std::ops::Range;
use std::sync::Arc;

use super::unit::{Outside, Unit, drop_syntax_errors, has_balanced_braces, references_in};
use crate::base::db::{Db, Piece};
use crate::languages::c_family::Loc;
use crate::languages::c_family::preprocess::{self, Preprocessed, body_piece};
use crate::languages::slang::syntax::{self, Earlier};

/// An item of the source tree, with the parser's items that it gave.
struct Part {
    piece: Piece,
    items: Range<usize>,
}

fn piece_of(loc: Loc) -> Option<Piece> {
    loc.span.map(|span| span.piece)
}

impl Unit {
    /// The unit after edits to these pieces. `None` if it must be made anew.
    pub(super) fn amended(self: &Arc<Self>, db: &dyn Db, edited: &[Piece]) -> Option<Arc<Self>> {
        if self.notes.reads_line || !self.parsing.is_balanced {
            return None;
        }
        let is_late = |piece| self.bodies.iter().any(|body| body.tokens.iter().any(|it| body_piece(it) == Some(piece)));
        let matters = |piece: &Piece| self.holds(piece.file(db)) && !is_late(*piece);
        match edited.iter().copied().filter(matters).take(2).collect::<Vec<_>>()[..] {
            [] => Some(self.clone()),
            [piece] => self.with_new_item(db, preprocess::item_of(db, piece)?).map(Arc::new),
            _ => None,
        }
    }

    /// The part that holds an item, unless one of its items reaches into another, or its file is included twice.
    fn part_around(&self, db: &dyn Db, index: usize) -> Option<Part> {
        let piece =
            piece_of(self.items[index].first.loc).filter(|&piece| preprocess::item_of(db, piece) == Some(piece))?;
        let starts_here = |item: &&syntax::Item| piece_of(item.first.loc) == Some(piece);
        let ends_here =
            |item: &syntax::Item| piece_of(item.last).and_then(|it| preprocess::item_of(db, it)) == Some(piece);
        let start = index - self.items[..index].iter().rev().take_while(starts_here).count();
        let end = index + self.items[index..].iter().take_while(starts_here).count();
        let (last, before) = (&self.items[end - 1], self.items[..start].last());
        let is_whole = last.depth == 0 && ends_here(last) && before.is_none_or(|it| it.depth == 0 && !ends_here(it));
        let is_read_once = self.items.iter().filter(starts_here).count() == end - start
            && self.items[start..end].iter().filter(|item| item.first.loc == last.first.loc).count() == 1;
        (is_whole && is_read_once).then_some(Part { piece, items: start..end })
    }

    /// The edited part with its neighbours, since the parser looks a little past the end of a declaration.
    fn parts_to_parse(&self, db: &dyn Db, edited: Piece) -> Option<Vec<Part>> {
        let own = self.part_around(db, self.items.iter().position(|item| piece_of(item.first.loc) == Some(edited))?)?;
        let neighbours = [own.items.start.checked_sub(1), Some(own.items.end).filter(|&end| end < self.items.len())];
        let [before, after] = neighbours.map(|index| index.map(|index| self.part_around(db, index)));
        before.into_iter().chain([Some(own)]).chain(after).collect()
    }

    fn expand(&self, db: &dyn Db, parts: &[Part]) -> Option<Preprocessed> {
        let mut all = Preprocessed::default();
        for Part { piece, items } in parts {
            let first = &self.items[items.clone()].iter().find(|item| item.depth == 0)?.first;
            let text = preprocess::item(db, *piece, first, &self.macros, self.profile)?;
            if text.is_incomplete || text.tokens.is_empty() || !text.diagnostics.is_empty() {
                return None;
            }
            all.tokens.extend(text.tokens);
            all.notes.append(text.notes);
        }
        has_balanced_braces(&all.tokens).then_some(all)
    }

    fn with_new_item(&self, db: &dyn Db, edited: Piece) -> Option<Self> {
        // `import glsl` changes the grammar from there on.
        let changes_dialect = self.references.iter().any(|reference| reference.name.text == "glsl");
        if self.has_lost_declarations || changes_dialect {
            return None;
        }
        let parts = self.parts_to_parse(db, edited)?;
        let pieces: Vec<_> = parts.iter().flat_map(|part| [&[part.piece], part.piece.children(db)].concat()).collect();
        let is_inside = |loc: Loc| piece_of(loc).is_some_and(|piece| pieces.contains(&piece));
        if !self.notes.are_independent(&pieces, &self.macros) {
            return None;
        }

        let text = self.expand(db, &parts)?;
        let outside = Outside::of_text(db, &self.macros, self.profile, text.notes, false);
        let earlier =
            Earlier { ast: &self.ast, bodies: &self.bodies, items: &self.items, lessons: &self.parsing.lessons };
        let run = parts[0].items.start..parts[parts.len() - 1].items.end;
        let mut parsed = syntax::parse_again(&earlier, run, text.tokens, self.parsing.language, &outside)?;
        let (new_notes, lacks_text) = outside.finish();
        let references = references_in(&parsed.ast);
        let named = |reference: &super::Reference| (reference.kind, reference.name.text.clone());
        if lacks_text
            || new_notes.reads_line
            || !new_notes.are_independent(&pieces, &self.macros)
            || !references.iter().map(named).eq(self.references.iter().map(named))
        {
            return None;
        }

        if self.lacks_text {
            drop_syntax_errors(&mut parsed.diagnostics);
        }
        let mut notes = self.notes.clone();
        notes.forget(&pieces);
        notes.append(new_notes);
        let kept_diagnostics = self.diagnostics.iter().filter(|diagnostic| !is_inside(diagnostic.place)).cloned();
        Some(Unit {
            ast: Arc::new(parsed.ast),
            bodies: parsed.bodies,
            items: parsed.items,
            meanings: parsed.meanings,
            macros: self.macros.clone(),
            notes,
            diagnostics: kept_diagnostics.chain(parsed.diagnostics).collect(),
            broken: self.broken.iter().copied().filter(|&loc| !is_inside(loc)).chain(parsed.broken).collect(),
            references,
            parsing: self.parsing.clone(),
            ..*self
        })
    }
}
