//! Puts one puzzle, the guest, into the circuit of the other, the host, with its unknowns given by the host's.
//!
//! The claim to be proved is that for each solution of the host *some* values of the guest's unknowns fit. So any
//! way to choose those is sound, as long as it chooses something for every solution of the host. A poor choice only
//! covers few solutions. Where a slot of the guest simply stands for a value of the host, equal rules become the
//! very same gates, and need no proof at all.

use super::implied::conjuncts;
use super::party::{ComparedSource, OpenInput, Party};
use super::spelling::Spelling;
use crate::circuit::{Circuit, Gate};
use crate::compile::compile;
use crate::eval::{Eval, Stop, Valued};
use crate::file::Program;
use crate::limits::Budget;
use crate::model::{DomainView, Fact, IDENTITY, Sum, Var};
use crate::solve::tree::SlotsByVar;
use crate::solve::{prepare, stop_on_errors};
use crate::value::{Array, Items, Open, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// A slot is not pinned if its domain is a longer list than this.
const LONGEST_LIST: u128 = 4_096;

/// A slot of the guest that stands for a value in the host's circuit.
#[derive(Clone)]
pub struct SlotPin {
    pub slot: usize,
    pub value: Value,
    /// That the value is in the slot's domain.
    pub fits: Fact,
}

/// A slot of the guest whose value neither a pin nor an equation gives.
pub struct FreeSlot {
    pub slot: usize,
    pub position: Sum,
}

/// The guest in the host's circuit.
pub struct Embedding {
    /// That the guest's rules hold, and it shows what the host does.
    pub conditions: Vec<Fact>,
    /// Equations that give slots their values. They can be met whatever the host and the free slots are.
    pub definitions: Vec<Fact>,
    pub free: Vec<FreeSlot>,
    /// The variables of all slots that are not pinned.
    pub vars: Vec<Var>,
}

fn has_boolean(value: &Value) -> bool {
    match (value.as_open(), value.as_array()) {
        (Some(Open::Cases(cases)), _) => cases.iter().any(|(_, case)| has_boolean(case)),
        (_, Some(array)) => {
            matches!(array.items, Items::Stored(_) | Items::Joined(..))
                && array.iter().any(|it| has_boolean(&it))
        }
        _ => value.as_fact().is_some(),
    }
}

/// Whether no expression can tell two values apart where they are equal. It could tell `true` from 1, and two
/// orders of a table.
fn are_interchangeable(a: &Value, b: &Value) -> bool {
    match (a.as_array(), b.as_array()) {
        _ if !a.is_open() && !b.is_open() => a.is_same(b),
        (Some(a), Some(b)) => {
            Value::from(a.key_list()).is_same(&b.key_list().into())
                && a.iter().zip(b.iter()).all(|(a, b)| are_interchangeable(&a, &b))
        }
        _ => a.sort() == b.sort() && has_boolean(a) == has_boolean(b),
    }
}

/// How the circuit can say that a compared value of the guest is that of the host.
pub enum ValueTie {
    /// The two have one formula, and its inputs are equal.
    Inputs,
    /// The guest's spells what the host's does.
    Spells(Spelling),
}

/// One for each compared value. `None` if one of them cannot be tied.
pub fn ties(host: &mut Party, guest: &mut Party) -> Valued<Option<Vec<ValueTie>>> {
    if guest.is_void() {
        return Ok(None);
    }
    let are_alike = |(a, b): (&OpenInput, &OpenInput)| are_interchangeable(&a.value, &b.value);
    let mut ties = Vec::new();
    for (a, b) in host.compared.iter().zip(&guest.compared) {
        if a.formula.has_shape_of(&b.formula)
            && (a.formula.is_bare() || a.formula.inputs.iter().zip(&b.formula.inputs).all(are_alike))
        {
            ties.push(ValueTie::Inputs);
            continue;
        }
        match a.source.spelling(host.eval)?.zip(b.source.spelling(guest.eval)?) {
            Some((a, b)) if a.is_text == b.is_text => ties.push(ValueTie::Spells(a)),
            _ => return Ok(None),
        }
    }
    Ok(Some(ties))
}

/// `None` if the guest's rules could take the value for something else than an item of the slot's domain.
fn pin(host: &mut Eval, guest: &mut Eval, slot: usize, value: &Value) -> Valued<Option<SlotPin>> {
    let own = guest.open_value(slot)?;
    if own.as_fact().is_some() {
        let value = Value::truth(host.equal(value, &Value::bool(true))?);
        return Ok(Some(SlotPin { slot, value, fits: Fact::TRUE }));
    }
    // A long sum has a far wider range than the slot, which would blunt the guest's rules. An equation ties it.
    let is_long_sum = matches!(value.as_open(), Some(Open::Number(sum, _)) if sum.terms.len() > 1);
    if is_long_sum || has_boolean(&own) || has_boolean(value) || own.sort() != value.sort() {
        return Ok(None);
    }
    let fits = is_among(host, value, &guest.variables.slots[slot].domain)?;
    Ok(fits.map(|fits| SlotPin { slot, value: value.clone(), fits }))
}

fn is_among(host: &mut Eval, value: &Value, domain: &Array) -> Valued<Option<Fact>> {
    let is_whole = value.as_whole().is_some() || matches!(value.as_open(), Some(Open::Number(_, 1)));
    if is_whole && matches!(domain.items, Items::Range { .. }) {
        let below = host.less(value, &domain.item(0))?;
        let above = host.less(&domain.item(domain.len - 1), value)?;
        return Ok(Some(host.circuit.and(!below, !above)));
    }
    if domain.len > LONGEST_LIST {
        return Ok(None);
    }
    let cases = domain.iter().map(|item| host.equal(value, &item)).collect::<Valued<Vec<Fact>>>()?;
    Ok(Some(host.circuit.any(cases)))
}

fn are_one_value(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Open(a), Value::Open(b)) => Rc::ptr_eq(a, b),
        (Value::Array(a, _), Value::Array(b, _)) => Rc::ptr_eq(a, b),
        _ => false,
    }
}

