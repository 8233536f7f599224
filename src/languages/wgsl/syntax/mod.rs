//! From text to a lossless tree, and from that to abstract syntax.

pub(crate) mod ast;
mod c_condition;
pub(crate) mod condition;
pub(crate) mod directive;
pub(crate) mod errors;
mod fold;
mod grammar;
mod kind;
mod lexer;
mod literal;
mod lower;
mod node;
mod parser;
mod quick;
pub(crate) mod rules;
pub(crate) mod template;
#[cfg(test)]
mod tests;
pub(crate) mod words;

use std::sync::atomic::{AtomicBool, Ordering};

use ast::{Body, Declaration};
pub(crate) use grammar::WgslGrammar;
pub(crate) use kind::{Kind, is_line_break};
pub(crate) use lexer::tokens;
pub(crate) use lower::{Lowered, stray_guard};
pub(crate) use node::{Element, FlatTree};
pub(crate) use parser::parse;
use parser::unfolded;

use crate::base::db::{Db, File, Piece, par_map};
use crate::base::diagnostic::shared::SYNTAX;
use crate::base::text::{TextRange, TextSize};

#[salsa::tracked]
pub(crate) fn lowered_declaration(db: &dyn Db, piece: Piece) -> Lowered<Declaration> {
    lower::lower_declaration(&unfolded(piece.green(db)))
}

#[salsa::tracked]
pub(crate) fn lowered_body(db: &dyn Db, piece: Piece) -> Lowered<Body> {
    lower::lower_body(&unfolded(piece.green(db)))
}

/// Lowers the declarations of a file that is new on all cores, which the query that needs them all cannot do.
pub(crate) fn lower_ahead(db: &dyn Db, file: File) {
    #[salsa::tracked(no_eq)]
    fn is_lowered(_db: &dyn Db, _file: File) -> AtomicBool {
        AtomicBool::new(false)
    }
    if !is_lowered(db, file).swap(true, Ordering::Relaxed) {
        par_map(db, file.root(db).children(db), |db, &piece| _ = lowered_declaration(db, piece));
    }
}

pub(crate) fn declaration(db: &dyn Db, piece: Piece) -> &Declaration {
    &lowered_declaration(db, piece).ast
}

pub(crate) fn body(db: &dyn Db, piece: Piece) -> &Body {
    &lowered_body(db, piece).ast
}

/// `None` for any other declaration, and for a function that is cut short.
pub(crate) fn body_of(db: &dyn Db, function: Piece) -> Option<Piece> {
    function.children(db).first().copied()
}

/// The piece's own lossless tree. It is kept once asked for, so `check` does not ask for that of every piece.
pub(crate) fn node(db: &dyn Db, piece: Piece) -> Element<'_> {
    #[salsa::tracked(no_eq)]
    fn flat_tree(db: &dyn Db, piece: Piece) -> FlatTree {
        unfolded(piece.green(db)).shrunk()
    }
    flat_tree(db, piece).root()
}

pub(crate) fn piece_kind(db: &dyn Db, piece: Piece) -> Kind {
    Kind::from_raw(piece.green(db).kind())
}

/// The syntax errors that `text` has as a run of statements, each with its range.
pub(crate) fn errors_as_statements(text: &str) -> Vec<(TextRange, String)> {
    const HEADER: &str = "fn f() {\n";
    let tree = parse(&format!("{HEADER}{text}\n}}"));
    let offset = |at: TextSize| at.checked_sub(TextSize::of(HEADER)).unwrap_or_default().min(TextSize::of(text));
    let errors = errors::Scan::new(&tree).errors.into_iter().filter(|error| error.rule == SYNTAX);
    errors
        .map(|error| (TextRange::new(offset(error.range.start()), offset(error.range.end())), error.message))
        .collect()
}
