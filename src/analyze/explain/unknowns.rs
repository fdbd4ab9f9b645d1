//! Explains a puzzle with unknowns: to its end, for one step, or as far as a rule that breaks.

use super::audit::are_sound;
use super::deduction::Deduction;
use super::drawing::{Easel, Emphasis};
use super::names::{rule_name, rules_in_words};
use super::reasoner::Reasoner;
use super::rulebook::Rulebook;
use super::score::{self, Rating};
use super::sheet::WorkSheet;
use super::speech::Speaker;
use super::step::{AnnotatedBoard, Explanation, Figure};
use super::table::TableLayout;
use super::trail::Justification;
use super::vocabulary::Vocabulary;
use super::writer::Writer;
use crate::analyze::posed::pose;
use crate::analyze::verify::{AnswerReading, Claims};
use crate::compile::compile;
use crate::eval::{Eval, Pass, Stop, Valued};
use crate::limits::Budget;
use crate::model::{DomainView, Fact, Var};
use crate::picture::{self, Overlay};
use crate::solve::find::accept;
use crate::solve::{Verdict, internal, shown_values, stop_on_errors};

pub fn explain<'p>(
    eval: &mut Eval<'p>,
    grace: &'p Budget,
    reading: &AnswerReading,
    verdict: &mut Verdict,
    out: &mut Explanation,
) -> Valued<()> {
    let compiled = compile(eval, true)?;
    stop_on_errors(eval)?;
    let mut rules: Vec<Fact> = compiled.passes.iter().map(|pass| pass.fact).collect();
    if compiled.empty_slot.is_some() {
        return pose(eval, &compiled, &[], 1, grace, verdict).map(drop);
    }
    let vocabulary = Vocabulary::new(eval, &rules, out.is_hint && !reading.entries.is_empty())?;
    let claims: Vec<Fact> = Claims::read(eval, reading)?.facts.iter().map(|claim| claim.fact).collect();
    // One thread, so that a puzzle with several solutions is always explained by the same one.
    let Some(posed) = pose(eval, &compiled, &claims, 1, grace, verdict)? else {
        // The verdict stands, even if a limit leaves it without its picture.
        let _ = explain_clash(eval, &vocabulary, &compiled.passes, verdict, out);
        return Ok(());
    };
    rules.extend(posed.best);
    let rulebook = Rulebook::new(eval, &vocabulary, &rules, &claims)?;
    let mut reasoner = Reasoner::new(eval, &vocabulary, rulebook);
    reasoner.aim_at(&compiled.unknowns, &posed.solution)?;
    reasoner.stays_close = !out.is_hint;
    reasoner.begin(&claims)?;
    let objective = verdict.objective.as_ref().map_or("", |(text, _)| text);
    let objective = format!("the objective is {objective}, the best that can be reached");
    if out.is_hint {
        return hint(&mut reasoner, &compiled.passes, objective, reading.entries.is_empty(), out);
    }
    let is_finished = match reasoner.finish() {
        Err(Stop::Halt(halt)) => {
            // The steps so far are told, as far as the time allows.
            reasoner.eval.switch_to_grace(grace);
            let _ = reasoner.all_steps().and_then(|steps| {
                write_all(&mut writer_for(&mut reasoner, &compiled.passes, objective, out)?, &steps, out)
            });
            return Err(halt.into());
        }
        result => result?,
    };
    let is_reached = |reasoner: &Reasoner, var: Var| {
        reasoner
            .solution
            .as_ref()
            .is_some_and(|solution| solution.low(var) == reasoner.trail.domains.low(var))
    };
    if !is_finished || !vocabulary.targets.iter().all(|&var| is_reached(&reasoner, var)) {
        return Err(internal("the explanation does not end at the solution"));
    }
    let steps = reasoner.all_steps()?;
    if cfg!(debug_assertions) && !are_sound(reasoner.eval, &reasoner.rules, &rules, &steps)? {
        return Err(internal("a step does not follow from the rules and the facts that it names"));
    }
    let mut writer = writer_for(&mut reasoner, &compiled.passes, objective, out)?;
    write_all(&mut writer, &steps, out)?;
    out.ending = writer.figure(&Emphasis::default())?;
    accept(eval, &posed.solution)?;
    if let Some(solved) = picture::solved(eval, usize::MAX)?.pop() {
        let board = AnnotatedBoard { picture: solved.picture, overlay: Overlay::default() };
        out.ending = Some(Figure::Board(Box::new(board)));
    }
    out.rating = Some(Rating::of(steps.iter().map(|step| step.effort)));
    out.solution = Some(shown_values(eval, |_| true)?);
    Ok(())
}

/// A writer whose sheet has what the answer gave. It has written the opening.
fn writer_for<'a, 'p>(
    reasoner: &'a mut Reasoner<'_, 'p>,
    passes: &'a [Pass],
    objective: String,
    out: &mut Explanation,
) -> Valued<Writer<'a, 'p>> {
    let Reasoner { eval, vocabulary, rules, trail, .. } = reasoner;
    let easel = Easel::new(eval, vocabulary, TableLayout::new(vocabulary, &rules.houses))?;
    let speaker = Speaker { vocabulary, size: easel.size() };
    let given = trail.findings.iter().take_while(|finding| matches!(finding.ground, Justification::Given));
    let mut sheet = WorkSheet::new(rules.root.clone());
    sheet.assume(&Vec::from_iter(given.map(|finding| finding.fact)), &rules.houses);
    out.rules = rules_in_words(eval, speaker, passes)?;
    let mut writer =
        Writer { eval, speaker, rules, passes, objective, sheet, easel, names: Default::default() };
    out.opening = writer.figure(&Emphasis::default())?;
    Ok(writer)
}

