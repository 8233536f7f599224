//! The lossless tree that edits patch: tokens, directives and groups in braces.
//!
//! Macros and `#if` cut across the grammar, so this tree knows almost none of it. It only guesses where a declaration
//! ends and which braces are a function's body. A wrong guess costs time, and changes no result.

mod lexer;
#[cfg(test)]
mod tests;
mod tree;

use std::path::Path;

pub(crate) use lexer::{Kind, is_closed_comment, lex};
use rowan::{GreenNode, SyntaxKind};

use crate::base::config::Family;
use crate::base::db::{Db, File};
use crate::base::syntax::{Grammar, PART_BYTES, TokenClass};
use crate::base::system::System;

impl From<Kind> for SyntaxKind {
    fn from(kind: Kind) -> Self {
        SyntaxKind(kind as u16)
    }
}

impl From<SyntaxKind> for Kind {
    fn from(kind: SyntaxKind) -> Self {
        Kind::ALL[usize::from(kind.0)]
    }
}

/// The file at `path`, cut into tokens whatever its name: anything can be included.
pub(crate) fn file_at(db: &dyn Db, path: &Path) -> File {
    db.file(path, Family::C)
}

pub(crate) fn is_body(node: &GreenNode) -> bool {
    Kind::from(node.kind()) == Kind::Body
}

pub(crate) struct SourceGrammar;

impl Grammar for SourceGrammar {
    fn parse_on_all_cores(&self, system: &dyn System, text: &str) -> GreenNode {
        tree::file(system, text, PART_BYTES)
    }

    fn reparse(&self, kind: SyntaxKind, text: &str, depth: usize) -> Option<GreenNode> {
        // An item lies between the root and the outermost braces.
        self.is_body(kind).then(|| tree::body(text, depth - 2))?
    }

    /// A word can decide what a directive is, or what braces hold, so only comments are patched in place.
    fn keeps_kind(&self, kind: SyntaxKind, old: &str, new: &str) -> bool {
        let is_closed = |text: &str| match kind.into() {
            Kind::LineComment => !text.ends_with(['\\', '\r', '\n']),
            Kind::BlockComment => is_closed_comment(text),
            _ => false,
        };
        is_closed(old) && is_closed(new) && lex(new).next() == Some((kind.into(), new))
    }

    fn is_piece(&self, kind: SyntaxKind) -> bool {
        matches!(kind.into(), Kind::Item | Kind::Body)
    }

    fn holds_pieces(&self, kind: SyntaxKind) -> bool {
        matches!(kind.into(), Kind::Root | Kind::Item | Kind::Group)
    }

    fn is_body(&self, kind: SyntaxKind) -> bool {
        Kind::from(kind) == Kind::Body
    }

    fn is_directive(&self, kind: SyntaxKind) -> bool {
        Kind::from(kind) == Kind::Directive
    }

    fn token_class(&self, kind: SyntaxKind) -> Option<TokenClass> {
        Some(match kind.into() {
            Kind::Space | Kind::Newline | Kind::Continuation => TokenClass::Whitespace,
            Kind::LineComment | Kind::BlockComment => TokenClass::Comment,
            Kind::Number => TokenClass::Number,
            Kind::String | Kind::Character => TokenClass::String,
            _ => return None,
        })
    }
}
