//! Knapsack instances: the count and the capacity, and then each item's value and weight.

use super::foreign::{Foreign, is_digits, words};
use super::format::Format;
use super::puzzle::{Collection, Credits, Puzzle};
use crate::diagnostic::{Faulty, grouped, plural};

pub const FORMAT: Format = Format {
    name: "knapsack",
    extensions: &["kp"],
    shape: "write `COUNT CAPACITY`, and then `VALUE WEIGHT` on a line for each item",
    recognizes,
    read,
};

const MOST_ITEMS: usize = 10_000_000;

fn pair(line: &str) -> Option<[&str; 2]> {
    words(line).take(3).collect::<Vec<_>>().try_into().ok()
}

/// The number as TOML, which allows no leading zeros and no bare point.
fn amount(word: &str) -> Option<String> {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    if !is_digits(&format!("{whole}{fraction}")) {
        return None;
    }
    let whole: i64 = format!("0{whole}").parse().ok()?;
    Some(if fraction.is_empty() { whole.to_string() } else { format!("{whole}.{fraction}") })
}

fn recognizes(file: &Foreign) -> bool {
    let is_numbers = |line: &str| {
        !line.contains([',', ';'])
            && pair(line).is_some_and(|pair| pair.iter().all(|word| amount(word).is_some()))
    };
    let first = file.data_lines().take(6);
    first.clone().filter(|line| is_numbers(line)).count() > (first.count() / 2).max(1)
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let number = |word: &str| {
        amount(word)
            .ok_or_else(|| file.unexpected(word, "a number", "write a number such as 12 or 3.5, not below 0"))
    };
    let two = |line, what| pair(line).ok_or_else(|| file.unexpected(line, what, FORMAT.shape));
    let mut lines = file.data_lines();
    let Some(header) = lines.next() else { return Ok(()) };
    let [count, capacity] = two(header, "the count and the capacity")?;
    let count = file.number(count, "the number of items", 0..=MOST_ITEMS)?;
    let mut puzzle = Puzzle::of_kind("knapsack").credited(Credits::among(file.lines().take(30)));
    puzzle.value("capacity", number(capacity)?);
    let (mut values, mut weights) = (Vec::new(), Vec::new());
    for line in lines.by_ref().take(count) {
        let [value, weight] = two(line, "a value and a weight")?;
        values.push(number(value)?);
        weights.push(number(weight)?);
    }
    let recount = "check the count on the first line";
    if values.len() < count {
        let message = format!("the file ends after {} of {}", plural(values.len(), "item"), grouped(count));
        return Err(file.fault(file.end(), message, recount));
    }
    // A best choice of items may follow.
    let is_choice =
        |line: &&str| words(line).count() == count && words(line).all(|word| matches!(word, "0" | "1"));
    let mut rest = lines.peekable();
    rest.next_if(is_choice);
    if let Some(extra) = rest.next() {
        return Err(file.fault(
            extra,
            format!("the file goes on after its {}", plural(count, "item")),
            recount,
        ));
    }
    puzzle.list("values", values);
    puzzle.list("weights", weights);
    puzzles.add(puzzle)
}
