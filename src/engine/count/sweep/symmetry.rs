//! Finds symmetries of the rules of a sweep that exchange things in pairs: two values everywhere, two columns,
//! two unknowns.
//!
//! Steps, choices and rules are the vertices of a graph. To exchange two of them, they are marked one way round in
//! one colouring and the other way round in another. Colour refinement spreads the marks, and the vertices whose
//! two colours differ are then paired by colour. That is only a guess, so each result is checked edge by edge.

use super::encoding::StepShape;
use super::rules::{Demand, SweepEffect, SweepRules};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;
use std::ops::Range;

/// The search may look at this many edges, and as many again for each symmetry that it finds.
const PATIENCE: usize = 600_000;
const MOST_WORK: usize = 60_000_000;

/// What a state can know something of. The order is that of significance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RuleOrChoice {
    Rule(usize),
    Choice { step: usize, choice: usize },
}

/// A symmetry that is its own inverse.
pub struct Involution {
    pub exchanged: Vec<[RuleOrChoice; 2]>,
    /// For each two steps that it exchanges, the lengths of the prefixes that have just one of them.
    straddles: Vec<Range<usize>>,
}

impl Involution {
    /// Whether it maps the first `length` steps to themselves.
    pub fn keeps_prefix(&self, length: usize) -> bool {
        !self.straddles.iter().any(|straddle| straddle.contains(&length))
    }
}

