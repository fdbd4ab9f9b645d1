"""Makers of puzzles whose answer is one loop, kept as the area that it encloses."""

from collections.abc import Iterable

from boards import RING, STEPS, Cell, Maker, Shown, beside, board, moved, ones, pieces


def can_flip(inside: set[Cell], cell: Cell) -> bool:
    """Whether the border is still one loop after the cell changes sides."""
    ring = [moved(cell, step) in inside for step in RING]
    changes = sum(ring[k] != ring[k - 1] for k in range(8))
    return changes == 2 and 0 < sum(ring[1::2]) < 4


def winding_area(maker: Maker, height: int, width: int) -> set[Cell]:
    inside, cells = {((height + 1) // 2, (width + 1) // 2)}, board(height, width)
    for _ in range(height + width + 20):
        for cell in maker.shuffled(cells):
            alike = sum((near in inside) == (cell in inside) for near in beside(cell))
            # Flips that lengthen the loop are the likeliest.
            if maker.random.random() < (0, 0.02, 0.2, 1, 0)[alike] and can_flip(inside, cell):
                inside ^= {cell}
    return inside


class Slitherlink(Maker):
    def plant(self) -> None:
        self.inside = winding_area(self, self.height, self.width)
        self.clued = {cell for cell in self.cells if self.random.random() < 0.5}
        # The commonest rivals move one or two cells across the loop, and need no solver to be found.
        for cell in self.shuffled(self.cells):
            for patch in [{cell}, *({cell, near} for near in self.near(cell))]:
                if can_flip(self.inside ^ (patch - {cell}), cell):
                    self.tell_apart(self.inside ^ patch, patch)

    def tell_apart(self, other: set[Cell], patch: Iterable[Cell]) -> None:
        around = {near for cell in patch for near in [cell, *self.near(cell)]}
        telling = {cell for cell in around if fences(other, cell) != fences(self.inside, cell)}
        if self.clued.isdisjoint(telling):
            self.clued.update(self.shuffled(telling)[:1])

    def givens(self) -> str:
        return self.block({cell: fences(self.inside, cell) for cell in self.clued})

    def shut_out(self, rival: Shown) -> None:
        other = ones(rival["inside"])
        for piece in pieces(other ^ self.inside):
            self.tell_apart(other, piece)


def fences(inside: set[Cell], cell: Cell) -> int:
    return sum((near in inside) != (cell in inside) for near in beside(cell))


def block_around(corner: Cell) -> list[Cell]:
    """The cells whose pearls depend on a corner."""
    return [moved(corner, (r - 2, c - 2)) for r, c in board(4, 4)]


class Masyu(Maker):
    """Every pearl that the loop allows is given, so the loop is bent to allow many."""

    def plant(self) -> None:
        self.inside = winding_area(self, self.height - 1, self.width - 1)
        self.corners = set(board(self.height - 1, self.width - 1))
        for _ in range(25):
            for corner in self.shuffled(self.corners):
                self.try_flip(corner, 0.03)
        self.settle(self.corners)

    def goes(self, cell: Cell, step: Cell) -> bool:
        r, c = min(cell, moved(cell, step))
        return ((r, c) in self.inside) != ((r - abs(step[1]), c - abs(step[0])) in self.inside)

    def pearl(self, cell: Cell) -> str:
        ways = [step for step in STEPS if self.goes(cell, step)]
        if not ways:
            return "."
        goes_on = all(self.goes(moved(cell, step), step) for step in ways)
        if moved(ways[0], ways[1]) == (0, 0):
            return "." if goes_on else "W"
        return "B" if goes_on else "."

    def try_flip(self, corner: Cell, daring: float) -> None:
        if corner not in self.corners or not can_flip(self.inside, corner):
            return
        around = block_around(corner)
        before = sum(".WB".index(self.pearl(cell)) for cell in around)
        self.inside ^= {corner}
        loss = before - sum(".WB".index(self.pearl(cell)) for cell in around)
        if loss > 0 and self.random.random() > daring**loss:
            self.inside ^= {corner}

    def shake(self, corners: list[Cell]) -> None:
        for _ in range(40):
            corner = moved(self.random.choice(corners), self.random.choice([(0, 0), *RING]))
            self.try_flip(corner, 0.15)

    def is_loose(self, corner: Cell) -> bool:
        """Whether the loop could pass the corner on its other side, and keep every pearl."""
        if corner not in self.corners or not can_flip(self.inside, corner):
            return False
        pearls = {cell: self.pearl(cell) for cell in block_around(corner)}
        self.inside ^= {corner}
        keeps_all = all(pearl in (".", self.pearl(cell)) for cell, pearl in pearls.items())
        self.inside ^= {corner}
        return keeps_all

    def settle(self, corners: Iterable[Cell]) -> None:
        """Shakes the loop until none of these corners is loose, nor any that it disturbs."""
        waiting = sorted(corners)
        for _ in range(20 * len(self.corners)):
            if waiting and self.is_loose(corner := waiting.pop()):
                self.shake([corner])
                waiting += [moved(corner, (r - 4, c - 4)) for r, c in board(7, 7)]

    def givens(self) -> str:
        return self.block({cell: self.pearl(cell) for cell in self.cells})

    def shut_out(self, rival: Shown) -> None:
        loop = [(r, c) for r, c in rival["loop"]]
        links = zip(loop, loop[1:] + loop[:1], strict=True)
        downward = {min(a, b) for a, b in links if a[1] == b[1]}
        other: set[Cell] = set()
        for r, c in sorted(self.corners):
            if ((r, c - 1) in other) != ((r, c) in downward):
                other.add((r, c))
        for piece in pieces(other ^ self.inside):
            self.shake(piece)
            self.settle(moved(corner, step, 2) for corner in piece for step in [(0, 0), *RING])
