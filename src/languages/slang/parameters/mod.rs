//! A program's parameters: where their bytes lie and where their resources are bound.
//!
//! Types are lowered twice, to a shape for the layout engine and to a usage for the allocator. Everything here is
//! derived from the model alone, so typing in a body repeats none of it.

mod check;
mod collect;
mod describe;
mod entry;
mod flags;
mod form;
mod holders;
mod interface;
mod nesting;
mod placement;
mod resource;
pub(super) mod rules;
mod shapes;
mod stated;
mod structs;
#[cfg(test)]
mod tests;
mod usage;
mod varyings;
mod verdict;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::entry::EntryPoint;
use self::flags::Scheme;
use self::holders::Holders;
use self::nesting::Nesting;
use self::resource::Packing;
use self::usage::Counting;
pub(super) use self::verdict::{Verdict, verdict};
use super::change::Focus;
use super::resolve::Model;
use super::types::{Def, Ty};
use super::{analysis, modules};
use crate::base::config::Target;
use crate::base::db::{Db, Diagnostic, File};
use crate::compilation::{self, Compilation};
use crate::languages::Description;
use crate::languages::c_family;
use crate::reflect::binding::{Binding, Usage};
use crate::reflect::layout::{Engine, Rules, Shape};
use crate::reflect::{self, Resource, StructInfo};

/// Lowers one model's types, and remembers each.
struct Lowering<'a> {
    model: &'a Model,
    /// The one that holds the file.
    unit: u32,
    /// If only some declarations are to be laid out and checked.
    focus: Option<&'a Focus>,
    target: Target,
    compilation: &'a Compilation,
    scheme: Scheme,
    /// Whether resources are being counted by their register classes, as they are under a shift.
    counts_shifted: bool,
    nesting: Nesting,
    shapes: FxHashMap<(Ty, Packing), Option<Shape>>,
    usages: FxHashMap<(Ty, Counting), Arc<Usage>>,
    engines: FxHashMap<Rules, Engine>,
}

impl<'a> Lowering<'a> {
    fn new(db: &'a dyn Db, file: File) -> Self {
        let model = analysis::model(db, file);
        let compilation = compilation::of(db, modules::main_file(db, file));
        Lowering {
            compilation,
            scheme: Scheme::new(model.program.target, &compilation.flags),
            counts_shifted: false,
            focus: None,
            model,
            unit: modules::assembly(db, file).main as u32,
            target: model.program.target,
            nesting: Nesting::default(),
            shapes: FxHashMap::default(),
            usages: FxHashMap::default(),
            engines: FxHashMap::default(),
        }
    }

    fn is_on_cpu(&self) -> bool {
        matches!(self.target, Target::Cuda | Target::Cpp)
    }

    fn is_in_focus(&self, def: Def) -> bool {
        self.focus.is_none_or(|focus| focus.contains(def))
    }

    fn arrange(&mut self, entry_points: &[EntryPoint]) -> Arrangement {
        let entry_points: Vec<_> = entry_points.iter().copied().filter(|entry| self.is_in_focus(entry.def)).collect();
        let parameters = self.collect(&entry_points);
        Arrangement {
            placement: self.place(&parameters),
            holders: self.holders(&parameters, &entry_points),
            parameters,
        }
    }

    fn check(
        &mut self,
        db: &dyn Db,
        file: File,
        entry_points: &[EntryPoint],
        arrangement: &Arrangement,
    ) -> Vec<Diagnostic> {
        let subject = check::Subject {
            units: analysis::checked_units(modules::assembly(db, file)),
            settings: file.settings(db),
            entry_points,
            parameters: &arrangement.parameters,
            placement: &arrangement.placement,
            holders: &arrangement.holders,
        };
        check::check(db, self, &subject).into_iter().filter_map(c_family::place).collect()
    }
}

/// The parameters, with their slots and their buffers.
struct Arrangement {
    parameters: Vec<collect::Parameter>,
    placement: placement::Placement,
    holders: Holders,
}

#[derive(Debug, PartialEq, Eq)]
struct Parameters {
    entry_points: Vec<EntryPoint>,
    interfaces: Arc<[reflect::EntryPoint]>,
    /// Each with the parameter that its path starts with.
    rows: Vec<(Def, Binding)>,
    /// The parameters with plain data outside any buffer, each with its entry point.
    loose: Vec<(Def, Option<Def>)>,
    holders: Holders,
    diagnostics: Vec<Diagnostic>,
}

#[salsa::tracked]
fn parameters(db: &dyn Db, file: File) -> Parameters {
    let mut lowering = Lowering::new(db, file);
    let entry_points = entry::entry_points(lowering.model);
    let arrangement = lowering.arrange(&entry_points);
    let diagnostics = lowering.check(db, file, &entry_points, &arrangement);
    let Arrangement { parameters, placement, holders } = arrangement;
    let loose = parameters.iter().filter(|parameter| parameter.usage.has_data);
    Parameters {
        interfaces: entry_points.iter().filter_map(|&entry| lowering.entry_point(&entry)).collect(),
        loose: loose.map(|parameter| (parameter.def, parameter.entry.map(|entry| entry.def))).collect(),
        rows: placement.rows,
        entry_points,
        holders,
        diagnostics,
    }
}

#[salsa::tracked]
fn declared_structs(db: &dyn Db, file: File) -> Vec<StructInfo> {
    Lowering::new(db, file).declared_structs(&parameters(db, file).holders, None)
}

pub(super) fn structs(db: &dyn Db, file: File, name: Option<&str>, rules: Option<Rules>) -> Vec<StructInfo> {
    let holders = &parameters(db, file).holders;
    match (name, rules) {
        (Some(name), _) => Lowering::new(db, file).named_struct(name, holders, rules),
        (None, Some(_)) => Lowering::new(db, file).declared_structs(holders, rules),
        (None, None) => declared_structs(db, file).clone(),
    }
}

pub(super) fn bindings(db: &dyn Db, file: File) -> Vec<Resource> {
    let model = analysis::model(db, file);
    let resource =
        |(def, row): &(Def, Binding)| Some(Resource { binding: row.clone(), span: model.decl(*def).name.loc.span? });
    parameters(db, file).rows.iter().filter_map(resource).collect()
}

/// Adds the layouts, bindings and notes of a declaration outside any body.
pub(super) fn describe(db: &dyn Db, file: File, def: Def, description: &mut Description) {
    // A function has none, so the whole file need not be laid out for it.
    if !analysis::model(db, file).is_callable(def) {
        Lowering::new(db, file).describe(parameters(db, file), def, description);
    }
}
