//! "Suppose this; then that rule breaks."

use super::deduction::{Deduction, without_repeats};
use super::parts::PartSort;
use super::reasoner::Reasoner;
use super::score;
use super::trail::Justification;
use crate::analyze::assume::{ProofEffort, assume};
use crate::engine::SearchStatus;
use crate::eval::Valued;
use crate::file::keys::Tactic;
use crate::model::{DomainView, Fact, Var, bits_of};

/// The lengths, in rounds, of the suppositions to look for, one after the other.
const ROUNDS: [usize; 4] = [2, 4, 8, LONGEST];
const LONGEST: usize = 200;
/// How many of the values that fail are followed up, for each length. Those that fail soonest come first.
const MOST_FOLLOWED: usize = 40;
/// The work to spend on a shorter supposition, once one has been found.
const PATIENCE: u64 = 400_000;
/// A supposition with so many steps or fewer is a pattern, which may rule out other values too.
const PATTERN_LENGTH: usize = 2;
/// With more global parts than this, it pays to ask first which of them a supposition needs.
const FEW_GLOBALS: usize = 3;
/// How many suppositions one step may have inside it, and how many such steps are tried.
const MOST_INNER: usize = 40;
const TRIES_IN_DEPTH: usize = 3;
/// How many suppositions are followed with the cases of rules.
const TRIES_WITH_CASES: usize = 8;

/// What comes of assuming a fact, with all rules at once.
struct Supposition {
    fact: Fact,
    breaks: bool,
    /// How much followed.
    reach: usize,
    /// How many values its term has left.
    width: u64,
}

/// Which rules a supposition may use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RulesInView {
    OneSpot,
    WholeBoard,
    /// All rules, and it is about a hidden term.
    Hidden,
}

/// How far a supposition is followed.
struct Pursuit {
    rounds: usize,
    /// How many more suppositions may be made inside it.
    inner: usize,
    /// Whether it goes through the cases of rules when they give nothing directly.
    tries_cases: bool,
    /// The global parts that are worth applying, if not all are.
    globals: Option<Vec<usize>>,
}

impl Pursuit {
    fn plain(rounds: usize, globals: Option<Vec<usize>>) -> Self {
        Pursuit { rounds, inner: 0, tries_cases: false, globals }
    }
}

/// How many steps a supposition takes. Following a line round a corner is hardly one.
fn length(chain: &[Deduction]) -> f64 {
    let weight = |step: &Deduction| match step.tactic {
        Tactic::Junction => 0.5,
        Tactic::Supposition => 1.0 + length(&step.chain),
        _ => step.effort.max(1.0).sqrt(),
    };
    chain.iter().map(weight).sum()
}

impl Reasoner<'_, '_> {
    fn alternatives(&self, var: Var) -> Vec<Fact> {
        let known = &self.trail.domains;
        if !var.is_wide() {
            return bits_of(known.word(var)).map(|value| var.is(value)).collect();
        }
        let low = known.low(var);
        let high = known.high(var);
        let middle = low + (high - low) / 2;
        // Ruling out the values of a long range one by one would never end.
        let ends =
            [var.at_most(low), var.at_least(high)].into_iter().filter(|_| (2..100).contains(&(high - low)));
        ends.chain([var.at_most(middle), var.at_least(middle + 1)]).collect()
    }

    fn parts_in_use(&self, view: RulesInView) -> Vec<usize> {
        let is_used = |&part: &usize| match self.rules.parts[part].sort {
            PartSort::Dormant => false,
            sort => view != RulesInView::OneSpot || !sort.is_global(),
        };
        (0..self.rules.parts.len()).filter(is_used).collect()
    }

