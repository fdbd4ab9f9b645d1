"""Measures how well the `score` of `gordian explain` follows the levels of Simon Tatham's puzzles.

    python3 score.py --gordian PATH              # the puzzles that were kept for measuring
    python3 score.py --gordian PATH --tuning     # those that the efforts were tuned on

It needs Debian's `sgt-puzzles`. The exit status is 1 if the mean rank correlation is below the target.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

TARGET = 0.75
GRADES = ["easy", "medium", "hard", "extreme"]


@dataclass(frozen=True)
class Genre:
    name: str
    # One size for all levels, so that the size of a board cannot stand in for its difficulty.
    size: str
    # The letter and the name of each level, from the easiest.
    levels: dict[str, str]


GENRES = [
    Genre(
        "solo",
        "3x3",
        {
            "t": "trivial",
            "b": "basic",
            "i": "intermediate",
            "a": "advanced",
            "e": "extreme",
            "u": "unreasonable",
        },
    ),
    Genre(
        "keen", "6", {"e": "easy", "n": "normal", "h": "hard", "x": "extreme", "u": "unreasonable"}
    ),
    Genre("towers", "5", {"e": "easy", "h": "hard", "x": "extreme", "u": "unreasonable"}),
    Genre("loopy", "7x7t0", {"e": "easy", "n": "normal", "t": "tricky", "h": "hard"}),
    Genre("pearl", "8x8", {"e": "easy", "t": "tricky"}),
]


@dataclass(frozen=True)
class Rating:
    score: float
    grade: str


def output_of(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def puzzle_file(gordian: str, genre: Genre, level: str, seed: str, folder: Path) -> Path:
    """Generates a puzzle, unless the folder has it already."""
    path = folder / f"{genre.name}-{level}-{seed}.toml"
    if not path.exists():
        program = shutil.which(f"sgt-{genre.name}") or f"/usr/games/sgt-{genre.name}"
        # With one seed for all levels, two of them would often get the same puzzle.
        game_id = output_of(program, "--generate", "1", f"{genre.size}d{level}#{level}{seed}")
        path.write_text(
            output_of(gordian, "import", "-", "--from", "tatham", text=f"{genre.name}:{game_id}")
        )
    return path


def rate(gordian: str, path: Path) -> Rating:
    result = json.loads(output_of(gordian, "explain", path, "--json"))
    return Rating(result["score"], result["grade"])


def ranks(values: list[float]) -> list[float]:
    """Equal values share the mean of their ranks."""
    ordered = sorted(values)
    return [ordered.index(value) + (ordered.count(value) - 1) / 2 for value in values]


def measure(gordian: str, genre: Genre, seeds: list[str], folder: Path) -> float:
    """Prints a line for each level, and gives Spearman's rank correlation."""
    levels: list[float] = []
    scores: list[float] = []
    for number, (level, name) in enumerate(genre.levels.items()):
        ratings = [
            rate(gordian, puzzle_file(gordian, genre, level, seed, folder)) for seed in seeds
        ]
        own = [rating.score for rating in ratings]
        counts = Counter(rating.grade for rating in ratings)
        grades = ", ".join(f"{counts[grade]} {grade}" for grade in GRADES if counts[grade])
        spread = f"{min(own):4.1f} to {max(own):4.1f}"
        print(f"{genre.name:7}{name:13} median {statistics.median(own):4.1f}  {spread}  {grades}")
        levels += [number] * len(own)
        scores += own
    correlation = statistics.correlation(ranks(levels), ranks(scores))
    print(f"{genre.name:7}rank correlation {correlation:.2f}\n", flush=True)
    return correlation


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--gordian", default="gordian")
    parser.add_argument("--number", type=int, default=10, help="puzzles for each level")
    parser.add_argument(
        "--tuning", action="store_true", help="use the seeds that are meant for tuning"
    )
    parser.add_argument("--genre", action="append", choices=[genre.name for genre in GENRES])
    parser.add_argument(
        "--keep", type=Path, help="a folder that keeps the puzzles for the next run"
    )
    options = parser.parse_args()
    seeds = [
        f"{'tune' if options.tuning else 'measure'}{number}" for number in range(options.number)
    ]
    genres = [genre for genre in GENRES if not options.genre or genre.name in options.genre]
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        mean = statistics.mean(measure(options.gordian, genre, seeds, folder) for genre in genres)
    print(f"mean rank correlation {mean:.2f} (the target is {TARGET})")
    return int(mean < TARGET)


if __name__ == "__main__":
    sys.exit(main())
