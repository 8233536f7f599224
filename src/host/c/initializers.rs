//! Finds what fills a struct by position, which a new or moved member would shift.

use tree_sitter::Node;

use super::{children, parse};
use crate::base::text::{TextRange, range_of};

/// The first list in `text` that may fill one of the types `names`. With `keeps_order`, one that names each member
/// does not count.
pub fn first_positional(text: &str, names: &[&str], keeps_order: bool) -> Option<TextRange> {
    let tree = parse(text)?;
    let source = |node: Node<'_>| text.get(node.byte_range()).unwrap_or_default();
    let may_be_one = |ty: Node<'_>| {
        let mut words = source(ty).split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| names.contains(&word) || word == "auto" || word == "decltype")
    };
    // Each node with the type that it is declared as or returned as, where that is written.
    let mut pending = vec![(tree.root_node(), None::<Node<'_>>, None::<Node<'_>>)];
    while let Some((node, stated, result)) = pending.pop() {
        let (kind, inside, own_type) = (node.kind(), children(node), node.child_by_field_name("type"));
        let is_positional = match kind {
            "initializer_list" => {
                let is_harmless = |item: &Node<'_>| {
                    source(*item) == "0"
                        || item.kind() == "initializer_list" && item.named_child_count() == 0
                        || keeps_order && item.kind() == "initializer_pair"
                };
                !inside.iter().all(is_harmless) && stated.is_none_or(may_be_one)
            }
            // Since C++20, parentheses fill an aggregate too.
            "argument_list" => inside.len() > 1 && stated.is_some_and(|ty| names.contains(&source(ty))),
            // Its tokens are not parsed.
            "preproc_arg" => source(node).contains('{') && may_be_one(node),
            _ => false,
        };
        if is_positional {
            return Some(range_of(node.byte_range()));
        }
        let (stated, result) = match kind {
            "function_definition" => (None, own_type),
            "lambda_expression" => (None, None),
            "declaration" | "field_declaration" | "compound_literal_expression" | "new_expression" => {
                (own_type, result)
            }
            "call_expression" => (node.child_by_field_name("function"), result),
            "return_statement" => (result, result),
            "init_declarator" | "initializer_list" | "initializer_pair" => (stated, result),
            _ => (None, result),
        };
        pending.extend(inside.into_iter().rev().map(|child| (child, stated, result)));
    }
    None
}
