//! Finds out more and more, one deduction at a time, each by the simplest tactic that gives anything.

use super::deduction::{Deduction, both, gathered};
use super::parts::PartSort;
use super::rulebook::Rulebook;
use super::score;
use super::trail::{Application, Justification, Trail};
use super::vocabulary::Vocabulary;
use crate::analyze::assume::solutions;
use crate::engine::Engine;
use crate::eval::{Eval, Valued};
use crate::file::keys::Tactic;
use crate::model::{DomainView, Domains, Fact, Var};
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

/// Parts that may have something new to say, in the order in which they came to.
#[derive(Default)]
pub struct PartQueue {
    order: VecDeque<usize>,
    members: BTreeSet<usize>,
}

impl PartQueue {
    fn add(&mut self, part: usize) {
        if self.members.insert(part) {
            self.order.push_back(part);
        }
    }

    pub fn take_oldest(&mut self) -> Option<usize> {
        self.order.pop_front().inspect(|part| _ = self.members.remove(part))
    }

    fn take_newest(&mut self) -> Option<usize> {
        self.order.pop_back().inspect(|part| _ = self.members.remove(part))
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }
}

/// What is still to be looked at. A supposition has one of its own.
#[derive(Default)]
pub struct Outstanding {
    /// Settled values whose rivals have not been struck out.
    pub unstruck: VecDeque<Fact>,
    /// Terms that have had one pencil mark left.
    pub lone: Vec<Var>,
    /// Junctions and meanings, which are followed at once.
    pub urgent: PartQueue,
    pub locals: PartQueue,
    pub globals: PartQueue,
    /// Local parts whose cases have not been tried, by themselves and for what they claim.
    pub untried: BTreeSet<usize>,
    pub unclaimed: BTreeSet<usize>,
}

pub struct Reasoner<'e, 'p> {
    pub eval: &'e mut Eval<'p>,
    pub vocabulary: &'e Vocabulary<'p>,
    pub rules: Rulebook,
    pub trail: Trail,
    pub agenda: Outstanding,
    /// The solution that the reasoning leads to. Without one, it leads to a broken rule.
    pub solution: Option<Domains>,
    /// Whether the solution is known to be the only one left.
    pub is_unique: bool,
    /// Tactics that take this much effort are not tried.
    pub ceiling: f64,
    /// A person works on from the last finding. A hint takes the one that is nearest to the start.
    pub stays_close: bool,
    has_chosen: bool,
    /// All targets before this position are settled.
    first_open: usize,
}

type TacticAttempt<T> = fn(&mut T) -> Valued<()>;

impl<'e, 'p> Reasoner<'e, 'p> {
    pub fn new(eval: &'e mut Eval<'p>, vocabulary: &'e Vocabulary<'p>, rules: Rulebook) -> Self {
        Reasoner {
            trail: Trail::new(rules.root.clone()),
            eval,
            vocabulary,
            rules,
            agenda: Outstanding::default(),
            solution: None,
            is_unique: false,
            ceiling: f64::INFINITY,
            stays_close: true,
            has_chosen: false,
            first_open: 0,
        }
    }

    /// `solution` need have only the unknowns.
    pub fn aim_at(&mut self, unknowns: &[Var], solution: &Domains) -> Valued<()> {
        let values: Vec<Fact> = unknowns.iter().flat_map(|&var| solution.describe(var)).collect();
        self.solution = Some(self.rules.consequences(&values, self.eval.budget)?);
        Ok(())
    }

    /// Takes in what an answer claims, and then the rules that speak of single terms.
    pub fn begin(&mut self, claims: &[Fact]) -> Valued<()> {
        let mut given = Vec::new();
        if !claims.is_empty() {
            let claimed = self.rules.consequences(claims, self.eval.budget)?;
            given = self.rules.knowledge(&self.rules.terms, &claimed);
        }
        self.record(&given, Justification::Given);
        self.agenda.lone.extend(self.rules.terms.iter().filter(|&&var| self.rules.root.is_fixed(var)));
        let mut parts: Vec<usize> = (0..self.rules.parts.len()).collect();
        for &part in &parts {
            if self.rules.parts[part].sort == PartSort::Clue && !self.trail.is_broken() {
                self.apply(part)?;
            }
        }
        if self.stays_close {
            parts.reverse();
        }
        for part in parts {
            self.wake(part);
        }
        Ok(())
    }

