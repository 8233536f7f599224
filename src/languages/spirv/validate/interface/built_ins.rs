//! Built-in variables and members, where they are declared and where a stage uses them.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::built_in_table::{Spec, Typed, spec, vuid};
use super::{mesh, modes};
use crate::languages::spirv::grammar::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel as M, Op, StorageClass as S,
};
use crate::languages::spirv::module::{EntryPoint, Id, Instruction, Module, types};
use crate::languages::spirv::validate::decorations::subject;
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, known, one_of, require, standalone};
use crate::languages::spirv::validate::{Checked, Diagnostic};

/// A built-in, as it is seen through some global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Seen {
    pub built_in: BuiltIn,
    /// What is decorated.
    pub target: Id,
    pub member: Option<u32>,
    /// Known once a pointer or a variable lies between.
    class: Option<S>,
}

/// For each global, the built-ins that it is, holds or points to.
pub struct BuiltIns(FxHashMap<Id, SmallVec<[Seen; 1]>>);

/// More than any block of built-ins has. It bounds what a chain of types can gather.
const MAX_PER_GLOBAL: usize = 256;

impl Seen {
    pub fn ty(self, target: Instruction<'_>) -> Option<Instruction<'_>> {
        match self.member {
            Some(member) => types::member(target, member),
            None if target.op().is_constant() => target.ty(),
            None => types::pointee_of(target),
        }
    }

    /// "`%position` is `Position`, so it must ..."
    pub fn fault(self, at: Instruction<'_>, target: Instruction<'_>, must: impl std::fmt::Display) -> Box<Diagnostic> {
        let fault =
            fault!(BUILT_IN_VARIABLE, at, "{} is `{}`, so it {must}", subject(target, self.member), self.built_in);
        fault.noting(target, "it is declared here")
    }

    fn check_type(self, at: Instruction<'_>, target: Instruction<'_>, spec: Spec, may_be_array: bool) -> Checked {
        let (ty, (form, vuid)) = (known!(self.ty(target)), spec.form);
        let is_array_of_it = may_be_array
            && self.member.is_none()
            && ty.op() == Op::TypeArray
            && ty.def(1).is_some_and(|it| form.fits(it));
        require!(
            form.fits(ty) || is_array_of_it,
            self.fault(at, target, format_args!("must be {form}, not {ty}")).citing(vuid)
        );
        Ok(())
    }
}

impl BuiltIns {
    pub fn check(module: &Module<'_>, found: &mut Diagnostics) -> Self {
        let mut table = FxHashMap::<Id, SmallVec<[Seen; 1]>>::default();
        for global in module.globals().filter(|global| global.result() != Id::NONE && !global.is_faulty()) {
            let mut all = SmallVec::<[Seen; 1]>::new();
            for applied in global
                .decorations()
                .filter(|it| it.decoration == Decoration::BuiltIn && global.op() != Op::DecorationGroup)
            {
                let seen = Seen {
                    built_in: BuiltIn(applied.value()),
                    target: global.result(),
                    member: applied.member,
                    class: None,
                };
                all.extend((found.keep(check_declaration(global, seen)) && module.is_vulkan()).then_some(seen));
            }
            if !table.is_empty() && global.op() != Op::Function {
                all.extend(
                    global.references().filter_map(|(_, id)| table.get(&id)).flatten().copied().take(MAX_PER_GLOBAL),
                );
            }
            let class = if types::is_pointer(global) {
                Some(global.get(1))
            } else {
                global.op().is_variable().then(|| global.get(2))
            };
            if let Some(class) = class {
                all.iter_mut().for_each(|seen| seen.class = Some(class));
                if !found.keep(all.iter().try_for_each(|&seen| check_class(global, seen, class))) {
                    continue;
                }
            }
            if !all.is_empty() {
                table.insert(global.result(), all);
            }
        }
        found.keep(mesh::check_single_cull_flag(module));
        Self(table)
    }

