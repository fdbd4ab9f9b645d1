//! Graphs in the DIMACS format, as maps to colour.

use super::foreign::Foreign;
use super::format::Format;
use super::puzzle::{Collection, Credits, PuzzleWriter, inline};
use crate::diagnostic::{Faulty, grouped, plural};
use indexmap::IndexSet;

pub const FORMAT: Format = Format {
    name: "dimacs",
    extensions: &["col"],
    shape: "write `p edge VERTICES EDGES` once, and then `e FROM TO` for each edge",
    recognizes,
    read,
};

const MOST_VERTICES: usize = 2_000_000;
const GRAPH_WORDS: [&str; 4] = ["edge", "edges", "col", "graph"];

fn statements(file: &Foreign) -> impl Iterator<Item = &str> {
    file.data_lines().filter(|line| !line.starts_with(['c', 'C']))
}

fn recognizes(file: &Foreign) -> bool {
    let mut words = statements(file).next().unwrap_or_default().split_whitespace();
    words.next() == Some("p") && words.next().is_some_and(|word| GRAPH_WORDS.contains(&word))
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let mut lines = statements(file);
    let Some(header) = lines.next() else { return Ok(()) };
    let fields: Vec<_> = header.split_whitespace().take(4).collect();
    let (vertices, promised) = match fields[..] {
        ["p", word, vertices, edges] if GRAPH_WORDS.contains(&word) => (vertices, edges),
        _ => return Err(file.unexpected(header, "the `p edge` line", FORMAT.shape)),
    };
    let vertices = file.number(vertices, "the number of vertices", 1..=MOST_VERTICES)?;
    let promised = file.number(promised, "the number of edges", 0..=1_000_000_000)?;
    let mut edges = IndexSet::new();
    let mut listed = 0;
    let mut loops = 0;
    let mut edge_rule = None;
    for line in lines {
        let vertex = |word| file.number(word, "a vertex", 1..=vertices);
        match line.split_whitespace().take(5).collect::<Vec<_>>()[..] {
            // Weights, of a vertex or of an edge, mean nothing to a colouring.
            ["n", _, _] => {}
            // These say where the vertices lie and how the graph was made. Its edges are listed all the same.
            ["d", _, ..] | ["v", _, ..] => {}
            ["x", _, ..] => edge_rule = Some(line),
            ["e", from, to] | ["e", from, to, _] => {
                let from = vertex(from)?;
                let to = vertex(to)?;
                listed += 1;
                if from == to {
                    loops += 1;
                } else {
                    edges.insert([from.min(to), from.max(to)]);
                }
            }
            _ => return Err(file.unexpected(line, "an edge", FORMAT.shape)),
        }
    }
    if let Some(rule) = edge_rule.filter(|rule| listed == 0 && rule.to_uppercase().contains("LENGTH")) {
        let message = "this graph gives its edges only by their lengths";
        return Err(file.fault(rule, message, "list each edge as `e FROM TO`"));
    }
    let repeats = listed - loops - edges.len();
    // Some files count both directions of edges that they list once. One that repeats edges is cut short instead.
    let counts_twice = listed * 2 == promised && repeats == 0;
    if listed < promised && !counts_twice {
        let message = format!("the file ends after {} of {}", plural(listed, "edge"), grouped(promised));
        return Err(file.fault(file.end(), message, "add the missing edges, or correct the `p` line"));
    }
    let comments = file.lines().filter_map(|line| line.strip_prefix('c'));
    let mut puzzle = PuzzleWriter::of_kind("map-coloring").credited(Credits::among(comments));
    for (count, what) in [(repeats, "repeated edge"), (loops, "self loop")] {
        if count > 0 {
            puzzle.note(&format!("Left out: {}.", plural(count, what)));
        }
    }
    puzzle.list("names", 1..=vertices);
    puzzle.list("borders", edges.into_iter().map(inline));
    puzzles.add(puzzle)
}
