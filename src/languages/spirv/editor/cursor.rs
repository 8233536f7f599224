//! The instruction around an offset, read as far as it goes. It need not be complete or right.

use crate::base::db::{Db, File, Piece};
use crate::base::text::{TextRange, TextSize};
use crate::languages::spirv::assembly::{Token, enumerant_value, split_head, visit_instructions};
use crate::languages::spirv::grammar::{Entry, ExtendedSet, Kind, Operand};
use crate::languages::spirv::module::Pattern;
use crate::languages::spirv::view::View;

pub struct Cursor<'t> {
    pub piece: Piece,
    pub part: u32,
    /// In the piece.
    pub offset: TextSize,
    pub tokens: Vec<Token<'t>>,
}

/// An instruction's operands, up to some token.
pub struct Reading {
    pub entry: &'static Entry,
    /// The set of an `OpExtInst`, once that has been read.
    pub set: Option<ExtendedSet>,
    pub taken: Vec<Operand>,
    pub rest: Pattern,
}

impl<'t> Cursor<'t> {
    pub fn at(db: &'t dyn Db, view: &View<'_>, file: File, offset: TextSize) -> Self {
        let span = file.span_of(db, TextRange::empty(offset));
        let (piece, offset) = (span.piece, span.range.start());
        let mut tokens = Vec::new();
        visit_instructions(piece.green(db), TextRange::up_to(offset), |last, _| last.clone_into(&mut tokens));
        Self { piece, part: view.part_of(piece), offset, tokens }
    }

    /// The token that the offset lies in or touches.
    pub fn token(&self) -> Option<Token<'t>> {
        self.tokens.iter().rfind(|token| token.range.contains_inclusive(self.offset)).copied()
    }

    /// The tokens that end before the offset.
    pub fn before(&self) -> &[Token<'t>] {
        &self.tokens[..self.tokens.partition_point(|token| token.range.end() < self.offset)]
    }

    /// `None` unless a known opcode stands before the offset.
    pub fn read(&self, view: &View<'_>) -> Option<Reading> {
        let (_, opcode, operands) = split_head(self.before());
        let entry = Kind::Op.named(opcode?.text)?;
        let mut reading = Reading { entry, set: None, taken: Vec::new(), rest: Pattern::of(entry) };
        reading.skip_result();
        for token in operands {
            let Some(operand) = reading.rest.take() else { break };
            let value = match operand.kind {
                Kind::LiteralExtInstInteger => {
                    reading.set.and_then(|set| set.instructions?.named(token.text)).map(|it| it.value)
                }
                kind => enumerant_value(kind, token.text),
            };
            if let Some(value) = value {
                reading.rest.follow(operand.kind, value, reading.set);
            }
            if reading.rest.peek().is_some_and(|next| next.kind == Kind::LiteralExtInstInteger) {
                reading.set =
                    view.resolve(self.part, token.text).and_then(|import| view.module.extended_set(import.result()));
            }
            reading.taken.push(operand);
            reading.skip_result();
        }
        Some(reading)
    }
}

impl Reading {
    /// The result is written before the opcode.
    fn skip_result(&mut self) {
        if self.rest.peek().is_some_and(|next| next.kind == Kind::IdResult) {
            self.rest.take();
        }
    }

    /// The table of names that the next operand is one of.
    pub fn next_kind(&self) -> Option<Kind> {
        let kind = self.rest.clone().take()?.kind;
        if kind == Kind::LiteralExtInstInteger { self.set?.instructions } else { Some(kind) }
    }
}
