use crate::testing::Project;

#[test]
fn only_exported_imports_are_passed_on() {
    let main = "
import lib.outer_part;
int f() { return outer() + passed() + kept(); }
//                                    ^^^^ error: undefined-name
";
    Project::new(&[
        ("main.slang", main),
        ("lib/outer-part.slang", "__exported import passed;\nimport \"kept.slang\";\nint outer() { return kept(); }"),
        ("lib/passed.slang", "int passed() { return 1; }"),
        ("lib/kept.slang", "int kept() { return 1; }"),
    ])
    .check("main.slang");
}

#[test]
fn a_missing_import_lists_the_folders_and_is_the_only_error() {
    let project = Project::new(&[
        ("shaderlens.toml", "search-paths = ['lib']"),
        ("a.slang", "import gone;\nThing f() { return make(); }"),
    ]);
    let [error] = &project.diagnostics("a.slang")[..] else { panic!("not one error") };
    assert_eq!((error.rule.code, error.place.text(&project.db)), ("unresolved-import", "gone"));
    assert!(error.message.contains("`gone.slang`") && error.message.ends_with("lib`"), "{}", error.message);
}

#[test]
fn a_part_is_checked_in_its_module() {
    let part = "
implementing scene;
int f() { return sibling() + top() + nobody(); }
//                                   ^^^^^^ error: undefined-name
";
    let project = Project::new(&[
        ("scene.slang", "module scene;\n__include parts.a;\n__include \"parts/b\";\nint top() { return 1; }"),
        ("parts/a.slang", part),
        ("parts/b.slang", "implementing scene;\nint sibling() { return f(); }"),
        ("parts/new.slang", "implementing scene;\nint g() { return top(); }"),
    ]);
    ["parts/a.slang", "parts/b.slang", "parts/new.slang"].into_iter().for_each(|name| project.check(name));
}

#[test]
fn parts_and_modules_are_not_mixed_up() {
    let main = "
module main;
__include whole;
//        ^^^^^ error: module-structure use `import`
__include plain;
//        ^^^^^ error: module-structure `implementing main;`
import part;
//     ^^^^ error: module-structure a part of the module `whole`
import ring;
//     ^^^^ error: circular-import
";
    let others = [
        ("whole.slang", "module whole;"),
        ("plain.slang", ""),
        ("part.slang", "implementing whole;"),
        ("ring.slang", "import main;"),
    ];
    Project::new(&[&[("main.slang", main)], &others[..]].concat()).check("main.slang");
}

#[test]
fn a_header_is_checked_in_a_file_that_includes_it() {
    let header = "
float3 shade(Light light) { return light.colour * GAIN * dim; }
//                                                       ^^^ error: undefined-name
";
    let main =
        "#define GAIN 2\nstruct Light { float3 colour; };\n#include \"outer.hlsli\"\nstatic int wrong = nothing;";
    Project::new(&[("main.hlsl", main), ("outer.hlsli", "#include \"sub/shade.hlsli\""), ("sub/shade.hlsli", header)])
        .check("sub/shade.hlsli");
}

#[test]
fn an_edit_to_an_import_reaches_its_importer() {
    let mut project =
        Project::new(&[("a.slang", "import b;\nint f() { return g(); }"), ("b.slang", "int g() { return 1; }")]);
    project.check("a.slang");
    project.executions();
    project.replace("b.slang", "return 1", "return 1 + 1");
    project.check("a.slang");
    assert_eq!(project.executions(), ["latest_unit"]);
    project.replace("b.slang", "g(", "h(");
    assert_eq!(project.diagnostics("a.slang").len(), 1);
}

#[test]
fn typing_in_a_body_rechecks_only_that_body() {
    let source =
        "#define N 2\n// note\nstruct S { int get() { return N; } };\nint f() { return 1; }\nint g() { return f(); }";
    let mut project = Project::new(&[("a.slang", source)]);
    project.check("a.slang");
    for (old, new) in [("return 1;", "if (N > 1) { return 3; }\n return 1;"), ("return N", "return N * N")] {
        project.executions();
        project.replace("a.slang", old, new);
        project.check("a.slang");
        let ran = project.executions();
        assert_eq!(ran.iter().filter(|query| *query == "check_body").count(), 1);
        assert!(!ran.iter().any(|query| ["parse_unit", "model"].contains(&query.as_str())), "{ran:?}");
    }
    project.replace("a.slang", "note", "a longer note");
    project.check("a.slang");
    assert!(!project.executions().iter().any(|query| query == "check_body"));
}

#[test]
fn core_is_the_standard_library_even_beside_a_file_of_that_name() {
    let main = "
import core;
int f() { return max(1, own()); }
//                      ^^^ error: undefined-name
";
    Project::new(&[("main.slang", main), ("core.slang", "int own() { return 1; }")]).check("main.slang");
}

#[test]
fn a_missing_file_is_offered_the_nearest_name_beside_it() {
    let project = Project::new(&[("a.hlsl", "#include \"lib/RayTracin.h\""), ("lib/RayTracing.h", "")]);
    assert_eq!(project.diagnostics("a.hlsl")[0].help.as_deref(), Some("did you mean `RayTracing.h`?"));
}

#[test]
fn an_include_that_differs_only_in_case_is_told_the_real_path() {
    for spelling in ["lib/Raytracing.h", "LIB/RayTracing.h"] {
        let project = Project::new(&[("a.hlsl", &format!("#include \"{spelling}\"")), ("lib/RayTracing.h", "")]);
        let message = project.diagnostics("a.hlsl").remove(0).message;
        assert!(message.contains("lib/RayTracing.h"), "{message}");
    }
}

#[test]
fn a_name_that_two_imports_declare_is_ambiguous() {
    let main = "import a;\nimport b;\nint f() { return only; }\nint g() { return both; }\n// error: ambiguous-name\n";
    let a = "static const int both = 1;\nstatic const int only = 1;";
    Project::new(&[("main.slang", main), ("a.slang", a), ("b.slang", "static const int both = 2;")])
        .check("main.slang");
}

#[test]
fn a_module_of_an_installed_package_is_found() {
    let main = "
import slangpy;
import sgl.device.print;
import nothing;
//     ^^^^^^^ error: unresolved-import
float2 f() { return call_id() + printed(); }
//                            ^ error: invalid-operation";
    for site in [".venv/lib/python3.12/site-packages", "venv/Lib/site-packages"] {
        let core = format!("{site}/slangpy/slang/slangpy.slang");
        let print = format!("{site}/slangpy/shaders/sgl/device/print.slang");
        // With search paths stated, no root is inferred.
        let settings = ("shaderlens.toml", "search-paths = [\"src\"]");
        let files = [("src/main.slang", main), (&core, "int2 call_id();"), (&print, "int3 printed();"), settings];
        Project::new(&files).check("src/main.slang");
    }
}
