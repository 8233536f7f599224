//! Keywords, attributes and semantics, with a line about each.

use crate::languages::c_family::source::{Kind, lex};
use crate::languages::slang::syntax::words::FIRM_MODIFIERS;
use crate::languages::slang::types::Builtin;
use crate::languages::{Completion, SymbolKind};

const ANYWHERE: &[&str] = &[
    "const",
    "static",
    "let",
    "var",
    "struct",
    "enum",
    "typedef",
    "typealias",
    "using",
    "true",
    "false",
    "nullptr",
    "none",
    "sizeof",
    "no_diff",
    "in",
    "out",
    "inout",
    "This",
];
const IN_BODIES: &[&str] = &[
    "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "return", "discard", "defer",
    "throw", "try", "catch", "this", "is", "as", "fwd_diff", "bwd_diff",
];
const OUTSIDE_BODIES: &[&str] = &[
    "import",
    "module",
    "implementing",
    "__include",
    "__exported",
    "namespace",
    "class",
    "interface",
    "extension",
    "associatedtype",
    "cbuffer",
    "tbuffer",
    "func",
    "__init",
    "__subscript",
    "property",
    "operator",
    "where",
    "throws",
    "public",
    "internal",
    "private",
    "extern",
    "export",
    "uniform",
    "groupshared",
    "row_major",
    "column_major",
    "nointerpolation",
    "noperspective",
    "globallycoherent",
    "precise",
    "override",
];

pub(super) fn keywords(is_in_body: bool) -> impl Iterator<Item = &'static str> {
    ANYWHERE.iter().chain(if is_in_body { IN_BODIES } else { OUTSIDE_BODIES }).copied()
}

pub(in crate::languages::slang) fn refuse_name(name: &str) -> Option<String> {
    if lex(name).next() != Some((Kind::Word, name)) || name.contains('\\') {
        return Some(format!("`{name}` is not an identifier."));
    }
    if [ANYWHERE, IN_BODIES, OUTSIDE_BODIES, FIRM_MODIFIERS].iter().any(|list| list.contains(&name)) {
        return Some(format!("`{name}` is a keyword."));
    }
    Builtin::named(name).map(|_| format!("`{name}` is a built-in type."))
}

pub(super) fn type_former(name: &str) -> Option<&'static str> {
    Some(match name {
        "vector" => "vector<T, N> has N components of type T.",
        "matrix" => "matrix<T, R, C> has R rows and C columns of type T.",
        "Array" => "Array<T, N> is the array T[N].",
        "Ptr" => "Ptr<T> is the address of a T, also written T*.",
        "Tuple" => "Values of any types, named _0, _1 and so on.",
        _ => return None,
    })
}

