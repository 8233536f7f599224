//! What Vulkan says of each built-in: its type, its storage class and its stages, each with the rule that says so.

use std::fmt;

use super::modes::{TESSELLATION, WITH_WORKGROUPS};
use crate::languages::spirv::grammar::{BuiltIn, ExecutionModel as M, Op, StorageClass as S};
use crate::languages::spirv::module::{Instruction, types};
use crate::languages::spirv::validate::wording::one_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Bool,
    AnyInt,
    /// These three have 32 bits, and so many components.
    Int(u64),
    Uint(u64),
    Float(u64),
    /// Four columns of three floats.
    Transform,
    Array(&'static Form, Option<u64>),
}

impl Form {
    pub fn fits(self, ty: Instruction<'_>) -> bool {
        let scalar = |count| {
            types::numbers(ty).filter(|&(scalar, actual)| actual == count && scalar.word(1) == 32).map(|it| it.0)
        };
        match self {
            Self::Bool => ty.op() == Op::TypeBool,
            Self::AnyInt => ty.op() == Op::TypeInt,
            Self::Int(count) => scalar(count).is_some_and(|it| it.op() == Op::TypeInt),
            Self::Uint(count) => scalar(count).is_some_and(|it| it.op() == Op::TypeInt && it.word(2) == 0),
            Self::Float(count) => scalar(count).is_some_and(|it| it.op() == Op::TypeFloat),
            Self::Transform => {
                ty.op() == Op::TypeMatrix && ty.word(2) == 4 && ty.def(1).is_some_and(|it| Self::Float(3).fits(it))
            }
            Self::Array(element, length) => {
                ty.op() == Op::TypeArray
                    && ty.def(1).is_some_and(|it| element.fits(it))
                    && (length.is_none() || types::length(ty) == length)
            }
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut numbers = |count, kind| {
            if count == 1 { write!(f, "a 32-bit {kind}") } else { write!(f, "a vector of {count} 32-bit {kind}s") }
        };
        match *self {
            Self::Int(count) => numbers(count, "integer"),
            Self::Uint(count) => numbers(count, "unsigned integer"),
            Self::Float(count) => numbers(count, "float"),
            Self::Bool => f.write_str("a Boolean"),
            Self::AnyInt => f.write_str("an integer"),
            Self::Transform => f.write_str("a matrix of 4 columns of 3 32-bit floats"),
            Self::Array(element, None) => write!(f, "an array in which each element is {element}"),
            Self::Array(element, Some(length)) => write!(f, "an array of {length} in which each element is {element}"),
        }
    }
}

pub type Vuid = Option<&'static str>;

/// When the type is judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typed {
    Always,
    /// Where it is used, since some stages have an array with one for each vertex.
    PerVertex,
    /// Where it is used, since a mesh shader has an array with one for each primitive.
    PerPrimitive,
}

