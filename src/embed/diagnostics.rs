//! Takes what was found in a virtual file out to its host.

use crate::base::db::{Db, Embedding, File, Location};
use crate::base::diagnostic::Severity;
use crate::base::diagnostic::shared::{SET_BY_HOST, SYNTAX, UNDEFINED_NAME, UNUSED};
use crate::base::text::{TextRange, is_in_word, is_typo_of, range_of};
use crate::compilation::is_shouted;

type Diagnostic = crate::base::diagnostic::Diagnostic<Location>;

/// The rules that text from elsewhere could satisfy.
const NEED_THE_WHOLE: [&str; 3] = ["unresolved-import", "error-directive", "missing-precision"];
/// The rules whose verdict turns on which branches of `#if` are taken.
const NEED_THE_MACROS: [&str; 2] = ["duplicate-name", "argument-count"];

/// The lines of the statement or the attribute that a range lies in, as far as punctuation tells.
fn surroundings(text: &str, range: TextRange) -> TextRange {
    let start = text[..range.start().into()].rfind([';', '{', '}']).map_or(0, |at| at + 1);
    let end =
        text[range.end().into()..].find([';', '{', '}', '\n']).map_or(text.len(), |at| at + usize::from(range.end()));
    range_of(start..end)
}

/// From the end of the block before `range` to the end of the outermost one that holds it, or else of the next.
fn top_level_block(text: &str, range: TextRange) -> TextRange {
    let (mut depth, mut start) = (0_usize, 0);
    for (at, brace) in text.match_indices(['{', '}']) {
        depth = if brace == "{" { depth + 1 } else { depth.saturating_sub(1) };
        if depth == 0 && at >= range.start().into() {
            return range_of(start..at + 1);
        } else if depth == 0 {
            start = at + 1;
        }
    }
    range_of(start..text.len())
}

/// The spellings that are offered for a missing name.
fn suggestions(diagnostic: &Diagnostic) -> impl Iterator<Item = &str> {
    let edits = diagnostic.fixes.iter().flat_map(|fix| &fix.edits);
    edits.filter(|(place, _)| *place == diagnostic.place).map(|(_, text)| text.as_str())
}

fn is_explained(db: &dyn Db, embedding: &Embedding, diagnostic: &Diagnostic) -> bool {
    let around = surroundings(diagnostic.place.file.text(db), diagnostic.place.range);
    let is_filled = |hole: &&TextRange| diagnostic.place.file.text(db)[**hole] != *" ";
    // What a chunk of statements returns depends on the function that it ends up in.
    let is_in_chunk = diagnostic.message.contains("`around`");
    let function = top_level_block(diagnostic.place.file.text(db), diagnostic.place.range);
    let may_return =
        diagnostic.rule.code == "missing-return" && embedding.holes.iter().any(|it| function.contains_range(*it));
    is_in_chunk || may_return || embedding.holes.iter().filter(is_filled).any(|hole| hole.intersect(around).is_some())
}

/// Whether what the host puts before a part could make the diagnostic untrue.
fn needs_the_whole(db: &dyn Db, diagnostic: &Diagnostic) -> bool {
    let (text, code) = (diagnostic.place.file.text(db), diagnostic.rule.code);
    let (before, rest) = text.split_at(diagnostic.place.range.start().into());
    let last_word = before.rsplit(|it| !is_in_word(it)).next().unwrap_or_default();
    let stops_at_a_macro = diagnostic.rule == SYNTAX && rest.starts_with('(') && is_shouted(last_word);
    let is_slip = || suggestions(diagnostic).any(|known| is_typo_of(diagnostic.place.text(db), known));
    NEED_THE_WHOLE.contains(&code)
        || diagnostic.rule == UNDEFINED_NAME && !is_slip()
        || NEED_THE_MACROS.contains(&code) && before.contains("#if")
        || stops_at_a_macro
        // The name was taken for a well-known host's uniform.
        || code == "not-mutable" && !before.contains(diagnostic.place.text(db))
}

/// The same edit in the host's text, unless the text would there need an escape.
pub fn edit_in_host(db: &dyn Db, place: Location, text: &str) -> Option<Location> {
    let Some(embedding) = db.embedding(place.file) else { return Some(place) };
    let range = embedding.map.to_outer_exactly(place.range)?;
    let (host, line) = (embedding.host.source(db), place.file.source(db).line_of(place.range.start()));
    // Where a whole line of the shader is a whole line of the host, the literal may span lines.
    let has_own_lines = host.text()[host.line(host.line_of(range.start()))].trim()
        == place.file.text(db)[place.file.source(db).line(line)].trim();
    let needs_escape =
        text.contains(['"', '\'', '`', '\\', '$', '%', '{', '}']) || text.contains('\n') && !has_own_lines;
    (!needs_escape).then_some(Location { file: embedding.host, range })
}

/// Withdraws what a hole, or the rest of a part, could explain, and says so once.
pub fn bring_out(db: &dyn Db, region: File, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let Some(embedding) = db.embedding(region) else { return found };
    let (mut kept, mut first_unknown) = (Vec::new(), None);
    for mut diagnostic in found {
        if diagnostic.place.file == region && is_explained(db, &embedding, &diagnostic)
            || embedding.is_part && diagnostic.rule == UNUSED
        {
            continue;
        }
        let is_foreign_name = diagnostic.rule == UNDEFINED_NAME && suggestions(&diagnostic).next().is_none();
        if embedding.is_part && needs_the_whole(db, &diagnostic) || embedding.is_handed_on && is_foreign_name {
            first_unknown = first_unknown.or(Some(diagnostic.place).filter(|place| place.file == region));
            continue;
        }
        diagnostic.fixes.retain(|fix| fix.edits.iter().all(|(place, text)| edit_in_host(db, *place, text).is_some()));
        kept.push(diagnostic);
    }
    let message = "this string may be only a part of a shader, so names that it does not declare are unknown";
    kept.extend(first_unknown.map(|place| Diagnostic::new(SET_BY_HOST, place, message).severity(Severity::Hint)));
    kept.into_iter().filter_map(|diagnostic| diagnostic.map_places(|place| Some(place.in_host(db)))).collect()
}
