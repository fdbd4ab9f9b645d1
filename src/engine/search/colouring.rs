//! Tries to show that the variables which must differ have no solution even by themselves.
//!
//! One rule that tells the colours apart takes all symmetry from a model, and a proof must then go through every
//! renaming of the colours. Without that rule the proof is as short as ever.

use super::task::ModelTask;
use super::{Engine, Goal, Race};
use crate::engine::schedule::{Debt, Search, Started, Turn};
use crate::engine::{Method, Strategy};
use crate::limits::Halt;

/// Its race is `ModelTask::colouring`.
struct ColouringAlone {
    debt: Debt,
}

pub fn start<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    let Some(model) =
        task.model.colouring.clone().filter(|_| task.best.is_none() && task.has_room_for_more())
    else {
        return Ok(None);
    };
    let mut engine = Engine::new(task.budget, 1);
    if task.strategy == Strategy::Hurried {
        engine.learning = Strategy::Hurried;
    }
    task.colouring = Some(Box::new(Race::new(model, Goal::Collect(1), &engine)));
    Ok(Some(Box::new(ColouringAlone { debt: Debt::default() })))
}

impl Search<ModelTask<'_>> for ColouringAlone {
    fn work_for(&mut self, work: u64, task: &mut ModelTask) -> Result<Turn, Halt> {
        let (Some(work), Some(race)) = (self.debt.repay(work), &mut task.colouring) else {
            return Ok(Turn::Paused);
        };
        let before = race.spent();
        race.run(before + work)?;
        self.debt.charge(race.spent() - before, work);
        let Some(race) = task.colouring.take_if(|race| race.is_finished()) else { return Ok(Turn::Paused) };
        let mut engine = Engine::new(task.budget, 1);
        let has_solution = !race.finish(&mut engine).is_empty();
        task.stats.add(&engine.stats);
        Ok(if has_solution { Turn::Retired } else { task.settle(Vec::new(), Method::ColouringAlone) })
    }
}
