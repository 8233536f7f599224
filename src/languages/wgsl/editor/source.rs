//! Declarations and their comments, as text to show.

use super::unit::fields;
use crate::base::db::{Db, Piece, Span};
use crate::base::text::TextRange;
use crate::languages::wgsl::syntax::ast::{Attributes, DeclarationKind, ExprId, Field};
use crate::languages::wgsl::syntax::{declaration, node};

/// A comment of more lines is cut at its start.
const MAX_COMMENT_LENGTH: u32 = 60;

/// A piece's tokens in `range`, on one line and without comments.
pub(super) fn code(db: &dyn Db, piece: Piece, range: TextRange) -> String {
    let mut text = String::new();
    let mut reached = range.start();
    for token in node(db, piece).tokens_in(range).filter(|token| !token.kind.is_trivia()) {
        text.extend((token.range.start() > reached).then_some(' '));
        text.push_str(token.text());
        reached = token.range.end();
    }
    text
}

/// Of an expression in a declaration.
pub(super) fn expression(db: &dyn Db, item: Piece, id: ExprId) -> String {
    code(db, item, declaration(db, item).tree[id].range)
}

/// Each followed by a space.
pub(super) fn attributes(db: &dyn Db, item: Piece, list: Attributes) -> String {
    declaration(db, item).tree[list].iter().map(|attribute| code(db, item, attribute.range) + " ").collect()
}

pub(super) fn field(db: &dyn Db, item: Piece, field: &Field) -> String {
    format!("{}: {}", declaration(db, item).tree.name(field.name).text, expression(db, item, field.ty))
}

/// A function's ` -> T`.
pub(super) fn result(db: &dyn Db, item: Piece) -> String {
    let DeclarationKind::Function(function) = &declaration(db, item).kind else { return String::new() };
    function.result.map_or_else(String::new, |result| format!(" -> {}", expression(db, item, result)))
}

/// What stands beside an item's name in a list: its type as written, or its parameters and result.
pub(super) fn detail(db: &dyn Db, item: Piece) -> Option<String> {
    let declaration = declaration(db, item);
    match &declaration.kind {
        DeclarationKind::Variable(variable) => variable.ty.map(|ty| expression(db, item, ty)),
        DeclarationKind::Alias { ty, .. } => Some(expression(db, item, *ty)),
        DeclarationKind::Function(_) => {
            let parameters: Vec<_> = fields(declaration).iter().map(|it| field(db, item, it)).collect();
            Some(format!("({}){}", parameters.join(", "), result(db, item)))
        }
        _ => None,
    }
}

/// The comment on the lines just above a declaration, or else the one that ends its line.
pub(super) fn comment(db: &dyn Db, declaration: Span) -> Option<String> {
    let place = declaration.locate(db)?;
    let source = place.file.source(db);
    let (text, first) = (source.text(), source.line_of(place.range.start()));
    let starts_line = text[TextRange::new(source.line(first).start(), place.range.start())].trim().is_empty();
    let above = (first.saturating_sub(MAX_COMMENT_LENGTH)..first).rev().map(|line| text[source.line(line)].trim());
    let mut is_in_block = false;
    let content = |line: &str| {
        is_in_block |= line.ends_with("*/") && (line.starts_with("/*") || !line.contains("/*"));
        let content = match line.strip_prefix("//") {
            _ if is_in_block => line.trim_end_matches("*/").trim_start_matches(['/', '*']),
            comment => comment?.trim_start_matches(['/', '!']),
        };
        is_in_block &= !line.starts_with("/*");
        Some(content.strip_prefix(' ').unwrap_or(content).trim_end().to_owned())
    };
    let mut lines: Vec<_> = above.filter(|_| starts_line).map_while(content).collect();
    lines.reverse();
    if lines.is_empty() && starts_line {
        let rest = text.get(place.range.end().into()..source.line(first).end().into())?;
        lines.push(rest.trim_start_matches([',', ';', ' ', '\t']).strip_prefix("//")?.trim_start_matches('/').into());
    }
    Some(lines.join("\n").trim().to_owned()).filter(|comment| !comment.is_empty())
}
