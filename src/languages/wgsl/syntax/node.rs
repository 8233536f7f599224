//! A walk over green nodes that knows offsets. It allocates nothing, unlike one over rowan's red nodes.

use rowan::{GreenNodeData, NodeOrToken, TextRange, TextSize};

use super::kind::Kind;
use crate::base::syntax::ElementRef;

/// A node or a token.
#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    pub kind: Kind,
    pub range: TextRange,
    content: ElementRef<'a>,
}

impl<'a> Element<'a> {
    pub(crate) fn root(green: &'a GreenNodeData) -> Self {
        let range = TextRange::up_to(green.text_len());
        Self { kind: Kind::from_raw(green.kind()), range, content: NodeOrToken::Node(green) }
    }

    /// A token's text; empty for a node.
    #[inline]
    pub(crate) fn text(self) -> &'a str {
        self.content.into_token().map_or("", |token| token.text())
    }

    #[inline]
    pub(crate) fn is_token(self) -> bool {
        self.content.as_token().is_some()
    }

    /// Trivia included.
    #[inline]
    pub(crate) fn all_children(self) -> Children<'a> {
        Children { rest: self.content.into_node().map(GreenNodeData::children), offset: self.range.start() }
    }

    #[inline]
    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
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

    /// Whether nothing below is an error, a conditional directive, a gap or a comment with a null in it.
    pub(super) fn is_plain(self) -> bool {
        fn is_plain(node: &GreenNodeData) -> bool {
            node.children().all(|child| match child {
                NodeOrToken::Node(node) => node.kind() < Kind::Skipped.raw() && is_plain(node),
                NodeOrToken::Token(token) if token.kind() <= Kind::Whitespace.raw() => true,
                NodeOrToken::Token(token) => {
                    let kind = Kind::from_raw(token.kind());
                    !kind.is_conditional() && !kind.stands_for_text() && !token.text().contains('\0')
                }
            })
        }
        self.content.into_node().is_none_or(is_plain)
    }

    /// The token of a node that holds nothing else.
    #[inline]
    pub(super) fn only_token(self) -> Option<&'a str> {
        let mut children = self.content.into_node()?.children();
        Some(children.next().filter(|_| children.len() == 0)?.into_token()?.text())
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

    #[inline(always)]
    fn next(&mut self) -> Option<Element<'a>> {
        let content = self.rest.as_mut()?.next()?;
        let (kind, range) = (content.kind(), TextRange::at(self.offset, content.text_len()));
        self.offset = range.end();
        Some(Element { kind: Kind::from_raw(kind), range, content })
    }
}
