//! The built-in outputs of a mesh shader, which have one element for each primitive.

use super::built_in_table::vuid;
use super::built_ins::Seen;
use super::listed;
use crate::languages::spirv::grammar::{BuiltIn, Decoration, ExecutionMode as X, ExecutionModel, Op};
use crate::languages::spirv::module::{EntryPoint, Instruction, Module, types};
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::wording::{Details, fault, known, require};

fn mesh_entry_points<'m>(module: &'m Module<'m>) -> impl Iterator<Item = &'m EntryPoint> {
    module.entry_points().iter().filter(|entry| matches!(entry.model, ExecutionModel::MeshEXT | ExecutionModel::MeshNV))
}

fn content(variable: Instruction<'_>) -> Option<Instruction<'_>> {
    types::without_arrays(types::pointee_of(variable)?)
}

/// Each mesh entry point that lists the variable, or one that holds the struct, with that variable.
fn listings(target: Instruction<'_>) -> impl Iterator<Item = (&EntryPoint, Instruction<'_>)> {
    let holds = move |variable: &Instruction<'_>| *variable == target || content(*variable) == Some(target);
    mesh_entry_points(target.module)
        .filter_map(move |entry| Some((entry, listed::variables(target.module, entry).into_iter().find(holds)?)))
}

pub fn check_output(target: Instruction<'_>, seen: Seen) -> Checked {
    let wrong = |must: &str| seen.fault(target, target, must);
    let (topology, size_vuid) = match seen.built_in {
        BuiltIn::PrimitivePointIndicesEXT => {
            (Some((X::OutputPoints, vuid!(PrimitivePointIndicesEXT 07042))), vuid!(PrimitivePointIndicesEXT 07046))
        }
        BuiltIn::PrimitiveLineIndicesEXT => {
            (Some((X::OutputLinesEXT, vuid!(PrimitiveLineIndicesEXT 07048))), vuid!(PrimitiveLineIndicesEXT 07052))
        }
        BuiltIn::PrimitiveTriangleIndicesEXT => (
            Some((X::OutputTrianglesEXT, vuid!(PrimitiveTriangleIndicesEXT 07054))),
            vuid!(PrimitiveTriangleIndicesEXT 07058),
        ),
        _ => (None, known!(check_attribute(target, seen)?)),
    };
    for (entry, variable) in listings(target) {
        let mode = |mode| entry.mode(target.module, mode);
        if let Some((topology, vuid)) = topology {
            require!(mode(topology).is_some(), wrong(&format!("needs the mode `{topology}`")).citing(vuid));
        }
        let array = known!(if topology.is_some() { seen.ty(target) } else { types::pointee_of(variable) });
        let count = known!(mode(X::OutputPrimitivesEXT));
        let fits = types::length(array)
            .map_or(topology.is_some(), |length| array.op() == Op::TypeArray && length == u64::from(count.word(2)));
        let missized =
            || wrong(&format!("must be an array of {}, one for each primitive, which {array} is not", count.word(2)));
        require!(fits, missized().noting(count, "the number of primitives is set here").citing(size_vuid));
    }
    Ok(())
}

/// If the built-in is a property of a primitive, the rule on the size of its array.
fn check_attribute(target: Instruction<'_>, seen: Seen) -> Checked<Option<Option<&'static str>>> {
    macro_rules! rules {
        ($name:ident $($number:tt)+) => { [$(vuid!($name $number)),+] };
    }
    let [on_type, on_array, on_block, on_decoration] = match seen.built_in {
        BuiltIn::CullPrimitiveEXT => rules!(CullPrimitiveEXT 07036 10589 10590 07038),
        BuiltIn::PrimitiveId => rules!(PrimitiveId 10595 10596 10597 07040),
        BuiltIn::Layer => rules!(Layer 10592 10593 10594 07039),
        BuiltIn::ViewportIndex => rules!(ViewportIndex 10601 10602 10603 07060),
        BuiltIn::PrimitiveShadingRateKHR => rules!(PrimitiveShadingRateKHR 10598 10599 10600 07059),
        _ => return Ok(None),
    };
    let Some(ty) = seen.ty(target) else { return Ok(None) };
    let (scalar, name) =
        if seen.built_in == BuiltIn::CullPrimitiveEXT { (Op::TypeBool, "Booleans") } else { (Op::TypeInt, "integers") };
    let is_array = ty.op() == Op::TypeArray;
    let fits = (is_array || target.has_decoration(Decoration::Block))
        && types::without_array(ty).is_some_and(|it| it.op() == scalar);
    require!(
        fits,
        seen.fault(
            target,
            target,
            format_args!("must be an array of {name}, or one such member in an array of blocks")
        )
        .citing(on_type)
    );
    require!(
        target.has_decoration(Decoration::PerPrimitiveEXT),
        seen.fault(target, target, "needs `PerPrimitiveEXT` in a mesh shader").citing(on_decoration)
    );
    Ok(Some(if is_array { on_array } else { on_block }))
}

pub fn check_single_cull_flag(module: &Module<'_>) -> Checked {
    for entry in mesh_entry_points(module).filter(|_| module.is_vulkan()) {
        let holders = listed::variables(module, entry)
            .into_iter()
            .flat_map(|variable| [Some(variable), content(variable)])
            .flatten();
        let is_flag = |decoration, value| decoration == Decoration::BuiltIn && value == BuiltIn::CullPrimitiveEXT.0;
        let mut flags: Vec<_> = holders
            .flat_map(|holder| {
                holder.decorations().filter(move |it| is_flag(it.decoration, it.value())).map(move |_| holder)
            })
            .collect();
        flags.sort_by_key(|holder| holder.result());
        if let [first, second, ..] = flags[..] {
            let fault = fault!(BUILT_IN_VARIABLE, second, "{:?} has more than one `CullPrimitiveEXT`", entry.name);
            return Err(fault.noting(first, "the other is here").citing(vuid!(CullPrimitiveEXT 10591)));
        }
    }
    Ok(())
}
