//! The types of C# itself, System.Numerics, Unity and Unity.Mathematics.

use crate::host::model::Type;
use crate::reflect::layout::ScalarKind::{Float, Signed, Unsigned};

/// `bool` and `char` are missing on purpose: the marshaller gives them other sizes than they have in memory.
pub fn keyword(name: &str) -> Option<Type> {
    let (kind, bytes) = match name {
        "sbyte" => (Signed, 1),
        "byte" => (Unsigned, 1),
        "short" => (Signed, 2),
        "ushort" => (Unsigned, 2),
        "int" => (Signed, 4),
        "uint" => (Unsigned, 4),
        "long" => (Signed, 8),
        "ulong" => (Unsigned, 8),
        "float" => (Float, 4),
        "double" => (Float, 8),
        _ => return None,
    };
    Some(Type::scalar(kind, bytes))
}

/// `float3x4` is four columns of three.
fn mathematics(name: &str) -> Option<Type> {
    let (scalar, shape) = name.split_at(name.find(|letter: char| letter.is_ascii_digit()).unwrap_or(name.len()));
    let scalar = if scalar == "half" { Type::scalar(Float, 2) } else { keyword(scalar)? };
    let mut lengths = shape.split_terminator('x').map(|length| length.parse().ok().filter(|it| (2..=4).contains(it)));
    lengths.try_fold(scalar, |ty, length| Some(ty.array(length?)))
}

/// The type with this full name.
pub fn lookup(path: &str) -> Option<Type> {
    let like = match path.rsplit_once('.')? {
        ("Unity.Mathematics", "quaternion") => "float4",
        ("Unity.Mathematics", name) => name,
        ("System.Numerics" | "UnityEngine", "Vector2") => "float2",
        ("System.Numerics" | "UnityEngine", "Vector3") => "float3",
        ("System.Numerics" | "UnityEngine", "Vector4" | "Quaternion" | "Plane") => "float4",
        ("System.Numerics" | "UnityEngine", "Matrix4x4") => "float4x4",
        ("System.Numerics", "Matrix3x2") => "float2x3",
        ("UnityEngine", "Color" | "Rect") => "float4",
        ("UnityEngine", "Color32") => "byte4",
        ("UnityEngine", "Vector2Int") => "int2",
        ("UnityEngine", "Vector3Int") => "int3",
        ("System", "Half") => "half",
        ("System", "Single") => "float",
        ("System", "Double") => "double",
        ("System", "SByte") => "sbyte",
        ("System", "Byte") => "byte",
        ("System", "Int16") => "short",
        ("System", "UInt16") => "ushort",
        ("System", "Int32") => "int",
        ("System", "UInt32") => "uint",
        ("System", "Int64") => "long",
        ("System", "UInt64") => "ulong",
        _ => return None,
    };
    mathematics(like)
}
