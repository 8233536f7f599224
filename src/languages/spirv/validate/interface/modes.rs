//! Execution modes: which models take each, which a model needs, and which exclude each other.

use rustc_hash::FxHashMap;

use crate::languages::spirv::grammar::{
    Api, BuiltIn, Capability, Category, Decoration, Enumerant, ExecutionMode as X, ExecutionModel as M, FPFastMathMode,
    Op,
};
use crate::languages::spirv::module::{EntryPoint, Id, Instruction, Module, types};
use crate::languages::spirv::validate::Checked;
use crate::languages::spirv::validate::decorations::lacks_transform_bits;
use crate::languages::spirv::validate::wording::{Details, Diagnostics, fault, known, one_of, require, standalone};

pub const WITH_WORKGROUPS: &[M] = &[M::GLCompute, M::TaskNV, M::MeshNV, M::TaskEXT, M::MeshEXT];
pub const TESSELLATION: &[M] = &[M::TessellationControl, M::TessellationEvaluation];

/// Modes of which an entry point has at most one.
struct Choice {
    models: &'static [M],
    modes: &'static [X],
    is_required: bool,
}

const fn required(models: &'static [M], modes: &'static [X]) -> Choice {
    Choice { models, modes, is_required: true }
}

const fn optional(models: &'static [M], modes: &'static [X]) -> Choice {
    Choice { models, modes, is_required: false }
}

#[rustfmt::skip]
const CHOICES: [Choice; 13] = [
    required(&[M::Fragment], &[X::OriginUpperLeft, X::OriginLowerLeft]),
    optional(&[M::Fragment], &[X::DepthGreater, X::DepthLess, X::DepthUnchanged]),
    optional(&[M::Fragment], &[X::StencilRefUnchangedFrontAMD, X::StencilRefLessFrontAMD, X::StencilRefGreaterFrontAMD]),
    optional(&[M::Fragment], &[X::StencilRefUnchangedBackAMD, X::StencilRefLessBackAMD, X::StencilRefGreaterBackAMD]),
    optional(&[M::Fragment], &[
        X::PixelInterlockOrderedEXT, X::PixelInterlockUnorderedEXT, X::SampleInterlockOrderedEXT,
        X::SampleInterlockUnorderedEXT, X::ShadingRateInterlockOrderedEXT, X::ShadingRateInterlockUnorderedEXT,
    ]),
    optional(TESSELLATION, &[X::SpacingEqual, X::SpacingFractionalEven, X::SpacingFractionalOdd]),
    optional(TESSELLATION, &[X::Triangles, X::Quads, X::Isolines]),
    optional(TESSELLATION, &[X::VertexOrderCw, X::VertexOrderCcw]),
    required(&[M::Geometry], &[X::InputPoints, X::InputLines, X::InputLinesAdjacency, X::Triangles, X::InputTrianglesAdjacency]),
    required(&[M::Geometry], &[X::OutputPoints, X::OutputLineStrip, X::OutputTriangleStrip]),
    required(&[M::MeshEXT], &[X::OutputPoints, X::OutputLinesEXT, X::OutputTrianglesEXT]),
    required(&[M::MeshEXT], &[X::OutputPrimitivesEXT]),
    required(&[M::MeshEXT], &[X::OutputVertices]),
];

/// The models that can have a mode, unless all can.
#[rustfmt::skip]
fn models_for(mode: X) -> Option<&'static [M]> {
    Some(match mode {
        X::Invocations | X::InputPoints | X::InputLines | X::InputLinesAdjacency | X::InputTrianglesAdjacency
        | X::OutputLineStrip | X::OutputTriangleStrip => &[M::Geometry],
        X::OutputPoints => &[M::Geometry, M::MeshNV, M::MeshEXT],
        X::SpacingEqual | X::SpacingFractionalEven | X::SpacingFractionalOdd | X::VertexOrderCw | X::VertexOrderCcw
        | X::PointMode | X::Quads | X::Isolines => TESSELLATION,
        X::Triangles => &[M::Geometry, M::TessellationControl, M::TessellationEvaluation],
        X::OutputVertices => &[M::Geometry, M::TessellationControl, M::TessellationEvaluation, M::MeshNV, M::MeshEXT],
        X::OutputLinesEXT | X::OutputTrianglesEXT | X::OutputPrimitivesEXT => &[M::MeshEXT, M::MeshNV],
        X::QuadDerivativesKHR => &[M::Fragment, M::GLCompute],
        X::PixelCenterInteger | X::EarlyFragmentTests | X::DepthReplacing | X::StencilRefReplacingEXT
        | X::NonCoherentColorAttachmentReadEXT | X::NonCoherentDepthAttachmentReadEXT
        | X::NonCoherentStencilAttachmentReadEXT | X::PostDepthCoverage | X::EarlyAndLateFragmentTestsAMD
        | X::RequireFullQuadsKHR => &[M::Fragment],
        X::LocalSizeHint | X::LocalSizeHintId | X::VecTypeHint | X::ContractionOff => &[M::Kernel],
        X::LocalSize | X::LocalSizeId => &[M::GLCompute, M::Kernel, M::TaskNV, M::MeshNV, M::TaskEXT, M::MeshEXT],
        _ => CHOICES.iter().find(|choice| choice.modes.contains(&mode))?.models,
    })
}

