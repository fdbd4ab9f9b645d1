//! The search tree as a page that plays it. The nodes are data, of which the script shows what is in sight.

use super::{cut_note, look};
use crate::diagnostic::{grouped, harmless, plural};
use crate::picture::Picture;
use crate::render::page::PageFrame;
use crate::render::svg;
use crate::solve::tree::LabelledTree;
use indexmap::IndexSet;
use maud::{PreEscaped, html};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

/// Boards stop once they would add about this much to the page.
const MOST_BOARD_BYTES: usize = 30 << 20;

/// Numbers texts, so that each is in the page once.
#[derive(Default, Serialize)]
struct Glossary(IndexSet<String, FxBuildHasher>);

impl Glossary {
    fn number(&mut self, text: &str) -> usize {
        let Glossary(texts) = self;
        texts.get_index_of(text).unwrap_or_else(|| {
            texts.insert(text.into());
            texts.len() - 1
        })
    }
}

/// The boards of the first nodes. Each is SVG, cut into pieces and kept as an edit of its parent's.
#[derive(Default)]
pub struct BoardReel {
    pieces: Glossary,
    /// For each node: `start, count` copies pieces of its parent, and `-1 - number` is a piece of the glossary.
    edits: Vec<Vec<i64>>,
    /// The pieces of the latest node and of its ancestors.
    path: Vec<Vec<usize>>,
    bytes: usize,
}

impl BoardReel {
    pub fn len(&self) -> usize {
        self.edits.len()
    }

    /// Takes the board of the next node of `tree`. Gives whether there is room for more.
    pub fn add(&mut self, tree: &LabelledTree, board: Option<&Picture>) -> bool {
        self.path.truncate(tree.nodes[self.edits.len()].depth);
        let mut pieces = Vec::new();
        // An element has a line, and each stroke of a path starts with `M`.
        for piece in board.map(svg::picture).unwrap_or_default().split_inclusive(['\n', 'M']) {
            let Glossary(known) = &self.pieces;
            let fresh = known.len();
            pieces.push(self.pieces.number(piece));
            self.bytes += if pieces.last() == Some(&fresh) { piece.len() } else { 0 };
        }
        let edit = edit(self.path.last().map_or(&[], Vec::as_slice), &pieces);
        self.bytes += 4 * edit.len();
        self.edits.push(edit);
        self.path.push(pieces);
        self.bytes < MOST_BOARD_BYTES
    }
}

fn edit(old: &[usize], new: &[usize]) -> Vec<i64> {
    let firsts: FxHashMap<usize, usize> =
        old.iter().enumerate().rev().map(|(at, &piece)| (piece, at)).collect();
    let mut edit = Vec::new();
    let mut rest = new;
    while let Some(piece) = rest.first() {
        let mut count = 1;
        match firsts.get(piece) {
            Some(&start) => {
                count = old[start..].iter().zip(rest).take_while(|(old, new)| old == new).count();
                edit.extend([start as i64, count as i64]);
            }
            None => edit.push(-1 - *piece as i64),
        }
        rest = &rest[count..];
    }
    edit
}

/// What `page.js` reads. The lists from `depths` on have an item for each node, and texts go by their numbers.
#[derive(Serialize)]
struct TreeData<'a> {
    texts: Glossary,
    pieces: &'a Glossary,
    boards: &'a [Vec<i64>],
    /// The slot and the text of each assignment.
    assignments: Vec<[usize; 2]>,
    depths: Vec<usize>,
    edges: Vec<usize>,
    ends: Vec<usize>,
    reasons: Vec<usize>,
    sets: Vec<&'a [usize]>,
    culprits: Vec<&'a [usize]>,
}

fn data(tree: &LabelledTree, reel: &BoardReel) -> String {
    let mut texts = Glossary::default();
    let mut number = |text: &str| texts.number(&harmless(text));
    let nodes = || tree.nodes.iter();
    let data = TreeData {
        pieces: &reel.pieces,
        boards: &reel.edits,
        assignments: tree.assignments.iter().map(|(value, text)| [value.slot, number(text)]).collect(),
        depths: nodes().map(|node| node.depth).collect(),
        edges: nodes().map(|node| number(if node.depth == 0 { "start" } else { &node.edge })).collect(),
        ends: nodes().map(|node| number(look(node.end).words)).collect(),
        reasons: nodes().map(|node| number(&node.reason)).collect(),
        sets: nodes().map(|node| &node.sets[..]).collect(),
        culprits: nodes().map(|node| &node.culprits[..]).collect(),
        texts,
    };
    // Without a `<`, no text can end the element that holds the data.
    serde_json::to_string(&data).unwrap_or_default().replace('<', "\\u003c")
}

fn summary(tree: &LabelledTree) -> String {
    let refused = tree.nodes.iter().filter(|node| node.is_refused).count();
    let mut text = format!("The tree has {} with the root", plural(tree.nodes.len() - refused, "node"));
    if refused > 0 {
        text += &format!(
            ", and {} that failed at once",
            if refused == 1 { "1 try".into() } else { grouped(refused) + " tries" }
        );
    }
    text + &cut_note(tree).map_or(".".into(), |note| format!("; {note}."))
}

/// `verdict` is what the whole search came to.
pub fn page(title: &str, verdict: &str, tree: &LabelledTree, reel: &BoardReel) -> String {
    let frame = PageFrame { title, style: include_str!("page.css"), script: include_str!("page.js") };
    frame.around(&html! {
        header {
            h1 { (harmless(title)) }
            p #summary { (harmless(verdict.trim_end())) " " (summary(tree)) }
        }
        noscript { p { "Playing the search needs scripts. " code { "--tree FILE.txt" } " writes it as text." } }
        nav hidden {
            button #back { "Back" }
            button #step { "Step" }
            button #play { "Play" }
            button #solution { "Next solution" }
            select #speed aria-label="Speed" {
                option value="2" { "slow" }
                option value="8" selected { "brisk" }
                option value="60" { "fast" }
                option value="3000" { "racing" }
            }
            input #slider type="range" min="0" value="0" aria-label="Step of the search";
        }
        main hidden {
            section #node aria-label="The current node" {
                figure #board {}
                div #words {
                    p #status role="status" { span #count {} " " b #edge {} " " span #end {} " " span #reason {} }
                    ul #values aria-label="Values" {}
                }
            }
            section #branches aria-label="The tree" {
                div #folding { button #fold { "Fold all" } " " button #unfold { "Unfold all" } }
                div #tree tabindex="0" role="tree" aria-label="The tree" { div #rows {} }
            }
        }
        script #data type="application/json" { (PreEscaped(data(tree, reel))) }
    })
}
