//! Counts solutions up to the turns and mirrors of the board.
//!
//! A turn or a mirror is one that the clues respect when it takes every solution to a solution.

use crate::diagnostic::{Code, Fault, Span};
use crate::eval::{Eval, Valued};
use crate::file::{In, SolveKey};
use crate::lang::Expr;
use crate::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

/// A board, as its width and a number for each cell's value.
type Board = (usize, Box<[u32]>);

pub struct Classes<'p> {
    entry: In<'p, Expr>,
    symbols: FxHashMap<Value, u32>,
    boards: FxHashSet<Board>,
    /// Bit 0 mirrors the rows, bit 1 the columns, and bit 2 swaps the two.
    respected: Vec<u8>,
    has_warned: bool,
}

fn transformed((width, cells): &Board, how: u8) -> Board {
    let height = cells.len() / width.max(&1);
    let new_width = if how & 4 == 0 { *width } else { height };
    let cell = |at: usize| {
        let (row, column) =
            if how & 4 == 0 { (at / new_width, at % new_width) } else { (at % new_width, at / new_width) };
        cells[if how & 1 == 0 { row } else { height - 1 - row } * width
            + if how & 2 == 0 { column } else { width - 1 - column }]
    };
    (new_width, (0..cells.len()).map(cell).collect())
}

impl<'p> Classes<'p> {
    pub fn new(eval: &Eval<'p>) -> Valued<Self> {
        let entry = eval.program.setting(SolveKey::Distinct).filter(|_| !eval.program.is_plan).ok_or_else(|| {
            Fault::new(Code::BadOption, Span::NONE, "--distinct needs to know what turning this puzzle's board means")
                .help("in a puzzle with [find], add `distinct = \"...\"` under [solve]: a grid that shows the whole solution")
        })?;
        Ok(Classes {
            entry,
            symbols: FxHashMap::default(),
            boards: FxHashSet::default(),
            respected: (0..8).collect(),
            has_warned: false,
        })
    }

    fn board(&mut self, eval: &mut Eval<'p>) -> Valued<Board> {
        let value = eval.known_entry(self.entry)?;
        let (grid, _, width) = eval.as_grid(&value).map_err(|stop| stop.at(self.entry.item.span))?;
        value.check_weight()?;
        let symbol = |value| {
            let next = self.symbols.len() as u32;
            *self.symbols.entry(value).or_insert(next)
        };
        Ok((width, grid.iter().map(symbol).collect()))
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
        self.respected
            .retain(|&how| self.boards.iter().all(|board| self.boards.contains(&transformed(board, how))));
    }

    pub fn symmetries(&self) -> usize {
        self.respected.len()
    }

    pub fn count(&self) -> usize {
        self.boards
            .iter()
            .filter(|&board| self.respected.iter().all(|&how| *board <= transformed(board, how)))
            .count()
    }

    pub fn is_first_of_its_class(&mut self, eval: &mut Eval<'p>) -> Valued<bool> {
        let board = self.board(eval)?;
        let is_first = self.boards.contains(&board);
        for &how in &self.respected {
            self.boards.remove(&transformed(&board, how));
        }
        Ok(is_first)
    }
}
