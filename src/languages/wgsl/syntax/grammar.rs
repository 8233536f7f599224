//! What the core needs to patch a tree and to cut it into pieces.

use rowan::{GreenNode, GreenNodeData, GreenTokenData, SyntaxKind, TextRange};

use super::kind::{Kind, is_line_break};
use super::lexer::{is_one_token, tokens};
use super::template::has_hole;
use super::{fold, parser, unfolded};
use crate::base::syntax::{Grammar, PART_BYTES, TokenClass};
use crate::base::system::System;

pub(crate) struct WgslGrammar;

/// The parser reads a few names, and a `#` before others makes a directive.
fn steers_parser(name: &str) -> bool {
    ["as", "virtual", "uniform", "varying", "attribute"].contains(&name)
        || parser::DECLARATION_ATTRIBUTES.contains(&name)
        || ["if", "else", "elif", "endif", "define", "import", "include"].iter().any(|word| name.starts_with(word))
}

impl Grammar for WgslGrammar {
    fn parse_on_all_cores(&self, system: &dyn System, text: &str) -> GreenNode {
        parser::parse_in_parts(system, text, PART_BYTES)
    }

    /// A body is lowered and checked as a whole, so nothing is gained by reparsing less of one.
    fn reparse(&self, kind: SyntaxKind, text: &str, _depth: usize) -> Option<GreenNode> {
        self.is_body(kind).then(|| parser::parse_body(text))?
    }

    fn is_boundary(&self, text: &str, offset: usize) -> bool {
        fold::is_boundary(text, offset)
    }

    fn tokens_inside(&self, token: &GreenTokenData) -> Option<Vec<(SyntaxKind, TextRange)>> {
        let inside = Kind::from_raw(token.kind()).is_folded().then(|| tokens(token.text()))?;
        Some(inside.map(|(kind, range)| (kind.raw(), range)).collect())
    }

    fn unfold(&self, node: &GreenNodeData) -> Option<GreenNode> {
        parser::folded_brackets(node).map(|_| GreenNode::new(node.kind(), unfolded(node).green_children()))
    }

    fn keeps_kind(&self, kind: SyntaxKind, old: &str, new: &str) -> bool {
        let kind = Kind::from_raw(kind);
        let keeps_shape = match kind {
            Kind::Folded => return fold::is_inside(new) && !parser::may_close_quote(new),
            Kind::Ident => [old, new].iter().all(|name| name.is_ascii() && !steers_parser(name) && !has_hole(name)),
            // Recovery looks at line breaks, and the comment may close a quote or a template's tag that opens before it.
            Kind::LineComment | Kind::BlockComment => {
                ![old, new].iter().any(|it| it.contains(is_line_break) || it.contains(['"', '\'', '{', '}', '$']))
            }
            _ => false,
        };
        keeps_shape && is_one_token(new, kind)
    }

    fn is_piece(&self, kind: SyntaxKind) -> bool {
        Kind::from_raw(kind).is_piece()
    }

    fn holds_pieces(&self, kind: SyntaxKind) -> bool {
        kind == Kind::Root.raw() || kind == Kind::Function.raw()
    }

    fn is_body(&self, kind: SyntaxKind) -> bool {
        kind == Kind::Body.raw()
    }

    /// The formatter knows naga_oil's directives, and proves that it keeps them.
    fn is_directive(&self, _: SyntaxKind) -> bool {
        false
    }

    fn token_class(&self, kind: SyntaxKind) -> Option<TokenClass> {
        Some(match Kind::from_raw(kind) {
            Kind::Whitespace => TokenClass::Whitespace,
            Kind::LineComment | Kind::BlockComment | Kind::UnclosedComment => TokenClass::Comment,
            Kind::Number => TokenClass::Number,
            Kind::Quoted => TokenClass::String,
            Kind::HashImport | Kind::HashDefine | Kind::HashModulePath => TokenClass::Keyword,
            Kind::Include | Kind::Instruction => TokenClass::Keyword,
            kind if kind.is_keyword() || kind.is_conditional() => TokenClass::Keyword,
            _ => return None,
        })
    }
}
