//! The marks of template engines and text preprocessors: Jinja, Handlebars, `$name`, `{name}`, `%name%` and `#include`.
//!
//! None of them is WGSL, so the lexer looks for them in every file.

use std::ops::Range;

use unicode_ident::is_xid_continue;

use super::condition::{Condition, Test};
use super::directive::Directive;
use super::kind::{Kind, is_line_break};
use crate::base::text::nearest;
use crate::compilation::is_shouted;

/// How far the end of a tag is looked for, which keeps lexing linear.
const MAX_TAG_LENGTH: usize = 4096;

/// Tags that open a group of lines, which may be left out or repeated.
const OPENERS: [&str; 9] = ["if", "unless", "for", "each", "with", "block", "macro", "call", "filter"];
/// Directives of preprocessors that bear on no grammar.
const INSTRUCTIONS: [&str; 7] = ["#undef", "#pragma", "#error", "#warning", "#line", "#use", "#export"];

/// Those that we obey. A word near one of them is a slip.
const DIRECTIVES: [&str; 9] =
    ["#import", "#include", "#define", "#define_import_path", "#if", "#ifdef", "#ifndef", "#else", "#endif"];

/// The kind and the length of the tag that `text` starts with. A hole is a [`Kind::Gap`], wherever it stands.
pub(super) fn tag(text: &str) -> Option<(Kind, usize)> {
    let text = &text[..text.floor_char_boundary(MAX_TAG_LENGTH)];
    let up_to = |closer: &str| Some(2 + text[2..].find(closer)? + closer.len());
    let (length, is_statement) = match text.as_bytes() {
        [b'{', b'#', b' ' | b'-' | b'\r' | b'\n', ..] => return Some((Kind::BlockComment, up_to("#}")?)),
        [b'{', b'{', b'!', b'-', b'-', ..] => return Some((Kind::BlockComment, up_to("--}}")?)),
        [b'{', b'{', b'!', ..] => return Some((Kind::BlockComment, up_to("}}")?)),
        [b'{', b'%', ..] => (up_to("%}")?, true),
        [b'{', b'$', b' ' | b'-', ..] => (up_to("$}")?, true),
        [b'{', b'{', b'{', ..] => {
            (1 + mustache(&text[1..]).filter(|&end| text[1 + end..].starts_with('}'))? + 1, false)
        }
        [b'{', b'{', ..] => (mustache(text)?, false),
        [b'$', b'$', ..] => (text[..text.find(is_line_break).unwrap_or(text.len())].trim_end().len(), true),
        [b'$', b'{', ..] => return Some((Kind::Gap, up_to("}")?)),
        [b'$', b'(', ..] => return Some((Kind::Gap, up_to(")")?)),
        [b'$', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let end = 1 + word_length(&text[1..]);
            return Some((Kind::Gap, end + usize::from(text[end..].starts_with('$'))));
        }
        _ => return None,
    };
    let content = content(&text[..length]);
    let (word, _) = split_word(content.trim_start_matches('#'));
    let kind = match word {
        _ if content.starts_with('>') => Kind::Include,
        "include" if is_statement || content.contains(['"', '\'']) => Kind::Include,
        "else" | "elif" => Kind::HashElse,
        _ if content.starts_with('/') || is_statement && word.strip_prefix("end").is_some_and(is_opener) => {
            Kind::HashEndif
        }
        _ if content.starts_with(['#', '^']) || is_statement && is_opener(word) => Kind::HashIf,
        _ if is_statement => Kind::Instruction,
        _ => Kind::Gap,
    };
    Some((kind, length))
}

/// The length of the `{name}` that `text` starts with, if it stands where an operand does and a block cannot, or
/// starts a line and is in capitals.
pub(super) fn format_field(before: &str, text: &str) -> Option<usize> {
    let end = 1 + word_length(&text[1..]);
    let before = before.trim_end_matches([' ', '\t']);
    let awaits_operand = before.ends_with(|last| "=(,[<+-*/%&|^:".contains(last)) && !before.ends_with("::");
    let is_alone = (before.is_empty() || before.ends_with(is_line_break)) && is_shouted(&text[1..end]);
    ((awaits_operand || is_alone) && text[end..].starts_with('}')).then_some(end + 1)
}

fn is_opener(word: &str) -> bool {
    OPENERS.contains(&word)
}

