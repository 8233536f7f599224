//! What the readers make of structs that people write, held against the compilers.

use std::sync::Arc;

use super::{compile, host_file};
use crate::host::declarations::declarations;
use crate::host::model::Record;
use crate::testing::{Project, with_large_stack};

fn last_record(project: &Project, name: &str) -> Arc<Record> {
    declarations(&project.db, host_file(project, name)).records.last().unwrap().clone()
}

/// Has the compiler assert our size and offsets for each of the structs at `paths`.
#[track_caller]
fn agrees_with_compiler(name: &str, source: &str, paths: &[&str]) {
    let project = Project::new(&[(name, source), ("sizes.h", "#pragma once\n#define FROM_HEADER 3\n")]);
    let records = &declarations(&project.db, host_file(&project, name)).records;
    let mut checked = source.to_owned();
    for path in paths {
        let is_meant = |record: &&Arc<Record>| record.names.iter().any(|name| path.rsplit("::").next() == Some(name));
        let record = records.iter().find(is_meant).unwrap_or_else(|| panic!("no `{path}`"));
        let (size, align) = record.extent.clone().unwrap();
        let offsets = record.members.iter().filter(|member| member.name != "(anonymous)");
        let offsets = offsets.map(|member| (&member.name, member.placed.as_ref().unwrap().0));
        if name.ends_with(".rs") {
            checked +=
                &format!("const _: () = assert!(size_of::<{path}>() == {size} && align_of::<{path}>() == {align});\n");
            checked.extend(offsets.map(|(member, at)| {
                format!("const _: () = assert!(std::mem::offset_of!({path}, {member}) == {at});\n")
            }));
        } else {
            checked += &format!("static_assert(sizeof({path}) == {size} && alignof({path}) == {align});\n");
            checked.extend(offsets.map(|(member, at)| format!("static_assert(offsetof({path}, {member}) == {at});\n")));
        }
    }
    project.write(name, checked.as_bytes());
    compile(&project, name);
}

/// The offsets of the last struct's members and then its size, or why that is unknown.
fn figures(name: &str, source: &str) -> Result<Vec<u64>, String> {
    let configuration = "[host.types]\nColour = { size = 16, align = 8 }";
    let record = last_record(&Project::new(&[(name, source), ("shaderlens.toml", configuration)]), name);
    let (size, _) = record.extent.as_ref().map_err(|unknown| unknown.reason.clone())?;
    Ok(record.members.iter().map(|member| member.placed.as_ref().unwrap().0).chain([*size]).collect())
}

#[test]
fn rust_layouts_agree_with_rustc() {
    let source = "#![allow(dead_code)]
        const LIGHTS: u32 = 1 << 2;
        mod sizes { pub const WIDE: usize = super::LIGHTS as usize * 2 - 1; }
        use sizes::WIDE as COUNT;
        type Row = [f32; 3];
        #[repr(u16)] enum Kind { A, B }
        #[repr(transparent)] struct Id(u64);
        #[repr(C, align(32))] struct Aligned { a: u8, b: Row }
        #[repr(C, packed)] struct Packed { a: u8, b: f64, c: u16 }
        #[repr(C)] #[repr(packed(2))] struct Two { a: u8, b: u32, c: bool }
        mod inner { use super::*; #[repr(C)] pub(super) struct Nested { pub a: Kind, pub b: [Row; COUNT], pub c: Id } }
        #[repr(C)] struct All {
            a: u8, b: Packed, c: Aligned, d: [Two; Self::N], e: inner::Nested, f: [u8; size_of::<Two>() + 1],
            g: std::marker::PhantomData<f64>, h: char,
        }
        impl All { const N: usize = 3; }
    ";
    agrees_with_compiler("a.rs", source, &["Aligned", "Packed", "Two", "inner::Nested", "All"]);
}

