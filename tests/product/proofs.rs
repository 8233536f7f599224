//! An edit keeps the code's meaning, or is refused.

use serde_json::json;

use crate::client::{Client, rich_capabilities};
use crate::refactoring::{action, rename, take_action};
use crate::sandbox::{Sandbox, finish};

#[test]
fn a_macro_is_renamed_in_every_test_of_it_and_every_includer() {
    let files = [
        ("a.hlsl", "#define FAST 1\n#include \"l.hlsli\"\n#ifndef FAST\n#endif\n"),
        ("l.hlsli", "#ifdef FAST\n#endif\n#if defined(FAST) || defined FAST\n#endif\n"),
        ("b.hlsl", "#define FAST 2\n#include \"l.hlsli\"\n#undef FAST\n"),
    ];
    let mut client = Client::with_files(&files);
    rename(&mut client, "a.hlsl", "define |FAST", "QUICK").unwrap();
    for (name, text) in files {
        assert_eq!(client.text(name), text.replace("FAST", "QUICK"));
    }
}

#[test]
fn a_rename_that_captures_a_name_in_an_includer_is_refused() {
    let includer = "#include \"l.hlsli\"\nfloat f(float level) { return gain * level; }\n";
    let mut client = Client::with_files(&[("l.hlsli", "static const float gain = 1;\n"), ("a.hlsl", includer)]);
    assert!(rename(&mut client, "l.hlsli", "|gain", "level").unwrap_err().contains("line 2 of a.hlsl"));
}

#[test]
fn a_closed_file_with_bytes_that_are_not_utf8_is_not_edited() {
    let mut client = Client::with_files(&[("l.hlsli", "float gain() { return 1; }\n")]);
    client.sandbox.write("a.hlsl", b"#include \"l.hlsli\"\nfloat f() { /* \xe9 */ return gain(); }\n");
    assert!(rename(&mut client, "l.hlsli", "|gain", "boost").unwrap_err().contains("not valid UTF-8"));
}

#[cfg(unix)]
#[test]
fn a_file_with_two_paths_is_edited_once_and_links_are_followed() {
    let sandbox = Sandbox::new(&[
        ("lib/l.hlsli", "float gain() { return 1; }\n"),
        ("v1/a.hlsl", "#include \"../lib/l.hlsli\"\nfloat f() { return gain(); }\n"),
        ("app/b.hlsl", "#include \"inc/l.hlsli\"\nfloat g() { return gain(); }\n"),
    ]);
    std::os::unix::fs::symlink("v1", sandbox.root.join("latest")).unwrap();
    std::os::unix::fs::symlink("../lib", sandbox.root.join("app/inc")).unwrap();
    let mut client = Client::start(sandbox, rich_capabilities());
    client.open("lib/l.hlsli");
    let edit = client.request("textDocument/rename", client.at("lib/l.hlsli", "|gain", json!({ "newName": "boost" })));
    let mut names: Vec<_> = edit["changes"].as_object().unwrap().keys().map(|uri| client.name(&json!(uri))).collect();
    names.sort();
    assert_eq!(names, ["app/b.hlsl", "lib/l.hlsli", "v1/a.hlsl"]);
}

const LOOSE: &str = "struct S { float a; float4 b; float c; };\nStructuredBuffer<S> items;\n";

#[test]
fn reordering_reaches_constructors_in_other_files() {
    let user = "import shape;\nS make() { return S(1, float4(2), 3); }\n";
    let mut client = Client::with_files(&[("shape.slang", LOOSE), ("user.slang", user)]);
    take_action(&mut client, "shape.slang", "struct |S", "Reorder");
    assert!(client.text("shape.slang").starts_with("struct S { float4 b; float a; float c; };"));
    assert!(client.text("user.slang").contains("S(float4(2), 1, 3)"));
}

#[test]
fn reordering_is_refused_where_the_meaning_could_change() {
    assert!(action(&mut Client::with_files(&[("a.slang", LOOSE)]), "a.slang", "struct |S", "Reorder").is_some());
    for user in [
        "struct D : S { float d; };\nD f() { D d = { 1, float4(2), 3, 4 }; return d; }",
        "S f() { S s = { 1, 2, 2, 2, 2, 3 }; return s; }",
        "#define MAKE(x) S(x, float4(x), 2)\nS f() { return MAKE(1); }",
        "S f(int i) { return S(i++, float4(i++), 3); }",
        "static int n;\nfloat next() { return n++; }\nS f() { return S(next(), float4(next()), 3); }",
    ] {
        let mut client = Client::with_files(&[("a.slang", &format!("{LOOSE}{user}\n"))]);
        assert_eq!(action(&mut client, "a.slang", "struct |S", "Reorder"), None, "{user}");
    }
    let defaults = "struct S { float a = 1; float4 b = float4(a); float c; };\nStructuredBuffer<S> items;\n";
    assert_eq!(action(&mut Client::with_files(&[("a.slang", defaults)]), "a.slang", "struct |S", "Reorder"), None);
}

