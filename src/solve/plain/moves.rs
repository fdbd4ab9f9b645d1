//! Plain backtracking over moves: depth first, in the order of the moves and of their parameters.

use super::Leaders;
use crate::engine::plan::Survey;
use crate::engine::{Method, Stats};
use crate::eval::{Eval, MoveCall, Pass, Stop, Valued};
use crate::model::state::Packing;
use crate::solve::interpret::{Interpreter, PossibleMove};
use crate::solve::replay::check_plan;
use crate::solve::tree::{LabelledTree, NodeEnd, first_state_node, move_node};
use crate::solve::{Impasse, Solving, Want};
use crate::value::Ratio;
use rustc_hash::FxHashSet;

/// A state on the current path.
struct Stopover {
    state: Vec<u64>,
    cost: Ratio,
    untried: std::vec::IntoIter<PossibleMove>,
}

/// Why a move that is possible is not followed up.
enum Hindrance {
    Rule(Pass),
    Revisit,
    MaxMoves(Ratio),
    MaxCost(Ratio),
    Bound,
}

struct PlainWalk {
    max_moves: Option<Ratio>,
    max_cost: Option<Ratio>,
    /// `None` if any plan will do.
    leaders: Option<Leaders<Vec<MoveCall>>>,
    path: Vec<Stopover>,
    on_path: FxHashSet<Vec<u64>>,
    /// The moves to the last state of the path.
    steps: Vec<MoveCall>,
    survey: Survey,
    stats: Stats,
    tree: Option<LabelledTree>,
}

impl PlainWalk {
    /// Calls `visit` with each plan until it says to stop. With an objective the plans go to the leaders instead.
    fn run<'p>(
        &mut self,
        space: &mut Interpreter<'_, 'p>,
        mut visit: impl FnMut(&mut Eval<'p>, &[MoveCall]) -> Valued<bool>,
    ) -> Valued<()> {
        if let Some(tree) = &mut self.tree {
            let root = first_state_node(space, tree)?;
            tree.add(root);
        }
        let mut state = space.packing.start.clone();
        let mut cost = Ratio::ZERO;
        loop {
            self.stats.nodes += 1;
            space.load(&state);
            let is_goal = space.has_reached_goal()?;
            let untried = if is_goal { Vec::new() } else { space.possible_moves(&state)? };
            if let Some(node) = self.tree.as_mut().and_then(LabelledTree::latest) {
                if is_goal {
                    node.solves(self.leaders.as_ref().map(|_| format!("cost {cost}")));
                } else if untried.is_empty() {
                    node.ends(NodeEnd::DeadEnd, "no move is possible");
                }
            }
            match &mut self.leaders {
                Some(leaders) if is_goal => leaders.add(cost.into(), self.steps.clone())?,
                None if is_goal && !visit(space.lend(), &self.steps)? => return Ok(()),
                _ => {}
            }
            self.on_path.insert(state.clone());
            self.path.push(Stopover { state, cost, untried: untried.into_iter() });
            let Some(made) = self.next_move(space)? else { return Ok(()) };
            state = made.state;
            cost = self.path[self.steps.len()].cost.plus(made.cost)?;
            self.steps.push(made.step);
        }
    }

    /// The next move that passes every test, from the last state of the path that has one.
    fn next_move(&mut self, space: &mut Interpreter) -> Valued<Option<PossibleMove>> {
        while let Some(last) = self.path.last_mut() {
            space.eval.budget.poll()?;
            let Some(possible) = last.untried.next() else {
                self.on_path.remove(&last.state);
                self.path.pop();
                self.steps.pop();
                continue;
            };
            let cost = last.cost.plus(possible.cost)?;
            let hindrance = self.hindrance(space, &possible, cost)?;
            self.record(space, &possible, hindrance.as_ref())?;
            match hindrance {
                None => return Ok(Some(possible)),
                Some(Hindrance::MaxMoves(_)) => self.survey.hit_max_moves = true,
                Some(Hindrance::MaxCost(_)) => self.survey.hit_max_cost = true,
                Some(_) => {}
            }
            self.stats.failures += 1;
        }
        Ok(None)
    }