    /// `judged` has what earlier instructions of the function have been blamed or cleared for.
    pub fn check_use(&self, op: Instruction<'_>, entry: &EntryPoint, judged: &mut FxHashSet<Seen>) -> Checked {
        if self.0.is_empty() {
            return Ok(());
        }
        let used = op.references().filter(|(_, id)| id.part == 0).filter_map(|(_, id)| self.0.get(&id)).flatten();
        let fresh: SmallVec<[Seen; 4]> = used.copied().filter(|&seen| judged.insert(seen)).collect();
        fresh.into_iter().try_for_each(|seen| check_in_stage(op, seen, entry))
    }
}

/// No built-in can be in the class that a function's own variables have.
pub fn check_local_built_ins(function: Instruction<'_>, found: &mut Diagnostics) {
    for variable in function.body().filter(|op| op.op().is_variable() && !op.is_faulty() && op.module.is_vulkan()) {
        let Some(applied) = variable.decoration(Decoration::BuiltIn) else { continue };
        let seen = Seen { built_in: BuiltIn(applied.value()), target: variable.result(), member: None, class: None };
        found.keep(check_class(variable, seen, variable.get(2)));
    }
}

fn check_declaration(target: Instruction<'_>, seen: Seen) -> Checked {
    let (module, wrong) = (target.module, |must: &str| seen.fault(target, target, must));
    if seen.built_in == BuiltIn::WorkgroupSize {
        require!(
            target.op().is_constant() || !module.is_vulkan(),
            wrong("must be a constant").citing(vuid!(WorkgroupSize 04426))
        );
        let sides = [2, 3, 4].map(|operand| {
            target.def(operand).filter(|_| target.op() == Op::ConstantComposite).and_then(types::integer)
        });
        if let [Some(x), Some(y), Some(z)] = sides {
            modes::check_workgroup_size(target, [x, y, z], module.entry_points())?;
        }
    }
    if !module.is_vulkan() {
        return Ok(());
    }
    let is_of_subgroup = seen.built_in.to_string().contains("Subgroup") && spec(seen.built_in).is_some();
    let stands_alone = is_of_subgroup || matches!(seen.built_in, BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT);
    require!(seen.member.is_none() || !stands_alone, wrong("must be a variable of its own"));
    require!(seen.built_in != BuiltIn::VertexId, wrong("cannot be used under Vulkan").advising("use `VertexIndex`"));
    let spec = known!(spec(seen.built_in).filter(|spec| spec.typed == Typed::Always));
    seen.check_type(target, target, spec, false)?;
    let is_level = matches!(seen.built_in, BuiltIn::TessLevelInner | BuiltIn::TessLevelOuter);
    require!(
        !is_level || target.has_decoration(Decoration::Patch),
        wrong("needs `Patch`").citing(standalone!("TessLevelInner-10880"))
    );
    Ok(())
}

fn check_class(at: Instruction<'_>, seen: Seen, class: S) -> Checked {
    let ((classes, vuid), target) = (known!(spec(seen.built_in)).classes, known!(at.module.def(seen.target)));
    let wrong = || seen.fault(at, target, format_args!("must be in {}, not `{class}`", one_of(classes)));
    require!(classes.is_empty() || classes.contains(&class), wrong().citing(vuid));
    Ok(())
}

fn check_in_stage(op: Instruction<'_>, seen: Seen, entry: &EntryPoint) -> Checked {
    let (spec, target, model) = (known!(spec(seen.built_in)), known!(op.module.def(seen.target)), entry.model);
    for ((models, vuid), class) in [(spec.no_input, S::Input), (spec.no_output, S::Output)] {
        let wrong = || seen.fault(op, target, format_args!("cannot be an `{class}` of a `{model}` entry point"));
        require!(seen.class != Some(class) || !models.contains(&model), wrong().citing(vuid));
    }
    match (spec.typed, model) {
        (Typed::PerPrimitive | Typed::Always, M::MeshEXT) => mesh::check_output(target, seen),
        (Typed::PerPrimitive, _) if seen.built_in != BuiltIn::CullPrimitiveEXT => {
            seen.check_type(target, target, spec, seen.built_in != BuiltIn::PrimitiveShadingRateKHR)
        }
        _ => Ok(()),
    }?;
    let (models, vuid) = spec.models;
    let wrong = || {
        seen.fault(op, target, format_args!("cannot be used by a `{model}` entry point"))
            .advising(format!("it is for {}", one_of(models)))
    };
    require!(models.is_empty() || models.contains(&model), wrong().citing(vuid));
    if spec.typed == Typed::PerVertex {
        seen.check_type(op, target, spec, !matches!(model, M::Vertex | M::Fragment))?;
    }
    check_enablers(op, target, seen, entry)
}

/// The capabilities and modes that a few built-ins need in some stages.
fn check_enablers(op: Instruction<'_>, target: Instruction<'_>, seen: Seen, entry: &EntryPoint) -> Checked {
    use Capability as C;
    let (module, has_mode) = (op.module, |mode| entry.mode(op.module, mode).is_some());
    let (capabilities, vuid): (&[C], _) = match (seen.built_in, entry.model) {
        (BuiltIn::FragDepth, _) if !has_mode(ExecutionMode::DepthReplacing) => {
            return Err(seen.fault(op, target, "needs the mode `DepthReplacing`").citing(vuid!(FragDepth 04216)));
        }
        (BuiltIn::WorkgroupSize, _) if has_mode(ExecutionMode::TileShadingRateQCOM) => {
            return Err(seen
                .fault(op, target, "cannot be a constant under `TileShadingRateQCOM`")
                .citing("VUID-WorkgroupSize-TileShadingRateQCOM-10635"));
        }
        (BuiltIn::PrimitiveId, M::Fragment) => (
            &[C::Geometry, C::Tessellation, C::MeshShadingEXT, C::MeshShadingNV],
            Some("VUID-PrimitiveId-Fragment-04333"),
        ),
        (BuiltIn::Layer, M::Vertex | M::TessellationEvaluation) => {
            (&[C::ShaderLayer, C::ShaderViewportIndexLayerEXT], vuid!(Layer 04273))
        }
        (BuiltIn::ViewportIndex, M::Vertex | M::TessellationEvaluation) => {
            (&[C::ShaderViewportIndex, C::ShaderViewportIndexLayerEXT], vuid!(ViewportIndex 04405))
        }
        _ => return Ok(()),
    };
    let missing = || {
        seen.fault(
            op,
            target,
            format_args!("needs the capability {} in a `{}` entry point", one_of(capabilities), entry.model),
        )
    };
    require!(module.has_any(capabilities), missing().citing(vuid));
    Ok(())
}
