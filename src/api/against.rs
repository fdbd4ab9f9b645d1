//! Comparing what a file means with a key.

use super::portrait::Portrait;
use super::verdict::lines;
use super::{JsonKeys, LoadedPuzzle, Printable, Query, Run, Status, Style, Verdict, Want};
use crate::analyze::against::{KeyMatch, Witness, compare};
use crate::render::{comparison, svg};

/// How a file compares with a key.
pub struct KeyComparison {
    outcome: KeyMatch,
}

impl LoadedPuzzle {
    pub(crate) fn compare_with(&self, key: &LoadedPuzzle, run: &Run) -> KeyComparison {
        let outcome = match self.halt.or(key.halt) {
            Some(halt) => KeyMatch::Stopped(halt),
            None => compare(&self.loaded, &key.loaded, run.thread_count(), &self.budget(run)),
        };
        KeyComparison { outcome }
    }

    /// The verdict on a key that cannot be used.
    pub(crate) fn fault_as_key(&self, run: &Run) -> Option<Verdict> {
        Some(self.check(run)).filter(|verdict| verdict.status == Status::Error)
    }
}

impl Query {
    /// Beside a comparison, a file is asked for just one solution unless the command says otherwise. Its own
    /// question may take far longer than the comparison does.
    #[must_use]
    pub(crate) fn beside_comparison(mut self) -> Self {
        if !self.options.distinct {
            self.options.want.get_or_insert(Want::One);
        }
        self
    }
}

impl KeyComparison {
    /// `result` is that of the file's own search. An error in that leaves nothing to compare.
    #[must_use]
    pub fn given(self, result: &impl Printable) -> Self {
        if result.verdict().status == Status::Error {
            KeyComparison { outcome: KeyMatch::Faulty }
        } else {
            self
        }
    }

    /// `None` if that is not settled.
    pub fn matches(&self) -> Option<bool> {
        match self.outcome {
            KeyMatch::Same { .. } => Some(true),
            KeyMatch::Differs(_) | KeyMatch::Faulty => Some(false),
            KeyMatch::Stopped(_) | KeyMatch::Undecided(_) => None,
        }
    }

    fn witness(&self) -> Option<&Witness> {
        if let KeyMatch::Differs(witness) = &self.outcome { Some(witness) } else { None }
    }

    pub fn keys(&self) -> JsonKeys {
        comparison::keys(&self.outcome)
    }

    /// The verdict with the beginning of the witness.
    pub fn note(&self) -> String {
        let brief = self.witness().and_then(comparison::witness_in_brief);
        comparison::sentence(&self.outcome)
            + &brief.map_or(String::new(), |brief| format!(" Witness: {brief}"))
    }

    /// The witness, and then the verdict.
    pub fn text(&self, style: Style) -> String {
        let witness = self.witness().map(|witness| comparison::witness_text(witness, true, style));
        let witness = witness.filter(|text| !text.is_empty()).map_or(String::new(), |text| text + "\n\n");
        lines(&(witness + &comparison::sentence(&self.outcome)))
    }

    pub fn remarks(&self, style: Style) -> String {
        self.witness().map(|witness| comparison::diagnostics(witness, style.color)).unwrap_or_default()
    }

    /// The witness, if there is one.
    pub fn portrait(&self) -> Option<Portrait> {
        self.witness().map(|witness| Portrait {
            pictures: witness.picture.iter().map(svg::picture).collect(),
            text: comparison::witness_text(witness, false, Style::default()),
        })
    }
}
