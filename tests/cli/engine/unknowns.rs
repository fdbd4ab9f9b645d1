//! Puzzles with unknowns, written twice: as text, and as Rust closures that brute force runs.

use super::{Case, Dice, joined};
use std::collections::HashSet;
use std::rc::Rc;

pub type Meaning<T> = Rc<dyn Fn(&[i64]) -> T>;

#[derive(Clone)]
pub struct Term<T> {
    pub text: String,
    /// One more than the last unknown that it reads.
    pub reach: usize,
    pub meaning: Meaning<T>,
}

/// `None` is undefined.
pub type Number = Term<Option<i64>>;
pub type Condition = Term<bool>;

pub fn term<T>(text: String, reach: usize, meaning: impl Fn(&[i64]) -> T + 'static) -> Term<T> {
    Term { text, reach, meaning: Rc::new(meaning) }
}

pub fn reach<T>(terms: &[Term<T>]) -> usize {
    terms.iter().map(|term| term.reach).max().unwrap_or(0)
}

pub fn texts<T>(terms: &[Term<T>]) -> String {
    joined(terms.iter().map(|term| &term.text), ", ")
}

pub fn constant(value: i64) -> Number {
    term(format!("({value})"), 0, move |_| Some(value))
}

pub fn values(terms: &[Number], at: &[i64]) -> Option<Vec<i64>> {
    terms.iter().map(|term| (term.meaning)(at)).collect()
}

pub fn weighted(terms: Vec<Number>, weights: Vec<i64>) -> Number {
    let text =
        joined(terms.iter().zip(&weights).map(|(term, weight)| format!("({weight}) * {}", term.text)), " + ");
    term(format!("({text})"), reach(&terms), move |at| {
        Some(values(&terms, at)?.iter().zip(&weights).map(|(value, weight)| value * weight).sum())
    })
}

pub fn compared(a: Number, sign: &'static str, b: Number) -> Condition {
    term(format!("({} {sign} {})", a.text, b.text), a.reach.max(b.reach), move |at| {
        (a.meaning)(at).zip((b.meaning)(at)).is_some_and(|(a, b)| match sign {
            "==" => a == b,
            "!=" => a != b,
            "<" => a < b,
            "<=" => a <= b,
            _ => a >= b,
        })
    })
}

pub fn all_different(terms: Vec<Number>) -> Condition {
    term(format!("all_different([{}])", texts(&terms)), reach(&terms), move |at| {
        values(&terms, at).is_some_and(|all| (0..all.len()).all(|k| !all[..k].contains(&all[k])))
    })
}

pub fn count(terms: Vec<Condition>) -> Number {
    term(format!("count([{}])", texts(&terms)), reach(&terms), move |at| {
        Some(terms.iter().filter(|term| (term.meaning)(at)).count() as i64)
    })
}

pub fn not(a: Condition) -> Condition {
    term(format!("(not {})", a.text), a.reach, move |at| !(a.meaning)(at))
}

pub fn or(a: Condition, b: Condition) -> Condition {
    term(format!("({} or {})", a.text, b.text), a.reach.max(b.reach), move |at| {
        (a.meaning)(at) || (b.meaning)(at)
    })
}

#[derive(Default)]
pub struct Puzzle {
    /// Name, `in`, and the values.
    unknowns: Vec<(String, String, Vec<i64>)>,
    pub rules: Vec<Condition>,
    /// Rules that follow from the others. They are not written, and only let brute force stop early.
    pub shortcuts: Vec<Condition>,
    pub objective: Option<Number>,
}

impl Puzzle {
    fn add(&mut self, is_helper: bool, domain: String, values: Vec<i64>) -> (String, usize) {
        let at = self.unknowns.len();
        let name = format!("{}x{at}", if is_helper { "_" } else { "" });
        self.unknowns.push((name.clone(), domain, values));
        (name, at)
    }

    pub fn number(&mut self, values: Vec<i64>, is_helper: bool) -> Number {
        let is_range = values.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        let domain = if is_range {
            format!("{}..{}", values[0], values[values.len() - 1])
        } else {
            format!("{values:?}")
        };
        let (name, at) = self.add(is_helper, domain, values);
        term(name, at + 1, move |all| Some(all[at]))
    }

    pub fn range(&mut self, low: i64, high: i64) -> Number {
        self.number((low..=high).collect(), false)
    }

    pub fn boolean(&mut self) -> Condition {
        let (name, at) = self.add(false, "bool".into(), vec![0, 1]);
        term(name, at + 1, move |all| all[at] == 1)
    }

    /// A rule that holds an intricate condition, sometimes in a place where it need not be true.
    pub fn require(&mut self, dice: &mut Dice, condition: Condition) {
        let rule = match dice.below(12) {
            0 => not(condition),
            1 => or(self.boolean(), condition),
            2 => compared(count(vec![condition]), "==", count(vec![self.boolean()])),
            _ => condition,
        };
        self.rules.push(rule);
    }

    fn visit(&self, chosen: &mut Vec<i64>, fuel: &mut u32, found: &mut dyn FnMut(&[i64])) -> Option<()> {
        *fuel = fuel.checked_sub(1)?;
        let mut due = self.rules.iter().chain(&self.shortcuts).filter(|rule| rule.reach == chosen.len());
        if due.all(|rule| (rule.meaning)(chosen)) {
            let Some((.., values)) = self.unknowns.get(chosen.len()) else {
                found(chosen);
                return Some(());
            };
            for &value in values {
                chosen.push(value);
                self.visit(chosen, fuel, found)?;
                chosen.pop();
            }
        }
        Some(())
    }

    /// `None` if brute force would take too long.
    pub fn case(self, dice: &mut Dice) -> Option<Case> {
        let sign = if dice.one_in(2) { 1 } else { -1 };
        let (mut best, mut solutions) = (i64::MAX, HashSet::<Vec<i64>>::new());
        self.visit(&mut Vec::new(), &mut 60_000, &mut |chosen| {
            let Some(value) = self.objective.as_ref().map_or(Some(0), |it| (it.meaning)(chosen)) else {
                return;
            };
            if sign * value < best {
                (best, solutions) = (sign * value, HashSet::new());
            }
            if sign * value == best {
                let shown = chosen.iter().zip(&self.unknowns).filter(|(_, it)| !it.0.starts_with('_'));
                solutions.insert(shown.map(|it| *it.0).collect());
            }
        })?;
        let find =
            joined(self.unknowns.iter().map(|(name, domain, _)| format!("{name} = \"{domain}\"\n")), "");
        let rules =
            joined(self.rules.iter().zip(0..).map(|(rule, at)| format!("r{at} = \"{}\"\n", rule.text)), "");
        let objective = self.objective.as_ref().map_or(String::new(), |objective| {
            format!("{} = \"{}\"\n", if sign > 0 { "minimize" } else { "maximize" }, objective.text)
        });
        Some(Case {
            text: format!("[find]\n{find}[rules]\n{rules}[solve]\n{objective}"),
            count: solutions.len() as u64,
            objective: self.objective.map(|_| sign * best),
        })
    }
}
