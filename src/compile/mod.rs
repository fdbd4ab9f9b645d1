//! Turns a puzzle into a model: `compile` builds the circuit, `lower` makes constraints of it, and
//! `ground` makes tests on a packed state of it.

mod apart;
mod cardinality;
mod cliques;
mod cuts;
mod define;
mod globals;
pub mod ground;
mod groups;
mod head_start;
mod linear;
mod lookalikes;
mod lower;
mod paths;
mod reads;
pub mod steps;
mod tabulate;
mod translate;
mod values;

pub use lower::{Lowering, lower};
pub use reads::{Extent, GivenReads};

use crate::eval::{Eval, Pass, Stop};
use crate::limits::Halt;
use crate::model::{Fact, Var};
use crate::value::{Sort, Value, Wanted};
use head_start::HeadStart;
use std::ops::Range;

/// The rules and the objective, as facts and values of the evaluator's circuit.
#[derive(Clone, Default)]
pub struct Compiled {
    /// The passes that are not true whatever the unknowns are.
    pub passes: Vec<Pass>,
    /// What the search chooses.
    pub unknowns: Vec<Var>,
    pub objective: Option<Objective>,
    /// A slot that has no possible value.
    pub empty_slot: Option<usize>,
}

#[derive(Clone)]
pub struct Objective {
    pub value: Value,
    /// Solutions where this fails have no objective value, and are ruled out.
    pub defined: Fact,
    pub maximize: bool,
}

impl Compiled {
    pub fn demands(&self) -> Vec<Fact> {
        self.passes
            .iter()
            .map(|pass| pass.fact)
            .chain(self.objective.iter().map(|objective| objective.defined))
            .collect()
    }

    /// Gives whether all could be put in the circuit.
    fn add_unknowns(&mut self, eval: &mut Eval) -> Result<bool, Halt> {
        for slot in 0..eval.variables.slots.len() {
            if eval.variables.slots[slot].domain.len == 0 {
                self.empty_slot.get_or_insert(slot);
                continue;
            }
            let opened = eval.open_value(slot);
            if eval.note(opened)?.is_none() {
                return Ok(false);
            }
            self.unknowns.extend(eval.variables.position_sum(slot).into_iter().flat_map(|sum| sum.vars()));
        }
        Ok(true)
    }

    fn add_rules(&mut self, eval: &mut Eval, rules: Range<usize>) -> Result<(), Halt> {
        for rule in rules {
            let (before, mut passes) = (self.passes.len(), 0);
            let result = eval.each_pass(rule, &mut |eval, fact| {
                passes += 1;
                self.passes.extend((fact != Fact::TRUE).then(|| eval.pass(rule, fact)));
                true
            });
            if eval.note(result)?.is_some() && passes > 0 && self.passes.len() == before {
                eval.warn_of_truism(rule);
            }
        }
        Ok(())
    }
}

/// Builds the circuit of a `[find]` puzzle. Faults are left in the evaluator.
pub fn compile(eval: &mut Eval, with_objective: bool) -> Result<Compiled, Halt> {
    let rules = eval.program.rules.len();
    let mut compiled = Compiled::default();
    match HeadStart::seek(eval) {
        HeadStart::Taken { compiled: shared, rules: done } => {
            compiled = shared;
            compiled.add_rules(eval, done..rules)?;
        }
        _ if !compiled.add_unknowns(eval)? => return Ok(compiled),
        HeadStart::ToSave(start) => {
            let shared = start.rules();
            compiled.add_rules(eval, 0..shared)?;
            start.save(eval, &compiled);
            compiled.add_rules(eval, shared..rules)?;
        }
        HeadStart::Absent => compiled.add_rules(eval, 0..rules)?,
    }
    if let Some(entry) = eval.program.objective().filter(|_| with_objective) {
        let result = eval.within(entry.document, &[], |eval| {
            eval.trying_cases(|eval| eval.attempt(|eval| eval.eval(entry.item)))
        });
        let ordered = result.and_then(|(value, defined)| {
            let value = value.unwrap_or(Value::int(0));
            if !matches!(value.sort(), Sort::Number | Sort::Bool | Sort::List | Sort::Text) {
                return Err(Stop::from(
                    value.is_not(Wanted::Number("a number or a list")).at(entry.item.span),
                ));
            }
            Ok(Objective { value, defined, maximize: eval.program.maximizes() })
        });
        compiled.objective = eval.note(ordered)?;
    }
    eval.report_lints();
    Ok(compiled)
}
