//! The server follows other documents, the disk and the configuration.

use serde_json::json;

use crate::client::{Client, rich_capabilities};
use crate::samples::{PROJECTS, in_each_project};
use crate::sandbox::Sandbox;

pub fn wait_for_errors(client: &mut Client, name: &str, has_errors: bool) {
    let uri = client.uri(name);
    client.wait_for(|message| {
        let found = message["params"]["diagnostics"].as_array().filter(|_| message["params"]["uri"] == uri);
        found.is_some_and(|found| found.iter().any(|it| it["severity"] == 1) == has_errors)
    });
    client.heard.clear();
}

#[test]
fn an_unsaved_edit_shows_in_the_files_that_import_it() {
    in_each_project(|client, main, util| {
        client.expect_pushed(main, &[]);
        client.open(util);
        client.replace(util, "twice", "thrice");
        wait_for_errors(client, main, true);
        client.notify("textDocument/didClose", client.document(util));
        wait_for_errors(client, main, false);
    });
}

#[test]
fn a_client_that_pulls_is_asked_to_pull_again() {
    let capabilities =
        json!({ "textDocument": { "diagnostic": {} }, "workspace": { "diagnostics": { "refreshSupport": true } } });
    let mut client = Client::start(Sandbox::new(&PROJECTS[2]), capabilities);
    client.open("main.slang");
    client.open("util.slang");
    assert_eq!(client.errors("main.slang"), [""; 0]);
    client.replace("util.slang", "twice", "thrice");
    client.wait_for(|message| message["method"] == "workspace/diagnostic/refresh");
    assert_eq!(client.errors("main.slang"), ["undefined-name twice"]);
}

#[test]
fn files_that_change_on_the_disk_are_noticed() {
    in_each_project(|client, main, util| {
        let (text, root) = (client.text(util), client.sandbox.root.clone());
        client.expect_pushed(main, &[]);
        client.sandbox.write(util, text.replace("twice", "thrice"));
        wait_for_errors(client, main, true);
        client.sandbox.write(util, &text);
        wait_for_errors(client, main, false);
        std::fs::rename(root.join(util), root.join("away.txt")).unwrap();
        wait_for_errors(client, main, true);
        std::fs::rename(root.join("away.txt"), root.join(util)).unwrap();
        wait_for_errors(client, main, false);
    });
}

#[test]
fn a_module_in_a_new_folder_is_noticed() {
    let [main, (_, util)] = PROJECTS[1];
    let mut client = Client::with_files(&[main]);
    wait_for_errors(&mut client, main.0, true);
    client.sandbox.write("new/deep/util.wgsl", util);
    wait_for_errors(&mut client, main.0, false);
}

#[test]
fn an_error_in_a_header_shows_on_the_include() {
    let mut client = Client::with_files(&[("a.hlsl", "\n#include \"b.h\"\n"), ("b.h", "float f() { return gone; }")]);
    let error = client.diagnostics("a.hlsl").remove(0);
    assert_eq!(error["range"]["start"]["line"], 1);
    assert_eq!(client.show(&error["relatedInformation"][0]["location"]), "b.h:1 gone");
}

#[test]
fn the_configuration_applies_at_once_and_a_mistake_keeps_the_last_good_one() {
    let mut client = Client::with_files(&[("a.slang", "float f() { return SCALE; }")]);
    client.expect_pushed("a.slang", &["undefined-name"]);
    client.sandbox.write("shaderlens.toml", "defines.SCALE = 2\n");
    client.expect_pushed("a.slang", &[]);
    // As an editor saves it: the file is never seen half written.
    client.sandbox.write("next.tmp", "defines.SCALE = 2\ntarget = 'glide'\n");
    std::fs::rename(client.sandbox.root.join("next.tmp"), client.sandbox.root.join("shaderlens.toml")).unwrap();
    client.expect_pushed("shaderlens.toml", &["invalid-configuration"]);
    assert_eq!(client.errors("a.slang"), [""; 0]);
}

#[test]
fn the_editor_picks_the_variant() {
    let mut client = Client::with_files(&[
        ("a.slang", "float f() { return SCALE; }"),
        ("shaderlens.toml", "[variants.big]\ndefines.SCALE = 2\n"),
    ]);
    client.expect_pushed("a.slang", &["undefined-name"]);
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "shaderlens": { "variant": "big" } } }));
    client.expect_pushed("a.slang", &[]);
    let state = client.request("shaderlens/variants", client.document("a.slang"));
    assert_eq!((&state["variant"], &state["variants"]), (&json!("big"), &json!(["big"])));
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "shaderlens": { "target": "glide" } } }));
    let warning = client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(warning["params"]["message"].as_str().unwrap().contains("glide"));
}

#[test]
fn each_workspace_folder_is_a_project() {
    let mut client = Client::start(Sandbox::new(&[]), rich_capabilities());
    for (folder, name) in [("one", "twice"), ("two", "other")] {
        for (file, text) in PROJECTS[1] {
            client.sandbox.write(&format!("{folder}/{file}"), text.replace("twice", name));
        }
        let event = json!({ "added": [{ "uri": client.uri(folder), "name": folder }], "removed": [] });
        client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": event }));
    }
    for (folder, marked) in [("one", "return |twice"), ("two", "return |other")] {
        let main = format!("{folder}/main.wgsl");
        client.open(&main);
        assert_eq!(client.ask("definition", &main, marked)["uri"], client.uri(&format!("{folder}/util.wgsl")));
    }
}

#[test]
fn indexing_shows_progress() {
    let mut client = Client::start(Sandbox::new(&PROJECTS[1]), json!({ "window": { "workDoneProgress": true } }));
    client.open("main.wgsl");
    for kind in ["begin", "end"] {
        client.wait_for(|message| message["method"] == "$/progress" && message["params"]["value"]["kind"] == kind);
    }
}