    /// Tries each value of each open term. At the top, those that the solution has cannot fail, and are left out.
    fn probe(&mut self, view: RulesInView, is_inside: bool) -> Valued<Vec<Supposition>> {
        let known = &self.trail.domains;
        let mut solver = self.rules.together(self.eval, &self.parts_in_use(view), known)?;
        let solution = self.solution.as_ref().filter(|_| !is_inside);
        let is_wanted = |var: Var| self.vocabulary.is_hidden(var) == (view == RulesInView::Hidden);
        let mut probes = Vec::new();
        for &var in self.rules.terms.iter().filter(|&&var| !known.is_fixed(var) && is_wanted(var)) {
            for fact in
                self.alternatives(var).into_iter().filter(|&it| solution.is_none_or(|all| all.fails(it)))
            {
                let status = assume(&mut solver, &[fact], ProofEffort::Propagation, self.eval.budget)?;
                let reach = solver.consequences().count();
                probes.push(Supposition {
                    fact,
                    breaks: status == SearchStatus::Exhausted,
                    reach,
                    width: known.count(var),
                });
            }
        }
        Ok(probes)
    }

    /// The global parts that it takes to see that a fact fails, where there are many.
    fn globals_against(&mut self, fact: Fact) -> Valued<Option<Vec<usize>>> {
        if self.rules.parts.iter().filter(|part| part.sort.is_global()).count() <= FEW_GLOBALS {
            return Ok(None);
        }
        let mut facts = self.rules.knowledge(&self.rules.terms, &self.trail.domains);
        facts.push(fact);
        let breaks =
            self.rules.breaks(&self.parts_in_use(RulesInView::WholeBoard), &facts, self.eval.budget)?;
        Ok(breaks.then(|| self.rules.culprits()))
    }

    /// Accepts the shortest supposition that fails.
    pub fn suppose(&mut self) -> Valued<()> {
        let start = self.trail.len();
        if self.rules.parts.iter().any(|part| part.sort == PartSort::Loop) {
            self.suppose_briefly()?;
        }
        if self.trail.len() > start {
            return Ok(());
        }
        self.suppose_within(RulesInView::WholeBoard, &ROUNDS, self.ceiling)
    }

    /// Rules out a value of a hidden term, such as one way to place a piece. That is folded into a later step.
    pub fn suppose_unseen(&mut self) -> Valued<()> {
        let is_open = |var: &Var| self.vocabulary.is_hidden(*var) && !self.trail.domains.is_fixed(*var);
        let is_read = |var: &&Var| {
            self.rules.readers(**var).iter().any(|&part| self.rules.parts[part].sort != PartSort::Dormant)
        };
        if self.rules.terms.iter().filter(is_read).any(is_open) {
            self.suppose_within(RulesInView::Hidden, &ROUNDS, self.ceiling)?;
        }
        Ok(())
    }

    /// Accepts one that fails in one spot, if there is one.
    pub fn suppose_briefly(&mut self) -> Valued<()> {
        self.suppose_within(RulesInView::OneSpot, &ROUNDS[..2], score::small_loop(0))
    }

    fn suppose_within(&mut self, view: RulesInView, lengths: &[usize], ceiling: f64) -> Valued<()> {
        let mut probes = self.probe(view, false)?;
        probes.retain(|probe| probe.breaks);
        probes.sort_by_key(|probe| probe.reach);
        // Ruling out one of two values settles a term, and so gets further.
        let cost = |probe: &Supposition, step: &Deduction| step.effort + 0.1 * probe.width.min(9) as f64;
        let mut found: Vec<(f64, Deduction)> = Vec::new();
        let mut deadline = u64::MAX;
        for &rounds in lengths {
            for probe in probes.iter().take(if rounds == LONGEST { usize::MAX } else { MOST_FOLLOWED }) {
                if self.rules.work() > deadline || rounds == LONGEST && found.len() == MOST_FOLLOWED {
                    break;
                }
                let globals = match view {
                    RulesInView::OneSpot => Some(Vec::new()),
                    RulesInView::WholeBoard | RulesInView::Hidden => self.globals_against(probe.fact)?,
                };
                if let Some(step) = self.refute(probe.fact, &mut Pursuit::plain(rounds, globals))? {
                    deadline = deadline.min(self.rules.work() + PATIENCE);
                    found.push((cost(probe, &step), step));
                }
            }
            if !found.is_empty() {
                break;
            }
        }
        let shortest = found.into_iter().min_by(|(a, _), (b, _)| a.total_cmp(b));
        if let Some((_, shortest)) = shortest.filter(|(_, step)| step.effort < ceiling) {
            let step = self.with_alike(shortest, &probes)?;
            self.accept(step);
        }
        Ok(())
    }

