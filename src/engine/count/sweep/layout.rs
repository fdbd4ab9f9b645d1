//! Works out the transitions of a sweep, one step after the other, giving each open rule its place in the key.
//!
//! A key holds only what the later steps can still see:
//! - for a group, whether it is taken;
//! - for a sum, its value so far, or just that it is settled;
//! - for clauses, which of their tails must still hold, so that clauses with the same tail share a bit. A tail of
//!   one step becomes the choices that this step has lost;
//! - for a graph, its frontier;
//! - for any other constraint, the choices that it will be judged by.

use super::encoding::{Reading, StepShape};
use super::graphs::GraphFields;
use super::key::{KeyField, KeySpace};
use super::quota::Quota;
use super::rules::{Demand, RuleTerm, SweepRules};
use super::symmetry::{Involution, RuleOrChoice};
use super::transition::{
    CheckUpdate, FieldPair, GraphUpdate, Outlet, PARTIAL, Recollection, SpentQuota, SumUpdate, SweepCarry,
    Transition, WordMasks,
};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// What it costs to put a state in a layer.
const INSERTION_WORK: usize = 20;

/// The terms of a clause from one of them on.
struct Tail {
    /// Some clause that has it, and the position of its first term there.
    rule: usize,
    term: usize,
    next: Option<usize>,
    /// While it has one, that bit says that the tail must hold.
    bit: Option<KeyField>,
}

/// One term of one rule.
#[derive(Clone, Copy)]
struct TermPlace {
    rule: usize,
    term: usize,
}

/// How far the sweep has come with a rule.
#[derive(Clone, Copy, Default)]
struct RuleProgress {
    /// Of a group or a sum, while it is open.
    field: Option<KeyField>,
    /// Of a clause: what is left of it.
    tail: Option<usize>,
    /// Of a sum: the most that its undecided terms can add, and its last term that can excuse it.
    rest: i64,
    last_excuse: usize,
}

pub struct SweepLayout {
    steps: Vec<StepShape>,
    rules: SweepRules,
    symmetries: Vec<Involution>,
    quota: Option<Quota>,
    terms_at: Vec<Vec<TermPlace>>,
    checks_at: Vec<Vec<usize>>,
    /// The graphs that have events at each step.
    graphs_at: Vec<Vec<usize>>,
    /// For each step, the last one that recalls its choice, and the steps whose choices it recalls for the last time.
    recalled_until: Vec<usize>,
    forgotten_at: Vec<Vec<usize>>,
    tails: Vec<Tail>,
    progress: Vec<RuleProgress>,
    /// For each later step, a bit for each of its choices that clauses have ruled out.
    ruled_out: Vec<Option<KeyField>>,
    remembered: Vec<KeyField>,
    graph_fields: Vec<Option<GraphFields>>,
    space: KeySpace,
    /// The fields that end with the step in hand. They are free only after it, since it reads them.
    ending: Vec<KeyField>,
    next_step: usize,
}

impl Outlet {
    fn masks(&mut self, field: KeyField) -> &mut WordMasks {
        let word = field.word as usize;
        if self.masks.len() <= word {
            self.masks.resize(word + 1, WordMasks::default());
        }
        &mut self.masks[word]
    }

    fn require(&mut self, field: KeyField, is_set: bool) {
        let masks = self.masks(field);
        masks.tested |= field.mask;
        masks.wanted |= if is_set { field.mask } else { 0 };
    }

    fn clear(&mut self, field: KeyField) {
        self.masks(field).kept &= !field.mask;
    }

    fn set(&mut self, field: KeyField) {
        self.masks(field).set |= field.mask;
    }

    /// Sets `to` if `from` is set, or without a `from` always.
    fn carry(&mut self, from: Option<KeyField>, to: KeyField) {
        let Some(from) = from else { return self.set(to) };
        match self.carries.iter_mut().find(|carry| carry.to == to && carry.from.word == from.word) {
            Some(carry) => carry.from.mask |= from.mask,
            None => self.carries.push(SweepCarry { from, to }),
        }
    }
}

impl SweepLayout {
    /// Every rule must have a term.
    pub fn new(steps: Vec<StepShape>, rules: SweepRules, symmetries: Vec<Involution>) -> Self {
        let count = steps.len();
        let mut layout = SweepLayout {
            terms_at: vec![Vec::new(); count],
            checks_at: vec![Vec::new(); count],
            graphs_at: vec![Vec::new(); count],
            recalled_until: (0..count).collect(),
            forgotten_at: vec![Vec::new(); count],
            tails: Vec::new(),
            progress: vec![RuleProgress::default(); rules.rules.len()],
            ruled_out: vec![None; count],
            remembered: vec![KeyField::default(); count],
            graph_fields: vec![None; rules.graphs.len()],
            space: KeySpace::default(),
            ending: Vec::new(),
            next_step: 0,
            quota: Quota::new(&rules.rules, count),
            steps,
            rules,
            symmetries,
        };
        layout.index_rules();
        layout.index_recalls();
        layout
    }

