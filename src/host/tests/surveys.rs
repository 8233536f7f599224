//! Pairs that are found with no configuration.

use crate::host::{is_source, survey};
use crate::testing::Project;

/// A row for each pair, and then how many pipelines are checked.
fn found(files: &[(&str, &str)]) -> Vec<String> {
    let project = Project::new(files);
    let paths = files.iter().map(|(name, _)| project.path(name)).filter(|path| !path.ends_with("shaderlens.toml"));
    let (hosts, shaders): (Vec<_>, Vec<_>) = paths.partition(|path| is_source(path));
    let all = survey(&project.db, &hosts, &shaders);
    let pairs = all.pairs.iter().map(|it| format!("{} {}={} {:?}", it.verdict.name(), it.host, it.shader, it.evidence));
    let errors = all.diagnostics.iter().map(|it| it.rule.code).filter(|code| code.starts_with("pipeline"));
    let census = (all.pipelines.all > 0).then(|| format!("{} of {}", all.pipelines.checked, all.pipelines.all));
    pairs.chain(errors.map(String::from)).chain(census).collect()
}

/// Its stride is 20 for Direct3D, and 32 for SPIR-V.
const SPARKS: &str = "struct Spark { float3 at; float age; float heat; }; StructuredBuffer<Spark> sparks;";

#[test]
fn a_verdict_on_hlsl_holds_for_both_targets_until_one_is_known() {
    let verdict = |members: &str, extra: (&str, &str)| {
        let host = format!("struct Spark {{ float at[3]; {members} }}; const char* path = \"a.hlsl\";");
        found(&[("a.cpp", &host), ("a.hlsl", SPARKS), extra]).concat().replace(" Spark=Spark Name", "")
    };
    let hosts = ["float age, heat;", "float age, heat, pad[3];", "float heat, age;"];
    for (extra, expected) in [
        (("b.cpp", ""), ["unknown", "unknown", "different"]),
        (("d3d12_device.cpp", ""), ["same", "different", "different"]),
        (("shaderlens.toml", "target = 'hlsl'"), ["same", "different", "different"]),
        (("shaderlens.toml", "target = 'spirv'"), ["different", "same", "different"]),
    ] {
        assert_eq!(hosts.map(|members| verdict(members, extra)), expected, "{extra:?}");
    }
}

#[test]
fn conditional_members_are_judged_without_and_with_them() {
    let verdict = |in_host: &str, in_shader: &str| {
        let host = format!("const A: &str = \"a.wesl\"; #[repr(C)] struct Fog {{ near: f32, {in_host} }}");
        let shader = format!("struct Fog {{ near: f32, {in_shader} }} @group(0) @binding(0) var<uniform> fog: Fog;");
        found(&[("a.rs", &host), ("a.wesl", &shader)]).concat().replace(" Fog=Fog Name", "")
    };
    assert_eq!(verdict("#[cfg(web)] _pad: f32", "@if(WEB) _pad: f32"), "same");
    assert_eq!(verdict("#[cfg(web)] _pad: f32", ""), "same");
    assert_eq!(verdict("far: u32, #[cfg(web)] _pad: f32", "far: f32, @if(WEB) _pad: f32"), "different");
    assert_eq!(verdict("", "@if(WEB) _pad: f32"), "unknown");
    assert_eq!(verdict("#[cfg(web)] _pad: f32", "@if(WEB) _pad: vec4f"), "unknown");
    assert_eq!(verdict("#[cfg(deep)] far: f32", "@if(DEEP) far: f32"), "unknown");
    assert_eq!(verdict("#[cfg(a)] _pad0: f32, #[cfg(b)] _pad1: f32", "@if(WEB) _pad: f32"), "unknown");
}

