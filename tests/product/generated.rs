//! `reflect`, whole modules, and the interface for build scripts.

use serde_json::json;
use shaderlens::{HostLanguage, Shader};

use crate::sandbox::Sandbox;

const SHADER: &str = "
struct Light { radius: f32, colour: vec3f }
struct Scene { lights: array<Light, 2>, fixed: mat4x4f, Scene: u32 }
@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var shadow: texture_depth_2d_array;
@group(0) @binding(2) var compare: sampler_comparison;
@group(1) @binding(0) var canvas: texture_storage_2d<rgba8unorm, write>;
@vertex fn vs(@location(0) at: vec3f, @location(2) id: u32) -> @builtin(position) vec4f { return scene.fixed[0]; }
@fragment fn fs() -> @location(0) vec4f {
    textureStore(canvas, vec2u(), scene.fixed[0]);
    return vec4f(textureSampleCompare(shadow, compare, vec2f(), 0, 0.5));
}";

const WGPU: &str = r#"
fn build(device: &wgpu::Device) {
    let module = &device.create_shader_module(wgpu::include_wgsl!("a.wgsl"));
    let first = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { entries: GROUP_0_ENTRIES });
    let second = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { entries: GROUP_1_ENTRIES });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[&first, &second] });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        layout: Some(&layout),
        vertex: wgpu::VertexState { module, buffers: &[VS_BUFFER] },
        fragment: Some(wgpu::FragmentState { module }),
    });
}"#;

const WEBGPU: &str = "
import code from './a.wgsl';
const module = device.createShaderModule({ code });
const bindGroupLayouts = [
  device.createBindGroupLayout({ entries: GROUP_0_ENTRIES }),
  device.createBindGroupLayout({ entries: GROUP_1_ENTRIES }),
];
device.createRenderPipeline({
  layout: device.createPipelineLayout({ bindGroupLayouts }),
  vertex: { module, buffers: [VS_BUFFER] },
  fragment: { module },
});";

#[test]
fn a_module_serves_its_own_shader_and_no_other() {
    for (name, language, pipeline) in [("a.rs", "rust", WGPU), ("a.ts", "typescript", WEBGPU)] {
        let sandbox = Sandbox::new(&[("a.wgsl", SHADER)]);
        sandbox.write(name, sandbox.run(&format!("emit --module --to {language} a.wgsl")).stdout + pipeline);
        assert_eq!(sandbox.run(&format!("check {name}")).status, 0);
        sandbox.write("a.wgsl", SHADER.replace("rgba8unorm", "rgba16float").replace("id: u32", "id: f32"));
        let found = sandbox.run(&format!("check --format json {name}")).json();
        let mut codes: Vec<_> = found["diagnostics"].as_array().unwrap().iter().map(|it| it["code"].clone()).collect();
        codes.sort_by_key(ToString::to_string);
        assert_eq!(codes, ["pipeline-binding", "pipeline-vertex"]);
    }
}

#[test]
fn c_sharp_gets_the_offsets_and_the_bindings() {
    let sandbox = Sandbox::new(&[("a.wgsl", SHADER)]);
    for (library, colour) in [("", "fixed float colour[3]"), (" --library unity", "UnityEngine.Vector3 colour")] {
        let code = sandbox.run(&format!("emit --module --to csharp{library} a.wgsl")).stdout;
        for expected in [
            &format!("[FieldOffset(16)] public {colour};"),
            "[FieldOffset(32)] public Light lights_1;",
            "[FieldOffset(128)] public uint Scene_;",
            " fixed_",
            "public const uint CANVAS_GROUP = 1;",
        ] {
            assert!(code.contains(expected), "{expected}:\n{code}");
        }
        sandbox.write("a.cs", code);
        assert_eq!(sandbox.run("host --format json a.cs a.wgsl Light").json()["pairs"][0]["verdict"], "same");
    }
}

#[test]
fn check_fails_when_the_generated_file_is_out_of_date() {
    let sandbox = Sandbox::new(&[("a.wgsl", SHADER)]);
    let command = "emit --module --to cpp a.wgsl";
    assert_eq!(sandbox.run(&format!("{command} --check a.hpp")).status, 2);
    sandbox.write("a.hpp", sandbox.run(command).stdout.replace('\n', "\r\n"));
    assert_eq!(sandbox.run(&format!("{command} --check a.hpp")).status, 0);
    sandbox.write("a.wgsl", SHADER.replace("@binding(2)", "@binding(3)"));
    let output = sandbox.run(&format!("{command} --check a.hpp"));
    assert!(output.status == 1 && output.stdout.is_empty() && output.stderr.contains("out of date"));
}

