use super::with_flags;
use crate::reflect::layout::LayoutKind;
use crate::testing::Project;

/// Of the members of a struct or block, under the rules that it is used with. `None` if it has no layout.
fn offsets(source: &str, name: &str) -> Option<Vec<u64>> {
    let project = Project::new(&[("a.comp", source)]);
    project.check("a.comp");
    let infos = project.front_end("a.comp").structs(&project.db, project.file("a.comp"), Some(name), None);
    let LayoutKind::Struct { members, .. } = &infos[0].layout.as_ref().ok()?.kind else { return None };
    Some(members.iter().map(|member| member.offset).collect())
}

#[test]
fn each_packing_has_its_offsets() {
    let block = |head: &str| {
        let members = "{ float a; vec3 b; float c[2]; mat2x3 d; float e; }";
        offsets(&format!("#version 450\n#extension GL_EXT_scalar_block_layout : require\n{head} B {members};"), "B")
    };
    assert_eq!(block("layout(binding = 0) uniform"), Some(vec![0, 16, 32, 64, 96]));
    assert_eq!(block("layout(binding = 0) buffer"), Some(vec![0, 16, 28, 48, 80]));
    assert_eq!(block("layout(binding = 0, row_major) buffer"), Some(vec![0, 16, 28, 40, 64]));
    assert_eq!(block("layout(scalar) uniform;\nlayout(binding = 0) uniform"), Some(vec![0, 4, 16, 24, 48]));
    assert_eq!(block("layout(scalar) uniform;\nlayout(push_constant) uniform"), Some(vec![0, 16, 28, 48, 80]));
    assert_eq!(block("layout(std430, binding = 0, align = 32) buffer"), Some(vec![0, 32, 64, 96, 128]));
}

#[test]
fn align_needs_a_stated_packing() {
    let source = "#version 450
layout(binding = 0) buffer B { float a; layout(align = 64) float b; layout(offset = 20) vec4 c; };
// warning: invalid-layout ignores `align`";
    assert_eq!(offsets(source, "B"), Some(vec![0, 4, 32]));
}

#[test]
fn a_set_means_vulkan_and_its_macro() {
    let source = "#version 450\nlayout(set = 1, binding = 0) buffer B {\n#ifdef VULKAN\nvec4 a;\n#endif\nfloat b; };";
    assert_eq!(offsets(source, "B"), Some(vec![0, 16]));
}

#[test]
fn the_driver_s_packing_has_no_numbers() {
    assert_eq!(offsets("#version 430\nuniform B { float a; };", "B"), None);
    assert_eq!(offsets("#version 430\nlayout(packed, binding = 0) uniform B { float a; };", "B"), None);
    assert_eq!(offsets("#version 430\nuniform float loose;\nlayout(binding = 0) uniform B { float a; };", "B"), None);
}

#[test]
fn a_struct_takes_the_rules_of_its_block() {
    let source = "#version 450
layout(constant_id = 0) const int N = 3;
struct S { float a[N]; float b; };
layout(binding = 0) buffer B { layout(offset = 8) S s; };";
    assert_eq!(offsets(source, "S"), Some(vec![0, 12]));
    assert_eq!(offsets(source, "B"), Some(vec![8]));
}

#[test]
fn bindings_are_stated_and_shifted() {
    let source = "#version 450
layout(set = 1, binding = 2) uniform Camera { mat4 view; } camera;
layout(binding = 3) buffer Items { float items[]; };
layout(binding = 4) uniform sampler2D maps[8];
uniform sampler2D unplaced;";
    let project = with_flags("-V --amb --stb 5 --scsb 10 --sub vert 20", "a.frag", source);
    let rows = project.front_end("a.frag").bindings(&project.db, project.file("a.frag"));
    let rows: Vec<_> = rows
        .iter()
        .map(|row| (&*row.binding.name, row.binding.set.zip(row.binding.binding), row.binding.count))
        .collect();
    let expected =
        [("camera", Some((1, 2)), 1), ("Items", Some((0, 3)), 1), ("maps", Some((0, 14)), 8), ("unplaced", None, 1)];
    assert_eq!(rows, expected.map(|(name, place, count)| (name, place, Some(count))));
}

#[test]
fn a_fragment_shader_is_held_against_the_vertex_shader_beside_it() {
    let vertex = "#version 450\nlayout(location = 0) out vec2 uv;\nvoid main() {}";
    let fragment = "#version 450\nlayout(location = 0) in vec3 uv;\n// warning: stage-mismatch\nvoid main() {}";
    Project::new(&[("a.vert", vertex), ("a.frag", fragment)]).check("a.frag");
    assert_eq!(Project::new(&[("a.vert", vertex), ("b.geom", ""), ("a.frag", fragment)]).diagnostics("a.frag"), []);
}
