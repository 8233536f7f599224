//! The queries that join a file's program to the checker.

use super::check::{self, Effect, Effects, Report, reach};
use super::modules::{Assembly, Body, Unit, assembly, main_file};
use super::parameters;
use super::resolve::{self, Model, Program};
use super::syntax::Dialect;
use super::syntax::ast::FunctionBody;
use super::types::Def;
use crate::base::db::{Db, Diagnostic, File, Span};
use crate::base::db::{Observation, Survey, functions_to_ask, par_map};
use crate::compilation;
use crate::languages::Census;
use crate::languages::c_family::Loc;
use crate::languages::c_family::place;
use crate::languages::c_family::preprocess::body_piece;
use crate::languages::c_family::unfinished::{Aside, check_while_typing};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

/// What the declarations of a file's program mean. No body is a part of it.
#[salsa::tracked(no_eq)]
pub(crate) fn model(db: &dyn Db, file: File) -> Model {
    Model::new(program(db, file).clone())
}

#[salsa::tracked]
fn program(db: &dyn Db, file: File) -> Program {
    let (assembly, compilation) = (assembly(db, file), compilation::of(db, main_file(db, file)));
    let units = assembly.units.iter().zip(&assembly.unit_modules).map(|(unit, &module)| resolve::Unit {
        ast: unit.ast.clone(),
        module,
        is_hlsl: unit.language.dialect == Dialect::Hlsl,
        is_glsl: unit.language.dialect == Dialect::Glsl,
        version: unit.language.version,
        is_incomplete: unit.lacks_text || unit.has_lost_declarations,
    });
    Program {
        units: units.collect(),
        modules: assembly.modules.clone(),
        entry: compilation.entry().map(Into::into),
        stage: compilation.stage().map(Into::into),
        target: compilation.target().unwrap_or_default(),
        are_enums_unscoped: compilation.flags.has("-unscoped-enum"),
    }
}

/// What checking some code gave.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// The tokens on either side of each inactive branch.
    pub inactive: Vec<(Span, Span)>,
    pub census: Census,
    /// It uses `__LINE__`, so an edit to another body may change it.
    reads_line: bool,
    effects: Effects,
}

impl Outcome {
    /// The checker's errors in code that did not parse only follow from that.
    fn add(&mut self, diagnostics: &[Diagnostic<Loc>], report: Report, broken: &[Loc]) {
        let is_inside = |span: Span, outer: &Loc| {
            outer.span.is_some_and(|outer| outer.piece == span.piece && outer.range.contains_range(span.range))
        };
        let is_sound = |loc: Loc| loc.span.is_some_and(|span| !broken.iter().any(|outer| is_inside(span, outer)));
        let checked = report.diagnostics.into_iter().filter(|diagnostic| is_sound(diagnostic.place));
        self.diagnostics.extend(diagnostics.iter().cloned().chain(checked).filter_map(place));
        if broken.is_empty() {
            self.effects = report.effects;
        }
        let (unknown, all) = report.census;
        self.census = [self.census, Census { unknown, all }].into_iter().sum();
    }
}

/// The units that are checked for a file: the whole module for its primary file, else the one that holds the file.
pub(super) fn checked_units(assembly: &Assembly) -> Range<usize> {
    match assembly.main {
        0 => 0..assembly.unit_modules.partition_point(|&module| module == 0),
        main => main..main + 1,
    }
}

#[salsa::tracked]
pub(crate) fn check_declarations(db: &dyn Db, file: File) -> Outcome {
    let (assembly, model) = (assembly(db, file), model(db, file));
    let mut outcome = Outcome::default();
    outcome.add(&assembly.diagnostics, Report::default(), &[]);
    for index in checked_units(assembly) {
        let unit = &assembly.units[index];
        outcome.add(&unit.diagnostics, check::declarations(model, index as u32), &unit.broken);
        outcome.inactive.extend(&unit.notes.inactive);
    }
    outcome
}

/// One late body of the program of `file`.
#[salsa::tracked]
pub(crate) struct BodyKey<'db> {
    #[returns(copy)]
    place: (File, usize, usize),
}

#[salsa::tracked(returns(deref))]
fn bodies_of_unit(db: &dyn Db, file: File, unit: usize) -> Vec<BodyKey<'_>> {
    (0..assembly(db, file).units[unit].bodies.len()).map(|body| BodyKey::new(db, (file, unit, body))).collect()
}

/// Those of the units that are checked.
pub(crate) fn bodies(db: &dyn Db, file: File) -> Vec<BodyKey<'_>> {
    checked_units(assembly(db, file)).flat_map(|unit| bodies_of_unit(db, file, unit)).copied().collect()
}

/// A body's tree is not kept: parsing it again is cheaper than the memory.
#[salsa::tracked]
pub(crate) fn check_body<'db>(db: &'db dyn Db, key: BodyKey<'db>) -> Outcome {
    check_while_typing(|aside| check_text(db, key, aside), |outcome| &mut outcome.diagnostics)
}

