//! The variables that an `OpEntryPoint` lists, and those that its code uses.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::languages::spirv::grammar::{
    BuiltIn, Capability, Decoration as D, ExecutionModel as M, FPEncoding, Op, StorageClass as S, Version,
};
use crate::languages::spirv::module::{EntryPoint, Id, Instruction, Module, types};
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::decorations::has_within;
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, known, require, standalone};

/// The sound variables that an entry point lists, each once.
pub fn variables<'m>(module: &'m Module<'m>, entry: &EntryPoint) -> Vec<Instruction<'m>> {
    let mut seen = FxHashSet::default();
    entry
        .interface
        .iter()
        .filter(|&&id| seen.insert(id))
        .filter_map(|&id| module.def(id))
        .filter(|it| it.op().is_variable())
        .collect()
}

pub fn check(module: &Module<'_>, entry: &EntryPoint, found: &mut Diagnostics) {
    let (at, mut seen) = (module.global(entry.index), FxHashSet::default());
    for listed in entry.interface.iter().filter_map(|&id| module.def(id)) {
        let is_repeat = !seen.insert(listed.result());
        found.keep(check_listing(listed, is_repeat).map_err(|fault| fault.noting(at, "it is listed here")));
    }
    let variables = variables(module, entry);
    // Before SPIR-V 1.4 a variable may be listed twice, but its built-ins then count twice.
    let repeated = entry.interface.iter().filter_map(|&id| module.def(id)).filter(|it| it.op().is_variable());
    found.keep(check_built_ins(
        module,
        entry,
        &if module.version() < Version::V1_4 { repeated.collect() } else { variables.clone() },
    ));
    found.keep(check_single_classes(at, &variables));
    found.keep(check_workgroup_blocks(module, entry, &variables));
    variables.iter().for_each(|&variable| _ = found.keep(check_offsets(variable)));
    for &variable in variables.iter().filter(|it| module.is_vulkan() && matches!(it.get(2), S::Input | S::Output)) {
        found.keep(check_interpolation(variable, entry.model).and_then(|()| check_content(variable)));
    }
}

fn check_listing(listed: Instruction<'_>, is_repeat: bool) -> Checked {
    require!(
        listed.op().is_variable(),
        fault!(INTERFACE_LIST, listed, "an entry point can list only variables, but {listed} is an `{}`", listed.op())
    );
    let (class, version) = (listed.get::<S>(2), listed.module.version());
    if version < Version::V1_4 {
        let wrong = || {
            fault!(
                INTERFACE_LIST,
                listed,
                "in SPIR-V {version} an entry point lists only inputs and outputs, but {listed} is in `{class}`"
            )
        };
        require!(matches!(class, S::Input | S::Output), wrong());
    } else {
        require!(!is_repeat, fault!(INTERFACE_LIST, listed, "an entry point lists {listed} twice"));
    }
    Ok(())
}

fn check_built_ins(module: &Module<'_>, entry: &EntryPoint, variables: &[Instruction<'_>]) -> Checked {
    let (mut built_ins, mut blocks) = (FxHashMap::default(), FxHashMap::default());
    for &variable in variables {
        let (class, block) = (variable.get::<S>(2), types::pointee_of(variable).filter(|ty| ty.op() == Op::TypeStruct));
        let mut own = block.unwrap_or(variable).decorations().filter(|it| it.decoration == D::BuiltIn).peekable();
        if own.peek().is_none() {
            continue;
        }
        let is_interface = matches!(class, S::Input | S::Output);
        for built_in in own.map(|it| BuiltIn(it.value())).filter(|_| module.is_vulkan() && is_interface) {
            let Some(first) = built_ins.insert((class, built_in), variable) else { continue };
            let vuid =
                if class == S::Input { standalone!("OpEntryPoint-09658") } else { standalone!("OpEntryPoint-09659") };
            let fault =
                fault!(BUILT_IN_VARIABLE, variable, "{:?} has the `{class}` built-in `{built_in}` twice", entry.name);
            return Err(fault.noting(first, "the first is here").citing(vuid));
        }
        if let Some(placed) =
            variable.decorations().find(|it| module.is_vulkan() && matches!(it.decoration, D::Location | D::Component))
        {
            let fault = fault!(
                BUILT_IN_VARIABLE,
                variable,
                "{variable} is built in, so it cannot have a `{}`",
                placed.decoration
            );
            return Err(fault.noting(placed.source, "it is decorated here").citing(standalone!("Location-04915")));
        }
        let Some(block) = block else { continue };
        let plain =
            || fault!(MISSING_DECORATION, block, "{block} has built-in members, so it needs a `Block` decoration");
        require!(block.has_decoration(D::Block), plain().citing(standalone!("Location-04919")));
        if let Some(first) = blocks.insert(class, variable).filter(|_| is_interface) {
            let fault = fault!(
                INTERFACE_LIST,
                known!(module.def(entry.function)),
                "{:?} can have one `{class}` block of built-ins, but lists both {first} and {variable}",
                entry.name
            );
            return Err(fault.noting(module.global(entry.index), "they are listed here"));
        }
    }
    Ok(())
}

