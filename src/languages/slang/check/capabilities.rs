//! Capabilities: the targets and stages in which a function may be used.
//!
//! Versions and extensions are left out, since slangc only warns of them, and raises the profile.

use super::{Checker, rules};
use crate::base::config::Target;
use crate::languages::slang::resolve::Model;
use crate::languages::slang::syntax::ast::{Ast, Attribute, ExprId, ExprKind};
use crate::languages::slang::types::Def;
use crate::reflect::Stage;

/// A set of pairs of a target and a stage: a bit for each stage, in a run for each target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Capabilities(u128);

const STAGE_BITS: usize = 16;
const EVERY_STAGE: u128 = (1 << STAGE_BITS) - 1;

impl Capabilities {
    pub(super) const ALL: Self = Self(u128::MAX);
    const NONE: Self = Self(0);

    pub(super) fn of_stage(stage: Stage) -> Self {
        let bits = Target::ALL.into_iter().map(|target| 1 << (target as usize * STAGE_BITS + stage as usize));
        Self(bits.sum())
    }

    fn of_target(target: Target) -> Self {
        Self(EVERY_STAGE << (target as usize * STAGE_BITS))
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn has(self, target: Target, stage: Stage) -> bool {
        self.and(Self::of_target(target)).and(Self::of_stage(stage)) != Self::NONE
    }

    pub(super) fn stages(self, target: Target) -> Vec<Stage> {
        let mut all: Vec<_> = Stage::names().filter_map(Stage::named).filter(|&stage| stage != Stage::Node).collect();
        all.sort_by_key(|&stage| stage as u8);
        all.dedup();
        all.retain(|&stage| self.has(target, stage));
        all
    }

    /// One target or stage. GLSL may be on its way to SPIR-V.
    fn of_word(word: &str) -> Option<Self> {
        Some(match word {
            "spirv" | "glsl" => Self::of_target(Target::Spirv),
            "hlsl" => Self::of_target(Target::Hlsl),
            "metal" => Self::of_target(Target::Metal),
            "wgsl" => Self::of_target(Target::Wgsl),
            "cuda" => Self::of_target(Target::Cuda),
            "cpp" | "c" | "llvm" => Self::of_target(Target::Cpp),
            "raygen" => Self::of_stage(Stage::RayGeneration),
            "tesscontrol" => Self::of_stage(Stage::Hull),
            "tesseval" => Self::of_stage(Stage::Domain),
            // A work graph's nodes can do what a compute shader can.
            "compute" => Self::of_stage(Stage::Compute).or(Self::of_stage(Stage::Node)),
            _ => Self::of_stage(Stage::named(word)?),
        })
    }

    /// A name such as `glsl_spirv` or `anyhit_closesthit` lists alternatives. `None` for any other.
    fn named(name: &str) -> Option<Self> {
        name.split('_').map(Self::of_word).try_fold(Self::NONE, |all, one| Some(all.or(one?)))
    }

    /// What `[require(a, b)]` allows: both at once.
    fn required(ast: &Ast, attribute: &Attribute) -> Self {
        let each = attribute.arguments.iter().filter_map(|&argument| Self::named(name_of(ast, argument)?));
        Some(each.fold(Self::ALL, Self::and)).filter(|&both| both != Self::NONE).unwrap_or(Self::ALL)
    }

    /// What the `[require]`s of a declaration and of those around it allow: any one of them.
    pub(super) fn declared(model: &Model, def: Def) -> Self {
        let each = model.ancestors(def).flat_map(|outer| requirements(model, outer));
        each.map(|attribute| Self::required(model.ast(def.unit), attribute)).reduce(Self::or).unwrap_or(Self::ALL)
    }

    /// What a declaration promises to work with, if its own `[require]`s name only targets and stages.
    pub(super) fn promised(model: &Model, def: Def) -> Option<Self> {
        let ast = model.ast(def.unit);
        let mut arguments = requirements(model, def).flat_map(|attribute| &attribute.arguments);
        let is_exact = arguments.all(|&argument| {
            name_of(ast, argument).is_some_and(|name| Self::named(name).is_some() && !name.contains("glsl"))
        });
        let is_alone = model.ancestors(def).skip(1).all(|outer| requirements(model, outer).next().is_none());
        let each = requirements(model, def).map(|attribute| Self::required(ast, attribute));
        each.reduce(Self::or).filter(|&promised| is_exact && is_alone && promised != Self::ALL)
    }
}

fn requirements(model: &Model, def: Def) -> impl Iterator<Item = &Attribute> {
    model.decl(def).modifiers.attributes.iter().filter(|attribute| attribute.name.text == "require")
}

fn name_of(ast: &Ast, argument: ExprId) -> Option<&str> {
    if let ExprKind::Name(ref name) = ast[argument].kind { Some(name.as_str()) } else { None }
}

/// The words that the names of features are made of, besides targets, stages and numbers.
const FEATURE_WORDS: &str = "
    abort activemask all allstages any appendstructuredbuffer arithmetic atomic atomic64 atomicfloat atomicfloat2 ballot
    basic bfloat16 block breakpoint bufferreference byteaddressbuffer clamp clustered consumestructuredbuffer control
    conversion cooperative coopvec cuda5 cuda6 cuda9 derivativecontrol derivatives descriptor DX dxil dxr element ext
    float1 float2 fragmentprocessing fragmentshaderbarycentric fragmentshaderinterlock gather getattributeatvertex gfx
    GLSL halfvec handle helper ho image implicit index int64 lane latest lib load loadstore lss map matrix mem
    memorybarrier meshshading METAL metallib model motion motionblur multilevel native nonuniformqualifier nv nvapi
    object optix pack partitioned position printf quad querylevels querylod ray rayquery raytracing raytracingstages
    reduce reduction rotate rw samplerless samples sampling ser shader5 shaderclock shaderinvocationgroup
    shadermemorycontrol shadow shadowbias shadowgrad shadowlod shuffle shufflerelative size slangvm sm space sphere
    SPIRV stage stages structuredbuffer subgroup subpass target tensor addressing textual textualTarget texture
    texturefootprint texturefootprintclamp training traversal vector version vk vote workgroup";

/// The capabilities of SPIR-V that slangc names, after `spv` and before a vendor's suffix.
const SPIRV_FEATURES: &str = "
    Abort AtomicFloat16Add AtomicFloat16MinMax AtomicFloat32Add AtomicFloat32MinMax AtomicFloat64Add AtomicFloat64MinMax
    BFloat16 BindlessTexture CooperativeMatrix CooperativeMatrixBlockLoads CooperativeMatrixConversions
    CooperativeMatrixPerElementOperations CooperativeMatrixReductions CooperativeMatrixTensorAddressing
    CooperativeVector CooperativeVectorTraining DemoteToHelperInvocation DerivativeControl DescriptorHeap DeviceGroup
    Float8 FragmentBarycentric FragmentFullyCovered FragmentShaderPixelInterlock GroupNonUniform
    GroupNonUniformArithmetic GroupNonUniformBallot GroupNonUniformClustered GroupNonUniformPartitioned
    GroupNonUniformQuad GroupNonUniformRotate GroupNonUniformShuffle GroupNonUniformShuffleRelative GroupNonUniformVote
    ImageFootprint ImageGatherExtended ImageQuery Int64Atomics MaximalReconvergence MeshShading MinLod QuadControl
    RayQuery RayQueryPositionFetch RayTracing RayTracingClusterAccelerationStructure
    RayTracingLinearSweptSpheresGeometry RayTracingMotionBlur RayTracingPositionFetch RayTracingSpheresGeometry
    ReplicatedComposites Shader64BitIndexing ShaderClock ShaderInvocationReorder ShaderInvocationReorderMotion
    ShaderNonUniform SparseResidency TensorAddressing VulkanMemoryModel VulkanMemoryModelDeviceScope";

/// Any extension passes, and any compound of known words, since each release of slangc adds some.
fn may_be_capability(name: &str) -> bool {
    let is_in = |list: &str, word: &str| list.split_ascii_whitespace().any(|known| known == word);
    if let Some(feature) = name.strip_prefix("spv") {
        let bare = ["KHR", "EXT", "NV"].into_iter().find_map(|vendor| feature.strip_suffix(vendor));
        return is_in(SPIRV_FEATURES, bare.unwrap_or(feature));
    }
    // A part of a version, a version of GLSL, or a year of HLSL.
    let is_version = |word: &str| word.parse::<u16>().is_ok_and(|number| number <= 12 || number >= 100);
    let is_word = |word: &str| is_version(word) || Capabilities::of_word(word).is_some() || is_in(FEATURE_WORDS, word);
    ["_", "SPV_", "GL_"].iter().any(|prefix| name.starts_with(prefix)) || name.split('_').all(is_word)
}

impl Checker<'_> {
    /// The arguments of `[require]` or `__requireCapability`.
    pub(super) fn capability_names(&mut self, arguments: &[ExprId]) {
        for &argument in arguments {
            if let Some(name) = name_of(self.ast, argument).filter(|name| !may_be_capability(name)) {
                let message = format!("there is no capability `{name}`");
                self.error(rules::UNKNOWN_CAPABILITY, "E36105", self.loc(argument), message);
            }
        }
    }
}
