//! A lossless tree in two allocations, which is what the front end reads.
//!
//! The database stores rowan's trees, which can be patched. They cost an allocation for each node, though, so the
//! inside of a body gets one of these alone, and only while it is lowered.

use std::ops::Range;

use rowan::{GreenNodeData, NodeOrToken, TextRange, TextSize};

use super::kind::Kind;
use crate::base::syntax::{self, Builder};

#[derive(Clone, Copy)]
struct Entry {
    kind: Kind,
    is_token: bool,
    range: TextRange,
    /// Where its children lie among the entries.
    first_child: u32,
    children: u32,
}

pub(crate) struct FlatTree {
    text: String,
    /// Siblings lie side by side. The root is last.
    entries: Vec<Entry>,
}

impl FlatTree {
    /// The same tree as `green`, in which a folded body stays folded.
    pub(super) fn copy_of(green: &GreenNodeData) -> Self {
        fn copy(node: &GreenNodeData, text: &mut String, builder: &mut FlatBuilder) {
            let start = builder.mark();
            for child in node.children() {
                match child {
                    NodeOrToken::Node(child) => copy(child, text, builder),
                    NodeOrToken::Token(token) => {
                        text.push_str(token.text());
                        builder.token(Kind::from_raw(token.kind()), text.len() as u32);
                    }
                }
            }
            builder.close(start, Kind::from_raw(node.kind()));
        }
        let length = usize::from(green.text_len());
        let (mut text, mut builder) = (String::with_capacity(length), FlatBuilder::with_capacity(length));
        copy(green, &mut text, &mut builder);
        builder.finish(text)
    }

    pub(crate) fn root(&self) -> Element<'_> {
        self.element(&self.entries[self.entries.len() - 1])
    }

    #[inline]
    fn element<'a>(&'a self, entry: &'a Entry) -> Element<'a> {
        Element { kind: entry.kind, range: entry.range, entry, tree: self }
    }

    /// Whether it holds no error, conditional directive, gap or null.
    pub(super) fn is_plain(&self) -> bool {
        let is_odd = |kind: Kind| kind >= Kind::Skipped || kind.is_conditional() || kind.stands_for_text();
        !self.entries.iter().any(|entry| is_odd(entry.kind)) && !self.text.contains('\0')
    }

    /// The root's children, as the database stores them.
    pub(super) fn green_children(&self) -> Vec<syntax::Element> {
        fn add_children<'a>(node: Element<'a>, builder: &mut Builder<'a>) {
            for child in node.all_children() {
                if child.is_token() {
                    builder.token(child.kind.raw(), child.text());
                } else if let Some(token) = child.only_token() {
                    builder.leaf(child.kind.raw(), token.kind.raw(), token.text());
                } else {
                    let start = builder.mark();
                    add_children(child, builder);
                    builder.close(start, child.kind.raw());
                }
            }
        }
        let mut builder = Builder::for_text(&self.text);
        add_children(self.root(), &mut builder);
        builder.finish()
    }
}

/// Where a node starts.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

pub(super) struct FlatBuilder {
    entries: Vec<Entry>,
    /// The children of the nodes that are still open.
    open: Vec<Entry>,
    end: TextSize,
}

impl FlatBuilder {
    pub(super) fn with_capacity(entries: usize) -> Self {
        const USUALLY_OPEN: usize = 64;
        Self { entries: Vec::with_capacity(entries), open: Vec::with_capacity(USUALLY_OPEN), end: TextSize::new(0) }
    }

    /// Adds the token that reaches from the last one to the offset `end`.
    #[inline]
    pub(super) fn token(&mut self, kind: Kind, end: u32) {
        let range = TextRange::new(self.end, end.into());
        self.open.push(Entry { kind, is_token: true, range, first_child: 0, children: 0 });
        self.end = range.end();
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.open.len())
    }

    /// How many nodes and tokens stand side by side since `start`.
    pub(super) fn count_since(&self, start: Mark) -> usize {
        self.open.len() - start.0
    }

    pub(super) fn last_kind(&self) -> Option<Kind> {
        self.open.last().map(|entry| entry.kind)
    }

    /// Makes one node of all that was added since `start`.
    #[inline]
    pub(super) fn close(&mut self, start: Mark, kind: Kind) {
        let children = &self.open[start.0..];
        let range = TextRange::new(children.first().map_or(self.end, |first| first.range.start()), self.end);
        let first_child = self.entries.len() as u32;
        let node = Entry { kind, is_token: false, range, first_child, children: children.len() as u32 };
        self.entries.extend_from_slice(children);
        self.open.truncate(start.0);
        self.open.push(node);
    }

    /// The node that was closed last becomes the root.
    pub(super) fn finish(mut self, text: String) -> FlatTree {
        self.entries.extend(self.open.pop());
        FlatTree { text, entries: self.entries }
    }
}

/// A node or a token.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    pub kind: Kind,
    pub range: TextRange,
    entry: &'a Entry,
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
        self.entry.is_token
    }

    fn child_indices(self) -> Range<usize> {
        self.entry.first_child as usize..(self.entry.first_child + self.entry.children) as usize
    }

    /// Trivia included.
    #[inline]
    pub(crate) fn all_children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.tree.entries[self.child_indices()].iter().map(move |entry| self.tree.element(entry))
    }

    #[inline]
    pub(crate) fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.all_children().filter(|child| !child.kind.is_trivia())
    }

    #[inline]
    pub(crate) fn child(self, kind: Kind) -> Option<Self> {
        self.all_children().find(|child| child.kind == kind)
    }

    #[inline]
    pub(crate) fn children_of(self, kind: Kind) -> impl Iterator<Item = Self> {
        self.all_children().filter(move |child| child.kind == kind)
    }

    #[inline]
    pub(crate) fn expressions(self) -> impl Iterator<Item = Self> {
        self.all_children().filter(|child| child.kind.is_expression())
    }

    /// The expression that comes straight after the token `marker`.
    pub(crate) fn expression_after(self, marker: Kind) -> Option<Self> {
        self.children().skip_while(|child| child.kind != marker).nth(1).filter(|child| child.kind.is_expression())
    }

    /// The token of a node that holds nothing else.
    #[inline]
    pub(super) fn only_token(self) -> Option<Self> {
        self.all_children().next().filter(|first| self.entry.children == 1 && first.is_token())
    }

    /// Visits every token below in order, trivia included.
    pub(crate) fn each_token(self, visit: &mut dyn FnMut(Self)) {
        for child in self.all_children() {
            if child.is_token() { visit(child) } else { child.each_token(visit) }
        }
    }

    pub(crate) fn end(self) -> TextRange {
        TextRange::empty(self.range.end())
    }
}
