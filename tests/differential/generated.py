"""Puzzles from `gordian generate`, against CP-SAT models of the genres: one answer, and no clue to spare."""

import itertools
import json
import tomllib

from ortools.sat.python import cp_model

from harness import TALLY, TIME_LIMIT, Stopped, main

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def cells_of(given):
    grid = given["grid"]
    rows = [line.split() for line in grid.strip().splitlines()] if isinstance(grid, str) else grid
    return (
        {(r, c): str(value) for r, row in enumerate(rows) for c, value in enumerate(row)},
        len(rows),
        len(rows[0]),
    )


def latin(model, given):
    clues, size, _ = cells_of(given)
    digit = {cell: model.NewIntVar(1, size, "") for cell in clues}
    for k in range(size):
        model.AddAllDifferent(digit[k, c] for c in range(size))
        model.AddAllDifferent(digit[r, k] for r in range(size))
    return (
        digit,
        size,
        [[model.Add(digit[cell] == int(clue))] for cell, clue in clues.items() if clue != "."],
    )


def sudoku(model, given):
    digit, size, clues = latin(model, given)
    height, width = {4: (2, 2), 6: (2, 3), 9: (3, 3)}[size]
    for r, c in itertools.product(range(0, size, height), range(0, size, width)):
        model.AddAllDifferent(digit[r + a, c + b] for a in range(height) for b in range(width))
    return digit, clues


def futoshiki(model, given):
    digit, _, clues = latin(model, given)
    return digit, clues + [
        [model.Add(digit[a - 1, b - 1] < digit[c - 1, d - 1])] for (a, b), (c, d) in given["less"]
    ]


def skyscrapers(model, given):
    digit, size, clues = latin(model, given)
    for side, k in itertools.product(["top", "bottom", "left", "right"], range(size)):
        line = [digit[(k, at) if side in ("left", "right") else (at, k)] for at in range(size)][
            :: 1 if side in ("top", "left") else -1
        ]
        rows = [
            p
            for p in itertools.permutations(range(1, size + 1))
            if len(set(itertools.accumulate(p, max))) == given[side][k]
        ]
        clues += [[model.AddAllowedAssignments(line, rows)]] if given[side][k] else []
    return digit, clues


def binairo(model, given):
    clues, height, width = cells_of(given)
    bit = {cell: model.NewBoolVar("") for cell in clues}
    rows = [[bit[r, c] for c in range(width)] for r in range(height)]
    for lines in rows, list(zip(*rows, strict=False)):
        for a, b in itertools.combinations(lines, 2):
            model.Add(sum((x - y) * 2**k for k, (x, y) in enumerate(zip(a, b, strict=False))) != 0)
        for line in lines:
            model.Add(2 * sum(line) == len(line))
            for k in range(len(line) - 2):
                model.AddLinearConstraint(sum(line[k : k + 3]), 1, 2)
    return bit, [[model.Add(bit[cell] == int(clue))] for cell, clue in clues.items() if clue != "."]


def akari(model, given):
    clues = cells_of(given)[0]
    lamp = {cell: model.NewBoolVar("") for cell, clue in clues.items() if clue == "."}
    for (r, c), here in lamp.items():
        seen = [
            lamp[cell]
            for a, b in STEPS
            for cell in itertools.takewhile(
                lamp.__contains__, ((r + k * a, c + k * b) for k in itertools.count(1))
            )
        ]
        model.AddBoolOr([*seen, here])
        for other in seen:
            model.AddImplication(here, other.Not())
    return lamp, [
        [model.Add(sum(lamp.get((r + a, c + b), 0) for a, b in STEPS) == int(clue))]
        for (r, c), clue in clues.items()
        if clue.isdigit()
    ]


