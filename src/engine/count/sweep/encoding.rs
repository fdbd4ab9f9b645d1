//! Turns the variables of a model into the steps of a sweep. A step is one choice among a few. Mostly that is the
//! value of one variable. But booleans in a row that exclude each other share a step, and a wide variable that
//! only sums read takes a step for each binary digit, so that a range costs its logarithm.

use super::outline::{Outline, WindowOn};
use crate::model::{ConstraintKind, DomainView, Fact, Member, Model, Role, Var, bits_of, window_value};
use rustc_hash::{FxHashMap, FxHashSet};

/// A variable with more values is written in digits, or else the sweep does not apply.
pub const MOST_CHOICES: u64 = 4_096;
/// Up to this many values, one step is as quick as digits.
const FEW_VALUES: u64 = 16;
const MOST_SHARING: usize = 63;

/// A number that depends on the choice at one step.
#[derive(Clone, Debug)]
pub struct Reading {
    pub step: usize,
    pub values: Vec<i64>,
}

impl Reading {
    pub fn test(&self, holds: impl Fn(i64) -> bool) -> Truth {
        let values: Vec<i64> = self.values.iter().map(|&value| holds(value).into()).collect();
        if values.iter().all(|&value| value == values[0]) {
            return Truth::Known(values[0] == 1);
        }
        Truth::Open(Reading { step: self.step, values })
    }
}

#[derive(Clone, Copy)]
pub struct StepShape {
    pub choices: usize,
    pub is_helper: bool,
}

/// A fact, as far as a sweep is concerned.
pub enum Truth {
    Known(bool),
    /// Its values are 0 and 1.
    Open(Reading),
}

#[derive(Default)]
pub struct Encoding {
    pub steps: Vec<StepShape>,
    /// Each open variable is the sum of its readings. Only one that is written in digits has several.
    readings: FxHashMap<Var, Vec<Reading>>,
    /// Their digits can go past their upper bounds, which a rule must prevent.
    pub in_digits: Vec<Var>,
}

impl Encoding {
    /// `tested` are variables that facts outside the model are about. `None` if some variable is too wide.
    pub fn new(model: &Model, outline: &Outline, tested: &[Var]) -> Option<Self> {
        let mut needs_values = read_by_value(model, outline);
        needs_values.extend(tested);
        let mut windows_of: FxHashMap<Var, Vec<(Var, i64)>> = FxHashMap::default();
        for (&window, &WindowOn { wide, first }) in &outline.windows {
            windows_of.entry(wide).or_default().push((window, first));
        }
        let groups = groups_of_booleans(model);
        let mut encoding = Encoding::default();
        let mut rest = &outline.order[..];
        while let Some(&(var, role)) = rest.first() {
            let is_helper = role == Role::Helper;
            let sharing = exclusive_run(rest, &groups);
            let count = model.domains.count(var);
            let windows = windows_of.get(&var).map_or(&[][..], Vec::as_slice);
            if sharing > 1 {
                encoding.add_shared(&rest[..sharing], is_helper);
            } else if var.is_wide()
                && count > FEW_VALUES
                && windows.is_empty()
                && !needs_values.contains(&var)
            {
                encoding.add_digits(var, model, is_helper);
            } else if count <= MOST_CHOICES {
                encoding.add_plain(var, windows, model, is_helper);
            } else {
                return None;
            }
            rest = &rest[sharing..];
        }
        encoding.steps.iter().all(|step| step.choices > 0).then_some(encoding)
    }

    fn add_step(&mut self, choices: usize, is_helper: bool) -> usize {
        self.steps.push(StepShape { choices, is_helper });
        self.steps.len() - 1
    }

