use super::check;
use crate::testing::Project;

#[test]
fn a_stage_lacks_what_its_callees_use() {
    check(
        "
var<workgroup> tile: f32;
fn slope(x: f32) -> f32 {
    return dpdx(x);
//         ^^^^^^^ error: wrong-stage in a compute shader
}
@compute @workgroup_size(1) fn step() { tile = slope(1); }
@fragment fn shade() {
    _ = slope(tile);
//            ^^^^ error: wrong-stage in a fragment shader
}
",
    );
}

#[test]
fn slots_collide_only_within_one_entry_point() {
    check(
        "
@group(0) @binding(0) var<uniform> a: f32;
@group(0) @binding(0) var<uniform> b: f32;
@group(0) @binding(0) var<uniform> c: f32;
//                                 ^ error: binding-collision `second` uses both `b` and `c`
fn read_c() -> f32 { return c; }
@fragment fn first() { _ = a; }
@fragment fn second() { _ = b + read_c(); }
",
    );
}

#[test]
fn aliases_need_a_write() {
    check(
        "
var<private> total: f32;
fn add(a: ptr<function, f32>, b: ptr<function, f32>) -> f32 { return *a + *b; }
fn set_first(a: ptr<function, f32>) { *a = 1; }
fn copy(a: ptr<function, f32>, b: ptr<function, f32>) { set_first(a); _ = *b; }
fn peek() -> f32 { return total; }
fn bump(p: ptr<private, f32>) { *p = peek(); }
fn f() {
    var pair: array<f32, 2>;
    _ = add(&pair[0], &pair[1]);
    copy(&pair[0], &pair[1]);
//                 ^^^^^^^^ error: aliased-pointer
    bump(&total);
//       ^^^^^^ error: aliased-pointer
}
",
    );
}

#[test]
fn a_buffer_must_hold_the_views_of_its_callees() {
    check(
        "
var<workgroup> small: buffer<16>;
var<workgroup> large: buffer<32>;
fn second(p: ptr<workgroup, buffer>) -> vec4f { return *bufferView<vec4f>(p, 16); }
fn relay(p: ptr<workgroup, buffer>) -> vec4f { return second(p); }
fn f() {
    _ = relay(&large);
    _ = relay(&small);
//            ^^^^^^ error: argument-out-of-range up to byte 32
}
",
    );
}

#[test]
fn unreached_declarations_fade_unless_the_file_is_a_library() {
    let source =
        "const A = 1;\nconst B = A;\nstruct S { x: f32 }\n@group(0) @binding(0) var<uniform> u: S;\nfn f() {}\n";
    let faded = |source: &str| {
        let project = Project::new(&[("main.wgsl", source)]);
        project.diagnostics("main.wgsl").iter().map(|it| source[it.place.range].to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(faded(source), [""; 0]);
    assert_eq!(faded(&format!("{source}@fragment fn main() {{ f(); }}")), ["A", "B"]);
}

#[test]
fn default_limits() {
    check(
        "
@group(4) @binding(0) var<uniform> far: f32;
// warning: webgpu-limit `maxBindGroups` of at least 5
@group(0) @binding(0) var<uniform> large: array<vec4f, 4097>;
// warning: webgpu-limit 65552 bytes
var<workgroup> tile: array<f32, 4096>;
var<workgroup> more: f32;
@compute @workgroup_size(16, 16) fn fits() { _ = tile[0]; }
@compute @workgroup_size(32, 32)
// warning: webgpu-limit 1024 invocations
fn spills() { _ = tile[0] + more; }
// ^^^^^^ warning: webgpu-limit 16400 bytes
",
    );
}

const VERTEX: &str = "
struct Out { @builtin(position) clip: vec4f, @location(0) uv: vec2f, @location(1) @interpolate(linear) fog: f32 }
@vertex fn place() -> Out { return Out(); }
";

const FRAGMENT: &str = "
@fragment fn shade(
    @location(0) uv: vec3f,
//               ^^ warning: stage-mismatch writes `vec2<f32>`
    @location(1) fog: f32,
//               ^^^ warning: stage-mismatch `linear, center` in `place`
    @location(2) tint: f32,
//               ^^^^ warning: stage-mismatch does not write
) {}
";

#[test]
fn stages_are_compared_in_unambiguous_and_configured_pairs() {
    check(&[VERTEX, FRAGMENT].concat());
    let ambiguous = Project::new(&[("main.wgsl", &[VERTEX, FRAGMENT, "@fragment fn other() {}"].concat())]);
    assert!(ambiguous.diagnostics("main.wgsl").is_empty());
    let configuration = "pipelines = [{ vertex = 'v.wgsl:place', fragment = 'f.wgsl' }]";
    Project::new(&[("shaderlens.toml", configuration), ("v.wgsl", VERTEX), ("f.wgsl", FRAGMENT)]).check("f.wgsl");
}

#[test]
fn the_naga_dialect_adds_extensions_and_only_warns_for_browsers() {
    let source = "
@group(0) @binding(0) var images: binding_array<texture_2d<f32>>;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var scene: acceleration_structure;
var<push_constant> wide: u64;
const GREATEST: f32 = 3.40282347e38;
// warning: const-overflow
@fragment fn main(@location(0) uv: vec2f) {
    var query: ray_query;
    rayQueryInitialize(&query, scene, RayDesc(RAY_FLAG_NONE, 0xff, 0, 1, vec3f(), vec3f(1)));
    if uv.x > 0 {
        _ = textureSample(images[u32(wide + 1lu)], smoothly, uv);
// warning: derivative-uniformity
    }
}
";
    Project::new(&[("shaderlens.toml", "wgsl.dialect = 'naga'"), ("main.wgsl", source)]).check("main.wgsl");
    assert!(super::errors(source).contains(&"naga-only"));
}