/// Pins each slot that the guest shows as it is to what the host shows in that place.
pub fn pins_by_value(host: &mut Party, guest: &mut Party, ties: &[ValueTie]) -> Valued<Vec<SlotPin>> {
    let slots = SlotsByVar::new(guest.eval);
    let mut pending = Vec::new();
    let pairs = guest.compared.iter().zip(&host.compared).zip(ties);
    for ((own, other), _) in pairs.filter(|(_, tie)| matches!(tie, ValueTie::Inputs)) {
        let inputs = own.formula.inputs.iter().zip(&other.formula.inputs);
        pending.extend(inputs.map(|(own, other)| (own.value.clone(), other.value.clone())));
    }
    let mut pins = Vec::new();
    let mut pinned = FxHashSet::default();
    while let Some((own, other)) = pending.pop() {
        let slot = slots.of(own.first_var()).pop();
        if let Some(slot) = slot
            && are_one_value(&guest.eval.open_value(slot)?, &own)
        {
            if pinned.insert(slot) {
                pins.extend(pin(host.eval, guest.eval, slot, &other)?);
            }
        } else if let Some((own, other)) = own.as_array().filter(|own| own.open).zip(other.as_array()) {
            // A grid equals the list of its rows.
            let flat = |array: Rc<Array>| array.in_row_order().map_or(array, Rc::new);
            let (own, other) =
                if own.is_list() == other.is_list() { (own, other) } else { (flat(own), flat(other)) };
            pending.extend(own.entries().filter_map(|(key, item)| Some((item, other.get(&key)?))));
        }
    }
    Ok(pins)
}

/// A guess for the slots that `taken` leaves: each is the host's slot of the same name.
pub fn pins_by_name(host: &mut Party, guest: &mut Party, taken: &[SlotPin]) -> Valued<Vec<SlotPin>> {
    let taken: FxHashSet<usize> = taken.iter().map(|pin| pin.slot).collect();
    let namesakes: FxHashMap<String, usize> =
        (0..host.eval.variables.slots.len()).map(|slot| (host.eval.slot_name(slot), slot)).collect();
    let mut pins = Vec::new();
    for slot in (0..guest.eval.variables.slots.len()).filter(|slot| !taken.contains(slot)) {
        if let Some(&namesake) = namesakes.get(&guest.eval.slot_name(slot)) {
            let value = host.eval.open_value(namesake)?;
            pins.extend(pin(host.eval, guest.eval, slot, &value)?);
        }
    }
    Ok(pins)
}

