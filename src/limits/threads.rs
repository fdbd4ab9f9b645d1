//! Work on several threads, as far as the host has them.

use super::Budget;
use std::sync::{Mutex, MutexGuard, PoisonError};

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Budget {
    /// Runs each of `helpers` on a thread of its own, and meanwhile `own` on this one. Gives the result of
    /// `own`, and those of the helpers in their order.
    ///
    /// The host may have fewer threads, or none. `own` is told how many helpers run. Those are the first
    /// ones; the others are dropped before it starts, and it must be able to do without them.
    pub fn beside<Own, T: Send>(
        &self,
        helpers: impl IntoIterator<Item = impl FnOnce() -> T + Send>,
        own: impl FnOnce(usize) -> Own,
    ) -> (Own, Vec<T>) {
        let helpers: Vec<_> = helpers.into_iter().map(|helper| Mutex::new(Some(helper))).collect();
        if helpers.is_empty() {
            return (own(0), Vec::new());
        }
        let results: Vec<_> = helpers.iter().map(|_| Mutex::new(None)).collect();
        let unclaimed = Mutex::new(helpers.iter().zip(&results));
        let help = || {
            let Some((helper, result)) = locked(&unclaimed).next() else { return };
            let helper = locked(helper).take();
            *locked(result) = helper.map(|helper| helper());
        };
        let mut own = Some(own);
        let mut own_result = None;
        self.host().run_beside(helpers.len(), &help, &mut |started| {
            for helper in helpers.iter().skip(started) {
                locked(helper).take();
            }
            own_result = own.take().map(|own| own(started.min(helpers.len())));
        });
        let results = results.iter().filter_map(|result| locked(result).take()).collect();
        (own_result.expect("a host calls `own` once"), results)
    }

    /// Runs all of `jobs`, side by side if the host has threads and else one after another. Gives their
    /// results in order. No job may wait for another.
    pub fn run_all<T: Send>(&self, jobs: impl IntoIterator<Item = impl FnOnce() -> T + Send>) -> Vec<T> {
        let jobs: Vec<_> = jobs.into_iter().collect();
        let results: Vec<_> = jobs.iter().map(|_| Mutex::new(None)).collect();
        let waiting = Mutex::new(jobs.into_iter().zip(&results));
        let work = || {
            loop {
                let Some((job, result)) = locked(&waiting).next() else { return };
                *locked(result) = Some(job());
            }
        };
        self.beside(std::iter::repeat_n(&work, results.len().saturating_sub(1)), |_| work());
        results.iter().filter_map(|result| locked(result).take()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Budget;
    use crate::host::Host;
    use std::sync::{Arc, mpsc};
    use std::time::Duration;

    struct OneThread;

    impl Host for OneThread {
        fn now(&self) -> Duration {
            Duration::ZERO
        }
    }

    #[test]
    fn every_job_runs_with_threads_or_without() {
        for budget in [Budget::new(None, None), Budget::on(Arc::new(OneThread), None, None)] {
            assert_eq!(budget.run_all((1..=4).map(|number| move || number * number)), [1, 4, 9, 16]);
        }
    }

    #[test]
    fn helpers_without_a_thread_are_dropped_before_anyone_waits_for_them() {
        for (budget, count) in
            [(Budget::new(None, None), 3), (Budget::on(Arc::new(OneThread), None, None), 0)]
        {
            let (sender, receiver) = mpsc::sync_channel(0);
            let helpers = vec![sender; 3].into_iter().map(|sender| move || sender.send(()).is_ok());
            let (seen, sent) = budget.beside(helpers, |started| (started, receiver.iter().count()));
            assert_eq!((seen, sent), ((count, count), vec![true; count]));
        }
    }
}
