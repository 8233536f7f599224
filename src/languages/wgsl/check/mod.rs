//! WGSL's semantics.
//!
//! Three layers of queries keep a keystroke cheap. A declaration's `head` is checked alone, and others see only its
//! `meaning`. A `body` is checked against meanings, and others see only its `summary` and its uniformity `tags`.
//! The rules that span functions read those, in `program`.

mod body;
mod checker;
mod declarations;
mod demand;
mod directives;
mod effects;
mod expressions;
mod facts;
mod heads;
mod linked;
mod locals;
mod meaning;
mod memory;
mod naga;
mod names;
mod order;
mod program;
mod reflection;
mod report;
mod statements;
mod templates;
#[cfg(test)]
mod tests;
mod uniformity;

pub(crate) use demand::demands;
pub(crate) use facts::{Facts, census, facts};
pub(crate) use memory::switched;
pub(crate) use memory::{bindings, layouts, structs};
pub(crate) use naga::only_for_browsers;
pub(crate) use reflection::{entry_points, may_be_one_pipeline};
pub(crate) use report::report;

use super::syntax::declaration;
use crate::base::db::{Db, Piece, Span};

fn name_of(db: &dyn Db, item: Piece) -> &str {
    declaration(db, item).name().map_or("", |name| name.text)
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