fn check_text(db: &dyn Db, key: BodyKey<'_>, aside: &Aside) -> Outcome {
    let (file, unit, index) = key.place(db);
    let assembly = assembly(db, file);
    let late = &assembly.units[unit].bodies[index];
    let Body { ast, root, notes, diagnostics, broken, lacks_text } = assembly.parse_body(db, unit, late, aside);
    let function = Def { unit: unit as u32, id: late.function };
    let report = if lacks_text { Report::default() } else { check::body(model(db, file), function, &ast, root) };
    let reads_line = notes.uses.iter().any(|(_, used)| used.name.text == "__LINE__");
    let mut outcome = Outcome { inactive: notes.inactive, reads_line, ..Outcome::default() };
    outcome.add(&diagnostics, report, &broken);
    outcome
}

/// A body of the program, by its unit and its place among the unit's bodies.
#[derive(Clone, Copy)]
struct BodyPlace {
    unit: usize,
    index: usize,
}

impl BodyPlace {
    fn outcome(self, db: &dyn Db, file: File) -> &Outcome {
        check_body(db, bodies_of_unit(db, file, self.unit)[self.index])
    }
}

/// What the rules that follow calls found, and the bodies outside the checked units that they read.
fn follow_calls(db: &dyn Db, file: File) -> (Vec<Diagnostic>, Vec<BodyPlace>) {
    let (assembly, model) = (assembly(db, file), model(db, file));
    let checked = checked_units(assembly);
    let imported = RefCell::new(FxHashMap::default());
    let effects_of = |function: Def| {
        let definition = model.definition(function)?;
        let FunctionBody::Late(body) = model.function(definition)?.body? else { return None };
        let place = BodyPlace { unit: definition.unit as usize, index: body.0 as usize };
        if !checked.contains(&place.unit) {
            imported.borrow_mut().insert(definition, place);
        }
        Some(&place.outcome(db, file).effects)
    };
    let of_unit =
        |unit: usize| assembly.units[unit].bodies.iter().map(move |it| Def { unit: unit as u32, id: it.function });
    let mut entry_points = parameters::certain_entry_points(db, file);
    entry_points.retain(|(def, _)| checked.contains(&(def.unit as usize)));
    let subject = reach::Subject {
        model,
        entry_points: &entry_points,
        functions: &checked.clone().flat_map(of_unit).collect::<Vec<_>>(),
        checks_capabilities: !compilation::of(db, main_file(db, file)).flags.has("-ignore-capabilities"),
        effects_of: &effects_of,
    };
    let found = reach::check(&subject).into_iter().filter_map(place).collect();
    (found, imported.take().into_values().collect())
}

/// The units of a file's program. The rules that follow calls see a body's effects, and nothing else of it.
struct Units {
    file: File,
    units: Vec<Arc<Unit>>,
    checked: Range<usize>,
    /// Those rules found something. It has places, which an edit moves, so they run again each time.
    has_findings: bool,
}

impl Survey for Units {
    type Function = BodyPlace;
    type Summary = Vec<Effect>;

    fn new(db: &dyn Db, file: File) -> (Self, Vec<BodyPlace>) {
        // Every body asks for it, so threads would only wait for one another.
        model(db, file);
        let (units, checked) = (assembly(db, file).units.clone(), checked_units(assembly(db, file)));
        let of_unit = |unit: usize| (0..units[unit].bodies.len()).map(move |index| BodyPlace { unit, index });
        let mut places: Vec<_> = checked.clone().flat_map(of_unit).collect();
        par_map(db, &places, |db, place| _ = place.outcome(db, file));
        let (found, imported) = follow_calls(db, file);
        places.extend(imported);
        (Self { file, units, checked, has_findings: !found.is_empty() }, places)
    }

    /// What the source tree takes for a body may hold declarations.
    fn is_current(&self, db: &dyn Db, file: File) -> bool {
        assembly(db, file).units.iter().map(Arc::as_ptr).eq(self.units.iter().map(Arc::as_ptr))
    }

    fn observe(&self, db: &dyn Db, place: BodyPlace) -> Observation<Vec<Effect>> {
        let outcome = place.outcome(db, self.file);
        let is_quiet = outcome.diagnostics.is_empty() && outcome.inactive.is_empty() && !outcome.reads_line;
        Observation {
            bodies: self.units[place.unit].bodies[place.index].tokens.iter().filter_map(body_piece).collect(),
            summary: outcome.effects.list.clone(),
            is_silent: is_quiet || !self.checked.contains(&place.unit),
        }
    }

    fn summaries_hold(&self, db: &dyn Db, edited: &[(BodyPlace, &Vec<Effect>)]) -> bool {
        edited.iter().all(|(place, effects)| place.outcome(db, self.file).effects.list == **effects)
    }
}

/// What checking a file gave. Not for queries.
pub(crate) struct Outcomes<'db> {
    /// Of the declarations, and of each body that may have something to report.
    pub parts: Vec<&'db Outcome>,
    /// Of the rules that follow calls.
    pub through_calls: Vec<Diagnostic>,
}

pub(crate) fn outcomes(db: &dyn Db, file: File) -> Outcomes<'_> {
    let declarations = check_declarations(db, file);
    let (survey, places) = functions_to_ask::<Units>(db, file);
    Outcomes {
        parts: std::iter::once(declarations).chain(places.into_iter().map(|it| it.outcome(db, file))).collect(),
        through_calls: if survey.has_findings { follow_calls(db, file).0 } else { Vec::new() },
    }
}
