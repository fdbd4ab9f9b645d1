//! Puts steps in the file's own words, and draws the board after each.

use super::deduction::Deduction;
use super::terms::Terms;
use super::{Explanation, Statement, Step};
use crate::eval::{Eval, Pass, Valued};
use crate::model::{DomainView, Domains, Fact, Var};
use crate::picture::{self, Picture};

pub struct Writer<'a> {
    pub terms: &'a Terms,
    pub passes: &'a [Pass],
    /// The name of the rules that come after the passes.
    pub objective: String,
    /// What the reader knows.
    pub known: Domains,
    pub board: Option<Picture>,
}

impl Writer<'_> {
    fn word(&self, eval: &mut Eval, deduction: &Deduction) -> Valued<Step> {
        let name = |&rule: &usize| match self.passes.get(rule) {
            Some(pass) => eval.name_and_place(pass).map(|named| named.0),
            None => Ok(self.objective.clone()),
        };
        let mut rules: Vec<String> = deduction.rules.iter().map(name).collect::<Valued<_>>()?;
        rules.dedup_by(|a, b| a == b && *a == self.objective);
        Ok(Step {
            technique: deduction.technique,
            rules,
            known: self.terms.statements(eval, &deduction.known),
            supposed: self.terms.statements(eval, deduction.supposed.as_slice()).pop(),
            chain: deduction.chain.iter().map(|step| self.word(eval, step)).collect::<Valued<_>>()?,
            conclusions: self.terms.statements(eval, &deduction.conclusions),
            board: None,
        })
    }

    /// Puts the values of those of `vars` that are settled on the board.
    pub fn fill_in(&mut self, eval: &mut Eval, vars: impl Iterator<Item = Var>) {
        for var in vars.filter(|&var| self.known.is_fixed(var)) {
            self.terms
                .slot(var)
                .into_iter()
                .for_each(|slot| eval.set_position(slot, self.known.low(var) as u128));
        }
    }

    /// Draws the board as it is before the first step.
    pub fn begin(&mut self, eval: &mut Eval, out: &mut Explanation) -> Valued<()> {
        self.board = picture::partial(eval)?;
        out.board.clone_from(&self.board);
        Ok(())
    }

    /// Takes what a step concludes as known, without telling it.
    pub fn learn(&mut self, eval: &mut Eval, deduction: &Deduction) {
        let facts = deduction.chain.iter().filter(|_| deduction.supposed.is_none()).chain([deduction]);
        let facts: Vec<Fact> = facts.flat_map(|step| &step.conclusions).copied().collect();
        facts.iter().for_each(|&fact| _ = self.known.restrict(fact));
        self.fill_in(eval, facts.iter().map(|fact| fact.var().owner()));
    }

    /// DomainView one part of a supposition, and points out what in it holds only as long as that does.
    fn word_part(&self, eval: &mut Eval, part: &Deduction, is_last: bool) -> Valued<Step> {
        let mut step = self.word(eval, part)?;
        let (known, supposed): (Vec<Fact>, _) = part.known.iter().partition(|&&fact| self.known.holds(fact));
        let conditional = |statement| Statement { is_conditional: true, ..statement };
        step.known = self.terms.statements(eval, &known);
        step.known.extend(self.terms.statements(eval, &supposed).into_iter().map(conditional));
        if !is_last {
            step.conclusions = step.conclusions.into_iter().map(conditional).collect();
        }
        Ok(step)
    }

    pub fn write(&mut self, eval: &mut Eval, deduction: &Deduction, out: &mut Explanation) -> Valued<()> {
        let mut parts = if out.is_hint { Vec::new() } else { deduction.parts() };
        let last = parts.pop();
        for part in &parts {
            out.steps.push(self.word_part(eval, part, false)?);
        }
        let mut step = self.word_part(eval, last.as_ref().unwrap_or(deduction), true)?;
        self.learn(eval, deduction);
        if let Some(mut before) = self.board.take().filter(|_| out.draws_steps()) {
            self.board = picture::partial(eval)?;
            step.board = self.board.clone().map(|mut board| {
                let cells = deduction.conclusions.iter().filter_map(|fact| self.terms.cell(eval, fact.var()));
                let places = cells.filter_map(|(row, column)| {
                    usize::try_from(row - 1).ok().zip(usize::try_from(column - 1).ok())
                });
                for (row, column) in places {
                    board.mark(picture::Place::new(row, column));
                }
                board.mark_differences(&mut before);
                board
            });
        }
        out.steps.push(step);
        Ok(())
    }
}
