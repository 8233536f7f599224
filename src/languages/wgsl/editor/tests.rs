use crate::base::text::{TextRange, TextSize};
use crate::languages::wgsl::Wgsl;
use crate::languages::wgsl::samples::PROJECT;
use crate::languages::{Checking, Completion, Description, Navigation, Occurrence, Rewriting, Role, Typing};
use crate::testing::Project;

/// The samples with one more file, whose `|` marks the cursor.
fn typing(name: &str, marked: &str) -> (Project, TextSize) {
    let text = marked.replace('|', "");
    (Project::new(&[PROJECT, &[(name, &text)]].concat()), TextSize::new(marked.find('|').unwrap() as u32))
}

fn completions(name: &str, marked: &str) -> Vec<Completion> {
    let (project, offset) = typing(name, marked);
    Wgsl.completions(&project.db, project.file(name), offset)
}

#[track_caller]
fn assert_offers(name: &str, marked: &str, present: &str, absent: &str) {
    let labels: Vec<_> = completions(name, marked).into_iter().map(|item| item.label).collect();
    for (words, is_wanted) in [(present, true), (absent, false)] {
        for word in words.split_whitespace() {
            assert_eq!(labels.iter().any(|label| label == word), is_wanted, "`{word}` at {marked:?}: {labels:?}");
        }
    }
}

fn occurrences_at(project: &Project, name: &str, marked: &str) -> Vec<Occurrence> {
    Wgsl.occurrences(
        &project.db,
        project.file(name),
        project.file(name),
        TextRange::empty(project.offset(name, marked)),
    )
}

/// For each meaning of the name at the mark, the file's name and the line that declares it.
fn declarations(project: &Project, name: &str, marked: &str) -> Vec<String> {
    let line = |occurrence: Occurrence| {
        let place = occurrence.symbol.declaration?.locate(&project.db)?;
        let source = place.file.source(&project.db);
        let line = source.text()[source.line(source.line_of(place.range.start()))].trim();
        Some(format!("{}: {line}", place.file.path(&project.db).file_name()?.display()))
    };
    occurrences_at(project, name, marked).into_iter().filter_map(line).collect()
}

fn describe(project: &Project, name: &str, marked: &str) -> Description {
    Wgsl.describe(&project.db, project.file(name), project.offset(name, marked)).unwrap()
}

#[test]
fn names_lead_to_their_declarations() {
    let project = Project::new(PROJECT);
    for (name, marked, expected) in [
        ("plain.wgsl", "light.|colour", "plain.wgsl: colour: vec3<f32>,"),
        ("plain.wgsl", "dot(|offset", "plain.wgsl: let offset = light.position - at;"),
        ("plain.wgsl", "lights[|i]", "plain.wgsl: for (var i = 0; i < COUNT; i++) {"),
        ("plain.wgsl", "(*|left)--", "plain.wgsl: fn count_down(left: ptr<function, i32>) {"),
        ("main.wesl", "return |scramble", "noise.wesl: fn hash(seed: f32) -> f32 { return fract(seed); }"),
        ("main.wesl", "|noise::hash(cell", "noise.wesl: // Stirs its input."),
        ("main.wesl", "wave.|phase", "lib.wesl: struct Wave { phase: f32 }"),
        ("main.wesl", "@else let |seed", "main.wesl: @if(FOG) let seed = noise::hash(cell.wave.phase);"),
        ("surface.wgsl", "- |DEPTH", "surface.wgsl: const DEPTH = 2.0;"),
        ("surface.wgsl", "{|Ripple", "waves.wgsl: struct Ripple { phase: f32 }"),
    ] {
        assert_eq!(declarations(&project, name, marked), [expected], "{marked}");
    }
}

#[test]
fn a_local_hides_an_outer_name_only_after_its_statement() {
    let source = "const a = 1;\nfn f() {\nlet a = a + 1;\n{ let a = 2; }\n_ = a;\n}";
    let project = Project::new(&[("a.wgsl", source)]);
    assert_eq!(declarations(&project, "a.wgsl", "= |a + 1"), ["a.wgsl: const a = 1;"]);
    assert_eq!(declarations(&project, "a.wgsl", "_ = |a"), ["a.wgsl: let a = a + 1;"]);
}

#[test]
fn members_resolve_in_every_variant_and_in_inactive_code() {
    let project = Project::new(&[
        ("shaderlens.toml", "defines = { OFF = false }"),
        (
            "a.wesl",
            "@if(A) import super::b::S;\n@else import super::c::S;\n@if(OFF) fn f(s: array<S, 2>) { let t = s[0]; _ = t.x; }",
        ),
        ("b.wesl", "struct S { x: f32 }"),
        ("c.wesl", "struct S { x: u32 }"),
    ]);
    assert_eq!(
        declarations(&project, "a.wesl", "t.|x"),
        ["b.wesl: struct S { x: f32 }", "c.wesl: struct S { x: u32 }"]
    );
}

