//! The life of a server: starting, syncing text, reporting, and ending.

use serde_json::{Value, json};

use crate::client::{Client, rich_capabilities};
use crate::samples::{self, WGSL};
use crate::sandbox::Sandbox;

#[test]
fn errors_appear_and_clear_as_the_user_types() {
    samples::in_each_language(|client, name| {
        client.expect_pushed(name, &[]);
        client.replace(name, "reach / span", "reach / spam");
        client.expect_pushed(name, &["undefined-name"]);
        assert_eq!(client.errors(name), ["undefined-name spam"]);
        client.replace(name, "spam", "span");
        client.expect_pushed(name, &[]);
    });
    samples::in_spirv(|client, name| {
        client.replace(name, "%float %reach", "%float %peach");
        client.expect_pushed(name, &["undefined-name"]);
        client.replace(name, "%peach", "%reach");
        client.expect_pushed(name, &[]);
    });
}

#[test]
fn a_client_that_pulls_is_not_pushed_to() {
    let mut client = Client::start(
        Sandbox::new(&[]),
        json!({ "textDocument": { "diagnostic": {} }, "workspace": { "diagnostics": { "refreshSupport": true } } }),
    );
    assert!(client.offered["diagnosticProvider"].is_object());
    client.open_as("a.wgsl", "wgsl", "const a = b;");
    assert_eq!(client.errors("a.wgsl"), ["undefined-name b"]);
    client.request("shutdown", Value::Null);
    assert_eq!(client.heard, [] as [Value; 0]);
}

#[test]
fn columns_follow_the_agreed_encoding() {
    for (encoding, column) in [("utf-8", 23), ("utf-16", 20)] {
        let mut client = Client::start(Sandbox::new(&[]), json!({ "general": { "positionEncodings": [encoding] } }));
        assert_eq!(client.offered["positionEncoding"], encoding);
        client.open_as("a.wgsl", "wgsl", "/* é😀 */ const a = 1;");
        client.replace("a.wgsl", "1", "gone");
        assert_eq!(
            client.diagnostics("a.wgsl").iter().find(|it| it["severity"] == 1).unwrap()["range"]["start"]["character"],
            column
        );
    }
}

#[test]
fn a_byte_order_mark_is_no_error_and_moves_nothing() {
    for encoding in ["utf-8", "utf-16"] {
        let mut client = Client::start(Sandbox::new(&[]), json!({ "general": { "positionEncodings": [encoding] } }));
        client.open_as("a.wgsl", "wgsl", "\u{feff}const a = b;");
        assert_eq!(client.errors("a.wgsl"), ["undefined-name b"]);
        client.replace("a.wgsl", "= b", "= c");
        assert_eq!(client.errors("a.wgsl"), ["undefined-name c"]);
        client.replace("a.wgsl", "\u{feff}", "");
        assert_eq!(client.errors("a.wgsl"), ["undefined-name c"]);
    }
}

#[test]
fn related_places_and_tags_go_only_to_clients_that_know_them() {
    let text = "const a = 1;\nconst a = 2;\n@compute @workgroup_size(1) fn main() { let idle = 1; }";
    for (capabilities, is_rich) in [(rich_capabilities(), true), (json!({}), false)] {
        let mut client = Client::start(Sandbox::new(&[]), capabilities);
        client.open_as("a.wgsl", "wgsl", text);
        let found = client.diagnostics("a.wgsl");
        let with_code = |code| found.iter().rfind(|it| it["code"] == code).unwrap();
        let related = with_code("duplicate-name")["relatedInformation"].get(0).map(|it| client.show(&it["location"]));
        assert_eq!(related, is_rich.then(|| "a.wgsl:1 a".into()));
        assert_eq!(with_code("unused")["tags"], if is_rich { json!([1]) } else { Value::Null });
    }
}

#[test]
fn documents_keep_the_uri_that_the_client_gave() {
    let mut client = Client::start(Sandbox::new(&[]), rich_capabilities());
    for uri in ["untitled:Untitled-1", "file:///c%3A/My%20Game/caf%C3%A9.wgsl", "file:///D:/shaders/a.wgsl"] {
        client.open_as(uri, "wgsl", "const a = 1;\nconst b = a + c;");
        client.expect_pushed(uri, &["undefined-name"]);
        assert_eq!(client.ask("definition", uri, "= |a")["uri"], uri);
    }
}

