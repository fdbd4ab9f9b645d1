//! A book of puzzles as one page, which is played on a screen and printed on paper.
//!
//! The page's text has the bare puzzles. Each game and each answer travels beside its puzzle, scrambled.

mod payload;

use super::page::PageFrame;
use super::{PALETTE, svg};
use crate::analyze::play::{BookGenre, BookPuzzle, Game};
use crate::diagnostic::{harmless, plural, shortened};
use crate::picture::Picture;
use crate::solve::plain_text;
use crate::value::Value;
use maud::{Markup, PreEscaped, html};
use serde_json::{Value as Json, json};

/// The modules of the page's script, each after those that it imports.
const SCRIPTS: [&str; 9] = [
    include_str!("dom.js"),
    include_str!("board.js"),
    include_str!("sheet.js"),
    include_str!("marks.js"),
    include_str!("machine.js"),
    include_str!("scene.js"),
    include_str!("moves.js"),
    include_str!("player.js"),
    include_str!("book.js"),
];
/// A board with a longer side gets the whole width of the paper.
const LONGEST_NARROW_SIDE: usize = 15;
const LONGEST_TEXT: usize = 4_000;

/// A puzzle as the page has it. Unlike the pictures and games that it is made from, it is small.
pub struct BookEntry {
    genre: BookGenre,
    title: Option<String>,
    notes: Vec<String>,
    named_rules: Vec<String>,
    /// The score, or the number of moves.
    difficulty: f64,
    grade: Option<String>,
    figure: Markup,
    is_wide: bool,
    obstacle: Option<String>,
    payload: String,
}

fn board(picture: &Picture) -> Markup {
    // The SVG has escaped its own texts.
    PreEscaped(svg::picture(picture))
}

fn in_words(values: &[(String, Value)], is_named: bool) -> Markup {
    html! {
        @for (name, value) in values {
            @let text = plain_text(name, value);
            @let text = if name == "plan" { text.replace('\n', ", ") } else { shortened(&text, LONGEST_TEXT) };
            p.words { @if is_named { b { (harmless(name)) ": " } @if text.contains('\n') { "\n" } } (harmless(&text)) }
        }
    }
}

fn game_data(game: &Game) -> Json {
    match game {
        Game::Marks(game) => json!({"marks": game}),
        Game::Moves(game) => {
            let frames =
                game.frames.iter().map(|it| json!({"state": it.state, "svg": svg::picture(&it.picture)}));
            json!({"moves": game, "frames": Json::from_iter(frames), "backdrop": game.backdrop.as_ref().map(svg::picture)})
        }
        Game::Unplayable(_) => json!({}),
    }
}

impl BookEntry {
    pub fn new(puzzle: BookPuzzle) -> Self {
        let answer = match &puzzle.solved {
            Some(solved) => board(solved),
            None if puzzle.answer.is_empty() => html! { p.words { "The answer is too long to print." } },
            None => in_words(&puzzle.answer, puzzle.answer.len() > 1),
        };
        let mut data = game_data(&puzzle.game);
        data["answer"] = answer.into_string().into();
        let length = puzzle.length.map(|length| plural(length, "move"));
        BookEntry {
            difficulty: puzzle
                .rating
                .map(|it| it.score)
                .or(puzzle.length.map(|it| it as f64))
                .unwrap_or(f64::MAX),
            grade: puzzle.rating.map(|rating| rating.grade.name().into()).or(length),
            figure: puzzle.blank.as_ref().map_or_else(|| in_words(&puzzle.givens, true), board),
            is_wide: puzzle.blank.as_ref().is_none_or(|it| it.height.max(it.width) > LONGEST_NARROW_SIDE),
            obstacle: if let Game::Unplayable(why) = puzzle.game { Some(why) } else { None },
            payload: payload::scrambled(&data.to_string()),
            genre: puzzle.genre,
            title: puzzle.title,
            notes: puzzle.notes,
            named_rules: puzzle.named_rules,
        }
    }

    /// Why it cannot be played, as the end of a sentence.
    pub fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }
}

/// The puzzles of one genre, the easiest first.
struct Chapter<'a> {
    genre: &'a BookGenre,
    entries: Vec<&'a BookEntry>,
    first_number: usize,
}