#[derive(Clone, Copy)]
pub struct Spec {
    pub form: (Form, Vuid),
    pub classes: (&'static [S], Vuid),
    /// Empty where any stage can use it.
    pub models: (&'static [M], Vuid),
    pub typed: Typed,
    /// The stages in which it is only an output, and those in which it is only an input.
    pub no_input: (&'static [M], Vuid),
    pub no_output: (&'static [M], Vuid),
}

const IN: &[S] = &[S::Input];
const OUT: &[S] = &[S::Output];
const BOTH: &[S] = &[S::Input, S::Output];

const ANY: &[M] = &[];
const VERTEX: &[M] = &[M::Vertex];
const FRAGMENT: &[M] = &[M::Fragment];
const MESH: &[M] = &[M::MeshEXT];
const TILED: &[M] = &[M::Fragment, M::GLCompute];
const FIRST_STAGES: &[M] = &[M::Vertex, M::MeshNV, M::MeshEXT];
const DRAWN: &[M] = &[M::Vertex, M::MeshNV, M::TaskNV, M::MeshEXT, M::TaskEXT];
const BEFORE_RASTER: &[M] =
    &[M::Vertex, M::TessellationControl, M::TessellationEvaluation, M::Geometry, M::MeshNV, M::MeshEXT];
const CLIPPED: &[M] =
    &[M::Vertex, M::TessellationControl, M::TessellationEvaluation, M::Geometry, M::MeshNV, M::MeshEXT, M::Fragment];
const LAST_BEFORE_RASTER: &[M] = &[M::Vertex, M::TessellationEvaluation, M::Geometry, M::MeshNV, M::MeshEXT];
const LAYERED: &[M] = &[M::Vertex, M::TessellationEvaluation, M::Geometry, M::MeshNV, M::MeshEXT, M::Fragment];
const HIT: &[M] = &[M::AnyHitKHR, M::ClosestHitKHR];
const AT_OBJECT: &[M] = &[M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR];
const ON_RAY: &[M] = &[M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR, M::MissKHR];
const RAY_TRACING: &[M] =
    &[M::RayGenerationKHR, M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR, M::MissKHR, M::CallableKHR];
const READING_PRIMITIVES: &[M] = &[
    M::Fragment,
    M::TessellationControl,
    M::TessellationEvaluation,
    M::IntersectionKHR,
    M::AnyHitKHR,
    M::ClosestHitKHR,
];
#[rustfmt::skip]
const WITH_PRIMITIVES: &[M] = &[
    M::Fragment, M::TessellationControl, M::TessellationEvaluation, M::Geometry, M::MeshNV, M::MeshEXT,
    M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR,
];
#[rustfmt::skip]
const WITH_VIEWS: &[M] = &[
    M::Vertex, M::TessellationControl, M::TessellationEvaluation, M::Geometry, M::Fragment, M::TaskNV, M::MeshNV,
    M::TaskEXT, M::MeshEXT, M::RayGenerationKHR, M::IntersectionKHR, M::AnyHitKHR, M::ClosestHitKHR, M::MissKHR, M::CallableKHR,
];

/// The name of a built-in's rule from its number. `_` stands for a rule that has none.
macro_rules! vuid {
    ($name:ident _) => {
        None
    };
    ($name:ident $number:tt) => {
        Some(concat!("VUID-", stringify!($name), "-", stringify!($name), "-", stringify!($number)))
    };
}

pub(super) use vuid;

/// A row gives the stages, the classes and the type, each before the number of its rule. Further fields follow in braces.
macro_rules! table {
    ($built_in:expr; $($name:ident: $models:expr, $m:tt, $classes:expr, $c:tt, $form:expr, $f:tt $({ $typed:ident $(, $field:ident $stages:expr, $n:tt)* })?;)*) => {
        match $built_in {
            $(BuiltIn::$name => {
                let spec = Spec {
                    models: ($models, vuid!($name $m)),
                    classes: ($classes, vuid!($name $c)),
                    form: ($form, vuid!($name $f)),
                    typed: Typed::Always,
                    no_input: (&[], None),
                    no_output: (&[], None),
                };
                $(let spec = Spec { typed: Typed::$typed, $($field: ($stages, vuid!($name $n)),)* ..spec };)?
                Some(spec)
            })*
            _ => None,
        }
    };
}

/// A sentence for hover.
pub fn describe_built_in(built_in: BuiltIn) -> Option<String> {
    let Spec { form: (form, _), classes: (classes, _), models: (models, _), .. } = spec(built_in)?;
    let class = if classes.is_empty() { "as a constant".into() } else { format!("in {}", one_of(classes)) };
    let stages = if models.is_empty() { "any".into() } else { format!("a {}", one_of(models)) };
    Some(format!("Under Vulkan it is {form}, {class}, for {stages} entry point."))
}

pub fn spec(built_in: BuiltIn) -> Option<Spec> {
    use Form::{AnyInt, Array, Bool, Float, Int, Transform, Uint};
    table! { built_in;
        BaryCoordKHR: FRAGMENT, 04154, IN, 04155, Float(3), 04156;
        BaryCoordNoPerspKHR: FRAGMENT, 04160, IN, 04161, Float(3), 04162;
        BaseInstance: VERTEX, 04181, IN, 04182, Int(1), 04183;
        BaseVertex: VERTEX, 04184, IN, 04185, Int(1), 04186;
        ClipDistance: CLIPPED, 04187, BOTH, 04190, Array(&Float(1), None), 04191
            { PerVertex, no_input FIRST_STAGES, 04188, no_output FRAGMENT, 04189 };
        CoreCountARM: ANY, _, IN, _, Int(1), _;
        CoreIDARM: ANY, _, IN, _, Int(1), _;
        CoreMaxIDARM: ANY, _, IN, _, Int(1), _;
        CullDistance: CLIPPED, 04196, BOTH, 04199, Array(&Float(1), None), 04200
            { PerVertex, no_input FIRST_STAGES, 04197, no_output FRAGMENT, 04198 };
        CullMaskKHR: ON_RAY, 06735, IN, 06736, Int(1), 06737;
        CullPrimitiveEXT: MESH, 07034, OUT, 07035, Bool, 07036 { PerPrimitive };
        DeviceIndex: ANY, _, IN, 04205, Int(1), 04206;
        DrawIndex: DRAWN, 04207, IN, 04208, Int(1), 04209;
        FragCoord: FRAGMENT, 04210, IN, 04211, Float(4), 04212;
        FragDepth: FRAGMENT, 04213, OUT, 04214, Float(1), 04215;
        FragInvocationCountEXT: FRAGMENT, 04217, IN, 04218, Int(1), 04219;
        FragSizeEXT: FRAGMENT, 04220, IN, 04221, Int(2), 04222;
        FragStencilRefEXT: FRAGMENT, 04223, OUT, 04224, AnyInt, 04225;
        FrontFacing: FRAGMENT, 04229, IN, 04230, Bool, 04231;
        FullyCoveredEXT: FRAGMENT, 04232, IN, 04233, Bool, 04234;
        GlobalInvocationId: WITH_WORKGROUPS, 04236, IN, 04237, Int(3), 04238;
        HelperInvocation: FRAGMENT, 04239, IN, 04240, Bool, 04241;
        HitKindKHR: HIT, 04242, IN, 04243, Int(1), 04244;
        HitTNV: HIT, 04245, IN, 04246, Float(1), 04247;
        HitTriangleVertexPositionsKHR: HIT, 08747, IN, 08748, Array(&Float(3), Some(3)), 08749;
        IncomingRayFlagsKHR: ON_RAY, 04248, IN, 04249, Int(1), 04250;
        InstanceCustomIndexKHR: AT_OBJECT, 04251, IN, 04252, Int(1), 04253;
        InstanceId: AT_OBJECT, 04254, IN, 04255, Int(1), 04256;
        InstanceIndex: VERTEX, 04263, IN, 04264, Int(1), 04265;
        InvocationId: &[M::TessellationControl, M::Geometry], 04257, IN, 04258, Int(1), 04259;
        LaunchIdKHR: RAY_TRACING, 04266, IN, 04267, Int(3), 04268;
        LaunchSizeKHR: RAY_TRACING, 04269, IN, 04270, Int(3), 04271;
        Layer: LAYERED, 04272, BOTH, _, Int(1), 04276
            { PerPrimitive, no_input LAST_BEFORE_RASTER, 04274, no_output FRAGMENT, 04275 };
        LocalInvocationId: WITH_WORKGROUPS, 04281, IN, 04282, Int(3), 04283;
        LocalInvocationIndex: WITH_WORKGROUPS, 04284, IN, 04285, Int(1), 04286;
        NumSubgroups: WITH_WORKGROUPS, 04293, IN, 04294, Int(1), 04295;
        NumWorkgroups: WITH_WORKGROUPS, 04296, IN, 04297, Int(3), 04298;
        ObjectRayDirectionKHR: AT_OBJECT, 04299, IN, 04300, Float(3), 04301;
        ObjectRayOriginKHR: AT_OBJECT, 04302, IN, 04303, Float(3), 04304;
        ObjectToWorldKHR: AT_OBJECT, 04305, IN, 04306, Transform, 04307;
        PatchVertices: TESSELLATION, 04308, IN, 04309, Int(1), 04310;
        PointCoord: FRAGMENT, 04311, IN, 04312, Float(2), 04313;
        PointSize: BEFORE_RASTER, 04314, BOTH, 04316, Float(1), 04317
            { PerVertex, no_input VERTEX, 04315 };
        Position: BEFORE_RASTER, 04318, BOTH, 04320, Float(4), 04321
            { PerVertex, no_input FIRST_STAGES, 04319 };
        PrimitiveId: WITH_PRIMITIVES, 04330, BOTH, _, Int(1), 04337
            { PerPrimitive, no_output READING_PRIMITIVES, 04334 };
        PrimitiveLineIndicesEXT: MESH, 07047, OUT, 07049, Array(&Int(2), None), 07050;
        PrimitivePointIndicesEXT: MESH, 07041, OUT, 07043, Array(&Int(1), None), 07044;
        PrimitiveShadingRateKHR: &[M::Vertex, M::Geometry, M::MeshNV, M::MeshEXT], 04484, OUT, 04485, Int(1), 04486 { PerPrimitive };
        PrimitiveTriangleIndicesEXT: MESH, 07053, OUT, 07055, Array(&Int(3), None), 07056;
        RayGeometryIndexKHR: AT_OBJECT, 04345, IN, 04346, Int(1), 04347;
        RayTmaxKHR: ON_RAY, 04348, IN, 04349, Float(1), 04350;
        RayTminKHR: ON_RAY, 04351, IN, 04352, Float(1), 04353;
        SMCountNV: ANY, _, IN, _, Int(1), _;
        SMIDNV: ANY, _, IN, _, Int(1), _;
        SampleId: FRAGMENT, 04354, IN, 04355, Int(1), 04356;
        SampleMask: FRAGMENT, 04357, BOTH, 04358, Array(&Int(1), None), 04359;
        SamplePosition: FRAGMENT, 04360, IN, 04361, Float(2), 04362;
        ShadingRateKHR: FRAGMENT, 04490, IN, 04491, Int(1), 04492;
        SubgroupEqMask: ANY, _, IN, 04370, Int(4), 04371;
        SubgroupGeMask: ANY, _, IN, 04372, Int(4), 04373;
        SubgroupGtMask: ANY, _, IN, 04374, Int(4), 04375;
        SubgroupId: WITH_WORKGROUPS, 04367, IN, 04368, Int(1), 04369;
        SubgroupLeMask: ANY, _, IN, 04376, Int(4), 04377;
        SubgroupLocalInvocationId: ANY, _, IN, 04380, Int(1), 04381;
        SubgroupLtMask: ANY, _, IN, 04378, Int(4), 04379;
        SubgroupSize: ANY, _, IN, 04382, Int(1), 04383;
        TessCoord: &[M::TessellationEvaluation], 04387, IN, 04388, Float(3), 04389;
        TessLevelInner: TESSELLATION, 04394, BOTH, _, Array(&Float(1), Some(2)), 04397
            { Always, no_input &[M::TessellationControl], 04395, no_output &[M::TessellationEvaluation], 04396 };
        TessLevelOuter: TESSELLATION, 04390, BOTH, _, Array(&Float(1), Some(4)), 04393
            { Always, no_input &[M::TessellationControl], 04391, no_output &[M::TessellationEvaluation], 04392 };
        TileApronSizeQCOM: TILED, 10632, IN, 10633, Uint(2), 10634;
        TileDimensionQCOM: TILED, 10629, IN, 10630, Uint(3), 10631;
        TileOffsetQCOM: TILED, 10626, IN, 10627, Uint(2), 10628;
        VertexIndex: VERTEX, 04398, IN, 04399, Int(1), 04400;
        ViewIndex: WITH_VIEWS, 04401, IN, 04402, Int(1), 04403;
        ViewportIndex: LAYERED, 04404, BOTH, _, Int(1), 04408
            { PerPrimitive, no_input LAST_BEFORE_RASTER, 04406, no_output FRAGMENT, 04407 };
        WarpIDARM: ANY, _, IN, _, Int(1), _;
        WarpIDNV: ANY, _, IN, _, Int(1), _;
        WarpMaxIDARM: ANY, _, IN, _, Int(1), _;
        WarpsPerSMNV: ANY, _, IN, _, Int(1), _;
        WorkgroupId: WITH_WORKGROUPS, 04422, IN, 04423, Int(3), 04424;
        WorkgroupSize: WITH_WORKGROUPS, 04425, &[], _, Int(3), 04427;
        WorldRayDirectionKHR: ON_RAY, 04428, IN, 04429, Float(3), 04430;
        WorldRayOriginKHR: ON_RAY, 04431, IN, 04432, Float(3), 04433;
        WorldToObjectKHR: AT_OBJECT, 04434, IN, 04435, Transform, 04436;
    }
}
