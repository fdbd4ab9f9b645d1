//! Graphs whose nodes and links are facts, and what it means for one to have a shape.

use super::Fact;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// The true nodes form at most one group, by true links between true nodes.
    Connected,
    /// The true links form exactly one cycle. No two links join the same nodes, or a node to itself.
    Loop,
    /// The true links, which are directed, form one cycle through every node.
    Circuit,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    pub shape: Shape,
    pub nodes: Vec<Fact>,
    pub links: Vec<(u32, u32, Fact)>,
}

impl Graph {
    pub fn facts(&self) -> impl Iterator<Item = Fact> + '_ {
        self.nodes.iter().copied().chain(self.links.iter().map(|link| link.2))
    }

    pub fn holds(&self, is_true: impl Fn(Fact) -> bool) -> bool {
        let count = self.nodes.len();
        let present: Vec<bool> = self.nodes.iter().map(|&node| is_true(node)).collect();
        let (mut groups, mut leaving, mut arriving) =
            (UnionFind::new(count), vec![0u32; count], vec![0u32; count]);
        for &(from, to, fact) in &self.links {
            let (from, to) = (from as usize, to as usize);
            if present[from] && present[to] && is_true(fact) {
                groups.join(from, to);
                leaving[from] += 1;
                arriving[to] += 1;
            }
        }
        let degree = |node: usize| leaving[node] + arriving[node];
        let mut roots = |counts: &dyn Fn(usize) -> bool| {
            (0..count).filter(|&node| counts(node) && groups.root(node) == node).count()
        };
        match self.shape {
            Shape::Connected => roots(&|node| present[node]) <= 1,
            Shape::Loop => {
                (0..count).all(|node| matches!(degree(node), 0 | 2)) && roots(&|node| degree(node) > 0) == 1
            }
            Shape::Circuit => {
                (0..count).all(|node| leaving[node] == 1 && arriving[node] == 1) && roots(&|_| true) <= 1
            }
        }
    }

    /// For each node, its neighbours in either direction, with the index of the link.
    pub fn adjacency(&self) -> Vec<Vec<(u32, u32)>> {
        let mut near = vec![Vec::new(); self.nodes.len()];
        for (&(from, to, _), link) in self.links.iter().zip(0..) {
            near[from as usize].push((to, link));
            near[to as usize].push((from, link));
        }
        near
    }
}

pub struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(count: usize) -> Self {
        UnionFind((0..count as u32).collect())
    }

    pub fn root(&mut self, mut node: usize) -> usize {
        while self.0[node] as usize != node {
            self.0[node] = self.0[self.0[node] as usize];
            node = self.0[node] as usize;
        }
        node
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}
