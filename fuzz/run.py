#!/usr/bin/env python3
"""Fuzzes shaderlens, starting from the shaders in its own tests and examples.

Needs cargo-fuzz, and spirv-as for the seeds of `binary`. Findings go to fuzz/artifacts/TARGET/.
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

ROOT = Path(__file__).resolve().parent.parent
LONGEST_INPUT = 4096
RUST_STRING = re.compile(r'r(#+)"(.*?)"\1|"((?:[^"\\]|\\.)*)"', re.DOTALL)
SPIRV_HEAD = b"OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n"


def strings_in(folder: str) -> list[str]:
    texts = []
    for path in sorted((ROOT / "src" / folder).rglob("*.rs")):
        for _, raw, plain in RUST_STRING.findall(path.read_text()):
            texts.append(raw or plain.replace("\\\n", "").replace("\\n", "\n").replace('\\"', '"'))
    return texts


def surroundings() -> list[bytes]:
    """Each long string in the readers' tests, as each kind of file of its group in `SURROUNDINGS`."""
    groups = {"compilation": range(11), "host/tests": range(11, 15), "embed": range(11, 18)}
    texts = {folder: [text.encode() for text in strings_in(folder) if len(text) > 60] for folder in groups}
    return [seed for folder, kinds in groups.items() for kind in kinds for seed in marked(kind, texts[folder])]


def shaders(folder: str, suffix: str) -> list[bytes]:
    """The examples, and each string in the front end's source that looks like code."""
    texts = [path.read_text() for path in (ROOT / "examples").glob(f"*{suffix}")] + strings_in(f"languages/{folder}")
    return [text.encode() for text in texts if 30 < len(text) < LONGEST_INPUT and re.search(r";\s*[}\n]|= Op", text)]


def marked(first: int, texts: list[bytes]) -> list[bytes]:
    return [bytes([first]) + text for text in texts]


def spirv() -> list[bytes]:
    return [text if b"OpMemoryModel" in text else SPIRV_HEAD + text for text in shaders("spirv", ".spvasm")]


def binaries() -> list[bytes]:
    command = ["spirv-as", "-", "-o", "-"]
    runs = (subprocess.run(command, input=text, capture_output=True, check=False) for text in spirv())
    return [run.stdout for run in runs if run.returncode == 0]


def edit_scripts() -> list[bytes]:
    random = Random(0)
    texts = marked(5, shaders("wgsl", ".wgsl")) + marked(1, shaders("slang", ".slang")) + marked(2, spirv())
    texts += marked(3, shaders("hlsl", ".hlsl")) + marked(4, shaders("glsl", ".frag"))

    def edit() -> bytes:
        return bytes(
            [0, random.randint(1, 255), random.randint(1, 255), random.randint(1, 4), random.choice(b"x;{}( \n")]
        )

    return [text + edit() + edit() for text in texts]


SEEDS: dict[str, Callable[[], list[bytes]]] = {
    "wgsl": lambda: marked(0, shaders("wgsl", ".wgsl")) + marked(1, shaders("wgsl", ".wesl")),
    "slang": lambda: marked(0, shaders("slang", ".slang")),
    "preprocessor": lambda: marked(1, [text for text in shaders("slang", ".hlsl") if b"#" in text]),
    "glsl": lambda: marked(0, shaders("glsl", ".frag")),
    "hlsl": lambda: marked(0, shaders("hlsl", ".hlsl")) + marked(1, shaders("hlsl", ".hlsl")),
    "assembler": spirv,
    "binary": binaries,
    "reparse": edit_scripts,
    "surroundings": surroundings,
    "formatter": lambda: marked(0, shaders("wgsl", ".wgsl")) + marked(1, shaders("wgsl", ".wesl")) + marked(2, spirv()),
}


def fuzz(target: str, seconds: int) -> bool:
    corpus, artifacts = ROOT / "fuzz/corpus" / target, ROOT / "fuzz/artifacts" / target
    for folder in (corpus, artifacts):
        folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        (corpus / f"seed-{number}").write_bytes(seed)
    limits = [f"-max_total_time={seconds}", f"-max_len={LONGEST_INPUT}", "-timeout=20", "-rss_limit_mb=2048"]
    # The crate has no unsafe code, so a sanitizer, which needs nightly Rust, would add little.
    build = ["--fuzz-dir", "fuzz/.package", "--sanitizer", "none", "--codegen-units", "16"]
    command = ["cargo", "fuzz", "run", *build, "any", str(corpus), "--"]
    environment = {**os.environ, "FUZZ_TARGET": target}
    return subprocess.call([*command, *limits, f"-artifact_prefix={artifacts}/"], cwd=ROOT, env=environment) == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(SEEDS)}; all by default")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(SEEDS):
        parser.error(f"there is no target {min(unknown)}")
    failed = [target for target in options.targets or SEEDS if not fuzz(target, options.seconds)]
    print(f"findings in: {', '.join(failed)}" if failed else "no findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
