"""Makers of puzzles whose clues are sums and areas."""

from boards import STEPS, Cell, Maker, Shown, board, by_cell, moved, pieces

DOWN, ACROSS = (1, 0), (0, 1)


class Hashi(Maker):
    def plant(self) -> None:
        self.islands = [self.random.choice(self.cells)]
        self.bridges: dict[tuple[Cell, Cell], int] = {}
        self.spanned: set[Cell] = set()
        for _ in range(30 * len(self.cells)):
            self.build(self.random.choice(self.islands), self.random.choice(STEPS))

    def build(self, start: Cell, step: Cell) -> None:
        way = [
            moved(start, step, k) for k in range(1, self.random.choice([2, 2, 2, 3, 3, 4, 5]) + 1)
        ]
        end = way.pop()
        if end not in self.on_board or any(cell in self.spanned for cell in [*way, end]):
            return
        if any(cell in self.islands for cell in way):
            return
        if end in self.islands:
            if self.random.random() > 0.01:
                return
        elif any(near in self.islands for near in self.near(end)):
            return
        else:
            self.islands.append(end)
        self.spanned.update(way)
        self.bridges[min(start, end), max(start, end)] = self.random.choice([1, 2])

    def givens(self) -> str:
        ends = dict.fromkeys(self.islands, 0)
        for span, number in self.bridges.items():
            for end in span:
                ends[end] += number
        return self.block(ends)

    def shut_out(self, rival: Shown) -> None:
        other = {(tuple(a), tuple(b)): number for a, b, number in rival["bridges"]}
        for span, number in self.bridges.items():
            if other.get(span) != number and self.random.random() < 0.3:
                self.bridges[span] = 3 - number


class Shikaku(Maker):
    def plant(self) -> None:
        self.clue: dict[tuple[Cell, Cell], Cell] = {}
        left = set(self.cells)
        for corner in self.cells:
            if corner in left:
                sizes = [(h, w) for h, w in board(7, 7) if h * w <= 24]
                boxes = [(corner, moved(corner, (h - 1, w - 1))) for h, w in sizes]
                boxes = [box for box in boxes if left.issuperset(within(box))]
                box = self.random.choice(boxes[1:] or boxes)
                left.difference_update(within(box))
                self.clue[box] = self.random.choice(within(box))

    def givens(self) -> str:
        return self.block({cell: len(within(box)) for box, cell in self.clue.items()})

    def shut_out(self, rival: Shown) -> None:
        other = {(tuple(a), tuple(b)) for a, b in rival["rectangles"]}
        for box in self.clue:
            if box not in other:
                self.clue[box] = self.random.choice(within(box))


def within(box: tuple[Cell, Cell]) -> list[Cell]:
    (top, left), (bottom, right) = box
    return [(r, c) for r in range(top, bottom + 1) for c in range(left, right + 1)]


class Kakuro(Maker):
    """Digits are nudged toward very low and very high sums, which can be made in few ways."""

    def plant(self) -> None:
        self.white = {(r, c) for r, c in self.cells if r > 1 and c > 1}
        for longest in 9, 6, 4, 3:
            for cell in self.shuffled(self.white):
                if cell in self.white and max(len(run) for run in self.runs(cell)) > longest:
                    self.blacken(cell, is_forced=longest == 9)
        self.digit: dict[Cell, int] = {}
        self.fill()
        for cell in self.shuffled(list(self.white) * 6):
            self.choose(cell)

    def fill(self) -> None:
        while empty := self.shuffled(self.white - self.digit.keys()):
            for cell in empty:
                self.choose(cell)

    def runs(self, cell: Cell) -> list[list[Cell]]:
        found = []
        for step in DOWN, ACROSS:
            run = [cell]
            while moved(run[0], step, -1) in self.white:
                run.insert(0, moved(run[0], step, -1))
            while moved(run[-1], step) in self.white:
                run.append(moved(run[-1], step))
            found.append(run)
        return found

    def blacken(self, cell: Cell, is_forced: bool) -> None:
        """Also blackens the cells that would be left in a run of one."""
        gone = [cell]
        self.white.discard(cell)
        for own in gone:
            for near in self.near(own):
                if near in self.white and min(len(run) for run in self.runs(near)) == 1:
                    self.white.remove(near)
                    gone.append(near)
        if not is_forced and (
            len(gone) > 2 or len(pieces(self.white)) > len(pieces([*self.white, *gone]))
        ):
            self.white.update(gone)

    def choose(self, cell: Cell, noise: float = 2) -> None:
        self.digit.pop(cell, None)
        runs = [[self.digit[it] for it in run if it in self.digit] for run in self.runs(cell)]

        def slack(digit: int) -> float:
            ends = (
                (
                    sum(run) + digit - sum(range(len(run) + 2)),
                    sum(range(9 - len(run), 10)) - sum(run) - digit,
                )
                for run in runs
            )
            return sum(float(min(pair)) ** 0.7 for pair in ends) + noise * self.random.random()

        if free := [digit for digit in range(1, 10) if all(digit not in run for run in runs)]:
            self.digit[cell] = min(free, key=slack)
        else:
            for run in self.runs(cell):
                for other in run:
                    self.digit.pop(other, None)

    def givens(self) -> str:
        def total(cell: Cell, side: int) -> str:
            first = moved(cell, (DOWN, ACROSS)[side])
            run = self.runs(first)[side] if first in self.white else []
            return str(sum(self.digit[it] for it in run) or "")

        clues = {cell: f"{total(cell, 0)}\\{total(cell, 1)}" for cell in self.on_board - self.white}
        return self.block({cell: "#" if clue == "\\" else clue for cell, clue in clues.items()})

    def shut_out(self, rival: Shown) -> None:
        other = by_cell(rival["grid"])
        for piece in pieces(cell for cell in self.white if other[cell] != self.digit.get(cell)):
            for cell in self.shuffled(self.white.intersection(piece))[: 1 + len(piece) // 4]:
                self.choose(cell, noise=5)
            # Some shapes have a second answer whatever their digits are.
            if self.random.random() < 0.1:
                self.blacken(self.random.choice(piece), is_forced=True)
        self.digit = {cell: digit for cell, digit in self.digit.items() if cell in self.white}
        self.fill()
