//! Plain backtracking over unknowns: in the order written, each through its values in order.

use super::{Leaders, Outlook, culprits};
use crate::compile::{Compiled, Objective};
use crate::engine::{Method, Stats};
use crate::eval::{Eval, Pass, Stop, Valued};
use crate::model::{DomainView, Fact, Sum};
use crate::solve::distinct::Classes;
use crate::solve::tree::{LabelledNode, LabelledTree, NodeEnd, SlotsByVar};
use crate::solve::{Solving, Want};
use crate::value::{Ratio, Value};
use rustc_hash::{FxHashMap, FxHashSet};

const TRIES_PER_POLL: u64 = 256;

/// For each slot in the order of the search, the position of its value.
type Positions = Vec<u128>;

/// A slot that has a value on the current path.
struct Placement {
    position: u128,
    /// The outlook's, from before it was placed.
    mark: usize,
}

/// What a placement that is not followed up has run into.
enum Obstacle {
    /// The demand at this position fails.
    Demand(usize),
    /// Only the check of a whole solution has found this rule broken.
    Rule(Pass),
    Bound,
    Repeat,
}

/// The number that matters most in an objective, as far as sums can bound it.
struct Yardstick {
    numerator: Sum,
    denominator: i128,
    /// Whether it is all of the objective, and not just the first item of a list.
    is_whole: bool,
}

impl Yardstick {
    fn of(eval: &mut Eval, objective: &Objective) -> Valued<Option<Self>> {
        let first = leading(&objective.value);
        if !first.is_number() {
            return Ok(None);
        }
        let (numerator, denominator) = eval.fraction(&first)?;
        let is_whole = objective.value.is_number();
        Ok(denominator.known().map(|denominator| Yardstick { numerator, denominator, is_whole }))
    }
}

fn leading(objective: &Value) -> Value {
    objective.as_list().and_then(|list| list.iter().next()).unwrap_or_else(|| objective.clone())
}

struct PlainSearch<'c> {
    compiled: &'c Compiled,
    demands: Vec<Fact>,
    /// For each variable, the positions of the demands that are about it.
    demands_on: Vec<Vec<usize>>,
    outlook: Outlook,
    order: Vec<usize>,
    /// For each slot of `order`.
    is_helper: Vec<bool>,
    path: Vec<Placement>,
    yardstick: Option<Yardstick>,
    leaders: Leaders<Positions>,
    /// The values of all but the helpers in the solutions so far, if the same can come again.
    seen: Option<FxHashSet<Positions>>,
    stats: Stats,
    tree: Option<LabelledTree>,
    slots: SlotsByVar,
    reasons: FxHashMap<usize, String>,
}

impl<'c> PlainSearch<'c> {
    fn new(eval: &mut Eval, compiled: &'c Compiled, leaders: Leaders<Positions>) -> Valued<Self> {
        let yardstick = compiled.objective.as_ref().map(|it| Yardstick::of(eval, it)).transpose()?.flatten();
        let demands = compiled.demands();
        let measured = yardstick.iter().flat_map(|yardstick| yardstick.numerator.vars());
        let outlook =
            Outlook::new(&eval.circuit, demands.iter().map(|fact| fact.var().owner()).chain(measured));
        let mut demands_on = vec![Vec::new(); outlook.domains.words.len()];
        for (at, demand) in demands.iter().enumerate() {
            demands_on[demand.var().owner().index()].push(at);
        }
        let slots = &eval.variables.slots;
        let mut order = Vec::from_iter(0..slots.len());
        order.sort_by_key(|&slot| slots[slot].variable);
        let name = |slot: usize| eval.program.variables[slots[slot].variable].name;
        let is_helper = Vec::from_iter(order.iter().map(|&slot| name(slot).starts_with('_')));
        let can_repeat = !is_helper.is_sorted() || is_helper.contains(&true) && compiled.objective.is_some();
        Ok(PlainSearch {
            compiled,
            demands,
            demands_on,
            outlook,
            order,
            is_helper,
            path: Vec::new(),
            yardstick,
            leaders,
            seen: can_repeat.then(FxHashSet::default),
            stats: Stats::default(),
            tree: None,
            slots: SlotsByVar::new(eval),
            reasons: FxHashMap::default(),
        })
    }

