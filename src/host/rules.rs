//! The rules about host structs.

crate::base::diagnostic::rules! {
    /// A Rust, C or C++ struct does not have the layout of the shader's struct that it mirrors.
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

    /// A Rust, C or C++ file that holds a mirrored struct does not parse.
    HOST_SYNTAX = Error "host-syntax";

    /// A pair of host and shader structs names a file or a struct that does not exist.
    ///
    /// Pairs come from `[[host.pairs]]` in `shaderlens.toml`, and from comments of the form
    /// `// shaderlens: mirrors PATH [STRUCT] [RULES]` above a host struct.
    HOST_PAIR = Error "host-pair";
}
