//! Compares two puzzles with unknowns.

use super::channel::{ChannelGuesser, position_in};
use super::cover::{Embedding, SlotPin, as_guest, embed, pins_by_name, pins_by_value, same_inputs, ties};
use super::implied::{conjuncts, unproved};
use super::party::{ComparedSource, Party, values_in};
use super::{Author, Disagreement, KeyMatch, NamedValues, Witness};
use crate::analyze::assume::{ProofEffort, assume, learning_solver, solutions};
use crate::analyze::posed::differs;
use crate::compile::Lowering;
use crate::engine::SearchStatus;
use crate::eval::{Eval, Valued};
use crate::limits::Budget;
use crate::model::{Domains, Fact, Var};
use crate::random::Random;
use crate::solve::find::{each_solution, model};
use crate::solve::shown_names;
use crate::solve::tree::board_of;
use rustc_hash::FxHashSet;

/// How many solutions are put to the other file before the rest are listed, while each may still teach something.
const MOST_ROUNDS: usize = 20_000;
/// Likewise if each only rules out its own shown values.
const MOST_BLOCKED: usize = 300;
/// The other file is embedded once more for each way to fill in its free slots that is met, if there are at
/// most so many ways; and else only a few times.
const MOST_FILLINGS: u128 = 10_000;
const FEW_EMBEDDINGS: usize = 30;
/// A wrong guess at the free slots is mostly shown up within this.
const QUICK_SEARCH: ProofEffort = ProofEffort::Search(1_000_000);

pub fn compare<'s, 'k>(
    student: &mut Eval<'s>,
    student_grace: &'s Budget,
    key: &mut Eval<'k>,
    key_grace: &'k Budget,
    threads: usize,
) -> Valued<KeyMatch> {
    let student = &mut Party::new(student, student_grace, threads)?;
    let key = &mut Party::new(key, key_grace, threads)?;
    let is_offered = |name: &String| ComparedSource::named(student.eval.program, name).is_some();
    let (mut names, missing): (Vec<String>, Vec<String>) =
        shown_names(key.eval.program).into_iter().map(String::from).partition(is_offered);
    if !missing.is_empty() && !follow_from(key, &missing, &names)? {
        // The key's own unknowns say all that it shows, so they will do in place of that.
        let program = key.eval.program;
        let unknowns =
            program.public_variables().into_iter().map(|at| program.variables[at].name.to_string());
        let further: Vec<String> =
            unknowns.filter(|name| is_offered(name) && !names.contains(name)).collect();
        names.extend(further);
        if !follow_from(key, &missing, &names)? {
            return Ok(Witness::new(Disagreement::Missing(missing), Vec::new()).into());
        }
    }
    student.compare_on(&names)?;
    key.compare_on(&names)?;
    if let Some(witness) = stray_witness(student, key, Author::Student)? {
        return Ok(witness.into());
    }
    if let Some(witness) = stray_witness(key, student, Author::Key)? {
        return Ok(witness.into());
    }
    Ok(compare_optima(student, key)?.map_or(KeyMatch::Same { implied: missing }, KeyMatch::from))
}

/// Whether the key's values called `given` fix those called `missing`, whatever its rules say.
fn follow_from(key: &mut Party, missing: &[String], given: &[String]) -> Valued<bool> {
    if given.is_empty() || key.is_void() {
        return Ok(false);
    }
    key.compare_on(&[given, missing].concat())?;
    let (given, missing) = key.compared.split_at(given.len());
    if !missing.iter().all(|value| value.formula.is_known()) {
        return Ok(false);
    }
    let mut unknowns = key.compiled.unknowns.clone();
    let mut agreement = Vec::new();
    let mut demands = as_guest(&mut key.eval.circuit, key.eval.program, key.eval.budget, |twin| {
        let mut demands = Vec::new();
        for value in given.iter().filter(|value| value.formula.is_bare()) {
            demands.extend(same_inputs(twin, value.source, &value.formula.inputs)?);
        }
        for value in missing {
            agreement.extend(same_inputs(twin, value.source, &value.formula.inputs)?);
        }
        let positions = (0..twin.variables.slots.len()).filter_map(|slot| twin.variables.position_sum(slot));
        unknowns.extend(positions.flat_map(|position| position.vars()));
        Ok(demands)
    })?;
    let doubtful = unproved(key.eval, &unknowns, &demands, &agreement)?;
    demands.push(!key.eval.circuit.all(doubtful));
    Ok(solutions(key.eval, &mut key.engine, &unknowns, &demands, 1)?.is_empty())
}

