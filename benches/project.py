#!/usr/bin/env python3
"""Measures a cold check of a real project, and edits to its most imported module while files that import it are open."""

import argparse
import statistics
import time
from collections import defaultdict
from pathlib import Path

import timing
from server import Server, span

SUFFIXES = {".wgsl", ".wesl", ".slang", ".hlsl"}
OPEN_FILES = 10
ROUNDS = 20
FUNCTION_KIND = 12


def importers(server: Server, root: Path) -> dict[str, list[Path]]:
    """For each module's URI, the files that name it in an import."""
    found = defaultdict(list)
    for path in sorted(path for path in root.rglob("*") if path.suffix in SUFFIXES):
        for target in {link["target"] for link in server.ask("documentLink", path) or []}:
            found[target].append(path)
    return found


def edit_time(server: Server, module: Path, line: int, column: int, text: str, readers: list[Path]) -> float:
    """The median milliseconds from typing or removing `text` until every open file has its diagnostics."""
    times = []
    for count in range(ROUNDS):
        start = time.perf_counter()
        server.edit(module, span(line, column, len(text) * (count % 2)), "" if count % 2 else text)
        for path in [module, *readers]:
            server.errors(path)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("root", type=Path)
    parser.add_argument("-I", dest="search_paths", action="append", default=[], help="relative to the root")
    options = parser.parse_args()
    binary, root = options.binary.resolve(), options.root.resolve()
    flags = [f"-I{path}" for path in options.search_paths]
    print(f"cold: {timing.in_turns([[[str(binary), 'check', *flags, '.']]], root, statuses=(0, 1))[0]}")

    with Server(binary, root, {"search-paths": options.search_paths}) as server:
        by_module = importers(server, root)
        for uri in sorted(by_module, key=lambda uri: -len(by_module[uri])):
            module = root / uri.removeprefix(root.as_uri() + "/")
            symbols = server.ask("documentSymbol", module) or []
            if functions := [symbol for symbol in symbols if symbol["kind"] == FUNCTION_KIND]:
                break
        readers = by_module[uri][:OPEN_FILES]
        for path in [module, *readers]:
            server.open(path, path.read_text())
        end = functions[0]["location"]["range"]["end"]
        declaration = (
            " struct Added { a: f32 }" if module.suffix in (".wgsl", ".wesl") else " struct Added { float a; };"
        )
        in_body = edit_time(server, module, end["line"], end["character"] - 1, "{}", readers)
        declared = edit_time(server, module, end["line"], end["character"], declaration, readers)
        print(f"{module.relative_to(root)}, imported by {len(by_module[uri])} files, with {len(readers)} of them open")
        print(f"edit in a body: {in_body:.1f} ms; new declaration: {declared:.1f} ms")


if __name__ == "__main__":
    main()