    fn index_rules(&mut self) {
        let mut tail_numbers: FxHashMap<(&RuleTerm, Option<usize>), usize> = FxHashMap::default();
        for (rule, own) in self.rules.rules.iter().enumerate() {
            let progress = &mut self.progress[rule];
            progress.rest = own.terms.iter().map(RuleTerm::heaviest).sum();
            progress.last_excuse = own.terms.iter().rposition(RuleTerm::can_excuse).unwrap_or(0);
            for (term, own_term) in own.terms.iter().enumerate().rev() {
                self.terms_at[own_term.step].push(TermPlace { rule, term });
                if own.demand == Demand::Excuse {
                    let next = progress.tail;
                    let tail = tail_numbers.entry((own_term, next)).or_insert_with(|| {
                        self.tails.push(Tail { rule, term, next, bit: None });
                        self.tails.len() - 1
                    });
                    progress.tail = Some(*tail);
                }
            }
        }
    }

    fn index_recalls(&mut self) {
        let mut recall = |reading: &Reading, step: usize| {
            self.recalled_until[reading.step] = self.recalled_until[reading.step].max(step);
        };
        for (at, check) in self.rules.checks.iter().enumerate() {
            let last = check.inputs.iter().map(|(_, reading)| reading.step).max().unwrap_or(0);
            self.checks_at[last].push(at);
            for (_, reading) in &check.inputs {
                recall(reading, last);
            }
        }
        for (at, graph) in self.rules.graphs.iter().enumerate() {
            for event in &graph.events {
                if self.graphs_at[event.step].last() != Some(&at) {
                    self.graphs_at[event.step].push(at);
                }
                if let Some(condition) = &event.condition {
                    recall(condition, event.step);
                }
            }
        }
    }

    pub fn next_transition(&mut self) -> Transition {
        let step = self.next_step;
        self.next_step += 1;
        let StepShape { choices, is_helper } = self.steps[step];
        let mut transition =
            Transition { is_helper, outlets: vec![Outlet::default(); choices], ..Transition::default() };
        if let Some(field) = self.ruled_out[step].take() {
            for (choice, outlet) in transition.outlets.iter_mut().enumerate() {
                outlet.require(field.part(1 << choice), false);
            }
            self.end(field, &mut transition);
        }
        // For each tail that starts at this step: whether it is a whole clause, which must hold in every state.
        let mut tails: IndexMap<usize, bool, FxBuildHasher> = IndexMap::default();
        for place in std::mem::take(&mut self.terms_at[step]) {
            match self.rules.rules[place.rule].demand {
                Demand::Excuse => {
                    let progress = &mut self.progress[place.rule];
                    if let Some(tail) = progress.tail {
                        *tails.entry(tail).or_default() |= place.term == 0;
                        progress.tail = self.tails[tail].next;
                    }
                }
                Demand::One { exact } => self.add_group(place, exact, &mut transition),
                Demand::Total { low, high, negated } => {
                    self.add_sum(place, low, high, negated, &mut transition)
                }
            }
        }
        for (tail, is_whole) in tails {
            self.add_tail(tail, is_whole, &mut transition);
        }
        self.add_graphs(step, &mut transition);
        self.add_checks(step, &mut transition);
        self.add_memory(step, &mut transition);
        for field in self.ending.drain(..) {
            self.space.release(field);
        }
        transition.words = self.space.words();
        for outlet in &mut transition.outlets {
            outlet.masks.resize(transition.words, WordMasks::default());
        }
        transition.spent_quota = self.spent_quota(step, transition.words);
        transition.exchanges = self.exchanges_after(step);
        transition.work = work_of(&transition);
        transition
    }

    fn end(&mut self, field: KeyField, transition: &mut Transition) {
        for outlet in &mut transition.outlets {
            outlet.clear(field);
        }
        self.ending.push(field);
    }

    fn add_group(&mut self, place: TermPlace, exact: bool, transition: &mut Transition) {
        let terms = &self.rules.rules[place.rule].terms;
        let is_last = place.term + 1 == terms.len();
        let bit = *self.progress[place.rule].field.get_or_insert_with(|| self.space.take(1));
        for (outlet, effect) in transition.outlets.iter_mut().zip(&terms[place.term].effects) {
            if effect.weight == 1 {
                outlet.require(bit, false);
                if !is_last {
                    outlet.set(bit);
                }
            } else if is_last && exact {
                outlet.require(bit, true);
            }
        }
        if is_last {
            self.progress[place.rule].field = None;
            self.end(bit, transition);
        }
    }