/// The files are known to have the same solutions, leaving their objectives aside.
fn compare_optima(student: &mut Party, key: &mut Party) -> Valued<Option<Witness>> {
    let own_best = student.optimize()?;
    if key.optimize()?.is_none() && own_best.is_none() {
        return Ok(None);
    }
    if student.optimum != key.optimum {
        let values = own_best.map(|best| student.values_in(&best.solution)).transpose()?;
        let optima = Disagreement::Optimum { student: student.optimum.clone(), key: key.optimum.clone() };
        return Ok(Some(Witness::new(optima, values.unwrap_or_default())));
    }
    if let Some(stray) = find_stray(student, key)? {
        return Ok(Some(Witness::new(Disagreement::OnlyBestIn(Author::Student), stray.values)));
    }
    Ok(find_stray(key, student)?
        .map(|stray| Witness::new(Disagreement::OnlyBestIn(Author::Key), stray.values)))
}

/// A solution of the host, whose file is by `author`, with the guest's reason not to have it.
fn stray_witness(host: &mut Party, guest: &mut Party, author: Author) -> Valued<Option<Witness>> {
    let Some(Stray { solution, values }) = find_stray(host, guest)? else { return Ok(None) };
    host.eval.switch_to_grace(host.grace);
    let (conflict, lawless) = guest.objection_to(&values)?;
    guest.eval.switch_to_grace(guest.grace);
    let is_better_drawn_by_host = guest.eval.program.draw.is_empty() && !host.eval.program.draw.is_empty();
    let picture = match lawless.filter(|_| !is_better_drawn_by_host) {
        Some(lawless) => board_of(guest.eval, &lawless, &conflict.facts)?,
        None => board_of(host.eval, &solution, &[])?,
    };
    let witness = Witness::new(Disagreement::OnlyIn(author), values);
    Ok(Some(Witness { rules: conflict.rules, notes: conflict.notes, picture, ..witness }))
}

/// A solution of one file whose compared values no solution of the other has.
struct Stray {
    solution: Domains,
    values: NamedValues,
}

/// The host's solutions that are not yet known to be the guest's too.
struct Remainder {
    unknowns: Vec<Var>,
    /// The host's rules, and the definitions of all embeddings.
    premises: Vec<Fact>,
    /// That it is none of the solutions which are settled.
    exclusions: Vec<Fact>,
    /// Conditions that are proved from the premises.
    proved: FxHashSet<Fact>,
}

impl Remainder {
    /// Takes away the solutions in which an embedding fits. Gives its conditions that may fail.
    fn exclude(&mut self, eval: &mut Eval, embedding: &Embedding) -> Valued<Vec<Fact>> {
        self.unknowns.extend(&embedding.vars);
        self.premises.extend(&embedding.definitions);
        let mut conditions = conjuncts(&eval.circuit, &embedding.conditions);
        conditions.retain(|condition| !self.proved.contains(condition));
        let doubtful = unproved(eval, &self.unknowns, &self.premises, &conditions)?;
        self.proved.extend(conditions);
        for condition in &doubtful {
            self.proved.remove(condition);
        }
        self.exclusions.push(!eval.circuit.all(doubtful.iter().copied()));
        Ok(doubtful)
    }

    fn is_empty(&self) -> bool {
        self.exclusions.contains(&Fact::FALSE)
    }

    /// One in which `guessed` holds. That gives values to the free slots of an embedding, whose conditions
    /// that may fail are `doubtful`.
    fn solution(&self, host: &mut Party, guessed: &[Fact], doubtful: &[Fact]) -> Valued<Option<Domains>> {
        if self.is_empty() {
            return Ok(None);
        }
        let premises = [&self.premises[..], guessed].concat();
        let mut demands = [&premises[..], &self.exclusions].concat();
        if !guessed.is_empty() {
            let lowering = Lowering { unknowns: &self.unknowns, demands: &demands, ..Lowering::default() };
            let mut solver = learning_solver(host.eval, &lowering)?;
            // Examples that are much alike would leave most guesses as they are.
            let mut random = Random::new(self.exclusions.len() as u64);
            let small = host.compiled.unknowns.iter().filter(|var| var.size() > 2);
            solver.prefer(&Vec::from_iter(small.map(|&var| (var, random.below(var.size() as usize) as i64))));
            match assume(&mut solver, &[], QUICK_SEARCH, host.eval.budget)? {
                SearchStatus::Solution => return Ok(Some(solver.domains().clone())),
                SearchStatus::Exhausted => return Ok(None),
                SearchStatus::Paused => {}
            }
            let doubtful = unproved(host.eval, &self.unknowns, &premises, doubtful)?;
            demands.push(!host.eval.circuit.all(doubtful));
        }
        Ok(solutions(host.eval, &mut host.engine, &self.unknowns, &demands, 1)?.pop())
    }
}

