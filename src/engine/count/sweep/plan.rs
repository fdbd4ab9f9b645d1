//! A model made ready for sweeping, and how one state leads to the next ones.

use super::encoding::{Encoding, Truth};
use super::layer::SweepLayer;
use super::layout::SweepLayout;
use super::outline::Outline;
use super::rules::{Demand, RuleTerm, SweepRules};
use super::symmetry::find_symmetries;
use super::transition::{CheckRoom, Transition};
use crate::engine::search::Cube;
use crate::model::{DomainView, Member, Model, Role, Var};

/// A model whose rules have more effects than this takes too long to set up, and is far too wide anyway.
const MOST_EFFECTS: u64 = 6_000_000;
/// With longer keys or larger sets of keys, hardly any two states are the same.
const LONGEST_KEY: usize = 48;
const LARGEST_SET: usize = 1 << 14;

/// For some steps, which of their choices a cube allows.
pub type CubeFilter = Vec<(usize, Vec<i64>)>;

/// The sweep has grown too wide to go on.
pub struct TooWide;

pub struct SweepPlan {
    layout: SweepLayout,
    /// Those that have been needed so far.
    transitions: Vec<Transition>,
    pub order: Vec<(Var, Role)>,
    pub steps: usize,
    pub choices: usize,
    /// With helpers, a state is the set of all keys that some values of the decided helpers lead to. A solution
    /// then has one way through the sweep, however many values of the helpers fit it.
    has_helpers: bool,
    /// The cubes that may have solutions. They say nothing of the steps from `cubes_end` on.
    pub cubes: Vec<CubeFilter>,
    pub cubes_end: usize,
    room: CheckRoom,
    old_key: Vec<u64>,
    new_key: Vec<u64>,
    pub work: u64,
    pub has_used_symmetry: bool,
}

fn effects_of(model: &Model) -> u64 {
    let values = |var: Var| model.domains.count(var).min(256);
    model.members().map(|member: Member| model.scope(member).into_iter().map(values).sum::<u64>()).sum()
}

impl SweepPlan {
    /// `None` if no sweep applies.
    pub fn new(model: &Model, cubes: &[Cube]) -> Option<Self> {
        let outline = (effects_of(model) <= MOST_EFFECTS).then(|| Outline::new(model))?;
        let tested: Vec<Var> = cubes.iter().flatten().map(|fact| fact.var().owner()).collect();
        let encoding =
            Encoding::new(model, &outline, &tested).filter(|encoding| !encoding.steps.is_empty())?;
        let mut rules = SweepRules::new(model, &outline, &encoding)?;
        let always_excuses = |term: &RuleTerm| term.effects.iter().all(|effect| effect.excuses);
        rules.rules.retain(|rule| !rule.terms.iter().any(always_excuses));
        let mut cubes: Vec<CubeFilter> =
            cubes.iter().filter_map(|cube| filter_of(cube, &encoding, model)).collect();
        if model.impossible || rules.rules.iter().any(|rule| rule.terms.is_empty()) {
            debug_assert!(
                rules.rules.iter().all(|rule| !rule.terms.is_empty() || rule.demand == Demand::Excuse)
            );
            cubes.clear();
            rules = SweepRules::default();
        }
        let has_helpers = encoding.steps.iter().any(|step| step.is_helper);
        let (symmetries, work) =
            if has_helpers { (Vec::new(), 0) } else { find_symmetries(&encoding.steps, &rules) };
        Some(SweepPlan {
            transitions: Vec::new(),
            order: outline.order,
            steps: encoding.steps.len(),
            choices: encoding.steps.iter().map(|step| step.choices).sum(),
            has_helpers,
            cubes_end: cubes.iter().flatten().map(|(step, _)| step + 1).max().unwrap_or(0),
            cubes,
            layout: SweepLayout::new(encoding.steps, rules, symmetries),
            room: CheckRoom { tables: model.tables.clone(), values: model.domains.clone() },
            old_key: Vec::new(),
            new_key: Vec::new(),
            work,
            has_used_symmetry: false,
        })
    }

    /// The layer before any step.
    pub fn first_layer(&self) -> SweepLayer {
        let mut layer = SweepLayer::default();
        layer.reset((!self.has_helpers).then_some(1), 0);
        layer.add(&[0], &[1]);
        layer
    }

