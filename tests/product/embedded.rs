//! Shaders inside other files.

use serde_json::json;

use crate::client::{Client, rich_capabilities};
use crate::refactoring::{rename, take_action};
use crate::sandbox::Sandbox;

const HOST: &str = "const é = 4;
const module = device.createShaderModule({ code: `
    struct Light { radius: f32, colour: vec3f }
    @group(0) @binding(1) var<uniform> light: Light;
    @compute @workgroup_size(${é}) fn main() {
        _ = light.colour * ${scale()};
    }
` });
";

fn open(text: &str) -> Client {
    let mut client = Client::start(Sandbox::new(&[("a.ts", text)]), rich_capabilities());
    client.open_as("a.ts", "typescript", text);
    client
}

#[test]
fn the_commands_take_a_host_file() {
    let sandbox = Sandbox::new(&[("src/a.ts", HOST), ("src/plain.ts", "export const a = 1;")]);
    assert!(sandbox.run("check .").stderr.contains("checked 1 file: 0 errors"));
    assert_eq!(sandbox.run("layout --format json src/a.ts Light").json()["structs"][0]["size"], 32);
    assert_eq!(sandbox.run("bindings --format json src/a.ts").json()["bindings"][0]["binding"], 1);
    sandbox.write("src/a.ts", HOST.replace("radius: f32", "radius: f33"));
    assert_eq!(sandbox.check("."), ["src/a.ts:3 error undefined-name"]);
}

#[test]
fn a_part_is_not_blamed_for_what_its_engine_supplies() {
    let chunk = |text: &str| format!("export default /* glsl */ `{text}`;");
    let sandbox = Sandbox::new(&[
        ("a.js", &chunk("vec4 look(ACCEPT_TEXTURE(image), vec2 uv) { return vec4(uv, uv); }")),
        ("b.js", &chunk("void f() {\n#if MODE == A\nfloat x;\n#endif\n#if MODE == B\nfloat x;\n#endif\n}")),
        ("c.py", "class Blur(Pass):\n    wgsl = '@fragment fn main(input: Varyings) {}'\n"),
    ]);
    assert!(sandbox.run("check .").stderr.contains("checked 3 files: 0 errors"));
}

#[test]
fn a_part_gets_only_the_errors_that_any_whole_would() {
    let part = "export const fade = /* wgsl */ `fn fade() -> f32 { let a: i32 = 1.5; return elsewhere; }`;";
    let found = Sandbox::new(&[("a.js", part)]).check("a.js");
    assert_eq!(found, ["a.js:1 error type-mismatch", "a.js:1 info set-by-host"]);
    let slip = "export const fade = /* wgsl */ `fn fade(amount: f32) -> f32 { return amuont; }`;";
    assert_eq!(Sandbox::new(&[("a.js", slip)]).check("a.js"), ["a.js:1 error undefined-name"]);
}

#[test]
fn the_editor_features_work_inside_a_string() {
    let mut client = open(HOST);
    assert!(client.ask("hover", "a.ts", "light: |Light")["contents"]["value"].as_str().unwrap().contains("size 32"));
    assert!(client.ask("hover", "a.ts", "const |module").is_null());
    let definition = client.ask("definition", "a.ts", "light.|colour");
    assert_eq!((client.name(&definition["uri"]), &definition["range"]["start"]["line"]), ("a.ts".into(), &json!(2)));
    assert!(client.ask("completion", "a.ts", "light.|colour").to_string().contains("radius"));
    assert!(
        !client.request("textDocument/semanticTokens/full", client.document("a.ts"))["data"]
            .as_array()
            .unwrap()
            .is_empty()
    );
    rename(&mut client, "a.ts", "light.|colour", "tint").unwrap();
    assert_eq!(client.text("a.ts"), HOST.replace("colour", "tint"));
}

#[test]
fn an_error_follows_the_typing_and_has_its_fix() {
    let mut client = open(HOST);
    client.replace("a.ts", "colour: vec3f", "colour: vec3ff");
    assert_eq!(client.errors("a.ts"), ["undefined-name vec3ff"]);
    take_action(&mut client, "a.ts", "|vec3ff", "vec3f");
    assert_eq!(client.text("a.ts"), HOST);
}

#[test]
fn a_library_may_add_names_but_not_mend_a_slip() {
    let shader = "`#version 300 es\nin vec3 position;\nvoid main() { gl_Position = NAME; }`";
    let (foreign, slip) = (shader.replace("NAME", "project(position)"), shader.replace("NAME", "positino.xyzz"));
    let sandbox = Sandbox::new(&[
        ("library.js", &format!("new Model({{ controllerShader: {foreign} }});")),
        ("raw.js", &format!("gl.shaderSource(s, {foreign});")),
        ("slip.js", &format!("new Model({slip});")),
        ("slip_in_part.js", &format!("export const chunk = {slip};")),
    ]);
    let errors: Vec<_> = sandbox.check(".").into_iter().filter(|line| line.contains("error")).collect();
    assert_eq!(errors, ["raw.js:3", "slip.js:3", "slip_in_part.js:3"].map(|at| format!("{at} error undefined-name")));
}

#[test]
fn a_hole_among_statements_may_return() {
    let host = "device.createShaderModule({ code: /* wgsl */ `fn f() -> f32 {\n  ${body()}\n}\nfn g() -> f32 {\n}` });";
    assert_eq!(Sandbox::new(&[("a.js", host)]).check("a.js"), ["a.js:5 error missing-return"]);
}
