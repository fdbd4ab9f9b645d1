"""Models that Gordian's recognisers look for, and their near misses, against CP-SAT or dynamic programming."""

import collections
import functools
import itertools
import json
import os

import numpy as np
from ortools.sat.python import cp_model

from harness import TALLY, Stopped, engine_flags, main


class Both:
    """One model, written for Gordian and for CP-SAT."""

    def __init__(self):
        self.model, self.vars, self.find, self.rules, self.goal = cp_model.CpModel(), {}, [], [], ""

    def unknown(self, low, high, name=None):
        name = name or f"x{len(self.vars)}"
        self.vars[name] = self.model.NewIntVar(low, high, name)
        self.find.append(f'{name} = "{low}..{high}"')
        return name

    def value(self, text):
        return eval(text, {}, self.vars)

    def add(self, text):
        """A linear rule, which reads the same in both languages."""
        self.rules.append(text)
        self.model.Add(self.value(text))

    def either(self, *texts):
        self.rules.append(" or ".join(texts))
        switches = [self.model.NewBoolVar("") for _ in texts]
        for text, switch in zip(texts, switches, strict=False):
            self.model.Add(self.value(text)).OnlyEnforceIf(switch)
        self.model.AddBoolOr(switches)

    def different(self, texts):
        self.rules.append(f"all_different([{', '.join(texts)}])")
        self.model.AddAllDifferent(map(self.value, texts))

    def optimize(self, sense, text, value=None):
        self.goal = f'{sense} = "{text}"'
        getattr(self.model, sense)(self.value(text) if value is None else value)

    def minimize_max(self, texts):
        top = self.model.NewIntVar(-(10**9), 10**9, "")
        self.model.AddMaxEquality(top, [self.value(text) for text in texts])
        self.optimize("minimize", f"max([{', '.join(texts)}])", top)

    def text(self):
        rules = [f"r{at} = {json.dumps(rule)}" for at, rule in enumerate(self.rules)]
        return "\n".join(["[find]", *self.find, "[rules]", *rules, "[solve]", self.goal, ""])

    def answer(self):
        solver = cp_model.CpSolver()
        solver.parameters.num_workers, solver.parameters.max_deterministic_time = 1, 1.0
        solver.parameters.max_time_in_seconds, solver.parameters.linearization_level = (
            4,
            2 if self.goal else 1,
        )
        status = solver.Solve(self.model)
        if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise Stopped
        if status == cp_model.INFEASIBLE:
            return {"status": "unsolvable"}
        return {"status": "solved"} | (
            {"objective": round(solver.ObjectiveValue())} if self.goal else {}
        )


def weighted(weights, names):
    return " + ".join(f"{weight} * {name}" for weight, name in zip(weights, names, strict=False))


def tell_values_apart(rng, both, colors, unknowns):
    """Adds a rule that may spoil the symmetry of the colours."""
    a, b, c, d = unknowns
    rules = [
        lambda: both.add(f"{a} == {b}"),
        lambda: both.add(f"{a} < {b}"),
        lambda: both.add(f"{a} != {b} + 1"),
        lambda: both.add(f"{a} == {colors}"),
        lambda: both.add(f"{a} != 1"),
        lambda: both.add(f"{a} + {b} + {c} >= {3 * colors - 3}"),
        lambda: both.either(f"{a} == {colors}", f"{b} == {colors}"),
        lambda: both.either(f"{a} == {b}", f"{c} == {d}"),
        lambda: both.different([a, f"{b} + 1", c]),
        lambda: both.different([a, b, "1"]),
    ]
    rng.choice(rules)()


