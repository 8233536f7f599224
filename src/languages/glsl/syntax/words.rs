//! Keywords and reserved words, which differ from version to version.

use crate::languages::glsl::dialect::{Dialect, Gate};
use crate::languages::glsl::types::names;

/// The classes of qualifiers, in the order that versions before 420 and 310 es demand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Precise,
    Invariant,
    Interpolation,
    Layout,
    Auxiliary,
    Storage,
    Precision,
    Memory,
    /// It may stand anywhere, and changes no verdict.
    Other,
}

const MEMORY: &str = "420 310es ARB_shader_image_load_store ARB_shader_storage_buffer_object";
const LAYOUT: &str = "140 300es ARB_shading_language_420pack ARB_explicit_attrib_location ARB_uniform_buffer_object \
                      ARB_separate_shader_objects ARB_fragment_coord_conventions";

pub(crate) fn qualifier(word: &str) -> Option<(Class, Gate)> {
    let (class, gate) = match word {
        "const" | "uniform" | "in" | "out" | "inout" => (Class::Storage, ""),
        "attribute" => (Class::Storage, "vert retired"),
        "varying" => (Class::Storage, "retired"),
        "buffer" => (Class::Storage, "430 310es ARB_shader_storage_buffer_object"),
        "shared" => (Class::Storage, "430 310es ARB_compute_shader comp mesh task"),
        "rayPayloadEXT" => (Class::Storage, "EXT_ray_tracing NV_ray_tracing rgen rchit rahit rmiss"),
        "rayPayloadInEXT" => (Class::Storage, "EXT_ray_tracing rchit rahit rmiss"),
        "hitAttributeEXT" => (Class::Storage, "EXT_ray_tracing rint rchit rahit"),
        "callableDataEXT" => (Class::Storage, "EXT_ray_tracing rgen rchit rmiss rcall"),
        "callableDataInEXT" => (Class::Storage, "EXT_ray_tracing rcall"),
        "rayPayloadNV" => (Class::Storage, "NV_ray_tracing rgen rchit rahit rmiss"),
        "rayPayloadInNV" => (Class::Storage, "NV_ray_tracing rchit rahit rmiss"),
        "hitAttributeNV" => (Class::Storage, "NV_ray_tracing rint rchit rahit"),
        "callableDataNV" => (Class::Storage, "NV_ray_tracing rgen rchit rmiss rcall"),
        "callableDataInNV" => (Class::Storage, "NV_ray_tracing rcall"),
        "hitObjectAttributeNV" => (Class::Storage, "NV_shader_invocation_reorder rgen rchit rmiss"),
        "hitObjectAttributeEXT" => (Class::Storage, "EXT_shader_invocation_reorder rgen rchit rmiss"),
        "taskPayloadSharedEXT" => (Class::Storage, "EXT_mesh_shader mesh task"),
        "tileImageEXT" => (Class::Storage, "EXT_shader_tile_image frag"),
        "centroid" => (Class::Auxiliary, "120 300es"),
        "patch" => (
            Class::Auxiliary,
            "400 320es ARB_tessellation_shader EXT_tessellation_shader OES_tessellation_shader tesc tese",
        ),
        "sample" => (Class::Auxiliary, "400 320es ARB_gpu_shader5 OES_shader_multisample_interpolation"),
        "flat" | "smooth" => (Class::Interpolation, "130 300es"),
        "noperspective" => (Class::Interpolation, "130 NV_shader_noperspective_interpolation"),
        "pervertexEXT" => (Class::Interpolation, "EXT_fragment_shader_barycentric frag"),
        "pervertexNV" => (Class::Interpolation, "NV_fragment_shader_barycentric frag"),
        "__explicitInterpAMD" => (Class::Interpolation, "AMD_shader_explicit_vertex_parameter"),
        "perprimitiveEXT" => (Class::Other, "EXT_mesh_shader mesh frag"),
        "perprimitiveNV" | "perviewNV" | "taskNV" => (Class::Other, "NV_mesh_shader mesh task frag"),
        "invariant" => (Class::Invariant, "120 100es"),
        "precise" => (Class::Precise, "400 320es ARB_gpu_shader5 EXT_gpu_shader5 OES_gpu_shader5"),
        "lowp" | "mediump" | "highp" => (Class::Precision, "130 100es"),
        "layout" => (Class::Layout, LAYOUT),
        "coherent" | "volatile" | "restrict" | "readonly" | "writeonly" => (Class::Memory, MEMORY),
        "devicecoherent" | "queuefamilycoherent" | "workgroupcoherent" | "subgroupcoherent" | "nonprivate" => {
            (Class::Memory, "KHR_memory_scope_semantics")
        }
        "shadercallcoherent" => (Class::Memory, "EXT_ray_tracing"),
        "nontemporal" => (Class::Memory, "EXT_nontemporal_keyword"),
        "nonuniformEXT" => (Class::Other, "EXT_nonuniform_qualifier"),
        "subroutine" => (Class::Other, "400 opengl"),
        "resourceheap" | "samplerheap" => (Class::Storage, "EXT_structured_descriptor_heap"),
        "spirv_instruction"
        | "spirv_execution_mode"
        | "spirv_execution_mode_id"
        | "spirv_decorate"
        | "spirv_decorate_id"
        | "spirv_decorate_string"
        | "spirv_storage_class"
        | "spirv_by_reference"
        | "spirv_literal" => (Class::Other, "EXT_spirv_intrinsics"),
        _ => return None,
    };
    Some((class, Gate(gate)))
}

