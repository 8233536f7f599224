//! The queries that join a unit to the checker.

use std::sync::Arc;

use super::check::Checker;
use super::check::accesses::{Accesses, Order};
use super::check::facts::{Restricted, Summary};
use super::program;
use super::syntax::ast::DeclId;
use super::types::Item;
use super::unit::{Unit, parse_unit, tunes_warnings};
use crate::base::db::{Db, Diagnostic, File, Observation, Span, Survey, functions_to_ask, par_map};
use crate::languages::Census;
use crate::languages::c_family::preprocess::body_piece;
use crate::languages::c_family::unfinished::{Aside, check_while_typing};
use crate::languages::c_family::{Loc, place};

/// What checking some code gave.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// The tokens on either side of each inactive branch.
    pub inactive: Vec<(Span, Span)>,
    pub census: Census,
    pub summary: Summary,
    /// Each place of what the summary lists as restricted.
    pub restricted: Vec<(Restricted, Loc)>,
    /// It uses `__LINE__`, so an edit to another body may change it.
    reads_line: bool,
}

#[salsa::tracked]
pub fn check_declarations(db: &dyn Db, main: File) -> Outcome {
    let unit = parse_unit(db, main);
    let mut checker = unit.checker();
    checker.check_declarations();
    // The checker's errors in what did not parse only follow from that.
    let holds = |outer: &Loc, span: Span| {
        outer.span.is_some_and(|it| it.piece == span.piece && it.range.contains_range(span.range))
    };
    let is_sound = |loc: Loc| loc.span.is_some_and(|span| !unit.broken.iter().any(|outer| holds(outer, span)));
    let checked = checker.diagnostics.into_iter().filter(|diagnostic| is_sound(diagnostic.place));
    let diagnostics = unit.diagnostics.iter().cloned().chain(checked).filter_map(place).collect();
    Outcome { diagnostics, inactive: unit.notes.inactive.clone(), census: checker.census, ..Outcome::default() }
}

#[salsa::interned]
struct ItemKey<'db> {
    #[returns(copy)]
    main: File,
    item: Item,
}

/// Of a function's body or of a global's initializer, in one instance.
pub fn outcome_of<'db>(db: &'db dyn Db, unit: &Unit, item: &Item) -> &'db Outcome {
    check_body(db, ItemKey::new(db, unit.file, item.clone()))
}

/// A body's tree is not kept: parsing it again is cheaper than the memory.
#[salsa::tracked]
fn check_body<'db>(db: &'db dyn Db, key: ItemKey<'db>) -> Outcome {
    let (unit, item) = (parse_unit(db, key.main(db)), key.item(db));
    if unit.body_tokens(item.decl).is_empty() {
        let mut checker = unit.checker();
        checker.check_declaration(item);
        return Outcome { summary: checker.take_summary(), ..Outcome::default() };
    }
    check_while_typing(|aside| check_text(db, unit, item, aside), |outcome| &mut outcome.diagnostics)
}

fn check_text(db: &dyn Db, unit: &Unit, item: &Item, aside: &Aside) -> Outcome {
    let body = unit.parse_body(db, item.decl, aside);
    let mut checker = Checker::new(&unit.tree, &body.tree, &unit.options);
    checker.has_fatal_warnings &= !tunes_warnings(&body.notes);
    if !body.lacks_text {
        checker.check_body(item, &body.block);
    }
    let is_pattern = checker.is_dependent(item);
    Outcome {
        summary: if is_pattern { Summary::default() } else { checker.take_summary() },
        census: if is_pattern { Census::default() } else { checker.census },
        reads_line: body.notes.uses.iter().any(|(_, used)| used.name.text == "__LINE__"),
        diagnostics: body.diagnostics.into_iter().chain(checker.diagnostics).filter_map(place).collect(),
        restricted: checker.restricted,
        inactive: body.notes.inactive,
    }
}

/// The order in which DXC meets what a function's own body uses.
pub fn order_of_uses(db: &dyn Db, unit: &Unit, function: DeclId) -> Order {
    let body = unit.parse_body(db, function, &Aside::default());
    let mut checker = Checker::new(&unit.tree, &body.tree, &unit.options);
    checker.accesses = Some(Accesses::default());
    checker.check_body(&Item::plain(function), &body.block);
    checker.take_order()
}

/// A unit, with what the rules that span functions find in it.
struct Program {
    unit: Arc<Unit>,
    diagnostics: Vec<Diagnostic>,
}

impl Survey for Program {
    type Function = DeclId;
    type Summary = Summary;

    fn new(db: &dyn Db, main: File) -> (Self, Vec<DeclId>) {
        let unit = parse_unit(db, main).clone();
        let functions: Vec<_> = unit.functions().collect();
        par_map(db, &functions, |db, &function| _ = outcome_of(db, &unit, &Item::plain(function)));
        (Self { diagnostics: program::diagnostics(db, &unit), unit }, functions)
    }

    /// A diagnostic may lie in a body that has been edited since.
    fn is_current(&self, db: &dyn Db, main: File) -> bool {
        self.diagnostics.is_empty() && Arc::ptr_eq(parse_unit(db, main), &self.unit)
    }

    fn observe(&self, db: &dyn Db, function: DeclId) -> Observation<Summary> {
        let outcome = outcome_of(db, &self.unit, &Item::plain(function));
        Observation {
            bodies: self.unit.body_tokens(function).iter().filter_map(body_piece).collect(),
            summary: outcome.summary.clone(),
            is_silent: outcome.diagnostics.is_empty() && outcome.inactive.is_empty() && !outcome.reads_line,
        }
    }

    /// An edit to a template bears on its instances.
    fn summaries_hold(&self, db: &dyn Db, edited: &[(DeclId, &Summary)]) -> bool {
        edited.iter().all(|&(function, summary)| {
            !self.unit.checker().is_in_template(function)
                && outcome_of(db, &self.unit, &Item::plain(function)).summary == *summary
        })
    }
}

/// Those of a whole unit, and its inactive branches. Not for queries.
pub fn diagnostics(db: &dyn Db, main: File) -> (Vec<Diagnostic>, Vec<(Span, Span)>) {
    let declarations = check_declarations(db, main);
    let (program, functions) = functions_to_ask::<Program>(db, main);
    let of_bodies = functions.into_iter().map(|function| outcome_of(db, &program.unit, &Item::plain(function)));
    let (mut found, mut inactive) = (Vec::new(), Vec::new());
    for outcome in std::iter::once(declarations).chain(of_bodies) {
        found.extend_from_slice(&outcome.diagnostics);
        inactive.extend_from_slice(&outcome.inactive);
    }
    found.extend_from_slice(&program.diagnostics);
    // Declarators share their type, and instances their template.
    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|diagnostic| seen.insert((diagnostic.place, diagnostic.rule)));
    (found, inactive)
}

/// A template's expressions count once for each of its instances.
pub fn census(db: &dyn Db, unit: &Unit) -> Census {
    let bodies = unit.functions().map(Item::plain).chain(program::instances(db, unit));
    bodies.map(|item| outcome_of(db, unit, &item).census).chain([check_declarations(db, unit.file).census]).sum()
}
