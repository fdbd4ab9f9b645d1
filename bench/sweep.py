#!/usr/bin/env python3
"""Solves each family of `families.py` at several sizes and seeds, since one case owes much to
luck. Prints a Markdown table of the median and the worst time."""

import argparse
import json
import subprocess
import time
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from families import FAMILIES


def seconds(gordian: str, file: Path, limit: float) -> float:
    """The time to a whole answer, or infinity if there is none within the limit."""
    command = [gordian, "solve", str(file), "--json", "--threads", "1", "--time-limit", str(limit)]
    start = time.monotonic()
    result = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    if result["status"] == "error":
        raise SystemExit(f"{file.name}: {result['errors']}")
    return time.monotonic() - start if result["complete"] else float("inf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gordian")
    parser.add_argument("--family", action="append", choices=FAMILIES, help="may be repeated")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=10)
    args = parser.parse_args()
    print("| family | size | median | worst |\n|---|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        for name in args.family or FAMILIES:
            make, sizes = FAMILIES[name]
            for size in sizes:
                times = []
                for seed in range(args.first_seed, args.first_seed + args.seeds):
                    file = Path(folder, f"{name}-{size}-{seed}.toml")
                    file.write_text(make(size, Random(seed)))
                    times.append(seconds(args.gordian, file, args.timeout))
                cells = [
                    f">{args.timeout:g}" if value > args.timeout else f"{value:.2f}"
                    for value in (median(times), max(times))
                ]
                print(f"| {name} | {size} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
