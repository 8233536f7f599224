//! Parses a large text on all cores, in parts that end where a declaration does.

use rowan::{GreenNode, GreenNodeData, NodeOrToken};

use super::super::lexer::tokenize_folded;
use super::{Kind, Parser, unfolded};
use crate::base::syntax::{self, Part};
use crate::base::system::System;

/// The tree that the database stores, with its bodies folded.
pub(in crate::languages::wgsl::syntax) fn parse_in_parts(
    system: &dyn System,
    text: &str,
    part_bytes: usize,
) -> GreenNode {
    GreenNode::new(Kind::Root.raw(), syntax::parse_in_parts(system, text, part_bytes, parse_part))
}

fn parse_part(text: &str) -> Part {
    let children = Parser::new(text, tokenize_folded(text)).file().green_children();
    let mut trivia = children.iter().map_while(NodeOrToken::as_token);
    let starts_afresh = !trivia.any(|token| Kind::from_raw(token.kind()) == Kind::HashElse);
    let is_closed = children.last().and_then(NodeOrToken::as_node).is_some_and(|it| is_closed(it));
    Part { children, starts_afresh, is_closed }
}

/// Whether a struct or a function ends with its own `}`, and holds nothing that reaches beyond it.
fn is_closed(stored: &GreenNodeData) -> bool {
    let tree = unfolded(stored);
    let declaration = tree.root();
    let braces = if declaration.kind == Kind::Struct { Some(declaration) } else { declaration.child(Kind::Body) };
    let last = braces.and_then(|it| it.all_children().last());
    last.is_some_and(|it| it.kind == Kind::CloseBrace) && tree.is_plain()
}
