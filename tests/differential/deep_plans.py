"""Larger puzzles of moves, also under a memory limit so low that tables are dropped and IDA* takes over."""

import collections
import functools

from harness import TALLY, main


def beside(cells, cell):
    return [
        near
        for a, b in [(0, 1), (1, 0), (0, -1), (-1, 0)]
        if (near := (cell[0] + a, cell[1] + b)) in cells
    ]


def sliding(rng):
    """The length and the number of the shortest plans, by searches from both ends."""
    height, width = rng.choice([(3, 3), (2, 5), (3, 4), (2, 6)])
    cells = [(r, c) for r in range(height) for c in range(width)]
    near = [[cells.index(other) for other in beside(cells, cell)] for cell in cells]

    def successors(state):
        gap = state.index(0)
        return [
            state.translate(bytes.maketrans(bytes([0, state[at]]), bytes([state[at], 0])))
            for at in near[gap]
        ]

    goal = start = bytes([*range(1, len(cells)), 0])
    seen = {start}
    for _ in range(rng.randint(20, 44)):
        start = rng.choice(
            [state for state in successors(start) if state not in seen] or successors(start)
        )
        seen.add(start)
    sides, length = [({start: 1}, {}), ({goal: 1}, {})], 0
    while not sides[0][0].keys() & sides[1][0].keys():
        (layer, before), following = sides[length % 2], collections.Counter()
        for state, ways in layer.items():
            for after in successors(state):
                if after not in before:
                    following[after] += ways
        sides[length % 2], length = (following, layer), length + 1
    rows = [list(start[at : at + width]) for at in range(0, len(cells), width)]
    text = f'kind = "sliding-tiles"\ngiven.grid = {rows}\n' + rng.choice(
        ["", "solve.estimate = false\n"]
    )
    return (
        text,
        [],
        {
            "objective": length,
            "count": sum(ways * sides[1][0].get(state, 0) for state, ways in sides[0][0].items()),
        },
    )


def walks(rng):
    """Paths through a maze that never cross themselves."""
    height, width = rng.choice([(5, 6), (5, 7), (4, 9), (6, 6)])
    start, goal = rng.sample([(r, c) for r in range(height) for c in range(width)], 2)
    cells = {
        (r, c): 1 << r * width + c
        for r in range(height)
        for c in range(width)
        if rng.random() > 0.18 or (r, c) in (start, goal)
    }
    near = {cell: beside(cells, cell) for cell in cells}

    def ways(cell, used):
        return (
            1
            if cell == goal
            else sum(
                ways(other, used | cells[other]) for other in near[cell] if not used & cells[other]
            )
        )

    rows = [
        "".join(
            "S" if (r, c) == start else "E" if (r, c) == goal else "." if (r, c) in cells else "#"
            for c in range(width)
        )
        for r in range(height)
    ]
    return f'kind = "maze"\ngiven.grid = {rows}\n', ["--any"], {"count": ways(start, cells[start])}


def pegs(rng):
    height, width = rng.choice([(4, 5), (3, 7), (4, 6), (5, 5)])
    everywhere = [(r, c) for r in range(height) for c in range(width)]
    holes = {
        cell: 1 << at
        for at, cell in enumerate(
            rng.sample(everywhere, min(len(everywhere) - rng.randint(0, 1), 22))
        )
    }
    jumps = [
        (holes[a] | holes[b], holes[c])
        for a in holes
        for b in beside(holes, a)
        if (c := (2 * b[0] - a[0], 2 * b[1] - a[1])) in holes
    ]
    empty = rng.sample(sorted(holes), len(holes) - rng.randint(14, 17))

    @functools.cache
    def ways(board):
        return (
            1
            if board.bit_count() == 1
            else sum(ways(board ^ full ^ to) for full, to in jumps if board & (full | to) == full)
        )

    rows = "\n".join(
        "".join(
            "#" if (r, c) not in holes else "." if (r, c) in empty else "o" for c in range(width)
        )
        for r in range(height)
    )
    return (
        f"kind = \"peg-solitaire\"\ngiven.board = '''\n{rows}\n'''\n",
        [],
        {"count": ways(sum(bit for cell, bit in holes.items() if cell not in empty))},
    )


def lattice(rng):
    """Counts beyond 64 and 128 bits, with and without a limit on the moves."""
    side, blocked, most = (
        rng.randint(20, 62),
        rng.randint(5, 12),
        rng.choice([None, rng.randint(50, 100)]),
    )

    @functools.cache
    def ways(a, b, left):
        if a > side or b > side or (a * 3 + b * b) % blocked == 2 or left == -1:
            return 0
        rest = None if left is None else left - 1
        return (
            1
            if a == b == side
            else ways(a + 1, b, rest) + ways(a, b + 1, rest) + ways(a + 1, b + 1, rest)
        )

    text = (
        f'[state]\na = {{ in = "0..{side}", start = 0 }}\nb = {{ in = "0..{side}", start = 0 }}\n[moves.go]\nfor = "(p, q) in [(0, 1), (1, 0), (1, 1)]"\n'
        f'then = ["a = a + p", "b = b + q"]\n[rules]\nopen = "(a * 3 + b * b) % {blocked} != 2"\n[solve]\nuntil = "a == {side} and b == {side}"\n'
    )
    return text + (f"max_moves = {most}\n" if most else ""), [], {"count": ways(0, 0, most)}


def one_round(rng, puzzle):
    family = rng.choice([sliding, sliding, walks, pegs, lattice])
    text, question, wanted = family(rng)
    puzzle.write(text)
    runs = [
        ["--threads", "1"],
        ["--threads", "2", "--learning", "on" if family is sliding else "auto"],
        None,
        ["--threads", "2", "--memory-limit", f"{rng.choice([10, 12, 16, 24])}M"],
    ]
    for flags in runs:
        result = (
            puzzle.solve("--count", *question, *flags)
            if flags
            else puzzle.sharded(3, "--count", *question)
        )
        for key, value in wanted.items():
            puzzle.expect(f"{key} of {family.__name__}", result.get(key), value)
    TALLY[family.__name__] += 1


if __name__ == "__main__":
    main(one_round)