    /// Reasons until every target is settled or a rule breaks. Gives false if it gets stuck before.
    pub fn finish(&mut self) -> Valued<bool> {
        while !self.is_done() {
            let start = self.trail.len();
            // A limit may strike in the middle of a supposition, of which nothing must stay.
            if !self.advance().inspect_err(|_| self.trail.undo(start))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_done(&mut self) -> bool {
        let targets = &self.vocabulary.targets;
        while targets.get(self.first_open).is_some_and(|&var| self.trail.is_settled(var)) {
            self.first_open += 1;
        }
        self.first_open == targets.len() && self.solution.is_some() || self.trail.is_broken()
    }

    pub fn wake(&mut self, part: usize) {
        let agenda = &mut self.agenda;
        match self.rules.parts[part].sort {
            PartSort::Clue | PartSort::House | PartSort::Dormant => {}
            PartSort::Junction | PartSort::Meaning => agenda.urgent.add(part),
            PartSort::Global | PartSort::Loop => agenda.globals.add(part),
            PartSort::Local => {
                agenda.locals.add(part);
                agenda.untried.insert(part);
                agenda.unclaimed.insert(part);
            }
        }
    }

    /// Puts facts on the trail that were found at one time. None of them fails, unless it is `FALSE`.
    pub fn record(&mut self, facts: &[Fact], ground: Justification) {
        // After crossing out, it takes a step of its own to see that one value is left.
        let only_crosses_out = match &ground {
            Justification::Struck { .. } => true,
            Justification::Argued(deduction) => matches!(
                deduction.tactic,
                Tactic::Locked | Tactic::Subset | Tactic::HiddenSubset | Tactic::Fish | Tactic::Supposition
            ),
            Justification::Applied(application) => application.tactic == Tactic::Claim,
            Justification::Given => false,
        };
        let first = self.trail.len();
        if facts == [Fact::FALSE] {
            return self.trail.push(Fact::FALSE, ground, first, false);
        }
        for about_term in facts.chunk_by(|a, b| a.var().owner() == b.var().owner()) {
            let var = about_term[0].var().owner();
            if self.trail.is_settled(var) {
                continue;
            }
            let before: Vec<Fact> = self.trail.domains.describe(var).collect();
            let after = self.narrowed(var, about_term);
            let is_lone = match after[..] {
                [low, high] => low.bound() == -high.bound(),
                _ => after[0].single().is_some(),
            };
            let settles = is_lone && (!only_crosses_out || var.size() == 2);
            for (&old, &new) in before.iter().zip(&after) {
                if settles {
                    self.trail.push(new, ground.clone(), first, true);
                } else if old != new {
                    let lost = if var.is_wide() { new } else { new.or(!old) };
                    self.trail.push(lost, ground.clone(), first, false);
                }
            }
            if settles {
                self.agenda.unstruck.push_back(after[0]);
            } else if is_lone {
                self.agenda.lone.push(var);
            }
            for at in 0..self.rules.readers(var).len() {
                self.wake(self.rules.readers(var)[at]);
            }
        }
    }

    /// What is left of a term once some facts about it hold.
    fn narrowed(&self, var: Var, facts: &[Fact]) -> Vec<Fact> {
        let narrow =
            |left: Fact| facts.iter().copied().filter(|fact| fact.var() == left.var()).fold(left, both);
        self.trail.domains.describe(var).map(narrow).collect()
    }

    pub fn accept(&mut self, deduction: Deduction) {
        let deduction = Rc::new(deduction);
        self.record(&deduction.conclusions, Justification::Argued(deduction.clone()));
    }

    /// Records what one part says by itself.
    pub fn apply(&mut self, part: usize) -> Valued<()> {
        let known = self.rules.knowledge(&self.rules.parts[part].scope, &self.trail.domains);
        let found = self.rules.apply(part, &known, &self.trail.domains, self.eval.budget)?;
        let sort = self.rules.parts[part].sort;
        let application = Application {
            part,
            tactic: if sort == PartSort::Junction { Tactic::Junction } else { Tactic::Direct },
            houses: Vec::new(),
            effort: score::PLAIN,
        };
        match found {
            Some(facts) if facts.is_empty() => {}
            Some(facts) if sort.is_global() => {
                let first = self.rules.findings(&self.trail.domains).next().unwrap_or(facts[0]);
                self.apply_for_one_reason(&application, first)?;
            }
            found => {
                self.record(&found.unwrap_or(vec![Fact::FALSE]), Justification::Applied(Rc::new(application)))
            }
        }
        Ok(())
    }

    /// Records a finding of a global part, with all else that follows for the same reason.
    fn apply_for_one_reason(&mut self, application: &Application, first: Fact) -> Valued<()> {
        let mut deduction =
            self.rules.justify(self.eval, application, &[first], &self.trail, self.trail.len())?;
        let known = &self.trail.domains;
        let is_consistent = !self.rules.breaks(&[application.part], &deduction.premises, self.eval.budget)?;
        // Once the findings turn from crosses to lines, or back, they rest on each other.
        let is_alike = |fact: &Fact| self.vocabulary.is_absence(*fact) == self.vocabulary.is_absence(first);
        let mut found: Vec<Fact> =
            self.rules.findings(known).take_while(|it| is_consistent && is_alike(it)).collect();
        found.push(first);
        found.sort_by_key(|fact| fact.var());
        deduction.conclusions = gathered(found);
        // The reason may clash with other knowledge, in a supposition that is about to fail.
        if let Some(&clash) = deduction.conclusions.iter().find(|&&fact| known.fails(fact)) {
            deduction.premises.push(!clash);
            deduction.conclusions = vec![Fact::FALSE];
        }
        deduction.effort = self.global_effort(application.part, deduction.premises.len());
        self.accept(deduction);
        // It may have more to say, for other reasons.
        self.wake(application.part);
        Ok(())
    }

    pub fn global_effort(&self, part: usize, premises: usize) -> f64 {
        match self.rules.parts[part].sort {
            PartSort::Loop if self.has_all_lines(part) => score::PLAIN,
            PartSort::Loop => score::small_loop(premises),
            _ => score::global(premises),
        }
    }

    /// Whether all that is left of a part is to cross out what the solution does not have.
    fn has_all_lines(&self, part: usize) -> bool {
        let mut open = self.rules.parts[part].scope.iter().filter(|&&var| !self.trail.domains.is_fixed(var));
        let Some(solution) = &self.solution else { return false };
        open.all(|&var| solution.describe(var).all(|fact| self.vocabulary.is_absence(fact)))
    }

    /// Seeing that a loop would close too soon means following it all round, so a pattern in one spot comes first.
    fn takes_pattern_before(&mut self, part: usize) -> Valued<bool> {
        if self.rules.parts[part].sort != PartSort::Loop || self.has_chosen || self.has_all_lines(part) {
            return Ok(false);
        }
        let known = self.rules.knowledge(&self.rules.parts[part].scope, &self.trail.domains);
        let found = self.rules.apply(part, &known, &self.trail.domains, self.eval.budget)?;
        let start = self.trail.len();
        if found.is_some_and(|facts| !facts.is_empty()) {
            self.suppose_briefly()?;
        }
        Ok(self.trail.len() > start)
    }

    /// Makes one deduction. Gives false if none is to be had with less effort than the ceiling.
    pub fn advance(&mut self) -> Valued<bool> {
        self.eval.budget.poll()?;
        self.eval.renew_steps();
        self.strike();
        let start = self.trail.len();
        if self.trail.is_broken() {
            return Ok(true);
        }
        // Where there are several solutions, a hard step would only put off the choice between them.
        let tactics: [(f64, TacticAttempt<Self>); 14] = [
            (score::PLAIN, Self::take_single),
            (score::PLAIN, Self::apply_any),
            (score::PLAIN, |this| if this.has_chosen { this.choose() } else { Ok(()) }),
            (score::PLAIN, Self::try_cases),
            (score::LOCKED, Self::lock_candidates),
            (score::CLAIM, Self::try_claims),
            (score::subset(2), Self::find_subset),
            (score::fish(2), Self::find_fish),
            (score::PLAIN, Self::choose),
            (score::supposition(1.0, !self.rules.houses.all.is_empty()), Self::suppose),
            (score::supposition(1.0, false), Self::suppose_unseen),
            (score::WITH_CASES, Self::suppose_with_cases),
            (score::NESTED, Self::suppose_in_depth),
            (score::SEARCH, Self::search),
        ];
        for (least_effort, tactic) in tactics {
            if self.trail.len() == start && least_effort < self.ceiling {
                tactic(self)?;
            }
        }
        Ok(self.trail.len() > start)
    }

    fn apply_any(&mut self) -> Valued<()> {
        let start = self.trail.len();
        while self.trail.len() == start {
            let Outstanding { urgent, locals, globals, .. } = &mut self.agenda;
            let take = if self.stays_close { PartQueue::take_newest } else { PartQueue::take_oldest };
            let Some(part) = [urgent, locals, globals].into_iter().find_map(take) else { break };
            if self.takes_pattern_before(part)? {
                self.wake(part);
            } else if !self.try_few_cases(part)? {
                self.apply(part)?;
            }
        }
        Ok(())
    }

    /// The open target with the fewest values, among the wanted ones.
    fn narrowest(&self, is_wanted: impl Fn(Var) -> bool) -> Option<Var> {
        let known = &self.trail.domains;
        let open =
            self.vocabulary.targets.iter().copied().filter(|&var| !known.is_fixed(var) && is_wanted(var));
        open.min_by_key(|&var| known.count(var))
    }

    /// Settles a term on which two solutions differ, if there is one.
    fn choose(&mut self) -> Valued<()> {
        let Some(solution) = self.solution.as_ref().filter(|_| !self.is_unique) else { return Ok(()) };
        let targets = &self.vocabulary.targets;
        let mut demands = self.rules.knowledge(targets, &self.trail.domains);
        demands.extend(self.rules.parts.iter().map(|part| part.fact));
        demands.push(!self.eval.circuit.all(targets.iter().flat_map(|&var| solution.describe(var))));
        let mut engine = Engine::new(self.eval.budget, 1);
        let rival = solutions(self.eval, &mut engine, &self.rules.terms, &demands, 1)?.pop();
        // A term that the rival has as the solution does is no choice, and an absence is a poor one.
        let chosen = rival.and_then(|rival| {
            let differs = |var: Var| rival.low(var) != solution.low(var);
            let is_absent = |var: Var| solution.describe(var).any(|fact| self.vocabulary.is_absence(fact));
            self.narrowest(|var| differs(var) && !is_absent(var)).or_else(|| self.narrowest(differs))
        });
        match chosen {
            Some(var) => {
                self.has_chosen = true;
                let choice =
                    Deduction::new(Tactic::Choice, Vec::new(), Vec::new(), solution.describe(var).collect());
                self.accept(Deduction { effort: score::PLAIN, ..choice });
            }
            None => self.is_unique = true,
        }
        Ok(())
    }

    /// The last resort, when the solution is known to be the only one left.
    fn search(&mut self) -> Valued<()> {
        let Some((var, solution)) = self.narrowest(|_| true).zip(self.solution.as_ref()) else {
            return Ok(());
        };
        let Some(goal) = solution.describe(var).find(|&goal| !self.trail.domains.holds(goal)) else {
            return Ok(());
        };
        let proof = self.rules.prove(self.eval, goal, &self.trail.domains)?;
        self.accept(Deduction { effort: score::SEARCH, ..proof });
        Ok(())
    }
}
