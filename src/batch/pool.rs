//! Shares puzzles out among worker processes, and replaces those that die or overrun.
//!
//! A worker gets a list of puzzles at a time, which keeps the cost for each small. When one of them turns
//! out slow, the rest of the list is taken back for the others.

use super::process::{Worker, WorkerEvent};
use super::protocol::{BatchTask, Job, JobResult, NextStep, Reply, SLOW};
use super::record::Record;
use super::walk::ListedPuzzle;
use crate::api::{Halt, Verdict};
use crate::diagnostic::{Code, Diagnostic, Fault, Sources, Span};
use crate::process::is_interrupted;
use std::collections::{BTreeSet, VecDeque};
use std::sync::mpsc;
use std::time::{Duration, Instant};

const LONGEST_LIST: usize = 64;
/// How often the clock and Ctrl-C are looked at.
const TICK: Duration = Duration::from_millis(20);
/// How long after its time limit a puzzle may take to wind up, besides a tenth of the limit.
const OVERRUN: Duration = Duration::from_secs(3);

/// Takes the answers, in the order in which they come.
pub trait Customer {
    type Error: From<Box<Fault>>;

    fn answer(&mut self, position: usize, answer: JobResult) -> Result<(), Self::Error>;

    /// The fingerprint of the puzzle's stored result.
    fn settled(&self, _name: &str) -> Option<String> {
        None
    }

    /// Whether so many answers wait for an earlier one that no later puzzle should be started.
    fn is_full(&self) -> bool {
        false
    }

    /// Called every few hundredths of a second.
    fn tick(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

struct Pool<'a, C> {
    puzzles: &'a [ListedPuzzle],
    task: &'a BatchTask,
    customer: &'a mut C,
    size: usize,
    workers: Vec<Worker>,
    started: u64,
    events: mpsc::SyncSender<WorkerEvent>,
    /// The first puzzle that has never been handed out.
    fresh: usize,
    taken_back: BTreeSet<usize>,
    unanswered: usize,
}

/// Answers every puzzle once, on at most `size` processes, unless Ctrl-C comes first.
pub fn work<C: Customer>(
    puzzles: &[ListedPuzzle],
    task: &BatchTask,
    size: usize,
    customer: &mut C,
) -> Result<(), C::Error> {
    let (events, news) = mpsc::sync_channel(4 * LONGEST_LIST);
    let (workers, taken_back, unanswered) = (Vec::new(), BTreeSet::new(), puzzles.len());
    let mut pool =
        Pool { puzzles, task, customer, size, workers, started: 0, events, fresh: 0, taken_back, unanswered };
    let mut last_tick = Instant::now();
    loop {
        pool.hand_out()?;
        if pool.unanswered == 0 {
            return Ok(());
        }
        let event = news.recv_timeout(TICK);
        if is_interrupted() {
            return Ok(());
        }
        if let Ok(event) = event {
            pool.receive(event)?;
        }
        if last_tick.elapsed() >= TICK {
            // Replies that waited while the output was blocked must not pass for slow puzzles.
            for event in news.try_iter() {
                pool.receive(event)?;
            }
            pool.watch_clock()?;
            pool.customer.tick()?;
            last_tick = Instant::now();
        }
    }
}

impl<C: Customer> Pool<'_, C> {
    fn answer(&mut self, position: usize, answer: JobResult) -> Result<(), C::Error> {
        self.unanswered -= 1;
        self.customer.answer(position, answer)
    }

    fn next_position(&mut self) -> Option<usize> {
        self.taken_back.pop_first().or_else(|| {
            (self.fresh < self.puzzles.len() && !self.customer.is_full()).then(|| {
                self.fresh += 1;
                self.fresh - 1
            })
        })
    }

