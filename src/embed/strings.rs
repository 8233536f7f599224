//! Finds the strings of a host file that are shaders.
//!
//! Only the places where the text has a sign of one are looked at, so most files are never parsed.

use std::ops::Range;

use tree_sitter::Node;

use super::MAX_REGIONS;
use super::classify::{self, Carrier, Setting};
use super::composition::Piece;
use super::literals::{Program, children, declared, is_string};
use super::syntax::{Parsed, Syntax};
use crate::base::config::Language;
use crate::base::db::Region;

const SIGNS: [&str; 4] = ["void main", "@vertex", "@fragment", "@compute"];
const TAGS: [(&str, Language); 4] =
    [("wgsl", Language::Wgsl), ("WGSL", Language::Wgsl), ("glsl", Language::Glsl), ("GLSL", Language::Glsl)];
/// A bundle is so large, and its lines are so long on average.
const BUNDLE_BYTES: usize = 200_000;
const BUNDLE_LINE_BYTES: usize = 500;

fn places_of<'a>(text: &'a str, within: Range<usize>, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    memchr::memmem::find_iter(&text.as_bytes()[within.clone()], word.as_bytes()).map(move |at| at + within.start)
}

/// Each tag, with the offset of the string that follows it: ``wgsl`…` `` or `/* glsl */ "…"`.
fn tags(text: &str, within: Range<usize>) -> Vec<(usize, Language)> {
    let after = |at: usize, language| {
        let (before, rest) = (&text[..at], &text[at + "wgsl".len()..within.end]);
        let is_function =
            rest.starts_with('`') && !before.ends_with(|it: char| it.is_alphanumeric() || "_.`".contains(it));
        let commented = rest.trim_start().strip_prefix("*/").filter(|_| before.trim_end().ends_with("/*"));
        let string = if is_function { rest } else { commented?.trim_start() };
        Some((within.end - string.len(), language))
    };
    TAGS.iter()
        .flat_map(|&(tag, language)| places_of(text, within.clone(), tag).filter_map(move |at| after(at, language)))
        .collect()
}

fn has_sign(text: &str, within: Range<usize>) -> bool {
    SIGNS.iter().any(|sign| places_of(text, within.clone(), sign).next().is_some()) || !tags(text, within).is_empty()
}

pub fn regions(syntax: Syntax, text: &str, parsed: &mut Option<Parsed>) -> Vec<Region> {
    let is_bundle = text.len() > BUNDLE_BYTES
        && text.len() > BUNDLE_LINE_BYTES * memchr::memchr_iter(b'\n', text.as_bytes()).count();
    if is_bundle || !has_sign(text, 0..text.len()) {
        return Vec::new();
    }
    *parsed = syntax.parse(text, parsed.take());
    let Some(root) = parsed.as_ref().map(|parsed| parsed.tree.root_node()) else { return Vec::new() };
    let carrier = Carrier::of(text);
    let mut found = if syntax == Syntax::Html {
        in_page(text, root, carrier)
    } else {
        in_program(&Program::new(syntax, text, root), carrier)
    };
    found.truncate(MAX_REGIONS);
    found
}

fn in_page(text: &str, root: Node<'_>, carrier: Carrier) -> Vec<Region> {
    let elements = places_of(text, 0..text.len(), "<script")
        .filter_map(|at| root.descendant_for_byte_range(at, at + 1)?.parent()?.parent());
    let mut found = Vec::new();
    for element in elements.filter(|element| element.kind() == "script_element") {
        let [tag, content, ..] = children(element)[..] else { continue };
        if !has_sign(text, content.byte_range()) {
            continue;
        }
        let label = &text[tag.byte_range()];
        let is_code = !label.contains("type=")
            || ["module", "javascript\"", "javascript'", "typescript"].iter().any(|it| label.contains(it))
                && !label.contains("not-");
        if is_code {
            let mut parser = Syntax::JavaScript.parser();
            let tree = parser.set_included_ranges(&[content.range()]).ok().and_then(|()| parser.parse(text, None));
            found.extend(
                tree.iter()
                    .flat_map(|tree| in_program(&Program::new(Syntax::JavaScript, text, tree.root_node()), carrier)),
            );
        } else {
            let setting = Setting { label, tag: None, may_be_joined: false, carrier, is_chunk: false };
            found.extend(classify::shader(text, vec![Piece::Verbatim(content.byte_range())], &setting));
        }
    }
    found
}

fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), Node::parent)
}

/// The whole expression that a literal is an operand of.
fn whole_of<'a>(program: &Program<'a>, literal: Node<'a>) -> Node<'a> {
    let joins = |node: &Node<'a>| program.joined(*node).is_some() || program.separator_of(*node).is_some();
    ancestors(literal).skip(1).take_while(joins).last().unwrap_or(literal)
}

/// The name that a value is given, as a variable, a key or an argument.
fn label_of<'a>(program: &Program<'a>, value: Node<'a>) -> &'a str {
    let before = program.text[..value.start_byte()].trim_end();
    let line = before.rsplit('\n').next().unwrap_or_default();
    let start = line.rfind([',', ';', '{', '(']).map_or(0, |at| at + 1);
    &line[line.floor_char_boundary(line.len().saturating_sub(120)).max(start)..]
}

/// Whether the host hands the string to other code, or edits it, before a compiler sees it.
fn may_be_joined<'a>(program: &Program<'a>, value: Node<'a>) -> bool {
    let is_edited =
        |node: Node<'_>| [".replace", " +", "+"].iter().any(|sign| program.text[node.end_byte()..].starts_with(sign));
    let is_operand = |node: Node<'a>| {
        node.parent().is_some_and(|it| {
            program.joined(it).is_some() || it.kind() == "template_substitution" || it.kind().starts_with("augmented")
        })
    };
    let declaration = ancestors(value).take(3).find_map(declared);
    let name = declaration.map(|(name, _)| program.source(name)).filter(|name| !name.is_empty());
    let is_exported = ancestors(value).take(5).any(|node| node.kind() == "export_statement");
    // A base class reads the attributes of a Python class that derives from it.
    let derives =
        |node: Node<'_>| node.kind() == "class_definition" && node.child_by_field_name("superclasses").is_some();
    let is_inherited = ancestors(value).take(5).any(derives);
    is_exported
        || is_inherited
        || is_edited(value)
        || is_operand(value)
        || name.is_some_and(|name| program.uses_of(name).any(|it| is_edited(it) || is_operand(it)))
}

fn in_program(program: &Program<'_>, carrier: Carrier) -> Vec<Region> {
    let within = program.root.byte_range();
    let signs = SIGNS.iter().flat_map(|sign| places_of(program.text, within.clone(), sign)).map(|at| (at, None));
    let mut places: Vec<_> =
        tags(program.text, within.clone()).into_iter().map(|(at, tag)| (at, Some(tag))).chain(signs).collect();
    places.sort_by_key(|(at, _)| *at);

    let (mut found, mut done) = (Vec::new(), 0);
    for (at, tag) in places {
        let leaf =
            program.root.descendant_for_byte_range(at, at + 1).filter(|_| at >= done && found.len() < MAX_REGIONS);
        let Some(literal) = leaf.and_then(|leaf| ancestors(leaf).take(2).find(|node| is_string(*node))) else {
            continue;
        };
        let value = whole_of(program, literal);
        done = value.end_byte();
        // Python's documentation stands alone, and a tag must stand before its string.
        if value.parent().is_some_and(|it| it.kind() == "expression_statement")
            || tag.is_some() && literal.start_byte() != at
        {
            continue;
        }
        let has_tag_function = value.parent().is_some_and(|it| it.kind() == "call_expression");
        let is_replacement = |arguments: Node<'_>| program.text[..arguments.start_byte()].ends_with(".replace");
        let is_chunk = value.parent().is_some_and(|it| it.kind() == "export_statement" || is_replacement(it));
        let may_be_joined = is_chunk || has_tag_function || may_be_joined(program, value);
        let setting = Setting { label: label_of(program, value), tag, may_be_joined, carrier, is_chunk };
        found.extend(classify::shader(program.text, program.value(value), &setting));
    }
    found
}
