use super::check;
use crate::testing::Project;

#[test]
fn a_stage_lacks_what_any_callee_needs() {
    check(
        r#"
void cut(float x) { if (x < 0) discard; }
void shade(float x) { cut(x); }
[shader("fragment")] void pixel() { shade(1); }
[shader("closesthit")] void hit() { shade(RayTMin()); }
//                          ^^^ error: unavailable-capability `discard` exists only in fragment shaders
[shader("raygeneration")] void start() { RayTMin(); }
//                             ^^^^^ error: unavailable-capability `RayTMin`
[shader("miss")] void other() { __target_switch { case hlsl: discard; default: break; } }"#,
    );
}

#[test]
fn require_limits_a_function_and_binds_it() {
    check(
        r#"
[require(hlsl)] void direct() {}
[require(hlsl)] [require(spirv)] void both() {}
[require(sm_6_5, spvRayQueryKHR)] void recent() {}
[require(spvRayQueryKRH)] void misspelt() {}
//       ^^^^^^^^^^^^^^ error: unknown-capability
[require(vertex)] void promising() { discard; }
//                     ^^^^^^^^^ error: unavailable-capability allows a vertex shader
[shader("miss")] void fine() { both(); recent(); }
[shader("miss")] void wrong() { direct(); }
//                    ^^^^^ error: unavailable-capability does not exist for the target `spirv`"#,
    );
}

#[test]
fn recursion_is_an_error_only_where_it_is_reached() {
    check(
        r#"
RWStructuredBuffer<float> output;
uniform int count;

float unused(int n) { return n > 0 ? unused(n - 1) : 1; }
float counted<let N : int>() { if (N > 0) return counted<N - 1>(); return 1; }
float up(int n) { return down(n + 1); }
//                       ^^^^ error: recursion `up` calls itself through `down`
float down(int n) { return n > 9 ? 0 : up(n); }
[shader("compute")] [numthreads(1, 1, 1)]
void main() { output[0] = counted<2>() + up(count); }"#,
    );
}

#[test]
fn a_warning_becomes_an_error_where_it_is_reached() {
    check(
        r#"
RWStructuredBuffer<float> output;
uniform int count;

float unused(int n) { if (n > 0) return 1; }
//    ^^^^^^ warning: may-not-return
float dead(int n) { if (n > 0) return 1; }
//    ^^^^ warning: may-not-return
float used(int n) { if (n > 0) return 1; }
//    ^^^^ error: may-not-return
float entered() { for (int i = 0; i < 3; i++) { return 1; } }
static const int LAST = 2;
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    float pair[2] = { used(count), entered() };
    if (LAST < 2) output[1] = dead(count) + pair[LAST];
    output[0] = pair[LAST];
//                   ^^^^ error: index-past-end
}"#,
    );
}

#[test]
fn assertions_are_judged_for_each_instance() {
    check(
        r#"
RWStructuredBuffer<float> output;
uniform int count;

struct Probe { float3 weight; float energy; };
void few<let N : int>() { static_assert(N < 5, "few"); }
void many<let N : int>() {
    static_assert(N > 5, "many");
//  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: assertion-failed
}
void guarded<let N : int>() { if (N > 5) static_assert(false, "dead"); }
void both<let N : int>() { few<N>(); many<N + 1>(); guarded<N>(); }
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    both<4>();
    static_assert(sizeof(Probe) == 16, "size");
    static_assert(count < 3, "late");
//                ^^^^^^^^^ error: needs-constant
}"#,
    );
}

#[test]
fn atomics_need_shared_memory() {
    check(
        r#"
RWStructuredBuffer<float> output;
uniform int count;

groupshared uint shared_sum;
static uint own_sum;
RWStructuredBuffer<uint> sums;
void add(inout uint place) { InterlockedAdd(place, 1); }
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    add(shared_sum);
    InterlockedAdd(sums[0], 1);
    InterlockedAdd(own_sum, 1);
//                 ^^^^^^^ error: invalid-access
    uint local[2];
    InterlockedMax(local[1], 1);
//                 ^^^^^^^^ error: invalid-access
}"#,
    );
}

