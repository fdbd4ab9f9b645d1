//! The states of a puzzle of moves as a graph, with what its shown values can see of each move.

use super::formula::Formula;
use crate::eval::{Eval, MoveCall, Valued};
use crate::file::{Binding, In, PlanWord, Program, SolveKey};
use crate::lang::{Builtin, Expr, Form};
use crate::model::state::Packing;
use crate::solve::interpret::{Interpreter, PossibleMove, packing};
use crate::solve::plans::limit;
use crate::solve::replay::call_value;
use crate::value::{Exact, Ratio, Value};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::VecDeque;

const MOST_STATES: usize = 2_000_000;

/// What a shown value reads of a plan.
#[derive(Clone, Copy)]
pub enum PlanInput<'p> {
    Word(PlanWord),
    /// The number of moves.
    Length,
    /// An expression in every state.
    Trace(In<'p, Expr>),
    /// An expression in the last state.
    Last(In<'p, Expr>),
}

impl<'p> PlanInput<'p> {
    /// The file must show a value of this name.
    pub fn formula(program: &Program<'p>, name: &str) -> Valued<Formula<Self>> {
        let Some(&entry) = program.show.iter().find(|entry| entry.name == name) else {
            return Ok(Formula::bare(PlanInput::Word(PlanWord::Plan)));
        };
        Formula::of(program, entry, |document, item| {
            Ok(PlanInput::of(program, In { document, item, ..entry }))
        })
    }

    fn of(program: &Program<'p>, part: In<'p, Expr>) -> Option<Self> {
        let binding = |expr: &Expr| match expr.form {
            Form::Global(name) | Form::Call { callee: name, .. } => {
                Some(program.links[part.document][name as usize])
            }
            _ => None,
        };
        let reads_plan = |expr: &Expr| program.reaches(part.document, expr, crate::picture::speaks_of_plan);
        let is_sequence =
            |expr: &Expr| matches!(binding(expr), Some(Binding::Plan(PlanWord::Plan | PlanWord::Moves)));
        let arguments = if let Form::Call { arguments, .. } = &part.item.form { &arguments[..] } else { &[] };
        match (binding(part.item), arguments) {
            (Some(Binding::Plan(word)), _) => Some(PlanInput::Word(word)),
            (Some(Binding::Builtin(Builtin::Len)), [list]) if is_sequence(list) => Some(PlanInput::Length),
            (Some(Binding::Builtin(Builtin::Trace)), [item]) if !reads_plan(item) => {
                Some(PlanInput::Trace(In { item, ..part }))
            }
            _ => (!reads_plan(part.item)).then_some(PlanInput::Last(part)),
        }
    }

    pub fn is_like(&self, other: &PlanInput) -> bool {
        match (self, other) {
            (PlanInput::Word(own), PlanInput::Word(other)) => own == other,
            (PlanInput::Length, PlanInput::Length)
            | (PlanInput::Trace(_), PlanInput::Trace(_))
            | (PlanInput::Last(_), PlanInput::Last(_)) => true,
            _ => false,
        }
    }
}

/// Numbers what can be seen of a move or a goal, alike for both files.
#[derive(Default)]
pub struct Sights(IndexSet<Exact<Vec<Value>>, FxBuildHasher>);

impl Sights {
    fn number(&mut self, values: Vec<Value>) -> usize {
        let Sights(seen) = self;
        let (number, _) = seen.insert_full(Exact(values));
        number
    }
}

#[derive(Clone, Copy)]
pub struct StateEdge {
    pub to: usize,
    pub offer: u32,
    pub sight: usize,
}

/// The states that can be reached, from 0 for the start. A state that breaks a rule is not among them.
pub struct StateGraph {
    pub packing: Packing,
    states: IndexSet<Vec<u64>, FxBuildHasher>,
    /// For each state, the moves after which the goal can still be reached. A goal has none.
    pub edges: Vec<Vec<StateEdge>>,
    /// For each state that is a goal, the sight of it.
    pub goals: Vec<Option<usize>>,
    /// `None` if no plan begins at all.
    pub first_sight: Option<usize>,
    pub max_moves: Option<Ratio>,
    pub max_cost: Option<Ratio>,
}

/// The traced values of the state that is loaded, or with `is_last` those of the end of a plan.
fn values_now<'p>(eval: &mut Eval<'p>, inputs: &[PlanInput<'p>], is_last: bool) -> Valued<Vec<Value>> {
    let mut values = Vec::new();
    for input in inputs {
        match *input {
            PlanInput::Trace(entry) if !is_last => values.push(eval.known_entry(entry)?),
            PlanInput::Last(entry) if is_last => values.push(eval.known_entry(entry)?),
            _ => {}
        }
    }
    for value in &values {
        value.check_weight()?;
    }
    Ok(values)
}

/// `None` if the move breaks a rule.
fn sight_of<'p>(
    space: &mut Interpreter<'_, 'p>,
    inputs: &[PlanInput<'p>],
    before: &[u64],
    made: &PossibleMove,
) -> Valued<Option<Vec<Value>>> {
    space.load(&made.state);
    if space.eval.broken_rule()?.is_some() {
        return Ok(None);
    }
    let mut values = values_now(space.eval, inputs, false)?;
    for input in inputs {
        match input {
            PlanInput::Word(PlanWord::Plan) => values.push(space.say_at(before, &made.step)?),
            PlanInput::Word(PlanWord::Moves) => values.push(call_value(space.eval, &made.step)),
            PlanInput::Word(PlanWord::Cost) => values.push(made.cost.into()),
            _ => {}
        }
    }
    Ok(Some(values))
}

impl StateGraph {
    /// `None` if there are too many states.
    pub fn new<'p>(
        eval: &mut Eval<'p>,
        inputs: &[PlanInput<'p>],
        sights: &mut Sights,
    ) -> Valued<Option<Self>> {
        let packing = packing(eval)?;
        let mut graph = StateGraph {
            states: IndexSet::from_iter([packing.start.clone()]),
            packing: packing.clone(),
            edges: Vec::new(),
            goals: Vec::new(),
            first_sight: None,
            max_moves: limit(eval, SolveKey::MaxMoves)?,
            max_cost: limit(eval, SolveKey::MaxCost)?,
        };
        let mut space = Interpreter::new(eval, &packing);
        space.load(&packing.start);
        if space.eval.broken_rule()?.is_some() {
            return Ok(Some(graph));
        }
        let first_sight = sights.number(values_now(space.eval, inputs, false)?);
        let mut depths = vec![0];
        while let Some(state) = graph.states.get_index(graph.edges.len()).cloned() {
            space.eval.budget.poll()?;
            let depth = depths[graph.edges.len()] + 1;
            space.load(&state);
            let goal = space.has_reached_goal()?.then(|| values_now(space.eval, inputs, true)).transpose()?;
            let goes_on = goal.is_none() && graph.max_moves.is_none_or(|most| Ratio::whole(depth) <= most);
            let mut edges = Vec::new();
            for made in if goes_on { space.possible_moves(&state)? } else { Vec::new() } {
                if made.state != state
                    && let Some(sight) = sight_of(&mut space, inputs, &state, &made)?
                {
                    let (to, _) = graph.states.insert_full(made.state);
                    edges.push(StateEdge { to, offer: made.offer, sight: sights.number(sight) });
                }
            }
            depths.resize(graph.states.len(), depth);
            graph.edges.push(edges);
            graph.goals.push(goal.map(|values| sights.number(values)));
            if graph.states.len() > MOST_STATES {
                return Ok(None);
            }
        }
        graph.first_sight = graph.drop_hopeless().then_some(first_sight);
        Ok(Some(graph))
    }

    /// Drops the moves after which no goal can be reached. Gives whether one can from the start.
    fn drop_hopeless(&mut self) -> bool {
        let mut sources = vec![Vec::new(); self.edges.len()];
        for (from, edges) in self.edges.iter().enumerate() {
            for edge in edges {
                sources[edge.to].push(from);
            }
        }
        let mut has_hope = vec![false; self.edges.len()];
        let mut pending: Vec<usize> =
            (0..self.goals.len()).filter(|&state| self.goals[state].is_some()).collect();
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut has_hope[state], true) {
                pending.extend(&sources[state]);
            }
        }
        for edges in &mut self.edges {
            edges.retain(|edge| has_hope[edge.to]);
        }
        has_hope[0]
    }

    /// A plan that begins with some moves from the start, and then takes a shortest way that repeats no state.
    pub fn completed(&self, mut begun: Vec<StateEdge>) -> Option<Vec<StateEdge>> {
        let mut seen = FxHashSet::from_iter([0]);
        if !begun.iter().all(|edge| seen.insert(edge.to)) {
            return None;
        }
        // Each move that has been followed up, with the position of the one before it.
        let mut trail: Vec<(StateEdge, Option<usize>)> = Vec::new();
        let mut queue = VecDeque::from([(begun.last().map_or(0, |edge| edge.to), None)]);
        while let Some((state, mut arrival)) = queue.pop_front() {
            if self.goals[state].is_some() {
                let length = begun.len();
                while let Some((edge, before)) = arrival.map(|at: usize| trail[at]) {
                    begun.push(edge);
                    arrival = before;
                }
                begun[length..].reverse();
                return Some(begun);
            }
            for &edge in self.edges[state].iter().filter(|edge| seen.insert(edge.to)) {
                queue.push_back((edge.to, Some(trail.len())));
                trail.push((edge, arrival));
            }
        }
        None
    }

    pub fn steps(&self, eval: &mut Eval, plan: &[StateEdge]) -> Valued<Vec<MoveCall>> {
        let offers: Vec<u32> = plan.iter().map(|edge| edge.offer).collect();
        Interpreter::new(eval, &self.packing).steps(&self.packing.start, &offers)
    }

    /// Whether every plan that keeps the limits of `other` keeps those of this, given the same moves and costs.
    pub fn allows_as_much_as(&self, other: &StateGraph) -> bool {
        let is_as_loose = |own: Option<Ratio>, other: Option<Ratio>| {
            own.is_none_or(|own| other.is_some_and(|it| it <= own))
        };
        is_as_loose(self.max_moves, other.max_moves) && is_as_loose(self.max_cost, other.max_cost)
    }
}
