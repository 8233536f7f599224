//! After an edit, only what it can affect is checked again, and the result is that of a fresh check.

use crate::testing::{Project, seeded_edits};

const MAIN: &str = "main.slang";
const IMPORTED: &str = "lights.slang";

const LIGHTS: &str = "
static const int COUNT = 2;
static const int SLOT = 1;
interface IShape { float area(); }
struct Light { float3 colour; float radius; };
float fade(float range) { return range * 2; }
float cut(float range) { if (range > 1) discard; return range; }
";

const SCENE: &str = "import lights;
#define TWICE(x) ((x) * 2)
enum Mode { Fast, Slow };
struct Box : IShape { float side; float area() { return side * side; } };
typealias Shape = Box;
extension Shape { float twice() { return TWICE(side); } }
struct Pair<T> { T first; T second; };
struct Scene { float gain; Light lights[COUNT]; Pair<float> range; };
struct Maps { Texture2D albedo; };
struct Item { float weight; float scale; };
namespace sky {
    struct Sun { float power; };
    float shine(Sun sun) { return sun.power; }
    struct Surface { float4 clip : SV_Position; float2 uv : TEXCOORD0; };
}
struct Pixel { float4 clip : SV_Position; float2 uv : TEXCOORD0; };
[[vk::binding(0)]] ConstantBuffer<Scene> scene;
[[vk::binding(SLOT)]] Maps maps;
[[vk::binding(2)]] StructuredBuffer<Item> items;
cbuffer Frame { float time; Item chosen; };
float measure<T : IShape>(T shape) { return shape.area(); }
int limit<let N : int>() { static_assert(N > 1, \"few\"); return N; }
Box make() { Box box = { 1 }; return box; }
float total() { return measure(make()) + make().twice() + limit<COUNT>(); }
float bright() { return fade(scene.lights[1].radius) * scene.gain + scene.range.first; }
float weigh(Mode mode) { return mode == Mode.Fast ? items[0].weight : time; }
float day() { sky::Sun sun = { 1 }; return sky::shine(sun); }
[shader(\"vertex\")] sky::Surface place() { return { total() + bright(), weigh(Mode.Slow) + day() }; }
[shader(\"fragment\")] float4 paint(Pixel pixel) : SV_Target { return cut(pixel.uv.x); }
";

const WORDS: &[&str] = &[
    "float",
    "float2",
    "float3",
    "int",
    "bool",
    "Texture2D",
    "Light",
    "Box",
    "Item",
    "Sun",
    "Scene",
    "IShape",
    "COUNT",
    "SLOT",
    "gain",
    "side",
    "area",
    "twice",
    "fade",
    "cut",
    "total",
    "time",
    "sky",
    "fresh",
    "fragment",
    "0",
    "1",
    "2",
    "",
];

const INSERTS: &[&str] = &[
    " float fresh;",
    " float3 wide;",
    " Texture2D extra;",
    " Item item;",
    " StructuredBuffer<Scene> scenes;",
    " float side;",
    " float fade(float range) { return cut(range); }",
    " [require(fragment)]",
    " private",
    " static const int COUNT = 0;",
    " struct Light { int other; };",
    " extension Box { int twice; float area(int a) { return 1; } }",
    " extension float { float gain() { return 1; } }",
    " float operator+(Item a, float b) { return b; }",
    " using namespace sky;",
    "\n#define radius range\n",
    " float",
    " struct Inner { int a; }",
    " TWICE(",
    " (",
    "}",
    "\n",
];

#[test]
fn edits_give_what_a_fresh_check_gives() {
    seeded_edits::give_what_a_fresh_check_gives(&[[(MAIN, SCENE), (IMPORTED, LIGHTS)]], WORDS, INSERTS);
}

/// How often bodies, all declarations and all parameters are checked after an edit, and the codes that are reported.
#[track_caller]
fn after(name: &str, old: &str, new: &str) -> ([usize; 3], Vec<&'static str>) {
    let mut project = Project::new(&[(MAIN, SCENE), (IMPORTED, LIGHTS)]);
    project.check(MAIN);
    project.executions();
    project.replace(name, old, new);
    let codes = project.diagnostics(MAIN).iter().map(|found| found.rule.code).collect();
    let ran = project.executions();
    let count = |query| ran.iter().filter(|name| **name == query).count();
    (["check_body", "check_declarations", "parameters"].map(count), codes)
}

#[test]
fn an_edit_of_a_member_rechecks_the_bodies_that_can_see_it() {
    assert_eq!(after(MAIN, "float gain", "float grain"), ([1, 0, 0], vec!["no-such-member"]));
    assert_eq!(after(MAIN, "float gain;", "float gain; int more[3];"), ([1, 0, 0], vec![]));
    assert_eq!(after(IMPORTED, "float radius", "bool2 radius"), ([1, 0, 0], vec!["implicit-truncation"]));
    // Later items of the namespace only move.
    assert_eq!(after(MAIN, "float power", "double power"), ([2, 0, 0], vec![]));
    assert_eq!(after(MAIN, "enum Mode", "struct Unused { int a; };\nenum Mode"), ([0, 0, 0], vec![]));
}

#[test]
fn an_edit_inside_a_declaration_parses_that_part_alone() {
    let mut project = Project::new(&[(MAIN, SCENE), (IMPORTED, LIGHTS)]);
    project.check(MAIN);
    let mut parses = |old, new| {
        project.executions();
        project.replace(MAIN, old, new);
        project.diagnostics(MAIN);
        project.executions().iter().filter(|name| *name == "parse_unit").count()
    };
    assert_eq!(parses("float gain;", "float gain; int more["), 0);
    assert_eq!(parses("more[", "more[3]; float half() { return 1; }"), 1);
    assert_eq!(parses("float power;", "float power, glow;"), 0);
    // The grammar reads what follows by which names are types.
    assert_eq!(parses("struct Maps", "struct Images"), 1);
}

#[test]
fn an_edit_of_an_extension_reaches_the_users_of_its_type() {
    assert_eq!(after(MAIN, "float twice", "float thrice"), ([4, 0, 0], vec!["no-such-member"]));
}

#[test]
fn the_rules_that_span_declarations_see_an_edit_of_one() {
    assert_eq!(after(MAIN, "Texture2D albedo;", "Texture2D albedo, normal;"), ([0, 0, 1], vec!["binding-overlap"]));
    assert_eq!(after(MAIN, "float scale", "float2x2 scale"), ([1, 0, 1], vec!["layout-differs"]));
    assert_eq!(after(IMPORTED, "COUNT = 2", "COUNT = 1").1, ["assertion-failed", "index-past-end"]);
    assert_eq!(after(IMPORTED, "float fade", "[require(fragment)] float fade").1, ["unavailable-capability"]);
}

#[test]
fn a_long_chain_of_constants_meets_no_limit_after_an_edit() {
    crate::testing::with_large_stack(|| {
        let chain: String = (1..700).map(|n| format!("static const int c{n} = c{} + 1;\n", n - 1)).collect();
        let source = format!("static const int c0 = 1;\n{chain}struct Row {{ float cells[c699]; }};");
        let mut project = Project::new(&[(MAIN, &source)]);
        project.check(MAIN);
        project.replace(MAIN, "cells", "items");
        project.check(MAIN);
    });
}

#[test]
fn an_edit_of_what_meets_a_requirement_is_followed_from_the_entry_points() {
    assert_eq!(after(MAIN, "return side * side", "return area()").1, ["recursion"]);
    assert_eq!(
        after(MAIN, "float area() { return side * side", "int edges; float area() { return area()").1,
        ["recursion"]
    );
}
