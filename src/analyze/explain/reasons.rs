//! Says why a step holds: by the kind's `[techniques]`, or else in words that fit any puzzle.

use super::deduction::{Deduction, without_repeats};
use super::english::{self, series};
use super::parts::PartSort;
use super::vocabulary::is_yes;
use super::writer::Writer;
use crate::diagnostic::plural;
use crate::eval::{Pass, Valued};
use crate::file::In;
use crate::file::keys::Tactic;
use crate::lang::Clause;
use crate::model::{Fact, bits_of};
use crate::value::Value;

/// More rules than this are counted and not named.
const MOST_NAMED: usize = 3;

#[derive(Clone, Default, PartialEq)]
pub struct StepReason {
    pub because: Option<String>,
    pub name: Option<String>,
}

/// What a technique's texts can speak of.
struct Particulars {
    it: String,
    is_plural: bool,
    /// The one value that it is about, or a text that lists several. `None` if its conclusions differ.
    value: Value,
    many: usize,
    unit: String,
    other: String,
    /// Whether it is about cells.
    is_on_board: bool,
}

impl Writer<'_, '_> {
    fn units(&mut self, parts: &[usize]) -> Valued<String> {
        let names = self.rule_names(parts.iter().copied())?;
        Ok(series(names.iter().map(|name| english::unit_of(&name.spoken)).collect(), "and"))
    }

    fn particulars(&mut self, step: &Deduction, parts: &[usize]) -> Valued<Particulars> {
        let lost = |fact: &Fact| Vec::from_iter(bits_of((!*fact).bits()).map(|value| fact.var().is(value)));
        let about: Vec<Fact> = match step.tactic {
            Tactic::Claim => step.conclusions.iter().flat_map(lost).collect(),
            _ if step.focus.is_empty() => step.conclusions.clone(),
            _ => step.focus.clone(),
        };
        let assertions: Vec<_> = about.iter().flat_map(|&fact| self.speaker.assertions(&[fact])).collect();
        let mut subjects: Vec<_> = assertions.iter().map(|assertion| assertion.subject).collect();
        subjects.sort_by(|a, b| (&a.cells, &a.code).cmp(&(&b.cells, &b.code)));
        subjects.dedup_by(|a, b| std::ptr::eq(*a, *b));
        let values: Option<Vec<Value>> = assertions.iter().map(|assertion| assertion.value()).collect();
        let mut values = without_repeats(values.unwrap_or_default());
        values.sort_by_key(Value::as_ratio);
        let value = match (&values[..], step.tactic) {
            ([only], _) => only.clone(),
            (_, Tactic::Subset | Tactic::HiddenSubset | Tactic::Claim) => Value::text(series(
                values.iter().map(|value| english::value_words(value, false)).collect(),
                "and",
            )),
            _ => Value::None,
        };
        let own = if step.tactic == Tactic::Fish { parts.len().div_ceil(2) } else { parts.len().min(1) };
        Ok(Particulars {
            it: self.speaker.names(self.eval, &subjects)?,
            is_plural: subjects.len() > 1,
            value,
            many: if step.tactic == Tactic::Fish { own } else { subjects.len() },
            unit: self.units(&parts[..own])?,
            other: self.units(&parts[own..])?,
            is_on_board: subjects.iter().all(|subject| subject.cell().is_some()),
        })
    }

    /// The first technique that fits a step, when `parts` are its main ones. A later file's come first.
    fn named_technique(
        &mut self,
        step: &Deduction,
        parts: &[usize],
        about: &Particulars,
    ) -> Valued<StepReason> {
        let program = self.eval.program;
        let pass_of = |part: &usize| self.passes.get(self.rules.parts[*part].rule?);
        // A last value has no rule of its own. It rests on those that struck out the others, if that is all it took.
        let passes: Vec<Option<&Pass>> = match step.tactic {
            Tactic::LastValue if step.known.iter().any(|fact| fact.var() == step.conclusions[0].var()) => {
                Vec::new()
            }
            Tactic::LastValue => step.folded.iter().map(pass_of).collect(),
            _ => parts.iter().take(1).map(pass_of).collect(),
        };
        let mut techniques = Vec::new();
        for &In { document, name, span, item } in &program.techniques {
            techniques.extend(item.iter().map(|item| In { document, name, span, item }));
        }
        techniques.sort_by_key(|technique| std::cmp::Reverse(technique.document));
        for technique in techniques.into_iter().filter(|it| it.item.tactics.contains(&step.tactic)) {
            let text = |text: &String| Value::text(&**text);
            let mut locals = vec![
                text(&about.it),
                about.value.clone(),
                about.many.into(),
                text(&about.unit),
                text(&about.other),
            ];
            if !technique.item.rules.is_empty() {
                let is_listed = |pass: &Option<&Pass>| {
                    pass.map(|pass| program.rules[pass.rule]).is_some_and(|rule| {
                        rule.document == technique.document
                            && technique.item.rules.iter().any(|it| it == rule.name)
                    })
                };
                let Some(&Some(pass)) = passes.first().filter(|_| passes.iter().all(is_listed)) else {
                    continue;
                };
                let names: Vec<_> =
                    program.rules[pass.rule].item.loops.iter().flat_map(Clause::names).collect();
                let value = |name| pass.locals.get(names.iter().rposition(|&own| own == name)?).cloned();
                locals.extend(technique.item.loop_names.iter().map(|name| value(name).unwrap_or_default()));
            }
            if let Some(when) = &technique.item.when
                && !is_yes(&self.eval.within(technique.document, &locals, |eval| eval.known(when, "`when`"))?)
            {
                continue;
            }
            let mut because = None;
            if let Some(template) = &technique.item.because {
                let text = self.speaker.fill_in(self.eval, technique.document, template, &locals)?;
                because = Some(english::agreeing(&english::inflected(&text, about.is_plural)));
            }
            let name = Some(technique.name.into()).filter(|_| !technique.name.starts_with('_'));
            return Ok(StepReason { because, name });
        }
        Ok(StepReason::default())
    }

