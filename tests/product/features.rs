//! Each feature that reads code, in each language that it serves.

use serde_json::{Value, json};

use crate::client::Client;
use crate::samples::{in_each_language, in_each_project, in_spirv};

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn texts<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| item[key].as_str().unwrap().trim_start_matches('%')).collect()
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    let squeezed = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(squeezed.contains(part), "no `{part}` in:\n{text}");
    }
}

fn hover(client: &mut Client, name: &str, marked: &str) -> String {
    client.ask("hover", name, marked)["contents"]["value"].as_str().unwrap_or_default().into()
}

fn whole(client: &Client, name: &str) -> Value {
    let mut params = client.document(name);
    params["range"] = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 999, "character": 0 } });
    params
}

#[test]
fn hover_shows_layouts_bindings_and_docs() {
    in_each_language(|client, name| {
        let table = ["```text", "size 32, align 16", "4 12 (padding)", "16 12 16 colour"];
        assert_holds(&hover(client, name, "struct |Light"), &table);
        assert_holds(&hover(client, name, "light.|colour"), &["size 32", "<--"]);
        assert_holds(&hover(client, name, "|light.radius"), &["binding", "size 32"]);
        assert_holds(&hover(client, name, "= |fade"), &["fade(", "Fades with distance."]);
        assert_holds(&hover(client, name, "|clamp"), &["clamp"]);
    });
    in_spirv(|client, name| assert_holds(&hover(client, name, "%light %z|ero"), &["OpConstant %uint 0"]));
}

#[test]
fn a_doc_comment_stays_text() {
    in_each_language(|client, name| {
        client.replace(name, "Fades with distance.", "![x](http://example.invalid) <b>");
        assert_holds(&hover(client, name, "= |fade"), &[r"!\[x\](http://example.invalid) \<b\>"]);
    });
}

#[test]
fn completion_knows_its_place() {
    in_each_language(|client, name| {
        client.replace(name, "light.radius", "light.");
        let members = client.ask("completion", name, "light.|)");
        let mut first = texts(&members["items"], "label")[..3].to_vec();
        first.sort_unstable();
        assert_eq!(first, ["colour", "power", "radius"]);
        client.replace(name, "fade(2.0, light.)", "fad");
        assert_eq!(
            client.ask("completion", name, "= fad|")["items"][0]["textEdit"]["newText"],
            "fade(${1:reach}, ${2:span})$0"
        );
        assert!(texts(&client.ask("completion", name, "clamp(pa|rt")["items"], "label").contains(&"part"));
        assert_eq!(client.ask("completion", name, "Fades wi|th"), Value::Null);
    });
    in_spirv(|client, name| {
        assert!(texts(&client.ask("completion", name, "OpFNeg|ate")["items"], "label").contains(&"OpFNegate"));
        assert!(
            texts(&client.ask("completion", name, "OpTypePointer |Uniform")["items"], "label").contains(&"Workgroup")
        );
        assert_eq!(texts(&client.ask("completion", name, "%light %ze|ro")["items"], "label")[0], "zero");
    });
}

#[test]
fn signature_help_marks_the_argument() {
    let marked = |help: Value| {
        let signature = &help["signatures"][help["activeSignature"].as_u64().unwrap() as usize];
        signature["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"].to_string()
    };
    in_each_language(|client, name| {
        assert_holds(&marked(client.ask("signatureHelp", name, "fade(2.0, |light")), &["span"]);
        assert_holds(&client.ask("signatureHelp", name, "clamp(|part")["signatures"][0].to_string(), &["clamp"]);
    });
    in_spirv(|client, name| {
        assert_holds(&marked(client.ask("signatureHelp", name, "OpLoad %float |%radius")), &["Pointer"])
    });
}

#[test]
fn definition_and_type_definition_lead_to_names() {
    in_each_language(|client, name| {
        for (method, marked, expected) in [
            ("definition", "= |fade", "10 fade"),
            ("definition", "light.col|our", "3 colour"),
            ("definition", "clamp(part|", "11 part"),
            ("typeDefinition", "|light.radius", "1 Light"),
        ] {
            let found = client.ask(method, name, marked);
            assert_eq!(client.show(&found), format!("{name}:{expected}"));
        }
    });
    in_spirv(|client, name| {
        assert_eq!(client.ask("definition", name, "%float %f|ade")["range"]["start"]["line"], 22);
        assert_eq!(client.ask("typeDefinition", name, "%light %z|ero")["range"]["start"]["line"], 13);
    });
}

#[test]
fn definitions_references_and_links_cross_files() {
    in_each_project(|client, main, util| {
        assert_eq!(client.ask("definition", main, "return |twice")["uri"], client.uri(util));
        assert_eq!(client.request("textDocument/documentLink", client.document(main))[0]["target"], client.uri(util));
        client.notify("textDocument/didClose", client.document(main));
        client.open(util);
        let params = client.at(util, " |twice(", json!({ "context": { "includeDeclaration": false } }));
        let found = client.request("textDocument/references", params);
        assert_eq!(client.show(items(&found).last().unwrap()), format!("{main}:2 twice"));
        assert!(items(&found).iter().all(|place| place["uri"] == client.uri(main)));
    });
}