    fn hindrance(
        &self,
        space: &mut Interpreter,
        made: &PossibleMove,
        cost: Ratio,
    ) -> Valued<Option<Hindrance>> {
        if self.on_path.contains(&made.state) {
            return Ok(Some(Hindrance::Revisit));
        }
        space.load(&made.state);
        if let Some(pass) = space.eval.broken_rule()? {
            return Ok(Some(Hindrance::Rule(pass)));
        }
        let moves = Ratio::whole(self.path.len() as i128);
        let is_beaten = match &self.leaders {
            Some(leaders) => !leaders.wants(leaders.standing(&cost.into())?),
            None => false,
        };
        Ok(None
            .or(self.max_moves.filter(|&most| moves > most).map(Hindrance::MaxMoves))
            .or(self.max_cost.filter(|&most| cost > most).map(Hindrance::MaxCost))
            .or(is_beaten.then_some(Hindrance::Bound)))
    }

    fn record(
        &mut self,
        space: &mut Interpreter,
        made: &PossibleMove,
        hindrance: Option<&Hindrance>,
    ) -> Valued<()> {
        let Some(tree) = self.tree.as_mut().filter(|tree| !tree.is_cut_short) else { return Ok(()) };
        let depth = self.path.len();
        let mut node = move_node(space, tree, &self.path[depth - 1].state, made, depth)?;
        node.is_refused = hindrance.is_some();
        match hindrance {
            None => {}
            Some(Hindrance::Rule(pass)) => {
                node.breaks(space.eval, pass)?;
                node.culprits = node.sets.iter().map(|&assignment| tree.slot_of(assignment)).collect();
            }
            Some(Hindrance::Revisit) => node.ends(NodeEnd::Repeat, "the plan has been in this state before"),
            Some(Hindrance::MaxMoves(most)) => node.ends(NodeEnd::CutOff, format!("max_moves is {most}")),
            Some(Hindrance::MaxCost(most)) => node.ends(NodeEnd::CutOff, format!("max_cost is {most}")),
            Some(Hindrance::Bound) => {
                node.ends(NodeEnd::CutOff, self.leaders.as_ref().map(Leaders::cut_reason).unwrap_or_default())
            }
        }
        tree.add(node);
        Ok(())
    }
}

impl Solving<'_, '_, '_> {
    pub(in crate::solve) fn plan_plainly(
        &mut self,
        packing: &Packing,
        max_moves: Option<Ratio>,
        max_cost: Option<Ratio>,
    ) -> Valued<()> {
        let mut walk = PlainWalk {
            max_moves,
            max_cost,
            leaders: self.request().has_objective.then(|| Leaders::new(self.request(), false)),
            path: Vec::new(),
            on_path: FxHashSet::default(),
            steps: Vec::new(),
            survey: Survey::default(),
            stats: Stats::default(),
            tree: self.options.tree.then(LabelledTree::plain),
        };
        let result = walk.run(&mut Interpreter::new(self.eval, packing), |eval, steps| {
            if self.emitter.request.want != Want::Count {
                check_plan(eval, steps, false)?;
            }
            self.emitter.emit(eval, false)
        });
        let PlainWalk { leaders, survey, mut stats, tree, .. } = walk;
        stats.used(Method::DepthFirst);
        self.verdict.stats = stats;
        *self.tree = tree;
        if matches!(result, Err(Stop::Fault(_))) {
            return result;
        }
        self.switch_to_grace();
        for steps in leaders.map(|leaders| self.crown(leaders, result.is_ok())).unwrap_or_default() {
            check_plan(self.eval, &steps, false)?;
            if !self.emitter.emit(self.eval, false)? {
                break;
            }
        }
        result?;
        if self.emitter.seen == 0 {
            self.diagnose(Impasse::GoalOutOfReach { packing, survey: &survey, max_moves, max_cost })?;
        }
        Ok(())
    }
}