/// Storage classes of which an entry point has at most one variable.
fn check_single_classes(at: Instruction<'_>, variables: &[Instruction<'_>]) -> Checked {
    let (module, mut firsts) = (at.module, FxHashMap::default());
    for &variable in variables {
        let class = variable.get::<S>(2);
        let (blamed, vuid) = match class {
            S::TaskPayloadWorkgroupEXT => (variable, None),
            _ if !module.is_vulkan() => continue,
            S::PushConstant if !module.has(Capability::PushConstantBanksNV) => {
                (at, Some(standalone!("OpVariable-06673")))
            }
            S::IncomingRayPayloadKHR => (at, Some(standalone!("IncomingRayPayloadKHR-04700"))),
            S::HitAttributeKHR => (at, Some(standalone!("HitAttributeKHR-04702"))),
            S::IncomingCallableDataKHR => (at, Some(standalone!("IncomingCallableDataKHR-04706"))),
            _ => continue,
        };
        if let Some(first) = firsts.insert(class, variable) {
            let fault = fault!(
                INTERFACE_LIST,
                blamed,
                "an entry point can list one variable in `{class}`, but this lists both {first} and {variable}"
            );
            return Err(fault.noting(at, "they are listed here").citing(vuid));
        }
    }
    Ok(())
}

fn check_workgroup_blocks(module: &Module<'_>, entry: &EntryPoint, variables: &[Instruction<'_>]) -> Checked {
    let shared = variables.iter().copied().filter(|variable| variable.get::<S>(2) == S::Workgroup);
    let (blocks, plain): (Vec<_>, Vec<_>) =
        shared.partition(|&it| types::pointee_of(it).is_some_and(|ty| has_within(ty, D::Block)));
    if let Some(&untyped) = plain.iter().find(|it| it.op() == Op::UntypedVariableKHR && module.has(Capability::Shader))
    {
        return Err(fault!(
            MISSING_DECORATION,
            untyped,
            "{untyped} is untyped and in `Workgroup`, so it must hold a struct with `Block`"
        ));
    }
    let (block, function) = (*known!(blocks.first()), known!(module.def(entry.function)));
    let wrong = |other, so: String| {
        fault!(INTERFACE_LIST, function, "{block} is a block in `Workgroup`, so {so}")
            .noting(other, "the variable is declared here")
    };
    let explicit = Capability::WorkgroupMemoryExplicitLayoutKHR;
    require!(module.has(explicit), wrong(block, format!("the module needs the capability `{explicit}`")));
    if module.has(Capability::UntypedPointersKHR) {
        return Ok(());
    }
    if let Some(&plain) = plain.first() {
        return Err(wrong(plain, format!("{plain} must be one too")));
    }
    let apart = *known!(blocks.iter().find(|it| blocks.len() > 1 && !it.has_decoration(D::Aliased)));
    Err(wrong(apart, format!("it shares memory with the other blocks, and {apart} needs `Aliased`")))
}

