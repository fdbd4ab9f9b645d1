#!/usr/bin/env python3
"""Draws an example of every built-in kind, and writes the page that shows them."""

import argparse
import re
import subprocess
import tomllib
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
SECTIONS = {
    "pencil": "Pencil puzzles",
    "logic": "Packing, sliding and other puzzles",
    "classic": "The classic backtracking problems",
}
# The example of a kind is the file of its name, except for these.
STAND_INS = {
    "knights-tour": "knights-tour-5",
    "locked-domino": "locked-domino-2",
    "map-coloring": "map-coloring-australia",
    "maze": "maze-shortest",
    "queens": "queens-8",
}
# The first solution in order, so that a picture does not depend on the course of the search.
FIRST = ["--all", "--sort", "--limit", "1", "--threads", "1"]
INTRODUCTION = """\
# Gallery

Each built-in kind, blank and solved, with the file that it was drawn from. [Kinds](kinds.md) lists
their inputs, and [Pictures](pictures.md) shows how to draw a puzzle of your own.
`python3 docs/gallery/make.py target/debug/gordian` makes this page.
"""


def without_expectation(text: str) -> str:
    return re.split(r"\n\n(?:#.*\n)*\[expect\]", text)[0]


def entry(gordian: str, kind: Path, example: Path, folder: Path) -> str:
    for name, options in (f"{kind.stem}-blank", ["--blank"]), (kind.stem, FIRST):
        command = [gordian, "solve", str(example), "--svg", str(folder / f"{name}.svg"), *options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    heading = tomllib.loads(kind.read_text(encoding="utf-8"))
    path = example.relative_to(PROJECT).as_posix()
    return f"""
### {heading["title"]}

{heading["about"].replace("*", "&#42;")}

![{kind.stem}, blank](gallery/{kind.stem}-blank.svg)
![{kind.stem}, solved](gallery/{kind.stem}.svg)

[{path}](../{path}), of the kind [`{kind.stem}`](../puzzles/kinds/{kind.name}):

```toml
{without_expectation(example.read_text(encoding="utf-8"))}
```
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gordian", help="the binary that draws")
    parser.add_argument("docs", nargs="?", type=Path, default=PROJECT / "docs")
    arguments = parser.parse_args()
    folder = arguments.docs / "gallery"
    folder.mkdir(exist_ok=True)
    page = INTRODUCTION
    for section, title in SECTIONS.items():
        page += f"\n## {title}\n"
        for kind in sorted((PROJECT / "puzzles/kinds").glob("*.toml")):
            example = PROJECT / "puzzles" / section / f"{STAND_INS.get(kind.stem, kind.stem)}.toml"
            if example.exists():
                page += entry(arguments.gordian, kind, example, folder)
    (arguments.docs / "gallery.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
