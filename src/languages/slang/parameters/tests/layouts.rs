use super::*;
use crate::languages::Description;
use crate::reflect::layout::Rules;
use crate::testing::{check, with_large_stack};

fn layouts(project: &Project, name: &str, rules: Option<Rules>) -> Vec<String> {
    project.front_end(FILE).structs(&project.db, project.file(FILE), Some(name), rules).iter().map(summary).collect()
}

fn under(rules: Rules, source: &str) -> String {
    layouts(&on("spirv", source), "S", Some(rules)).join(" | ")
}

fn hover(project: &Project, marked: &str) -> Description {
    project.front_end(FILE).describe(&project.db, project.file(FILE), project.offset(FILE, marked)).unwrap()
}

#[test]
fn sizes_come_from_macros_constants_generics_and_bases() {
    let source = "#define N 2\nstatic const int M = N + 1;\nenum class E : uint8_t { A };\n\
        struct Base { double d; E e; };\nstruct Row<T, let K : int> { T items[K]; };\n\
        struct S : Base { static const int skipped = 1; bool flag; Row<half, M> row; float* next; };";
    assert_eq!(under(Rules::C, source), "c: d 0, e 8, flag 16, row 18, next 24; 32");
    assert_eq!(under(Rules::Scalar, source), "scalar: d 0, e 8, flag 12, row 16, next 24; 32");
}

#[test]
fn a_matrix_takes_its_order_from_keywords_aliases_and_arguments() {
    let source = "typedef row_major float2x4 Rows;\n\
        struct S { float2x4 a; row_major float2x4 b; Rows c[2]; matrix<float, 2, 4, 1> d; row_major float2x4 e[1]; };";
    assert_eq!(under(Rules::Std140, source), "std140: a 0, b 64, c 96, d 160, e 192; 256");
}

#[test]
fn stated_offsets_count_only_where_the_target_heeds_them() {
    let vulkan = "struct S { float a; [[vk::offset(32)]] float b; float c; };";
    assert_eq!(under(Rules::Std430, vulkan), "std430: a 0, b 32, c 36; 40");
    assert_eq!(under(Rules::D3dStructured, vulkan), "d3d-structured: a 0, b 4, c 8; 12");
    let packed = "cbuffer S { float a : packoffset(c2.y); float2 b : packoffset(c0.z); }";
    assert_eq!(under(Rules::D3dCbuffer, packed), "d3d-cbuffer: a 36, b 8; 40");
}

#[test]
fn bit_fields_share_an_integer_while_they_fit() {
    let source = "struct S { uint a : 3; uint b : 30; uint8_t c : 2; int d : 4; uint64_t e : 3; float z; };";
    assert_eq!(under(Rules::Std430, source), "std430: a 0, b_c 4, d_e 8, z 16; 24");
}

#[test]
fn resources_take_bytes_only_where_they_are_handles() {
    let source = "struct S { float a; Texture2D t; StructuredBuffer<float> b; DescriptorHandle<Texture2D> h; };";
    assert_eq!(under(Rules::Std140, source), "std140: a 0, h 8; 16");
    assert_eq!(under(Rules::Cuda, source), "cuda: a 0, t 8, b 16, h 32; 40");
}

#[test]
fn an_interface_holds_two_ids_and_room_for_its_value() {
    let source =
        "[anyValueSize(20)] interface I {}\nstruct S { float a; I i; float z; Optional<I> o; Optional<float> f; };";
    assert_eq!(under(Rules::Std430, source), "std430: a 0, i 8, z 48, o 56, f 96; 104");
}

#[test]
fn the_buffer_and_the_target_choose_the_rules() {
    let source = "struct S { float a; float3 b; };\nstruct Outer { S inner[2]; };\n\
        ConstantBuffer<Outer> constants;\nStructuredBuffer<S, ScalarDataLayout> packed;";
    for (target, expected) in [
        ("spirv", ["std140: a 0, b 16; 32", "scalar: a 0, b 4; 16"]),
        ("hlsl", ["d3d-cbuffer: a 0, b 4; 16", "d3d-structured: a 0, b 4; 16"]),
        ("metal", ["metal: a 0, b 16; 32", "c: a 0, b 4; 16"]),
    ] {
        assert_eq!(layouts(&on(target, source), "S", None), expected);
    }
}

