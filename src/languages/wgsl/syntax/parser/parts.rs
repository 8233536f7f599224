//! Parses a large text on all cores, in parts that end where a declaration does.

use rowan::{GreenNode, NodeOrToken};

use super::super::node::Element;
use super::{Kind, Parser};
use crate::base::syntax::{self, PART_BYTES, Part};
use crate::base::system::{InMemory, System};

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
    GreenNode::new(Kind::Root.raw(), syntax::parse_in_parts(system, text, part_bytes, parse_part))
}

fn parse_part(text: &str) -> Part {
    let mut parser = Parser::new(text);
    parser.module();
    let children = parser.tree.finish();
    let mut trivia = children.iter().map_while(NodeOrToken::as_token);
    let starts_afresh = !trivia.any(|token| Kind::from_raw(token.kind()) == Kind::HashElse);
    let is_closed = children.last().and_then(NodeOrToken::as_node).is_some_and(|it| is_closed(Element::root(it)));
    Part { children, starts_afresh, is_closed }
}

/// Whether a struct or a function ends with its own `}`, and holds nothing that reaches beyond it.
fn is_closed(declaration: Element<'_>) -> bool {
    let braces = if declaration.kind == Kind::Struct { Some(declaration) } else { declaration.child(Kind::Body) };
    let ends_in_brace = braces.and_then(|it| it.all_children().last()).is_some_and(|it| it.kind == Kind::CloseBrace);
    ends_in_brace && declaration.is_plain()
}