#[test]
fn a_client_that_resolves_actions_gets_the_edit_or_the_reason() {
    let mut capabilities = rich_capabilities();
    capabilities["textDocument"]["codeAction"]["dataSupport"] = json!(true);
    capabilities["textDocument"]["codeAction"]["resolveSupport"] = json!({ "properties": ["edit"] });
    let mut client = Client::start(Sandbox::new(&[("a.slang", LOOSE)]), capabilities);
    client.open("a.slang");
    let offered = action(&mut client, "a.slang", "struct |S", "Reorder").unwrap();
    assert!(offered["edit"].is_null());
    assert!(client.request("codeAction/resolve", offered.clone())["edit"].is_object());
    client.replace("a.slang", "items;", "items;\nS f(int i) { return S(i++, float4(i++), 3); }");
    let refusal = client.try_request("codeAction/resolve", offered).unwrap_err();
    assert!(refusal["message"].as_str().unwrap().contains("line 3"), "{refusal}");
}

#[test]
fn a_quick_fix_leaves_the_use_of_a_macro_alone() {
    let text =
        "#define SUM(a, b) a + b\nfloat3 f(float4 a, float4 b) { return SUM(a, b); }\nfloat3 g(float4 a) { return a; }";
    let mut client = Client::with_files(&[("a.slang", text)]);
    assert_eq!(action(&mut client, "a.slang", "return SUM(|a", ".xyz"), None);
    assert!(action(&mut client, "a.slang", "return |a;", ".xyz").is_some());
}

#[test]
fn a_host_fix_keeps_initializers_and_comments_with_their_members() {
    let shader = |b: &str| format!("struct S {{ a: f32, b: {b} }}\n@group(0) @binding(0) var<storage> s: array<S>;\n");
    let filled = "// shaderlens: mirrors a.wgsl\nstruct S {\n float a;\n float b[2];\n};\nS s = {1, {2, 3}};\n";
    let mut client = Client::with_files(&[("h.cpp", filled), ("a.wgsl", &shader("vec2f"))]);
    assert_eq!(action(&mut client, "h.cpp", "float |b", "padding"), None);
    client.replace("h.cpp", " = {1, {2, 3}}", "");
    take_action(&mut client, "h.cpp", "float |b", "padding");

    let swapped = "// shaderlens: mirrors a.wgsl\nstruct S {\n // about b\n float b;\n float a;\n};\n";
    let mut client = Client::with_files(&[("h.cpp", swapped), ("a.wgsl", &shader("f32"))]);
    take_action(&mut client, "h.cpp", "float |a", "Move");
    assert!(client.text("h.cpp").contains(" float a;\n // about b\n float b;"), "{}", client.text("h.cpp"));
}

#[test]
fn two_buffers_with_one_uri_get_no_edits() {
    let mut client = Client::start(Sandbox::new(&[]), rich_capabilities());
    let document =
        |text: &str| json!({ "textDocument": { "uri": "file://", "languageId": "wgsl", "version": 0, "text": text } });
    let formatting = json!({ "textDocument": { "uri": "file://" }, "options": { "tabSize": 4, "insertSpaces": true } });
    client.notify("textDocument/didOpen", document("const  a=1;"));
    assert!(client.request("textDocument/formatting", formatting.clone()).is_array());
    client.notify("textDocument/didOpen", document("const longer  =  2;"));
    assert!(client.request("textDocument/formatting", formatting).is_null());
}

#[test]
fn formatting_keeps_what_clang_format_would_split() {
    if which::which("clang-format").is_err() {
        return;
    }
    let text = "namespace n {\nstruct A { int x; }\nstatic float far=1.#INF;\n}\nvoid f() { let g=(int x)=>x; }\n";
    for style in ["LLVM", "Microsoft"] {
        let sandbox = Sandbox::new(&[("a.slang", text), (".clang-format", &format!("BasedOnStyle: {style}"))]);
        assert_eq!((sandbox.run("fmt a.slang").status, sandbox.run("fmt --check a.slang").status), (0, 0));
        let (formatted, squeezed) = (sandbox.read("a.slang"), |text: &str| text.replace(char::is_whitespace, ""));
        assert!(formatted.contains("far = 1.#INF;") && formatted.contains("=>"), "{formatted}");
        assert_eq!(squeezed(&formatted), squeezed(text));
    }
}

#[test]
fn standard_input_keeps_its_mark_and_line_ends_even_if_it_is_refused() {
    let run = |text: &str| {
        let sandbox = Sandbox::new(&[]);
        finish(sandbox.command("fmt --language wgsl -"), text)
    };
    assert_eq!(run("\u{feff}const  a=1;\r\nconst b=2;\n").stdout, "\u{feff}const a = 1;\r\nconst b = 2;\n");
    let refused = run("const  a=\r\n");
    assert_eq!((refused.status, refused.stdout.as_str()), (1, "const  a=\r\n"));
}

#[cfg(unix)]
#[test]
fn formatting_follows_no_link_out_of_its_folder() {
    let sandbox = Sandbox::new(&[("inside/a.wgsl", "const  a=1;\n"), ("outside/b.wgsl", "const  b=1;\n")]);
    std::os::unix::fs::symlink("../outside", sandbox.root.join("inside/folder")).unwrap();
    std::os::unix::fs::symlink("../outside/b.wgsl", sandbox.root.join("inside/file.wgsl")).unwrap();
    assert_eq!(sandbox.run("fmt inside").status, 0);
    assert_eq!([sandbox.read("inside/a.wgsl"), sandbox.read("outside/b.wgsl")], ["const a = 1;\n", "const  b=1;\n"]);
}
