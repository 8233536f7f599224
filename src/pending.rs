//! Stands in for a front end until it exists.

use rowan::{GreenNode, GreenToken, SyntaxKind};

use crate::syntax::{Grammar, TokenClass};

pub struct Pending;

impl Grammar for Pending {
    fn parse(&self, text: &str) -> GreenNode {
        GreenNode::new(SyntaxKind(0), [GreenToken::new(SyntaxKind(1), text).into()])
    }
    fn reparse(&self, _: SyntaxKind, _: &str, _: usize) -> Option<GreenNode> {
        None
    }
    fn keeps_kind(&self, _: SyntaxKind, _: &str, _: &str) -> bool {
        false
    }
    fn is_piece(&self, _: SyntaxKind) -> bool {
        false
    }
    fn is_body(&self, _: SyntaxKind) -> bool {
        false
    }
    fn token_class(&self, _: SyntaxKind) -> Option<TokenClass> {
        None
    }
}

impl crate::language::FrontEnd for Pending {
    fn grammar(&self) -> &'static dyn Grammar {
        &Pending
    }
    fn rules(&self) -> Vec<&'static crate::diagnostic::Rule> {
        Vec::new()
    }
    fn diagnostics(&self, _: &dyn crate::db::Db, _: crate::db::File) -> Vec<crate::db::Diagnostic> {
        Vec::new()
    }
}
