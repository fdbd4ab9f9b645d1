//! A worker process, as the batch sees it.

use super::protocol::{BatchTask, JobResult, Reply};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

const LONGEST_NAP: Duration = Duration::from_millis(4);
/// Larger replies could fill the pipe during a nap, which would hold the worker up.
const SMALL_REPLY: usize = 1 << 10;

pub struct WorkerEvent {
    /// The worker's.
    pub number: u64,
    /// Nothing if it has died.
    pub reply: Option<Reply>,
}

pub struct Worker {
    pub number: u64,
    pub child: Child,
    /// The positions of its puzzles; it is at work on the first.
    pub list: VecDeque<usize>,
    pub since: Instant,
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Worker {
    pub fn start(number: u64, task: &BatchTask, events: mpsc::SyncSender<WorkerEvent>) -> io::Result<Worker> {
        let mut command = Command::new(std::env::current_exe()?);
        let child = command.arg("worker").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut worker = Worker { number, child, list: VecDeque::new(), since: Instant::now() };
        let replies = worker.child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        std::thread::Builder::new().spawn(move || relay(number, replies, &events))?;
        worker.send(task);
        Ok(worker)
    }

    /// A failure means that the worker is dead, which its reader reports.
    pub fn send(&mut self, order: &impl serde::Serialize) {
        if let (Ok(mut line), Some(orders)) = (serde_json::to_vec(order), &mut self.child.stdin) {
            line.push(b'\n');
            let _ = orders.write_all(&line);
        }
    }
}

fn relay(number: u64, replies: ChildStdout, events: &mpsc::SyncSender<WorkerEvent>) {
    let mut replies = BufReader::with_capacity(1 << 16, replies);
    while let Some((reply, bytes)) = read_reply(&mut replies) {
        let nap = LONGEST_NAP.min(reply.rest / 2);
        if events.send(WorkerEvent { number, reply: Some(reply) }).is_err() {
            return;
        }
        // Waking up for each reply would cost as much as a small puzzle does, so several may gather.
        if bytes <= SMALL_REPLY && replies.buffer().is_empty() {
            std::thread::sleep(nap);
        }
    }
    let _ = events.send(WorkerEvent { number, reply: None });
}

/// Also gives its size.
fn read_reply(replies: &mut BufReader<ChildStdout>) -> Option<(Reply, usize)> {
    let mut whole_line = || {
        let mut line = String::new();
        replies.read_line(&mut line).ok()?;
        (line.pop()? == '\n').then_some(line)
    };
    let (head, line) = (whole_line()?, whole_line()?);
    let (mut reply, bytes): (Reply, _) = (serde_json::from_str(&head).ok()?, head.len() + line.len());
    if let JobResult::Done(record) = &mut reply.answer {
        record.line = line;
    }
    Some((reply, bytes))
}
