//! Where preprocessed tokens came from.

use crate::base::db::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Loc {
    /// Where to report: the text itself, or the use of the macro that gave it. `None` in the standard library.
    pub span: Option<Span>,
    /// For a token from a macro's definition, its place there.
    pub in_macro: Option<Span>,
}

impl Loc {
    pub(crate) fn touches(self, other: Loc) -> bool {
        let touch = |(a, b): (Span, Span)| a.piece == b.piece && a.range.intersect(b.range).is_some();
        self == other || self.span.zip(other.span).is_some_and(touch)
    }

    /// From the start of this to the end of `last`, where one piece holds both; else just this.
    pub(crate) fn to(self, last: Loc) -> Loc {
        match (self.span, last.span) {
            (Some(first), Some(end)) if first.piece == end.piece && first != end => {
                Loc { span: Some(Span { piece: first.piece, range: first.range.cover(end.range) }), in_macro: None }
            }
            _ => self,
        }
    }
}
