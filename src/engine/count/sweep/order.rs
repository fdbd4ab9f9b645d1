//! Chooses the order of a sweep. A rule is open from its first variable to its last, and the states must tell
//! apart all that the open rules can have seen. So a good order keeps few rules open at a time. Several orders
//! are made by quick heuristics, and the best by that measure wins.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// The order in which a model was written often suits its symmetries, so another must be this much better.
const MARGIN: f64 = 0.85;
/// Smoothing may look at this many variables of scopes in all: a few milliseconds.
const SMOOTHING_WORK: usize = 600_000;
const SMOOTHING_ROUNDS: [usize; 5] = [0, 2, 8, 48, 300];
/// A longer scope is open nearly all the time, and says nothing of what is near what.
const LONGEST_LOCAL: usize = 200;
/// The greedy order looks at each two variables of a scope, and is tried only if those pairs are no more than this.
const MOST_PAIRS: usize = 60_000;
const MOST_STRIDES: usize = 16;

/// The variables of one rule, or of several.
pub struct RuleScope {
    /// Rising.
    pub vars: Vec<usize>,
    /// About how many bits it adds to a state while it is open.
    pub bits: f64,
}

pub struct Hypergraph {
    scopes: Vec<RuleScope>,
    /// For each variable, the local scopes that it is in.
    local: Vec<Vec<usize>>,
    /// For each variable, the earlier ones that its value follows from. It must come after them, or it would
    /// have to be guessed.
    inputs: Vec<Vec<usize>>,
}

impl Hypergraph {
    pub fn new(scopes: Vec<RuleScope>, inputs: Vec<Vec<usize>>) -> Self {
        let mut local = vec![Vec::new(); inputs.len()];
        for (at, scope) in scopes.iter().enumerate() {
            if scope.vars.len() <= LONGEST_LOCAL && 2 * scope.vars.len() <= inputs.len() {
                for &var in &scope.vars {
                    local[var].push(at);
                }
            }
        }
        Hypergraph { scopes, local, inputs }
    }

    fn len(&self) -> usize {
        self.local.len()
    }

    /// `written` is the order of the model.
    pub fn best_order(&self, written: Vec<usize>) -> Vec<usize> {
        let mut best = self.with_inputs_first(written);
        let mut least = MARGIN * self.cost(&best);
        let mut consider = |order: Vec<usize>| {
            let order = self.with_inputs_first(order);
            let cost = self.cost(&order);
            if cost < least {
                least = cost;
                best = order;
            }
        };
        // The columns of an array that was written row by row.
        let chosen = self.inputs.iter().take_while(|inputs| inputs.is_empty()).count();
        for stride in (2..chosen).filter(|stride| chosen % stride == 0).take(MOST_STRIDES) {
            let columns = (0..stride).flat_map(|column| (column..chosen).step_by(stride));
            consider(columns.chain(chosen..self.len()).collect());
        }
        let pins = self.local.iter().map(Vec::len).sum::<usize>().max(1);
        let pairs: usize = self.local.iter().flatten().map(|&scope| self.scopes[scope].vars.len() / 2).sum();
        let mut places = self.places_between_ends();
        let mut rounds_done = 0;
        for rounds in SMOOTHING_ROUNDS.into_iter().filter(|rounds| rounds * pins <= SMOOTHING_WORK) {
            for _ in rounds_done..rounds {
                self.smooth(&mut places);
            }
            rounds_done = rounds;
            let mut by_place: Vec<usize> = (0..self.len()).collect();
            by_place.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
            consider(self.scope_by_scope(&places, &by_place));
            if pairs <= MOST_PAIRS {
                consider(self.greedy(&by_place));
            }
            consider(by_place);
        }
        best
    }

    /// A norm of the open bits over all steps, in which the widest steps count most.
    fn cost(&self, order: &[usize]) -> f64 {
        let positions = positions_of(order);
        let mut changes = vec![0.0; order.len()];
        for scope in &self.scopes {
            let own = || scope.vars.iter().map(|&var| positions[var]);
            changes[own().min().unwrap_or(0)] += scope.bits;
            changes[own().max().unwrap_or(0)] -= scope.bits;
        }
        let (mut open, mut total) = (0.0f64, 0.0);
        for change in changes {
            open += change;
            total += (open * open) * (open * open);
        }
        f64::sqrt(f64::sqrt(total))
    }

    /// Moves each variable that follows from others to just after the last of them.
    fn with_inputs_first(&self, mut order: Vec<usize>) -> Vec<usize> {
        let mut positions = positions_of(&order);
        for (var, inputs) in self.inputs.iter().enumerate() {
            if let Some(last) = inputs.iter().map(|&input| positions[input]).max() {
                positions[var] = last;
            }
        }
        order.sort_by_key(|&var| (positions[var], var));
        order
    }

