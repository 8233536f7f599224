use super::*;
use crate::testing::check;

const KERNEL: &str = "[shader(\"compute\")] [numthreads(1, 1, 1)]";

#[test]
fn each_target_places_one_program() {
    let source = format!(
        "struct Material {{ float4 tint; Texture2D maps[2]; SamplerState filter; }};
        Sampler2D sky;
        uniform float time;
        ParameterBlock<Material> material;
        [[vk::binding(2)]] RWStructuredBuffer<float> output : register(u3);
        {KERNEL} void main(uniform float gain, uniform Texture2D noise) {{}}"
    );
    let block = "material 1:0, material.maps 1:1, material.filter 1:2";
    let direct3d = "material 1:b0, material.maps 1:t0, material.filter 1:s0";
    for (target, expected) in [
        ("spirv", format!("$Globals 0:0, sky 0:1, {block}, output 0:2, $Params ?, noise 0:3")),
        ("wgsl", format!("$Globals 0:0, sky 0:3, {block}, output 0:2, $Params 0:5, noise 0:6")),
        ("hlsl", format!("$Globals 0:b0, sky 0:t0, {direct3d}, output 0:u3, $Params 0:b1, noise 0:t1")),
        ("metal", "$Globals 0:0, sky 0:0, material 0:1, output 0:3, $Params 0:2, noise 0:1".into()),
        ("cuda", "$Globals ?, sky ?, material ?, output ?, $Params ?, noise ?".into()),
    ] {
        assert_eq!(places(&on(target, &source)), expected, "{target}");
    }
}

#[test]
fn blocks_nest_and_one_of_only_blocks_takes_no_set() {
    let source = "struct Inner { Texture2D t; };\nstruct Outer { ParameterBlock<Inner> a; ParameterBlock<Inner> b; };\n\
        ParameterBlock<Outer> outer;\n[[vk::binding(0, 1)]] Texture2D fixed;";
    assert_eq!(places(&on("spirv", source)), "outer.a.t 2:0, outer.b.t 3:0, fixed 1:0");
}

#[test]
fn an_unbounded_register_array_takes_a_space_with_the_parameters_before_it() {
    let source =
        format!("Texture2D all[];\n{KERNEL} void main(Texture2D a, Texture2D b[], SamplerState s, Texture2D c) {{}}");
    assert_eq!(places(&on("hlsl", &source)), "all 1:t0, a 2:t0, b 2:t1, s 0:s0, c ?");
}

#[test]
fn imported_globals_follow_level_by_level_and_entry_points_come_last() {
    let main = format!(
        "import a; import b;\nnamespace N {{ Texture2D inner; }}\nTexture2D own;\n\
        {KERNEL} void main(Texture2D last) {{}}"
    );
    let modules =
        [("a.slang", "import c; Texture2D inA;"), ("b.slang", "Texture2D inB;"), ("c.slang", "Texture2D inC;")];
    let project = Project::new(&[&[(FILE, main.as_str())], &modules[..]].concat());
    assert_eq!(places(&project), "own 0:0, inner 0:1, inA 0:2, inB 0:3, inC 0:4, last 0:5");
}

#[test]
fn only_stated_places_survive_what_is_unknown() {
    let project = on("spirv", "import absent;\nTexture2D free;\n[[vk::binding(4)]] Texture2D fixed;");
    assert_eq!(places(&project), "free ?, fixed 0:4");
    let linked = "extern static const int N;\nTexture2D before;\nTexture2D maps[N];\nTexture2D after;";
    assert_eq!(places(&on("spirv", linked)), "before 0:0, maps 0:1, after 0:2");
    assert_eq!(places(&on("hlsl", linked)), "before 0:t0, maps ?, after ?");
}

#[test]
fn entry_points_are_named_attributed_or_recognised_by_their_semantics() {
    let source = "float4 one(uniform Texture2D a) : SV_Target { return 0; }\n\
        float4 two(uniform Texture2D b) : SV_Target { return 0; }\nfloat4 helper(Texture2D c) { return 0; }";
    assert_eq!(places(&on("spirv", source)), "a 0:0, b 0:1");
    assert_eq!(places(&project("entry = \"helper\"\nstage = \"fragment\"", source)), "c 0:0");
}

