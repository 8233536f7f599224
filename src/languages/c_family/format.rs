//! Formats by clang-format, which knows no shading language.
//!
//! It is shown the text disguised as C++, and only the blanks that it puts between tokens are taken from its answer.

use std::borrow::Cow;
use std::path::Path;

use super::clang_format;
use super::source::{SourceGrammar, lex};
use crate::base::db::{Db, File};
use crate::base::syntax::Grammar;
use crate::base::syntax::blanks::{blanks_in, gaps, units};
use crate::languages::FormatError;

/// clang-format may change its own output again.
const MAX_PASSES: usize = 6;

/// The words that start a declaration whose braces hold members.
const AGGREGATES: [&str; 8] = ["struct", "class", "enum", "union", "interface", "extension", "cbuffer", "tbuffer"];

pub(crate) fn format(db: &dyn Db, file: File, indent: &str) -> Result<String, FormatError> {
    let program = file.settings(db).clang_format.as_deref().unwrap_or(Path::new("clang-format"));
    let mut text = file.text(db).replace("\r\n", "\n").replace('\r', "\n");
    let start = db.system().now();
    for _ in 0..MAX_PASSES {
        let parts = parts_of(&text);
        let disguised: String = parts.iter().flat_map(|part| [&*part.blanks, &*part.disguise]).chain(["\n"]).collect();
        let guide = clang_format::run(db.system(), program, file.path(db), &disguised, indent, start)?;
        let blanks = blanks_in(&guide, parts.iter().map(|part| &*part.disguise));
        let blanks = blanks.ok_or_else(|| FormatError::Tool("its style would change more than white space".into()))?;
        let formatted = with_blanks(&parts, &blanks);
        if formatted == text {
            return Ok(text);
        }
        text = formatted;
    }
    Err(FormatError::Tool(format!("clang-format still changes it after {MAX_PASSES} passes")))
}

/// A token, a comment or a directive.
struct Part<'a> {
    /// What stands before it.
    blanks: Cow<'a, str>,
    /// Empty for a `;` that only clang-format sees.
    text: &'a str,
    disguise: Cow<'a, str>,
}

impl Part<'_> {
    fn is_code(&self) -> bool {
        !["//", "/*", "#"].iter().any(|opener| self.text.starts_with(opener))
    }
}

fn parts_of(text: &str) -> Vec<Part<'_>> {
    let units = units(&SourceGrammar, &SourceGrammar.parse(text), text);
    let part = |(unit, gap)| {
        let (text, gap): (&str, &str) = (&text[unit], &text[gap]);
        let blanks =
            if gap.contains(['\\', '\u{feff}']) { gap.replace(['\\', '\u{feff}'], "").into() } else { gap.into() };
        Part { blanks, text, disguise: text.into() }
    };
    let mut parts: Vec<_> = units.iter().copied().zip(gaps(&units, text)).map(part).collect();
    let code: Vec<usize> = (0..parts.len()).filter(|&index| parts[index].is_code()).collect();
    let mut reader = Reader::default();
    let mut needs_semicolon = vec![false; parts.len()];
    for (position, &index) in code.iter().enumerate() {
        let ahead = |distance: usize| code.get(position + distance).map(|&index| &parts[index]);
        let [next, after_next] = [1, 2].map(|distance| ahead(distance).map_or("", |part| part.text));
        let ends_line = ahead(1).is_some_and(|next| next.blanks.contains('\n'));
        let text = parts[index].text;
        let is_at_start = reader.is_at_start();
        needs_semicolon[index] = reader.lacks_semicolon_after(text, [next, after_next], ends_line);
        parts[index].disguise = disguise(text, next, is_at_start);
    }
    let semicolon = || Part { blanks: "".into(), text: "", disguise: ";".into() };
    parts
        .into_iter()
        .zip(needs_semicolon)
        .flat_map(|(part, needs)| [Some(part), needs.then(semicolon)])
        .flatten()
        .collect()
}

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// A token of C++ that is spaced alike, and where possible as long.
fn disguise<'a>(text: &'a str, next: &str, is_at_start: bool) -> Cow<'a, str> {
    match text {
        "=>" => "==".into(),
        // In C++ these are labels.
        "public" if next != ":" => "static".into(),
        "private" if next != ":" => "mutable".into(),
        "interface" | "extension" | "cbuffer" | "tbuffer" if is_at_start && is_word(next) => "struct".into(),
        // Such as `1.#INF`.
        _ if text.starts_with(|first: char| first.is_ascii_digit()) => text.replace('#', "0").into(),
        _ => text.into(),
    }
}

/// Finds where C++ would need a `;`: after a struct's `}`, and after an attribute that should keep its own line.
#[derive(Default)]
struct Reader {
    /// What each open bracket starts.
    open: Vec<Opened>,
    /// How many tokens of the current declaration or statement there are, other than attributes and visibilities.
    length: usize,
    has_aggregate_word: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Opened {
    Members,
    Attribute,
    Block,
    Other,
}

impl Reader {
    fn is_in_brackets(&self) -> bool {
        matches!(self.open.last(), Some(Opened::Attribute | Opened::Other))
    }

    fn is_at_start(&self) -> bool {
        self.length == 0 && !self.is_in_brackets()
    }

    fn start_over(&mut self) {
        (self.length, self.has_aggregate_word) = (0, false);
    }

    /// `following` are the next two tokens.
    fn lacks_semicolon_after(&mut self, text: &str, following: [&str; 2], ends_line: bool) -> bool {
        match text {
            "[" if self.is_at_start() => self.open.push(Opened::Attribute),
            "(" | "[" => self.open.push(Opened::Other),
            "{" => {
                self.open.push(if self.has_aggregate_word { Opened::Members } else { Opened::Block });
                self.start_over();
            }
            ")" | "]" => return self.open.pop() == Some(Opened::Attribute) && ends_line,
            "}" => {
                self.start_over();
                let declares_variable = is_word(following[0]) && [";", ",", "[", ":", "="].contains(&following[1]);
                return self.open.pop() == Some(Opened::Members) && following[0] != ";" && !declares_variable;
            }
            _ if self.is_in_brackets() => {}
            ";" => self.start_over(),
            "public" | "private" | "internal" => {}
            // The word was a template's parameter.
            ">" if self.length > 1 && following[0] != "{" && following[0] != ":" && following[0] != "where" => {
                self.has_aggregate_word = false;
            }
            _ => {
                self.length += 1;
                self.has_aggregate_word |= AGGREGATES.contains(&text) && (is_word(following[0]) || following[0] == "{");
            }
        }
        false
    }
}

fn with_blanks(parts: &[Part<'_>], blanks: &[&str]) -> String {
    let (mut text, mut previous) = (String::new(), "");
    for (part, &blank) in parts.iter().zip(blanks).filter(|(part, _)| !part.text.is_empty()) {
        // Without a blank, `> >` would become one token.
        let would_join = || lex(&[previous, part.text].concat()).next().is_some_and(|(_, first)| first != previous);
        let needs_space = blank.is_empty() && !part.blanks.is_empty() && !previous.is_empty() && would_join();
        text.extend([if needs_space { " " } else { blank }, part.text]);
        previous = part.text;
    }
    if text.is_empty() { text } else { text + "\n" }
}
