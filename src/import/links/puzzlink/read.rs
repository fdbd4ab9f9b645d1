//! From a link to the givens of its kind.

use super::body::{Body, Damage};
use super::borders::LinkBoard;
use super::genres::Genres;
use super::parts::PartCodec;
use super::places::rows_of;
use super::{LONGEST_SIDE, table_of};
use crate::diagnostic::{Code, Diagnostic, Fault, Faults, Faulty, plural, shortened};
use crate::eval::{Eval, Stop, Valued};
use crate::file::link_table::{LINK_HEAD, LinkTable};
use crate::file::{In, Program};
use crate::import::foreign::Foreign;
use crate::import::links::WHOLE_LINK_HELP;
use crate::import::links::address::{PzprQuery, unescaped};
use crate::import::puzzle::{LONGEST_CREDIT, PuzzleWriter};
use crate::value::{Sort, Value, grid};
use std::ops::Range;

/// Why a link cannot be read.
pub enum LinkFlaw {
    /// `place` is in the text after the genre.
    InLink {
        place: Range<usize>,
        message: String,
        help: String,
    },
    InKind(Stop),
}

impl From<Stop> for LinkFlaw {
    fn from(stop: Stop) -> Self {
        LinkFlaw::InKind(stop)
    }
}

fn flaw(place: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> LinkFlaw {
    LinkFlaw::InLink { place, message: message.into(), help: help.into() }
}

/// What stands between the genre and the parts.
struct LinkHead<'a> {
    flags: &'a str,
    board: LinkBoard,
    /// Where the parts start.
    end: usize,
}

fn head<'a>(text: &'a str, genre: &str, known_flags: &str) -> Result<LinkHead<'a>, LinkFlaw> {
    let mut end = 0;
    let mut next_field = || {
        let start = end;
        let field = text[start..].split('/').next().unwrap_or_default();
        end = (start + field.len() + 1).min(text.len());
        (field, start..start + field.len())
    };
    let (mut field, mut place) = next_field();
    if let Some(variant) = field.strip_prefix("v:") {
        let name = if variant.is_empty() { "v:".into() } else { shortened(field, 40) };
        let message = format!("this link is marked `{name}`, as a variant whose rules it does not hold");
        let help = format!(
            "if the ordinary rules of {genre} apply, delete `{name}/`; else add yours to the imported file"
        );
        return Err(flaw(place, message, help));
    }
    let mut flags = "";
    if !field.starts_with(|c: char| c.is_ascii_digit()) {
        if let Some(flag) = field.chars().find(|&flag| !known_flags.contains(flag)) {
            let message = format!("the flag `{flag}` marks a variant of {genre} that its kind does not have");
            return Err(flaw(
                place,
                message,
                "delete the flag, import the link, and add the variant's rule to the file",
            ));
        }
        flags = field;
        (field, place) = next_field();
    }
    let side = |(field, place): (&str, Range<usize>), what: &str| match field.parse::<usize>() {
        Ok(side @ 1..=LONGEST_SIDE) => Ok(side),
        _ if field.is_empty() => {
            Err(flaw(place, format!("this link ends before its {what}"), WHOLE_LINK_HELP))
        }
        _ => {
            let message = format!("a board's {what} cannot be `{}`", shortened(field, 20));
            Err(flaw(place, message, format!("the sides of a board are from 1 to {LONGEST_SIDE}")))
        }
    };
    let width = side((field, place), "width")?;
    let height = side(next_field(), "height")?;
    Ok(LinkHead { flags, board: LinkBoard { height, width }, end })
}

/// The first local names of the expressions that read a link.
pub fn head_values(genre: &str, flags: &str, board: LinkBoard) -> Vec<Value> {
    let values: [Value; LINK_HEAD.len()] =
        [Value::text(genre), Value::text(flags), board.height.into(), board.width.into()];
    values.into()
}

