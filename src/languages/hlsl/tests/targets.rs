//! The rules that hang on a command line.

use super::{check, check_with};

#[test]
fn spirv_refuses_some_globals() {
    let source = "
struct Mixed { Texture2D map; float scale; };
Mixed mixed;
// error: unavailable-feature both resources and plain data
RWStructuredBuffer<uint> grid[2][2];
// error: unavailable-feature one dimension
StructuredBuffer<int2x2> cells;
// error: unavailable-feature row_major
[[vk::binding(1)]] float loose;
// error: unavailable-feature $Globals
[[vk::constant_id(0)]] const int first = 1 + 2;
[[vk::constant_id(1)]] const int second = first;
// error: unavailable-feature plain constant
void main() {}
";
    check_with("-T ps_6_0 -spirv", source);
    let lines: Vec<_> = source.lines().filter(|line| !line.starts_with("//")).collect();
    check_with("-T ps_6_0", &lines.join("\n"));
}

#[test]
fn spirv_refuses_some_code_only_where_it_is_reached() {
    check_with(
        "-T ps_6_1 -spirv",
        "
RWTexture2D<uint2> counts;
float later();
uint unused(uint64_t wide) { return firstbithigh(wide) + later(); }
float4 main(float a : A, nointerpolation float b : B, [[vk::builtin(\"BaseVertex\")]] int c : C) : SV_Target {
// error: invalid-system-value no input of a fragment shader
    InterlockedAdd(counts[uint2(0, 0)].x, 1);
    // error: unavailable-feature texel that is a scalar
    return later() + GetAttributeAtVertex(b, 0);
    //     ^^^^^ error: unavailable-feature never defined
}
float blend(float a) { return GetAttributeAtVertex(a, 0); }
//                                                 ^ error: invalid-operation nointerpolation
",
    );
}

#[test]
fn stated_offsets_may_not_overlap() {
    check(
        "
cbuffer Frame {
    float3 a : packoffset(c0);
    float b : packoffset(c0.w);
    float c : packoffset(c0.z);
    //    ^ error: invalid-register overlaps `a`
    half2 d : packoffset(c1);
    half e : packoffset(c1.y);
}
",
    );
}

#[test]
fn wx_makes_truncation_an_error_unless_something_silences_it() {
    let source = |severity: &str| format!("float3 cut(float4 a) {{ return a; }}\n// {severity}: implicit-truncation\n");
    check_with("-T lib_6_3 -WX", &source("error"));
    check_with("-T lib_6_3 -WX -Wno-conversion", &source("warning"));
    check_with("-T lib_6_3 -WX", &format!("#pragma dxc diagnostic ignored \"-Wconversion\"\n{}", source("warning")));
}

#[test]
fn a_macro_may_hold_the_root_signature() {
    check_with(
        "-E -O3 -E main -T ps_6_0 -rootsig-define ROOT",
        "
#define FLAGS \"RootFlags(0), \"
#define ROOT FLAGS \"CBV(b1)\"
//      ^^^^ error: invalid-root-signature lacks `b0`
cbuffer Frame : register(b0) { float4 tint; };
float4 main() : SV_Target { return tint; }
",
    );
}

#[test]
fn payloads_need_qualifiers_from_shader_model_6_7() {
    let plain = "struct Hit { float t; };\n[shader(\"miss\")] void miss(inout Hit hit) {}\n";
    check_with("-T lib_6_6", plain);
    check_with("-T lib_6_7 -disable-payload-qualifiers", plain);
    check_with("-T lib_6_7", &format!("{plain}// error: invalid-modifier [raypayload]"));
    check_with(
        "-T lib_6_7",
        "
struct [raypayload] Hit {
    float t : write(miss) : read(caller);
    float lost : write(miss) : read(anyhit);
    // error: invalid-modifier no later stage reads it
    float bare;
    // error: invalid-modifier needs `read(...)`
};
[shader(\"miss\")] void miss(inout Hit hit) {}
",
    );
}

#[test]
fn barriers_patches_and_nodes_have_rules_of_their_own() {
    check(
        "
[shader(\"compute\")] [numthreads(1, 1, 1)] void sync() {
    Barrier(NODE_INPUT_MEMORY, 0);
    // error: unavailable-feature only a node
    Barrier(ALL_MEMORY, 32);
    // error: unavailable-feature BARRIER_SEMANTIC_FLAG
}
struct Point { float4 at : AT; };
void factors(InputPatch<Point, 4> patch) {}
//   ^^^^^^^ error: incomplete-entry-point has 4 points
[shader(\"hull\")] [domain(\"tri\")] [outputtopology(\"point\")] [outputcontrolpoints(3)] [patchconstantfunc(\"factors\")]
void hull(InputPatch<Point, 3> patch) {}
[shader(\"node\")] [NodeLaunch(\"thread\")] void node([MaxRecordsSharedWith(own)] NodeOutput<Point> own) {}
// error: incomplete-entry-point another output
",
    );
}

#[test]
fn literals_have_plain_types_after_2021() {
    let source = "_Static_assert(std::is_same<__decltype(true ? 1.0h : 1.0), float>::value, \"\");\n";
    check_with("-HV 202x", source);
    check_with("-HV 2021", &format!("{source}// error: assertion-failed"));
}

#[test]
fn an_index_is_not_cut_down_and_a_number_is_no_resource() {
    check(
        "
struct Material { Texture2D map; };
float4 read(uint3 at) {
    Material material = (Material)0;
    // error: incompatible-types cannot be cast
    return material.map[at];
    //                  ^^ error: invalid-operation index of `uint2`
}
",
    );
}

#[test]
fn a_using_directive_brings_built_in_namespaces_into_view() {
    check("using namespace dx;\nvoid reorder() { HitObject hit; MaybeReorderThread(hit); }");
    check(
        "using namespace vk;\nuint load() { return RawBufferLoad<uint>(0) + lost; }\n// error: undefined-name `lost`",
    );
}
