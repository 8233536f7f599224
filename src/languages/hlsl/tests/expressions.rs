use super::check;

#[test]
fn vectors_shrink_with_a_warning_and_never_grow() {
    check(
        "
void f(float4 wide, float2 narrow, float2x2 square) {
    float3 cut = wide;
    //           ^^^^ warning: implicit-truncation
    float3 grown = narrow;
    //             ^^^^^^ error: incompatible-types
    float4 flat = square;
    float3 grey = 0.5.xxx + narrow.x;
    float3 few = float3(narrow);
    //           ^^^^^^^^^^^^^^ error: wrong-component-count has 3 scalars, but is given 2
    float list[] = { wide, { narrow } };
    list[6] = 1;
    //   ^ error: index-out-of-bounds
}
",
    );
}

#[test]
fn swizzles() {
    check(
        "
void f(float2 v, float2x3 m) {
    v.yx = m._m00_m12 + m._11_23;
    v.z;
    //^ error: no-such-member too few components
    v.xg;
    //^^ error: no-such-member cannot mix
    v.xx = 1;
//  ^^^^ error: not-mutable twice
}
",
    );
}

#[test]
fn what_the_host_sets_is_constant() {
    check(
        "
float gain;
static float total;
StructuredBuffer<float> input;
RWStructuredBuffer<float> output;
void get(out float x) { x = 0; }
void f() {
    total = output[0] = gain;
    gain = 1;
//  ^^^^ error: not-mutable the host sets
    get(input[0]);
    //  ^^^^^^^^ error: not-mutable only read
}
",
    );
}

#[test]
fn overloads_are_ranked_as_dxc_ranks_them() {
    check(
        "
struct A { int a; };
struct B { int b; };
A k(int x, int y, float z) { return (A)0; }
B k(float x, float y, int z) { return (B)0; }
A size(float3 v) { return (A)0; }
B size(float2 v) { return (B)0; }
int f(int i, float4 v) { return k(i, i, i).a + size(v.xy).b + size(v.xyz).a; }
int g() { return k(1, 2).a; }
//               ^^^^^^^ error: wrong-argument-count
",
    );
}

#[test]
fn intrinsics_and_methods() {
    check(
        "
Texture2D<float3> colours;
TextureCube sky;
SamplerState smooth;
ByteAddressBuffer bytes;
groupshared float sum;
struct Item { float3 place; };
float3 f(float3x4 m, float2 uv) {
    Texture2D<uint> any = ResourceDescriptorHeap[3];
    InterlockedAdd(sum, 1);
    // error: no-matching-call integers of 32 or 64 bits
    sky.Sample(smooth, uv);
    // error: no-matching-call takes `float3`
    colours.Smaple(smooth, uv);
    //      ^^^^^^ error: no-such-member did you mean `Sample`
    float3 moved = mul(m, float4(bytes.Load<Item>(0).place, 1));
    return lerp(moved, colours.SampleLevel(smooth, uv, 0, int2(1, 0)), colours.Gather(smooth, uv).w);
}
",
    );
}

#[test]
fn operators_and_names_of_the_wrong_kind() {
    check(
        "
struct S { float x; };
void f(float x, float2 v, S s) {
    x << 1;
//  ^^^^^^ error: invalid-operation
    if (v > 0) {}
    //  ^^^^^ error: invalid-operation call `any` or `all`
    x = S;
    //  ^ error: wrong-kind-of-name
}
",
    );
}

#[test]
fn every_path_returns() {
    check(
        "
int both(bool b) { if (b) return 1; else return 2; }
int endless() { while (true) { return 1; } }
int cases(int i) { switch (i) { case 0: case 1: return 1; default: return 2; } }
int half_done(bool b) { if (b) return 1; }
//                                       ^ error: missing-return
int bare() { return; }
//           ^^^^^^^ error: missing-return
void stray() { break; }
//             ^^^^^^ error: invalid-statement
",
    );
}