#[test]
fn closing_a_document_clears_its_diagnostics() {
    let mut client = Client::with_files(&[("a.wgsl", "const a = b;")]);
    client.expect_pushed("a.wgsl", &["undefined-name"]);
    client.notify("textDocument/didClose", client.document("a.wgsl"));
    let cleared = client.wait_for(|message| message["method"] == "textDocument/publishDiagnostics");
    assert_eq!(cleared["params"]["diagnostics"], json!([]));
}

#[test]
fn a_malformed_message_is_answered_and_the_server_goes_on() {
    let mut client = Client::with_files(&[("a.wgsl", WGSL)]);
    for (body, code) in [(&b"{\"jsonrpc\": "[..], -32700), (b"\xff", -32700), (b"", -32700), (b"[]", -32600)] {
        client.send_bytes(body);
        assert_eq!(client.wait_for(|message| message["error"].is_object())["error"]["code"], code);
    }
    assert_eq!(client.try_request("textDocument/hover", json!({ "position": 7 })).unwrap_err()["code"], -32602);
    assert_eq!(client.try_request("no/such", json!({})).unwrap_err()["code"], -32601);
    assert!(client.ask("hover", "a.wgsl", "struct |Light").is_object());
}

#[test]
fn the_exit_status_tells_whether_a_shutdown_came_first() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let mut client = Client::with_files(&[("a.wgsl", WGSL)]);
        if shuts_down {
            client.request("shutdown", Value::Null);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn a_plain_client_gets_no_markdown_and_no_snippets() {
    let mut client = Client::start(Sandbox::new(&[("a.wgsl", WGSL)]), json!({}));
    client.open("a.wgsl");
    let contents = client.ask("hover", "a.wgsl", "struct |Light")["contents"].take();
    assert_eq!(contents["kind"], "plaintext");
    assert!(!contents["value"].as_str().unwrap().contains("```"));
    client.replace("a.wgsl", "fade(2.0, light.radius)", "fad");
    let first = client.ask("completion", "a.wgsl", "= fad|")["items"][0].take();
    assert_eq!((&first["textEdit"]["newText"], &first["insertTextFormat"]), (&json!("fade"), &Value::Null));
    assert!(client.request("textDocument/documentSymbol", client.document("a.wgsl"))[0]["location"].is_object());
}

#[test]
fn a_client_that_cannot_prepare_a_rename_is_not_offered_that() {
    for (can, offered) in [(true, json!({ "prepareProvider": true })), (false, json!(true))] {
        let client =
            Client::start(Sandbox::new(&[]), json!({ "textDocument": { "rename": { "prepareSupport": can } } }));
        assert_eq!(client.offered["renameProvider"], offered);
    }
}

#[test]
fn the_extensions_give_layouts_bindings_and_variants() {
    samples::in_each_language(|client, name| {
        let answer = client.request("shaderlens/layout", client.at(name, "col|our", Value::Null));
        let light = &answer["structs"][0];
        assert_eq!((&light["size"], &light["padding"]), (&json!(32), &json!([{ "offset": 4, "size": 12 }])));
        assert_eq!(client.show(&light["members"][1]["location"]), format!("{name}:3 colour"));
        let scalar = client.request("shaderlens/layout", client.at(name, "col|our", json!({ "rules": "scalar" })));
        assert_eq!(scalar["structs"][0]["size"], 20);
        let rows = client.request("shaderlens/bindings", client.document(name));
        assert_eq!(client.show(&rows["bindings"][0]["location"]), format!("{name}:7 light"));
        assert_eq!(client.request("shaderlens/variants", client.document(name))["target"], "spirv");
    });
}

#[test]
fn a_document_is_known_by_its_path_however_its_uri_is_escaped() {
    let mut client = Client::start(Sandbox::new(&[]), rich_capabilities());
    let [raw, escaped] = ["[id]/é.wgsl", "%5bid%5d/%C3%A9.wgsl"]
        .map(|name| format!("{}{name}", client.uri("").trim_end_matches('/').to_owned() + "/"));
    client.notify(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": raw, "languageId": "wgsl", "version": 0, "text": "" } }),
    );
    let change =
        json!({ "textDocument": { "uri": escaped, "version": 1 }, "contentChanges": [{ "text": "const a = b;" }] });
    client.notify("textDocument/didChange", change);
    assert_eq!(
        client.request("textDocument/diagnostic", json!({ "textDocument": { "uri": raw } }))["items"][0]["code"],
        "undefined-name"
    );
}

#[test]
fn half_of_a_surrogate_pair_loses_no_message() {
    let mut client = Client::with_files(&[("a.wgsl", "")]);
    let change = json!({ "textDocument": { "uri": client.uri("a.wgsl"), "version": 1 }, "contentChanges": [{ "text": "/*HALF*/const a = b;" }] });
    let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": change });
    client.send_bytes(message.to_string().replace("HALF", "\\ud83d\\\\ud83d").as_bytes());
    assert_eq!(
        client.diagnostics("a.wgsl").iter().find(|it| it["severity"] == 1).unwrap()["range"]["start"]["character"],
        21
    );
}

#[test]
fn what_a_later_protocol_adds_is_passed_over() {
    let capabilities = json!({ "textDocument": { "hover": { "contentFormat": ["hologram", "markdown"] } } });
    let mut client = Client::start(Sandbox::new(&[("a.wgsl", "const a = 1;")]), capabilities);
    client.open("a.wgsl");
    assert_eq!(client.ask("hover", "a.wgsl", "const |a")["contents"]["kind"], "markdown");
    assert_eq!(client.try_request("$/later", json!({})).unwrap_err()["code"], -32601);
    assert!(client.offered["codeActionProvider"].is_null());
}

#[test]
fn edits_carry_the_version_that_they_are_for() {
    let capabilities = json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } });
    let mut client = Client::start(Sandbox::new(&[("a.wgsl", "const a = 1;")]), capabilities);
    client.open("a.wgsl");
    let edit = client.request("textDocument/rename", client.at("a.wgsl", "const |a", json!({ "newName": "b" })));
    assert!(edit["documentChanges"][0]["textDocument"]["version"].is_number(), "{edit}");
}

