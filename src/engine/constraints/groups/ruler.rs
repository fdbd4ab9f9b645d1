//! Distances in a graph as if every link were true. No search can make a way shorter than these.

use super::super::Stamps;
use super::NodeIndex;

pub struct Ruler {
    seen: Stamps,
    steps: Vec<u32>,
    queue: Vec<u32>,
    farthest: usize,
}

impl Ruler {
    pub fn new(count: usize) -> Self {
        Ruler { seen: Stamps::new(count), steps: vec![0; count], queue: Vec::new(), farthest: 0 }
    }

    pub fn measure_from(&mut self, index: &NodeIndex, start: u32, farthest: usize) {
        self.farthest = farthest;
        self.seen.clear();
        self.seen.add(start);
        self.steps[start as usize] = 0;
        self.queue.clear();
        self.queue.push(start);
        let mut at = 0;
        while let Some(&node) =
            self.queue.get(at).filter(|&&node| (self.steps[node as usize] as usize) < farthest)
        {
            for next in &index.neighbours[node as usize] {
                if self.seen.add(next.node) {
                    self.steps[next.node as usize] = self.steps[node as usize] + 1;
                    self.queue.push(next.node);
                }
            }
            at += 1;
        }
    }

    /// From the last start; at most one more than was measured.
    pub fn steps(&self, node: u32) -> usize {
        if self.seen.has(node) { self.steps[node as usize] as usize } else { self.farthest + 1 }
    }
}
