//! The process that solves a batch's puzzles, one at a time.
//!
//! Memory is limited by a process's resident size, so puzzles that run side by side need a process each.

use super::attempt::{JobEnd, attempt};
use super::protocol::{BatchTask, Job, JobResult, NextStep, Reply, SLOW};
use crate::api::KindCache;
use crate::host::Host;
use crate::process::Process;
use std::io::{self, BufWriter, Write};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// What earlier puzzles may leave behind, which counts against the next one's limit.
const LEFTOVER_BYTES: usize = 32 << 20;
/// No puzzle can take much memory in less time than this, and asking for the size is not free.
const TIME_TO_GROW: Duration = Duration::from_millis(2);

/// The lines of standard input. When it closes the batch is gone, and the process ends even in mid-search.
fn orders() -> io::Result<mpsc::Receiver<String>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            let _ = sender.send(line);
        }
        std::process::exit(0)
    })?;
    Ok(receiver)
}

pub fn serve() -> io::Result<()> {
    let orders = orders()?;
    let task: BatchTask = serde_json::from_str(&orders.recv().unwrap_or_default())?;
    let leftover =
        LEFTOVER_BYTES.min(task.memory_limit.unwrap_or_else(|| Process.default_memory_limit()) / 8);
    let most_bytes = Process.memory_in_use() + leftover;
    let (mut kinds, mut out) = (KindCache::default(), BufWriter::new(io::stdout().lock()));
    for order in orders {
        let mut jobs = serde_json::from_str::<Vec<Job>>(&order)?.into_iter();
        let mut quickest = SLOW;
        while let Some(job) = jobs.next() {
            let start = Instant::now();
            let JobEnd { answer, was_stopped } = attempt(&mut kinds, &task, job);
            let time = start.elapsed();
            let is_last = jobs.len() == 0 || time >= SLOW;
            let is_large = (is_last || time >= TIME_TO_GROW) && Process.memory_in_use() > most_bytes;
            let next = match (was_stopped || is_large, is_last) {
                (true, _) => NextStep::Retires,
                (_, true) => NextStep::Waits,
                _ => NextStep::Continues,
            };
            quickest = quickest.min(time);
            let left = if next == NextStep::Continues { jobs.len() } else { 0 };
            let reply = Reply { answer, next, rest: quickest * left as u32 };
            serde_json::to_writer(&mut out, &reply)?;
            let line = if let JobResult::Done(record) = &reply.answer { &record.line } else { "" };
            writeln!(out, "\n{line}")?;
            out.flush()?;
            if next != NextStep::Continues {
                break;
            }
        }
    }
    Ok(())
}
