#!/usr/bin/env python3
"""Times gordian against itself: naive files against expert ones, files with one more rule against
those without, two threads against one, and large inputs against small ones. Prints a Markdown table."""

import argparse
import json
import sys
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import inputs
from run import HERE, Job, Timing, WrongAnswerError, cell, figure, measure, program

TIMEOUT = 60


@dataclass
class Pair:
    """Two lists of arguments, and the most that the first may take for each second of the other."""

    name: str
    measured: list[str]
    base: list[str]
    target: float


def solve(path: Path | str, *options: str, threads: int = 1) -> list[str]:
    return ["solve", str(path), "--json", "--threads", str(threads), *options]


def naive(_: Path) -> Iterator[Pair]:
    for file in sorted((HERE / "naive").glob("*.toml")):
        expert = HERE / "cases" / f"{file.name.split('.')[0]}.toml"
        yield Pair(file.stem, solve(file), solve(expert), 3)


def one_more_rule(folder: Path) -> Iterator[Pair]:
    (folder / "maze-1001.txt").write_text(inputs.maze(1001, seed=1))
    for name, rule in tomllib.loads((HERE / "one-more-rule.toml").read_text()).items():
        case = next(HERE.glob(f"**/cases/{name}.toml"))
        # The rule may change the answer, so the variant is held only to ending.
        text = case.read_text().split("[expect]")[0]
        base, variant = folder / case.name, folder / f"{name}.varied.toml"
        base.write_text(case.read_text())
        variant.write_text(f'{text}\n[rules."one more"]\nrequire = "{rule}"\n')
        yield Pair(name, solve(variant), solve(base), 3)


def threads(_: Path) -> Iterator[Pair]:
    count = ("queens", "--set", "n=14", "--count")
    yield Pair("queens-14", solve(*count, threads=2), solve(*count), 1 / 1.7)
    for file in sorted((HERE / "cases").glob("*.toml")):
        if tomllib.loads(file.read_text())["tags"] == ["prove"]:
            yield Pair(file.stem, solve(file, threads=2), solve(file), 1.2)


def stripes(kind: str, size: int) -> str:
    """A board with a regular pattern of clues, whose search is easy at any size."""
    clue = {"akari": "#", "slitherlink": "0"}[kind]
    rows = (
        "".join(clue if (r + 2 * c) % 7 == 0 else "." for c in range(size)) for r in range(size)
    )
    return f'kind = "{kind}"\n[given]\ngrid = """\n' + "\n".join(rows) + '\n"""\n'


def sizes(folder: Path) -> Iterator[Pair]:
    def written(name: str, text: str) -> Path:
        (folder / name).write_text(text)
        return folder / name

    def maze(size: int) -> list[str]:
        drawing = written(f"maze-{size}.txt", inputs.maze(size, seed=1))
        text = f'kind = "maze"\n[given]\ngrid = {{ file = "{drawing.name}" }}\n'
        return solve(written(f"maze-{size}.toml", text))

    yield Pair("maze, 3163 over 1001 a side", maze(3163), maze(1001), 12)
    for kind in ("akari", "slitherlink"):
        large, small = (solve(written(f"{kind}-{n}.toml", stripes(kind, n))) for n in (316, 100))
        yield Pair(f"{kind}, 316 over 100 a side", large, small, 12)


GROUPS: dict[str, Callable[[Path], Iterator[Pair]]] = {
    "naive": naive,
    "one-more-rule": one_more_rule,
    "threads": threads,
    "sizes": sizes,
}


def timed(gordian: str, arguments: list[str], folder: Path) -> Timing:
    def judge(output: str, wall: float) -> float:
        result = json.loads(output)
        if not result["complete"] or result.get("expected") is False:
            raise WrongAnswerError
        return wall

    # A proof that there is no solution exits with 1.
    job = Job([gordian, *arguments], judge, statuses=(0, 1))
    return measure(job, TIMEOUT, folder, gordian=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gordian", type=program, metavar="PATH", required=True)
    parser.add_argument("--group", action="append", choices=GROUPS, help="may be repeated")
    args = parser.parse_args()
    print("| group | case | seconds | against | ratio | target | MB |\n" + "| --- " * 7 + "|")
    failed = False
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for group in args.group or GROUPS:
            for pair in GROUPS[group](folder):
                ours, base = (timed(args.gordian, run, folder) for run in (pair.measured, pair.base))
                ratio = ours.seconds / base.seconds if ours.seconds and base.seconds else None
                failed |= ratio is None
                times = [cell(timing, TIMEOUT) for timing in (ours, base)]
                figures = map(figure, (ratio, pair.target, ours.megabytes))
                print(f"| {' | '.join([group, pair.name, *times, *figures])} |", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