/// How each is written, and what it does.
const ATTRIBUTES: &[(&str, &str)] = &[
    ("shader(stage)", "Makes the function an entry point of this stage."),
    ("numthreads(x, y, z)", "How many threads a group has along each axis."),
    ("WaveSize(lanes)", "How many lanes each wave must have."),
    ("earlydepthstencil", "Runs the depth and stencil tests before the fragment shader."),
    ("maxvertexcount(count)", "The most vertices that a geometry shader emits."),
    ("instance(count)", "How many times a geometry shader runs for each primitive."),
    ("domain(kind)", "The shape of the patches that are tessellated."),
    ("partitioning(mode)", "How tessellation factors are rounded."),
    ("outputtopology(topology)", "The primitives that a hull or mesh shader makes."),
    ("outputcontrolpoints(count)", "How many control points a hull shader makes."),
    ("patchconstantfunc(name)", "The function that runs once for each patch."),
    ("maxtessfactor(factor)", "The largest tessellation factor that is returned."),
    ("unroll(count)", "Asks the driver's compiler to unroll the loop."),
    ("ForceUnroll(count)", "Unrolls the loop before code is generated."),
    ("loop", "Asks that the loop is not unrolled."),
    ("MaxIters(count)", "The most times that the loop runs, which differentiation needs."),
    ("branch", "Asks that only the branch that is taken runs."),
    ("flatten", "Asks that both branches run, and one result is chosen."),
    ("mutating", "Lets the method change `this`."),
    ("nonmutating", "The setter leaves `this` unchanged."),
    ("ForceInline", "Inlines the function at every call."),
    ("noinline", "Keeps the function out of line."),
    ("deprecated(message)", "Warns wherever the declaration is used."),
    ("require(capabilities)", "The targets, stages or extensions that the declaration needs."),
    ("Differentiable", "The function has forward and backward derivatives."),
    ("ForwardDifferentiable", "The function has a forward derivative."),
    ("BackwardDifferentiable", "The function has forward and backward derivatives."),
    ("ForwardDerivative(function)", "Names this function's forward derivative."),
    ("BackwardDerivative(function)", "Names this function's backward derivative."),
    ("ForwardDerivativeOf(function)", "This is the forward derivative of that function."),
    ("BackwardDerivativeOf(function)", "This is the backward derivative of that function."),
    ("PreferRecompute", "Differentiation computes the result again, and does not store it."),
    ("PreferCheckpoint", "Differentiation stores the result, and does not compute it again."),
    ("anyValueSize(bytes)", "The most bytes that a value of the interface may take."),
    ("UnscopedEnum", "Lets the cases be named without the enum."),
    ("Flags", "Numbers the enum's cases 1, 2, 4 and so on."),
    ("SpecializationConstant", "The host sets the constant when it makes the pipeline."),
    ("raypayload", "The struct is a ray's payload, whose fields say which stages read and write them."),
    ("format(name)", "The format of a storage image's texels."),
    ("vk::binding(binding, set)", "The Vulkan binding and descriptor set. The set defaults to 0."),
    ("vk::location(location)", "The location of a stage's input or output."),
    ("vk::index(index)", "Which of the two sources of dual-source blending this output is."),
    ("vk::offset(bytes)", "The field's offset in its struct."),
    ("vk::push_constant", "The data is a push constant, and takes no binding."),
    ("vk::constant_id(id)", "The constant is the specialization constant with this id."),
    ("vk::shader_record", "The data comes from the shader binding table."),
    ("vk::input_attachment_index(index)", "Which of the subpass's input attachments is read."),
    ("vk::image_format(name)", "The format of a storage image's texels."),
    ("vk::builtin(name)", "The variable is this SPIR-V built-in."),
    ("vk::combinedImageSampler", "The texture and the sampler at this binding are one descriptor."),
];

fn attribute_name(usage: &str) -> &str {
    usage.split('(').next().unwrap_or(usage)
}

/// `name` has `_` for `::`.
pub(super) fn attribute(name: &str) -> Option<(&'static str, &'static str)> {
    ATTRIBUTES.iter().copied().find(|(usage, _)| attribute_name(usage).replace("::", "_").eq_ignore_ascii_case(name))
}

/// Those that start with `prefix`, such as `vk::`, without it.
pub(super) fn attributes(prefix: &str) -> Vec<Completion> {
    let item = |(usage, docs): &(&str, &str)| {
        let plain = Completion::new(attribute_name(usage).strip_prefix(prefix)?, SymbolKind::Attribute);
        Some(Completion { detail: Some(format!("[{usage}]")), docs: Some((*docs).into()), ..plain })
    };
    ATTRIBUTES.iter().filter_map(item).collect()
}

/// The strings that an attribute takes.
pub(super) fn attribute_values(name: &str) -> &'static [&'static str] {
    match name {
        "shader" => &[
            "vertex",
            "fragment",
            "pixel",
            "compute",
            "geometry",
            "hull",
            "domain",
            "mesh",
            "amplification",
            "raygeneration",
            "intersection",
            "anyhit",
            "closesthit",
            "miss",
            "callable",
        ],
        "domain" => &["tri", "quad", "isoline"],
        "partitioning" => &["integer", "fractional_even", "fractional_odd", "pow2"],
        "outputtopology" => &["point", "line", "triangle", "triangle_cw", "triangle_ccw"],
        _ => &[],
    }
}

