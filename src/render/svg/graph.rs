//! Draws nodes and edges.

use super::{Drawing, INK, PENCIL, Point, segment, text_width};
use crate::diagnostic::shortened;
use crate::picture::Picture;
use crate::render::paint;

const FONT: f64 = 12.0;
const HEIGHT: f64 = 26.0;

/// The distance at which a node's push and an edge's pull are equal.
const GAP: f64 = 70.0;
/// The golden angle in radians, which spreads the points of a spiral evenly.
const SPIRAL_TURN: f64 = 2.399_963;
/// A large graph gets fewer rounds, so that no more than this many forces are worked out.
const MOST_FORCES: usize = 30_000_000;
const MOST_ROUNDS: usize = 400;
/// The pull towards the middle, which keeps the parts of a graph together.
const GRAVITY: f64 = 0.3;

/// Nodes push each other away and edges pull them together (Fruchterman and Reingold), starting from a spiral.
fn layout(picture: &Picture) -> Vec<Point> {
    let count = picture.nodes.len();
    let spiral = |at: usize| Point::polar(GAP * 0.7 * (at as f64).sqrt(), at as f64 * SPIRAL_TURN);
    let mut points: Vec<Point> = (0..count).map(spiral).collect();
    let rounds = (MOST_FORCES / (count * count + picture.edges.len() + 1)).min(MOST_ROUNDS);
    let pull = (3.0 * count as f64 / (picture.edges.len() + 1) as f64).min(1.0);
    // Beyond this many gaps nodes ignore each other, so that an island is not driven far out.
    let sight = (count as f64).sqrt().max(2.0);
    // Each gives the strength of a push from the square of the distance.
    let repel = |square: f64| (GAP * GAP / square - 1.0 / sight.powi(2)).max(0.0);
    let attract = |square: f64| -pull * square.sqrt() / GAP;
    for round in 0..rounds {
        let mut forces: Vec<Point> = points.iter().map(|&point| point * -GRAVITY).collect();
        let mut push = |one: usize, other: usize, strength: &dyn Fn(f64) -> f64| {
            let apart = points[one] - points[other];
            let force = apart * strength((apart.x * apart.x + apart.y * apart.y).max(1.0));
            forces[one] = forces[one] + force;
            forces[other] = forces[other] - force;
        };
        for one in 0..count {
            for other in 0..one {
                push(one, other, &repel);
            }
        }
        for &[one, other] in &picture.edges {
            push(one, other, &attract);
        }
        // Nodes move less in each round, so that they come to rest.
        let longest_move = 2.0 * GAP * (1.0 - round as f64 / rounds as f64).powi(2);
        for (point, force) in points.iter_mut().zip(forces) {
            *point = *point + force * (longest_move / force.length().max(1.0)).min(1.0);
        }
    }
    points
}

pub fn draw(picture: &Picture) -> Drawing {
    let names: Vec<String> = picture.nodes.iter().map(|node| shortened(&node.name, 20)).collect();
    let widths: Vec<f64> = names.iter().map(|name| HEIGHT.max(text_width(name, FONT) + 12.0)).collect();
    // Long names need more room across than down.
    let stretch = (widths.iter().sum::<f64>() / widths.len() as f64 / 45.0).max(1.0);
    let points: Vec<Point> =
        layout(picture).iter().map(|point| Point::new(point.x * stretch, point.y)).collect();
    let mut top_left = Point::new(f64::MAX, f64::MAX);
    for (point, width) in points.iter().zip(&widths) {
        top_left.x = top_left.x.min(point.x - width / 2.0);
        top_left.y = top_left.y.min(point.y - HEIGHT / 2.0);
    }
    let middle = |at: usize| points[at] - top_left;
    let mut out = Drawing::default();
    let edges: String =
        picture.edges.iter().map(|&[one, other]| segment(middle(one), middle(other))).collect();
    out.stroke(&edges, PENCIL, 1.5, "");
    for (at, (name, width)) in names.iter().zip(widths).enumerate() {
        let fill = picture.nodes[at].color.map_or("#fff", |color| paint(color).svg);
        out.plate(middle(at), width, HEIGHT, HEIGHT / 2.0, fill);
        out.text(middle(at), FONT, name, &format!(r#"fill="{INK}""#));
    }
    out
}
