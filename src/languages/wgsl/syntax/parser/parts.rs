//! Parses a large text on all cores, in parts that end where a declaration does.

use rowan::{GreenNode, NodeOrToken};

use super::super::node::Element;
use super::{Kind, Parser};
use crate::base::system::{InMemory, System};

/// A part is about this long, so that its tokens stay in the processor's cache.
const PART_BYTES: usize = 32 << 10;

pub(crate) fn parse(text: &str) -> GreenNode {
    parse_on_all_cores(&InMemory::default(), text)
}

pub(crate) fn parse_on_all_cores(system: &dyn System, text: &str) -> GreenNode {
    parse_in_parts(system, text, PART_BYTES)
}

pub(in crate::languages::wgsl::syntax) fn parse_in_parts(
    system: &dyn System,
    text: &str,
    part_bytes: usize,
) -> GreenNode {
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some(end) = end_of_part(rest, part_bytes) {
        parts.push(&rest[..end]);
        rest = &rest[end..];
    }
    if parts.is_empty() {
        return GreenNode::new(Kind::Root.raw(), parse_part(text));
    }
    parts.push(rest);
    let (mut children, mut start) = (Vec::new(), 0);
    let parsed = system.map(&parts, || (), |(), part| parse_part(part));
    let is_clean = |index: usize| {
        let mut trivia = parsed.get(index + 1).into_iter().flatten().map_while(NodeOrToken::as_token);
        let is_closed =
            parsed[index].last().and_then(NodeOrToken::as_node).is_some_and(|it| is_closed(Element::root(it)));
        is_closed && !trivia.any(|token| Kind::from_raw(token.kind()) == Kind::HashElse)
    };
    // The brace that ends a part may prove to lie in a comment or a block; from there on the text is parsed whole.
    let clean = (0..parts.len() - 1).take_while(|&index| is_clean(index)).count();
    let kept = if clean + 1 == parts.len() { parts.len() } else { clean };
    for (part, elements) in parts.iter().zip(parsed).take(kept) {
        start += part.len();
        children.extend(elements);
    }
    children.extend(parse_part(&text[start..]));
    GreenNode::new(Kind::Root.raw(), children)
}

/// Just after a `}` in the first column.
fn end_of_part(text: &str, part_bytes: usize) -> Option<usize> {
    let from = text.ceil_char_boundary(part_bytes);
    let end = from + text[from..].find("\n}")? + 2;
    (text.len() - end > part_bytes).then_some(end)
}

fn parse_part(text: &str) -> Vec<crate::base::syntax::Element> {
    let mut parser = Parser::new(text);
    parser.module();
    parser.tree.finish()
}

/// Whether a struct or a function ends with its own `}`, and holds nothing that reaches beyond it.
fn is_closed(declaration: Element<'_>) -> bool {
    let braces = if declaration.kind == Kind::Struct { Some(declaration) } else { declaration.child(Kind::Body) };
    let ends_in_brace = braces.and_then(|it| it.all_children().last()).is_some_and(|it| it.kind == Kind::CloseBrace);
    ends_in_brace && declaration.is_plain()
}