#[test]
fn small_integers_may_fill_a_word_of_the_shader() {
    let verdict = |members: &str| {
        let host = format!("const A: &str = \"a.wgsl\"; #[repr(C)] struct Cell {{ x: f32, y: f32, {members} }}");
        let shader = "struct Cell { x: f32, y: f32, bits: u32 } @group(0) @binding(0) var<storage> all: array<Cell>;";
        found(&[("a.rs", &host), ("a.wgsl", shader)]).concat().replace(" Cell=Cell Name", "")
    };
    assert_eq!(verdict("kind: u8, level: u8, _pad: u16"), "same");
    assert_eq!(verdict("kind: u8, level: u8"), "different");
    assert_eq!(verdict("kind: u8, _pad: [u8; 3]"), "different");
}

#[test]
fn a_file_name_means_the_nearest_shader_and_never_that_of_another_program() {
    let host = "struct Sky { float sun; float haze; }; const char* path = \"sky.spv\";";
    let sky = |members| format!("struct Air {{ {members} }}; ConstantBuffer<Air> air;");
    let (own, other) = (sky("float sun; float haze;"), sky("float haze; float sun;"));
    let files = [
        ("one/main.cpp", host),
        ("one/shaders/sky.slang", &own),
        ("two/main.cpp", ""),
        ("two/shaders/sky.slang", &other),
        ("three/main.cpp", host),
    ];
    assert_eq!(found(&files), ["same Sky=Air Members"]);
}

#[test]
fn a_struct_that_no_string_leads_to_is_paired_by_its_name_and_members() {
    let script = |members| format!("using UnityEngine; struct Spark {{ {members} }}");
    let rows = |folder: &str, members| {
        found(&[(&format!("{folder}/Fire.cs"), &script(members)), ("fire/Fire.compute", SPARKS), ("fire/B.cs", "")])
    };
    assert_eq!(rows("fire", "Vector3 at; float age, heat;"), ["same Spark=Spark Likeness"]);
    assert_eq!(rows("fire", "Vector3 at; float heat, age;"), ["different Spark=Spark Likeness"]);
    assert_eq!(rows("fire", "Vector3 colour; float age;"), [""; 0]);
    assert_eq!(rows("fire", "Vector3 at; float age;"), ["unknown Spark=Spark Likeness"]);
    assert_eq!(rows("water", "Vector3 at; float heat, age;"), ["unknown Spark=Spark Likeness"]);
}

#[test]
fn csharp_types_and_constants_come_from_the_file_of_their_name() {
    let verdict = |usings: &str, count: u8| {
        let host = format!("{usings} unsafe struct Spark {{ Point at; Age age; fixed float heat[Limits.Heats]; }}");
        let limits = format!("class Limits {{ public const int Heats = {count}; }}");
        let files = [
            ("Fire.cs", host.as_str()),
            ("maths/Point.cs", "namespace Maths { struct Point { float x, y, z; } }"),
            ("Age.cs", "struct Age { float seconds; static Fire.Cycle next; }"),
            ("Limits.cs", &limits),
            ("Fire.compute", SPARKS),
            ("shaderlens.toml", "target = 'hlsl'"),
        ];
        found(&files).concat().replace(" Spark=Spark Likeness", "")
    };
    assert_eq!(
        [verdict("using Maths;", 1), verdict("using Maths;", 2), verdict("", 1)],
        ["same", "different", "unknown"]
    );
}

const MESH: &str =
    "@vertex fn vs(@location(0) at: vec2f, @location(1) id: u32) -> @builtin(position) vec4f { return vec4f(); }";
const HELPER: &str = r#"
#[repr(C)] struct Corner { at: [f32; 2], id: u32 }
fn build(device: &Device, module: &ShaderModule, buffers: &[VertexBufferLayout]) {
    device.create_render_pipeline(&RenderPipelineDescriptor { vertex: VertexState { module, entry_point: "vs", buffers } });
}
fn main(device: &Device) {
    let module = device.create_shader_module(include_wgsl!("a.wgsl"));
    let attributes = &vertex_attr_array![0 => Float32x2, 1 => Uint32];
    build(device, &module, &[VertexBufferLayout { array_stride: size_of::<Corner>() as u64, attributes }]);
}"#;