    /// Adds to a short supposition the others that fail by the same rules and facts, and the other values of its
    /// own term that fail by the same rules.
    fn with_alike(&mut self, first: Deduction, probes: &[Supposition]) -> Valued<Deduction> {
        if first.chain.len() > PATTERN_LENGTH || self.vocabulary.is_hidden(first.conclusions[0].var()) {
            return Ok(first);
        }
        let parts: Vec<usize> = first.all_parts().collect();
        let mut alike = vec![first];
        for probe in probes {
            let first = &alike[0];
            let facts = [&first.premises[..], &[probe.fact]].concat();
            let is_settled = |found: Fact| {
                found.var() == probe.fact.var()
                    && (found.var().is_wide() || found.bits() & probe.fact.bits() == 0)
            };
            if alike.iter().any(|step| is_settled(step.conclusions[0]))
                || probe.fact.var() != first.conclusions[0].var()
                    && !self.rules.breaks(&parts, &facts, self.eval.budget)?
            {
                continue;
            }
            let pursuit = &mut Pursuit::plain(ROUNDS[0], Some(parts.clone()));
            let other = self.refute(probe.fact, pursuit)?;
            let other =
                other.filter(|other| other.parts == first.parts && other.chain.len() <= PATTERN_LENGTH);
            alike.extend(other);
        }
        if alike.len() == 1 {
            return Ok(alike.remove(0));
        }
        alike.sort_by_key(|step| step.supposed);
        let premises = alike.iter().flat_map(|step| &step.premises).copied().collect();
        let conclusions = alike.iter().flat_map(|step| &step.conclusions).copied().collect();
        let whole = Deduction::new(Tactic::Supposition, alike[0].parts.clone(), premises, conclusions);
        let folded = without_repeats(alike.iter().flat_map(|step| &step.folded).copied());
        let effort = alike.iter().map(|step| step.effort).fold(f64::MAX, f64::min);
        Ok(Deduction { folded, effort, alike, ..whole })
    }

    /// The values that fail in the solution, those from which most follows first.
    fn far_reaching(&mut self) -> Valued<Vec<Fact>> {
        let mut probes = self.probe(RulesInView::WholeBoard, false)?;
        probes.sort_by_key(|probe| std::cmp::Reverse(probe.reach));
        Ok(probes.into_iter().map(|probe| probe.fact).collect())
    }

    /// Accepts the shortest of some suppositions that fail with the help of the cases of rules.
    pub fn suppose_with_cases(&mut self) -> Valued<()> {
        if self.rules.parts.iter().all(|part| part.sort != PartSort::Local) {
            return Ok(());
        }
        let mut found = Vec::new();
        for fact in self.far_reaching()?.into_iter().take(TRIES_WITH_CASES) {
            found.extend(
                self.refute(fact, &mut Pursuit { tries_cases: true, ..Pursuit::plain(LONGEST, None) })?,
            );
        }
        if let Some(shortest) = found.into_iter().min_by(|a, b| a.effort.total_cmp(&b.effort)) {
            self.accept(Deduction { effort: shortest.effort.max(score::WITH_CASES), ..shortest });
        }
        Ok(())
    }

    /// Looks for a supposition that fails with the help of further ones inside it.
    pub fn suppose_in_depth(&mut self) -> Valued<()> {
        for fact in self.far_reaching()?.into_iter().take(TRIES_IN_DEPTH) {
            let pursuit = &mut Pursuit { inner: MOST_INNER, ..Pursuit::plain(LONGEST, None) };
            if let Some(refutation) = self.refute(fact, pursuit)? {
                self.accept(refutation);
                break;
            }
        }
        Ok(())
    }