/// Ways to give a workgroup's size that count for every entry point of the module.
#[derive(Clone, Copy)]
pub struct Sizes {
    has_constant: bool,
    has_size_by_id: bool,
    /// A mode could not be read, so any may be meant.
    has_unread_mode: bool,
}

impl Sizes {
    pub fn of(module: &Module<'_>) -> Self {
        let mut sizes = Self { has_constant: false, has_size_by_id: false, has_unread_mode: false };
        for op in module.globals() {
            sizes.has_constant |=
                op.op() == Op::Decorate && (op.get(1), op.get(2)) == (Decoration::BuiltIn, BuiltIn::WorkgroupSize);
            sizes.has_size_by_id |= op.op() == Op::ExecutionModeId && op.get::<X>(1) == X::LocalSizeId;
            sizes.has_unread_mode |=
                op.is_malformed() && matches!(op.op(), Op::ExecutionMode | Op::ExecutionModeId | Op::Nop);
        }
        sizes
    }
}

pub fn check_entry_point(module: &Module<'_>, entry: &EntryPoint, sizes: Sizes, found: &mut Diagnostics) {
    let (at, model) = (module.global(entry.index), entry.model);
    if sizes.has_unread_mode || module.def(entry.function).is_none() {
        return;
    }
    for choice in CHOICES.iter().filter(|choice| choice.models.contains(&model) && module.has(Capability::Shader)) {
        let mut given = choice.modes.iter().filter_map(|&mode| Some((mode, entry.mode(module, mode)?)));
        match (given.next(), given.next()) {
            (None, _) if choice.is_required => {
                found.add(fault!(
                    EXECUTION_MODE,
                    at,
                    "a `{model}` entry point needs the mode {}",
                    one_of(choice.modes)
                ));
            }
            (Some((one, first)), Some((other, second))) => {
                let fault = fault!(EXECUTION_MODE, at, "{:?} cannot have both `{one}` and `{other}`", entry.name);
                found.add(fault.noting(first, "one is here").noting(second, "the other is here"));
            }
            _ => {}
        }
    }
    if module.is_vulkan() {
        found.keep(check_tile_shading(module, entry));
        let has_size = sizes.has_constant
            || sizes.has_size_by_id
            || [X::LocalSize, X::TileShadingRateQCOM].iter().any(|&it| entry.mode(module, it).is_some());
        if WITH_WORKGROUPS.contains(&model) && !has_size {
            let fault = fault!(
                EXECUTION_MODE,
                at,
                "a `{model}` entry point needs the mode `LocalSize` or `LocalSizeId`, or a `WorkgroupSize` constant"
            );
            found.add(fault.citing(standalone!("None-10685")));
        }
    }
    let local_size =
        module.modes(entry.function).filter(|mode| matches!(mode.get(1), X::LocalSize | X::LocalSizeId)).last();
    if let Some(mode) = local_size.filter(|_| !sizes.has_constant) {
        let side = |operand| {
            if mode.get::<X>(1) == X::LocalSize {
                Some(mode.word(operand).into())
            } else {
                types::integer(mode.def(operand)?)
            }
        };
        if let [Some(x), Some(y), Some(z)] = [2, 3, 4].map(side) {
            found.keep(check_workgroup_size(mode, [x, y, z], std::slice::from_ref(entry)));
        }
    }
}

