//! Follows `connected`, `loop` and `circuit` by the nodes on the frontier: those that have some links decided and
//! some not. For `connected` a state says which of them are joined, and for the others which are the two ends of
//! one path (Knuth's frontier method). The rules beside a loop or a circuit see to its degrees and directions.

use super::encoding::{Reading, Truth};
use super::key::{KeyField, KeySpace};
use crate::model::{Fact, Graph, Shape, UnionFind};

/// No sweep gets through a wider frontier.
const MOST_SEATS: usize = 120;

/// A node has a seat for as long as it is on the frontier.
#[derive(Clone, Copy)]
pub enum GraphEvent {
    Enter(usize),
    Join(usize, usize),
    Leave(usize),
}

pub struct TimedEvent {
    pub step: usize,
    pub event: GraphEvent,
    /// It happens only if this reads 1.
    pub condition: Option<Reading>,
}

pub struct GraphSchedule {
    shape: Shape,
    seats: usize,
    /// By rising step.
    pub events: Vec<TimedEvent>,
}

/// A link that may be true, between nodes that may be.
struct LiveLink {
    ends: [usize; 2],
    condition: Option<Reading>,
    /// When it and both its nodes are decided. `None` if they are from the start.
    step: Option<usize>,
}

impl GraphSchedule {
    /// `None` if the frontier gets too wide.
    pub fn new(graph: &Graph, truth: impl Fn(Fact) -> Truth) -> Option<Self> {
        let nodes: Vec<Truth> = graph.nodes.iter().map(|&node| truth(node)).collect();
        let links = timed_links(graph, &nodes, truth);
        let mut links_left = vec![0usize; nodes.len()];
        let mut entry_steps: Vec<Option<usize>> = nodes.iter().map(step_of).collect();
        for link in &links {
            for node in link.ends {
                links_left[node] += 1;
                entry_steps[node] = entry_steps[node].or(link.step);
            }
        }
        let mut entering: Vec<usize> =
            (0..nodes.len()).filter(|&node| !matches!(nodes[node], Truth::Known(false))).collect();
        entering.sort_by_key(|&node| entry_steps[node]);
        let mut entering = entering.into_iter().peekable();
        let mut schedule = GraphSchedule { shape: graph.shape, seats: 0, events: Vec::new() };
        let mut seats = vec![0; nodes.len()];
        let mut free_seats = Vec::new();
        for link in links.into_iter().map(Some).chain([None]) {
            let is_due = |node: &usize| link.as_ref().is_none_or(|link| entry_steps[*node] <= link.step);
            while let Some(node) = entering.next_if(is_due) {
                let step = entry_steps[node].unwrap_or(0);
                seats[node] = free_seats.pop().unwrap_or(schedule.seats);
                schedule.seats = schedule.seats.max(seats[node] + 1);
                if graph.shape == Shape::Connected {
                    schedule.add(step, GraphEvent::Enter(seats[node]), condition_of(&nodes[node]));
                }
                if links_left[node] == 0 {
                    schedule.add(step, GraphEvent::Leave(seats[node]), None);
                    free_seats.push(seats[node]);
                }
            }
            let Some(LiveLink { ends: [from, to], condition, step }) = link else { break };
            let step = step.unwrap_or(0);
            schedule.add(step, GraphEvent::Join(seats[from], seats[to]), condition);
            for node in [from, to] {
                links_left[node] -= 1;
                if links_left[node] == 0 {
                    schedule.add(step, GraphEvent::Leave(seats[node]), None);
                    free_seats.push(seats[node]);
                }
            }
        }
        debug_assert!(schedule.events.is_sorted_by_key(|event| event.step));
        (schedule.seats <= MOST_SEATS).then_some(schedule)
    }

    fn add(&mut self, step: usize, event: GraphEvent, condition: Option<Reading>) {
        self.events.push(TimedEvent { step, event, condition });
    }

    pub fn take_fields(&self, space: &mut KeySpace) -> GraphFields {
        GraphFields {
            shape: self.shape,
            seats: (0..self.seats).map(|_| space.take(self.seats as u64 + 1)).collect(),
            is_closed: space.take(1),
        }
    }
}

fn step_of(truth: &Truth) -> Option<usize> {
    if let Truth::Open(reading) = truth { Some(reading.step) } else { None }
}

fn condition_of(truth: &Truth) -> Option<Reading> {
    if let Truth::Open(reading) = truth { Some(reading.clone()) } else { None }
}