    fn add_plain(&mut self, var: Var, windows: &[(Var, i64)], model: &Model, is_helper: bool) {
        let domains = &model.domains;
        let mut values: Vec<i64> = match var.is_wide() {
            true => (domains.low(var)..=domains.high(var)).collect(),
            false => bits_of(domains.word(var)).map(i64::from).collect(),
        };
        for &(window, first) in windows {
            values.retain(|&value| domains.word(window) >> window_value(window, first, value) & 1 == 1);
        }
        let step = self.add_step(values.len(), is_helper);
        for &(window, first) in windows {
            let values = values.iter().map(|&value| window_value(window, first, value)).collect();
            self.readings.insert(window, vec![Reading { step, values }]);
        }
        self.readings.insert(var, vec![Reading { step, values }]);
    }

    /// The first choice is that none of the booleans is true.
    fn add_shared(&mut self, booleans: &[(Var, Role)], is_helper: bool) {
        let step = self.add_step(booleans.len() + 1, is_helper);
        for (at, &(var, _)) in booleans.iter().enumerate() {
            let values = (0..=booleans.len()).map(|choice| i64::from(choice == at + 1)).collect();
            self.readings.insert(var, vec![Reading { step, values }]);
        }
    }

    /// The highest digit comes first, so that a bound is soon settled either way.
    fn add_digits(&mut self, var: Var, model: &Model, is_helper: bool) {
        let mut offset = model.domains.low(var);
        let mut digits = Vec::new();
        for place in (0..=(model.domains.count(var) - 1).ilog2()).rev() {
            digits.push(Reading {
                step: self.add_step(2, is_helper),
                values: vec![offset, offset + (1 << place)],
            });
            offset = 0;
        }
        self.readings.insert(var, digits);
        self.in_digits.push(var);
    }

    /// None for a fixed variable.
    pub fn readings(&self, var: Var) -> &[Reading] {
        self.readings.get(&var).map_or(&[], Vec::as_slice)
    }

    pub fn truth(&self, fact: Fact, model: &Model) -> Truth {
        let var = fact.var();
        let [reading] = self.readings(var.owner()) else {
            debug_assert!(model.domains.is_fixed(var), "a fact about a variable in digits");
            return Truth::Known(model.domains.holds(fact));
        };
        let holds = |value: i64| match var.is_wide() {
            false => fact.bits() >> value & 1 == 1,
            true if var == var.owner() => value >= fact.bound(),
            true => -value >= fact.bound(),
        };
        reading.test(holds)
    }
}

/// The wide variables that something other than a sum reads.
fn read_by_value(model: &Model, outline: &Outline) -> FxHashSet<Var> {
    let mut vars = FxHashSet::default();
    for &member in &outline.members {
        let scope = match member {
            Member::Constraint(at)
                if matches!(
                    model.constraints[at].kind,
                    ConstraintKind::Between { .. } | ConstraintKind::NonZero(_)
                ) =>
            {
                model.constraints[at].guards.iter().map(|guard| guard.var().owner()).collect()
            }
            _ => model.scope(member),
        };
        vars.extend(scope.into_iter().filter(|var| var.is_wide()));
    }
    vars
}

/// For each boolean, the groups that have its being true, by rising number.
fn groups_of_booleans(model: &Model) -> FxHashMap<Var, Vec<usize>> {
    let mut groups: FxHashMap<Var, Vec<usize>> = FxHashMap::default();
    for (group, facts) in model.exactly_one.iter().chain(model.at_most_one.iter()).enumerate() {
        for fact in facts.iter().filter(|fact| fact.var().size() == 2 && fact.single() == Some(1)) {
            groups.entry(fact.var()).or_default().push(group);
        }
    }
    groups
}

/// How many of the first variables are booleans of one role and one group; at least 1.
fn exclusive_run(vars: &[(Var, Role)], groups: &FxHashMap<Var, Vec<usize>>) -> usize {
    let (first, first_role) = vars[0];
    let mut common = groups.get(&first).cloned().unwrap_or_default();
    let joins = |&&(var, role): &&(Var, Role)| {
        common.retain(|group| groups.get(&var).is_some_and(|own| own.binary_search(group).is_ok()));
        role == first_role && !common.is_empty()
    };
    vars.iter().take(MOST_SHARING).take_while(joins).count().max(1)
}
