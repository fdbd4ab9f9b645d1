//! Finds the spare ones among clues that can be switched off in one solver.

use super::clues::Clue;
use super::nearby::Nearby;
use crate::analyze::assume::Switches;
use crate::analyze::rivals::RivalFinder;
use crate::compile::{Compiled, Lowering};
use crate::eval::{Eval, Valued};
use crate::limits::{Budget, Halt};
use crate::model::{Domains, Fact};

/// A question about all clues costs work for each of them. Beyond this many, it pays to look nearby first.
const FEW_CLUES: usize = 50;

pub struct SwitchedClues {
    /// For each switch, the position of its clue.
    clues: Vec<usize>,
    switches: Switches,
    rivals: RivalFinder,
    nearby: Option<Nearby>,
    /// The clues that are still in the puzzle. They leave no rival.
    is_on: Vec<bool>,
    /// The clues without which there is a rival, even if all others that are on stay.
    is_needed: Vec<bool>,
}

impl SwitchedClues {
    pub fn new(eval: &mut Eval, compiled: &Compiled, all: &[Clue], solution: &Domains) -> Valued<Self> {
        let clues: Vec<usize> = (0..all.len()).filter(|&at| all[at].is_switchable).collect();
        let mut fixed: Vec<Option<Fact>> = compiled.passes.iter().map(|pass| Some(pass.fact)).collect();
        let mut facts = Vec::new();
        for &clue in &clues {
            facts.push(eval.circuit.all(all[clue].passes.iter().filter_map(|&pass| fixed[pass].take())));
        }
        let demands: Vec<Fact> = fixed.into_iter().flatten().collect();
        let switches = Switches::new(eval, facts);
        let lowering = Lowering {
            unknowns: &compiled.unknowns,
            demands: &demands,
            switched: &switches.pairs,
            ..Lowering::default()
        };
        let rivals = RivalFinder::new(eval, &lowering, solution)?;
        let nearby = (clues.len() > FEW_CLUES).then(|| Nearby::new(eval, &lowering, solution)).transpose()?;
        let count = clues.len();
        Ok(SwitchedClues {
            clues,
            switches,
            rivals,
            nearby,
            is_on: vec![true; count],
            is_needed: vec![false; count],
        })
    }

    pub fn is_unique(&mut self, budget: &Budget) -> Result<bool, Halt> {
        let cube = self.cube(None);
        Ok(self.rivals.find(&cube, budget)?.is_none())
    }

    /// The positions of the clues that can each go if all the others stay. The puzzle must be unique.
    pub fn spare_singly(&mut self, budget: &Budget) -> Result<Vec<usize>, Halt> {
        let mut is_spare = vec![false; self.clues.len()];
        for at in 0..self.clues.len() {
            if is_spare[at] {
                continue;
            }
            match self.judge(at, budget)? {
                Need::Needed => {}
                Need::Implied => is_spare[at] = true,
                Need::Unused(core) => {
                    for (other, is_spare) in is_spare.iter_mut().enumerate() {
                        *is_spare |= core.binary_search(&other).is_err();
                    }
                }
            }
        }
        Ok((0..self.clues.len()).filter(|&at| is_spare[at]).map(|at| self.clues[at]).collect())
    }

    /// Drops each of the `spare` clues in turn if it can still go, and gives those that went.
    pub fn spare_together(&mut self, spare: &[usize], budget: &Budget) -> Result<Vec<usize>, Halt> {
        debug_assert!(spare.is_sorted());
        let mut dropped = Vec::new();
        // Clues that are all on, and leave no rival by themselves.
        let mut enough: Option<Vec<usize>> = None;
        for at in 0..self.clues.len() {
            if spare.binary_search(&self.clues[at]).is_err() {
                continue;
            }
            if enough.as_ref().is_none_or(|core| core.binary_search(&at).is_ok()) {
                enough = match self.judge(at, budget)? {
                    Need::Needed => continue,
                    Need::Implied => None,
                    Need::Unused(core) => Some(core),
                };
            }
            self.is_on[at] = false;
            dropped.push(self.clues[at]);
        }
        Ok(dropped)
    }

    fn cube(&self, without: Option<usize>) -> Vec<Fact> {
        let setting = |at: usize| {
            if self.is_on[at] && Some(at) != without { self.switches.on(at) } else { !self.switches.on(at) }
        };
        (0..self.clues.len()).map(setting).collect()
    }

    /// Whether the other clues that are on leave no rival.
    fn judge(&mut self, at: usize, budget: &Budget) -> Result<Need, Halt> {
        debug_assert!(self.is_on[at]);
        if let Some(nearby) = self.nearby.as_mut().filter(|_| !self.is_needed[at]) {
            if nearby.is_implied(at, &self.is_on, budget)? {
                return Ok(Need::Implied);
            }
            nearby.rotate(at, None, &self.is_on, &mut self.is_needed, budget)?;
            self.is_needed[at] = self.is_needed[at] || nearby.has_rival(at, &self.is_on, budget)?;
        }
        if self.is_needed[at] {
            return Ok(Need::Needed);
        }
        let cube = self.cube(Some(at));
        let Some(rival) = self.rivals.find(&cube, budget)? else {
            return Ok(Need::Unused(self.switches.among(&self.rivals.core())));
        };
        self.is_needed[at] = true;
        if let Some(nearby) = &mut self.nearby {
            nearby.rotate(at, Some(rival), &self.is_on, &mut self.is_needed, budget)?;
        }
        Ok(Need::Needed)
    }
}

enum Need {
    Needed,
    /// It follows from other clues.
    Implied,
    /// These other clues, in rising order, leave no rival.
    Unused(Vec<usize>),
}
