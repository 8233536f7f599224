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
fn hlsl_as_slangc_takes_it() {
    let source = "
#if __HLSL_VERSION != 2018 || !__HLSL__ || __SLANG__
#error not slangc
#endif
[[vk::binding(0)]] cbuffer Frame : register(b0, space1) { float4 tint : packoffset(c0); };
typedef struct { float x; } Wrapped;
struct Bits { uint low : 4; uint high : 28; };
int last() { for (int i = 0; i < 2; ++i) {} return i; }
";
    crate::testing::Project::new(&[("shaderlens.toml", "compiler = \"slangc\""), ("a.hlsl", source)]).check("a.hlsl");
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
