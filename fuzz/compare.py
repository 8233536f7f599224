#!/usr/bin/env python3
"""Mutates the valid shaders of a folder, and holds each verdict against the reference compiler's.

Needs slangc, or spirv-as, spirv-dis and spirv-val, on PATH. For WGSL it needs Node.js, and `npm install webgpu` in the
working directory. Each disagreement is printed, and its mutant is kept in fuzz/artifacts/compare/.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

KEPT = Path(__file__).resolve().parent / "artifacts/compare"
LONGEST_SHADER = 40_000
TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|"[^"\n]*"|(%\w+|\d[\w.]*|\w+|[-+*/%&|^<>=!]+|\S)', re.DOTALL)
TINT = """
import { create } from 'webgpu';
import { readFileSync, writeFileSync } from 'node:fs';
globalThis.gpu = create(['backend=null']);
const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
const errors = [];
for (const path of JSON.parse(readFileSync(0, 'utf8'))) {
  device.pushErrorScope('validation');
  const info = await device.createShaderModule({ code: readFileSync(path, 'utf8') }).getCompilationInfo();
  await device.popErrorScope();
  errors.push(info.messages.find((message) => message.type === 'error')?.message ?? '');
}
writeFileSync(process.argv[1], JSON.stringify(errors));
process.exit();
"""
OPERATORS = "+ - * / % & | ^ << >> && || < <= == != = += *= &= <<= ++ !"
# A word in one of these may turn into any other in the same.
KIN = {
    "wgsl": [
        OPERATORS,
        "0 1 2 4 5 32 1u 0i 1f 0.0 0.5 1e39 2147483648 true",
        "f32 i32 u32 bool vec2f vec3f vec4f vec2i vec3u vec4u mat3x3f mat4x4f mat3x2f sampler",
        "vec2 vec3 vec4 array atomic mat2x2 mat4x4",
        "let var const override",
        "function private workgroup uniform storage read write read_write",
        "vertex fragment compute",
        "return break continue discard",
        "x y z w xy xyz xyzw rgb",
        "abs dot cross length normalize floor sqrt pow min mix clamp step select all dpdx transpose",
    ],
    "slang": [
        OPERATORS,
        "0 1 2 4 5 32 1u 0.0 0.5f true",
        "void bool int uint half float double int2 uint2 uint3 float2 float3 float4 half3 bool3 float3x3 float4x4",
        "in out inout const static uniform groupshared public private",
        "Texture2D Texture3D TextureCube RWTexture2D StructuredBuffer RWStructuredBuffer ConstantBuffer SamplerState",
        "Sample SampleLevel Load GetDimensions",
        "return break continue discard",
        "x y z w xy xyz xyzw rgb",
        "abs dot cross length normalize floor sqrt pow min lerp clamp step mul all ddx transpose asuint",
    ],
    "spirv": [
        "0 1 2 3 4 8 12 16 32 64",
        "Function Private Input Output Uniform UniformConstant Workgroup StorageBuffer PushConstant",
        "Location Binding DescriptorSet Offset ArrayStride MatrixStride Component SpecId",
        "Block BufferBlock Flat NonWritable ColMajor RowMajor",
        "Vertex Fragment GLCompute Geometry",
    ],
}


@dataclass
class Options:
    binary: Path
    language: str
    folder: Path
    seed: int
    count: int


def mutate(text: str, kin: list[list[str]], random: Random) -> str:
    tokens = [match for match in TOKEN.finditer(text) if match[1]]
    index = random.randrange(len(tokens))
    kind = random.choice(["kin"] * 5 + ["neighbour"] * 4 + ["drop", "line"])
    if kind == "line":
        lines = text.split("\n")
        start = text.count("\n", 0, tokens[index].start())
        first, *second = lines[start : start + 2]
        lines[start : start + 2] = random.choice([second, [*second, first], [first, first, *second]])
        return "\n".join(lines)
    new = ""
    if kind == "kin":
        choices = [(n, words) for n, token in enumerate(tokens) for words in kin if token[1] in words]
        index, words = random.choice(choices or [(index, [""])])
        new = random.choice(words)
    elif kind == "neighbour":
        names = [n for n, token in enumerate(tokens) if re.match(r"%?[A-Za-z_]|%\d", token[1])] or [index]
        index = random.choice(names)
        alike = [n for n in names if tokens[n][1].startswith("%") == tokens[index][1].startswith("%")]
        new = tokens[random.choice([n for n in alike if abs(n - index) < 80])][1]
    return text[: tokens[index].start()] + new + text[tokens[index].end() :]


def first_error(*command: str | Path) -> str:
    """Empty if the command succeeds."""
    run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False, timeout=120)
    lines = (line for line in (run.stdout + run.stderr).splitlines() if "error" in line)
    return next(lines, f"exit status {run.returncode}") if run.returncode else ""


def tint(paths: list[Path]) -> list[str]:
    # Tint prints its warnings, so the answer comes in a file.
    with tempfile.NamedTemporaryFile() as answer:
        command = ["node", "--input-type=module", "--eval", TINT, answer.name]
        subprocess.check_output(command, input=json.dumps([*map(str, paths)]), text=True)
        return list(json.load(answer))


def slangc(paths: list[Path]) -> list[str]:
    return [first_error("slangc", path, "-target", "spirv", "-no-codegen") for path in paths]


def spirv_val(paths: list[Path]) -> list[str]:
    def judge(path: Path, binary: Path) -> str:
        assembled = first_error("spirv-as", "--target-env", "vulkan1.1", path, "-o", binary)
        return assembled or first_error("spirv-val", "--target-env", "vulkan1.1", binary)

    return [judge(path, path.with_suffix(".out")) for path in paths]


REFERENCES: dict[str, Callable[[list[Path]], list[str]]] = {"wgsl": tint, "slang": slangc, "spirv": spirv_val}
SUFFIXES = {"wgsl": [".wgsl"], "slang": [".slang", ".hlsl"], "spirv": [".spv"]}
FLAGS = {"wgsl": ["--dialect", "web"], "slang": [], "spirv": ["--target-env", "vulkan1.1"]}


def own_error(options: Options, path: Path) -> str:
    command = [str(options.binary), "check", "--format", "json", *FLAGS[options.language], str(path)]
    found = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["diagnostics"]
    return next((f"line {one['line']}: {one['message']}" for one in found if one["severity"] == "error"), "")


def originals(options: Options, root: Path, random: Random) -> list[Path]:
    """A sample of the shaders that the reference accepts, as text."""
    paths = sorted(path for path in root.rglob("*") if path.suffix in SUFFIXES[options.language])
    paths = [path for path in paths if 0 < path.stat().st_size < LONGEST_SHADER]
    paths = random.sample(paths, min(len(paths), options.count // 4))
    if options.language == "spirv":
        for path in paths:
            subprocess.run(["spirv-dis", "--no-header", path, "-o", path.with_suffix(".spvasm")], check=True)
        paths = [path.with_suffix(".spvasm") for path in paths]
    return [path for path, error in zip(paths, REFERENCES[options.language](paths)) if not error]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("language", choices=REFERENCES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1000)
    options = Options(**vars(parser.parse_args()))
    random, kin = Random(options.seed), [words.split() for words in KIN[options.language]]
    outcomes: Counter[str] = Counter()
    KEPT.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        # A mutant lies beside its original, so that its imports are found.
        root = Path(shutil.copytree(options.folder, Path(scratch, "shaders")))
        sources = random.choices(originals(options, root, random), k=options.count)
        mutants = [path.with_stem(f"{path.stem}-{options.seed}-{number}") for number, path in enumerate(sources)]
        for source, mutant in zip(sources, mutants):
            mutant.write_text(mutate(source.read_text("utf-8-sig", "replace"), kin, random))
        for mutant, theirs in zip(mutants, REFERENCES[options.language](mutants)):
            ours = own_error(options, mutant)
            outcome = [["both accept", "missed"], ["false error", "both reject"]][bool(ours)][bool(theirs)]
            outcomes[outcome] += 1
            if bool(ours) != bool(theirs):
                print(f"{outcome}: {mutant.relative_to(root)}: {ours or theirs}")
                shutil.copy(mutant, KEPT)
    print(dict(sorted(outcomes.items())))
    return 1 if outcomes["false error"] else 0


if __name__ == "__main__":
    sys.exit(main())
