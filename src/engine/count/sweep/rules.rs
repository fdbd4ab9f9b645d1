//! The members of a model in terms of the steps of a sweep. Clauses, groups and sums, guarded or not, all take
//! one form, which makes it easy to see that two are alike.

use super::encoding::{Encoding, Reading, Truth};
use super::graphs::GraphSchedule;
use super::outline::{Outline, followed_graph};
use crate::model::{Constraint, ConstraintKind, DomainView, Fact, IDENTITY, Member, Model, Sum, Var};
use std::collections::{BTreeMap, BTreeSet};

/// The weights of a rule must add up to less, so that no partial sum overflows.
const LARGEST_TOTAL: i128 = 1 << 61;
/// A maximum is written as clauses if that takes no more of them than this.
const MOST_MAXIMUM_CLAUSES: usize = 2_000;

/// What one choice does to one rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SweepEffect {
    pub weight: i64,
    /// The rule then need not hold.
    pub excuses: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RuleTerm {
    pub step: usize,
    /// One for each choice. The least weight is 0.
    pub effects: Vec<SweepEffect>,
}

impl RuleTerm {
    pub fn heaviest(&self) -> i64 {
        self.effects.iter().map(|effect| effect.weight).max().unwrap_or(0)
    }

    pub fn can_excuse(&self) -> bool {
        self.effects.iter().any(|effect| effect.excuses)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Demand {
    /// Some choice must excuse it: it is a clause, and has no weights.
    Excuse,
    /// At most one choice has the weight 1, and with `exact` one has. It has several terms and no excuses.
    One { exact: bool },
    /// The weights add up to a number in this range, or with `negated` to one outside it.
    Total { low: i64, high: i64, negated: bool },
}

pub struct SweepRule {
    /// By rising step.
    pub terms: Vec<RuleTerm>,
    pub demand: Demand,
}

/// A constraint that is judged only at its last step, from the remembered choices of the others.
pub struct LateCheck {
    pub constraint: Constraint,
    pub inputs: Vec<(Var, Reading)>,
}

#[derive(Default)]
pub struct SweepRules {
    /// In the order of their steps.
    pub rules: Vec<SweepRule>,
    pub checks: Vec<LateCheck>,
    pub graphs: Vec<GraphSchedule>,
}

struct RuleDraft<'a> {
    model: &'a Model,
    encoding: &'a Encoding,
    weights: BTreeMap<usize, Vec<i128>>,
    excuses: BTreeMap<usize, Vec<bool>>,
    constant: i128,
    is_excused: bool,
}

impl<'a> RuleDraft<'a> {
    fn new(model: &'a Model, encoding: &'a Encoding, guards: &[Fact]) -> Self {
        let mut draft = RuleDraft {
            model,
            encoding,
            weights: BTreeMap::new(),
            excuses: BTreeMap::new(),
            constant: 0,
            is_excused: false,
        };
        for &guard in guards {
            draft.excuse_if(&encoding.truth(guard, model));
        }
        draft
    }

    fn excuse_if(&mut self, truth: &Truth) {
        match truth {
            Truth::Known(truth) => self.is_excused |= truth,
            Truth::Open(Reading { step, values }) => {
                let excuses = self.excuses.entry(*step).or_insert_with(|| vec![false; values.len()]);
                for (excuses, &value) in excuses.iter_mut().zip(values) {
                    *excuses |= value == 1;
                }
            }
        }
    }

    fn add(&mut self, reading: &Reading, weight: impl Fn(i64) -> i128) {
        let weights = self.weights.entry(reading.step).or_insert_with(|| vec![0; reading.values.len()]);
        for (total, &value) in weights.iter_mut().zip(&reading.values) {
            *total += weight(value);
        }
    }

    fn counting(mut self, facts: &[Fact]) -> Self {
        for &fact in facts {
            match self.encoding.truth(fact, self.model) {
                Truth::Known(truth) => self.constant += i128::from(truth),
                Truth::Open(reading) => self.add(&reading, i128::from),
            }
        }
        self
    }