/// Each round asks for a solution of the host that no embedding covers, and puts it to the guest. If the guest has
/// it after all, the two solutions together teach a better embedding.
fn find_stray(host: &mut Party, guest: &mut Party) -> Valued<Option<Stray>> {
    if host.is_void() {
        return Ok(None);
    }
    let mut remainder = Remainder {
        unknowns: host.compiled.unknowns.clone(),
        premises: host.demands.clone(),
        exclusions: Vec::new(),
        proved: FxHashSet::default(),
    };
    let mut pins = Vec::new();
    let mut general = None;
    let ties = ties(host, guest)?;
    if let Some(ties) = &ties {
        pins = pins_by_value(host, guest, ties)?;
        let namesakes = pins_by_name(host, guest, &pins)?;
        if !namesakes.is_empty()
            && let Some(embedding) = embed(host, guest, ties, &[&pins[..], &namesakes].concat())?
        {
            remainder.exclude(host.eval, &embedding)?;
        }
        if !remainder.is_empty() {
            general = embed(host, guest, ties, &pins)?;
        }
    }
    let doubtful = general
        .as_ref()
        .map(|general| remainder.exclude(host.eval, general))
        .transpose()?
        .unwrap_or_default();
    let free = general.map(|general| general.free).unwrap_or_default();
    let sizes = free.iter().map(|free| guest.eval.variables.slots[free.slot].domain.len);
    let has_few_fillings = sizes.fold(1, u128::saturating_mul) <= MOST_FILLINGS;
    let mut guesser = Some(ChannelGuesser::default()).filter(|_| !free.is_empty());
    let mut guessed = Vec::new();
    let mut unguided_rounds = 0;
    for _ in 0..MOST_ROUNDS {
        host.eval.renew_steps();
        let Some(solution) = remainder.solution(host, &guessed, &doubtful)? else { return Ok(None) };
        let values = host.values_in(&solution)?;
        let Some(twin) = guest.solution_with(&values)? else { return Ok(Some(Stray { solution, values })) };
        remainder.exclusions.push(other_than(host, &solution, &values)?);
        if let Some(learning) = &mut guesser {
            learning.add(host.eval, &solution, guest.eval, &twin);
            if let Some(links) = learning.guess(host.eval, &free) {
                guessed = links;
                continue;
            }
            guesser = None;
        }
        unguided_rounds += 1;
        if let Some(ties) = &ties
            && !free.is_empty()
            && (has_few_fillings || unguided_rounds <= FEW_EMBEDDINGS)
        {
            let filling = free.iter().map(|free| {
                let domain = &guest.eval.variables.slots[free.slot].domain;
                let value = domain.item(position_in(guest.eval, free.slot, &twin));
                SlotPin { slot: free.slot, value, fits: Fact::TRUE }
            });
            let filled: Vec<SlotPin> = pins.iter().cloned().chain(filling).collect();
            if let Some(embedding) = embed(host, guest, ties, &filled)? {
                remainder.exclude(host.eval, &embedding)?;
                continue;
            }
        }
        if unguided_rounds > MOST_BLOCKED {
            break;
        }
    }
    list_for_stray(host, guest)
}

/// The fact that a solution of the host shows other values than this one, or at least is another.
fn other_than(host: &mut Party, solution: &Domains, values: &NamedValues) -> Valued<Fact> {
    if !host.compared.iter().all(|value| value.formula.is_bare()) {
        return Ok(differs(host.eval, &host.compiled.unknowns, solution));
    }
    let same = host.pinning(values)?.facts;
    Ok(!host.eval.circuit.all(same))
}

fn list_for_stray(host: &mut Party, guest: &mut Party) -> Valued<Option<Stray>> {
    let lowering =
        Lowering { unknowns: &host.compiled.unknowns, demands: &host.demands, ..Lowering::default() };
    let whole = model(host.eval, &lowering)?;
    let mut seen = FxHashSet::default();
    let mut stray = None;
    each_solution(&mut host.engine, whole, None, |solution| {
        let values = values_in(host.eval, &host.compared, solution)?;
        if seen.insert(values.clone()) && guest.solution_with(&values)?.is_none() {
            stray = Some(Stray { solution: solution.clone(), values });
        }
        Ok(stray.is_none())
    })?;
    Ok(stray)
}
