//! The message and the quick fix for each kind of difference.

use super::host_file;
use crate::host::{Diagnostic, Pair};
use crate::testing::Project;

const LIGHT: &str = "struct S { radius: f32, colour: vec3f, id: u32 }";

fn diagnostic(name: &str, host: &str, shader: &str) -> Option<Diagnostic> {
    let project = Project::new(&[(name, host), ("a.wgsl", shader)]);
    let pair = Pair { host: host_file(&project, name), shader: project.file("a.wgsl"), rules: None };
    pair.named(&project.db, "S", "S").ok().unwrap().remove(0).diagnostic
}

fn rust(members: &str, shader: &str) -> Option<String> {
    let host =
        format!("use glam::*; #[repr(C)] struct Inner {{ a: f32, b: Vec2 }} #[repr(C)] struct S {{ {members} }}");
    diagnostic("a.rs", &host, shader).map(|diagnostic| diagnostic.message)
}

/// Applies quick fixes until the structs match.
#[track_caller]
fn mended(name: &str, host: &str, shader: &str) -> String {
    let mut text = host.to_owned();
    for _ in 0..5 {
        let Some(mut diagnostic) = diagnostic(name, &text, shader) else { return text };
        let mut edits = diagnostic.fixes.pop().expect(&diagnostic.message).edits;
        edits.sort_by_key(|(place, _)| place.range.start());
        edits
            .iter()
            .rev()
            .for_each(|(place, new)| text.replace_range(std::ops::Range::<usize>::from(place.range), new));
    }
    panic!("the fixes do not end:\n{text}");
}

#[test]
fn the_first_difference_is_named_with_both_figures() {
    for (members, shader, expected) in [
        (
            "radius: f32, colour: Vec3, id: u32",
            LIGHT,
            "`colour` is at 4 in Rust and at 16 in WGSL: add 12 bytes of padding before it",
        ),
        ("r: f32, rgb: Vec3, n: u32", LIGHT, "`rgb` is at 4 in Rust and at 16 in WGSL, as `colour`: add 12 bytes"),
        ("radius: f32, _pad: [u32; 4], colour: Vec3", LIGHT, "remove 4 bytes of padding before it"),
        (
            "radius: f32, colour: Vec3A, id: u32",
            LIGHT,
            "`id` is at 32 in Rust and at 28 in WGSL: what comes before it is 4 bytes too long",
        ),
        ("colour: Vec3, radius: f32, id: u32", LIGHT, "move it before `colour`"),
        ("a: f32, extra: f32, b: f32", "struct S { a: f32, b: f32 }", "`extra` before it is not in the shader"),
        (
            "a: f32, c: f32",
            "struct S { a: f32, b: f32, c: f32 }",
            "`b` is at 4 in WGSL, but `S` has no such member in Rust",
        ),
        ("a: u32", "struct S { a: f32 }", "`a` is `u32` in Rust and `f32` in WGSL"),
        ("a: bool, _pad: [u8; 3]", "struct S { a: u32 }", "`a` is `bool` in Rust and `u32` in WGSL"),
        ("a: Vec3, _pad: f32", "struct S { a: vec4f }", "`a` has 3 components in Rust and 4 in WGSL"),
        (
            "a: Mat3",
            "struct S { a: mat3x3f }",
            "the columns of `a` are 12 bytes apart in Rust and 16 in WGSL: pad each to 16",
        ),
        (
            "a: [Vec4; 2]",
            "struct S { a: array<vec2f, 2> }",
            "the elements of `a` are 16 bytes apart in Rust and 8 in WGSL",
        ),
        ("a: [Vec4; 2]", "struct S { a: array<vec4f, 3> }", "`a` has 2 elements in Rust and 3 in WGSL"),
        ("a: [Vec3; 0]", "struct S { a: array<vec3f> }", "12 bytes apart in Rust and 16 in WGSL"),
        ("a: Inner", "struct S { a: I } struct I { a: f32, b: vec2f }", "`b` is at 4 in Rust and at 8 in WGSL"),
        (
            "a: Vec3",
            "struct S { a: vec3f }",
            "`S` is 12 bytes in Rust and 16 in WGSL: add 4 bytes of padding at its end",
        ),
        ("a: f32, b: f32", "struct S { a: f32 }", "an array of them falls out of step"),
        ("a: f32, b: Thing", "struct S { a: f32, b: f32 }", "`S` is not compared: the type `Thing` is not known"),
    ] {
        let found = rust(members, shader);
        assert!(found.as_ref().is_some_and(|message| message.contains(expected)), "{members}: {found:?}");
    }
}

