use super::errors;
use crate::testing::Project;

/// The fix turns `source`, with its one error, into a valid file that holds `expected`.
#[track_caller]
fn mends(source: &str, title: &str, expected: &str) {
    assert_eq!(errors(source).len(), 1);
    let fixed = Project::new(&[("main.wgsl", source)]).fixed("main.wgsl", title);
    assert!(fixed.contains(expected), "{fixed}");
    assert_eq!(errors(&fixed), [""; 0], "{fixed}");
}

#[test]
fn spelling() {
    mends("fn f(radius: f32) -> f32 { return raduis; }", "Change to", "return radius;");
    mends("const a = normalise(vec2(1.0));", "Change to", "normalize(");
    mends("@fragment fn f(@builtin(positoin) p: vec4f) {}", "Change to", "@builtin(position)");
}

#[test]
fn missing_enable() {
    mends("alias Half = f16;", "Add `enable", "enable f16;\nalias");
}

#[test]
fn conversions() {
    mends("fn f(n: u32) -> f32 { return n + 1; }", "Convert", "return f32(n + 1);");
    mends("fn f(n: u32, v: vec2f) { _ = n * v; }", "Convert", "f32(n) * v");
    mends("fn f(n: i32) { _ = 1u << n; }", "Convert", "1u << u32(n)");
    mends("fn f(n: u32, x: f32) { _ = max(x, n); }", "Convert", "max(x, f32(n))");
    mends("fn f(n: vec2u) { _ = vec3f(n, 1); }", "Convert", "vec3f(vec2<f32>(n), 1)");
}

#[test]
fn let_to_var() {
    mends("fn f() { let v = vec2f(); v.x = 1; }", "Change `let`", "var v =");
}

#[test]
fn flat_interpolation() {
    mends("@fragment fn f(@location(0) id: u32) {}", "Add `@interpolate", "@location(0) @interpolate(flat) id");
    mends("struct In { @location(0) id: u32 } @fragment fn f(in: In) {}", "Add `@interpolate", "@interpolate(flat) id");
}

#[test]
fn uniform_layout() {
    let buffer = "@group(0) @binding(0) var<uniform> u: U;";
    mends(
        &format!("struct A {{ x: f32 }} struct U {{ y: f32, @align(4) a: A }} {buffer}"),
        "Add `@align",
        "y: f32, @align(16) a",
    );
    mends(
        &format!("struct A {{ x: f32, y: f32 }} struct U {{ a: array<A, 2> }} {buffer}"),
        "Add `@size",
        "@size(12) y",
    );
}
