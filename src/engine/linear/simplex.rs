//! The dual simplex method for bounded columns, with steepest-edge pricing (Forrest and Goldfarb) and a ratio
//! test that flips bounds (Fourer; Koberstein's thesis describes both).
//!
//! A search needs three things of it: to go on from its last basis after any change of bounds, to stop after a
//! count of work and not of time, and to give the weights that prove a node infeasible. The microlp crate, at
//! version 0.9, does none of them. The inverse of the basis is kept dense, which suits the few hundred rows that
//! `program` keeps active.
//!
//! Variables are the columns, and then one slack for each row. Invariant: every variable outside the basis lies
//! at the bound that its reduced cost prefers, so the reduced costs of the slacks always prove a bound.

const OUTSIDE: u32 = u32::MAX;
const FEASIBLE: f64 = 1e-7;
const SMALLEST_PIVOT: f64 = 1e-7;
const NEGLIGIBLE: f64 = 1e-12;
const PIVOTS_BETWEEN_CUTOFF_TESTS: u64 = 8;

/// An entry of a sparse row or column.
#[derive(Clone, Copy)]
pub struct Nonzero {
    pub index: u32,
    pub value: f64,
}

/// `entries + slack = limit`, where the slack is 0 for an equation and otherwise at least 0.
pub struct SimplexRow {
    pub entries: Vec<Nonzero>,
    pub limit: f64,
    pub is_equation: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SimplexStatus {
    Optimal,
    /// `Simplex::ray` has the weights that show it.
    Infeasible,
    /// The objective has passed the cutoff.
    CutOff,
    OutOfWork,
}

/// A variable that the ratio test may bring into the basis or flip.
#[derive(Clone, Copy)]
struct Breakpoint {
    variable: u32,
    ratio: f64,
    pivot: f64,
}

#[derive(Default)]
pub struct Simplex {
    costs: Vec<f64>,
    columns: Vec<Vec<Nonzero>>,
    rows: Vec<SimplexRow>,
    low: Vec<f64>,
    high: Vec<f64>,
    values: Vec<f64>,
    reduced: Vec<f64>,
    /// The variable at each place of the basis, and the place of each variable.
    basis: Vec<u32>,
    places: Vec<u32>,
    /// For each place, a weight for each row.
    inverse: Vec<Vec<f64>>,
    /// The squared length of each of those.
    norms: Vec<f64>,
    /// By how much each row is off, because variables outside the basis have moved.
    imbalance: Vec<f64>,
    pivot_row: Vec<f64>,
    pivot_column: Vec<f64>,
    breakpoints: Vec<Breakpoint>,
    pub ray: Vec<f64>,
    pub pivots_since_refresh: u64,
    pub work: u64,
}

impl Simplex {
    /// A problem without rows. Each column starts between 0 and its range.
    pub fn new(costs: Vec<f64>, ranges: Vec<f64>) -> Self {
        let count = costs.len();
        Simplex {
            columns: vec![Vec::new(); count],
            low: vec![0.0; count],
            values: costs
                .iter()
                .zip(&ranges)
                .map(|(&cost, &range)| if cost < 0.0 { range } else { 0.0 })
                .collect(),
            high: ranges,
            reduced: costs.clone(),
            places: vec![OUTSIDE; count],
            costs,
            ..Simplex::default()
        }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn values(&self) -> &[f64] {
        &self.values[..self.costs.len()]
    }

    /// The weight of each row in the proof of the bound.
    pub fn duals(&self) -> &[f64] {
        &self.reduced[self.costs.len()..]
    }

    pub fn objective(&self) -> f64 {
        self.costs.iter().zip(&self.values).map(|(cost, value)| cost * value).sum()
    }

    /// Whether a row could be taken away without changing the solution.
    pub fn is_loose(&self, row: usize) -> bool {
        self.places[self.costs.len() + row] != OUTSIDE
    }

    #[inline]
    pub fn set_bounds(&mut self, column: usize, low: f64, high: f64) {
        self.low[column] = low;
        self.high[column] = high;
        if self.places[column] == OUTSIDE {
            let reduced = self.reduced[column];
            let is_high = reduced < -NEGLIGIBLE || reduced <= NEGLIGIBLE && self.values[column] >= high;
            self.move_to(column, if is_high { high } else { low });
        }
    }

    /// Moves a variable outside the basis. `rebalance` must follow.
    #[inline]
    fn move_to(&mut self, variable: usize, value: f64) {
        let change = value - std::mem::replace(&mut self.values[variable], value);
        if change == 0.0 {
            return;
        }
        match self.columns.get(variable) {
            Some(column) => {
                for entry in column {
                    self.imbalance[entry.index as usize] += change * entry.value;
                }
            }
            None => self.imbalance[variable - self.costs.len()] += change,
        }
    }

    /// Moves the basic variables so that every row balances again.
    fn rebalance(&mut self) {
        let off = nonzeros(&self.imbalance);
        if off.is_empty() {
            return;
        }
        for (weights, &variable) in self.inverse.iter().zip(&self.basis) {
            self.values[variable as usize] -= dot(weights, &off);
        }
        self.imbalance.fill(0.0);
        self.work += (off.len() * self.rows.len() / 4) as u64;
    }

    /// Adds a row, with its slack in the basis.
    pub fn add_row(&mut self, row: SimplexRow) {
        self.rebalance();
        let index = self.rows.len();
        let mut weights = vec![0.0; index + 1];
        weights[index] = 1.0;
        for entry in &row.entries {
            self.columns[entry.index as usize].push(Nonzero { index: index as u32, value: entry.value });
            if let Some(own) = self.inverse.get(self.places[entry.index as usize] as usize) {
                for (weight, own) in weights.iter_mut().zip(own) {
                    *weight -= entry.value * own;
                }
                self.work += index as u64 / 8;
            }
        }
        for own in &mut self.inverse {
            own.push(0.0);
        }
        self.work += (row.entries.len() + index) as u64;
        self.basis.push(self.values.len() as u32);
        self.places.push(index as u32);
        self.values.push(row.limit - dot(&self.values, &row.entries));
        self.low.push(0.0);
        self.high.push(if row.is_equation { 0.0 } else { f64::INFINITY });
        self.reduced.push(0.0);
        self.imbalance.push(0.0);
        self.norms.push(weights.iter().map(|weight| weight * weight).sum());
        self.inverse.push(weights);
        self.rows.push(row);
    }

    /// Works everything out again from the rows that are to be kept, which ends the drift of rounding.
    /// Only loose rows may go.
    pub fn refresh(&mut self, is_kept: &[bool]) {
        let count = self.costs.len();
        let basic: Vec<u32> =
            self.basis.iter().copied().filter(|&variable| (variable as usize) < count).collect();
        let mut is_tight = Vec::new();
        let mut fresh = Simplex::new(self.costs.clone(), self.high[..count].to_vec());
        fresh.low.copy_from_slice(&self.low[..count]);
        fresh.values.copy_from_slice(&self.values[..count]);
        fresh.work = self.work;
        for (at, row) in std::mem::take(&mut self.rows).into_iter().enumerate().filter(|&(at, _)| is_kept[at])
        {
            is_tight.push(!self.is_loose(at));
            fresh.add_row(row);
        }
        for column in basic {
            fresh.find_pivot_column(column as usize);
            let size = |place: &usize| fresh.pivot_column[*place].abs();
            let tight = (0..is_tight.len()).filter(|&place| is_tight[place]);
            if let Some(place) =
                tight.max_by(|a, b| size(a).total_cmp(&size(b))).filter(|at| size(at) > SMALLEST_PIVOT)
            {
                is_tight[place] = false;
                fresh.exchange(place, column as usize);
            }
        }
        fresh.price_all();
        *self = fresh;
    }

    /// Works out the reduced costs from the inverse, and puts the variables outside the basis at their bounds.
    fn price_all(&mut self) {
        let count = self.costs.len();
        let mut duals = vec![0.0; self.rows.len()];
        for (weights, &variable) in self.inverse.iter().zip(&self.basis) {
            let cost = self.costs.get(variable as usize).copied().unwrap_or(0.0);
            for (dual, weight) in duals.iter_mut().zip(weights) {
                *dual -= cost * weight;
            }
        }
        for column in 0..count {
            let is_basic = self.places[column] != OUTSIDE;
            self.reduced[column] =
                if is_basic { 0.0 } else { self.costs[column] + dot(&duals, &self.columns[column]) };
            self.set_bounds(column, self.low[column], self.high[column]);
        }
        for (row, dual) in duals.into_iter().enumerate() {
            if !self.is_loose(row) {
                self.reduced[count + row] = if self.rows[row].is_equation { dual } else { dual.max(0.0) };
                self.move_to(count + row, 0.0);
            }
        }
    }

    /// Pivots until the rows are met, the objective passes `cutoff`, or `work` reaches `pause`.
    pub fn solve(&mut self, cutoff: f64, pause: u64) -> SimplexStatus {
        self.rebalance();
        loop {
            let Some(place) = self.most_infeasible() else { return SimplexStatus::Optimal };
            if self.pivots_since_refresh.is_multiple_of(PIVOTS_BETWEEN_CUTOFF_TESTS)
                && self.objective() > cutoff
            {
                return SimplexStatus::CutOff;
            }
            if self.work >= pause {
                return SimplexStatus::OutOfWork;
            }
            if !self.pivot(place) {
                return SimplexStatus::Infeasible;
            }
        }
    }

    /// By how much a variable is above its bounds, or if negative below them.
    #[inline]
    fn excess(&self, variable: usize) -> f64 {
        let value = self.values[variable];
        (value - self.high[variable]).max(0.0) + (value - self.low[variable]).min(0.0)
    }

    fn most_infeasible(&mut self) -> Option<usize> {
        let mut best = None;
        let mut steepest = 0.0;
        for (place, &variable) in self.basis.iter().enumerate() {
            let excess = self.excess(variable as usize);
            if excess.abs() > FEASIBLE && excess * excess > steepest * self.norms[place] {
                steepest = excess * excess / self.norms[place];
                best = Some(place);
            }
        }
        self.work += self.basis.len() as u64 / 2 + 4;
        best
    }

    /// Takes the variable at `place` out of the basis. Gives false if nothing can bring it within its bounds.
    fn pivot(&mut self, place: usize) -> bool {
        self.pivots_since_refresh += 1;
        let leaving = self.basis[place] as usize;
        let excess = self.excess(leaving);
        self.find_pivot_row(place);
        let Some(entering) = self.ratio_test(excess) else {
            self.ray.clear();
            self.ray.extend(self.inverse[place].iter().map(|weight| -weight * excess.signum()));
            self.rebalance();
            return false;
        };
        self.rebalance();

        let dual_step = self.reduced[entering] / self.pivot_row[entering];
        for (reduced, entry) in self.reduced.iter_mut().zip(&self.pivot_row) {
            *reduced -= dual_step * entry;
        }
        self.reduced[entering] = 0.0;

        self.find_pivot_column(entering);
        let bound = if excess > 0.0 { self.high[leaving] } else { self.low[leaving] };
        let primal_step = (self.values[leaving] - bound) / self.pivot_column[place];
        for (&variable, entry) in self.basis.iter().zip(&self.pivot_column) {
            self.values[variable as usize] -= primal_step * entry;
        }
        self.values[entering] += primal_step;
        self.values[leaving] = bound;
        self.exchange(place, entering);
        true
    }

    fn find_pivot_row(&mut self, place: usize) {
        self.pivot_row.clear();
        self.pivot_row.resize(self.costs.len(), 0.0);
        let weights = &self.inverse[place];
        for (row, &weight) in self.rows.iter().zip(weights).filter(|(_, weight)| weight.abs() > NEGLIGIBLE) {
            for entry in &row.entries {
                self.pivot_row[entry.index as usize] += weight * entry.value;
            }
            self.work += row.entries.len() as u64 / 4;
        }
        self.pivot_row.extend(weights);
        self.work += self.pivot_row.len() as u64 / 2;
    }

    fn find_pivot_column(&mut self, variable: usize) {
        self.pivot_column.clear();
        match self.columns.get(variable) {
            Some(column) => {
                self.pivot_column.extend(self.inverse.iter().map(|weights| dot(weights, column)));
                self.work += (column.len() * self.rows.len() / 4) as u64;
            }
            None => {
                let row = variable - self.costs.len();
                self.pivot_column.extend(self.inverse.iter().map(|weights| weights[row]));
            }
        }
    }

    /// The variable to enter. Cheaper ones are flipped to their other bound while that does not use up `excess`.
    fn ratio_test(&mut self, excess: f64) -> Option<usize> {
        let mut breakpoints = std::mem::take(&mut self.breakpoints);
        breakpoints.clear();
        for (variable, &entry) in self.pivot_row.iter().enumerate() {
            if entry.abs() < SMALLEST_PIVOT || self.low[variable] == self.high[variable] {
                continue;
            }
            let can_rise = self.values[variable] <= self.low[variable];
            if self.places[variable] == OUTSIDE && can_rise == (entry * excess > 0.0) {
                let reduced = if can_rise { self.reduced[variable] } else { -self.reduced[variable] };
                let ratio = reduced.max(0.0) / entry.abs();
                breakpoints.push(Breakpoint { variable: variable as u32, ratio, pivot: entry.abs() });
            }
        }
        self.work += breakpoints.len() as u64;
        let entering = self.pass_breakpoints(&mut breakpoints, excess.abs());
        self.breakpoints = breakpoints;
        entering
    }

    fn pass_breakpoints(&mut self, breakpoints: &mut [Breakpoint], mut excess: f64) -> Option<usize> {
        // Of equal ratios the largest pivot is the most stable.
        let order =
            |a: &Breakpoint, b: &Breakpoint| a.ratio.total_cmp(&b.ratio).then(b.pivot.total_cmp(&a.pivot));
        // Few are passed as a rule, so they are sorted a growing batch at a time.
        let mut sorted = 0;
        for at in 0..breakpoints.len() {
            if at == sorted {
                sorted = (4 * sorted + 4).min(breakpoints.len());
                breakpoints[at..].select_nth_unstable_by(sorted - at - 1, order);
                breakpoints[at..sorted].sort_unstable_by(order);
            }
            let variable = breakpoints[at].variable as usize;
            excess -= breakpoints[at].pivot * (self.high[variable] - self.low[variable]);
            if excess <= FEASIBLE {
                for passed in &breakpoints[..at] {
                    let passed = passed.variable as usize;
                    let is_low = self.values[passed] <= self.low[passed];
                    self.move_to(passed, if is_low { self.high[passed] } else { self.low[passed] });
                }
                return Some(variable);
            }
        }
        None
    }

    /// After `find_pivot_column` for the entering variable: puts it at `place`, and updates the inverse.
    fn exchange(&mut self, place: usize, entering: usize) {
        let pivot = self.pivot_column[place];
        for weight in &mut self.inverse[place] {
            *weight /= pivot;
        }
        let own = nonzeros(&self.inverse[place]);
        self.norms[place] = own.iter().map(|entry| entry.value * entry.value).sum();
        for (other, &factor) in self.pivot_column.iter().enumerate() {
            if other == place || factor.abs() <= NEGLIGIBLE {
                continue;
            }
            let weights = &mut self.inverse[other];
            let mut norm = self.norms[other];
            for entry in &own {
                let weight = &mut weights[entry.index as usize];
                norm -= *weight * *weight;
                *weight -= factor * entry.value;
                norm += *weight * *weight;
            }
            self.norms[other] = norm.max(1e-6);
            self.work += own.len() as u64 / 2;
        }
        self.work += self.rows.len() as u64;
        self.places[self.basis[place] as usize] = OUTSIDE;
        self.basis[place] = entering as u32;
        self.places[entering] = place as u32;
    }
}

fn nonzeros(dense: &[f64]) -> Vec<Nonzero> {
    let all = dense.iter().zip(0..).map(|(&value, index)| Nonzero { index, value });
    all.filter(|entry| entry.value.abs() > NEGLIGIBLE).collect()
}

#[inline]
fn dot(dense: &[f64], sparse: &[Nonzero]) -> f64 {
    sparse.iter().map(|entry| entry.value * dense[entry.index as usize]).sum()
}
