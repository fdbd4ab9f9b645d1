//! Which questions must be looked at again. A question is the group of one node, or the shapes of two groups.
//!
//! Each look at a question has a number, and the store keeps that of the last look which has not been undone. A change
//! at a node wakes a question if that look, or a later one, came to the node.

use crate::engine::store::Store;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// Past this many watches, every change wakes every question.
const MOST_WATCHES: usize = 1 << 22;

#[derive(Clone, Copy)]
struct NodeWatch {
    question: u32,
    /// The latest look at the question that came to the node.
    look: u32,
}

pub struct Watchlist {
    questions: Vec<u32>,
    watches: Vec<Vec<NodeWatch>>,
    /// Where a node's watches have a question. A key has the question in its upper half and the node in its lower.
    positions: FxHashMap<u64, u32>,
    /// The look in hand. It stops at the largest number, which then wakes more than it must.
    look: u32,
    /// The first of the store's cells, of which each question has one.
    last_looks: usize,
    /// It may also hold questions that are no longer due.
    queue: VecDeque<u32>,
    is_due: Vec<bool>,
}

impl Watchlist {
    pub fn new(nodes: usize, questions: Vec<u32>, store: &mut Store) -> Self {
        let count = questions.iter().max().map_or(0, |&last| last as usize + 1).max(nodes);
        Watchlist {
            questions,
            watches: vec![Vec::new(); nodes],
            positions: FxHashMap::default(),
            look: 0,
            last_looks: store.add_cells(vec![0; count]),
            queue: VecDeque::new(),
            is_due: vec![false; count],
        }
    }

    pub fn is_full(&self) -> bool {
        self.positions.len() >= MOST_WATCHES
    }

    /// Notes that the look in hand has come to these nodes.
    pub fn watch(&mut self, question: u32, nodes: &[u32]) {
        if self.is_full() {
            return;
        }
        for &node in nodes {
            let watches = &mut self.watches[node as usize];
            let key = u64::from(question) << 32 | u64::from(node);
            let position = *self.positions.entry(key).or_insert(watches.len() as u32);
            match watches.get_mut(position as usize) {
                Some(watch) => watch.look = self.look,
                None => watches.push(NodeWatch { question, look: self.look }),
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

    pub fn wake_watchers(&mut self, node: u32, store: &Store) {
        for at in 0..self.watches[node as usize].len() {
            let NodeWatch { question, look } = self.watches[node as usize][at];
            if look >= store.cell(self.last_looks + question as usize) {
                self.wake(question);
            }
        }
    }

    /// The look in hand has answered this question too, and will for as long as it is not undone.
    pub fn excuse(&mut self, question: u32, store: &mut Store) {
        self.is_due[question as usize] = false;
        store.set_cell(self.last_looks + question as usize, self.look);
    }

    /// Starts a look at the next question that is due.
    pub fn next_due(&mut self, store: &mut Store) -> Option<u32> {
        while let Some(question) = self.queue.pop_front() {
            if std::mem::take(&mut self.is_due[question as usize]) {
                self.look = self.look.saturating_add(1);
                store.set_cell(self.last_looks + question as usize, self.look);
                return Some(question);
            }
        }
        None
    }
}