    /// The reason for a step that concludes something. `because` is always there.
    pub(super) fn reason(&mut self, step: &Deduction) -> Valued<StepReason> {
        let about = self.particulars(step, &step.parts)?;
        let mut reason = self.named_technique(step, &step.parts, &about)?;
        // The words for one rule of a joined step would not cover the others.
        for part in step.parts.iter().skip(1).filter(|_| step.tactic == Tactic::Direct) {
            let own = self.particulars(step, &[*part])?;
            let other = self.named_technique(step, &[*part], &own)?;
            if other != reason {
                reason = StepReason {
                    because: None,
                    name: reason.name.filter(|it| other.name.as_ref() == Some(it)),
                };
            }
        }
        if reason.because.is_none() {
            reason.because = Some(self.plain_reason(step, &about)?);
        }
        Ok(reason)
    }

    /// The rules of a step in quotes, leaving out those that only stand behind its pencil marks.
    fn quoted_rules(&mut self, step: &Deduction) -> Valued<String> {
        let unseen = step.folded.iter().filter(|&&part| self.rules.parts[part].sort != PartSort::House);
        let parts: Vec<usize> =
            step.parts.iter().chain(unseen.filter(|_| self.has_unspoken(step))).copied().collect();
        let names = self.rule_names(parts.into_iter())?;
        let shown = if names.len() > MOST_NAMED { MOST_NAMED - 1 } else { names.len() };
        let mut items: Vec<String> =
            names[..shown].iter().map(|name| format!("\"{}\"", name.spoken)).collect();
        items.extend((names.len() > shown).then(|| plural(names.len() - shown, "more rule")));
        Ok(series(items, "and"))
    }

    fn plain_reason(&mut self, step: &Deduction, about: &Particulars) -> Valued<String> {
        let Particulars { it, unit, other, .. } = about;
        let value = english::value_words(&about.value, false);
        let rules = self.quoted_rules(step)?;
        let lines = step.premises.iter().filter(|&&fact| !self.speaker.vocabulary.is_absence(fact)).count();
        Ok(match step.tactic {
            Tactic::Direct | Tactic::Cases if rules.is_empty() && step.known.is_empty() => {
                "nothing else is possible".into()
            }
            Tactic::Direct | Tactic::Cases if rules.is_empty() => "by definition".into(),
            Tactic::Direct => format!("by {rules}"),
            Tactic::Junction if about.value == Value::None => format!("by {rules}"),
            Tactic::Junction if is_yes(&about.value) => "the line cannot end, and has no other way on".into(),
            Tactic::Junction if lines > 0 => "the line cannot branch".into(),
            Tactic::Junction => "it would be a dead end".into(),
            Tactic::LastValue => "no other value is left".into(),
            Tactic::LastPlace if about.is_on_board => format!("no other cell of {unit} can be {value}"),
            Tactic::LastPlace => format!("by {rules}, as nothing else there can be {value}"),
            Tactic::Locked if about.is_on_board => {
                format!("the {value} of {unit} can only be in {it}, which lie in {other} too")
            }
            Tactic::Locked => format!("by {rules}, as one of {it} must be {value}"),
            Tactic::Subset if about.is_on_board => format!("in {unit}, {it} have only {value} to share"),
            Tactic::Subset => format!("by {rules}, as {it} have only {value} to share"),
            Tactic::HiddenSubset if about.is_on_board => format!("in {unit}, {value} fit only into {it}"),
            Tactic::HiddenSubset => format!("by {rules}, as {value} fit only {it}"),
            Tactic::Fish => format!("in {unit}, {value} fits only into {other}, and so uses those up"),
            Tactic::Cases => format!("every way to keep {rules} agrees on that"),
            Tactic::Claim => {
                let main = self.rule_names(step.parts[..1].iter().copied())?;
                let main = main.first().map_or("", |name| &name.spoken);
                let place = if about.is_on_board { format!(" in {other}") } else { String::new() };
                format!("every way to keep \"{main}\" uses up {value}{place}")
            }
            Tactic::Supposition => match step.alike.first().unwrap_or(step).chain.last() {
                Some(last) => format!("otherwise {}", self.breakage(last)?),
                None => String::new(),
            },
            Tactic::Choice => "by choice, as another solution has another value here".into(),
            Tactic::Search => format!("by a search with {rules}"),
        })
    }

    /// What goes wrong at the end of a supposition.
    pub(super) fn breakage(&mut self, step: &Deduction) -> Valued<String> {
        let about = self.particulars(step, &step.parts)?;
        let rules = self.quoted_rules(step)?;
        let value = english::value_words(&about.value, false);
        let lines = step.premises.iter().filter(|&&fact| !self.speaker.vocabulary.is_absence(fact)).count();
        Ok(match step.tactic {
            Tactic::LastValue => format!("{} has no value left", about.it),
            Tactic::LastPlace if about.is_on_board => format!("{} has no place left for {value}", about.unit),
            Tactic::LastPlace => format!("nothing can be {value} in {rules}"),
            Tactic::Junction if lines > 2 => "the line branches".into(),
            Tactic::Junction => "the line comes to a dead end".into(),
            _ if rules.is_empty() => "the findings contradict each other".into(),
            _ if rules.matches('"').count() > 2 => format!("{rules} cannot be kept together"),
            _ => format!("{rules} cannot be kept"),
        })
    }
}
