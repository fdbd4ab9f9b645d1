//! An explanation as a page to step through. It needs nothing else, and lists every step with scripts off.

use super::explanation::{Line, Passage, passages, solution_text};
use super::{escaped, svg};
use crate::analyze::explain::Explanation;
use crate::picture::Picture;

fn figure(board: Option<&Picture>) -> String {
    board.map_or(String::new(), |board| format!("<figure>{}</figure>", svg::picture(board)))
}

fn section(passage: &Passage) -> String {
    let line = |line: &Line| {
        let items = escaped(&line.items.join("; "));
        format!("<p style=\"margin-left: {}em\"><b>{}</b> {items}</p>\n", 1.5 * line.depth as f32, line.label)
    };
    format!(
        "<section>{}<div><h2>{}: {}</h2>\n{}</div></section>\n",
        figure(passage.board),
        passage.title,
        escaped(&passage.heading),
        passage.lines.iter().map(line).collect::<String>()
    )
}

pub fn page(title: &str, explanation: &Explanation, closing: &str) -> String {
    let start = explanation
        .board
        .as_ref()
        .map(|board| format!("<section>{}<div><h2>The start</h2></div></section>\n", figure(Some(board))));
    let end = (!closing.is_empty()).then(|| {
        let text = escaped(&(solution_text(explanation) + closing));
        format!("<section><div><h2>The end</h2><pre>{text}</pre></div></section>\n")
    });
    let sections: String =
        start.into_iter().chain(passages(explanation).iter().map(section)).chain(end).collect();
    format!(
        include_str!("page.html"),
        title = escaped(title),
        style = include_str!("page.css"),
        sections = sections,
        script = include_str!("page.js"),
    )
}
