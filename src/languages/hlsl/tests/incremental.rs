//! After an edit, little is done again, and the results are those of a fresh check.

use crate::testing::{Project, seeded_edits};

const NAME: &str = "main.hlsl";

/// The queries of the front end that an edit runs, and how many diagnostics it leaves.
fn work(project: &mut Project, old: &str, new: &str) -> (String, usize) {
    project.executions();
    project.replace(NAME, old, new);
    let count = project.diagnostics(NAME).len();
    let mut ran = project.executions();
    ran.retain(|query| ["fresh_unit", "check_declarations", "check_body", "declared"].contains(&query.as_str()));
    (ran.join(" "), count)
}

#[test]
fn an_edit_rechecks_only_the_bodies_that_can_see_it() {
    let part = |n: usize| {
        format!(
            "struct Light{n} {{ float radius{n}; float twice() {{ return 2; }} }};
            struct Params{n} {{ float gain{n}; Light{n} light; }};
            ConstantBuffer<Params{n}> params{n};
            cbuffer Frame{n} : register(b{n}) {{ float time{n}; }}
            float plain{n}() {{ return {n}.5; }}
            float lit{n}() {{ return params{n}.gain{n} * params{n}.light.radius{n}; }}\n"
        )
    };
    let calls: String = (0..20).map(|n| format!("plain{n}() + lit{n}() + ")).collect();
    let main = format!("[shader(\"pixel\")] float4 main() : SV_Target {{ return {calls}0; }}");
    let mut project = Project::new(&[(NAME, &((0..20).map(part).collect::<String>() + &main))]);
    project.check(NAME);
    assert_eq!(work(&mut project, "7.5", "7.25"), ("check_body".into(), 0));
    assert_eq!(work(&mut project, "float gain7;", "float grain7;"), ("check_body".into(), 1));
    assert_eq!(work(&mut project, "float grain7;", "float gain7, more;"), ("check_body".into(), 0));
    assert_eq!(work(&mut project, "float gain7, more;", "float gain7; flo"), ("check_body".into(), 1));
    assert_eq!(work(&mut project, "float gain7; flo", "float gain7;"), ("check_body".into(), 0));
    assert_eq!(work(&mut project, "float radius3;", "int first, radius3;"), ("check_body check_body".into(), 0));
    assert_eq!(work(&mut project, "float time5;", "float time5, delta;"), (String::new(), 0));
    assert_eq!(work(&mut project, "params9;", "renamed;"), ("fresh_unit check_body".into(), 2));
}

const COMMON: &str = "#pragma once
#define FIELD(name) float name;
static const int COUNT = 2;
struct Light { float3 position; FIELD(radius) float fade(float by); float twice() { return radius * 2; } };
template <typename T> float reach(T light) { return light.radius + light.twice(); }
";

const DECLARATIONS: &str = "#include \"common.hlsli\"
static const int TWICE = COUNT * 2;
struct Pair { Light first; float weights[TWICE]; enum Kind { Near, Far }; };
struct Pixel { float4 at : SV_Position; float2 uv : UV; };
cbuffer Scene : register(b0) { Pair pair; float gain; }
Texture2D map : register(t0);
Texture2D spare : register(t1);
namespace tools { struct Box { float side; }; float edge(Box box) { return box.side; } }
float Light::fade(float by) { return radius / by; }
Light pick(Pair from);
float shine() { return reach(pick(pair)) + pair.weights[3] + pair.first.fade(gain); }
Light pick(Pair from) { return from.first; }
namespace tools { float boxed() { Box box = { 1 }; return edge(box); } }
[shader(\"vertex\")] Pixel place(float4 at : AT) { Pixel pixel = { at, tools::boxed(), Pair::Far }; return pixel; }
[shader(\"pixel\")] float4 paint(Pixel pixel) : SV_Target { return map[pixel.uv] * spare[pixel.uv] * shine(); }
";

const WORDS: &[&str] = &[
    "float",
    "int",
    "float3",
    "Light",
    "Pair",
    "Box",
    "COUNT",
    "TWICE",
    "gain",
    "radius",
    "side",
    "fade",
    "pick",
    "shine",
    "twice",
    "t0",
    "b1",
    "0",
    "1",
    "UV",
    "SV_Target",
    "static",
    "FIELD",
    "Texture2D",
    "__LINE__",
    "",
];
const INSERTS: &[&str] = &[
    " float gain;",
    " float radius;",
    " int more : UV;",
    " struct Box { int side; };",
    " typedef int side;",
    " flo",
    " float shine(int by) { return ddx(by); }",
    " using namespace tools;",
    "\n#define radius range\n",
    " FIELD(",
    " FIELD(extra)",
    " (",
    "}",
    " /*",
    " discard;",
    "\n",
];

#[test]
fn edits_give_what_a_fresh_check_gives() {
    let texts = ["", "#include \"Packages/absent.hlsl\"\n"].map(|start| format!("{start}{DECLARATIONS}"));
    let projects = texts.each_ref().map(|text| [(NAME, text.as_str()), ("common.hlsli", COMMON)]);
    seeded_edits::give_what_a_fresh_check_gives(&projects, WORDS, INSERTS);
}
