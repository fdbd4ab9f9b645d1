//! Compares two files of which at least one is a puzzle of moves.
//!
//! Plans are far more than states. So the states of both files are walked in step, and if each move of one has a
//! move of the other that looks the same, all its plans are the other's. A move that has none suggests a witness.

use super::listing::FilePair;
use super::states::{PlanInput, Sights, StateEdge, StateGraph};
use super::{Author, Disagreement, KeyMatch, Witness};
use crate::eval::{Eval, Stop, Valued};
use crate::file::document::Document;
use crate::file::{Binding, PlanWord, Program, SolveKey};
use crate::limits::{Budget, Halt};
use crate::solve::replay::check_plan;
use crate::solve::{shown_names, shown_values};
use crate::value::{Exact, Ratio};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// How many plans with a move that the other file seems to lack are put to it.
const MOST_SUSPECTS: usize = 30;
const MOST_PAIRS: usize = 4_000_000;

pub fn compare(student: &mut Eval, key: &mut Eval, threads: usize) -> Valued<KeyMatch> {
    if are_one_model(student, key) {
        return Ok(KeyMatch::Same { implied: Vec::new() });
    }
    let offered = shown_names(student.program);
    let (names, missing): (Vec<String>, Vec<String>) =
        shown_names(key.program).into_iter().map(String::from).partition(|name| offered.contains(&&**name));
    if !missing.is_empty() && !follow_from(key.program, &missing, &names)? {
        return Ok(Witness::new(Disagreement::Missing(missing), Vec::new()).into());
    }
    let files = FilePair {
        student: student.program.loaded,
        key: key.program.loaded,
        names,
        threads,
        budget: key.budget,
    };
    let own = files.first(Author::Student)?;
    let keys = files.first(Author::Key)?;
    for (author, list) in [(Author::Student, &own), (Author::Key, &keys)] {
        if let Some(first) = list.solutions.first()
            && let Some(witness) = files.refutation(author, first)?
        {
            return Ok(witness.into());
        }
    }
    if own.solutions.is_empty() && keys.solutions.is_empty() {
        return Ok(KeyMatch::Same { implied: missing });
    }
    let is_proved = match walk_in_step(student, key, &files)? {
        Lockstep::Refuted(witness) => return Ok(KeyMatch::Differs(witness)),
        Lockstep::Proved => true,
        Lockstep::Unclear => false,
    };
    if own.objective != keys.objective && !own.solutions.is_empty() && !keys.solutions.is_empty() {
        let optima = Disagreement::Optimum { student: own.objective, key: keys.objective };
        return Ok(Witness::new(optima, own.solutions.into_iter().next().unwrap_or_default()).into());
    }
    let follows = |program: &Program| program.setting(SolveKey::Follow).is_some();
    let mut difference = if is_proved { None } else { files.compare_lists(true)? };
    if difference.is_none()
        && (!is_proved && own.objective.is_some() || follows(student.program) && follows(key.program))
    {
        difference = files.compare_lists(false)?;
    }
    Ok(difference.unwrap_or(KeyMatch::Same { implied: missing }))
}

/// Whether the files have the same data, and word for word the same model. Their states may be too many to walk.
fn are_one_model(student: &Eval, key: &Eval) -> bool {
    let has_only_data = |file: &Document| {
        let parts = [file.inputs.len(), file.definitions.len(), file.variables.len(), file.moves.len()];
        parts == [0; 4] && file.rules.is_empty() && file.solve.is_empty() && file.show.is_empty()
    };
    let are_alike = |(own, keys): (&Rc<Document>, &Rc<Document>)| {
        let has_same_text =
            own.file.as_ref().zip(keys.file.as_ref()).is_some_and(|(own, keys)| own.text == keys.text);
        has_same_text || has_only_data(own) && has_only_data(keys)
    };
    let own = &student.program.loaded.documents;
    let keys = &key.program.loaded.documents;
    own.len() == keys.len()
        && own.iter().zip(keys).all(are_alike)
        && student.program.links == key.program.links
        && student.givens().zip(key.givens()).is_some_and(|(own, keys)| Exact(own) == Exact(keys))
}