/// Runs `work` on a new evaluator of `program` that builds on the host's circuit.
pub fn as_guest<'p, T>(
    host: &mut Circuit,
    program: &'p Program<'p>,
    budget: &'p Budget,
    work: impl FnOnce(&mut Eval<'p>) -> Valued<T>,
) -> Valued<T> {
    let mut guest = Eval::new(program, budget);
    if !prepare(&mut guest)? {
        return Err(Stop::Poisoned);
    }
    std::mem::swap(host, &mut guest.circuit);
    let result = work(&mut guest);
    std::mem::swap(host, &mut guest.circuit);
    result
}

/// The facts that `source` has equal inputs in `eval` as `inputs` are. Its formula must have their shape.
pub fn same_inputs<'p>(
    eval: &mut Eval<'p>,
    source: ComparedSource<'p>,
    inputs: &[OpenInput],
) -> Valued<Vec<Fact>> {
    let mut facts = Vec::new();
    for (own, other) in source.formula(eval)?.inputs.iter().zip(inputs) {
        facts.extend([own.defined, other.defined, eval.equal(&own.value, &other.value)?]);
    }
    Ok(facts)
}

/// `None` if the guest's rules cannot be worked out on the pins.
pub fn embed(
    host: &mut Party,
    guest: &Party,
    ties: &[ValueTie],
    pins: &[SlotPin],
) -> Valued<Option<Embedding>> {
    let embedded = as_guest(&mut host.eval.circuit, guest.eval.program, guest.eval.budget, |eval| {
        let mut facts: Vec<Fact> = pins.iter().map(|pin| pin.fits).collect();
        for pin in pins {
            eval.set_slot(pin.slot, Some(pin.value.clone()));
        }
        for ((own, other), tie) in guest.compared.iter().zip(&host.compared).zip(ties) {
            facts.extend(match tie {
                ValueTie::Spells(spelling) => {
                    let own = own.source.spelling(eval)?.filter(|own| own.is_text == spelling.is_text);
                    own.ok_or(Stop::Poisoned)?.same_as(spelling, eval)?
                }
                // A pin that is a known value can make more of a formula an input.
                ValueTie::Inputs if !own.source.formula(eval)?.has_shape_of(&other.formula) => {
                    return Err(Stop::Poisoned);
                }
                ValueTie::Inputs => same_inputs(eval, own.source, &other.formula.inputs)?,
            });
        }
        let compiled = compile(eval, true)?;
        stop_on_errors(eval)?;
        facts.extend(compiled.demands());
        if let Some((objective, optimum)) = compiled.objective.as_ref().zip(guest.optimum.as_ref()) {
            facts.push(eval.equal(&objective.value, optimum)?);
        }
        let variables = &eval.variables;
        let unpinned = (0..variables.slots.len()).filter(|&slot| variables.known_value(slot).is_none());
        let unpinned = unpinned
            .filter_map(|slot| Some(FreeSlot { slot, position: variables.position_sum(slot)?.clone() }));
        let unpinned: Vec<FreeSlot> = unpinned.filter(|free| free.position.known().is_none()).collect();
        Ok(settle_slots(&mut eval.circuit, facts, unpinned))
    });
    match embedded {
        Err(Stop::Halt(halt)) => Err(halt.into()),
        embedded => Ok(embedded.ok()),
    }
}

/// Looks among the guest's conditions for those that define a slot by what is settled before it.
fn settle_slots(circuit: &mut Circuit, facts: Vec<Fact>, unpinned: Vec<FreeSlot>) -> Embedding {
    let vars: Vec<Var> = unpinned.iter().flat_map(|free| free.position.vars()).collect();
    let mut conditions = conjuncts(circuit, &facts);
    // An equation could give one digit of a huge slot a value that takes the whole out of its range.
    let (huge, unpinned): (Vec<_>, Vec<_>) =
        unpinned.into_iter().partition(|free| free.position.terms.len() > 1);
    let unsettled = unpinned.iter().flat_map(|free| free.position.vars()).collect();
    let mut settler = Settler { unsettled, settled: FxHashSet::default() };
    let mut embedding = Embedding { conditions: facts, definitions: Vec::new(), free: huge, vars };
    let is_equation = |fact: &Fact| {
        matches!(
            circuit.gate_of(fact.var()),
            None | Some((Gate::Zero(_) | Gate::Same(..) | Gate::Relation { .. }, _))
        )
    };
    conditions.retain(is_equation);
    for free in unpinned {
        let mut before = usize::MAX;
        while embedding.definitions.len() != before
            && free.position.vars().any(|var| settler.unsettled.contains(&var))
        {
            before = embedding.definitions.len();
            conditions.retain(|&condition| {
                embedding.definitions.extend(settler.define(circuit, condition));
                !settler.is_settled(circuit, condition.var().owner())
            });
        }
        if free.position.vars().any(|var| settler.unsettled.contains(&var)) {
            for var in free.position.vars() {
                settler.unsettled.remove(&var);
            }
            embedding.free.push(free);
        }
    }
    embedding
}

