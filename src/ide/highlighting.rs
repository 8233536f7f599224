//! What each token is, for an editor to colour.

use super::{navigation, tokens};
use crate::base::db::{Db, File};
use crate::base::syntax::TokenClass;
use crate::base::text::TextRange;
use crate::languages::{Role, SymbolKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Token(TokenClass),
    Name { kind: SymbolKind, role: Role, is_built_in: bool },
}

/// In order, not overlapping, and each on one line.
pub fn highlights(db: &dyn Db, file: File, within: TextRange) -> Vec<(TextRange, Class)> {
    let class_of = |name: navigation::Name| {
        let (kind, is_built_in) = (name.symbol.kind, name.symbol.declaration.is_none());
        (name.place.range, Class::Name { kind, role: name.role, is_built_in })
    };
    let mut found: Vec<_> = navigation::names(db, file, within).into_iter().map(class_of).collect();
    let tokens = tokens::within(db, file, within);
    found.extend(tokens.iter().filter_map(|token| Some((token.range, Class::Token(token.class?)))));
    found.retain(|(range, _)| !range.is_empty());
    found.sort_by_key(|(range, _)| range.start());
    found.dedup_by(|(later, _), (earlier, _)| later.start() < earlier.end());
    let source = file.source(db);
    let by_line = |(range, class): (TextRange, Class)| {
        let lines = (source.line_of(range.start())..=source.line_of(range.end())).map(|line| source.line(line));
        lines.filter_map(move |line| Some((line.intersect(range).filter(|part| !part.is_empty())?, class)))
    };
    found.into_iter().flat_map(by_line).collect()
}
