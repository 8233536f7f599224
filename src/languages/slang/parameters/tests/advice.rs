use super::*;
use crate::testing::check;

#[test]
fn a_struct_in_two_buffers_is_reported_only_if_a_member_moves() {
    check(
        FILE,
        "
struct Same { float3 a; float b; float2 tail; };
struct Weights { float values[4]; };
struct Blur { Weights weights; };
ConstantBuffer<Same> same;
StructuredBuffer<Same> sames;
ConstantBuffer<Blur> blur;
StructuredBuffer<Blur> blurs;
//                     ^^^^^ warning: layout-differs stride of `weights.values` is 16 in constant buffer `blur`
",
    );
}

#[test]
fn a_buffer_is_held_against_each_of_the_projects_targets() {
    let source = "
struct Light { float power; float3 colour; };
ConstantBuffer<Light> light;
//                    ^^^^^ warning: layout-differs offset of `colour` is 16 on `spirv` and 4 on `hlsl`
ConstantBuffer<Light> again;
cbuffer Safe { float4 colour; float power; }
";
    project("targets = [\"spirv\", \"metal\", \"hlsl\"]", source).check(FILE);
}

fn pair(outputs: &str, inputs: &str, expected: &str) -> String {
    format!(
        "struct Out {{ float4 position : SV_Position; {outputs} }};
        [shader(\"vertex\")] Out vs() {{ return {{}}; }}
        [shader(\"fragment\")] void fs({inputs}) {{}}\n{expected}"
    )
}

#[test]
fn spirv_links_stages_by_location_and_direct3d_by_semantic() {
    let outputs = "float3 normal : NORMAL; float2 uv : UV;";
    check(FILE, &pair(outputs, "float3 n : A, float2 t : B", ""));
    check(FILE, &pair(outputs, "float2 uv : UV", "// warning: stage-mismatch writes it to location 1"));
    check(FILE, &pair(outputs, "int3 normal : NORMAL", "// warning: stage-mismatch as `int3`"));
    on("hlsl", &pair(outputs, "float2 uv : UV", "")).check(FILE);
    on("hlsl", &pair(outputs, "float2 uv : UV1", "// warning: stage-mismatch `UV1`")).check(FILE);
}

#[test]
fn an_ambiguous_pair_is_compared_only_when_it_is_configured() {
    let second = "\n[shader(\"vertex\")] void other() {}";
    check(FILE, &(pair("", "float2 uv : UV", "") + second));
    let settings = "[[pipelines]]\nvertex = \"both.slang:vs\"\nfragment = \"main.slang\"";
    let fragment = "[shader(\"fragment\")] void fs(float2 uv : UV) {}\n// warning: stage-mismatch does not write";
    let files = [("shaderlens.toml", settings), ("both.slang", &(pair("", "", "") + second)), (FILE, fragment)];
    Project::new(&files).check(FILE);
}

#[test]
fn a_helper_in_a_header_is_not_taken_for_the_vertex_shader() {
    let helper = "float4 project(float3 at : POSITION) : SV_Position { return float4(at, 1); }";
    let fragment = "float4 main(float2 uv : UV) : SV_Target { return uv.xyxy; }";
    Project::new(&[("util.slangh", helper), (FILE, &format!("#include \"util.slangh\"\n{fragment}"))]).check(FILE);
    check(FILE, &format!("{helper}\n{fragment}\n// warning: stage-mismatch does not write"));
}

#[test]
fn webgpus_default_limits_apply_to_its_target_alone() {
    let source = "
[[vk::binding(0, 4)]] Texture2D far;
//                              ^^^ warning: webgpu-limit maxBindGroups
cbuffer Bones { float4x4 bones[1025]; }
//      ^^^^^ warning: webgpu-limit 65600 bytes
groupshared float4 first[1000];
groupshared float4 second[25];
//                 ^^^^^^ warning: webgpu-limit 16400 bytes
[shader(\"compute\")] [numthreads(32, 16, 1)] void main() {}
// warning: webgpu-limit 512 threads
";
    on("wgsl", source).check(FILE);
    assert_eq!(on("spirv", source).diagnostics(FILE).iter().filter(|one| one.rule.code == "webgpu-limit").count(), 0);
}
