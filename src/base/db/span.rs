//! Places that survive edits elsewhere, and how they turn into places in the text.

use rustc_hash::FxHashMap;

use super::cut::{Cut, Hole};
use super::{Db, File, Piece};
use crate::base::text::{TextRange, TextSize};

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

/// Turns spans into locations, and remembers where each piece lies. Not for queries: the answers change with every
/// edit above them.
pub struct Locator<'db> {
    db: &'db dyn Db,
    /// Each piece's cut and where it starts in the file.
    found: FxHashMap<Piece, (&'db Cut, TextSize)>,
    searches: usize,
}

/// Past so many searches among a piece's children, it is quicker to note them all.
const SEARCHES_BEFORE_INDEXING: usize = 32;

impl<'db> Locator<'db> {
    pub fn new(db: &'db dyn Db) -> Self {
        Self { db, found: FxHashMap::default(), searches: 0 }
    }

    /// `None` if the piece has left the text.
    fn find(&mut self, piece: Piece) -> Option<(&'db Cut, TextSize)> {
        if let Some(known) = self.found.get(&piece) {
            return Some(*known);
        }
        let db = self.db;
        let Some(parent) = piece.parent(db) else { return Some((&piece.file(db).pieces(db).root, TextSize::new(0))) };
        let (cut, start) = self.find(parent)?;
        let index = parent.children(db).iter().position(|child| *child == piece)?;
        self.searches += 1;
        let noted = if self.searches > SEARCHES_BEFORE_INDEXING { &cut.holes[..] } else { &cut.holes[index..=index] };
        self.found.extend(noted.iter().map(|hole| (hole.cut.piece, (&hole.cut, start + hole.start))));
        self.found.get(&piece).copied()
    }

    pub fn locate(&mut self, span: Span) -> Option<Location> {
        let file = span.piece.file(self.db);
        if file.is_binary(self.db) {
            return Some(Location { file, range: span.range });
        }
        let (cut, start) = self.find(span.piece)?;
        let text = file.text(self.db);
        let place = |own| TextSize::new(text.floor_char_boundary((start + cut.to_whole(own)).into()) as u32);
        Some(Location { file, range: TextRange::new(place(span.range.start()), place(span.range.end())) })
    }
}

impl Span {
    pub fn new(piece: Piece, range: TextRange) -> Self {
        Self { piece, range }
    }

    /// Not for queries. For many spans, a [`Locator`] is quicker.
    pub fn locate(self, db: &dyn Db) -> Option<Location> {
        Locator::new(db).locate(self)
    }
}

impl Location {
    pub fn text(self, db: &dyn Db) -> &str {
        self.file.text(db).get(std::ops::Range::<usize>::from(self.range)).unwrap_or_default()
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
