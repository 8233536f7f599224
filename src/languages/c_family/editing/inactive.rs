//! Fades out the branches that conditions switch off.

use crate::base::db::{Db, Diagnostic, File, Locator, Span};
use crate::base::diagnostic::shared::INACTIVE_CODE;
use crate::base::text::{TextRange, TextSize};

/// A hint for each of the preprocessor's inactive `branches` that lies in `file`. Not for queries.
pub(crate) fn inactive_hints(
    db: &dyn Db,
    file: File,
    branches: impl IntoIterator<Item = (Span, Span)>,
) -> Vec<Diagnostic> {
    let mut locator = Locator::new(db);
    let own = branches.into_iter().filter(|(before, _)| before.piece.file(db) == file);
    let spans = own.filter_map(|(before, after)| spans_between(db, &mut locator, before, after)).flatten();
    spans.map(|span| Diagnostic::new(INACTIVE_CODE, span, "this branch is inactive")).collect()
}

/// The whole lines between two tokens. That takes several spans where they begin or end in the middle of a piece.
fn spans_between(db: &dyn Db, locator: &mut Locator<'_>, before: Span, after: Span) -> Option<Vec<Span>> {
    let (before, after) = (locator.locate(before)?, locator.locate(after)?);
    let (file, source) = (before.file, before.file.source(db));
    let first = source.line_of(before.range.end()) + 1;
    let last = source.line_of(after.range.start()).checked_sub(1).filter(|&last| first <= last)?;
    let range = TextRange::new(source.line(first).start(), source.line(last).end());
    let (mut spans, mut covered) = (Vec::new(), Vec::<TextRange>::new());
    for mut span in file.spans_in(db, range).into_iter().filter(|span| !span.range.is_empty()) {
        if covered.iter().any(|outer| outer.end() == range.end() && outer.start() == range.start()) {
            break;
        }
        if locator.locate(span)?.range.start() < range.start() {
            span.range = TextRange::new(span.range.start() + TextSize::new(1), span.range.end());
        }
        let located = locator.locate(span)?.range;
        if !located.is_empty() && !covered.iter().any(|outer| outer.contains_range(located)) {
            covered.push(located);
            spans.push(span);
        }
    }
    Some(spans)
}
