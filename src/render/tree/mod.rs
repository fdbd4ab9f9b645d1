//! The search tree as text, DOT, SVG and a page.

mod drawing;
mod page;

pub use drawing::svg;
pub use page::{BoardReel, page};

use crate::diagnostic::{grouped, harmless};
use crate::solve::tree::{LabelledNode, LabelledTree, NodeEnd};
use std::fmt::Write;

/// How the end of a branch is shown.
struct EndLook {
    words: &'static str,
    dot_color: &'static str,
    svg_color: &'static str,
}

fn look(end: NodeEnd) -> EndLook {
    match end {
        NodeEnd::Open => EndLook { words: "", dot_color: "white", svg_color: "#fff" },
        NodeEnd::DeadEnd => EndLook { words: "dead end", dot_color: "mistyrose", svg_color: "#f28b82" },
        NodeEnd::CutOff => EndLook { words: "cut off", dot_color: "lightyellow", svg_color: "#fdd663" },
        NodeEnd::Repeat => EndLook { words: "repeat", dot_color: "lightgray", svg_color: "#b4b8bf" },
        NodeEnd::Solution => EndLook { words: "solution", dot_color: "palegreen", svg_color: "#34a853" },
    }
}

fn cut_note(tree: &LabelledTree) -> Option<String> {
    tree.is_cut_short.then(|| format!("only the first {} nodes are shown", grouped(tree.nodes.len() - 1)))
}

/// A plain search fails for one rule at a time, which fits on the line. Other reasons are left to the page.
fn short_reason<'t>(tree: &LabelledTree, node: &'t LabelledNode) -> Option<&'t str> {
    (tree.is_plain && !node.reason.is_empty()).then_some(&*node.reason)
}

fn label(tree: &LabelledTree, node: &LabelledNode) -> String {
    let between = if node.edge.is_empty() || node.state.is_empty() { "" } else { "  =>  " };
    let mut label = format!("{}{between}{}", node.edge, node.state);
    if node.end != NodeEnd::Open {
        let _ = write!(label, "  ({})", look(node.end).words);
    }
    if let Some(reason) = short_reason(tree, node) {
        let _ = write!(label, "  {reason}");
    }
    harmless(&label).replace('\n', " ")
}

pub fn text(tree: &LabelledTree) -> String {
    const DEEPEST_DRAWN: usize = 100;
    let parents = tree.parents();
    let mut last_child = vec![0; parents.len()];
    for (at, &parent) in parents.iter().enumerate() {
        last_child[parent] = at;
    }
    let mut out = String::new();
    // For each ancestor of a node, whether a sibling of that ancestor is still to come.
    let mut has_more = Vec::new();
    for (at, node) in tree.nodes.iter().enumerate() {
        let depth = node.depth;
        has_more.truncate(depth.saturating_sub(1));
        out.extend(has_more.iter().take(DEEPEST_DRAWN).map(|&more| if more { "│  " } else { "   " }));
        if depth > 0 {
            has_more.push(last_child[parents[at]] != at);
            out += if last_child[parents[at]] == at { "└─ " } else { "├─ " };
        }
        let level = if depth > DEEPEST_DRAWN { format!("[{depth}] ") } else { String::new() };
        let _ = writeln!(out, "{level}{}", label(tree, node));
    }
    out + &cut_note(tree).map_or(String::new(), |note| format!("({note})\n"))
}

pub fn dot(tree: &LabelledTree) -> String {
    let quoted = |text: &str| harmless(text).replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    let mut out = String::from(
        "digraph search {\n  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n",
    );
    for (at, (node, parent)) in tree.nodes.iter().zip(tree.parents()).enumerate() {
        let EndLook { words, dot_color, .. } = look(node.end);
        let start = if node.depth == 0 { &*node.edge } else { "" };
        let mut lines = vec![start, &node.state, words, short_reason(tree, node).unwrap_or_default()];
        lines.retain(|line| !line.is_empty());
        let _ =
            writeln!(out, "  n{at} [label=\"{}\", fillcolor=\"{dot_color}\"];", quoted(&lines.join("\n")));
        if node.depth > 0 {
            let _ = writeln!(out, "  n{parent} -> n{at} [label=\"{}\"];", quoted(&node.edge));
        }
    }
    out + &cut_note(tree).map_or(String::new(), |note| format!("  label=\"{note}\";\n")) + "}\n"
}
