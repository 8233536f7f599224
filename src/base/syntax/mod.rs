//! What every language's lossless tree has in common, and how an edit patches it.

pub mod blanks;
mod builder;
mod parts;
#[cfg(test)]
pub mod property;
mod reparse;

pub use builder::Builder;
pub use parts::{PART_BYTES, Part, parse_in_parts};
pub use reparse::reparse;
use rowan::{GreenNode, GreenNodeData, GreenToken, GreenTokenData, NodeOrToken, SyntaxKind};

use crate::base::system::{InMemory, System};
use crate::base::text::{TextRange, TextSize};

pub type Element = NodeOrToken<GreenNode, GreenToken>;
pub type ElementRef<'a> = NodeOrToken<&'a GreenNodeData, &'a GreenTokenData>;

/// A language's syntax. Errors are part of the tree, so equal trees have equal errors.
pub trait Grammar: Sync {
    /// A tree of limited depth that prints as `text`, whatever that holds.
    ///
    /// How a child of the root parses may depend on its own text and on the next node's, and on nothing else.
    fn parse_on_all_cores(&self, system: &dyn System, text: &str) -> GreenNode;

    /// The same tree, made on this thread.
    fn parse(&self, text: &str) -> GreenNode {
        self.parse_on_all_cores(&InMemory::default(), text)
    }

    /// Parses `text` as one node of `kind` that lies `depth` nodes below the root, if `parse` is sure to do the same
    /// in place. The edit left the node's first and last byte alone.
    fn reparse(&self, kind: SyntaxKind, text: &str, depth: usize) -> Option<GreenNode>;

    /// Whether a reparse may start or end with the child of the root at this offset.
    fn is_boundary(&self, _text: &str, _offset: usize) -> bool {
        true
    }

    /// If the grammar has folded many tokens into this one, to parse them later: those, with ranges from its start.
    fn tokens_inside(&self, _token: &GreenTokenData) -> Option<Vec<(SyntaxKind, TextRange)>> {
        None
    }

    /// If a child of the node may be such a token: the node with nothing folded.
    fn unfold(&self, _node: &GreenNodeData) -> Option<GreenNode> {
        None
    }

    /// Whether a token that changes from `old` to `new` stays one token of `kind`, and leaves the tree's shape alone.
    fn keeps_kind(&self, kind: SyntaxKind, old: &str, new: &str) -> bool;

    /// Whether nodes of this kind are inputs of their own: declarations and bodies.
    fn is_piece(&self, kind: SyntaxKind) -> bool;

    /// Whether a piece can lie below a node of this kind.
    fn holds_pieces(&self, kind: SyntaxKind) -> bool;

    /// Whether such a piece is a body: it holds no other piece, and most typing happens in it.
    fn is_body(&self, kind: SyntaxKind) -> bool;

    /// Whether a node of this kind is a directive, in which blanks and line breaks have a meaning.
    fn is_directive(&self, kind: SyntaxKind) -> bool;

    /// How a token is highlighted, unless it is a name or punctuation.
    fn token_class(&self, kind: SyntaxKind) -> Option<TokenClass>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    Whitespace,
    Comment,
    Keyword,
    Number,
    String,
}

/// The children of `node` with their ranges, given that it starts at `start`.
pub fn children_at(node: &GreenNodeData, start: TextSize) -> impl Iterator<Item = (ElementRef<'_>, TextRange)> {
    node.children().scan(start, |at, child| {
        let range = TextRange::at(*at, child.text_len());
        *at = range.end();
        Some((child, range))
    })
}

/// Visits in order the tokens of `node` that touch `within`.
pub fn visit_tokens<'a>(
    node: &'a GreenNodeData,
    start: TextSize,
    within: TextRange,
    visit: &mut dyn FnMut(&'a GreenTokenData, TextRange),
) {
    let children = children_at(node, start).skip_while(|(_, range)| range.end() < within.start());
    for (child, range) in children.take_while(|(_, range)| range.start() <= within.end()) {
        match child {
            NodeOrToken::Node(child) => visit_tokens(child, range.start(), within, visit),
            NodeOrToken::Token(token) => visit(token, range),
        }
    }
}

/// The same for a whole file, with those inside [folded tokens](Grammar::tokens_inside).
pub fn visit_unfolded_tokens(
    grammar: &dyn Grammar,
    root: &GreenNodeData,
    within: TextRange,
    visit: &mut dyn FnMut(SyntaxKind, TextRange),
) {
    visit_tokens(root, TextSize::new(0), within, &mut |token, range| {
        let Some(inside) = grammar.tokens_inside(token) else { return visit(token.kind(), range) };
        let placed = inside.into_iter().map(|(kind, inner)| (kind, inner + range.start()));
        placed.filter(|(_, range)| range.intersect(within).is_some()).for_each(|(kind, range)| visit(kind, range));
    });
}

/// Whether the two are one allocation, which `==` would walk if they are not.
pub fn is_shared(a: ElementRef<'_>, b: ElementRef<'_>) -> bool {
    match (a, b) {
        (NodeOrToken::Node(a), NodeOrToken::Node(b)) => std::ptr::eq(a, b),
        (NodeOrToken::Token(a), NodeOrToken::Token(b)) => std::ptr::eq(a, b),
        _ => false,
    }
}

/// As `==`, which would also walk the nodes that the two share.
pub fn is_equal(a: &GreenNodeData, b: &GreenNodeData) -> bool {
    let are_equal = |(a, b): (ElementRef<'_>, ElementRef<'_>)| match (a, b) {
        (NodeOrToken::Node(a), NodeOrToken::Node(b)) => is_equal(a, b),
        _ => is_shared(a, b) || a == b,
    };
    let outline = |node: &GreenNodeData| (node.kind(), node.text_len(), node.children().len());
    std::ptr::eq(a, b) || outline(a) == outline(b) && a.children().zip(b.children()).all(are_equal)
}

/// How many elements two lists share at their start, and how many more at their end.
pub fn common_ends<A, B>(old: &[A], new: &[B], same: impl Fn(&A, &B) -> bool) -> (usize, usize) {
    let front = old.iter().zip(new).take_while(|(a, b)| same(a, b)).count();
    let back = old[front..].iter().rev().zip(new[front..].iter().rev()).take_while(|(a, b)| same(a, b)).count();
    (front, back)
}
