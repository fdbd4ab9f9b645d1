"""What the differential generators share: running Gordian, comparing, and keeping the files that disagree."""

import collections
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time

TIME_LIMIT = os.environ.get("STRESS_LIMIT", "4s")
METHODS = collections.Counter()
TALLY = collections.Counter()


class Disagreement(Exception):
    pass


class Stopped(Exception):
    """Gordian or the oracle ran out of time, so there is nothing to compare."""


class Puzzle:
    """One puzzle file, and the questions that can be put to Gordian about it."""

    def __init__(self, gordian, path):
        self.gordian, self.path, self.last = gordian, path, []

    def write(self, text):
        with open(self.path, "w", encoding="utf-8") as file:
            file.write(text)

    def call(self, *args, stdin=None):
        TALLY["runs"] += 1
        done = subprocess.run(
            [self.gordian, *args],
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        if done.returncode not in (0, 1, 3):
            raise Disagreement(
                f"{args} exits with {done.returncode}: {done.stderr[:400]} {done.stdout[:600]}"
            )
        if done.returncode == 3:
            raise Stopped
        return done.stdout

    def solve(self, *flags):
        self.last = list(flags)
        result = json.loads(
            self.call("solve", self.path, "--json", "--time-limit", TIME_LIMIT, *flags),
            parse_float=str,
        )
        METHODS.update(result.get("stats", {}).get("methods", []))
        return result

    def sharded(self, count, *flags):
        self.last = [*flags, "--shard", f"I/{count}"]
        command = ["solve", self.path, "--json", "--time-limit", TIME_LIMIT, *flags, "--shard"]
        parts = [self.call(*command, f"{index}/{count}") for index in range(1, count + 1)]
        return json.loads(self.call("merge", "-", stdin="".join(parts)), parse_float=str)

    def expect(self, what, got, wanted):
        TALLY["comparisons"] += 1
        if got != wanted:
            raise Disagreement(
                f"{' '.join(self.last)}: {what} is {str(got)[:200]}, not {str(wanted)[:200]}"
            )


def engine_flags(rng):
    return [
        "--learning",
        rng.choice(["auto", "auto", "on", "on", "off"]),
        "--threads",
        rng.choice("12"),
    ]


def main(one_round):
    """Usage: python3 NAME.py GORDIAN SEED ROUNDS. Round k uses the seed SEED + k, so `SEED+k 1` repeats it.

    STRESS_SECONDS ends the run early, and STRESS_KEEP names the folder for the files that disagree;
    STRESS_SLOW names one for those that ran out of time.
    """
    gordian, seed, rounds = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (6_000_000 * 1024,) * 2)
    name = os.path.splitext(os.path.basename(sys.argv[0]))[0]
    deadline = time.time() + float(os.environ.get("STRESS_SECONDS", "inf"))
    with tempfile.TemporaryDirectory() as folder:
        for case in range(seed, seed + rounds):
            if time.time() > deadline:
                break
            puzzle = Puzzle(gordian, os.path.join(folder, "puzzle.toml"))
            TALLY["cases"] += 1
            try:
                one_round(random.Random(case), puzzle)
            except Stopped:
                TALLY["stopped"] += 1
                if "STRESS_SLOW" in os.environ and puzzle.last:
                    shutil.copy(
                        puzzle.path, os.path.join(os.environ["STRESS_SLOW"], f"{name}-{case}.toml")
                    )
                    print(f"seed {case}: stopped: {' '.join(puzzle.last)}", flush=True)
            except Disagreement as fault:
                TALLY["DISAGREE"] += 1
                kept = os.path.join(
                    os.environ.get("STRESS_KEEP", tempfile.gettempdir()), f"{name}-{case}.toml"
                )
                if os.path.exists(puzzle.path):
                    shutil.copy(puzzle.path, kept)
                print(f"seed {case}: {fault} ({kept})", flush=True)
    print(name, dict(TALLY), dict(METHODS))
    sys.exit(1 if TALLY["DISAGREE"] else 0)
