#!/usr/bin/env python3
"""Checks that a batch of ten times the files takes at most 11 times as long, in under 200 MB."""

import argparse
import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

MOST_RATIO = 11
MOST_MEGABYTES = 200
FILES_IN_A_FOLDER = 1_000
KIND = """
[inputs]
total = { type = "int" }
[find]
x = "1..20"
y = "1..20"
[rules]
"they add up" = "x + y == total"
[solve]
want = "count"
"""


@dataclass
class Measure:
    seconds: float
    megabytes: float


def count_of(number: int) -> int:
    return 1 + number % 20


def write_puzzles(folder: Path, files: int) -> None:
    """Small puzzles of one kind, which lies beside the folder."""
    (folder.parent / "kind.toml").write_text(KIND)
    for number in range(files):
        path = folder / f"{number // FILES_IN_A_FOLDER:04}" / f"{number:07}.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        count = count_of(number)
        given = f"[given]\ntotal = {count + 1}\n[expect]\ncount = {count}\n"
        path.write_text(f'kind = "../../kind.toml"\n{given}')


def peak_kilobytes(process: int) -> int:
    """The peak resident sizes of a process and of its children, added up."""
    total = 0
    with suppress(OSError):
        for line in Path(f"/proc/{process}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                total += int(line.split()[1])
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(peak_kilobytes(int(child)) for child in children.read_text().split())
    return total


def measure(gordian: Path, folder: Path, files: int) -> Measure:
    """One run that prints its table and stores its results, which are then checked."""
    results = folder.with_suffix(".jsonl")
    results.unlink(missing_ok=True)
    start, peak = perf_counter(), 0
    command = [str(gordian), "batch", str(folder), "--out", str(results)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_kilobytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.005)
    seconds = perf_counter() - start
    with results.open() as lines:
        counts = sorted((it["file"], it.get("count")) for it in map(json.loads, lines))
    if process.returncode or [it[1] for it in counts] != list(map(count_of, range(files))):
        sys.exit(f"the results of {files:,} files are wrong")
    return Measure(seconds, peak / 1024)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gordian", type=Path, required=True, metavar="PATH")
    parser.add_argument("--files", type=int, default=10_000, metavar="N", help="the smaller batch")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="the median counts")
    args = parser.parse_args()
    gordian, runs = args.gordian.resolve(), dict[int, list[Measure]]()
    with TemporaryDirectory() as temporary:
        folders = {files: Path(temporary, str(files)) for files in (args.files, 10 * args.files)}
        for files, folder in folders.items():
            write_puzzles(folder, files)
        # The sizes take turns, so that a slow spell of the machine falls on both.
        for _ in range(args.runs):
            for files, folder in folders.items():
                runs.setdefault(files, []).append(measure(gordian, folder, files))
    seconds = {files: median(run.seconds for run in runs[files]) for files in runs}
    megabytes = {files: max(run.megabytes for run in runs[files]) for files in runs}
    print("| files | seconds | ms a file | MB, with workers |\n| --- | --- | --- | --- |")
    for files, time in seconds.items():
        print(f"| {files:,} | {time:.2f} | {1000 * time / files:.3f} | {megabytes[files]:.0f} |")
    ratio = seconds[10 * args.files] / seconds[args.files]
    print(f"\nTen times the files take {ratio:.1f} times as long; at most {MOST_RATIO} is allowed.")
    return int(ratio > MOST_RATIO or max(megabytes.values()) >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