#[test]
fn references_and_highlights_find_each_use() {
    let lines = |list: Value| {
        items(&list).iter().map(|it| it["range"]["start"]["line"].as_u64().unwrap() + 1).collect::<Vec<_>>()
    };
    let with_declaration = json!({ "context": { "includeDeclaration": true } });
    in_each_language(|client, name| {
        assert_eq!(lines(client.ask("documentHighlight", name, "|reach /")), [10, 11]);
        let params = client.at(name, " |fade(", with_declaration.clone());
        assert_eq!(lines(client.request("textDocument/references", params)).len(), 2);
    });
    in_spirv(|client, name| {
        assert_eq!(lines(client.ask("documentHighlight", name, "%z|ero")), [20, 31]);
        let params = client.at(name, "%r|each", with_declaration.clone());
        assert_eq!(lines(client.request("textDocument/references", params)), [24, 26]);
    });
}

#[test]
fn implementations_of_an_interface_and_of_its_method() {
    let mut client = Client::with_files(&[
        ("shape.slang", "interface IShape { float area(); }\n"),
        (
            "disc.slang",
            "import shape;\nstruct Disc : IShape { float area() { return 3.0; } }\nstruct Other { float area() { return 0.0; } }\n",
        ),
    ]);
    for (marked, expected) in [("|IShape", "disc.slang:2 Disc"), ("|area", "disc.slang:2 area")] {
        let found = client.ask("implementation", "shape.slang", marked);
        assert_eq!(items(&found).iter().map(|place| client.show(place)).collect::<Vec<_>>(), [expected]);
    }
}

#[test]
fn call_hierarchy_goes_both_ways() {
    let test = |client: &mut Client, name: &str, marked: &str| {
        let fade = client.ask("prepareCallHierarchy", name, marked)[0].take();
        let caller = client.request("callHierarchy/incomingCalls", json!({ "item": fade }))[0]["from"].take();
        assert_eq!(caller["name"].as_str().unwrap().trim_start_matches('%'), "main");
        let callees = client.request("callHierarchy/outgoingCalls", json!({ "item": caller }));
        assert_eq!(items(&callees).iter().map(|call| &call["to"]).collect::<Vec<_>>(), [&fade]);
    };
    in_each_language(|client, name| test(client, name, "= |fade"));
    in_spirv(|client, name| test(client, name, "%f|ade ="));
}

#[test]
fn a_huge_outline_keeps_its_outer_symbols() {
    let text: String = (0..6000).map(|number| format!("struct S{number} {{ m{number}: f32 }}\n")).collect();
    let mut client = Client::with_files(&[("a.wgsl", &text)]);
    let symbols = client.request("textDocument/documentSymbol", client.document("a.wgsl"));
    assert_eq!(texts(&symbols, "name").len(), 6000);
    assert_eq!(texts(&symbols[3999]["children"], "name"), ["m3999"]);
    assert_eq!(symbols[4000]["children"], json!([]));
    assert_eq!(texts(&client.request("workspace/symbol", json!({ "query": "m5999" })), "name"), ["m5999"]);
}

#[test]
fn symbols_of_the_document_and_the_workspace() {
    in_each_language(|client, name| {
        let symbols = client.request("textDocument/documentSymbol", client.document(name));
        assert_eq!(texts(&symbols, "name"), ["Light", "light", "fade", "main"]);
        assert_eq!(texts(&symbols[0]["children"], "name"), ["radius", "colour", "power"]);
    });
    in_each_project(|client, _, util| {
        let found = client.request("workspace/symbol", json!({ "query": "twc" }));
        assert_eq!((texts(&found, "name"), client.name(&found[0]["location"]["uri"])), (vec!["twice"], util.into()));
    });
    in_spirv(|client, name| {
        assert!(texts(&client.request("textDocument/documentSymbol", client.document(name)), "name").contains(&"fade"));
        assert_eq!(texts(&client.request("workspace/symbol", json!({ "query": "fade" })), "name")[0], "fade");
    });
}

