"""Random rules of every sort over 8 to 36 unknowns, against the full table of solutions.

The table is grown with numpy, one unknown at a time, and rules are added whenever it gets too long.
An expression is its text and a function from the table to its values and to where they are defined.
"""

import json

import numpy as np

from harness import Disagreement, engine_flags, main

COMPARE = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


def listed(items):
    return "[" + ", ".join(item[0] for item in items) + "]"


def strict(text, function, *parts):
    """Undefined wherever one of its parts is."""

    def evaluate(table):
        values, defined = zip(*(part[1](table) for part in parts), strict=False)
        return function(*values), np.logical_and.reduce(
            [np.broadcast_to(d, table.shape[1]) for d in defined]
        )

    return text, evaluate


def condition(text, function, *parts):
    """False wherever one of its parts is undefined."""
    inner = strict(text, function, *parts)[1]
    return text, lambda table: (np.logical_and(*inner(table)), True)


def guarded(number, allowed):
    def evaluate(table):
        value, defined = number[1](table)
        return np.where(allowed(value), value, 1), defined & allowed(value)

    return number[0], evaluate


def constant(value):
    return f"({value})", lambda table: (np.full(table.shape[1], value), True)


def one_group(nodes, links):
    """Whether the true nodes hang together by the true links `(a, b, on)` between them."""
    seen, reached = np.zeros_like(nodes[0]), []
    for node in nodes:
        reached.append(node & ~seen)
        seen = seen | node
    for _ in nodes:
        for a, b, on in links:
            spreads = on & nodes[a] & nodes[b] & (reached[a] | reached[b])
            reached[a], reached[b] = reached[a] | spreads, reached[b] | spreads
    return np.logical_and.reduce([got | ~node for got, node in zip(reached, nodes, strict=False)])


def is_loop(count, pairs, on):
    degrees = [
        sum(
            (link.astype(int) for pair, link in zip(pairs, on, strict=False) if node in pair),
            0 * on[0],
        )
        for node in range(count)
    ]
    even = np.logical_and.reduce([(degree == 0) | (degree == 2) for degree in degrees])
    links = [(*pair, link) for pair, link in zip(pairs, on, strict=False)]
    return even & np.logical_or.reduce(on) & one_group([degree > 0 for degree in degrees], links)


def is_circuit(*following):
    count, rows = len(following), np.arange(len(following[0]))
    steps = np.array(following)
    good, at = ((steps >= 1) & (steps <= count)).all(axis=0), np.zeros(len(rows), int)
    for step in range(count):
        at = np.clip(steps[at, rows] - 1, 0, count - 1)
        good &= (at == 0) == (step == count - 1)
    return good


def runs_of(word, length):
    return [len(run) for run in format(word, f"0{length}b")[::-1].split("0") if run]


def distinct_count(*values):
    ordered = np.sort(np.array(values), axis=0)
    return 1 + (ordered[1:] != ordered[:-1]).sum(axis=0)