fn write_all(writer: &mut Writer, steps: &[Deduction], out: &mut Explanation) -> Valued<()> {
    // What is given rests on nothing, so it can come first.
    let mut steps = steps.to_vec();
    steps.sort_by_cached_key(|step| !writer.is_given(step));
    let groups: Vec<&[Deduction]> = steps.chunk_by(|a, b| writer.are_alike_clues(a, b)).collect();
    writer.write_constants(out)?;
    for group in groups {
        match group {
            [step] if !writer.is_given(step) => writer.write(step, out)?,
            clues => writer.write_clues(clues, out)?,
        }
    }
    Ok(())
}

/// The way to the next value that can be written into an answer.
fn hint(
    reasoner: &mut Reasoner,
    passes: &[Pass],
    objective: String,
    is_bare: bool,
    out: &mut Explanation,
) -> Valued<()> {
    let mut givens = reasoner.all_steps()?;
    let mut writer = writer_for(reasoner, passes, objective.clone(), out)?;
    givens.retain(|step| writer.is_given(step));
    // On a bare board, the first thing to see is what can be only one way.
    if is_bare {
        writer.write_constants(out)?;
        out.steps.truncate(1);
        if !out.steps.is_empty() {
            return Ok(());
        }
    }
    let mut written: Vec<Var> = givens.iter().flat_map(|step| step.settled.clone()).collect();
    let answered =
        reasoner.trail.findings.iter().filter(|it| it.settles && matches!(it.ground, Justification::Given));
    written.extend(answered.map(|finding| finding.fact.var().owner()));
    written.sort_unstable();
    let wanted = worth_a_hint(reasoner, &written);
    let mut goals: Vec<usize> = Vec::new();
    let mut seen = 0;
    while !wanted.is_empty() {
        let findings = &reasoner.trail.findings;
        goals.extend((seen..findings.len()).filter(|&at| {
            findings[at].settles && wanted.binary_search(&findings[at].fact.var().owner()).is_ok()
        }));
        seen = findings.len();
        if let Some(&first) = goals.first() {
            goals.retain(|&at| findings[at].first == findings[first].first);
            break;
        }
        if !reasoner.advance()? {
            return Err(internal("no step leads on from here"));
        }
    }
    let mut steps = reasoner.steps_to(&goals, 0)?.steps;
    let mut writer = writer_for(reasoner, passes, objective, out)?;
    writer.easel.shows_constants = true;
    for given in &givens {
        writer.sheet.take_in(given, &writer.rules.houses);
    }
    steps.retain(|step| !writer.is_given(step));
    writer.write_hint(&steps, out)
}

/// The targets that are still to be written in, in rising order. A cell that stays empty is no hint as long as
/// there is something to put on the board, and nor is what an answer has no place for.
fn worth_a_hint(reasoner: &Reasoner, written: &[Var]) -> Vec<Var> {
    let vocabulary = reasoner.vocabulary;
    let open =
        Vec::from_iter(vocabulary.targets.iter().copied().filter(|var| written.binary_search(var).is_err()));
    let is_for_answers = |var: &Var| {
        let mut wordings = vocabulary.subjects(*var).iter().filter_map(|subject| vocabulary.wording(subject));
        wordings.any(|wording| wording.item.is_for_answers)
    };
    let is_present = |var: &Var| {
        let mut value = reasoner.solution.iter().flat_map(|solution| solution.describe(*var));
        !value.any(|fact| vocabulary.is_absence(fact))
    };
    if vocabulary.targets.iter().any(is_for_answers) {
        return open.into_iter().filter(is_for_answers).collect();
    }
    let present: Vec<Var> = open.iter().copied().filter(is_present).collect();
    let is_spoken = |var: &Var| {
        reasoner.solution.iter().flat_map(|all| all.describe(*var)).all(|fact| !vocabulary.is_unspoken(fact))
    };
    if present.is_empty() { open.into_iter().filter(is_spoken).collect() } else { present }
}

/// Shows the rules of the verdict's conflict on the board, and the steps by which they break if those are simple.
fn explain_clash<'p>(
    eval: &mut Eval<'p>,
    vocabulary: &Vocabulary<'p>,
    passes: &[Pass],
    verdict: &Verdict,
    out: &mut Explanation,
) -> Valued<()> {
    let culprits = verdict.conflict.as_deref().unwrap_or_default();
    let mut clashing = Vec::new();
    for pass in passes {
        let (name, _) = eval.name_and_place(pass)?;
        if culprits.iter().any(|culprit| culprit.rule == name) {
            clashing.push(pass.clone());
        }
    }
    let rules: Vec<Fact> = clashing.iter().map(|pass| pass.fact).collect();
    let rulebook = Rulebook::new(eval, vocabulary, &rules, &[])?;
    let mut reasoner = Reasoner::new(eval, vocabulary, rulebook);
    let mut writer = writer_for(&mut reasoner, &clashing, String::new(), out)?;
    out.rules = rules_in_words(writer.eval, writer.speaker, passes)?;
    for pass in &clashing {
        out.clash.push(rule_name(writer.eval, writer.speaker, pass)?.spoken);
    }
    let broken_cells = writer.cells_of(&Vec::from_iter(0..writer.rules.parts.len()))?;
    out.ending = writer.figure(&Emphasis { broken_cells, ..Emphasis::default() })?;
    reasoner.ceiling = score::NESTED;
    reasoner.stays_close = false;
    reasoner.begin(&[])?;
    if !out.is_hint && reasoner.finish()? {
        let steps = reasoner.steps_to(&[reasoner.trail.len() - 1], 0)?.steps;
        let rules = std::mem::take(&mut out.rules);
        write_all(&mut writer_for(&mut reasoner, &clashing, String::new(), out)?, &steps, out)?;
        out.rules = rules;
    }
    Ok(())
}
