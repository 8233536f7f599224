//! What the readers that use tree-sitter share.

use tree_sitter::{Language, Node, Parser, Tree};

use crate::base::db::{File, Location};
use crate::base::text::range_of;

pub fn parse(language: impl Into<Language>, text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&language.into()).ok()?;
    parser.parse(text, None)
}

/// Without punctuation, keywords and comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

/// The node and all the named nodes in it, in the order of the text.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let (mut cursor, mut is_done) = (root.walk(), false);
    let all = std::iter::from_fn(move || {
        let node = (!is_done).then(|| cursor.node())?;
        if !cursor.goto_first_child() {
            while !is_done && !cursor.goto_next_sibling() {
                is_done = !cursor.goto_parent();
            }
        }
        Some(node)
    });
    all.filter(|node| node.is_named() || node.is_missing())
}

/// The first place where the parser had to recover.
pub fn first_error(root: Node<'_>) -> Option<Node<'_>> {
    root.has_error().then(|| descendants(root).find(|node| node.is_error() || node.is_missing()).unwrap_or(root))
}

pub fn locate(file: File, node: Node<'_>) -> Location {
    Location { file, range: range_of(node.byte_range()) }
}

/// An integer as JavaScript and C# write it.
pub fn integer(text: &str) -> Option<u64> {
    let digits = text.to_ascii_lowercase().replace('_', "");
    let digits = digits.trim_end_matches(['u', 'l']);
    match digits.split_at_checked(2) {
        Some(("0x", rest)) => u64::from_str_radix(rest, 16).ok(),
        Some(("0b", rest)) => u64::from_str_radix(rest, 2).ok(),
        _ => digits.parse().ok(),
    }
}
