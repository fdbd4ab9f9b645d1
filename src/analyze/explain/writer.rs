//! Turns deductions into steps for a reader, and keeps the sheet that the reader has after each.

use super::deduction::{Deduction, gathered, without_repeats};
use super::drawing::Easel;
use super::english::inflected;
use super::names::{RuleName, rule_name};
use super::parts::PartSort;
use super::rulebook::Rulebook;
use super::score::PLAIN;
use super::sheet::WorkSheet;
use super::speech::{Assertion, Speaker, among};
use super::step::{Explanation, Relation, Statement, Step, Technique};
use super::vocabulary::{GridCell, Subject, is_yes};
use crate::diagnostic::plural;
use crate::eval::{Eval, Pass, Valued};
use crate::file::keys::Tactic;
use crate::model::{DomainView, Fact, bits_of};
use rustc_hash::FxHashMap;

/// A longer supposition is told in several steps, each with a board of its own.
const MOST_LINKS: usize = 12;
/// More facts than this are left to the board to show.
const MOST_GROUNDS: usize = 10;

pub struct Writer<'a, 'p> {
    pub eval: &'a mut Eval<'p>,
    pub speaker: Speaker<'a, 'p>,
    pub rules: &'a Rulebook,
    pub passes: &'a [Pass],
    /// The name of the rules that come after the passes.
    pub objective: String,
    pub sheet: WorkSheet,
    pub easel: Easel,
    pub names: FxHashMap<usize, RuleName>,
}

impl<'a, 'p> Writer<'a, 'p> {
    /// The rules of some parts, without repeats.
    pub(super) fn rule_names(&mut self, parts: impl Iterator<Item = usize>) -> Valued<Vec<RuleName>> {
        let rules = parts.filter_map(|part| Some(self.rules.parts[part].rule?.min(self.passes.len())));
        let mut names = Vec::new();
        for rule in without_repeats(rules) {
            let name = match (self.names.get(&rule), self.passes.get(rule)) {
                (Some(name), _) => name.clone(),
                (None, Some(pass)) => rule_name(self.eval, self.speaker, pass)?,
                (None, None) => {
                    RuleName { written: self.objective.clone(), spoken: self.objective.clone(), anchor: None }
                }
            };
            names.push(self.names.entry(rule).or_insert(name).clone());
        }
        Ok(names)
    }

    /// The cells that some parts are about. A rule about the whole board has only its clue.
    pub(super) fn cells_of(&mut self, parts: &[usize]) -> Valued<Vec<GridCell>> {
        let mut cells = Vec::new();
        for &at in parts {
            let part = &self.rules.parts[at];
            cells.extend(self.rule_names([at].into_iter())?.iter().filter_map(|name| name.anchor));
            if !part.sort.is_global() || 2 * part.scope.len() <= self.speaker.vocabulary.targets.len() {
                let subjects = part.scope.iter().flat_map(|&var| self.speaker.vocabulary.subjects(var));
                cells.extend(subjects.filter_map(Subject::cell));
            }
        }
        Ok(without_repeats(cells))
    }

    /// Whether a step rests on something that the reader has not been shown.
    pub(super) fn has_unspoken(&self, step: &Deduction) -> bool {
        step.premises.iter().any(|&fact| self.speaker.vocabulary.is_unspoken(fact))
    }

    /// The facts that a reader should look at, to see why a step holds.
    pub(super) fn grounds(&self, step: &Deduction) -> Vec<Fact> {
        let is_in_house = |fact: &Fact| self.rules.parts[step.parts[0]].scope.contains(&fact.var());
        match step.tactic {
            Tactic::LastPlace => step.known.iter().copied().filter(|fact| !is_in_house(fact)).collect(),
            Tactic::Locked | Tactic::Subset | Tactic::HiddenSubset | Tactic::Fish => step.focus.clone(),
            // The values behind all the pencil marks of a chain would be most of the board.
            Tactic::Supposition if step.known.len() > MOST_GROUNDS => Vec::new(),
            Tactic::LastValue | Tactic::Supposition | Tactic::Search => step.known.clone(),
            _ if self.has_unspoken(step) => step.known.clone(),
            _ => step.premises.clone(),
        }
    }

