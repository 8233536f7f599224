//! What HLSL declares by itself.

mod attributes;
mod classes;
mod intrinsics;
mod semantics;

pub use self::attributes::{ATTRIBUTES, Subject, attribute_named};
pub use self::classes::{CLASSES, Class, Element, HEAP_RESOURCE, HEAP_SAMPLER, Subscript, class_named};
pub use self::intrinsics::{Domain, GLOBAL, Intrinsic, Pattern, Size, VULKAN, all_in, overloads};
pub use self::semantics::{SYSTEM_VALUES, split_semantic, system_value};
use super::types::numeric_named;
use crate::languages::c_family::source::lex;
use crate::languages::c_family::{Loc, Spacing, Token};

/// The constants and structs that are best written in HLSL.
pub fn prelude() -> Vec<Token> {
    let tokens = lex(include_str!("prelude.hlsl")).filter(|(kind, _)| !kind.is_trivia());
    tokens.map(|(kind, text)| Token::new(kind, text, Loc::default(), Spacing::Space)).collect()
}

/// Types that DXC accepts and we do not model: inline SPIR-V, wave matrices and those of the effects framework.
pub fn is_opaque_type(name: &str) -> bool {
    name.starts_with("WaveMatrix")
        || matches!(
            name,
            "SpirvType"
                | "SpirvOpaqueType"
                | "Literal"
                | "integral_constant"
                | "BufferPointer"
                | "ext_type"
                | "ext_result_id"
                | "texture"
                | "Texture"
                | "BlendState"
                | "DepthStencilState"
                | "DepthStencilView"
                | "RasterizerState"
                | "RenderTargetView"
                | "VertexShader"
                | "PixelShader"
                | "GeometryShader"
                | "HullShader"
                | "DomainShader"
                | "ComputeShader"
                | "vertexshader"
                | "pixelshader"
                | "vertexfragment"
                | "pixelfragment"
        )
}

pub fn is_type(name: &str) -> bool {
    numeric_named(name).is_some()
        || matches!(name, "void" | "vector" | "matrix" | "string")
        || class_named(name).is_some()
}

/// Whether `<` after this name may start a template's arguments.
pub fn is_template(name: &str) -> bool {
    matches!(name, "vector" | "matrix" | "Load" | "Store" | "RawBufferLoad" | "RawBufferStore")
        || class_named(name).is_some_and(|class| class.element != Element::None)
        || (is_opaque_type(name) && name != "texture")
}
