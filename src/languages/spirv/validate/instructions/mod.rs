//! The rules of single instructions: a file for each family of opcodes, over one vocabulary.

mod arithmetic;
mod atomics;
mod barriers;
mod bitwise;
mod composites;
mod constants;
mod conversions;
mod cooperative;
mod declarations;
mod dot_products;
mod extended;
mod graphics;
mod graphs;
mod images;
mod kernels;
mod logical;
mod matrix_arrays;
mod memory;
mod meshes;
mod miscellaneous;
mod rays;
mod restricted;
mod rules;
mod scopes;
mod semantics;
mod storage;
mod subgroups;
mod tensors;
mod vocabulary;

pub use rules::ALL as ALL_RULES;
use vocabulary::{Checked, Diagnostic, EntryPoint, Instruction, Makeup, UNJUDGED};

use crate::languages::spirv::module::Module;

fn judged(checked: Checked) -> Checked {
    checked.or_else(|fault| if fault.rule == UNJUDGED { Ok(()) } else { Err(fault) })
}

/// Notes what the rules of later instructions need to know of this one.
pub fn note(op: Instruction<'_>) {
    if op.op().is_type() {
        Makeup::note(op);
    }
}

/// Each family passes the opcodes that are not its own.
pub fn check(op: Instruction<'_>) -> Checked {
    note(op);
    let families = || {
        declarations::check(op)?;
        constants::check(op)?;
        memory::check(op)?;
        miscellaneous::check(op)?;
        images::check(op)?;
        conversions::check(op)?;
        arithmetic::check(op)?;
        bitwise::check(op)?;
        logical::check(op)?;
        cooperative::check(op)?;
        atomics::check(op)?;
        barriers::check(op)?;
        composites::check(op)?;
        dot_products::check(op)?;
        graphics::check(op)?;
        rays::check(op)?;
        meshes::check(op)?;
        tensors::check(op)?;
        graphs::check(op)?;
        kernels::check(op)?;
        matrix_arrays::check(op)?;
        subgroups::check(op)?;
        extended::check(op)?;
        restricted::check(op)
    };
    judged(families())
}

/// The rules that depend on the entry point that reaches an instruction.
pub fn check_reached(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    let families = || {
        graphics::check_reached(op, entry)?;
        barriers::check_reached(op, entry)?;
        images::check_reached(op, entry)?;
        rays::check_reached(op, entry)?;
        meshes::check_reached(op, entry)?;
        scopes::check_reached(op, entry)?;
        miscellaneous::check_reached(op, entry)?;
        storage::check_reached(op, entry)?;
        extended::check_reached(op, entry)?;
        Ok(())
    };
    judged(families())
}

pub fn check_module(module: &Module<'_>) -> Vec<Diagnostic> {
    [declarations::duplicates(module), graphs::check_module(module)].concat()
}

pub fn needs_whole_module(module: &Module<'_>) -> bool {
    extended::has_source_text(module)
}

pub fn check_whole(module: &Module<'_>) -> Vec<Diagnostic> {
    extended::check_whole(module)
}
