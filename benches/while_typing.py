#!/usr/bin/env python3
"""Types into the shaders of a real project: how often an unfinished line puts an error elsewhere, and how often
completion has the wanted name among its first three after two letters."""

import argparse
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from random import Random

from features import Word, read, words
from server import Server, span

SUFFIXES = {".wgsl", ".wesl", ".slang", ".hlsl", ".glsl", ".vert", ".frag", ".comp"}
DECLARED_NAME = re.compile(r"^(\s*(?:\w+ )+)\w+( =|:)")


def fresh_statements(lines: list[str]) -> list[tuple[int, str]]:
    """Each line that is a whole statement or opens a block, with a copy of it that could be typed above it."""
    found = []
    for number, (above, line) in enumerate(pairwise(lines), 1):
        is_statement = line[:1].isspace() and line.endswith((";", "{")) and not line.lstrip().startswith(("}", "//"))
        if is_statement and above.endswith((";", "{")) and line.isascii():
            copy = DECLARED_NAME.sub(r"\1fresh\2", line)
            found.append((number, copy + " }" if copy.endswith("{") else copy))
    return found


def retype(server: Server, path: Path, number: int, text: str, verbose: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    server.edit(path, span(number, 0), text + "\n")
    if not server.errors(path):
        start = len(text) - len(text.lstrip())
        server.edit(path, span(number, start, len(text) - start), "")
        for column in range(start, len(text)):
            server.edit(path, span(number, column), text[column])
            elsewhere = [error for error in server.errors(path) if error["range"]["start"]["line"] != number]
            counts.update(keys=1, noisy=bool(elsewhere))
            if elsewhere and verbose:
                print(f"  {path}:{number + 1} `{text[start : column + 1]}`: {elsewhere[0]['message']}")
    server.edit(path, {"start": span(number, 0)["start"], "end": span(number + 1, 0)["end"]}, "")
    return counts


def is_offered_early(server: Server, word: Word) -> bool:
    server.edit(word.path, span(word.line, word.column + 2, len(word.text) - 2), "")
    answer = server.ask("completion", word.path, position=span(word.line, word.column + 2)["start"])
    server.edit(word.path, span(word.line, word.column + 2), word.text[2:].decode())
    best = sorted(answer["items"] if answer else [], key=lambda item: item["sortText"])[:3]
    return word.text.decode() in [item["label"] for item in best]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("root", type=Path)
    parser.add_argument("--suffix", action="append", help="only such files, as in .wgsl")
    parser.add_argument("--files", type=int, default=40)
    parser.add_argument("--verbose", action="store_true", help="list each miss")
    options = parser.parse_args()
    root, random = options.root.resolve(), Random(0)
    paths = sorted(path for path in root.rglob("*") if path.suffix in (options.suffix or SUFFIXES) and path.is_file())
    counts: Counter[str] = Counter()
    with Server(options.binary.resolve(), root) as server:
        for path in random.sample(paths, min(options.files, len(paths))):
            text = read(path).decode(errors="replace")
            server.open(path, text)
            if not server.errors(path):
                statements = fresh_statements([line.rstrip() for line in text.split("\n")])
                for number, copy in random.sample(statements, min(2, len(statements))):
                    counts += retype(server, path, number, copy, options.verbose)
                uses = [word for word in words(server, path) if word.traits and len(word.text) > 2]
                uses = [word for word in uses if not word.traits & {"declaration", "keyword"}]
                for word in random.sample(uses, min(15, len(uses))):
                    is_found = is_offered_early(server, word)
                    counts.update(names=1, found=is_found)
                    if options.verbose and not is_found:
                        print(f"  missed {word}")
            server.close(path)
    print(
        f"errors on another line: {counts['noisy']} of {counts['keys']} keys ({counts['noisy'] / counts['keys']:.1%})"
    )
    print(f"in the first three: {counts['found']} of {counts['names']} names ({counts['found'] / counts['names']:.1%})")


if __name__ == "__main__":
    main()