#[test]
fn cpp_layouts_agree_with_the_compiler() {
    let source = r#"
        #ifndef GUARD
        #define GUARD
        #include <array>
        #include <cstddef>
        #include <cstdint>
        #include "sizes.h"
        #define TWO 1 + 1 // not bracketed
        #define real float
        constexpr int kLights = 0x2u << 1, kOther = 010;
        enum { First, Second, Count };
        enum class Kind : uint8_t { A, B, Total };
        typedef float Row[3];
        using Grid = short[2][3];
        typedef struct { char a; double b; } Plain;
        struct alignas(32) Aligned { char a; alignas(16) float b, c; alignas(double) char d; };
        #pragma pack(push, 2)
        struct Two { char a; double b; char c; };
        #pragma pack(pop)
        struct __attribute__((packed)) Packed { char a; int b; int c __attribute__((aligned(8))); };
        struct After { char a; long long b; } __attribute__((aligned(64)));
        struct Base { float x, y; };
        namespace gpu {
        class Derived : public Base {
        public:
            static const int N = 5;
            static float shared;
            Derived() = default;
            ~Derived() {}
            float length() const { return x; }
            float* address();
            void (*callback)(int);
            unsigned short values[N]{};
            struct Part { bool on = true; int32_t id; } parts[TWO * 3];
        };
        }
        struct All {
            char a[FROM_HEADER]; Kind b; Row c[kLights]; Grid d; Plain e; Two f; real g[Count]; const char *h, i;
            std::array<Packed, kOther> j;
            union { float k; double l[2]; };
            struct { char m; int n; };
        #if 0
            double gone;
        #elif TWO == 2
            char o[sizeof(Two)];
        #else
            double also_gone;
        #endif
            gpu::Derived::Part p; unsigned q; signed char r[(int)Kind::Total];
        };
        #endif
    "#;
    agrees_with_compiler("a.cpp", source, &["Plain", "Aligned", "Two", "Packed", "After", "gpu::Derived", "All"]);
}

#[test]
fn library_types_have_their_own_sizes() {
    let rust =
        |imports: &str, ty: &str| figures("a.rs", &format!("{imports} #[repr(C)] struct S {{ a: u8, b: {ty} }}"));
    for (imports, ty, expected) in [
        ("", "glam::Vec3", [0, 4, 16]),
        ("use glam::Vec3A;", "Vec3A", [0, 16, 32]),
        ("use glam::*;", "Mat3", [0, 4, 40]),
        ("use bevy::prelude::*;", "Mat3A", [0, 16, 64]),
        ("use glam::{self, UVec4 as U};", "U", [0, 4, 20]),
        ("use nalgebra as na;", "na::Matrix3x4<f32>", [0, 4, 52]),
        ("", "nalgebra::SVector<f64, 3>", [0, 8, 32]),
        ("use cgmath::Matrix4;", "Matrix4<f32>", [0, 4, 68]),
        ("use half::f16;", "[f16; 3]", [0, 2, 8]),
        ("", "palette::Colour", [0, 8, 24]),
    ] {
        assert_eq!(rust(imports, ty), Ok(expected.into()), "{ty}");
    }
    let cpp = |before: &str, ty: &str| figures("a.cpp", &format!("{before}\nstruct S {{ char a; {ty} b; }};"));
    for (before, ty, expected) in [
        ("", "glm::vec3", [0, 4, 16]),
        ("using namespace glm;", "mat4x3", [0, 4, 52]),
        ("using glm::u16vec2;", "u16vec2", [0, 2, 6]),
        ("#define GLM_FORCE_INTRINSICS\n#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES", "glm::mat3", [0, 16, 64]),
        ("", "glm::vec<3, double>", [0, 8, 32]),
        ("", "DirectX::XMFLOAT4X3", [0, 4, 52]),
        ("", "XMFLOAT3A", [0, 16, 32]),
        ("", "XMMATRIX", [0, 16, 80]),
        ("", "__declspec(align(16)) float", [0, 16, 32]),
        ("", "art::Colour", [0, 8, 24]),
    ] {
        assert_eq!(cpp(before, ty), Ok(expected.into()), "{ty}");
    }
}