#[test]
fn names_resolve_in_a_branch_that_splits_an_expression() {
    let source = "const a = 1;\nfn f(b: i32) -> i32 {\nreturn\n#ifdef A\nmax(1,\n#else\nmin(a + b,\n#endif\n2);\n}";
    let project = Project::new(&[("a.wgsl", source)]);
    assert_eq!(declarations(&project, "a.wgsl", "|a + b"), ["a.wgsl: const a = 1;"]);
    assert_eq!(declarations(&project, "a.wgsl", "a + |b"), ["a.wgsl: fn f(b: i32) -> i32 {"]);
}

#[test]
fn each_use_has_its_role() {
    let project = Project::new(PROJECT);
    let marks = ["var |sum", "|sum.y = 1.0", "_ = |sum", "|count_down(&"];
    let roles = marks.map(|marked| occurrences_at(&project, "plain.wgsl", marked)[0].role);
    assert_eq!(roles, [Role::Declaration, Role::Write, Role::Read, Role::Call]);
}

#[test]
fn a_description_has_the_type_the_value_and_the_comment() {
    let project = Project::new(PROJECT);
    for (marked, signature, docs) in [
        ("i < |COUNT", "const COUNT: AbstractInt = 4", None),
        ("dot(|offset", "let offset: vec3<f32>", None),
        ("+= |shade", "fn shade(light: Light, at: vec3f) -> vec3f", Some("How much of `light` reaches `at`.")),
        ("light: |Light", "struct Light", Some("A point light.")),
        ("light.|position", "@align(16) position: vec3f", Some("In world space.")),
        ("|lights[i]", "@group(0) @binding(0) var<storage, read> lights: Lights", None),
        ("sum.|x", "x: f32", None),
    ] {
        let description = describe(&project, "plain.wgsl", marked);
        assert_eq!((description.signature.as_str(), description.docs.as_deref()), (signature, docs));
    }
    let member = describe(&project, "plain.wgsl", "light.|colour");
    assert_eq!((member.member.as_deref(), member.layouts[0].name.as_str()), (Some("colour"), "Light"));
    assert_eq!(project.text_of(describe(&project, "plain.wgsl", "|lights[i]").type_declaration.unwrap()), "Light");
    assert_eq!(describe(&project, "main.wesl", "|depth").notes, ["It exists where `FOG && !FLAT`."]);
}

#[test]
fn built_in_names_are_described() {
    let project = Project::new(PROJECT);
    for marked in ["|dot(", "@|align", "<|storage", ": |vec3f", "|array<", "enable |f16", "off, |derivative_uniformity"]
    {
        assert!(describe(&project, "plain.wgsl", marked).docs.is_some(), "{marked}");
    }
}

#[test]
fn completion_knows_its_place() {
    let prelude = "struct S { mass: f32, at: vec3f }\nconst N = 2;\nvar<private> g: S;\n";
    for (marked, present, absent) in [
        ("fn f(p: ptr<function, S>) { p.| }", "mass at", "g N"),
        ("fn f() { let a = max(g.|\n  let b = 1; }", "mass", "b"),
        ("fn f() { g.at.z| }", "x xyz rgb zx", "w"),
        ("fn f() { frexp(1.0).| }", "fract exp", "x"),
        ("fn f(p: f32) { let a = 1; { let b = 2; } | let c = 3; }", "a p g N f S max vec3f return", "b c storage fn"),
        ("fn f() { let a = 1; let b = |", "a true", "b return"),
        ("fn f() { let | }", "", "g let"),
        ("fn f(a: |", "S f32", "g N max"),
        ("fn f() -> @location(0) | {}", "S vec4f", "g"),
        ("struct T { a: array<|", "S", "N"),
        ("struct T { a: array<f32, |> }", "N", "S"),
        ("struct T { a: f32, | }", "", "S f32"),
        ("var<|", "storage uniform", "read S"),
        ("var<storage, |> b: S;", "read read_write", "uniform"),
        ("var t: texture_storage_2d<|", "rgba8unorm", "f32"),
        ("@|", "group vertex", "if S"),
        ("fn f(@builtin(|) a: u32) {}", "vertex_index", "N"),
        ("fn f(@interpolate(flat, |", "first", "center"),
        ("@group(|", "N", "g"),
        ("@group(0) @binding(0) |", "var", "S"),
        ("fn f() {}\nstr|", "struct", "S"),
        ("fn f() { _ = 1.5|", "", "x N"),
        ("fn f() { _ = rayQ| }", "", "rayQueryProceed"),
    ] {
        assert_offers("a.wgsl", &format!("{prelude}{marked}"), present, absent);
    }
    assert_offers("a.wgsl", "enable |", "f16", "fn");
}

#[test]
fn completion_follows_import_paths() {
    assert_offers("a.wesl", "import |", "package super", "lib");
    assert_offers("a.wesl", "import package::|", "lib main", "hash");
    assert_offers("a.wesl", "import package::lib::{noise::{hash}, |", "Wave TAU noise", "hash");
    assert_offers("a.wesl", "import package::lib;\nfn f() { lib::noise::| }", "hash", "Wave");
    assert_offers("a.wgsl", "#import pond::|", "waves surface", "Ripple");
    assert_offers("a.wgsl", "#import pond::waves::{\n  Ripple,\n  |\n}", "height", "waves");
    assert_offers("a.wgsl", "#import pond::waves\n|", "fn", "height");
}