#[test]
fn reflect_gives_entry_points_resources_and_layouts() {
    let slang = "struct P { float4 c; }; ConstantBuffer<P> p;
        [shader(\"vertex\")] float4 vs(float2 uv : TEXCOORD1) : SV_Position { return p.c; }";
    let sandbox = Sandbox::new(&[("a.wgsl", SHADER), ("a.slang", slang)]);
    let document = sandbox.run("reflect a.wgsl").json();
    assert_eq!((&document["version"], &document["language"]), (&json!(1), &json!("wgsl")));
    assert_eq!(document["entry_points"][0]["resources"], json!(["scene"]));
    assert_eq!(document["entry_points"][0]["inputs"][1]["scalar"], "u32");
    assert_eq!(document["resources"][0]["webgpu"]["min_size"], 144);
    assert_eq!(document["resources"][1]["webgpu"]["dimension"], "2d-array");
    assert_eq!(document["structs"][0]["members"][1]["offset"], 16);
    let document = sandbox.run("reflect a.slang").json();
    assert_eq!(document["entry_points"][0]["inputs"][0]["semantic"], "TEXCOORD1");
    assert_eq!((&document["resources"][0]["name"], &document["resources"][0]["webgpu"]), (&json!("p"), &json!(null)));
}

#[test]
fn reflect_gives_the_workgroup_size_but_for_what_the_pipeline_sets() {
    let wgsl = "const N = 4; override depth = 2u;
        @compute @workgroup_size(N * 2, 3) fn a() {} @compute @workgroup_size(1, 1, depth) fn b() {} @fragment fn c() {}";
    let hlsl = "static const uint N = 4;\n[shader(\"amplification\")] [numthreads(N * 2, 3, 1)] void a() {}";
    let slang = "[vk::constant_id(0)] const int N = 4; [shader(\"compute\")] [numthreads(N, 1 + 2, 1)] void a() {}";
    let glsl = "#version 450\nlayout(local_size_x = 8, local_size_z_id = 0) in; void main() {}";
    let spirv = |size: &str, constants: &str| {
        format!(
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n{size}
            %uint = OpTypeInt 32 0\n%two = OpConstant %uint 2\n%set = OpSpecConstant %uint 5\n{constants}
            %void = OpTypeVoid\n%type = OpTypeFunction %void
            %main = OpFunction %void None %type\n%start = OpLabel\nOpReturn\nOpFunctionEnd"
        )
    };
    let overruled = spirv(
        "OpExecutionMode %main LocalSize 1 1 1\nOpDecorate %size BuiltIn WorkgroupSize",
        "%uint3 = OpTypeVector %uint 3\n%size = OpSpecConstantComposite %uint3 %two %set %two",
    );
    for (name, text, expected) in [
        ("a.wgsl", wgsl, json!([[8, 3, 1], [1, 1, null], null])),
        ("a.hlsl", hlsl, json!([[8, 3, 1]])),
        ("a.slang", slang, json!([[null, 3, 1]])),
        ("a.comp", glsl, json!([[8, 1, null]])),
        ("a.spvasm", &spirv("OpExecutionMode %main LocalSize 8 3 1", ""), json!([[8, 3, 1]])),
        ("a.spvasm", &spirv("OpExecutionModeId %main LocalSizeId %set %two %two", ""), json!([[null, 2, 2]])),
        ("a.spvasm", &overruled, json!([[2, null, 2]])),
    ] {
        let document = Sandbox::new(&[(name, text)]).run(&format!("reflect {name}")).json();
        let sizes: Vec<_> =
            document["entry_points"].as_array().unwrap().iter().map(|it| &it["workgroup_size"]).collect();
        assert_eq!(json!(sizes), expected, "{text}");
    }
}

#[test]
fn a_build_script_checks_reflects_and_emits() {
    let folder = tempfile::tempdir().unwrap();
    let (shader, header) = (folder.path().join("a.slang"), folder.path().join("light.h"));
    assert!(Shader::read(&shader).is_err());
    std::fs::write(&shader, "#include \"light.h\"\nConstantBuffer<Light> light;").unwrap();
    std::fs::write(&header, "struct Light { float radius; };").unwrap();
    let read = Shader::read(&shader).unwrap();
    assert!(read.files().contains(&shader) && read.files().contains(&header));
    assert!(read.reflect().unwrap().contains("\"name\": \"light\""));
    assert!(read.emit(HostLanguage::Rust, None).unwrap().contains("pub const LIGHT_BINDING: u32 = 0;"));

    std::fs::write(&shader, "\nstatic int a = ;").unwrap();
    let read = Shader::read(&shader).unwrap();
    assert!(read.diagnostics()[0].is_error && read.diagnostics()[0].line == 2);
    assert!(read.emit(HostLanguage::Rust, None).unwrap_err().to_string().contains("a.slang:2:"));
}
