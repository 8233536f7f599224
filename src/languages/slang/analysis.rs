//! The queries that join a file's program to the checker.

use std::ops::Range;
use std::sync::Arc;

use rowan::GreenNode;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::change::Change;
use super::check::{self, Effects, Report};
use super::modules::{self, Assembly, Body, assembly, main_file};
use super::resolve::{self, Model, Program};
use super::syntax::Dialect;
use super::types::Def;
use crate::base::db::{Db, Diagnostic, File, Piece, Span, par_map};
use crate::compilation;
use crate::languages::Census;
use crate::languages::c_family::changes::Words;
use crate::languages::c_family::preprocess::body_piece;
use crate::languages::c_family::unfinished::{Aside, check_while_typing};
use crate::languages::c_family::{Loc, place};

/// What the declarations of a file's program mean. No body is a part of it.
#[salsa::tracked(no_eq)]
pub(crate) fn model(db: &dyn Db, file: File) -> Arc<Model> {
    Arc::new(Model::new(program(db, file).clone(), &check::Quiet))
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
#[derive(Default)]
pub(crate) struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// The tokens on either side of each inactive branch.
    pub inactive: Vec<(Span, Span)>,
    pub census: Census,
    /// It uses `__LINE__`, so an edit to another body may change it.
    pub reads_line: bool,
    pub effects: Effects,
    /// Those of a body, by which alone it reaches declarations.
    pub words: Words,
    /// The pieces that a body was read from, as they were.
    text: SmallVec<[(Piece, GreenNode); 1]>,
    /// See [`Report`].
    faulty: Vec<Def>,
    unknown_names: Vec<Span>,
}

impl Outcome {
    /// Whether it is of the body's present text.
    pub(super) fn is_current(&self, db: &dyn Db) -> bool {
        !self.reads_line && self.text.iter().all(|(piece, green)| std::ptr::eq(&**piece.green(db), &**green))
    }

    /// It has no message, which might tell of any declaration.
    pub(super) fn is_quiet(&self) -> bool {
        self.diagnostics.is_empty() && !self.effects.has_faults()
    }

    /// Of a quiet body that the change does not affect.
    pub(super) fn renumbered(&self, change: &Change) -> Option<Outcome> {
        Some(Outcome {
            effects: self.effects.renumbered(&|def| change.follow(def))?,
            inactive: self.inactive.clone(),
            words: self.words.clone(),
            text: self.text.clone(),
            unknown_names: self.unknown_names.clone(),
            census: self.census,
            ..Outcome::default()
        })
    }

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
        self.faulty.extend(report.faulty);
        self.unknown_names.extend(report.unknown_names.iter().filter_map(|loc| loc.span));
        self.census = report.census;
    }
}

/// The units that are checked for a file: the whole module for its primary file, else the one that holds the file.
pub(super) fn checked_units(assembly: &Assembly) -> Range<usize> {
    match assembly.main {
        0 => 0..assembly.unit_modules.partition_point(|&module| module == 0),
        main => main..main + 1,
    }
}

#[salsa::tracked(no_eq)]
pub(crate) fn check_declarations(db: &dyn Db, file: File) -> Arc<Outcome> {
    Arc::new(check_wanted_declarations(db, file, &|_| true))
}

/// Checks those that were faulty or that the change affects, since the others have nothing to report.
pub(super) fn recheck_declarations(db: &dyn Db, file: File, earlier: &Outcome, change: &Change) -> Outcome {
    let faulty: FxHashSet<Def> = earlier.faulty.iter().filter_map(|&def| change.follow(def)).collect();
    check_wanted_declarations(db, file, &|def| change.after.contains(def) || faulty.contains(&def))
}

