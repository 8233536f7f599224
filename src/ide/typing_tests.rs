//! What people see while a line is unfinished.

use super::completion::complete;
use crate::base::diagnostic::Severity;
use crate::testing::Project;

const C_HEAD: &str = "struct Light {\n    float radius;\n    float range;\n};\nfloat fade(Light light, float level) {\n    float total = level;\n";
const C_TAIL: &str =
    "    float side = total * light.radius;\n    total = side;\n    return total;\n}\nvoid main() {}\n";
const WGSL_HEAD: &str = "struct Light {\n    radius: f32,\n    range: f32,\n}\nfn fade(light: Light, level: f32) -> f32 {\n    var total = level;\n";
const WGSL_TAIL: &str = "    total = total * light.radius;\n    let side = total;\n    return side;\n}\nfn main() {}\n";

fn error_lines(name: &str, text: &str) -> Vec<usize> {
    let project = Project::new(&[(name, text)]);
    let errors = super::diagnostics::check(&project.db, project.file(name))
        .into_iter()
        .filter(|it| it.severity == Severity::Error);
    errors.map(|it| text[..it.place.range.start().into()].matches('\n').count()).collect()
}

fn only_its_line_is_blamed(name: &str, (head, tail): (&str, &str), line: &str) {
    let number = head.matches('\n').count();
    for end in 1..line.len() {
        let text = format!("{head}    {}\n{tail}", &line[..end]);
        let lines = error_lines(name, &text);
        assert!(lines.is_empty() || lines == [number], "{name}: {lines:?} in\n{text}");
    }
}

#[test]
fn an_unfinished_statement_gets_one_error_on_its_line() {
    for name in ["a.slang", "a.hlsl", "a.frag"] {
        let head = format!("{}{C_HEAD}", if name == "a.frag" { "#version 450\n" } else { "" });
        for line in ["float fresh = max(light.range, 1.0);", "if (level > 1.0) { total *= 2.0; }"] {
            only_its_line_is_blamed(name, (&head, C_TAIL), line);
        }
    }
    for line in ["total += max(light.range, 1.0);", "for (var k = 0; k < 4; k++) { total *= 2.0; }"] {
        only_its_line_is_blamed("a.wgsl", (WGSL_HEAD, WGSL_TAIL), line);
    }
}

#[test]
fn an_unfinished_declaration_leaves_the_next_alone() {
    for name in ["a.slang", "a.hlsl"] {
        let tail = "float twice(float x) { return 2 * x; }\nfloat four() { return twice(2); }\n";
        for line in ["float scale(float a,", "static const float gain =", "flo"] {
            assert_eq!(error_lines(name, &format!("struct S {{}};\n{line}\n{tail}")), [1], "{name}: {line}");
        }
    }
}

#[test]
fn the_next_line_keeps_its_own_error() {
    let text = format!("{C_HEAD}    float fresh =\n    total = missing;\n{C_TAIL}");
    assert_eq!(error_lines("a.hlsl", &text), [7]);
    let text = format!("{C_HEAD}    total = max(level,\n    float wrong = missing;\n{C_TAIL}");
    assert_eq!(error_lines("a.hlsl", &text), [6, 7]);
}

#[test]
fn a_long_statement_lacks_its_semicolon_on_its_last_line() {
    let text = format!("{WGSL_HEAD}    let sum = level +\n        level +\n        level\n{WGSL_TAIL}");
    assert_eq!(error_lines("a.wgsl", &text), [8]);
}

#[test]
fn a_statement_may_go_on_without_indentation() {
    let text = format!(
        "{C_HEAD}    float fresh =\n    level;\n    if (fresh > 0)\n    total = max(fresh,\n    level);\n{C_TAIL}"
    );
    assert_eq!(error_lines("a.hlsl", &text), [0; 0]);
    let text = format!(
        "{WGSL_HEAD}    var all: array<f32,\n    2> = array(level,\n    level);\n    for (\n    var k = 0;\n    k < 2;\n    k += 1) {{\n    all[\n    k] = 1;\n    }}\n{WGSL_TAIL}"
    );
    assert_eq!(error_lines("a.wgsl", &text), [0; 0]);
}

fn first_offer(name: &str, text: &str, marked: &str) -> String {
    let project = Project::new(&[(name, text)]);
    complete(&project.db, project.file(name), project.offset(name, marked)).unwrap().items[0].label.to_string()
}

#[test]
fn completion_prefers_the_expected_type() {
    let hlsl = "void take(float3 v) {}\nvoid f(float3 tone, int total) { total += total; take(to); float3 c = to; }";
    assert_eq!(first_offer("a.hlsl", hlsl, "take(to|"), "tone");
    assert_eq!(first_offer("a.hlsl", hlsl, "c = to|"), "tone");
    let wgsl = "fn take(v: vec3f) {}\nfn f(tone: vec3f, total: i32) { _ = total + total; take(to); }";
    assert_eq!(first_offer("a.wgsl", wgsl, "take(to|"), "tone");
}

#[test]
fn completion_then_prefers_what_is_used_nearby() {
    let text = "fn f(x: f32) { _ = smoothstep(0, 1, x); _ = s; }";
    assert_eq!(first_offer("a.wgsl", text, "; _ = s|;"), "smoothstep");
}
