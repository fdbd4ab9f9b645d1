"""Random puzzles of moves, against Dijkstra's search and a plain enumeration of plans."""

import collections
import functools
import heapq
import itertools
import json
import sys
from fractions import Fraction

from harness import TALLY, Stopped, engine_flags, main

Space = collections.namedtuple(
    "Space", "text start successors until is_goal estimate is_acyclic", defaults=[None, False]
)


def random_costs(rng):
    return rng.choice(
        [
            [1],
            [1],
            [2],
            [1, 2, 3],
            [0, 1],
            [0, 1, 1, 4],
            [0],
            [Fraction(1, 2), Fraction(1, 3), 1],
            [1, 50, 2000],
        ]
    )


def graph(rng):
    """An explicit graph with cycles, loops and parallel edges. Its estimate is admissible but seldom consistent."""
    count, costs = rng.randint(5, rng.choice([14, 30, 90])), random_costs(rng)
    edges = []
    for _ in range(int(count * rng.uniform(1.3, 2.8))):
        a = rng.randint(1, count)
        b = (
            min(count, max(1, a + rng.randint(-3, 4)))
            if rng.random() < 0.9
            else rng.randint(1, count)
        )
        edges += [(a, b, rng.choice(costs))] + [(b, a, rng.choice(costs))] * (rng.random() < 0.2)
    edges += [(a, a + 1, rng.choice(costs)) for a in range(1, count) if rng.random() < 0.6]
    goals = [count, *rng.sample(range(2, count + 1), rng.randint(0, 2))]
    left = {goal: 0 for goal in goals}
    for _, (a, b, cost) in itertools.product(range(count), edges):
        if b in left and left[b] + cost < left.get(a, 10**9):
            left[a] = left[b] + cost
    guess = [int(left.get(node, 30) * rng.choice([0, 0.5, 1, 1])) for node in range(1, count + 1)]
    listed = ", ".join(f"({a}, {b}, {cost})" for a, b, cost in edges)
    when = rng.choice(
        ['for = "k in keys(e)"\nwhen = "at == e[k][1]"', 'for = "k in keys(e) if at == e[k][1]"']
    )
    text = f'[let]\ne = "[{listed}]"\n[state]\nat = {{ in = "1..{count}", start = 1 }}\n[moves.go]\n{when}\nthen = "at = e[k][2]"\ncost = "e[k][3]"\n'
    return Space(
        text,
        1,
        lambda at: [(b, cost) for a, b, cost in edges if a == at],
        f"at in {goals}",
        goals.__contains__,
        rng.choice([None, f"{guess}[at]"]),
    )


def registers(rng):
    """Arithmetic on a few numbers, with rules, and costs that read the state. The texts are Python too."""
    names = list("abcd"[: rng.randint(2, 4)])
    tops = {name: rng.choice([1, 2, 3, 5, 9, 70 if name == "a" else 4]) for name in names}

    def fill(*forms):
        return rng.choice(forms).format(*rng.sample(names, 2), k=rng.randint(1, 3))

    moves, costs, rising = [], random_costs(rng), rng.random() < 0.3
    for _ in range(rng.randint(3, 7)):
        effects = {
            name: f"{name} + {rng.randint(1, 2)}"
            if rising
            else fill(
                name + " + {k}",
                name + " - {k}",
                name + " + 1",
                "{0}",
                "({0} + {1}) % ({k} + 1)",
                "{0} // 2",
                "{k} - 1",
                "min({0}, {k})",
                name + " + {0}",
            )
            for name in rng.sample(names, rng.choice([1, 1, 2]))
        }
        cost = (
            fill("{0} % 2", "{0} + 1")
            if len(costs) > 1 and rng.random() < 0.3
            else str(rng.choice(costs))
        )
        moves.append(
            (
                fill("1 == 1", "1 == 1", "{0} <= {1}", "{0} != {k}", "({0} + {1}) % 2 == 0"),
                effects,
                cost,
            )
        )
    rule, until = (
        fill("1 == 1", "{0} != {k} or {1} != 1", "{0} - {1} != 2"),
        fill("{0} == {k} and {1} >= 1", "{0} + {1} == {k} + 3", "{0} * {1} >= 2 * {k}"),
    )
    text = "[state]\n" + "".join(
        f'{name} = {{ in = "0..{tops[name]}", start = 0 }}\n' for name in names
    )
    for at, (when, effects, cost) in enumerate(moves):
        text += f'[moves.m{at}]\nwhen = "{when}"\ncost = "{cost}"\nthen = {json.dumps([f"{n} = {e}" for n, e in effects.items()])}\n'
    text += f'[rules]\nkept = "{rule}"\n'

    def value(expression, state):
        return (
            Fraction(expression)
            if "/" in expression.replace("//", "")
            else eval(expression, {}, dict(zip(names, state, strict=False)))
        )

    def successors(state):
        for when, effects, cost in moves:
            after = tuple(value(effects.get(name, name), state) for name in names)
            if (
                value(when, state)
                and all(0 <= v <= tops[n] for n, v in zip(names, after, strict=False))
                and value(rule, after)
            ):
                yield after, value(cost, state)

    return Space(
        text, (0,) * len(names), successors, until, lambda state: value(until, state), None, rising
    )


