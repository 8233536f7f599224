//! The types of C itself, Vulkan's and Windows's integers, glm and DirectXMath, on a 64-bit host.

use crate::host::model::Type;
use crate::reflect::layout::ScalarKind::{self, Bool, Float, Pointer, Signed, Unsigned};

pub fn pointer() -> Type {
    Type::scalar(Pointer, 8)
}

fn sized(kind: ScalarKind, bits: &str) -> Option<Type> {
    ["8", "16", "32", "64"].iter().position(|known| *known == bits).map(|power| Type::scalar(kind, 1 << power))
}

/// `uint32` or `u32`, and the like.
fn fixed_width(name: &str) -> Option<Type> {
    let (prefix, bits) = name.split_at(name.find(|character: char| character.is_ascii_digit())?);
    match prefix {
        "int" | "i" => sized(Signed, bits),
        "uint" | "u" => sized(Unsigned, bits),
        "float" | "f" if bits != "8" => sized(Float, bits),
        _ => None,
    }
}

/// `long`, `long double` and `wchar_t` are missing on purpose: Windows and the rest differ.
fn fundamental(name: &str) -> Option<Type> {
    let words: Vec<_> = name.split_whitespace().collect();
    let kind = if words.contains(&"unsigned") { Unsigned } else { Signed };
    let rest: Vec<_> = words.iter().copied().filter(|word| !["signed", "unsigned", "int"].contains(word)).collect();
    let (kind, bytes) = match rest.as_slice() {
        [] if !words.is_empty() => (kind, 4),
        ["char"] => (kind, 1),
        ["short"] => (kind, 2),
        ["long", "long"] => (kind, 8),
        ["bool" | "_Bool"] => (Bool, 1),
        ["_Float16"] => (Float, 2),
        ["float" | "FLOAT"] => (Float, 4),
        ["double"] => (Float, 8),
        ["BYTE" | "UINT8" | "byte"] => (Unsigned, 1),
        ["WORD" | "UINT16" | "char16_t"] => (Unsigned, 2),
        ["INT" | "INT32" | "BOOL"] => (Signed, 4),
        ["UINT" | "UINT32" | "DWORD" | "VkBool32" | "char32_t"] => (Unsigned, 4),
        ["UINT64" | "VkDeviceAddress" | "VkDeviceSize" | "D3D12_GPU_VIRTUAL_ADDRESS"] => (Unsigned, 8),
        ["size_t" | "uintptr_t"] => (Unsigned, 8),
        [only] => return fixed_width(only.strip_suffix("_t")?),
        _ => return None,
    };
    Some(Type::scalar(kind, bytes))
}

fn dimension(text: &str) -> Option<u64> {
    text.parse().ok().filter(|count| (1..=4).contains(count))
}

/// An aligned vector is as large and as aligned as one whose length is a power of two.
pub fn glm_numbers(scalar: Type, rows: u64, columns: Option<u64>, is_aligned: bool) -> Type {
    let align = if is_aligned { scalar.size * rows.next_power_of_two() } else { 1 };
    columns.into_iter().fold(scalar.array(rows).aligned(align), Type::array)
}

fn glm(name: &str, aligns_by_default: bool) -> Option<Type> {
    let (name, mut is_aligned) = match name.split_once('_') {
        Some(("aligned", rest)) => (rest, true),
        Some(("packed", rest)) => (rest, false),
        _ => (name, aligns_by_default),
    };
    let name = match name.split_once('_') {
        Some(("highp" | "mediump" | "lowp", rest)) => {
            is_aligned &= !aligns_by_default;
            rest
        }
        _ => name,
    };
    let Some(kind) = ["vec", "mat", "quat"].into_iter().find(|kind| name.contains(kind)) else {
        return if name == "uint" { sized(Unsigned, "32") } else { fixed_width(name.trim_end_matches("_t")) };
    };
    let (prefix, shape) = name.split_once(kind)?;
    let scalar = match prefix {
        "" | "f" => Type::scalar(Float, 4),
        "d" => Type::scalar(Float, 8),
        "i" => Type::scalar(Signed, 4),
        "u" => Type::scalar(Unsigned, 4),
        "b" => Type::scalar(Bool, 1),
        _ => fixed_width(prefix)?,
    };
    let (rows, columns) = match (kind, shape.split_once('x').unwrap_or((shape, shape))) {
        ("quat", ("", _)) => (4, None),
        ("vec", _) => (dimension(shape)?, None),
        ("mat", (columns, rows)) => (dimension(rows)?, Some(dimension(columns)?)),
        _ => return None,
    };
    Some(glm_numbers(scalar, rows, columns, is_aligned))
}

fn direct_x_math(name: &str) -> Option<Type> {
    let name = match name.strip_prefix("XM")? {
        "VECTOR" | "VECTORF32" => "FLOAT4A",
        "MATRIX" => "FLOAT4X4A",
        name => name,
    };
    let (name, align) = name.strip_suffix('A').map_or((name, 1), |name| (name, 16));
    let kinds = [("FLOAT", Float), ("INT", Signed), ("UINT", Unsigned)];
    let (shape, kind) = kinds.into_iter().find_map(|(prefix, kind)| Some((name.strip_prefix(prefix)?, kind)))?;
    let lengths: Option<Vec<_>> = shape.rsplit('X').map(dimension).collect();
    Some(lengths?.into_iter().fold(Type::scalar(kind, 4), Type::array).aligned(align))
}

pub fn lookup(name: &str, glm_aligns: bool) -> Option<Type> {
    match name.split_once("::") {
        Some(("glm", name)) => glm(name, glm_aligns),
        Some(("DirectX", name)) => direct_x_math(name),
        Some(("std", name)) => fundamental(name),
        Some(_) => None,
        // Nearly every project uses the namespace `DirectX`, often in a header that we do not see.
        None => fundamental(name).or_else(|| direct_x_math(name)),
    }
}
