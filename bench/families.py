"""Seeded random problems of well-known sorts, each as a plainly written puzzle file."""

import math
from collections.abc import Callable
from random import Random


def given(**values: object) -> str:
    return "[given]\n" + "".join(f"{name} = {value}\n" for name, value in values.items())


def tour(size: int, random: Random) -> str:
    cities = [(random.randrange(1000), random.randrange(1000)) for _ in range(size)]
    return given(d=[[round(math.dist(a, b)) for b in cities] for a in cities]) + """
[find]
next = { for = "i in keys(d)", in = "keys(d)" }
[rules]
tour = "circuit(next)"
[solve]
minimize = "sum(d[i][next[i]] for i in keys(d))"
"""


def assignment(size: int, random: Random) -> str:
    return given(cost=[[random.randint(1, 999) for _ in range(size)] for _ in range(size)]) + """
[find]
job = { for = "i in keys(cost)", in = "keys(cost)" }
[rules]
once = "all_different(job)"
[solve]
minimize = "sum(cost[i][job[i]] for i in keys(cost))"
"""


def knapsack(limits: int, most: int, spread: int) -> Callable[[int, Random], str]:
    def make(size: int, random: Random) -> str:
        weights = [[random.randint(1, 1000) for _ in range(size)] for _ in range(limits)]
        means = [sum(column) // limits for column in zip(*weights, strict=True)]
        value = [mean + 100 + random.randint(-spread, spread) for mean in means]
        clashes = [random.sample(range(1, size + 1), 2) for _ in range(5)]
        capacity = [sum(row) // 2 for row in weights]
        return given(value=value, weights=weights, capacity=capacity, clashes=clashes) + f"""
[find]
take = {{ for = "i in keys(value)", in = "0..{most}" }}
[rules]
fits = "all(sum(weights[k][i] * take[i] for i in keys(value)) <= capacity[k] for k in keys(weights))"
clash = "all(take[a] == 0 or take[b] == 0 for (a, b) in clashes)"
[solve]
maximize = "sum(value[i] * take[i] for i in keys(value))"
"""

    return make


def set_cover(size: int, random: Random) -> str:
    cost = [random.randint(1, 100) for _ in range(size)]
    covers = [random.sample(range(1, size + 1), size // 25) for _ in range(size // 5)]
    return given(cost=cost, covers=covers) + """
[find]
take = { for = "i in keys(cost)", in = "bool" }
[rules]
covered = "all(any(take[i] for i in sets) for sets in covers)"
[solve]
minimize = "sum(cost[i] for i in keys(cost) if take[i])"
"""


def warehouses(size: int, random: Random) -> str:
    cost = [[random.randint(1, 99) for _ in range(size // 3)] for _ in range(size)]
    return given(cost=cost, n=size // 3) + """
[find]
source = { for = "i in keys(cost)", in = "1..n" }
open = { for = "w in 1..n", in = "bool" }
[rules]
opened = "all(open[s] for s in source)"
room = "all(count(s == w for s in source) <= 8 for w in 1..n)"
[solve]
minimize = "100 * count(open) + sum(cost[i][source[i]] for i in keys(cost))"
"""


def bins(size: int, random: Random) -> str:
    weight = [random.randint(20, 70) for _ in range(size)]
    return given(weight=weight) + """
[find]
bin = { for = "i in keys(weight)", in = "keys(weight)" }
[rules]
fits = "all(sum(weight[i] for i in keys(weight) if bin[i] == b) <= 150 for b in keys(weight))"
[solve]
minimize = "max(bin)"
"""


def job_shop(size: int, random: Random) -> str:
    machines = min(size, 8)
    machine = [random.sample(range(machines), machines) for _ in range(size)]
    time = [[random.randint(1, 99) for _ in range(machines)] for _ in range(size)]
    return given(machine=machine, time=time) + '''
[find]
start = { for = "t in cells(time)", in = "0..sum(flatten(time))" }
[rules]
order = "all(start[j, k] + time[j, k] <= start[j, k + 1] for (j, k) in cells(time) if k < width(time))"
machines = """all(start[a] + time[a] <= start[b] or start[b] + time[b] <= start[a]
  for (a, b) in pairs(cells(time)) if machine[a] == machine[b])"""
[solve]
minimize = "max(start[t] + time[t] for t in cells(time))"
'''


def queens(size: int, random: Random) -> str:
    return f'kind = "queens"\n{given(n=size + random.randrange(10))}'


def magic(size: int, random: Random) -> str:
    return given(n=size, corner=random.randint(1, size * size)) + """
[let]
total = "n * (n * n + 1) / 2"
[find]
m = { for = "cell in cells(n, n)", in = "1..n * n" }
[rules]
once = "all_different(m)"
lines = "all(sum(line) == total for line in rows(m) ++ columns(m))"
falling = "sum(m[i, i] for i in 1..n) == total"
rising = "sum(m[i, n + 1 - i] for i in 1..n) == total"
corner = "m[1, 1] == corner"
"""


def colouring(size: int, random: Random) -> str:
    planted = [random.randrange(5) for _ in range(size)]
    pairs = (random.sample(range(size), 2) for _ in range(9 * size))
    borders = [[a + 1, b + 1] for a, b in pairs if planted[a] != planted[b]]
    return given(n=size, borders=borders) + """
[find]
colour = { for = "i in 1..n", in = "1..6" }
[rules]
apart = "all(colour[a] != colour[b] for (a, b) in borders)"
"""


def remainders(size: int, random: Random) -> str:
    moduli = random.sample([13, 17, 19, 23, 29, 37, 41, 401, 409, 577, 601, 997], size)
    return given(modulus=moduli, rest=[random.randrange(m) for m in moduli]) + """
[find]
t = "0..product(modulus)"
[rules]
leaves = "all(t % modulus[i] == rest[i] for i in keys(modulus))"
[solve]
minimize = "t"
"""


# Each family with its sizes.
FAMILIES: dict[str, tuple[Callable[[int, Random], str], list[int]]] = {
    "tour": (tour, [30, 60, 80]),
    "assignment": (assignment, [30, 60]),
    "knapsack-loose": (knapsack(limits=1, most=3, spread=100), [300, 2000]),
    "knapsack-tight": (knapsack(limits=1, most=1, spread=0), [100, 500]),
    "knapsack-three-limits": (knapsack(limits=3, most=1, spread=100), [40, 80]),
    "set-cover": (set_cover, [300, 1000]),
    "warehouses": (warehouses, [24, 45]),
    "bins": (bins, [20, 40]),
    "job-shop": (job_shop, [8, 12, 20]),
    "queens": (queens, [100, 300, 700]),
    "magic": (magic, [6, 10, 14]),
    "colouring": (colouring, [200, 2000]),
    "remainders": (remainders, [5, 8]),
}
