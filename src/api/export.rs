//! A puzzle as a link.

use super::{Error, LinkFormat, LoadedPuzzle, Run};
use crate::diagnostic::{Code, Fault};
use crate::import::links;

impl LoadedPuzzle {
    /// The link at which a site opens this puzzle. The error names each rule or given that the link cannot carry.
    pub fn export(&self, format: LinkFormat, run: &Run) -> Result<String, Error> {
        let (loaded, budget) = (&self.loaded, self.budget(run));
        let mut faults = loaded.faults.clone();
        match budget.poll().and_then(|()| links::export(loaded, format, &budget, &mut faults)) {
            Ok(Some(link)) => return Ok(link),
            Ok(None) if faults.has_errors() => {}
            Ok(None) => faults.push(Fault::internal("a link was refused without a reason")),
            Err(halt) => faults.push(Fault::unplaced(
                Code::CannotExport,
                format!("writing the link was stopped ({})", halt.name()),
            )),
        }
        Err(Error::new(faults.resolve(&loaded.sources, loaded.fallback())))
    }
}
