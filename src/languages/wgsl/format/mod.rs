//! The formatter. It changes only the blanks between tokens.
//!
//! Each declaration, member and statement gets a line of its own. Inside one the author's line breaks stay, since a
//! matrix or a long formula is often laid out to be read.

mod printer;
mod spacing;
#[cfg(test)]
mod tests;

use super::module::syntax_error;
use super::parts::is_template;
use super::syntax::{Element, Kind, parse};
use crate::base::db::{Db, File};

/// A token or a comment, with what the layout needs to know of its place.
#[derive(Clone, Copy)]
struct Word<'a> {
    kind: Kind,
    text: &'a str,
    parent: Kind,
    /// It is the first token of a declaration, a struct's member, a statement or a case.
    starts_unit: bool,
    ends_attribute: bool,
    /// It starts an `@elif` or an `@else`.
    continues_guard: bool,
    /// What stood before it.
    blanks: &'a str,
}

pub(super) fn format(db: &dyn Db, file: File, indent: &str) -> Result<String, String> {
    if is_template(file.text(db)) {
        return Err("it is a template, whose blanks may matter".into());
    }
    if let Some(place) = syntax_error(db, file).and_then(|span| span.locate(db)) {
        return Err(format!("it has a syntax error on line {}", file.source(db).line_of(place.range.start()) + 1));
    }
    let tree = parse(file.text(db));
    let before = words(tree.root());
    let text = printer::print(&before, indent);
    if text == file.text(db) {
        return Ok(text);
    }
    let tree = parse(&text);
    let after = words(tree.root());
    let same = |(a, b): (&Word<'_>, &Word<'_>)| {
        let keeps_place = a.kind.is_trivia() || a.parent == b.parent;
        let keeps_text = a.text == b.text || a.text.split_whitespace().eq(b.text.split_whitespace());
        keeps_place && keeps_text && a.kind == b.kind
    };
    if before.len() != after.len() || !before.iter().zip(&after).all(same) {
        return Err("its meaning depends on its blanks".into());
    }
    Ok(text)
}

fn words(root: Element<'_>) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    collect(root, &mut words);
    words
}

fn collect<'a>(node: Element<'a>, words: &mut Vec<Word<'a>>) {
    let mut blanks = "";
    for child in node.all_children() {
        let first = words.len();
        if child.kind == Kind::Whitespace {
            blanks = child.text();
            continue;
        } else if child.is_token() {
            let (kind, text, parent) = (child.kind, child.text(), node.kind);
            words.push(Word {
                kind,
                text,
                parent,
                starts_unit: false,
                ends_attribute: false,
                continues_guard: false,
                blanks,
            });
        } else {
            collect(child, words);
        }
        let is_unit = match node.kind {
            Kind::Root => child.kind.is_piece(),
            Kind::Struct => child.kind == Kind::Field,
            Kind::Block | Kind::Body => child.kind.is_statement(),
            _ => false,
        };
        let continues_guard = words.get(first + 1).is_some_and(|name| matches!(name.text, "elif" | "else"));
        if let Some(word) = words.get_mut(first) {
            word.blanks = std::mem::take(&mut blanks);
            word.starts_unit |= is_unit;
            word.continues_guard |= child.kind == Kind::Attribute && continues_guard;
        }
        if let Some(last) = words.last_mut().filter(|_| child.kind == Kind::Attribute) {
            last.ends_attribute = true;
        }
    }
}

impl Word<'_> {
    /// Such a directive ends with its line, and may hold any token.
    fn is_in_directive(&self) -> bool {
        matches!(self.parent, Kind::Define | Kind::ModulePath | Kind::Skipped)
    }

    fn is_block_brace(&self) -> bool {
        let is_brace = matches!(self.kind, Kind::OpenBrace | Kind::CloseBrace);
        is_brace && self.parent != Kind::ImportList && !self.is_in_directive()
    }

    fn opens(&self) -> bool {
        matches!(self.kind, Kind::OpenBrace | Kind::OpenParen | Kind::OpenBracket | Kind::TemplateOpen)
            && !self.is_in_directive()
    }

    fn closes(&self) -> bool {
        matches!(self.kind, Kind::CloseBrace | Kind::CloseParen | Kind::CloseBracket | Kind::TemplateClose)
            && !self.is_in_directive()
    }

    /// How many line breaks stood before it.
    fn breaks(&self) -> usize {
        self.blanks.matches(super::syntax::is_line_break).count() - self.blanks.matches("\r\n").count()
    }
}