    /// Some facts as the sheet shows them: a value where there is one, and else the fewer of the pencil marks that
    /// stay and those that go.
    fn as_on_sheet(&self, facts: &[Fact], sheet: &WorkSheet, may_list_rest: bool) -> Vec<Assertion<'a>> {
        let mut assertions = Vec::new();
        for facts in facts.chunk_by(|a, b| a.var().owner() == b.var().owner()) {
            let var = facts[0].var();
            if var.is_wide() || facts[0].single().is_some() {
                assertions.extend(self.speaker.assertions(facts));
                continue;
            }
            let left = var.among(sheet.known.word(var) & facts[0].bits());
            let lost = !facts[0];
            for subject in self.speaker.vocabulary.subjects(var) {
                let listed = |fact: Fact| bits_of(fact.bits()).map(i64::from).collect();
                let is_shorter = left.bits() != 0 && left.bits().count_ones() <= lost.bits().count_ones();
                assertions.push(match left.single() {
                    Some(_) if sheet.is_settled(var) => among(subject, left),
                    None if may_list_rest && is_shorter => {
                        Assertion { subject, relation: Relation::Among, positions: listed(left) }
                    }
                    _ => Assertion { subject, relation: Relation::IsNot, positions: listed(lost) },
                });
            }
        }
        assertions
    }

    fn technique(&self, step: &Deduction) -> Technique {
        let is_clue = |&part: &usize| self.rules.parts[part].sort == PartSort::Clue;
        match step.tactic {
            Tactic::Direct if step.parts.iter().all(is_clue) && step.known.is_empty() => Technique::Clue,
            Tactic::Direct | Tactic::Junction | Tactic::LastValue | Tactic::LastPlace => Technique::Direct,
            Tactic::Supposition if step.alike.is_empty() => Technique::Supposition,
            Tactic::Choice => Technique::Choice,
            Tactic::Search => Technique::Search,
            _ => Technique::Cases,
        }
    }

    /// A step without its figure. `sheet` is as it is before the step.
    fn word(&mut self, deduction: &Deduction, sheet: &WorkSheet) -> Valued<Step> {
        self.eval.renew_steps();
        let speaker = self.speaker;
        let mut step = Step {
            technique: self.technique(deduction),
            rules: self.rule_names(deduction.all_parts())?.into_iter().map(|name| name.written).collect(),
            known: speaker.statements(self.eval, &deduction.known)?,
            supposed: speaker.statements(self.eval, deduction.supposed.as_slice())?.pop(),
            conclusions: speaker.statements(self.eval, &deduction.conclusions)?,
            cases: self.cases(deduction, sheet)?,
            effort: deduction.effort,
            rests_on: self.cells_of(&deduction.parts)?,
            ..Step::default()
        };
        let grounds = self.grounds(deduction);
        let subjects = grounds.iter().flat_map(|fact| speaker.vocabulary.subjects(fact.var()));
        step.rests_on =
            without_repeats(step.rests_on.iter().chain(subjects.flat_map(|it| &it.cells)).copied());
        let is_rule_applied = matches!(deduction.tactic, Tactic::Direct | Tactic::Cases | Tactic::Claim);
        if deduction.is_break() {
            step.finding = self.breakage(deduction)?;
        } else {
            let found = self.as_on_sheet(
                &deduction.conclusions,
                sheet,
                is_rule_applied && deduction.tactic != Tactic::Claim,
            );
            step.finding = speaker.sentence(self.eval, &found)?;
            let reason = self.reason(deduction)?;
            step.reason = reason.because.unwrap_or_default();
            step.name = reason.name;
        }
        let needs_grounds = is_rule_applied && step.cases.is_none() || deduction.tactic == Tactic::Search;
        if needs_grounds && grounds.len() <= MOST_GROUNDS {
            step.since = speaker.sentence(self.eval, &self.as_on_sheet(&grounds, sheet, true))?;
        }
        for other in &deduction.alike {
            step.alike.push(self.word(other, sheet)?);
        }
        if let Some(supposed) = deduction.supposed {
            let mut inside = sheet.clone();
            inside.assume(&[supposed], &self.rules.houses);
            for link in &deduction.chain {
                step.chain.push(self.word(link, &inside)?);
                inside.take_in(link, &self.rules.houses);
            }
        }
        Ok(step)
    }

    /// Words a step, takes it in, and draws what it leaves.
    fn tell(&mut self, deduction: &Deduction, is_drawn: bool) -> Valued<Step> {
        let sheet = std::mem::replace(&mut self.sheet, WorkSheet::new(Default::default()));
        let step = self.word(deduction, &sheet);
        self.sheet = sheet;
        let struck = self.struck_by(deduction);
        self.sheet.take_in(deduction, &self.rules.houses);
        let figure = if is_drawn { self.figure_of(deduction, &struck)? } else { None };
        Ok(Step { figure, ..step? })
    }

    /// The pencil marks that a step rubs out, in terms that it does not settle.
    fn struck_by(&self, step: &Deduction) -> Vec<Fact> {
        let narrowing =
            step.conclusions.iter().filter(|it| !it.var().is_wide() && !step.settled.contains(&it.var()));
        let struck = |fact: &Fact| {
            let var = fact.var();
            bits_of(self.sheet.known.word(var) & !fact.bits()).map(move |value| var.is(value))
        };
        narrowing.flat_map(struck).collect()
    }

    pub fn write(&mut self, deduction: &Deduction, out: &mut Explanation) -> Valued<()> {
        if deduction.chain.len() > MOST_LINKS {
            return self.write_in_parts(deduction, out);
        }
        let step = self.tell(deduction, out.draws_steps())?;
        out.steps.push(step);
        Ok(())
    }

    /// All parts but the last conclude what would hold if the supposition did.
    fn write_in_parts(&mut self, whole: &Deduction, out: &mut Explanation) -> Valued<()> {
        let length = whole.chain.len().div_ceil(whole.chain.len().div_ceil(MOST_LINKS));
        let before = self.sheet.clone();
        let mut figures = Vec::new();
        for end in (length..whole.chain.len()).step_by(length) {
            let chain = whole.chain[..end].to_vec();
            let so_far = Deduction { chain, parts: Vec::new(), conclusions: Vec::new(), ..whole.clone() };
            figures.push(if out.draws_steps() { self.figure_of(&so_far, &[])? } else { None });
        }
        let worded = self.tell(whole, out.draws_steps())?;
        let mut figures = figures.into_iter();
        let conditional = |statement| Statement { is_conditional: true, ..statement };
        for (links, chain) in whole.chain.chunks(length).zip(worded.chain.chunks(length)) {
            let used = known_outside(links, whole.supposed);
            let (plain, supposed): (Vec<Fact>, Vec<Fact>) =
                used.into_iter().partition(|&it| before.known.holds(it));
            let rules = without_repeats(chain.iter().flat_map(|link| link.rules.clone()));
            let mut part = Step { chain: chain.to_vec(), rules, ..worded.clone() };
            part.known = self.speaker.statements(self.eval, &gathered(plain))?;
            part.known.extend(
                self.speaker.statements(self.eval, &gathered(supposed))?.into_iter().map(conditional),
            );
            if let Some(figure) = figures.next() {
                let supposition = worded.supposed.as_ref().map_or("", |it| &it.text);
                part.finding = format!("if {supposition}, then {}", chain[chain.len() - 1].finding);
                part.conclusions =
                    chain.iter().flat_map(|link| link.conclusions.clone()).map(conditional).collect();
                part = Step { reason: String::new(), name: None, figure, ..part };
            } else {
                let is_own =
                    |fact: &&Fact| whole.supposed.is_some_and(|it| it.var().owner() == fact.var().owner());
                let own: Vec<Fact> = whole.known.iter().filter(is_own).copied().collect();
                part.known.extend(self.speaker.statements(self.eval, &own)?);
            }
            out.steps.push(part);
        }
        Ok(())
    }

    /// One step that ends as the last of some does, and has the others inside it.
    pub fn write_hint(&mut self, steps: &[Deduction], out: &mut Explanation) -> Valued<()> {
        let mut chain = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            chain.push(self.tell(step, at + 1 == steps.len())?);
        }
        let Some(last) = chain.last_mut() else { return Ok(()) };
        if steps.len() == 1 {
            out.steps.append(&mut chain);
            return Ok(());
        }
        let figure = last.figure.take();
        let hint = Step { supposed: None, alike: Vec::new(), cases: None, figure, ..last.clone() };
        out.steps.push(Step {
            technique: chain.iter().map(|step| step.technique).max().unwrap_or_default(),
            effort: chain.iter().map(|step| step.effort).fold(0.0, f64::max),
            rules: without_repeats(chain.iter().flat_map(|step| step.rules.clone())),
            known: self.speaker.statements(self.eval, &gathered(known_outside(steps, None)))?,
            chain,
            ..hint
        });
        Ok(())
    }

    /// Whether a step only repeats what is printed in its cell, or says that a clue's own cell stays empty.
    pub fn is_given(&self, step: &Deduction) -> bool {
        let is_absent = |it: &Assertion| it.value().is_some_and(|value| !is_yes(&value));
        let is_own =
            |it: &Assertion| self.easel.prints(it) || self.easel.is_printed_on(it.subject) && is_absent(it);
        self.technique(step) == Technique::Clue
            && step.settled.len() == step.conclusions.len()
            && self.speaker.assertions(&step.conclusions).iter().all(is_own)
    }

    fn is_printed(&self, step: &Deduction) -> bool {
        self.speaker.assertions(&step.conclusions).iter().all(|it| self.easel.prints(it))
    }

    /// Clues of one rule that each rule out a single thing are one step, and so are all that are given.
    pub fn are_alike_clues(&self, a: &Deduction, b: &Deduction) -> bool {
        let entry = |step: &Deduction| Some(self.passes.get(self.rules.parts[step.parts[0]].rule?)?.rule);
        let rules_out_one = |step: &Deduction| {
            self.technique(step) == Technique::Clue
                && self.rules.parts[step.parts[0]].scope.len() == 1
                && self.speaker.vocabulary.is_absence(step.conclusions[0])
        };
        match (self.is_given(a), self.is_given(b)) {
            (true, true) => self.is_printed(a) == self.is_printed(b),
            (false, false) => rules_out_one(a) && rules_out_one(b) && entry(a) == entry(b),
            _ => false,
        }
    }

    /// Writes some clues as one step.
    pub fn write_clues(&mut self, clues: &[Deduction], out: &mut Explanation) -> Valued<()> {
        let mut all = clues[0].clone();
        for clue in &clues[1..] {
            all.take_in(clue.clone());
        }
        let mut step = self.tell(&all, out.draws_steps())?;
        if self.is_printed(&all) {
            step.finding = format!("the puzzle gives {}", plural(all.settled.len(), "cell"));
            step = Step { reason: String::new(), name: None, ..step };
        } else if self.is_given(&all) && (step.name.is_some() || step.reason.starts_with("by ")) {
            // A technique's words are for what the rule does around its clue.
            let reason = inflected("[a clue stands|clues stand] there", all.settled.len() > 1);
            step = Step { reason, name: None, ..step };
        }
        out.steps.push(step);
        Ok(())
    }

    /// A step for what can be only one way whatever the rules say, unless the puzzle shows it.
    pub fn write_constants(&mut self, out: &mut Explanation) -> Valued<()> {
        let vocabulary = self.speaker.vocabulary;
        self.easel.shows_constants = true;
        for subjects in vocabulary.constants.chunk_by(|a, b| a.topic == b.topic) {
            let wording = vocabulary.wording(&subjects[0]).map(|wording| wording.item);
            let subjects = subjects.iter().filter(|subject| !self.easel.is_taken(subject));
            let found: Vec<Assertion> = subjects
                .map(|subject| Assertion { subject, relation: Relation::Is, positions: vec![0] })
                .collect();
            if found.is_empty() {
                continue;
            }
            let reason = wording.and_then(|it| it.fixed.as_deref()).unwrap_or("nothing else is possible");
            out.steps.push(Step {
                technique: Technique::Clue,
                conclusions: found
                    .iter()
                    .map(|it| self.speaker.statement(self.eval, it))
                    .collect::<Valued<_>>()?,
                finding: self.speaker.sentence(self.eval, &found)?,
                reason: inflected(reason, found.len() > 1),
                effort: PLAIN,
                figure: if out.draws_steps() { self.figure_finding(&found)? } else { None },
                ..Step::default()
            });
        }
        Ok(())
    }
}

/// What some steps use and do not find out themselves.
fn known_outside(steps: &[Deduction], supposed: Option<Fact>) -> Vec<Fact> {
    let mut outside = Vec::new();
    let mut inside = Vec::from_iter(supposed);
    for step in steps {
        for &fact in &step.known {
            match inside.iter().find(|found| found.var() == fact.var()) {
                Some(found) if fact.var().is_wide() => {
                    outside.extend((found.bound() < fact.bound()).then_some(fact))
                }
                Some(&found) => outside.push(fact.or(!found).normal()),
                None => outside.push(fact),
            }
        }
        inside = gathered(inside.into_iter().chain(step.conclusions.iter().copied()));
    }
    outside
}
