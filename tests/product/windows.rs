//! What is different on Windows. `.ci/windows` runs these under Wine.

use std::os::windows::fs::OpenOptionsExt;

use serde_json::json;

use crate::client::{Client, rich_capabilities};
use crate::sandbox::{Sandbox, finish};
use crate::workspace::wait_for_errors;

const MAIN: &str = "#include \"common.hlsli\"\r\nfloat4 main() : SV_Target\r\n{\r\n    return twice(1);\r\n}\r\n";
const COMMON: &str = "float twice(float x) { return 2 * x; }\r\n";

#[test]
fn backslashes_separate_folders_in_arguments_flags_and_settings() {
    // Each has another function, so only the right search path gives no error.
    let sandbox = Sandbox::new(&[
        ("src/main.hlsl", MAIN),
        ("lib/new/common.hlsli", COMMON),
        ("lib/old/common.hlsli", "float once(float x) { return x; }"),
    ]);
    let wrong = ["src/main.hlsl:4 error undefined-name"];
    for (folder, expected) in [("new", &[][..]), ("old", &wrong)] {
        sandbox.write("shaderlens.toml", "");
        assert_eq!(sandbox.check(&format!(r"-I lib\{folder} src\main.hlsl")), expected);
        assert_eq!(sandbox.check(&format!(r"--flags=-Ilib\{folder} src\main.hlsl")), expected);
        sandbox.write("shaderlens.toml", format!("search-paths = ['lib\\{folder}']\r\n"));
        assert_eq!(sandbox.check(r"src\main.hlsl"), expected);
    }
}

#[test]
fn each_spelling_of_a_path_is_one_file() {
    let sandbox = Sandbox::new(&[("a.wgsl", "const a = b;")]);
    let path = sandbox.root.join("a.wgsl").display().to_string();
    let mut command = sandbox.command("check --format json");
    command.args([format!(r"\\?\{path}"), path[..1].to_lowercase() + &path[1..], path.replace('\\', "/")]);
    assert_eq!(finish(command, "").json()["diagnostics"].as_array().unwrap().len(), 1);
}

#[test]
fn a_file_that_is_held_open_is_left_whole() {
    const OTHERS_MAY_READ: u32 = 1;
    let sandbox = Sandbox::new(&[("a.wgsl", "const a=1;\r\n")]);
    let held = std::fs::File::options().read(true).share_mode(OTHERS_MAY_READ).open(sandbox.root.join("a.wgsl"));
    let refused = sandbox.run("fmt a.wgsl");
    assert!(refused.status == 2 && refused.stderr.contains("another program has it open"), "{refused:?}");
    assert_eq!((&*sandbox.read("a.wgsl"), sandbox.root.read_dir().unwrap().count()), ("const a=1;\r\n", 1));
    drop(held);
    assert_eq!((sandbox.run("fmt a.wgsl").status, &*sandbox.read("a.wgsl")), (0, "const a = 1;\r\n"));
}

#[test]
fn piped_output_is_utf8_without_colours() {
    let output = Sandbox::new(&[("é.wgsl", "struct S { a: f32, é: vec4f }")]).run("layout é.wgsl");
    assert!(
        output.stdout.contains("░") && output.stdout.contains("[é") && !output.stdout.contains('\x1b'),
        "{output:?}"
    );
}

#[test]
fn the_server_answers_in_the_clients_spelling_of_a_drive() {
    let mut client = Client::start(Sandbox::new(&[("main.hlsl", MAIN), ("common.hlsli", COMMON)]), rich_capabilities());
    // As VS Code writes it.
    let usual = client.uri("main.hlsl");
    let uri = usual[.."file:///C".len()].to_lowercase() + &usual["file:///C".len()..];
    let opened = json!({ "uri": uri, "languageId": "hlsl", "version": 1, "text": MAIN });
    client.notify("textDocument/didOpen", json!({ "textDocument": opened }));
    assert_eq!(client.wait_for(|message| message["params"]["uri"] == uri)["params"]["diagnostics"], json!([]));
    let place =
        json!({ "textDocument": { "uri": usual.replace("%3A", ":") }, "position": { "line": 3, "character": 12 } });
    assert_eq!(client.request("textDocument/definition", place)["uri"], client.uri("common.hlsli"));
}

#[test]
fn a_header_is_followed_whatever_the_case_of_its_name() {
    let mut client = Client::with_files(&[("main.hlsl", MAIN), ("Common.HLSLI", COMMON)]);
    client.expect_pushed("main.hlsl", &[]);
    client.sandbox.write("Common.HLSLI", COMMON.replace("twice", "thrice"));
    wait_for_errors(&mut client, "main.hlsl", true);
    client.open_as("Common.HLSLI", "hlsl", COMMON);
    wait_for_errors(&mut client, "main.hlsl", false);
}

#[test]
fn a_folder_of_a_project_can_be_renamed_while_it_is_watched() {
    let main = MAIN.replace("common.hlsli", "lib/inner/common.hlsli");
    let files = [("main.hlsl", &*main), ("lib/inner/common.hlsli", COMMON), ("shaderlens.toml", "")];
    let mut client = Client::with_files(&files);
    client.expect_pushed("main.hlsl", &[]);
    let root = client.sandbox.root.clone();
    std::fs::rename(root.join("lib"), root.join("old")).unwrap();
    client.sandbox.write("lib/inner/common.hlsli", COMMON.replace("twice", "thrice"));
    wait_for_errors(&mut client, "main.hlsl", true);
}
