//! Picks out the findings that a fact rests on, and joins them into steps of a size that a person can take.

use super::deduction::{Deduction, Technique, beyond, gathered};
use super::reasoner::Reasoner;
use super::trail::Justification;
use crate::eval::Valued;
use crate::model::{DomainView, Domains, Fact, Var};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The limits on joining direct steps.
const MOST_RULES: usize = 5;
const MOST_JOINED: usize = 30;
const MOST_CONCLUSIONS: usize = 8;

type Lemmas = Vec<Rc<Deduction>>;

impl Reasoner<'_, '_> {
    /// The reasons for some facts, in order, back to what has been `told`. Each has one rule, or is argued at length.
    fn lemmas(&mut self, facts: Vec<Fact>, told: &Domains) -> Valued<Lemmas> {
        let mut pending = facts;
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        while let Some(fact) = pending.pop() {
            let Some(at) = self.trail.source(fact).filter(|_| !told.holds(fact) && seen.insert(fact)) else {
                continue;
            };
            let finding = &self.trail.findings[at];
            let known = finding.lemmas.iter().find(|lemma| lemma.conclusions == [fact]);
            let lemma = match (finding.ground.clone(), known) {
                (_, Some(lemma)) => lemma.clone(),
                (Justification::Supposed, _) => continue,
                (Justification::Argued(lemma), _) => {
                    pending.push(beyond(fact, finding.fact));
                    if told.holds(finding.fact) {
                        continue;
                    }
                    lemma
                }
                (Justification::Rule { rule, seen, by_cases }, _) => {
                    let lemma = Rc::new(self.rules.justify(
                        self.eval,
                        (rule, by_cases),
                        fact,
                        &self.trail,
                        (seen, at),
                    )?);
                    self.trail.findings[at].lemmas.push(lemma.clone());
                    lemma
                }
            };
            pending.extend(&lemma.known);
            found.push((at, lemma));
        }
        found.sort_by_key(|&(position, _)| position);
        found.dedup_by(|(_, a), (_, b)| Rc::ptr_eq(a, b));
        Ok(found.into_iter().map(|(_, lemma)| lemma).collect())
    }

    /// Terms that are settled, the ones with the simplest reasons first.
    pub fn by_simplicity(&mut self, terms: Vec<Var>, told: &Domains) -> Valued<Vec<Var>> {
        let mut ranked = Vec::new();
        for var in terms {
            let lemmas = self.lemmas(self.trail.domains.describe(var).collect(), told)?;
            let whole = Deduction::joined(lemmas.iter().map(|lemma| &**lemma), None);
            ranked.push((whole.technique, whole.rules.len(), whole.rules.last().copied(), var));
        }
        ranked.sort_unstable();
        Ok(ranked.into_iter().map(|rank| rank.3).collect())
    }

    /// Adds the steps that lead from what has been `told` to a fact of the trail.
    pub fn tell(&mut self, fact: Fact, told: &mut Domains, steps: &mut Vec<Deduction>) -> Valued<()> {
        let all = self.lemmas(vec![fact], told)?;
        let is_milestone = |lemma: &&Rc<Deduction>| {
            let settles = |other: &Fact| *other != fact && other.single().is_some();
            lemma.technique != Technique::Direct || lemma.conclusions.iter().any(settles)
        };
        for goal in all.iter().filter(is_milestone).flat_map(|lemma| &lemma.conclusions).chain([&fact]) {
            let lemmas = self.lemmas(vec![*goal], told)?;
            for (at, lemma) in lemmas.iter().enumerate() {
                if let Some(whole) = as_one_step(&lemmas[at..], told) {
                    add(whole, told, steps);
                    break;
                }
                add(Deduction::clone(lemma), told, steps);
            }
        }
        Ok(())
    }
}

/// Joins a lemma with those before it, if they only cross out values in plain sight.
fn as_one_step(lemmas: &[Rc<Deduction>], told: &Domains) -> Option<Deduction> {
    let is_plain = |lemma: &Rc<Deduction>| {
        lemma.known.iter().all(|&fact| told.holds(fact) || fact.var() == lemma.conclusions[0].var())
    };
    let (_, before) = lemmas.split_last().filter(|_| lemmas.len() <= MOST_JOINED)?;
    let fits = lemmas.iter().all(|lemma| lemma.technique == Technique::Direct) && before.iter().all(is_plain);
    let whole = fits.then(|| Deduction::joined(lemmas.iter().map(|lemma| &**lemma), None))?;
    Some(whole).filter(|whole| whole.rules.len() <= MOST_RULES)
}

/// States whole values where they are known, and joins the step to the last one if that has the same rule.
fn add(mut step: Deduction, told: &mut Domains, steps: &mut Vec<Deduction>) {
    step.conclusions.retain(|&fact| !told.holds(fact));
    if step.conclusions.is_empty() {
        return;
    }
    // There is no need to repeat the values that were crossed out before.
    if let ([fact], None) = (&mut step.conclusions[..], step.supposed)
        && !fact.var().is_wide()
        && fact.single().is_none()
        && let Some(own) = step.known.iter().position(|had| had.var() == fact.var())
    {
        *fact = beyond(*fact, step.known.remove(own));
    }
    for fact in step.known.clone().into_iter().filter(|fact| told.is_fixed(fact.var())) {
        step.known.extend(told.describe(fact.var()));
    }
    for fact in step.conclusions.clone() {
        let before: Vec<Fact> = told.describe(fact.var()).collect();
        if told.restrict(fact) && told.is_fixed(fact.var()) && fact.single().is_none() {
            let is_used = |had: &Fact| {
                step.technique != Technique::Choice && (had.var() != fact.var() || !had.var().is_wide())
            };
            step.known.extend(
                before
                    .into_iter()
                    .filter(is_used)
                    .map(|had| if had.var().is_wide() { had } else { had.or(!fact) }),
            );
            step.conclusions.extend(told.describe(fact.var()));
        }
    }
    step.known = gathered(step.known);
    step.conclusions = gathered(step.conclusions);
    let is_sequel = |last: &&mut Deduction| {
        let is_new =
            |fact: &Fact| last.conclusions.iter().any(|other| other.var().owner() == fact.var().owner());
        (last.technique, &last.rules) == (step.technique, &step.rules)
            && matches!(step.technique, Technique::Direct | Technique::Cases)
            && step.rules.len() == 1
            && last.conclusions.len() < MOST_CONCLUSIONS
            && step.conclusions != [Fact::FALSE]
            && !step.known.iter().any(is_new)
    };
    match steps.last_mut().filter(is_sequel) {
        Some(last) => {
            last.known = gathered(last.known.iter().copied().chain(step.known));
            last.conclusions = gathered(last.conclusions.iter().copied().chain(step.conclusions));
        }
        None => steps.push(step),
    }
}
