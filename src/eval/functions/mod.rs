//! The built-in functions.
//!
//! To add one, give it a line in `lang/builtin.rs`, and an arm in `known_from` and in `apply`; the compiler
//! asks for both. Write its body in the file of its family. A function on known values needs only `Metered`,
//! and one that also works on unknowns needs `Operations`. Its row in `docs/functions.md` is run as a test.

mod aggregates;
mod arrays;
mod boards;
mod constraints;
mod graphs;
mod grids;
mod groups;
mod numbers;
mod shapes;
mod sorting;
mod text;

pub(super) use boards::{BoardCells, StepsFrom, has_holes, values_by_cell};

use super::definitions::outside_show;
use super::operations::{Operations, characters};
use super::{Eval, Stop, Valued};
use crate::diagnostic::{Code, Fault};
use crate::lang::{Builtin, Expr};
use crate::random::Random;
use crate::value::{Lattice, ListUse, Open, Value, Wanted};
use aggregates::Aggregate;
use numbers::Extreme;
use smallvec::SmallVec;

/// Calls a built-in function. `file::link` has checked the number of arguments.
pub fn call<'p>(eval: &mut Eval<'p>, builtin: Builtin, arguments: &'p [Expr]) -> Valued {
    debug_assert!(builtin.arity().contains(&arguments.len()));
    if !builtin.is_condition() {
        return evaluate(eval, builtin, arguments);
    }
    let holds = eval.boolean(|eval| {
        let value = evaluate(eval, builtin, arguments)?;
        eval.operations().fact(&value)
    })?;
    Ok(Value::truth(holds))
}

/// The functions that are named here need their arguments as they are written. All others get values.
#[inline(always)]
fn evaluate<'p>(eval: &mut Eval<'p>, builtin: Builtin, arguments: &'p [Expr]) -> Valued {
    let aggregate = match builtin {
        Builtin::All => Aggregate::All,
        Builtin::Any => Aggregate::Any,
        Builtin::Sum => Aggregate::Sum,
        Builtin::Count => Aggregate::Count,
        Builtin::Product => Aggregate::Product,
        Builtin::AllDifferent => Aggregate::AllDifferent,
        Builtin::CountDistinct => Aggregate::CountDistinct,
        Builtin::Min => return numbers::extreme_of(eval, Extreme::Least, arguments),
        Builtin::Max => return numbers::extreme_of(eval, Extreme::Greatest, arguments),
        Builtin::Directions => return Ok(boards::cell_list(eval.operations().lattice().directions())),
        Builtin::Trace => return trace(eval, &arguments[0]),
        Builtin::Random => return pick_at_random(eval, &arguments[0]),
        _ => return on_values(eval, builtin, arguments),
    };
    aggregates::call(eval, aggregate, ListUse::Other(builtin.name()), arguments)
}

#[inline(never)]
fn on_values<'p>(eval: &mut Eval<'p>, builtin: Builtin, arguments: &'p [Expr]) -> Valued {
    let mut values = SmallVec::<[Value; 3]>::new();
    for argument in arguments {
        values.push(eval.eval(argument)?);
    }
    let mut ops = eval.operations();
    let result = match ops.attempt(|ops| apply(ops, builtin, &values)) {
        // Some part of an argument, such as a key for `group`, has to be known.
        Err(stop) if stop.wants_known() && ops.tries_cases() => try_each(&mut ops, builtin, &values, 0),
        Ok((Some(value), defined)) => ops.need(defined).map(|()| value),
        Ok((None, _)) => Err(Stop::Undefined),
        Err(stop) => Err(stop),
    };
    match result {
        Ok(value) => eval.meter.check_nesting(value),
        Err(Stop::Undefined) if !arguments.iter().any(|argument| eval.varies(argument)) => {
            Err(why_undefined(builtin, &values))
        }
        Err(stop) => Err(stop),
    }
}

/// The error for a call that has no value, whatever the unknowns are.
#[cold]
fn why_undefined(builtin: Builtin, values: &[Value]) -> Stop {
    match (builtin, values) {
        (Builtin::Position, [list, item]) => {
            let message = format!("{} is not in this {}", item.quoted(), list.type_name());
            let help = "test with `in` first; `where(list, value)` gives every position, or none";
            Fault::unplaced(Code::NoSuchItem, message).help(help).blame(item.place()).into()
        }
        (Builtin::Sqrt, [number]) => {
            let fault = Fault::unplaced(Code::Undefined, format!("{number} has no square root"));
            fault.help("`sqrt` takes a number that is not negative").blame(number.place()).into()
        }
        _ => Stop::Undefined,
    }
}