#[test]
fn completion_imports_what_is_not_in_scope() {
    let import =
        |name, marked, label| completions(name, marked).into_iter().find(|it| it.label == label).unwrap().import;
    assert_eq!(import("a.wesl", "const a = TA|", "TAU").unwrap().1, "import package::lib::TAU;\n\n");
    assert_eq!(
        import("a.wgsl", "#import pond::waves\nconst a = SP|", "SPEED").unwrap().1,
        "\n#import pond::waves::SPEED"
    );
    assert_eq!(import("a.wesl", "import package::lib::TAU;\nconst a = TA|", "TAU"), None);
}

#[test]
fn signatures_follow_the_innermost_call() {
    let shown = |marked: &str| {
        let (project, offset) =
            typing("a.wgsl", &format!("struct S {{ a: f32, b: u32 }}\nfn g(x: f32, y: S) {{}}\nfn f() {{ {marked}"));
        let call = Wgsl.signatures(&project.db, project.file("a.wgsl"), offset)?;
        let signature = &call.overloads[call.active_overload];
        Some(format!("{} {}", signature.name, signature.parameters[call.active_parameter]))
    };
    assert_eq!(shown("g(max(1, 2), |").unwrap(), "fn g y: S");
    assert_eq!(shown("g(1, S((1 + |), 2)); }").unwrap(), "S a: f32");
    assert_eq!(shown("_ = vec3f(1, 2, |); }").unwrap(), "vec3f z: f32");
    assert!(shown("_ = clamp(1.0, |").unwrap().starts_with("fn clamp low"));
    assert_eq!(shown("g(1, S())|; }"), None);
}

#[test]
fn hints_show_what_the_text_does_not() {
    let source =
        "fn g(x: f32, y: f32) -> f32 { return x; }\nfn f(y: f32) { let a = g(1, y); let b: u32 = 1; let c = vec2f(); }";
    let project = Project::new(&[("a.wgsl", source)]);
    let file = project.file("a.wgsl");
    let hints = Wgsl.hints(&project.db, file, file.source(&project.db).whole());
    let shown: Vec<_> = hints.iter().map(|hint| (project.text_of(hint.span), hint.label.as_str())).collect();
    assert_eq!(shown, [("a", ": f32"), ("1", "x:")]);
}

#[test]
fn the_outline_and_the_links() {
    let project = Project::new(PROJECT);
    let outline = Wgsl.outline(&project.db, project.file("main.wesl"));
    assert_eq!(
        outline.iter().map(|item| item.name.as_str()).collect::<Vec<_>>(),
        ["Cell", "DENSITY", "DENSITY", "height"]
    );
    assert_eq!(project.text_of(outline[0].children[1].name_span), "depth");
    assert!(project.text_of(outline[3].span).ends_with(";\n}"));
    let links = Wgsl.links(&project.db, project.file("surface.wgsl"));
    let links: Vec<_> = links.into_iter().map(|(span, file)| (project.text_of(span), file)).collect();
    assert_eq!(links, [("waves", project.file("waves.wgsl")); 2]);
}

#[test]
fn only_identifiers_can_be_names() {
    assert_eq!(["lumière", "max"].map(|name| Wgsl.refuse_name(name)), [None, None]);
    for name in ["fn", "self", "__a", "_", "1a", "a b", ""] {
        assert!(Wgsl.refuse_name(name).is_some(), "{name}");
    }
}

#[test]
fn every_method_answers_while_a_file_is_typed() {
    let mut project = Project::new(PROJECT);
    for (name, text) in [PROJECT[0], PROJECT[1], PROJECT[4]] {
        let file = project.file(name);
        for end in (0..text.len()).step_by(11) {
            project.db.open(&project.path(name), crate::base::config::Family::Wgsl, text[..end].into());
            let (db, offset) = (&project.db, TextSize::new(end as u32));
            let (whole, mut spans) = (TextRange::up_to(offset), Vec::new());
            spans.extend(Wgsl.diagnostics(db, file).into_iter().map(|it| it.place));
            spans.extend(Wgsl.occurrences(db, file, file, whole).into_iter().map(|it| it.span));
            spans.extend(Wgsl.hints(db, file, whole).into_iter().map(|it| it.span));
            spans.extend(Wgsl.outline(db, file).into_iter().map(|it| it.name_span));
            spans.extend(Wgsl.describe(db, file, offset).and_then(|it| it.span));
            spans.extend(Wgsl.completions(db, file, offset).into_iter().filter_map(|it| Some(it.import?.0)));
            Wgsl.signatures(db, file, offset);
            assert!(spans.iter().all(|span| span.locate(db).is_some_and(|place| place.file == file)));
        }
    }
}
