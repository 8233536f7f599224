//! A text as units with blanks between them. Formatting may change the blanks, and nothing else.

use rowan::{GreenNodeData, NodeOrToken};

use super::{Grammar, TokenClass, children_at};
use crate::base::text::{TextRange, TextSize};

/// Each token, comment and whole directive of `text`, whose tree is `root`.
pub fn units(grammar: &dyn Grammar, root: &GreenNodeData, text: &str) -> Vec<TextRange> {
    let mut found = Vec::new();
    collect(grammar, root, TextSize::new(0), &mut found);
    for unit in &mut found {
        // Blanks at the end of a comment or a directive are no part of it, unless they keep a backslash from joining lines.
        let trimmed = text[*unit].trim_end();
        if !trimmed.ends_with('\\') {
            *unit = TextRange::at(unit.start(), TextSize::of(trimmed));
        }
    }
    found.retain(|unit| !unit.is_empty());
    found
}

fn collect(grammar: &dyn Grammar, node: &GreenNodeData, start: TextSize, found: &mut Vec<TextRange>) {
    let is_solid = |kind| grammar.token_class(kind) != Some(TokenClass::Whitespace);
    for (child, range) in children_at(node, start) {
        match child {
            NodeOrToken::Node(inner) if !grammar.is_directive(inner.kind()) => {
                collect(grammar, inner, range.start(), found);
            }
            NodeOrToken::Token(token) if let Some(inside) = grammar.tokens_inside(token) => {
                found.extend(inside.iter().filter(|(kind, _)| is_solid(*kind)).map(|(_, it)| it + range.start()));
            }
            _ => found.extend(is_solid(child.kind()).then_some(range)),
        }
    }
}

/// What stands before each unit, and after the last.
pub fn gaps(units: &[TextRange], text: &str) -> Vec<TextRange> {
    let starts = std::iter::once(TextSize::new(0)).chain(units.iter().map(|unit| unit.end()));
    let ends = units.iter().map(|unit| unit.start()).chain([TextSize::of(text)]);
    starts.zip(ends).map(|(start, end)| TextRange::new(start, end)).collect()
}

/// The blanks that `guide` has before each of `units`, and after the last. Those that it has put inside a unit are
/// passed over. `None` if it differs from the units in more than blanks.
pub fn blanks_in<'a, 'u>(guide: &'a str, units: impl IntoIterator<Item = &'u str>) -> Option<Vec<&'a str>> {
    // A formatter moves the backslashes that join a directive's lines.
    let is_blank = |character: char| character.is_whitespace() || character == '\\';
    let (mut rest, mut blanks) = (guide, Vec::new());
    for unit in units {
        let after_blanks = rest.trim_start();
        blanks.push(&rest[..rest.len() - after_blanks.len()]);
        rest = after_blanks;
        if let Some(after) = rest.strip_prefix(unit).filter(|_| !unit.ends_with(is_blank)) {
            rest = after;
            continue;
        }
        for solid in unit.split(is_blank).flat_map(str::chars) {
            rest = rest.trim_start_matches(is_blank).strip_prefix(solid)?;
        }
        if unit.trim_end().ends_with('\\') {
            rest = rest.trim_start_matches([' ', '\t']).trim_start_matches('\\');
        }
    }
    blanks.push(rest);
    rest.trim().is_empty().then_some(blanks)
}
