#!/usr/bin/env python3
"""Times gordian on the large pencil puzzles, and prints a table."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import time
import tomllib
from pathlib import Path

LIMIT = "10s"


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str]) -> tuple[float, float, bool]:
    """Wall seconds, processor seconds, and whether the answer was the expected one."""
    wall, processor = time.perf_counter(), processor_seconds()
    run = subprocess.run(command, capture_output=True, check=False)
    wall, processor = time.perf_counter() - wall, processor_seconds() - processor
    return wall, processor, run.returncode == 0 and json.loads(run.stdout)["expected"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gordian", help="an optimised binary")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--runs", type=int, default=5, help="how many runs each median is of")
    arguments = parser.parse_args()
    options = ["--json", "--threads", arguments.threads, "--time-limit", LIMIT]
    print("| puzzle | question | wall seconds | processor seconds | answer |")
    print("|---|---|---|---|---|")
    wrong = 0
    for case in sorted((Path(__file__).parent / "cases").glob("*.toml")):
        command = [arguments.gordian, "solve", str(case), *options]
        walls, processors, right = zip(
            *(measure(command) for _ in range(arguments.runs)), strict=True
        )
        puzzle = tomllib.loads(case.read_text(encoding="utf-8"))
        question = puzzle.get("solve", {}).get("want", "one")
        times = f"{statistics.median(walls):.3f} | {statistics.median(processors):.3f}"
        print(
            f"| {puzzle['title']} | {question} | {times} | {'right' if all(right) else 'WRONG'} |"
        )
        wrong += not all(right)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
