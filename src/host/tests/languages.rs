//! Structs that need a Rust project's other files, C#, typed-array views, and vertex structs.

use super::host_file;
use crate::host::{Pair, Verdict};
use crate::testing::Project;

const LIGHT: &str = "struct S { colour: vec4f, id: u32 } @group(0) @binding(0) var<storage> all: array<S>;";

/// The host is the first file.
#[track_caller]
fn verdict(files: &[(&str, &str)], shader: &str) -> Verdict {
    let project = Project::new(&[files, &[("a.wgsl", shader)]].concat());
    let pair = Pair { host: host_file(&project, files[0].0), shader: project.file("a.wgsl"), rules: None };
    let found = pair.named(&project.db, "S", "S").ok().unwrap();
    assert_eq!(found.len(), 1);
    found[0].verdict
}

#[test]
fn rust_paths_lead_through_modules_and_workspace_crates() {
    for (import, expected) in [
        ("use crate::colours::Colour;", Verdict::Same),
        ("use super::super::prelude::*;", Verdict::Same),
        ("use crate::moved::Short as Colour;", Verdict::Different),
        ("use shared_types::Colour;", Verdict::Different),
        ("use crate::hidden::*; use elsewhere::*;", Verdict::Unknown),
        ("use crate::circle::*;", Verdict::Unknown),
        ("use crate::broken::Colour;", Verdict::Unknown),
    ] {
        let host = format!("{import} #[repr(C)] struct S {{ colour: Colour, id: u32, _pad: [u32; 3] }}");
        let root =
            "mod gpu; mod colours; mod prelude; mod hidden; mod circle; mod broken; #[path = \"x/y.rs\"] mod moved;";
        let files = [
            ("app/src/gpu/light.rs", host.as_str()),
            ("app/src/gpu.rs", "mod light;"),
            ("app/src/main.rs", root),
            ("app/src/colours/mod.rs", "const N: usize = 4; #[repr(C)] pub struct Colour([f32; N]);"),
            ("app/src/prelude.rs", "pub use crate::colours::*;"),
            ("app/src/hidden.rs", "type Colour = [f32; 4];"),
            ("app/src/circle.rs", "pub use crate::circle::*;"),
            ("app/src/broken.rs", "pub type Colour = [f32; 4"),
            ("app/src/x/y.rs", "pub type Short = [f32; 3];"),
            ("app/Cargo.toml", "[dependencies]\nshared-types.workspace = true"),
            ("Cargo.toml", "[workspace.dependencies]\nshared-types = { path = 'shared' }"),
            ("shared/Cargo.toml", "[package]\nname = 'shared-types'"),
            ("shared/src/lib.rs", "pub type Colour = glam::Vec3;"),
        ];
        assert_eq!(verdict(&files, LIGHT), expected, "{import}");
    }
}

