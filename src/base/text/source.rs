//! A file's text with its line starts.
//!
//! The `line-index` crate is not used: it knows no lone carriage return, and cannot be patched after an edit.

use super::{TextRange, TextSize};

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Characters,
}

impl Encoding {
    pub fn width(self, text: &str) -> u32 {
        let width = match self {
            Self::Utf16 if !text.is_ascii() => text.encode_utf16().count(),
            Self::Characters => text.chars().count(),
            _ => text.len(),
        };
        width as u32
    }
}

/// A line and a column, both from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    text: String,
    line_starts: Vec<u32>,
}

impl Default for Source {
    fn default() -> Self {
        Self::new(String::new())
    }
}

/// The offsets within `range`, its end included, that follow a line break.
fn line_starts(text: &str, range: std::ops::RangeInclusive<usize>) -> impl Iterator<Item = u32> {
    let bytes = text.as_bytes();
    let first = (*range.start()).max(1);
    (first..*range.end() + 1)
        .filter(move |&at| bytes[at - 1] == b'\n' || bytes[at - 1] == b'\r' && bytes.get(at) != Some(&b'\n'))
        .map(|at| at as u32)
}

impl Source {
    pub fn new(text: String) -> Self {
        let mut starts = vec![0];
        if text.contains('\r') {
            starts.extend(line_starts(&text, 0..=text.len()));
        } else {
            starts.extend(text.match_indices('\n').map(|(at, _)| at as u32 + 1));
        }
        Self { text, line_starts: starts }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn whole(&self) -> TextRange {
        TextRange::up_to(TextSize::of(&self.text))
    }

    pub fn replace(&mut self, range: TextRange, new: &str) {
        let (start, end) = (u32::from(range.start()), u32::from(range.end()));
        self.text.replace_range(start as usize..end as usize, new);
        let new_end = start + new.len() as u32;
        let first = self.line_starts.partition_point(|&at| at < start).max(1);
        let after = self.line_starts.partition_point(|&at| at <= end);
        for at in &mut self.line_starts[after..] {
            *at = *at - end + new_end;
        }
        self.line_starts.splice(first..after, line_starts(&self.text, start as usize..=new_end as usize));
    }

    pub fn line_of(&self, offset: TextSize) -> u32 {
        self.line_starts.partition_point(|&at| at <= offset.into()) as u32 - 1
    }

    /// The line without its ending. Past the last line, the end of the text.
    pub fn line(&self, line: u32) -> TextRange {
        let start_of = |line: usize| self.line_starts.get(line).map_or(self.text.len(), |&at| at as usize);
        let (start, next) = (start_of(line as usize), start_of(line as usize + 1));
        let content = self.text[start..next].trim_end_matches(['\r', '\n']);
        TextRange::at(TextSize::new(start as u32), TextSize::of(content))
    }

    /// How the line that holds `offset` ends. For the last line, how the one before does, or else `\n`.
    pub fn line_ending_at(&self, offset: TextSize) -> &str {
        let ending = |line| &self.text[TextRange::new(self.line(line).end(), self.line(line + 1).start())];
        let line = self.line_of(offset);
        [line, line.saturating_sub(1)].map(ending).into_iter().find(|ending| !ending.is_empty()).unwrap_or("\n")
    }

    pub fn position(&self, offset: TextSize, encoding: Encoding) -> Position {
        let offset = self.text.floor_char_boundary(offset.into());
        let line = self.line_of(TextSize::new(offset as u32));
        Position { line, column: encoding.width(&self.text[self.line_starts[line as usize] as usize..offset]) }
    }

    /// Like [`Self::position`], for offsets that rise: it goes on from the last, so a long line is measured once.
    pub fn positions(&self, encoding: Encoding) -> impl FnMut(TextSize) -> Position {
        let (mut last_offset, mut last) = (TextSize::default(), Position::default());
        move |offset| {
            last = if last_offset <= offset && self.line_of(offset) == last.line {
                Position {
                    column: last.column + encoding.width(&self.text[TextRange::new(last_offset, offset)]),
                    ..last
                }
            } else {
                self.position(offset, encoding)
            };
            last_offset = offset;
            last
        }
    }

    /// A column past the line means its end, and one inside a character means its start.
    pub fn offset(&self, position: Position, encoding: Encoding) -> TextSize {
        let line = self.line(position.line);
        let reach = TextSize::new(position.column).min(line.len());
        if self.text.as_bytes()[line.start().into()..][..reach.into()].is_ascii() {
            return line.start() + reach;
        }
        let mut width = 0;
        let found = self.text[line].char_indices().find(|(_, character)| {
            width += encoding.width(character.encode_utf8(&mut [0; 4]));
            width > position.column
        });
        found.map_or(line.end(), |(at, _)| line.start() + TextSize::new(at as u32))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::TestRunner;

    use super::*;

    #[test]
    fn columns_follow_the_encoding() {
        let source = Source::new("a\r\né😀x\ry".into());
        let x = TextSize::new(9);
        for (encoding, column) in [(Encoding::Utf8, 6), (Encoding::Utf16, 3), (Encoding::Characters, 2)] {
            assert_eq!(source.position(x, encoding), Position { line: 1, column });
            assert_eq!(source.offset(Position { line: 1, column }, encoding), x);
        }
        assert_eq!(source.position(TextSize::new(11), Encoding::Utf16), Position { line: 2, column: 0 });
    }

    #[test]
    fn a_run_of_positions_is_as_each_alone() {
        let source = Source::new("a😀b é\r\nc😀d".into());
        let mut next = source.positions(Encoding::Utf16);
        for offset in [1, 5, 6, 9, 12, 16, 5].map(TextSize::new) {
            assert_eq!(next(offset), source.position(offset, Encoding::Utf16));
        }
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let source = Source::new("😀\r\nb".into());
        let offset = |line, column| u32::from(source.offset(Position { line, column }, Encoding::Utf16));
        assert_eq!([offset(0, 1), offset(0, 99), offset(u32::MAX, u32::MAX)], [0, 4, 7]);
    }

    #[test]
    fn patched_line_starts_equal_fresh_ones() {
        let edits = ("[a\r\n]{0,12}", "[a\r\n]{0,4}", 0..13_u32, 0..4_u32);
        let outcome = TestRunner::deterministic().run(&edits, |(text, new, start, length)| {
            let clamp = |at: u32| TextSize::new(at.min(text.len() as u32));
            let mut source = Source::new(text.clone());
            source.replace(TextRange::new(clamp(start), clamp(start + length)), &new);
            prop_assert_eq!(&source, &Source::new(source.text.clone()));
            Ok(())
        });
        outcome.unwrap();
    }
}