def loop(model, height, width):
    """The links of one loop, and a function that gives the link from a point in a direction."""
    points = {point: at for at, point in enumerate(itertools.product(range(height), range(width)))}
    arcs, links = [(at, at, model.NewBoolVar("")) for at in points.values()], {}
    for ((r, c), at), (a, b) in itertools.product(points.items(), STEPS[:2]):
        if (r + a, c + b) in points:
            there, back, link = (model.NewBoolVar("") for _ in range(3))
            arcs += [(at, points[r + a, c + b], there), (points[r + a, c + b], at, back)]
            model.Add(link == there + back)
            links[2 * r + a, 2 * c + b] = link
    model.AddCircuit(arcs)
    model.AddBoolOr(links.values())
    return links, lambda r, c, a, b: links.get((2 * r + a, 2 * c + b), 0)


def slitherlink(model, given):
    clues, height, width = cells_of(given)
    links, link = loop(model, height + 1, width + 1)
    return links, [
        [
            model.Add(
                link(r, c, 0, 1) + link(r, c, 1, 0) + link(r + 1, c, 0, 1) + link(r, c + 1, 1, 0)
                == int(clue)
            )
        ]
        for (r, c), clue in clues.items()
        if clue != "."
    ]


def masyu(model, given):
    clues, height, width = cells_of(given)
    links, link = loop(model, height, width)

    def pearl(r, c, color):
        yield model.Add(sum(link(r, c, a, b) for a, b in STEPS) == 2)
        for a, b in STEPS:
            here, back, onward = link(r, c, a, b), link(r, c, -a, -b), link(r + a, c + b, a, b)
            yield model.Add(here == back if color == "W" else here + back == 1)
            yield model.Add(
                here + onward + link(r - a, c - b, -a, -b) <= 2 if color == "W" else here <= onward
            )

    return links, [list(pearl(r, c, clue)) for (r, c), clue in clues.items() if clue != "."]


def answers(genre, given, dropped=None):
    """0, 1, or 2 for more; and the number of clues."""
    model = cp_model.CpModel()
    unknowns, clues = genre(model, given)
    off = model.NewBoolVar("")
    model.Add(off == 0)
    for constraint in clues[dropped] if dropped is not None else []:
        constraint.OnlyEnforceIf(off)
    for found in range(2):
        solver = cp_model.CpSolver()
        solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, 10
        status = solver.Solve(model)
        if status == cp_model.UNKNOWN:
            raise Stopped
        if status == cp_model.INFEASIBLE:
            return found, len(clues)
        differs = [model.NewBoolVar("") for _ in unknowns]
        for unknown, switch in zip(unknowns.values(), differs, strict=False):
            model.Add(unknown != solver.Value(unknown)).OnlyEnforceIf(switch)
        model.AddBoolOr(differs)
    return 2, len(clues)


def one_round(rng, puzzle):
    genre, sizes = rng.choice(
        [
            (sudoku, [4, 6, 9]),
            (futoshiki, [4, 5, 6]),
            (skyscrapers, [4, 5]),
            (binairo, [6, 8]),
            (akari, [5, 7, 10]),
            (slitherlink, [4, 5, 6]),
            (masyu, [5, 6, 7]),
        ]
    )
    symmetry = rng.choice(
        [
            [],
            [],
            [
                "--symmetry",
                rng.choice(["half-turn", "quarter-turn", "mirror", "flip", "diagonal", "full"]),
            ],
        ]
    )
    puzzle.last = [
        "generate",
        genre.__name__,
        "--set",
        f"size={rng.choice(sizes)}",
        "--seed",
        str(rng.getrandbits(30)),
        *symmetry,
    ]
    text = puzzle.call(*puzzle.last, "--time-limit", TIME_LIMIT)
    puzzle.write(text)
    given = tomllib.loads(text)["given"]
    count, clues = answers(genre, given)
    puzzle.expect("the number of answers", count, 1)
    for dropped in rng.sample(range(clues), min(clues, 3)) if not symmetry else []:
        puzzle.expect(
            f"the number of answers without clue {dropped}", answers(genre, given, dropped)[0], 2
        )
    result = json.loads(
        puzzle.call("solve", puzzle.path, "--json", "--learning", "on", "--time-limit", TIME_LIMIT)
    )
    puzzle.expect("expected", result["expected"], True)
    TALLY[genre.__name__] += 1


if __name__ == "__main__":
    main(one_round)
