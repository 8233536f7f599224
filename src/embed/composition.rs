//! A shader's text as the host puts it together, and the virtual file that stands for it.

use std::ops::Range;

use crate::base::config::Language;
use crate::base::db::Region;
use crate::base::text::{SourceMap, TextRange, TextSize, range_of};

/// Each range is of the host's text.
#[derive(Clone, Debug)]
pub enum Piece {
    Verbatim(Range<usize>),
    /// An escape, or a constant's value.
    Replaced(Range<usize>, String),
    /// Something that is computed when the host runs.
    Hole(Range<usize>),
}

/// Stands for a hole while the text is looked at.
pub const HOLE: char = '\u{fffc}';

impl Piece {
    pub fn range(&self) -> Range<usize> {
        let (Self::Verbatim(range) | Self::Replaced(range, _) | Self::Hole(range)) = self;
        range.clone()
    }
}

pub fn flatten(host: &str, pieces: &[Piece]) -> String {
    let mut text = String::new();
    for piece in pieces {
        match piece {
            Piece::Verbatim(range) => text.push_str(&host[range.clone()]),
            Piece::Replaced(_, replacement) => text.push_str(replacement),
            Piece::Hole(_) => text.push(HOLE),
        }
    }
    text
}

/// Whether a hole stands for whole statements or declarations, rather than for a value, a type or a name.
fn is_statement(before: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let code = before
        .lines()
        .rev()
        .map(|line| line.split("//").next().unwrap_or_default().trim())
        .find(|line| !line.is_empty());
    let starts_one =
        code.is_none_or(|code| code.ends_with([';', '{', '}']) || code.starts_with('#') && line.is_empty());
    let rest = after.split('\n').next().unwrap_or_default().trim();
    let next_word = rest.split([' ', '\t']).next().unwrap_or_default();
    starts_one
        && (rest.is_empty() || rest.starts_with([HOLE, '}', '@', '#', '/']) || ["void", "fn"].contains(&next_word))
}

/// One expression gets one name, so that what a hole declares is found through another.
fn name_for(expression: &str) -> String {
    let words = expression.chars().filter(char::is_ascii_alphanumeric).take(24);
    "hole".chars().chain(words).collect()
}

pub fn region(host: &str, pieces: &[Piece], language: Language, extension: &'static str, is_part: bool) -> Region {
    let mut region = Region {
        language,
        extension,
        text: String::new(),
        map: SourceMap::default(),
        holes: Vec::new(),
        is_part,
        is_handed_on: false,
    };
    let (whole, mut done) = (flatten(host, pieces), 0);
    for piece in pieces {
        let mut range = piece.range();
        let text = match piece {
            Piece::Verbatim(_) => {
                done += range.len();
                // Hosts trim the text, since nothing may come before `#version`.
                if region.text.is_empty() {
                    range.start = range.end - host[range.clone()].trim_start().len();
                }
                host[range.clone()].to_owned()
            }
            Piece::Replaced(_, text) => {
                done += text.len();
                if region.text.is_empty() { text.trim_start().into() } else { text.clone() }
            }
            Piece::Hole(_) => {
                done += HOLE.len_utf8();
                let stands_alone = is_statement(&region.text, &whole[done..]);
                let line = region.text.rsplit('\n').next().unwrap_or_default().trim_start();
                // It may declare a name, or decide a condition.
                region.is_part |= stands_alone
                    || line.starts_with('#') && !line.starts_with("#define")
                    || line.trim_end().ends_with(char::is_alphanumeric)
                        && line.ends_with(' ')
                        && !line.starts_with('#')
                        && !line.ends_with("return ");
                let text = if stands_alone { " ".into() } else { name_for(&host[range.clone()]) };
                region.holes.push(TextRange::at(TextSize::of(&region.text), TextSize::of(&text)));
                text
            }
        };
        region.map.push(TextSize::of(&text), range_of(range), matches!(piece, Piece::Verbatim(_)));
        region.text += &text;
    }
    region
}