    /// Lists get shorter towards the end, so that the workers finish together.
    fn next_list(&mut self) -> Result<(VecDeque<usize>, Vec<Job>), C::Error> {
        let waiting = self.taken_back.len() + self.puzzles.len() - self.fresh;
        let length = (waiting / (2 * self.size - 1)).clamp(1, LONGEST_LIST);
        let (mut list, mut jobs) = (VecDeque::new(), Vec::new());
        while list.len() < length
            && let Some(position) = self.next_position()
        {
            let ListedPuzzle { name, source, is_named } = &self.puzzles[position];
            match source {
                Ok(source) => {
                    let settled = self.customer.settled(name);
                    jobs.push(Job {
                        name: name.clone(),
                        source: source.clone(),
                        is_named: *is_named,
                        settled,
                    });
                    list.push_back(position);
                }
                Err(why) => self.answer(position, JobResult::Done(Record::refused(name, (**why).clone())))?,
            }
        }
        Ok((list, jobs))
    }

    fn hand_out(&mut self) -> Result<(), C::Error> {
        loop {
            let at =
                self.workers.iter().position(|worker| worker.list.is_empty()).unwrap_or(self.workers.len());
            if at == self.size {
                return Ok(());
            }
            let (list, jobs) = self.next_list()?;
            if list.is_empty() {
                return Ok(());
            }
            if at == self.workers.len() {
                self.started += 1;
                match Worker::start(self.started, self.task, self.events.clone()) {
                    Ok(worker) => self.workers.push(worker),
                    Err(error) if at == 0 => {
                        let message = format!("cannot start a process to solve puzzles in: {error}");
                        return Err(Fault::new(Code::Internal, Span::NONE, message).into());
                    }
                    // The system allows no more processes or pipes, so those that run will have to do.
                    Err(_) => {
                        self.size = at;
                        self.taken_back.extend(list);
                        continue;
                    }
                }
            }
            let worker = &mut self.workers[at];
            worker.send(&jobs);
            worker.list = list;
            worker.since = Instant::now();
        }
    }

    fn receive(&mut self, WorkerEvent { number, reply }: WorkerEvent) -> Result<(), C::Error> {
        let Some(at) = self.workers.iter().position(|worker| worker.number == number) else { return Ok(()) };
        let Some(Reply { answer, next, .. }) = reply else { return self.bury(at) };
        let worker = &mut self.workers[at];
        let Some(position) = worker.list.pop_front() else { return Ok(()) };
        worker.since = Instant::now();
        if next != NextStep::Continues {
            self.taken_back.extend(worker.list.drain(..));
        }
        // A worker that goes on with a list which was taken back would do others' work again.
        if next == NextStep::Retires || next == NextStep::Continues && worker.list.is_empty() {
            self.workers.swap_remove(at);
        }
        self.answer(position, answer)
    }

    /// Ends a worker, and gives the puzzle that it was at work on.
    fn dismiss(&mut self, at: usize) -> (Worker, Option<usize>) {
        let mut worker = self.workers.swap_remove(at);
        let _ = worker.child.kill();
        let position = worker.list.pop_front();
        self.taken_back.extend(worker.list.drain(..));
        (worker, position)
    }

    fn bury(&mut self, at: usize) -> Result<(), C::Error> {
        let (mut worker, Some(position)) = self.dismiss(at) else { return Ok(()) };
        let name = &self.puzzles[position].name;
        let ending = worker.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let fault = Fault::new(
            Code::Internal,
            Span::NONE,
            format!("the process solving {name} died ({ending})"),
        )
        .help(
            "if the machine ran out of memory, lower --memory-limit or --threads; if not, please report it",
        );
        self.answer(
            position,
            JobResult::Done(Record::refused(name, Diagnostic::alone(fault, &Sources::default()))),
        )
    }

    fn watch_clock(&mut self) -> Result<(), C::Error> {
        let longest = self.task.time_limit.map_or(Duration::MAX, |limit| limit + limit / 10 + OVERRUN);
        for at in (0..self.workers.len()).rev() {
            let worker = &mut self.workers[at];
            let seconds = worker.since.elapsed();
            if worker.list.len() > 1 && seconds > 2 * SLOW {
                self.taken_back.extend(worker.list.drain(1..));
            }
            if !worker.list.is_empty()
                && seconds > longest
                && let (_, Some(position)) = self.dismiss(at)
            {
                let verdict = Verdict::stopped(Halt::Time, seconds);
                self.answer(
                    position,
                    JobResult::Done(Record::unsolved(&self.puzzles[position].name, verdict)),
                )?;
            }
        }
        Ok(())
    }
}