/// Whether the key's values called `missing` read only the number of moves, which one of `given` tells.
fn follow_from(key: &Program, missing: &[String], given: &[String]) -> Valued<bool> {
    if !key.is_plan {
        return Ok(false);
    }
    let mut tells_length = false;
    for name in given {
        let formula = PlanInput::formula(key, name)?;
        tells_length |= formula.is_bare()
            && matches!(
                formula.inputs[0],
                PlanInput::Trace(_) | PlanInput::Word(PlanWord::Plan | PlanWord::Moves)
            );
    }
    let is_settled = |input: &PlanInput| match input {
        PlanInput::Length => true,
        PlanInput::Last(part) => {
            !key.reaches(part.document, part.item, |it| matches!(it, Binding::Variable(_)))
        }
        _ => false,
    };
    for name in missing {
        let formula = PlanInput::formula(key, name)?;
        if !formula.is_known() || !formula.inputs.iter().all(is_settled) {
            return Ok(false);
        }
    }
    Ok(tells_length)
}

enum Lockstep {
    /// The files have the same plans, at the same costs where those matter.
    Proved,
    Refuted(Box<Witness>),
    Unclear,
}

fn walk_in_step(student: &mut Eval, key: &mut Eval, files: &FilePair) -> Valued<Lockstep> {
    if !student.program.is_plan || !key.program.is_plan {
        return Ok(Lockstep::Unclear);
    }
    let mut is_proved = true;
    let mut own_inputs = Vec::new();
    let mut key_inputs = Vec::new();
    for name in &files.names {
        let own = PlanInput::formula(student.program, name)?;
        let keys = PlanInput::formula(key.program, name)?;
        if own.has_shape_of(&keys) && own.inputs.iter().zip(&keys.inputs).all(|(own, keys)| own.is_like(keys))
        {
            own_inputs.extend(own.inputs);
            key_inputs.extend(keys.inputs);
        } else {
            is_proved = false;
        }
    }
    let minds_cost = |program: &Program| program.objective().or(program.setting(SolveKey::MaxCost)).is_some();
    if minds_cost(student.program) || minds_cost(key.program) {
        own_inputs.push(PlanInput::Word(PlanWord::Cost));
        key_inputs.push(PlanInput::Word(PlanWord::Cost));
    }
    let mut sights = Sights::default();
    let Some(own) = unless_faulty(StateGraph::new(student, &own_inputs, &mut sights))? else {
        return Ok(Lockstep::Unclear);
    };
    let Some(keys) = unless_faulty(StateGraph::new(key, &key_inputs, &mut sights))? else {
        return Ok(Lockstep::Unclear);
    };
    let allowed = Simulation::of(&own, &keys, files.budget)?;
    if let Some(witness) = allowed.witness(student, &own, Author::Student, files)? {
        return Ok(Lockstep::Refuted(Box::new(witness)));
    }
    let forbidden = Simulation::of(&keys, &own, files.budget)?;
    if let Some(witness) = forbidden.witness(key, &keys, Author::Key, files)? {
        return Ok(Lockstep::Refuted(Box::new(witness)));
    }
    Ok(if is_proved && allowed.holds && forbidden.holds { Lockstep::Proved } else { Lockstep::Unclear })
}

/// A fault may lie in a state or a part of `[show]` that no plan comes to.
fn unless_faulty<T>(result: Valued<Option<T>>) -> Valued<Option<T>> {
    match result {
        Err(Stop::Halt(halt)) => Err(halt.into()),
        result => Ok(result.ok().flatten()),
    }
}

/// A state of the leader, and all states that the follower can be in after moves that looked the same.
#[derive(PartialEq, Eq, Hash)]
struct StatePair {
    leader: usize,
    followers: Vec<usize>,
}

