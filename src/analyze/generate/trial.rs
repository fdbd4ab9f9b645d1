//! One try at a puzzle whose clues are no formula of the unknowns: cages, regions, random choices, and clues
//! whose absence says something. Each candidate is written out and solved by its real rules.
//!
//! It climbs: a change near a spot that is in doubt is kept unless it leaves more in doubt than before.

use super::doubt::{Doubt, Examined, OpenSpot, SlotName, SlotValues, examine, shown_slots};
use super::draft::{ClueGroup, Draft, Miss};
use super::givens::{ClueSite, StartingGiven, cells_of, written};
use super::orbits::Orbits;
use super::recipe::{Luck, Recipe};
use super::sketch::{Sketch, any_solution, nearby_solution};
use super::symmetry::{BoardCell, Symmetry};
use super::{Generator, division, has_error, ready};
use crate::analyze::assume::{FULL_SEARCH, ProofEffort};
use crate::analyze::rivals::drop_spare;
use crate::diagnostic::Code;
use crate::engine::Solver;
use crate::eval::{Eval, Stop};
use crate::model::{DomainView, Domains, Fact};
use crate::random::Random;
use crate::solve::Verdict;

/// The work for one question about a candidate. One that takes more is no pleasure to solve either.
const EFFORT: ProofEffort = ProofEffort::Search(3_000_000);
/// A climb is given up after so many changes that did not help, and one more for each unknown.
const PATIENCE: usize = 60;
/// How many passes of lifted rules may turn out to hold after all.
const MOST_INSISTED: usize = 300;

/// Why a trial ended early.
pub enum TrialStop {
    InSketch(Stop),
    /// The verdict on a candidate.
    InCandidate(Box<Verdict>),
}

impl<T: Into<Stop>> From<T> for TrialStop {
    fn from(stop: T) -> Self {
        TrialStop::InSketch(stop.into())
    }
}

type Tried<T> = Result<T, TrialStop>;

#[derive(Clone)]
struct TrialPuzzle {
    starts: Vec<StartingGiven>,
    luck: Luck,
    /// In the sketch's variables.
    solution: Domains,
    values: SlotValues,
    sites: Vec<ClueSite>,
}

#[derive(Clone, Copy)]
enum TrialChange {
    /// Moves a border between the regions of this given.
    ShiftBorder(usize),
    /// Draws some cages of this given afresh.
    Redivide(usize),
    /// Lets `random` choose again for one clue.
    RollAgain,
    VarySolution,
}

/// The evaluator has the givens as they start, without any clue.
pub struct Climber<'a, 'p> {
    pub generator: &'a Generator<'a>,
    pub eval: &'a mut Eval<'p>,
    pub recipe: &'a Recipe<'p>,
    pub random: &'a mut Random,
}

fn distance(cells: &[BoardCell], (row, column): BoardCell) -> u64 {
    let steps = cells.iter().map(|&(r, c)| r.abs_diff(row).saturating_add(c.abs_diff(column)));
    steps.min().unwrap_or(0)
}

impl Climber<'_, '_> {
    pub fn draft(&mut self, mut sketch: Sketch, starts: &[StartingGiven]) -> Tried<Result<Draft, Miss>> {
        sketch.wishes = self.recipe.requirements(self.eval)?;
        for _ in 0..MOST_INSISTED {
            let model = sketch.model(self.eval)?;
            let Some(mut solver) = any_solution(&model, self.random, self.eval.budget)? else {
                return Ok(Err(Miss::NoSolution));
            };
            let solution = solver.domains().clone();
            self.eval.set_solution(&solution);
            let luck = self.recipe.luck(self.eval, self.random)?;
            let (values, sites) = (SlotValues::of(self.eval), self.recipe.sites(self.eval, &luck)?);
            let first = TrialPuzzle { starts: starts.to_vec(), luck, solution, values, sites };
            match self.generator.examine(&first, first.sites.iter(), u32::MAX, EFFORT)? {
                Examined::Fits(doubt) => {
                    let top = self.climb(first, doubt, &mut solver)?;
                    return top.map_or(Ok(Err(Miss::Stuck)), |puzzle| self.thin(puzzle));
                }
                Examined::Unfit(Some(broken)) if sketch.insist_on(&broken) => {}
                Examined::Unfit(_) | Examined::TooDoubtful => break,
            }
        }
        Ok(Err(Miss::Disagreement))
    }

