use super::check;

#[test]
fn structs() {
    check(
        "
struct Empty {}
// error: empty-struct
struct Particles {
    items: array<f32>,
//  ^^^^^ error: runtime-array-not-last
    count: u32,
    count: u32,
//  ^^^^^ error: duplicate-name
    image: texture_2d<f32>,
//         ^^^^^^^^^^^^^^^ error: invalid-type
    @align(2) a: f32,
//  ^^^^^^^^^ error: invalid-attribute at least 4
    @size(8) b: vec3f,
//  ^^^^^^^^ error: invalid-attribute at least 12
    @group(0) c: f32,
//  ^^^^^^^^^ error: misplaced-attribute
    @size(4) @size(4) d: f32,
//           ^^^^^^^^ error: duplicate-attribute
    @algin(4) e: f32,
//   ^^^^^ error: unknown-attribute did you mean `align`
}
",
    );
}

#[test]
fn types() {
    check(
        "
override count = 4;
alias A = vec3<vec2f>;
//             ^^^^^ error: invalid-template
alias B = array<f32, 0>;
//                   ^ error: invalid-array-count
alias C = array<array<f32, count>, 2>;
//              ^^^^^^^^^^^^^^^^^ error: invalid-type
alias D = ptr<private, f32, read>;
//                          ^^^^ error: invalid-address-space
alias E = count;
//        ^^^^^ error: wrong-kind-of-name `count` is a value, not a type
alias F = vec3;
//        ^^^^ error: invalid-template
",
    );
}

#[test]
fn variables() {
    check(
        "
override count = 4;
var<workgroup> tile: array<f32, count>;
var plain: f32;
//  ^^^^^ error: invalid-address-space
var<uniform> unbound: f32;
//           ^^^^^^^ error: missing-attribute `@group` and `@binding`
@group(0) @binding(0) var<storage> flag: bool;
//                                       ^^^^ error: invalid-store-type
@group(0) @binding(1) var<storage> total: atomic<u32>;
//                                        ^^^^^^^^^^^ error: invalid-store-type `read_write`
var<workgroup> ready: u32 = 1;
//                          ^ error: invalid-declaration
var<private> copy = ready;
//                  ^^^^^ error: not-constant
override colour: vec3f;
//               ^^^^^ error: invalid-type
@id(1) override first = 1;
@id(1) override second = 2;
// error: duplicate-override-id
",
    );
}

#[test]
fn uniform_layout_is_strict_unless_lifted() {
    let source = "
struct Inner { x: f32 }
struct Blur {
    weights: array<f32, 8>,
//  ^^^^^^^ error: uniform-array-stride array<vec4<f32>, 2>
}
struct Outer {
    inner: Inner,
    after: f32,
//  ^^^^^ error: uniform-member-offset
}
@group(0) @binding(0) var<uniform> blur: Blur;
@group(0) @binding(1) var<uniform> again: Blur;
@group(0) @binding(2) var<uniform> outer: Outer;
";
    check(source);
    assert_eq!(super::errors(&format!("requires uniform_buffer_standard_layout;{source}")), [""; 0]);
}

#[test]
fn entry_points() {
    check(
        "
struct Varyings {
    @location(0) id: u32,
//  ^^^^^^^^^^^^^^^^^^^^ error: integer-not-flat
    @builtin(vertex_index) index: u32,
// error: invalid-stage-io is a vertex input, not a fragment input
    bare: f32,
// error: missing-attribute
}
@fragment fn shade(in: Varyings, @location(0) again: f32) {}
//                               ^^^^^^^^^^^^^^^^^^^^^^^ error: duplicate-stage-io
@vertex fn place() {}
//         ^^^^^ error: missing-attribute position
@vertex fn wrong() -> @builtin(position) vec3f { return vec3f(); }
//                    ^^^^^^^^^^^^^^^^^^ error: invalid-stage-io must be `vec4<f32>`
@compute fn step() {}
//          ^^^^ error: missing-attribute `@workgroup_size`
fn helper(@location(0) x: f32) {}
//        ^^^^^^^^^^^^ error: misplaced-attribute
",
    );
}

#[test]
fn directives() {
    check(
        "
enable f61;
//     ^^^ error: unknown-extension did you mean `f16`
diagnostic(off, derivative_uniformity);
diagnostic(info, derivative_uniformity);
// error: invalid-diagnostic-filter
diagnostic(off, derivative_uniformty);
//              ^^^^^^^^^^^^^^^^^^^^ warning: unknown-diagnostic-rule
const half = 1h;
//           ^^ error: extension-not-enabled
alias Wide = u64;
//           ^^^ error: naga-only wgsl.dialect
",
    );
}

#[test]
fn cycles() {
    check(
        "
struct Node { next: Link }
//     ^^^^ error: cyclic-declaration
alias Link = array<Node, 2>;
const size = size;
//    ^^^^ error: cyclic-declaration
fn even() { odd(); }
// ^^^^ error: cyclic-declaration calls itself, in a cycle of 2
fn odd() { workgroupBarrier(); even(); }
",
    );
}
