//! The linear program of a model. Rows wait in a pool, and join the simplex only while they are needed.

use super::rows::{LARGEST_FACTOR, LinearPart, LinearRow, RowTotal};
use super::simplex::{Nonzero, Simplex, SimplexRow, SimplexStatus};
use super::subtours::{Flow, subtours};
use crate::model::{ConstraintKind, DomainView, Domains, Fact, Graph, Model, Shape};
use crate::random::Random;

/// The dense inverse takes the square of this many numbers.
const MOST_ACTIVE_ROWS: usize = 1_500;
/// At least this many of the most violated rows join in one round.
const ROWS_PER_ROUND: usize = 40;
const PIVOTS_BETWEEN_REFRESHES: u64 = 600;
/// Cuts are kept for later nodes until they have this many entries in all.
const MOST_CUT_ENTRIES: usize = 4_000_000;
const VIOLATION: f64 = 1e-5;
/// The objective is multiplied by up to this, so that rounding the rows' factors loses next to nothing.
const PRECISION: f64 = 1e9;

pub struct LinearProgram {
    pub part: LinearPart,
    simplex: Simplex,
    /// For each row of the simplex, its place in the pool. A row is divided by its largest weight there.
    active: Vec<usize>,
    is_active: Vec<bool>,
    divisors: Vec<f64>,
    /// What one unit of the simplex's objective is worth in the model's.
    cost_unit: f64,
    /// The circuits, with only the links that were still possible.
    circuits: Vec<Graph>,
    cut_entries: usize,
}

fn divisor(row: &LinearRow) -> f64 {
    row.entries.iter().map(|entry| entry.weight.abs()).max().unwrap_or(1) as f64
}

impl LinearProgram {
    /// `None` if the model has no linear objective.
    pub fn new(model: &Model, domains: &Domains) -> Option<Self> {
        let part = LinearPart::new(model, domains);
        let objective = part.objective.as_ref()?;
        let cost_unit = divisor(objective);
        let mut costs = vec![0.0; part.columns.len()];
        for entry in &objective.entries {
            costs[entry.column as usize] = entry.weight as f64 / cost_unit;
        }
        // Ties between costs make the method go round in circles, so each is nudged.
        let mut random = Random::new(1);
        for (cost, column) in costs.iter_mut().zip(&part.columns) {
            *cost += 1e-11 * (1_000 + random.below(1_000)) as f64 / column.range as f64;
        }
        let mut circuits = Vec::new();
        for constraint in model.constraints.iter().filter(|constraint| constraint.guards.is_empty()) {
            if let ConstraintKind::Graph(graph) = &constraint.kind
                && graph.shape == Shape::Circuit
            {
                let mut graph = graph.clone();
                graph.links.retain(|link| !domains.fails(link.fact));
                circuits.push(graph);
            }
        }
        let mut simplex =
            Simplex::new(costs, part.columns.iter().map(|column| column.range as f64).collect());
        simplex.work = 10 * model.size() as u64;
        Some(LinearProgram {
            simplex,
            active: Vec::new(),
            is_active: vec![false; part.rows.len()],
            divisors: part.rows.iter().map(divisor).collect(),
            cost_unit,
            circuits,
            cut_entries: 0,
            part,
        })
    }

    pub fn work(&self) -> u64 {
        self.simplex.work
    }

    /// Of the columns.
    pub fn values(&self) -> &[f64] {
        self.simplex.values()
    }

    #[inline]
    pub fn set_bounds(&mut self, column: usize, [low, high]: [i64; 2]) {
        self.simplex.set_bounds(column, low as f64, high as f64);
    }

    /// Solves it, for up to `work`. It stops early once the objective must be more than `ceiling`.
    pub fn solve(&mut self, ceiling: i64, work: u64) -> SimplexStatus {
        let constant = self.part.objective.as_ref().map_or(0, |row| row.constant);
        let cutoff = ((i128::from(ceiling) - constant) as f64 + 0.01) / self.cost_unit + 1e-5;
        let pause = self.simplex.work + work;
        loop {
            if self.simplex.pivots_since_refresh > PIVOTS_BETWEEN_REFRESHES + self.active.len() as u64 {
                self.drop_loose_rows();
            }
            let status = self.simplex.solve(cutoff, pause);
            if status == SimplexStatus::Optimal && self.simplex.objective() > cutoff {
                return SimplexStatus::CutOff;
            }
            if status != SimplexStatus::Optimal || !self.activate_violated_rows() && !self.cut_subtours() {
                return status;
            }
            if self.simplex.work >= pause {
                return SimplexStatus::OutOfWork;
            }
        }
    }

