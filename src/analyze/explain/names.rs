//! What the rules are called, and where on the board they are.

use super::english;
use super::speech::Speaker;
use super::step::RulesInWords;
use super::vocabulary::GridCell;
use crate::eval::{Eval, Pass, Valued};
use crate::lang::Form;
use crate::value::Value;

#[derive(Clone)]
pub struct RuleName {
    /// As conflicts and JSON give it.
    pub written: String,
    /// With its cells as `r1c2`.
    pub spoken: String,
    /// The cell of its clue.
    pub anchor: Option<GridCell>,
}

pub fn rule_name<'p>(eval: &mut Eval<'p>, speaker: Speaker<'_, 'p>, pass: &Pass) -> Valued<RuleName> {
    let rule = eval.program.rules[pass.rule];
    let (written, _) = eval.name_and_place(pass)?;
    let written = english::agreeing(&written);
    // A rule whose loop has no list has no values for its names either.
    if pass.locals.is_empty() && !rule.item.loops.is_empty() {
        return Ok(RuleName { spoken: written.clone(), written, anchor: None });
    }
    let spoken = english::agreeing(&speaker.fill_in(eval, rule.document, &rule.item.title, &pass.locals)?);
    let mut keys = Vec::new();
    if let Some(Form::Index(_, indexes)) = rule.item.at.as_ref().map(|at| &at.form) {
        for index in indexes {
            let (key, _) =
                eval.within(rule.document, &pass.locals, |eval| eval.attempt(|eval| eval.eval(index)))?;
            keys.extend(key);
        }
    }
    let at = match &keys[..] {
        [cell] => cell.as_cell(),
        _ => Value::list(keys).as_cell(),
    };
    let anchor =
        at.or_else(|| pass.locals.iter().find_map(Value::as_cell)).filter(|_| speaker.vocabulary.has_cells);
    Ok(RuleName { written, spoken, anchor })
}

/// What the puzzle and its kinds say about themselves.
pub fn descriptions(eval: &Eval) -> Vec<String> {
    eval.program.loaded.documents.iter().filter_map(|document| document.about.clone()).collect()
}

/// A built-in kind's description has its rules. Those of any other file are listed, one line for each loop.
pub fn rules_in_words<'p>(
    eval: &mut Eval<'p>,
    speaker: Speaker<'_, 'p>,
    passes: &[Pass],
) -> Valued<RulesInWords> {
    /// So many rules of one loop are all listed.
    const FEW: usize = 5;
    let mut named = Vec::new();
    for passes in passes.chunk_by(|a, b| a.rule == b.rule) {
        if !eval.program.loaded.sources.is_users(eval.program.rules[passes[0].rule].span) {
            continue;
        }
        if passes.len() > FEW {
            let first = rule_name(eval, speaker, &passes[0])?.spoken;
            named.push(format!("{first}, and {} more like it", passes.len() - 1));
            continue;
        }
        for pass in passes {
            named.push(rule_name(eval, speaker, pass)?.spoken);
        }
    }
    named.dedup();
    Ok(RulesInWords { paragraphs: descriptions(eval), named })
}
