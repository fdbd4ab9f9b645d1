#!/usr/bin/env python3
"""Times `gordian generate` on one thread beside generators written for one genre."""

import argparse
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

# Debian installs Simon Tatham's puzzles outside the usual path.
SEARCH_PATH = os.environ.get("PATH", "") + os.pathsep + "/usr/games"


@dataclass
class Case:
    name: str
    arguments: str
    peer: str  # {count} is the number of puzzles
    count: int


CASES = [
    Case("9x9 sudoku", "sudoku", "qqwing --generate {count} --one-line", 200),
    Case(
        "10x10 slitherlink",
        "slitherlink --set size=10",
        "sgt-loopy --generate {count} 10x10t0dh",
        50,
    ),
    Case(
        "10x10 slitherlink",
        "slitherlink --set size=10",
        "sgt-loopy --generate {count} 10x10t0de",
        50,
    ),
]


def seconds(command: list[str]) -> float:
    start = perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return perf_counter() - start


def check(gordian: str, command: list[str]) -> None:
    """Every puzzle must have just the one solution that its file expects."""
    with TemporaryDirectory() as folder:
        subprocess.run([*command, "--out", folder], check=True, capture_output=True)
        subprocess.run([gordian, "batch", folder], check=True, capture_output=True)


def row(gordian: str, case: Case, runs: int) -> str:
    ours = [
        gordian,
        "generate",
        *case.arguments.split(),
        "--threads=1",
        "--number",
        str(case.count),
        "--seed",
    ]
    check(gordian, [*ours, "0"])
    own = median(seconds([*ours, str(seed)]) for seed in range(runs)) / case.count
    name, *options = case.peer.format(count=case.count).split()
    start = f"| {case.name} | {1000 * own:.1f} | `{name} {' '.join(options)}` |"
    program = shutil.which(name, path=SEARCH_PATH)
    if program is None:
        return f"{start} not installed | |"
    theirs = median(seconds([program, *options]) for _ in range(runs)) / case.count
    return f"{start} {1000 * theirs:.1f} | {own / theirs:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gordian", type=Path, help="an optimised build")
    parser.add_argument("--runs", type=int, default=5, help="the median of this many runs is taken")
    arguments = parser.parse_args()
    print("| puzzle | gordian, ms each | peer | peer, ms each | ratio |\n|---|--:|---|--:|--:|")
    for case in CASES:
        try:
            print(row(str(arguments.gordian.resolve()), case, arguments.runs), flush=True)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"{case.name}: {error}")


if __name__ == "__main__":
    main()