    fn adding(mut self, sum: &Sum) -> Self {
        let RuleDraft { model, encoding, .. } = self;
        self.constant += sum.constant;
        for term in &sum.terms {
            let readings = encoding.readings(term.var);
            if readings.is_empty() {
                self.constant += model.tables.weight(term, model.domains.low(term.var));
            }
            // Only a wide variable has several readings, and its weight is a multiple of its value.
            for reading in readings {
                self.add(reading, |value| model.tables.weight(term, value));
            }
        }
        self
    }

    /// Adds the rule that the total is from `low` to `high`, or is not. `None` if its numbers are too large.
    fn finish(mut self, low: i128, high: i128, negated: bool, rules: &mut Vec<SweepRule>) -> Option<()> {
        let mut total = 0;
        for weights in self.weights.values_mut() {
            let least = weights.iter().copied().min().unwrap_or(0);
            for weight in weights.iter_mut() {
                *weight -= least;
            }
            self.constant += least;
            total += weights.iter().copied().max().unwrap_or(0);
        }
        let low = low.saturating_sub(self.constant).max(0);
        let high = high.saturating_sub(self.constant).min(total);
        let is_always_inside = (low, high) == (0, total);
        let is_settled = low > high || is_always_inside;
        if self.is_excused || is_settled && is_always_inside != negated {
            return Some(());
        }
        if is_settled {
            rules.push(SweepRule { terms: self.terms(|_| 0), demand: Demand::Excuse });
        } else if total < LARGEST_TOTAL {
            rules.push(simplest(self.terms(|weight| weight as i64), low as i64, high as i64, negated));
        } else {
            return None;
        }
        Some(())
    }

