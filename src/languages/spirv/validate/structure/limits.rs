//! The specification's universal limits, and our own on the nesting of types.

use rustc_hash::FxHashMap;

use crate::base::diagnostic::shared;
use crate::languages::spirv::grammar::{Op, StorageClass};
use crate::languages::spirv::module::{Id, Instruction, Module, types};
use crate::languages::spirv::validate::Diagnostic;
use crate::languages::spirv::validate::wording::{Diagnostics, fault};

const STRUCT_MEMBERS: u32 = 16_383;
const STRUCT_DEPTH: u32 = 255;
const GLOBAL_VARIABLES: usize = 65_535;
const LOCAL_VARIABLES: usize = 524_287;
pub const SWITCH_CASES: usize = 16_383;
pub const CONTROL_FLOW_DEPTH: u32 = 1023;

/// Ours: rules walk types by recursion.
const TYPE_DEPTH: u32 = 4096;

#[derive(Clone, Copy, Default)]
struct Depth {
    /// Of structs that hold each other directly.
    structs: u32,
    types: u32,
}

pub fn check_types(module: &Module<'_>, found: &mut Diagnostics) {
    let mut depths = FxHashMap::<Id, Depth>::default();
    for ty in module.globals().filter(|global| global.op().is_type()) {
        let parts = ty.references().filter_map(|(_, id)| depths.get(&id));
        let inner = parts
            .fold(Depth::default(), |a, b| Depth { structs: a.structs.max(b.structs), types: a.types.max(b.types) });
        let is_struct = ty.op() == Op::TypeStruct;
        let depth = Depth { structs: if is_struct { inner.structs + 1 } else { 0 }, types: inner.types + 1 };
        depths.entry(ty.result()).or_insert(depth);
        if is_struct && types::member_count(ty) > STRUCT_MEMBERS {
            found.add(fault!(
                UNIVERSAL_LIMIT,
                ty,
                "{ty} has {} members, but the limit is {STRUCT_MEMBERS}",
                types::member_count(ty)
            ));
        }
        if depth.structs == STRUCT_DEPTH + 1 {
            found.add(fault!(UNIVERSAL_LIMIT, ty, "{ty} nests structs deeper than the limit of {STRUCT_DEPTH}"));
        }
        if depth.types == TYPE_DEPTH + 1 {
            found.add(Diagnostic::new(
                shared::LIMIT_EXCEEDED,
                ty,
                format!("{ty} nests types deeper than the limit of {TYPE_DEPTH}"),
            ));
            ty.mark_faulty();
        }
    }
}

pub fn check_variables<'m>(instructions: impl Iterator<Item = Instruction<'m>>, found: &mut Diagnostics) {
    let mut counts = [0, 0];
    for variable in instructions.filter(|op| op.op() == Op::Variable) {
        let is_local = variable.get::<StorageClass>(2) == StorageClass::Function;
        let (limit, kind) = if is_local { (LOCAL_VARIABLES, "local") } else { (GLOBAL_VARIABLES, "global") };
        counts[usize::from(is_local)] += 1;
        if counts[usize::from(is_local)] == limit + 1 {
            found.add(fault!(UNIVERSAL_LIMIT, variable, "{variable} is past the limit of {limit} {kind} variables"));
        }
    }
}
