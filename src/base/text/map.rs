//! Where the parts of one text lie in another.

use super::{TextRange, TextSize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Segment {
    inner: TextRange,
    outer: TextRange,
    is_verbatim: bool,
}

/// The segments follow one another in the inner text, and may lie anywhere in the outer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap(Vec<Segment>);

impl SourceMap {
    /// The next `length` bytes of the inner text come from `outer`.
    pub fn push(&mut self, length: TextSize, outer: TextRange, is_verbatim: bool) {
        let start = self.0.last().map_or(TextSize::new(0), |last| last.inner.end());
        if length > TextSize::new(0) {
            self.0.push(Segment { inner: TextRange::at(start, length), outer, is_verbatim });
        }
    }

    /// The segments that hold the first byte and the last.
    fn ends(&self, range: TextRange) -> Option<(&Segment, &Segment)> {
        let last = self.0.len().checked_sub(1)?;
        let first = self.0.partition_point(|segment| segment.inner.end() <= range.start()).min(last);
        let second = self.0.partition_point(|segment| segment.inner.end() < range.end()).clamp(first, last);
        Some((&self.0[first], &self.0[second]))
    }

    /// A range that touches an escape or a hole covers all of it.
    pub fn to_outer(&self, range: TextRange) -> TextRange {
        let Some((first, last)) = self.ends(range) else { return TextRange::default() };
        let within = |segment: &Segment, at: TextSize| {
            segment.outer.start() + (at.min(segment.inner.end()) - segment.inner.start())
        };
        let start = if first.is_verbatim { within(first, range.start()) } else { first.outer.start() };
        let end = if last.is_verbatim { within(last, range.end()) } else { last.outer.end() };
        TextRange::new(start, if end < start { first.outer.end() } else { end })
    }

    /// `None` unless the outer text has the same characters there, so that an edit may replace them.
    pub fn to_outer_exactly(&self, range: TextRange) -> Option<TextRange> {
        let (first, last) = self.ends(range)?;
        (first == last && first.is_verbatim).then(|| self.to_outer(range))
    }

    pub fn to_inner(&self, offset: TextSize) -> Option<TextSize> {
        let segment = self.0.iter().find(|segment| segment.is_verbatim && segment.outer.contains_inclusive(offset))?;
        Some(segment.inner.start() + (offset - segment.outer.start()))
    }
}
