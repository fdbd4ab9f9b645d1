//! Solves the linear relaxation once, roughly, and gives all searches the one constraint that sums it up.

use super::task::ModelTask;
use super::{Solver, SolverConfig};
use crate::engine::Method;
use crate::engine::linear::FirstOrder;
use crate::engine::schedule::{Search, Started, Turn};
use crate::limits::Halt;
use crate::model::DomainView;
use std::sync::Arc;

pub fn start<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    Ok(FirstOrder::new(&task.model).map(|relaxation| Box::new(relaxation) as _))
}

impl Search<ModelTask<'_>> for FirstOrder {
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
        if stronger.impossible {
            return Ok(task.settle(Vec::new(), Method::LinearRelaxation));
        }
        task.stats.used(Method::LinearRelaxation);
        task.model = Arc::new(stronger);
        Ok(Turn::Retired)
    }
}
