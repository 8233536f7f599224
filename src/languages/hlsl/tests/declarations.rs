use super::{check, check_with};

#[test]
fn a_name_is_seen_only_below_its_declaration() {
    check(
        "
float early() { return late(); }
//                     ^^^^ error: undefined-name above its first use
float late() { return 1; }
struct Counter { int get() { return count; } int count; };
struct Light { float3 colour; };
struct Scene { Light Light; };
Ligth spare;
// error: undefined-name did you mean `Light`
",
    );
}

#[test]
fn namespaces_enums_and_methods_outside_their_struct() {
    check(
        "
namespace fog { static const int STEPS = 4; enum Mode { Flat, Height = 4, Noise }; }
namespace fog { float table[STEPS + Noise]; }
using namespace fog;
static const Mode BOTH = Height + Noise;
enum class Side : uint { Left, Right };
struct Ray { float length(); static Ray make(); float3 to; };
float Ray::length() { return to.x + table[8]; }
int pick(Side side) {
    int wrong = side;
    //          ^^^^ error: incompatible-types only with a cast
    return (int)side + fog::STEP;
    //                      ^^^^ error: no-such-member did you mean `STEPS`
}
",
    );
}

#[test]
fn one_definition_of_each() {
    check(
        "
float twice(float x);
float twice(float x) { return x; }
float twice(float y) { return y; }
//    ^^^^^ error: duplicate-name
float twice(int x) { float x = 1; return x; }
//                         ^ error: duplicate-name
",
    );
}

#[test]
fn declarations_that_cannot_be() {
    check(
        "
struct Node { Node next; };
//                 ^^^^ error: unusable-type not complete
struct Tuned { float gain = 1; };
//                   ^^^^ error: malformed-declaration
row_major float4 thin;
// error: invalid-modifier only to matrices
Texture2D<float4x4> wide;
// error: unusable-type
vector<float, 0> none;
// error: generic-arguments
uint count;
float sized[count];
//          ^^^^^ error: needs-constant
_Static_assert(sizeof(float3) == 16, \"\");
// error: assertion-failed
",
    );
}

#[test]
fn modifiers_and_places_that_do_not_fit() {
    check(
        "
typedef unorm float4 Colour;
snorm Colour both;
// error: invalid-modifier both `snorm` and `unorm`
unsigned float2 signless;
// error: invalid-modifier only to integers
cbuffer Frame { float3 across : packoffset(c0.z); };
// error: invalid-register fit in the rest
TriangleHitGroup group = { \"any\" };
// error: wrong-component-count
",
    );
}

#[test]
fn registers_suit_their_resources() {
    check(
        "
Texture2D albedo : register(t0, space1);
RWBuffer<uint> counts : register(t1);
// error: invalid-register needs a `u` register
SamplerState smooth : register(s0, spcae1);
// error: invalid-register
float loose : packoffset(c0);
// error: invalid-register only to the members
",
    );
}

#[test]
fn an_error_must_hold_under_what_the_flags_leave_open() {
    let source = "
float16_t small;
float3 pick(bool3 mask) { for (int i = 0; i < 2; i++) {} return mask ? i : 0; }
";
    check(source);
    check_with(
        "-T lib_6_6",
        "
float16_t small;
// error: needs-newer-version -enable-16bit-types
float3 pick(bool3 mask) { return mask ? 1 : 0; }
//                               ^^^^ error: invalid-operation call `select`
",
    );
}

#[test]
fn one_mistake_gives_one_error() {
    check(
        "
struct Hit { float t; float3 normal };
// error: syntax expected `;`
float depth(Hit hit) {
    float near = (hit.t * ;
    //                    ^ error: syntax expected an expression
    return near + hit.normal.z;
}
",
    );
}

#[test]
fn words_that_are_modifiers_only_before_a_type() {
    check(
        "float4 f(sample float4 colour, float2 center) { float sample = center.x, line = 2; sample *= line; return colour * sample; }",
    );
}

#[test]
fn blanks_may_follow_the_backslash_in_a_macro() {
    check("#define PAIR float a; \\ \n float b;\nstruct S { PAIR };\nfloat f(S s) { return s.b; }");
}

#[test]
fn an_unfinished_line_gets_one_error_and_leaves_the_next_alone() {
    check(
        "
flo
// error: syntax unfinished
float4 tint;
static const float scale =
// error: syntax unfinished
Texture2D<float> map;
float gain
// error: syntax expected `;`
[numthreads(1, 1, 1)] void fill() {
    float3 colour = tint.rg
    // error: syntax expected `;`
    colour = float4(tint.rgb * gain, map[uint2(0, 0)]).rgb;
}
template <typename T, int N = 2>
static
T
twice(T value) { return value * N; }
",
    );
}

#[test]
fn a_type_is_no_second_mistake_in_what_may_be_an_unseen_macro() {
    check(
        "
struct S { float a; };
void f() { S s; ZERO(S, s); }
//              ^^^^ error: undefined-name
",
    );
}