/// The statements that are one word.
pub(crate) fn jump(word: &str) -> Option<Gate> {
    Some(Gate(match word {
        "break" | "continue" => "",
        "discard" => "frag",
        "demote" => "EXT_demote_to_helper_invocation frag",
        "terminateInvocation" => "EXT_terminate_invocation frag",
        "ignoreIntersectionEXT" | "terminateRayEXT" => "EXT_ray_tracing rahit",
        _ => return None,
    }))
}

/// For completion: the keywords that are neither types nor rare.
pub(crate) const COMMON: &str = "attribute break buffer callableDataEXT callableDataInEXT case centroid coherent const \
    continue default demote discard do else false flat for highp hitAttributeEXT if ignoreIntersectionEXT in inout \
    invariant layout lowp mediump nonuniformEXT noperspective out patch perprimitiveEXT precise precision \
    rayPayloadEXT rayPayloadInEXT readonly restrict return sample shared smooth struct switch taskPayloadSharedEXT \
    terminateRayEXT true uniform varying volatile while writeonly";

pub(crate) fn is_always_keyword(word: &str) -> bool {
    matches!(
        word,
        "const"
            | "uniform"
            | "in"
            | "out"
            | "inout"
            | "struct"
            | "break"
            | "continue"
            | "do"
            | "for"
            | "while"
            | "if"
            | "else"
            | "switch"
            | "case"
            | "default"
            | "discard"
            | "return"
            | "true"
            | "false"
            | "void"
            | "bool"
            | "int"
            | "float"
            | "vec2"
            | "vec3"
            | "vec4"
    )
}

/// Where a word is kept from names, besides the versions that give it a meaning.
fn reservation(word: &str) -> Option<Gate> {
    Some(Gate(match word {
        "attribute"
        | "varying"
        | "asm"
        | "class"
        | "union"
        | "enum"
        | "typedef"
        | "template"
        | "this"
        | "goto"
        | "inline"
        | "noinline"
        | "volatile"
        | "public"
        | "static"
        | "extern"
        | "external"
        | "interface"
        | "long"
        | "short"
        | "half"
        | "fixed"
        | "unsigned"
        | "input"
        | "output"
        | "hvec2"
        | "hvec3"
        | "hvec4"
        | "fvec2"
        | "fvec3"
        | "fvec4"
        | "sampler3DRect"
        | "sizeof"
        | "cast"
        | "namespace"
        | "using"
        | "double"
        | "dvec2"
        | "dvec3"
        | "dvec4"
        | "sampler1D"
        | "sampler3D"
        | "sampler1DShadow"
        | "sampler2DShadow"
        | "sampler2DRect"
        | "sampler2DRectShadow" => "",
        "common" | "partition" | "active" | "filter" => "130 300es",
        "superp" => "130 100es",
        "precision" => "130 100es",
        "flat" => "100es",
        "resource" => "420 300es",
        "shared" => "140 300es",
        "noperspective" | "patch" | "sample" | "subroutine" | "coherent" | "restrict" | "readonly" | "writeonly"
        | "atomic_uint" => "300es",
        // Every type of handle that is reserved has a dimension or a shape in its name.
        _ if !word.bytes().any(|letter| matches!(letter, b'D' | b'C' | b'B')) && !word.starts_with("dmat") => {
            return None;
        }
        _ if word.contains("sampler") && !word.contains("External") && word != "sampler" && word != "samplerShadow" => {
            return names::built_in(word).map(|_| Gate("300es")).filter(|_| !word.starts_with("f16"));
        }
        _ if word.contains("image") && !word.contains("64") => return names::built_in(word).map(|_| Gate("130 300es")),
        _ if word.starts_with("dmat") => return names::built_in(word).map(|_| Gate("300es")),
        _ => return None,
    }))
}

/// Whether no declaration can have this name in the dialect.
pub(crate) fn is_reserved(word: &str, dialect: &Dialect) -> bool {
    let meaning = qualifier(word).map(|(_, gate)| gate).or_else(|| jump(word));
    let meaning = meaning.or_else(|| names::built_in(word).map(|(_, gate)| gate));
    let is_packed = word == "packed" && dialect.is_before(140, 300);
    is_packed
        || is_always_keyword(word)
        || meaning.into_iter().chain(reservation(word)).any(|gate| dialect.surely_has(gate))
}

/// Whether any version keeps this word from names.
pub(crate) fn is_ever_reserved(word: &str) -> bool {
    is_always_keyword(word)
        || qualifier(word).is_some()
        || jump(word).or(reservation(word)).is_some()
        || names::built_in(word).is_some()
}
