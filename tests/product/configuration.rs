//! `shaderlens.toml`, through the commands.

use crate::sandbox::Sandbox;

const NEEDS_SCALE: &str = "float f() { return SCALE; }\n";

/// Every key of format version 1. Later releases must go on reading this text, so only ever add to it.
const VERSION_1: &str = r#"
version = 1
search-paths = ["include"]
target = "spirv"
targets = ["spirv", "hlsl"]
entry = "main"
stage = "compute"
variant = "high"
exclude = ["vendor"]
defines = { FLAG = true, COUNT = 4, TEXT = "1.5" }
variants.high = { defines = { SCALE = 2 }, entry = "main", stage = "compute" }
wgsl.dialect = "naga"
rules = { unused = "allow", E38010 = "error", inactive-code = "hint", syntax = "deny", duplicate-name = "warn" }
associations = { "*.shader" = "slang" }
pipelines = [{ vertex = "vendor/mesh.wgsl:place", fragment = "vendor/mesh.wgsl" }]

[host]
types.Colour = { size = 16, align = 4 }
pairs = [{ host = "vendor/gpu.rs", shader = "vendor/mesh.wgsl", structs = { GpuLight = "Light" }, rules = "std140" }]

[spirv]
target-env = "vulkan1.3"
relax-block-layout = true
scalar-block-layout = false
uniform-buffer-standard-layout = true
skip-block-layout = false

[inlay-hints]
offsets = true
sizes = true
bindings = true
types = false
parameters = false
constants = true
members = true

[[overrides]]
files = ["legacy/**"]
search-paths = ["legacy/include"]
defines = { COUNT = 2 }
target = "hlsl"
entry = "main"
stage = "compute"
variant = "high"
wgsl.dialect = "web"
spirv.target-env = "spv1.0"
rules.undefined-name = "info"
"#;

#[test]
fn a_file_of_format_version_1_is_read_whole() {
    let shader = "#include \"size.h\"\nstruct S { float a[SIZE]; }\n[numthreads(1, 1, 1)] void main() { gone(); }\n";
    let sandbox = Sandbox::new(&[
        ("shaderlens.toml", VERSION_1),
        ("include/size.h", "#define SIZE (COUNT * SCALE)\n"),
        ("a.shader", shader),
        ("legacy/include/more.h", ""),
        ("legacy/a.slang", shader),
        ("vendor/a.slang", shader),
    ]);
    assert_eq!(sandbox.check("."), ["a.shader:3 error undefined-name", "legacy/a.slang:3 info undefined-name"]);
    let size = |name: &str| {
        sandbox.run(&format!("layout --format json --rules c {name} S")).json()["structs"][0]["size"].take()
    };
    assert_eq!([size("a.shader"), size("legacy/a.slang")], [32, 16]);
}

#[test]
fn a_mistake_is_reported_on_its_own_line() {
    for (mistake, words) in [
        ("serch-paths = []", "serch-paths"),
        ("target = 'glide'", "glide"),
        ("spirv.target-env = 'vulkan9'", "vulkan9"),
        ("exclude = ['a[']", "a["),
        ("variant = 'gone'", "variants.gone"),
        ("version = 2", "format version 1"),
        ("clang-format = './run-me'", "cannot name a program"),
        ("defines.A = [", "expected"),
    ] {
        let sandbox = Sandbox::new(&[("shaderlens.toml", &format!("# Shaders\n{mistake}")), ("a.wgsl", "")]);
        assert_eq!(sandbox.check("a.wgsl"), ["shaderlens.toml:2 error invalid-configuration"], "{mistake}");
        let output = sandbox.run("layout a.wgsl");
        assert!(
            output.status == 2 && output.stderr.contains("shaderlens.toml:2") && output.stderr.contains(words),
            "{output:?}"
        );
    }
}

#[test]
fn an_unknown_rule_is_only_a_warning() {
    let sandbox = Sandbox::new(&[("shaderlens.toml", "[rules]\nunsed = 'allow'"), ("a.wgsl", "")]);
    assert_eq!(sandbox.check("."), ["shaderlens.toml:2 warning invalid-configuration"]);
}

#[test]
fn the_nearest_file_counts_and_flags_lie_on_top() {
    let sandbox = Sandbox::new(&[
        ("shaderlens.toml", "defines.SCALE = 1"),
        ("outer/a.slang", NEEDS_SCALE),
        ("inner/shaderlens.toml", "[variants.scaled]\ndefines.SCALE = 1"),
        ("inner/a.slang", NEEDS_SCALE),
    ]);
    assert_eq!(sandbox.check("."), ["inner/a.slang:1 error undefined-name"]);
    assert_eq!(sandbox.check("-D SCALE=3 ."), [""; 0]);
    assert_eq!(sandbox.check("--variant scaled inner"), [""; 0]);
}

#[test]
fn the_slang_extension_s_settings_are_honoured() {
    let settings = r#"{
        // Comments and trailing commas are allowed here.
        "slang.predefinedMacros": ["SCALE=2"],
        "slang.additionalSearchPaths": ["${workspaceFolder}/lib"],
    }"#;
    let main = format!("import util;\n{NEEDS_SCALE}");
    let sandbox = Sandbox::new(&[(".vscode/settings.json", settings), ("src/a.slang", &main), ("lib/util.slang", "")]);
    assert_eq!(sandbox.check("src"), [""; 0]);
}

#[test]
fn a_stage_or_a_folder_that_does_not_exist_is_a_warning() {
    let sandbox = Sandbox::new(&[
        ("shaderlens.toml", "search-paths = ['lib', 'gone']\n[variants.a]\nstage = 'pixl'"),
        ("lib/a.wgsl", ""),
    ]);
    assert_eq!(
        sandbox.check("."),
        ["shaderlens.toml:1 warning invalid-configuration", "shaderlens.toml:3 warning invalid-configuration"]
    );
}

#[test]
fn a_prelude_stands_in_front_of_each_shader_of_its_language() {
    let sandbox = Sandbox::new(&[
        ("shaderlens.toml", "prelude = ['engine/head.wgsl', 'engine/head.glsl']"),
        ("engine/head.glsl", "uniform float exposure;"),
        ("a.frag", "#version 330\nout float o;\nvoid main() { o = exposure; }"),
        ("b.frag", "#version 330\nvoid main() { exposure = 1.0; }"),
        ("engine/head.wgsl", "const exposure = 2.0f;"),
        ("a.wgsl", "@fragment fn main() { let good: f32 = exposure; }"),
        ("b.wgsl", "@fragment fn main() { let bad: u32 = exposure; }"),
    ]);
    assert_eq!((sandbox.run("check a.wgsl a.frag engine").status, sandbox.run("check b.wgsl").status), (0, 1));
    assert!(sandbox.run("check b.wgsl").stdout.contains("type-mismatch"));
    assert_eq!(sandbox.check("b.frag"), ["b.frag:2 error not-mutable"]);
}
