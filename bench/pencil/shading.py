"""Makers of puzzles whose answer is a set of cells."""

from itertools import count, takewhile

from boards import RING, STEPS, Cell, Maker, Shown, moved, ones, pieces


class Akari(Maker):
    def plant(self) -> None:
        self.walls = {cell for cell in self.cells if self.random.random() < 0.22}
        self.clued = {cell for cell in sorted(self.walls) if self.random.random() < 0.5}
        self.lamps: set[Cell] = set()
        self.light_up()

    def seen(self, cell: Cell) -> list[Cell]:
        def is_white(other: Cell) -> bool:
            return other in self.on_board and other not in self.walls

        rays = (takewhile(is_white, (moved(cell, step, k) for k in count(1))) for step in STEPS)
        return [cell, *(other for ray in rays for other in ray)]

    def light_up(self) -> None:
        lit = self.walls | {cell for lamp in self.lamps for cell in self.seen(lamp)}
        dark = self.shuffled(self.on_board - lit)
        for cell in sorted(dark, key=lambda cell: self.walls.isdisjoint(self.near(cell))):
            if cell not in lit:
                self.lamps.add(cell)
                lit.update(self.seen(cell))

    def givens(self) -> str:
        clues = {wall: len(self.lamps.intersection(self.near(wall))) for wall in self.clued}
        return self.block({wall: clues.get(wall, "#") for wall in self.walls})

    def shut_out(self, rival: Shown) -> None:
        for cell in self.shuffled({(r, c) for r, c in rival["lamps"]} - self.lamps):
            if self.random.random() < 0.5:
                bare = self.walls.intersection(self.near(cell)) - self.clued
                if not bare and self.random.random() < 0.3:
                    self.walls.add(cell)
                self.clued.update(self.shuffled(bare)[:1])
        self.light_up()


class Hitori(Maker):
    """A Latin square whose shaded cells repeat the numbers of unshaded ones."""

    def plant(self) -> None:
        side = max(self.height, self.width)
        rows, columns, names = (self.random.sample(range(side), side) for _ in range(3))
        self.number = {
            (r, c): names[(rows[r - 1] + columns[c - 1]) % side] + 1 for r, c in self.cells
        }
        self.shaded: set[Cell] = set()
        for cell in self.shuffled(self.cells):
            is_apart = self.shaded.isdisjoint(self.near(cell))
            if is_apart and len(pieces(self.on_board - self.shaded - {cell})) == 1:
                self.shaded.add(cell)
        for cell in sorted(self.shaded):
            self.repeat(cell)

    def repeat(self, cell: Cell) -> None:
        in_line = [it for it in self.cells if it[0] == cell[0] or it[1] == cell[1]]
        self.number[cell] = self.number[self.shuffled(set(in_line) - self.shaded)[0]]

    def givens(self) -> str:
        return self.block(self.number)

    def shut_out(self, rival: Shown) -> None:
        for cell in sorted(self.shaded - ones(rival["shaded"])):
            self.repeat(cell)


class Nurikabe(Maker):
    """Islands rise from a full sea until no pool is left."""

    LARGEST = 12

    def plant(self) -> None:
        self.land: set[Cell] = set()
        while pools := self.pools():
            for corner in self.shuffled(pools):
                square = self.shuffled(self.square(corner))
                square.sort(key=lambda cell: self.land.isdisjoint(self.near(cell)))
                if self.land.isdisjoint(square) and not any(map(self.raise_cell, square)):
                    self.land -= {moved(cell, step) for cell in square for step in RING}
                    self.drain_lakes()
        self.clues = {self.random.choice(island) for island in pieces(self.land)}

    def square(self, corner: Cell) -> list[Cell]:
        return [moved(corner, step) for step in [(0, 0), (0, 1), (1, 0), (1, 1)]]

    def pools(self) -> list[Cell]:
        corners = [(r, c) for r, c in self.cells if r < self.height and c < self.width]
        return [corner for corner in corners if self.land.isdisjoint(self.square(corner))]

    def drain_lakes(self) -> None:
        for lake in sorted(pieces(self.on_board - self.land), key=len)[:-1]:
            self.land.update(lake)

    def raise_cell(self, cell: Cell) -> bool:
        island = [cell]
        for own in island:
            island += [near for near in self.near(own) if near in self.land and near not in island]
        if len(island) > self.LARGEST or len(pieces(self.on_board - self.land - {cell})) > 1:
            return False
        self.land.add(cell)
        return True

    def givens(self) -> str:
        islands = pieces(self.land)
        return self.block({cell: len(it) for it in islands for cell in self.clues.intersection(it)})

    def shut_out(self, rival: Shown) -> None:
        sea = ones(rival["shaded"])
        for island in pieces(self.land):
            for cell in self.shuffled(sea.intersection(island))[:1]:
                self.clues.difference_update(island)
                if self.random.random() < 0.5 or not self.sink(cell):
                    self.clues.add(cell)
        for island in pieces(self.land):
            if self.clues.isdisjoint(island):
                self.clues.add(self.random.choice(island))

    def sink(self, cell: Cell) -> bool:
        self.land.remove(cell)
        if self.pools() or self.land.issuperset(self.near(cell)):
            self.land.add(cell)
        return cell not in self.land