    /// Shows that `supposed` cannot hold.
    fn refute(&mut self, supposed: Fact, pursuit: &mut Pursuit) -> Valued<Option<Deduction>> {
        let start = self.trail.len();
        let agenda = std::mem::take(&mut self.agenda);
        self.record(&[supposed], Justification::Given);
        self.follow_up(pursuit)?;
        let chain =
            if self.trail.is_broken() { Some(self.steps_to(&[self.trail.len() - 1], start)?) } else { None };
        self.trail.undo(start);
        self.agenda = agenda;
        let Some(chain) = chain else { return Ok(None) };
        let broken = chain.steps.last().map_or(Vec::new(), |last| last.parts.clone());
        let mut premises = chain.known_before;
        // A supposed bound that meets the other one gives a whole value, which rests on both.
        if let Some(other) = supposed.var().is_wide().then(|| supposed.var().flipped())
            && self.trail.domains.low(other) == -supposed.bound()
        {
            let bound = Fact::new(other, self.trail.domains.word(other));
            premises.extend((!self.rules.root.holds(bound)).then_some(bound));
        }
        let mut step = Deduction::new(Tactic::Supposition, broken, premises, vec![!supposed]);
        step.known.clone_from(&step.premises);
        let hardest_link = chain.steps.iter().map(|link| link.effort).fold(0.0, f64::max);
        step.folded = without_repeats(chain.steps.iter().flat_map(Deduction::all_parts));
        step.effort = if chain.steps.iter().any(|inner| inner.tactic == Tactic::Supposition) {
            score::nested(length(&chain.steps))
        } else {
            let has_candidates = self.rules.houses.of_term(supposed.var()).next().is_some();
            score::supposition(length(&chain.steps), has_candidates).max(hardest_link + score::ABOVE_LINKS)
        };
        Ok(Some(Deduction { supposed: Some(supposed), chain: chain.steps, ..step }))
    }

    /// Goes on from the last finding, until a rule breaks or the pursuit ends.
    fn follow_up(&mut self, pursuit: &mut Pursuit) -> Valued<()> {
        for _ in 0..pursuit.rounds {
            let before = self.trail.len();
            self.round(pursuit.globals.as_deref())?;
            if self.trail.len() == before && pursuit.tries_cases {
                self.try_cases()?;
            }
            if self.trail.is_broken() {
                break;
            }
            if self.trail.len() > before {
                continue;
            }
            let Some(fewer) = pursuit.inner.checked_sub(1) else { break };
            pursuit.inner = fewer;
            // Ruling out one of two values settles a term, and so gets furthest.
            let promise = |probe: &Supposition| match probe.breaks {
                true => (probe.width, 0, probe.reach),
                false => (probe.width, 1, usize::MAX - probe.reach),
            };
            let Some(next) = self.probe(RulesInView::WholeBoard, true)?.into_iter().min_by_key(promise)
            else {
                break;
            };
            let Some(refutation) = self.refute(next.fact, pursuit)? else { break };
            self.accept(refutation);
        }
        Ok(())
    }

    /// Draws the consequences that are in sight now, so that short reasons are found before long ones.
    fn round(&mut self, globals: Option<&[usize]>) -> Valued<()> {
        self.strike();
        let mut singles = self.singles();
        singles.sort_by_key(|single| !single.is_break());
        for single in singles {
            if !self.trail.is_broken()
                && (single.is_break() || !self.trail.domains.fails(single.conclusions[0]))
            {
                self.accept(single);
                self.strike();
            }
        }
        for _ in 0..self.agenda.locals.len() {
            let Some(part) = self.agenda.locals.take_oldest().filter(|_| !self.trail.is_broken()) else {
                break;
            };
            self.apply(part)?;
            self.strike();
        }
        self.apply_urgent()?;
        for _ in 0..self.agenda.globals.len() {
            let Some(part) = self.agenda.globals.take_oldest().filter(|_| !self.trail.is_broken()) else {
                break;
            };
            if globals.is_none_or(|wanted| wanted.contains(&part)) {
                self.apply(part)?;
                self.strike();
            }
        }
        Ok(())
    }

    /// These come before global parts, since a loop as a whole would find the same and give a worse reason.
    fn apply_urgent(&mut self) -> Valued<()> {
        while let Some(part) = self.agenda.urgent.take_oldest().filter(|_| !self.trail.is_broken()) {
            self.apply(part)?;
            self.strike();
        }
        Ok(())
    }
}
