//! The queries that join a unit to the checker.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::check::Checker;
use super::check::accesses::{Accesses, Order};
use super::check::facts::{Restricted, Summary};
use super::program;
use super::syntax::ast::DeclId;
use super::types::Item;
use super::unit::{Unit, parse_unit, tunes_warnings};
use crate::base::db::{Db, Diagnostic, File, Span};
use crate::languages::Census;
use crate::languages::c_family::changes::Words;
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
    /// It uses `__LINE__` or a name that is lost, so an edit to text that it does not name may change it.
    pub is_unsteady: bool,
    pub words: Words,
}

/// What checking some parts of a unit gave, but for their bodies.
#[derive(Debug, PartialEq, Eq)]
pub struct Declarations {
    /// With all of the preprocessor's and the parser's.
    pub diagnostics: Vec<Diagnostic>,
    /// The positions of the parts that had something to report, or a name that is lost.
    pub noisy: FxHashSet<usize>,
    census: Census,
}

#[salsa::tracked]
pub fn check_declarations(db: &dyn Db, main: File) -> Arc<Declarations> {
    Arc::new(check_parts(parse_unit(db, main), |_| true))
}

pub fn check_parts(unit: &Unit, is_wanted: impl Fn(usize) -> bool) -> Declarations {
    let (mut checker, mut noisy) = (unit.checker(), FxHashSet::default());
    let wanted: Vec<bool> = (0..unit.parts.all.len()).map(is_wanted).collect();
    for (position, part) in unit.parts.all.iter().enumerate().filter(|(position, _)| wanted[*position]) {
        let before = (checker.diagnostics.len(), checker.excused_names);
        checker.check_chunks(part.chunks.clone());
        noisy.extend(((checker.diagnostics.len(), checker.excused_names) != before).then_some(position));
    }
    for ((_, name), ids) in unit.tree.scopes.iter().filter(|(_, ids)| ids.len() > 1) {
        let (before, positions) = (checker.diagnostics.len(), ids.iter().map(|&id| unit.parts.position_of(id)));
        if positions.clone().any(|position| wanted.get(position) == Some(&true)) {
            checker.check_redeclarations(name, ids);
            noisy.extend(positions.filter(|_| checker.diagnostics.len() > before));
        }
    }
    // The checker's errors in what did not parse only follow from that.
    let holds = |outer: &Loc, span: Span| {
        outer.span.is_some_and(|it| it.piece == span.piece && it.range.contains_range(span.range))
    };
    let is_sound = |loc: Loc| loc.span.is_some_and(|span| !unit.broken.iter().any(|outer| holds(outer, span)));
    let checked = checker.diagnostics.into_iter().filter(|diagnostic| is_sound(diagnostic.place));
    let diagnostics = unit.diagnostics.iter().cloned().chain(checked).filter_map(place).collect();
    Declarations { diagnostics, noisy, census: checker.census }
}

/// The outcomes of a unit's functions.
#[derive(Clone, Copy)]
pub struct Outcomes<'a> {
    pub db: &'a dyn Db,
    pub unit: &'a Unit,
    /// Those of an earlier version that still hold. To ask salsa for them would check their bodies again.
    pub kept: Option<&'a FxHashMap<DeclId, Arc<Outcome>>>,
}

impl<'a> Outcomes<'a> {
    pub fn new(db: &'a dyn Db, unit: &'a Unit) -> Self {
        Self { db, unit, kept: None }
    }

    pub fn of(self, item: &Item) -> &'a Outcome {
        let kept = self.kept.filter(|_| item.instance.is_empty()).and_then(|kept| kept.get(&item.decl));
        kept.unwrap_or_else(|| outcome_of(self.db, self.unit, item))
    }
}

#[salsa::interned]
struct ItemKey<'db> {
    #[returns(copy)]
    main: File,
    item: Item,
}

/// Of a function's body or of a global's initializer, in one instance.
pub fn outcome_of<'db>(db: &'db dyn Db, unit: &Unit, item: &Item) -> &'db Arc<Outcome> {
    check_body(db, ItemKey::new(db, unit.file, item.clone()))
}

/// A body's tree is not kept: parsing it again is cheaper than the memory.
#[salsa::tracked]
fn check_body<'db>(db: &'db dyn Db, key: ItemKey<'db>) -> Arc<Outcome> {
    Arc::new(check_item(db, parse_unit(db, key.main(db)), key.item(db)))
}

fn check_item(db: &dyn Db, unit: &Unit, item: &Item) -> Outcome {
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
        is_unsteady: body.notes.reads_line || checker.excused_names > 0,
        words: body.words,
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

/// A template's expressions count once for each of its instances.
pub fn census(db: &dyn Db, unit: &Unit) -> Census {
    let bodies = unit.functions().map(Item::plain).chain(program::instances(Outcomes::new(db, unit), &unit.functions));
    bodies.map(|item| outcome_of(db, unit, &item).census).chain([check_declarations(db, unit.file).census]).sum()
}