    fn words_before(&self, step: usize) -> usize {
        step.checked_sub(1).map_or(1, |previous| self.transitions[previous].words)
    }

    /// Empties a layer for the states after some steps, and makes sure that those steps are worked out.
    pub fn prepare(&mut self, steps: usize, layer: &mut SweepLayer, expected: usize) -> Result<(), TooWide> {
        while self.transitions.len() < steps {
            let transition = self.layout.next_transition();
            self.work += transition.work * (20 + transition.outlets.len() as u64);
            self.transitions.push(transition);
        }
        let words = self.words_before(steps);
        layer.reset((!self.has_helpers).then_some(words), expected);
        if words <= LONGEST_KEY { Ok(()) } else { Err(TooWide) }
    }

    /// The choices of a step that are left in a cube.
    pub fn choices_in(&self, step: usize, cube: &[(usize, Vec<i64>)]) -> Vec<usize> {
        let outlets = &self.transitions[step].outlets;
        let is_allowed =
            |choice: usize| cube.iter().all(|(own, allowed)| *own != step || allowed[choice] == 1);
        (0..outlets.len()).filter(|&choice| !outlets[choice].is_barred && is_allowed(choice)).collect()
    }

    /// Adds to `next` all that one state of `layer` leads to by some choices of a step.
    #[inline]
    pub fn expand(
        &mut self,
        step: usize,
        choices: &[usize],
        layer: &SweepLayer,
        state: usize,
        next: &mut SweepLayer,
    ) -> Result<(), TooWide> {
        if self.has_helpers {
            return self.expand_set(step, choices, layer.key(state), layer.count(state), next);
        }
        let transition = &self.transitions[step];
        let mut old = layer.key(state);
        if old.len() < transition.words {
            old.clone_into(&mut self.old_key);
            self.old_key.resize(transition.words, 0);
            old = &self.old_key;
        }
        self.new_key.resize(self.new_key.len().max(transition.words), 0);
        let new = &mut self.new_key[..transition.words];
        let count = layer.count(state);
        // The rest of a cube is not symmetric.
        let may_normalise = step + 1 >= self.cubes_end && !transition.exchanges.is_empty();
        self.work += 1 + choices.len() as u64 / 2;
        for &choice in choices {
            if !transition.admits(choice, old) {
                continue;
            }
            self.work += 2;
            if transition.apply(choice, old, new, &mut self.room) {
                if may_normalise {
                    self.has_used_symmetry |= transition.normalise(new);
                }
                next.add(new, count);
                self.work += transition.work + count.len() as u64;
            }
        }
        Ok(())
    }

    fn expand_set(
        &mut self,
        step: usize,
        choices: &[usize],
        set: &[u64],
        count: &[u64],
        next: &mut SweepLayer,
    ) -> Result<(), TooWide> {
        let old_words = self.words_before(step);
        let transition = &self.transitions[step];
        self.new_key.resize(transition.words, 0);
        // The choices of a helper are not told apart.
        for alike in choices.chunks(if transition.is_helper { choices.len().max(1) } else { 1 }) {
            let mut reached = Vec::new();
            for key in set.chunks(old_words) {
                key.clone_into(&mut self.old_key);
                self.old_key.resize(transition.words, 0);
                for &choice in alike {
                    if transition.admits(choice, &self.old_key)
                        && transition.apply(choice, &self.old_key, &mut self.new_key, &mut self.room)
                    {
                        reached.extend_from_slice(&self.new_key);
                    }
                }
                self.work += transition.work * alike.len() as u64;
                if reached.len() > LARGEST_SET * transition.words {
                    return Err(TooWide);
                }
            }
            let mut keys: Vec<&[u64]> = reached.chunks(transition.words).collect();
            keys.sort_unstable();
            keys.dedup();
            if !keys.is_empty() {
                next.add(&keys.concat(), count);
            }
        }
        Ok(())
    }
}

/// `None` if the cube has no solutions.
fn filter_of(cube: &Cube, encoding: &Encoding, model: &Model) -> Option<CubeFilter> {
    let mut filter = Vec::new();
    for &fact in cube {
        match encoding.truth(fact, model) {
            Truth::Known(true) => {}
            Truth::Known(false) => return None,
            Truth::Open(reading) => filter.push((reading.step, reading.values)),
        }
    }
    Some(filter)
}