/// Only transform feedback and the task payloads of `MeshShadingNV` give the members of an interface a place in memory.
fn check_offsets(variable: Instruction<'_>) -> Checked {
    let (class, ty) = (variable.get::<S>(2), known!(types::pointee_of(variable)));
    let vuid = match class {
        _ if variable.module.has(Capability::MeshShadingNV) => return Ok(()),
        S::Input => standalone!("Offset-12509"),
        S::Output if !variable.module.has(Capability::TransformFeedback) => standalone!("Offset-04716"),
        _ => return Ok(()),
    };
    let offset = known!(ty.decorations().find(|it| it.decoration == D::Offset && it.member.is_some()));
    let fault = fault!(
        DECORATION_TARGET,
        variable,
        "{variable} is an `{class}`, so the members of {ty} cannot have an `Offset`"
    );
    Err(fault.noting(offset.source, "one is given here").citing(vuid))
}

fn check_interpolation(variable: Instruction<'_>, model: M) -> Checked {
    let class = variable.get::<S>(2);
    let vuid = match (model, class) {
        (M::Vertex, S::Input) => standalone!("Flat-06202"),
        (M::Fragment, S::Output) => standalone!("Flat-06201"),
        (M::Fragment, _) => {
            let ty = known!(types::pointee_of(variable));
            let is_exact = types::numbers(ty)
                .is_some_and(|(scalar, _)| scalar.op() == Op::TypeInt || scalar == ty && scalar.word(1) == 64);
            let smooth = || {
                fault!(
                    MISSING_DECORATION,
                    variable,
                    "{ty} cannot be interpolated, so the fragment input {variable} needs `Flat`"
                )
            };
            require!(!is_exact || variable.has_decoration(D::Flat), smooth().citing(standalone!("Flat-04744")));
            return Ok(());
        }
        _ => return Ok(()),
    };
    let applied = known!(
        variable.decorations().find(|it| matches!(it.decoration, D::Flat | D::NoPerspective | D::Sample | D::Centroid))
    );
    let fault = fault!(
        DECORATION_TARGET,
        variable,
        "the `{class}` of a `{model}` entry point is not interpolated, so {variable} cannot have `{}`",
        applied.decoration
    );
    Err(fault.noting(applied.source, "it is decorated here").citing(vuid))
}

fn check_content(variable: Instruction<'_>) -> Checked {
    let is_address = |ty: Instruction<'_>| ty.op() == Op::TypePointer && ty.get::<S>(1) == S::PhysicalStorageBuffer;
    let is_encoded = |ty: Instruction<'_>| ty.op() == Op::TypeFloat && ty.operand_count() > 2;
    let part = known!(types::find_within(known!(types::pointee_of(variable)), |ty| is_address(ty) || is_encoded(ty)));
    let vuid = match part.get(2) {
        _ if is_address(part) => standalone!("Input-09557"),
        FPEncoding::BFloat16KHR => standalone!("OpTypeFloat-10370"),
        _ => standalone!("OpTypeFloat-10823"),
    };
    Err(fault!(INTERFACE_LIST, variable, "{variable} holds a {part}, which cannot pass between stages").citing(vuid))
}

/// `used` has the global variables in all the functions that the entry point reaches.
pub fn check_used_variables(module: &Module<'_>, entry: &EntryPoint, used: &[Id], found: &mut Diagnostics) {
    let at = module.global(entry.index);
    let mut listed = entry.interface.clone();
    listed.sort_unstable();
    // A misspelt name in the list is the mistake, rather than the one that then seems to be missing.
    let is_misspelt = || listed.iter().any(|&id| module.declaration(id).is_none());
    let mut push_constant = None;
    for variable in used.iter().filter_map(|&id| module.def(id)) {
        let class = variable.get::<S>(2);
        let must_be_listed = matches!(class, S::Input | S::Output) || module.version() >= Version::V1_4;
        if must_be_listed && listed.binary_search(&variable.result()).is_err() && !is_misspelt() {
            let fault = fault!(
                INTERFACE_LIST,
                variable,
                "the entry point {:?} uses {variable}, but does not list it",
                entry.name
            );
            found.add(fault.noting(at, "add it to this list"));
        }
        let is_limited = class == S::PushConstant && module.is_vulkan() && !module.has(Capability::PushConstantBanksNV);
        if is_limited && let Some(first) = push_constant.replace(variable) {
            let fault = fault!(
                INTERFACE_LIST,
                variable,
                "{:?} can use one push constant block, but uses both {first} and {variable}",
                entry.name
            );
            found.add(fault.noting(first, "the other is here").citing(standalone!("OpEntryPoint-06674")));
        }
    }
}
