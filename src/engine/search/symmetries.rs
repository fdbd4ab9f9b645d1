//! Looks for the model's symmetries, and has all searches break them from then on.
//!
//! That loses solutions, so it is only done where one is enough. A search that is under way need not start again:
//! the branches that it has finished had no solution that is still wanted, so the least of each set of solutions
//! that are alike lies in the rest.

use super::task::ModelTask;
use crate::engine::Method;
use crate::engine::schedule::{Search, Started, Turn};
use crate::engine::symmetry::SymmetryFinder;
use crate::limits::Halt;

pub fn start<'a>(task: &mut ModelTask<'a>) -> Started<ModelTask<'a>> {
    if !task.wants_one() || !task.is_whole() || !task.has_room_for_more() {
        return Ok(None);
    }
    Ok(SymmetryFinder::new(&task.model).map(|finder| Box::new(finder) as _))
}

impl Search<ModelTask<'_>> for SymmetryFinder {
    fn work_for(&mut self, work: u64, task: &mut ModelTask) -> Result<Turn, Halt> {
        if !self.search_for(work, task.budget)? {
            return Ok(Turn::Paused);
        }
        task.symmetries = self.breakers();
        if !task.symmetries.is_empty() {
            task.stats.used(Method::SymmetryBreaking);
        }
        Ok(Turn::Retired)
    }
}