    fn changes(&self, puzzle: &TrialPuzzle) -> Vec<TrialChange> {
        let givens = 0..self.recipe.givens.len();
        if !self.recipe.has_clues() {
            return givens
                .filter(|&at| !puzzle.starts[at].regions.is_empty())
                .map(TrialChange::ShiftBorder)
                .collect();
        }
        let has_cages = |at: &usize| puzzle.luck.cages.get(at).is_some_and(|cages| !cages.is_empty());
        let mut changes: Vec<TrialChange> = givens.filter(has_cages).map(TrialChange::Redivide).collect();
        // Cages were drawn to fit the solution, so it has to stay.
        if changes.is_empty() {
            changes.push(TrialChange::VarySolution);
        }
        if self.recipe.rolls_clues(self.eval) && !puzzle.sites.is_empty() {
            changes.push(TrialChange::RollAgain);
        }
        changes
    }

    /// Changes the puzzle until nothing is in doubt, or gives up.
    fn climb(
        &mut self,
        mut puzzle: TrialPuzzle,
        mut doubt: Doubt,
        solver: &mut Solver,
    ) -> Tried<Option<TrialPuzzle>> {
        let changes = self.changes(&puzzle);
        let patience = PATIENCE + self.eval.variables.slots.len();
        let mut in_vain = 0;
        while doubt.amount > 0 {
            self.eval.budget.poll()?;
            in_vain += 1;
            if in_vain > patience || changes.is_empty() {
                return Ok(None);
            }
            let change = changes[self.random.below(changes.len())];
            let Some(next) = self.changed(&puzzle, change, &doubt.spots, solver)? else { continue };
            if let Examined::Fits(left) =
                self.generator.examine(&next, next.sites.iter(), doubt.amount, EFFORT)?
            {
                if left.amount < doubt.amount {
                    in_vain = 0;
                }
                puzzle = next;
                doubt = left;
            }
        }
        Ok(Some(puzzle))
    }

    /// `None` if the change could not be made there.
    fn changed(
        &mut self,
        puzzle: &TrialPuzzle,
        change: TrialChange,
        spots: &[OpenSpot],
        solver: &mut Solver,
    ) -> Tried<Option<TrialPuzzle>> {
        let mut next = puzzle.clone();
        let spot = &spots[self.random.below(spots.len())];
        let cell = self.cell_of(spot, puzzle);
        self.eval.set_solution(&puzzle.solution);
        let is_made = match change {
            TrialChange::ShiftBorder(given) => {
                self.shift_border(&mut next.starts[given], given, spots, cell)?
            }
            TrialChange::Redivide(given) => {
                let cages = next.luck.cages.entry(given).or_default();
                self.recipe
                    .with_divider(self.eval, given, self.random, |divider| divider.redivide(cages, cell))?
            }
            TrialChange::RollAgain => {
                let mut sites: Vec<&ClueSite> = puzzle.sites.iter().collect();
                self.random.shuffle(&mut sites);
                sites.sort_by_cached_key(|site| distance(&cells_of(&site.key), cell));
                // Mostly one of the nearest, but a clue may also see far.
                let reach = if self.random.below(4) == 0 { sites.len() } else { sites.len().min(3) };
                sites
                    .get(self.random.below(reach))
                    .map(|site| next.luck.roll_again(site, self.random))
                    .is_some()
            }
            TrialChange::VarySolution => {
                let varied = self.varied(&puzzle.solution, &spot.name, cell, solver)?;
                varied.map(|solution| next.solution = solution).is_some()
            }
        };
        if !is_made {
            return Ok(None);
        }
        self.eval.set_solution(&next.solution);
        next.values = SlotValues::of(self.eval);
        next.sites = self.recipe.sites(self.eval, &next.luck)?;
        Ok(Some(next))
    }

    /// Where a spot lies. An unknown that is not keyed by cells may matter anywhere.
    fn cell_of(&mut self, spot: &OpenSpot, puzzle: &TrialPuzzle) -> BoardCell {
        let mut cells = spot.name.cells();
        if cells.is_empty() {
            cells.extend(puzzle.sites.iter().flat_map(|site| &site.cells));
            cells.extend(puzzle.starts.iter().flat_map(|start| start.regions.concat()));
        }
        cells.get(self.random.below(cells.len())).copied().unwrap_or_default()
    }

