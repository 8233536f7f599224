use crate::testing::Project;

const LIBRARY: &str = "fn wave() {}\nconst SPEED = 1.0;\n";

/// Checks the first file.
#[track_caller]
fn check(files: &[(&str, &str)]) {
    Project::new(files).check(files[0].0);
}

#[test]
fn wesl_paths_start_at_the_root_of_wesl_toml() {
    let main = "
import package::sea::{wave, deep::SPEED as DEEP};
import super::super::sea;
import shared::wave as other;
import super::super::super::outside;
//                   ^^^^^ error: unresolved-import leaves the package
fn f() { wave(); other(); outside(); _ = DEEP + sea::SPEED + package::TOP + constants::ANY; }
";
    check(&[
        ("app/gpu/scene/main.wesl", main),
        ("app/wesl.toml", "[package]\nroot = './gpu'\n[dependencies]\nshared = { path = '../common' }"),
        ("app/gpu/sea.wesl", LIBRARY),
        ("app/gpu/sea/deep.wgsl", LIBRARY),
        ("app/gpu/package.wesl", "const TOP = 1.0;"),
        ("common/wesl.toml", "[package]\nedition = '2026_pre'"),
        ("common/shaders/lib.wesl", LIBRARY),
    ]);
}

#[test]
fn bevy_names_modules_from_src_and_assets() {
    check(&[
        (
            "assets/shaders/main.wesl",
            "import bevy_sea::render::wave;\nimport package::shaders::own::SPEED;\nfn f() { wave(); _ = SPEED; }",
        ),
        ("assets/shaders/own.wesl", LIBRARY),
        ("crates/sea/Cargo.toml", "[package]\nname = 'bevy_sea'"),
        ("crates/sea/src/render.wesl", LIBRARY),
    ]);
}

#[test]
fn a_failed_import_gives_one_error_with_the_nearest_name() {
    let main = "
import package::see::{wave, SPEED};
//              ^^^ error: unresolved-import did you mean `sea`
import package::sea::ripples;
//                   ^^^^^^^ error: undefined-name did you mean `ripple`
import package::sea::gone;
//                   ^^^^ warning: undefined-name
fn f() { wave(); ripple(); ripple(); _ = SPEED; }
";
    check(&[("main.wesl", main), ("sea.wesl", "fn ripple() {}")]);
}

#[test]
fn modules_may_import_each_other_and_keep_their_errors() {
    check(&[
        (
            "a.wesl",
            "import package::b::{g, SPEED};\n@publish import package::b::round;\nfn f() { g(); round(); _ = SPEED; }",
        ),
        (
            "b.wesl",
            "import package::a::f;\n@publish import package::a::round;\n@publish import package::c::SPEED;\nfn g() { missing( }",
        ),
        ("c.wesl", LIBRARY),
    ]);
}

#[test]
fn naga_oil_modules_are_named_by_their_claim() {
    let main = r#"
#import pond::waves::{wave, SPEED as FAST}
#import pond::waves only_here
#import "shaders/quoted.wgsl"::wave as quoted
#import lake::waves
//      ^^^^ error: unresolved-import no `#define_import_path`
fn f() { wave(); quoted(); only_here(); waves::any(); _ = FAST + "shaders/quoted.wgsl"::SPEED; }
"#;
    check(&[
        ("assets/shaders/main.wgsl", main),
        ("assets/shaders/quoted.wgsl", LIBRARY),
        ("src/one.wgsl", &format!("#define_import_path pond::waves\n{LIBRARY}")),
        ("src/two.wgsl", "#define_import_path pond::waves\nfn only_here() {}"),
    ]);
}

const LOCK: &str = "
[[package]]
name = 'game'
version = '0.1.0'
dependencies = ['bevy_sea 0.2.0']
[[package]]
name = 'bevy_sea'
version = '0.1.0'
source = 'registry+x'
[[package]]
name = 'bevy_sea'
version = '0.2.0'
source = 'registry+x'
";