struct Settler {
    /// The variables of the guest's slots that are neither defined nor taken as free yet.
    unsettled: FxHashSet<Var>,
    /// Variables that are known to depend on none of those.
    settled: FxHashSet<Var>,
}

impl Settler {
    fn is_settled(&mut self, circuit: &Circuit, var: Var) -> bool {
        let mut cone = FxHashSet::default();
        let mut pending = vec![var];
        while let Some(var) = pending.pop() {
            if self.unsettled.contains(&var) {
                return false;
            }
            if !self.settled.contains(&var)
                && cone.insert(var)
                && let Some((gate, _)) = circuit.gate_of(var)
            {
                gate.each_input(|input| pending.push(input));
            }
        }
        self.settled.extend(cone);
        true
    }

    /// If a condition leaves one unsettled variable at most one value: the fact that it holds wherever it can.
    fn define(&mut self, circuit: &mut Circuit, condition: Fact) -> Option<Fact> {
        let Some((gate, _)) = circuit.gate_of(condition.var()) else {
            return (condition.single().is_some() && self.unsettled.remove(&condition.var()))
                .then_some(condition);
        };
        let mut inputs = Vec::new();
        gate.each_input(|input| inputs.push(input));
        let defined = inputs.swap_remove(inputs.iter().position(|input| self.unsettled.contains(input))?);
        if !inputs.iter().all(|&input| self.is_settled(circuit, input)) {
            return None;
        }
        let is_positive = condition == condition.var().is(1);
        let can_hold = match gate.clone() {
            Gate::Same(x, y) if is_positive => {
                (circuit.domains.high(x) == circuit.domains.high(y)).then_some(Fact::TRUE)?
            }
            Gate::Zero(sum) if is_positive => is_solvable_for(circuit, sum, defined)?,
            Gate::Relation { x, rows, .. } => {
                let other = inputs[0];
                let mut with_partner = 0;
                for value in 0..other.size() {
                    let holds = |partner: &u32| {
                        let (row, column) = if other == x { (value, *partner) } else { (*partner, value) };
                        (rows[row as usize] >> column & 1 == 1) == is_positive
                    };
                    match (0..defined.size()).filter(holds).count() {
                        0 => {}
                        1 => with_partner |= 1 << value,
                        _ => return None,
                    }
                }
                other.among(with_partner).normal()
            }
            _ => return None,
        };
        self.unsettled.remove(&defined);
        Some(circuit.or(!can_hold, condition))
    }
}

/// The fact that some value of `var` makes a sum zero.
fn is_solvable_for(circuit: &mut Circuit, mut sum: Sum, var: Var) -> Option<Fact> {
    let term = sum.terms.remove(sum.terms.iter().position(|term| term.var == var)?);
    if term.table != IDENTITY {
        let values =
            (0..var.size()).map(|value| circuit.tables.weight(&term, value.into())).collect::<Vec<_>>();
        let is_one_to_one = values.iter().collect::<FxHashSet<_>>().len() == values.len();
        let cases: Vec<Fact> =
            values.into_iter().map(|weight| circuit.is_zero(sum.clone().plus(weight))).collect();
        return is_one_to_one.then(|| circuit.any(cases));
    }
    let step = term.scale.abs();
    let multiple = if term.scale > 0 { sum.negated() } else { sum };
    let is_in_range = circuit.between(&multiple, 0, step * i128::from(circuit.domains.high(var)));
    if step == 1 {
        return Some(is_in_range);
    }
    let rest = circuit.remainder(&multiple, &Sum::constant(step)).ok()?;
    let is_multiple = circuit.is_zero(rest);
    Some(circuit.and(is_in_range, is_multiple))
}