/// The move by which a pair was first reached, and the pair that it was made in.
struct PairArrival {
    from: usize,
    edge: StateEdge,
}

/// Whether one file can do all that another does.
struct Simulation {
    holds: bool,
    /// Beginnings of the leader's plans that the follower cannot keep up with.
    suspects: Vec<Vec<StateEdge>>,
}

impl Simulation {
    fn of(leader: &StateGraph, follower: &StateGraph, budget: &Budget) -> Result<Self, Halt> {
        if leader.first_sight.is_none() || leader.first_sight != follower.first_sight {
            return Ok(Simulation { holds: leader.first_sight.is_none(), suspects: Vec::new() });
        }
        let mut simulation = Simulation { holds: follower.allows_as_much_as(leader), suspects: Vec::new() };
        let mut pairs = IndexMap::<StatePair, Option<PairArrival>, FxBuildHasher>::default();
        pairs.insert(StatePair { leader: 0, followers: vec![0] }, None);
        // A plan repeats no state. That carries over if each state of the follower goes with one of the leader.
        let mut partners = vec![None; follower.edges.len()];
        let mut at = 0;
        while let Some((pair, _)) = pairs.get_index(at) {
            budget.poll()?;
            let state = pair.leader;
            let followers = pair.followers.clone();
            for &other in &followers {
                simulation.holds &= *partners[other].get_or_insert(state) == state;
            }
            if leader.goals[state].is_some()
                && !followers.iter().any(|&it| follower.goals[it] == leader.goals[state])
            {
                simulation.suspects.push(way_to(&pairs, at));
            }
            for &edge in &leader.edges[state] {
                let answers = followers.iter().flat_map(|&other| &follower.edges[other]);
                let mut next: Vec<usize> =
                    answers.filter(|it| it.sight == edge.sight).map(|it| it.to).collect();
                next.sort_unstable();
                next.dedup();
                if next.is_empty() {
                    simulation.holds = false;
                    // Most moves back towards the start are in no plan.
                    let begun = [way_to(&pairs, at), vec![edge]].concat();
                    let is_simple = edge.to != 0 && begun.iter().filter(|it| it.to == edge.to).count() == 1;
                    simulation.suspects.extend(is_simple.then_some(begun));
                } else {
                    pairs
                        .entry(StatePair { leader: edge.to, followers: next })
                        .or_insert(Some(PairArrival { from: at, edge }));
                }
            }
            if simulation.suspects.len() >= MOST_SUSPECTS || pairs.len() > MOST_PAIRS {
                simulation.holds = false;
                break;
            }
            at += 1;
        }
        simulation.holds &= simulation.suspects.is_empty();
        Ok(simulation)
    }

    /// The first suspect that can be made a plan of the leader, and that the other file rejects.
    fn witness(
        &self,
        eval: &mut Eval,
        leader: &StateGraph,
        author: Author,
        files: &FilePair,
    ) -> Valued<Option<Witness>> {
        for plan in self.suspects.iter().filter_map(|begun| leader.completed(begun.clone())) {
            let steps = leader.steps(eval, &plan)?;
            let cost = check_plan(eval, &steps, false)?;
            let is_within_limits =
                leader.max_moves.is_none_or(|most| Ratio::whole(steps.len() as i128) <= most)
                    && leader.max_cost.is_none_or(|most| cost <= most);
            if is_within_limits
                && let Some(witness) =
                    files.refutation(author, &files.compared(&shown_values(eval, |_| true)?))?
            {
                return Ok(Some(witness));
            }
        }
        Ok(None)
    }
}

fn way_to(pairs: &IndexMap<StatePair, Option<PairArrival>, FxBuildHasher>, mut at: usize) -> Vec<StateEdge> {
    let mut way = Vec::new();
    while let Some(arrival) = &pairs[at] {
        way.push(arrival.edge);
        at = arrival.from;
    }
    way.reverse();
    way
}
