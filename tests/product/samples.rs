//! One small valid program in each language, with the same names, so that one test serves them all.

use crate::client::Client;

pub const WGSL: &str = "\
struct Light {
    radius: f32,
    colour: vec3f,
    power: f32,
}

@group(0) @binding(1) var<uniform> light: Light;

/// Fades with distance.
fn fade(reach: f32, span: f32) -> f32 {
    let part = reach / span;
    return clamp(part, 0.0, 1.0);
}

@fragment
fn main() -> @location(0) vec4f {
    let level = fade(2.0, light.radius);
    return vec4f(light.colour * level, light.power);
}
";

pub const SLANG: &str = "\
struct Light {
    float radius;
    float3 colour;
    float power;
};

ConstantBuffer<Light> light;

/// Fades with distance.
float fade(float reach, float span) {
    float part = reach / span;
    return clamp(part, 0.0, 1.0);
}

float4 main() : SV_Target {
    float level = fade(2.0, light.radius);
    return float4(light.colour * level, light.power);
}
";

pub const SPIRV: &str = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %light
OpExecutionMode %main LocalSize 1 1 1
OpMemberName %Light 0 "radius"
OpMemberName %Light 1 "colour"
OpDecorate %Light Block
OpMemberDecorate %Light 0 Offset 0
OpMemberDecorate %Light 1 Offset 16
OpDecorate %light DescriptorSet 0
OpDecorate %light Binding 1
%void = OpTypeVoid
%float = OpTypeFloat 32
%uint = OpTypeInt 32 0
%vector = OpTypeVector %float 3
%Light = OpTypeStruct %float %vector
%to_Light = OpTypePointer Uniform %Light
%to_float = OpTypePointer Uniform %float
%light = OpVariable %to_Light Uniform
%zero = OpConstant %uint 0
%action = OpTypeFunction %void
%curve = OpTypeFunction %float %float
%fade = OpFunction %float None %curve
%reach = OpFunctionParameter %float
%fade_start = OpLabel
%part = OpFNegate %float %reach
OpReturnValue %part
OpFunctionEnd
%main = OpFunction %void None %action
%main_start = OpLabel
%radius_at = OpAccessChain %to_float %light %zero
%radius = OpLoad %float %radius_at
%level = OpFunctionCall %float %fade %radius
OpReturn
OpFunctionEnd
"#;

pub const HIGH_LEVEL: [(&str, &str); 4] = [("a.wgsl", WGSL), ("a.wesl", WGSL), ("a.slang", SLANG), ("a.hlsl", SLANG)];

/// Runs `test` with each of WGSL, WESL, Slang and HLSL open.
pub fn in_each_language(test: impl Fn(&mut Client, &str)) {
    for sample in HIGH_LEVEL {
        println!("in {}", sample.0);
        // Under these flags DXC lays the sample out as the other compilers do.
        let flags = sample.0.ends_with(".hlsl").then_some(("shaderlens.toml", "flags = '-spirv -fvk-use-gl-layout'"));
        let files: Vec<_> = [sample].into_iter().chain(flags).collect();
        test(&mut Client::with_files(&files), sample.0);
    }
}

pub fn in_spirv(test: impl Fn(&mut Client, &str)) {
    test(&mut Client::with_files(&[("a.spvasm", SPIRV)]), "a.spvasm");
}

/// Projects whose first file calls `twice`, which their second declares.
pub const PROJECTS: [[(&str, &str); 2]; 4] = [
    [
        ("main.wesl", "import package::util::twice;\nfn four() -> f32 { return twice(2.0); }\n"),
        ("util.wesl", "fn twice(x: f32) -> f32 { return x + x; }\n"),
    ],
    [
        ("main.wgsl", "#import game::util::twice\nfn four() -> f32 { return twice(2.0); }\n"),
        ("util.wgsl", "#define_import_path game::util\nfn twice(x: f32) -> f32 { return x + x; }\n"),
    ],
    [
        ("main.slang", "import util;\nfloat four() { return twice(2.0); }\n"),
        ("util.slang", "float twice(float x) { return x + x; }\n"),
    ],
    [
        ("main.hlsl", "#include \"util.hlsli\"\nfloat four() { return twice(2.0); }\n"),
        ("util.hlsli", "float twice(float x) { return x + x; }\n"),
    ],
];

/// Runs `test` on each project, with the names of its two files and the first one open.
pub fn in_each_project(test: impl Fn(&mut Client, &str, &str)) {
    for files in PROJECTS {
        println!("in {}", files[0].0);
        test(&mut Client::with_files(&files), files[0].0, files[1].0);
    }
}