    fn add_sum(&mut self, place: TermPlace, low: i64, high: i64, negated: bool, transition: &mut Transition) {
        let terms = &self.rules.rules[place.rule].terms;
        let is_last = place.term + 1 == terms.len();
        let progress = &mut self.progress[place.rule];
        if place.term == 0 && !is_last {
            progress.field = Some(self.space.take(PARTIAL + high.min(progress.rest - low) as u64));
        }
        let field = progress.field.unwrap_or_default();
        let base_before = (low - progress.rest).max(0);
        progress.rest -= terms[place.term].heaviest();
        transition.sums.push(SumUpdate {
            field,
            is_first: place.term == 0,
            base_before,
            base_after: (low - progress.rest).max(0),
            rest: progress.rest,
            low,
            high,
            negated,
            can_be_excused_later: place.term < progress.last_excuse,
        });
        for (outlet, &effect) in transition.outlets.iter_mut().zip(&terms[place.term].effects) {
            outlet.effects.push(effect);
        }
        if is_last {
            // It is met by now, which leaves its field at 0.
            progress.field = None;
            self.ending.push(field);
        }
    }

    /// Passes on what a tail demands to the tail after it, for the choices that do not satisfy it.
    fn add_tail(&mut self, tail: usize, is_whole: bool, transition: &mut Transition) {
        let Tail { rule, term, next, bit } = self.tails[tail];
        self.tails[tail].bit = None;
        if !is_whole && bit.is_none() {
            // It has become ruled-out choices of this step.
            return;
        }
        let source = if is_whole { None } else { bit };
        let effects = &self.rules.rules[rule].terms[term].effects;
        let excused: Vec<bool> = effects.iter().map(|effect| effect.excuses).collect();
        let ruled_out = next.and_then(|next| self.as_ruled_out(next));
        if let (Some(next), Some(bit), None) = (next, source, ruled_out)
            && self.tails[next].bit.is_none()
        {
            // The next tail is new, so it can keep this one's bit.
            self.tails[next].bit = Some(bit);
            for (outlet, _) in
                transition.outlets.iter_mut().zip(excused).filter(|&(_, is_excused)| is_excused)
            {
                outlet.clear(bit);
            }
            return;
        }
        let target = match ruled_out {
            Some((_, lost)) => Some(lost),
            None => next.map(|next| *self.tails[next].bit.get_or_insert_with(|| self.space.take(1))),
        };
        for (outlet, _) in transition.outlets.iter_mut().zip(excused).filter(|&(_, is_excused)| !is_excused) {
            match (target, source) {
                (Some(target), _) => outlet.carry(source, target),
                (None, Some(source)) => outlet.require(source, false),
                (None, None) => outlet.is_barred = true,
            }
            if let Some((all, _)) = ruled_out.filter(|(all, _)| !outlet.narrowed.contains(all)) {
                outlet.narrowed.push(all);
            }
        }
        if let Some(bit) = bit {
            self.end(bit, transition);
        }
    }

    /// For a tail of one step with few choices: the field of that step's ruled-out choices, and the part of it
    /// that the tail rules out.
    fn as_ruled_out(&mut self, tail: usize) -> Option<(KeyField, KeyField)> {
        let Tail { rule, term, next, .. } = self.tails[tail];
        let RuleTerm { step, effects } = &self.rules.rules[rule].terms[term];
        if next.is_some() || effects.len() > 64 {
            return None;
        }
        let lost =
            effects.iter().zip(0..).fold(0, |lost, (effect, at)| lost | u64::from(!effect.excuses) << at);
        debug_assert!(lost != 0, "a clause that every choice satisfies is no rule");
        let all =
            *self.ruled_out[*step].get_or_insert_with(|| self.space.take(u64::MAX >> (64 - effects.len())));
        Some((all, all.part(lost)))
    }

    fn recall(&self, reading: &Reading, step: usize) -> Recollection {
        let earlier = (reading.step < step).then(|| self.remembered[reading.step]);
        Recollection { earlier, values: reading.values.clone() }
    }

    fn add_graphs(&mut self, step: usize, transition: &mut Transition) {
        for at in std::mem::take(&mut self.graphs_at[step]) {
            let graph = &self.rules.graphs[at];
            let fields =
                self.graph_fields[at].get_or_insert_with(|| graph.take_fields(&mut self.space)).clone();
            let start = graph.events.partition_point(|event| event.step < step);
            let end = graph.events.partition_point(|event| event.step <= step);
            let mut events = Vec::new();
            for timed in &graph.events[start..end] {
                events
                    .push((timed.event, timed.condition.as_ref().map(|reading| self.recall(reading, step))));
            }
            let is_last = end == graph.events.len();
            if is_last {
                self.ending.extend(fields.seats.iter().chain([&fields.is_closed]));
            }
            transition.graphs.push(GraphUpdate { fields, events, is_last });
        }
    }

