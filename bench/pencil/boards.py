"""Cells, and what every maker of puzzles has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

Cell = tuple[int, int]
Shown = dict[str, Any]
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
RING = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]


def board(height: int, width: int) -> list[Cell]:
    return [(r, c) for r in range(1, height + 1) for c in range(1, width + 1)]


def moved(cell: Cell, step: Cell, times: int = 1) -> Cell:
    return cell[0] + times * step[0], cell[1] + times * step[1]


def beside(cell: Cell) -> list[Cell]:
    return [moved(cell, step) for step in STEPS]


def pieces(cells: Iterable[Cell]) -> list[list[Cell]]:
    """The groups of cells that are joined side by side."""
    left, found = set(cells), []
    for first in sorted(left):
        if first in left:
            left.remove(first)
            piece = [first]
            for cell in piece:
                near = [other for other in beside(cell) if other in left]
                left.difference_update(near)
                piece += near
            found.append(piece)
    return found


def by_cell(rows: list[list[int]]) -> dict[Cell, int]:
    return {(r, c): item for r, row in enumerate(rows, 1) for c, item in enumerate(row, 1)}


def ones(rows: list[list[int]]) -> set[Cell]:
    return {cell for cell, item in by_cell(rows).items() if item}


class Maker(ABC):
    """Plants an answer, and then changes the clues to shut out other answers."""

    def __init__(self, height: int, width: int, random: Random) -> None:
        self.height, self.width, self.random = height, width, random
        self.cells = board(height, width)
        self.on_board = set(self.cells)
        self.plant()

    @abstractmethod
    def plant(self) -> None: ...

    @abstractmethod
    def givens(self) -> str:
        """The body of the puzzle's [given] table."""

    @abstractmethod
    def shut_out(self, rival: Shown) -> None:
        """Changes nothing if the rival is the planted answer."""

    def shuffled(self, cells: Iterable[Cell]) -> list[Cell]:
        ordered = sorted(cells)
        self.random.shuffle(ordered)
        return ordered

    def near(self, cell: Cell) -> list[Cell]:
        return [other for other in beside(cell) if other in self.on_board]

    def block(self, symbols: Mapping[Cell, object], name: str = "grid") -> str:
        room = max((len(str(symbol)) for symbol in symbols.values()), default=1)
        rows = (
            " ".join(str(symbols.get((r, c), ".")).rjust(room) for c in range(1, self.width + 1))
            for r in range(1, self.height + 1)
        )
        return f"{name} = '''\n" + "\n".join(rows) + "\n'''\n"
