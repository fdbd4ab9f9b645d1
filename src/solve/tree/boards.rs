//! Draws the board at each node of a tree.

use super::sketch::sketch;
use super::{LabelledNode, LabelledTree, NodeEnd, SlotValue, SlotsByVar};
use crate::eval::{Eval, PlanValues, Stop, Valued};
use crate::file::Loaded;
use crate::limits::Budget;
use crate::model::{DomainView, Domains, Fact};
use crate::picture::{self, CellLink, Picture, Place, speaks_of_plan};
use crate::solve::interpret::{Interpreter, packing};
use crate::solve::plain::{Outlook, culprits};
use crate::solve::replay::call_value;
use crate::solve::{internal, with_puzzle};
use crate::value::{Ratio, Value};
use rustc_hash::FxHashMap;

/// The evaluator's steps for all boards of a tree. Later nodes go without.
const MOST_STEPS: u64 = 400_000_000;
const LONGEST_SIDE: usize = 150;
/// How many values are marked on one board that is not part of a tree.
const MOST_MARKED: usize = 60;

/// Takes the board of the next node, if it has one, and says whether to go on.
type BoardVisitor<'v> = &'v mut dyn FnMut(Option<&Picture>) -> bool;

/// A layer that cannot be drawn of a half-made solution is no fault of the puzzle.
fn unless_faulty<T>(drawn: Valued<Option<T>>) -> Valued<Option<T>> {
    match drawn {
        Err(Stop::Halt(halt)) => Err(halt.into()),
        drawn => Ok(drawn.ok().flatten()),
    }
}

fn partial_board(eval: &mut Eval) -> Valued<Option<Picture>> {
    eval.renew_steps();
    if eval.program.draw.is_empty() { Ok(sketch(eval)) } else { unless_faulty(picture::partial(eval)) }
}

/// Where one value of one unknown is on the board.
#[derive(Default)]
struct Footprint {
    cells: Vec<Place>,
    /// From the cell of its key to the cell that is its value, if the picture does not show that by itself.
    link: Option<CellLink>,
}

impl Footprint {
    /// Every slot must be open. `empty` is the board as it then is.
    fn of(eval: &mut Eval, empty: &Picture, slot: usize, value: &Value) -> Valued<Footprint> {
        let place =
            |cell: &Value| Place::of_cell(cell.as_cell()?).filter(|&place| empty.cell(place).is_some());
        let key = eval.variables.key_of(slot).and_then(|key| place(&key));
        let target = place(value);
        if key.is_some() && target.is_none() {
            return Ok(Footprint { cells: Vec::from_iter(key), link: None });
        }
        eval.set_slot(slot, Some(value.clone()));
        let alone = partial_board(eval);
        eval.set_slot(slot, None);
        let Some(mut alone) = alone? else { return Ok(Footprint::default()) };
        if alone == *empty {
            let link = key.zip(target).map(|(from, to)| CellLink { from, to, count: 1 });
            return Ok(Footprint { cells: key.into_iter().chain(target).collect(), link });
        }
        alone.mark_differences(&mut empty.clone());
        let marked = alone.places().filter(|(_, cell)| cell.is_marked);
        Ok(Footprint { cells: marked.map(|(place, _)| place).collect(), link: None })
    }

    fn mark(&self, board: &mut Picture) {
        for &place in &self.cells {
            board.mark(place);
        }
    }
}

/// The board with the unknowns that `values` fixes. Those that make one of `demands` false are marked.
pub fn board_of(eval: &mut Eval, values: &Domains, demands: &[Fact]) -> Valued<Option<Picture>> {
    eval.open_all();
    let Some(empty) = partial_board(eval)?.filter(|it| it.height.max(it.width) <= LONGEST_SIDE) else {
        return Ok(None);
    };
    let mut outlook = Outlook::new(&eval.circuit, demands.iter().map(|fact| fact.var().owner()));
    let mut placed = FxHashMap::default();
    for slot in 0..eval.variables.slots.len() {
        if let Some(sum) =
            eval.variables.position_sum(slot).filter(|sum| sum.vars().all(|var| values.is_fixed(var)))
        {
            let position = eval.circuit.tables.value(sum, |var| values.low(var));
            outlook.fix(sum, position);
            placed.insert(slot, eval.variables.slots[slot].domain.item(position as u128));
        }
    }
    outlook.update(&eval.circuit);
    let broken = demands.iter().filter(|&&demand| outlook.domains.fails(demand)).take(MOST_MARKED);
    let blamed = SlotsByVar::new(eval)
        .of(broken.flat_map(|&demand| culprits(&eval.circuit, &outlook.domains, demand)));
    let mut footprints = Vec::new();
    for slot in blamed.into_iter().take(MOST_MARKED) {
        footprints
            .extend(placed.get(&slot).map(|value| Footprint::of(eval, &empty, slot, value)).transpose()?);
    }
    for (slot, value) in placed {
        eval.set_slot(slot, Some(value));
    }
    let board = partial_board(eval)?;
    eval.open_all();
    Ok(board.map(|mut board| {
        for footprint in &footprints {
            footprint.mark(&mut board);
        }
        board
    }))
}

