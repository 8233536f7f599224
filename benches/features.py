#!/usr/bin/env python3
"""Tries definition, rename and formatting on each shader of a real project that has no error."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from urllib.parse import unquote, urlparse

from server import Json, Refused, Server

SUFFIXES = {".wgsl", ".wesl", ".slang", ".hlsl"}
WORD = re.compile(rb'//[^\n]*|/\*.*?\*/|"[^"\n]*"|\d[\w.]*|#\s*\w+|([A-Za-z_]\w*)', re.DOTALL)


@dataclass
class Word:
    path: Path
    line: int
    column: int
    text: bytes
    # The type and modifiers of its semantic token, if it has one.
    traits: set[str]

    @property
    def position(self) -> Json:
        return {"line": self.line, "character": self.column}

    def __str__(self) -> str:
        return f"{self.path}:{self.line + 1}:{self.column + 1} {self.text.decode()}"


def read(path: Path) -> bytes:
    return path.read_bytes().removeprefix(b"\xef\xbb\xbf")


def words(server: Server, path: Path) -> Iterator[Word]:
    """Found by a pattern, so that a name which the server overlooks still counts."""
    legend, data = server.offered["semanticTokensProvider"]["legend"], server.ask("semanticTokens/full", path)["data"]
    traits, line, column = {}, 0, 0
    for down, along, _, kind, bits in zip(*[iter(data)] * 5):
        line, column = line + down, along if down else column + along
        modifiers = {name for bit, name in enumerate(legend["tokenModifiers"]) if bits >> bit & 1}
        traits[line, column] = {legend["tokenTypes"][kind], *modifiers}
    text = read(path)
    for match in WORD.finditer(text):
        if match[1]:
            line, column = text.count(b"\n", 0, match.start()), match.start() - text.rfind(b"\n", 0, match.start()) - 1
            yield Word(path, line, column, match[1], traits.get((line, column), set()))


def try_definitions(server: Server, found: list[Word], verbose: bool) -> None:
    declared = {word.text for word in found if "declaration" in word.traits}
    uses = [
        word
        for word in found
        if word.text in declared and not word.traits & {"declaration", "defaultLibrary", "keyword"}
    ]
    missed = [word for word in uses if not server.ask("definition", word.path, position=word.position)]
    print(f"definition: {len(uses) - len(missed)} of {len(uses)} uses ({100 - 100 * len(missed) / len(uses):.2f}%)")
    for word in missed if verbose else []:
        print(f"  missed {word}")


def try_renames(server: Server, sample: list[Word], clean: list[Path], verbose: bool) -> None:
    outcomes: Counter[str] = Counter()
    for word in sample:
        try:
            changes = server.ask("rename", word.path, position=word.position, newName="renamed_for_trial")["changes"]
        except Refused as reason:
            outcomes["refused"] += 1
            if verbose:
                print(f"  refused {word}: {reason}")
            continue
        edited = {Path(unquote(urlparse(uri).path)): edits for uri, edits in changes.items()}
        for path, edits in edited.items():
            server.open(path, read(path).decode(errors="replace"))
            for edit in reversed(edits):
                server.edit(path, edit["range"], edit["newText"])
        broken = [path for path in clean if word.text in read(path) and server.errors(path)]
        outcomes["left errors" if broken else "clean"] += 1
        if broken:
            print(f"  renaming {word} broke {broken[0]}")
        for path in edited:
            server.close(path)
    print(f"rename: {dict(outcomes)}")


def try_formatting(server: Server, paths: list[Path]) -> None:
    def verdict(path: Path) -> Counter[str]:
        return Counter(found["code"] for found in server.ask("diagnostic", path)["items"])

    held, options = 0, {"tabSize": 4, "insertSpaces": True}
    for path in paths:
        server.open(path, read(path).decode())
        before, edits = verdict(path), server.ask("formatting", path, options=options)
        # Each range is one of the text before any edit.
        for edit in reversed(edits or []):
            server.edit(path, edit["range"], edit["newText"])
        if server.ask("formatting", path, options=options) == [] and verdict(path) == before:
            held += 1
        else:
            print(f"  formatting fails on {path}")
        server.close(path)
    print(f"formatting: {held} of {len(paths)} files settle, with the same verdict")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("root", type=Path)
    parser.add_argument("-I", dest="search_paths", action="append", default=[], help="relative to the root")
    parser.add_argument("--dialect", choices=["web", "naga"])
    parser.add_argument("--renames", type=int, default=100)
    parser.add_argument("--verbose", action="store_true", help="list each miss and refusal")
    options = parser.parse_args()
    root, settings = (
        options.root.resolve(),
        {"search-paths": options.search_paths, "wgsl": {"dialect": options.dialect}},
    )
    with Server(options.binary.resolve(), root, settings) as server:
        paths = sorted(path for path in root.rglob("*") if path.suffix in SUFFIXES)
        clean = [path for path in paths if not server.errors(path)]
        print(f"{len(clean)} of {len(paths)} files have no error")
        found = [word for path in clean for word in words(server, path)]
        try_definitions(server, found, options.verbose)
        declarations = [word for word in found if "declaration" in word.traits]
        try_renames(server, Random(0).sample(declarations, options.renames), clean, options.verbose)
        if ours := [path for path in clean if path.suffix in (".wgsl", ".wesl")]:
            try_formatting(server, ours)


if __name__ == "__main__":
    main()
