//! Parses what was folded in a stored piece.

use rowan::GreenNodeData;

use super::super::lexer::{room_for, tokenize_from};
use super::super::node::{FlatBuilder, FlatTree};
use super::{Kind, Parser};

/// The piece's tree, with nothing folded.
pub(in crate::languages::wgsl::syntax) fn unfolded(piece: &GreenNodeData) -> FlatTree {
    let (kind, length) = (Kind::from_raw(piece.kind()), usize::from(piece.text_len()));
    let mut text = String::with_capacity(room_for(length));
    let mut tree = FlatBuilder::new(Vec::with_capacity(room_for(length / 4)));
    let (start, mut children) = (tree.mark(), piece.children());
    if let Some(opener) = folded_braces(piece) {
        children.by_ref().take(opener).for_each(|child| tree.copy(child, &mut text));
        let braces_start = text.len();
        text.extend(children.by_ref().take(3).filter_map(|child| child.into_token()).map(|token| token.text()));
        tokenize_from(&text, braces_start, &mut tree.tokens);
        tree = parse_braces(kind, Parser::continuing(tree, &text));
    }
    children.for_each(|child| tree.copy(child, &mut text));
    tree.close(start, kind);
    tree.finish(text)
}

/// The index of the `{` that the folded token and the `}` of a body or a struct follow. Elsewhere such a token comes
/// after a syntax error, and stays as it is.
fn folded_braces(piece: &GreenNodeData) -> Option<usize> {
    if !matches!(Kind::from_raw(piece.kind()), Kind::Body | Kind::Struct) {
        return None;
    }
    let mut kinds = piece.children().map(|child| Kind::from_raw(child.kind()));
    let opener = kinds.position(|kind| kind == Kind::OpenBrace)?;
    kinds.take(2).eq([Kind::Folded, Kind::CloseBrace]).then_some(opener)
}

fn parse_braces(piece: Kind, mut parser: Parser<'_>) -> FlatBuilder {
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
    // The piece may go on after what the parser took for the end.
    parser.tree.tokens.pop();
    parser.tree
}
