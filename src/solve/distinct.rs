//! Counts solutions up to the turns and mirrors of the board.
//!
//! A turn or a mirror is one that the clues respect when it takes every solution to a solution.

use crate::diagnostic::{Code, Fault, Faulty, Span};
use crate::eval::{Eval, Valued};
use crate::file::{In, SolveKey};
use crate::lang::Expr;
use crate::value::{Lattice, RowColumn, Value};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A solution, as a number for each cell's value.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct NumberedBoard {
    /// Its cells, by their position in `BoardLayouts`.
    layout: usize,
    symbols: Box<[u32]>,
}

/// How the cells of one layout come to lie in another.
struct LayoutImage {
    layout: usize,
    /// For each of the new cells, the position of the old one.
    sources: Vec<u32>,
}

impl LayoutImage {
    fn of(&self, symbols: &[u32]) -> NumberedBoard {
        NumberedBoard {
            layout: self.layout,
            symbols: self.sources.iter().map(|&at| symbols[at as usize]).collect(),
        }
    }
}

/// The sets of cells that boards have had, each sorted and slid to the origin. It is closed under all motions.
struct BoardLayouts {
    lattice: Lattice,
    cells: IndexSet<Vec<RowColumn>, FxBuildHasher>,
    /// For each layout and each motion.
    images: Vec<Vec<LayoutImage>>,
}

impl BoardLayouts {
    fn image(&mut self, mut cells: Vec<RowColumn>) -> LayoutImage {
        self.lattice.slide_to_origin(&mut cells);
        let mut sources: Vec<u32> = (0..cells.len() as u32).collect();
        sources.sort_unstable_by_key(|&at| cells[at as usize]);
        cells.sort_unstable();
        let (layout, _is_new) = self.cells.insert_full(cells);
        LayoutImage { layout, sources }
    }

    fn add(&mut self, cells: Vec<RowColumn>) -> LayoutImage {
        let (added, lattice) = (self.image(cells), self.lattice);
        while let Some(cells) = self.cells.get_index(self.images.len()).cloned() {
            let moved = |motion| self.image(cells.iter().map(|&cell| lattice.moved(cell, motion)).collect());
            let images = (0..2 * lattice.turns()).map(moved).collect();
            self.images.push(images);
        }
        added
    }

    fn moved(&self, board: &NumberedBoard, motion: usize) -> NumberedBoard {
        self.images[board.layout][motion].of(&board.symbols)
    }
}

pub struct Classes<'p> {
    entry: In<'p, Expr>,
    symbols: FxHashMap<Value, u32>,
    layouts: BoardLayouts,
    boards: FxHashSet<NumberedBoard>,
    /// Motions of the lattice.
    respected: Vec<usize>,
    has_warned: bool,
}

impl<'p> Classes<'p> {
    pub fn new(eval: &Eval<'p>) -> Valued<Self> {
        let entry = eval.program.setting(SolveKey::Distinct).filter(|_| !eval.program.is_plan).ok_or_else(|| {
            Fault::new(Code::BadOption, Span::NONE, "--distinct needs to know what turning this puzzle's board means")
                .help("in a puzzle with [find], add `distinct = \"...\"` under [solve]: a grid that shows the whole solution")
        })?;
        let lattice = eval.program.loaded.lattice();
        Ok(Classes {
            entry,
            layouts: BoardLayouts { lattice, cells: IndexSet::default(), images: Vec::new() },
            symbols: FxHashMap::default(),
            boards: FxHashSet::default(),
            respected: (0..2 * lattice.turns()).collect(),
            has_warned: false,
        })
    }

    fn board(&mut self, eval: &mut Eval<'p>) -> Valued<NumberedBoard> {
        let value = eval.known_entry(self.entry)?;
        let grid = eval.values_by_cell(&value).map_err(|stop| stop.at(self.entry.item.span))?;
        value.check_weight()?;
        let symbol = |value| {
            let next = self.symbols.len() as u32;
            *self.symbols.entry(value).or_insert(next)
        };
        let symbols: Vec<u32> = grid.iter().map(symbol).collect();
        let cell = |key: Value| {
            let cell =
                key.as_cell().filter(|&(row, column)| i32::try_from(row).and(i32::try_from(column)).is_ok());
            cell.ok_or_else(|| key.is_not("a cell as each key").at(self.entry.item.span))
        };
        let cells = grid.key_list().iter().map(cell).collect::<Faulty<_>>()?;
        Ok(self.layouts.add(cells).of(&symbols))
    }

    pub fn add(&mut self, eval: &mut Eval<'p>) -> Valued<()> {
        let board = self.board(eval)?;
        if !self.boards.insert(board) && !std::mem::replace(&mut self.has_warned, true) {
            let message = "different solutions have the same `distinct` grid, so they are counted as one";
            let fault = Fault::new(Code::BadValue, self.entry.item.span, message);
            eval.faults.push(
                fault.help("under [solve], let `distinct` be a grid that shows every unknown").warning(),
            );
        }
        Ok(())
    }

    /// After all solutions have been added.
    pub fn settle(&mut self) {
        self.respected.retain(|&how| {
            self.boards.iter().all(|board| self.boards.contains(&self.layouts.moved(board, how)))
        });
    }

    pub fn symmetries(&self) -> usize {
        self.respected.len()
    }

    pub fn count(&self) -> usize {
        self.boards
            .iter()
            .filter(|&board| self.respected.iter().all(|&how| *board <= self.layouts.moved(board, how)))
            .count()
    }

    pub fn is_first_of_its_class(&mut self, eval: &mut Eval<'p>) -> Valued<bool> {
        let board = self.board(eval)?;
        let is_first = self.boards.contains(&board);
        for &how in &self.respected {
            self.boards.remove(&self.layouts.moved(&board, how));
        }
        Ok(is_first)
    }
}