    /// Calls `visit` at each solution, which the evaluator then has, until it says to stop. With an objective
    /// the solutions go to the leaders instead.
    fn run<'p>(
        &mut self,
        eval: &mut Eval<'p>,
        mut visit: impl FnMut(&mut Eval<'p>, Positions) -> Valued<bool>,
    ) -> Valued<()> {
        let mut broken = self.demands.iter().position(|&demand| self.outlook.domains.fails(demand));
        loop {
            if (self.stats.nodes + self.stats.failures).is_multiple_of(TRIES_PER_POLL) {
                eval.budget.poll()?;
            }
            let is_whole = self.path.len() == self.order.len();
            let obstacle = match broken {
                Some(demand) => Some(Obstacle::Demand(demand)),
                None if self.is_out_of_the_running(eval)? => Some(Obstacle::Bound),
                None if is_whole => self.judge_whole(eval)?,
                None => None,
            };
            self.stats.nodes += u64::from(obstacle.is_none() || self.path.is_empty());
            self.stats.failures += u64::from(obstacle.is_some());
            self.record(eval, obstacle.as_ref())?;
            let mut next = Some(0);
            if obstacle.is_some() || is_whole {
                if obstacle.is_none() && self.compiled.objective.is_none() {
                    if !visit(eval, self.positions())? {
                        return Ok(());
                    }
                    // Other values of the last helpers would only give the same solution again.
                    while !self.path.is_empty() && self.is_helper[self.path.len() - 1] {
                        self.take_back();
                    }
                }
                next = self.back_up(eval);
            }
            let Some(position) = next else { return Ok(()) };
            broken = self.place(eval, position);
        }
    }

    /// Gives the first demand that fails because of it.
    fn place(&mut self, eval: &Eval, position: u128) -> Option<usize> {
        let mark = self.outlook.mark();
        if let Some(sum) = eval.variables.position_sum(self.order[self.path.len()]) {
            self.outlook.fix(sum, position as i128);
            self.outlook.update(&eval.circuit);
        }
        self.path.push(Placement { position, mark });
        let touched = self.outlook.changed_since(mark).flat_map(|var| &self.demands_on[var.index()]);
        touched.copied().filter(|&at| self.outlook.domains.fails(self.demands[at])).min()
    }

    fn take_back(&mut self) -> Option<u128> {
        let Placement { position, mark } = self.path.pop()?;
        self.outlook.undo(mark);
        Some(position)
    }

    /// Goes back to the last slot that has a further value, and gives the position of that.
    fn back_up(&mut self, eval: &Eval) -> Option<u128> {
        loop {
            let next = self.take_back()? + 1;
            if next < eval.variables.slots[self.order[self.path.len()]].domain.len {
                return Some(next);
            }
        }
    }

    fn positions(&self) -> Positions {
        self.path.iter().map(|placement| placement.position).collect()
    }

    /// Whether even the best that the objective can still become is of no use.
    fn is_out_of_the_running(&self, eval: &Eval) -> Valued<bool> {
        let Some((yardstick, best)) = self.yardstick.as_ref().zip(self.leaders.value.as_ref()) else {
            return Ok(false);
        };
        let (low, high) = eval.circuit.tables.bounds(&yardstick.numerator, &self.outlook.domains);
        let hope = Ratio::new(if self.leaders.maximize { high } else { low }, yardstick.denominator)?;
        let rank = self.leaders.rank(&hope.into(), &leading(best))?;
        Ok(if yardstick.is_whole { !self.leaders.wants(rank) } else { rank.is_gt() })
    }

    /// Holds the values to the rules as they are written, and offers them to the leaders.
    fn judge_whole(&mut self, eval: &mut Eval) -> Valued<Option<Obstacle>> {
        eval.set_solution(&self.outlook.domains);
        if let Some(pass) = eval.checking(Eval::broken_rule)? {
            return Ok(Some(Obstacle::Rule(pass)));
        }
        let entry = eval.program.objective().filter(|_| self.compiled.objective.is_some());
        let value = entry.map(|entry| eval.checking(|eval| eval.known_entry(entry))).transpose()?;
        if let Some(value) = &value {
            let rank = self.leaders.standing(value)?;
            if !self.leaders.wants(rank) {
                return Ok(Some(Obstacle::Bound));
            }
            if let Some(seen) = self.seen.as_mut().filter(|_| rank.is_lt()) {
                seen.clear();
            }
        }
        if let Some(seen) = &mut self.seen {
            let shown = self.path.iter().zip(&self.is_helper).filter(|(_, is_helper)| !**is_helper);
            if !seen.insert(shown.map(|(placement, _)| placement.position).collect()) {
                return Ok(Some(Obstacle::Repeat));
            }
        }
        if let Some(value) = value {
            self.leaders.add(value, self.positions())?;
        }
        Ok(None)
    }

