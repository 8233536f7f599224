#!/usr/bin/env python3
"""Times every command and request on a small input and on one ten times its size, and lists the slowest first.

sweep.py BINARY projects           `check .` on projects of many shapes
sweep.py BINARY commands           each command on a generated file of each language
sweep.py BINARY requests [FILE]    each request after an edit, on those files or on a real one
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import timing
from generated import LANGUAGES, generate
from server import Json, Refused, Server, span

Row = tuple[str, float]
LINES, FILES = 20_000, 10_000

# Each gives the name and the text of a project's nth file.
SHAPES: dict[str, Callable[[int], tuple[str, str]]] = {
    "naga_oil modules": lambda n: (
        f"d{n // 50}/f{n}.wgsl",
        f"#define_import_path p::m{n}\n#import p::m{n // 2}::g{n // 2}\nfn g{n}() {{}}\nfn h() {{ g{n // 2}(); }}\n",
    ),
    "WESL modules": lambda n: (f"m{n}.wesl", f"fn g{n}() {{}}\nfn h() {{ package::m{n // 2}::g{n // 2}(); }}\n"),
    "WESL with a missing name": lambda n: (f"d{n // 50}/f{n}.wesl", f"fn g{n}() {{ missing{n}(); }}\n"),
    "WGSL parts": lambda n: (f"d{n // 50}/f{n}.wgsl", f"fn part{n}() {{ part{n // 2}x(); }}\nfn part{n}x() {{}}\n"),
    "WGSL with a missing name, one folder": lambda n: (f"f{n}.wgsl", f"fn g{n}() {{ missing{n}(); }}\n"),
    "Slang modules": lambda n: (f"m{n}.slang", f"import m{n // 2};\nfloat g{n}() {{ return 1; }}\n" if n else ""),
    "HLSL with one header": lambda n: (f"d{n // 50}/f{n}.hlsl", '#include "all.hlsli"\n') if n else ("all.hlsli", ""),
    "HLSL with a missing header": lambda n: (f"f{n}.hlsl", '#include "engine.hlsli"\n'),
    "HLSL headers alone": lambda n: (f"d{n // 50}/f{n}.hlsli", f"float g{n}() {{ return missing{n}; }}\n"),
    "GLSL pairs": lambda n: (f"f{n // 2}.{'vert' if n % 2 else 'frag'}", "#version 450\nvoid main() {}\n"),
    "strings in TypeScript": lambda n: (f"d{n // 50}/f{n}.ts", f"export const a = /* wgsl */ `fn g{n}() {{}}`;\n"),
    "structs in Rust and WGSL": lambda n: (
        f"d{n // 50}/f{n // 2}.{'rs' if n % 2 else 'wgsl'}",
        f'#[repr(C)] struct S{n // 2} {{ a: f32 }}\nconst A: &str = include_str!("f{n // 2}.wgsl");\n'
        if n % 2
        else f"struct S{n // 2} {{ a: f32 }}\n@group(0) @binding(0) var<uniform> s: S{n // 2};\n",
    ),
}
COMMANDS = [["check"], ["layout"], ["bindings"], ["reflect"], ["emit", "--to", "rust"], ["fmt", "--check"]]


def projects(binary: Path, folder: Path, scale: int) -> Iterator[Row]:
    for number, (title, make) in enumerate(SHAPES.items()):
        root = folder / str(number)
        for name, text in map(make, range(FILES // scale)):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        cost = timing.run([[str(binary), "check", "--format", "json", "."]], root, statuses=(0, 1))
        yield f"{title} ({cost.megabytes:.0f} MB)", cost.milliseconds


def generated_files(folder: Path, scale: int) -> Iterator[Path]:
    for name, language in LANGUAGES.items():
        path = folder / name / language.name
        path.parent.mkdir()
        path.write_text(generate(language, LINES // scale))
        yield path


def commands(binary: Path, folder: Path, scale: int) -> Iterator[Row]:
    for path in generated_files(folder, scale):
        for command in COMMANDS:
            cost = timing.run([[str(binary), *command, path.name]], path.parent, statuses=(0, 1, 2))
            yield f"{path.name} {command[0]}", cost.milliseconds


def questions(line: int, column: int) -> dict[str, Json]:
    at, screen = span(line, column)["start"], {"start": span(line, 0)["start"], "end": span(line + 60, 0)["end"]}
    at_a_name = ["hover", "completion", "signatureHelp", "definition", "typeDefinition", "implementation"]
    at_a_name += ["documentHighlight", "prepareRename", "prepareCallHierarchy"]
    of_the_file = ["diagnostic", "documentSymbol", "documentLink", "foldingRange", "semanticTokens/full"]
    return {
        **{method: {"position": at} for method in at_a_name},
        **{method: {} for method in of_the_file},
        "references": {"position": at, "context": {"includeDeclaration": True}},
        "rename": {"position": at, "newName": "renamed_for_trial"},
        "selectionRange": {"positions": [at]},
        "codeAction": {"range": span(line, column), "context": {"diagnostics": []}},
        "inlayHint": {"range": screen},
        "semanticTokens/range": {"range": screen},
        "formatting": {"options": {"tabSize": 4, "insertSpaces": True}},
    }


def requests_on(binary: Path, path: Path) -> Iterator[Row]:
    """The server's own time: reading a long answer is the editor's work."""
    with Server(binary, path.parent) as server:
        server.open(path, path.read_text())
        server.errors(path)
        data = server.ask("semanticTokens/full", path)["data"]
        uses, line, column = [], 0, 0
        for down, along, _, _, modifiers in zip(*[iter(data)] * 5):
            line, column = line + down, along if down else column + along
            uses += [(line, column + 1)] if column > 12 and not modifiers else []
        line, column = uses[len(uses) // 2]
        for method, parameters in questions(line, column).items():
            times = []
            for _ in range(3):
                server.edit(path, span(line, 10_000), " ")
                server.errors(path)
                start = time.perf_counter()
                with suppress(Refused):
                    server.ask(method, path, **parameters)
                times.append(1000 * (server.answered_at - start))
            yield f"{path.name} {method}", min(times)


def requests(real: Path | None, binary: Path, folder: Path, scale: int) -> Iterator[Row]:
    for path in [real.resolve()] if real else generated_files(folder, scale):
        yield from requests_on(binary, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("what", choices=["projects", "commands", "requests"])
    parser.add_argument("file", type=Path, nargs="?")
    options = parser.parse_args()
    sweeps: dict[str, Callable[[Path, Path, int], Iterator[Row]]] = {
        "projects": projects,
        "commands": commands,
        "requests": partial(requests, options.file),
    }
    runs = []
    for scale in (10, 1):
        with tempfile.TemporaryDirectory() as folder:
            runs.append(list(sweeps[options.what](options.binary.resolve(), Path(folder).resolve(), scale)))
    for (_, small), (title, large) in sorted(zip(*runs), key=lambda pair: -pair[1][1]):
        print(f"{large:9.1f} ms  {large / small:5.1f} times a tenth  {title}")


if __name__ == "__main__":
    main()
