use super::check;

#[test]
fn a_name_is_in_scope_from_its_declaration_to_the_end_of_its_block() {
    check(
        "
float shade(float colour) {
    float early = late;
//                ^^^^ error: undefined-name
    float late = color;
//               ^^^^^ error: undefined-name did you mean `colour`?
    { float late = 1; float inner = late; }
    float early;
//        ^^^^^ error: duplicate-name
    return inner;
//         ^^^^^ error: undefined-name
}",
    );
}

#[test]
fn one_mistake_gives_one_error() {
    check(
        "
float3 f(Lihgt light) {
//       ^^^^^ error: undefined-name
    let a = normalize(light.direction * 2).xyz;
    light.count++;
    return a + float3(light, 1);
}",
    );
}

#[test]
fn swizzles_name_components_that_exist() {
    check(
        "
void f(float3 v, float s, float3x3 m) {
    float4 a = v.xyzx + s.xxxx + v.rgbr;
    float2 b = m._m00_m22 + m._11_33;
    a.x = v.w;
//          ^ error: no-such-member it has 3 components
    a.y = m._14;
//          ^^^ error: no-such-member
    v.xx = b;
//  ^^^^ error: not-mutable twice
}",
    );
}

#[test]
fn scalars_widen_but_vectors_keep_their_size() {
    check(
        "
struct S { float x; };
enum E { A };
void f(float4 v, int3 i, S s) {
    float3 a = 1;
    a = i;
    float3x3 m = 0;
    int tag = E.A;
    a = v;
//      ^ error: implicit-truncation `.xyz`
    v = a;
//      ^ error: incompatible-types expected `float4`, found `float3`
    E e = 0;
//        ^ error: incompatible-types `E(...)`
    if (s) {}
//      ^ error: incompatible-types
}",
    );
}

#[test]
fn operators_need_operands_of_one_shape() {
    check(
        "
struct Complex { float re; };
Complex operator+(Complex a, Complex b) { return a; }
void f(float3 v, float2 w, float3x3 m, Complex c) {
    bool3 less = v < 1;
    c = c + c;
    v = v + w;
//        ^ error: invalid-operation
    v = m * v;
//        ^ error: invalid-operation call `mul`
    c = c - c;
//        ^ error: invalid-operation
    v.x = v.x << 1;
//            ^^ error: invalid-operation
    v.x += v;
//         ^ error: implicit-truncation
}",
    );
}

#[test]
fn the_cheapest_overload_gives_the_type() {
    check(
        "
struct A {}; struct B {};
A pick(int x);
B pick(float3 x, int y = 0);
void f(uint u, int3 i, Texture2D t, SamplerState s) {
    A a = pick(u);
    B b = pick(i);
    float4 texel = t.Sample(s, 0.5);
    float3 power = pow(i, 2);
    pick(a);
//  ^^^^ error: no-matching-call no overload of `pick` takes (A)
    pick();
//  ^^^^ error: wrong-argument-count takes 1 or 2 arguments, not 0
    t.Sample(s, texel);
//              ^^^^^ error: implicit-truncation for `location` of `Sample`
    normalize(a);
//  ^^^^^^^^^ error: unmet-constraint
}",
    );
}

#[test]
fn constructors_and_lists_fill_their_type() {
    check(
        "
struct Plain { float2 a; int b; };
struct Made { int x; __init(int x) { this.x = x; } };
void f(float3 v) {
    Plain p = { 1, 2, 3 };
    p = Plain(float2(1), 2);
    p = (Plain)0;
    float2 pairs[] = { 1, 2, 3, 4 };
    float2 copy[2] = pairs;
    float3x3 m = float3x3(v, v, v);
    float4 w = float4(v, v);
//             ^^^^^^ error: no-matching-call has 4 components, and (float3, float3) gives 6
    int two[2] = { 1, 2, 3 };
//               ^^^^^^^^^^^ error: too-many-initializers
    Made made = {};
//              ^^ error: wrong-argument-count
    two[2] = 0;
//      ^ warning: index-past-end
}",
    );
}

#[test]
fn only_variables_are_written_to() {
    check(
        "
float gain;
StructuredBuffer<float> input;
RWStructuredBuffer<float> output;
void fill(out float x) { x = 1; }
struct Counter {
    int n;
    property int twice { get { return 2 * n; } }
    [mutating] void bump() { n++; }
    void reset() { n = 0; }
//                 ^ error: not-mutable `[mutating]`
};
void f(const Counter fixed, Counter own, int i) {
    fill(output[i]);
    own.bump();
    fill(input[i]);
//       ^^^^^^^^ error: not-mutable
    fill(i);
//       ^ error: incompatible-types
    gain = 1;
//  ^^^^ error: not-mutable shader parameter
    fixed.bump();
//        ^^^^ error: not-mutable `fixed` is a constant
    own.twice = 2;
//  ^^^^^^^^^ error: not-mutable
}",
    );
}

#[test]
fn statements_stand_where_they_mean_something() {
    check(
        "
int f(int x) {
    switch (x) {
    case 1: break;
    case 2 - 1: return;
//       ^^^^^ error: invalid-statement already has a case for 1
//              ^^^^^^^ error: invalid-statement needs a `int`
    case x: continue;
//       ^ error: needs-constant
//          ^^^^^^^^^ error: invalid-statement
    }
    return 0;
}
int g(int x) { if (x > 0) return 1; }
//  ^ warning: may-not-return
int h(int x) { while (true) { if (x-- < 0) return 1; } }",
    );
}

