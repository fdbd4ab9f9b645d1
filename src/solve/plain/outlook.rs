//! What the values placed so far say about each gate of the circuit. Nothing flows back to the unknowns,
//! so a rule can be found false here, but nothing is ever inferred from it.

use super::shapes::{GroupBounds, graph_truth, runs_truth};
use crate::circuit::{Circuit, Gate, GroupQuestion};
use crate::model::{DomainView, Domains, Fact, Sum, Var, bits_of, floor_div, window_value};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A word of the domains as it was before a change.
struct Overwritten {
    word: Var,
    bits: u64,
}

/// Each gate keeps at least the values that it has under some way to fill in the open unknowns, and has just
/// one value once its inputs have.
pub struct Outlook {
    pub domains: Domains,
    /// For each variable, the gates that read it. A gate goes by the first variable of its result.
    readers: Vec<Vec<Var>>,
    trail: Vec<Overwritten>,
    /// A gate is made after its inputs, so the least is always ready to be worked out.
    pending: BTreeSet<Var>,
    /// For each graph whose groups are asked about. It is worked out again before any gate reads it.
    groups: FxHashMap<Var, GroupBounds>,
}

/// What is known of a gate's result.
enum Prospect {
    Truth(Option<bool>),
    /// The values that a small variable may have.
    Values(u64),
    Between(i128, i128),
}

impl Outlook {
    /// Follows the gates that `roots` depend on.
    pub fn new(circuit: &Circuit, roots: impl IntoIterator<Item = Var>) -> Self {
        let mut outlook = Outlook {
            domains: circuit.domains.clone(),
            readers: vec![Vec::new(); circuit.domains.words.len()],
            trail: Vec::new(),
            pending: BTreeSet::new(),
            groups: FxHashMap::default(),
        };
        let mut unvisited = Vec::from_iter(roots);
        while let Some(var) = unvisited.pop() {
            let Some((gate, result)) = circuit.gate_of(var) else { continue };
            let reader = result.terms[0].var;
            if outlook.pending.insert(reader) {
                gate.each_input(|input| {
                    let readers = &mut outlook.readers[input.index()];
                    if readers.last() != Some(&reader) {
                        readers.push(reader);
                        unvisited.push(input);
                    }
                });
            }
        }
        outlook.update(circuit);
        outlook
    }

