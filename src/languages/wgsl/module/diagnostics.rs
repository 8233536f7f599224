//! What is wrong with a file's syntax, its module-scope names and its imports.

use rustc_hash::FxHashSet;

use super::survey::{Pairing, survey};
use super::{Meaning, Table, all_items, dialect, inactive, is_composed};
use crate::base::config::Dialect;
use crate::base::db::{Db, Diagnostic, File, Piece, Span};
use crate::base::diagnostic::shared::{DUPLICATE_NAME, LIMIT_EXCEEDED, SYNTAX, UNDEFINED_NAME};
use crate::languages::wgsl::check::only_for_browsers;
use crate::languages::wgsl::imports;
use crate::languages::wgsl::syntax::ast::StmtKind;
use crate::languages::wgsl::syntax::rules::{LITERAL_OUT_OF_RANGE, MIXED_OPERATORS, UNMATCHED_CONDITIONAL};
use crate::languages::wgsl::syntax::{Kind, body_of, declaration, lowered_body, node};

/// Adds this layer's diagnostics to those that the checker `found`. If it knows `broken_bodies`, no other is read.
pub(crate) fn diagnostics(db: &dyn Db, file: File, broken_bodies: Option<&[Piece]>, found: &mut Vec<Diagnostic>) {
    let (survey, is_composed) = (survey(db, file), is_composed(db, file));
    let (mut pairing, mut swallowed) = (Pairing::default(), FxHashSet::default());
    for &piece in broken_bodies.unwrap_or_else(|| bodies(db, file)) {
        let body = lowered_body(db, piece);
        found.extend(body.errors.iter().map(|error| error.in_piece(db, piece)));
        if survey.is_balanced {
            body.unmatched.iter().for_each(|(range, directive)| pairing.follow(Span::new(piece, *range), directive));
        }
        if body.ast.is_broken && node(db, piece).child(Kind::CloseBrace).is_none() {
            let tree = &body.ast.tree;
            swallowed.extend(tree.stmts.iter().filter_map(|statement| match statement.kind {
                StmtKind::Variable(variable) => Some(tree.name(variable.name).text),
                _ => None,
            }));
        }
        if is_composed {
            inactive::in_body(db, piece, found);
        }
    }
    // A body without its `}` has taken the constants and variables after it for its own.
    if !swallowed.is_empty() {
        found.retain(|it| it.rule != UNDEFINED_NAME || !swallowed.contains(text_of(db, it.place)));
    }
    found.extend(pairing.finish());
    found.extend_from_slice(&survey.diagnostics);
    found.extend_from_slice(name_diagnostics(db, file));
    for diagnostic in found.iter_mut().filter(|it| naga_parses(db, it) && dialect(db, file) == Dialect::Naga) {
        only_for_browsers(diagnostic);
    }
    if is_composed {
        imports::diagnostics(db, file, found);
    }
}

/// Whether naga's parser lets this error through.
fn naga_parses(db: &dyn Db, error: &Diagnostic) -> bool {
    // It has C's precedence, and rounds to the greatest `f32`.
    let rounded = || text_of(db, error.place).strip_suffix('f').and_then(|digits| digits.parse::<f32>().ok());
    error.rule == MIXED_OPERATORS
        || error.rule == LITERAL_OUT_OF_RANGE && rounded().is_some_and(f32::is_finite)
        || error.rule == SYNTAX && error.message.contains("null character")
}

/// A place where the text does not follow the grammar, if there is one.
pub(crate) fn syntax_error(db: &dyn Db, file: File) -> Option<Span> {
    let in_bodies = bodies(db, file)
        .iter()
        .flat_map(|&it| lowered_body(db, it).errors.iter().map(move |error| error.in_piece(db, it)));
    let mut found = survey(db, file).diagnostics.iter().cloned().chain(in_bodies);
    found.find(|it| [SYNTAX, LIMIT_EXCEEDED, UNMATCHED_CONDITIONAL].contains(&it.rule)).map(|it| it.place)
}

/// Not for queries.
pub(crate) fn text_of(db: &dyn Db, span: Span) -> &str {
    span.locate(db).map_or("", |place| &place.file.text(db)[place.range])
}

#[salsa::tracked(returns(deref))]
fn bodies(db: &dyn Db, file: File) -> Vec<Piece> {
    all_items(db, file)
        .iter()
        .filter(|item| item.kind == Kind::Function)
        .filter_map(|it| body_of(db, it.piece))
        .collect()
}

#[salsa::tracked(returns(deref))]
fn name_diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let table = Table::of(db, file);
    let span = |piece| Some(Span::new(piece, declaration(db, piece).name()?.range));
    let mut found = Vec::new();
    for binding in table.declared().filter(|binding| !binding.condition.is_never()) {
        let earlier = table.get(&binding.name).iter().take_while(|other| other.piece != binding.piece);
        // Under unrelated flags the two may never meet.
        let first = earlier.filter(|other| other.meaning == Meaning::Declared).find(|other| {
            let (a, b) = (&other.condition, &binding.condition);
            a.is_compatible_with(b) && (a.implies(b) || b.implies(a))
        });
        if let Some((first, second)) = first.and_then(|first| span(first.piece).zip(span(binding.piece))) {
            let diagnostic = Diagnostic::new(DUPLICATE_NAME, second, format!("`{}` is declared twice", binding.name));
            found.push(diagnostic.related(first, "the first declaration"));
        }
    }
    if is_composed(db, file) {
        inactive::in_declarations(db, file, &mut found);
    }
    found
}
