//! Knapsack instances: the count and the capacity, and then each item's value and weight.

use super::foreign::{Foreign, is_digits, words};
use super::format::Format;
use super::puzzle::{Collection, Credits, PuzzleWriter};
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

/// The line's word, if it has only one.
fn single(line: &str) -> Option<&str> {
    words(line).next().filter(|_| words(line).nth(1).is_none())
}

fn recognizes(file: &Foreign) -> bool {
    let is_numbers = |line: &&str| {
        !line.contains([',', ';'])
            && pair(line).is_some_and(|pair| pair.iter().all(|word| amount(word).is_some()))
    };
    let first: Vec<&str> = file.data_lines().take(6).collect();
    let is_single = |line: &str| single(line).and_then(amount).is_some();
    match &first[..] {
        [count, capacity, items @ ..] if is_single(count) && is_single(capacity) => {
            items.iter().filter(|line| is_numbers(line)).count() * 2 > items.len()
        }
        _ => first.iter().filter(|line| is_numbers(line)).count() > (first.len() / 2).max(1),
    }
}

fn read(file: &Foreign, puzzles: &mut Collection) -> Faulty<()> {
    let number = |word: &str| {
        amount(word)
            .ok_or_else(|| file.unexpected(word, "a number", "write a number such as 12 or 3.5, not below 0"))
    };
    let two = |line, what| pair(line).ok_or_else(|| file.unexpected(line, what, FORMAT.shape));
    let mut lines = file.data_lines();
    let Some(header) = lines.next() else { return Ok(()) };
    let [count, capacity] = match single(header) {
        Some(count) => {
            let line = lines.next().unwrap_or(&header[header.len()..]);
            [count, single(line).ok_or_else(|| file.unexpected(line, "the capacity", FORMAT.shape))?]
        }
        None => two(header, "the count and the capacity")?,
    };
    let item_lines = lines.clone().count();
    if capacity.parse() == Ok(item_lines) && count.parse().is_ok_and(|count: usize| count > item_lines + 1) {
        let message =
            "the capacity stands before the count, so the order of values and weights is in doubt too";
        return Err(file.fault(header, message, FORMAT.shape));
    }
    let count = file.number(count, "the number of items", 0..=MOST_ITEMS)?;
    let mut puzzle = PuzzleWriter::of_kind("knapsack").credited(Credits::among(file.lines().take(30)));
    puzzle.value("capacity", number(capacity)?);
    let mut values = Vec::new();
    let mut weights = Vec::new();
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