#[test]
fn a_mesh_shader_only_writes_its_outputs() {
    check(
        r#"
struct Vertex { float4 position : SV_Position; };
[shader("mesh")] [outputtopology("triangle")] [numthreads(1, 1, 1)]
void main(OutputIndices<uint3, 1> triangles, OutputVertices<Vertex, 3> corners) {
    SetMeshOutputCounts(3, 1);
    triangles[0] = uint3(0, 1, 2);
    corners[0].position.x += 1;
//  ^^^^^^^^^^^^^^^^^^^^^ error: invalid-access
}"#,
    );
}

#[test]
fn constants_are_followed_through_locals() {
    check(
        r#"
RWStructuredBuffer<float> output;
uniform int count;

Texture2D image;
float twice(float x) { return 2 * x; }
static const float ROOT = sqrt(2.0);
static const float SCALED = count * ROOT;
//                 ^^^^^^ error: needs-constant
static const float CALLED = twice(ROOT);
//                 ^^^^^^ error: needs-constant
groupshared float start = 1;
//                ^^^^^ error: malformed-declaration
float4 near(constexpr int2 step, int2 free) {
    int2 copy = free + 1;
    return image.Load(int3(0), step) + image.Load(int3(0), copy);
//                                                         ^^^^ error: needs-constant
}
[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < 2; i++) output[i] = image.Load(int3(0), int2(i)).x;
    [ForceUnroll] for (int i = 0; i < count; i++) { if (i > 2) break; }
    [ForceUnroll] while (output[0] < 1) output[0] *= 2;
//                       ^^^^^^^^^^^^^ error: needs-constant
}"#,
    );
}

#[test]
fn a_pointer_keeps_its_access() {
    check(
        "
struct Cell { float value; };
void f(Ptr<Cell, Access.Read> readable, ImmutablePtr<float> fixed, Cell* free) {
    free->value = readable[0].value + *fixed;
    readable[1].value = 1;
//  ^^^^^^^^^^^^^^^^^ error: not-mutable its pointer only allows reading
    *fixed += 1;
//  ^^^^^^ error: not-mutable
}",
    );
}

#[test]
fn an_edit_of_an_imported_body_reaches_the_entry_point() {
    let main = "import cut;\n[shader(\"miss\")] void main() { trim(1); }";
    let mut project = Project::new(&[("main.slang", main), ("cut.slang", "void trim(float x) { x = 0; }")]);
    project.check("main.slang");

    project.replace("cut.slang", "x = 0;", "x = 0; discard;");
    project.replace("cut.slang", "x = 0;", "x = 100;");
    let found = project.diagnostics("main.slang");
    let notes: Vec<_> = found[0].related.iter().map(|(place, note)| (place.text(&project.db), &**note)).collect();
    assert_eq!(notes, [("trim", "`main` calls `trim` here"), ("discard;", "`trim` discards here")]);

    project.replace("cut.slang", "discard;", "trim(x);");
    assert!(project.diagnostics("main.slang")[0].message.starts_with("`trim` cannot be compiled"));
    project.replace("cut.slang", "trim(x);", "");
    project.check("main.slang");
}

#[test]
fn calls_are_followed_to_what_meets_a_requirement_and_to_accessors() {
    check(
        r#"
interface IWalker { int walk(int n); };
struct Unused : IWalker { int walk(int n) { return walk(n + 1); } };
struct Endless : IWalker { int walk(int n) { return walk(n + 1); } };
//                                                  ^^^^ error: recursion
struct Dial {
    property int level { get { return level; } set { level = newValue; } }
//                                                   ^^^^^ error: recursion
};
int start<W : IWalker>(W walker) { return walker.walk(0); }
[shader("miss")] void main() { Endless walker; Dial dial; dial.level = start(walker); }"#,
    );
}