#[test]
fn a_binding_is_honoured_exactly_when_the_parameter_takes_a_slot_or_a_set() {
    let source = format!(
        "struct Base {{ Texture2D t; }};\nstruct Box<T> {{ T value; }};\nstruct Empty {{}};
{KERNEL} void main(
    [[vk::binding(2, 1)]] uniform Box<Base> held[2],
    [[vk::binding(0, 2)]] uniform ParameterBlock<Box<float>> block,
    [[vk::binding(3)]] uniform Box<float> data,
//                                        ^^^^ warning: binding-ignored plain data
    [[vk::binding(4)]] uniform Base* pointer,
// warning: binding-ignored pointer
    [[vk::binding(5)]] uniform ConstantBuffer<Empty> empty,
// warning: binding-ignored no data and no resource
    uniform Texture2D registered : register(t7),
// warning: binding-ignored `register`
    [[vk::binding(6)]] uint3 id : SV_DispatchThreadID) {{}}
// warning: binding-ignored not a uniform"
    );
    let project = on("spirv", &source);
    project.check(FILE);
    assert_eq!(places(&project), "$Params ?, held.value.t 1:2, block 2:0, registered 0:0");
    let other = format!("{KERNEL} void main([[vk::binding(2)]] Texture2D t) {{}}\n// warning: binding-ignored `metal`");
    on("metal", &other).check(FILE);
}

#[test]
fn stated_places_that_slangc_refuses_or_overrules_are_reported() {
    check(
        FILE,
        "
struct Pair { Texture2D a; [[vk::binding(9)]] Texture2D b; };
//                           ^^^^^^^^^^^^^^ warning: binding-on-field
[[vk::binding(0)]] Pair pair;
[[vk::binding(1)]] Texture2D second;
//                           ^^^^^^ warning: binding-overlap `pair`
SamplerState filter : register(s5, space2);
//                    ^^^^^^^^^^^^^^^^^^^^ warning: register-without-binding set 2, binding 5
[[vk::binding(7)]] uniform float4 tint;
//                                ^^^^ warning: binding-on-data
[[vk::binding(1, 3)]] ParameterBlock<Pair> block;
// error: whole-set-binding
[[vk::location(0)]] Texture2D located;
// error: misplaced-location
",
    );
    on(
        "hlsl",
        "
RWTexture2D<float> written : register(t0);
//                                    ^^ error: invalid-register `u0`
Texture2D bare : register(t);
//                        ^ error: invalid-register
Texture2D spaced : register(t1, s1);
//                              ^^ error: invalid-register
Texture2D many[100000][100000];
//        ^^^^ error: parameter-too-large
",
    )
    .check(FILE);
}

#[test]
fn quick_fixes_leave_no_warning() {
    for (source, title, expected) in [
        (
            "[[vk::binding(0)]] Texture2D a;\nTexture2D b;\n[[vk::binding(0)]] Texture2D c;",
            "Take the next free binding",
            "[[vk::binding(0)]] Texture2D a;\nTexture2D b;\n[[vk::binding(2)]] Texture2D c;",
        ),
        ("Texture2D a : register(t3, space1);", "Add", "[[vk::binding(3, 1)]] Texture2D a : register(t3, space1);"),
        ("[[vk::binding(1)]] uniform float4 a;", "Wrap", "[[vk::binding(1)]] uniform ConstantBuffer<float4> a;"),
        ("[[vk::binding(1)]] uniform float4 a;", "Remove", "uniform float4 a;"),
        ("struct S { [vk::offset(0), vk::binding(1)] float a; };", "Remove", "struct S { [vk::offset(0)] float a; };"),
        (
            "[numthreads(1, 1, 1)] void f(Texture2D a : register(t1)) {}",
            "Remove",
            "[numthreads(1, 1, 1)] void f(Texture2D a) {}",
        ),
    ] {
        assert_eq!(on("spirv", source).fixed(FILE, title), expected);
        check(FILE, expected);
    }
}
