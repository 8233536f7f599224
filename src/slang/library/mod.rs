//! The standard library, declared in Slang and parsed on first use.

use std::sync::LazyLock;

use super::syntax::ast::Ast;
use super::syntax::parse_library;

/// The namespace whose names `import glsl;` brings into scope.
pub(crate) const GLSL_NAMESPACE: &str = "__glsl";

const SOURCES: &[&str] = &[
    include_str!("core.slang"),
    include_str!("values.slang"),
    include_str!("math.slang"),
    include_str!("bits.slang"),
    include_str!("buffers.slang"),
    include_str!("textures.slang"),
    include_str!("sampling.slang"),
    include_str!("descriptors.slang"),
    include_str!("atomics.slang"),
    include_str!("waves.slang"),
    include_str!("stages.slang"),
    include_str!("rays.slang"),
    include_str!("derivatives.slang"),
    include_str!("cooperative.slang"),
    concat!("namespace __glsl {\n", include_str!("glsl.slang"), "}\n"),
];

pub(crate) fn ast() -> &'static Ast {
    static AST: LazyLock<Ast> = LazyLock::new(|| parse_library(SOURCES));
    &AST
}
