#!/usr/bin/env python3
"""Measures one check of a folder's SPIR-V binaries beside one spirv-val for each. Needs spirv-val on PATH."""

import argparse
from pathlib import Path

import timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target-env", default="vulkan1.3")
    options = parser.parse_args()
    files = sorted(str(path.relative_to(options.folder)) for path in options.folder.rglob("*.spv"))
    flags = ["--target-env", options.target_env]
    rivals = [[[str(options.binary.resolve()), "check", *flags, *files]], [["spirv-val", *flags, f] for f in files]]
    own, peer = timing.in_turns(rivals, options.folder, statuses=(0, 1))
    print(f"{len(files)} binaries: {own}; spirv-val: {peer}; {peer.milliseconds / own.milliseconds:.1f} times as fast")


if __name__ == "__main__":
    main()