class Maker:
    def __init__(self, rng):
        self.rng, self.names, self.domains, self.first = rng, [], [], 0
        self.style = rng.choice(["bool", "alike", "mixed", "mixed", "wide"])
        self.size, self.helpers = rng.randint(3, 7), rng.choice([0, 0, 0.2, 0.5])

    def random_domain(self):
        rng = self.rng
        sort = (
            self.style
            if self.style in ("bool", "alike")
            else rng.choice(
                ["bool", "alike", "range", "sparse"] + ["wide"] * (self.style == "wide") * 2
            )
        )
        low = rng.randint(-4, 2)
        return {
            "bool": [0, 1],
            "alike": list(range(1, self.size + 1)),
            "range": list(range(low, low + rng.randint(1, 9))),
            "sparse": rng.sample(range(-6, 14), rng.randint(2, 6)),
            "wide": list(range(low * 10, low * 10 + rng.choice([63, 64, 65, 66, 100, 129]))),
        }[sort]

    def add_unknown(self, domain):
        is_helper = self.names and self.rng.random() < self.helpers
        self.names.append(f"{'_' if is_helper else ''}v{len(self.names)}")
        self.domains.append(domain)

    def picks(self, count):
        pool = range(self.first, len(self.names))
        if count <= len(pool) and self.rng.random() < 0.9:
            return self.rng.sample(pool, count)
        return self.rng.choices(pool, k=count)

    def unknown(self, at):
        return self.names[at], lambda table: (table[at].astype(np.int64), True)

    def flags(self, count):
        def flag(at):
            value, sign = (
                self.rng.choice(self.domains[at]),
                self.rng.choice(["==", "!=", ">=", "<="]),
            )
            if len(self.domains[at]) == 2:
                sign = self.rng.choice(["==", "!="])
            return condition(
                f"({self.names[at]} {sign} {value})",
                lambda x: COMPARE[sign](x, value),
                self.unknown(at),
            )

        return [flag(at) for at in self.picks(count)]

    def linear(self, count):
        top = self.rng.choice([1, 1, 3, 9, 1000])
        weights = [self.rng.randint(1, top) * self.rng.choice([1, 1, -1]) for _ in range(count)]
        parts = [self.unknown(at) for at in self.picks(count)]
        text = (
            "("
            + " + ".join(f"{w} * {part[0]}" for w, part in zip(weights, parts, strict=False))
            + ")"
        )
        return strict(
            text, lambda *xs: sum(w * x for w, x in zip(weights, xs, strict=False)), *parts
        )

    def number(self, depth):
        rng = self.rng
        if depth <= 0:
            return self.unknown(self.picks(1)[0])
        a, b, k = self.number(depth - 1), self.number(depth - rng.randint(1, 2)), rng.randint(2, 7)
        sort = rng.choice(
            [
                "linear",
                "linear",
                "+",
                "-",
                "*",
                "//",
                "%",
                "by",
                "abs",
                "square",
                "max",
                "min",
                "count",
                "distinct",
                "index",
                "lookup",
                "if",
                "filter",
            ]
        )
        if sort == "linear":
            return self.linear(rng.randint(2, 10))
        if sort in ("+", "-", "*"):
            b = self.number(0) if sort == "*" else b
            return strict(
                f"({a[0]} {sort} {b[0]})",
                {"+": np.add, "-": np.subtract, "*": np.multiply}[sort],
                a,
                b,
            )
        if sort in ("//", "%", "by"):
            b, sort = (
                (constant(k * rng.choice([1, -1])), rng.choice(["//", "%"]))
                if sort == "by"
                else (b, sort)
            )
            return strict(
                f"({a[0]} {sort} {b[0]})",
                np.mod if sort == "%" else np.floor_divide,
                a,
                guarded(b, lambda x: x != 0),
            )
        if sort == "abs":
            return strict(f"abs({a[0]} - {b[0]})", lambda x, y: abs(x - y), a, b)
        if sort == "square":
            a = self.number(0)
            return strict(f"({a[0]} ** 2)", np.square, a)
        parts = [a] + [self.unknown(at) for at in self.picks(k)]
        if sort in ("max", "min"):
            return strict(
                f"{sort}({listed(parts)})", lambda *xs: getattr(np, sort)(xs, axis=0), *parts
            )
        if sort == "count":
            parts = self.flags(k + rng.randint(0, 6))
            return strict(f"count({listed(parts)})", lambda *xs: np.sum(xs, axis=0), *parts)
        if sort == "distinct":
            return strict(f"count_distinct({listed(parts)})", distinct_count, *parts)
        if sort in ("index", "lookup"):
            items = (
                parts[1:]
                if sort == "index"
                else [constant(rng.randint(-5, 12)) for _ in range(k + 3)]
            )
            index = self.number(0)
            if len(self.domains[self.names.index(index[0])]) == 1:
                return a
            return strict(
                f"{listed(items)}[{index[0]} + 1]",
                lambda i, *xs: np.choose(i, xs),
                guarded(index, lambda x: (x >= 0) & (x < len(items))),
                *items,
            )
        if sort == "filter":
            return strict(
                f"sum(e for e in {listed(parts[1:])} if e % 2 == {k % 2})",
                lambda *xs: sum(x * (x % 2 == k % 2) for x in xs),
                *parts[1:],
            )
        test = self.flags(1)[0]

        def choose(table):
            holds, (x, has_x), (y, has_y) = test[1](table)[0], a[1](table), b[1](table)
            return np.where(holds, x, y), np.where(holds, has_x, has_y)

        return f"({a[0]} if {test[0]} else {b[0]})", choose

    def graph(self):
        rng, sort = self.rng, self.rng.choice(["grid", "connected", "loop", "circuit", "runs"])
        count = rng.randint(3, 6)
        pairs = [(a, b) for a in range(count) for b in range(a)]
        pairs = rng.sample(pairs, min(len(pairs), count + rng.randint(0, 4)))
        on = self.flags(len(pairs))
        links = (
            "{p: f for (p, f) in ["
            + ", ".join(
                f"(({a + 1}, {b + 1}), {f[0]})" for (a, b), f in zip(pairs, on, strict=False)
            )
            + "]}"
        )
        if sort == "loop":
            return condition(f"loop({links})", lambda *xs: is_loop(count, pairs, xs), *on)
        if sort == "connected":
            nodes = ("true", lambda table: (np.ones(table.shape[1], bool), True))
            return condition(
                f"connected({listed([nodes] * count)}, {links})",
                lambda t, *xs: one_group(
                    [t] * count, [(*p, x) for p, x in zip(pairs, xs, strict=False)]
                ),
                nodes,
                *on,
            )
        if sort == "grid":
            height, width = rng.randint(1, 4), rng.randint(2, 4)
            cells = self.flags(height * width)
            near = [(i, i + 1, True) for i in range(len(cells)) if (i + 1) % width]
            near += [(i, i + width, True) for i in range(len(cells) - width)]
            rows = ", ".join(listed(cells[i : i + width]) for i in range(0, len(cells), width))
            return condition(f"connected([{rows}])", lambda *xs: one_group(list(xs), near), *cells)
        if sort == "circuit":
            count = self.size if self.style == "alike" else rng.randint(2, 4)
            parts = [self.unknown(at) for at in self.picks(count)]
            if self.style != "alike":
                parts = [
                    strict(f"(({p[0]} + {k}) % {count} + 1)", lambda x, k=k: (x + k) % count + 1, p)
                    for p in parts
                    for k in [rng.randint(0, 3)]
                ]
            return condition(f"circuit({listed(parts)})", is_circuit, *parts)
        length = rng.randint(3, 9)
        cells, wanted = self.flags(length), runs_of(rng.getrandbits(length), length)
        fits = np.array([runs_of(word, length) == wanted for word in range(1 << length)])
        return condition(
            f"(runs({listed(cells)}) == {wanted})",
            lambda *xs: fits[sum(x.astype(int) << i for i, x in enumerate(xs))],
            *cells,
        )

    def rule(self, sample, depth):
        rng = self.rng
        sort = rng.choice(
            [
                "compare",
                "compare",
                "compare",
                "pair",
                "clause",
                "different",
                "table",
                "order",
                "graph",
                "graph",
                "member",
            ]
            + ["logic"] * 5 * (depth > 0)
        )
        sign = rng.choice(list(COMPARE))
        if sort == "logic":
            a, b = self.rule(sample, depth - 1), self.rule(sample, depth - 1)
            word, function = rng.choice(
                [
                    ("or", np.logical_or),
                    ("and", np.logical_and),
                    ("->", lambda x, y: ~x | y),
                    ("==", np.equal),
                    ("!=", np.not_equal),
                    ("not", None),
                ]
            )
            if word == "not":
                return condition(f"(not {a[0]})", np.logical_not, a)
            return condition(f"({a[0]} {word} {b[0]})", function, a, b)
        if sort in ("compare", "member"):
            a = self.number(rng.randint(1, 2))
            values = [int(value) for value in a[1](sample)[0][: rng.randint(2, 9)]]
            if sort == "member":
                return condition(f"({a[0]} in {values})", lambda x: np.isin(x, values), a)
            return condition(
                f"({a[0]} {sign} {values[0]})", lambda x: COMPARE[sign](x, values[0]), a
            )
        if sort == "pair":
            a, b = self.number(rng.randint(0, 1)), self.number(rng.randint(0, 1))
            return condition(f"({a[0]} {sign} {b[0]})", COMPARE[sign], a, b)
        if sort == "clause":
            parts = self.flags(rng.randint(2, 4))
            return condition(f"any({listed(parts)})", lambda *xs: np.any(xs, axis=0), *parts)
        if sort == "graph":
            return self.graph()
        places = self.picks(rng.randint(2, 5))
        parts = [self.unknown(at) for at in places]
        if sort == "different":
            parts = rng.choice([parts, parts, [self.linear(rng.randint(1, 2)) for _ in parts]])
            pairwise = (
                "("
                + " and ".join(f"{a[0]} != {b[0]}" for i, a in enumerate(parts) for b in parts[:i])
                + ")"
            )
            return condition(
                rng.choice([f"all_different({listed(parts)})", pairwise]),
                lambda *xs: distinct_count(*xs) == len(xs),
                *parts,
            )
        if sort == "table":
            rows = sample[places][:, : rng.randint(2, 25)].T.tolist()
            return condition(
                f"({listed(parts)} in {rows})",
                lambda *xs: np.any([(row == np.array(xs).T).all(axis=1) for row in rows], axis=0),
                *parts,
            )
        others = [self.unknown(at) for at in self.picks(len(parts))]

        def packed(xs):
            return sum((x + 100) * 400**i for i, x in enumerate(reversed(xs)))

        return condition(
            f"({listed(parts)} {sign} {listed(others)})",
            lambda *xs: COMPARE[sign](packed(xs[: len(parts)]), packed(xs[len(parts) :])),
            *parts,
            *others,
        )


