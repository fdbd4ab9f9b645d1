#!/usr/bin/env python3
"""Compares Gordian with other solvers on random puzzles, for longer than `cargo test` can.

    pip install -r tests/differential/requirements.txt
    tests/differential/run.py target/release/gordian

Each generator is a script of this folder. A disagreement is printed with its seed and the file that
was kept, and `NAME.py GORDIAN SEED 1` repeats it.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
GENERATORS = sorted({path.stem for path in FOLDER.glob("*.py")} - {"harness", "run"})


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gordian")
    parser.add_argument("generators", nargs="*", help=f"of {', '.join(GENERATORS)}; all by default")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first puzzle")
    parser.add_argument("--seconds", type=float, default=60, help="how long each generator runs")
    args = parser.parse_intermixed_args()
    if unknown := set(args.generators) - set(GENERATORS):
        parser.error(f"there is no generator named {', '.join(sorted(unknown))}")
    environment = os.environ | {"STRESS_SECONDS": str(args.seconds)}
    failed = []
    for name in args.generators or GENERATORS:
        command = [
            sys.executable,
            "-B",
            FOLDER / f"{name}.py",
            args.gordian,
            str(args.seed),
            str(10**9),
        ]
        if subprocess.run(command, env=environment, check=False).returncode != 0:
            failed.append(name)
    print(f"failed: {', '.join(failed)}" if failed else "all agree")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
