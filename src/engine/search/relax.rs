//! Finds counting arguments, such as "more pigeons than holes", and bounds on the objective.
//!
//! It roughly solves the linear relaxation by Chambolle and Pock's primal-dual method. The dual values then
//! weigh the rows, which are added up in whole numbers to one new constraint. That constraint follows from
//! the model whatever the weights are, so no rounding can make an answer wrong.

use super::task::ModelTask;
use super::{Solver, SolverConfig};
use crate::engine::Method;
use crate::engine::schedule::{Search, Started, Turn};
use crate::limits::Halt;
use crate::model::{Constraint, ConstraintKind, DomainView, IDENTITY, LinearPart, Model, Row, Term};
use std::sync::Arc;

const MOST_STEPS: u64 = 2_400;
const STEPS_BETWEEN_LOOKS: u64 = 20;

/// A row whose columns run from 0 to 1, and whose largest entry is 1.
struct Scaled {
    entries: Vec<(u32, f64)>,
    constant: f64,
    divisor: f64,
    /// The least that its dual value may be.
    floor: f64,
    stride: f64,
}

pub struct Relaxation {
    part: LinearPart,
    rows: Vec<Scaled>,
    costs: Vec<f64>,
    /// What one unit of `costs` is worth in the objective.
    unit: f64,
    strides: Vec<f64>,
    primal: Vec<f64>,
    dual: Vec<f64>,
    /// The best bound so far, and its dual values.
    best: (f64, Vec<f64>),
    steps: u64,
    work_per_step: u64,
}

fn scaled(part: &LinearPart, row: &Row, divisor: f64) -> Scaled {
    let entry = |&(column, weight): &(u32, i128)| {
        (column, weight as f64 * part.columns[column as usize].range as f64 / divisor)
    };
    let entries: Vec<(u32, f64)> = row.entries.iter().map(entry).collect();
    Scaled {
        constant: row.constant as f64 / divisor,
        divisor,
        floor: if row.is_equation { f64::NEG_INFINITY } else { 0.0 },
        stride: 1.0 / entries.iter().map(|entry| entry.1.abs()).sum::<f64>().max(1.0),
        entries,
    }
}

impl Relaxation {
    /// `None` if there is nothing to count or to bound.
    pub fn new(model: &Model) -> Option<Self> {
        let has_sum = model
            .constraints
            .iter()
            .any(|constraint| matches!(constraint.kind, ConstraintKind::Between { .. }));
        (has_sum || !model.at_most_one.is_empty() || !model.exactly_one.is_empty()).then_some(())?;
        let part = LinearPart::new(model);
        let rows: Vec<Scaled> =
            part.rows.iter().map(|row| scaled(&part, row, part.largest(row).max(1) as f64)).collect();
        let (mut costs, mut loads) = (vec![0.0; part.columns.len()], vec![0.0; part.columns.len()]);
        rows.iter().flat_map(|row| &row.entries).for_each(|entry| loads[entry.0 as usize] += entry.1.abs());
        let priced = part.objective.as_ref().map_or(Vec::new(), |row| scaled(&part, row, 1.0).entries);
        let unit = priced.iter().map(|entry| entry.1.abs()).sum::<f64>() / priced.len().max(1) as f64;
        priced.iter().for_each(|entry| costs[entry.0 as usize] = entry.1 / unit);
        Some(Relaxation {
            strides: loads.iter().map(|load: &f64| 1.0 / load.max(0.01)).collect(),
            primal: vec![0.0; costs.len()],
            dual: vec![0.0; rows.len()],
            best: (f64::NEG_INFINITY, Vec::new()),
            steps: 0,
            work_per_step: 8
                + (costs.len() + rows.iter().map(|row| 2 + row.entries.len()).sum::<usize>()) as u64 / 4,
            part,
            rows,
            costs,
            unit,
        })
    }