/// The position from which on the arguments must be known, if some must.
#[inline]
fn known_from(builtin: Builtin, values: &[Value]) -> Option<usize> {
    use Builtin::*;
    match builtin {
        // A list of lists of unknowns only has to be laid out.
        Grid if values[0].is_open() && values[0].as_list().is_some() => None,
        Cells | Edges => (values.len() == 2).then_some(0),
        Unique | Where | Type | Orbit | Walk | Distances | Regions | Stretches | Random => Some(0),
        Grid | SquareGrid | CharGrid | Join | Chars | Split | Replace | Upper | Ord | Chr | Str | Int => {
            Some(0)
        }
        Groups | Walks => Some(0),
        GroupSize | SameGroup | GroupOf | SameShape | Paths => Some(1),
        Divides => None,
        Subsets | Windows | Blocks | Neighbors | Touching => Some(1),
        Degree | Ray | Lines | Placements => Some(1),
        Orientations | Hexagon | Triangle | Board => Some(0),
        Sqrt | Sorted | Position | Directions => None,
        Abs | Runs | Circuit | Connected | Loop | Height | Width | Rows | Columns => None,
        Len | Keys | Get | Reverse | Zip | Flatten | Pairs | Group => None,
        Sum | Product | Min | Max | Count | All | Any | AllDifferent | CountDistinct | Trace => None,
    }
}

/// Applies a function to each value that its arguments from position `from` on can take.
#[cold]
fn try_each(ops: &mut Operations, builtin: Builtin, values: &[Value], from: usize) -> Valued {
    let (kept, tried) = values.split_at(from);
    let cases = ops.cases_for(&Value::list(tried.to_vec()), format!("`{}`", builtin.name()).as_str())?;
    ops.lift(&cases, |ops, tried| {
        let tried = tried.as_array().map_or(Ok(Vec::new()), |tried| tried.to_vec())?;
        apply(ops, builtin, &[kept, &tried].concat())
    })
}

fn apply(ops: &mut Operations, builtin: Builtin, values: &[Value]) -> Valued {
    use Builtin::*;
    let first = &values[0];
    if let Some(from) = known_from(builtin, values)
        && values[from..].iter().any(Value::is_open)
        && !(matches!(builtin, Where | Unique) && first.is_open() && ops.tries_cases())
    {
        return try_each(ops, builtin, values, from);
    }
    // On a choice among arrays, a function works case by case.
    if matches!(first.as_open(), Some(Open::Cases(_) | Open::Range(..) | Open::Runs(_)))
        && let Some(cases) = ops.alternatives(first)?
    {
        return ops.lift(&cases, |ops, first| {
            apply(ops, builtin, &[std::slice::from_ref(first), &values[1..]].concat())
        });
    }
    let array = |ops: &mut Operations| ops.array(first, ListUse::Other(builtin.name()));
    match builtin {
        Abs => numbers::absolute(ops, first),
        Sqrt => numbers::square_root(ops, first),

        Runs => constraints::runs(ops, first),
        Circuit => constraints::is_circuit(ops, first).map(Value::truth),
        Connected => constraints::connected(ops, first, values.get(1)).map(Value::truth),
        Loop => constraints::is_loop(ops, first).map(Value::truth),

        Paths => groups::paths(ops, first, &values[1]).map(Value::truth),

        GroupSize => groups::size(ops, first, &values[1]),
        SameGroup => groups::same_group(ops, first, &values[1], &values[2]).map(Value::truth),
        SameShape => groups::same_shape(ops, first, &values[1], &values[2]).map(Value::truth),
        GroupOf => groups::members(ops, first, &values[1]),
        Divides => groups::divides(ops, first).map(Value::truth),
        Groups => groups::labels(ops, first),

        Type => Ok(Value::text(first.type_name())),
        Len => arrays::len(ops, first),
        Get => arrays::get(ops, first, &values[1], &values[2]),
        Reverse => arrays::reverse(ops, first),
        Keys => Ok(array(ops)?.key_list().into()),
        Zip => arrays::zip(&*array(ops)?, &values[1], ops),
        Flatten => arrays::flatten(&*array(ops)?, ops),
        Group => arrays::group(&*array(ops)?, ops),
        Pairs => arrays::subsets(&*array(ops)?, &Value::int(2), &mut ops.work),
        Subsets => arrays::subsets(&*array(ops)?, &values[1], &mut ops.work),
        Windows => arrays::windows(&*array(ops)?, &values[1], &mut ops.work),
        Sorted => sorting::sorted(&*array(ops)?, ops),
        Position => arrays::position(&*array(ops)?, &values[1], ops),
        Unique if first.is_open() => arrays::unique_of_open(&*array(ops)?, ops),
        Where if first.is_open() => arrays::keys_of_open(&*array(ops)?, &values[1], ops),
        Unique => arrays::unique(&*array(ops)?, &mut ops.work),
        Where => arrays::keys_of(&*array(ops)?, &values[1], &mut ops.work),

        Degree => graphs::degree(ops, first, &values[1]),
        Orbit => graphs::orbit(&mut ops.work, first, &values[1]),
        Walk => graphs::walk(ops, first),
        Walks => match values.get(1) {
            Some(stops) => graphs::walks_between(ops, first, stops),
            None => graphs::walks(ops, first),
        },
        Distances => graphs::distances(&mut ops.work, first, &values[1]),

        Cells if values.len() == 2 => grids::rectangle(first, &values[1]),
        Cells => grids::cells(ops, first),
        Height => ops.as_grid(first).map(|(_, height, _)| height.into()),
        Width => ops.as_grid(first).map(|(_, _, width)| width.into()),
        Rows => ops.rows(first),
        Columns => ops.columns(first),
        Blocks => grids::blocks(ops, first, &values[1], &values[2]),
        Neighbors => boards::near(ops, first, &values[1], Lattice::sides),
        Touching => boards::near(ops, first, &values[1], Lattice::around),
        Edges if values.len() == 2 => boards::edges_of_rectangle(ops, first, &values[1]),
        Edges => boards::edges(ops, first),
        Ray => boards::ray(ops, first, &values[1], &values[2]),
        Lines => boards::lines(ops, first, values.get(1)),
        Hexagon => boards::hexagon(ops, first),
        Triangle => boards::triangle(ops, first),
        Board => grids::read_board(ops, first),
        Orientations => shapes::orientations(ops, first, values.get(1)),
        Placements => shapes::placements(ops, first, &values[1], values.get(2)),
        Regions => grids::regions(ops, first),
        Stretches => grids::stretches(&mut ops.work, first, &values[1]),
        Grid => grids::read(ops, first),
        SquareGrid => grids::read_square(ops, first),
        CharGrid => grids::read_drawing(ops, first, &values[1]),

        Chars => characters(&mut ops.work, first),
        Join => text::join(&mut ops.work, first, &values[1]),
        Split => text::split(&mut ops.work, first, values.get(1)),
        Replace => text::replace(&mut ops.work, first, &values[1], &values[2]),
        Upper => text::upper(&mut ops.work, first),
        Str => text::to_text(&mut ops.work, first),
        Int => text::to_whole(&mut ops.work, first),
        Ord => text::code_of(first),
        Chr => text::from_code(first),

        Sum | Product | Min | Max | Count | All | Any | AllDifferent | CountDistinct | Trace | Random
        | Directions => {
            unreachable!("`evaluate` has dealt with `{}`", builtin.name())
        }
    }
}

