//! The queries that join a file's program to the checker.

use super::check::{self, Report};
use super::modules::{Assembly, Body, Unit, assembly, main_file};
use super::resolve::{self, Model, Program};
use super::syntax::Dialect;
use super::types::Def;
use crate::base::db::{Db, Diagnostic, File, Span};
use crate::base::db::{Observation, Survey, functions_to_ask};
use crate::compilation;
use crate::languages::Census;
use crate::languages::c_family::Loc;
use crate::languages::c_family::place;
use crate::languages::c_family::preprocess::body_piece;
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
}

impl Outcome {
    /// The checker's errors in code that did not parse only follow from that.
    fn add(&mut self, diagnostics: &Vec<Diagnostic<Loc>>, report: Report, broken: &[Loc]) {
        let is_inside = |span: Span, outer: &Loc| {
            outer.span.is_some_and(|outer| outer.piece == span.piece && outer.range.contains_range(span.range))
        };
        let is_sound = |loc: Loc| loc.span.is_some_and(|span| !broken.iter().any(|outer| is_inside(span, outer)));
        let checked = report.diagnostics.into_iter().filter(|diagnostic| is_sound(diagnostic.place));
        self.diagnostics.extend(diagnostics.iter().cloned().chain(checked).filter_map(place));
        let (unknown, all) = report.census;
        self.census = [self.census, Census { unknown, all }].into_iter().sum();
    }
}

/// The units that are checked for a file: the whole module for its primary file, else the one that holds the file.
pub(super) fn checked_units(assembly: &Assembly) -> std::ops::Range<usize> {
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
pub(crate) fn bodies(db: &dyn Db, file: File) -> Vec<BodyKey<'_>> {
    let assembly = assembly(db, file);
    let of_unit =
        |unit: usize| (0..assembly.units[unit].bodies.len()).map(move |body| BodyKey::new(db, (file, unit, body)));
    checked_units(assembly).flat_map(of_unit).collect()
}

/// A body's tree is not kept: parsing it again is cheaper than the memory.
#[salsa::tracked]
pub(crate) fn check_body<'db>(db: &'db dyn Db, key: BodyKey<'db>) -> Outcome {
    let (file, unit, index) = key.place(db);
    let assembly = assembly(db, file);
    let late = &assembly.units[unit].bodies[index];
    let Body { ast, root, notes, diagnostics, broken, lacks_text } = assembly.parse_body(db, unit, late);
    let function = Def { unit: unit as u32, id: late.function };
    let report = if lacks_text { Report::default() } else { check::body(model(db, file), function, &ast, root) };
    let reads_line = notes.uses.iter().any(|(_, used)| used.name.text == "__LINE__");
    let mut outcome = Outcome { inactive: notes.inactive, reads_line, ..Outcome::default() };
    outcome.add(&diagnostics, report, &broken);
    outcome
}

/// The units of a file's program. Nothing that lies in a body is seen from outside it, so its summary is empty.
struct Units {
    file: File,
    units: Vec<Arc<Unit>>,
}

impl Survey for Units {
    type Function = usize;
    type Summary = ();

    fn new(db: &dyn Db, file: File) -> (Self, Vec<usize>) {
        // Every body asks for it, so threads would only wait for one another.
        model(db, file);
        (Self { file, units: assembly(db, file).units.clone() }, (0..bodies(db, file).len()).collect())
    }

    /// What the source tree takes for a body may hold declarations.
    fn is_current(&self, db: &dyn Db, file: File) -> bool {
        assembly(db, file).units.iter().map(Arc::as_ptr).eq(self.units.iter().map(Arc::as_ptr))
    }

    fn observe(&self, db: &dyn Db, function: usize) -> Observation<()> {
        let key = bodies(db, self.file)[function];
        let ((_, unit, index), outcome) = (key.place(db), check_body(db, key));
        Observation {
            bodies: self.units[unit].bodies[index].tokens.iter().filter_map(body_piece).collect(),
            summary: (),
            is_silent: outcome.diagnostics.is_empty() && outcome.inactive.is_empty() && !outcome.reads_line,
        }
    }

    fn summaries_hold(&self, _: &dyn Db, _: &[(usize, &())]) -> bool {
        true
    }
}

/// Those of the file's declarations, and of each body that may have something to report. Not for queries.
pub(crate) fn outcomes(db: &dyn Db, file: File) -> impl Iterator<Item = &Outcome> {
    let declarations = check_declarations(db, file);
    let (_, functions) = functions_to_ask::<Units>(db, file);
    let of_bodies = functions.into_iter().map(move |function| check_body(db, bodies(db, file)[function]));
    std::iter::once(declarations).chain(of_bodies)
}
