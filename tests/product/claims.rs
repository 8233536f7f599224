//! Success is claimed only for work that was done, and no answer outlives its files.

use serde_json::json;

use crate::client::{Client, rich_capabilities};
use crate::sandbox::Sandbox;
use crate::workspace::wait_for_errors;

#[test]
fn a_check_of_nothing_fails() {
    let sandbox = Sandbox::new(&[("empty/notes.txt", ""), ("a.slang", "void f() {}\n")]);
    for (arguments, words) in
        [("empty", "no shader"), ("--entry g --stage compute a.slang", "`g`"), ("--stage paint a.slang", "stage")]
    {
        let output = sandbox.run(&format!("check {arguments}"));
        assert!(output.status == 2 && output.stderr.contains(words), "{output:?}");
    }
    assert_eq!(sandbox.run("check --entry f a.slang").status, 0);
}

#[test]
fn an_ignore_file_above_the_repository_hides_nothing() {
    let sandbox = Sandbox::new(&[(".gitignore", "*\n"), ("inner/.git/HEAD", ""), ("inner/a.wgsl", "const a = b;")]);
    assert_eq!(sandbox.check("inner"), ["inner/a.wgsl:1 error undefined-name"]);
}

#[test]
fn sarif_tells_a_failed_run_from_a_clean_one() {
    let sandbox = Sandbox::new(&[("a.wgsl", "")]);
    let invocation =
        |path: &str| sandbox.run(&format!("check --format sarif {path}")).json()["runs"][0]["invocations"][0].clone();
    assert_eq!(invocation("a.wgsl")["executionSuccessful"], true);
    let failed = invocation("gone.wgsl");
    assert_eq!(failed["executionSuccessful"], false);
    assert!(failed["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap().contains("gone.wgsl"));
}

#[test]
fn padding_is_counted_at_any_size() {
    for (name, text, bytes) in [
        ("a.wgsl", "struct B { p: array<vec3f, 2048> }", 8192),
        ("a.wgsl", "struct B { @size(32) p: f32, q: f32 }", 28),
        ("a.slang", "cbuffer B { float w[4096]; }", 4096 * 12),
    ] {
        let sandbox = Sandbox::new(&[(name, text)]);
        assert_eq!(
            sandbox.run(&format!("layout --format json {name}")).json()["structs"][0]["padding_bytes"],
            bytes,
            "{text}"
        );
        assert!(sandbox.run(&format!("layout {name}")).stdout.contains(&format!("{bytes} of padding")));
    }
}

#[test]
fn a_huge_glob_is_a_mistake_in_the_configuration() {
    let configuration = format!("exclude = ['{}']", "*a".repeat(100_000));
    let sandbox = Sandbox::new(&[("shaderlens.toml", &configuration), ("a.wgsl", "")]);
    assert_eq!(sandbox.check("a.wgsl"), ["shaderlens.toml:1 error invalid-configuration"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_address_space_is_kept_to() {
    let sandbox = Sandbox::new(&[("a.wgsl", "const a = b;")]);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -v 300000; exec \"$0\" check a.wgsl", env!("CARGO_BIN_EXE_shaderlens")]);
    let output = shell.current_dir(&sandbox.root).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
}

#[test]
fn host_files_that_appear_and_move_are_noticed() {
    let shader = "struct S { a: f32, b: vec4f }\n@group(0) @binding(0) var<uniform> s: S;\n";
    let host = "// shaderlens: mirrors a.wgsl\n#[repr(C)]\nstruct S { a: f32, b: [f32; 4] }\n";
    let mut client = Client::with_files(&[("a.wgsl", shader)]);
    client.expect_pushed("a.wgsl", &[]);
    client.sandbox.write("src/deep/gpu.rs", host);
    wait_for_errors(&mut client, "a.wgsl", true);
    std::fs::rename(client.sandbox.root.join("src"), client.sandbox.root.join(".hidden")).unwrap();
    wait_for_errors(&mut client, "a.wgsl", false);
    std::fs::rename(client.sandbox.root.join(".hidden"), client.sandbox.root.join("lib")).unwrap();
    wait_for_errors(&mut client, "a.wgsl", true);
}

#[cfg(unix)]
#[test]
fn the_target_of_a_link_is_watched() {
    let user = "#include \"l.hlsli\"\nfloat f() { return gain(); }\n";
    let sandbox = Sandbox::new(&[("a.hlsl", user), ("lib/real.hlsli", "float gain() { return 1; }\n")]);
    std::os::unix::fs::symlink("lib/real.hlsli", sandbox.root.join("l.hlsli")).unwrap();
    let mut client = Client::start(sandbox, rich_capabilities());
    client.open("a.hlsl");
    client.expect_pushed("a.hlsl", &[]);
    client.sandbox.write("lib/real.hlsli", "");
    wait_for_errors(&mut client, "a.hlsl", true);
}

#[test]
fn a_new_association_reaches_an_open_file_and_the_views() {
    let mut capabilities = rich_capabilities();
    capabilities["experimental"] = json!({ "shaderlensRefresh": true });
    let mut client = Client::start(Sandbox::new(&[("a.txt", "")]), capabilities);
    client.open_as("a.txt", "plaintext", "const a = b;");
    client.expect_pushed("a.txt", &[]);
    client.sandbox.write("shaderlens.toml", "associations.'*.txt' = 'wgsl'");
    client.wait_for(|message| message["method"] == "shaderlens/refresh");
    wait_for_errors(&mut client, "a.txt", true);
}
