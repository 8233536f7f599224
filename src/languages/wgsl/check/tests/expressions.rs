use super::check;
use crate::testing::Project;

#[test]
fn abstract_numbers_convert_until_they_meet_a_runtime_value() {
    check(
        "
fn f(index: u32) {
    let a: f32 = 1 + 2;
    let b: vec2u = vec2(1, 2) << vec2(3);
    let c: f32 = array(1, 2.5)[index];
    let d: u32 = array(1, 2)[index];
//               ^^^^^^^^^^^^^^^^^^ error: type-mismatch `d` is `u32`, but this is `i32`
}
",
    );
}

#[test]
fn operators_and_members() {
    check(
        "
struct Light { colour: vec3f }
fn f(light: Light, count: u32, m: mat2x3f) {
    var v = m * vec2f();
    _ = m * v;
//      ^^^^^ error: invalid-operands `mat2x3<f32>` and `vec3<f32>`
    _ = -count;
//      ^^^^^^ error: invalid-operands
    _ = light.color;
//            ^^^^^ error: unknown-member did you mean `colour`
    _ = v.xw;
//        ^^ error: unknown-member
    _ = v[1.0];
//        ^^^ error: type-mismatch
    _ = &v.x;
//      ^^^^ error: invalid-address
    _ = (&v).zyx;
}
",
    );
}

#[test]
fn calls() {
    check(
        "
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
fn nothing(x: f32) {}
@fragment fn main(@location(0) uv: vec2f) {
    nothing();
//  ^^^^^^^^^ error: argument-count
    nothing(true);
//          ^^^^ error: type-mismatch `x` of `nothing` is `f32`
    _ = nothing(1);
//      ^^^^^^^^^^ error: invalid-call
    sin(uv);
//  ^^^^^^^ error: unused-result
    _ = textureSample(image, smoothly, uv.x);
// error: no-matching-overload textureSample(t: texture_2d<f32>, s: sampler, coords: vec2<f32>)
    _ = textureSample(image, smoothly, uv, vec2(8, 0));
//                                         ^^^^^^^^^^ error: argument-out-of-range
    _ = vec4f(uv, 1);
//      ^^^^^^^^^^^^ error: no-matching-overload
    let max = 1;
    _ = max(1, 2);
//      ^^^ error: wrong-kind-of-name
}
",
    );
}

#[test]
fn buffer_views() {
    check(
        "
@group(0) @binding(0) var<storage> bytes: buffer<64>;
fn f() -> f32 {
    _ = bufferView<vec4f>(&bytes, 8);
// error: argument-out-of-range multiple of 16
    _ = bufferView<vec4f>(&bytes, 64);
// error: argument-out-of-range ends at byte 80
    return bufferArrayView<array<f32>>(&bytes, 16, 32)[1];
}
",
    );
}

#[test]
fn one_mistake_gives_one_error() {
    check(
        "
struct Light { colour: vec3ff }
//                     ^^^^^^ error: undefined-name
fn f(light: Light) -> f32 {
    let lit = normalize(light.colour) * brightnes;
//                                      ^^^^^^^^^ error: undefined-name
    var sum = vec4(lit, 1);
    sum.x += lit[7];
    return dot(sum, sum);
}
",
    );
}

#[test]
fn the_census_counts_unknown_types() {
    let project = Project::new(&[("main.wgsl", "const a = 1 + 2; const b = -missing;")]);
    assert_eq!(
        project.front_end("main.wgsl").expression_census(&project.db, project.file("main.wgsl")),
        crate::languages::Census { unknown: 2, all: 5 }
    );
}
