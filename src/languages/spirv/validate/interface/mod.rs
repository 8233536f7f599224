//! Entry points: their modes, the variables that they share with the pipeline, and the code that they reach.

mod built_in_table;
mod built_ins;
mod listed;
mod locations;
mod mesh;
mod modes;
mod stages;

pub use built_in_table::describe_built_in;
pub use built_ins::{BuiltIns, check_local_built_ins};
pub use listed::check_used_variables;
use rustc_hash::{FxHashMap, FxHashSet};
pub use stages::{Stages, report_stages};

use super::Checked;
use super::wording::{Details, Diagnostics, fault, known, require, standalone};
use crate::languages::spirv::grammar::{Capability, Decoration, ExecutionModel as M, Op};
use crate::languages::spirv::module::{EntryPoint, Module};

/// The rules that need only the globals.
pub fn check_entry_points(module: &Module<'_>, found: &mut Diagnostics) {
    let mut first_by_name = FxHashMap::default();
    let sizes = modes::Sizes::of(module);
    for entry in module.entry_points() {
        let at = module.global(entry.index);
        let first = *first_by_name.entry((&entry.name, entry.model)).or_insert(at);
        if first != at && at.op() == Op::EntryPoint {
            let fault = fault!(
                ENTRY_POINT_DECLARATION,
                at,
                "there are two `{}` entry points named {:?}",
                entry.model,
                entry.name
            );
            found.add(fault.on_operand(2).noting(first, "the first is here"));
        }
        if found.keep(check_function(module, entry)) {
            modes::check_entry_point(module, entry, sizes, found);
        }
        listed::check(module, entry, found);
        locations::check(module, entry, found);
    }
    modes::check_instructions(module, found);
    found.keep(check_presence(module));
    found.keep(check_mesh_flavours(module));
    found.keep(check_graph_names(module));
}

fn check_function(module: &Module<'_>, entry: &EntryPoint) -> Checked {
    let (at, function) =
        (module.global(entry.index), known!(module.declaration(entry.function).filter(|it| !it.is_malformed())));
    require!(
        function.op() == Op::Function,
        fault!(ENTRY_POINT_DECLARATION, at, "{function} is an `{}`, not a function", function.op()).on_operand(1)
    );
    let wrong = |must: &str| {
        let fault = fault!(ENTRY_POINT_DECLARATION, at, "{function} is an entry point, so it must {must}");
        fault.on_operand(1).noting(function, "it is defined here").citing(standalone!("None-04633"))
    };
    require!(
        entry.model == M::Kernel
            || module.declaration(function.id(3)).is_none_or(|ty| ty.is_malformed() || ty.operand_count() == 2),
        wrong("have no parameters")
    );
    require!(function.ty().is_none_or(|ty| ty.op() == Op::TypeVoid), wrong("return void"));
    let linkage = known!(function.decoration(Decoration::LinkageAttributes));
    let fault =
        fault!(DECORATION_TARGET, function, "{function} is an entry point, so it cannot have `LinkageAttributes`");
    Err(fault.noting(linkage.source, "it is decorated here"))
}

fn check_presence(module: &Module<'_>) -> Checked {
    let at = known!(module.globals().find(|op| op.op() == Op::MemoryModel));
    // A misspelt opcode may be the one that is missing.
    let has = |opcode| module.globals().any(|op| op.op() == opcode || op.is_malformed() && op.op() == Op::Nop);
    if module.has(Capability::GraphARM) {
        require!(
            has(Op::GraphEntryPointARM),
            fault!(ENTRY_POINT_DECLARATION, at, "the capability `GraphARM` needs an `OpGraphEntryPointARM`")
        );
    } else if !module.has(Capability::Linkage) && module.entry_points().is_empty() {
        let fault = || fault!(ENTRY_POINT_DECLARATION, at, "the module has no `OpEntryPoint`");
        require!(has(Op::EntryPoint), fault().advising("add one, or declare the capability `Linkage` for a library"));
    }
    Ok(())
}

fn check_mesh_flavours(module: &Module<'_>) -> Checked {
    let first_of = |models: [M; 2]| module.entry_points().iter().find(|entry| models.contains(&entry.model));
    let (vendor, common) = (known!(first_of([M::MeshNV, M::TaskNV])), known!(first_of([M::MeshEXT, M::TaskEXT])));
    let fault = fault!(
        ENTRY_POINT_DECLARATION,
        module.global(vendor.index),
        "one module cannot have both `{}` and `{}` entry points",
        vendor.model,
        common.model
    );
    Err(fault.noting(module.global(common.index), "the other is here").citing(standalone!("MeshEXT-07102")))
}

fn check_graph_names(module: &Module<'_>) -> Checked {
    let mut names = FxHashSet::default();
    let mut graphs = module.globals().filter(|op| op.op() == Op::GraphEntryPointARM && !op.is_malformed());
    let again = known!(graphs.find(|op| !names.insert(op.string(1))));
    Err(fault!(ENTRY_POINT_DECLARATION, again, "there are two graph entry points named {:?}", again.string(1))
        .on_operand(1))
}
