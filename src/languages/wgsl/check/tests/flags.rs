use crate::testing::{Project, check};

#[test]
fn every_branch_is_checked() {
    check(
        "main.wesl",
        "
fn f() -> f32 {
    @if(A) let x = 1.0;
    @else let x = 2.0;
    @if(A) let y = 1u;
    @else let y = 2.0;
    let depends: u32 = y;
    let holds: u32 = x;
//                   ^ error: type-mismatch
    @if(A) return true;
//                ^^^^ error: type-mismatch
    @else return x;
}
",
    );
}

#[test]
fn members_of_any_variant_are_known() {
    check(
        "main.wesl",
        "
struct Light { colour: vec3f, @if(SHADOWS) bias: f32 }
@if(STORAGE) struct Lights { all: array<Light> }
@else struct Lights { all: array<Light, 8>, count: u32 }
@if(STORAGE) @group(0) @binding(0) var<storage> lights: Lights;
@else @group(0) @binding(0) var<uniform> lights: Lights;
fn f() -> f32 {
    let light = &lights.all[lights.count + 100];
    _ = Light(vec3f());
    _ = light.color;
//            ^^^^^ error: unknown-member
    return light.bias;
}
",
    );
}

#[test]
fn variants_that_disagree_get_a_warning_until_their_flags_are_set() {
    let source = "
@if(A) fn take(x: u32) {}
@if(A) fn give() { take(1i); }
//                      ^^ warning: type-mismatch where `A` holds
";
    check("main.wesl", source);
    let source = source.replace("warning: type-mismatch where `A` holds", "error: type-mismatch");
    Project::new(&[("shaderlens.toml", "defines.A = true"), ("main.wesl", &source)]).check("main.wesl");
}

#[test]
fn conditional_uses_prove_nothing_about_the_program() {
    check(
        "main.wesl",
        "
@group(0) @binding(0) var<uniform> a: f32;
@group(0) @binding(0) var<uniform> b: f32;
@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) lane: u32) {
    @if(A) _ = a;
    @else _ = b;
    @if(FRAGMENT) discard;
    @if(B) if lane == 0 { return; }
    workgroupBarrier();
}
",
    );
}

#[test]
fn a_fault_in_an_imported_function_shows_at_the_call() {
    let main = "
import package::edges::slope;
@compute @workgroup_size(1) fn main() {
    _ = slope(1);
//      ^^^^^^^^ error: wrong-stage `dpdx`
}
";
    let edges = "fn slope(x: f32) -> f32 { let own_error: u32 = x; return dpdx(x); }";
    Project::new(&[("main.wesl", main), ("edges.wesl", edges)]).check("main.wesl");
}

#[test]
fn a_cycle_through_two_files_is_reported_in_each() {
    let source = |other, own| {
        format!(
            "import package::{other}::{other}_size;\nconst {own}_size = {other}_size;\n// error: cyclic-declaration"
        )
    };
    let project = Project::new(&[("a.wesl", &source("b", "a")), ("b.wesl", &source("a", "b"))]);
    project.check("a.wesl");
    project.check("b.wesl");
}
