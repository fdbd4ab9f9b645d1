//! Picks out the findings that are worth telling, and makes steps of them in the order in which they were found.
//! So each step is argued on the very board that the reader has before it.

use super::deduction::{Deduction, gathered, without_repeats};
use super::parts::PartSort;
use super::reasoner::Reasoner;
use super::score;
use super::trail::Justification;
use crate::eval::Valued;
use crate::file::keys::Tactic;
use crate::model::Fact;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::rc::Rc;

pub struct Distillate {
    pub steps: Vec<Deduction>,
    /// What they use of the findings before their start.
    pub known_before: Vec<Fact>,
}

/// How much a step tells of what was found at one time.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Telling {
    Everything,
    WhatIsNeeded,
}

impl Reasoner<'_, '_> {
    /// Whether a finding is folded into the steps that need it, and has none of its own.
    fn is_silent(&self, position: usize) -> bool {
        let finding = &self.trail.findings[position];
        match &finding.ground {
            Justification::Struck { .. } => !finding.settles,
            Justification::Given => self.vocabulary.is_hidden(finding.fact.var()),
            Justification::Argued(_)
                if finding.fact != Fact::FALSE && self.vocabulary.is_hidden(finding.fact.var()) =>
            {
                true
            }
            Justification::Argued(step) if !matches!(step.tactic, Tactic::Direct | Tactic::LastValue) => {
                false
            }
            Justification::Argued(_) | Justification::Applied(_) => self.vocabulary.is_unspoken(finding.fact),
        }
    }

    /// Every step that settles a term or is needed for one that does.
    pub fn all_steps(&mut self) -> Valued<Vec<Deduction>> {
        let settling =
            (0..self.trail.len()).filter(|&at| self.trail.findings[at].settles && !self.is_silent(at));
        let steps = self.distil(settling.collect(), 0, Telling::Everything)?.steps;
        Ok(self.with_one_reason_joined(steps))
    }

    /// The steps that lead to some findings from the first `start`, with no more conclusions than that takes.
    pub fn steps_to(&mut self, goals: &[usize], start: usize) -> Valued<Distillate> {
        self.distil(goals.iter().copied().collect(), start, Telling::WhatIsNeeded)
    }

    fn distil(&mut self, mut needed: BTreeSet<usize>, start: usize, telling: Telling) -> Valued<Distillate> {
        let mut steps = Vec::new();
        let mut known_before = Vec::new();
        while let Some(&last) = needed.last() {
            let findings = &self.trail.findings;
            let first = findings[last].first;
            let mut told: Vec<usize> = needed.split_off(&first).into_iter().collect();
            if telling == Telling::Everything {
                let at_once = (first..findings.len()).take_while(|&at| findings[at].first == first);
                told = at_once.filter(|&at| !self.is_silent(at)).collect();
            }
            let Some(mut step) = self.argue(&told)? else { continue };
            let settling = told.iter().map(|&at| &self.trail.findings[at]).filter(|finding| finding.settles);
            step.settled = without_repeats(settling.map(|finding| finding.fact.var().owner()));
            for (position, fact) in self.fold(&mut step, first)? {
                if position < start {
                    known_before.push(fact);
                } else {
                    needed.insert(position);
                }
            }
            steps.push(step);
        }
        steps.reverse();
        Ok(Distillate { steps, known_before: gathered(known_before) })
    }

    /// Why some findings hold that were made at one time. `None` if they were given.
    fn argue(&mut self, positions: &[usize]) -> Valued<Option<Deduction>> {
        let findings = &self.trail.findings;
        let goals: Vec<Fact> = positions.iter().map(|&at| findings[at].fact).collect();
        let finding = &findings[positions[0]];
        Ok(match &finding.ground {
            Justification::Given => None,
            &Justification::Struck { part, by } => Some(Deduction {
                effort: score::PLAIN,
                ..Deduction::new(Tactic::Direct, vec![part], vec![by], goals)
            }),
            Justification::Argued(step) => {
                let mut step = Deduction::clone(step);
                // To settle a term, a step may count on the values that it had lost before.
                for &goal in &goals {
                    let own = step.conclusions.iter().find(|fact| fact.var() == goal.var()).copied();
                    let before = self.trail.as_of(goal.var(), finding.first);
                    match own {
                        Some(own) if !goal.var().is_wide() => step.premises.push(before.or(!own).or(goal)),
                        Some(own) if own.bound() >= goal.bound() => {}
                        _ => step.premises.push(before),
                    }
                }
                step.premises = gathered(step.premises);
                step.alike.retain(|other| goals.iter().any(|goal| goal.var() == other.conclusions[0].var()));
                Some(Deduction { conclusions: goals, ..step })
            }
            Justification::Applied(application) => {
                let mut step =
                    self.rules.justify(self.eval, application, &goals, &self.trail, finding.first)?;
                match self.rules.parts[application.part].sort {
                    sort if sort.is_global() => {
                        step.effort = self.global_effort(application.part, step.premises.len())
                    }
                    PartSort::Local if step.tactic == Tactic::Direct => {
                        step.effort = score::direct(step.premises.len())
                    }
                    _ => {}
                }
                Some(step)
            }
        })
    }

