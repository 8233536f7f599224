//! Diagnostics on preprocessed tokens.

use crate::base::db::Span;
use crate::base::diagnostic::Diagnostic;
use crate::base::text::TextRange;
use crate::languages::c_family::Loc;

pub(crate) type Problem = Diagnostic<Loc>;
pub(crate) type Problems = Vec<Problem>;

impl Loc {
    /// The empty place just after this one.
    pub(crate) fn after(self) -> Loc {
        Loc { span: self.span.map(|span| Span::new(span.piece, TextRange::empty(span.range.end()))), ..self }
    }
}

impl From<Span> for Loc {
    fn from(span: Span) -> Self {
        Loc { span: Some(span), in_macro: None }
    }
}

/// Places a problem in the user's text. One inside a macro sits on the use, and points to the definition.
pub(crate) fn place(mut problem: Problem) -> Option<Diagnostic<Span>> {
    problem.fixes.retain(|fix| fix.edits.iter().all(|(loc, _)| loc.in_macro.is_none()));
    if let Some(definition) = problem.place.in_macro {
        problem.related.push((definition.into(), "in this macro's definition".into()));
    }
    problem.map_places(|loc| loc.span)
}
