//! Finds out, once for a run, what the rules make of the clues, and so which way of generating will do.

use super::doubt::SlotValues;
use super::draft::wishes;
use super::givens::{Givens, StartingGiven, size_of_grid, written};
use super::recipe::{Luck, Recipe};
use super::setup::Setup;
use super::sketch::{Sketch, any_solution};
use super::symmetry::Symmetry;
use super::{Generator, Staged, cannot, only_solution, ready};
use crate::compile::{Extent, GivenReads, compile};
use crate::eval::{Eval, Valued};
use crate::model::{Fact, Model};
use crate::random::Random;
use std::sync::Arc;

/// The most steps for writing all clues as formulas. A text that is built case by case can take very many.
const FORMULA_STEPS: u64 = 5_000_000;
/// A random start may be one that the kind refuses.
const PROBES: u64 = 8;

#[derive(Clone, Default)]
pub struct KindSurvey {
    pub setup: Setup,
    pub starts_at_random: bool,
    /// The rules that say what a missing clue means, and so are lifted by clues.
    pub lifted_rules: Vec<usize>,
    /// Whether each clue can be written as a formula of the unknowns, and only adds to the rules.
    pub has_formulas: bool,
    /// The model that solutions are drawn from, if clues are formulas and every try starts alike.
    pub shared_model: Option<Arc<Model>>,
}

/// Tells the parts of a puzzle that cannot see which clues it has.
pub struct Blindness {
    /// For each given, how much of it is the same whatever the clues are.
    common: Vec<Extent>,
}

impl Blindness {
    pub fn new(eval: &Eval, recipe: &Recipe, starts: &[StartingGiven]) -> Self {
        let mut common = vec![Extent::Whole; eval.program.data.len()];
        for (start, _) in starts.iter().zip(&recipe.givens).filter(|(_, given)| given.item.clue.is_some()) {
            let has_keys = start.has_places && start.blank.as_array().is_some_and(|array| array.len > 0);
            if let Some(at) = eval.program.data.get_index_of(&*start.name) {
                common[at] = match size_of_grid(&start.value) {
                    _ if !has_keys => Extent::Nothing,
                    Some(_) => Extent::Sides,
                    None => Extent::Keys,
                };
            }
        }
        Blindness { common }
    }

    fn covers_rule(&self, eval: &Eval, rule: usize) -> bool {
        let mut reads = GivenReads::new(eval.program);
        reads.add_rule(eval.program, eval.program.rules[rule]);
        reads.lie_within(&self.common)
    }

    /// Whether the unknowns, the clues' formulas and some rules are the same with and without clues.
    pub fn covers<'p>(&self, eval: &Eval<'p>, recipe: &Recipe<'p>, rules: &[usize]) -> bool {
        let mut reads = GivenReads::new(eval.program);
        for &variable in &eval.program.variables {
            reads.add_variable(eval.program, variable);
        }
        for given in &recipe.givens {
            reads.add_loops(eval.program, given.document, &given.item.loops, given.item.clue.as_slice());
        }
        reads.lie_within(&self.common) && rules.iter().all(|&rule| self.covers_rule(eval, rule))
    }
}

/// What one start has shown.
struct Probe {
    has_formulas: bool,
    /// For each rule that can see the clues: a solution that breaks it without them, and its clues.
    breaches: Vec<Breach>,
}

struct Breach {
    rule: usize,
    solution: SlotValues,
    givens: Givens,
}

