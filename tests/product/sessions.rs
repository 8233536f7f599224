//! A seeded editing session over several files and languages gives a fresh server's answers.

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use crate::client::{Client, rich_capabilities};
use crate::sandbox::Sandbox;

const ROUNDS: usize = 12;
const EDITS_A_ROUND: usize = 4;

const FILES: [(&str, &str); 11] = [
    ("shared.h", "#define COUNT 4\nstruct Light { float radius; int kind; };\n"),
    ("a.hlsl", "#include \"shared.h\"\ncbuffer C { Light all[COUNT]; };\nfloat f() { return all[3].radius; }\n"),
    ("a.frag", "#version 450\n#include \"shared.h\"\nuniform C { Light one; };\nvoid main() { one.radius; }\n"),
    ("a.slang", "import util;\n#include \"shared.h\"\nfloat f(Light light) { return twice(light.radius); }\n"),
    ("util.slang", "float twice(float x) { return x * 2; }\n"),
    ("a.wesl", "import package::util::twice;\nfn f() -> f32 { return twice(1); }\n"),
    ("util.wesl", "fn twice(x: f32) -> f32 { return x * 2; }\n"),
    (
        "sky.wgsl",
        "struct Sky { haze: f32, radius: f32 }\n@group(0) @binding(0) var<uniform> sky: Sky;\n\
         fn f() -> f32 { return sky.radius; }\n",
    ),
    ("sky.rs", "const A: &str = include_str!(\"sky.wgsl\");\n#[repr(C)]\nstruct Sky { haze: f32, radius: f32 }\n"),
    ("draw.ts", "const code = /* wgsl */ `fn twice(x: f32) -> f32 { return x * 2; }`;\n"),
    (
        "a.spvasm",
        "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n%float = OpTypeFloat 32\n\
         %int = OpTypeInt 32 1\n%pair = OpTypeStruct %float %float\n%one = OpConstant %float 1\n\
         %both = OpConstantComposite %pair %one %one\n",
    ),
];

/// An edit turns one of a pair into the other.
const SWAPS: [(&str, &str); 8] = [
    ("radius", "reach"),
    ("twice", "thrice"),
    ("COUNT 4", "COUNT 2"),
    ("haze: f32", "haze: vec2f"),
    ("x * 2;", "x * ;"),
    ("return ", "retrun "),
    ("Struct %float", "Struct %int"),
    ("int kind;", "int kind"),
];

fn answers(client: &mut Client, name: &str) -> [Value; 3] {
    let mut ask = |method: &str| client.request(&format!("textDocument/{method}"), client.document(name));
    let found = [ask("diagnostic")["items"].take(), ask("semanticTokens/full")["data"].take(), ask("documentSymbol")];
    found.map(|answer| serde_json::from_str(&answer.to_string().replace(&client.uri(""), "")).unwrap())
}

fn start() -> Client {
    Client::start(Sandbox::new(&FILES), rich_capabilities())
}

#[test]
fn edits_in_many_files_give_a_fresh_servers_answers() {
    let (mut random, mut edited) = (TestRng::deterministic_rng(RngAlgorithm::ChaCha), start());
    let names = FILES.map(|(name, _)| name);
    names.iter().for_each(|name| edited.open(name));
    let mut errors = 0;
    for _ in 0..ROUNDS {
        for _ in 0..EDITS_A_ROUND {
            let name = names[random.random_range(0..names.len())];
            let both_ways = SWAPS.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
            let swaps: Vec<_> = both_ways.filter(|(old, _)| edited.text(name).contains(old)).collect();
            let (old, new) = swaps[random.random_range(0..swaps.len())];
            edited.replace(name, old, new);
            errors += edited.errors(names[random.random_range(0..names.len())]).len();
        }
        let mut fresh = start();
        for name in names {
            fresh.open_as(name, name.rsplit('.').next().unwrap(), &edited.text(name));
        }
        for name in names {
            assert_eq!(answers(&mut edited, name), answers(&mut fresh, name), "{name}: {}", edited.text(name));
        }
    }
    assert!(errors > ROUNDS);
}
