"""Exact arithmetic on fractions and on numbers up to 10^27, against brute force with Python's fractions.

The unknowns have vast ranges, of which rules leave a few values.
"""

import functools
import itertools
import json
import operator
from fractions import Fraction

from harness import TALLY, Disagreement, engine_flags, main

OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def unknown(rng, name):
    """Its `in`, the rules that narrow it, and the values that are left."""
    if rng.random() < 0.25:
        values = sorted({Fraction(rng.randint(-9, 9), rng.choice([1, 2, 3])) for _ in range(6)})
        return f"[{', '.join(map(str, values))}]", [], values
    reach = rng.choice([10, 100, 10**4, 10**9, 2**31, 2**62, 2**63, 2**64, 10**24])
    low = rng.choice(
        [
            -3,
            -3,
            reach - 7,
            -reach,
            rng.randint(-reach, reach - 7),
            min(reach - 7, 2 ** rng.choice([6, 32, 60, 62]) - 3),
        ]
    )
    values = [Fraction(value) for value in range(low, low + 7)]
    return rng.choice(
        [
            (f"{low}..{low + 6}", [], values),
            (f"{-reach}..{reach}", [f"{low} <= {name} <= {low + 6}"], values),
            (f"{-reach}..{reach}", [f"abs({name} - {low + 3}) <= 3"], values),
            (
                f"{-reach}..{reach}",
                [f"{name} in [{', '.join(map(str, values[::2]))}]"],
                values[::2],
            ),
        ]
    )


def number(rng, names, depth):
    """A text, and a function that raises ZeroDivisionError where it is undefined."""
    if depth == 0:
        at = rng.randrange(len(names))
        return names[at], lambda point: point[at]
    (a, first), (b, second) = (
        number(rng, names, depth - 1),
        number(rng, names, rng.randrange(depth)),
    )
    if rng.random() < 0.45:
        known = Fraction(
            rng.choice([2, 3, -3, 7, 64, 1000, -(2**31), Fraction(1, 2), Fraction(-5, 3)])
        )
        b, second = f"({known})", lambda point: known
    sort = rng.choice([*OPERATORS, "+", "-", "min", "max", "abs"])
    if sort in OPERATORS:
        return f"({a} {sort} {b})", lambda point: Fraction(
            OPERATORS[sort](first(point), second(point))
        )
    if sort == "abs":
        return f"abs({a} - {b})", lambda point: abs(first(point) - second(point))
    return f"{sort}({a}, {b})", lambda point: {"min": min, "max": max}[sort](
        first(point), second(point)
    )


def defined(function, point):
    try:
        return function(point)
    except ZeroDivisionError:
        return None


def one_round(rng, puzzle):
    names = list("abcd"[: rng.randint(2, 4)])
    domains, narrowing, values = zip(*(unknown(rng, name) for name in names), strict=False)
    points, rules = list(itertools.product(*values)), functools.reduce(operator.iadd, narrowing, [])
    for _ in range(rng.randint(1, 3)):
        (text, function), sign, negated = (
            number(rng, names, rng.randint(1, 2)),
            rng.choice(list(COMPARISONS)),
            rng.random() < 0.3,
        )
        bound = defined(function, rng.choice(points)) if points else None
        if bound is not None:
            rules.append(f"{'not ' * negated}({text} {sign} {bound})")
            points = [
                p
                for p in points
                if ((value := defined(function, p)) is not None and COMPARISONS[sign](value, bound))
                != negated
            ]
    goal, best = "", None
    if rng.random() < 0.5:
        (text, function), sense = number(rng, names, rng.randint(1, 2)), rng.choice([min, max])
        scored = [
            (value, point) for point in points if (value := defined(function, point)) is not None
        ]
        goal, best = f'{sense.__name__}imize = "{text}"\n', sense(scored)[0] if scored else None
        points = [point for value, point in scored if value == best]
    puzzle.write(
        "[find]\n"
        + "".join(f'{name} = "{domain}"\n' for name, domain in zip(names, domains, strict=False))
        + "[rules]\n"
        + "".join(f"r{at} = {json.dumps(rule)}\n" for at, rule in enumerate(rules))
        + f"[solve]\n{goal}"
    )
    for _ in range(2):
        try:
            result = puzzle.solve("--count", *engine_flags(rng))
        except Disagreement as fault:
            if "number-too-large" not in str(fault):
                raise
            TALLY["too large"] += 1
            return
        puzzle.expect("count", result["count"], len(points))
        if best is not None:
            puzzle.expect("objective", Fraction(result["objective"]), best)


if __name__ == "__main__":
    main(one_round)
