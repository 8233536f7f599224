use crate::base::text::is_typo_of;
use crate::testing::{Project, check};

#[test]
fn every_form_of_include_brings_names_into_scope() {
    for include in [
        "#include \"lib/math.wgsl\"",
        "#include math.wgsl",
        "#import <./lib/math.wgsl>",
        "//!include lib/math",
        "// #include \"lib/math.wgsl\"",
        "{{include \"engine/math.wgsl\"}}",
        "{% include 'engine.math.wgsl' %}",
        "{{> math}}",
        "#import math",
    ] {
        let main = format!("{include}\nfn f() -> u32 {{ return twice(TAU); }}\n// error: type-mismatch\n");
        let math = "#include \"../tau.wgsl\"\nfn twice(x: f32) -> f32 { return x * 2; }";
        let tau = "#include \"lib/math.wgsl\"\nconst TAU = 6.28;";
        Project::new(&[("a.wgsl", &main), ("lib/math.wgsl", math), ("tau.wgsl", tau)]).check("a.wgsl");
    }
}

#[test]
fn only_a_path_that_must_be_a_file_is_an_error() {
    let main = r#"
#include "./gone.wgsl"
// error: unresolved-import
#include "lihgts.wgsl"
// error: unresolved-import did you mean `lights.wgsl`
#include "engineChunk"
// info: set-by-host
// #include "commented_out.wgsl"
"#;
    Project::new(&[("a.wgsl", main), ("lights.wgsl", "")]).check("a.wgsl");
}

#[test]
fn an_included_file_sees_its_includer() {
    let part = "
fn shade() -> u32 { return tint; }
// error: type-mismatch
fn other() -> f32 { return tnit + exposure; }
//                         ^^^^ error: undefined-name did you mean `tint`
//                                ^^^^^^^^ info: set-by-host
";
    Project::new(&[("part.wgsl", part), ("a.wgsl", "#include \"part.wgsl\"\nconst tint = 1f;")]).check("part.wgsl");
}

#[test]
fn files_that_a_host_names_together_are_joined() {
    let main = "@compute @workgroup_size(1) fn main() { let _a: u32 = gain; }\n// error: type-mismatch\n";
    let other = "const gain = 1f; @compute @workgroup_size(1) fn other() {}";
    let host = r#"const S: &str = concat!(include_str!("../b.wgsl"), include_str!("../a.wgsl"));"#;
    Project::new(&[("a.wgsl", main), ("b.wgsl", other), ("src/lib.rs", host)]).check("a.wgsl");
    // Without the host they are two programs, and so are two that declare one name.
    let alone = main.replace("type-mismatch", "undefined-name");
    Project::new(&[("a.wgsl", &alone), ("b.wgsl", other)]).check("a.wgsl");
    Project::new(&[("a.wgsl", &alone), ("b.wgsl", &other.replace("other", "main")), ("src/lib.rs", host)])
        .check("a.wgsl");
}

#[test]
fn a_neighbour_that_is_only_a_guess_gives_no_type() {
    let main = "@compute @workgroup_size(1) fn main() { let _a: u32 = gain; }\n// info: set-by-host `b.wgsl`\n";
    Project::new(&[("a.wgsl", main), ("b.wgsl", "const gain = 1f;")]).check("a.wgsl");
}

