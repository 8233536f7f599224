//! Each feature that changes code, in each language that it serves.

use serde_json::{Value, json};

use crate::client::Client;
use crate::samples::{SLANG, SPIRV, WGSL, in_each_language, in_each_project, in_spirv};
use crate::sandbox::{Sandbox, finish};

pub fn rename(client: &mut Client, name: &str, marked: &str, new: &str) -> Result<(), String> {
    let edit = client.try_request("textDocument/rename", client.at(name, marked, json!({ "newName": new })));
    client.apply_to_workspace(&edit.map_err(|error| error["message"].as_str().unwrap().to_owned())?);
    Ok(())
}

pub fn action(client: &mut Client, name: &str, marked: &str, title: &str) -> Option<Value> {
    let params = client.at(name, marked, json!({ "context": { "diagnostics": [] } }));
    let offered = client.request("textDocument/codeAction", params);
    offered.as_array().unwrap().iter().find(|action| action["title"].as_str().unwrap().contains(title)).cloned()
}

#[track_caller]
pub fn take_action(client: &mut Client, name: &str, marked: &str, title: &str) {
    let action = action(client, name, marked, title).unwrap_or_else(|| panic!("no `{title}` at `{marked}`"));
    client.apply_to_workspace(&action["edit"]);
}

#[test]
fn rename_changes_every_use() {
    in_each_language(|client, name| {
        let (before, range) = (client.text(name), client.ask("prepareRename", name, "light.col|our"));
        assert_eq!(client.text_in(name, &range), "colour");
        rename(client, name, "light.col|our", "tint").unwrap();
        assert_eq!(client.text(name), before.replace("colour", "tint"));
    });
    in_spirv(|client, name| {
        rename(client, name, "%z|ero", "first").unwrap();
        assert_eq!(client.text(name), SPIRV.replace("%zero", "%first"));
    });
}

#[test]
fn rename_crosses_files() {
    in_each_project(|client, main, util| {
        let before = [main, util].map(|name| client.text(name).replace("twice", "doubled"));
        rename(client, main, "return |twice", "doubled").unwrap();
        assert_eq!([main, util].map(|name| client.text(name)), before);
    });
}

#[test]
fn rename_reaches_inactive_branches() {
    for (name, text) in [
        ("a.slang", "static const int size = 1;\n#ifdef BIG\nint f() { return size; }\n#endif\n"),
        ("a.wgsl", "const size = 1;\n#ifdef BIG\nfn f() -> i32 { return size; }\n#endif\n"),
        ("a.wesl", "const size = 1;\n@if(BIG) fn f() -> i32 { return size; }\n"),
    ] {
        let mut client = Client::with_files(&[(name, text), ("shaderlens.toml", "defines.BIG = false")]);
        rename(&mut client, name, "|size", "count").unwrap();
        assert_eq!(client.text(name), text.replace("size", "count"));
    }
}

#[test]
fn rename_keeps_an_interface_and_its_members_together() {
    let shapes = "interface IShape { float area(); }\nfloat twice<T : IShape>(T shape) { return 2 * shape.area(); }\n";
    let main = "import shapes;
struct Dot : IShape { float area() { return 0; } }
struct Box : IShape { float area() { return 1; } }
float f(Box box) { return box.area(); }
";
    let unrelated = "struct Field { float area() { return 2; } }\n";
    for (name, marked) in [("main.slang", "box.|area"), ("shapes.slang", "float |area")] {
        let mut client = Client::with_files(&[("main.slang", &format!("{main}{unrelated}")), ("shapes.slang", shapes)]);
        rename(&mut client, name, marked, "size").unwrap();
        assert_eq!(client.text("main.slang"), main.replace("area", "size") + unrelated);
        assert_eq!(client.text("shapes.slang"), shapes.replace("area", "size"));
    }
}

#[test]
fn rename_refuses_and_says_why() {
    in_each_language(|client, name| {
        for (marked, new, reason) in [
            ("|part =", "return", "keyword"),
            ("|part =", "2x", "`2x`"),
            ("|clamp", "limit", "built in"),
            ("light.|colour", "radius", "cannot become `radius`"),
            // The local would capture the uses of the global.
            ("|level =", "light", "cannot become `light`"),
        ] {
            let refusal = rename(client, name, marked, new).unwrap_err();
            assert!(refusal.contains(reason), "{refusal}");
        }
    });
    in_spirv(|client, name| assert!(rename(client, name, "%z|ero", "%uint").unwrap_err().contains("cannot become")));
}

