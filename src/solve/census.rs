//! How many states lie at each distance from the start, and one of the farthest.

use super::Solving;
use super::plans::Quest;
use super::replay::play_all;
use crate::compile::ground::ground;
use crate::diagnostic::{Code, Fault, Span};
use crate::engine::plan::Question;
use crate::eval::Valued;

#[derive(Clone, Debug, Default)]
pub struct Census {
    /// The number of states at each distance from 0 on. After a halt, as far as they are complete.
    pub distances: Vec<u64>,
    /// The state variables in one of the farthest states; empty after a halt.
    pub farthest: Vec<StateValue>,
}

#[derive(Clone, Debug)]
pub struct StateValue {
    pub name: String,
    /// As the language writes it.
    pub text: String,
    pub json: serde_json::Value,
}

impl Census {
    pub fn states(&self) -> u64 {
        self.distances.iter().sum()
    }
}

impl Solving<'_, '_, '_> {
    /// Shows a shortest way to the farthest state as the solution.
    pub(super) fn census(&mut self) -> Valued<()> {
        let program = self.eval.program;
        if !program.is_plan {
            let fault = Fault::new(Code::PuzzleShape, Span::NONE, "--census needs a puzzle of moves");
            return Err(fault.help("this puzzle has no [state]; to count its solutions, use --count").into());
        }
        let Some(packing) = self.first_state()? else { return Ok(()) };
        let grounded = ground(self.eval, &packing, false)?;
        self.verdict.compile_time = self.eval.budget.end_preparation();
        let question =
            Question { start: packing.start.clone(), strategy: self.options.learning, ..Question::default() };
        let mut quest = Quest { takes_census: true, ..Quest::new(question, None, self.grace) };
        let result = quest.run(self.eval, &packing, grounded);
        self.verdict.stats = quest.stats;
        let mut census = Census { distances: quest.survey.layers, farthest: Vec::new() };
        self.found.census = Some(census.clone());
        result?;

        play_all(self.eval, &quest.steps.unwrap_or_default())?;
        let public = program.public_variables();
        for at in (0..program.variables.len()).filter(|at| public.is_empty() || public.contains(at)) {
            let value = self.eval.variable(at)?;
            let name = program.variables[at].name.to_string();
            census.farthest.push(StateValue { name, text: value.to_string(), json: value.to_json() });
        }
        self.found.census = Some(census);
        self.emitter.emit(self.eval, false).map(drop)
    }
}
