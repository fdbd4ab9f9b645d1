//! The search tree as SVG, which fits on a screen however many nodes it has.

use super::{cut_note, label, look};
use crate::diagnostic::{grouped, shortened};
use crate::render::escaped;
use crate::render::svg::{Drawing, PENCIL, Point, segment};
use crate::solve::tree::{LabelledTree, NodeEnd};
use rustc_hash::FxHashSet;

const LINE: f64 = 22.0;
/// A tree with more nodes is drawn as dots, with its labels as tooltips.
const MOST_IN_OUTLINE: usize = 45;
const MOST_WITH_TOOLTIPS: usize = 5_000;
const WIDTH: f64 = 1_200.0;
const MOST_HEIGHT: f64 = 700.0;
const WIDEST_GAP: f64 = 60.0;

pub fn svg(tree: &LabelledTree) -> String {
    let drawing = if tree.nodes.len() <= MOST_IN_OUTLINE { outline(tree) } else { overview(tree) };
    drawing.document()
}

fn labelled_dot(out: &mut Drawing, Point { x, y }: Point, end: NodeEnd, text: &str) -> f64 {
    out.add(format_args!(
        r##"<circle cx="{x}" cy="{y}" r="5" fill="{}" stroke="#202124"/>"##,
        look(end).svg_color
    ));
    out.text(Point::new(x + 10.0, y), 13.0, text, r#"text-anchor="start""#);
    let right = x + 14.0 + 7.5 * text.chars().count() as f64;
    out.reach(Point::new(right, y + 10.0));
    right
}

/// One node a line, indented by depth, which leaves room for long labels.
fn outline(tree: &LabelledTree) -> Drawing {
    let point = |at: usize| Point::new(8.0 + LINE * tree.nodes[at].depth as f64, 10.0 + LINE * at as f64);
    let mut out = Drawing::default();
    let mut path = String::new();
    for (at, parent) in tree.parents().into_iter().enumerate().skip(1) {
        let bend = Point::new(point(parent).x, point(at).y);
        path += &(segment(point(parent), bend) + &segment(bend, point(at)));
    }
    out.stroke(&path, PENCIL, 1.2, "");
    for (at, node) in tree.nodes.iter().enumerate() {
        labelled_dot(&mut out, point(at), node.end, &shortened(&label(tree, node), 160));
    }
    out
}

/// The leaves stand side by side in the order of the search, and each other node above the middle of its own.
fn places(tree: &LabelledTree, parents: &[usize]) -> Vec<Point> {
    let mut leaves = vec![0; parents.len()];
    for at in (0..parents.len()).rev() {
        leaves[at] = leaves[at].max(1);
        if at > 0 {
            leaves[parents[at]] += leaves[at];
        }
    }
    let deepest = tree.nodes.iter().map(|node| node.depth).max().unwrap_or(0).max(1);
    let across = WIDEST_GAP.min(WIDTH / leaves[0] as f64);
    let down = WIDEST_GAP.min(MOST_HEIGHT / deepest as f64);
    let mut places = Vec::new();
    let mut leaves_before = 0;
    for (at, node) in tree.nodes.iter().enumerate() {
        let x = across * (leaves_before as f64 + leaves[at] as f64 / 2.0);
        places.push(Point::new(x, 2.5 * LINE + down * node.depth as f64));
        leaves_before += usize::from(parents.get(at + 1) != Some(&at));
    }
    places
}

/// From the top down, with a key to the colours. What would fall on the same pixel is drawn once.
fn overview(tree: &LabelledTree) -> Drawing {
    let parents = tree.parents();
    let places = places(tree, &parents);
    let pixel = |at: usize| [places[at].x as i32, places[at].y as i32];
    let mut out = Drawing::default();
    let mut drawn = FxHashSet::default();
    let edges = (1..places.len()).filter(|&at| drawn.insert([pixel(parents[at]), pixel(at)]));
    out.stroke(
        &edges.map(|at| segment(places[parents[at]], places[at])).collect::<String>(),
        PENCIL,
        0.6,
        "",
    );
    let radius = (WIDTH / tree.nodes.len() as f64).clamp(1.5, 5.0);
    let mut key_end = 0.0;
    // Solutions come last, so that nothing covers them.
    for end in [NodeEnd::Open, NodeEnd::Repeat, NodeEnd::DeadEnd, NodeEnd::CutOff, NodeEnd::Solution] {
        let nodes: Vec<usize> = (0..places.len()).filter(|&at| tree.nodes[at].end == end).collect();
        let (fill, radius) = match end {
            NodeEnd::Open => ("#5f6368", radius),
            NodeEnd::Solution => (look(end).svg_color, radius.max(3.5)),
            _ => (look(end).svg_color, radius),
        };
        let mut drawn = FxHashSet::default();
        for &at in nodes.iter().filter(|&&at| drawn.insert(pixel(at))) {
            let Point { x, y } = places[at];
            let tooltip = match tree.nodes.len() <= MOST_WITH_TOOLTIPS {
                true => format!("<title>{}</title>", escaped(&shortened(&label(tree, &tree.nodes[at]), 160))),
                false => String::new(),
            };
            out.add(format_args!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}">{tooltip}</circle>"#
            ));
            out.reach(Point::new(x + radius, y + radius));
        }
        if end != NodeEnd::Open && !nodes.is_empty() {
            let text = format!("{}: {}", look(end).words, grouped(nodes.len()));
            key_end = labelled_dot(&mut out, Point::new(key_end + 8.0, 10.0), end, &text);
        }
    }
    if let Some(note) = cut_note(tree) {
        labelled_dot(&mut out, Point::new(key_end + 8.0, 10.0), NodeEnd::Open, &note);
    }
    out
}
