#!/usr/bin/env python3
"""Prints the median and the longest time to settle the links of each genre, as a Markdown table.

A table has a link at the start of each line. Where the second column says `any`, one solution is asked for;
elsewhere also the proof that there is no other. The times are those of the whole process, on one thread.
"""

import argparse
import json
import re
import statistics
import subprocess
import time
from collections import defaultdict
from pathlib import Path


def genre_of(link: str) -> str:
    found = re.search(r"\?(\w+)/", link)
    return found[1] if found else "f-puzzles"


def seconds_to_settle(gordian: str, link: str, want: str, limit: float) -> float | None:
    """None if the time ran out."""
    command = [
        gordian,
        "solve",
        link,
        want,
        "--threads",
        "1",
        "--time-limit",
        f"{limit}s",
        "--json",
    ]
    start = time.perf_counter()
    result = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    seconds = time.perf_counter() - start
    if result["status"] == "stopped":
        return None
    if result["status"] != "solved" or result.get("unique") is False:
        raise SystemExit(
            f"{link}: {result['status']}, unique is {result.get('unique')}, {result['errors']}"
        )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gordian", help="the binary to time")
    parser.add_argument("tables", nargs="+", type=Path, help="files of links")
    parser.add_argument("--limit", type=float, default=10, help="seconds for each link")
    arguments = parser.parse_args()
    times: dict[str, list[float]] = defaultdict(list)
    for table in arguments.tables:
        for line in table.read_text(encoding="utf-8").splitlines():
            if line.startswith("http"):
                link, *rest = line.split("\t")
                want = "--one" if rest[:1] == ["any"] else "--unique"
                seconds = seconds_to_settle(arguments.gordian, link, want, arguments.limit)
                times[genre_of(link)].append(float("inf") if seconds is None else seconds)

    def shown(seconds: float) -> str:
        return (
            f"over {arguments.limit:g} s"
            if seconds == float("inf")
            else f"{1000 * seconds:,.0f} ms"
        )

    print("| genre | links | median | longest | out of time |\n|---|--:|--:|--:|--:|")
    everything = [seconds for genre in times.values() for seconds in genre]
    for genre, own in [*sorted(times.items()), ("all", everything)]:
        late = own.count(float("inf"))
        print(
            f"| {genre} | {len(own)} | {shown(statistics.median(own))} | {shown(max(own))} | {late} |"
        )


if __name__ == "__main__":
    main()
