//! After an edit, little is done again, and the results are those of a fresh check.

use crate::testing::{Project, seeded_edits};

const NAME: &str = "a.frag";
const HEADER: &str = "common.glsl";

/// The queries of the front end that an edit runs, and how many diagnostics it leaves.
fn work(project: &mut Project, old: &str, new: &str) -> (Vec<String>, usize) {
    project.executions();
    project.replace(NAME, old, new);
    let count = project.diagnostics(NAME).len();
    let mut ran = project.executions();
    ran.retain(|query| ["fresh_unit", "check_body"].contains(&query.as_str()));
    (ran, count)
}

#[test]
fn an_edit_rechecks_only_the_bodies_that_can_see_it() {
    let part = |n: usize| {
        format!(
            "struct Light{n} {{ float radius{n}; }};
            layout(std140) uniform Params{n} {{ float gain{n}; Light{n} light; }} params{n};
            float plain{n}() {{ return {n}.5 + uv.x; }}
            float lit{n}() {{ return params{n}.gain{n} * params{n}.light.radius{n}; }}\n"
        )
    };
    let text = format!("#version 450\nlayout(location = 0) in vec2 uv;\n{}", (0..20).map(part).collect::<String>());
    let mut project = Project::new(&[(NAME, &text)]);
    project.check(NAME);
    let one_body = vec!["check_body".to_owned()];
    assert_eq!(work(&mut project, "7.5", "7.25"), (one_body.clone(), 0));
    assert_eq!(work(&mut project, "float gain7;", "float grain7;"), (one_body.clone(), 1));
    assert_eq!(work(&mut project, "float grain7;", "float gain7, more;"), (one_body.clone(), 0));
    assert_eq!(work(&mut project, "float radius3;", "int radius3;"), (one_body.clone(), 0));
    assert_eq!(work(&mut project, "plain4()", "plain4(int unused)"), (one_body, 0));
    let (ran, count) = work(&mut project, "struct Light9", "void added() {}\nstruct Light9");
    assert_eq!((ran.join(" ").as_str(), count), ("fresh_unit check_body", 0));
}

const COMMON: &str = "#ifndef COMMON
#define COMMON
#define FIELD(name) float name;
const int COUNT = 2;
struct Light { vec3 position; FIELD(radius) };
#endif
";

const DECLARATIONS: &str = "#include \"common.glsl\"
#include \"common.glsl\"
precision highp float;
layout(std140) uniform;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int kind;
const int TWICE = COUNT * 2;
struct Pair { Light first; float weights[TWICE]; };
layout(binding = 0) uniform Scene { Pair pair; float gain; } scene;
uniform Loose {
    float bias;
#ifdef COMMON
    float scale;
#endif
};
Light pick(Pair from);
float fade(float distance) { return distance * bias; }
float fade(int steps) { return fade(float(steps)) * scale; }
float shine() { return pick(scene.pair).radius + scene.pair.weights[3]; }
Light pick(Pair from) { return from.first; }
const Light SUN = Light(vec3(1.0), 2.0);
float sun() { return SUN.radius + hosted; }
void main() { float total = fade(kind) + shine() * scene.gain + uv.x; }
";

const WORDS: &[&str] = &[
    "float", "int", "vec3", "bool", "Light", "Pair", "COUNT", "TWICE", "gain", "bias", "radius", "fade", "pick",
    "shine", "scene", "hosted", "hostel", "uv", "set", "0", "1", "2", "std430", "uniform", "in", "FIELD", "__LINE__",
    "$name", "",
];
const INSERTS: &[&str] = &[
    " float bias;",
    " float hostel;",
    " int gain;",
    " float fade(uint steps);",
    "\nfloat fade(float distance) { return shine(); }",
    "\nlayout(location = 1) in vec2 more;",
    "\nlayout(row_major) uniform;",
    "\n#define radius range\n",
    " FIELD(",
    " FIELD(extra)",
    ")",
    "}",
    " /*",
    "\n",
];

#[test]
fn edits_give_what_a_fresh_check_gives() {
    let texts = ["#version 450", "#version 310 es", ""].map(|version| format!("{version}\n{DECLARATIONS}"));
    let projects = texts.each_ref().map(|text| [(NAME, text.as_str()), (HEADER, COMMON)]);
    seeded_edits::give_what_a_fresh_check_gives(&projects, WORDS, INSERTS);
}
