#!/usr/bin/env python3
"""Damages copies of real files at random, and checks them in batches. A panic or a hang is a finding.

It has no guidance by coverage, but tries far more inputs than run.py in the same time, and larger ones.
Findings go to fuzz/artifacts/damage/.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

KEPT = Path(__file__).resolve().parent / "artifacts/damage"
LONGEST_FILE = 8000
BATCH = 1000
PATIENCE_SECONDS = 15
TOKEN = re.compile(r"%?\w+|\s+|.", re.DOTALL)
LINE_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)
NUMBERS = ["0", "-1", "65536", "2147483648", "4294967295", "99999999999999999999", "1e999", "0x"]
DIRECTIVES = ["\n#if 1\n", "\n#ifdef A\n", "\n#else\n", "\n#endif\n", "\n#define "]
ODDITIES = [*NUMBERS, *DIRECTIVES, *'<>(){}[];,.:=#@$"\\é\n', "::", "/*", "${", "{{"]


def damage(text: str, donor: str, random: Random) -> str:
    tokens, foreign = TOKEN.findall(text), TOKEN.findall(donor)
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        words = [index for index, token in enumerate(tokens) if token[-1:].isalnum()] or [0]
        word, at, start = random.choice(words), random.randrange(len(tokens)), random.randrange(len(foreign))
        place, new = random.choice(
            [
                (slice(word, word + 1), [tokens[random.choice(words)]]),
                (slice(word, word + 1), [random.choice(ODDITIES)]),
                (slice(word, word + 1), [foreign[start]]),
                (slice(at, at + random.randint(1, 6)), [""]),
                (slice(at, at), [random.choice(ODDITIES)]),
                (slice(at, at), foreign[start : start + random.randint(1, 40)]),
                (slice(at, at), tokens[at : at + random.randint(1, 30)]),
            ]
        )
        tokens[place] = new
    return "".join(tokens)


def originals(folders: list[Path], suffix: str) -> list[str]:
    paths = sorted(path for folder in folders for path in folder.rglob(f"*.{suffix}") if path.is_file())
    texts = (path.read_text(errors="replace") for path in paths if path.stat().st_size < LONGEST_FILE)
    return [code for code in (LINE_COMMENT.sub("", text) for text in texts) if code]


def failures(binary: Path, paths: list[Path]) -> Iterator[Path]:
    """Halves the batch until each file that fails stands alone."""
    try:
        run = subprocess.run([binary, "check", *paths], capture_output=True, timeout=PATIENCE_SECONDS, check=False)
        if run.returncode in (0, 1, 2) and b"internal error" not in run.stderr:
            return
    except subprocess.TimeoutExpired:
        pass
    if len(paths) == 1:
        yield paths[0]
    else:
        yield from failures(binary, paths[: len(paths) // 2])
        yield from failures(binary, paths[len(paths) // 2 :])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("suffix", help="of the files to damage, such as wgsl, hlsl or ts")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--batches", type=int, default=20, help=f"of {BATCH} files each")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random, texts, found = Random(options.seed), originals(options.folders, options.suffix), 0
    if not texts:
        parser.error(f"there is no short .{options.suffix} file in those folders")
    for _ in range(options.batches):
        with tempfile.TemporaryDirectory() as scratch:
            paths = [Path(scratch, str(number), f"a.{options.suffix}") for number in range(BATCH)]
            for path in paths:
                # Each is a project of its own.
                (path.parent / ".git").mkdir(parents=True)
                path.write_text(damage(random.choice(texts), random.choice(texts), random))
            for path in failures(options.binary.resolve(), paths):
                found += 1
                KEPT.mkdir(parents=True, exist_ok=True)
                print(shutil.copy(path, KEPT / f"{options.seed}-{found}.{options.suffix}"), flush=True)
    print(f"{found} findings in {options.batches * BATCH} files")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