/// What a symmetry must keep of a vertex.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum VertexSort {
    Step,
    Choice,
    Rule(Demand),
    /// It has a part in a graph or a check, which symmetries know nothing of. No other vertex is like it.
    Pinned(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SweepEdge {
    to: usize,
    /// The number of its effect. 0 joins a step and its choice.
    label: u64,
}

/// Steps come first, then all choices, then the rules.
struct RuleGraph {
    sorts: Vec<VertexSort>,
    /// Sorted.
    edges: Vec<Vec<SweepEdge>>,
    /// For each step its first choice, and at the end the first rule.
    first_choices: Vec<usize>,
    edge_count: usize,
    work: usize,
}

#[inline]
fn mix(number: u64) -> u64 {
    let product = u128::from(number ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl RuleGraph {
    fn new(steps: &[StepShape], rules: &SweepRules) -> Self {
        let mut graph = RuleGraph {
            sorts: vec![VertexSort::Step; steps.len()],
            edges: vec![Vec::new(); steps.len()],
            first_choices: Vec::new(),
            edge_count: 0,
            work: 0,
        };
        for (step, shape) in steps.iter().enumerate() {
            graph.first_choices.push(graph.sorts.len());
            for _ in 0..shape.choices {
                let choice = graph.add_vertex(VertexSort::Choice);
                graph.add_edge(step, choice, 0);
            }
        }
        graph.first_choices.push(graph.sorts.len());
        let mut labels: FxHashMap<SweepEffect, u64> = FxHashMap::default();
        for rule in &rules.rules {
            let vertex = graph.add_vertex(VertexSort::Rule(rule.demand));
            // A clause is told by the few choices that do not satisfy it.
            let usual = SweepEffect { weight: 0, excuses: rule.demand == Demand::Excuse };
            for term in &rule.terms {
                for (choice, &effect) in
                    term.effects.iter().enumerate().filter(|&(_, &effect)| effect != usual)
                {
                    let fresh = labels.len() as u64 + 1;
                    graph.add_edge(
                        graph.first_choices[term.step] + choice,
                        vertex,
                        *labels.entry(effect).or_insert(fresh),
                    );
                }
            }
        }
        let checked = rules.checks.iter().flat_map(|check| &check.inputs).map(|(_, reading)| reading);
        let linked =
            rules.graphs.iter().flat_map(|graph| &graph.events).filter_map(|event| event.condition.as_ref());
        for reading in checked.chain(linked) {
            for vertex in graph.choices(reading.step) {
                graph.sorts[vertex] = VertexSort::Pinned(vertex);
            }
        }
        graph
    }

    fn add_vertex(&mut self, sort: VertexSort) -> usize {
        self.sorts.push(sort);
        self.edges.push(Vec::new());
        self.sorts.len() - 1
    }

    fn add_edge(&mut self, a: usize, b: usize, label: u64) {
        self.edges[a].push(SweepEdge { to: b, label });
        self.edges[b].push(SweepEdge { to: a, label });
        self.edge_count += 2;
    }

    fn choices(&self, step: usize) -> Range<usize> {
        self.first_choices[step]..self.first_choices[step + 1]
    }

    /// Gives each vertex a colour that also tells the colours of its neighbours.
    fn refined(&mut self, colours: &[u64]) -> Vec<u64> {
        self.work += self.edge_count;
        let around = |edges: &[SweepEdge]| {
            edges
                .iter()
                .fold(0u64, |sum, edge| sum.wrapping_add(mix(colours[edge.to].wrapping_add(edge.label))))
        };
        self.edges.iter().zip(colours).map(|(edges, &own)| mix(own.rotate_left(17) ^ around(edges))).collect()
    }

    /// Vertices that some symmetry exchanges have the same colour.
    fn first_colours(&mut self) -> Vec<u64> {
        let mut colours: Vec<u64> = self.sorts.iter().map(|sort| mix(FxBuildHasher.hash_one(sort))).collect();
        let mut classes = 0;
        while self.work < PATIENCE {
            colours = self.refined(&colours);
            let now = colours.iter().collect::<FxHashSet<_>>().len();
            self.work += 4 * colours.len();
            if std::mem::replace(&mut classes, now) == now {
                break;
            }
        }
        colours
    }

    /// A guess at the image of each vertex under a symmetry that exchanges `a` and `b`, and little else.
    fn guess(&mut self, colours: &[u64], a: usize, b: usize) -> Option<Vec<usize>> {
        let mut left = colours.to_vec();
        left[a] = 1;
        left[b] = 2;
        let mut right = left.clone();
        right.swap(a, b);
        let moved = |left: &[u64], right: &[u64]| -> Vec<usize> {
            (0..left.len()).filter(|&at| left[at] != right[at]).collect()
        };
        let mut spread = 0;
        while self.work < MOST_WORK {
            left = self.refined(&left);
            right = self.refined(&right);
            let total = |colours: &[u64]| colours.iter().fold(0u64, |sum, &colour| sum.wrapping_add(colour));
            if total(&left) != total(&right) {
                return None;
            }
            let now = moved(&left, &right).len();
            if std::mem::replace(&mut spread, now) == now {
                break;
            }
        }
        // What has not moved stays where it is, which tells apart the vertices that have.
        for vertex in 0..left.len() {
            if left[vertex] == right[vertex] {
                left[vertex] = mix(vertex as u64);
                right[vertex] = left[vertex];
            }
        }
        let mut sources = moved(&left, &right);
        let mut targets = sources.clone();
        for _ in 0..3 {
            left = self.refined(&left);
            right = self.refined(&right);
        }
        sources.sort_by_key(|&vertex| left[vertex]);
        targets.sort_by_key(|&vertex| right[vertex]);
        let mut images: Vec<usize> = (0..left.len()).collect();
        for (source, target) in sources.into_iter().zip(targets) {
            images[source] = target;
        }
        Some(images)
    }

    fn is_involution(&self, images: &[usize]) -> bool {
        let mut moved = images.iter().enumerate().filter(|&(vertex, &image)| vertex != image);
        moved.all(|(vertex, &image)| {
            let mapped = self.edges[vertex].iter().map(|edge| SweepEdge { to: images[edge.to], ..*edge });
            let mut mapped: Vec<SweepEdge> = mapped.collect();
            mapped.sort_unstable();
            images[image] == vertex && self.sorts[vertex] == self.sorts[image] && mapped == self.edges[image]
        })
    }

    fn involution(&self, images: &[usize]) -> Involution {
        let steps = self.first_choices.len() - 1;
        let item = |vertex: usize| match vertex.checked_sub(self.first_choices[steps]) {
            Some(rule) => RuleOrChoice::Rule(rule),
            None => {
                let step = self.first_choices.partition_point(|&first| first <= vertex) - 1;
                RuleOrChoice::Choice { step, choice: vertex - self.first_choices[step] }
            }
        };
        let mut involution = Involution { exchanged: Vec::new(), straddles: Vec::new() };
        for (vertex, &image) in images.iter().enumerate().filter(|&(vertex, &image)| vertex < image) {
            if vertex < steps {
                involution.straddles.push(vertex + 1..image + 1);
            } else {
                involution.exchanged.push([item(vertex), item(image)]);
            }
        }
        involution
    }
}

/// Each vertex of a range with the next one of its colour.
fn neighbours_alike(vertices: Range<usize>, colours: &[u64]) -> Vec<[usize; 2]> {
    let mut latest: FxHashMap<u64, usize> = FxHashMap::default();
    vertices.filter_map(|vertex| Some([latest.insert(colours[vertex], vertex)?, vertex])).collect()
}

/// Exchanging neighbours is enough to sort, so only those are tried. Also gives the work that it took.
pub fn find_symmetries(steps: &[StepShape], rules: &SweepRules) -> (Vec<Involution>, u64) {
    let mut graph = RuleGraph::new(steps, rules);
    let colours = graph.first_colours();
    let mut candidates = neighbours_alike(0..steps.len(), &colours);
    for step in 0..steps.len() {
        candidates.extend(neighbours_alike(graph.choices(step), &colours));
    }
    // Step by step, so that both sorts are tried before patience ends.
    candidates.sort_by_key(|&[a, _]| if a < steps.len() { a } else { graph.edges[a][0].to });
    let mut found = Vec::new();
    let mut exchanged: FxHashSet<[usize; 2]> = FxHashSet::default();
    let mut deadline = graph.work + PATIENCE;
    for [a, b] in candidates {
        if graph.work > deadline {
            break;
        }
        if exchanged.contains(&[a, b]) {
            continue;
        }
        let Some(images) = graph.guess(&colours, a, b) else { continue };
        if images[a] == b && graph.is_involution(&images) {
            let pairs = images.iter().enumerate().map(|(vertex, &image)| [vertex, image]);
            exchanged.extend(pairs.filter(|[vertex, image]| vertex < image));
            found.push(graph.involution(&images));
            deadline = MOST_WORK.min(graph.work + PATIENCE);
        }
    }
    (found, graph.work as u64 / 2)
}
