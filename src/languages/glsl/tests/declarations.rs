use crate::testing::{Project, check};

#[test]
fn inputs_and_outputs() {
    let source = "#version 450
layout(location = 0) in mat2 frame;
layout(location = 1) in vec2 uv;
// error: location-overlap `frame`
layout(location = 2) in float first;
layout(location = 2, component = 1) in vec2 rest;
layout(location = 3) in int index;
// error: integer-not-flat
layout(location = 4) in bool flag;
// error: invalid-stage-io
layout(location = 0) out vec4 colour;
void main() { uv = vec2(0); }
// error: not-mutable input";
    check("a.frag", source);
    assert!(Project::new(&[("a.frag", source)]).fixed("a.frag", "Add `flat`").contains(") flat in int index;"));
}

#[test]
fn a_geometry_shader_s_inputs_take_their_length_from_its_layout() {
    check(
        "a.geom",
        "#version 330
layout(triangles) in;
layout(line_strip, max_vertices = 2) out;
in vec3 normals[];
in vec2 uvs[2];
// error: invalid-array-count 3 vertices
in float single;
// error: invalid-stage-io array
layout(points) out;
// error: invalid-layout contradicts
void main() { for (int i = 0; i < normals.length(); i++) gl_Position = gl_in[i].gl_Position; }",
    );
}

#[test]
fn variables_and_functions() {
    check(
        "a.vert",
        "#version 450
const float unset;
// error: invalid-declaration
sampler2D loose;
// error: invalid-declaration uniform
float sample;
// error: reserved-name
float twice, twice;
// error: duplicate-name
float later[];
float later[2];
flat uniform float level;
// error: invalid-qualifier
void f(in float x);
void f(out float x) {}
// error: invalid-declaration qualifiers
void main() { uniform float inner; }
// error: invalid-qualifier local",
    );
}

#[test]
fn blocks() {
    check(
        "a.comp",
        "#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; float value; };
layout(std140, set = 0, binding = 0) uniform Head { Node head; layout(offset = 20) vec4 tint; };
// error: invalid-layout multiple of 16
layout(binding = 0) uniform sampler2D image;
// warning: binding-overlap
layout(bidning = 1) buffer Misspelt { float a; };
// error: invalid-layout `binding`
layout(binding = 2) readonly buffer Data { float items[]; } data;
void main() {
    head.next.value = data.items[gl_LocalInvocationIndex];
    data.items[0] = 1.0;
    // error: not-mutable readonly
    Head.tint;
    // error: wrong-kind-of-name instance
}",
    );
}

#[test]
fn a_header_is_judged_in_its_includer() {
    let main = "#version 450\nconst float SCALE = 2.0;\n#include \"light.h\"\nvoid main() { lit(); }";
    let header = "float lit() { return SCALE * gl_FragCoord.x; }\nint wrong = SCALE;\n// error: incompatible-types";
    Project::new(&[("a.frag", main), ("light.h", header)]).check("light.h");
}

#[test]
fn those_that_share_a_location_are_sampled_alike() {
    check(
        "a.frag",
        "#version 450
        layout(location = 0, component = 0) in float first;
        layout(location = 0, component = 1) in float second;
        layout(location = 0, component = 2) flat in float third;
        // error: location-overlap
        vec4 early = gl_FragCoord;
        layout(origin_upper_left) in vec4 gl_FragCoord;
        // error: invalid-declaration after its use",
    );
}

#[test]
fn a_half_typed_line_gets_one_error_and_spoils_nothing_else() {
    let rest = "void main() { ubo.gain + lost; }\n// error: undefined-name";
    let error = "// error: syntax unfinished";
    for line in ["uni", "uniform", "const vec2 a = vec2(1.0,", "struct Ray { vec3 o;", "float f(vec2 p) { ret"] {
        check("a.frag", &format!("#version 450\n{line}\n{error}\nuniform Ubo {{ float gain; }} ubo;\n{rest}"));
    }
    for line in ["ve", "vec4", "vec4 planes[2"] {
        let members = [format!("  {line}\n{error}\n  float gain;"), format!("  float gain;\n  {line}\n{error}")];
        for members in members {
            check("a.frag", &format!("#version 450\nuniform Ubo {{\n{members}\n}} ubo;\n{rest}"));
        }
    }
    check("a.frag", &format!("#version 450\nvoid main() {{\n  for (int k\n{error}\n  float a;\n  a = 1.0;\n}}"));
    check("a.frag", "#version 450\nuniform\nfloat\ngain;\nvoid\nmain() { gain; }");
}
