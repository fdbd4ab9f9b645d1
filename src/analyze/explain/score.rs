//! How hard a step is for a person, and how hard a puzzle is. `bench/score.py` holds these numbers to the levels of
//! Simon Tatham's puzzles. Reading a clue is 1, and each technique lies above those that a solver tries before it.

/// How hard a puzzle is for a person, by its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Grade {
    /// Each step can be seen in one rule.
    Easy,
    /// It takes patterns, the cases of a rule, or short suppositions.
    Medium,
    /// It takes longer suppositions.
    Hard,
    /// It takes many long suppositions, or more than that.
    Extreme,
}

impl Grade {
    pub(crate) const ALL: [Grade; 4] = [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Extreme];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard", "extreme"][self as usize]
    }

    /// The score at which the next grade begins.
    pub(super) fn ceiling(self) -> f64 {
        [3.0, 6.0, 10.0, f64::INFINITY][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub grade: Grade,
    /// To one decimal.
    pub score: f64,
}

/// Beside the hardest step, the second hardest counts this much of what it has above `PLAIN`.
const SECOND_WEIGHT: f64 = 0.06;
/// Each further one counts this much of the one before, so that no number of easy steps makes a puzzle hard.
const DECAY: f64 = 0.8;

impl Rating {
    pub fn of(efforts: impl Iterator<Item = f64>) -> Self {
        let mut efforts: Vec<f64> = efforts.collect();
        efforts.sort_by(f64::total_cmp);
        let mut score = efforts.pop().unwrap_or(PLAIN);
        let mut weight = SECOND_WEIGHT;
        for effort in efforts.into_iter().rev() {
            score += weight * (effort - PLAIN).max(0.0);
            weight *= DECAY;
        }
        let score = (score * 10.0).round() / 10.0;
        let grade = Grade::ALL.into_iter().find(|grade| score < grade.ceiling()).unwrap_or(Grade::Extreme);
        Rating { grade, score }
    }
}

/// A clue, a junction, a choice, or the last empty cell of a house.
pub const PLAIN: f64 = 1.0;
pub const LAST_PLACE_IN_CLUMP: f64 = 1.2;
pub const LAST_PLACE_IN_LINE: f64 = 1.5;
pub const LOCKED: f64 = 3.0;
pub const CLAIM: f64 = 4.0;
/// A supposition is at least this much harder than each of its links.
pub const ABOVE_LINKS: f64 = 0.3;
/// The least for a supposition in which the cases of a rule are tried.
pub const WITH_CASES: f64 = 6.0;
pub const NESTED: f64 = 11.0;
pub const SEARCH: f64 = 15.0;

/// More values take longer to go through.
pub fn last_value(values: u32) -> f64 {
    (PLAIN + f64::from(values) / 10.0).clamp(1.6, 2.2)
}

/// One rule, with so many of its terms known.
pub fn direct(premises: usize) -> f64 {
    PLAIN + 0.2 * (1.0 + premises as f64).log2()
}

/// A rule about the whole board, such as that some cells are in one piece, where so many facts make the reason.
pub fn global(premises: usize) -> f64 {
    1.4 + 0.15 * (1.0 + premises as f64).log2()
}

/// That a loop would close too soon.
pub fn small_loop(premises: usize) -> f64 {
    3.1 + 0.1 * (1.0 + premises as f64).log2()
}

/// `bits` is the logarithm of the number of ways to fill in the rule's open terms.
pub fn cases(bits: f64) -> f64 {
    (1.4 + 0.15 * bits).min(3.5)
}

/// A pair, a triple or a quad.
pub fn subset(size: usize) -> f64 {
    3.6 + 0.3 * size as f64
}

pub fn fish(size: usize) -> f64 {
    4.0 + 0.3 * size as f64
}

/// `length` counts the steps to the broken rule. Following pencil marks is harder than following yes and no, where
/// a short supposition is taken in at a glance, as a pattern.
pub fn supposition(length: f64, has_candidates: bool) -> f64 {
    const AT_A_GLANCE: f64 = 4.5;
    if has_candidates {
        4.5 + 1.2 * length.max(1.0).log2()
    } else {
        1.5 + 0.3 * length.min(AT_A_GLANCE) + 2.5 * (length / AT_A_GLANCE).max(1.0).log2()
    }
}

pub fn nested(length: f64) -> f64 {
    (NESTED + 0.4 * length.max(1.0).log2()).min(SEARCH)
}

/// What so many rules add that work unseen, on hidden terms.
pub fn unseen(rules: usize) -> f64 {
    0.3 * (1.0 + rules as f64).log2()
}