#[test]
fn only_the_uniforms_of_the_same_binding_count() {
    let host = "use bevy::prelude::*; #[derive(AsBindGroup)]
        struct S { #[uniform(0)] colour: Vec4, #[uniform(1)] other: Vec2, #[uniform(0)] id: u32 }";
    assert_eq!(verdict(&[("a.rs", host)], LIGHT), Verdict::Same);
    assert_eq!(verdict(&[("a.rs", host)], &LIGHT.replace("binding(0)", "binding(1)")), Verdict::Different);
}

#[test]
fn c_sharp_structs_follow_their_attributes() {
    const SIZED: &str = "[StructLayout(LayoutKind.Sequential, Size = 32)]";
    for (before, members, expected) in [
        (SIZED, "Vector4 colour; uint id; static int count; const int N = 1; int Twice => 2;", Verdict::Same),
        (SIZED, "public Color colour { get; set; } Kind id;", Verdict::Same),
        ("unsafe", "float4 colour; uint id; const int N = 1 + 2; fixed uint _pad[N];", Verdict::Same),
        ("", "Vector4 colour; uint id;", Verdict::Different),
        (SIZED, "Color32 colour; uint id;", Verdict::Different),
        (SIZED, "Vector4 colour; byte _pad; ulong id;", Verdict::Different),
        (
            "[StructLayout(LayoutKind.Explicit, Size = 32)]",
            "[FieldOffset(16)] uint id; [FieldOffset(0)] Vector4 colour;",
            Verdict::Same,
        ),
        (SIZED, "Vector4 colour; bool id;", Verdict::Unknown),
        (SIZED, "Other.Kind colour; uint id;", Verdict::Unknown),
        (SIZED, "Vector4 colour;\n#if WIDE\nuint more;\n#endif\nuint id;", Verdict::Unknown),
        (SIZED, "Vector4 colour uint id;", Verdict::Unknown),
        ("#if A\nenum E : byte {}\n#else\nenum E {}\n#endif\n", "Vector4 colour; E id;", Verdict::Unknown),
        ("partial", "Vector4 colour;", Verdict::Unknown),
        ("[StructLayout(LayoutKind.Auto)]", "Vector4 colour;", Verdict::Unknown),
        ("", "S colour;", Verdict::Unknown),
    ] {
        let host =
            format!("using UnityEngine; using Unity.Mathematics; enum Kind {{ A }}\n{before} struct S {{ {members} }}");
        assert_eq!(verdict(&[("a.cs", &host)], LIGHT), expected, "{host}");
    }
}

#[test]
fn typed_array_views_are_a_struct() {
    let shader = "struct Inner { a: f32, b: u32 } struct S { scale: f32, all: array<Inner, 2> }";
    let inner = |at| format!("{{ a: new Float32Array(bytes, {at}, 1), b: new Uint32Array(bytes, {at} + 4, 1) }}");
    for (second, size, expected) in [
        ("12", "20", Verdict::Same),
        ("16", "24", Verdict::Different),
        ("at()", "20", Verdict::Unknown),
        ("12", "n", Verdict::Unknown),
    ] {
        let views = format!("scale: new Float32Array(bytes, 0, 1), all: [{}, {}]", inner("4"), inner(second));
        let host = format!("const bytes = new ArrayBuffer({size}); const sViews = {{ {views} }};");
        assert_eq!(verdict(&[("a.ts", &host)], shader), expected, "{host}");
    }
}

#[test]
fn a_vertex_struct_follows_its_attribute_list() {
    let shader = "struct S { @builtin(vertex_index) n: u32, @location(0) at: vec3f, @location(1) colour: vec4f }
        @vertex fn main(s: S) -> @builtin(position) vec4f { return s.colour; }";
    for (members, attributes, expected) in [
        ("at: [f32; 3], colour: [u8; 4]", "0 => Float32x3, 1 => Unorm8x4", Verdict::Same),
        ("at: [f32; 3], colour: u32", "0 => Float32x3, 1 => Unorm8x4", Verdict::Same),
        ("at: [f32; 3], colour: [u8; 4]", "0 => Float32x3, 1 => Float32x4", Verdict::Different),
        ("at: [f32; 3], colour: [u8; 4]", "0 => Float32x3, 1 => Uint8x4", Verdict::Different),
        ("at: [f32; 4], colour: [f32; 4]", "0 => Float32x3, 1 => Float32x4", Verdict::Different),
        ("at: [f32; 3]", "0 => Float32x3", Verdict::Different),
        ("at: [f32; 3]", "at() => Float32x3", Verdict::Unknown),
    ] {
        let layout = format!("array_stride: size_of::<S>(), attributes: &vertex_attr_array![{attributes}]");
        let host = format!("#[repr(C)] struct S {{ {members} }} const L: T = VertexBufferLayout {{ {layout} }};");
        assert_eq!(verdict(&[("a.rs", &host)], shader), expected, "{host}");
    }
    for (offset, expected) in [("offsetof(S, colour)", Verdict::Same), ("12", Verdict::Different)] {
        let host = format!(
            "struct S {{ float at[4]; float colour[4]; }};
            VkVertexInputAttributeDescription list[] = {{
                {{ 0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(S, at) }}, {{ 1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, {offset} }} }};"
        );
        assert_eq!(verdict(&[("a.cpp", &host)], shader), expected, "{host}");
    }
}

#[test]
fn a_struct_after_an_empty_base_is_first_unless_it_may_start_with_that_base() {
    for (base, expected) in [("", Verdict::Same), (": Tag", Verdict::Unknown)] {
        let host = format!(
            "struct Tag {{}}; struct C {base} {{ float c[4]; }}; struct S : Tag {{ C colour; int id, pad[3]; }};"
        );
        assert_eq!(verdict(&[("a.cpp", &host)], LIGHT), expected);
    }
}

#[test]
fn compile_commands_give_macros_and_include_paths() {
    let host = "#include \"colour.h\"\nstruct S { Colour colour; int id, pad[3]; };";
    let header = ("include/colour.h", "#ifdef WIDE\ntypedef float Colour[4];\n#else\ntypedef float Colour[3];\n#endif");
    let command = |file: &str, flags: &str| {
        format!(r#"{{"directory": ".", "file": "../{file}", "command": "c++ -I ../include {flags}"}}"#)
    };
    for (name, other, expected) in
        [("a.cpp", "", Verdict::Same), ("a.h", "-DWIDE", Verdict::Same), ("a.h", "-DWIDE -UWIDE", Verdict::Unknown)]
    {
        let commands = format!("[{}, {}]", command("a.cpp", "-DWIDE"), command("b.cpp", other));
        assert_eq!(verdict(&[(name, host), header, ("build/compile_commands.json", &commands)], LIGHT), expected);
    }
}

#[test]
fn an_array_of_one_may_stand_for_more() {
    let host = [("a.c", "struct S { int counts[6]; };")];
    assert_eq!(verdict(&host, "struct S { counts: array<u32, 1> }"), Verdict::Unknown);
    assert_eq!(verdict(&host, "struct S { counts: array<u32, 2> }"), Verdict::Different);
}
