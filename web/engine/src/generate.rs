//! Gives the puzzle in the editor new clues, and keeps its rules.

use crate::questions::Outcome;
use gordian::{Generation, Grade, Puzzle, Run, Symmetry};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use std::ops::Range;
use toml::Table;
use toml::de::DeTable;

const GIVEN: &str = "given";

#[derive(Default, Deserialize)]
pub struct Wishes {
    seed: u32,
    grade: Option<WishedGrade>,
    is_symmetric: bool,
    options: Vec<(String, String)>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum WishedGrade {
    Easy,
    Medium,
    Hard,
    Extreme,
}

pub fn generate(text: &str, wishes: &Wishes, run: &Run) -> Json {
    let mut generation = Generation::with_seed(wishes.seed.into()).fresh();
    if let Some(wished) = wishes.grade {
        let grade = match wished {
            WishedGrade::Easy => Grade::Easy,
            WishedGrade::Medium => Grade::Medium,
            WishedGrade::Hard => Grade::Hard,
            WishedGrade::Extreme => Grade::Extreme,
        };
        generation = generation.grades(grade..=grade);
    }
    if wishes.is_symmetric {
        generation = generation.symmetry(Symmetry::HalfTurn);
    }
    let puzzle =
        wishes.options.iter().fold(Puzzle::from_text(text), |puzzle, (name, value)| puzzle.set(name, value));
    let mut made = None;
    let verdict = puzzle.load(run).generate(&generation, run, |new| {
        made = Some(new.text);
        true
    });
    json!(Outcome { puzzle: made.and_then(|made| with_givens_of(&made, text)), ..Outcome::of(&verdict, "") })
}

/// `own` with the givens of `made`, and without what it expected of the old ones.
fn with_givens_of(made: &str, own: &str) -> Option<String> {
    let mut wanted: Table = own.parse().ok()?;
    let givens = made.parse::<Table>().ok()?.remove(GIVEN)?.as_table()?.clone();
    wanted.entry(GIVEN).or_insert(Table::new().into()).as_table_mut()?.extend(givens);
    wanted.remove("expect");
    // Only if replacing the values in place is not enough is the file written anew, which drops its comments.
    let spliced = spliced(made, own).filter(|text| text.parse().ok().as_ref() == Some(&wanted));
    spliced.or_else(|| toml::to_string(&wanted).ok())
}

fn spliced(made: &str, own: &str) -> Option<String> {
    let new_values = given_places(made)?;
    let mut text = own.to_string();
    for (name, old) in given_places(own)?.into_iter().rev() {
        if let Some((_, new)) = new_values.iter().find(|(other, _)| *other == name) {
            text.get(old.clone())?;
            text.replace_range(old, &made[new.clone()]);
        }
    }
    Some(text)
}

/// Where the value of each given is, in the order of the text.
fn given_places(text: &str) -> Option<Vec<(String, Range<usize>)>> {
    let file = DeTable::parse(text).ok()?;
    let givens = file.get_ref().get(GIVEN)?.get_ref().as_table()?;
    let mut places =
        Vec::from_iter(givens.iter().map(|(name, value)| (name.get_ref().to_string(), value.span())));
    places.sort_by_key(|(_, place)| place.start);
    Some(places)
}
