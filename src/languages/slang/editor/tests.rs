use crate::base::text::{TextRange, TextSize};
use crate::languages::{Completion, Description, Occurrence, OutlineItem, Role};
use crate::testing::Project;

const LIGHTS: &str = "
/// Gives light.
interface IEmitter { float power(); }
struct Light : IEmitter
{
    float3 colour; ///< Linear.
    float radius;
    static const int LIMIT = 2 * 4;
    __init(float size) { radius = size; colour = 1; }
    float power() { return radius; }
};
";

const MAIN: &str = "import lights;
#define SCALE(value) ((value) * gain)
namespace tone { float map(float level, float bias); }
namespace tone { float map(float level, float bias) { return level + bias; } }
enum Mode { Off, On }
static const float gain = 1.5;
[[vk::binding(3, 1)]] ConstantBuffer<Light> sun;

[shader(\"fragment\")]
float4 main(float2 uv : TEXCOORD) : SV_Target
{
    let lamp = Light(2.0);
    float total = SCALE(lamp.power());
    { int inner = 1; total += inner; }
#ifdef SOFT
    Light spare = lamp;
    total = spare.radius * gain;
#endif
    total = tone::map(total, 0.5);
    return float4(lerp(sun.colour, lamp.colour.bgr, uv.x), total);
}
";

fn project(main: &str) -> Project {
    Project::new(&[
        ("main.slang", main),
        ("lights.slang", LIGHTS),
        ("util/noise.slang", "float perlin(float x) { return x; }"),
    ])
}

fn occurrences(project: &Project, within: TextRange) -> Vec<Occurrence> {
    project.front_end("main.slang").occurrences(
        &project.db,
        project.file("main.slang"),
        project.file("main.slang"),
        within,
    )
}

#[track_caller]
fn name_at(project: &Project, marked: &str) -> Occurrence {
    let offset = project.offset("main.slang", marked);
    let is_there = |one: &Occurrence| one.span.locate(&project.db).unwrap().range.contains(offset);
    occurrences(project, TextRange::empty(offset)).into_iter().find(is_there).expect(marked)
}

/// The trimmed line on which the name is declared.
#[track_caller]
fn definition(project: &Project, marked: &str) -> String {
    let place = name_at(project, marked).symbol.declaration.expect(marked).locate(&project.db).unwrap();
    let source = place.file.source(&project.db);
    source.text()[source.line(source.line_of(place.range.start()))].trim().to_owned()
}

fn uses(project: &Project, marked: &str) -> usize {
    let (declaration, whole) =
        (name_at(project, marked).symbol.declaration, project.file("main.slang").source(&project.db).whole());
    let spans =
        occurrences(project, whole).into_iter().filter(|one| one.symbol.declaration == declaration).map(|one| one.span);
    spans.collect::<rustc_hash::FxHashSet<_>>().len()
}

#[track_caller]
fn describe(project: &Project, name: &str, marked: &str) -> Description {
    project.front_end(name).describe(&project.db, project.file(name), project.offset(name, marked)).expect(marked)
}

/// The project with `marked` typed in place of `old`, and where its `|` is.
fn typing(old: &str, marked: &str) -> (Project, TextSize) {
    let text = MAIN.replacen(old, marked, 1);
    (project(&text.replacen('|', "", 1)), TextSize::new(text.find('|').unwrap() as u32))
}

fn completions(old: &str, marked: &str) -> Vec<Completion> {
    let (project, offset) = typing(old, marked);
    project.front_end("main.slang").completions(&project.db, project.file("main.slang"), offset)
}

#[track_caller]
fn offers(old: &str, marked: &str, present: &[&str], absent: &[&str]) {
    let labels: Vec<_> = completions(old, marked).into_iter().map(|item| item.label).collect();
    let has = |name: &&str| labels.iter().any(|label| label == name);
    assert!(present.iter().all(has) && !absent.iter().any(has), "{marked}: {:?}", &labels[..labels.len().min(40)]);
}

#[test]
fn the_sample_is_valid() {
    project(MAIN).check("main.slang");
}

#[test]
fn only_a_name_outside_the_bodies_has_the_declarations_checked_again() {
    let project = project("struct Light { float radius; };\nfloat reach(Light light) { return light.radius; }");
    let checks_again = |marked: &str| {
        name_at(&project, marked);
        project.executions().iter().any(|query| query == "declaration_facts")
    };
    assert!(!checks_again("light.|radius"));
    assert!(checks_again("reach(|Light"));
}

#[test]
fn describing_a_function_lays_nothing_out() {
    let project = project("uniform float gain;\nfloat one() { return 1; }\nfloat level() { return one() * gain; }");
    let lays_out = |marked: &str| {
        describe(&project, "main.slang", marked);
        project.executions().iter().any(|query| query == "parameters")
    };
    assert!(!lays_out("return |one"));
    assert!(lays_out("* |gain"));
}

#[test]
fn names_lead_to_their_declarations() {
    let project = project(MAIN);
    assert_eq!(definition(&project, "= |Light(2"), "struct Light : IEmitter");
    assert_eq!(definition(&project, "lamp.|power"), "float power() { return radius; }");
    assert_eq!(definition(&project, "sun.|colour"), "float3 colour; ///< Linear.");
    assert_eq!(definition(&project, "|lamp.colour"), "let lamp = Light(2.0);");
    assert_eq!(definition(&project, "= |SCALE"), "#define SCALE(value) ((value) * gain)");
    assert!(definition(&project, "float |map(").contains("return level"));
    assert_eq!(name_at(&project, "|lerp").symbol.declaration, None);
    assert_eq!(name_at(&project, "|total = tone").role, Role::Write);
    assert_eq!(name_at(&project, "::|map").role, Role::Call);
}

#[test]
fn names_are_found_in_inactive_branches_and_in_macros() {
    let project = project(MAIN);
    assert_eq!(definition(&project, "spare.|radius"), "float radius;");
    assert_eq!(definition(&project, "|spare.radius"), "Light spare = lamp;");
    assert_eq!(definition(&project, "* |gain)"), "static const float gain = 1.5;");
    assert_eq!(uses(&project, "float |gain"), 3);
    assert_eq!(uses(&project, "let |lamp"), 4);
    assert_eq!(uses(&project, "SCALE(|value"), 2);
    assert_eq!(uses(&project, "namespace |tone"), 3);
}

#[test]
fn a_declaration_in_each_branch_is_one_symbol() {
    let project = project(
        "#if 0\nstatic float gain;\nfloat f(float other) { return other; }\n#else\nstatic half gain;\n#endif\nstatic half other = gain;",
    );
    assert_eq!(uses(&project, "= |gain"), 3);
    assert_eq!(uses(&project, "half |other"), 1);
}

#[test]
fn names_are_found_in_dropped_arguments_and_across_branches() {
    let project =
        project("#define LOG(x)\nvoid f(int a) {\n#if 0\nint b;\n#endif\nLOG(a + 1);\n#if 0\nb = a;\n#endif\n}");
    assert_eq!((uses(&project, "int |a"), uses(&project, "int |b")), (3, 2));
}

#[test]
fn a_dropped_argument_may_hold_braces() {
    let project = project("#define TABLE(...)\nenum Mode { On }\nTABLE(Mode, {\n{ Mode::On },\n});\n");
    assert_eq!(definition(&project, "Mode::|On"), "enum Mode { On }");
}

#[test]
fn inactive_code_declares_lists_and_built_in_generics() {
    let project = project("void f() {\n#if 0\nint a = min(1, 2), b;\nvector<int, 2> c = a + b;\nc.x = b;\n#endif\n}");
    assert_eq!((uses(&project, ", |b;"), uses(&project, "> |c")), (3, 2));
}

#[test]
fn the_only_global_is_found_from_an_inactive_function() {
    let project = project("static const int size = 1;\n#ifdef BIG\nint f() { return size; }\n#endif\n");
    assert_eq!(uses(&project, "int |size"), 2);
}

#[test]
fn descriptions() {
    let project = project(MAIN);
    let at = |marked| describe(&project, "main.slang", marked);
    assert_eq!(at("|lamp.power").signature, "Light lamp");
    assert_eq!(project.text_of(at("|lamp.power").type_declaration.unwrap()), "Light");
    assert_eq!(at("float |gain").signature, "static const float gain = 1.5");
    assert_eq!(at("Off, |On").signature, "Mode.On = 1");
    assert_eq!(at("sun.|colour").docs.unwrap(), "Linear.");
    assert_eq!(at("= |SCALE").signature, "#define SCALE(value) ((value) * gain)");
    assert_eq!(at(".|bgr").signature, "float3 bgr");
    assert!(at("|lerp").signature.starts_with("float3 lerp(float3 ") && at("|lerp").docs.is_some());
    assert!(["|SV_Target", "vk::|binding", "|float2"].into_iter().all(|marked| at(marked).docs.is_some()));
    assert_eq!((at("|sun;").bindings.len(), at("|sun;").layouts.len()), (1, 1));
    let at = |marked| describe(&project, "lights.slang", marked);
    assert_eq!(at("|LIMIT").signature, "static const int Light.LIMIT = 8");
    assert_eq!(at(": |IEmitter").docs.unwrap(), "Gives light.");
    assert_eq!(project.text_of(at("struct |Light").implements[0]), "IEmitter");
    assert_eq!(project.text_of(at("|power() { r").implements[0]), "power");
}

#[test]
fn the_outline_nests() {
    fn show(items: &[OutlineItem]) -> String {
        let one = |item: &OutlineItem| match &item.children[..] {
            [] => item.name.to_string(),
            inner => format!("{}({})", item.name, show(inner)),
        };
        items.iter().map(one).collect::<Vec<_>>().join(" ")
    }
    let project = project(MAIN);
    let items = project.front_end("main.slang").outline(&project.db, project.file("main.slang"));
    assert_eq!(show(&items), "SCALE tone(map) tone(map) Mode(Off On) gain sun main");
    let main = project.text_of(items[6].span);
    assert!(main.starts_with("[shader") && main.ends_with('}'));
}

#[test]
fn completion_knows_its_place() {
    let statement = "total = tone::map(total, 0.5);";
    offers(statement, "lamp.|", &["colour", "power"], &["LIMIT", "total", "__init"]);
    offers(statement, "lamp.|\n    float next = 1;", &["colour"], &["total"]);
    offers(statement, "max(1, sun.ra|", &["radius"], &["colour"]);
    offers(statement, "lamp.colour.x|", &["x", "xz", "xyz"], &["xw"]);
    offers(statement, "Light.|", &["LIMIT"], &["colour"]);
    offers(statement, "tone::|", &["map"], &["gain"]);
    offers(statement, "Mode m = Mode.|;", &["On"], &["gain"]);
    offers(
        statement,
        "|\n int later;",
        &["lamp", "uv", "gain", "Light", "lerp", "float3", "SCALE", "return"],
        &["inner", "later", "import"],
    );
    offers("total += inner;", "total += |", &["inner"], &[]);
    offers("total = spare.radius * gain;", "lamp.|", &["radius"], &["total"]);
    offers("SV_Target", "|", &["SV_Target"], &["gain"]);
    offers("TEXCOORD", "SV_P|", &["SV_Position"], &["gain"]);
    offers("[shader", "[nu|]\n[shader", &["numthreads"], &["gain"]);
    offers("vk::binding", "vk::|", &["binding"], &["numthreads"]);
    offers("fragment", "|", &["compute"], &["gain"]);
    offers("#ifdef SOFT", "#if|", &["ifdef"], &["gain"]);
    offers("import lights;", "import |", &["lights", "util"], &["main"]);
    offers("import lights;", "import util.|", &["noise"], &["lights"]);
    offers("import lights;", "#include \"util/|\"", &["noise.slang"], &[]);
    offers("enum Mode", "struct Lamp : |\nenum Mode", &["IEmitter"], &["SV_Target"]);
}

#[test]
fn a_name_of_another_module_brings_its_import() {
    let (project, offset) = typing("total = tone", "total = perl| + tone");
    let all = project.front_end("main.slang").completions(&project.db, project.file("main.slang"), offset);
    let (span, text) = all.into_iter().find(|item| item.label == "perlin").unwrap().import.unwrap();
    assert_eq!(text, "import util.noise;\n");
    assert_eq!(span.locate(&project.db).unwrap().range, TextRange::empty(TextSize::of("import lights;\n")));
}

#[test]
fn signatures_follow_the_cursor() {
    let active = |marked| {
        let (project, offset) = typing("total = tone::map(total, 0.5);", marked);
        let call = project.front_end("main.slang").signatures(&project.db, project.file("main.slang"), offset)?;
        let signature = &call.overloads[call.active_overload];
        Some(format!("{}: {}", signature.name, signature.parameters[call.active_parameter]))
    };
    assert_eq!(active("tone::map(|").unwrap(), "float map: float level");
    assert_eq!(active("tone::map(max(1, 2), (1 + |").unwrap(), "float map: float bias");
    assert_eq!(active("Light(|);").unwrap(), "Light: float size");
    assert_eq!(active("float3(1, |").unwrap(), "float3: float y");
    assert_eq!(active("SCALE(|);").unwrap(), "SCALE: value");
    assert_eq!(active("[unroll(|)] for (;;) {}").unwrap(), "unroll: count");
    assert_eq!(active("tone::map(1, 2)|;"), None);
}

#[test]
fn hints_show_types_parameters_and_values() {
    let project = project(MAIN);
    let file = project.file("main.slang");
    let hints = project.front_end("main.slang").hints(&project.db, file, file.source(&project.db).whole());
    let shown: Vec<_> = hints.iter().map(|hint| (project.text_of(hint.span), hint.label.as_str())).collect();
    assert!(
        [("On", "= 1"), ("lamp", ": Light"), ("0.5", "bias:")].iter().all(|hint| shown.contains(hint)),
        "{shown:?}"
    );
}

#[test]
fn links_and_names() {
    let project = project(MAIN);
    let front_end = project.front_end("main.slang");
    let [(span, target)] = front_end.links(&project.db, project.file("main.slang"))[..] else { panic!("not one link") };
    assert_eq!((project.text_of(span), target), ("lights", project.file("lights.slang")));
    assert!(["for", "float3", "2x", "a b", ""].iter().all(|name| front_end.refuse_name(name).is_some()));
    assert_eq!(front_end.refuse_name("sample"), None);
}

#[test]
fn half_typed_text_is_survived() {
    let mut project = project("");
    let (front_end, file) = (project.front_end("main.slang"), project.file("main.slang"));
    for (at, letter) in MAIN.char_indices() {
        let offset = TextSize::new(at as u32 + 1);
        project.db.edit(file, TextRange::empty(TextSize::new(at as u32)), &letter.to_string());
        project.diagnostics("main.slang");
        let (db, whole) = (&project.db, TextRange::up_to(offset));
        _ = (front_end.describe(db, file, offset), front_end.signatures(db, file, offset), front_end.outline(db, file));
        _ = (front_end.occurrences(db, file, file, whole), front_end.hints(db, file, whole));
        if !letter.is_alphanumeric() && letter != ' ' {
            front_end.completions(db, file, offset);
        }
    }
    project.check("main.slang");
}

#[test]
fn hover_shows_the_signatures_of_derivatives() {
    let project = Project::new(&[("main.slang", "[Differentiable] float scale(float x, int by) { return x * by; }")]);
    assert_eq!(
        describe(&project, "main.slang", "sca|le").notes,
        [
            "Derivative: DifferentialPair<float> fwd_diff(scale)(DifferentialPair<float>, int)",
            "Derivative: void bwd_diff(scale)(inout DifferentialPair<float>, int, float)",
        ]
    );
}
