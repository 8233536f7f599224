//! Every target in one program, so that it is compiled once. `FUZZ_TARGET` picks one; `run.py` sets it.
#![no_main]

use std::sync::LazyLock;

use shaderlens::fuzzing::{SURROUNDINGS, analyse, edit, reformat, surround};

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is not set"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // For the targets that serve several languages, the first byte says which.
    let pick = |extensions: &[&'static str]| {
        input.split_first().map(|(first, rest)| (extensions[usize::from(*first) % extensions.len()], rest))
    };
    match TARGET.as_str() {
        "wgsl" => pick(&["wgsl", "wesl"]).into_iter().for_each(|(it, rest)| analyse(it, rest)),
        "slang" | "preprocessor" => pick(&["slang", "hlsl"]).into_iter().for_each(|(it, rest)| analyse(it, rest)),
        "glsl" => pick(&["frag", "vert", "comp", "geom", "glsl"]).into_iter().for_each(|(it, rest)| analyse(it, rest)),
        "hlsl" => pick(&["hlsl", "compute"]).into_iter().for_each(|(it, rest)| analyse(it, rest)),
        "assembler" => analyse("spvasm", input),
        "binary" => analyse("spv", input),
        "reparse" => {
            pick(&["wgsl", "slang", "spvasm", "hlsl", "frag"]).into_iter().for_each(|(it, rest)| edit(it, rest))
        }
        "formatter" => pick(&["wgsl", "wesl", "spvasm"]).into_iter().for_each(|(it, rest)| reformat(it, rest)),
        "surroundings" => pick(&SURROUNDINGS).into_iter().for_each(|(it, rest)| surround(it, rest)),
        other => panic!("there is no target `{other}`"),
    }
});
