//! WGSL's semantics.
//!
//! Three layers of queries keep a keystroke cheap. A declaration's `head` is checked alone, and others see only its
//! `meaning`. A `body` is checked against meanings, and others see only its `summary` and its uniformity `tags`.
//! The rules that span functions read those, in `program`.

mod body;
mod checker;
mod declarations;
mod directives;
mod effects;
mod expressions;
mod facts;
mod locals;
mod meaning;
mod memory;
mod names;
mod order;
mod program;
mod statements;
mod templates;
#[cfg(test)]
mod tests;
mod uniformity;

pub(crate) use facts::{Facts, census, facts};
pub(crate) use memory::{bindings, layouts, structs};
use rustc_hash::FxHashSet;

use super::module::items;
use super::syntax::{Kind, declaration};
use crate::db::{Db, Diagnostic, File, Piece, Span, par_map};
use crate::diagnostic::shared::UNUSED;

/// Not for queries.
pub(crate) fn diagnostics(db: &dyn Db, file: File) -> Vec<Diagnostic> {
    let mut found = order::tangles(db, file).diagnostics(db, file, "depends on");
    let reports = par_map(db, items(db, file), |db, item| {
        let body = (item.kind == Kind::Function).then(|| body::checked(db, item.piece));
        let own = [&meaning::head(db, item.piece).diagnostics[..], body.map_or(&[], |body| &body.diagnostics)];
        (own.concat(), body.is_some_and(|body| body.is_broken))
    });
    let is_broken = reports.iter().any(|&(_, is_broken)| is_broken);
    found.extend(reports.into_iter().flat_map(|(diagnostics, _)| diagnostics));
    // Text that did not parse may use what seems unused.
    found.extend(program::diagnostics(db, file).filter(|diagnostic| !(is_broken && diagnostic.rule == UNUSED)));
    found.extend(
        par_map(db, &program::program(db, file).collective, |db, &it| uniformity::diagnostics(db, it)).concat(),
    );
    // A struct's fault is found through each variable and entry point that uses it.
    let mut seen = FxHashSet::default();
    found.retain(|diagnostic| seen.insert((diagnostic.rule, diagnostic.place, diagnostic.message.clone())));
    found
}

fn name_of(db: &dyn Db, item: Piece) -> &str {
    declaration(db, item).name().map_or("", |name| &name.text)
}

fn name_span(db: &dyn Db, item: Piece) -> Span {
    let source = declaration(db, item);
    Span::new(item, source.name().map_or(source.range, |name| name.range))
}

/// "`a`, `b` or `c`".
fn one_of(words: &[&str]) -> String {
    match words {
        [others @ .., last] if !others.is_empty() => format!("`{}` or `{last}`", others.join("`, `")),
        _ => format!("`{}`", words.concat()),
    }
}
