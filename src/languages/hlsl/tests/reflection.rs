use super::project;

/// `name@offset` for each member.
#[track_caller]
fn offsets(flags: &str, source: &str, name: &str) -> String {
    let project = project(flags, source);
    let infos = project.front_end("main.hlsl").structs(&project.db, project.file("main.hlsl"), Some(name), None);
    let layout = infos[0].layout.clone().unwrap();
    layout.members().iter().map(|member| format!("{}@{}", member.name, member.offset)).collect::<Vec<_>>().join(" ")
}

/// `name=set.binding` for each resource that has a place.
fn places(flags: &str, source: &str) -> String {
    let project = project(flags, source);
    let all = project.front_end("main.hlsl").bindings(&project.db, project.file("main.hlsl")).into_iter();
    let placed = all.filter_map(|it| Some(format!("{}={}.{}", it.binding.name, it.binding.set?, it.binding.binding?)));
    placed.collect::<Vec<_>>().join(" ")
}

#[test]
fn matrix_order_comes_from_keywords_pragmas_and_flags() {
    let source = "struct S { float3x4 m; float x; }; ConstantBuffer<S> s;";
    assert_eq!(offsets("", source, "S"), "m@0 x@60");
    assert_eq!(offsets("-Zpr", source, "S"), "m@0 x@48");
    assert_eq!(offsets("", &format!("#pragma pack_matrix(row_major)\n{source}"), "S"), "m@0 x@48");
    assert_eq!(offsets("-Zpr", &source.replace("float3x4", "column_major float3x4"), "S"), "m@0 x@60");
}

#[test]
fn each_layout_of_spirv() {
    let source = "cbuffer C { float a; float3 b; float c[2]; float d; };";
    assert_eq!(offsets("", source, "C"), "a@0 b@4 c@16 d@36");
    assert_eq!(offsets("-spirv", source, "C"), "a@0 b@4 c@16 d@48");
    assert_eq!(offsets("-spirv -fvk-use-gl-layout", source, "C"), "a@0 b@16 c@32 d@64");
    assert_eq!(offsets("-spirv -fvk-use-dx-layout", source, "C"), "a@0 b@4 c@16 d@36");
    assert_eq!(offsets("-spirv -fvk-use-scalar-layout", source, "C"), "a@0 b@4 c@16 d@24");
}

#[test]
fn packoffset_bit_fields_and_small_types() {
    assert_eq!(offsets("", "cbuffer C { float a; float2 b : packoffset(c1.y); };", "C"), "a@28 b@20");
    let bits = "struct S { uint a : 4; int b : 4; float c; }; StructuredBuffer<S> s;";
    assert_eq!(offsets("", bits, "S"), "a@0 c@4");
    assert_eq!(offsets("-spirv", bits, "S"), "a@0 b@4 c@8");
    let small = "cbuffer C { half a; min16float b; float c; };";
    assert_eq!(offsets("", small, "C"), "a@0 b@16 c@32");
    assert_eq!(offsets("-enable-16bit-types", small, "C"), "a@0 b@2 c@4");
    assert_eq!(offsets("", "static float s; float a; Texture2D t; float4 b;", "$Globals"), "a@0 b@16");
}

const RESOURCES: &str = "
Texture2D spare;
TextureBuffer<RayDesc> table;
Texture2D paper;
float exposure;
Texture2D ink : register(t1);
AppendStructuredBuffer<uint> hits;
float4 main() : SV_Target {
    if (false) return spare[uint2(0, 0)];
    hits.Append(1);
    return paper[uint2(0, 0)] * ink[uint2(0, 0)] * exposure * table.TMin;
}";

#[test]
fn direct3d_numbers_only_what_is_used() {
    assert_eq!(places("", RESOURCES), "table=0.2 paper=0.0 $Globals=0.0 ink=0.1 hits=0.0");
    assert_eq!(places("", "Texture2D a; Texture2D b : register(t3, space2);"), "b=2.3");
}

#[test]
fn a_structs_resources_come_last_from_the_last_method_to_the_first() {
    let places_after = |statements: &str| {
        let source = format!(
            "struct Maps {{ Texture2D a; Texture2D b; Texture3D c; }}; Maps maps; Buffer<float> plain;
float4 far() {{ return maps.c.Load(0); }}
float4 main() : SV_Target {{ float4 sum = plain[0]; {statements} return sum; }}"
        );
        places("-T ps_6_0", &source)
    };
    let in_turn = "sum += maps.b.Load(0); sum += maps.c.Load(0); sum += maps.a.Load(0);";
    assert_eq!(places_after(in_turn), "maps.a=0.3 maps.b=0.2 maps.c=0.1 plain=0.0");
    assert_eq!(places_after("sum += far();"), "maps.c=0.1 plain=0.0");
    // Here the order rests on inlining, and on which operand's code comes first.
    assert_eq!(places_after("sum += far(); sum += maps.a.Load(0);"), "plain=0.0");
    assert_eq!(places_after("sum += maps.c.Load(maps.a.Load(0));"), "plain=0.0");
}

#[test]
fn vulkan_numbers_everything() {
    let plain = "spare=0.0 table=0.2 paper=0.3 $Globals=0.4 ink=0.1 hits=0.5 counter.var.hits=0.6";
    assert_eq!(places("-spirv", RESOURCES), plain);
    let shifted = "spare=0.0 table=0.1 paper=0.2 $Globals=2.9 ink=0.11 hits=0.3 counter.var.hits=0.4";
    assert_eq!(places("-spirv -fvk-t-shift 10 all -fvk-bind-globals 9 2", RESOURCES), shifted);
    assert_eq!(places("", "[[vk::binding(3, 1)]] Texture2D a; SamplerState s;"), "a=1.3 s=0.0");
}