    /// A cell that is empty in the solution can most often change regions without harm to that, while it
    /// spoils each rival that has something there.
    fn shift_border(
        &mut self,
        start: &mut StartingGiven,
        given: usize,
        spots: &[OpenSpot],
        anywhere: BoardCell,
    ) -> Tried<bool> {
        let plan = self.recipe.region_plan(self.eval, given)?;
        let mut cells: Vec<BoardCell> =
            spots.iter().filter(|spot| spot.is_empty).flat_map(|spot| spot.name.cells()).collect();
        if cells.is_empty() || self.random.below(4) == 0 {
            cells = [&division::beside(anywhere)[..], &[anywhere]].concat();
        }
        self.random.shuffle(&mut cells);
        let mut regions = start.regions.clone();
        if !cells.into_iter().any(|cell| plan.shift(&mut regions, cell, self.random)) {
            return Ok(false);
        }
        regions.sort_unstable();
        start.label(regions)?;
        Ok(true)
    }

    /// A solution that differs at one unknown, and otherwise as near to it and as little as it easily can.
    fn varied(
        &mut self,
        solution: &Domains,
        name: &SlotName,
        cell: BoardCell,
        solver: &mut Solver,
    ) -> Tried<Option<Domains>> {
        let eval = &*self.eval;
        let mut shown = shown_slots(eval)?;
        self.random.shuffle(&mut shown);
        shown.sort_by_cached_key(|it| {
            let own = SlotName::of(eval, it.slot);
            (own == *name, std::cmp::Reverse(distance(&own.cells(), cell)))
        });
        // Now and then it is a neighbour of the spot that has to change.
        let back = if self.random.below(3) == 0 { self.random.below(shown.len().min(9)) } else { 0 };
        let Some(at) = shown.len().checked_sub(1 + back) else { return Ok(None) };
        let var = shown.remove(at).var;
        let same: Vec<Fact> = solution.describe(var).collect();
        let differs = !same[self.random.below(same.len())];
        let kept = shown.iter().flat_map(|it| solution.describe(it.var)).collect();
        Ok(nearby_solution(solver, &[differs], kept, 2, eval.budget)?)
    }

    /// Takes away the clues that may go and are not needed.
    fn thin(&mut self, puzzle: TrialPuzzle) -> Tried<Result<Draft, Miss>> {
        let (symmetry, sites) = (self.generator.symmetry, &puzzle.sites);
        let orbits = Orbits::new(self.eval, sites, symmetry, &puzzle.starts)?;
        let mut draft = Draft::new(puzzle.starts.clone(), sites.clone(), puzzle.values.clone());
        draft.sort_clues(self.recipe, orbits.groups(), self.random);
        let generator = self.generator;
        let is_unique = |groups: &[ClueGroup]| -> Tried<bool> {
            let clues = draft.kept.iter().chain(groups.iter().flatten()).map(|&at| &sites[at]);
            Ok(matches!(generator.examine(&puzzle, clues, 0, FULL_SEARCH)?, Examined::Fits(_)))
        };
        let mut groups = draft.groups.clone();
        if symmetry != Symmetry::None {
            groups.retain(|group| orbits.is_whole(group));
            if !orbits.is_whole(&draft.kept) || !is_unique(&groups)? {
                return Ok(Err(Miss::Lopsided));
            }
        }
        let mut needed = groups.clone();
        drop_spare(&mut needed, |kept, _| is_unique(kept))?;
        Ok(Ok(Draft { groups, needed, ..draft }))
    }
}

impl Generator<'_> {
    fn examine<'a>(
        &self,
        puzzle: &TrialPuzzle,
        clues: impl Iterator<Item = &'a ClueSite> + Clone,
        most: u32,
        effort: ProofEffort,
    ) -> Tried<Examined> {
        let examined = self.stage(&written(&puzzle.starts, clues)?, |eval| {
            ready(eval)?;
            examine(eval, &puzzle.values, most, effort)
        });
        match examined {
            // A kind's checks may refuse what a change has led to. At the outset, the user should hear of it.
            Err(verdict) if has_error(&verdict, Code::FailedCheck) && most != u32::MAX => {
                Ok(Examined::Unfit(None))
            }
            examined => examined.map_err(TrialStop::InCandidate),
        }
    }
}