def tokens(rng):
    """Tiles that slide on a graph, for the pattern databases; swaps, twins, copies and one-way links are near misses."""
    places = rng.randint(6, 8)
    tiles = rng.randint(4, min(6, places - 1))
    start = list(range(1, tiles + 1)) + [0] * (places - tiles)
    if places - tiles > 1 and rng.random() < 0.3:
        start[-1] = rng.randint(1, tiles)
    links = [(a, (a + 1) % places) for a in range(places)] + [
        tuple(rng.sample(range(places), 2)) for _ in range(rng.randint(1, 3))
    ]
    costs = random_costs(rng)
    moves = [
        ("slide", a, b, rng.choice(costs))
        for a, b in links + [link[::-1] for link in links if rng.random() < 0.9]
    ]
    moves += [
        (
            rng.choice(["swap", "crush", "hop", "copy"][: 3 + (places < 7)]),
            *rng.sample(range(places), 2),
            rng.choice(costs),
        )
        for _ in range(rng.choice([0, 0, 1]))
    ]
    text = f'[given]\nfirst = {start}\n[state]\nb = {{ for = "p in 1..{places}", in = "0..{tiles}", start = "first[p]" }}\n'
    for at, (sort, a, b, cost) in enumerate(moves):
        when = {
            "slide": f"b[{b + 1}] == 0",
            "hop": f"b[{b + 1}] == 0 and b[1] != 1",
            "copy": f"b[{b + 1}] == 0",
        }.get(sort, "true")
        source = {"swap": f"b[{b + 1}]", "copy": "t"}.get(sort, "0")
        text += (
            f'[moves.m{at}]\nfor = "t in 1..{tiles}"\nwhen = "b[{a + 1}] == t and {when}"\ncost = "{cost}"\n'
            f'then = ["b[{b + 1}] = t", "b[{a + 1}] = {source}"]\n'
        )

    def successors(state):
        for sort, a, b, cost in moves:
            if (
                state[a]
                and (not state[b] or sort in ("swap", "crush"))
                and (sort != "hop" or state[0] != 1)
            ):
                after = list(state)
                after[b], after[a] = state[a], {"swap": state[b], "copy": state[a]}.get(sort, 0)
                yield tuple(after), cost

    end = tuple(start)
    for _ in range(rng.choice([30, 300])):
        end = rng.choice(
            [after for after, _ in successors(end) if set(after) >= set(start)] or [end]
        )
    wanted = [(place, tile) for place, tile in enumerate(end) if tile and rng.random() < 0.95] or [
        (0, 1)
    ]
    until = " and ".join(f"b[{place + 1}] == {tile}" for place, tile in wanted)
    return Space(
        text, tuple(start), successors, until, lambda state: all(state[p] == t for p, t in wanted)
    )


