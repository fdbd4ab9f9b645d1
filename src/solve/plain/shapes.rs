//! Whether runs and graphs that are only partly known can still come out right.

use crate::model::{DomainView, Domains, Fact, Graph, GroupGraph, KnownGroups, Link, Shape, UnionFind};
use std::mem::replace;
use std::rc::Rc;

fn are_known(mut facts: impl Iterator<Item = Fact>, domains: &Domains) -> bool {
    facts.all(|fact| domains.holds(fact) || domains.fails(fact))
}

/// `None` while it can go either way.
pub fn runs_truth(cells: &[Fact], lengths: &[u32], domains: &Domains) -> Option<bool> {
    // The states of an automaton, each with what it reads on arrival. One that reads a blank may stay.
    let mut is_inked = vec![false];
    for &length in lengths {
        is_inked.extend((0..=length).map(|at| at < length));
    }
    let mut reached = vec![false; is_inked.len()];
    reached[0] = true;
    for &cell in cells {
        for at in (0..reached.len()).rev() {
            let arrives = at > 0 && reached[at - 1] || !is_inked[at] && reached[at];
            reached[at] = arrives && !domains.fails(if is_inked[at] { cell } else { !cell });
        }
    }
    let can_hold = reached.iter().rev().take(2).any(|&is_reached| is_reached);
    (!can_hold || are_known(cells.iter().copied(), domains)).then_some(can_hold)
}

/// `None` while it can go either way, as far as the links that are placed and those that are left can tell.
pub fn graph_truth(graph: &Graph, domains: &Domains) -> Option<bool> {
    if are_known(graph.facts(), domains) {
        return Some(graph.holds(|fact| domains.holds(fact)));
    }
    let count = graph.nodes.len();
    let placed: Vec<Link> = graph.links.iter().copied().filter(|link| domains.holds(link.fact)).collect();
    let is_left = |link: &Link| {
        let ends = [link.from, link.to].map(|end| graph.nodes[end as usize]);
        !domains.fails(link.fact) && !ends.iter().any(|&end| domains.fails(end))
    };
    let left = || Vec::from_iter(graph.links.iter().copied().filter(is_left));
    let can_hold = match graph.shape {
        Shape::Connected => {
            are_joined((0..count).filter(|&node| domains.holds(graph.nodes[node])), &left(), count)
        }
        Shape::Loop => can_be_loop(&placed, &left(), count),
        Shape::Paths(paths) => can_be_paths(2 * paths as usize, &placed, &left(), count),
        Shape::Circuit => can_be_circuit(graph, &placed, domains),
    };
    (!can_hold).then_some(false)
}

fn can_be_loop(placed: &[Link], left: &[Link], count: usize) -> bool {
    let least = degrees(placed, count);
    let most = degrees(left, count);
    let used = (0..count).filter(|&node| least[node] > 0);
    used.clone().all(|node| least[node] <= 2 && most[node] >= 2)
        && are_joined(used.clone(), left, count)
        && (!has_cycle(placed, count) || are_joined(used, placed, count))
}

/// The first `ends` nodes are the ends, in pairs.
fn can_be_paths(ends: usize, placed: &[Link], left: &[Link], count: usize) -> bool {
    let least = degrees(placed, count);
    let most = degrees(left, count);
    let fits = |node: usize| match node < ends {
        true => least[node] <= 1 && most[node] >= 1,
        false => least[node] == 0 || least[node] <= 2 && most[node] >= 2,
    };
    (0..count).all(fits)
        && !has_cycle(placed, count)
        && (0..ends).step_by(2).all(|end| are_joined(end..end + 2, left, count))
}

/// No node is left or reached twice, each still has a way out and a way in, and no round is too short.
fn can_be_circuit(graph: &Graph, placed: &[Link], domains: &Domains) -> bool {
    let count = graph.nodes.len();
    let mut is_left = vec![false; count];
    let mut is_reached = vec![false; count];
    for link in placed {
        if replace(&mut is_left[link.from as usize], true) || replace(&mut is_reached[link.to as usize], true)
        {
            return false;
        }
    }
    let mut can_leave = is_left.clone();
    let mut can_reach = is_reached.clone();
    for link in &graph.links {
        if !is_left[link.from as usize] && !is_reached[link.to as usize] && !domains.fails(link.fact) {
            can_leave[link.from as usize] = true;
            can_reach[link.to as usize] = true;
        }
    }
    !can_leave.contains(&false)
        && !can_reach.contains(&false)
        && (placed.len() == count || !has_cycle(placed, count))
}

fn degrees(links: &[Link], count: usize) -> Vec<u32> {
    let mut degrees = vec![0; count];
    for link in links {
        degrees[link.from as usize] += 1;
        degrees[link.to as usize] += 1;
    }
    degrees
}

fn are_joined(nodes: impl Iterator<Item = usize>, links: &[Link], count: usize) -> bool {
    let mut groups = UnionFind::new(count);
    for link in links {
        groups.join(link.from as usize, link.to as usize);
    }
    let mut roots = nodes.map(|node| groups.root(node));
    roots.next().is_none_or(|first| roots.all(|root| root == first))
}

fn has_cycle(links: &[Link], count: usize) -> bool {
    let mut groups = UnionFind::new(count);
    for link in links {
        if groups.root(link.from as usize) == groups.root(link.to as usize) {
            return true;
        }
        groups.join(link.from as usize, link.to as usize);
    }
    false
}

/// The groups by the links that are placed, and by all that are left.
pub struct GroupBounds {
    graph: Rc<GroupGraph>,
    pub least: KnownGroups,
    pub most: KnownGroups,
}

impl GroupBounds {
    pub fn new(graph: &Rc<GroupGraph>, domains: &Domains) -> Self {
        let least = graph.groups(|link| domains.holds(link));
        GroupBounds { graph: graph.clone(), least, most: graph.groups(|link| !domains.fails(link)) }
    }

    /// `None` while either group can still grow.
    pub fn are_alike(&self, a: u32, b: u32) -> Option<bool> {
        let is_closed = |node| self.least.around(node).len() == self.most.around(node).len();
        (is_closed(a) && is_closed(b)).then(|| self.least.are_alike(a, b, &self.graph.squares))
    }
}
