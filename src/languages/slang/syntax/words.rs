//! The words that mean something to the grammar. Hardly any is reserved.

/// Modifiers that no one uses as a name, so they are modifiers whatever follows.
pub(crate) const FIRM_MODIFIERS: &[&str] = &[
    "const",
    "static",
    "public",
    "private",
    "internal",
    "extern",
    "export",
    "inline",
    "uniform",
    "groupshared",
    "inout",
    "no_diff",
    "override",
    "nointerpolation",
    "row_major",
    "column_major",
    "precise",
    "__exported",
];

pub(crate) fn is_modifier(word: &str) -> bool {
    matches!(
        word,
        "in" | "out"
            | "inout"
            | "const"
            | "static"
            | "uniform"
            | "public"
            | "private"
            | "internal"
            | "extern"
            | "export"
            | "inline"
            | "override"
            | "dyn"
            | "require"
            | "param"
            | "constexpr"
            | "no_diff"
            | "row_major"
            | "column_major"
            | "unorm"
            | "snorm"
            | "precise"
            | "highp"
            | "mediump"
            | "lowp"
            | "nointerpolation"
            | "noperspective"
            | "linear"
            | "sample"
            | "centroid"
            | "pervertex"
            | "shared"
            | "groupshared"
            | "dynamic_uniform"
            | "volatile"
            | "coherent"
            | "globallycoherent"
            | "restrict"
            | "readonly"
            | "writeonly"
            | "hitAttributeEXT"
            | "point"
            | "line"
            | "triangle"
            | "lineadj"
            | "triangleadj"
            | "vertices"
            | "indices"
            | "primitives"
            | "payload"
            | "__ref"
            | "__constref"
            | "__builtin"
            | "__global"
            | "__prefix"
            | "__postfix"
            | "__exported"
            | "__extern_cpp"
    )
}

/// Modifiers of the compiler's own library, which may take arguments.
pub(crate) fn is_intrinsic_modifier(word: &str) -> bool {
    matches!(
        word,
        "__intrinsic_op"
            | "__target_intrinsic"
            | "__specialized_for_target"
            | "__glsl_extension"
            | "__glsl_version"
            | "__spirv_version"
            | "__wgsl_extension"
            | "__cuda_sm_version"
            | "__builtin_type"
            | "__builtin_requirement"
            | "__magic_type"
            | "__magic_enum"
            | "__intrinsic_type"
            | "__implicit_conversion"
            | "__attributeTarget"
    )
}

/// Keywords of expressions, whose operands are in parentheses.
pub(crate) fn is_call_keyword(word: &str) -> bool {
    is_type_operator(word)
        || matches!(
            word,
            "sizeof"
                | "alignof"
                | "countof"
                | "fwd_diff"
                | "bwd_diff"
                | "__fwd_diff"
                | "__bwd_diff"
                | "__apply"
                | "__getAddress"
                | "__floatAsInt"
                | "__dispatch_kernel"
        )
}

/// Keywords that make a type of their operands.
pub(crate) fn is_type_operator(word: &str) -> bool {
    matches!(
        word,
        "__first"
            | "__last"
            | "__trimFirst"
            | "__trimLast"
            | "__shapeConcat"
            | "__shapePermute"
            | "__shapeSwap"
            | "__shapeReduce"
            | "__packBranch"
            | "__func_as_type"
    )
}

/// A scalar's name, or a vector's or matrix's shorthand such as `float3` and `half4x4`.
pub(crate) fn is_numeric_type(word: &str) -> bool {
    let is_scalar = |word: &str| {
        matches!(
            word,
            "float"
                | "int"
                | "uint"
                | "bool"
                | "half"
                | "double"
                | "int8_t"
                | "int16_t"
                | "int32_t"
                | "int64_t"
                | "uint8_t"
                | "uint16_t"
                | "uint32_t"
                | "uint64_t"
                | "float16_t"
                | "float32_t"
                | "float64_t"
                | "intptr_t"
                | "uintptr_t"
                | "min16float"
                | "min16int"
                | "min16uint"
        )
    };
    match word.as_bytes() {
        [.., b'1'..=b'4', b'x', b'1'..=b'4'] => is_scalar(&word[..word.len() - 3]),
        [.., b'1'..=b'4'] => is_scalar(&word[..word.len() - 1]),
        _ => is_scalar(word),
    }
}

pub(crate) fn is_swizzle(word: &str) -> bool {
    word.len() <= 4 && ["xyzw", "rgba"].iter().any(|set| word.chars().all(|letter| set.contains(letter)))
}
