"""The tools for setters on models whose values nothing tells apart, where symmetry breaking could mislead them.

Conflicts, verify, --forced and --unique are checked against clingo. Some unknowns are helpers.
"""

import json

import clingo

from harness import TALLY, TIME_LIMIT, engine_flags, main


def answers(count, colors, rules, most=1, shown=(), brave=False):
    control = clingo.Control(
        [str(most), "--warn=none", "--project"] + ["--enum-mode=brave"] * brave
    )
    control.add(
        f"1 {{c(V,1..{colors})}} 1 :- V=0..{count - 1}. #show.\n"
        + "".join(f"#show c({v},K) : c({v},K).\n" for v in shown)
        + "\n".join(rule[1] for rule in rules)
    )
    control.ground()
    found = []
    control.solve(
        on_model=lambda model: found.append(
            {tuple(it.number for it in atom.arguments) for atom in model.symbols(shown=True)}
        )
    )
    return found


def one_round(rng, puzzle):
    count, colors = rng.randint(6, 30), rng.randint(2, 5)
    names = [f"{'_' * (at > 1 and rng.random() < 0.2)}v{at}" for at in range(count)]
    shown, rules = [at for at in range(count) if names[at][0] != "_"], []
    for _ in range(int(count * [0.5, 1.7, 2.8, 4][colors - 2] * rng.uniform(0.6, 1.3))):
        group = rng.sample(range(count), 2 if rng.random() < 0.9 else rng.randint(2, colors))
        texts = [names[at] for at in group]
        text = (
            " != ".join(texts)
            if len(group) == 2 and rng.random() < 0.9
            else f"all_different([{', '.join(texts)}])"
        )
        rules.append((text, f":- K=1..{colors}, 2 {{{'; '.join(f'c({at},K)' for at in group)}}}."))
    for _ in range(rng.choice([0, 0, 1, 2])):
        (a, b), k = rng.sample(range(count), 2), rng.randint(1, colors)
        rules.append(
            rng.choice(
                [
                    (f"{names[a]} == {k}", f":- not c({a},{k})."),
                    (f"{names[a]} != {k}", f":- c({a},{k})."),
                    (f"{names[a]} > {names[b]}", f":- c({a},K), c({b},L), K<=L."),
                    (f"{names[a]} == {names[b]}", f":- c({a},K), not c({b},K)."),
                ]
            )
        )
    rng.shuffle(rules)
    puzzle.write(
        "[find]\n"
        + "".join(f'{name} = "1..{colors}"\n' for name in names)
        + "[rules]\n"
        + "".join(f'r{at} = "{rule[0]}"\n' for at, rule in enumerate(rules))
    )
    found = answers(count, colors, rules, 2, shown)
    result = puzzle.solve(*engine_flags(rng))
    puzzle.expect("status", result["status"], "solved" if found else "unsolvable")
    if not found:
        named = [rules[int(entry["rule"][1:])] for entry in result["conflict"]]
        puzzle.expect("solutions of the conflict", answers(count, colors, named), [])
        for at in (
            rng.sample(range(len(named)), min(len(named), 8)) if result["conflict_minimal"] else []
        ):
            puzzle.expect(
                f"solutions of the conflict without its rule {at}",
                len(answers(count, colors, named[:at] + named[at + 1 :])),
                1,
            )
        TALLY["conflicts"] += 1
        return
    puzzle.expect("unique", puzzle.solve("--unique", *engine_flags(rng))["unique"], len(found) == 1)
    result, possible = puzzle.solve("--forced"), answers(count, colors, rules, 0, shown, True)[-1]
    values = {name: [value] for name, value in result["forced"].items() if value is not None}
    puzzle.expect(
        "candidates",
        {(at, k) for at in shown for k in values.get(names[at]) or result["candidates"][names[at]]},
        possible,
    )
    for _ in range(2):
        filled = {
            at: rng.randint(1, colors)
            for at in rng.sample(shown, rng.randint(1, min(4, len(shown))))
        }
        puzzle.last = ["verify", json.dumps({names[at]: k for at, k in filled.items()})]
        result = json.loads(
            puzzle.call(
                "verify",
                puzzle.path,
                "-",
                "--json",
                "--time-limit",
                TIME_LIMIT,
                stdin=puzzle.last[1],
            )
        )
        can_finish = answers(
            count, colors, rules + [("", f":- not c({at},{k}).") for at, k in filled.items()]
        )
        puzzle.expect("status", result["status"], "solved" if can_finish else "unsolvable")


if __name__ == "__main__":
    main(one_round)
