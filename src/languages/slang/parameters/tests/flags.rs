use super::{FILE, places};
use crate::testing::Project;

fn under(flags: &str, source: &str) -> Project {
    Project::new(&[("shaderlens.toml", &format!("flags = '{flags}'")), (FILE, source)])
}

/// The offsets are those in slangc's SPIR-V.
#[test]
fn layout_flags_move_buffers_and_pointers_but_yield_to_the_argument_of_a_buffer() {
    for (flags, holder, last) in [
        ("-fvk-use-scalar-layout", "ConstantBuffer<S> s;", 24),
        ("-fvk-use-dx-layout", "ConstantBuffer<S> s;", 36),
        ("-fvk-use-dx-layout", "StructuredBuffer<S> s;", 24),
        ("-fvk-use-dx-layout", "[[vk::push_constant]] ConstantBuffer<S> s;", 36),
        ("-fvk-use-c-layout", "StructuredBuffer<S, Std140DataLayout> s;", 64),
        ("", "uniform LayoutPtr<S, Std140DataLayout> s;", 64),
        ("", "typealias P = Ptr<S, Access.Read, AddressSpace.Device, Std430DataLayout>; uniform P s;", 36),
        ("-fvk-use-scalar-layout", "uniform LayoutPtr<S, Std140DataLayout> s;", 24),
    ] {
        let project = under(flags, &format!("struct S {{ float a; float3 b; float c[2]; float d; }};\n{holder}"));
        let found = project.front_end(FILE).structs(&project.db, project.file(FILE), Some("S"), None);
        assert_eq!(found[0].layout.as_ref().unwrap().members()[3].offset, last, "{flags} {holder}");
    }
}

#[test]
fn the_order_of_a_matrix_follows_the_flag_unless_it_is_stated() {
    let project = under(
        "-matrix-layout-row-major",
        "struct S { float3x4 a; column_major float3x4 b; float c; };\nConstantBuffer<S> s;",
    );
    let found = project.front_end(FILE).structs(&project.db, project.file(FILE), Some("S"), None);
    assert_eq!(
        found[0].layout.as_ref().unwrap().members().iter().map(|it| it.offset).collect::<Vec<_>>(),
        [0, 48, 112]
    );
}

#[test]
fn a_shift_numbers_a_class_apart() {
    let source = "Texture2D a[4]; SamplerState s; Texture2D b; Texture2D c : register(t5, space1); Sampler2D both;";
    let project = under("-fvk-t-shift 100 all -fvk-t-shift 7 1 -fvk-s-shift 200 0", source);
    assert_eq!(places(&project), "a 0:100, s 0:200, b 0:101, c 1:12, both 0:0");
    assert_eq!(project.diagnostics(FILE), []);
    assert_eq!(places(&under("-fvk-u-shift 9 all", "Texture2D a : register(t5, space1);")), "a 0:0");
    assert_eq!(
        places(&under("-fvk-bind-globals 1 0", "uniform float x; Texture2D a; Texture2D b;")),
        "$Globals 0:1, a 0:0, b 0:2"
    );
}
