//! Labels the tree of a search that propagates. The engine records only decisions, so each node is played
//! again, to see what the rules have forced there and which of them leave no way on.

use super::{LabelledNode, LabelledTree, NodeEnd, SlotsByVar};
use crate::compile::{Compiled, Lowering};
use crate::diagnostic::{grouped, listing};
use crate::engine::{Enumerator, NodeVerdict, SearchStatus, Solver, SolverConfig, Tree};
use crate::eval::{Eval, Valued};
use crate::model::{DomainView, Domains, Fact, Model, bits_of};
use crate::solve::find::model;
use rustc_hash::FxHashMap;

/// The engine's work to find the rules behind one dead end, and behind all of a tree.
const WORK_PER_DEAD_END: u64 = 200_000;
const WORK_PER_TREE: u64 = 600_000_000;
/// Once a limit has ended the search, only so many nodes are labelled.
const NODES_AFTER_HALT: usize = 5_000;
const MOST_FORCED_NAMED: usize = 12;

/// Asks which rules cannot hold together with some decisions.
struct Inquest<'c> {
    compiled: &'c Compiled,
    solver: Solver,
    /// One for each demand, in rising order.
    switches: Vec<Fact>,
    names: FxHashMap<usize, String>,
}

impl<'c> Inquest<'c> {
    fn new(eval: &mut Eval, compiled: &'c Compiled, decisions: &[Fact]) -> Valued<Self> {
        let switched: Vec<(Fact, Fact)> = compiled
            .demands()
            .into_iter()
            .map(|demand| (eval.circuit.small(2, false).is(1), demand))
            .collect();
        let lowering = Lowering {
            unknowns: &compiled.unknowns,
            switched: &switched,
            observed: decisions,
            ..Lowering::default()
        };
        let solver =
            Solver::new(&*model(eval, &lowering)?, SolverConfig { learn: true, ..SolverConfig::default() });
        let switches = switched.iter().map(|&(switch, _)| switch).collect();
        Ok(Inquest { compiled, solver, switches, names: FxHashMap::default() })
    }

    fn judge(
        &mut self,
        eval: &mut Eval,
        slots: &SlotsByVar,
        path: &[Fact],
        node: &mut LabelledNode,
    ) -> Valued<()> {
        let has_objective = self.compiled.objective.is_some();
        let mut status = SearchStatus::Paused;
        if self.solver.work() < WORK_PER_TREE {
            self.solver.reenter(&[&self.switches, path].concat());
            status = self.solver.run_for(WORK_PER_DEAD_END, eval.budget)?;
        }
        match status {
            SearchStatus::Exhausted => {}
            SearchStatus::Solution if has_objective => {
                node.ends(NodeEnd::CutOff, "it keeps the rules, but its objective cannot be good enough");
                return Ok(());
            }
            _ if has_objective => {
                node.ends(NodeEnd::CutOff, "the rules and the bound on the objective leave no way on");
                return Ok(());
            }
            _ => {
                node.ends(NodeEnd::DeadEnd, "the rules leave no way on");
                return Ok(());
            }
        }
        let core = self.solver.core();
        let mut demands: Vec<usize> =
            core.iter().filter_map(|fact| self.switches.binary_search(fact).ok()).collect();
        demands.sort_unstable();
        demands.dedup();
        let mut names = Vec::new();
        for at in demands {
            names.push(self.name(eval, at)?);
        }
        let reason = match &names[..] {
            [] => "the choices exclude each other".into(),
            [only] => format!("{only} cannot hold"),
            _ => format!("{} cannot all hold", listing(&names, "and")),
        };
        node.ends(NodeEnd::DeadEnd, reason);
        node.culprits = slots.of(core.iter().map(|fact| fact.var()));
        Ok(())
    }

    fn name(&mut self, eval: &mut Eval, demand: usize) -> Valued<String> {
        if let Some(name) = self.names.get(&demand) {
            return Ok(name.clone());
        }
        let (rule, _) = match self.compiled.passes.get(demand) {
            Some(pass) => eval.name_and_place(pass)?,
            None => return Ok("\"the objective has a value\"".into()),
        };
        Ok(self.names.entry(demand).or_insert(format!("\"{rule}\"")).clone())
    }
}

/// The search asks "is it 1, or not?", and then "is it 2, or not?". A reader expects one branch for
/// each value, so a node that only leads to more questions about its own variable gives way to its children.
fn gives_way(tree: &Tree<Fact>, at: usize) -> bool {
    let node = &tree.nodes[at];
    let child = tree.nodes.get(at + 1).filter(|next| next.depth > node.depth);
    !node.choice.var().is_wide() && child.is_some_and(|child| child.choice.var() == node.choice.var())
}

struct DecisionLabeller<'c> {
    searched: &'c Model,
    replayer: Solver,
    inquest: Inquest<'c>,
    slots: SlotsByVar,
    labelled: LabelledTree,
    /// The labelled nodes from the root to the latest.
    ancestors: Vec<usize>,
    /// For each slot, whether one of those sets it.
    is_set: Vec<bool>,
}