pub fn check_workgroup_size(at: Instruction<'_>, [x, y, z]: [u64; 3], entry_points: &[EntryPoint]) -> Checked {
    let wrong = |but: &str| fault!(EXECUTION_MODE, at, "the workgroup is {x} by {y} by {z}, but {but}");
    let is_under = |mode| entry_points.iter().any(|entry| entry.mode(at.module, mode).is_some());
    require!(x != 0 && y != 0 && z != 0, wrong("no side can be 0"));
    let odd = || {
        wrong("`DerivativeGroupQuadsKHR` needs an even width and height")
            .citing(standalone!("DerivativeGroupQuadsKHR-10151"))
    };
    require!(x % 2 == 0 && y % 2 == 0 || !is_under(X::DerivativeGroupQuadsKHR), odd());
    let ragged = || {
        wrong("`DerivativeGroupLinearKHR` needs a multiple of 4 invocations")
            .citing(standalone!("DerivativeGroupLinearKHR-10152"))
    };
    require!((x % 4) * (y % 4) * (z % 4) % 4 == 0 || !is_under(X::DerivativeGroupLinearKHR), ragged());
    Ok(())
}

fn check_tile_shading(module: &Module<'_>, entry: &EntryPoint) -> Checked {
    let (at, model, has) = (module.global(entry.index), entry.model, |mode| entry.mode(module, mode).is_some());
    let is_capable = module.has(Capability::TileShadingQCOM);
    let modes = [
        (
            X::TileShadingRateQCOM,
            M::GLCompute,
            standalone!("Execution-10688"),
            standalone!("TileShadingRateQCOM-10691"),
        ),
        (
            X::NonCoherentTileAttachmentReadQCOM,
            M::Fragment,
            standalone!("Execution-10687"),
            standalone!("NonCoherentTileAttachmentReadQCOM-10690"),
        ),
    ];
    for (mode, needed, model_vuid, capability_vuid) in modes.into_iter().filter(|(mode, ..)| has(*mode)) {
        require!(
            model == needed,
            fault!(EXECUTION_MODE, at, "`{mode}` is for `{needed}` entry points, not `{model}` ones")
                .citing(model_vuid)
        );
        require!(
            is_capable,
            fault!(EXECUTION_MODE, at, "`{mode}` needs the capability `TileShadingQCOM`").citing(capability_vuid)
        );
    }
    let sized_twice =
        || fault!(EXECUTION_MODE, at, "`TileShadingRateQCOM` takes the place of `LocalSize` and `LocalSizeId`");
    require!(
        !has(X::TileShadingRateQCOM) || !has(X::LocalSize) && !has(X::LocalSizeId),
        sized_twice().citing(standalone!("TileShadingRateQCOM-10692"))
    );
    let wrong_stage =
        || fault!(EXECUTION_MODE, at, "a module with `TileShadingQCOM` cannot have a `{model}` entry point");
    require!(
        !is_capable || matches!(model, M::GLCompute | M::Fragment),
        wrong_stage().citing(standalone!("TileShadingQCOM-10686"))
    );
    Ok(())
}

/// Checks each `OpExecutionMode` and `OpExecutionModeId`.
pub fn check_instructions(module: &Module<'_>, found: &mut Diagnostics) {
    let mut entry_points = FxHashMap::<Id, Vec<&EntryPoint>>::default();
    module.entry_points().iter().for_each(|entry| entry_points.entry(entry.function).or_default().push(entry));
    let is_unread = |op: Instruction<'_>| op.is_malformed() && matches!(op.op(), Op::EntryPoint | Op::Nop);
    let (mut firsts, has_unread_entry_point) = (FxHashMap::default(), module.globals().any(is_unread));
    for op in
        module.globals().filter(|op| matches!(op.op(), Op::ExecutionMode | Op::ExecutionModeId) && !op.is_faulty())
    {
        let (mode, Some(function)) = (op.get::<X>(1), op.def(0)) else { continue };
        let first = *firsts.entry((function.result(), mode, is_per_type(mode).then(|| op.word(2)))).or_insert(op);
        match entry_points.get(&function.result()) {
            None if has_unread_entry_point => {}
            None => found.add(fault!(EXECUTION_MODE, op, "{function} is not an entry point").on_operand(0)),
            Some(_) if first != op => found.add(
                fault!(EXECUTION_MODE, op, "{function} has `{mode}` already").noting(first, "it is first set here"),
            ),
            Some(entry_points) => _ = found.keep(check_mode(op, entry_points)),
        }
    }
}

/// Whether the mode's first operand picks a type of float, each of which can have the mode once.
#[rustfmt::skip]
fn is_per_type(mode: X) -> bool {
    matches!(
        mode,
        X::DenormPreserve | X::DenormFlushToZero | X::SignedZeroInfNanPreserve | X::RoundingModeRTE | X::RoundingModeRTZ
            | X::FPFastMathDefault | X::RoundingModeRTPINTEL | X::RoundingModeRTNINTEL | X::FloatingPointModeALTINTEL
            | X::FloatingPointModeIEEEINTEL
    )
}