    fn add_checks(&self, step: usize, transition: &mut Transition) {
        for &at in &self.checks_at[step] {
            let check = &self.rules.checks[at];
            let inputs =
                check.inputs.iter().map(|(var, reading)| (*var, self.recall(reading, step))).collect();
            transition.checks.push(CheckUpdate { constraint: check.constraint.clone(), inputs });
        }
    }

    /// Remembers this step's choice if a later one recalls it, and forgets those that none does any more.
    fn add_memory(&mut self, step: usize, transition: &mut Transition) {
        if self.recalled_until[step] > step {
            let field = self.space.take(transition.outlets.len() as u64 - 1);
            for (outlet, choice) in transition.outlets.iter_mut().zip(0..).skip(1) {
                outlet.set(field.part(choice));
            }
            self.remembered[step] = field;
            self.forgotten_at[self.recalled_until[step]].push(step);
        }
        for earlier in std::mem::take(&mut self.forgotten_at[step]) {
            self.end(self.remembered[earlier], transition);
        }
    }

    fn spent_quota(&self, step: usize, words: usize) -> Option<SpentQuota> {
        let Quota { rule, low, high, needy } = self.quota.as_ref()?;
        let RuleProgress { field, rest, .. } = self.progress[*rule];
        let mut tails = vec![0; words];
        for bit in needy.iter().filter_map(|&clause| self.field_of(RuleOrChoice::Rule(clause), step)) {
            tails[bit.word as usize] |= bit.mask;
        }
        Some(SpentQuota { field: field?, code: PARTIAL + (high - (low - rest).max(0)) as u64, tails })
    }

    /// Where the states after the step in hand keep what they know of a rule, or of a later choice.
    fn field_of(&self, item: RuleOrChoice, step: usize) -> Option<KeyField> {
        match item {
            RuleOrChoice::Rule(rule) if self.rules.rules[rule].terms[0].step > step => None,
            RuleOrChoice::Rule(rule) => {
                let RuleProgress { field, tail, .. } = self.progress[rule];
                field.or_else(|| self.tails[tail?].bit)
            }
            RuleOrChoice::Choice { step, choice } => Some(self.ruled_out[step]?.part(1 << choice)),
        }
    }

    /// A symmetry that keeps the decided steps among themselves maps what is left of the model to itself, so a
    /// state has as many ways to go on as its image has.
    fn exchanges_after(&self, step: usize) -> Vec<Vec<FieldPair>> {
        // All symmetries must agree on which fields are the more significant, or normalising might never end.
        let mut ranks: FxHashMap<KeyField, RuleOrChoice> = FxHashMap::default();
        let mut exchanges: Vec<Vec<FieldPair>> = Vec::new();
        for symmetry in self.symmetries.iter().filter(|symmetry| symmetry.keeps_prefix(step + 1)) {
            let mut pairs = Vec::new();
            for &[a, b] in &symmetry.exchanged {
                let fields = (self.field_of(a, step), self.field_of(b, step));
                debug_assert!(matches!(fields, (None, None) | (Some(_), Some(_))));
                if let (Some(major), Some(minor)) = fields
                    && major != minor
                {
                    pairs.push(FieldPair { major, minor });
                    for (field, item) in [(major, a), (minor, b)] {
                        ranks.entry(field).and_modify(|rank| *rank = item.min(*rank)).or_insert(item);
                    }
                }
            }
            exchanges.push(pairs);
        }
        for pairs in &mut exchanges {
            for pair in pairs.iter_mut().filter(|pair| ranks[&pair.major] > ranks[&pair.minor]) {
                std::mem::swap(&mut pair.major, &mut pair.minor);
            }
            pairs.sort_by_key(|pair| ranks[&pair.major]);
            pairs.dedup();
        }
        exchanges.retain(|pairs| !pairs.is_empty());
        exchanges
    }
}

fn work_of(transition: &Transition) -> u64 {
    let carries = transition.outlets.iter().map(|outlet| outlet.carries.len()).max().unwrap_or(0);
    let events: usize = transition.graphs.iter().map(|graph| graph.events.len()).sum();
    let inputs: usize = transition.checks.iter().map(|check| check.inputs.len()).sum();
    let simple = transition.words + transition.sums.len() + carries / 2;
    (INSERTION_WORK + simple + 3 * events + 6 * inputs + 4 * transition.exchanges.len()) as u64
}
