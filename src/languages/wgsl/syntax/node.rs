//! A lossless tree as a row of tokens and a row of nodes, which is what the front end reads.
//!
//! The database stores rowan's trees, which can be patched. They cost an allocation for each node, though, so what is
//! folded there gets one of these alone, and only while it is lowered.

use rowan::{TextRange, TextSize};

use super::kind::Kind;
use super::lexer::Token;
use crate::base::syntax::{self, Builder};

/// Stands for the index of a node where there is none.
const NO_NODE: u32 = u32::MAX;

struct Node {
    kind: Kind,
    range: TextRange,
    first_token: u32,
    end_token: u32,
    first_child: u32,
    next_sibling: u32,
}

pub(crate) struct FlatTree {
    text: String,
    /// What lies between them is blank.
    tokens: Vec<Token>,
    /// The root is last.
    nodes: Vec<Node>,
}

impl FlatTree {
    pub(crate) fn root(&self) -> Element<'_> {
        self.node(self.nodes.len() as u32 - 1)
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// For one that is kept.
    pub(super) fn shrunk(mut self) -> Self {
        self.text.shrink_to_fit();
        self.tokens.shrink_to_fit();
        self.nodes.shrink_to_fit();
        self
    }

    #[inline]
    fn node(&self, index: u32) -> Element<'_> {
        let Node { kind, range, .. } = self.nodes[index as usize];
        Element { kind, range, node: index, tree: self }
    }

    #[inline]
    fn token(&self, index: u32) -> Element<'_> {
        let Token { kind, range, .. } = self.tokens[index as usize];
        Element { kind, range, node: NO_NODE, tree: self }
    }

    /// Whether it holds no error, conditional directive, gap or null.
    pub(super) fn is_plain(&self) -> bool {
        let is_odd = |token: &Token| token.kind.is_conditional() || token.kind.stands_for_text();
        let has_error = self.nodes.iter().any(|node| node.kind >= Kind::Skipped);
        !has_error && !self.tokens.iter().any(is_odd) && memchr::memchr(0, self.text.as_bytes()).is_none()
    }

    /// The root's children, as the database stores them.
    pub(super) fn green_children(&self) -> Vec<syntax::Element> {
        let mut builder = Builder::with_slots(self.tokens.len() / 4);
        self.root().add_children(self.is_plain(), &mut builder);
        builder.finish()
    }
}

/// Where a node starts.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    offset: TextSize,
    token: u32,
    last_orphan: u32,
}

/// Makes nodes of a row of tokens, from left to right.
#[derive(Default)]
pub(super) struct FlatBuilder {
    pub tokens: Vec<Token>,
    /// The tokens before this one are in the tree, and the text up to this offset.
    pub taken: usize,
    offset: TextSize,
    /// Those that have no parent yet are siblings, and the first node is only there to come before them.
    nodes: Vec<Node>,
    last_orphan: u32,
}

impl FlatBuilder {
    pub(super) fn new(tokens: Vec<Token>) -> Self {
        let mut nodes = Vec::with_capacity(tokens.capacity());
        let range = TextRange::default();
        nodes.push(Node {
            kind: Kind::Root,
            range,
            first_token: 0,
            end_token: 0,
            first_child: NO_NODE,
            next_sibling: NO_NODE,
        });
        Self { tokens, nodes, ..Self::default() }
    }

    /// Takes all before the token at `index`, blanks included.
    #[inline]
    pub(super) fn take_before(&mut self, index: usize) {
        (self.taken, self.offset) = (index, self.tokens[index].range.start());
    }

    #[inline]
    pub(super) fn take_through(&mut self, index: usize) {
        (self.taken, self.offset) = (index + 1, self.tokens[index].range.end());
    }

    /// Adds a token after all others, and takes it.
    #[inline]
    pub(super) fn add_token(&mut self, kind: Kind, length: TextSize) {
        let range = TextRange::at(self.offset, length);
        if kind != Kind::Whitespace {
            self.tokens.push(Token { kind, range, starts_line: false });
        }
        (self.taken, self.offset) = (self.tokens.len(), range.end());
    }

    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark { offset: self.offset, token: self.taken as u32, last_orphan: self.last_orphan }
    }

    /// Whether all that was closed since `start` lies in one node.
    pub(super) fn has_one_node_since(&self, start: Mark) -> bool {
        self.nodes[start.last_orphan as usize].next_sibling == self.last_orphan
    }

    pub(super) fn last_closed(&self) -> Option<Kind> {
        self.nodes.last().map(|node| node.kind)
    }

    /// Makes one node of all that was added since `start`.
    #[inline]
    pub(super) fn close(&mut self, start: Mark, kind: Kind) {
        self.last_orphan = self.nodes.len() as u32;
        let first_child = std::mem::replace(&mut self.nodes[start.last_orphan as usize].next_sibling, self.last_orphan);
        let (range, first_token, end_token) =
            (TextRange::new(start.offset, self.offset), start.token, self.taken as u32);
        self.nodes.push(Node { kind, range, first_token, end_token, first_child, next_sibling: NO_NODE });
    }

    /// The node that was closed last becomes the root.
    pub(super) fn finish(self, text: String) -> FlatTree {
        FlatTree { text, tokens: self.tokens, nodes: self.nodes }
    }
}

/// A node or a token.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    pub kind: Kind,
    pub range: TextRange,
    node: u32,
    tree: &'a FlatTree,
}

