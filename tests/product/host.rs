//! Host structs, through the commands and the protocol.

use serde_json::json;

use crate::client::Client;
use crate::sandbox::Sandbox;

const SHADER: &str = "struct Light { radius: f32, colour: vec3f }\nstruct Fog { density: f32 }\n";
const HOST: &str =
    "// shaderlens: mirrors a.wgsl\n#[repr(C)]\nstruct Light {\n    radius: f32,\n    colour: [f32; 4],\n}\n";

#[test]
fn what_emit_writes_host_accepts() {
    let sandbox = Sandbox::new(&[("a.wgsl", SHADER)]);
    for (name, format, expected) in [
        ("a.rs", "rust", "pub colour: [f32; 3],"),
        ("b.rs", "rust --library glam", "pub colour: glam::Vec3,"),
        ("a.h", "c", "} Light;"),
        ("a.hpp", "cpp --library glm", "glm::vec3 colour;"),
    ] {
        let code = sandbox.run(&format!("emit --to {format} a.wgsl")).stdout;
        assert!(code.contains(expected), "{code}");
        sandbox.write(name, code);
        let output = sandbox.run(&format!("host {name} a.wgsl"));
        assert_eq!((output.status, output.stderr.trim()), (0, "compared 2 structs: 2 same, 0 different, 0 unknown"));
    }
}

#[test]
fn the_exit_status_tells_a_difference_from_a_failure() {
    let unknown = "struct GpuFog { Density density; };";
    let sandbox = Sandbox::new(&[("a.wgsl", SHADER), ("a.rs", HOST), ("b.rs", "struct Light {"), ("a.c", unknown)]);
    for (arguments, status, expected) in [
        ("host a.rs a.wgsl", 1, "error[host-mismatch]"),
        ("host --rules scalar a.rs a.wgsl", 1, "out of step"),
        ("host b.rs a.wgsl", 1, "does not parse as Rust"),
        ("host a.c a.wgsl GpuFog=Fog", 0, "the type `Density` is not known"),
        ("host a.c a.wgsl", 2, "no struct of the same name"),
        ("host a.wgsl a.rs", 2, "the host file comes before the shader"),
        ("host gone.rs a.wgsl", 2, "no such file"),
        ("emit --to c a.wgsl Lihgt", 2, "did you mean `Light`?"),
        ("emit --to c --library glam a.wgsl", 2, "glam is a library for Rust"),
    ] {
        let output = sandbox.run(arguments);
        assert!(output.status == status && (output.stdout.clone() + &output.stderr).contains(expected), "{output:?}");
    }
}

#[test]
fn check_reports_a_difference_once_and_a_comment_in_either_file_silences_it() {
    let sandbox = Sandbox::new(&[("a.wgsl", SHADER), ("src/a.rs", HOST), ("src/other.rs", "not Rust {")]);
    assert_eq!(sandbox.check("."), ["src/a.rs:5 error host-mismatch"]);
    assert_eq!(sandbox.check("a.wgsl"), [""; 0]);
    sandbox.write("shaderlens.toml", "[[host.pairs]]\nhost = 'src/a.rs'\nshader = 'a.wgsl'");
    assert_eq!(sandbox.check("a.wgsl"), sandbox.check("."));
    sandbox.write("a.wgsl", format!("// shaderlens: allow(host-mismatch)\n{SHADER}"));
    assert_eq!(sandbox.check("."), [""; 0]);
}

#[test]
fn a_shader_learns_of_a_host_file_that_is_not_open_and_both_follow_edits() {
    let mut client = Client::with_files(&[("a.wgsl", SHADER), ("src/a.rs", HOST)]);
    client.expect_pushed("a.wgsl", &["host-mismatch"]);
    client.open_as("src/a.rs", "rust", HOST);
    assert_eq!(client.errors("src/a.rs"), ["host-mismatch colour"]);
    client.replace("a.wgsl", "vec3f", "array<f32, 4>");
    client.expect_pushed("src/a.rs", &[]);

    let emitted = client.request("shaderlens/emit", client.at("a.wgsl", "|density", json!({ "to": "c" })));
    assert!(emitted["text"].as_str().unwrap().contains("typedef struct Fog {"));
}

#[test]
fn a_pair_is_found_through_a_shortened_path_and_a_shortened_member() {
    let glsl = "#version 450\nlayout(binding = 0) uniform UBO { vec4 tint; mat4 model; } ubo;\nvoid main() {}";
    let cpp = "struct Data { float tint[4]; float modelView[16]; }; const char* path = \"cull.comp\";";
    let found = Sandbox::new(&[("a.cpp", cpp), ("shaders/cull.comp.glsl", glsl)]).run("host --format json").json();
    assert_eq!((&found["pairs"][0]["host"], &found["pairs"][0]["verdict"]), (&json!("Data"), &json!("same")));
}

#[test]
fn pairs_are_found_with_no_configuration_and_a_guess_is_no_error() {
    let slang = "struct UBO { float radius; float3 colour; }; ConstantBuffer<UBO> ubo;";
    let cpp = "struct Uniforms { float radius; float colour[3]; };\nstruct Other { float radius, a, b; };
        const char* path = \"sky/main.frag.spv\";";
    let sandbox = Sandbox::new(&[
        ("src/sky.cpp", cpp),
        ("src/unrelated.cpp", "struct Lamp { float radius; float colour[3]; };"),
        ("shaders/sky/main.slang", slang),
        ("shaders/sea/main.slang", slang),
    ]);
    let output = sandbox.run("host --format json");
    let (found, pair) = (output.json(), json!(["Uniforms", "UBO", "different", "members"]));
    let pairs = found["pairs"].as_array().unwrap().iter();
    let pairs: Vec<_> = pairs.map(|it| json!([it["host"], it["shader"], it["verdict"], it["evidence"]])).collect();
    assert_eq!((output.status, pairs, &found["diagnostics"][0]["severity"]), (0, vec![pair], &json!("warning")));

    sandbox.write("a.rs", HOST);
    sandbox.write("a.wgsl", SHADER);
    let output = sandbox.run("host");
    assert!(output.status == 1 && output.stdout.contains("different  Light (a.rs:3) and Light (a.wgsl), as stated"));
}

#[test]
fn a_guessed_pair_warns_on_both_sides_and_definition_leads_across() {
    let shader = format!("{SHADER}@group(0) @binding(0) var<uniform> light: Light;\n");
    let host = "const CODE: &str = include_str!(\"../a.wgsl\");\n#[repr(C)]\nstruct GpuLight { radius: f32, colour: [f32; 4] }\n";
    let mut client = Client::with_files(&[("a.wgsl", &shader), ("src/a.rs", host)]);
    client.wait_for(|message| message["params"]["diagnostics"][0]["code"] == "host-mismatch");
    client.open_as("src/a.rs", "rust", host);
    for name in ["a.wgsl", "src/a.rs"] {
        let severities: Vec<_> = client.diagnostics(name).iter().map(|it| it["severity"].clone()).collect();
        assert!(severities.contains(&json!(2)) && !severities.contains(&json!(1)), "{name}: {severities:?}");
    }
    let in_host = client.ask("definition", "a.wgsl", "struct |Light");
    assert_eq!(client.text_in("src/a.rs", &in_host[0]["range"]), "GpuLight");
    let in_shader = client.ask("definition", "src/a.rs", "struct Gpu|Light");
    assert_eq!(client.text_in("a.wgsl", &in_shader[0]["range"]), "Light");
}