#[test]
fn optionals_tuples_and_lambdas_have_types() {
    check(
        "
void f(Optional<float3> maybe, Tuple<int, float2> pair) {
    maybe = none;
    if (let value = maybe) { float3 copy = value; }
    float2 second = pair._1;
    let scale = (float x) => second * x;
    float3 scaled = scale(2);
//                  ^^^^^^^^ error: incompatible-types found `float2`
    float3 plain = maybe;
//                 ^^^^^ error: incompatible-types
    pair._2;
//       ^^ error: no-such-member
}",
    );
}

#[test]
fn what_is_not_judged_gets_no_error() {
    check(
        "
[Differentiable] float square(float x) { return x * x; }
void f() {
    struct Local { float3 v; };
    Local local;
    let pair = fwd_diff(square)(diffPair(local.v.x, 1.0));
    float d = pair.d;
}",
    );
}

#[test]
fn a_plain_function_s_derivatives_have_signatures() {
    check(
        "
[Differentiable] float scale(float x, int n) { return x * n; }
float plain(float x) { return x; }
void f(DifferentialPair<float> pair) {
    float slope = fwd_diff(scale)(pair, 2).d;
    bwd_diff(scale)(pair, 2, 1.0);
    bwd_diff(scale)(diffPair(1.0), 2, 1.0);
//                  ^^^^^^^^^^^^^ error: not-mutable
    fwd_diff(plain)(pair);
//           ^^^^^ error: invalid-derivative
}",
    );
}

#[test]
fn the_library_takes_no_more_than_slangc_does() {
    check(
        "
RWStructuredBuffer<uint2> pairs;
void f(float2x2 m, float x, bool b) {
    sin(1); countbits(b); WaveActiveBitOr(b);
    length(m);
//  ^^^^^^ error: unmet-constraint a scalar or a vector
    countbits(x);
//  ^^^^^^^^^ error: unmet-constraint
    sin(b);
//  ^^^ error: no-matching-call
    WaveActiveBitOr(x);
//  ^^^^^^^^^^^^^^^ error: unmet-constraint
    InterlockedAdd(pairs[0], uint2(1));
//  ^^^^^^^^^^^^^^ error: unmet-constraint a single number
}",
    );
}

#[test]
fn a_lambda_has_copies_and_try_needs_a_thrower() {
    check(
        "
struct Box<T> { T held; };
float plain() { return 1; }
void f(Ptr<float, Access.Read> readable) {
    float outer = 1;
    let set = (int x) => { outer = x; return x; };
//                         ^^^^^ error: not-mutable only a copy
    outer = try plain();
//          ^^^^^^^^^^^ error: invalid-operation
    let box = Box(1.0);
//            ^^^ error: generic-arguments
    float* writable = readable;
//                    ^^^^^^^^ error: incompatible-types
}",
    );
}

#[test]
fn a_cube_map_is_loaded_by_face_and_an_array_is_made_of_one_element() {
    super::check(
        "
TextureCube<float4> sky;
float4 f() {
    float2 one[1] = float2[](float2(0, 1));
    return sky.Load(int4(0, 0, 5, 0)) + sky[uint3(0, 0, 5)] + sky.Load(int3(0, 0, 5));
//                                                                     ^^^^^^^^^^^^^ error: incompatible-types
}",
    );
}

#[test]
fn a_call_among_very_many_overloads_finds_its_own() {
    let overload = |n| format!("struct S{n} {{ float a; }};\nS{n} g(S{n} s, float t) {{ return s; }}\n");
    let uses = "
struct Derived : S3 {};
struct Other { int a; };
float3 g(S7 s, int t) { return t; }
void f(S7 s, Derived derived, Other other) {
    S7 same = g(s, 1.5);
    float3 exact = g(s, 1);
    S3 base = g(derived, 1.5);
    S8 wrong = g(s, 1.5);
//             ^^^^^^^^^ error: incompatible-types
    g(other, 1.5);
//  ^ error: no-matching-call
}";
    super::check(&((0..40).map(overload).collect::<String>() + uses));
}

#[test]
fn a_struct_in_a_body_has_its_fields() {
    check(
        "
float f() {
    const int COUNT = 2;
    struct Hit { float depth; float weights[COUNT]; };
    Hit hit = { 1, 2, 3 }, cleared = (Hit)0;
    Hit full = { 1, { 2, 3 }, 4 };
//             ^^^^^^^^^^^^^^^^^^ error: too-many-initializers
    float depth = hit;
//                ^^^ error: incompatible-types
    return hit.weights[1] + cleared.height;
//                                  ^^^^^^ error: no-such-member
}",
    );
}

#[test]
fn a_pointer_keeps_its_access_and_address_space() {
    check(
        "
groupshared int counts[4];
typealias Shared = Ptr<int, Access.ReadWrite, AddressSpace.GroupShared>;
void clear(int* target) { *target = 0; }
void f(int* device, Ptr<int, Access.Read> readable) {
    Shared near = __getAddress(counts[0]);
    void* any = near + 1;
    clear(device);
    clear(near);
//        ^^^^ error: incompatible-types found `Ptr<int, Access.ReadWrite, AddressSpace.GroupShared>`
    clear(readable);
//        ^^^^^^^^ error: incompatible-types
}",
    );
}