fn game(main: (&str, &str)) -> Project {
    Project::new(&[
        main,
        ("Cargo.toml", "[package]\nname = 'game'\n[dependencies]\nbevy_sea = '0.2'"),
        ("Cargo.lock", LOCK),
    ])
}

#[test]
fn a_crate_is_found_at_its_locked_version() {
    for main in [
        ("assets/a.wesl", "import bevy_sea::render::wave;\nfn f() { wave(); }"),
        ("assets/a.wgsl", "#import sea::wave\nfn f() { wave(); }"),
    ] {
        let project = game(main);
        project.write(".gitignore", b"vendor");
        for (version, text) in [("0.1.0", ""), ("0.2.0", LIBRARY)] {
            let folder = format!("vendor/bevy_sea-{version}");
            project.write(&format!("{folder}/Cargo.toml"), b"[package]\nname = 'bevy_sea'");
            project.write(&format!("{folder}/.cargo-checksum.json"), b"{}");
            project.write(&format!("{folder}/src/render.wgsl"), format!("#define_import_path sea\n{text}").as_bytes());
        }
        project.check(main.0);
    }
}

#[test]
fn a_crate_that_is_not_downloaded_is_no_error() {
    let main = "import bevy_sea::render::wave;\n// warning: unresolved-import cargo fetch\nfn f() { wave(); }";
    game(("assets/a.wesl", main)).check("assets/a.wesl");
}

#[test]
fn npm_packages_are_found_in_node_modules() {
    let main = "
import acme__sea_kit::waves::{wave, SPEEED};
//                                  ^^^^^^ error: undefined-name
import bundled::anything;
fn f() { wave(); anything(SPEEED); }
";
    check(&[
        ("shaders/main.wesl", main),
        ("package.json", "{}"),
        ("node_modules/@acme/sea-kit/shaders/waves.wesl", LIBRARY),
        ("node_modules/bundled/dist/weslBundle.js", ""),
    ]);
}

#[test]
fn only_an_import_by_name_or_a_missing_name_indexes_the_project() {
    for (name, text, is_indexed) in [
        ("a.wgsl", "fn f() { let a: bool = 1; }", false),
        ("a.wgsl", "fn f() { missing(); }", true),
        ("a.wesl", "import super::sea::wave;\nfn f() { wave(); }", false),
        ("a.wgsl", "#import sea::wave", true),
    ] {
        let project = Project::new(&[(name, text), ("sea.wesl", LIBRARY)]);
        let (listed, listings) = std::sync::mpsc::channel();
        project.db.observe_listings(move |_| listed.send(()).unwrap());
        project.diagnostics(name);
        assert_eq!(listings.try_recv().is_ok(), is_indexed, "{text}");
    }
}

#[test]
fn an_unsaved_edit_reaches_the_importer() {
    let mut project =
        Project::new(&[("main.wesl", "import package::sea::wave;\nfn f() { wave(); }"), ("sea.wesl", LIBRARY)]);
    project.check("main.wesl");
    project.replace("sea.wesl", "wave", "swell");
    assert!(project.diagnostics("main.wesl").iter().any(|it| it.message == "`package::sea` does not declare `wave`"));
}

#[test]
fn a_fix_imports_an_undefined_name() {
    let claimed = format!("#define_import_path sea\n{LIBRARY}");
    for (name, before, after) in [
        ("a.wesl", "// Title.\n\n// Waves.\n", "// Title.\n\nimport package::sea::wave;\n\n// Waves.\n"),
        ("a.wgsl", "#import sea::SPEED // m/s\n\n", "#import sea::SPEED // m/s\n#import sea::wave\n\n"),
    ] {
        let project = Project::new(&[(name, &format!("{before}fn f() {{ wave(); }}")), ("sea.wgsl", &claimed)]);
        assert_eq!(project.fixed(name, "Import"), format!("{after}fn f() {{ wave(); }}"));
    }
}