#[test]
fn rename_leaves_a_dependency_alone() {
    let mut client = Client::with_files(&[
        ("a.slang", "import noise;\nfloat f() { return grain(); }\n"),
        ("node_modules/noise/noise.slang", "float grain() { return 0.5; }\n"),
        ("shaderlens.toml", "search-paths = ['node_modules/noise']"),
    ]);
    assert!(rename(&mut client, "a.slang", "|grain", "speck").unwrap_err().contains("dependency"));
}

#[test]
fn a_quick_fix_mends_a_spelling() {
    in_each_language(|client, name| {
        let before = client.text(name);
        client.replace(name, "light.colour", "light.color");
        take_action(client, name, "light.co|lor", "`colour`");
        assert_eq!(client.text(name), before);
    });
    in_spirv(|client, name| {
        client.replace(name, "%light %zero", "%light %zerro");
        take_action(client, name, "%ze|rro", "zero`");
        assert_eq!(client.text(name), SPIRV);
    });
}

#[test]
fn quick_fixes_leave_no_error() {
    let uniform =
        "struct Inner { a: f32 }\nstruct Outer { x: f32, inner: Inner }\n@group(0) @binding(0) var<uniform> u: Outer;";
    let double = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%double = OpTypeFloat 64\n";
    for (name, text, title) in [
        ("a.wgsl", "const a: f16 = 1;", "f16"),
        ("a.wgsl", "fn f() { let a = 1; a = 2; }", "var"),
        ("a.wgsl", "fn f(a: i32) -> f32 { return a; }", "f32"),
        ("a.wgsl", "@fragment fn f(@location(0) a: u32) {}", "flat"),
        ("a.wgsl", uniform, "@align"),
        ("a.wesl", "fn f() -> f32 { return helper(); }", "util"),
        ("a.spvasm", double, "Float64"),
    ] {
        let mut client = Client::with_files(&[(name, text), ("util.wesl", "fn helper() -> f32 { return 1.0; }")]);
        let error = client.diagnostics(name).into_iter().find(|it| it["severity"] == 1).unwrap();
        let mut params = client.document(name);
        (params["range"], params["context"]) = (error["range"].clone(), json!({ "diagnostics": [error] }));
        let offered = client.request("textDocument/codeAction", params);
        let fix = offered.as_array().unwrap().iter().find(|it| it["title"].as_str().unwrap().contains(title));
        client.apply_to_workspace(&fix.unwrap_or_else(|| panic!("no `{title}` in {offered}"))["edit"]);
        assert!(
            !client.errors(name).iter().any(|left| left.starts_with(error["code"].as_str().unwrap())),
            "{}",
            client.text(name)
        );
    }
}

#[test]
fn a_warning_can_be_allowed_on_its_line() {
    let mut client =
        Client::with_files(&[("a.slang", "[[vk::binding(0)]] Texture2D a;\r\n  [[vk::binding(0)]] Texture2D b;\r\n")]);
    let warning = client.diagnostics("a.slang").remove(0);
    let mut params = client.document("a.slang");
    (params["range"], params["context"]) = (warning["range"].clone(), json!({ "diagnostics": [] }));
    let offered = client.request("textDocument/codeAction", params);
    client.apply_to_workspace(&offered.as_array().unwrap().last().unwrap()["edit"]);
    assert!(
        client
            .text("a.slang")
            .contains(&format!("\r\n  // shaderlens: allow({})\r\n", warning["code"].as_str().unwrap()))
    );
    assert_eq!(client.diagnostics("a.slang"), [] as [Value; 0]);
}

const LOOSE: &str = "\
struct Loose {
    // How far.
    near: f32, // metres
    axis: vec4f,
    @size(4) far: f32
}
const one = Loose(1.0, vec4f(0, 1, 0, 0), max(2.0, 3.0));
const none = Loose();
";

