//! The text that hover shows of a declaration.

use crate::base::db::{Db, Location};

/// The text on one line, cut short if it is long.
pub(crate) fn condensed(text: &str) -> String {
    const MAX_WORDS: usize = 40;
    let mut words = text.split_whitespace();
    let line = words.by_ref().take(MAX_WORDS).collect::<Vec<_>>().join(" ");
    if words.next().is_some() { line + " …" } else { line }
}

/// The comments directly above the line where a declaration starts, or else the one at the end of that line.
pub(crate) fn comment_on(db: &dyn Db, declaration: Location) -> Option<String> {
    let source = declaration.file.source(db);
    let line = source.line(source.line_of(declaration.range.start()));
    let starts_line = source.text()[line.start().into()..declaration.range.start().into()].trim().is_empty();
    let mut lines = Vec::new();
    let mut is_in_block = false;
    for number in (0..source.line_of(line.start())).rev().take_while(|_| starts_line) {
        let above = source.text()[source.line(number)].trim();
        is_in_block |= above.ends_with("*/") && (above.starts_with("/*") || !above.contains("/*"));
        if !is_in_block && !above.starts_with("//") {
            break;
        }
        is_in_block &= !above.contains("/*");
        lines.push(above);
    }
    lines.reverse();
    if lines.is_empty() {
        let rest = source.text().get(declaration.range.end().into()..line.end().into())?;
        lines.extend(rest.trim_start_matches([' ', '\t', ';', ',']).strip_prefix("//"));
    }
    let bare = |line: &str| line.trim_end_matches("*/").trim_start_matches(['/', '*', '!', '<']).trim().to_owned();
    Some(lines.into_iter().map(bare).collect::<Vec<_>>().join("\n").trim().to_owned()).filter(|text| !text.is_empty())
}
