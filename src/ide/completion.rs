//! Narrows what may be written to the word that is being typed, and puts the likeliest first.

use std::cmp::Ordering;

use super::relevance::Relevance;
use super::tokens;
use crate::base::db::{Db, File};
use crate::base::syntax::TokenClass;
use crate::base::text::{TextRange, TextSize, range_of};
use crate::languages::Completion;
use crate::languages::registry;

/// Of a longer list the editor gets the best, and asks again as the word grows.
const MAX_ITEMS: usize = 300;

pub struct Completions {
    /// The part of the word before the cursor, which an item replaces.
    pub typed: TextRange,
    pub items: Vec<Completion>,
    pub is_incomplete: bool,
}

/// Less is better. The fields are in the order in which they decide; after them, the front end's order does.
#[derive(PartialEq, PartialOrd)]
struct Rank {
    spelling: u8,
    needs_import: bool,
    irrelevance: f32,
}

/// How well `name` matches what was typed, if at all: lower is better. Case does not count.
pub fn rank(name: &str, typed: &str) -> Option<u8> {
    // People leave a sigil out.
    let is_sigil = |first: char| !tokens::is_in_word(first);
    let [name, typed] = [name, typed].map(|text| text.strip_prefix(is_sigil).unwrap_or(text).as_bytes());
    if name.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed)) {
        return Some(u8::from(!name.starts_with(typed)));
    }
    let mut letters = name.iter();
    if !typed.iter().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(wanted))) {
        return None;
    }
    Some(if name.windows(typed.len()).any(|part| part.eq_ignore_ascii_case(typed)) { 2 } else { 3 })
}

fn is_in_comment(db: &dyn Db, file: File, offset: TextSize) -> bool {
    tokens::within(db, file, TextRange::empty(offset)).iter().any(|token| {
        let is_past = offset == token.range.end() && (token.text.ends_with("*/") || token.text.ends_with('\n'));
        token.class == Some(TokenClass::Comment) && token.range.start() < offset && !is_past
    })
}

pub fn complete(db: &dyn Db, file: File, offset: TextSize) -> Option<Completions> {
    let front_end = registry::of_file(db, file).filter(|_| !is_in_comment(db, file, offset))?;
    let before = &file.text(db)[..offset.into()];
    let mut start = before.trim_end_matches(tokens::is_in_word);
    if let Some(sigil) = front_end.notation().sigil {
        start = start.strip_suffix(sigil).unwrap_or(start);
    }
    let typed = &before[start.len()..];
    let offered = front_end.completions(db, file, offset).into_iter();
    let range = range_of(start.len()..before.len());
    let relevance = Relevance::new(db, front_end, file, range);
    let ranked_item = |item: Completion| {
        let spelling = rank(&item.label, typed)?;
        Some((Rank { spelling, needs_import: item.import.is_some(), irrelevance: -relevance.of(&item) }, item))
    };
    let mut ranked: Vec<_> = offered.filter_map(ranked_item).collect();
    ranked.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    Some(Completions {
        typed: range,
        // A front end may itself leave out what does not match.
        is_incomplete: ranked.len() > MAX_ITEMS || !typed.is_empty(),
        items: ranked.into_iter().take(MAX_ITEMS).map(|(_, item)| item).collect(),
    })
}