    /// Gives whether there is nothing more to do.
    fn iterate(&mut self, work: u64) -> bool {
        let mut ahead = vec![0.0; self.costs.len()];
        for _ in 0..=work / self.work_per_step {
            ahead.copy_from_slice(&self.costs);
            for (row, dual) in self.rows.iter().zip(&self.dual).filter(|it| *it.1 != 0.0) {
                row.entries.iter().for_each(|entry| ahead[entry.0 as usize] += dual * entry.1);
            }
            self.steps += 1;
            if self.steps.is_multiple_of(STEPS_BETWEEN_LOOKS) && self.note_bound(&ahead)
                || self.steps >= MOST_STEPS
            {
                return true;
            }
            for ((ahead, value), stride) in ahead.iter_mut().zip(&mut self.primal).zip(&self.strides) {
                let next = (*value - stride * *ahead).clamp(0.0, 1.0);
                (*ahead, *value) = (2.0 * next - *value, next);
            }
            let mut largest_change = 0.0f64;
            for (row, dual) in self.rows.iter().zip(&mut self.dual) {
                let excess = row
                    .entries
                    .iter()
                    .fold(row.constant, |sum, entry| sum + entry.1 * ahead[entry.0 as usize]);
                let old = std::mem::replace(dual, (*dual + row.stride * excess).max(row.floor));
                largest_change = largest_change.max((*dual - old).abs());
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
        if bound > self.best.0 {
            self.best = (bound, self.dual.clone());
        }
        bound > 0.01 + self.costs.iter().map(|cost| cost.max(0.0)).sum::<f64>()
    }

    /// The model with the new constraint, if that refutes it or lifts its objective above `floor`.
    pub fn strengthened(&self, model: &Model, floor: i64) -> Option<Model> {
        let objective = model.objective.zip(self.part.objective.as_ref()).filter(|_| self.unit > 0.0);
        let (unit, least) =
            objective.map_or((1.0, 0.0), |it| (self.unit, (i128::from(floor) - it.1.constant) as f64));
        (self.best.0 * unit > least + 0.01).then_some(())?;
        let rates: Vec<f64> =
            self.rows.iter().zip(&self.best.1).map(|(row, dual)| dual * unit / row.divisor).collect();
        let largest = rates.iter().fold(0.0, |most: f64, rate| most.max(rate.abs()));
        let precision = (65_536.0 / largest.min(1.0)).min(1e14).round();
        let factors = rates.iter().map(|rate| (rate * precision).clamp(-1e14, 1e14).round() as i128);
        let rows = self.part.rows.iter().zip(factors).chain(objective.map(|it| (it.1, precision as i128)));
        let mut model = model.clone();
        let mut sum = self.part.total(rows, &mut model);
        sum.terms.extend(objective.map(|(var, _)| Term { var, table: IDENTITY, scale: -precision as i128 }));
        let low = model.tables.bounds(&sum, &model.domains).0;
        if low > 0 {
            return Some(Model { impossible: true, ..model });
        }
        model.constraints.push(Constraint {
            guards: Vec::new(),
            kind: ConstraintKind::Between { sum, low, high: 0 },
            implied: true,
        });
        objective.map(|_| model)
    }
}

pub fn start<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    Ok(Relaxation::new(&task.model).map(|relaxation| Box::new(relaxation) as _))
}

impl Search<ModelTask<'_>> for Relaxation {
    fn work_for(&mut self, work: u64, task: &mut ModelTask) -> Result<Turn, Halt> {
        if !self.iterate(work) {
            return task.budget.poll().map(|()| Turn::Paused);
        }
        let mut floor = 0;
        if let Some(objective) = task.model.objective {
            let mut solver = Solver::new(&task.model, SolverConfig::default());
            solver.settle(task.budget)?;
            floor = solver.domains().low(objective);
        }
        let Some(stronger) = self.strengthened(&task.model, floor) else { return Ok(Turn::Retired) };
        task.stats.used(Method::LinearRelaxation);
        if stronger.impossible {
            task.answer = Some(Vec::new());
            return Ok(Turn::Settled);
        }
        task.model = Arc::new(stronger);
        Ok(Turn::Retired)
    }
}
