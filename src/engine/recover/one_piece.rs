//! The links of a loop are in one piece. The loop's own propagator only notices a path that closes too soon; this
//! also notices a part of the board that is walled off with a link inside it.

use crate::model::{ConstraintKind, DomainView, Fact, Graph, Link, Model, Shape};

/// Each two links at a node are joined, so nodes must have few.
const MOST_LINKS_AT_NODE: usize = 8;

/// For each loop, that its links are connected through the nodes that they share.
pub fn loops_as_one_piece(model: &Model) -> Vec<ConstraintKind> {
    let mut implied = Vec::new();
    for constraint in model.constraints.iter().filter(|constraint| constraint.guards.is_empty()) {
        if let ConstraintKind::Graph(graph) = &constraint.kind
            && graph.shape == Shape::Loop
        {
            implied.extend(line_graph(graph, model).map(ConstraintKind::Graph));
        }
    }
    implied
}

fn line_graph(graph: &Graph, model: &Model) -> Option<Graph> {
    let mut touching = Vec::new();
    for mut near in graph.adjacency() {
        near.retain(|neighbour| !model.domains.fails(graph.links[neighbour.link as usize].fact));
        if near.len() > MOST_LINKS_AT_NODE {
            return None;
        }
        for (at, first) in near.iter().enumerate() {
            let others = near[..at].iter();
            touching.extend(others.map(|second| Link {
                from: first.link,
                to: second.link,
                fact: Fact::TRUE,
            }));
        }
    }
    Some(Graph::new(Shape::Connected, graph.links.iter().map(|link| link.fact).collect(), touching))
}