def extended(table, domain):
    return np.vstack(
        [np.repeat(table, len(domain), axis=1), np.tile(np.array(domain, np.int16), table.shape[1])]
    )


def build(rng):
    maker, table, rules = Maker(rng), np.zeros((0, 1), np.int16), []

    def thin(most, least_share):
        nonlocal table
        for _ in range(200):
            if table.shape[1] <= most:
                return
            sample = table[:, np.frombuffer(rng.randbytes(800), np.uint32) % table.shape[1]]
            rule = maker.rule(sample, rng.randint(0, 2))
            if rng.random() < 0.2:
                rule = condition(f"(not {rule[0]})", np.logical_not, rule)
            if least_share <= rule[1](sample)[0].mean() < 0.97:
                rules.append(rule)
                table = table[:, rule[1](table)[0]]

    count, breadth = rng.randint(8, 36), rng.choice([300, 3000, 12000])
    split_at = rng.choice([None, None, count // 2])
    for at in range(count):
        if at == split_at:
            thin(60, 0.1)
            maker.first = at
        domain = maker.random_domain()
        if at > maker.first:
            thin(150_000 // len(domain), 0.02)
        maker.add_unknown(domain)
        table = extended(table, domain)
        thin(breadth, 0.15)
        if table.shape[1] > 150_000:
            break
    thin(rng.choice([0, 1, 3, 45, 500, 10**6, 10**6, 10**6]), 0)
    maker.first = 0
    return maker, table, rules


def text_of(rng, maker, rules, solve=""):
    find = [
        f"{name} = " + (f'"{d[0]}..{d[-1]}"' if d == list(range(d[0], d[-1] + 1)) else str(d))
        for name, d in zip(maker.names, maker.domains, strict=False)
    ]
    lines = [f"r{at} = {json.dumps(rule[0])}" for at, rule in enumerate(rules)]
    rng.shuffle(find)
    rng.shuffle(lines)
    return "\n".join(["[find]", *find, "[rules]", *lines, "[solve]", solve, ""])


def is_satisfiable(maker, rules):
    """None if the table gets too long to tell."""
    words = [set(rule[0].translate(str.maketrans("()[],", "     ")).split()) for rule in rules]
    scopes = [{at for at, name in enumerate(maker.names) if name in own} for own in words]
    table = np.zeros((0, 1), np.int16)
    for at, domain in enumerate(maker.domains):
        table = extended(table, domain if any(at in scope for scope in scopes) else domain[:1])
        if table.shape[1] > 200_000:
            return None
        for rule, scope in zip(rules, scopes, strict=False):
            if max(scope) == at and table.shape[1]:
                table = table[:, rule[1](table)[0]]
    return table.shape[1] > 0


def check_conflict(puzzle, maker, rules, result):
    named = [rules[int(entry["rule"][1:])] for entry in result.get("conflict", [])]
    if named and is_satisfiable(maker, named):
        raise Disagreement(f"the conflict {result['conflict']} can be satisfied")
    for spared in named if result.get("conflict_minimal") else []:
        puzzle.expect(
            "a needless rule in the conflict",
            is_satisfiable(maker, [r for r in named if r is not spared]) is False,
            False,
        )


def check(rng, puzzle, maker, table, best=None):
    shown = [at for at, name in enumerate(maker.names) if name[0] != "_"]
    solutions = set(map(tuple, table[shown].T.tolist()))
    for question in ["--count", "--count", "--one", "--unique", "--all", "shards", "--forced"]:
        flags = engine_flags(rng)
        if (question == "--all" and len(solutions) > 4000) or (
            question == "--forced" and not solutions
        ):
            continue
        result = (
            puzzle.sharded(rng.randint(2, 3), "--count", *flags)
            if question == "shards"
            else puzzle.solve(question, *flags)
        )
        puzzle.expect("status", result["status"], "solved" if solutions else "unsolvable")
        if best is not None and question != "--forced":
            puzzle.expect("objective", result["objective"], best)
        found = [
            tuple(solution[maker.names[at]] for at in shown)
            for solution in result.get("solutions", [])
        ]
        if question in ("--count", "--all", "shards"):
            puzzle.expect("count", result["count"], len(solutions))
        if question == "--all":
            puzzle.expect("solutions", sorted(found), sorted(solutions))
        if question == "--unique" and solutions:
            puzzle.expect("unique", result["unique"], len(solutions) == 1)
        if question == "--forced":
            for at in shown:
                name, values = maker.names[at], np.unique(table[at]).tolist()
                forced = result["forced"].get(name)
                puzzle.expect(
                    f"values of {name}",
                    [forced] if forced is not None else sorted(result["candidates"][name]),
                    values,
                )
        else:
            puzzle.expect("solutions are real", set(found) <= solutions, True)


def one_round(rng, puzzle):
    maker, table, rules = build(rng)
    puzzle.write(text_of(rng, maker, rules))
    check(rng, puzzle, maker, table)
    if table.shape[1] == 0:
        return check_conflict(puzzle, maker, rules, puzzle.solve(*engine_flags(rng)))
    items = [
        rng.choice([maker.linear(rng.randint(2, 14)), maker.number(2)])
        for _ in range(rng.choice([1, 1, 2, 3]))
    ]
    sense, best = rng.choice(["minimize", "maximize"]), []
    table = table[:, strict("", lambda *xs: None, *items)[1](table)[1]]
    for item in items if table.shape[1] else []:
        values = item[1](table)[0]
        best.append(int(values.min() if sense == "minimize" else values.max()))
        table = table[:, values == best[-1]]
    puzzle.write(
        text_of(
            rng,
            maker,
            rules,
            f"{sense} = " + json.dumps(listed(items) if len(items) > 1 else items[0][0]),
        )
    )
    check(rng, puzzle, maker, table, None if not best else best if len(items) > 1 else best[0])


if __name__ == "__main__":
    main(one_round)