    fn terms(&self, convert: fn(i128) -> i64) -> Vec<RuleTerm> {
        let mut steps: Vec<usize> = self.weights.keys().chain(self.excuses.keys()).copied().collect();
        steps.sort_unstable();
        steps.dedup();
        let mut terms = Vec::new();
        for step in steps {
            let (weights, excuses) = (self.weights.get(&step), self.excuses.get(&step));
            let effect = |choice: usize| SweepEffect {
                weight: weights.map_or(0, |weights| convert(weights[choice])),
                excuses: excuses.is_some_and(|excuses| excuses[choice]),
            };
            let effects: Vec<SweepEffect> = (0..self.encoding.steps[step].choices).map(effect).collect();
            if effects.iter().any(|&effect| effect != SweepEffect::default()) {
                terms.push(RuleTerm { step, effects });
            }
        }
        terms
    }
}

/// Groups and clauses take one bit, and clauses also share theirs.
fn simplest(mut terms: Vec<RuleTerm>, low: i64, high: i64, negated: bool) -> SweepRule {
    let is_group = high == 1
        && !negated
        && terms.len() > 1
        && terms.iter().all(|term| term.heaviest() == 1 && !term.can_excuse());
    if !is_group {
        return SweepRule { terms, demand: Demand::Total { low, high, negated } };
    }
    if low == 1 || terms.len() > 2 {
        return SweepRule { terms, demand: Demand::One { exact: low == 1 } };
    }
    for effect in terms.iter_mut().flat_map(|term| &mut term.effects) {
        *effect = SweepEffect { weight: 0, excuses: effect.weight == 0 };
    }
    SweepRule { terms, demand: Demand::Excuse }
}

/// For each level: the result reaches it just if some part does. The clauses share their tails, so a state keeps
/// only the maximum so far. `None` unless each number depends on one step, and the levels are few.
fn maximum_clauses(
    result: &Sum,
    parts: &[Sum],
    model: &Model,
    encoding: &Encoding,
) -> Option<Vec<Vec<Truth>>> {
    let reading = |sum: &Sum| {
        let draft = RuleDraft::new(model, encoding, &[]).adding(sum);
        let mut others = draft.weights.into_iter();
        let (step, weights) = others.next().unwrap_or((0, vec![0]));
        let values: Option<Vec<i64>> =
            weights.iter().map(|weight| (weight + draft.constant).try_into().ok()).collect();
        others.next().is_none().then_some(Reading { step, values: values? })
    };
    let result = reading(result)?;
    let parts: Vec<Reading> = parts.iter().map(reading).collect::<Option<_>>()?;
    let levels: BTreeSet<i64> =
        parts.iter().chain([&result]).flat_map(|number| &number.values).copied().collect();
    if levels.len() * parts.len() > MOST_MAXIMUM_CLAUSES {
        return None;
    }
    let mut clauses = Vec::new();
    for level in levels {
        let reaches = |number: &Reading| number.test(|value| value >= level);
        let misses = |number: &Reading| number.test(|value| value < level);
        clauses.extend(parts.iter().map(|part| vec![misses(part), reaches(&result)]));
        clauses.push(parts.iter().map(reaches).chain([misses(&result)]).collect());
    }
    Some(clauses)
}

impl SweepRules {
    /// `None` if some number or some graph is too large for a sweep.
    pub fn new(model: &Model, outline: &Outline, encoding: &Encoding) -> Option<Self> {
        let mut all = SweepRules::default();
        let draft = |guards: &[Fact]| RuleDraft::new(model, encoding, guards);
        for &var in &encoding.in_digits {
            let high = model.domains.high(var).into();
            draft(&[]).adding(&Sum::of(var, IDENTITY, 0)).finish(0, high, false, &mut all.rules)?;
        }
        for &member in &outline.members {
            let rules = &mut all.rules;
            match member {
                Member::Clause(at) => draft(model.clauses.get(at)).finish(1, 0, false, rules)?,
                Member::AtMostOne(at) => {
                    draft(&[]).counting(model.at_most_one.get(at)).finish(0, 1, false, rules)?
                }
                Member::ExactlyOne(at) => {
                    draft(&[]).counting(model.exactly_one.get(at)).finish(1, 1, false, rules)?
                }
                Member::Constraint(at) => all.add_constraint(at, model, encoding)?,
            }
        }
        all.rules
            .sort_by(|a, b| a.terms.iter().map(|term| term.step).cmp(b.terms.iter().map(|term| term.step)));
        Some(all)
    }

    fn add_constraint(&mut self, at: usize, model: &Model, encoding: &Encoding) -> Option<()> {
        let constraint = &model.constraints[at];
        let draft = || RuleDraft::new(model, encoding, &constraint.guards);
        match &constraint.kind {
            ConstraintKind::Between { sum, low, high } => {
                draft().adding(sum).finish(*low, *high, false, &mut self.rules)?
            }
            ConstraintKind::NonZero(sum) => draft().adding(sum).finish(0, 0, true, &mut self.rules)?,
            ConstraintKind::Exclusive(lists) => {
                for facts in lists.iter() {
                    draft().counting(facts).finish(0, 1, false, &mut self.rules)?;
                }
            }
            ConstraintKind::Maximum { result, parts }
                if let Some(clauses) = maximum_clauses(result, parts, model, encoding) =>
            {
                for truths in clauses {
                    let mut clause = draft();
                    for truth in &truths {
                        clause.excuse_if(truth);
                    }
                    clause.finish(1, 0, false, &mut self.rules)?;
                }
            }
            _ if let Some(graph) = followed_graph(constraint, model) => {
                self.graphs.push(GraphSchedule::new(graph, |fact| encoding.truth(fact, model))?);
            }
            _ => {
                let input = |var: Var| Some((var, encoding.readings(var).first()?.clone()));
                let inputs = model.scope(Member::Constraint(at)).into_iter().filter_map(input).collect();
                self.checks.push(LateCheck { constraint: constraint.clone(), inputs });
            }
        }
        Some(())
    }
}
