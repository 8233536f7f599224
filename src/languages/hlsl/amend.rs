//! Takes an edit inside one declaration into a unit, and tells what differs between two versions of a unit.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::engines::is_unitys;
use super::syntax::ast::Tree;
use super::syntax::doubts::is_balanced;
use super::syntax::parse_again;
use super::unit::{PROFILE, Unit, is_16_bit_type, open_body, uses_vulkan};
use crate::base::db::{Db, Piece};
use crate::compilation;
use crate::languages::c_family::changes::{Changes, Words};
use crate::languages::c_family::{Loc, Symbol, Token, preprocess};

/// What a unit's options and layouts take from its tokens.
fn signs(tokens: &[Token]) -> [bool; 3] {
    [uses_vulkan(tokens), tokens.iter().any(is_unitys), tokens.iter().any(is_16_bit_type)]
}

impl Unit {
    /// The unit after edits to these pieces. `None` if it must be made anew.
    pub fn amended(self: &Arc<Self>, db: &dyn Db, edited: &[Piece]) -> Option<Arc<Self>> {
        if self.notes.reads_line || *compilation::of(db, self.file) != self.compilation {
            return None;
        }
        let is_read = |piece: &Piece| !self.late_pieces.contains(piece) && self.holds(piece.file(db));
        match edited.iter().copied().filter(is_read).take(2).collect::<Vec<_>>()[..] {
            [] => Some(self.clone()),
            [piece] => self.with_new_item(db, preprocess::item_of(db, piece)?).map(Arc::new),
            _ => None,
        }
    }

    /// The parts that some tokens make up, if they lie in one run and share no part with others.
    fn parts_of(&self, is_own: impl Fn(&Token) -> bool) -> Option<Range<usize>> {
        let touches = |position: &usize| {
            let tokens = self.parts.tokens(*position);
            tokens.first().into_iter().chain(tokens.last()).any(&is_own)
        };
        let positions = 0..self.parts.all.len();
        let run = positions.clone().find(touches)?..positions.rev().find(touches)? + 1;
        let mut tokens = run.clone().flat_map(|position| self.parts.tokens(position));
        let first = tokens.next().filter(|first| is_own(first))?;
        // A file that is included twice has its first token twice. So has a macro's use, which is then left out too.
        tokens.all(|token| is_own(token) && token.loc != first.loc).then_some(run)
    }

    fn with_new_item(&self, db: &dyn Db, item: Piece) -> Option<Self> {
        let pieces = [&[item], item.children(db)].concat();
        let is_inside = |loc: Loc| loc.span.is_some_and(|span| pieces.contains(&span.piece));
        if !self.parses_in_parts
            || !self.notes.are_independent(&pieces, &self.macros)
            || self.notes.directives.iter().any(|pragma| is_inside(pragma.name.loc))
        {
            return None;
        }
        let replaced = self.parts_of(|token| is_inside(token.loc))?;
        let old: Vec<Token> = replaced.clone().flat_map(|position| self.parts.tokens(position)).cloned().collect();
        let text = preprocess::item(db, item, &old[0], &self.macros, &PROFILE)?;
        if text.is_incomplete || !is_balanced(&text.tokens) || signs(&text.tokens) != signs(&old) {
            return None;
        }

        let (mut own_notes, mut own_diagnostics) = (text.notes, text.diagnostics);
        let mut open = |body: &Token| open_body(db, body, &self.macros, &mut own_notes, &mut own_diagnostics).0;
        let parsed = parse_again(&self.tree, &self.parts, replaced.clone(), text.tokens, &self.options, &mut open)?;
        own_diagnostics.extend(parsed.diagnostics);
        let (earlier, mut diagnostics): (Vec<_>, _) =
            self.diagnostics.iter().cloned().partition(|it| is_inside(it.place));
        let is_plain = own_notes.directives.is_empty()
            && !own_notes.reads_line
            && own_notes.are_independent(&pieces, &self.macros);
        // Where headers are missing, what becomes of an error depends on the whole unit.
        if !is_plain || (self.options.lacks_headers && !(earlier.is_empty() && own_diagnostics.is_empty())) {
            return None;
        }

        diagnostics.extend(own_diagnostics);
        let mut notes = self.notes.clone();
        notes.forget(&pieces);
        notes.append(own_notes);
        let mut unit = Self {
            options: self.options.clone(),
            compilation: self.compilation.clone(),
            tree: parsed.tree,
            parts: parsed.parts,
            macros: self.macros.clone(),
            notes,
            diagnostics,
            broken: self.broken.iter().copied().filter(|&loc| !is_inside(loc)).chain(parsed.broken).collect(),
            functions: self.functions.clone(),
            late_pieces: self.late_pieces.clone(),
            no_body: Tree::default(),
            ..*self
        };
        pieces.iter().for_each(|piece| _ = unit.late_pieces.remove(piece));
        unit.list_functions(self.parts.all[replaced.start].chunks.start..self.parts.all[replaced.end - 1].chunks.end);
        Some(unit)
    }
}

/// From one version of a unit to another, in which the declarations that are not touched have kept their numbers.
pub struct Difference<'a> {
    old: &'a Unit,
    new: &'a Unit,
    changes: Changes,
}

impl<'a> Difference<'a> {
    /// `None` if anything may have changed.
    pub fn between(old: &'a Unit, new: &'a Unit) -> Option<Self> {
        if std::ptr::eq(old, new) {
            return Some(Self { old, new, changes: Changes::default() });
        }
        let is_comparable = (&old.options, &old.compilation, &old.macros, old.tree.sure_count)
            == (&new.options, &new.compilation, &new.macros, new.tree.sure_count)
            && old.parts.all.iter().map(|part| &part.chunks).eq(new.parts.all.iter().map(|part| &part.chunks));
        let changes = is_comparable.then(|| Changes::between(&old.parts.stretches, &new.parts.stretches))?;
        // The name of a nested type bears on how any code with that word is parsed.
        let is_covered = |one: &FxHashMap<Symbol, u32>, other: &FxHashMap<Symbol, u32>| {
            let gone = one.keys().filter(|name| !other.contains_key(*name));
            gone.chain(other.keys().filter(|name| !one.contains_key(*name))).all(|name| {
                let mut words = Words::default();
                words.insert(name);
                changes.touch(&words)
            })
        };
        (is_covered(&old.tree.type_names, &new.tree.type_names)
            && is_covered(&old.tree.template_names, &new.tree.template_names))
        .then_some(Self { old, new, changes })
    }

    pub fn touches(&self, words: &Words) -> bool {
        self.changes.touch(words)
    }

    /// Whether the declarations of this part may have changed, or may mean something else.
    pub fn touches_part(&self, position: usize) -> bool {
        let (old, new) = (&self.old.parts.stretches[position], &self.new.parts.stretches[position]);
        old != new || self.touches(&new.words)
    }
}