#[test]
fn a_pipeline_is_followed_into_a_helper_and_pairs_its_vertex() {
    let rows = |old, new| found(&[("a.rs", &HELPER.replace(old, new)), ("a.wgsl", MESH)]);
    assert_eq!(rows("\n", "\n"), ["same Corner=vs Binding", "1 of 1"]);
    assert_eq!(rows("at: [f32; 2], id: u32", "id: u32, at: [f32; 2]"), ["different Corner=vs Binding", "1 of 1"]);
    assert_eq!(rows("\"vs\"", "\"vs_main\""), ["pipeline-entry-point", "1 of 1"]);
    let early = "if done() { return; } device.create_render_pipeline";
    assert_eq!(rows("device.create_render_pipeline", early), ["0 of 1"]);
}

#[test]
fn a_descriptor_may_have_its_fixed_functions_changed() {
    let rows = |change: &str| {
        let host = format!(
            "import code from './a.wgsl';
            const base = {{ vertex: {{ module: device.createShaderModule({{ code }}) }}, primitive: {{}} }};
            {change}; device.createRenderPipeline(base);"
        );
        found(&[("a.ts", &host), ("a.wgsl", MESH)])
    };
    assert_eq!(rows("base.primitive.cullMode = 'back'"), ["pipeline-vertex", "pipeline-vertex", "1 of 1"]);
    assert_eq!(rows("base.vertex.buffers = layouts()"), ["0 of 1"]);
}

#[test]
fn another_file_gives_its_layouts_and_places_whatever_else_it_holds() {
    let vertex = r#"//! Écrit ailleurs.
        trait Shape { fn area(&self) -> f32 { 0.0 } }
        /// A corner, «2D».
        #[repr(C)] pub struct Corner { /** First. */ id: u32, at: [f32; 2] }
        impl Corner {
            fn length(&self) -> f32 { 1.0 }
            fn print(prefix: &str) { println!("{prefix}"); }
            /// For wgpu.
            pub fn layout() -> VertexBufferLayout<'static> {
                let attributes = &vertex_attr_array![0 => Float32x2, 1 => Uint32];
                VertexBufferLayout { array_stride: size_of::<Self>() as u64, attributes }
            }
        }"#;
    let main = r#"mod vertex; fn main(device: &Device) {
        let module = &device.create_shader_module(include_wgsl!("a.wgsl"));
        let buffers = &[vertex::Corner::layout()];
        device.create_render_pipeline(&RenderPipelineDescriptor { vertex: VertexState { module, buffers } });
    }"#;
    let project = Project::new(&[("main.rs", main), ("vertex.rs", vertex), ("a.wgsl", MESH)]);
    let found = survey(&project.db, &[project.path("main.rs")], &[]);
    let [pair] = &found.pairs[..] else { panic!("{} pairs", found.pairs.len()) };
    let places = [pair.place, pair.diagnostic.as_ref().unwrap().place];
    assert_eq!(places.map(|place| &vertex[place.range]), ["Corner", "at"]);
}

#[test]
fn a_pair_of_shortened_names_outlasts_an_inserted_member() {
    let host = "const A: &str = \"a.wgsl\"; #[repr(C)] struct Pull { first: u32, vertex_stride_words: u32, normal_offset_words: u32 }";
    let rows = |inserted: &str| {
        let members = format!("{inserted} first: u32, vertex_stride: u32, normal_offset: u32");
        found(&[
            ("a.rs", host),
            ("a.wgsl", &format!("struct P {{ {members} }} @group(0) @binding(0) var<uniform> p: P;")),
        ])
    };
    assert_eq!([rows(""), rows("count: u32,")], [["same Pull=P Members"], ["different Pull=P Members"]]);
}