/// The givens of the link whose `text` follows the genre.
pub fn decode<'p>(
    eval: &mut Eval<'p>,
    table: In<'p, LinkTable>,
    genre: &str,
    text: &str,
) -> Result<Vec<(String, Value)>, LinkFlaw> {
    // Sites add their own parameters, and pzpr a `/` that keeps a last `.` from being taken for a full stop.
    let text = text.split(['&', '#', '"']).next().unwrap_or(text).trim_end_matches('/');
    let LinkHead { flags, board, end } = head(text, genre, &table.item.flags)?;
    let size = format!("{} by {}", board.width, board.height);
    let character_at = |at: usize| at..at + text[at..].chars().next().map_or(0, char::len_utf8);
    let mut values = head_values(genre, flags, board);
    let mut body = Body::new(text, end);
    for part in &table.item.parts {
        let codec = eval.within(table.document, &values, |eval| PartCodec::new(eval, &part.item, board))?;
        codec.read(&mut body, &mut values).map_err(|damage| match damage {
            Damage::CutOff => flaw(
                text.char_indices().next_back().map_or(0..0, |(at, _)| character_at(at)),
                format!("this link is cut off: it ends before its board of {size} is full"),
                WHOLE_LINK_HELP,
            ),
            Damage::Stray(at) => flaw(
                character_at(at),
                format!("`{}` has no meaning at this place in a link of {genre}", &text[character_at(at)]),
                WHOLE_LINK_HELP,
            ),
        })?;
    }
    // A full stop may end the sentence that the link stood in.
    if !["", ".", "/."].contains(&body.rest()) {
        let left = plural(body.rest().chars().count(), "character");
        let message = format!("this link goes on for {left} after its board of {size} is full");
        return Err(flaw(
            body.position()..text.len(),
            message,
            "check its size, and that no other text has joined it",
        ));
    }
    let mut known = |expr| eval.within(table.document, &values, |eval| eval.known(expr, "a link's value"));
    for refusal in &table.item.refuse {
        if known(&refusal.item)? != Value::bool(false) {
            return Err(flaw(0..text.len(), &*refusal.name, "its kind cannot hold this puzzle"));
        }
    }
    let read = table.item.read.iter().map(|entry| Ok((entry.name.to_string(), known(&entry.item)?)));
    let read: Vec<(String, Value)> = read.collect::<Valued<_>>()?;
    let parts = table.item.part_names().map(|name| name.to_string()).zip(values.drain(LINK_HEAD.len()..));
    let is_given =
        |name: &String| eval.program.data.contains_key(&**name) && read.iter().all(|(it, _)| it != name);
    let mut givens: Vec<_> = parts.filter(|(name, _)| is_given(name)).collect();
    givens.extend(read);
    givens.retain(|(_, value)| !matches!(value, Value::None));
    Ok(givens)
}

pub fn read(file: &Foreign, link: &str, query: PzprQuery, genres: &mut Genres) -> Faulty<PuzzleWriter> {
    let genre = query.genre.to_ascii_lowercase();
    genres.load(&genre);
    let Some((kind, table)) = genres.kind(&genre).and_then(|kind| Some((kind, table_of(&kind.loaded)?)))
    else {
        let (message, help) = genres.refusal(&shortened(&genre, 40));
        return Err(file.fault(query.genre, message, help));
    };
    let program = Program::new(&kind.loaded, &[], &mut Faults::default());
    let eval = &mut Eval::new(&program, &genres.budget);
    // In old links `%` is a code, so it is taken for an escape only where that fails.
    let givens = decode(eval, table, &genre, query.rest).or_else(|flaw| match query.rest.contains('%') {
        true => {
            let plain = unescaped(query.rest);
            decode(eval, table, &genre, plain.strip_prefix('/').unwrap_or(&plain)).map_err(|_| flaw)
        }
        false => Err(flaw),
    });
    let in_kind = |fault: Box<Fault>| {
        let cause = Diagnostic::alone(fault, &kind.loaded.sources);
        let place = cause.place().map_or(String::new(), |(name, line, _)| format!(" ({name}, line {line})"));
        let message = format!("the [link] of {} fails on this link: {}{place}", kind.name, cause.message());
        file.fault(link, message, cause.help().unwrap_or("mend the kind"))
    };
    let givens = givens.map_err(|flaw| match flaw {
        LinkFlaw::InLink { place, message, help } => file.fault(&query.rest[place], message, help),
        LinkFlaw::InKind(Stop::Fault(fault)) => in_kind(fault),
        LinkFlaw::InKind(Stop::Halt(_)) => file.fault(link, "reading this link was stopped", "try again"),
        LinkFlaw::InKind(_) => in_kind(
            Fault::new(Code::MissingGiven, table.span, "it needs a given that the link has yet to make")
                .help("read a link from its parts alone"),
        ),
    })?;

    let mut puzzle = PuzzleWriter::of_kind(kind.name.clone());
    if link.len() <= LONGEST_CREDIT {
        puzzle.credits.source = link.into();
    }
    for (name, value) in givens {
        value.check_weight().map_err(in_kind)?;
        let input = program.data.get(&*name).and_then(|datum| datum.input);
        if input.is_none_or(|input| input.item.default.as_ref() != Some(&value)) {
            add_given(&mut puzzle, &name, &value);
        }
    }
    Ok(puzzle)
}

/// A grid is written as a block of text, if it reads back from that.
fn add_given(puzzle: &mut PuzzleWriter, name: &str, value: &Value) {
    if let Some(rows) = rows_of(value).filter(|_| value.sort() == Sort::Grid) {
        let words: Vec<String> = rows.iter().flatten().map(Value::to_string).collect();
        let is_plain = |word: &String| !word.contains(|c: char| c.is_control() || c == '\'');
        let lines: Vec<String> = words.chunks(rows[0].len()).map(|row| row.join(" ")).collect();
        let again = grid::read(&Value::text(lines.join("\n")), &mut Faults::default());
        if words.iter().all(is_plain) && again.is_ok_and(|again| again == *value) {
            return puzzle.grid(name, rows[0].len(), words);
        }
    }
    puzzle.data(name, &value.to_json());
}
