//! A walk over green nodes that knows offsets. It allocates nothing, unlike one over rowan's red nodes.

use rowan::{GreenNodeData, NodeOrToken, TextRange, TextSize};

use super::kind::Kind;

/// A node or a token.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    pub kind: Kind,
    pub range: TextRange,
    content: NodeOrToken<&'a GreenNodeData, &'a str>,
}

impl<'a> Element<'a> {
    pub(crate) fn root(green: &'a GreenNodeData) -> Self {
        let range = TextRange::up_to(green.text_len());
        Self { kind: Kind::from_raw(green.kind()), range, content: NodeOrToken::Node(green) }
    }

    /// A token's text; empty for a node.
    pub(crate) fn text(self) -> &'a str {
        self.content.into_token().unwrap_or_default()
    }

    pub(crate) fn is_token(self) -> bool {
        self.content.as_token().is_some()
    }

    /// Trivia included.
    pub(crate) fn all_children(self) -> Children<'a> {
        Children { rest: self.content.into_node().map(GreenNodeData::children), offset: self.range.start() }
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        self.all_children().filter(|child| !child.kind.is_trivia())
    }

    pub(crate) fn child(self, kind: Kind) -> Option<Self> {
        self.all_children().find(|child| child.kind == kind)
    }

    pub(crate) fn children_of(self, kind: Kind) -> impl Iterator<Item = Self> {
        self.all_children().filter(move |child| child.kind == kind)
    }

    pub(crate) fn expressions(self) -> impl Iterator<Item = Self> {
        self.all_children().filter(|child| child.kind.is_expression())
    }

    /// The expression that comes straight after the token `marker`.
    pub(crate) fn expression_after(self, marker: Kind) -> Option<Self> {
        self.children().skip_while(|child| child.kind != marker).nth(1).filter(|child| child.kind.is_expression())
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

pub(crate) struct Children<'a> {
    rest: Option<rowan::Children<'a>>,
    offset: TextSize,
}

impl<'a> Iterator for Children<'a> {
    type Item = Element<'a>;

    fn next(&mut self) -> Option<Element<'a>> {
        let (kind, length, content) = match self.rest.as_mut()?.next()? {
            NodeOrToken::Node(node) => (node.kind(), node.text_len(), NodeOrToken::Node(node)),
            NodeOrToken::Token(token) => (token.kind(), token.text_len(), NodeOrToken::Token(token.text())),
        };
        let range = TextRange::at(self.offset, length);
        self.offset = range.end();
        Some(Element { kind: Kind::from_raw(kind), range, content })
    }
}
