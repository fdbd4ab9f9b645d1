//! A colouring of a graph in which nodes of one colour have the same colours round them. Colours are hashes of how
//! they came about, so two colourings that a symmetry turns into each other use the same ones.

use super::graph::ModelGraph;
use crate::random::Random;
use rustc_hash::FxHashMap;

fn mixed(a: u64, b: u64) -> u64 {
    Random::new(a ^ b.wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(29)).word()
}

#[derive(Clone)]
pub struct Colouring {
    pub colours: Vec<u64>,
    sizes: FxHashMap<u64, u32>,
    /// A hash of all splits so far. Colourings that differ in it cannot be turned into each other.
    pub history: u64,
}

/// A node next to some that have changed colour, with a hash of those.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Touched {
    colour: u64,
    news: u64,
    node: u32,
}

impl Colouring {
    pub fn new(graph: &ModelGraph, work: &mut u64) -> Self {
        let colours: Vec<u64> = graph.labels.iter().map(|&label| mixed(label.into(), 1)).collect();
        let mut sizes = FxHashMap::default();
        for &colour in &colours {
            *sizes.entry(colour).or_default() += 1;
        }
        let mut colouring = Colouring { colours, sizes, history: 0 };
        colouring.refine(graph, (0..graph.labels.len() as u32).collect(), work);
        colouring
    }

    pub fn is_alone(&self, node: u32) -> bool {
        self.sizes[&self.colours[node as usize]] == 1
    }

    /// Gives a node a colour of its own, and the others the colours that follow from that.
    pub fn single_out(&mut self, node: u32, graph: &ModelGraph, work: &mut u64) {
        self.recolour(node, mixed(self.history, 2));
        self.history = mixed(self.history, 3);
        self.refine(graph, vec![node], work);
    }

    fn recolour(&mut self, node: u32, colour: u64) {
        let old = std::mem::replace(&mut self.colours[node as usize], colour);
        *self.sizes.entry(old).or_insert(1) -= 1;
        *self.sizes.entry(colour).or_default() += 1;
    }

    fn refine(&mut self, graph: &ModelGraph, mut changed: Vec<u32>, work: &mut u64) {
        let mut news = vec![0_u64; self.colours.len()];
        let mut nodes = Vec::new();
        *work += news.len() as u64 / 2;
        while !changed.is_empty() {
            for node in changed.drain(..) {
                let edges = graph.edges.get(node as usize);
                *work += 8 + edges.len() as u64;
                for edge in edges {
                    let own = &mut news[edge.node as usize];
                    if *own == 0 {
                        nodes.push(edge.node);
                    }
                    *own = own.wrapping_add(mixed(self.colours[node as usize], edge.label.into()));
                }
            }
            let touch = |node: u32| Touched {
                colour: self.colours[node as usize],
                news: std::mem::take(&mut news[node as usize]),
                node,
            };
            let mut touched: Vec<Touched> = nodes.drain(..).map(touch).collect();
            touched.sort_unstable();
            *work += 8 * touched.len() as u64;
            for alike in touched.chunk_by(|a, b| a.colour == b.colour) {
                self.split(alike, &mut changed);
            }
        }
    }

    /// Parts the nodes of one colour by their news. Those without any keep the colour, or else the largest part does.
    fn split(&mut self, touched: &[Touched], changed: &mut Vec<u32>) {
        let parts = || touched.chunk_by(|a, b| a.news == b.news);
        let is_whole = touched.len() == self.sizes[&touched[0].colour] as usize;
        let keeper = parts().max_by_key(|part| part.len()).filter(|_| is_whole).map(|part| part[0].news);
        for part in parts().filter(|part| Some(part[0].news) != keeper) {
            let colour = mixed(mixed(part[0].colour, part[0].news), self.history);
            self.history = mixed(colour, part.len() as u64);
            for member in part {
                self.recolour(member.node, colour);
                changed.push(member.node);
            }
        }
    }
}
