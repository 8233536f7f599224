use super::check;

#[test]
fn constants_fold_into_sizes() {
    check(
        "
static const uint COUNT = (1 << 2) + Kind.Last;
enum Kind { First = 2, Last };
struct Ring<let N : int> { float items[N * 2]; };
void f(Ring<COUNT> ring, int n) {
    float same[14] = ring.items;
    float other[7] = ring.items;
//                   ^^^^^^^^^^ error: incompatible-types found `float[14]`
    float loose[n];
//              ^ error: needs-constant
    float negative[1 - 2];
//                 ^^^^^ error: unusable-type
}
static int broken[1 / 0];
//                  ^ error: needs-constant",
    );
}

#[test]
fn a_circle_of_definitions_is_an_error() {
    check(
        "
typedef Second First;
//             ^^^^^ error: circular-definition
typedef First Second;
//            ^^^^^^ error: circular-definition
static const int A = B;
//               ^ error: circular-definition
static const int B = A;
//               ^ error: circular-definition",
    );
}

#[test]
fn a_name_is_declared_once_but_may_be_overloaded() {
    check(
        "
void f(int x);
void f(int x) {}
void f(float x) {}
void f(int y) {}
//   ^ error: duplicate-name already defined
struct S { int a; float a; };
//                      ^ error: duplicate-name
namespace n { static int S; }
namespace n { static int T; }",
    );
}

#[test]
fn a_type_has_what_its_interfaces_require() {
    check(
        "
interface IShape { float area(); property int sides { get; } float twice() { return 2 * area(); } };
struct Square : IShape { int sides; int area(int scale = 1) { return 1; } };
struct Blob : IShape { float area() { return 0; } };
//            ^^^^^^ error: unmet-requirement `int sides`
struct Odd : IShape {
    int sides;
    float2 area() { return 0; }
//         ^^^^ error: unmet-requirement gives a `float2`
    float twice() { return 0; }
//        ^^^^^ error: invalid-modifier `override`
};",
    );
}

#[test]
fn members_need_an_object_unless_static() {
    check(
        "
struct Base { int id; static int next() { return 1; } };
struct Derived : Base {
    int own() { return id + Base::id + next(); }
    static int shared() { return id; }
//                               ^^ error: needs-object
};
int f(Derived d) { Base b = d; return Derived.next() + Derived.own(); }
//                                                             ^^^ error: needs-object",
    );
}

#[test]
fn declarations_have_the_parts_that_their_place_allows() {
    check(
        "
const float PI = 3.14;
//          ^^ error: global-needs-static
struct S { int a; };
extension S { int b; }
//                ^ error: malformed-declaration
interface I { int field; };
//                ^^^^^ error: malformed-declaration
extension I {}
//        ^ error: invalid-base
void f(int a = 1, int b) {}
//                    ^ error: malformed-declaration
Texture2D<S> texture;
//error: unmet-constraint a texel",
    );
}

#[test]
fn modifiers_and_attributes_have_their_places() {
    check(
        "
struct Vertex { out float3 normal; };
//              ^^^ error: invalid-modifier a field cannot be `out`
public struct Shown { public Vertex vertex; };
//                                  ^^^^^^ error: invalid-visibility uses `Vertex`
void f(inout int n) {
    [unroll] for (int i = 0; i < 2; i++) { n++; }
    [unroll] if (n > 0) {}
//   ^^^^^^ error: invalid-modifier a branch
}",
    );
}

#[test]
fn a_half_typed_declaration_gets_one_error_and_spoils_nothing_else() {
    let globals = ["struct", "struct Ray<T :", "Tex", "[[vk::binding(1)]] Texture2D<", "static const float3 UP = flo"];
    for line in globals {
        for next in ["static const int COUNT = 4;", "[noinline]\nint g() { return 4; }"] {
            let error = "// error: syntax";
            super::check(&format!("{line}\n{error}\n{next}\nint f() {{ return lost; }}\n// error: undefined-name"));
        }
    }
    super::check(
        "
struct Maps {
    StructuredBuffer<float>
//  error: syntax unfinished
    Texture2D<float4> albedo;
};
float4 f(Maps maps) { return maps.albedo.Load(int3(0)); }",
    );
}

#[test]
fn a_body_that_is_not_closed_yet_ends_with_its_line() {
    super::check(
        "
struct Light {
    void grow() { radius
//  error: syntax
    float radius;
};
float f(Light light) { return light.radius; }",
    );
    super::check("float twice(float x) { return x * 2;\n// error: syntax\nfloat f() { return twice(1); }");
}
