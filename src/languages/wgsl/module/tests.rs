use super::{Resolution, Scope, dialect};
use crate::base::config::Dialect;
use crate::languages::wgsl::samples::PROJECT;
use crate::languages::wgsl::syntax::ast::Condition;
use crate::testing::{Project, check};

#[test]
fn the_samples_are_valid() {
    let project = Project::new(PROJECT);
    PROJECT.iter().for_each(|(name, _)| project.check(name));
}

#[test]
fn a_name_is_declared_twice_only_if_both_are_sure_to_meet() {
    check(
        "a.wesl",
        "
@if(A) const a = 1;
@else const a = 2;
@if(A) const b = 1;
@if(B) const b = 2;
const c = 1;
@if(A) fn c() {}
//        ^ error: duplicate-name
",
    );
}

#[test]
fn conditionals_need_their_partners() {
    check(
        "a.wesl",
        "const a = 1;\n@else const b = 2;\n// error: unmatched-conditional\n@if(a + 1) const c = 1;\n// error: invalid-condition",
    );
    check("a.wgsl", "#ifdef A\n// error: unmatched-conditional no `#endif`\nconst a = 1;");
    check("a.wgsl", "fn f() {\n#endif\n// error: unmatched-conditional\n}");
}

#[test]
fn a_flag_that_is_not_set_is_unknown() {
    let source = "#if LEVEL > 1\nconst a = 1;\n#else\nconst a = 2;\n#endif\n";
    let lookup = |configuration| {
        let project = Project::new(&[("shaderlens.toml", configuration), ("a.wgsl", source)]);
        match Scope::of(&project.db, project.file("a.wgsl")).lookup("a", &Condition::ALWAYS) {
            Resolution::Item(piece) => piece.green(&project.db).to_string(),
            Resolution::Several(pieces) => format!("{} variants", pieces.len()),
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(lookup(""), "2 variants");
    assert_eq!(lookup("defines = { LEVEL = 2 }"), "const a = 1;");
    assert_eq!(lookup("defines = { LEVEL = 1 }"), "const a = 2;");
}

#[test]
fn code_that_is_switched_off_is_faded() {
    let source = "
@if(!A) const a = missing;
// hint: inactive-code
struct S { a: f32, @if(!A) b: Missing }
//                 ^^^^^^^^^^^^^^^^^^ hint: inactive-code
fn f() {
    @if(!A) return missing;
//          ^^^^^^^^^^^^^^ hint: inactive-code
}
";
    Project::new(&[("shaderlens.toml", "defines = { A = true }"), ("a.wesl", source)]).check("a.wesl");
}

#[test]
fn under_an_unknown_flag_only_a_misspelling_is_sure_to_be_wrong() {
    check(
        "a.wesl",
        "
const speed = 1;
@if(A) const a = sped;
//               ^^^^ error: undefined-name did you mean `speed`
@if(A) const b = altogether_other;
//               ^^^^^^^^^^^^^^^^ warning: undefined-name where `A` holds
",
    );
}

#[test]
fn only_naga_rounds_a_literal_down_to_the_greatest_float() {
    check("a.wgsl", "const a = 3.40282347e38f;\n// error: literal-out-of-range");
    check("a.wgsl", "#define A\nconst a = 3.40282347e38f;\n// warning: literal-out-of-range");
}

#[test]
fn the_dialect_follows_the_imports_and_the_package() {
    let project = Project::new(&[
        ("web.wgsl", ""),
        ("web.wesl", "import package::web;"),
        ("oil.wgsl", "#import a::b"),
        ("bevy.wesl", "import bevy_pbr::lighting;"),
        ("game/Cargo.toml", "[package]\nname = 'game'\n[target.'cfg(unix)'.dependencies]\ngpu = { package = 'wgpu' }"),
        ("game/src/a.wgsl", ""),
        ("game/site/shaderlens.toml", "wgsl.dialect = 'web'"),
        ("game/site/a.wgsl", ""),
    ]);
    let names = ["web.wgsl", "web.wesl", "oil.wgsl", "bevy.wesl", "game/src/a.wgsl", "game/site/a.wgsl"];
    use Dialect::*;
    assert_eq!(names.map(|name| dialect(&project.db, project.file(name))), [Web, Web, Naga, Naga, Naga, Web]);
}

#[test]
fn typing_in_a_body_leaves_module_scope_alone() {
    let mut project = Project::new(PROJECT);
    for (name, old, new) in [("plain.wgsl", "left = 3", "left = 3 + 4"), ("surface.wgsl", "at.x", "at.x + at.y")] {
        project.diagnostics(name);
        project.executions();
        project.replace(name, old, new);
        project.diagnostics(name);
        let ran = project.executions();
        assert_eq!(ran.iter().filter(|query| *query == "lowered_body").count(), 1, "{ran:?}");
        assert!(
            !ran.iter().any(|query| ["survey", "lowered_declaration", "claims"].contains(&query.as_str())),
            "{ran:?}"
        );
    }
}

#[test]
fn an_edit_that_keeps_a_name_keeps_the_table() {
    let mut project = Project::new(PROJECT);
    project.diagnostics("plain.wgsl");
    project.executions();
    project.replace("plain.wgsl", "= 0.5", "= 0.25");
    project.diagnostics("plain.wgsl");
    assert!(!project.executions().iter().any(|query| query == "buckets"));
}