def one_way(rng):
    """Fields that only rise or that are set once, for counting by layers."""
    count, top, costs = rng.randint(5, 8), rng.randint(1, 3), random_costs(rng)
    moves = []
    for _ in range(rng.randint(2 * count, 4 * count)):
        at, other, old = *rng.sample(range(count), 2), rng.choice([0, rng.randrange(top)])
        moves.append(
            (at, old, rng.randint(old + 1, top), other, rng.randint(0, top), rng.choice(costs))
        )
    text = f'[state]\nf = {{ for = "p in 1..{count}", in = "0..{top}", start = 0 }}\n'
    for k, (at, old, new, other, barred, cost) in enumerate(moves):
        text += f'[moves.m{k}]\nwhen = "f[{at + 1}] == {old} and f[{other + 1}] != {barred}"\nthen = "f[{at + 1}] = {new}"\ncost = "{cost}"\n'
    target = rng.randint(count * top // 3, count * top * 3 // 4)

    def successors(state):
        return [
            ((*state[:at], new, *state[at + 1 :]), cost)
            for at, old, new, other, barred, cost in moves
            if state[at] == old and state[other] != barred
        ]

    return Space(
        text,
        (0,) * count,
        successors,
        f"sum(f) == {target}",
        lambda state: sum(state) == target,
        None,
        True,
    )


class Oracle:
    def __init__(self, space, max_moves, max_cost):
        self.space, self.max_moves, self.max_cost, self.work = space, max_moves, max_cost, 0
        self.successors = functools.cache(
            lambda state: [] if space.is_goal(state) else list(space.successors(state))
        )

    def tick(self):
        self.work += 1
        if self.work > 120_000:
            raise Stopped

    def cheapest(self):
        """The least cost of a plan, or None. `self.least` gets that of every state on the way."""
        queue, fewest, self.least, best = [(0, 0, self.space.start)], {}, {}, None
        while queue:
            cost, moves, state = heapq.heappop(queue)
            if (best is not None and cost > best) or (
                self.max_cost is not None and cost > self.max_cost
            ):
                break
            if state in fewest and (self.max_moves is None or fewest[state] <= moves):
                continue
            self.tick()
            fewest[state] = moves
            self.least.setdefault(state, cost)
            best = cost if self.space.is_goal(state) else best
            for after, price in self.successors(state) if moves != self.max_moves else []:
                heapq.heappush(queue, (cost + price, moves + 1, after))
        return best

    def count(self, most, only_cheapest):
        path, self.work = set(), 0

        def ways(state, moves, cost):
            self.tick()
            if state in path or (most is not None and cost > most):
                return 0
            if only_cheapest and self.max_moves is None and self.least.get(state) != cost:
                return 0
            if self.space.is_goal(state) or moves == self.max_moves:
                return int(bool(self.space.is_goal(state)))
            path.add(state)
            total = sum(
                ways(
                    after,
                    0 if self.max_moves is None else moves + 1,
                    0 if most is None else cost + price,
                )
                for after, price in self.successors(state)
            )
            path.remove(state)
            return total

        ways = functools.cache(ways) if self.space.is_acyclic else ways
        try:
            return ways(self.space.start, 0, 0)
        except (Stopped, RecursionError):
            return None


def one_round(rng, puzzle):
    family = rng.choice([graph, graph, registers, registers, tokens, one_way])
    space = family(rng)
    free = Oracle(space, None, None).cheapest()
    for _ in range(2 if free is not None else 1):
        minimizes, max_moves = rng.random() < 0.6, rng.choice([None, None, rng.randint(2, 14)])
        max_cost = rng.choice(
            [None, None, max(0, (free or 0) + rng.choice([-1, 0, Fraction(1, 2), 1, 3]))]
        )
        settings = {
            "until": space.until,
            "minimize": "cost" if minimizes else None,
            "max_moves": max_moves,
            "max_cost": max_cost,
            "estimate": space.estimate,
        }
        puzzle.write(
            space.text
            + "[solve]\n"
            + "".join(
                f'{key} = "{value}"\n' for key, value in settings.items() if value is not None
            )
        )
        oracle = Oracle(space, max_moves, max_cost)
        best = oracle.cheapest()
        count = 0 if best is None else oracle.count(best if minimizes else max_cost, minimizes)
        for question in ["--one", "--one"] + [
            "--count",
            "--count",
            "--unique",
            "--all",
            "shards",
        ] * (count is not None):
            flags = engine_flags(rng)
            if flags[1] == "off" and (family in (tokens, one_way) or not count):
                flags[1] = "on"
            if question in ("--all", "shards") and count > 3000:
                continue
            result = (
                puzzle.sharded(2, "--count", *flags)
                if question == "shards"
                else puzzle.solve(question, *flags)
            )
            puzzle.expect("status", result["status"], "unsolvable" if best is None else "solved")
            if minimizes and best is not None:
                puzzle.expect("objective", Fraction(str(result["objective"])), best)
            if question in ("--count", "--all", "shards"):
                puzzle.expect("count", result["count"], count)
            if question == "--all":
                puzzle.expect(
                    "different plans",
                    len({json.dumps(plan) for plan in result["solutions"]}),
                    count,
                )
            if question == "--unique" and count:
                puzzle.expect("unique", result["unique"], count == 1)
    TALLY[family.__name__] += 1


if __name__ == "__main__":
    sys.setrecursionlimit(600)
    main(one_round)
