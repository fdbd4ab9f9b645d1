//! The groups into which true links gather the nodes of a graph, and what can be asked about them.

use super::{DomainView, Fact, Link, Neighbour, UnionFind, Var, graph::adjacency};

/// Stands for all the values that have no colour of their own, so two nodes may have it and yet differ.
pub const OTHER_COLOUR: u32 = 63;

/// The value of a node, where links join equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeColour {
    Known(u32),
    /// A small variable whose values are the colours.
    Open(Var),
}

impl NodeColour {
    /// The colours that are left.
    #[inline]
    pub fn mask(self, words: &impl DomainView) -> u64 {
        match self {
            NodeColour::Known(colour) => 1 << colour,
            NodeColour::Open(var) => words.word(var),
        }
    }

    #[inline]
    pub fn among(self, colours: u64) -> Fact {
        match self {
            NodeColour::Known(colour) => Fact::of(colours >> colour & 1 == 1),
            NodeColour::Open(var) => var.among(colours).normal(),
        }
    }
}

/// Whether a mask has one colour, and nodes that share it are equal.
pub fn is_exact_colour(mask: u64) -> bool {
    mask.is_power_of_two() && mask != 1 << OTHER_COLOUR
}

/// Where a node lies on a board of squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square {
    pub row: i64,
    pub column: i64,
}

impl Square {
    /// Four turns, each with its mirror image.
    pub const ORIENTATIONS: u32 = 8;

    pub fn plus(self, other: Square) -> Square {
        Square { row: self.row + other.row, column: self.column + other.column }
    }

    pub fn minus(self, other: Square) -> Square {
        Square { row: self.row - other.row, column: self.column - other.column }
    }

    pub fn oriented(self, orientation: u32) -> Square {
        self.flipped(orientation).transposed(orientation)
    }

    /// Undoes `oriented`.
    pub fn restored(self, orientation: u32) -> Square {
        self.transposed(orientation).flipped(orientation)
    }

    fn flipped(self, orientation: u32) -> Square {
        let sign = |bit: u32| if orientation & bit == 0 { 1 } else { -1 };
        Square { row: sign(1) * self.row, column: sign(2) * self.column }
    }

    fn transposed(self, orientation: u32) -> Square {
        if orientation & 4 == 0 { self } else { Square { row: self.column, column: self.row } }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroupGraph {
    pub count: usize,
    /// No two join the same nodes, or a node to itself.
    pub links: Vec<Link>,
    /// One for each node, or none. The ends of a true link share a colour, and those of a false one share no exact colour.
    pub colours: Vec<NodeColour>,
    /// One for each node, or none if the nodes are not cells.
    pub squares: Vec<Square>,
}

impl GroupGraph {
    pub fn adjacency(&self) -> Vec<Vec<Neighbour>> {
        adjacency(self.count, &self.links)
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        let colours = self.colours.iter().filter_map(|colour| match colour {
            NodeColour::Known(_) => None,
            NodeColour::Open(var) => Some(*var),
        });
        self.links.iter().map(|link| link.fact.var().owner()).chain(colours)
    }

    pub fn groups(&self, is_true: impl Fn(Fact) -> bool) -> KnownGroups {
        let mut sets = UnionFind::new(self.count);
        for link in self.links.iter().filter(|link| is_true(link.fact)) {
            sets.join(link.from as usize, link.to as usize);
        }
        let mut groups = KnownGroups { group_of: Vec::with_capacity(self.count), members: Vec::new() };
        for node in 0..self.count {
            let root = sets.root(node);
            let group = if root == node { groups.members.len() } else { groups.group_of[root] };
            if root == node {
                groups.members.push(Vec::new());
            }
            groups.group_of.push(group);
            groups.members[group].push(node as u32);
        }
        groups
    }
}

/// The groups once every link is known, numbered in the order of their first nodes.
pub struct KnownGroups {
    pub group_of: Vec<usize>,
    pub members: Vec<Vec<u32>>,
}

impl KnownGroups {
    pub fn around(&self, node: u32) -> &[u32] {
        &self.members[self.group_of[node as usize]]
    }

    pub fn are_together(&self, a: u32, b: u32) -> bool {
        self.group_of[a as usize] == self.group_of[b as usize]
    }

    /// Whether the group of `a` can be turned, flipped and moved onto that of `b`.
    pub fn are_alike(&self, a: u32, b: u32, squares: &[Square]) -> bool {
        let shape = |node: u32, orientation: u32| {
            let mut cells: Vec<Square> = self
                .around(node)
                .iter()
                .map(|&member| squares[member as usize].oriented(orientation))
                .collect();
            cells.sort_unstable();
            cells.iter().map(|cell| cell.minus(cells[0])).collect::<Vec<_>>()
        };
        if self.around(a).len() != self.around(b).len() {
            return false;
        }
        let wanted = shape(b, 0);
        (0..Square::ORIENTATIONS).any(|orientation| shape(a, orientation) == wanted)
    }
}

/// The variable is one less than the size of the node's group. All those of one graph have the same range.
#[derive(Clone, Copy, Debug)]
pub struct GroupSize {
    pub node: u32,
    pub var: Var,
}

/// The fact says something of the groups of two different nodes.
#[derive(Clone, Copy, Debug)]
pub struct NodePair {
    pub a: u32,
    pub b: u32,
    pub fact: Fact,
}

/// A graph, with the variables that describe its groups.
#[derive(Clone, Debug)]
pub struct Grouping {
    pub graph: GroupGraph,
    pub sizes: Vec<GroupSize>,
    /// Each holds just when its nodes are in one group. The propagator searches outward from `a`.
    pub together: Vec<NodePair>,
    /// Each holds just when the groups of its nodes have the same shape.
    pub alike: Vec<NodePair>,
}

impl Grouping {
    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        let pairs = self.together.iter().chain(&self.alike).map(|pair| pair.fact.var());
        self.graph.vars().chain(self.sizes.iter().map(|size| size.var)).chain(pairs)
    }

    /// The definition that the propagator must agree with. All that it reads must be fixed.
    pub fn holds(&self, values: &impl DomainView) -> bool {
        let graph = &self.graph;
        let suits_colours = |link: &Link| {
            let [a, b] = [link.from, link.to].map(|node| graph.colours[node as usize].mask(values));
            if values.holds(link.fact) { a == b } else { a != b || !is_exact_colour(a) }
        };
        let groups = graph.groups(|fact| values.holds(fact));
        let is_right = |pair: &NodePair, truth: bool| values.holds(pair.fact) == truth;
        (graph.colours.is_empty() || graph.links.iter().all(suits_colours))
            && self.sizes.iter().all(|size| values.low(size.var) + 1 == groups.around(size.node).len() as i64)
            && self.together.iter().all(|pair| is_right(pair, groups.are_together(pair.a, pair.b)))
            && self.alike.iter().all(|pair| is_right(pair, groups.are_alike(pair.a, pair.b, &graph.squares)))
    }
}