def coloring(rng, both):
    """Value symmetry, and rules that spoil it."""
    count, colors = rng.randint(8, 45), rng.randint(3, 6)
    minimizes = rng.random() < 0.4
    top = rng.choice([colors + 4, 64, 70, 300]) if minimizes else colors
    odd = rng.choice([0, 0, 0, 0.1])
    xs = [both.unknown(1 + (rng.random() < odd), top - (rng.random() < odd)) for _ in range(count)]
    degree = {3: 4.2, 4: 7.5, 5: 11, 6: 14}[colors] * rng.uniform(0.6, 1.1)
    for _ in range(int(count * min(degree, count * 0.7) / 2)):
        both.add("{} != {}".format(*rng.sample(xs, 2)))
    for _ in range(rng.choice([0, 0, 1, 3])):
        both.different(rng.sample(xs, rng.randint(2, colors)))
    for _ in range(rng.choice([0, 1, 1, 2])):
        tell_values_apart(rng, both, colors, rng.sample(xs, 4))
    if minimizes:
        both.minimize_max(
            rng.choice(
                [
                    xs,
                    xs,
                    rng.sample(xs, count // 2),
                    [f"{x} + {int(rng.random() < 0.2)}" for x in xs],
                ]
            )
        )
    elif rng.random() < 0.3:
        both.optimize(
            rng.choice(["minimize", "maximize"]), " + ".join(rng.sample(xs, rng.randint(1, 4)))
        )


def knapsack(rng, both):
    count, top = rng.randint(25, 150), rng.choice([30, 300, 1000])
    low = rng.choice([0, 0, 0, -1, 3])
    weights = [rng.randint(1, top) * rng.choice([1, 2]) for _ in range(count)]
    values = rng.choice(
        [
            [w + top // 10 for w in weights],
            weights,
            [w + rng.randint(-3, 3) for w in weights],
            [1] * count,
        ]
    )
    signs = (
        [rng.choice([1, -1]) if rng.random() < 0.2 else 1 for _ in weights]
        if rng.random() < 0.4
        else [1] * count
    )
    weights, values = (
        [s * w for s, w in zip(signs, weights, strict=False)],
        [s * v for s, v in zip(signs, values, strict=False)],
    )
    shift, capacity = low * sum(weights), int(sum(weights) * rng.uniform(0.1, 0.8))
    sign, sense = rng.choice(
        [("<=", "maximize"), (">=", "minimize"), ("==", "maximize"), ("==", "minimize")]
    )
    tops = [1] * count
    if rng.random() < 0.15:
        tops[rng.randrange(count)] = rng.choice([0, 2])
    for _ in range(rng.choice([0, 0, 3])):
        at = rng.randrange(count)
        weights[at], values[at] = rng.choice(
            [(0, values[at]), (weights[at], 0), (weights[at], -values[at])]
        )
    shift = low * sum(weights)
    xs = [both.unknown(low, low + most) for most in tops]
    window = rng.choice([None, None, None, 1, 5]) if sign == "<=" else None
    both.add(f"{weighted(weights, xs)} {sign} {capacity + shift}")
    if window:
        both.add(f"{weighted(weights, xs)} >= {capacity + shift - window}")
    both.optimize(sense, weighted(values, xs))
    direction, offset = (1 if sense == "maximize" else -1), 2 * sum(-w for w in weights if w < 0)
    best = np.full(2 * sum(map(abs, weights)) + 1, -(10**15))
    best[offset] = 0
    for weight, value, most in zip(weights, values, tops, strict=False):
        for _ in range(most):
            best = np.maximum(best, np.roll(best, weight) + direction * value)
    at = capacity + offset
    kept = (
        best[max(0, at - window if window else 0) : at + 1]
        if sign == "<="
        else best[at:]
        if sign == ">="
        else best[at : at + 1]
    )
    if kept.max() < -(10**14):
        return {"status": "unsolvable"}
    return {"status": "solved", "objective": direction * int(kept.max()) + low * sum(values)}


def packing(rng, both):
    """Small integer programs, for the linear relaxation."""
    top = rng.choice([1, 1, 1, 3, 70])
    xs = [
        both.unknown(rng.choice([0, 0, -1]) * (top > 1), top)
        for _ in range(rng.randint(15, 45) if top == 1 else rng.randint(6, 12))
    ]
    covers = rng.random() < 0.5
    for _ in range(rng.randint(2, 30)):
        row = rng.sample(xs, rng.randint(2, min(len(xs), 12)))
        weights = [rng.randint(1, 20) for _ in row] if rng.random() < 0.5 else [1] * len(row)
        sign = "==" if rng.random() < 0.05 else ">=" if covers != (rng.random() < 0.1) else "<="
        text = f"{weighted(weights, row)} {sign} {max(1, int(sum(weights) * top * rng.uniform(0.2, 0.5)))}"
        both.either(text, f"{rng.choice(xs)} == 0") if rng.random() < 0.1 else both.add(text)
    both.optimize(
        "minimize" if covers else "maximize", weighted([rng.randint(-3, 40) for _ in xs], xs)
    )


def assignment(rng, both):
    """Pigeons and holes, with a cost or a total that is nearly out of reach."""
    count = rng.randint(6, 13)
    holes = count + rng.choice([0, 0, 1, 3])
    xs = [both.unknown(1, holes) for _ in range(count)]
    for x in xs:
        for value in rng.sample(range(1, holes + 1), rng.randint(0, holes // 2)):
            both.add(f"{x} != {value}")
    both.different(xs) if rng.random() < 0.5 else [
        both.add(f"{a} != {b}") for a, b in itertools.combinations(xs, 2) if rng.random() < 0.97
    ]
    costs = [[rng.randint(0, 30) for _ in range(holes)] for _ in xs]
    paid = [both.model.NewIntVar(0, 30, "") for _ in xs]
    for x, row, pay in zip(xs, costs, paid, strict=False):
        both.model.AddElement(both.vars[x] - 1, row, pay)
    text = " + ".join(f"{row}[{x}]" for x, row in zip(xs, costs, strict=False))
    if rng.random() < 0.5:
        return both.optimize(rng.choice(["minimize", "maximize"]), text, sum(paid))
    bound = rng.randint(45, 80)
    both.rules.append(f"{text} <= {bound}")
    both.model.Add(sum(paid) <= bound)


def schedule(rng, both):
    """Job shops; long jobs make the ranges vast, which starts the elimination of variables."""
    jobs, machines, scale = rng.randint(3, 6), rng.randint(2, 5), rng.choice([3, 10, 100, 20_000])
    on, ends = collections.defaultdict(list), []
    for _ in range(jobs):
        before = None
        for machine in rng.sample(range(machines), machines):
            start, length = both.unknown(0, jobs * machines * scale), rng.randint(1, scale)
            if before:
                both.add(f"{before} <= {start}")
                if rng.random() < 0.2:
                    both.add(f"{start} <= {before} + {rng.randint(0, scale)}")
            before = f"{start} + {length}"
            for other, other_end in on[machine]:
                both.either(f"{before} <= {other}", f"{other_end} <= {start}")
            on[machine].append((start, before))
        ends.append(before)
    both.minimize_max(ends) if rng.random() < 0.7 else both.optimize("minimize", " + ".join(ends))


def vast(rng, both):
    """A few linear rules over very wide ranges."""
    xs = [
        both.unknown(-rng.choice([0, 200_000]), rng.choice([100_001, 300_000, 10**7]))
        for _ in range(rng.randint(2, 4))
    ]
    xs += [both.unknown(0, rng.choice([1, 5, 100])) for _ in range(rng.randint(0, 2))]
    point = {x: rng.randint(0, min(100_000, both.vars[x].proto.domain[1])) for x in xs}
    for _ in range(rng.randint(2, 6)):
        row = rng.sample(xs, rng.randint(2, min(3, len(xs))))
        text = weighted([rng.choice([1, -1, 1, -1, 2, -3, 7]) for _ in row], row)
        both.add(
            f"{text} {rng.choice(['<=', '>=', '<=', '>=', '==', '!='])} {eval(text, {}, point) + rng.randint(-2, 2)}"
        )
    both.optimize(
        rng.choice(["minimize", "maximize"]), weighted([rng.randint(-3, 3) or 1 for _ in xs], xs)
    )


def tour(rng, both):
    count = rng.randint(7, 14)
    xs, arcs, cost, terms = [both.unknown(1, count) for _ in range(count)], [], 0, []
    for a, x in enumerate(xs):
        row = [rng.randint(1, 50) for _ in xs]
        terms.append(f"{row}[{x}]")
        for b in range(count):
            if a == b or rng.random() < 0.4:
                both.rules.append(f"{x} != {b + 1}")
            else:
                arcs.append((a, b, both.model.NewBoolVar("")))
                cost += row[b] * arcs[-1][2]
        arcs.append((a, a, both.model.NewConstant(0)))
    both.model.AddCircuit(arcs)
    both.rules.append(f"circuit([{', '.join(xs)}])")
    both.optimize(rng.choice(["minimize", "maximize"]), " + ".join(terms), cost)


def killer(rng, both):
    """Latin squares with cages, whose sums are turned into sets of values."""
    size, low = rng.randint(4, 7), rng.choice([1, 1, 0, -2])
    rows, columns = rng.sample(range(size), size), rng.sample(range(size), size)
    grid = [[both.unknown(low, low + size - 1) for _ in columns] for _ in rows]
    value = {
        grid[r][c]: low + (rows[r] + columns[c]) % size for r in range(size) for c in range(size)
    }
    lines = grid + [list(line) for line in zip(*grid, strict=False)]
    for line in lines:
        both.different(line)
    for _ in range(rng.randint(size, 4 * size)):
        cage = rng.sample(rng.choice(lines), rng.randint(2, size - 1)) + [
            rng.choice(list(value))
        ] * (rng.random() < 0.2)
        sign = rng.choice([1, 1, -1])
        text = weighted([sign * (-1 if rng.random() < 0.1 else 1) for _ in cage], cage)
        both.add(f"{text} == {eval(text, {}, value) + (rng.random() < 0.04)}")


def clauses(rng, both):
    """Random 3-SAT at the threshold, which runs through restarts and the forgetting of clauses."""
    xs = [both.unknown(0, 1) for _ in range(rng.randint(60, 150))]
    for _ in range(int(len(xs) * 4.2)):
        picked = [(x, rng.randint(0, 1)) for x in rng.sample(xs, 3)]
        both.rules.append(" or ".join(f"{x} == {v}" for x, v in picked))
        both.model.AddBoolOr([both.vars[x] if v else both.vars[x].Not() for x, v in picked])


def cover(rng, both):
    """Exact covers with optional items, counted by recursion on the set of covered items."""
    items, optional = rng.randint(12, 22), rng.randint(0, 4)
    sets = [
        sum(1 << i for i in rng.sample(range(items + optional), rng.randint(2, 4)))
        for _ in range(rng.randint(3, 5) * items)
    ]
    sets = [own for own in sets if own % (1 << items)]
    xs = [both.unknown(0, 1) for _ in sets]
    for item in range(items + optional):
        both.rules.append(
            " + ".join([x for x, own in zip(xs, sets, strict=False) if own >> item & 1] + ["0"])
            + (" == 1" if item < items else " <= 1")
        )

    @functools.cache
    def ways(covered):
        first = ~covered & (covered + 1)
        return (
            1
            if first >> items
            else sum(ways(covered | own) for own in sets if own & first and not own & covered)
        )

    return {"count": ways(0)}


def strip(rng, both):
    """Rules over neighbours in a row, with helpers among the unknowns, counted by a transfer matrix on sets."""
    size, length, share = rng.randint(2, 4), rng.randint(10, 22), rng.choice([0, 0.2, 0.5])
    xs = [
        both.unknown(1, size, f"{'_' * (at > 1 and rng.random() < share)}x{at}")
        for at in range(length)
    ]
    rng.shuffle(both.find)
    layer = collections.Counter(
        frozenset([pair]) for pair in itertools.product(range(1, size + 1), repeat=2)
    )
    for at in range(2, length):
        text = rng.choice(
            [
                "(a + 2 * b + c) % {k} != 1",
                "a != c and b != c or a + b > {k}",
                "max(a, b) + c != {k} + 2",
                "a * b != c + {k} - 2",
                "abs(a - c) + b <= {k} + 1",
                "a + b + c >= {k} + 2",
                "a == b or b == c or a + c == {k} + 2",
                "True",
            ]
        ).format(k=rng.randint(2, 3))
        allowed = {
            t
            for t in itertools.product(range(1, size + 1), repeat=3)
            if eval(text, {}, dict(zip("abc", t, strict=False)))
        }
        if text != "True":
            both.rules.append(f"all({text} for (a, b, c) in [[{', '.join(xs[at - 2 : at + 1])}]])")
        choices, following = (
            [range(1, size + 1)] if xs[at][0] == "_" else [[v] for v in range(1, size + 1)],
            collections.Counter(),
        )
        for (pairs, count), values in itertools.product(layer.items(), choices):
            following[
                frozenset((b, c) for a, b in pairs for c in values if (a, b, c) in allowed)
            ] += count
        following.pop(frozenset(), None)
        layer = following
        if sum(layer.values()) > 150_000:
            both.find = [line for line in both.find if line.split()[0] in xs[: at + 1]]
            break
    return {"count": sum(layer.values())}


def sums(rng, both):
    """Independent sums of look-ups, for counting by frontiers and the product of parts."""
    total = 1
    for _ in range(rng.randint(1, 3)):
        ways, terms = collections.Counter([0]), []
        for _ in range(rng.randint(4, 25)):
            row = [rng.randint(-9, 9) for _ in range(rng.randint(2, 6))]
            terms.append(f"{row}[{both.unknown(1, len(row))}]")
            ways = sum(
                (collections.Counter({s + w: n for s, n in ways.items()}) for w in row),
                collections.Counter(),
            )
        sign, bound = rng.choice(["<=", ">=", "=="]), rng.randint(-15, 15)
        both.rules.append(f"{' + '.join(terms)} {sign} {bound}")
        total *= sum(n for s, n in ways.items() if eval(f"{s} {sign} {bound}"))
    both.unknown(0, 99)
    both.unknown(0, 5, "_free")
    return {"count": total * 100}


def spread(rng, both):
    """all_different over wide ranges, of which rules leave narrow windows, for the Hall intervals."""
    count, top = rng.randint(8, 14), rng.choice([70, 300, 5000, 10**9])
    base, texts, layer = rng.randint(0, top - 40), [], collections.Counter([0])
    for _ in range(count):
        x, low, shift = (
            both.unknown(0, top),
            rng.randint(0, count),
            rng.choice([0, 0, rng.randint(-3, 3)]),
        )
        high, switch = low + rng.randint(1, 4), both.unknown(0, 1, f"_s{len(texts)}")
        window = f"{base + 5 + low} <= {x} + {shift} <= {base + 5 + high}"
        both.rules += rng.choice(
            [[window], [f"{switch} == 1 or {window}", f"{switch} == 0 or {window}"]]
        )
        texts.append(f"{x} + {shift}")
        before, layer = layer, collections.Counter()
        for (used, ways), value in itertools.product(before.items(), range(low, high + 1)):
            if not used >> value & 1:
                layer[used | 1 << value] += ways
    both.rules += rng.choice(
        [
            [f"all_different([{', '.join(texts)}])"],
            [f"{a} != {b}" for a, b in itertools.combinations(texts, 2)],
        ]
    )
    return {"count": sum(layer.values())}


def ruler(rng, both):
    """Golomb rulers with gaps of their own: differences that differ, pair by pair or all at once."""
    top = rng.choice([40, 64, 100, 1000])
    xs = [both.unknown(0, top) for _ in range(rng.randint(5, 7))]
    for a, b in itertools.pairwise(xs):
        both.add(f"{a} + {rng.choice([1, 1, 2, 4])} <= {b}")
    gaps = [f"{b} - {a}" for a, b in itertools.combinations(xs, 2)]
    both.different(gaps) if rng.random() < 0.5 else [
        both.add(f"{a} != {b}") for a, b in itertools.combinations(gaps, 2) if rng.random() < 0.95
    ]
    both.optimize("minimize", xs[-1])


def planted(rng, both):
    """Colourings that are known to exist and are hard to find, for the tabu search."""
    colors = rng.randint(4, 6)
    color = {both.unknown(1, colors): rng.randrange(colors) for _ in range(rng.randint(120, 220))}
    pairs = [(a, b) for a, b in itertools.combinations(color, 2) if color[a] != color[b]]
    both.rules += [f"{a} != {b}" for a, b in rng.sample(pairs, len(color) * (colors - 1) * 2)]
    return {"status": "solved"}


FAMILIES = [
    coloring,
    coloring,
    knapsack,
    knapsack,
    packing,
    assignment,
    schedule,
    vast,
    tour,
    killer,
    clauses,
    cover,
    strip,
    strip,
    sums,
]
FAMILIES += [spread, ruler, planted]


def one_round(rng, puzzle):
    both, only = Both(), os.environ.get("STRESS_FAMILY")
    family = rng.choice(
        [family for family in FAMILIES if not only or family.__name__ in only.split(",")]
    )
    wanted = family(rng, both) or both.answer()
    puzzle.write(both.text())
    question = ["--count"] if "count" in wanted else []
    runs = [["--threads", "1"], ["--threads", "2"]]
    if family not in (knapsack, sums, planted):
        runs += [["--learning", "on", "--threads", rng.choice("12")], None]
    for flags in runs:
        result = (
            puzzle.solve(*question, *flags)
            if flags
            else puzzle.sharded(rng.randint(2, 3), *question, *engine_flags(rng)[2:])
        )
        for key, value in wanted.items():
            puzzle.expect(f"{key} of a {family.__name__}", result.get(key), value)
    TALLY[family.__name__] += 1


if __name__ == "__main__":
    main(one_round)
