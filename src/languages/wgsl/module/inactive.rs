//! The code that the flags switch off.

use super::{Scope, all_items, condition_of};
use crate::base::db::{Db, Diagnostic, File, Piece, Span};
use crate::base::diagnostic::shared::INACTIVE_CODE;
use crate::base::text::TextRange;
use crate::languages::wgsl::syntax::ast::{Condition, DeclarationKind};
use crate::languages::wgsl::syntax::{body, declaration};

fn hint(piece: Piece, range: TextRange) -> Diagnostic {
    Diagnostic::new(INACTIVE_CODE, Span::new(piece, range), "the flags switch this code off")
}

pub(super) fn in_declarations(db: &dyn Db, file: File, hints: &mut Vec<Diagnostic>) {
    let scope = Scope::of(db, file);
    for item in all_items(db, file) {
        if item.condition.is_never() {
            hints.push(hint(item.piece, item.piece.whole(db).range));
            continue;
        }
        let fields = match &declaration(db, item.piece).kind {
            DeclarationKind::Struct { members, .. } => members,
            DeclarationKind::Function(function) => &function.parameters,
            _ => continue,
        };
        let inactive = fields.iter().filter(|field| scope.decide(&field.condition).is_never());
        hints.extend(inactive.map(|field| hint(item.piece, field.range)));
    }
}

pub(super) fn in_body(db: &dyn Db, piece: Piece, hints: &mut Vec<Diagnostic>) {
    let (tree, scope) = (&body(db, piece).tree, Scope::of(db, piece.file(db)));
    let statements = tree.stmts.iter().map(|it| (&it.condition, it.range));
    let parts = statements.chain(tree.cases.iter().map(|it| (&it.condition, it.range)));
    let is_off = |condition: &Condition| scope.decide(condition).is_never();
    let mut ranges: Vec<_> = parts.filter(|(condition, _)| is_off(condition)).map(|(_, range)| range).collect();
    if ranges.is_empty() || piece.parent(db).is_some_and(|function| condition_of(db, function).is_never()) {
        return;
    }
    ranges.sort_by_key(|range| range.start());
    ranges.dedup_by(|inner, outer| outer.contains_range(*inner));
    hints.extend(ranges.into_iter().map(|range| hint(piece, range)));
}