#[test]
fn blocks_fold_and_selections_grow() {
    let folds = |client: &mut Client, name: &str| {
        let found = client.request("textDocument/foldingRange", client.document(name));
        items(&found)
            .iter()
            .map(|fold| ["startLine", "endLine"].map(|key| fold[key].as_u64().unwrap() + 1))
            .collect::<Vec<_>>()
    };
    let selections = |client: &mut Client, name: &str, marked: &str| {
        let mut params = client.at(name, marked, Value::Null);
        params["positions"] = json!([params["position"]]);
        let first = client.request("textDocument/selectionRange", params)[0].take();
        let chain = std::iter::successors(Some(&first), |inner| inner.get("parent"));
        chain.map(|step| client.text_in(name, &step["range"])).collect::<Vec<_>>()
    };
    in_each_language(|client, name| {
        assert_eq!(folds(client, name)[..2], [[1, 4], [10, 12]]);
        let steps = selections(client, name, "clamp(pa|rt");
        assert_eq!((steps[0].as_str(), steps.last()), ("part", Some(&client.text(name))));
        assert!(steps.contains(&"(part, 0.0, 1.0)".into()), "{steps:?}");
    });
    in_spirv(|client, name| {
        assert!(folds(client, name).contains(&[23, 28]));
        assert_eq!(selections(client, name, "OpFNeg|ate")[..2], ["OpFNegate", "%part = OpFNegate %float %reach"]);
    });
}

/// Each token as "text type".
fn decode_tokens(client: &Client, name: &str, data: &[Value]) -> Vec<String> {
    let (mut line, mut column) = (0, 0);
    let decode = |five: &[Value]| {
        let [down, along, length, kind] = [0, 1, 2, 3].map(|index| five[index].as_u64().unwrap());
        (line, column) = (line + down, if down == 0 { column + along } else { along });
        let range = json!({ "start": { "line": line, "character": column }, "end": { "line": line, "character": column + length } });
        let kind = &client.offered["semanticTokensProvider"]["legend"]["tokenTypes"][kind as usize];
        format!("{} {}", client.text_in(name, &range).trim_start_matches('%'), kind.as_str().unwrap())
    };
    data.chunks(5).map(decode).collect()
}

#[test]
fn semantic_tokens_whole_by_range_and_by_difference() {
    let test = |client: &mut Client, name: &str, expected: &[&str]| {
        let first = client.request("textDocument/semanticTokens/full", client.document(name));
        let tokens = decode_tokens(client, name, items(&first["data"]));
        assert!(expected.iter().all(|token| tokens.contains(&token.to_string())), "{tokens:?}");
        let ranged = client.request("textDocument/semanticTokens/range", client.at(name, "f|ade", Value::Null));
        assert_eq!(decode_tokens(client, name, items(&ranged["data"])), ["fade function"]);

        client.replace(name, "reach", "\n  reached");
        let mut params = client.document(name);
        params["previousResultId"] = first["resultId"].clone();
        let edit = client.request("textDocument/semanticTokens/full/delta", params)["edits"][0].take();
        let [start, deleted] = ["start", "deleteCount"].map(|key| edit[key].as_u64().unwrap() as usize);
        let mut patched = items(&first["data"]).to_vec();
        patched.splice(start..start + deleted, items(&edit["data"]).to_vec());
        assert_eq!(json!(patched), client.request("textDocument/semanticTokens/full", client.document(name))["data"]);
    };
    in_each_language(|client, name| {
        test(client, name, &["Light struct", "colour property", "reach parameter", "2.0 number"]);
    });
    in_spirv(|client, name| test(client, name, &["fade_start label", "reach parameter", "32 number"]));
}

#[test]
fn inlay_hints_can_be_switched_off_by_kind() {
    let labels = |client: &mut Client, name: &str| {
        texts(&client.request("textDocument/inlayHint", whole(client, name)), "label").join(" | ")
    };
    in_each_language(|client, name| {
        let own = if name.contains(".w") { ": f32" } else { "set 0, binding 0" };
        assert_holds(
            &labels(client, name),
            &["size 32, align 16", "offset 0, then 12 of padding", "offset 16", "reach:", own],
        );
        let settings = json!({ "shaderlens": { "inlay-hints": { "offsets": false, "types": null } } });
        client.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
        let fewer = labels(client, name);
        assert!(!fewer.contains("offset") && fewer.contains("size 32"), "{fewer}");
    });
    in_spirv(|client, name| {
        client.replace(name, "OpFNegate %float %reach", "OpConvertUToF %float %zero");
        assert_holds(&labels(client, name), &["= 0", ".radius"]);
    });
}

#[test]
fn a_macro_or_a_whole_file_is_shown_expanded() {
    let text = "#define LOW -1\n#define TWICE(x) (2 * x)\n#if 0\nint gone;\n#endif\nint f(int a) {\n    return TWICE((a-LOW)) + 4;\n}\n";
    for name in ["a.slang", "a.hlsl", "a.glsl"] {
        let mut client = Client::with_files(&[(name, text)]);
        let mut expand =
            |marked| client.request("shaderlens/expand", client.at(name, marked, json!({})))["text"].clone();
        assert_eq!(expand("return TW|ICE"), "(2 * (a- -1))", "{name}");
        assert_eq!(expand("int |f("), "int f(int a) {\n    return (2 * (a- -1)) + 4;\n}", "{name}");
    }
}
