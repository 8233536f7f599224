use crate::base::diagnostic::Severity;
use crate::testing::Project;

const LIGHTS: &str = "
module lights;
public struct Light { public float3 colour; float power; private int id; };
float helper() { return 1; }
public namespace units { public static const float LUX = 1; }";

#[test]
fn a_module_exports_only_what_is_public() {
    let main = "
import lights;
using namespace units;
float f(Light light) {
    return light.colour.r * LUX
        + light.power
//              ^^^^^ error: not-accessible internal to the module `lights`
        + light.id
//              ^^ error: not-accessible private to `Light`
        + helper();
//        ^^^^^^ error: not-accessible
}";
    Project::new(&[("lights.slang", LIGHTS), ("main.slang", main)]).check("main.slang");
}

#[test]
fn a_missing_import_hides_only_what_it_could_declare() {
    let main = "
import nowhere;
//     ^^^^^^^ error: unresolved-import
float f(Light light, float2 v) { return shade(light) + v.z; }
//                                                       ^ error: no-such-member";
    Project::new(&[("main.slang", main)]).check("main.slang");
}

#[test]
fn slangc_makes_no_allowance_for_what_dxc_takes() {
    let main = "
enum Mode { Fast, Slow };
struct Counter { uint n; void bump() { n = 1; } };
//                                     ^ error: not-mutable
float3 f(float4 v) {
    Mode mode = Slow;
//              ^^^^ error: undefined-name
    return v;
//         ^ error: implicit-truncation
}";
    let settings = "compiler = \"slangc\"\ntarget = \"hlsl\"";
    Project::new(&[("shaderlens.toml", settings), ("main.hlsl", main)]).check("main.hlsl");
}

#[test]
fn a_flag_lets_the_cases_of_enums_out() {
    let main = "enum Mode { Fast, Slow };\nMode f() { return Slow; }";
    Project::new(&[("shaderlens.toml", "flags = \"-unscoped-enum\""), ("main.slang", main)]).check("main.slang");
}

#[test]
fn fixes_mend_the_error() {
    let cases = [
        ("float f(float colour) { return color; }", "Change to", "float f(float colour) { return colour; }"),
        ("float3 f(float4 v) { return v * 2; }", "Take", "float3 f(float4 v) { return (v * 2).xyz; }"),
        ("enum E { A }; E f(int i) { return i; }", "Convert", "enum E { A }; E f(int i) { return E(i); }"),
        ("const float PI = 3;", "Make it", "static const float PI = 3;"),
    ];
    for (before, title, after) in cases {
        assert_eq!(Project::new(&[("main.slang", before)]).fixed("main.slang", title), after);
        super::check(after);
    }
}

#[test]
fn the_census_counts_what_is_not_judged() {
    let census = |source| {
        let project = Project::new(&[("main.slang", source)]);
        project.front_end("main.slang").expression_census(&project.db, project.file("main.slang"))
    };
    assert_eq!(census("int f(int x) { return x + 1; }"), crate::languages::Census { unknown: 0, all: 5 });
    assert_eq!(
        census("int f(int x) { return spirv_asm { result: $$int = OpUndef } + x; }"),
        crate::languages::Census { unknown: 2, all: 5 }
    );
}

#[test]
fn typing_in_a_body_rechecks_that_body_alone() {
    let main = "
import lights;
struct Scene { Light key; float exposure; };
ConstantBuffer<Scene> scene;
float3 tint() { return scene.key.colour * 2; }
float3 shade() { return tint() * scene.exposure; }";
    let mut project = Project::new(&[("lights.slang", LIGHTS), ("main.slang", main)]);
    let errors = |project: &Project| {
        let (front_end, file) = (project.front_end("main.slang"), project.file("main.slang"));
        assert_eq!(front_end.structs(&project.db, file, Some("Scene"), None).len(), 1);
        assert_eq!(front_end.bindings(&project.db, file).len(), 1);
        project.diagnostics("main.slang").iter().filter(|found| found.severity == Severity::Error).count()
    };
    assert_eq!(errors(&project), 0);
    project.executions();

    project.replace("main.slang", "* 2", "* two");
    assert_eq!(errors(&project), 1);
    // The first error asks whether the host might set a macro of that name.
    assert_eq!(project.executions(), ["latest_unit", "check_body", "has_host_under"]);

    project.replace("lights.slang", "return 1", "return 2");
    assert_eq!((errors(&project), project.executions()), (1, vec!["latest_unit".to_owned()]));

    project.replace("main.slang", "float exposure", "float2 exposure");
    assert_eq!(errors(&project), 2);
}

#[test]
fn namespaces_of_one_name_that_usings_bring_in_are_searched_together() {
    let main = "
namespace sky { namespace light { int sun() { return 1; } } }
namespace room { namespace light { int lamp() { return 2; } } }
namespace cave { namespace light { int torch() { return 3; } } }
using namespace sky;
using namespace room;
int f() { return light::sun() + light::lamp() + light::torch(); }
//                                                     ^^^^^ error: no-such-member
";
    Project::new(&[("main.slang", main)]).check("main.slang");
}

#[test]
fn an_extension_applies_only_where_it_is_imported() {
    let main = "
import shapes;
import between;
int f(Box box) {
    return box.area()
//             ^^^^ error: no-such-member
        + measure(box);
//        ^^^^^^^ error: unmet-constraint
}";
    let shapes = "interface IArea { int area(); }; struct Box {}; int measure<T : IArea>(T t) { return t.area(); }";
    let areas = "import shapes; extension Box : IArea { int area() { return 1; } }";
    let files =
        [("main.slang", main), ("shapes.slang", shapes), ("areas.slang", areas), ("between.slang", "import areas;")];
    Project::new(&files).check("main.slang");
}

#[test]
fn a_global_does_not_hide_an_imported_one() {
    let main = "
import clock;
uniform float time;
float f() { return time; }
//                 ^^^^ error: ambiguous-name";
    Project::new(&[("main.slang", main), ("clock.slang", "uniform float time;")]).check("main.slang");
}

#[test]
fn a_lone_slip_in_a_header_is_an_error_though_its_includer_lacks_text() {
    let check = |header| {
        let main = "#include <engine.h>\n#include \"noise.slangh\"\n";
        Project::new(&[("main.slang", main), ("noise.slangh", header)]).check("noise.slangh");
    };
    check("float f(float amount) { return amuont; }\n//                             ^^^^^^ error: undefined-name");
    // The header leans on the missing text, or the name may well be one of a family.
    check("float f(float amount) { return amuont; }\nfloat g() { return engine_time; }");
    check("float f(Engine engine, float amount) { return amuont; }");
    check("float f(float light) { return lights[0]; }");
    check("float f(float min_x) { return min_y; }");
}
