//! What the editor asks about a file.
//!
//! Names are explained by the checker's facts. Where there are none, as in an inactive branch or in a statement that is
//! half typed, they are looked up from the tokens.

mod describe;
mod names;
mod outline;
mod typing;

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::check::{self, Entity, Facts, LateBody, Local};
use super::syntax;
use super::types::Type;
use super::unit::{Body, Unit, unit_of};
use crate::base::db::{Db, File, Locator, Piece, Span};
use crate::base::text::{TextRange, TextSize};
use crate::languages::c_family::editing::{Lexeme, last_operand};
use crate::languages::c_family::preprocess::body_piece;
use crate::languages::c_family::unfinished::Aside;
use crate::languages::c_family::{Loc, Spacing, Token};

/// How many macros in a row are followed to find what a word stands for.
const MAX_ALIASES: usize = 8;

/// A unit's bodies and mentions by piece, so that a question about one place is quick in a large file.
#[derive(Default)]
struct Index {
    bodies: FxHashMap<Piece, Vec<usize>>,
    mentions: FxHashMap<Piece, Vec<usize>>,
}

#[salsa::tracked(no_eq)]
fn index(db: &dyn Db, main: File) -> Index {
    let (unit, mut index) = (unit_of(db, main), Index::default());
    for (number, body) in unit.globals.bodies.iter().enumerate() {
        for span in body.tokens.iter().filter_map(|token| token.loc.span) {
            let bodies = index.bodies.entry(span.piece).or_default();
            bodies.extend((bodies.last() != Some(&number)).then_some(number));
        }
    }
    for (number, mention) in unit.report.facts.iter().flat_map(|facts| &facts.mentions).enumerate() {
        if let Some(span) = mention.name.loc.in_macro.or(mention.name.loc.span) {
            index.mentions.entry(span.piece).or_default().push(number);
        }
    }
    index
}

/// Each move of the cursor brings several requests about one body. Keeping every body would take too much memory.
#[salsa::tracked(no_eq, lru = 2, returns(clone))]
fn recent_body(db: &dyn Db, main: File, number: usize) -> Option<Arc<Body>> {
    let unit = unit_of(db, main);
    Some(Arc::new(unit.check_body(db, unit.globals.bodies.get(number)?, &Aside::default(), true)))
}

/// One request's view of a file.
pub(super) struct View<'a> {
    db: &'a dyn Db,
    file: File,
    unit: &'a Unit,
    index: &'a Index,
    locator: RefCell<Locator<'a>>,
}

/// The names that can be seen from a place.
struct Sight<'a> {
    /// The innermost last.
    locals: Vec<&'a Local>,
    /// How many global names there are above it.
    position: usize,
}

fn facts_of(body: &Body) -> impl Iterator<Item = &Facts> {
    body.report.facts.iter()
}

impl<'a> View<'a> {
    /// The text of `file`, as a part of `root`.
    pub(super) fn new(db: &'a dyn Db, root: File, file: File) -> Self {
        let unit = unit_of(db, root);
        View { db, file, unit, index: index(db, unit.file), locator: RefCell::new(Locator::new(db)) }
    }

    /// `None` if it lies in another file.
    fn range_of(&self, span: Span) -> Option<TextRange> {
        self.locator.borrow_mut().locate(span).filter(|place| place.file == self.file).map(|place| place.range)
    }

    fn range_of_body(&self, body: &LateBody) -> Option<TextRange> {
        let whole =
            |token: &Token| self.range_of(body_piece(token).map(|piece| piece.whole(self.db)).or(token.loc.span)?);
        Some(whole(body.tokens.first()?)?.cover(whole(body.tokens.last()?)?))
    }

    /// What an index has for the pieces that touch a range.
    fn indexed(&self, index: &FxHashMap<Piece, Vec<usize>>, within: TextRange) -> Vec<usize> {
        let pieces = self.file.spans_in(self.db, within).into_iter().filter_map(|span| index.get(&span.piece));
        let mut all: Vec<_> = pieces.flatten().copied().collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    fn bodies_in(&self, within: TextRange) -> impl Iterator<Item = (&'a LateBody, Arc<Body>)> {
        let (db, unit, mut numbers) = (self.db, self.unit, self.indexed(&self.index.bodies, within));
        numbers.retain(|&number| {
            self.range_of_body(&unit.globals.bodies[number]).is_some_and(|it| it.intersect(within).is_some())
        });
        let is_alone = numbers.len() == 1;
        numbers.into_iter().filter_map(move |number| {
            let late = &unit.globals.bodies[number];
            Some((
                late,
                if is_alone {
                    recent_body(db, unit.file, number)?
                } else {
                    Arc::new(unit.check_body(db, late, &Aside::default(), true))
                },
            ))
        })
    }

    fn body_at(&self, offset: TextSize) -> Option<(&'a LateBody, Arc<Body>)> {
        self.bodies_in(TextRange::empty(offset)).last()
    }

    fn sight<'b>(&self, body: Option<&'b (&LateBody, Arc<Body>)>, offset: TextSize) -> Sight<'b> {
        let Some((late, body)) = body else { return Sight { locals: Vec::new(), position: usize::MAX } };
        let range = |loc: Loc| self.range_of(loc.span?);
        let is_seen = |local: &&Local| {
            range(local.name.loc).is_none_or(|name| name.end() <= offset)
                && range(local.scope).is_none_or(|scope| scope.contains_inclusive(offset))
        };
        Sight {
            locals: facts_of(body).flat_map(|facts| &facts.locals).filter(is_seen).collect(),
            position: late.position,
        }
    }

    fn look_up<'b>(&'b self, sight: &Sight<'b>, name: &str) -> Option<&'b Entity> {
        let local = sight.locals.iter().rfind(|local| local.name.text == name).map(|local| &local.entity);
        local.or_else(|| self.unit.globals.meanings(name, sight.position).next())
    }

    /// The type of the operand that the tokens end in.
    fn type_before(&self, sight: &Sight<'_>, tokens: &[Lexeme<'_>]) -> Option<Type> {
        let token = |lexeme: &Lexeme<'_>| Token::new(lexeme.kind, lexeme.text, Loc::default(), Spacing::Space);
        let mut tokens: Vec<_> = last_operand(tokens).iter().map(token).collect();
        for _ in 0..MAX_ALIASES {
            let first = tokens.first()?;
            let Some(alias) = self.unit.macros.first(&first.text).filter(|it| it.parameters.is_none()) else { break };
            tokens.splice(..1, alias.replacement.iter().cloned());
        }
        let expr = syntax::parse_expression(tokens, &self.unit.dialect)?;
        Some(check::type_of(&expr, &self.unit.dialect, &self.unit.globals, &sight.locals))
    }
}
