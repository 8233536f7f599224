//! The semantics that start with `SV_`.

pub struct SystemValue {
    pub name: &'static str,
    /// The minor version of the first shader model 6 that has it.
    pub model: u8,
    pub description: &'static str,
}

const fn row(name: &'static str, model: u8, description: &'static str) -> SystemValue {
    SystemValue { name, model, description }
}

pub static SYSTEM_VALUES: &[SystemValue] = &[
    row("SV_Position", 0, "A vertex's place in clip space, or a pixel's on the screen."),
    row("SV_Target", 0, "The colour for a render target."),
    row("SV_Depth", 0, "Replaces the pixel's depth."),
    row("SV_DepthGreaterEqual", 0, "Replaces the pixel's depth with one that is no less."),
    row("SV_DepthLessEqual", 0, "Replaces the pixel's depth with one that is no greater."),
    row("SV_StencilRef", 0, "Replaces the stencil test's reference."),
    row("SV_Coverage", 0, "A bit for each sample that is covered."),
    row("SV_InnerCoverage", 0, "Whether the whole pixel is covered."),
    row("SV_SampleIndex", 0, "The sample that is shaded. Reading it shades each one."),
    row("SV_IsFrontFace", 0, "Whether the triangle faces the viewer."),
    row("SV_ClipDistance", 0, "Clips the primitive where it is negative."),
    row("SV_CullDistance", 0, "Drops the primitive if it is negative at every vertex."),
    row("SV_VertexID", 0, "The index of the vertex."),
    row("SV_InstanceID", 0, "The index of the instance."),
    row("SV_PrimitiveID", 0, "The index of the primitive."),
    row("SV_RenderTargetArrayIndex", 0, "The layer that is drawn to."),
    row("SV_ViewportArrayIndex", 0, "The viewport that is drawn to."),
    row("SV_DispatchThreadID", 0, "The thread's place in the dispatch."),
    row("SV_GroupID", 0, "The group's place in the dispatch."),
    row("SV_GroupThreadID", 0, "The thread's place in its group."),
    row("SV_GroupIndex", 0, "The thread's place in its group, as one number."),
    row("SV_DomainLocation", 0, "The vertex's place in its patch."),
    row("SV_OutputControlPointID", 0, "The point of the patch that this run makes."),
    row("SV_TessFactor", 0, "How finely each edge is cut."),
    row("SV_InsideTessFactor", 0, "How finely the inside is cut."),
    row("SV_GSInstanceID", 0, "The run of the geometry shader."),
    row("SV_ViewID", 1, "The view that is drawn."),
    row("SV_Barycentrics", 1, "The weight of each of the triangle's corners."),
    row("SV_ShadingRate", 4, "How many pixels one run shades."),
    row("SV_CullPrimitive", 0, "Drops a mesh shader's primitive."),
    row("SV_StartVertexLocation", 8, "The draw's first vertex."),
    row("SV_StartInstanceLocation", 8, "The draw's first instance."),
    row("SV_DispatchGrid", 8, "How many groups a record launches."),
];

/// `TEXCOORD3` is `TEXCOORD` and 3.
pub fn split_semantic(semantic: &str) -> (&str, u64) {
    let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
    (name, semantic[name.len()..].parse::<u32>().unwrap_or(0).into())
}

pub fn system_value(semantic: &str) -> Option<&'static SystemValue> {
    let (name, _) = split_semantic(semantic);
    SYSTEM_VALUES.iter().find(|known| known.name.eq_ignore_ascii_case(name))
}