#[test]
fn reordering_moves_comments_and_arguments_too() {
    let mut client = Client::with_files(&[("a.wgsl", LOOSE)]);
    let hover = client.ask("hover", "a.wgsl", "|Loose");
    assert!(hover["contents"]["value"].as_str().unwrap().contains("saves 16 bytes"));
    take_action(&mut client, "a.wgsl", "|Loose", "Reorder");
    let expected = "\
struct Loose {
    axis: vec4f,
    // How far.
    near: f32, // metres
    @size(4) far: f32
}
const one = Loose(vec4f(0, 1, 0, 0), 1.0, max(2.0, 3.0));
const none = Loose();
";
    assert_eq!(client.text("a.wgsl"), expected);
    assert!(action(&mut client, "a.wgsl", "|Loose", "Reorder").is_none());
    assert_eq!(action(&mut client, "a.wgsl", "|Loose", "Copy").unwrap()["command"]["command"], "shaderlens.copyAs");
}

#[test]
fn reordering_is_not_offered_where_a_constructor_could_be_missed() {
    let slang = "struct Loose { float near; float4 axis; float far; }\nConstantBuffer<Loose> loose;\n";
    for (name, text, is_offered) in [
        ("a.wgsl", format!("{LOOSE}alias Other = Loose;"), false),
        ("a.slang", format!("{slang}Loose f() {{ return {{ 1, float4(0), 2 }}; }}"), false),
        ("a.slang", slang.into(), true),
    ] {
        let mut client = Client::with_files(&[(name, &text)]);
        assert_eq!(action(&mut client, name, "|Loose", "Reorder").is_some(), is_offered, "{text}");
    }
}

fn format(client: &mut Client, name: &str) -> Result<Value, Value> {
    let mut params = client.document(name);
    params["options"] = json!({ "tabSize": 4, "insertSpaces": true });
    client.try_request("textDocument/formatting", params)
}

#[test]
fn formatting_settles_and_spares_broken_files() {
    for (name, text) in [("a.wgsl", WGSL), ("a.wesl", WGSL), ("a.spvasm", SPIRV)] {
        let mut client = Client::with_files(&[(name, &text.replace(" = ", "   =  "))]);
        let edits = format(&mut client, name).unwrap();
        client.apply(name, &edits);
        assert!(client.text(name).split_whitespace().eq(text.split_whitespace()) && !client.text(name).contains("=  "));
        assert_eq!(format(&mut client, name), Ok(json!([])));
        client.replace(name, " = ", "   = = \"");
        assert_eq!(format(&mut client, name), Ok(Value::Null));
    }
}

#[test]
fn a_missing_clang_format_is_named() {
    let mut client = Client::with_files(&[("a.slang", SLANG)]);
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "shaderlens": { "clang-format": "no-such-program" } } }),
    );
    assert!(
        format(&mut client, "a.slang").unwrap_err()["message"]
            .as_str()
            .unwrap()
            .contains("`no-such-program` is not installed")
    );
}

#[test]
fn clang_format_formats_slang_and_hlsl_where_it_is_installed() {
    for name in ["a.slang", "a.hlsl"] {
        let sandbox = Sandbox::new(&[(name, &SLANG.replace(" = ", "   =  "))]);
        let output = finish(sandbox.command(&format!("fmt {name}")), "");
        if which::which("clang-format").is_ok() {
            assert!(output.status == 0 && sandbox.read(name).contains("float part = reach"), "{output:?}");
            assert_eq!(sandbox.run(&format!("fmt --check {name}")).status, 0);
        } else {
            assert!(output.status == 2 && output.stderr.contains("not installed"), "{output:?}");
        }
    }
}

#[test]
fn formatting_an_unchanged_file_follows_a_changed_style() {
    let mut client = Client::with_files(&[("a.slang", "void f()\n{\n    return;\n}\n")]);
    if which::which("clang-format").is_err() {
        return assert!(format(&mut client, "a.slang").is_err());
    }
    for (width, is_kept) in [(4, true), (4, true), (2, false), (4, true)] {
        client.sandbox.write(".clang-format", format!("BasedOnStyle: Microsoft\nIndentWidth: {width}\n"));
        assert_eq!(format(&mut client, "a.slang") == Ok(json!([])), is_kept);
    }
}
