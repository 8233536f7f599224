//! Places that survive edits elsewhere, and how they turn into places in the text.

use super::cut::{Cut, Hole};
use super::{Content, Db, File, Piece};
use crate::text::{TextRange, TextSize};

/// A range of a piece's own text, in which each hole is one byte wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub piece: Piece,
    pub range: TextRange,
}

/// A range of a file's text, good until the next edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: File,
    pub range: TextRange,
}

impl Hole {
    fn whole_range(&self) -> TextRange {
        TextRange::at(self.start, self.cut.whole.text_len())
    }
}

impl Cut {
    fn to_whole(&self, own: TextSize) -> TextSize {
        let whole = match self.holes[..self.holes.partition_point(|hole| hole.at < own)].last() {
            Some(hole) => hole.whole_range().end() + (own - hole.at - TextSize::new(1)),
            None => own,
        };
        whole.min(self.whole.text_len())
    }

    /// An offset inside a hole's content becomes the hole's.
    fn to_own(&self, whole: TextSize) -> TextSize {
        match self.holes[..self.holes.partition_point(|hole| hole.start <= whole)].last() {
            Some(hole) if whole < hole.whole_range().end() => hole.at,
            Some(hole) => hole.at + TextSize::new(1) + (whole - hole.whole_range().end()),
            None => whole,
        }
    }

    fn collect_spans(&self, within: TextRange, spans: &mut Vec<Span>) {
        spans.push(Span::new(self.piece, TextRange::new(self.to_own(within.start()), self.to_own(within.end()))));
        let first = self.holes.partition_point(|hole| hole.whole_range().end() < within.start());
        for hole in &self.holes[first..] {
            let Some(overlap) = hole.whole_range().intersect(within) else { break };
            hole.cut.collect_spans(overlap - hole.start, spans);
        }
    }
}

/// The piece's cut and where it starts in the file, unless it has left the text.
fn find(db: &dyn Db, piece: Piece) -> Option<(&Cut, TextSize)> {
    let Some(parent) = piece.parent(db) else { return Some((&piece.file(db).pieces(db).root, TextSize::new(0))) };
    let (cut, start) = find(db, parent)?;
    let hole = cut.holes.get(parent.children(db).iter().position(|child| *child == piece)?)?;
    Some((&hole.cut, start + hole.start))
}

impl Span {
    pub fn new(piece: Piece, range: TextRange) -> Self {
        Self { piece, range }
    }

    /// Not for queries: the answer changes with every edit above the span.
    pub fn locate(self, db: &dyn Db) -> Option<Location> {
        let file = self.piece.file(db);
        if matches!(file.content(db), Content::Binary(_)) {
            return Some(Location { file, range: self.range });
        }
        let (cut, start) = find(db, self.piece)?;
        let text = file.text(db);
        let place = |own| TextSize::new(text.floor_char_boundary((start + cut.to_whole(own)).into()) as u32);
        Some(Location { file, range: TextRange::new(place(self.range.start()), place(self.range.end())) })
    }
}

impl File {
    /// The pieces that touch `range`, outer ones first, each with its share of the range. Not for queries.
    pub fn spans_in(self, db: &dyn Db, range: TextRange) -> Vec<Span> {
        let mut spans = Vec::new();
        self.pieces(db).root.collect_spans(range, &mut spans);
        spans
    }

    /// The innermost piece that holds all of `range`, and the range in its terms. Not for queries.
    pub fn span_of(self, db: &dyn Db, mut range: TextRange) -> Span {
        let mut cut = &self.pieces(db).root;
        while let Some(hole) = cut.holes[..cut.holes.partition_point(|hole| hole.start <= range.start())].last()
            && hole.whole_range().contains_range(range)
        {
            (cut, range) = (&hole.cut, range - hole.start);
        }
        Span::new(cut.piece, TextRange::new(cut.to_own(range.start()), cut.to_own(range.end())))
    }
}
