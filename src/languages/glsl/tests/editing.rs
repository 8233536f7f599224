use crate::languages::{Description, Role};
use crate::testing::Project;

const NAME: &str = "a.frag";
const SOURCE: &str = "#version 450
#define TWICE(x) (2.0 * (x))
const int COUNT = 2 * 2;
// A point light.
struct Light { vec3 position; float radius; };
layout(set = 1, binding = 2) uniform Scene { Light lights[COUNT]; } scene;
float fade(float distance);
float fade(float distance) { return TWICE(distance); }
void main() {
    float total = fade(scene.lights[0].radius);
#ifdef DEBUG
    total = scene.lights[1].radius;
#endif
    total += mix(1.0, 2.0, 0.5);
}";

fn describe(marked: &str) -> Description {
    let project = Project::new(&[(NAME, SOURCE)]);
    project.front_end(NAME).describe(&project.db, project.file(NAME), project.offset(NAME, marked)).unwrap()
}

/// After `typed` is put in front of the last statement.
fn completions(typed: &str) -> Vec<String> {
    let project = Project::new(&[(NAME, &SOURCE.replace("    total +=", &format!("{typed}\n    total +=")))]);
    let offset = project.offset(NAME, &format!("{typed}|\n    total +="));
    project
        .front_end(NAME)
        .completions(&project.db, project.file(NAME), offset)
        .iter()
        .map(|it| it.label.to_string())
        .collect()
}

#[test]
fn hover_shows_declarations_layouts_and_bindings() {
    assert_eq!(describe("int C|OUNT").signature, "const int COUNT = 4");
    assert_eq!(describe("{ L|ight lights").docs.as_deref(), Some("A point light."));
    assert_eq!(describe("m|ix(").signature, "float mix(float x, float y, float a)");
    assert_eq!(describe("return T|WICE").signature, "#define TWICE(x) (2.0 * (x))");
    let radius = describe("[0].r|adius");
    assert_eq!(
        (radius.member.as_deref(), radius.layouts[0].holder.as_deref()),
        (Some("radius"), Some("uniform buffer `Scene`"))
    );
    assert_eq!(describe("(s|cene").bindings[0].binding, Some(2));
}

#[test]
fn occurrences_reach_prototypes_and_inactive_code() {
    let project = Project::new(&[(NAME, SOURCE)]);
    let (db, file) = (&project.db, project.file(NAME));
    let all = project.front_end(NAME).occurrences(db, file, file, file.source(db).whole());
    for (name, count) in [("fade", 3), ("radius", 3), ("total", 3), ("x", 2), ("TWICE", 2)] {
        let found: Vec<_> = all.iter().filter(|it| it.symbol.name == name).collect();
        assert_eq!(found.len(), count, "{name}");
        assert!(found.iter().all(|it| it.symbol == found[0].symbol), "{name}");
    }
    assert!(all.iter().any(|it| it.symbol.name == "total" && it.role == Role::Write));
}

#[test]
fn completion_knows_its_place() {
    assert_eq!(completions("scene.lights[COUNT - 1]."), ["position", "radius"]);
    assert!(completions("scene.lights[0].position.").contains(&"xyz".into()));
    assert!(completions("tot").contains(&"total".into()));
    let built_ins = completions("gl_");
    assert!(built_ins.contains(&"gl_FragCoord".into()) && !built_ins.contains(&"gl_Position".into()));
    assert!(completions("layout(").contains(&"binding".into()));
    assert!(completions("#extension GL_").contains(&"GL_EXT_ray_query".into()));
}

#[test]
fn signatures_outline_and_hints() {
    let project = Project::new(&[(NAME, SOURCE)]);
    let (db, file, front_end) = (&project.db, project.file(NAME), project.front_end(NAME));
    let call = front_end.signatures(db, file, project.offset(NAME, "mix(1.0, |2.0")).unwrap();
    assert_eq!(call.overloads[call.active_overload].parameters[call.active_parameter], "float y");
    let outline: Vec<_> = front_end.outline(db, file).into_iter().map(|item| item.name).collect();
    assert_eq!(outline, ["TWICE", "COUNT", "Light", "Scene", "scene", "fade", "fade", "main"]);
    let hints: Vec<_> = front_end.hints(db, file, file.source(db).whole()).into_iter().map(|hint| hint.label).collect();
    assert_eq!(hints, ["= 4", "distance:"]);
}