impl Generator<'_> {
    pub fn survey(&self) -> Staged<KindSurvey> {
        let setup_with =
            |keeps_own| self.stage(&Vec::new(), |eval| Setup::new(eval, &self.options, keeps_own));
        let mut setup = setup_with(self.keeps_own)?;
        if setup.may_have_example(self.loaded) && self.is_finished() {
            setup = setup_with(false)?;
        }
        let starts_at_random = self.stage(&Vec::new(), |eval| {
            let recipe = Recipe::new(eval, &setup);
            if self.symmetry != Symmetry::None && recipe.givens.iter().any(|it| it.item.division.is_some()) {
                let why = "regions and cages are drawn at random, so they can have no symmetry";
                return Err(cannot(self.loaded.fallback(), why).help("leave out --symmetry").into());
            }
            Ok(recipe.starts_at_random(eval))
        })?;
        // The setter's own clues are left out, since a solution that breaks one would seem to be mended.
        let blank = Setup { own: Default::default(), ..setup.clone() };
        let probe = (0..PROBES).find_map(|seed| self.probe(&blank, &mut Random::new(seed)).ok().flatten());
        let mut survey = KindSurvey { setup, starts_at_random, ..KindSurvey::default() };
        if let Some(Probe { has_formulas, breaches }) = probe {
            survey.lifted_rules = breaches.iter().filter(|it| self.is_mended(it)).map(|it| it.rule).collect();
            survey.has_formulas = has_formulas && survey.lifted_rules.is_empty();
        }
        if survey.has_formulas && !starts_at_random {
            survey.shared_model = self.shared_model(&survey.setup)?;
        }
        Ok(survey)
    }

    /// Its solutions fit every try, since compiling gives the unknowns the first variables.
    fn shared_model(&self, setup: &Setup) -> Staged<Option<Arc<Model>>> {
        let (starts, givens) = self.start(setup, &mut Random::new(0))?;
        self.stage(&givens, |eval| {
            ready(eval)?;
            let Some(mut sketch) = Sketch::new(eval, &[])? else { return Ok(None) };
            sketch.wishes = wishes(eval, &Recipe::new(eval, setup), &starts, self.symmetry)?;
            sketch.model(eval).map(Some)
        })
    }

    /// Whether the puzzle has one solution as it stands.
    fn is_finished(&self) -> bool {
        let solution = self.stage(&Vec::new(), |eval| {
            ready(eval)?;
            let compiled = compile(eval, false)?;
            only_solution(eval, &compiled)
        });
        solution.is_ok_and(|solution| solution.is_some())
    }

    fn probe(&self, setup: &Setup, random: &mut Random) -> Staged<Option<Probe>> {
        let (starts, givens) = self.start(setup, random)?;
        self.stage(&givens, |eval| {
            ready(eval)?;
            let recipe = Recipe::new(eval, setup);
            let Some(sketch) = Sketch::new(eval, &[])? else { return Ok(None) };
            let has_formulas = recipe.has_clues()
                && recipe.givens.iter().all(|given| !given.item.has_cages() && !given.item.is_kept)
                && !recipe.rolls_clues(eval)
                && eval.with_step_limit(FORMULA_STEPS, |eval| recipe.sites(eval, &Luck::default()).is_ok());
            Ok(Some(Probe { has_formulas, breaches: breaches(eval, &recipe, sketch, &starts, random)? }))
        })
    }

    fn is_mended(&self, breach: &Breach) -> bool {
        let holds = self.stage(&breach.givens, |eval| {
            ready(eval)?;
            Ok(breach.solution.restore(eval) && eval.each_pass(breach.rule, &mut |_, it| it == Fact::TRUE)?)
        });
        holds.unwrap_or(false)
    }
}

fn breaches<'p>(
    eval: &mut Eval<'p>,
    recipe: &Recipe<'p>,
    mut sketch: Sketch,
    starts: &[StartingGiven],
    random: &mut Random,
) -> Valued<Vec<Breach>> {
    let blindness = Blindness::new(eval, recipe, starts);
    let sees: Vec<bool> =
        (0..eval.program.rules.len()).map(|rule| !blindness.covers_rule(eval, rule)).collect();
    let seeing: Vec<_> = sketch.passes.extract_if(.., |pass| sees[pass.rule]).collect();
    let mut breaches = Vec::new();
    if !seeing.is_empty() {
        sketch.wishes = recipe.requirements(eval)?;
    }
    for passes in seeing.chunk_by(|one, other| one.rule == other.rule) {
        sketch.wishes.push(!eval.circuit.all(Vec::from_iter(passes.iter().map(|pass| pass.fact))));
        let solver = any_solution(&*sketch.model(eval)?, random, eval.budget)?;
        sketch.wishes.pop();
        let Some(solver) = solver else { continue };
        eval.set_solution(solver.domains());
        // Clues need not make sense for a solution that breaks rules.
        let sites = recipe.luck(eval, random).and_then(|luck| recipe.sites(eval, &luck));
        if let Some(givens) = sites.ok().and_then(|sites| written(starts, sites.iter()).ok()) {
            breaches.push(Breach { rule: passes[0].rule, solution: SlotValues::of(eval), givens });
        }
    }
    Ok(breaches)
}
