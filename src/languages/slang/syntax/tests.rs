use crate::base::diagnostic::Severity;
use crate::testing::{Project, check, with_large_stack};

/// The line, from 1, and the code of each error.
fn errors(source: &str) -> Vec<(u32, &'static str)> {
    let project = Project::new(&[("a.slang", source)]);
    let errors = project.diagnostics("a.slang").into_iter().filter(|found| found.severity == Severity::Error);
    errors
        .map(|found| (found.place.file.source(&project.db).line_of(found.place.range.start()) + 1, found.rule.code))
        .collect()
}

#[test]
fn angles_and_parentheses_depend_on_what_names_mean() {
    check(
        "a.slang",
        "
T pick<T, let N : int>(T value) { return value; }
typedef int Count;
bool g(int a, int b, int c)
{
    int sample = (Count)-a + (b)-c + pick<int, (2 > 1)>(a);
    Optional<Optional<int>> nested;
    bool both[2] = { a < b, c > (a) };
    return a < b || c > (sample >> 1);
}
",
    );
}

#[test]
fn hlsl_as_dxc_takes_it() {
    check(
        "a.hlsl",
        "
#if __HLSL_VERSION < 2021 || (1 ? 0 : 1) || !__has_include(\"a.hlsl\")
#error too old
#endif comment
[[vk::binding(0)]] cbuffer Frame : register(b0, space1) { float4 tint : packoffset(c0); unsigned int count : packoffset(c1.x); };
template <typename T, int N = 2> struct Pair { T items[N]; T first() const { return items[0]; } };
template <typename T> T twice(T value) { return value + value; }
using Colour = float4;
typedef struct { float x; } Wrapped;
enum Mode { Off, On };
struct Late { float get(); static int COUNT; };
float Late::get() { return 1; }
int Late::COUNT = 2;
[[vk::binding(1)]] Texture2D old <string file = \"a.png\";> : register(ps, t0[1]);
[[vk::binding(2)]] SamplerState filter { Filter = MIN_MAG_MIP_LINEAR; };
technique11 Draw { pass P0 { SetPixelShader(0); } }
GlobalRootSignature root = { \"UAV(u0)\" };
TriangleHitGroup group = { \"\", \"hit\" };
struct Tone { float gain; };
[[vk::binding(3)]] ConstantBuffer<Tone> Tone;
[[vk::ext_builtin_input(15)]] static const float4 fragment;
float gained(uint const steps) { float const gain = Tone.gain; dx::MaybeReorderThread(1, 1); return gain * steps; }
struct Bits { uint low : 4; uint high : 28; };
Colour main(float4 at : SV_Position) : SV_Target
{
    Pair<float> pair = (Pair<float>)0;
    [unroll] for (uint i = 0; i < count; ++i) pair.items[0] += 1.f;
    return tint * twice<float>(pair.first()) * (float)On;
}
",
    );
}

#[test]
fn importing_glsl_brings_its_blocks() {
    assert_eq!(errors("import glsl;\nlayout(binding = 0, std140) uniform Frame { vec4 tint; } frame;"), []);
}

#[test]
fn one_mistake_gives_one_error() {
    let source = "struct S\n{\n    int a;\n    int b;\n};\nint f(S s, int c)\n{\n    int d = max(s.a, c);\n    if (d > 1)\n    {\n        \
                  d++;\n    }\n    return d + s.b;\n}\nint g(S s)\n{\n    return f(s, 1);\n}\n";
    assert_eq!(errors(source), []);
    for (old, new, line) in [
        ("int a;", "int a", 3),
        ("int b;\n};", "int b;\n;", 4),
        ("S s, int c)", "S s int c)", 6),
        ("s.a, c);", "s.a, c;", 8),
        ("s.a, c);", "s.a, c)", 8),
        ("max(s.a", "max(s.", 8),
        ("(d > 1)", "(d > )", 9),
        ("(d > 1)", "(d > 1", 10),
        ("d++;\n    }", "d++;\n    ", 11),
        ("    {\n        d++", "\n        d++", 13),
        ("s.b;\n}", "s.b;\n", 13),
        ("1);\n}", "1);\n", 17),
        ("d + s.b", "d + @s.b", 13),
    ] {
        assert_eq!(errors(&source.replacen(old, new, 1)), [(line, "syntax")], "{new}");
    }
}

#[test]
fn a_missing_semicolon_has_a_fix() {
    let project = Project::new(&[("a.slang", "void f() {\n  int a = 1\n  a++;\n}")]);
    assert_eq!(project.fixed("a.slang", "Add `;`"), "void f() {\n  int a = 1;\n  a++;\n}");
}

#[test]
fn literals_and_places_of_declarations() {
    check(
        "a.slang",
        "
static let fine = 1_000 + 0x_FF + 0x1.0#INF + 0..x;
static let a = 089;
//             ^^^ error: invalid-literal
static let b = 1.5q;
//             ^^^^ error: invalid-literal
static let c = 99999999999999999999;
// error: invalid-literal 64 bits
int f() { return spirv_asm { %one: $$int = OpConstant 1; result: $$int = OpIAdd %one %two }; }
//                                                                                    ^^^ error: undefined-name
struct S { namespace n {} }
//                   ^ error: misplaced-declaration
",
    );
}

#[test]
fn line_ends_do_not_matter() {
    let source = "#define A \\\n 1 // é\nint f()\n{\n    return A + b;\n}";
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(errors(&source.replace('\n', end)), [(5, "undefined-name")]);
    }
}

#[test]
fn deep_nesting_meets_a_limit() {
    with_large_stack(|| {
        let nested = |open: &str, close: &str| format!("{}1{}", open.repeat(3000), close.repeat(3000));
        for source in [
            format!("static int a = {};", nested("(", ")")),
            format!("static int a = {};", nested("- ", "")),
            format!("static int a = {};", nested("1 + ", "")),
            format!("void f() {}", nested("{", "}")),
            format!("{} a;", nested("A<", ">")),
            nested("namespace n {", "}"),
        ] {
            assert_eq!(errors(&source), [(1, "limit-exceeded")], "{}", &source[..30]);
        }
    });
}
