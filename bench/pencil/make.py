#!/usr/bin/env python3
"""Makes a pencil puzzle from a seed, and prints it as a puzzle file."""

import argparse
import json
import subprocess
import sys
from random import Random

from boards import Maker, Shown
from loops import Masyu, Slitherlink
from shading import Akari, Hitori, Nurikabe, StarBattle
from sums import Hashi, Kakuro, Shikaku

# Each kind's maker, and the height and width of the largest puzzles that are published.
MAKERS: dict[str, tuple[type[Maker], int, int]] = {
    "akari": (Akari, 100, 100),
    "hashi": (Hashi, 40, 58),
    "hitori": (Hitori, 25, 25),
    "kakuro": (Kakuro, 31, 46),
    "masyu": (Masyu, 40, 58),
    "nurikabe": (Nurikabe, 30, 30),
    "shikaku": (Shikaku, 40, 50),
    "slitherlink": (Slitherlink, 60, 60),
    "star-battle": (StarBattle, 25, 25),
}


def answers(gordian: str, puzzle: str, question: str, seconds: float) -> Shown:
    options = [question, "--json", "--threads", "1", "--time-limit", str(seconds)]
    run = subprocess.run(
        [gordian, "solve", "-", *options], input=puzzle, capture_output=True, text=True, check=False
    )
    result: Shown = json.loads(run.stdout)
    if result["status"] in ("error", "unsolvable"):
        sys.exit(f"the planted answer was not accepted:\n{puzzle}\n{run.stdout}")
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gordian", help="the binary that looks for second answers")
    parser.add_argument("kind", choices=MAKERS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, nargs=2, metavar=("HEIGHT", "WIDTH"))
    parser.add_argument("--rounds", type=int, default=250, help="how often to change the clues")
    parser.add_argument("--seconds", type=float, default=20, help="the time limit of each round")
    arguments = parser.parse_args()
    make, *size = MAKERS[arguments.kind]
    height, width = arguments.size or size
    maker = make(height, width, Random(arguments.seed))
    head = f'title = "{arguments.kind}, {height} by {width}, seed {arguments.seed}"\n'
    head += f'kind = "{arguments.kind}"\n\n[given]\n'
    for rounds_left in range(arguments.rounds, -1, -1):
        result = answers(arguments.gordian, head + maker.givens(), "--unique", arguments.seconds)
        if sys.stderr.isatty():
            print(f"{rounds_left} rounds left ", end="\r", file=sys.stderr)
        if result.get("unique") or not result["solutions"] or not rounds_left:
            break
        for rival in result["solutions"]:
            maker.shut_out(rival)
    puzzle = head + maker.givens()
    if result.get("unique"):
        want, expected = "unique", "unique = true"
    elif (counted := answers(arguments.gordian, puzzle, "--count", arguments.seconds))["complete"]:
        want, expected = "count", f"count = {counted['count']}"
    else:
        want, expected = "one", 'status = "solved"'
    print(f'{puzzle}\n[solve]\nwant = "{want}"\n\n[expect]\n{expected}')


if __name__ == "__main__":
    main()