    /// Steps through local scopes from `start`. What is out of its reach comes after all that is not.
    fn distances(&self, start: usize) -> Vec<usize> {
        let mut distances = vec![usize::MAX; self.len()];
        let mut is_crossed = vec![false; self.scopes.len()];
        let mut farthest = 0;
        for root in [start].into_iter().chain(0..self.len()) {
            if distances[root] != usize::MAX {
                continue;
            }
            distances[root] = farthest + 1;
            let mut queue = VecDeque::from([root]);
            while let Some(var) = queue.pop_front() {
                farthest = distances[var];
                for &scope in &self.local[var] {
                    if std::mem::replace(&mut is_crossed[scope], true) {
                        continue;
                    }
                    for &other in &self.scopes[scope].vars {
                        if distances[other] == usize::MAX {
                            distances[other] = farthest + 1;
                            queue.push_back(other);
                        }
                    }
                }
            }
        }
        distances
    }

    /// For each variable, how far along it lies between two that are far apart, starting from the earlier.
    fn places_between_ends(&self) -> Vec<f64> {
        let farthest = |distances: &[usize]| (0..self.len()).max_by_key(|&var| distances[var]).unwrap_or(0);
        let one_end = farthest(&self.distances(0));
        let other_end = farthest(&self.distances(one_end));
        let from_first = self.distances(one_end.min(other_end));
        let from_last = self.distances(one_end.max(other_end));
        // Leaning on the first end keeps apart the pieces that no local scope joins.
        from_first.iter().zip(from_last).map(|(&first, last)| first as f64 - 0.4 * last as f64).collect()
    }

    fn centre(&self, scope: usize, places: &[f64]) -> f64 {
        let vars = &self.scopes[scope].vars;
        vars.iter().map(|&var| places[var]).sum::<f64>() / vars.len() as f64
    }

    /// Moves each variable toward its neighbours. In the end the places follow the longest way through the
    /// model, as the Fiedler vector of a graph does.
    fn smooth(&self, places: &mut [f64]) {
        let centres: Vec<f64> = (0..self.scopes.len()).map(|scope| self.centre(scope, places)).collect();
        for (place, scopes) in places.iter_mut().zip(&self.local).filter(|(_, scopes)| !scopes.is_empty()) {
            *place = scopes.iter().map(|&scope| centres[scope]).sum::<f64>() / scopes.len() as f64;
        }
    }

    /// Finishes one scope after the other. Where the variables are the edges of a graph, that goes node by node.
    fn scope_by_scope(&self, places: &[f64], by_place: &[usize]) -> Vec<usize> {
        let centres: Vec<f64> = (0..self.scopes.len()).map(|scope| self.centre(scope, places)).collect();
        let first_centre = |var: usize| self.local[var].iter().map(|&scope| centres[scope]).reduce(f64::min);
        let keys: Vec<f64> = (0..self.len()).map(|var| first_centre(var).unwrap_or(places[var])).collect();
        let mut order = by_place.to_vec();
        order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
        order
    }

    /// Always takes the variable that does most to finish open scopes and least to open others.
    fn greedy(&self, by_place: &[usize]) -> Vec<usize> {
        let ranks = positions_of(by_place);
        let mut left: Vec<usize> = self.scopes.iter().map(|scope| scope.vars.len()).collect();
        // In thousandths of a bit, so that equal gains are equal.
        let gain = |scope: usize, left: usize| {
            let RuleScope { vars, bits } = &self.scopes[scope];
            (1_000.0 * if left == vars.len() { -bits } else { bits / left as f64 }) as i64
        };
        let mut gains: Vec<i64> = self
            .local
            .iter()
            .map(|scopes| scopes.iter().map(|&scope| gain(scope, left[scope])).sum())
            .collect();
        let mut is_taken = vec![false; self.len()];
        let mut order = Vec::new();
        let mut candidates = BinaryHeap::new();
        for &seed in by_place {
            candidates.push((gains[seed], Reverse(ranks[seed])));
            while let Some((claimed, Reverse(rank))) = candidates.pop() {
                let var = by_place[rank];
                if is_taken[var] || claimed != gains[var] {
                    continue;
                }
                is_taken[var] = true;
                order.push(var);
                for &scope in &self.local[var] {
                    left[scope] -= 1;
                    for &other in self.scopes[scope].vars.iter().filter(|&&other| !is_taken[other]) {
                        gains[other] += gain(scope, left[scope]) - gain(scope, left[scope] + 1);
                        candidates.push((gains[other], Reverse(ranks[other])));
                    }
                }
            }
        }
        order
    }
}

fn positions_of(order: &[usize]) -> Vec<usize> {
    let mut positions = vec![0; order.len()];
    for (position, &var) in order.iter().enumerate() {
        positions[var] = position;
    }
    positions
}
