//! Parses what was folded in a stored piece.

use rowan::{GreenNodeData, TextRange};

use super::super::lexer::tokenize_from;
use super::super::node::{FlatBuilder, FlatTree, text_of};
use super::{Kind, Parser};
use crate::base::syntax::children_at;

/// The piece's tree, with nothing folded.
pub(in crate::languages::wgsl::syntax) fn unfolded(piece: &GreenNodeData) -> FlatTree {
    let (kind, text) = (Kind::from_raw(piece.kind()), text_of(piece));
    let braces = folded_braces(piece);
    let mut tree = FlatBuilder::new(text.len() / 2);
    let start = tree.mark();
    for (child, range) in children_at(piece, 0.into()) {
        match braces.filter(|braces| braces.contains_range(range) && child.as_token().is_some()) {
            Some(braces) if braces.start() == range.start() => tree = parse_braces(kind, &text, braces, tree),
            Some(_) => {}
            None => tree.copy(child, range.start()),
        }
    }
    tree.close(start, kind);
    tree.finish(text)
}

/// From the `{` before the folded token of a body or a struct to the `}` after it. Elsewhere such a token follows a
/// syntax error, and stays as it is.
fn folded_braces(piece: &GreenNodeData) -> Option<TextRange> {
    if !matches!(Kind::from_raw(piece.kind()), Kind::Body | Kind::Struct) {
        return None;
    }
    let mut children = children_at(piece, 0.into()).skip_while(|(child, _)| child.kind() != Kind::OpenBrace.raw());
    let ((_, opener), (inside, _), (closer, end)) = (children.next()?, children.next()?, children.next()?);
    (inside.kind() == Kind::Folded.raw() && closer.kind() == Kind::CloseBrace.raw()).then(|| opener.cover(end))
}

fn parse_braces(piece: Kind, text: &str, braces: TextRange, tree: FlatBuilder) -> FlatBuilder {
    let text = &text[TextRange::up_to(braces.end())];
    let mut parser = Parser::continuing(tree, text, tokenize_from(text, braces.start().into()));
    if piece == Kind::Body {
        parser.body_without_node();
    } else {
        parser.bump();
        parser.members();
    }
    // An error can close the braces early.
    if !parser.at(Kind::End) {
        let rest = parser.open();
        while !parser.at(Kind::End) {
            parser.bump();
        }
        parser.close(rest, Kind::Skipped);
    }
    parser.tree
}
