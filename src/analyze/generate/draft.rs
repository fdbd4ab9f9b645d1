//! One try at a puzzle whose clues are formulas of the unknowns: a random solution, all the clues that follow
//! from it, and as few as single it out. One solver answers every question, which makes this the fast way.

use super::doubt::SlotValues;
use super::givens::{ClueSite, StartingGiven};
use super::orbits::Orbits;
use super::recipe::{Luck, Recipe};
use super::sketch::{Sketch, any_solution, nearby_solution, wanderer};
use super::symmetry::Symmetry;
use super::thin::Thinner;
use crate::analyze::assume::cone;
use crate::analyze::posed::differs;
use crate::eval::{Eval, Valued};
use crate::model::{DomainView, Domains, Fact, Model, Var};
use crate::random::Random;
use crate::value::Value;
use std::sync::Arc;

/// Clues that stay or go together, as positions among the sites.
pub type ClueGroup = Vec<usize>;

pub struct Draft {
    pub starts: Vec<StartingGiven>,
    pub sites: Vec<ClueSite>,
    pub solution: SlotValues,
    /// The clues that stay whether or not they are needed.
    pub kept: ClueGroup,
    /// The others, in the order in which they were tried for removal.
    pub groups: Vec<ClueGroup>,
    pub needed: Vec<ClueGroup>,
    /// If the clues' formulas are proved to leave one solution: the rules that the proof had besides.
    pub proved_with: Option<Vec<usize>>,
}

/// Why a try gave no puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Miss {
    NoSolution,
    /// Even all the clues leave several solutions.
    Ambiguous,
    /// They still did after a long series of changes.
    Stuck,
    /// The clues that are needed do not have the symmetry.
    Lopsided,
    /// The rules do not make of the clues what `[generate]` means by them.
    Disagreement,
    Difficulty,
}

impl Draft {
    pub fn new(starts: Vec<StartingGiven>, sites: Vec<ClueSite>, solution: SlotValues) -> Self {
        let (kept, groups, needed) = Default::default();
        Draft { starts, sites, solution, kept, groups, needed, proved_with: None }
    }

    pub fn is_own(&self, site: usize) -> bool {
        self.starts[self.sites[site].given].has_own_clue(&self.sites[site])
    }

    /// Parts the clues that must stay from those that may go, and shuffles the latter within each given.
    pub fn sort_clues(&mut self, recipe: &Recipe, groups: Vec<ClueGroup>, random: &mut Random) {
        for mut group in groups {
            group.retain(|&at| self.sites[at].has_clue());
            if group.iter().any(|&at| self.is_own(at) || recipe.givens[self.sites[at].given].item.is_kept) {
                self.kept.extend(group);
            } else if !group.is_empty() {
                self.groups.push(group);
            }
        }
        random.shuffle(&mut self.groups);
        self.groups.sort_by_key(|group| self.sites[group[0]].given);
    }
}