#[test]
fn typing_in_a_header_refreshes_the_hints_of_its_includer() {
    let sandbox = Sandbox::new(&[("a.slang", "#include \"b.slangh\""), ("b.slangh", "struct S { float a; };")]);
    let mut client = Client::start(sandbox, json!({ "workspace": { "inlayHint": { "refreshSupport": true } } }));
    client.open("a.slang");
    client.open("b.slangh");
    client.replace("b.slangh", "float", "float3");
    assert!(client.wait_for(|message| message["method"] == "workspace/inlayHint/refresh")["id"].is_number());
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_its_editor() {
    let (sandbox, mut editor) = (Sandbox::new(&[]), std::process::Command::new("sleep").arg("3").spawn().unwrap());
    let mut server = sandbox.command(&format!("lsp --clientProcessId={}", editor.id())).spawn().unwrap();
    let _open_input = server.stdin.take();
    editor.wait().unwrap();
    assert_eq!(server.wait().unwrap().code(), Some(1));
}

#[cfg(unix)]
#[test]
fn the_users_compiler_runs_on_save_only_if_the_user_names_it() {
    use std::os::unix::fs::PermissionsExt;
    let shader = "float f() { return missing; }\nfloat g() { return 1; }\n";
    let script =
        "#!/bin/sh\ntouch litter\necho \"$1:1:20: error: undeclared\"\necho \"$1:2:1: error: too plain\" >&2\nexit 1\n";
    let mut client = Client::with_files(&[("a.hlsl", shader)]);
    client.sandbox.write("dxc", script);
    let program = client.sandbox.root.join("dxc");
    std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();
    client.sandbox.write("shaderlens.toml", format!("compile-on-save = {{ dxc = '{}' }}", program.display()));
    let refused = client.sandbox.run("check a.hlsl");
    assert!(refused.stdout.contains("a project cannot name a program"), "{refused:?}");
    client.sandbox.write("shaderlens.toml", "");
    assert!(client.try_request("shaderlens/compilerOutput", client.document("a.hlsl")).is_err());

    let settings = json!({ "settings": { "shaderlens": { "compile-on-save": { "dxc": program } } } });
    client.notify("workspace/didChangeConfiguration", settings);
    client.notify("textDocument/didSave", client.document("a.hlsl"));
    client.expect_pushed("a.hlsl", &["undefined-name", "from-compiler"]);
    let output = client.request("shaderlens/compilerOutput", client.document("a.hlsl"));
    assert!(output["text"].as_str().unwrap().contains("-Tlib_6_6\n"), "{output}");
    assert!(!client.sandbox.root.join("litter").exists());

    client.replace("a.hlsl", "missing", "2");
    client.expect_pushed("a.hlsl", &[]);
}