fn chapters(entries: &[BookEntry]) -> Vec<Chapter<'_>> {
    let mut chapters: Vec<Chapter> = Vec::new();
    for entry in entries {
        match chapters.iter_mut().find(|chapter| *chapter.genre == entry.genre) {
            Some(chapter) => chapter.entries.push(entry),
            None => chapters.push(Chapter { genre: &entry.genre, entries: vec![entry], first_number: 0 }),
        }
    }
    let mut number = 1;
    for chapter in &mut chapters {
        chapter.entries.sort_by(|one, other| one.difficulty.total_cmp(&other.difficulty));
        chapter.first_number = number;
        number += chapter.entries.len();
    }
    chapters
}

fn rules(paragraphs: &[&str], named: &[&str]) -> Markup {
    html! {
        div.rules {
            @for paragraph in paragraphs { p { (harmless(&shortened(paragraph, LONGEST_TEXT))) } }
            @if !named.is_empty() { ul { @for rule in named { li { (harmless(rule)) } } } }
        }
    }
}

impl Chapter<'_> {
    /// The lines that all its puzzles have, which are said once.
    fn shared(&self, lines: fn(&BookEntry) -> &[String]) -> Vec<&str> {
        let is_shared = |line: &&String| self.entries.iter().all(|entry| lines(entry).contains(line));
        lines(self.entries[0]).iter().filter(is_shared).map(String::as_str).collect()
    }

    fn markup(&self) -> Markup {
        let notes = self.shared(|entry| &entry.notes);
        let named = self.shared(|entry| &entry.named_rules);
        let paragraphs: Vec<&str> = self.genre.rules.lines().chain(notes.iter().copied()).collect();
        html! {
            section.chapter.short[self.entries.len() <= 2] {
                header { h2 { (harmless(&self.genre.title)) } (rules(&paragraphs, &named)) }
                div.puzzles {
                    @for (entry, number) in self.entries.iter().zip(self.first_number..) {
                        (puzzle(entry, number, &rules(&others(&entry.notes, &notes), &others(&entry.named_rules, &named))))
                    }
                }
            }
            "\n"
        }
    }

    fn numbers(&self) -> String {
        match self.entries.len() {
            1 => self.first_number.to_string(),
            count => format!("{}–{}", self.first_number, self.first_number + count - 1),
        }
    }
}

fn others<'a>(lines: &'a [String], shared: &[&str]) -> Vec<&'a str> {
    lines.iter().map(String::as_str).filter(|line| !shared.contains(line)).collect()
}

fn puzzle(entry: &BookEntry, number: usize, own_rules: &Markup) -> Markup {
    html! {
        figure.puzzle.wide[entry.is_wide] data-game=(entry.payload) {
            figcaption {
                b.number { (number) } " "
                @if let Some(title) = &entry.title { span.title { (harmless(&shortened(title, 120))) } " " }
                @if let Some(grade) = &entry.grade { span.grade { (grade) } }
            }
            div.picture { (entry.figure) }
            (own_rules)
            @if let Some(why) = &entry.obstacle { p.obstacle { "This one is for paper, since " (harmless(why)) "." } }
        }
        "\n"
    }
}

/// The modules as one script. A page without other files cannot import, so they share one scope instead.
fn script() -> String {
    let lines = SCRIPTS.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let lines: Vec<&str> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    format!("\"use strict\";\n{}\n", lines.join("\n"))
}

/// Without a title, a book of one puzzle or one genre is named after that.
pub fn page(title: Option<&str>, entries: &[BookEntry]) -> String {
    let chapters = chapters(entries);
    let title = title.unwrap_or(match (entries, &chapters[..]) {
        ([BookEntry { title: Some(title), .. }], _) => title,
        (_, [only]) => &only.genre.title,
        _ => "Puzzles",
    });
    let colors: Vec<&str> = PALETTE.iter().map(|paint| paint.svg).collect();
    let content = html! {
        main #book .single[entries.len() == 1] data-colors=(colors.join(" ")) {
            header #cover .page[chapters.len() > 1] {
                h1 { (harmless(title)) }
                p { (plural(entries.len(), "puzzle")) }
                @if chapters.len() > 1 {
                    table { @for it in &chapters { tr { td { (harmless(&it.genre.title)) } td { (it.numbers()) } } } }
                }
                noscript { p { "Playing these puzzles, and printing their answers, takes JavaScript." } }
            }
            @for chapter in &chapters { (chapter.markup()) }
        }
    };
    PageFrame { title, style: include_str!("book.css"), script: &script() }.around(&content)
}
