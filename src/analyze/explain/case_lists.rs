//! Spells out the cases that a step has gone through.

use super::cases::ways;
use super::deduction::{Deduction, without_repeats};
use super::english::value_words;
use super::sheet::WorkSheet;
use super::step::{StepCase, StepCases};
use super::vocabulary::{Subject, is_yes};
use super::writer::Writer;
use crate::eval::Valued;
use crate::file::keys::Tactic;
use crate::model::{DomainView, Fact, Var};

const MOST_SHOWN: usize = 12;
const MOST_COUNTED: usize = 100;

impl Writer<'_, '_> {
    /// `sheet` is as it is before the step.
    pub(super) fn cases(&mut self, step: &Deduction, sheet: &WorkSheet) -> Valued<Option<StepCases>> {
        match step.tactic {
            _ if step.is_break() => Ok(None),
            Tactic::Cases | Tactic::Claim => self.cases_of_rule(step, sheet),
            Tactic::Locked | Tactic::Subset | Tactic::HiddenSubset | Tactic::Fish => {
                self.cases_of_pattern(step).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn cases_of_rule(&mut self, step: &Deduction, sheet: &WorkSheet) -> Valued<Option<StepCases>> {
        let vocabulary = self.speaker.vocabulary;
        let scope = &self.rules.parts[step.parts[0]].scope;
        let mut terms: Vec<Var> =
            scope.iter().copied().filter(|&var| !var.is_wide() && !vocabulary.is_hidden(var)).collect();
        let subject = |var: Var| &vocabulary.subjects(var)[0];
        terms.sort_by_key(|&var| &subject(var).cells);
        let cells: Option<Vec<_>> = terms.iter().map(|&var| subject(var).cell()).collect();
        let (rows, columns): (Vec<i64>, Vec<i64>) = cells.unwrap_or_default().into_iter().unzip();
        // A line is easier to read whole, with the cells that are known.
        let is_line = without_repeats(rows).len() == 1 || without_repeats(columns).len() == 1;
        terms.retain(|&var| is_line || !sheet.is_settled(var));
        let known = [self.rules.knowledge(scope, &sheet.known), step.premises.clone()].concat();
        let parts: Vec<usize> = step.all_parts().collect();
        let found = ways(self.eval, self.rules, &parts, &known, &terms, MOST_COUNTED)?;
        if terms.is_empty() || found.is_empty() {
            return Ok(None);
        }
        let subjects: Vec<&Subject> = terms.iter().map(|&var| subject(var)).collect();
        let is_tabled = is_line || subjects.iter().all(|subject| !subject.is_yes_or_no());
        let mut cases = self.listed(&found, is_tabled, sheet)?;
        if is_tabled {
            cases.heading = format!("{} can be", self.speaker.names(self.eval, &subjects)?);
        }
        Ok(Some(cases))
    }

    /// The ways to choose from a pattern's candidates: one for each of its needs, and no two that are rivals.
    fn cases_of_pattern(&mut self, step: &Deduction) -> Valued<StepCases> {
        let size = match step.tactic {
            Tactic::Locked => 1,
            Tactic::Fish => step.parts.len().div_ceil(2),
            _ => without_repeats(step.focus.iter().map(|fact| fact.var())).len(),
        };
        let are_rivals =
            |a: Fact, b: Fact| a.var() == b.var() || self.rules.houses.rivals(a).any(|(_, rival)| rival == b);
        let mut focus = step.focus.clone();
        focus.sort_unstable();
        let mut found: Vec<Vec<Fact>> = vec![Vec::new()];
        for _ in 0..size {
            let extensions = |chosen: &Vec<Fact>| {
                let fits = |next: &&Fact| chosen.iter().all(|&had| had < **next && !are_rivals(had, **next));
                Vec::from_iter(focus.iter().filter(fits).map(|&next| [&chosen[..], &[next]].concat()))
            };
            found = found.iter().flat_map(extensions).collect();
        }
        self.listed(&found, false, &WorkSheet::new(self.rules.root.clone()))
    }

    fn listed(&mut self, found: &[Vec<Fact>], is_tabled: bool, sheet: &WorkSheet) -> Valued<StepCases> {
        let vocabulary = self.speaker.vocabulary;
        let mut shown = Vec::new();
        for way in found.iter().take(MOST_SHOWN) {
            let open: Vec<Fact> = way.iter().copied().filter(|&fact| !sheet.known.holds(fact)).collect();
            let text = if is_tabled {
                self.row_of_values(way)
            } else {
                let present: Vec<Fact> =
                    open.iter().copied().filter(|&fact| !vocabulary.is_absence(fact)).collect();
                let assertions = self.speaker.assertions(if present.is_empty() { &open } else { &present });
                self.speaker.sentence(self.eval, &assertions)?
            };
            shown.push(StepCase { text, facts: self.speaker.statements(self.eval, &open)? });
        }
        Ok(StepCases {
            heading: "the cases are".into(),
            others: found.len() - shown.len(),
            has_uncounted: found.len() == MOST_COUNTED,
            shown,
        })
    }

    /// Such as `3 1 2`, or `##..#` for what is there or not.
    fn row_of_values(&self, way: &[Fact]) -> String {
        let mut text = String::new();
        for assertion in self.speaker.assertions(way) {
            let value = assertion.value().unwrap_or_default();
            if assertion.subject.is_yes_or_no() {
                text.push(if is_yes(&value) { '#' } else { '.' });
            } else {
                text += &format!(" {}", value_words(&value, self.speaker.vocabulary.has_cells));
            }
        }
        text.trim().into()
    }
}