#[test]
fn other_spellings_of_the_same_bytes_match() {
    for (members, shader) in [
        ("base_colour: Vec4", "struct S { baseColour: vec4f }"),
        ("r: f32, padding: [u32; 3], rgb: [f32; 3], n: i32", LIGHT),
        ("a: f32, _unused: [u8; 12]", "struct S { a: f32, pad0: f32, pad1: vec2f }"),
        ("a: [f32; 16]", "struct S { a: mat4x4f }"),
        ("a: [f32; 12], b: Mat3A", "struct S { a: mat3x3f, b: mat3x3f }"),
        ("a: [f32; 4]", "struct S { a: vec3f }"),
        ("a: [u8; 4]", "struct S { a: u32 }"),
        ("both: Vec4", "struct S { position: vec3f, radius: f32 }"),
        ("x: f32, y: f32", "struct S { size: vec2f }"),
        ("count: u32", "struct S { count: u32, items: array<f32> }"),
        ("a: f32, _pad: [f32; 63]", "struct S { a: f32 } @group(0) @binding(0) var<uniform> s: S;"),
    ] {
        assert_eq!(rust(members, shader), None, "{members}");
    }
}

#[test]
fn encase_is_compared_by_order_and_type() {
    let message = |members| {
        let host = format!("use bevy::prelude::*; #[derive(ShaderType)] struct S {{ {members} }}");
        diagnostic("a.rs", &host, LIGHT).map(|diagnostic| diagnostic.message)
    };
    assert_eq!(message("radius: f32, colour: Vec3, id: u32"), None);
    assert_eq!(message("radius: f32, colour: Vec3, id: i32").unwrap(), "`id` is `i32` in Rust and `u32` in WGSL");
    assert!(message("radius: f32, id: u32, colour: Vec3").unwrap().ends_with("move it after `colour`"));
}

#[test]
fn quick_fixes_mend_rust() {
    let host = "pub struct S {\n    /// Seen.\n    pub colour: [f32; 3], // linear\n    pub radius: f32,\n    pub id: u32\n}\n";
    let expected = "#[repr(C)]\npub struct S {\n    pub radius: f32,\n    pub _pad0: [u8; 12],\n    /// Seen.\n    \
                    pub colour: [f32; 3], // linear\n    pub id: u32\n}\n";
    assert_eq!(mended("a.rs", host, LIGHT), expected);
    assert_eq!(mended("a.rs", &host.replace('\n', "\r\n"), LIGHT), expected.replace('\n', "\r\n"));
    let short = mended("a.rs", "#[repr(C)] struct S { a: [f32; 3] }", "struct S { a: vec3f }");
    assert_eq!(short, "#[repr(C)] struct S { a: [f32; 3], _pad0: [u8; 4], }");
}

#[test]
fn quick_fixes_mend_c() {
    let host =
        "typedef struct {\n\tfloat radius;\n\tint pad[4];\n\tfloat colour[3];\n\tint pad2;\n\tunsigned id;\n} S;\n";
    let expected =
        "typedef struct {\n\tfloat radius;\n\tunsigned char pad[12];\n\tfloat colour[3];\n\tunsigned id;\n} S;\n";
    assert_eq!(mended("a.c", host, LIGHT), expected);
}

#[test]
fn a_range_of_push_constants_matches_and_so_does_one_of_two_namesakes() {
    let host = "struct A { struct S { double other; }; };\nstruct B { struct S { float radius; int id; }; };";
    let shader = "struct S { [[vk::offset(64)]] float radius; uint id; };\n[[vk::push_constant]] ConstantBuffer<S> s;";
    let project = Project::new(&[("a.cpp", host), ("a.slang", shader)]);
    let pair = Pair { host: host_file(&project, "a.cpp"), shader: project.file("a.slang"), rules: None };
    let verdicts: Vec<_> = pair.namesakes(&project.db).ok().unwrap().iter().map(|one| one.verdict).collect();
    assert_eq!(verdicts, [crate::host::Verdict::Same]);
}

#[test]
fn an_object_that_only_shares_the_name_is_no_error() {
    for members in ["radius: f32, texture: wgpu::Texture", "near: f32, far: f32"] {
        let found = diagnostic("a.rs", &format!("struct S {{ {members} }}"), LIGHT).unwrap();
        assert!(found.rule.code == "host-unknown" && found.message.contains("repr(C)"), "{found:?}");
    }
}
