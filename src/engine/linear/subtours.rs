//! Finds sets of nodes that a fractional tour hardly leaves (Dantzig, Fulkerson and Johnson's subtours).

use crate::model::UnionFind;

/// A tour enters and leaves every set, so the links across its border add up to at least 2. A set must miss
/// that by this much to be worth a row.
const VIOLATION: f64 = 0.01;
/// The search for a smallest cut takes the cube of this many nodes.
const MOST_CONTRACTED: usize = 300;

/// How much of the tour runs between two nodes, in either direction.
pub struct Flow {
    pub from: usize,
    pub to: usize,
    pub amount: f64,
}

/// Sets of nodes with too little flow across their border. `work` is increased by what that took.
pub fn subtours(nodes: usize, flows: &[Flow], work: &mut u64) -> Vec<Vec<usize>> {
    *work += 4 * (nodes + flows.len()) as u64;
    let pieces = groups(nodes, flows, 0.0);
    if pieces.len() > 1 {
        return pieces;
    }
    // If any cut is too small, so is one that parts no whole link (Padberg and Rinaldi).
    let paths = groups(nodes, flows, 0.999);
    if paths.len() > MOST_CONTRACTED {
        return Vec::new();
    }
    *work += paths.len().pow(3) as u64 / 8;
    let mut path_of = vec![0; nodes];
    for (path, members) in paths.iter().enumerate() {
        for &node in members {
            path_of[node] = path;
        }
    }
    let mut between = vec![vec![0.0; paths.len()]; paths.len()];
    for flow in flows.iter().filter(|flow| path_of[flow.from] != path_of[flow.to]) {
        between[path_of[flow.from]][path_of[flow.to]] += flow.amount;
        between[path_of[flow.to]][path_of[flow.from]] += flow.amount;
    }
    small_cuts(paths, between)
}

/// The groups of nodes that flows of more than `least` join.
fn groups(nodes: usize, flows: &[Flow], least: f64) -> Vec<Vec<usize>> {
    let mut joined = UnionFind::new(nodes);
    for flow in flows.iter().filter(|flow| flow.amount > least) {
        joined.join(flow.from, flow.to);
    }
    let mut groups = vec![Vec::new(); nodes];
    for node in 0..nodes {
        groups[joined.root(node)].push(node);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// Stoer and Wagner's method: each phase orders the sets by how tightly they hang on those before, tests the cut
/// round the last, and merges it with the one before.
fn small_cuts(mut sets: Vec<Vec<usize>>, mut between: Vec<Vec<f64>>) -> Vec<Vec<usize>> {
    let mut found = Vec::new();
    let mut live: Vec<usize> = (0..sets.len()).collect();
    while live.len() > 1 {
        let mut attachment = vec![0.0_f64; sets.len()];
        for placed in 1..live.len() {
            let newest = live[placed - 1];
            let mut tightest = placed;
            for at in placed..live.len() {
                attachment[live[at]] += between[newest][live[at]];
                if attachment[live[at]] > attachment[live[tightest]] {
                    tightest = at;
                }
            }
            live.swap(placed, tightest);
        }
        let [.., kept, last] = live[..] else { break };
        live.pop();
        let members = std::mem::take(&mut sets[last]);
        if attachment[last] < 2.0 - VIOLATION {
            found.push(members.clone());
        }
        sets[kept].extend(members);
        for &other in &live {
            between[kept][other] += between[last][other];
            between[other][kept] = between[kept][other];
        }
    }
    found
}
