//! Finds counting arguments, such as "more pigeons than holes", and bounds on the objective, in models of any size.
//!
//! It roughly solves the linear relaxation by Chambolle and Pock's primal-dual method, whose steps only cost
//! as much as the rows are long. The dual values then weigh the rows, which are added up to one new constraint.

use super::rows::{LARGEST_FACTOR, LinearPart, LinearRow, Meaning, RowTotal};
use super::simplex::Nonzero;
use crate::model::{Constraint, ConstraintKind, IDENTITY, Model, Sum, Term};

const MOST_STEPS: u64 = 2_400;
const STEPS_BETWEEN_LOOKS: u64 = 20;

/// A row whose columns run from 0 to 1, and whose largest entry is 1.
struct ScaledRow {
    entries: Vec<Nonzero>,
    constant: f64,
    divisor: f64,
    /// The least that its dual value may be.
    floor: f64,
    stride: f64,
}

pub struct FirstOrder {
    part: LinearPart,
    rows: Vec<ScaledRow>,
    costs: Vec<f64>,
    /// What one unit of `costs` is worth in the objective.
    unit: f64,
    strides: Vec<f64>,
    primal: Vec<f64>,
    dual: Vec<f64>,
    best_bound: f64,
    best_dual: Vec<f64>,
    steps: u64,
    work_per_step: u64,
}

impl ScaledRow {
    fn new(part: &LinearPart, row: &LinearRow, divisor: f64) -> Self {
        let mut entries = Vec::new();
        for entry in &row.entries {
            let range = part.columns[entry.column as usize].range;
            entries
                .push(Nonzero { index: entry.column, value: entry.weight as f64 * range as f64 / divisor });
        }
        ScaledRow {
            constant: row.constant as f64 / divisor,
            divisor,
            floor: if row.is_equation { f64::NEG_INFINITY } else { 0.0 },
            stride: 1.0 / entries.iter().map(|entry| entry.value.abs()).sum::<f64>().max(1.0),
            entries,
        }
    }
}

impl FirstOrder {
    /// `None` if there is nothing to count or to bound.
    pub fn new(model: &Model) -> Option<Self> {
        let has_sum = model.constraints.iter().any(|it| matches!(it.kind, ConstraintKind::Between { .. }));
        if !has_sum && model.at_most_one.is_empty() && model.exactly_one.is_empty() {
            return None;
        }
        let part = LinearPart::new(model, &model.domains);
        let rows: Vec<ScaledRow> =
            part.rows.iter().map(|row| ScaledRow::new(&part, row, part.largest(row).max(1) as f64)).collect();
        let mut loads = vec![0.0_f64; part.columns.len()];
        for entry in rows.iter().flat_map(|row| &row.entries) {
            loads[entry.index as usize] += entry.value.abs();
        }
        let priced =
            part.objective.as_ref().map_or(Vec::new(), |row| ScaledRow::new(&part, row, 1.0).entries);
        let unit = priced.iter().map(|entry| entry.value.abs()).sum::<f64>() / priced.len().max(1) as f64;
        let mut costs = vec![0.0; part.columns.len()];
        for entry in &priced {
            costs[entry.index as usize] = entry.value / unit;
        }
        let size = costs.len() + rows.iter().map(|row| 2 + row.entries.len()).sum::<usize>();
        Some(FirstOrder {
            strides: loads.iter().map(|load| 1.0 / load.max(0.01)).collect(),
            primal: vec![0.0; costs.len()],
            dual: vec![0.0; rows.len()],
            best_bound: f64::NEG_INFINITY,
            best_dual: Vec::new(),
            steps: 0,
            work_per_step: 8 + size as u64 / 4,
            part,
            rows,
            costs,
            unit,
        })
    }

