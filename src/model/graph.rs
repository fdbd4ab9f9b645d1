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
    /// The true links form so many paths, which share no node. Path `k` joins the nodes `2 * k` and `2 * k + 1`.
    Paths(u32),
}

/// Joins two nodes, given by their positions, when its fact holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub from: u32,
    pub to: u32,
    pub fact: Fact,
}

impl From<(u32, u32, Fact)> for Link {
    fn from((from, to, fact): (u32, u32, Fact)) -> Self {
        Link { from, to, fact }
    }
}

/// A node next to another, and the position of the link between them.
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub node: u32,
    pub link: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    pub shape: Shape,
    /// Only `Shape::Connected` has nodes that can be false.
    pub nodes: Vec<Fact>,
    pub links: Vec<Link>,
}

impl Graph {
    pub fn new(shape: Shape, nodes: Vec<Fact>, links: impl IntoIterator<Item: Into<Link>>) -> Self {
        Graph { shape, nodes, links: links.into_iter().map(Into::into).collect() }
    }

    /// The facts of the nodes, then those of the links.
    pub fn facts(&self) -> impl Iterator<Item = Fact> + '_ {
        self.nodes.iter().copied().chain(self.links.iter().map(|link| link.fact))
    }

    /// Whether it has its shape. This is the definition that the propagators must agree with.
    pub fn holds(&self, is_true: impl Fn(Fact) -> bool) -> bool {
        let count = self.nodes.len();
        let present: Vec<bool> = self.nodes.iter().map(|&node| is_true(node)).collect();
        let mut groups = UnionFind::new(count);
        let mut leaving = vec![0u32; count];
        let mut arriving = vec![0u32; count];
        for link in &self.links {
            let (from, to) = (link.from as usize, link.to as usize);
            if present[from] && present[to] && is_true(link.fact) {
                groups.join(from, to);
                leaving[from] += 1;
                arriving[to] += 1;
            }
        }
        let degree = |node: usize| leaving[node] + arriving[node];
        let root_of: Vec<usize> = (0..count).map(|node| groups.root(node)).collect();
        let roots = (0..count).filter(|&node| root_of[node] == node);
        match self.shape {
            Shape::Connected => roots.filter(|&node| present[node]).count() <= 1,
            Shape::Loop => {
                (0..count).all(|node| matches!(degree(node), 0 | 2))
                    && roots.filter(|&node| degree(node) > 0).count() == 1
            }
            Shape::Circuit => {
                (0..count).all(|node| leaving[node] == 1 && arriving[node] == 1) && roots.count() <= 1
            }
            Shape::Paths(paths) => {
                let ends = 2 * paths as usize;
                (0..count)
                    .all(|node| if node < ends { degree(node) == 1 } else { matches!(degree(node), 0 | 2) })
                    && root_of[..ends].chunks(2).all(|pair| pair[0] == pair[1])
                    && roots.filter(|&node| degree(node) > 0).count() == paths as usize
            }
        }
    }

    /// For each node, its neighbours in either direction.
    pub fn adjacency(&self) -> Vec<Vec<Neighbour>> {
        adjacency(self.nodes.len(), &self.links)
    }
}

pub(super) fn adjacency(count: usize, links: &[Link]) -> Vec<Vec<Neighbour>> {
    let mut neighbours = vec![Vec::new(); count];
    for (&Link { from, to, .. }, link) in links.iter().zip(0..) {
        neighbours[from as usize].push(Neighbour { node: to, link });
        neighbours[to as usize].push(Neighbour { node: from, link });
    }
    neighbours
}

/// Disjoint sets of numbers. The root of a set is its least member.
pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    pub fn new(count: usize) -> Self {
        UnionFind { parents: (0..count as u32).collect() }
    }

    pub fn root(&mut self, mut node: usize) -> usize {
        while self.parents[node] as usize != node {
            // Pointing at the grandparent halves the path for the next time.
            self.parents[node] = self.parents[self.parents[node] as usize];
            node = self.parents[node] as usize;
        }
        node
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }
}
