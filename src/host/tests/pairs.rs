//! Pairs that comments and `shaderlens.toml` name.

use super::host_file;
use crate::base::db::Db;
use crate::host::{Diagnostic, check, find_marked, live};
use crate::testing::Project;

const SHADER: &str = "struct Light { radius: f32, colour: vec3f }\nfn f() { let a = 1; }";
const HOST: &str = "#[repr(C)]\nstruct Light { radius: f32, colour: [f32; 4] }";

/// Each diagnostic's rule, and the text that it sits on.
fn summary(project: &Project, diagnostics: &[Diagnostic]) -> Vec<String> {
    let text = |diagnostic: &Diagnostic| diagnostic.place.file.text(&project.db)[diagnostic.place.range].to_owned();
    diagnostics.iter().map(|diagnostic| format!("{} {}", diagnostic.rule.code, text(diagnostic))).collect()
}

#[test]
fn a_comment_pairs_a_struct_and_shows_on_both_files() {
    let source = format!("// shaderlens: mirrors \"my shaders/a.wgsl\"\n/// A light; round.\n{HOST}");
    let mut project = Project::new(&[("src/a.rs", &source), ("src/b.rs", HOST), ("my shaders/a.wgsl", SHADER)]);
    let (host, shader) = (host_file(&project, "src/a.rs"), project.file("my shaders/a.wgsl"));
    assert_eq!(find_marked(&project.path(""), project.db.resolver(), project.db.system()), [project.path("src/a.rs")]);
    assert_eq!(summary(&project, &check(&project.db, &[host, shader])), ["host-mismatch colour"]);
    for file in [host, shader] {
        let found = live(&project.db, file, &[host]);
        assert_eq!(summary(&project, &found), ["host-mismatch colour"]);
        assert_eq!((found[0].place.file, found[0].fixes[0].edits[0].0.file), (file, host));
    }

    project.executions();
    project.replace("my shaders/a.wgsl", "vec3f", "array<f32, 4>");
    assert_eq!(live(&project.db, shader, &[host]), []);
    assert!(!project.executions().iter().any(|query| query == "declarations" || query == "marks"));
}

#[test]
fn the_configuration_pairs_files_and_other_shaders_read_no_host_code() {
    let configuration = "[[host.pairs]]\nhost = 'a.rs'\nshader = 'a.wgsl'\nstructs = { GpuLight = 'Light' }";
    let source = HOST.replace("Light", "GpuLight");
    let files = [("shaderlens.toml", configuration), ("a.rs", &source), ("a.wgsl", SHADER), ("b.wgsl", SHADER)];
    let project = Project::new(&files);
    assert_eq!(check(&project.db, &[project.file("b.wgsl")]), []);
    assert_eq!((project.db.files().len(), project.executions().len()), (1, 0));
    let both = [project.file("a.wgsl"), host_file(&project, "a.rs")];
    assert_eq!(summary(&project, &check(&project.db, &both)), ["host-mismatch colour"]);
}

#[test]
fn a_mistake_in_a_pair_says_what_is_missing() {
    for (name, source, expected) in [
        ("a.rs", "// shaderlens: mirrors b.wgsl\nstruct Light;", "host-pair: there is no `b.wgsl`"),
        ("a.rs", "// shaderlens: mirrors a.wgsl Lamp\nstruct Light;", "host-pair: `a.wgsl` has no struct `Lamp`"),
        ("a.rs", "// shaderlens: mirrors a.wgsl Light std431\nstruct L;", "host-pair: `std431` names no layout rules"),
        ("a.rs", "// shaderlens: mirrors a.wgsl\nfn f() {}\nstruct Light;", "host-pair: no struct follows"),
        (
            "a.rs",
            "// shaderlens: mirrors a.wgsl\nstruct Light { a f32 }",
            "host-syntax: this does not parse as Rust: expected `:`",
        ),
        (
            "a.c",
            "/* shaderlens: mirrors a.wgsl */\nstruct Light { float radius;",
            "host-syntax: this does not parse as C",
        ),
        (
            "a.c",
            "/* shaderlens: mirrors a.wgsl */\nstruct Light { float radius = ; };",
            "host-syntax: this does not parse as C",
        ),
        (
            "shaderlens.toml",
            "[[host.pairs]]\nhost = 'macros.cpp'\nshader = 'a.wgsl'",
            "host-pair: `macros.cpp` and `a.wgsl` have no struct of the same name",
        ),
        (
            "shaderlens.toml",
            "[[host.pairs]]\nhost = 'gone.rs'\nshader = 'a.wgsl'",
            "host-pair: there is no file `gone.rs`",
        ),
    ] {
        let macros = "struct Fog { float density; };\nLRESULT CALLBACK on_event(int event) {}\nMAIN()\n";
        let project = Project::new(&[(name, source), ("a.wgsl", SHADER), ("macros.cpp", macros)]);
        let found = check(&project.db, &[host_file(&project, name)]);
        let found: Vec<_> = found.iter().map(|one| format!("{}: {}", one.rule.code, one.message)).collect();
        assert!(found.len() == 1 && found[0].starts_with(expected), "{source}: {found:?}");
    }
}