const SEMANTICS: &[(&str, &str)] = &[
    ("SV_Position", "The vertex's position in clip space; in a fragment shader, the position in pixels."),
    ("SV_Target", "The colour that is written to a render target. A number after it chooses which."),
    ("SV_Depth", "The depth that the fragment writes."),
    ("SV_DepthGreaterEqual", "A written depth that is never less than the rasteriser's."),
    ("SV_DepthLessEqual", "A written depth that is never greater than the rasteriser's."),
    ("SV_StencilRef", "The stencil reference value that the fragment writes."),
    ("SV_Coverage", "A bit for each sample that the fragment covers."),
    ("SV_InnerCoverage", "Whether the primitive covers all of the pixel."),
    ("SV_IsFrontFace", "Whether the primitive faces the viewer."),
    ("SV_SampleIndex", "Which sample is being shaded."),
    ("SV_Barycentrics", "The fragment's weights for the three vertices."),
    ("SV_ShadingRate", "How many pixels one fragment covers."),
    ("SV_VertexID", "The vertex's index, less the draw's first."),
    ("SV_InstanceID", "The instance's index, less the draw's first."),
    ("SV_VulkanVertexID", "The vertex's index as Vulkan counts it, with the draw's first."),
    ("SV_VulkanInstanceID", "The instance's index as Vulkan counts it, with the draw's first."),
    ("SV_StartVertexLocation", "The draw's first vertex."),
    ("SV_StartInstanceLocation", "The draw's first instance."),
    ("SV_DrawIndex", "The draw's index among those of one command."),
    ("SV_PrimitiveID", "The primitive's index in the draw."),
    ("SV_ViewID", "Which view is being rendered."),
    ("SV_ViewportArrayIndex", "Which viewport the primitive goes to."),
    ("SV_RenderTargetArrayIndex", "Which layer the primitive goes to."),
    ("SV_ClipDistance", "The distance to a plane. What lies at a negative one is clipped."),
    ("SV_CullDistance", "The distance to a plane. A primitive wholly at a negative one is dropped."),
    ("SV_CullPrimitive", "Whether a mesh shader's primitive is dropped."),
    ("SV_PointSize", "The point's width in pixels."),
    ("SV_PointCoord", "The fragment's place in its point, from 0 to 1."),
    ("SV_DispatchThreadID", "The thread's place in the whole dispatch."),
    ("SV_GroupID", "The group's place in the dispatch."),
    ("SV_GroupThreadID", "The thread's place in its group."),
    ("SV_GroupIndex", "The thread's place in its group, as one number."),
    ("SV_DomainLocation", "The tessellated vertex's place in its patch."),
    ("SV_OutputControlPointID", "Which control point a hull shader is making."),
    ("SV_TessFactor", "How finely each edge of the patch is divided."),
    ("SV_InsideTessFactor", "How finely the inside of the patch is divided."),
    ("SV_GSInstanceID", "Which instance of a geometry shader is running."),
];
const USUAL_SEMANTICS: &[&str] =
    &["POSITION", "NORMAL", "TANGENT", "BINORMAL", "COLOR", "TEXCOORD", "BLENDINDICES", "BLENDWEIGHT"];

pub(super) fn semantic(name: &str) -> &'static str {
    let name = name.trim_end_matches(|digit: char| digit.is_ascii_digit());
    let known = SEMANTICS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    known.map_or("A semantic: the name by which an input or output is matched with another stage's.", |(_, docs)| docs)
}

pub(super) fn semantics() -> Vec<Completion> {
    let names = SEMANTICS.iter().map(|(name, _)| name).chain(USUAL_SEMANTICS);
    let described =
        |name: &&str| Completion { docs: Some(semantic(name).into()), ..Completion::new(*name, SymbolKind::Attribute) };
    names
        .map(described)
        .chain(["register", "packoffset"].map(|word| Completion::new(word, SymbolKind::Keyword)))
        .collect()
}
