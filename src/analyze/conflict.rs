//! Names a small set of rules that cannot all hold, none of which can be spared.

use super::assume::cone;
use super::shrink::shrink;
use crate::compile::Compiled;
use crate::diagnostic::listing;
use crate::eval::{Eval, Pass, Valued};
use crate::limits::Budget;
use crate::model::Fact;
use crate::picture::Place;
use crate::solve::tree::SlotsByVar;
use crate::solve::{Culprit, Verdict};

/// A larger conflict would mark too much of the board to tell anything.
const MOST_MARKED_PASSES: usize = 200;

/// Rules that cannot all hold.
#[derive(Default)]
pub struct Conflict {
    pub rules: Vec<Culprit>,
    /// Whether it is proved that none of them can be spared.
    pub is_minimal: bool,
    /// Sentences for what the names of the rules do not say.
    pub notes: Vec<String>,
    /// That each pass holds.
    pub facts: Vec<Fact>,
    pub cells: Vec<Place>,
}

impl Conflict {
    /// The passes of `compiled` must be known not to hold together with `given`. Finds the ones to blame.
    /// Naming them goes on under `grace`, even if a limit has ended the search for them.
    pub fn among_rules<'p>(
        eval: &mut Eval<'p>,
        compiled: &Compiled,
        given: &[Fact],
        grace: &'p Budget,
    ) -> Valued<Self> {
        let core = shrink(eval, &compiled.demands(), given)?;
        eval.switch_to_grace(grace);
        let passes: Vec<&Pass> = core.members.iter().filter_map(|&at| compiled.passes.get(at)).collect();
        let mut conflict = Conflict { is_minimal: core.is_minimal, ..Conflict::of_passes(eval, &passes)? };
        // The one demand after the passes is that the objective has a value.
        if let Some(objective) =
            eval.program.objective().filter(|_| core.members.contains(&compiled.passes.len()))
        {
            let location = eval.program.loaded.sources.locate(objective.item.span);
            conflict.rules.push(Culprit { rule: "the objective has a value".into(), location });
        }
        Ok(conflict)
    }

    /// These passes, of which none can be spared. Those of one rule must stand together.
    pub fn of_passes(eval: &mut Eval, passes: &[&Pass]) -> Valued<Self> {
        let mut rules = Vec::new();
        for pass in passes {
            let (rule, place) = eval.name_and_place(pass)?;
            rules.push(Culprit { rule, location: eval.program.loaded.sources.locate(place) });
        }
        let by_rule = passes.chunk_by(|a, b| a.rule == b.rule);
        Ok(Conflict {
            rules,
            is_minimal: true,
            notes: by_rule.filter_map(|passes| loop_values(eval, passes)).collect(),
            facts: passes.iter().map(|pass| pass.fact).collect(),
            cells: cells_of(eval, passes),
        })
    }

    /// An unknown has no possible value.
    pub fn of_empty_domain(eval: &Eval, slot: usize) -> Self {
        let name = eval.slot_name(slot);
        let location = eval.program.loaded.sources.locate(eval.slot_span(slot));
        Conflict {
            rules: vec![Culprit { rule: format!("{name} has a possible value"), location }],
            is_minimal: true,
            notes: vec![format!("The `in` of {name} is empty.")],
            facts: Vec::new(),
            cells: Vec::from_iter(cell_of_slot(eval, slot)),
        }
    }

    /// Makes it the reason of a verdict.
    pub fn explain(self, verdict: &mut Verdict) {
        verdict.conflict = Some(self.rules);
        verdict.conflict_minimal = self.is_minimal;
        verdict.clash = self.cells;
        verdict.reasons.extend(self.notes);
    }
}

fn cell_of_slot(eval: &Eval, slot: usize) -> Option<Place> {
    Place::of_cell(eval.variables.key_of(slot)?.as_cell()?)
}

/// The cells of the passes that are about one, as a clue is. If there are none, all cells that the passes read.
fn cells_of(eval: &Eval, passes: &[&Pass]) -> Vec<Place> {
    let slots = SlotsByVar::new(eval);
    let mut clues = Vec::new();
    let mut others = Vec::new();
    for pass in passes.iter().filter(|_| passes.len() <= MOST_MARKED_PASSES) {
        let read = slots.of(cone(&eval.circuit, pass.fact));
        let read: Vec<Place> = read.into_iter().filter_map(|slot| cell_of_slot(eval, slot)).collect();
        let named: Vec<Place> =
            pass.locals.iter().filter_map(|local| Place::of_cell(local.as_cell()?)).collect();
        match read.len() {
            _ if !named.is_empty() => clues.extend(named),
            ..=2 => clues.extend(read),
            _ => others.extend(read),
        }
    }
    if clues.is_empty() { others } else { clues }
}

/// Tells apart the passes of one rule, if its name does not.
fn loop_values(eval: &Eval, passes: &[&Pass]) -> Option<String> {
    let rule = eval.program.rules[passes[0].rule];
    if passes[0].locals.is_empty()
        || rule.name.contains('{')
        || !eval.program.loaded.sources.is_users(rule.span)
    {
        return None;
    }
    let values = |pass: &&Pass| {
        let names = rule.item.loops.iter().flat_map(|clause| clause.names());
        let values: Vec<String> = names
            .zip(&pass.locals)
            .filter(|(_, value)| !value.is_open())
            .map(|(name, value)| format!("{name} = {}", value.quoted()))
            .collect();
        if let [only] = &values[..] { only.clone() } else { format!("({})", values.join(", ")) }
    };
    Some(format!("The rule \"{}\" takes part with {}.", rule.name, listing(passes.iter().map(values), "and")))
}