#[test]
fn encase_uses_the_shaders_rules() {
    let source = "use glam::*; #[derive(Clone, encase::ShaderType)]
        struct S { a: f32, b: Vec3, #[size(8)] c: u32, #[shader(align(32))] d: Mat3, e: [Vec3; 2] }";
    assert_eq!(figures("a.rs", source), Ok(vec![0, 16, 28, 64, 112, 160]));
}

#[test]
fn what_is_not_known_is_not_guessed() {
    for (name, source, reason) in [
        ("a.rs", "struct S { a: Vec3 }", "the type `Vec3` is not known"),
        ("a.rs", "use crate::maths::Vec3; use glam::*; struct S { a: Vec3 }", "the type `Vec3` is not known"),
        ("a.rs", "struct S { a: usize }", "the type `usize` is not known"),
        ("a.rs", "struct S { a: [f32; crate::N] }", "the value of `crate::N` is not known"),
        ("a.rs", "#[cfg(a)] const N: usize = 1; #[cfg(b)] const N: usize = 2; struct S([u8; N]);", "`N` is not known"),
        ("a.rs", "const N: usize = N; struct S([u8; N]);", "`N` is not known"),
        ("a.rs", "struct S { #[cfg(web)] a: f32 }", "`a` depends on a condition"),
        ("a.rs", "struct S { a: [S; 2] }", "`S` holds itself"),
        ("a.rs", "struct S([[u64; 1 << 40]; 1 << 40]);", "does not fit"),
        ("a.c", "struct S { long a; };", "the type `long` is not known"),
        ("a.c", "struct S { int a : 3; };", "bit fields"),
        ("a.c", "struct S {\n#ifdef WEB\nint a;\n#endif\n};", "depends on a condition"),
        ("a.c", "#ifdef A\n#define N 1\n#else\n#define N 2\n#endif\nstruct S { int a[N]; };", "a condition on `A`"),
        ("a.c", "#define N N + N\nstruct S { int a[N]; };", "`N + N` is not known"),
        ("a.cpp", "struct E {}; struct P : E { int x; }; struct S : E { P p; };", "empty base"),
        ("a.c", "struct S { ALIGN(16) float a; };", "macro"),
        ("a.cpp", "struct S { FIELDS(x); float a; };", "macro"),
        ("a.cpp", "#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\nstruct S { glm::vec3 a; };", "some compilers ignore"),
        ("a.cpp", "struct S { virtual void f(); float a; };", "virtual"),
        ("a.cpp", "#pragma pack(4)\nstruct S { alignas(16) float a; };", "compilers differ"),
    ] {
        let found = figures(name, source);
        assert!(found.as_ref().is_err_and(|found| found.contains(reason)), "{source}: {found:?}");
    }
}

#[test]
fn the_packing_headers_of_windows_are_followed() {
    let packed = "#include <pshpack1.h>\nstruct S { int a; double b; };\n#include <poppack.h>\n";
    assert_eq!(figures("a.c", packed), Ok(vec![0, 4, 12]));
    assert_eq!(figures("a.c", &format!("{packed}struct T {{ int a; double b; }};")), Ok(vec![0, 8, 16]));
}

#[test]
fn deep_input_is_refused() {
    with_large_stack(|| {
        let deep =
            |open: &str, middle: &str, close: &str| format!("{}{middle}{}", open.repeat(20_000), close.repeat(20_000));
        for ty in [deep("[", "u8", "; 1]"), deep("&", "u8", ""), deep("A<b, ", "u8", ">")] {
            let project = Project::new(&[("a.rs", &format!("struct S {{ a: {ty} }}"))]);
            let error = declarations(&project.db, host_file(&project, "a.rs")).error.clone();
            assert!(error.unwrap().reason.contains("4096"));
        }
        for member in [deep("struct { ", "int a;", " } a;"), format!("int a[{}];", deep("(", "1", ")"))] {
            let project = Project::new(&[("a.c", &format!("struct S {{ {member} }};"))]);
            let read = declarations(&project.db, host_file(&project, "a.c"));
            assert!(read.error.is_some() || read.records.last().unwrap().extent.is_err());
        }
    });
}

#[test]
fn half_typed_files_are_read_without_a_panic() {
    let rust = "use glam::*; const N: usize = 2; #[repr(C, align(16))] pub struct É { pub a: [Vec3; N], }";
    let cpp = "#define N 2\n#if N\n#pragma pack(push, 4)\n#endif\nstruct alignas(8) É : B { glm::vec3 a[N], *b; enum { X }; };";
    let project = Project::new(&[]);
    for (extension, source) in [("rs", rust), ("cpp", cpp)] {
        for (end, _) in source.char_indices() {
            let name = format!("{end}.{extension}");
            project.write(&name, &source.as_bytes()[..end]);
            let read = declarations(&project.db, host_file(&project, &name));
            assert!(read.records.iter().all(|record| usize::from(record.place.range.end()) <= end));
        }
    }
}