    fn drop_loose_rows(&mut self) {
        let is_needed = |at: usize| !self.simplex.is_loose(at) || self.part.rows[self.active[at]].is_equation;
        let is_kept: Vec<bool> = (0..self.active.len()).map(is_needed).collect();
        self.simplex.refresh(&is_kept);
        for (&row, &is_kept) in self.active.iter().zip(&is_kept) {
            self.is_active[row] = is_kept;
        }
        self.active.retain(|&row| self.is_active[row]);
    }

    /// Gives whether there was room for it.
    fn activate(&mut self, at: usize) -> bool {
        if self.simplex.row_count() >= MOST_ACTIVE_ROWS {
            return false;
        }
        let row = &self.part.rows[at];
        let divisor = self.divisors[at];
        let entries = row
            .entries
            .iter()
            .map(|entry| Nonzero { index: entry.column, value: entry.weight as f64 / divisor });
        self.simplex.add_row(SimplexRow {
            entries: entries.collect(),
            limit: -row.constant as f64 / divisor,
            is_equation: row.is_equation,
        });
        self.active.push(at);
        self.is_active[at] = true;
        true
    }

    fn activate_violated_rows(&mut self) -> bool {
        let mut violated: Vec<(f64, usize)> = Vec::new();
        let mut entries = 0;
        for (at, row) in self.part.rows.iter().enumerate().filter(|&(at, _)| !self.is_active[at]) {
            entries += row.entries.len() + 2;
            let excess = row.at(self.simplex.values()) / self.divisors[at];
            if excess > VIOLATION || row.is_equation && excess < -VIOLATION {
                violated.push((excess.abs(), at));
            }
        }
        self.simplex.work += entries as u64 / 2;
        violated.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        violated.truncate(ROWS_PER_ROUND + self.active.len() / 2);
        let mut has_added = false;
        for (_, at) in violated {
            has_added |= self.activate(at);
        }
        has_added
    }

    fn cut_subtours(&mut self) -> bool {
        if self.cut_entries > MOST_CUT_ENTRIES {
            return false;
        }
        let mut cuts = Vec::new();
        let mut work = 0;
        for graph in &self.circuits {
            let count = graph.nodes.len();
            let mut flows = Vec::new();
            for link in graph.links.iter().filter(|link| !link.fact.var().is_wide()) {
                let amount = self.part.truth(link.fact, self.simplex.values());
                if amount > VIOLATION {
                    flows.push(Flow { from: link.from as usize, to: link.to as usize, amount });
                }
            }
            work += graph.links.len() as u64;
            for set in subtours(count, &flows, &mut work) {
                // The links within a set and those within the rest give the same cut; the smaller has fewer.
                let is_smaller = 2 * set.len() <= count;
                let mut is_inside = vec![!is_smaller; count];
                for &node in &set {
                    is_inside[node] = is_smaller;
                }
                let within = graph
                    .links
                    .iter()
                    .filter(|link| is_inside[link.from as usize] && is_inside[link.to as usize]);
                let facts: Vec<Fact> = within.map(|link| link.fact).collect();
                cuts.extend(self.part.at_most(&facts, set.len().min(count - set.len()) - 1));
                work += graph.links.len() as u64 / 2;
            }
        }
        self.simplex.work += work;
        cuts.retain(|cut| cut.at(self.simplex.values()) > 100.0 * VIOLATION);
        let mut has_added = false;
        for cut in cuts {
            self.cut_entries += cut.entries.len() + 1;
            self.divisors.push(divisor(&cut));
            self.is_active.push(false);
            self.part.rows.push(cut);
            has_added |= self.activate(self.part.rows.len() - 1);
        }
        has_added
    }

    /// Adds up the rows as the last `solve` weighed them, and gives the factor of the objective among them: in
    /// every solution, the total is at most that factor times the objective.
    pub fn add_up(&mut self, status: SimplexStatus, total: &mut RowTotal) -> i128 {
        let has_objective = status != SimplexStatus::Infeasible;
        let weights = if has_objective { self.simplex.duals() } else { &self.simplex.ray };
        let rate = |at: usize| weights[at] * self.cost_unit / self.divisors[self.active[at]];
        let largest = (0..weights.len()).map(|at| rate(at).abs()).fold(1e-9, f64::max);
        let precision = (LARGEST_FACTOR / largest).min(PRECISION).floor();
        total.reset(self.part.columns.len());
        let mut entries = self.part.columns.len();
        for at in (0..weights.len()).filter(|&at| weights[at] != 0.0) {
            let row = &self.part.rows[self.active[at]];
            total.add(row, rate(at) * precision);
            entries += row.entries.len();
        }
        self.simplex.work += entries as u64;
        match self.part.objective.as_ref().filter(|_| has_objective) {
            Some(objective) => {
                total.add(objective, precision);
                precision as i128
            }
            None => 0,
        }
    }
}