    /// Gives whether there is nothing more to do.
    pub fn iterate(&mut self, work: u64) -> bool {
        // First the reduced costs, and then the primal values a step ahead.
        let mut scratch = vec![0.0; self.costs.len()];
        for _ in 0..=work / self.work_per_step {
            scratch.copy_from_slice(&self.costs);
            for (row, &dual) in self.rows.iter().zip(&self.dual).filter(|&(_, &dual)| dual != 0.0) {
                for entry in &row.entries {
                    scratch[entry.index as usize] += dual * entry.value;
                }
            }
            self.steps += 1;
            if self.steps.is_multiple_of(STEPS_BETWEEN_LOOKS) && self.note_bound(&scratch)
                || self.steps >= MOST_STEPS
            {
                return true;
            }
            for ((ahead, value), stride) in scratch.iter_mut().zip(&mut self.primal).zip(&self.strides) {
                let next = (*value - stride * *ahead).clamp(0.0, 1.0);
                *ahead = 2.0 * next - *value;
                *value = next;
            }
            let mut largest_change = 0.0_f64;
            for (row, dual) in self.rows.iter().zip(&mut self.dual) {
                let terms = row.entries.iter().map(|entry| entry.value * scratch[entry.index as usize]);
                let next = (*dual + row.stride * (row.constant + terms.sum::<f64>())).max(row.floor);
                largest_change = largest_change.max((next - *dual).abs());
                *dual = next;
            }
            // Without an objective, dual values that have come to rest mean that the rows can all be met.
            if self.part.objective.is_none() && largest_change < 1e-4 {
                return true;
            }
        }
        false
    }

    /// Gives whether the bound is more than any solution could cost.
    fn note_bound(&mut self, reduced_costs: &[f64]) -> bool {
        let bound = self.rows.iter().zip(&self.dual).map(|(row, dual)| row.constant * dual).sum::<f64>()
            + reduced_costs.iter().map(|cost| cost.min(0.0)).sum::<f64>();
        if bound > self.best_bound {
            self.best_bound = bound;
            self.best_dual.clone_from(&self.dual);
        }
        bound > 0.01 + self.costs.iter().map(|cost| cost.max(0.0)).sum::<f64>()
    }

    /// The model with the new constraint, if that refutes it or lifts its objective above `floor`.
    pub fn strengthened(&self, model: &Model, floor: i64) -> Option<Model> {
        let objective = model.objective.zip(self.part.objective.as_ref()).filter(|_| self.unit > 0.0);
        let unit = if objective.is_some() { self.unit } else { 1.0 };
        let known = objective.map_or(0.0, |(_, row)| (i128::from(floor) - row.constant) as f64);
        if self.best_bound * unit <= known + 0.01 {
            return None;
        }
        let rates: Vec<f64> =
            self.rows.iter().zip(&self.best_dual).map(|(row, dual)| dual * unit / row.divisor).collect();
        let largest = rates.iter().fold(0.0, |most: f64, rate| most.max(rate.abs()));
        let precision = (65_536.0 / largest.min(1.0)).min(LARGEST_FACTOR).round();
        let mut total = RowTotal::default();
        total.reset(self.part.columns.len());
        for (row, rate) in self.part.rows.iter().zip(rates) {
            total.add(row, rate * precision);
        }
        if let Some((_, row)) = objective {
            total.add(row, precision);
        }
        let mut model = model.clone();
        let mut sum = self.as_sum(&total, &mut model);
        if let Some((var, _)) = objective {
            sum.terms.push(Term { var, table: IDENTITY, scale: -precision as i128 });
        }
        let (low, _) = model.tables.bounds(&sum, &model.domains);
        if low > 0 {
            return Some(Model { impossible: true, ..model });
        }
        let kind = ConstraintKind::Between { sum, low, high: 0 };
        model.constraints.push(Constraint { guards: Vec::new(), kind, implied: true });
        objective.map(|_| model)
    }

    /// The tables that the sum needs are added to the model.
    fn as_sum(&self, total: &RowTotal, model: &mut Model) -> Sum {
        let mut sum = Sum::constant(total.constant);
        for columns in self.part.columns.chunk_by(|a, b| a.var == b.var) {
            let var = columns[0].var;
            let weights = &total.weights[self.part.span(var)];
            match columns[0].meaning {
                _ if weights.iter().all(|&weight| weight == 0) => {}
                Meaning::Above(base) => {
                    sum.constant -= weights[0] * i128::from(base);
                    sum.terms.push(Term { var, table: IDENTITY, scale: weights[0] });
                }
                Meaning::Is(_) if var.size() == 2 => {
                    sum.terms.push(Term { var, table: IDENTITY, scale: weights[0] })
                }
                Meaning::Is(_) => {
                    let mut table = vec![0; var.size() as usize];
                    for (column, &weight) in columns.iter().zip(weights) {
                        if let Meaning::Is(value) = column.meaning {
                            table[value as usize] = weight;
                        }
                    }
                    sum.terms.push(Term { var, table: model.tables.add(table.into()), scale: 1 });
                }
            }
        }
        sum
    }
}
