//! The search tree as text, DOT and SVG.

use super::svg::{Drawing, PENCIL, Point, segment};
use crate::diagnostic::{grouped, harmless, shortened};
use crate::engine::NodeVerdict;
use crate::solve::{LabelledTree, NodeView};
use std::fmt::Write;

/// How the end of a branch is shown.
struct VerdictLook {
    words: &'static str,
    dot_color: &'static str,
    svg_color: &'static str,
}

fn look(verdict: NodeVerdict) -> VerdictLook {
    match verdict {
        NodeVerdict::Open => VerdictLook { words: "", dot_color: "white", svg_color: "#fff" },
        NodeVerdict::DeadEnd => {
            VerdictLook { words: "dead end", dot_color: "mistyrose", svg_color: "#f28b82" }
        }
        NodeVerdict::Solution => {
            VerdictLook { words: "solution", dot_color: "palegreen", svg_color: "#34a853" }
        }
    }
}

fn cut_note(tree: &LabelledTree) -> Option<String> {
    tree.tree
        .is_cut_short
        .then(|| format!("only the first {} nodes are shown", grouped(tree.tree.nodes.len())))
}

/// The number of each node's parent.
fn parents(tree: &LabelledTree) -> Vec<usize> {
    let mut parents = Vec::new();
    // Nodes come depth first, so this holds the ancestors of the next one.
    let mut path = Vec::new();
    for (at, NodeView { depth, .. }) in tree.nodes().enumerate() {
        path.truncate(depth);
        parents.push(path.last().copied().unwrap_or(0));
        path.push(at);
    }
    parents
}

fn label(edge: &str, state: &str, verdict: NodeVerdict) -> String {
    let between = if edge.is_empty() || state.is_empty() { "" } else { "  =>  " };
    let end =
        if verdict == NodeVerdict::Open { String::new() } else { format!("  ({})", look(verdict).words) };
    harmless(&format!("{edge}{between}{state}{end}")).replace('\n', " ")
}

pub fn text(tree: &LabelledTree) -> String {
    const DEEPEST_DRAWN: usize = 100;
    let parents = parents(tree);
    let mut last_child = vec![0; parents.len()];
    for (at, &parent) in parents.iter().enumerate() {
        last_child[parent] = at;
    }
    let mut out = String::new();
    // For each ancestor of a node, whether a sibling of that ancestor is still to come.
    let mut has_more = Vec::new();
    for (at, NodeView { depth, edge, state, verdict }) in tree.nodes().enumerate() {
        has_more.truncate(depth.saturating_sub(1));
        out.extend(has_more.iter().take(DEEPEST_DRAWN).map(|&more| if more { "│  " } else { "   " }));
        if depth > 0 {
            has_more.push(last_child[parents[at]] != at);
            out += if last_child[parents[at]] == at { "└─ " } else { "├─ " };
        }
        let level = if depth > DEEPEST_DRAWN { format!("[{depth}] ") } else { String::new() };
        let _ = writeln!(out, "{level}{}", label(edge, state, verdict));
    }
    out + &cut_note(tree).map_or(String::new(), |note| format!("({note})\n"))
}

pub fn dot(tree: &LabelledTree) -> String {
    let quoted = |text: &str| harmless(text).replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    let mut out = String::from(
        "digraph search {\n  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n",
    );
    for (at, (NodeView { depth, edge, state, verdict }, parent)) in
        tree.nodes().zip(parents(tree)).enumerate()
    {
        let text = format!("{state}\n{}", look(verdict).words);
        let _ = writeln!(
            out,
            "  n{at} [label=\"{}\", fillcolor=\"{}\"];",
            quoted(text.trim()),
            look(verdict).dot_color
        );
        if depth > 0 {
            let _ = writeln!(out, "  n{parent} -> n{at} [label=\"{}\"];", quoted(edge));
        }
    }
    out + &cut_note(tree).map_or(String::new(), |note| format!("  label=\"{note}\";\n")) + "}\n"
}

/// One node a line, indented by depth, which leaves room for long labels.
pub fn svg(tree: &LabelledTree) -> String {
    let point = |at: usize, depth: usize| Point::new(8.0 + 22.0 * depth as f64, 10.0 + 22.0 * at as f64);
    let mut out = Drawing::default();
    let mut path = String::new();
    for (at, (NodeView { depth, .. }, parent)) in tree.nodes().zip(parents(tree)).enumerate().skip(1) {
        let from = point(parent, depth - 1);
        let to = point(at, depth);
        let bend = Point::new(from.x, to.y);
        path += &(segment(from, bend) + &segment(bend, to));
    }
    out.stroke(&path, PENCIL, 1.2, "");
    let note = cut_note(tree);
    for (at, NodeView { depth, edge, state, verdict }) in tree
        .nodes()
        .chain(note.iter().map(|note| NodeView {
            depth: 0,
            edge: note,
            state: "",
            verdict: NodeVerdict::Open,
        }))
        .enumerate()
    {
        let Point { x, y } = point(at, depth);
        let text = shortened(&label(edge, state, verdict), 160);
        out.add(format_args!(
            r##"<circle cx="{x}" cy="{y}" r="5" fill="{}" stroke="#202124"/>"##,
            look(verdict).svg_color
        ));
        out.text(Point::new(x + 10.0, y), 13.0, &text, r#"text-anchor="start""#);
        out.reach(Point::new(x + 14.0 + 7.5 * text.chars().count() as f64, y + 10.0));
    }
    out.document()
}