    /// Why a silent finding holds.
    fn lemma(&mut self, position: usize) -> Valued<Option<Rc<Deduction>>> {
        if self.trail.findings[position].lemma.is_none() {
            self.trail.findings[position].lemma = self.argue(&[position])?.map(Rc::new);
        }
        Ok(self.trail.findings[position].lemma.clone())
    }

    /// Traces a step's premises, which hold after `seen` findings, back through the silent findings.
    /// Gives the others that it comes to, each with as much of it as is used.
    fn fold(&mut self, step: &mut Deduction, seen: usize) -> Valued<Vec<(usize, Fact)>> {
        let mut pending: Vec<(Fact, usize)> = step.premises.iter().rev().map(|&fact| (fact, seen)).collect();
        let mut visited = FxHashSet::default();
        let mut used = Vec::new();
        let mut unseen = FxHashSet::default();
        while let Some((wanted, seen)) = pending.pop() {
            for position in self.trail.sources(wanted, seen) {
                let finding = &self.trail.findings[position];
                let is_routine = matches!(finding.ground, Justification::Struck { .. });
                let first = finding.first;
                if !self.is_silent(position) {
                    used.push((
                        position,
                        if finding.settles { finding.fact } else { finding.fact.or(wanted) },
                    ));
                } else if visited.insert(position)
                    && let Some(lemma) = self.lemma(position)?
                {
                    pending.extend(lemma.premises.iter().map(|&fact| (fact, first)));
                    step.folded.extend(lemma.all_parts());
                    step.effort = step.effort.max(lemma.effort);
                    unseen.extend(
                        lemma
                            .parts
                            .iter()
                            .filter(|_| !is_routine)
                            .filter_map(|&it| self.rules.parts[it].rule),
                    );
                }
            }
        }
        // What a term means is no reason. The step is about the rule that found out what lies behind it.
        if step.tactic == Tactic::Direct
            && self.rules.parts[step.parts[0]].rule.is_none()
            && let Some(at) = step.folded.iter().position(|&part| self.rules.parts[part].rule.is_some())
        {
            std::mem::swap(&mut step.parts[0], &mut step.folded[at]);
        }
        // A last value that no routine has helped to rests on the rule that ruled out the last but one.
        if let Some(last) =
            used.iter().map(|&(position, _)| position).max().filter(|_| step.all_parts().next().is_none())
        {
            match &self.trail.findings[last].ground {
                Justification::Applied(application) => step.folded.push(application.part),
                Justification::Argued(before) => step.folded.extend(before.parts.first()),
                Justification::Given | Justification::Struck { .. } => {}
            }
        }
        step.effort += score::unseen(unseen.len());
        step.folded = without_repeats(step.folded.iter().copied().filter(|part| !step.parts.contains(part)));
        step.known = gathered(used.iter().map(|&(_, fact)| fact));
        Ok(used)
    }

    /// All the cells that one star rules out are one step, though each has a rule of its own. So are the cells that
    /// one finding about hidden terms settles.
    fn with_one_reason_joined(&self, steps: Vec<Deduction>) -> Vec<Deduction> {
        let mut joined: Vec<Deduction> = Vec::new();
        let mut by_reason = FxHashMap::<Fact, usize>::default();
        for step in steps {
            let is_sequel = |last: &&mut Deduction| {
                let is_hidden = |fact: &Fact| self.vocabulary.is_hidden(fact.var());
                [&**last, &step]
                    .iter()
                    .all(|it| it.tactic == Tactic::Direct && it.premises.iter().any(is_hidden))
                    && last.parts == step.parts
                    && step.known.iter().all(|fact| last.known.contains(fact))
                    && step.settled.len() == step.conclusions.len()
                    && self.vocabulary.is_absence(last.conclusions[0])
                        == self.vocabulary.is_absence(step.conclusions[0])
            };
            if let Some(last) = joined.last_mut().filter(is_sequel) {
                last.take_in(step);
                continue;
            }
            let is_routine = step.tactic == Tactic::Direct
                && step.folded.is_empty()
                && step.conclusions.iter().all(|&fact| self.vocabulary.is_absence(fact));
            match step.premises[..] {
                [reason] if is_routine && by_reason.contains_key(&reason) => {
                    joined[by_reason[&reason]].take_in(step)
                }
                [reason] if is_routine => {
                    by_reason.insert(reason, joined.len());
                    joined.push(step);
                }
                _ => joined.push(step),
            }
        }
        joined
    }
}
