//! Which questions must be looked at again. A question is the group of one node, or the shapes of two groups.
//!
//! A question watches every node that it has ever looked at. That is more than it needs, but stays right when the
//! search goes back.

use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// Past this many watches, every change wakes every question.
const MOST_WATCHES: usize = 1 << 22;

pub struct Watchlist {
    questions: Vec<u32>,
    watchers: Vec<Vec<u32>>,
    /// Each has a question in its upper half and a node in its lower.
    watches: FxHashSet<u64>,
    /// It may also hold questions that are no longer due.
    queue: VecDeque<u32>,
    is_due: Vec<bool>,
}

impl Watchlist {
    pub fn new(nodes: usize, questions: Vec<u32>) -> Self {
        Watchlist {
            watchers: vec![Vec::new(); nodes],
            watches: FxHashSet::default(),
            queue: VecDeque::new(),
            is_due: vec![false; questions.iter().max().map_or(0, |&last| last as usize + 1).max(nodes)],
            questions,
        }
    }

    pub fn is_full(&self) -> bool {
        self.watches.len() >= MOST_WATCHES
    }

    pub fn watch(&mut self, question: u32, nodes: &[u32]) {
        if self.is_full() {
            return;
        }
        for &node in nodes {
            if self.watches.insert(u64::from(question) << 32 | u64::from(node)) {
                self.watchers[node as usize].push(question);
            }
        }
    }

    pub fn wake(&mut self, question: u32) {
        if !std::mem::replace(&mut self.is_due[question as usize], true) {
            self.queue.push_back(question);
        }
    }

    pub fn wake_all(&mut self) {
        for at in 0..self.questions.len() {
            self.wake(self.questions[at]);
        }
    }

    pub fn wake_watchers(&mut self, node: u32) {
        for at in 0..self.watchers[node as usize].len() {
            self.wake(self.watchers[node as usize][at]);
        }
    }

    /// Another question has answered this one too.
    pub fn excuse(&mut self, question: u32) {
        self.is_due[question as usize] = false;
    }

    pub fn next_due(&mut self) -> Option<u32> {
        while let Some(question) = self.queue.pop_front() {
            if std::mem::take(&mut self.is_due[question as usize]) {
                return Some(question);
            }
        }
        None
    }
}