fn check_mode(op: Instruction<'_>, entry_points: &[&EntryPoint]) -> Checked {
    let (module, mode) = (op.module, op.get::<X>(1));
    let takes_ids =
        mode.entry().is_some_and(|entry| entry.operands.iter().any(|operand| operand.kind.category() == Category::Id));
    let needed = if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
    require!(op.op() == needed, fault!(EXECUTION_MODE, op, "`{mode}` is set with `{needed}`"));
    if let Some(models) = models_for(mode)
        && let Some(entry) = entry_points.iter().find(|entry| !models.contains(&entry.model))
    {
        let fault = fault!(
            EXECUTION_MODE,
            op,
            "`{mode}` is for {} entry points, but {:?} is `{}`",
            one_of(models),
            entry.name,
            entry.model
        );
        return Err(fault.on_operand(1).noting(module.global(entry.index), "the entry point is declared here"));
    }
    if mode == X::FPFastMathDefault {
        return check_fast_math_default(op, entry_points[0]);
    }
    for operand in (2..op.operand_count()).filter(|_| takes_ids) {
        let value = known!(op.def(operand));
        if mode == X::OpacityMicromapIdKHR {
            let is_flag = value.op().is_constant() && value.ty().is_some_and(|ty| ty.op() == Op::TypeBool);
            require!(
                is_flag,
                fault!(EXECUTION_MODE, value, "`{mode}` needs a Boolean constant, which {value} is not")
                    .noting(op, "the mode is set here")
            );
        }
        require!(
            value.op().is_constant(),
            fault!(EXECUTION_MODE, op, "`{mode}` needs constants, but {value} is an `{}`", value.op())
                .on_operand(operand)
        );
    }
    if module.is_vulkan() { check_vulkan_mode(op, mode) } else { Ok(()) }
}

fn check_vulkan_mode(op: Instruction<'_>, mode: X) -> Checked {
    let (environment, is_mesh) = (op.module.environment(), op.module.has(Capability::MeshShadingEXT));
    let (reason, vuid) = match mode {
        X::OriginLowerLeft => ("is not allowed", Some(standalone!("OriginLowerLeft-04653"))),
        X::PixelCenterInteger => ("is not allowed", Some(standalone!("PixelCenterInteger-04654"))),
        X::LocalSizeId if matches!(environment.api, Api::Vulkan(..13)) => {
            ("is not allowed: it came with Vulkan 1.3", None)
        }
        X::OutputVertices if is_mesh && op.word(2) == 0 => ("must be above 0", Some(standalone!("MeshEXT-07330"))),
        X::OutputPrimitivesEXT if is_mesh && op.word(2) == 0 => ("must be above 0", Some(standalone!("MeshEXT-07331"))),
        X::TileShadingRateQCOM if op.word(2).count_ones() > 1 || op.word(3).count_ones() > 1 => {
            ("needs powers of two for x and y", None)
        }
        _ => return Ok(()),
    };
    Err(fault!(EXECUTION_MODE, op, "under `{environment}`, `{mode}` {reason}").on_operand(1).citing(vuid))
}

fn check_fast_math_default(op: Instruction<'_>, entry: &EntryPoint) -> Checked {
    /// The bits above the last that has a name.
    const UNASSIGNED: u32 = u32::MAX << 19;
    let (ty, flags) = (known!(op.def(2)), known!(op.def(3)));
    require!(
        ty.op() == Op::TypeFloat,
        fault!(EXECUTION_MODE, op, "`FPFastMathDefault` needs a scalar float type, which {ty} is not").on_operand(2)
    );
    let wrong = |must: &str| fault!(EXECUTION_MODE, op, "the flags {flags} must {must}").on_operand(3);
    let value = types::integer(flags).filter(|_| flags.ty().is_some_and(|ty| ty.word(1) == 32));
    let mode = FPFastMathMode(value.ok_or_else(|| wrong("be a 32-bit integer `OpConstant`"))? as u32);
    require!(mode.0 & UNASSIGNED == 0, wrong("have only the bits of `FPFastMathMode`"));
    require!(!mode.has(FPFastMathMode::Fast), wrong("not have `Fast`"));
    require!(!lacks_transform_bits(mode), wrong("have `AllowContract` and `AllowReassoc` along with `AllowTransform`"));
    let older = known!(
        [X::ContractionOff, X::SignedZeroInfNanPreserve].into_iter().find_map(|older| entry.mode(op.module, older))
    );
    Err(fault!(EXECUTION_MODE, op, "`FPFastMathDefault` cannot be set along with `{}`", older.get::<X>(1))
        .noting(older, "that is set here"))
}