impl<'a> Element<'a> {
    /// A token's text; empty for a node.
    #[inline]
    pub(crate) fn text(self) -> &'a str {
        if self.is_token() { &self.tree.text[self.range] } else { "" }
    }

    #[inline]
    pub(crate) fn is_token(self) -> bool {
        self.node == NO_NODE
    }

    /// Comments and directives included, but no blanks.
    #[inline]
    fn solid_children(self) -> Children<'a> {
        let (token, end_token, node) = match self.tree.nodes.get(self.node as usize) {
            Some(node) => (node.first_token, node.end_token, node.first_child),
            None => (0, 0, NO_NODE),
        };
        Children { tree: self.tree, token, end_token, node }
    }

    /// Trivia included.
    pub(crate) fn all_children(self) -> impl Iterator<Item = Self> {
        let mut solid = self.solid_children().filter(|child| child.kind != Kind::Whitespace).peekable();
        let mut reached = if self.is_token() { self.range.end() } else { self.range.start() };
        std::iter::from_fn(move || {
            let blanks = TextRange::new(reached, solid.peek().map_or(self.range.end(), |next| next.range.start()));
            let child = match blanks.is_empty() {
                true => solid.next()?,
                false => Self { kind: Kind::Whitespace, range: blanks, node: NO_NODE, tree: self.tree },
            };
            reached = child.range.end();
            Some(child)
        })
    }

    #[inline]
    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        self.solid_children().filter(|child| !child.kind.is_trivia())
    }

    /// The children that are no tokens.
    #[inline]
    pub(crate) fn nodes(self) -> impl Iterator<Item = Self> {
        let (tree, mut next) = (self.tree, self.solid_children().node);
        std::iter::from_fn(move || {
            let following = tree.nodes.get(next as usize)?.next_sibling;
            Some(tree.node(std::mem::replace(&mut next, following)))
        })
    }

    #[inline]
    pub(crate) fn child(self, kind: Kind) -> Option<Self> {
        let fits = |child: &Self| child.kind == kind;
        if kind.is_inner_node() { self.nodes().find(fits) } else { self.solid_children().find(fits) }
    }

    #[inline]
    pub(crate) fn nodes_of(self, kind: Kind) -> impl Iterator<Item = Self> {
        self.nodes().filter(move |child| child.kind == kind)
    }

    pub(crate) fn tokens_of(self, kind: Kind) -> impl Iterator<Item = Self> {
        self.solid_children().filter(move |child| child.kind == kind)
    }

    #[inline]
    pub(crate) fn expressions(self) -> impl Iterator<Item = Self> {
        self.nodes().filter(|child| child.kind.is_expression())
    }

    /// Those before any other child.
    #[inline]
    pub(crate) fn leading_attributes(self) -> impl Iterator<Item = Self> {
        let has_any = self.nodes().next().is_some_and(|first| first.kind == Kind::Attribute);
        self.children().take_while(move |child| has_any && child.kind == Kind::Attribute)
    }

    /// The expression that comes straight after the token `marker`.
    pub(crate) fn expression_after(self, marker: Kind) -> Option<Self> {
        self.children().skip_while(|child| child.kind != marker).nth(1).filter(|child| child.kind.is_expression())
    }

    /// The token of a node that holds nothing else.
    #[inline]
    pub(super) fn only_token(self) -> Option<Self> {
        let Children { tree, token, end_token, node } = self.solid_children();
        (node == NO_NODE && end_token == token + 1).then(|| tree.token(token)).filter(|it| it.range == self.range)
    }

    /// The tokens at any depth below that lie in `range`, comments and directives included.
    pub(crate) fn tokens_in(self, range: TextRange) -> impl Iterator<Item = Self> {
        let Children { tree, token, end_token, .. } = self.solid_children();
        let first = tree.tokens.partition_point(|token| token.range.start() < range.start()) as u32;
        (first.max(token)..end_token).map(|index| tree.token(index)).take_while(move |it| it.range.end() <= range.end())
    }

    pub(crate) fn end(self) -> TextRange {
        TextRange::empty(self.range.end())
    }

    /// In a tree that `is_plain`, an attribute or a type is parsed alike wherever it stands, so equal ones are shared.
    fn add_children(self, is_plain: bool, builder: &mut Builder<'a>) {
        for child in self.all_children() {
            let add_node = |builder: &mut Builder<'a>| {
                let start = builder.mark();
                child.add_children(is_plain, builder);
                builder.close(start, child.kind.raw());
            };
            match child.kind {
                _ if child.is_token() => builder.token(child.kind.raw(), child.text()),
                Kind::Attribute | Kind::ResultType | Kind::Template | Kind::Path | Kind::Literal if is_plain => {
                    builder.shared(child.kind.raw(), &self.tree.text[child.range], add_node);
                }
                _ => add_node(builder),
            }
        }
    }
}

struct Children<'a> {
    tree: &'a FlatTree,
    /// The first token of the next child.
    token: u32,
    end_token: u32,
    /// The next child that is a node.
    node: u32,
}

impl<'a> Iterator for Children<'a> {
    type Item = Element<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Element<'a>> {
        if let Some(node) = self.tree.nodes.get(self.node as usize).filter(|node| node.first_token == self.token) {
            self.token = node.end_token;
            return Some(self.tree.node(std::mem::replace(&mut self.node, node.next_sibling)));
        }
        let token = (self.token < self.end_token).then(|| self.tree.token(self.token))?;
        self.token += 1;
        Some(token)
    }
}
