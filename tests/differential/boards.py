"""Shading and loop puzzles on boards of 4 by 4 to 7 by 7, against clingo.

It checks counts under plain, negated and guarded globals, and --distinct, --forced, --spare, verify, explain and conflicts.
A rule is its text for Gordian and its text for clingo, in which `x(R,C)` is a shaded cell.
"""

import itertools
import json

import clingo

from harness import TALLY, TIME_LIMIT, Stopped, engine_flags, main

MOST = 3000
DEFINITIONS = """
cell(1..h,1..w). {x(R,C)} :- cell(R,C). #show x/2.
near((R,C),(R+A,C+B)) :- cell(R,C), cell(R+A,C+B), A=-1..1, B=-1..1, |A|+|B|=1.
on(dark,(R,C)) :- x(R,C).  on(light,(R,C)) :- cell(R,C), not x(R,C).
link(S,P,Q) :- S=(dark;light), near(P,Q), on(S,P), on(S,Q).
link(fence,(R,C),(R,C+1)) :- R=1..h+1, C=1..w, 1 {x(R-1,C); x(R,C)} 1.
link(fence,(R,C),(R+1,C)) :- R=1..h, C=1..w+1, 1 {x(R,C-1); x(R,C)} 1.
link(fence,Q,P) :- link(fence,P,Q).  on(fence,P) :- link(fence,P,_).
link(snake,P,Q) :- link(dark,P,Q).   on(snake,P) :- link(snake,P,_).
sort(dark;light;fence;snake).
later(S,(R,C+1)) :- on(S,(R,C)), C<=w.       later(S,(R+1,1)) :- on(S,(R,w+1)), R<=h.
later(S,(R,C+1)) :- later(S,(R,C)), C<=w.    later(S,(R+1,1)) :- later(S,(R,w+1)), R<=h.
reach(S,P) :- on(S,P), not later(S,P).  reach(S,Q) :- reach(S,P), link(S,P,Q).
split(S) :- on(S,P), not reach(S,P).    joined(S) :- sort(S), not split(S).
forked(S) :- on(S,P), S=(fence;snake), not 2 {link(S,P,Q)} 2.
loop(S) :- joined(S), on(S,_), S=(fence;snake), not forked(S).
"""
LET = """[let]
"at(r, c)" = "get(x, (r, c), false)"
across = "[(((r, c), (r, c + 1)), at(r - 1, c) != at(r, c)) for (r, c) in cells(h + 1, w)]"
down = "[(((r, c), (r + 1, c)), at(r, c - 1) != at(r, c)) for (r, c) in cells(h, w + 1)]"
"""
GLOBALS = [
    ("connected(x)", "joined(dark)"),
    ("connected({c: not x[c] for c in cells(x)})", "joined(light)"),
    (
        "connected(x, {(a, b): true for a in cells(x), b in neighbors(x, a) if a < b})",
        "joined(dark)",
    ),
    ("loop({pair: on for (pair, on) in across ++ down})", "loop(fence)"),
    (
        "loop({(a, b): x[a] and x[b] for a in cells(x), b in neighbors(x, a) if a < b})",
        "loop(snake)",
    ),
]


def solutions(height, width, rules, most):
    control = clingo.Control(
        [str(most), "-c", f"h={height}", "-c", f"w={width}", "--warn=none", "--solve-limit=150000"]
    )
    control.add(DEFINITIONS + "\n".join(rule[1] for rule in rules))
    control.ground()
    found = []
    result = control.solve(
        on_model=lambda model: found.append(
            frozenset(
                (atom.arguments[0].number, atom.arguments[1].number)
                for atom in model.symbols(shown=True)
            )
        )
    )
    if not result.exhausted and len(found) < most:
        raise Stopped
    return found


def global_rule(rng):
    (text, atom), (other_text, other) = rng.sample(GLOBALS, 2)
    return rng.choice(
        [(text, f":- not {atom}.")] * 3
        + [
            (f"not {text}", f":- {atom}."),
            (f"{text} or {other_text}", f":- not {atom}, not {other}."),
            (f"{text} == {other_text}", f":- 1 {{{atom}; {other}}} 1."),
            (f"{text} != x[2, 2]", f":- not 1 {{{atom}; x(2,2)}} 1."),
        ]
    )


def clue(rng, height, width, shaded, mirrored, error=0):
    """How many cells of a patch are shaded; mirrored, the same holds for the patch turned by a half."""
    r, c = rng.randint(1, height), rng.randint(1, width)
    tall, wide = rng.choice([(1, 1), (2, 2), (2, 3), (3, 3), (1, width), (height, 1)])
    r, c = min(r, height - tall + 1), min(c, width - wide + 1)
    patch = [(r + a, c + b) for a in range(tall) for b in range(wide)]
    count = len(shaded.intersection(patch)) + error
    patches = [patch] + [[(height + 1 - a, width + 1 - b) for a, b in patch]] * mirrored
    text = " or ".join(f"count(x[c] for c in {own}) == {count}" for own in patches)
    return text, ":- " + ", ".join(
        f"not {count} {{{'; '.join(f'x({a},{b})' for a, b in own)}}} {count}" for own in patches
    ) + "."


