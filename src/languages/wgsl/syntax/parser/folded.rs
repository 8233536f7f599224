//! Parses what was folded in a stored piece.

use rowan::{GreenNodeData, NodeOrToken};

use super::super::lexer::{room_for, tokenize_from};
use super::super::node::{FlatBuilder, FlatTree};
use super::{Kind, Parser};
use crate::base::syntax::ElementRef;

/// The tree of a stored node, with nothing folded.
pub(in crate::languages::wgsl::syntax) fn unfolded(node: &GreenNodeData) -> FlatTree {
    let length = usize::from(node.text_len());
    let mut text = String::with_capacity(room_for(length));
    let mut tree = FlatBuilder::new(Vec::with_capacity(room_for(length / 4)));
    add_node(node, &mut tree, &mut text);
    tree.finish(text)
}

fn add_node(node: &GreenNodeData, tree: &mut FlatBuilder, text: &mut String) {
    let add = |child: ElementRef<'_>, tree: &mut FlatBuilder, text: &mut String| match child {
        NodeOrToken::Node(child) => add_node(child, tree, text),
        NodeOrToken::Token(token) => {
            text.push_str(token.text());
            tree.add_token(Kind::from_raw(token.kind()), token.text_len());
        }
    };
    let (kind, start, mut children) = (Kind::from_raw(node.kind()), tree.mark(), node.children());
    if let Some(opener) = folded_brackets(node) {
        children.by_ref().take(opener).for_each(|child| add(child, tree, text));
        let offset = text.len();
        text.extend(children.by_ref().take(3).filter_map(|child| child.into_token()).map(|token| token.text()));
        tokenize_from(text, offset, &mut tree.tokens);
        *tree = parse_brackets(kind, Parser::continuing(std::mem::take(tree), text));
    }
    children.for_each(|child| add(child, tree, text));
    tree.close(start, kind);
}

/// The index of the child that a folded token and a closing bracket follow. In nodes of other kinds such a token comes
/// after a syntax error, and stays as it is.
pub(in crate::languages::wgsl::syntax) fn folded_brackets(node: &GreenNodeData) -> Option<usize> {
    let [opener, inside, closer] = match Kind::from_raw(node.kind()) {
        Kind::Body | Kind::Struct => [Kind::OpenBrace, Kind::Folded, Kind::CloseBrace],
        Kind::Parameters => [Kind::OpenParen, Kind::FoldedParameters, Kind::CloseParen],
        _ => return None,
    };
    let mut kinds = node.children().map(|child| Kind::from_raw(child.kind()));
    let index = kinds.position(|kind| kind == opener)?;
    kinds.take(2).eq([inside, closer]).then_some(index)
}

fn parse_brackets(parent: Kind, mut parser: Parser<'_>) -> FlatBuilder {
    match parent {
        Kind::Body => _ = parser.body_without_node(),
        Kind::Parameters => parser.parameters(),
        _ => {
            parser.bump();
            parser.members();
        }
    }
    // An error can close the brackets early.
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
