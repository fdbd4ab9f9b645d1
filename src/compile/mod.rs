//! Turns a puzzle into a model: `compile` builds the circuit, `lower` makes constraints of it, and
//! `ground` makes tests on a packed state of it.

mod apart;
mod cardinality;
mod cliques;
mod cuts;
mod define;
mod globals;
pub mod ground;
mod linear;
mod lookalikes;
mod lower;
pub mod steps;
mod tabulate;
mod translate;
mod values;

pub use lower::{Lowering, lower};

use crate::eval::{Eval, Pass, Stop};
use crate::limits::Halt;
use crate::model::{Fact, Var};
use crate::value::{Sort, Value, Wanted};

/// The rules and the objective, as facts and values of the evaluator's circuit.
#[derive(Default)]
pub struct Compiled {
    /// The passes that are not true whatever the unknowns are.
    pub passes: Vec<Pass>,
    /// What the search chooses.
    pub unknowns: Vec<Var>,
    pub objective: Option<Objective>,
    /// A slot that has no possible value.
    pub empty_slot: Option<usize>,
}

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
}

/// Builds the circuit of a `[find]` puzzle. Faults are left in the evaluator.
pub fn compile(eval: &mut Eval, with_objective: bool) -> Result<Compiled, Halt> {
    let mut compiled = Compiled::default();
    for slot in 0..eval.variables.slots.len() {
        if eval.variables.slots[slot].domain.len == 0 {
            compiled.empty_slot.get_or_insert(slot);
            continue;
        }
        let opened = eval.open_value(slot);
        if eval.note(opened)?.is_none() {
            return Ok(compiled);
        }
        compiled.unknowns.extend(eval.variables.position_sum(slot).into_iter().flat_map(|sum| sum.vars()));
    }
    for rule in 0..eval.program.rules.len() {
        let (before, mut passes) = (compiled.passes.len(), 0);
        let result = eval.each_pass(rule, &mut |eval, fact| {
            passes += 1;
            compiled.passes.extend((fact != Fact::TRUE).then(|| eval.pass(rule, fact)));
            true
        });
        if eval.note(result)?.is_some() && passes > 0 && compiled.passes.len() == before {
            eval.warn_of_truism(rule);
        }
    }
    if let Some(entry) = eval.program.objective().filter(|_| with_objective) {
        let result = eval.within(entry.document, &[], |eval| eval.attempt(|eval| eval.eval(entry.item)));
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