/// By rising step. Links that are certain wait until the sweep first touches the piece that they form.
fn timed_links(graph: &Graph, nodes: &[Truth], truth: impl Fn(Fact) -> Truth) -> Vec<LiveLink> {
    let mut pieces = UnionFind::new(nodes.len());
    let mut links = Vec::new();
    for link in &graph.links {
        let ends = [link.from as usize, link.to as usize];
        let own = truth(link.fact);
        let truths = [&own, &nodes[ends[0]], &nodes[ends[1]]];
        if truths.iter().all(|truth| !matches!(truth, Truth::Known(false))) {
            let step = truths.into_iter().filter_map(step_of).max();
            if step.is_none() {
                pieces.join(ends[0], ends[1]);
            }
            links.push(LiveLink { ends, condition: condition_of(&own), step });
        }
    }
    links.sort_by_key(|link| link.step);
    let mut first_touches = vec![None; nodes.len()];
    for link in &links {
        for node in link.ends {
            let first = &mut first_touches[pieces.root(node)];
            *first = first.or(link.step);
        }
    }
    for link in &mut links {
        link.step = link.step.or(first_touches[pieces.root(link.ends[0])]).or(Some(0));
    }
    links.sort_by_key(|link| link.step);
    links
}

/// Where a graph's part of a state is kept.
#[derive(Clone)]
pub struct GraphFields {
    shape: Shape,
    /// For `connected`: 0 for a false node, and otherwise one more than the least seat of its group.
    /// For the others: `UNTOUCHED`, `INSIDE`, or `END_OF` plus the seat of the path's other end.
    pub seats: Vec<KeyField>,
    /// A group or a cycle is complete, so nothing more may be true.
    pub is_closed: KeyField,
}

const UNTOUCHED: u64 = 0;
const INSIDE: u64 = 1;
const END_OF: u64 = 2;

impl GraphFields {
    /// Gives false if the graph can no longer get its shape.
    #[inline]
    pub fn apply(&self, event: GraphEvent, key: &mut [u64]) -> bool {
        match (self.shape, event) {
            (_, GraphEvent::Enter(seat)) => {
                self.seats[seat].set(key, seat as u64 + 1);
                self.is_closed.get(key) == 0
            }
            (Shape::Connected, GraphEvent::Join(a, b)) => {
                self.join_groups(a, b, key);
                true
            }
            (Shape::Connected, GraphEvent::Leave(seat)) => self.leave_group(seat, key),
            (_, GraphEvent::Join(a, b)) => self.join_paths(a, b, key),
            (_, GraphEvent::Leave(seat)) => {
                let is_end = self.seats[seat].get(key) >= END_OF;
                self.seats[seat].set(key, UNTOUCHED);
                !is_end
            }
        }
    }

    fn rename_group(&self, old: u64, new: u64, key: &mut [u64]) {
        for field in &self.seats[old as usize - 1..] {
            if field.get(key) == old {
                field.set(key, new);
            }
        }
    }

    fn join_groups(&self, a: usize, b: usize, key: &mut [u64]) {
        let (a, b) = (self.seats[a].get(key), self.seats[b].get(key));
        if a != 0 && b != 0 && a != b {
            self.rename_group(a.max(b), a.min(b), key);
        }
    }

    fn leave_group(&self, seat: usize, key: &mut [u64]) -> bool {
        let group = self.seats[seat].get(key);
        self.seats[seat].set(key, 0);
        if group != seat as u64 + 1 {
            return true;
        }
        if let Some(heir) = (seat..self.seats.len()).find(|&other| self.seats[other].get(key) == group) {
            self.rename_group(group, heir as u64 + 1, key);
            return true;
        }
        // Nothing can join this group any more, so it must be the only one.
        self.is_closed.set(key, 1);
        self.seats.iter().all(|field| field.get(key) == 0)
    }

    #[inline]
    fn join_paths(&self, a: usize, b: usize, key: &mut [u64]) -> bool {
        let (at_a, at_b) = (self.seats[a].get(key), self.seats[b].get(key));
        if at_a == INSIDE || at_b == INSIDE || self.is_closed.get(key) == 1 {
            return false;
        }
        self.seats[a].set(key, INSIDE);
        self.seats[b].set(key, INSIDE);
        if at_a == END_OF + b as u64 {
            self.is_closed.set(key, 1);
            return self.seats.iter().all(|field| field.get(key) < END_OF);
        }
        let far_end = |seat: usize, state: u64| if state == UNTOUCHED { seat as u64 } else { state - END_OF };
        let (far_a, far_b) = (far_end(a, at_a), far_end(b, at_b));
        self.seats[far_a as usize].set(key, END_OF + far_b);
        self.seats[far_b as usize].set(key, END_OF + far_a);
        true
    }
}
