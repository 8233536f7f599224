//! How likely each name is to be the one that is being typed.

use rustc_hash::FxHashMap;

use super::tokens::{self, Token};
use crate::base::db::{Db, File};
use crate::base::text::{TextRange, TextSize};
use crate::languages::{Completion, FrontEnd, SymbolKind};

/// How far to either side of the cursor uses are counted, in bytes.
const WINDOW: u32 = 12_000;
/// A use this many tokens away counts half.
const HALF_DISTANCE: f32 = 40.0;
/// People write downwards, so what lies below says less.
const BELOW: f32 = 0.5;
/// For a use with the same token before it as the cursor has.
const SAME_CONTEXT: f32 = 3.0;
const EXPECTED_TYPE: f32 = 16.0;

pub struct Relevance<'db> {
    front_end: &'static dyn FrontEnd,
    /// The weight of each word near the cursor.
    uses: FxHashMap<&'db str, f32>,
    expected_type: Option<String>,
}

impl<'db> Relevance<'db> {
    pub fn new(db: &'db dyn Db, front_end: &'static dyn FrontEnd, file: File, typed: TextRange) -> Self {
        let start = typed.start().checked_sub(WINDOW.into()).unwrap_or_default();
        let mut near = tokens::within(db, file, TextRange::new(start, typed.end() + TextSize::new(WINDOW)));
        near.retain(|token| !token.is_comment() && (typed.is_empty() || !token.range.contains_range(typed)));
        let cursor = near.partition_point(|token| token.range.start() < typed.start());
        let before = |position: usize| position.checked_sub(1).map(|at| near[at].text);
        let mut uses = FxHashMap::default();
        for (position, token) in near.iter().enumerate() {
            // A member and a variable of one name have nothing to do with each other.
            if (before(position) == Some(".")) != (before(cursor) == Some(".")) {
                continue;
            }
            let nearness = HALF_DISTANCE / (HALF_DISTANCE + position.abs_diff(cursor) as f32);
            let side = if position < cursor { 1.0 } else { BELOW };
            let context = if before(position) == before(cursor) { SAME_CONTEXT } else { 1.0 };
            *uses.entry(token.text).or_default() += nearness * side * context;
        }
        let expected_type = expected_type(db, front_end, file, &near[..cursor], typed.start());
        Self { front_end, uses, expected_type }
    }

    /// More is likelier.
    pub fn of(&self, item: &Completion) -> f32 {
        // What is declared nearby is there to be used, even if it has not been yet.
        let scope = match item.kind {
            SymbolKind::Local | SymbolKind::Parameter => 0.5,
            SymbolKind::Field => 0.05,
            _ => 0.01,
        };
        let ty = match item.kind {
            SymbolKind::Type | SymbolKind::Struct => Some(item.label.as_str()),
            _ => item.detail.as_deref().map(|detail| self.front_end.notation().declared(detail).ty),
        };
        let fit = if ty.is_some() && ty == self.expected_type.as_deref() { EXPECTED_TYPE } else { 1.0 };
        fit * (scope + self.uses.get(item.label.as_str()).copied().unwrap_or_default())
    }
}

/// The type of the parameter or of the variable that a value written after `before` goes to.
fn expected_type(
    db: &dyn Db,
    front_end: &dyn FrontEnd,
    file: File,
    before: &[Token<'_>],
    offset: TextSize,
) -> Option<String> {
    let declaration = match before {
        [.., opener] if matches!(opener.text, "(" | ",") => {
            let mut call = front_end.signatures(db, file, offset).filter(|call| call.overloads.len() == 1)?;
            call.overloads.pop()?.parameters.into_iter().nth(call.active_parameter)?
        }
        [.., colon, ty, equal] if colon.text == ":" && equal.text == "=" => ty.text.to_owned(),
        [.., target, equal] if matches!(equal.text, "=" | "+=" | "-=" | "==" | "!=") => {
            front_end.describe(db, file, target.range.start())?.signature
        }
        _ => return None,
    };
    Some(front_end.notation().declared(&declaration).ty.to_owned())
}
