use super::*;
use crate::testing::Project;

fn with_flags(name: &str, flags: &str) -> Compilation {
    let project = Project::new(&[("shaderlens.toml", &format!("flags = '{flags}'")), (name, "")]);
    of(&project.db, project.file(name)).clone()
}

fn codes(project: &Project, name: &str) -> Vec<&'static str> {
    project.diagnostics(name).iter().map(|diagnostic| diagnostic.rule.code).collect()
}

#[test]
fn each_compiler_spells_its_flags_its_own_way() {
    for (name, flags) in [
        ("a.slang", r#"slangc a.slang -DA=2 -I "my inc" -entry go -profile ps_6_0 -O2 -g0 -o a.spv"#),
        ("a.hlsl", r#"dxc.exe /D A=2 "/Imy inc" /Ego /Tps_6_6 -O3 -Fo a.dxil /home/a.hlsl"#),
    ] {
        let found = with_flags(name, flags);
        assert_eq!(found.mistakes, [], "{flags}");
        assert_eq!((found.entry(), found.stage()), (Some("go"), Some("fragment")));
        assert_eq!(found.defines[0].value, ("A".into(), "2".into()));
        assert!(found.search_paths[0].value.ends_with("project/my inc"));
    }
}

#[test]
fn a_command_line_that_names_its_program_picks_it_and_spares_other_languages() {
    assert_eq!(with_flags("a.hlsl", "slangc -target metal").compiler.value, Compiler::Slangc);
    assert_eq!(with_flags("a.hlsl", "-spirv").target(), Some(Target::Spirv));
    assert_eq!(with_flags("a.slang", "dxc -T ps_6_0 -Zpr").flags, Flags::default());
}

#[test]
fn a_wrong_flag_is_named_with_its_origin() {
    for (flags, code, words) in [
        ("-target", "invalid-flag", "`-target` needs a value, in shaderlens.toml"),
        ("-fvk-b-shift 1 -O0", "invalid-flag", "needs 2 values"),
        ("-stage paint", "invalid-flag", "no stage"),
        ("-fvk-use-new-layout", "unknown-flag", "`-fvk-use-new-layout`"),
    ] {
        let found =
            Project::new(&[("shaderlens.toml", &format!("flags = '{flags}'")), ("a.slang", "")]).diagnostics("a.slang");
        assert!(matches!(&found[..], [only] if only.rule.code == code && only.message.contains(words)), "{found:?}");
    }
}

#[test]
fn a_root_is_inferred_and_a_copy_does_not_win() {
    let user = ("app/main.slang", "import lib.util;\nfloat g() { return f(); }");
    let (real, stale) = (("source/lib/util.slang", "float f() { return 1; }"), ("app/build/lib/util.slang", ""));
    assert_eq!(codes(&Project::new(&[user, real, stale]), user.0), [""; 0]);
    let stated = ("shaderlens.toml", "search-paths = ['elsewhere']");
    assert_eq!(codes(&Project::new(&[user, real, stated]), user.0), ["unresolved-import"]);
}

#[test]
fn two_likely_roots_give_a_warning_and_no_error() {
    let files =
        [("app/a.slang", "#include \"x.h\"\nfloat g() { return f(); }"), ("one/x.h", "float f();"), ("two/x.h", "")];
    let found = Project::new(&files).diagnostics("app/a.slang");
    assert!(matches!(&found[..], [only] if only.severity.name() == "warning"), "{found:?}");
}

#[test]
fn a_header_is_judged_in_the_includer_that_is_chosen() {
    let header = ("util.h.slang", "float twice() { return 2 * SCALE; }");
    let (good, bad) =
        (("a.slang", "#define SCALE 1\n#include \"util.h.slang\""), ("b.slang", "#include \"util.h.slang\""));
    assert_eq!(codes(&Project::new(&[header, good, bad]), header.0), [""; 0]);
    let choice = ("shaderlens.toml", "includers = ['b.slang']");
    assert_eq!(codes(&Project::new(&[header, good, bad, choice]), header.0), ["undefined-name"]);
}

#[test]
fn what_depends_on_a_macro_that_the_host_sets_is_unknown() {
    let shader = "import generated;
// info: set-by-host `generated`
";
    let host = (
        "src/pass.cpp",
        "defines.add(\"GROUP_SIZE\", size);\nif (x) defines[\"USE_FOG\"] = 1;\nadd(\"generated\", text);",
    );
    Project::new(&[("a.slang", shader), host]).check("a.slang");
    let shader = "#ifndef GROUP_SIZE
#error no size
// info: set-by-host src/pass.cpp:1
#endif
#ifdef USE_FOG
static const float density = 1;
#endif
int f() { return GROUP_SIZE; }
float g() { return density; }
// info: set-by-host `USE_FOG`
float h() { return densty + GROUP_SIZ; }
// error: undefined-name `densty`
// error: undefined-name `GROUP_SIZ`
float3 i() { return float3(1, 2, 3, 4); } // One for each GROUP_SIZE.
// error: no-matching-call
";
    Project::new(&[("a.slang", shader), host]).check("a.slang");
}

#[test]
fn the_virtual_paths_of_engines_are_followed() {
    let manifest = ("game/Packages/manifest.json", r#"{ "dependencies": { "com.a.local": "file:../../lib" } }"#);
    for (include, place) in [
        ("Packages/com.a.core/x.h", "game/Packages/com.a.core/x.h"),
        ("Packages/com.a.local/x.h", "lib/x.h"),
        ("Packages/com.a.cached/x.h", "game/Library/PackageCache/com.a.cached@1.2/x.h"),
        ("/Plugin/Water/Private/x.h", "game/Plugins/Water/Shaders/Private/x.h"),
    ] {
        let project = Project::new(&[manifest, (place, ""), ("game/Assets/a.hlsl", "")]);
        assert_eq!(engine_path(&project.db, project.file("game/Assets/a.hlsl"), include), Some(project.path(place)));
    }
}

#[test]
fn a_header_that_nothing_includes_may_use_what_its_neighbours_declare() {
    let header =
        "float f() { return TURN * TURN + TRUN; }\n// info: no-includer b.h.slang\n// error: undefined-name `TRUN`\n";
    Project::new(&[("a.h.slang", header), ("b.h.slang", "static const float TURN = 6.28;")]).check("a.h.slang");
}

#[test]
fn a_header_that_is_left_out_may_use_what_its_includer_declares() {
    let main = "struct Vertex { float x; };\n#ifdef FINE\n#define CLEAR(T)\n#include \"fine.hlsl\"\n#endif\n";
    let header = "float f() {\nVertex v;\n// info: no-includer `Vertex`\nCLEAR(float2);\n// info: no-includer\nreturn v.x + wieght;\n// error: undefined-name\n}\n";
    Project::new(&[("main.hlsl", main), ("fine.hlsl", header)]).check("fine.hlsl");
}

#[test]
fn a_command_with_several_entry_points_picks_none() {
    assert_eq!(with_flags("a.slang", "-entry a -stage vertex -entry b -stage fragment").entry(), None);
}

#[test]
fn text_that_the_host_adds_may_declare_a_name() {
    let host = "auto extra =\n    \"uint mix_in(uint i) { return i; }\\n\";\nauto path = \"a.slang\";";
    let shader = "uint f() { return mix_in(1); }\nuint g() { return mix_on(1); }";
    let project = Project::new(&[("a.cpp", host), ("a.slang", shader)]);
    let codes: Vec<_> = project.diagnostics("a.slang").iter().map(|it| it.rule.code).collect();
    assert_eq!(codes, ["set-by-host", "undefined-name"]);
}
