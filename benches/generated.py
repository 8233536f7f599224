#!/usr/bin/env python3
"""Measures shaderlens beside the reference compiler on a long generated shader, and its memory over many edits.

Needs naga, slangc, dxc, glslang, or spirv-as and spirv-val on PATH.
"""

import argparse
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random

import timing
from server import Server, span

FIRST_EDITS = 1000


@dataclass
class Language:
    name: str
    head: str
    # Repeated after the head, with `$` for its number.
    unit: str
    # A name that each unit uses once in a body. Another letter after it makes an error.
    edited: str
    peer: list[list[str]]


WGSL_UNIT = """\
struct Wave$ {
    direction: vec2f,
    height: f32,
    phases: array<vec4f, 2>,
}
@group(0) @binding(0) var<uniform> wave$: Wave$;
fn swell$(position: vec2f, seconds: f32) -> f32 {
    var total = 0.0;
    for (var octave = 0; octave < 2; octave++) {
        let angle = dot(position, wave$.direction) + wave$.phases[octave].x * seconds;
        total += sin(angle) * wave$.height / f32(octave + 1);
    }
    return clamp(total, -1.0, 1.0);
}
"""
SLANG_UNIT = """\
struct Wave$ {
    float2 direction;
    float height;
    float4 phases[2];
};
ConstantBuffer<Wave$> wave$;
float swell$(float2 position, float seconds) {
    float total = 0.0;
    for (int octave = 0; octave < 2; octave++) {
        float angle = dot(position, wave$.direction) + wave$.phases[octave].x * seconds;
        total += sin(angle) * wave$.height / float(octave + 1);
    }
    return clamp(total, -1.0, 1.0);
}
"""
GLSL_UNIT = """\
struct Wave$ {
    vec2 direction;
    float height;
    vec4 phases[2];
};
uniform Block$ { Wave$ wave$; };
float swell$(vec2 position, float seconds) {
    float total = 0.0;
    for (int octave = 0; octave < 2; octave++) {
        float angle = dot(position, wave$.direction) + wave$.phases[octave].x * seconds;
        total += sin(angle) * wave$.height / float(octave + 1);
    }
    return clamp(total, -1.0, 1.0);
}
"""
SPIRV_HEAD = """\
OpCapability Shader
OpCapability Linkage
OpMemoryModel Logical GLSL450
%bool = OpTypeBool
%float = OpTypeFloat 32
%zero = OpConstant %float 0
%curve = OpTypeFunction %float %float
"""
SPIRV_UNIT = """\
%swell$ = OpFunction %float None %curve
%x$ = OpFunctionParameter %float
%start$ = OpLabel
%low$ = OpFOrdLessThan %bool %x$ %zero
OpSelectionMerge %end$ None
OpBranchConditional %low$ %flip$ %end$
%flip$ = OpLabel
%flipped$ = OpFNegate %float %x$
OpBranch %end$
%end$ = OpLabel
%total$ = OpPhi %float %x$ %start$ %flipped$ %flip$
OpReturnValue %total$
OpFunctionEnd
"""

LANGUAGES = {
    "wgsl": Language("main.wgsl", "", WGSL_UNIT, "sin(angle", [["naga", "main.wgsl"]]),
    "slang": Language(
        "main.slang", "", SLANG_UNIT, "sin(angle", [["slangc", "main.slang", "-target", "spirv", "-no-codegen"]]
    ),
    "hlsl": Language("main.hlsl", "", SLANG_UNIT, "sin(angle", [["dxc", "-T", "lib_6_6", "-fcgl", "main.hlsl"]]),
    "glsl": Language("main.frag", "#version 460\nvoid main() {}\n", GLSL_UNIT, "sin(angle", [["glslang", "main.frag"]]),
    "spirv": Language(
        "main.spvasm",
        SPIRV_HEAD,
        SPIRV_UNIT,
        " %zero",
        [["spirv-as", "main.spvasm", "-o", "main.spv"], ["spirv-val", "main.spv"]],
    ),
}


def generate(language: Language, lines: int) -> str:
    units = range(lines // language.unit.count("\n"))
    return language.head + "".join(language.unit.replace("$", str(number)) for number in units)


def type_away(server: Server, path: Path, places: list[tuple[int, int]], edits: int) -> list[float]:
    """Breaks and mends bodies all over the file, with new names. Returns the milliseconds until each right answer."""
    random, times = Random(edits), []
    for _ in range(edits // 2):
        (line, column), typed = random.choice(places), f"_{random.randrange(10**9)}"
        for replaced, text, expected in ((0, typed, [line]), (len(typed), "", [])):
            start = time.perf_counter()
            server.edit(path, span(line, column, replaced), text)
            found = [error["range"]["start"]["line"] for error in server.errors(path)]
            times.append(1000 * (time.perf_counter() - start))
            assert found == expected, f"errors on lines {found}, not {expected}"
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("--lines", type=int, default=20_000)
    parser.add_argument("--edits", type=int, default=50_000)
    options = parser.parse_args()
    binary, language = options.binary.resolve(), LANGUAGES[options.language]
    text, edited = generate(language, options.lines), language.edited
    places = [(n, line.index(edited) + len(edited)) for n, line in enumerate(text.split("\n")) if edited in line]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder).resolve() / language.name
        path.write_text(text)
        own, peer = timing.in_turns([[[str(binary), "check", language.name]], language.peer], path.parent)
        print(f"cold: {own}; {language.peer[-1][0]}: {peer}")
        with Server(binary, path.parent) as server:
            server.open(path, text)
            keystroke = statistics.median(type_away(server, path, places, FIRST_EDITS))
            print(f"keystroke: {keystroke:.2f} ms; after {FIRST_EDITS} edits: {server.megabytes():.0f} MB")
            type_away(server, path, places, options.edits - FIRST_EDITS)
            print(f"after {options.edits} edits: {server.megabytes():.0f} MB")


if __name__ == "__main__":
    main()