/// The length of `{{ … }}`. Two blocks of WGSL that open together hold a `;`, a third block, or only comments.
fn mustache(text: &str) -> Option<usize> {
    let inside = text[2..].trim_start();
    if ["}", "//", "/*", "#{", "#ifdef", "#ifndef"].iter().any(|start| inside.starts_with(start)) {
        return None;
    }
    let mut quote = None;
    for (at, character) in text.char_indices().skip(2) {
        match (quote, character) {
            (Some(open), _) => quote = quote.filter(|_| character != open),
            (None, '"' | '\'') => quote = Some(character),
            (None, '}') => return text[at..].starts_with("}}").then_some(at + 2),
            (None, ';' | '{') => return None,
            _ => {}
        }
    }
    None
}

fn word_length(text: &str) -> usize {
    text.find(|character| !is_xid_continue(character)).unwrap_or(text.len())
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(word_length(text));
    (word, rest.trim_start())
}

/// A tag without its delimiters.
fn content(tag: &str) -> &str {
    let inside = tag.strip_prefix("$$").or_else(|| tag.get(2..tag.len().saturating_sub(2))).unwrap_or_default();
    inside.trim_matches(|character: char| character.is_whitespace() || matches!(character, '-' | '+' | '~'))
}

/// The length of the name that a hole of length `end` at the start of `text` is a part of: `{{n}}u`, `{{a}}_{{b}}`,
/// `{{n}}.0`.
pub(super) fn rest_of_name(text: &str, mut end: usize) -> usize {
    loop {
        let rest = &text[end..];
        end += match (rest.as_bytes(), word_length(rest)) {
            ([b'.', b'0'..=b'9', ..], _) => 1,
            (_, 0) => match tag(rest) {
                Some((Kind::Gap, length)) => length,
                _ => return end,
            },
            (_, length) => length,
        };
    }
}

/// Whether the host fills in a part of this name, or all of it.
pub(crate) fn has_hole(name: &str) -> bool {
    name.contains(['{', '$', '%'])
}

/// Whether the `#word` at `place` is one of [`INSTRUCTIONS`], or a host's own directive, such as `#storage a f32`.
pub(super) fn is_instruction(text: &str, place: Range<usize>) -> bool {
    let (before, word, rest) =
        (text[..place.start].trim_end_matches([' ', '\t']), &text[place.clone()], &text[place.end..]);
    let is_hosts_own = || {
        (before.is_empty() || before.ends_with(is_line_break))
            && word[1..].chars().all(|letter| letter.is_ascii_lowercase() || letter == '_')
            && rest.strip_prefix(' ').is_some_and(|operand| operand.starts_with(is_xid_continue))
            && nearest(word, DIRECTIVES).is_none()
    };
    INSTRUCTIONS.contains(&word) || is_hosts_own()
}

/// Reads a conditional tag. Its expression is one flag, named by its text, so equal tests agree.
pub(super) fn conditional(kind: Kind, tag: &str) -> Directive {
    let content = content(tag);
    let test = |text: &str| {
        let (keyword, rest) = split_word(text.trim_start_matches('#'));
        let flag = |text: &str| Condition::test(Test::Feature(text.trim_end_matches(':').into()));
        match (keyword, rest.strip_prefix("not ").filter(|operand| word_length(operand) == operand.len())) {
            ("if" | "elif", Some(operand)) => flag(operand).not(),
            ("if" | "elif", None) => flag(rest),
            ("unless", _) => flag(rest).not(),
            _ => flag(text),
        }
    };
    match (kind, content.strip_prefix("else").map(str::trim_start)) {
        (Kind::HashEndif, _) => Directive::End,
        (Kind::HashIf, _) => Directive::If(test(content)),
        (_, Some("" | ":")) => Directive::Else,
        (_, rest) => Directive::ElseIf(test(rest.unwrap_or(content))),
    }
}

/// The path in a [`Kind::Include`], or in a comment that includes: `//#include "a"`, `//!include a`, `// @import a`.
pub(crate) fn included_path(kind: Kind, token: &str) -> Option<&str> {
    let directive = match kind {
        Kind::Include if token.starts_with('#') => &token[1..],
        Kind::Include => content(token),
        Kind::LineComment => token[2..].trim_start().strip_prefix(['#', '!', '@', ':'])?,
        _ => return None,
    };
    let mut operands =
        ["include", "import", ">"].into_iter().filter_map(|word| directive.trim_start().strip_prefix(word));
    let operand = operands.next()?.trim_start_matches([' ', '\t', '(']);
    let path = match operand.strip_prefix(['"', '\'', '<']) {
        Some(quoted) => quoted.split(['"', '\'', '>']).next()?,
        None => operand.split([' ', '\t', ';', ')']).next()?,
    };
    Some(path).filter(|path| !path.is_empty())
}