/// The evaluator must have the givens as they start.
pub fn draft<'p>(
    eval: &mut Eval<'p>,
    recipe: &Recipe<'p>,
    mut sketch: Sketch,
    shared_model: Option<Arc<Model>>,
    starts: &[StartingGiven],
    symmetry: Symmetry,
    random: &mut Random,
) -> Valued<Result<Draft, Miss>> {
    let open_sites = recipe.sites(eval, &Luck::default())?;
    let orbits = Orbits::new(eval, &open_sites, symmetry, starts)?;
    let model = match shared_model {
        Some(model) => model,
        None => {
            sketch.wishes = wishes(eval, recipe, starts, symmetry)?;
            sketch.model(eval)?
        }
    };
    let Some(solver) = any_solution(&model, random, eval.budget)? else { return Ok(Err(Miss::NoSolution)) };
    let mut solution = solver.domains().clone();
    // Each round mends one spot where even all the clues leave a rival.
    for _ in 0..10 + open_sites.len() / 2 {
        eval.set_solution(&solution);
        let mut draft =
            Draft::new(starts.to_vec(), recipe.sites(eval, &Luck::default())?, SlotValues::of(eval));
        draft.sort_clues(recipe, orbits.groups(), random);
        let facts = open_sites
            .iter()
            .zip(&draft.sites)
            .map(|(open, site)| shows(eval, open, &site.clue))
            .collect::<Valued<Vec<_>>>()?;
        let mut rules = sketch.rules();
        rules.extend(draft.kept.iter().filter(|&&at| !draft.is_own(at)).map(|&at| facts[at]));
        let mut clues = vec![None; facts.len()];
        for &at in draft.groups.iter().flatten() {
            clues[at] = Some(facts[at]);
        }
        let mut thinner = Thinner::new(eval, &sketch.unknowns, &rules, &clues, &solution)?;
        if let Some(rival) = thinner.rival(eval.budget)? {
            if sketch.wishes.is_empty() {
                sketch.wishes = wishes(eval, recipe, starts, symmetry)?;
            }
            let Some(next) = mend(eval, &mut sketch, &solution, rival, &facts, random)? else { break };
            solution = next;
            continue;
        }
        draft.needed = thinner.needed(&draft.groups, &draft.sites, eval.budget)?;
        let mut rules: Vec<usize> = sketch.passes.iter().map(|pass| pass.rule).collect();
        rules.dedup();
        draft.proved_with = Some(rules);
        return Ok(Ok(draft));
    }
    Ok(Err(Miss::Ambiguous))
}

/// The fact that an open site has some clue.
pub fn shows(eval: &mut Eval, site: &ClueSite, clue: &Value) -> Valued<Fact> {
    let is_equal = eval.equal(&site.clue, clue)?;
    Ok(if matches!(clue, Value::None) {
        eval.circuit.or(!site.defined, is_equal)
    } else {
        eval.circuit.and(site.defined, is_equal)
    })
}

/// What `require` asks of the solution, and that all places of an orbit have a clue or none has.
pub fn wishes<'p>(
    eval: &mut Eval<'p>,
    recipe: &Recipe<'p>,
    starts: &[StartingGiven],
    symmetry: Symmetry,
) -> Valued<Vec<Fact>> {
    let mut facts = recipe.requirements(eval)?;
    if symmetry == Symmetry::None {
        return Ok(facts);
    }
    let sites = recipe.sites(eval, &Luck::default())?;
    for orbit in Orbits::new(eval, &sites, symmetry, starts)?.places() {
        let mut first = None;
        for place in orbit {
            let blanks =
                place.iter().map(|&at| shows(eval, &sites[at], &Value::None)).collect::<Valued<Vec<_>>>()?;
            let is_blank = eval.circuit.all(blanks);
            facts.push(eval.circuit.iff(*first.get_or_insert(is_blank), is_blank));
        }
    }
    Ok(facts)
}

/// A solution that is changed only around the spot where the clues cannot tell it from its rival.
/// Starting afresh would not do, since a large board nearly always has such a spot.
fn mend(
    eval: &mut Eval,
    sketch: &mut Sketch,
    solution: &Domains,
    rival: &Domains,
    clues: &[Fact],
    random: &mut Random,
) -> Valued<Option<Domains>> {
    let spot: Vec<Var> =
        sketch.unknowns.iter().copied().filter(|&var| rival.low(var) != solution.low(var)).collect();
    let is_near = |clue: &Fact| {
        let read = cone(&eval.circuit, *clue);
        spot.iter().any(|var| read.contains(var))
    };
    let near: Vec<Fact> = clues.iter().copied().filter(is_near).collect();
    let [is_not_first, is_not_second] = [solution, rival].map(|either| differs(eval, &spot, either));
    let is_neither = eval.circuit.and(is_not_first, is_not_second);
    let has_same_clues = eval.circuit.all(near);
    sketch.wishes.push(eval.circuit.or(is_neither, !has_same_clues));
    let mut solver = wanderer(&*sketch.model(eval)?, random);
    let kept = sketch.unknowns.iter().flat_map(|&var| solution.describe(var)).collect();
    Ok(nearby_solution(&mut solver, &[], kept, usize::MAX, eval.budget)?)
}
