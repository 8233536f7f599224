//! The rules of single instructions. Each test lists valid statements beside broken ones.

mod declarations;
mod groups;
mod images;
mod kernels;
mod memory;
mod numbers;
mod stages;
mod tensors;

/// With the common types: a value `%a_T` of each type `%T`.
const VALUES: &str = "%int = OpTypeInt 32 1
%vec2 = OpTypeVector %float 2
%uvec2 = OpTypeVector %uint 2
%uvec4 = OpTypeVector %uint 4
%bvec2 = OpTypeVector %bool 2
%mat2x3 = OpTypeMatrix %vec3 2
%pair = OpTypeStruct %uint %float
%one = OpConstant %uint 1
%three = OpConstant %uint 3
%a_int = OpConstant %int -1
%a_uint = OpUndef %uint
%a_vec2 = OpConstantNull %vec2
%a_vec3 = OpConstantNull %vec3
%a_vec4 = OpConstantNull %vec4
%a_uvec2 = OpConstantNull %uvec2
%a_uvec4 = OpConstantNull %uvec4
%a_bvec2 = OpConstantNull %bvec2
%a_mat2x3 = OpConstantNull %mat2x3
%a_pair = OpConstantNull %pair
";

/// `head` runs up to the types. A line that starts with `_ =` gets a fresh id.
#[track_caller]
fn check(environment: &str, head: &str, globals: &str, statements: &str) {
    let main = format!("%main = OpFunction %void None %fn\n%entry = OpLabel\n{statements}\nOpReturn\nOpFunctionEnd");
    let source = format!("{head}\nTYPES\n{VALUES}{globals}\n{main}");
    let named = source.lines().enumerate().map(|(number, line)| match line.strip_prefix("_ =") {
        Some(rest) => format!("%line{number} ={rest}\n"),
        None => format!("{line}\n"),
    });
    super::check(environment, &named.collect::<String>());
}

fn declaring(capabilities: &str) -> String {
    let declare = |name: &str| match name.starts_with("SPV_") {
        true => format!("OpExtension \"{name}\"\n"),
        false => format!("OpCapability {name}\n"),
    };
    format!("OpCapability Shader\n{}", capabilities.split_whitespace().map(declare).collect::<String>())
}

/// The head of a module without entry points. Extensions follow the capabilities.
fn library(capabilities: &str) -> String {
    format!(
        "OpCapability Linkage\n{}%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel Logical GLSL450",
        declaring(capabilities)
    )
}

/// The head of a module whose entry point is `%main`.
fn shader(capabilities: &str, model: &str, rest: &str) -> String {
    format!("{}OpMemoryModel Logical GLSL450\nOpEntryPoint {model} %main \"main\" {rest}", declaring(capabilities))
}
