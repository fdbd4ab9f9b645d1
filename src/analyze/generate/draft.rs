//! One try at a puzzle: a random solution, all the clues that follow from it, and as few as single it out.

use super::recipe::{ClueSite, Recipe, cannot};
use super::symmetry::{BoardSize, Symmetry};
use super::thin::Thinner;
use crate::analyze::assume::{FULL_SEARCH, ProofEffort, assume, cone};
use crate::analyze::posed::differs;
use crate::compile::{Lowering, compile};
use crate::engine::{SearchStatus, Solver, SolverConfig};
use crate::eval::{Eval, Valued};
use crate::model::{DomainView, Domains, Fact, Var};
use crate::random::Random;
use crate::solve::find::model;
use crate::solve::stop_on_errors;
use crate::value::Value;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// The work for the first search for a solution. A random search has a long tail, so it starts again, with more.
const FIRST_EFFORT: u64 = 300_000;

/// Clues that stay or go together, as positions among the sites.
pub type ClueGroup = Vec<usize>;

pub struct Draft {
    pub sites: Vec<ClueSite>,
    /// In the order in which they were tried for removal.
    pub groups: Vec<ClueGroup>,
    pub needed: Vec<ClueGroup>,
}

/// Why a try gave no puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Miss {
    NoSolution,
    /// Even all the clues leave several solutions.
    Ambiguous,
    /// The rules do not make of the clues what `[generate]` means by them.
    Disagreement,
    Difficulty,
}

struct Drafter<'a, 'p> {
    eval: &'a mut Eval<'p>,
    random: &'a mut Random,
    unknowns: Vec<Var>,
    /// The rules, and what else is asked of the solution.
    demands: Vec<Fact>,
}

/// The evaluator must have the givens as they start, without any clue.
pub fn draft<'p>(
    eval: &mut Eval<'p>,
    recipe: &Recipe<'p>,
    symmetry: Symmetry,
    board: Option<BoardSize>,
    random: &mut Random,
) -> Valued<Result<Draft, Miss>> {
    let compiled = compile(eval, false)?;
    stop_on_errors(eval)?;
    if compiled.empty_slot.is_some() {
        return Ok(Err(Miss::NoSolution));
    }
    let rules = compiled.demands();
    let open_sites = recipe.sites(eval)?;
    let (mut groups, evenness) = orbits(eval, &open_sites, symmetry, board)?;
    let demands = [&rules[..], &recipe.requirements(eval)?, &evenness].concat();
    let mut drafter = Drafter { eval, random, unknowns: compiled.unknowns, demands };
    let Some(mut solution) = drafter.any_solution()? else { return Ok(Err(Miss::NoSolution)) };
    // Each round mends one spot where even all the clues leave a rival.
    for _ in 0..10 + open_sites.len() / 2 {
        let eval = &mut *drafter.eval;
        eval.set_solution(&solution);
        let sites = recipe.sites(eval)?;
        let facts = open_sites
            .iter()
            .zip(&sites)
            .map(|(open, site)| shows(eval, open, &site.clue))
            .collect::<Valued<Vec<_>>>()?;
        let has_clue = |at: &usize| !matches!(sites[*at].clue, Value::None);
        let clues: Vec<Option<Fact>> =
            (0..sites.len()).map(|at| has_clue(&at).then_some(facts[at])).collect();
        let mut thinner = Thinner::new(eval, &drafter.unknowns, &rules, &clues, &solution)?;
        if let Some(rival) = thinner.rival(eval.budget)? {
            let Some(next) = drafter.mend(&solution, rival, &facts)? else { break };
            solution = next;
            continue;
        }
        for group in &mut groups {
            group.retain(has_clue);
        }
        groups.retain(|group| !group.is_empty());
        drafter.random.shuffle(&mut groups);
        groups.sort_by_key(|group| sites[group[0]].given);
        let needed = thinner.needed(&groups, &sites, eval.budget)?;
        return Ok(Ok(Draft { sites, groups, needed }));
    }
    Ok(Err(Miss::Ambiguous))
}

/// The fact that an open site has some clue.
fn shows(eval: &mut Eval, site: &ClueSite, clue: &Value) -> Valued<Fact> {
    let is_equal = eval.equal(&site.clue, clue)?;
    Ok(if matches!(clue, Value::None) {
        eval.circuit.or(!site.defined, is_equal)
    } else {
        eval.circuit.and(site.defined, is_equal)
    })
}

