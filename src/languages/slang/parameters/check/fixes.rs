//! The places that quick fixes edit. The grammar's tree keeps no brackets, so these read the declaration's text.

use super::{Checker, Diagnostic};
use crate::base::db::Span;
use crate::base::text::range_of;
use crate::languages::c_family::Loc;
use crate::languages::slang::syntax::ast::Attribute;

fn widened(span: Span, before: usize, after: usize) -> Loc {
    let (start, end) = (usize::from(span.range.start()), usize::from(span.range.end()));
    Loc { span: Some(Span { range: range_of(start - before..end + after), ..span }), in_macro: None }
}

/// `None` for what a macro wrote.
pub(super) fn written(loc: Loc) -> Option<Loc> {
    (loc.span.is_some() && loc.in_macro.is_none()).then_some(loc)
}

/// The empty place before or after `loc`.
pub(super) fn edge(loc: Loc, is_end: bool) -> Option<Loc> {
    let span = written(loc)?.span?;
    let at = usize::from(if is_end { span.range.end() } else { span.range.start() });
    Some(Loc { span: Some(Span { range: range_of(at..at), ..span }), in_macro: None })
}

/// Adds a fix if every place that it edits can be edited.
pub(super) fn offer<const N: usize>(
    diagnostic: Diagnostic,
    title: String,
    edits: [(Option<Loc>, String); N],
) -> Diagnostic {
    match edits.into_iter().map(|(place, text)| Some((place?, text))).collect() {
        Some(edits) => diagnostic.fix_with(title, edits),
        None => diagnostic,
    }
}

impl Checker<'_, '_> {
    fn widen(
        &self,
        loc: Loc,
        trim: impl for<'t> FnOnce(&'t str, &'t str) -> Option<(&'t str, &'t str)>,
    ) -> Option<Loc> {
        let span = written(loc)?.span?;
        let text = span.piece.green(self.db).to_string();
        let (before, after) = (text.get(..span.range.start().into())?, text.get(span.range.end().into()..)?);
        let (kept_before, kept_after) = trim(before, after)?;
        Some(widened(span, before.len() - kept_before.len(), after.len() - kept_after.len()))
    }

    /// An attribute with its brackets, or with the comma that parts it from another in the same brackets.
    pub(super) fn whole_attribute(&self, attribute: &Attribute) -> Option<Loc> {
        self.widen(attribute.loc, |before, after| {
            let bracketed = |open, close| {
                Some((before.trim_end().strip_suffix(open)?, after.trim_start().strip_prefix(close)?.trim_start()))
            };
            let first = || Some((before, after.trim_start().strip_prefix(',')?.trim_start()));
            let last = || Some((before.trim_end().strip_suffix(',')?, after));
            bracketed("[[", "]]").or_else(|| bracketed("[", "]")).or_else(first).or_else(last)
        })
    }

    /// A `register` or `packoffset` with its colon.
    pub(super) fn whole_semantic(&self, semantic: Loc) -> Option<Loc> {
        self.widen(semantic, |before, after| Some((before.trim_end().strip_suffix(':')?.trim_end(), after)))
    }
}
