//! Where naga and browsers disagree.

use crate::testing::Project;

const CHOSEN: (&str, &str) = ("shaderlens.toml", "[wgsl]\ndialect = \"naga\"");

const REJECTED: &str = "
enable f16, subgroups;
//          ^^^^^^^^^ error: naga-unsupported
requires unrestricted_pointer_parameters;
// error: naga-unsupported
const a = mix(0.0, 1.0, 0.5);
// error: naga-unsupported cannot evaluate `mix`
const b = 0x1p1h;
// error: naga-unsupported
fn f(p: ptr<workgroup, f32>) {
// error: naga-unsupported
    const _c = bitcast<u32>(1f);
// error: naga-unsupported
    let _d = bitcast<u32>(1f);
    const _e = false && 1 / 0 == 0;
    let _f = false && 1 / 0 == 0;
// error: naga-unsupported never reached
    @diagnostic(off, derivative_uniformity) {}
// error: naga-unsupported
    _ = dpdx(1);
// error: naga-unsupported
}
";

#[test]
fn what_naga_rejects_is_as_grave_as_the_evidence_for_naga() {
    Project::new(&[("a.wgsl", REJECTED), CHOSEN]).check("a.wgsl");
    let warned = REJECTED.replace("error:", "warning:");
    Project::new(&[("a.wgsl", &warned), ("Cargo.toml", "[dependencies]\nwgpu = \"30\"")]).check("a.wgsl");
    Project::new(&[("a.wgsl", &warned), ("requirements.txt", "wgpu>=0.30")]).check("a.wgsl");
    Project::new(&[("a.wgsl", &REJECTED.replace("error:", ""))]).check("a.wgsl");
}

#[test]
fn what_only_browsers_reject_is_a_warning() {
    let source = "
alias P = ptr<private, atomic<u32>>;
// warning: invalid-store-type browsers do not
fn both(a: ptr<function, u32>, b: ptr<function, u32>) { *a = *b; }
@workgroup_size(1) fn f(n: u32) {
// warning: misplaced-attribute
    var x = n | n * 2;
// warning: mixed-operators
    var y = 1u;
    both(&y, &y);
// warning: aliased-pointer
    _ = clamp(n, 2, 1);
// warning: argument-out-of-range
    _ = clamp(0, 2, 1);
// error: argument-out-of-range
}
";
    Project::new(&[("a.wgsl", source), CHOSEN]).check("a.wgsl");
    let for_browsers = source.replace("warning:", "error:").replace(" browsers do not", "");
    Project::new(&[("a.wgsl", &for_browsers)]).check("a.wgsl");
}

#[test]
fn extensions_of_naga() {
    let source = "
enable wgpu_int16, wgpu_per_vertex, draw_index, wgpu_mesh_shader;
const a: u16 = 65535;
const b: i16 = 65535;
// error: const-overflow
@vertex fn v(@builtin(draw_index) draw: f32) -> @builtin(position) vec4f { return vec4f(draw); }
// error: invalid-stage-io
@fragment fn f(@location(0) @interpolate(per_vertex) _corners: array<f32, 3>) {}
@fragment fn g(@location(0) @interpolate(per_vertex) _corner: f32) {}
// error: invalid-stage-io
var<task_payload> shared_value: u32;
@task @payload(shared_value) @workgroup_size(1)
fn t() -> @builtin(mesh_task_size) vec3u { return vec3u(missing); }
// error: undefined-name
";
    Project::new(&[("a.wgsl", source), CHOSEN]).check("a.wgsl");
}