/// The sites that the symmetry ties together, and the facts that all places of such a group have a clue or none has.
fn orbits(
    eval: &mut Eval,
    sites: &[ClueSite],
    symmetry: Symmetry,
    board: Option<BoardSize>,
) -> Valued<(Vec<ClueGroup>, Vec<Fact>)> {
    // A random start may have no place for a clue at all, which is symmetric enough.
    if symmetry == Symmetry::None || sites.is_empty() {
        return Ok(((0..sites.len()).map(|at| vec![at]).collect(), Vec::new()));
    }
    let refuse = |why: &str, help: &str| cannot(eval.program.loaded.fallback(), why).help(help);
    let board = board.filter(|_| sites.iter().any(|site| !site.cells.is_empty())).ok_or_else(|| {
        refuse(
            "these clues have no places on a board, so they can have no symmetry",
            "in [generate], start one given as a grid, and let `for` or `at` give cells",
        )
    })?;
    if symmetry.needs_square() && board.height != board.width {
        return Err(refuse("this symmetry needs a square board", "choose half-turn, mirror or flip").into());
    }
    let mut groups = Vec::new();
    // For each orbit, and each place in it, the sites that stand there.
    let mut places = IndexMap::<_, IndexMap<_, ClueGroup, FxBuildHasher>, FxBuildHasher>::default();
    for (at, site) in sites.iter().enumerate() {
        if site.cells.is_empty() {
            groups.push(vec![at]);
        } else {
            let [orbit, place] = [symmetry, Symmetry::None].map(|it| it.representative(&site.cells, board));
            places.entry(orbit).or_default().entry(place).or_default().push(at);
        }
    }
    let mut evenness = Vec::new();
    for orbit in places.into_values() {
        let mut first = None;
        for place in orbit.values() {
            let blanks =
                place.iter().map(|&at| shows(eval, &sites[at], &Value::None)).collect::<Valued<Vec<_>>>()?;
            let is_blank = eval.circuit.all(blanks);
            evenness.push(eval.circuit.iff(*first.get_or_insert(is_blank), is_blank));
        }
        groups.push(orbit.into_values().flatten().collect());
    }
    Ok((groups, evenness))
}

impl Drafter<'_, '_> {
    /// Makes solvers that try values at random, each with a seed of its own.
    fn random_solvers(&mut self) -> Valued<impl FnMut() -> Solver + use<>> {
        let model = model(
            self.eval,
            &Lowering { unknowns: &self.unknowns, demands: &self.demands, ..Lowering::default() },
        )?;
        let mut seeds = Random::new(self.random.word());
        Ok(move || {
            Solver::new(
                &model,
                SolverConfig { learn: true, wander: true, seed: seeds.word() | 2, ..SolverConfig::default() },
            )
        })
    }

    fn any_solution(&mut self) -> Valued<Option<Domains>> {
        let mut new_solver = self.random_solvers()?;
        let mut effort = FIRST_EFFORT;
        loop {
            let mut solver = new_solver();
            match assume(&mut solver, &[], ProofEffort::Search(effort), self.eval.budget)? {
                SearchStatus::Paused => effort = effort.saturating_add(effort / 2),
                status => return Ok((status == SearchStatus::Solution).then(|| solver.domains().clone())),
            }
        }
    }

    /// A solution that is changed only around the spot where the clues cannot tell it from its rival.
    /// Starting afresh would not do, since a large board nearly always has such a spot.
    fn mend(&mut self, solution: &Domains, rival: &Domains, clues: &[Fact]) -> Valued<Option<Domains>> {
        let spot: Vec<Var> =
            self.unknowns.iter().copied().filter(|&var| rival.low(var) != solution.low(var)).collect();
        let is_near = |clue: &Fact| {
            let read = cone(&self.eval.circuit, *clue);
            spot.iter().any(|var| read.contains(var))
        };
        let near: Vec<Fact> = clues.iter().copied().filter(is_near).collect();
        let [is_not_first, is_not_second] = [solution, rival].map(|either| differs(self.eval, &spot, either));
        let circuit = &mut self.eval.circuit;
        let is_neither = circuit.and(is_not_first, is_not_second);
        let has_same_clues = circuit.all(near);
        self.demands.push(circuit.or(is_neither, !has_same_clues));
        let mut solver = self.random_solvers()?();
        let mut kept: Vec<Fact> = self.unknowns.iter().flat_map(|&var| solution.describe(var)).collect();
        while assume(&mut solver, &kept, FULL_SEARCH, self.eval.budget)? == SearchStatus::Exhausted {
            let (blamed, before): (FxHashSet<Var>, _) =
                (solver.core().into_iter().map(Fact::var).collect(), kept.len());
            kept.retain(|fact| !blamed.contains(&fact.var()));
            if kept.len() == before {
                return Ok(None);
            }
        }
        Ok(Some(solver.domains().clone()))
    }
}
