use super::with_flags;
use crate::testing::{Project, check};

#[test]
fn a_missing_feature_offers_its_version_and_its_extension() {
    let source = "#version 330 core\nlayout(binding = 1) uniform sampler2D image;\n// error: unavailable-feature";
    let project = Project::new(&[("a.frag", source)]);
    project.check("a.frag");
    assert!(project.fixed("a.frag", "Raise").starts_with("#version 420\n"));
    assert!(project.fixed("a.frag", "Enable").contains("core\n#extension GL_ARB_shading_language_420pack : require\n"));
}

#[test]
fn es_converts_nothing_and_wants_precisions() {
    check(
        "a.frag",
        "#version 300 es
out vec4 colour;
// error: missing-precision
void main() {
    float one = 1;
    // error: incompatible-types
    gl_FragColor = vec4(1);
    // error: unavailable-feature removed
    gl_Position = vec4(1);
    // error: wrong-stage
}",
    );
}

#[test]
fn the_stage_comes_from_the_name_or_the_pragma() {
    let body = "void main() { discard; }\n// error: wrong-stage vertex";
    check("a.vert.glsl", &format!("#version 450\n{body}"));
    check("a.glsl", &format!("#version 450\n#pragma shader_stage(vertex)\n{body}"));
    check("a.glsl", "#version 450\nvoid main() { discard; }");
}

#[test]
fn the_api_is_open_until_the_text_or_the_flags_settle_it() {
    check("a.vert", "#version 450\nuniform float scale;\nout float x;\nvoid main() { x = gl_VertexID * scale; }");
    check("a.vert", "#version 450\nout float x;\nvoid main() { x = gl_VertexIndex; }");
    check(
        "a.vert",
        "#version 450\nlayout(push_constant) uniform P { int p; };\nuniform float scale;\n// error: unavailable-feature",
    );
    with_flags("-V", "a.vert", "#version 450\nout float x;\n// error: invalid-layout location").check("a.vert");
    with_flags("-V --aml", "a.vert", "#version 450\n#ifndef VULKAN\n#error\n#endif\nout float x;").check("a.vert");
}

#[test]
fn extensions() {
    check(
        "a.comp",
        "#version 460\n#extension GL_EXT_ray_querry : require\n// error: unknown-extension GL_EXT_ray_query",
    );
    check("a.frag", "#version 120\n#extension GL_EXT_gpu_shader4 : require\nint bits = 1 << 2;");
    check(
        "a.comp",
        "#version 450
#extension GL_KHR_shader_subgroup_vote : require
bool first = subgroupElect();
float sum = subgroupAdd(1.0);
// error: unavailable-feature GL_KHR_shader_subgroup_arithmetic",
    );
}

#[test]
fn a_file_without_a_version_is_taken_for_a_piece() {
    let source = "uniform sampler2D map;
uniform float strength;
vec4 shade(vec2 uv) { return texture(map, uv) * hostsOwn(2) * strenght; }
// error: undefined-name `strength`
vec3 narrow = vec2(1.0);
// error: incompatible-types";
    check("a.glsl", source);
    with_flags("--client none", "a.vert", "float one = 1;\n// error: incompatible-types").check("a.vert");
}

#[test]
fn templates_chunks_and_preludes() {
    check("a.fsh", "#version 150\n#moj_import <fog.glsl>\nfloat fogged = linear_fog(1.0);");
    check("a.glsl", "#type vertex\n#version 330\nvoid main() {}\n#type fragment\n#version 330\nvoid main() {}");
    check("a.frag", "VARYING LOWP vec4 colour;\nUSER_HEAD\nvoid main() { gl_FragColor = arrow_$kind(colour); }");
    check("a.vert", "#include <common>\nvoid main() { gl_Position = $transform(<view.position>); }");
    check("a.glsl", "#ifndef FLAT\ndiffuse.rgb *= tint;\nif (diffuse.a < 0.5) discard;\n#endif");
    check("a.glsl", "void mainImage(out vec4 c, vec2 p) { c.xy = p / iResolution; }\n// error: invalid-operation");
}

#[test]
fn other_languages_under_glsl_s_extensions_get_no_errors() {
    check("a.frag", "cbuffer C : register(b0) { float4 tint; };\nfloat4 main() : SV_Target { return tint; }");
    check("a.vert", "@vertex fn main() {}\n// hint: not-glsl");
    check("start.frag", "(function (root, factory) {\n  var library = {};");
    let project = Project::new(&[("a.fs", "module A\nlet x = 1"), ("b.fs", "// Lit.\n#version 330\nvoid main() {}")]);
    assert_eq!(project.file("a.fs").language(&project.db), None);
    assert!(project.file("b.fs").language(&project.db).is_some());
}

#[test]
fn a_header_that_c_shares_is_read_on_the_shader_s_side() {
    let header = "#ifdef IN_SHADER\n#define RECORD(name) struct name\n#else\ntypedef float vec2[2];\n#endif";
    let shader = "#version 450\n#include \"shared.h\"\nRECORD(Light) { vec2 place; };\nvoid main() { Light light; }";
    Project::new(&[("a.frag", shader), ("shared.h", header)]).check("a.frag");
}

#[test]
fn a_host_that_resolves_includes_may_take_each_once() {
    let errors = |start: &str| {
        let shader = format!("#version 330\n{start}#include \"twice.glsl\"\n#include \"twice.glsl\"\nvoid main() {{}}");
        Project::new(&[("a.frag", &shader), ("twice.glsl", "float one() { return 1.0; }")]).diagnostics("a.frag").len()
    };
    assert_eq!([errors(""), errors("#extension GL_GOOGLE_include_directive : require\n")], [0, 1]);
}

#[test]
fn the_preprocessor_has_glslang_s_habits() {
    check(
        "a.frag",
        "#version 450
        #pragma optimize off
        // warning: invalid-directive
        #define ONE(a) a
        #define SUM (1 + 2)
        #define SUM (1+2)
        // error: macro-redefined
        void main() { ONE(); }
        // error: macro-arguments",
    );
    check("a.frag", "void main() { gl_FragColor = <place((a + b))> - <place(a)>; }");
}