#[test]
fn what_is_not_known_is_named_and_not_guessed() {
    let source = "extern static const int N = 4;\nstruct S { float a; float b[N]; };\nstruct G<T> { T value; };";
    let project = on("spirv", source);
    assert_eq!(
        layouts(&project, "S", None),
        ["`b` depends on a constant that is not known until the program is linked"]
    );
    assert_eq!(layouts(&project, "G", None), ["`value` depends on `T`, which is generic"]);
}

#[test]
fn hover_shows_a_member_a_buffer_and_a_loose_uniform_in_their_buffers() {
    let source = "struct S { float a; float b[2]; Texture2D map; };\n[[vk::push_constant]] S push;\n\
        uniform float2 scale;\nuniform float3 tint;";
    let project = on("spirv", source);
    let member = hover(&project, "float |b");
    assert_eq!((summary(&member.layouts[0]).as_str(), member.member.as_deref()), ("std430: a 0, b 4; 12", Some("b")));
    assert_eq!(hover(&project, "S |push").layouts[0].holder.as_deref(), Some("push constant `push`"));
    assert_eq!(hover(&project, "D |map").bindings[0].name, "push.map");
    let loose = hover(&project, "|tint");
    assert_eq!(summary(&loose.layouts[0]), "std140: scale 0, tint 16; 32");
    assert_eq!((loose.bindings[0].name.as_str(), loose.bindings[0].binding), ("$Globals", Some(0)));
}

#[test]
fn hover_says_where_a_parameter_is_bound_or_why_it_is_not() {
    let source = "[shader(\"fragment\")]\nvoid main(float2 uv : UV, uniform float gain, uniform Texture2D map) {}";
    let project = on("spirv", source);
    assert_eq!(hover(&project, "|map").bindings[0].binding, Some(0));
    assert!(hover(&project, "|uv").notes[0].contains("varies"));
    assert!(hover(&project, "|gain").notes[0].contains("push constant"));
}

#[test]
fn endless_and_oversized_types_get_one_error() {
    check(
        FILE,
        "
struct A { B b; };
struct B { A a[2]; };
//     ^ error: recursive-struct
A unplaced;
struct List { List* next; };
struct Tree { StructuredBuffer<Tree> children; };
//                                   ^^^^^^^^ error: recursive-struct
struct Chain { ConstantBuffer<Chain> next; float x; };
Chain chain;
//    ^^^^^ error: type-too-deep
struct Grow<T> { Grow<Grow<T>> more; };
Grow<float> grow;
//          ^^^^ error: type-too-deep
struct Huge { float4 a[2000000000][2000000000]; };
//     ^^^^ error: parameter-too-large
struct HoldsHuge { Huge huge; };
",
    );
}

#[test]
fn deep_and_doubling_structs_are_refused_or_done_quickly() {
    with_large_stack(|| {
        let chain = |depth: usize, fields: &str, leaf: &str, error: &str| {
            let links = (1..=depth).rev().map(|n| format!("struct N{n} {{ N{} {fields}; }};\n", n - 1));
            format!("{}struct N0 {{ {leaf} }};\nuniform N{depth} root;\n{error}", links.collect::<String>())
        };
        check(FILE, &chain(120, "a", "Texture2D t;", ""));
        check(FILE, &chain(600, "a", "Texture2D t;", "// error: type-too-deep"));
        check(FILE, &chain(40, "a, b", "float x;", ""));
        check(FILE, &chain(20, "a, b", "Texture2D t;", "// error: limit-exceeded"));
    });
}

#[test]
fn malformed_fields_are_errors() {
    check(
        FILE,
        "
struct Bits { uint8_t wide : 9; };
//                    ^^^^ error: invalid-bit-field
struct Bones { row_major float3x4 all[2]; };
//             ^^^^^^^^^ warning: matrix-order-ignored
struct Open { float head; float tail[]; };
//                              ^^^^ error: unsized-constant-buffer
ConstantBuffer<Open> open;
struct Bindless { Texture2D maps[]; };
ParameterBlock<Bindless> bindless;
[raypayload] struct Payload { float a : read(caller) : write(miss); float b; };
//                                                                        ^ error: invalid-payload-access
[raypayload] struct Typo { float a : read(caler); };
//                                        ^^^^^ error: invalid-payload-access `caller`
",
    );
}
