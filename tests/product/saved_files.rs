//! A file as people really save it gives the clean file's result.

use serde_json::Value;

use crate::samples::{SLANG, SPIRV, WGSL};
use crate::sandbox::Sandbox;

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes_of).collect()
}

fn results(name: &str, bytes: &[u8]) -> [Value; 3] {
    let sandbox = Sandbox::new(&[]);
    sandbox.write(name, bytes);
    ["check", "layout", "bindings"].map(|command| {
        let output = sandbox.run(&format!("{command} --format json {name}"));
        serde_json::from_str(&output.stdout.replace(name, "NAME")).unwrap()
    })
}

#[test]
fn encodings_line_ends_and_extensions_change_nothing() {
    for (name, comment, text) in [
        ("a.wgsl", "//", WGSL.replace("reach /", "peach /")),
        ("a.slang", "//", format!("#define ONE \\\n 1\n{}", SLANG.replace("reach /", "ONE / peach /"))),
        ("a.spvasm", ";", SPIRV.replace("%float %reach", "%float %peach")),
    ] {
        let text = format!("{comment} café\n{text}");
        let clean = results(name, text.as_bytes());
        assert_eq!(clean[0]["diagnostics"].as_array().unwrap().len(), 1, "{}", clean[0]);
        for (how, bytes) in [
            ("a byte order mark", format!("\u{feff}{text}").into_bytes()),
            ("UTF-16LE", utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
            ("UTF-16BE", utf16(&text, u16::to_be_bytes)),
            ("CRLF", text.replace('\n', "\r\n").into_bytes()),
            ("CR", text.replace('\n', "\r").into_bytes()),
            ("Latin-1", text.chars().map(|character| character as u8).collect()),
            ("no final newline", text.trim_end().into()),
        ] {
            assert_eq!(results(name, &bytes), clean, "{name} with {how}");
        }
        assert_eq!(results(&name.to_uppercase(), text.as_bytes()), clean);
    }
}

#[test]
fn an_include_path_may_have_backslashes() {
    let sandbox = Sandbox::new(&[
        ("a.hlsl", "#include \"common\\math.hlsli\"\nfloat f() { return half_of(1.0); }\n"),
        ("common/math.hlsli", "float half_of(float x) { return x / 2; }\n"),
    ]);
    assert_eq!(sandbox.check("a.hlsl"), [""; 0]);
}

#[cfg(unix)]
#[test]
fn an_include_of_a_pipe_or_a_folder_is_refused() {
    let sandbox = Sandbox::new(&[("a.hlsl", "#include \"pipe.h\"\n#include \"folder\"\n"), ("folder/b.h", "")]);
    assert!(std::process::Command::new("mkfifo").arg(sandbox.root.join("pipe.h")).status().unwrap().success());
    let output = sandbox.run("check a.hlsl");
    assert!(
        output.status == 1 && output.stdout.contains("a pipe") && output.stdout.contains("it is a folder"),
        "{output:?}"
    );
}