/// Hands `visit` the board of each node in turn, until it says to stop, or the work or a limit is used up.
pub fn draw_boards(loaded: &Loaded, tree: &LabelledTree, budget: &Budget, visit: BoardVisitor) {
    with_puzzle(loaded, &[], budget, |eval, _, _| match eval.program.is_plan {
        true => draw_states(eval, tree, visit),
        false => draw_unknowns(eval, tree, visit),
    });
}

fn draw_unknowns(eval: &mut Eval, tree: &LabelledTree, visit: BoardVisitor) -> Valued<()> {
    let Some(empty) = partial_board(eval)?.filter(|it| it.height.max(it.width) <= LONGEST_SIDE) else {
        return Ok(());
    };
    let mut footprints = Vec::new();
    for &SlotValue { slot, position } in tree.assignments.keys().take_while(|_| !empty.cells.is_empty()) {
        let value = eval.variables.slots[slot].domain.item(position);
        let has_time = eval.steps_taken() < MOST_STEPS / 4;
        footprints.push(if has_time {
            Footprint::of(eval, &empty, slot, &value)?
        } else {
            Footprint::default()
        });
    }
    let mut path: Vec<&LabelledNode> = Vec::new();
    // The assignment that each slot has on the path.
    let mut assigned = FxHashMap::<usize, usize>::default();
    for node in &tree.nodes {
        for &assignment in path.drain(node.depth..).flat_map(|left| &left.sets) {
            assigned.remove(&tree.slot_of(assignment));
            eval.set_slot(tree.slot_of(assignment), None);
        }
        path.push(node);
        for &assignment in &node.sets {
            let SlotValue { slot, position } = tree.assignments.keys()[assignment];
            assigned.insert(slot, assignment);
            eval.set_position(slot, position);
        }
        let mut board = partial_board(eval)?;
        if let Some(board) = &mut board {
            if node.end != NodeEnd::Solution {
                let placed = path.iter().flat_map(|above| &above.sets);
                board.links.extend(placed.filter_map(|&assignment| footprints.get(assignment)?.link));
            }
            for footprint in node.culprits.iter().filter_map(|slot| footprints.get(*assigned.get(slot)?)) {
                footprint.mark(board);
            }
        }
        if !visit(board.as_ref()) || eval.steps_taken() > MOST_STEPS {
            break;
        }
    }
    Ok(())
}

/// A state on the way to a node, with the move that led to it.
struct DrawnState {
    state: Vec<u64>,
    cost: Ratio,
    say: Value,
    call: Value,
    changes: Vec<(usize, Value)>,
    board: Option<Picture>,
}

fn draw_states(eval: &mut Eval, tree: &LabelledTree, visit: BoardVisitor) -> Valued<()> {
    let program = eval.program;
    let draws_plan =
        program.draw.iter().any(|entry| program.reaches(entry.document, entry.item, speaks_of_plan));
    let packing = packing(eval)?;
    let mut space = Interpreter::new(eval, &packing);
    let mut path: Vec<DrawnState> = Vec::new();
    for node in &tree.nodes {
        path.truncate(node.depth);
        let drawn = arrive(&mut space, tree, node, path.last())?;
        space.load(&drawn.state);
        path.push(drawn);
        if draws_plan {
            space.eval.spend(4 * path.len())?;
            space.eval.set_plan(plan_values(&path));
        }
        let mut board = match program.draw.is_empty() {
            true => sketch(space.eval),
            false => unless_faulty(picture::solved(space.eval, LONGEST_SIDE).map(|mut all| all.pop()))?
                .map(|only| only.picture),
        };
        path[node.depth].board.clone_from(&board);
        if !node.culprits.is_empty()
            && let Some((board, mut before)) = board.as_mut().zip(path[node.depth - 1].board.clone())
        {
            board.mark_differences(&mut before);
        }
        if !visit(board.as_ref()) || space.eval.steps_taken() > MOST_STEPS {
            break;
        }
    }
    Ok(())
}

fn arrive(
    space: &mut Interpreter,
    tree: &LabelledTree,
    node: &LabelledNode,
    before: Option<&DrawnState>,
) -> Valued<DrawnState> {
    let change = |&assignment: &usize| {
        let SlotValue { slot, position } = tree.assignments.keys()[assignment];
        (slot, space.eval.variables.slots[slot].domain.item(position))
    };
    let mut drawn = DrawnState {
        state: space.packing.start.clone(),
        cost: Ratio::ZERO,
        say: Value::text(&*node.edge),
        call: Value::None,
        changes: node.sets.iter().map(change).collect(),
        board: None,
    };
    if let Some(before) = before {
        let made = space.possible_move_at(&before.state, node.offer)?;
        let made = made.ok_or_else(|| internal("a move of the tree is not possible"))?;
        drawn.state = made.state;
        drawn.cost = before.cost.plus(made.cost)?;
        drawn.call = call_value(space.eval, &made.step);
    }
    Ok(drawn)
}

fn plan_values(path: &[DrawnState]) -> PlanValues {
    let moves = &path[1..];
    PlanValues {
        plan: Value::list(moves.iter().map(|made| made.say.clone()).collect()),
        moves: Value::list(moves.iter().map(|made| made.call.clone()).collect()),
        cost: path[moves.len()].cost.into(),
        start: path[0].changes.iter().map(|(_, value)| value.clone()).collect(),
        changes: moves.iter().map(|made| made.changes.clone()).collect(),
    }
}
