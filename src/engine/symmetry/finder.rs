//! Finds symmetries that together make up most or all of the others.
//!
//! It singles out one node after another until none has its like. Then, from the last of those back to the first, it
//! tries to put each other node of the same colour in its place. It never backtracks, so it may miss some.

use super::colouring::Colouring;
use super::graph::{ModelGraph, VarNodes};
use super::lex_leader::{LexLeader, Position};
use crate::limits::{Budget, Halt};
use crate::model::{Model, Role, UnionFind, bits_of};

/// The colourings that are kept have at most this many nodes in all.
const MOST_KEPT_NODES: usize = 8_000_000;
/// Every symmetry costs a propagator, and the later variables of one are hardly ever reached.
const MOST_SYMMETRIES: usize = 400;
const MOST_POSITIONS: usize = 200;
/// The search ends after this much work for each node and edge.
const WORK_PER_PART: u64 = 2_000;

/// One node that was singled out.
struct Base {
    node: u32,
    before: Colouring,
    /// The nodes before this one have been tried in its place.
    next_rival: u32,
}

pub struct SymmetryFinder {
    graph: ModelGraph,
    /// The shown variables, those in the most constraints first: the searches will decide them first.
    order: Vec<VarNodes>,
    bases: Vec<Base>,
    /// The colouring after the last of `bases`.
    deepest: Colouring,
    /// While `bases` still grows: the nodes that may be singled out, the next one last.
    to_single_out: Vec<u32>,
    orbits: UnionFind,
    found: Vec<LexLeader>,
    work: u64,
    most_work: u64,
}

impl SymmetryFinder {
    pub fn new(model: &Model) -> Option<Self> {
        let graph = ModelGraph::new(model)?;
        let mut order: Vec<VarNodes> =
            graph.vars.iter().copied().filter(|own| own.role == Role::Shown).collect();
        let degree =
            |own: &VarNodes| own.all().map(|node| graph.edges.get(node as usize).len()).sum::<usize>();
        order.sort_by_cached_key(|own| std::cmp::Reverse(degree(own)));
        let mut work = 0;
        Some(SymmetryFinder {
            deepest: Colouring::new(&graph, &mut work),
            to_single_out: order.iter().flat_map(VarNodes::all).rev().collect(),
            orbits: UnionFind::new(graph.labels.len()),
            most_work: WORK_PER_PART * (model.size() + graph.labels.len()) as u64,
            bases: Vec::new(),
            found: Vec::new(),
            graph,
            order,
            work,
        })
    }

    /// Gives whether the search is over.
    pub fn search_for(&mut self, work: u64, budget: &Budget) -> Result<bool, Halt> {
        let pause = self.work + work;
        while self.work < pause {
            budget.poll()?;
            self.work += 1;
            if let Some(node) = self.to_single_out.pop() {
                self.descend(node);
            } else if self.bases.is_empty()
                || self.work > self.most_work
                || self.found.len() >= MOST_SYMMETRIES
            {
                return Ok(true);
            } else {
                self.try_next_rival();
            }
        }
        Ok(false)
    }

    pub fn breakers(&mut self) -> Vec<LexLeader> {
        std::mem::take(&mut self.found)
    }

    fn descend(&mut self, node: u32) {
        if (self.bases.len() + 1) * self.graph.labels.len() > MOST_KEPT_NODES {
            self.to_single_out.clear();
        } else if !self.deepest.is_alone(node) {
            self.bases.push(Base { node, before: self.deepest.clone(), next_rival: 0 });
            self.deepest.single_out(node, &self.graph, &mut self.work);
        }
    }

    fn try_next_rival(&mut self) {
        let Some(base) = self.bases.last_mut() else { return };
        let colours = &base.before.colours;
        let node = base.node as usize;
        let is_rival = |&other: &usize| {
            colours[other] == colours[node] && self.orbits.root(other) != self.orbits.root(node)
        };
        let Some(rival) = (base.next_rival as usize..colours.len()).find(is_rival) else {
            self.work += colours.len() as u64 / 4;
            if let Some(base) = self.bases.pop() {
                self.deepest = base.before;
            }
            return;
        };
        base.next_rival = rival as u32 + 1;
        let mut other = base.before.clone();
        other.single_out(rival as u32, &self.graph, &mut self.work);
        if let Some(image) = self.match_up(self.deepest.clone(), other) {
            for (node, &to) in image.iter().enumerate() {
                self.orbits.join(node, to as usize);
            }
            self.found.extend(self.breaker(&image));
        }
    }

    /// A symmetry that turns one colouring into the other, and moves as little as it can.
    fn match_up(&mut self, mut own: Colouring, mut other: Colouring) -> Option<Vec<u32>> {
        while own.history == other.history && self.work <= self.most_work {
            let count = own.colours.len() as u32;
            let mut sources: Vec<u32> = (0..count)
                .filter(|&node| own.colours[node as usize] != other.colours[node as usize])
                .collect();
            let mut targets = sources.clone();
            sources.sort_by_key(|&node| own.colours[node as usize]);
            targets.sort_by_key(|&node| other.colours[node as usize]);
            self.work += u64::from(count) + 16 * sources.len() as u64;
            let mut image: Vec<u32> = (0..count).collect();
            for (&source, &target) in sources.iter().zip(&targets) {
                image[source as usize] = target;
            }
            if !sources.is_empty() && self.graph.is_kept_by(&image, &mut self.work) {
                return Some(image);
            }
            // Where the moved nodes are all told apart already, one that stays must be to blame.
            let is_shared = |&node: &u32| !own.is_alone(node);
            let source =
                sources.iter().copied().filter(is_shared).min().or_else(|| (0..count).find(is_shared))?;
            own.single_out(source, &self.graph, &mut self.work);
            other.single_out(image[source as usize], &self.graph, &mut self.work);
        }
        None
    }

    fn breaker(&self, image: &[u32]) -> Option<LexLeader> {
        let mut positions = Vec::new();
        let moved = self.order.iter().filter(|own| own.all().any(|node| image[node as usize] != node));
        for own in moved.take(MOST_POSITIONS) {
            let at =
                self.graph.vars.binary_search_by_key(&image[own.node as usize], |other| other.node).ok()?;
            let other = &self.graph.vars[at];
            let mut renamed = vec![0; other.var.size() as usize];
            for value in bits_of(own.values) {
                let place = image[own.value_node(value) as usize].checked_sub(other.node + 1)?;
                renamed[bits_of(other.values).nth(place as usize)? as usize] = value as u8;
            }
            positions.push(Position { var: own.var, other: other.var, renamed, values: other.values });
        }
        LexLeader::new(positions)
    }
}
