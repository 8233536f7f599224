//! The names of the built-in types.

use super::opaque::NAMED;
use super::{Form, Opaque, Scalar, Texture, Type};
use crate::languages::glsl::dialect::Gate;

/// Other names for the usual scalars: the name, the prefix of its vectors, and where it exists.
const SIZED: [(Scalar, &str, &str, &str); 4] = [
    (Scalar::Float, "float32_t", "f32", "EXT_shader_explicit_arithmetic_types_float32 NV_gpu_shader5"),
    (Scalar::Double, "float64_t", "f64", "EXT_shader_explicit_arithmetic_types_float64 NV_gpu_shader5"),
    (Scalar::Int, "int32_t", "i32", "EXT_shader_explicit_arithmetic_types_int32 NV_gpu_shader5"),
    (Scalar::Uint, "uint32_t", "u32", "EXT_shader_explicit_arithmetic_types_int32 NV_gpu_shader5"),
];

/// The types that take arguments in angle brackets.
pub(crate) fn generic(name: &str) -> Option<Gate> {
    Some(Gate(match name {
        "coopmat" => "KHR_cooperative_matrix",
        "fcoopmatNV" | "icoopmatNV" | "ucoopmatNV" => "NV_cooperative_matrix",
        "coopvecNV" => "NV_cooperative_vector",
        "tensorLayoutNV" | "tensorViewNV" => "NV_cooperative_matrix2",
        "tensorARM" => "ARM_tensors",
        "vector" => "EXT_long_vector",
        _ => return None,
    }))
}

fn size(digit: u8) -> Option<u8> {
    matches!(digit, b'2'..=b'4').then(|| digit - b'0')
}

/// Splits `ivec3` into `i` and its form.
fn composite(name: &str) -> Option<(&str, Form)> {
    let (length, form) = match *name.as_bytes() {
        [.., b'v', b'e', b'c', count] => (4, Form::Vector(size(count)?)),
        [.., b'm', b'a', b't', count] => (4, Form::Matrix { columns: size(count)?, rows: size(count)? }),
        [.., b'm', b'a', b't', columns, b'x', rows] => (6, Form::Matrix { columns: size(columns)?, rows: size(rows)? }),
        _ => return None,
    };
    Some((&name[..name.len() - length], form))
}

fn numeric(name: &str) -> Option<(Type, Gate)> {
    let (key, form) = composite(name).unwrap_or((name, Form::Scalar));
    let is_named = |own: &str, prefix: &str| key == if form == Form::Scalar { own } else { prefix };
    let usual = Scalar::all().find(|scalar| is_named(scalar.name(), scalar.prefix())).map(|it| (it, it.gate()));
    let sized = || SIZED.iter().find(|(_, own, prefix, _)| is_named(own, prefix)).map(|row| (row.0, Gate(row.3)));
    let (scalar, gate) = usual.or_else(sized)?;
    match form {
        Form::Matrix { .. } if !scalar.is_float() || scalar.is_format() => None,
        Form::Matrix { .. } if gate == Gate::OPEN && name.contains('x') => {
            Some((Type::Numeric(scalar, form), Gate("120 300es")))
        }
        _ => Some((Type::Numeric(scalar, form), gate)),
    }
}

pub(crate) fn built_in(name: &str) -> Option<(Type, Gate)> {
    match name {
        "void" => return Some((Type::Void, Gate::OPEN)),
        "accelerationStructureNV" => return built_in("accelerationStructureEXT"),
        "spirv_type" | "..." => return Some((Type::Unknown, Gate("EXT_spirv_intrinsics"))),
        "yuvCscStandardEXT" => return Some((Type::Unknown, Gate("EXT_YUV_target"))),
        _ => {}
    }
    let named =
        || NAMED.iter().find(|(own, _)| *own == name).map(|row| (Type::Opaque(Opaque::Named(row.0)), Gate(row.1)));
    let texture = || Texture::named(name).map(|texture| (Type::Opaque(Opaque::Texture(texture)), texture.gate()));
    numeric(name).or_else(named).or_else(texture).or_else(|| Some((Type::Unknown, generic(name)?)))
}

/// Every name that [`built_in`] gives a type that we judge, for completion and suggestions.
pub(crate) fn all() -> Vec<String> {
    let scalars = Scalar::all().map(|it| (it.name(), it.prefix())).chain(SIZED.iter().map(|row| (row.1, row.2)));
    let mut names: Vec<String> = NAMED.iter().map(|(name, _)| *name).chain(["void"]).map(Into::into).collect();
    for (name, prefix) in scalars {
        names.push(name.into());
        for count in 2..=4 {
            names.extend([format!("{prefix}vec{count}"), format!("{prefix}mat{count}")]);
            names.extend((2..=4).map(|rows| format!("{prefix}mat{count}x{rows}")));
        }
    }
    let shapes = "1D 2D 3D Cube 2DRect Buffer 1DArray 2DArray CubeArray 2DMS 2DMSArray ExternalOES";
    for prefix in ["", "i", "u"] {
        names.extend([format!("{prefix}subpassInput"), format!("{prefix}subpassInputMS")]);
        for shape in shapes.split(' ') {
            names.extend(["sampler", "texture", "image"].map(|kind| format!("{prefix}{kind}{shape}")));
            names.push(format!("{prefix}sampler{shape}Shadow"));
        }
    }
    names.retain(|name| built_in(name).is_some());
    names
}
