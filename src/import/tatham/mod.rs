//! Game IDs and saved games of Simon Tatham's Portable Puzzle Collection.

mod genres;
mod id;

use super::foreign::Foreign;
use super::format::Format;
use super::puzzle::{Collection, PuzzleWriter};
use crate::diagnostic::{Faulty, listing};
use genres::{GENRES, Genre};
use id::GameId;

pub const FORMAT: Format = Format {
    name: "tatham",
    extensions: &[],
    shape: "write one game ID on each line, with its genre in front, such as `loopy:3x3t0:a2b31c`",
    recognizes,
    read,
};

const SAVE_MARK: &str = "SAVEFILE:41:Simon Tatham";

fn recognizes(file: &Foreign) -> bool {
    let is_id = |line: &str| {
        let (genre, id) = genre_and_id(line);
        let is_sized = |(parameters, description): (&str, &str)| {
            parameters.starts_with(|c: char| c.is_ascii_digit())
                && parameters.len() < 25
                && parameters.chars().all(|c| c.is_ascii_alphanumeric())
                && !description.contains([' ', ':', '#', '|'])
                && description.contains(|c: char| {
                    c.is_ascii_alphabetic() || "/,".contains(c) || parameters.contains('x')
                })
        };
        id.split_once([':', '#']).is_some_and(is_sized)
            && genre.is_none_or(|name| find(name).is_some() || line.contains("://"))
    };
    file.start().starts_with(SAVE_MARK)
        || file.data_lines().next().is_some_and(|line| is_id(&unescaped(line)))
}

/// A link writes some marks of an ID as `%2C` and the like.
fn unescaped(line: &str) -> String {
    let escapes = [("%3A", ":"), ("%2C", ","), ("%2F", "/"), ("%23", "#")];
    let undo = |text: String, (escape, mark): &(&str, &str)| {
        text.replace(escape, mark).replace(&escape.to_lowercase(), mark)
    };
    escapes.iter().fold(line.into(), undo)
}

/// Parts `loopy:ID` or a link such as `https://.../loopy.html#ID`.
fn genre_and_id(line: &str) -> (Option<&str>, &str) {
    if let Some((page, id)) = line.split_once('#').filter(|_| line.contains("://")) {
        return (page.rsplit('/').next().map(|name| name.trim_end_matches(".html")), id);
    }
    match line.split_once(':').filter(|_| line.starts_with(char::is_alphabetic)) {
        Some((genre, id)) => (Some(genre), id.trim_start()),
        None => (None, line),
    }
}

/// By Tatham's name for it, or by the name of its kind.
fn find(name: &str) -> Option<&'static Genre> {
    let name = name.to_lowercase().replace(' ', "");
    let name = name.trim_start_matches("sgt-").replace("rectangles", "rect");
    GENRES.iter().find(|genre| genre.name == name || genre.kind == name)
}

fn named(file: &Foreign, name: &str) -> Faulty<&'static Genre> {
    let help = format!("these can be imported: {}", listing(GENRES.iter().map(|genre| genre.name), "and"));
    find(name).ok_or_else(|| file.unexpected(name, "a genre that Gordian has a kind for", &help))
}

fn decode(genre: &Genre, id: &GameId) -> Faulty<PuzzleWriter> {
    let mut puzzle = PuzzleWriter::of_kind(genre.kind);
    puzzle.credits.source = format!("Simon Tatham's Portable Puzzle Collection, {}", genre.name);
    (genre.read)(id, &mut puzzle)?;
    Ok(puzzle)
}

/// Takes the only genre in which the ID makes sense.
fn decode_unnamed(id: &GameId) -> Faulty<PuzzleWriter> {
    let suited = || GENRES.iter().filter(|genre| (genre.suits)(id));
    let mut readings: Vec<_> =
        suited().filter_map(|genre| Some((genre.name, decode(genre, id).ok()?))).collect();
    if readings.len() == 1 {
        let (name, mut puzzle) = readings.remove(0);
        puzzle.note(&format!("The ID names no genre; of those that can be imported, only {name} fits it."));
        return Ok(puzzle);
    }
    if let [genre] = suited().collect::<Vec<_>>()[..] {
        return decode(genre, id);
    }
    let (message, example) = match readings.first() {
        None => ("this ID is damaged, or of a genre that cannot be imported".into(), "pearl"),
        Some((first, _)) => {
            let names = listing(readings.iter().map(|(name, _)| name), "and");
            (format!("this ID fits {names}"), *first)
        }
    };
    Err(id.fault(message, &format!("write its genre in front, as in `{example}:{}:...`", id.parameters)))
}

fn saved_game(file: &Foreign) -> Faulty<PuzzleWriter> {
    let entry = |key: &str| {
        let value = |line| match str::splitn(line, 3, ':').collect::<Vec<_>>()[..] {
            [name, _, value] if name.trim() == key => Some(value),
            _ => None,
        };
        let missing = || {
            file.fault(file.end(), format!("this saved game ends without its {key}"), "save the game again")
        };
        file.lines().find_map(value).ok_or_else(missing)
    };
    decode(
        named(file, entry("GAME")?)?,
        &GameId::new(file, entry("CPARAMS").or(entry("PARAMS"))?, entry("DESC")?)?,
    )
}

fn one_line(file: &Foreign, line: &str, usual: Option<&'static Genre>) -> Faulty<PuzzleWriter> {
    let (name, text) = genre_and_id(line);
    let genre = name.map(|name| named(file, name)).transpose()?.or(usual);
    let Some((parameters, description)) = text.split_once(':') else {
        return Err(if text.contains('#') {
            file.fault(
                text,
                "this is a random seed, which only its own program can unfold",
                "copy the game ID instead: it has a `:`",
            )
        } else {
            file.unexpected(text, "a game ID", FORMAT.shape)
        });
    };
    let id = GameId::new(file, parameters, description)?;
    genre.map_or_else(|| decode_unnamed(&id), |genre| decode(genre, &id))
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    if file.start().starts_with(SAVE_MARK) {
        return puzzles.add(saved_game(file)?);
    }
    let file_name = file.path().file_name().unwrap_or_default().to_string_lossy();
    let usual = file_name.split(|c: char| !c.is_alphabetic()).find_map(find);
    for line in file.data_lines() {
        let puzzle = if line.contains('%') {
            // Places in the unescaped copy are not places in the file, so the whole line takes the blame.
            one_line(file, &unescaped(line), usual).map_err(|fault| fault.at(file.span(line)))
        } else {
            one_line(file, line, usual)
        };
        puzzles.add(puzzle?)?;
    }
    Ok(())
}