impl DecisionLabeller<'_> {
    fn add(&mut self, eval: &mut Eval, path: &[Fact], depth: usize, verdict: NodeVerdict) -> Valued<()> {
        for left in self.ancestors.split_off(depth) {
            for &assignment in &self.labelled.nodes[left].sets {
                self.is_set[self.labelled.slot_of(assignment)] = false;
            }
        }
        let mut node = LabelledNode { depth, ..LabelledNode::default() };
        let decided = path.last().and_then(|fact| self.slots.of([fact.var()]).pop());
        node.edge = path.last().map_or("start".into(), |&fact| decision_text(eval, decided, fact));
        let domains = self.domains_at(eval, path, verdict)?;
        let mut forced = Vec::new();
        for slot in 0..self.is_set.len() {
            let Some(sum) = eval.variables.position_sum(slot).filter(|_| !self.is_set[slot]) else {
                continue;
            };
            if verdict == NodeVerdict::Solution || sum.vars().all(|var| domains.is_fixed(var)) {
                let position = eval.circuit.tables.value(sum, |var| domains.low(var)) as u128;
                let assignment = self.labelled.assignment(eval, slot, position);
                self.is_set[slot] = true;
                node.sets.push(assignment);
                forced.extend(Some(assignment).filter(|&it| self.labelled.assignments[it] != node.edge));
            }
        }
        let named = forced.iter().take(MOST_FORCED_NAMED).map(|&it| self.labelled.assignments[it].as_str());
        node.state = Vec::from_iter(named).join(", ");
        if forced.len() > MOST_FORCED_NAMED {
            node.state += &format!(" and {} more", grouped(forced.len() - MOST_FORCED_NAMED));
        }
        match verdict {
            NodeVerdict::Open => {}
            NodeVerdict::DeadEnd => self.inquest.judge(eval, &self.slots, path, &mut node)?,
            NodeVerdict::Solution => {
                node.solves(objective_text(eval, self.inquest.compiled, &domains)?);
                if let Some(objective) = self.searched.objective {
                    self.replayer.tighten(objective.at_most(domains.low(objective) - 1));
                }
            }
        }
        self.ancestors.push(self.labelled.nodes.len());
        self.labelled.add(node);
        Ok(())
    }

    /// What follows from the decisions. Of a dead end only the decisions themselves are known.
    fn domains_at(&mut self, eval: &Eval, path: &[Fact], verdict: NodeVerdict) -> Valued<Domains> {
        if verdict != NodeVerdict::DeadEnd {
            self.replayer.reenter(path);
            let status = match verdict {
                NodeVerdict::Solution => self.replayer.run_for(u64::MAX, eval.budget)?,
                _ => self.replayer.settle(eval.budget)?,
            };
            if status != SearchStatus::Exhausted {
                return Ok(self.replayer.domains().clone());
            }
        }
        let mut domains = eval.circuit.domains.clone();
        for &decision in path {
            let _ = domains.restrict(decision);
        }
        Ok(domains)
    }
}

fn objective_text(eval: &mut Eval, compiled: &Compiled, solution: &Domains) -> Valued<Option<String>> {
    let Some(entry) = eval.program.objective().filter(|_| compiled.objective.is_some()) else {
        return Ok(None);
    };
    eval.set_solution(solution);
    Ok(Some(format!("objective {}", eval.known_entry(entry)?)))
}

fn decision_text(eval: &Eval, slot: Option<usize>, fact: Fact) -> String {
    let is_one_variable =
        |&slot: &usize| eval.variables.position_sum(slot).is_some_and(|sum| sum.terms.len() == 1);
    let Some(slot) = slot.filter(is_one_variable) else { return "a choice inside a rule".into() };
    let name = eval.slot_name(slot);
    let value = |position: i64| eval.variables.slots[slot].domain.item(position as u128).to_string();
    match (fact.var().is_wide(), fact.single()) {
        (true, _) if fact.var() == fact.var().owner() => format!("{name} from {}", value(fact.bound())),
        (true, _) => format!("{name} up to {}", value(-fact.bound())),
        (_, Some(position)) => format!("{name} = {}", value(position.into())),
        _ => format!("{name} is {}", listing(bits_of(fact.bits()).map(|it| value(it.into())), "or")),
    }
}

/// `None` if the engine has searched nothing. `was_stopped` says that there is no time for a large tree.
pub fn label_decisions(
    eval: &mut Eval,
    compiled: &Compiled,
    tree: &Tree<Fact>,
    was_stopped: bool,
) -> Valued<Option<LabelledTree>> {
    let Some(searched) = &tree.model else { return Ok(None) };
    let decisions: Vec<Fact> = tree.nodes.iter().map(|node| node.choice).collect();
    let mut labeller = DecisionLabeller {
        searched,
        replayer: Solver::new(searched, SolverConfig::default()),
        inquest: Inquest::new(eval, compiled, &decisions)?,
        slots: SlotsByVar::new(eval),
        labelled: LabelledTree::default(),
        ancestors: Vec::new(),
        is_set: vec![false; eval.variables.slots.len()],
    };
    labeller.add(eval, &[], 0, tree.root)?;
    let mut path = Vec::new();
    // For each depth on the way to the current node, how many nodes below the root are kept down to there.
    let mut kept = vec![0];
    for (at, node) in tree.nodes.iter().enumerate() {
        labeller.labelled.is_cut_short |= was_stopped && at >= NODES_AFTER_HALT;
        if labeller.labelled.is_cut_short {
            break;
        }
        path.truncate(node.depth - 1);
        path.push(node.choice);
        kept.truncate(node.depth);
        let is_kept = !gives_way(tree, at);
        let depth = kept.last().copied().unwrap_or(0) + usize::from(is_kept);
        kept.push(depth);
        if is_kept {
            labeller.add(eval, &path, depth, node.verdict)?;
        }
    }
    labeller.labelled.is_cut_short |= tree.is_cut_short;
    Ok(Some(labeller.labelled))
}
