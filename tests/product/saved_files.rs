//! A file as people really save it gives the clean file's result.

use serde_json::Value;

use crate::samples::{SLANG, SPIRV, WGSL};
use crate::sandbox::Sandbox;

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes_of).collect()
}

fn ways_to_save(text: &str) -> [(&str, Vec<u8>); 7] {
    [
        ("a byte order mark", format!("\u{feff}{text}").into_bytes()),
        ("UTF-16LE", utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16BE", utf16(text, u16::to_be_bytes)),
        ("CRLF", text.replace('\n', "\r\n").into_bytes()),
        ("CR", text.replace('\n', "\r").into_bytes()),
        ("Latin-1", text.chars().map(|character| character as u8).collect()),
        ("no final newline", text.trim_end().into()),
    ]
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
        ("a.hlsl", "//", "#define ONE \\\n 1\ncbuffer C { float a; };\nfloat f() { return ONE / peach; }\n".into()),
        ("a.frag", "//", "#version 450\nuniform C { float a; };\nvoid main() { a / peach; }\n".into()),
        ("a.spvasm", ";", SPIRV.replace("%float %reach", "%float %peach")),
    ] {
        let text = format!("{comment} café\n{text}");
        let clean = results(name, text.as_bytes());
        assert_eq!(clean[0]["diagnostics"].as_array().unwrap().len(), 1, "{}", clean[0]);
        for (how, bytes) in ways_to_save(&text) {
            assert_eq!(results(name, &bytes), clean, "{name} with {how}");
        }
        assert_eq!(results(&name.to_uppercase(), text.as_bytes()), clean);
    }
}

/// What `command` prints once `name` is written beside `shader`, in every way. No editor of today ends its lines in a CR.
fn outputs_around(shader: (&str, &str), name: &str, text: &str, command: &str) -> Vec<(String, String)> {
    let ways = ways_to_save(text).into_iter().filter(|(how, _)| *how != "CR");
    let run = |(how, bytes): (&str, Vec<u8>)| {
        let sandbox = Sandbox::new(&[shader]);
        sandbox.write(name, bytes);
        (format!("{name} with {how}"), sandbox.run(command).stdout)
    };
    ways.map(run).collect()
}

#[test]
fn a_build_gives_its_flags_however_it_is_saved() {
    let shader = ("a.slang", "struct Vertex { float3 position; float3 normal; };\nStructuredBuffer<Vertex> all;\n");
    for (name, text) in [
        ("CMakeLists.txt", "set(FLAGS §) # café\nadd_custom_command(OUTPUT a.spv\n COMMAND slangc a.slang ${FLAGS})\n"),
        ("Makefile", "FLAGS = §\n# café\na.spv:\n\tslangc a.slang \\\n\t$(FLAGS)\n"),
        ("build.sh", "slangc a.slang \\\n §\n# café\n"),
        ("build.bat", "set FLAGS=§\nrem café\nslangc a.slang ^\n %FLAGS%\n"),
        ("BUILD.BAT", "slangc a.slang §\n"),
        ("build.ps1", "slangc a.slang `\n §\n# café\n"),
        ("build.py", "run(['slangc', 'a.slang',\n '§'])\n# café\n"),
        (
            "compile_commands.json",
            "[{\n\"directory\": \".\", \"file\": \"café\", \"command\": \"slangc a.slang §\"}]\n",
        ),
        (
            "app.vcxproj",
            "<?xml version=\"1.0\"?>\n<!-- café --><Project><CustomBuild Include=\"a.slang\">\n\
             <Command>slangc %(FullPath) §\n</Command></CustomBuild></Project>\n",
        ),
        ("shaderlens.toml", "flags = 'slangc §'\n# café\n"),
    ] {
        for (how, output) in
            outputs_around(shader, name, &text.replace('§', "-fvk-use-scalar-layout"), "layout a.slang")
        {
            assert!(output.starts_with("Vertex (scalar,"), "{how}: {output}");
        }
    }
}

#[test]
fn a_host_struct_is_judged_however_it_is_saved() {
    let shader = ("a.wgsl", "struct Sky { haze: f32, sun: vec3f }\n@group(0) @binding(0) var<uniform> sky: Sky;\n");
    for (name, text) in [
        ("a.rs", "#[repr(C)]\nstruct Sky { haze: f32,\n sun: [f32; 3] }\n"),
        ("a.cpp", "#define COUNT \\\n 3\nstruct Sky { float haze; float sun[COUNT]; };\n"),
        ("A.CS", "struct Sky {\n public float haze;\n public System.Numerics.Vector3 sun; }\n"),
    ] {
        let command = format!("host {name} a.wgsl");
        for (how, output) in outputs_around(shader, name, &format!("// café\n{text}"), &command) {
            assert!(output.contains("`sun` is at 4 in"), "{how}: {output}");
        }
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