fn check_wanted_declarations(db: &dyn Db, file: File, is_wanted: &dyn Fn(Def) -> bool) -> Outcome {
    let (assembly, model) = (assembly(db, file), model(db, file));
    let mut outcome = Outcome::default();
    outcome.add(&assembly.diagnostics, Report::default(), &[]);
    for index in checked_units(assembly) {
        let unit = &assembly.units[index];
        outcome.add(&unit.diagnostics, check::declarations(model, index as u32, is_wanted), &unit.broken);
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

/// A body's tree is not kept: parsing it again is cheaper than the memory.
#[salsa::tracked(no_eq)]
pub(crate) fn check_body<'db>(db: &'db dyn Db, key: BodyKey<'db>) -> Arc<Outcome> {
    Arc::new(check_while_typing(|aside| check_text(db, key, aside), |outcome| &mut outcome.diagnostics))
}

fn check_text(db: &dyn Db, key: BodyKey<'_>, aside: &Aside) -> Outcome {
    let (file, unit, index) = key.place(db);
    let assembly = assembly(db, file);
    let late = &assembly.units[unit].bodies[index];
    let Body { ast, root, words, notes, diagnostics, broken, lacks_text } = assembly.parse_body(db, unit, late, aside);
    let function = Def { unit: unit as u32, id: late.function };
    let report = if lacks_text { Report::default() } else { check::body(model(db, file), function, &ast, root) };
    let reads_line = notes.reads_line;
    let text = late.tokens.iter().filter_map(body_piece).map(|piece| (piece, piece.green(db).clone())).collect();
    let mut outcome = Outcome { inactive: notes.inactive, reads_line, words, text, ..Outcome::default() };
    outcome.add(&diagnostics, report, &broken);
    outcome
}

pub(super) fn body_outcome(db: &dyn Db, file: File, unit: usize, index: usize) -> &Arc<Outcome> {
    check_body(db, bodies_of_unit(db, file, unit)[index])
}

/// For a header whose includer lacks text, so that unknown names get no error. If the header lacks none itself and has
/// only one such name, a slip for a known one, it does not lean on the missing text, and the name is a mistake.
pub(super) fn slip_in_header(db: &dyn Db, header: File, declarations: &Outcome) -> Option<Diagnostic> {
    let (assembly, model) = (assembly(db, header), model(db, header));
    let (unit, source) = (assembly.main, &assembly.units[assembly.main]);
    let is_in_header = |span: &Span| span.piece.file(db) == header;
    let function = |index: usize| Def { unit: unit as u32, id: source.bodies[index].function };
    let is_own = |&index: &usize| model.decl(function(index)).name.loc.span.as_ref().is_some_and(is_in_header);
    let mut own = (0..source.bodies.len()).filter(is_own).peekable();
    if !model.may_lack_names(function(*own.peek()?))
        || declarations.unknown_names.iter().any(is_in_header)
        || !modules::is_whole(db, header)
    {
        return None;
    }
    let mut holders =
        own.flat_map(|index| body_outcome(db, header, unit, index).unknown_names.iter().map(move |_| index));
    let index = holders.next().filter(|_| holders.next().is_none())?;
    let body = assembly.parse_body(db, unit, &source.bodies[index], &Aside::default());
    check::slips(model, function(index), &body.ast, body.root).into_iter().find_map(place)
}

/// Of a header, only its own expressions count, and not those of the file that includes it.
pub(super) fn census(db: &dyn Db, file: File) -> Census {
    let (assembly, model) = (assembly(db, file), model(db, file));
    let is_header = assembly.units[assembly.main].file != file;
    let is_counted = |loc: Loc| !is_header || loc.span.is_some_and(|span| span.piece.file(db) == file);
    let of_unit = |unit: usize| {
        let bodies = &assembly.units[unit].bodies;
        let counted: Vec<_> = (0..bodies.len()).filter(|&index| is_counted(bodies[index].tokens[0].loc)).collect();
        let of_bodies = par_map(db, &counted, |db, &index| body_outcome(db, file, unit, index).census);
        of_bodies.into_iter().chain([check::declaration_census(model, unit as u32, is_counted)])
    };
    checked_units(assembly).flat_map(of_unit).sum()
}