    /// Adds the latest placement, or else the root, to the tree.
    fn record(&mut self, eval: &mut Eval, obstacle: Option<&Obstacle>) -> Valued<()> {
        let Some(tree) = self.tree.as_mut().filter(|tree| !tree.is_cut_short) else { return Ok(()) };
        let depth = self.path.len();
        let mut node =
            LabelledNode { depth, is_refused: obstacle.is_some() && depth > 0, ..Default::default() };
        match self.path.last() {
            Some(latest) => {
                let assignment = tree.assignment(eval, self.order[depth - 1], latest.position);
                node.edge.clone_from(&tree.assignments[assignment]);
                node.sets.push(assignment);
            }
            None => node.state = "start".into(),
        }
        match obstacle {
            None if depth < self.order.len() => {}
            None => node.solves(self.leaders.value.as_ref().map(|value| format!("objective {value}"))),
            Some(Obstacle::Bound) => node.ends(NodeEnd::CutOff, self.leaders.cut_reason()),
            Some(Obstacle::Repeat) => {
                node.ends(NodeEnd::Repeat, "it differs only in helpers from an earlier solution")
            }
            Some(Obstacle::Rule(pass)) => node.breaks(eval, pass)?,
            Some(&Obstacle::Demand(at)) => {
                match (self.reasons.get(&at), self.compiled.passes.get(at)) {
                    (Some(reason), _) => node.ends(NodeEnd::DeadEnd, reason),
                    (None, Some(pass)) => node.breaks(eval, pass)?,
                    (None, None) => node.ends(NodeEnd::DeadEnd, "the objective has no value"),
                }
                self.reasons.entry(at).or_insert_with(|| node.reason.clone());
                node.culprits =
                    self.slots.of(culprits(&eval.circuit, &self.outlook.domains, self.demands[at]));
                // It is the latest value that has made the difference, even if only by leaving too little room.
                let latest = self.order[..depth].last();
                node.culprits.extend(latest.filter(|slot| !node.culprits.contains(slot)));
            }
        }
        tree.add(node);
        Ok(())
    }
}

fn restore(eval: &mut Eval, order: &[usize], positions: &Positions) {
    eval.renew_steps();
    for (&slot, &position) in order.iter().zip(positions) {
        eval.set_position(slot, position);
    }
}

impl Solving<'_, '_, '_> {
    pub(in crate::solve) fn find_plainly(&mut self, compiled: &Compiled) -> Valued<()> {
        let maximize = compiled.objective.as_ref().is_some_and(|objective| objective.maximize);
        let mut leaders = Leaders::new(self.request(), maximize);
        // Which turns and mirrors count is known only once all solutions are.
        let mut classes = self.options.distinct.then(|| Classes::new(self.eval)).transpose()?;
        if classes.is_some() {
            leaders.enough = None;
            leaders.is_counting = false;
        }
        let mut search = PlainSearch::new(self.eval, compiled, leaders)?;
        search.tree = self.options.tree.then(LabelledTree::plain);
        let mut held = Vec::new();
        let result = search.run(self.eval, |eval, positions| {
            if classes.is_none() {
                return self.emitter.emit(eval, false);
            }
            held.push(positions);
            Ok(true)
        });
        let PlainSearch { order, leaders, mut stats, tree, .. } = search;
        stats.used(Method::Backtracking);
        self.verdict.stats = stats;
        *self.tree = tree;
        if matches!(result, Err(Stop::Fault(_))) || result.is_err() && classes.is_some() {
            return result;
        }
        self.switch_to_grace();
        if compiled.objective.is_some() {
            held = self.crown(leaders, result.is_ok());
        }
        if let Some(classes) = &mut classes {
            for positions in &held {
                restore(self.eval, &order, positions);
                classes.add(self.eval)?;
            }
            classes.settle();
            self.found.symmetries = Some(classes.symmetries());
            if self.request().want == Want::Count {
                self.found.count = Some(classes.count().into());
                return Ok(());
            }
        }
        for positions in &held {
            restore(self.eval, &order, positions);
            let is_new =
                classes.as_mut().map_or(Ok(true), |classes| classes.is_first_of_its_class(self.eval))?;
            if is_new && !self.emitter.emit(self.eval, false)? {
                break;
            }
        }
        result
    }
}
