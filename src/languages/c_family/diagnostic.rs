//! Diagnostics on preprocessed tokens.

use crate::base::db::Span;
use crate::base::text::TextRange;
use crate::languages::c_family::Loc;

pub(crate) type Diagnostic<Place = Loc> = crate::base::diagnostic::Diagnostic<Place>;

impl Loc {
    /// The empty place just before this one.
    pub(crate) fn before(self) -> Loc {
        Loc { span: self.span.map(|span| Span::new(span.piece, TextRange::empty(span.range.start()))), ..self }
    }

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

/// Places a diagnostic in the user's text. One inside a macro sits on the use, and points to the definition.
pub(crate) fn place(mut diagnostic: Diagnostic) -> Option<Diagnostic<Span>> {
    diagnostic.fixes.retain(|fix| fix.edits.iter().all(|(loc, _)| loc.in_macro.is_none()));
    if let Some(definition) = diagnostic.place.in_macro {
        diagnostic.related.push((definition.into(), "in this macro's definition".into()));
    }
    diagnostic.map_places(|loc| loc.span)
}
