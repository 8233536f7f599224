use crate::base::text::TextRange;
use crate::testing::Project;

const SOURCE: &str = "
struct Light { colour: vec3f, radius: f32 }
struct Camera { eye: vec3f }
@group(0) @binding(0) var<uniform> light: Light;
var<private> seed: f32;
fn falloff(range: f32) -> f32 { return 1.0 - range; }
fn distance_to(camera: Camera) -> f32 { return length(camera.eye); }
@fragment fn main(@location(0) x: f32) {
    if falloff(light.radius) > 0 { _ = dpdx(x); }
}
";

/// The queries that one edit makes run again, and the codes of the diagnostics after it.
fn after(old: &str, new: &str) -> (Vec<String>, Vec<&'static str>) {
    let mut project = Project::new(&[("main.wgsl", SOURCE)]);
    let ask = |project: &Project| {
        project.front_end("main.wgsl").structs(&project.db, project.file("main.wgsl"), None, None);
        let found = project.diagnostics("main.wgsl");
        (project.executions(), found.iter().map(|it| it.rule.code).filter(|&code| code != "unused").collect())
    };
    ask(&project);
    project.replace("main.wgsl", old, new);
    ask(&project)
}

fn count(executions: &[String], query: &str) -> usize {
    executions.iter().filter(|name| *name == query).count()
}

#[test]
fn typing_in_a_body_checks_only_that_body() {
    let (mut ran, codes) = after("1.0 - range", "saturate(1.0 - range * range)");
    ran.sort();
    assert_eq!(ran, ["analysis", "checked", "lowered_body"]);
    assert_eq!(codes, [""; 0]);
}

#[test]
fn a_changed_summary_reaches_the_callers_without_checking_them_again() {
    let (ran, codes) = after("1.0 - range", "seed - range");
    assert_eq!(
        ["checked", "analysis", "program", "usable_head", "wgsl_layout"].map(|it| count(&ran, it)),
        [1, 2, 1, 0, 0]
    );
    assert_eq!(codes, ["derivative-uniformity"]);
}

#[test]
fn a_changed_struct_reaches_only_its_users() {
    let (ran, codes) = after("eye: vec3f", "eyes: vec3f");
    assert_eq!(["checked", "wgsl_layout"].map(|it| count(&ran, it)), [1, 1]);
    assert_eq!(codes, ["unknown-member"]);
}

#[test]
fn reformatting_a_struct_reaches_no_body_and_no_layout() {
    let (ran, _) = after("colour: vec3f,", "colour:   vec3f,\n");
    assert_eq!(["checked", "wgsl_layout"].map(|it| count(&ran, it)), [0, 0]);
}

#[test]
fn a_renamed_member_leaves_the_rules_on_whole_programs_alone() {
    let (ran, codes) = after("colour: vec3f", "color: vec3f");
    assert_eq!(["heads", "program", "checked"].map(|it| count(&ran, it)), [0, 0, 1]);
    assert_eq!(codes, [""; 0]);
}

/// Each edit is a way in which one declaration or body can bear on another.
#[test]
fn any_run_of_edits_gives_what_a_fresh_check_gives() {
    let edits = [
        ("1.0 - range", "1.0 - rnage"),
        ("1.0 - range", "seed - range"),
        ("1.0 - range", "fwidth(range)"),
        ("1.0 - range", "4.0 - 3.0"),
        ("1.0 - range", "falloff(range * 2)"),
        ("return length(", "let spare = 1; return length("),
        ("camera.eye);", "camera.eye + ;"),
        ("light.radius", "x + 2"),
        ("light.radius", "distance_to(Camera())"),
        ("dpdx(x);", "dpdx(x); workgroupBarrier();"),
        ("radius: f32", "radius: u32"),
        ("eye: vec3f", "eye: Light"),
        ("colour: vec3f", "colour: vec3<bool>"),
        ("var<private> seed", "var<workgroup> seed"),
        ("fn distance_to", "fn   distance_to"),
        ("range: f32", "range: i32"),
        ("@fragment", "@vertex"),
    ];
    let outcome = |project: &Project| -> Vec<(TextRange, String, Vec<TextRange>)> {
        let found = project.diagnostics("main.wgsl").into_iter();
        found
            .map(|it| (it.place.range, it.message, it.related.iter().map(|(place, _)| place.range).collect()))
            .collect()
    };
    let mut project = Project::new(&[("main.wgsl", SOURCE)]);
    let mut type_over = |old: &str, new: &str| {
        project.replace("main.wgsl", old, new);
        let text = project.file("main.wgsl").text(&project.db).to_owned();
        assert_eq!(outcome(&project), outcome(&Project::new(&[("main.wgsl", &text)])), "{text}");
    };
    for (old, new) in edits {
        type_over(old, new);
        for (other, its_new) in edits.into_iter().filter(|&(other, _)| other != old) {
            type_over(other, its_new);
            type_over(its_new, other);
        }
        type_over(new, old);
    }
}