    /// For `undo` and `changed_since`.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for Overwritten { word, bits } in self.trail.drain(mark..).rev() {
            self.domains.words[word.index()] = bits;
        }
    }

    pub fn changed_since(&self, mark: usize) -> impl Iterator<Item = Var> {
        self.trail[mark..].iter().map(|change| change.word.owner())
    }

    /// Gives a value to a number that `Circuit::number` has made, whose variables are digits, the greatest first.
    /// The gates follow at the next `update`.
    pub fn fix(&mut self, number: &Sum, value: i128) {
        let mut rest = value - number.constant;
        for term in &number.terms {
            let digit = (rest / term.scale) as i64;
            self.keep_between(term.var, digit, digit);
            rest %= term.scale;
        }
    }

    fn keep_between(&mut self, var: Var, low: i64, high: i64) {
        if var.is_wide() {
            self.keep(var.at_least(low));
            self.keep(var.at_most(high));
        } else if (0..=high).contains(&low) && high < 64 {
            self.keep(var.among(u64::MAX << low & u64::MAX >> (63 - high)));
        }
    }

    fn keep(&mut self, fact: Fact) {
        let bits = self.domains.word(fact.var());
        if !self.domains.holds(fact) && self.domains.restrict(fact) {
            self.trail.push(Overwritten { word: fact.var(), bits });
            self.pending.extend(&self.readers[fact.var().owner().index()]);
        }
    }

    pub fn update(&mut self, circuit: &Circuit) {
        while let Some(var) = self.pending.pop_first() {
            let Some((gate, result)) = circuit.gate_of(var) else { continue };
            if let Gate::Groups(graph) = gate {
                self.groups.insert(var, GroupBounds::new(graph, &self.domains));
                self.pending.extend(&self.readers[var.index()]);
            }
            match self.prospect(circuit, gate) {
                Prospect::Truth(None) => {}
                Prospect::Truth(Some(truth)) => self.keep(var.is(truth.into())),
                Prospect::Values(bits) => self.keep(var.among(bits)),
                Prospect::Between(low, high) if result.terms.len() == 1 => {
                    let last = i128::from(circuit.domains.high(var));
                    let digit = |value: i128| value.saturating_sub(result.constant).clamp(0, last) as i64;
                    self.keep_between(var, digit(low), digit(high));
                }
                Prospect::Between(low, high) if low == high => self.fix(result, low),
                Prospect::Between(..) => {}
            }
        }
    }

    fn prospect(&self, circuit: &Circuit, gate: &Gate) -> Prospect {
        let domains = &self.domains;
        let bounds = |sum: &Sum| circuit.tables.bounds(sum, domains);
        let truth =
            |can_hold: bool, can_fail: bool| Prospect::Truth((can_hold != can_fail).then_some(can_hold));
        match gate {
            Gate::And(parts) => truth(
                !parts.iter().any(|&part| domains.fails(part)),
                !parts.iter().all(|&part| domains.holds(part)),
            ),
            Gate::AtMostZero(sum) => {
                let (low, high) = bounds(sum);
                truth(low <= 0, high > 0)
            }
            Gate::Zero(sum) => {
                let (low, high) = bounds(sum);
                truth(low <= 0 && high >= 0, low != high || low != 0)
            }
            &Gate::Same(x, y) => {
                let can_meet = match x.is_wide() {
                    true => domains.low(x) <= domains.high(y) && domains.low(y) <= domains.high(x),
                    false => domains.word(x) & domains.word(y) != 0,
                };
                truth(can_meet, !(can_meet && domains.is_fixed(x) && domains.is_fixed(y)))
            }
            Gate::Relation { x, y, rows } => {
                let partners = domains.word(*y);
                let rows = bits_of(domains.word(*x)).map(|value| rows[value as usize]);
                truth(
                    rows.clone().any(|row| row & partners != 0),
                    rows.clone().any(|row| !row & partners != 0),
                )
            }
            Gate::Distinct { values, .. } => {
                let mut can_fail = false;
                for takers in values.iter() {
                    if takers.iter().filter(|&&taker| domains.holds(taker)).count() > 1 {
                        return Prospect::Truth(Some(false));
                    }
                    can_fail = can_fail || takers.iter().filter(|&&taker| !domains.fails(taker)).count() > 1;
                }
                truth(true, can_fail)
            }
            Gate::Apart(sums) => {
                let fixed = sums.iter().map(bounds).filter(|(low, high)| low == high);
                let mut taken: Vec<i128> = fixed.map(|(value, _)| value).collect();
                taken.sort_unstable();
                let has_repeat = taken.windows(2).any(|pair| pair[0] == pair[1]);
                truth(!has_repeat, has_repeat || taken.len() < sums.len())
            }
            Gate::Runs { cells, lengths } => Prospect::Truth(runs_truth(cells, lengths, domains)),
            Gate::Graph(graph) => Prospect::Truth(graph_truth(graph, domains)),
            Gate::Table { x, y, table } => {
                let mut results = 0;
                for row in bits_of(domains.word(*x)) {
                    for column in bits_of(domains.word(*y)) {
                        results |= 1 << table[(row * y.size() + column) as usize];
                    }
                }
                Prospect::Values(results)
            }
            Gate::Pick(facts) => Prospect::Values(match facts.iter().position(|&fact| domains.holds(fact)) {
                Some(only) => 1 << only,
                None => (0..facts.len()).filter(|&at| !domains.fails(facts[at])).map(|at| 1 << at).sum(),
            }),
            &Gate::Window { wide, first } => self.window(circuit, wide, first),
            Gate::Total(sum) => {
                let (low, high) = bounds(sum);
                Prospect::Between(low, high)
            }
            Gate::Product(a, b) => corners(bounds(a), bounds(b), i128::saturating_mul),
            Gate::Quotient(dividend, divisor) => {
                let (least, most) = bounds(divisor);
                corners(bounds(dividend), (least.max(1), most.max(1)), floor_div)
            }
            Gate::Maximum(parts) => {
                let lows = parts.iter().map(bounds).map(|(low, _)| low);
                let highs = parts.iter().map(bounds).map(|(_, high)| high);
                Prospect::Between(lows.fold(i128::MIN, i128::max), highs.fold(i128::MIN, i128::max))
            }
            Gate::Select(cases) => {
                let possible =
                    cases.iter().filter(|(fact, _)| !domains.fails(*fact)).map(|(_, sum)| bounds(sum));
                hull(possible.flat_map(|(low, high)| [low, high]))
            }
            Gate::Group(graph, question) => {
                let groups = &self.groups[graph];
                match *question {
                    GroupQuestion::Size(node) => Prospect::Between(
                        groups.least.around(node).len() as i128,
                        groups.most.around(node).len() as i128,
                    ),
                    GroupQuestion::Together(a, b) => {
                        truth(groups.most.are_together(a, b), !groups.least.are_together(a, b))
                    }
                    GroupQuestion::Alike(a, b) => Prospect::Truth(groups.are_alike(a, b)),
                }
            }
            // The first has no value, and only tests on a state have the second.
            Gate::Groups(_) | Gate::Lookup(..) => Prospect::Truth(None),
        }
    }

    fn window(&self, circuit: &Circuit, wide: Var, first: i64) -> Prospect {
        let size = (circuit.domains.high(wide) + 1 - first).min(crate::circuit::WINDOW) as u32 + 1;
        let shown = |value| 1u64 << window_value(Var::small(0, size), first, value);
        let low = self.domains.low(wide);
        let high = self.domains.high(wide);
        let inside = low.max(first)..=high.min(first + i64::from(size));
        Prospect::Values(inside.chain([low, high]).fold(0, |bits, value| bits | shown(value)))
    }
}

fn corners(left: (i128, i128), right: (i128, i128), operation: fn(i128, i128) -> i128) -> Prospect {
    hull(<[i128; 2]>::from(left).into_iter().flat_map(|a| <[i128; 2]>::from(right).map(|b| operation(a, b))))
}

fn hull(values: impl Iterator<Item = i128> + Clone) -> Prospect {
    match values.clone().min().zip(values.max()) {
        Some((low, high)) => Prospect::Between(low, high),
        None => Prospect::Truth(None),
    }
}
