//! The rules about host structs and pipelines.

crate::base::diagnostic::rules! {
    /// A host struct does not have the layout of the shader's struct that it mirrors.
    ///
    /// The GPU would read other bytes than the CPU wrote. The message names the first member that differs and what to
    /// change; `shaderlens emit` writes a whole struct that matches. A Rust struct needs `#[repr(C)]`, unless it derives
    /// encase's `ShaderType`.
    HOST_MISMATCH = Error "host-mismatch";

    /// A host struct could not be compared with the shader's, because the layout of one of them is not known.
    ///
    /// A size is never guessed. Give that of a type from another crate or library under `[host.types]` in
    /// `shaderlens.toml`, such as `Colour = { size = 16, align = 4 }`.
    HOST_UNKNOWN = Warning "host-unknown";

    /// A host file that holds a mirrored struct does not parse.
    HOST_SYNTAX = Error "host-syntax";

    /// A pair of host and shader structs names a file or a struct that does not exist.
    ///
    /// Pairs come from `[[host.pairs]]` in `shaderlens.toml`, and from comments of the form
    /// `// shaderlens: mirrors PATH [STRUCT] [RULES]` above a host struct.
    HOST_PAIR = Error "host-pair";

    /// A pipeline's layout does not give an entry point a resource that it uses.
    ///
    /// The group or the binding is missing, the stage cannot see it, or it differs in kind, access, sample type,
    /// dimension, format or least size. wgpu and WebGPU refuse to create such a pipeline.
    PIPELINE_BINDING = Error "pipeline-binding";

    /// A pipeline's vertex buffers do not give the vertex shader one of its inputs.
    ///
    /// No attribute has its location, the format gives another kind of number, or an attribute ends past the stride.
    PIPELINE_VERTEX = Error "pipeline-vertex";

    /// A pipeline names an entry point that its shader does not have for that stage.
    ///
    /// The name may be left out only where the shader has exactly one entry point for the stage.
    PIPELINE_ENTRY_POINT = Error "pipeline-entry-point";
}