/// `trace(expr)`: its value in each state of the plan. The variables are left as they were.
#[inline(never)]
fn trace<'p>(eval: &mut Eval<'p>, expr: &'p Expr) -> Valued {
    let plan = eval.plan().ok_or_else(outside_show)?;
    let before: Vec<Option<Value>> =
        (0..plan.start.len()).map(|slot| eval.variables.known_value(slot).cloned()).collect();
    let start: Vec<(usize, Value)> = plan.start.iter().cloned().enumerate().collect();
    let value_after = |changes: &Vec<(usize, Value)>| {
        for (slot, value) in changes {
            eval.set_slot(*slot, Some(value.clone()));
        }
        eval.spend(1)?;
        eval.eval(expr)
    };
    let values: Valued<Vec<Value>> = [&start].into_iter().chain(&plan.changes).map(value_after).collect();
    for (slot, value) in before.into_iter().enumerate() {
        eval.set_slot(slot, value);
    }
    eval.meter.check_nesting(Value::list(values?))
}

/// The source of `random`, which has numbers only while a puzzle is being generated.
#[derive(Default)]
pub struct Dice {
    random: Option<Random>,
    draws: u64,
}

impl Dice {
    pub fn swap(&mut self, random: Option<Random>) -> Option<Random> {
        std::mem::replace(&mut self.random, random)
    }

    /// How often it has been used. A call during which this grows must not be remembered.
    #[inline]
    pub fn draws(&self) -> u64 {
        self.draws
    }
}

#[inline(never)]
fn pick_at_random<'p>(eval: &mut Eval<'p>, expr: &'p Expr) -> Valued {
    let value = eval.eval(expr)?;
    eval.operations().require_known(&value, "`random`")?;
    let list = value.as_array().filter(|list| list.len > 0);
    let list = list.ok_or_else(|| value.is_not(Wanted::List("a list with an item to pick")))?;
    let random = eval.dice.random.as_mut().ok_or_else(|| {
        Fault::unplaced(Code::PuzzleShape, "`random` works only in [generate]")
            .help("a puzzle must mean the same each time it is read")
    })?;
    eval.dice.draws += 1;
    Ok(list.item(random.below(list.size()?) as u128))
}
