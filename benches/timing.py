"""Times whole processes."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 7


@dataclass
class Cost:
    milliseconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.milliseconds:.0f} ms, {self.megabytes:.0f} MB"


def run(commands: list[list[str]], folder: Path, statuses: tuple[int, ...] = (0,)) -> Cost:
    """Runs the commands one after another. The memory is the highest peak among them."""
    start, peak = time.perf_counter(), 0
    for command in commands:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            raise subprocess.CalledProcessError(process.returncode, command)
        peak = max(peak, usage.ru_maxrss)
    return Cost(1000 * (time.perf_counter() - start), peak / 1024)


def in_turns(rivals: list[list[list[str]]], folder: Path, statuses: tuple[int, ...] = (0,)) -> list[Cost]:
    """Each rival's median, so that a busy moment falls on all alike."""
    rounds = [[run(rival, folder, statuses) for rival in rivals] for _ in range(ROUNDS)]
    return [
        Cost(statistics.median(cost.milliseconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds)
    ]