def shaded_of(grid):
    return frozenset(
        (r, c) for r, row in enumerate(grid, 1) for c, value in enumerate(row, 1) if value
    )


def classes(height, width, found):
    def moved(shaded, swaps, flips, mirrors):
        cells = [
            (height + 1 - r if flips else r, width + 1 - c if mirrors else c) for r, c in shaded
        ]
        return frozenset(cell[::-1] if swaps else cell for cell in cells)

    ways = [
        how
        for how in itertools.product(range(1 + (height == width)), [0, 1], [0, 1])
        if all(moved(s, *how) in found for s in found)
    ]
    return len({frozenset(moved(shaded, *how) for how in ways) for shaded in found})


def check_tools(rng, puzzle, height, width, found):
    limit = ["--json", "--time-limit", TIME_LIMIT]
    for _ in range(2):
        base = rng.choice(sorted(found, key=sorted))
        filled = {
            (r, c): ((r, c) in base) != (rng.random() < 0.15)
            for r in range(1, height + 1)
            for c in range(1, width + 1)
            if rng.random() < 0.2
        }
        rows = [[filled.get((r, c)) for c in range(1, width + 1)] for r in range(1, height + 1)]
        puzzle.last = ["verify", json.dumps({"x": rows})]
        result = json.loads(puzzle.call("verify", puzzle.path, "-", *limit, stdin=puzzle.last[1]))
        can_finish = any(
            all((cell in shaded) == value for cell, value in filled.items()) for shaded in found
        )
        puzzle.expect("status", result["status"], "solved" if can_finish else "unsolvable")
    puzzle.last, left = ["explain"], found
    for step in json.loads(puzzle.call("explain", puzzle.path, *limit))["steps"]:
        for said in step["conclusions"]:
            if said["subject"].startswith("x[") and "is" in said and "if" not in said:
                cell = tuple(json.loads(said["subject"][1:]))
                kept = {shaded for shaded in left if (cell in shaded) == bool(said["is"])}
                puzzle.expect(
                    f"the step to {said['text']}",
                    0 < len(kept) < len(left) if step["technique"] == "choice" else kept == left,
                    True,
                )
                left = kept


def one_round(rng, puzzle):
    height, width = rng.choice([(4, 4), (4, 6), (5, 5), (5, 5), (5, 6), (6, 6), (6, 7)])
    rules, mirrored = [global_rule(rng) for _ in range(rng.choice([1, 1, 2]))], rng.random() < 0.3
    for _ in range(8):
        seed = [
            (f"{'' if rng.random() < 0.6 else 'not '}", r, c)
            for r in range(1, height + 1)
            for c in range(1, width + 1)
            if rng.random() < 0.3
        ]
        planted = solutions(
            height, width, rules + [("", f":- not {sign}x({r},{c}).") for sign, r, c in seed], 1
        )
        if planted:
            break
    else:
        raise Stopped
    most = rng.choice([1, 60, MOST, MOST])
    for _ in range(40):
        rules += [clue(rng, height, width, planted[0], mirrored) for _ in range(4)]
        if len(found := set(solutions(height, width, rules, most + 1))) <= most:
            break
    else:
        raise Stopped
    if rng.random() < 0.25:
        rules += [
            clue(rng, height, width, planted[0], False, rng.choice([-1, 1])) for _ in range(2)
        ]
        found = set(solutions(height, width, rules, most + 1))
    puzzle.write(
        f'[given]\nh = {height}\nw = {width}\n{LET}[find]\nx = {{ for = "c in cells(h, w)", in = "bool" }}\n[solve]\ndistinct = "x"\n[rules]\n'
        + "".join(f'r{at} = "{rule[0]}"\n' for at, rule in enumerate(rules))
    )
    for flags in (["--threads", "1"], ["--learning", "on", "--threads", "2"]):
        result = puzzle.solve("--count", *flags)
        puzzle.expect("count", result["count"], len(found))
    if not found:
        named = [rules[int(entry["rule"][1:])] for entry in result["conflict"]]
        puzzle.expect("solutions of the conflict", solutions(height, width, named, 1), [])
        for at in range(len(named)) if result["conflict_minimal"] else []:
            puzzle.expect(
                f"solutions of the conflict without its rule {at}",
                len(solutions(height, width, named[:at] + named[at + 1 :], 1)),
                1,
            )
        TALLY["conflicts"] += 1
        return
    puzzle.expect("count", puzzle.sharded(2, "--count", "--learning", "on")["count"], len(found))
    puzzle.expect(
        "solutions",
        {shaded_of(s["x"]) for s in puzzle.solve("--all", *engine_flags(rng)[2:])["solutions"]},
        found,
    )
    puzzle.expect(
        "count", puzzle.solve("--distinct", "--count")["count"], classes(height, width, found)
    )
    if len(found) == 1 and len(rules) < 30:
        spare = {entry["rule"] for entry in puzzle.solve("--spare")["spare"]}
        for at in rng.sample(range(len(rules)), 4):
            puzzle.expect(
                f"r{at} is spare",
                f"r{at}" in spare,
                len(solutions(height, width, rules[:at] + rules[at + 1 :], 2)) == 1,
            )
        TALLY["spares"] += 1
    check_tools(rng, puzzle, height, width, found)


if __name__ == "__main__":
    main(one_round)
