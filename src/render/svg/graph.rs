//! Draws nodes and edges.

use super::{Drawing, INK, PENCIL, Point, segment, text_width};
use crate::diagnostic::shortened;
use crate::picture::Picture;
use crate::render::paint;

const FONT: f64 = 12.0;
const HEIGHT: f64 = 26.0;

/// Nodes push each other away and edges pull them together (Fruchterman and Reingold), starting from a spiral.
fn layout(picture: &Picture) -> Vec<Point> {
    const GAP: f64 = 70.0;
    let count = picture.nodes.len();
    let spiral = |at: usize| {
        let (radius, angle) = (GAP * 0.7 * (at as f64).sqrt(), at as f64 * 2.399_963);
        (radius * angle.cos(), radius * angle.sin())
    };
    let mut points: Vec<Point> = (0..count).map(spiral).collect();
    let rounds = (30_000_000 / (count * count + picture.edges.len() + 1)).min(400);
    let pull = (3.0 * count as f64 / (picture.edges.len() + 1) as f64).min(1.0);
    // Beyond this many gaps nodes ignore each other, so that an island is not driven far out.
    let sight = (count as f64).sqrt().max(2.0);
    for round in 0..rounds {
        let mut forces: Vec<Point> = points.iter().map(|point| (-0.3 * point.0, -0.3 * point.1)).collect();
        let mut push = |a: usize, b: usize, strength: &dyn Fn(f64) -> f64| {
            let (x, y) = (points[a].0 - points[b].0, points[a].1 - points[b].1);
            let scale = strength((x * x + y * y).max(1.0));
            (forces[a], forces[b]) = (
                (forces[a].0 + x * scale, forces[a].1 + y * scale),
                (forces[b].0 - x * scale, forces[b].1 - y * scale),
            );
        };
        let repel = |square: f64| (GAP * GAP / square - 1.0 / sight.powi(2)).max(0.0);
        (0..count).for_each(|a| (0..a).for_each(|b| push(a, b, &repel)));
        picture.edges.iter().for_each(|&(a, b)| push(a, b, &|square| -pull * square.sqrt() / GAP));
        let reach = 2.0 * GAP * (1.0 - round as f64 / rounds as f64).powi(2);
        for (point, force) in points.iter_mut().zip(forces) {
            let scale = (reach / force.0.hypot(force.1).max(1.0)).min(1.0);
            *point = (point.0 + force.0 * scale, point.1 + force.1 * scale);
        }
    }
    points
}

pub fn draw(picture: &Picture) -> Drawing {
    let names: Vec<String> = picture.nodes.iter().map(|node| shortened(&node.0, 20)).collect();
    let widths: Vec<f64> = names.iter().map(|name| HEIGHT.max(text_width(name, FONT) + 12.0)).collect();
    // Long names need more room across than down.
    let stretch = (widths.iter().sum::<f64>() / widths.len() as f64 / 45.0).max(1.0);
    let points: Vec<Point> = layout(picture).into_iter().map(|(x, y)| (x * stretch, y)).collect();
    let (left, top) = points.iter().zip(&widths).fold((f64::MAX, f64::MAX), |least, (point, width)| {
        (least.0.min(point.0 - width / 2.0), least.1.min(point.1 - HEIGHT / 2.0))
    });
    let middle = |at: usize| (points[at].0 - left, points[at].1 - top);
    let mut out = Drawing::default();
    let edges: String = picture.edges.iter().map(|&(a, b)| segment(middle(a), middle(b))).collect();
    out.stroke(&edges, PENCIL, 1.5, "");
    for (at, (name, width)) in names.iter().zip(widths).enumerate() {
        let fill = picture.nodes[at].1.map_or("#fff", |color| paint(color).0);
        out.plate(middle(at), (width, HEIGHT), HEIGHT / 2.0, fill);
        out.text(middle(at), FONT, name, &format!(r#"fill="{INK}""#));
    }
    out
}
