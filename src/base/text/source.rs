//! A file's text with its line starts.
//!
//! The `line-index` crate is not used: it knows no lone carriage return, and cannot be patched after an edit.

use std::sync::OnceLock;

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

const BLOCK_BYTES: usize = 256;
/// Before this, it is quicker to measure from the line's start.
const MIN_INDEXED_COLUMN: usize = 4 * BLOCK_BYTES;

#[derive(Clone, Debug)]
pub struct Source {
    text: String,
    line_starts: Vec<u32>,
    /// For each encoding, the width of the text before each block. Only a very long line needs them.
    block_widths: [OnceLock<Vec<u32>>; 3],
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
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            starts.extend(line_starts(&text, 0..=text.len()));
        } else {
            starts.extend(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1));
        }
        Self { text, line_starts: starts, block_widths: Default::default() }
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
        self.block_widths = Default::default();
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
        let start = self.line_starts[line as usize] as usize;
        let column = match offset - start {
            0..MIN_INDEXED_COLUMN => encoding.width(&self.text[start..offset]),
            _ => self.width_before(offset, encoding) - self.width_before(start, encoding),
        };
        Position { line, column }
    }

    /// That of the text before `offset`.
    fn width_before(&self, offset: usize, encoding: Encoding) -> u32 {
        let block_start = |block: usize| self.text.floor_char_boundary(block * BLOCK_BYTES);
        let widths = self.block_widths[encoding as usize].get_or_init(|| {
            let blocks = (0..=self.text.len() / BLOCK_BYTES).map(|it| &self.text[block_start(it)..block_start(it + 1)]);
            blocks.scan(0, |sum, block| Some(std::mem::replace(sum, *sum + encoding.width(block)))).collect()
        });
        let block = offset / BLOCK_BYTES;
        widths[block] + encoding.width(&self.text[block_start(block)..offset])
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
    fn columns_of_a_very_long_line_are_right_after_an_edit_too() {
        let mut source = Source::new(format!("é\n{}", "a😀é".repeat(1000)));
        for first_line in ["é\n", "😀😀\n"] {
            source.replace(source.line(0), first_line.trim_end());
            for repeats in [147, 500, 1000] {
                let offset = TextSize::of(first_line) + TextSize::new(7 * repeats);
                assert_eq!(source.position(offset, Encoding::Utf16), Position { line: 1, column: 4 * repeats });
                assert_eq!(source.position(offset, Encoding::Characters).column, 3 * repeats);
            }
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
            prop_assert_eq!(&source.line_starts, &Source::new(source.text.clone()).line_starts);
            Ok(())
        });
        outcome.unwrap();
    }
}
