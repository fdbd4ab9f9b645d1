//! Lowers `paths`. Each node carries the number of its path, which keeps the ends paired. With that, the links are
//! such paths just when they form one loop together with a detour from the end of each path to the start of the next.

use super::lower::Lowerer;
use crate::model::{Fact, Graph, Link, Shape};

impl Lowerer<'_> {
    /// `count` is the number of paths, whose ends are the first nodes.
    pub fn paths(&mut self, guards: &[Fact], graph: Graph, count: u32) {
        if count == 0 {
            for link in &graph.links {
                self.clause(guards, &[!link.fact]);
            }
            return;
        }
        self.number_paths(guards, &graph, count);
        let mut round_trip = Graph { shape: Shape::Loop, ..graph };
        for path in 0..count {
            let detour = round_trip.nodes.len() as u32;
            round_trip.nodes.push(Fact::TRUE);
            for end in [2 * path + 1, (2 * path + 2) % (2 * count)] {
                round_trip.links.push(Link { from: end, to: detour, fact: Fact::TRUE });
            }
        }
        self.graph(guards, round_trip);
    }

    /// The numbers are binary, so that a link needs few clauses however many paths there are.
    fn number_paths(&mut self, guards: &[Fact], graph: &Graph, count: u32) {
        // Under a guard the numbers are free whenever the paths need not hold.
        let helper = !guards.is_empty() || graph.facts().any(|fact| self.circuit.is_helper(fact.var()));
        let neighbours = graph.adjacency();
        for bit in 0..count.next_power_of_two().ilog2() {
            let mut digits: Vec<Fact> =
                (0..2 * count).map(|end| Fact::of((end / 2) >> bit & 1 == 1)).collect();
            for near in &neighbours[digits.len()..] {
                let digit = self.circuit.small(2, helper).is(1);
                // A node on no path has the number 0, so that the numbers follow from the links.
                let links = near.iter().map(|next| graph.links[next.link as usize].fact);
                self.clause(guards, &links.chain([!digit]).collect::<Vec<_>>());
                digits.push(digit);
            }
            for link in &graph.links {
                if self.must_stop() {
                    return;
                }
                let [from, to] = [link.from, link.to].map(|node| digits[node as usize]);
                self.clause(guards, &[!link.fact, !from, to]);
                self.clause(guards, &[!link.fact, from, !to]);
            }
        }
    }
}