#[test]
fn holes_are_unknown_and_the_rest_is_checked() {
    check(
        "a.wgsl",
        "
{# a comment #}
{{ bindings }}
struct Particle {
    age: f32,
    {{ATTRIBUTES}}
}
const COUNT: u32 = {COUNT}u + $extra + ${more};
fn f(p: Particle, v: vec{{ n }}<f32>) -> f32 {
    {% for i in range(3) %}
    let weight_{{ i }} = {{ i + 1 }}.0 * p.speed;
    {% endfor %}
    $$ if mode == 'a'
    let scale = 1f;
    $$ elif mode == 'b'
    let scale = 2f;
    $$ else
    no such mode
    $$ endif
    let sum = {% for i in all %} {% if not loop.first %} + {% endif %} p.age {% endfor %};
    if p.age {{ comparison }} 1 { return scale {{ correction }}; }
    {{#if fades}}
    let fade: bool = p.age;
//                   ^^^^^ error: type-mismatch
    {{/if}}
    let broken = 1 +;
// error: syntax
    return sacle;
//         ^^^^^ error: undefined-name
}
",
    );
}

#[test]
fn blocks_that_open_together_are_no_hole() {
    check("a.wgsl", "fn f() {{ let _a: bool = 1; }}\n// error: type-mismatch\nfn g() {{}}\nfn h() {{ /* a */ }}");
}

#[test]
fn a_struct_with_a_hole_has_no_layout() {
    let project = Project::new(&[("a.wgsl", "struct S {\n a: f32,\n {{MORE}}\n b: f32 }\nstruct T { a: f32 }")]);
    let structs = project.front_end("a.wgsl").structs(&project.db, project.file("a.wgsl"), None, None);
    assert_eq!(structs.iter().map(|it| it.layout.is_ok()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn c_preprocessing() {
    check(
        "a.wgsl",
        "
#pragma once
#if defined(HALF) || \\
    (WIDTH > 2 && !PACKED)
#define T f16
#elif defined FULL
#define T f32
#endif
#define BEFORE <
@group(0) @binding(0)
#ifdef VEC
var<storage> data: array<vec4<T>>;
#else
var<storage> data: array<T>;
#endif
@compute @workgroup_size(WG_SIZE)
//                       ^^^^^^^ info: set-by-host
fn main() {
    #define LOCAL 2
    if 1 BEFORE 2 { return; }
    let _a: bool = 1u;
//                 ^^ error: type-mismatch
}
#if defined(A) &&
// error: invalid-condition
#endif
",
    );
}

#[test]
fn statements_that_go_into_a_body_are_checked_for_syntax() {
    let main = "fn f() {\n#include \"clip.wgsl\"\n}";
    let clip = "if depth < 0 { discard; }\n// info: set-by-host\nlet a = ;\n// error: syntax\n";
    Project::new(&[("a.wgsl", main), ("clip.wgsl", clip)]).check("clip.wgsl");
}

#[test]
fn the_host_may_assign_all_bindings_but_not_some() {
    check("a.wgsl", "var<uniform> a: f32;\n// info: set-by-host\nvar b: sampler;");
    check("a.wgsl", "@group(0) @binding(0) var<uniform> a: f32;\nvar b: sampler;\n// error: missing-attribute");
    check(
        "a.wgsl",
        "uniform gain: f32;\nvar b: sampler;\n// info: set-by-host\nfn f() -> f32 { return uniform.gain; }",
    );
}

#[test]
fn a_template_is_not_formatted() {
    let project = Project::new(&[("a.wgsl", "const a = {{ a }};"), ("b.wgsl", "  #include \"a.wgsl\"\nconst b=a;")]);
    let format = |name| project.front_end(name).format(&project.db, project.file(name), "    ").ok();
    assert_eq!(format("a.wgsl"), None);
    assert_eq!(format("b.wgsl").as_deref(), Some("#include \"a.wgsl\"\nconst b = a;\n"));
}

#[test]
fn a_slip_is_told_from_a_sibling_name() {
    for (name, known) in [("nromal", "normal"), ("postion", "position"), ("lightt", "light"), ("nornal", "normal")] {
        assert!(is_typo_of(name, known), "{name}");
    }
    let siblings = [("t_map", "u_map"), ("src0", "src"), ("lights", "light"), ("rgb2hsl", "rgb2hsv"), ("Ray", "ray")];
    for (name, known) in siblings.into_iter().chain([("pos_yx", "pos_xy"), ("posY", "posX")]) {
        assert!(!is_typo_of(name, known), "{name}");
    }
}

#[test]
fn a_package_imports_itself_by_name() {
    let main = "import my_lib::math::PI;\n@test fn f() { let _a: bool = PI; }\n// error: type-mismatch\n";
    let manifests = [("wesl.toml", "root = \".\""), ("package.json", r#"{"name": "my-lib"}"#)];
    Project::new(&[("a.wesl", main), ("math.wesl", "const PI = 3.14;"), manifests[0], manifests[1]]).check("a.wesl");
}

#[test]
fn ifdef_tests_presence() {
    check("a.wgsl", "#define A false\n#ifdef A\nconst a: bool = 1;\n// error: type-mismatch\n#endif");
}

#[test]
fn capitals_in_braces_and_names_between_percent_signs_are_holes() {
    let template = "
struct Out {
    @builtin(position) position: vec4f,
    %more-members%
}
{FUNCTIONS}
fn f(size: vec2f, a: i32, b: i32) -> f32 {
    {MAIN}
    let rest: f32 = a%b%a;
// error: type-mismatch
    return size.%axis%;
}
";
    check("a.wgsl", template);
}

#[test]
fn a_hosts_own_directive_makes_a_part_and_a_misspelt_one_is_an_error() {
    check(
        "a.wgsl",
        "#storage cells array<f32>\nfn f() { cells[0] = 1; }\n// info: set-by-host\n#if A\n#elseif B\n#endif\n",
    );
    let project = Project::new(&[("a.wgsl", "#imoprt lights\n")]);
    assert_eq!(project.diagnostics("a.wgsl")[0].rule.code, "syntax");
}

#[test]
fn a_name_that_many_files_lack_comes_from_the_host() {
    let user = "@fragment fn main() { _ = resolution; }\n";
    let code_among = |names: &[&str]| {
        let files: Vec<_> = names.iter().map(|name| (*name, user)).collect();
        Project::new(&files).diagnostics("a.wgsl")[0].rule.code
    };
    let others = ["b.wgsl", "c.wgsl", "d.wgsl"].map(|name| (name, "@fragment fn f(@builtin(position) at: vec4f) {}"));
    let project = Project::new(&[&others[..], &[("a.wgsl", "@fragment fn f() { _ = position; }")]].concat());
    assert_eq!(project.diagnostics("a.wgsl")[0].rule.code, "undefined-name");
    assert_eq!(code_among(&["a.wgsl", "b.wgsl"]), "undefined-name");
    assert_eq!(code_among(&["a.wgsl", "b.wgsl", "c.wgsl", "d.wgsl"]), "set-by-host");
}

#[test]
fn a_misspelt_declaration_is_not_excused_by_a_neighbour() {
    let first_code = |more: &str| {
        let main = format!("struct Lightss {{ a: f32 }}\n@fragment fn f() {{ _ = Lights(); {more} }}");
        let project = Project::new(&[("a.wgsl", &main), ("b.wgsl", "struct Lights { a: f32 }")]);
        project.diagnostics("a.wgsl").iter().map(|it| it.rule.code).find(|&code| code != "unused")
    };
    assert_eq!(first_code(""), Some("undefined-name"));
    assert_eq!(first_code("_ = Lightss();"), Some("set-by-host"));
}

#[test]
fn a_mark_that_is_typed_into_a_body_makes_the_file_a_part() {
    let source = "fn f() -> f32 {\n    let a = 1.0;\n    return a * exposure;\n}\n";
    let errors = |project: &Project| {
        let found = project.diagnostics("a.wgsl");
        found.iter().filter(|it| it.rule.code == "undefined-name").count()
    };
    for marked in ["let a = {{ gain }};", "let a = 1.0;\n    MORE_STATEMENTS\n"] {
        let mut project = Project::new(&[("a.wgsl", source)]);
        assert_eq!(errors(&project), 1);
        project.replace("a.wgsl", "let a = 1.0;", marked);
        assert_eq!(errors(&project), 0, "{marked}");
        project.replace("a.wgsl", marked, "let a = 1.0;");
        assert_eq!(errors(&project), 1, "{marked}");
    }
}