class StarBattle(Maker):
    """Stars first; then regions, each round as many stars as a row has."""

    def plant(self) -> None:
        self.each = max(1, (self.height - 1) // 4)
        self.stars = self.scatter()
        self.divide()

    def scatter(self) -> set[Cell]:
        """Starts from a regular pattern, and lets pairs of stars trade columns."""
        side = self.height
        stars = [
            (k // self.each + 1, 2 * k % side + (2 * k // side % 2) * (1 - side % 2) + 1)
            for k in range(side * self.each)
        ]
        taken = set(stars)
        for _ in range(4000 * len(stars)):
            i, j = self.random.sample(range(len(stars)), 2)
            old = {stars[i], stars[j]}
            new = (stars[i][0], stars[j][1]), (stars[j][0], stars[i][1])
            around = (moved(cell, step) for cell in new for step in [(0, 0), *RING])
            if all(cell not in taken or cell in old for cell in around):
                taken = taken.difference(old).union(new)
                stars[i], stars[j] = new
        return taken

    def divide(self) -> None:
        """Starts from the rows, and trades cells between regions until they have lost that shape."""
        self.region = {cell: cell[0] for cell in self.cells}
        # Small regions give the solver a way in, as they do in published puzzles.
        self.pull = {label: self.random.random() ** 2 for label in range(1, self.height + 1)}
        for _ in range(40 * self.height):
            self.redivide(self.random.choice(self.cells))
        for cell in self.shuffled(self.cells * 6):
            self.hand_over(cell, is_free=False)

    def cells_of(self, label: int) -> list[Cell]:
        return [cell for cell in self.cells if self.region[cell] == label]

    def redivide(self, cell: Cell) -> None:
        """Joins two regions, and cuts a random tree over them where it halves their stars."""
        a, b = self.region[cell], self.region[self.random.choice(self.near(cell))]
        if a == b:
            return
        left, parent = set(self.cells_of(a) + self.cells_of(b)), {}
        edge = [(cell, cell)]
        while edge:
            own, above = edge.pop(self.random.randrange(len(edge)))
            if own in left:
                left.remove(own)
                parent[own] = above
                edge += [(near, own) for near in self.near(own) if near in left]
        below = {own: int(own in self.stars) for own in parent}
        for own in list(parent)[:0:-1]:
            below[parent[own]] += below[own]
        if cuts := [own for own in parent if below[own] == self.each]:
            cut = self.random.choice(cuts)
            self.region[cell] = a
            for own, above in parent.items():
                self.region[own] = b if own == cut else self.region[above]

    def hand_over(self, cell: Cell, is_free: bool) -> bool:
        """Gives a cell without a star to the region beside it that pulls the hardest."""
        own = self.region[cell]
        others = {self.region[near] for near in self.near(cell)} - {own}
        if cell in self.stars or not others:
            return False
        taker = max(others, key=lambda label: self.pull[label])
        if not is_free and self.pull[taker] < self.pull[own]:
            return False
        if len(pieces(set(self.cells_of(own)) - {cell})) > 1:
            return False
        self.region[cell] = taker
        return True

    def givens(self) -> str:
        letters = {cell: chr(64 + label) for cell, label in self.region.items()}
        return f"stars = {self.each}\n" + self.block(letters, "regions")

    def shut_out(self, rival: Shown) -> None:
        strays = self.shuffled({(r, c) for r, c in rival["stars"]} - self.stars)
        handed = [cell for cell in strays if self.hand_over(cell, is_free=False)]
        if not handed:
            any(self.hand_over(cell, is_free=True) for cell in strays)
