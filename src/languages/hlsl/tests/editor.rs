use super::project;
use crate::languages::Role;
use crate::testing::Project;

const FILE: &str = "main.hlsl";
const SOURCE: &str = "
#define GAIN 2
static const uint COUNT = GAIN * 4;
/// One lamp.
struct Light { float3 colour; float range; float fade(float distance) { return range / distance; } };
StructuredBuffer<Light> lights : register(t3);
Texture2D<float> shadows;
namespace maths { float square(float x) { return x * x; } }
float blend(float first, float second);
float blend(float first, float second) { return first + second; }
float4 main(float2 uv : TEXCOORD) : SV_Target {
    Light light = lights[0];
    light.range = blend(uv.x, maths::square(COUNT));
    { float inner = 1; }
    return light.fade(1);
}
";

fn edited(old: &str, new: &str) -> Project {
    project("", &SOURCE.replacen(old, new, 1))
}

/// After `typed` is put before the `return` of `main`.
fn completions(typed: &str) -> Vec<String> {
    let project = edited("return light", &format!("{typed}\n    return light"));
    let offset = project.offset(FILE, &format!("{typed}|\n    return light"));
    project
        .front_end(FILE)
        .completions(&project.db, project.file(FILE), offset)
        .into_iter()
        .map(|it| it.label.into())
        .collect()
}

#[test]
fn hover_shows_declarations_values_layouts_and_bindings() {
    let project = project("", SOURCE);
    let describe = |marked| {
        project.front_end(FILE).describe(&project.db, project.file(FILE), project.offset(FILE, marked)).unwrap()
    };
    assert_eq!(describe("square(|COUNT").signature, "static const uint COUNT = 8");
    assert_eq!(describe("= |GAIN").signature, "#define GAIN 2");
    assert_eq!(describe("|Light light").docs.as_deref(), Some("One lamp."));
    assert_eq!(describe("light.|fade").signature, "float fade(float distance)");
    assert_eq!(describe("= |lights").bindings[0].binding, Some(3));
    let field = describe("light.|range");
    assert_eq!((field.layouts[0].rules.name(), field.member.as_deref()), ("d3d-structured", Some("range")));
    assert_eq!(describe("|SV_Target").signature, "SV_Target");
}

#[test]
fn completion_follows_types_and_scopes() {
    assert_eq!(completions("light."), ["colour", "range", "fade"]);
    assert_eq!(completions("maths::"), ["square"]);
    assert!(completions("shadows.").contains(&"SampleCmp".into()));
    assert!(completions("uv.").contains(&"xy".into()) && !completions("uv.").contains(&"z".into()));
    let names = completions("1 + ");
    assert!(["light", "uv", "lights", "lerp", "GAIN", "float3"].iter().all(|name| names.contains(&(*name).into())));
    assert!(!names.contains(&"inner".into()));
}

#[test]
fn signature_help_knows_the_objects_dimensions() {
    let project = edited("return light", "shadows.Load(int3(0, 0, 0), \n    return light");
    let call =
        project.front_end(FILE).signatures(&project.db, project.file(FILE), project.offset(FILE, "0), |")).unwrap();
    let signature = &call.overloads[call.active_overload];
    assert_eq!(
        (signature.name.as_str(), signature.parameters[call.active_parameter].as_str()),
        ("float Load", "[int2 offset]")
    );
}

#[test]
fn a_prototype_and_its_definition_are_one_symbol() {
    let project = project("", SOURCE);
    let file = project.file(FILE);
    let all = project.front_end(FILE).occurrences(&project.db, file, file, file.source(&project.db).whole());
    let named = |name: &str| all.iter().filter(|it| it.symbol.name == name).collect::<Vec<_>>();
    let blend = named("blend");
    assert_eq!(blend.iter().map(|it| it.role).collect::<Vec<_>>(), [Role::Declaration, Role::Declaration, Role::Call]);
    assert!(blend.iter().all(|it| it.symbol.declaration == blend[0].symbol.declaration));
    assert_eq!(
        named("range").iter().map(|it| it.role).collect::<Vec<_>>(),
        [Role::Declaration, Role::Read, Role::Write]
    );
}

#[test]
fn outline_and_hints() {
    let project = project("", SOURCE);
    let (front_end, file) = (project.front_end(FILE), project.file(FILE));
    let outline = front_end.outline(&project.db, file);
    let names: Vec<_> = outline.iter().map(|item| item.name.as_str()).collect();
    assert_eq!(names, ["GAIN", "COUNT", "Light", "lights", "shadows", "maths", "blend", "blend", "main"]);
    assert_eq!(project.text_of(outline[5].children[0].span), "float square(float x) { return x * x; }");
    let hints = front_end.hints(&project.db, file, file.source(&project.db).whole());
    assert_eq!(hints.iter().map(|hint| hint.label.as_str()).collect::<Vec<_>>(), ["= 8", "first:", "second:"]);
}
