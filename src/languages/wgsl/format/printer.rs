//! Writes the words out, and indents each line.

use super::Word;
use super::spacing::{Gap, between};
use crate::languages::wgsl::syntax::Kind;

struct Bracket {
    /// The level of its closer. What it holds lies one deeper.
    level: usize,
    is_block: bool,
}

pub(super) fn print(words: &[Word<'_>], indent: &str) -> String {
    let (mut text, mut open, mut level) = (String::new(), Vec::<Bracket>::new(), 0);
    let mut token: Option<&Word<'_>> = None;
    // For each comment and directive, the token that it leads up to.
    let mut coming = 0;
    for (index, word) in words.iter().enumerate() {
        coming = (coming.max(index)..words.len()).find(|&it| !words[it].kind.is_trivia()).unwrap_or(words.len());
        let gap = index.checked_sub(1).map_or(Gap::None, |before| between(token, &words[before], word));
        match gap {
            Gap::None => {}
            Gap::Space => text.push(' '),
            Gap::Line | Gap::BlankLine => {
                text.push_str(if gap == Gap::Line { "\n" } else { "\n\n" });
                level = level_of(word, token, words.get(coming), &open);
                text.extend(std::iter::repeat_n(indent, level));
            }
        }
        match word.kind {
            Kind::LineComment | Kind::BlockComment | Kind::Alternative => {
                text.push_str(word.text.trim_end().replace("\r\n", "\n").replace('\r', "\n").as_str());
            }
            _ => text.push_str(word.text),
        }
        if word.opens() {
            let is_block = word.is_block_brace();
            open.push(Bracket { level: if is_block { inside(&open) } else { level }, is_block });
        } else if word.closes() {
            // What follows on this line belongs to the line on which the bracket opened.
            level = open.pop().map_or(0, |bracket| bracket.level.min(level));
        }
        token = Some(word).filter(|word| !word.kind.is_trivia()).or(token);
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text
}

fn inside(open: &[Bracket]) -> usize {
    open.last().map_or(0, |bracket| bracket.level + 1)
}

/// The level of a line that starts with `word`, between the tokens `before` and `coming`.
fn level_of(word: &Word<'_>, before: Option<&Word<'_>>, coming: Option<&Word<'_>>, open: &[Bracket]) -> usize {
    if word.kind.is_directive_line() {
        return 0;
    }
    if word.closes() {
        return open.last().map_or(0, |bracket| bracket.level);
    }
    let continues = before.zip(coming).is_some_and(|(before, coming)| {
        let is_aligned =
            coming.starts_unit || coming.closes() || coming.is_block_brace() || coming.kind == Kind::ElseKw;
        let is_in_block = open.last().is_none_or(|bracket| bracket.is_block);
        is_in_block && !is_aligned && !before.ends_attribute && before.kind != Kind::Semicolon
    });
    inside(open) + usize::from(continues)
}
