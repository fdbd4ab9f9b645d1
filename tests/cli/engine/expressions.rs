//! Random expressions over a few unknowns, with undefined values, helpers and wide ranges.

use super::unknowns::{
    Condition, Number, Puzzle, all_different, compared, constant, count, not, or, reach, term, texts, values,
    weighted,
};
use super::{Dice, compare};
use std::collections::HashSet;

fn floor_divide(a: i64, b: i64) -> Option<i64> {
    (b != 0).then(|| (a as f64 / b as f64).floor() as i64)
}

fn numbers(dice: &mut Dice, unknowns: &[Number], depth: u32) -> Vec<Number> {
    (0..dice.within(2, 4)).map(|_| number(dice, unknowns, depth)).collect()
}

fn number(dice: &mut Dice, unknowns: &[Number], depth: u32) -> Number {
    if depth == 0 || dice.one_in(4) {
        return if dice.one_in(5) {
            constant(dice.within(-3, 6))
        } else {
            unknowns[dice.below(unknowns.len())].clone()
        };
    }
    let parts = numbers(dice, unknowns, depth - 1);
    // A divisor or an index is undefined, and not an error, only if it mentions an unknown.
    let varying = weighted(
        vec![unknowns[dice.below(unknowns.len())].clone(), parts[1].clone()],
        vec![1, dice.within(0, 1)],
    );
    let (a, b, all) = (parts[0].text.clone(), varying.text.clone(), texts(&parts));
    type Meaning = fn(&[i64], i64) -> Option<i64>;
    let (text, meaning): (String, Meaning) = match dice.below(12) {
        0 => (format!("({a} * {b})"), |all, b| Some(all[0] * b)),
        1 => (format!("({a} // {b})"), |all, b| floor_divide(all[0], b)),
        2 => (format!("({a} % {b})"), |all, b| Some(all[0] - b * floor_divide(all[0], b)?)),
        3 => (format!("abs({a} - {b})"), |all, b| Some((all[0] - b).abs())),
        4 => (format!("max({all}, {b})"), |all, b| all.iter().copied().chain([b]).max()),
        5 => (format!("min({all}, {b})"), |all, b| all.iter().copied().chain([b]).min()),
        6 => (format!("[{all}][{b}]"), |all, b| all.get(usize::try_from(b - 1).ok()?).copied()),
        7 => (format!("count_distinct([{all}, {b}])"), |all, b| {
            Some(all.iter().chain([&b]).collect::<HashSet<_>>().len() as i64)
        }),
        8 => return count((0..3).map(|_| condition(dice, unknowns, depth - 1)).collect()),
        9 => {
            let test = condition(dice, unknowns, depth - 1);
            let text = format!("({a} if {} else {})", test.text, parts[1].text);
            return term(text, reach(&parts).max(test.reach), move |at| {
                (parts[usize::from(!(test.meaning)(at))].meaning)(at)
            });
        }
        _ => {
            let weights = parts.iter().map(|_| [1, 1, -1, -1, 2, -3, 7][dice.below(7)]).collect();
            return weighted(parts, weights);
        }
    };
    let used = if text.contains(&all) { parts } else { parts[..1].to_vec() };
    term(text, reach(&used).max(varying.reach), move |at| {
        meaning(&values(&used, at)?, (varying.meaning)(at)?)
    })
}

fn condition(dice: &mut Dice, unknowns: &[Number], depth: u32) -> Condition {
    let inner = depth.saturating_sub(1);
    match dice.below(if depth == 0 { 5 } else { 10 }) {
        sign @ 0..5 => {
            let (a, b) = (number(dice, unknowns, depth), number(dice, unknowns, inner));
            compared(a, ["==", "!=", "<", "<=", ">="][sign], b)
        }
        5 => not(condition(dice, unknowns, inner)),
        6 => or(condition(dice, unknowns, inner), condition(dice, unknowns, inner)),
        7 => not(or(condition(dice, unknowns, inner), condition(dice, unknowns, inner))),
        8 => all_different(numbers(dice, unknowns, inner)),
        _ => {
            let parts = numbers(dice, unknowns, 0);
            let rows: Vec<Vec<i64>> =
                (0..12).map(|_| parts.iter().map(|_| dice.within(-1, 3)).collect()).collect();
            term(format!("([{}] in {rows:?})", texts(&parts)), reach(&parts), move |at| {
                values(&parts, at).is_some_and(|row| rows.contains(&row))
            })
        }
    }
}

#[test]
fn random_expressions_agree_with_brute_force() {
    compare(250, |dice| {
        let mut puzzle = Puzzle::default();
        let mut unknown = |at| {
            let low = dice.within(-3, 2);
            let values = match dice.below(8) {
                0 if at < 2 => (low..low + dice.within(60, 75)).collect(),
                1 => vec![low, low + 2, low + 3, low + 9],
                _ => (low..=low + dice.within(0, 6)).collect(),
            };
            puzzle.number(values, at > 0 && dice.one_in(6))
        };
        let unknowns: Vec<Number> = (0..4).map(&mut unknown).collect();
        puzzle.rules = (0..dice.within(1, 4)).map(|_| condition(dice, &unknowns, 2)).collect();
        puzzle.objective = dice.one_in(3).then(|| number(dice, &unknowns, 2));
        puzzle.case(dice)
    });
}
