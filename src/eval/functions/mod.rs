//! The built-in functions.

mod arrays;
mod constraints;
mod graphs;
mod grids;
mod text;
mod totals;

pub use grids::Views;
pub(super) use grids::{AROUND, SIDES};

use super::definitions::outside_show;
use super::{Eval, Looping, Valued, checked};
use crate::diagnostic::{Code, Fault};
use crate::lang::{Builtin, Expr, Form};
use crate::model::Fact;
use crate::value::{Open, Value};
use smallvec::SmallVec;

type Visit<'v, 'p> = &'v mut dyn FnMut(&mut Eval<'p>, Fact, Value) -> Valued<bool>;

impl<'p> Eval<'p> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &'p [Expr]) -> Valued {
        use Builtin::*;
        match builtin {
            All | Any | AllDifferent => self
                .boolean(|eval| eval.over_items(builtin, arguments).and_then(|value| eval.fact(&value)))
                .map(Value::truth),
            Sum | Product | Count | CountDistinct => self.over_items(builtin, arguments),
            Min | Max => self.extreme_of(builtin, arguments),
            Circuit | Connected | Loop => self
                .boolean(|eval| eval.on_values(builtin, arguments).and_then(|value| eval.fact(&value)))
                .map(Value::truth),
            Trace => self.trace(&arguments[0]),
            _ => self.on_values(builtin, arguments),
        }
    }

    /// A function that takes its items one by one, so that a filter may depend on unknowns.
    fn over_items(&mut self, builtin: Builtin, arguments: &'p [Expr]) -> Valued {
        if let [Expr { form: Form::Loop { key: None, item, loops }, .. }] = arguments {
            return self.aggregate(builtin, &mut |eval, visit| {
                eval.each(loops, Looping::Guarded, Fact::TRUE, &mut |eval, guard| {
                    let value = eval.eval(item)?;
                    visit(eval, guard, value).map_err(|stop| stop.at(item.span))
                })
            });
        }
        let array =
            if let [only] = arguments { self.eval(only)? } else { Value::list(self.eval_all(arguments)?) };
        self.over_array(builtin, &array)
    }

    fn over_array(&mut self, builtin: Builtin, value: &Value) -> Valued {
        if let Some(cases) = self.alternatives(value)? {
            return self.lift(&cases, |eval, value| eval.over_array(builtin, value));
        }
        let array = self.array(value, builtin.name())?;
        self.spend(array.size()?)?;
        self.aggregate(builtin, &mut |eval, visit| {
            for item in array.iter() {
                if !visit(eval, Fact::TRUE, item)? {
                    break;
                }
            }
            Ok(true)
        })
    }

    fn aggregate(
        &mut self,
        builtin: Builtin,
        items: &mut dyn FnMut(&mut Self, Visit<'_, 'p>) -> Valued<bool>,
    ) -> Valued {
        match builtin {
            Builtin::All | Builtin::Any => self.all_or_any(builtin == Builtin::All, items),
            Builtin::Sum | Builtin::Count => self.sum(builtin == Builtin::Count, items),
            _ => {
                let mut all = Vec::with_capacity(16);
                items(self, &mut |_, guard, value| {
                    all.push((guard, value));
                    Ok(crate::value::within_limit(all.len() as u128).map(|_| true)?)
                })?;
                match builtin {
                    Builtin::Product => self.product(all),
                    Builtin::CountDistinct => self.count_distinct(&all),
                    _ => self.all_different(&all).map(Value::truth),
                }
            }
        }
    }

    #[inline]
    fn on_values(&mut self, builtin: Builtin, arguments: &'p [Expr]) -> Valued {
        let mut values = SmallVec::<[Value; 3]>::new();
        for argument in arguments {
            values.push(self.eval(argument)?);
        }
        Ok(checked(self.apply(builtin, &values)?)?)
    }

    fn apply(&mut self, builtin: Builtin, values: &[Value]) -> Valued {
        use Builtin::*;
        let first = &values[0];
        let known_from = match builtin {
            Sorted | Unique | Where | Type | Orbit | Walk | Distances | Regions | Stretches | Random => 0,
            Grid if first.is_open() && first.as_list().is_some() => 1,
            Grid | SquareGrid | CharGrid | Join | Chars | Split | Replace | Upper | Ord | Chr | Str | Int => {
                0
            }
            Cells if values.len() == 2 => 0,
            Subsets | Windows | Blocks | Neighbors | Touching => 1,
            _ => 3,
        };
        if let Some(open) = values.iter().skip(known_from).find(|value| value.is_open()) {
            return Err(self.needs_known(open, &format!("`{}`", builtin.name())));
        }
        if matches!(first.as_open(), Some(Open::Cases(_) | Open::Range(..))) {
            let cases = self.alternatives(first)?.unwrap_or_default();
            return self.lift(&cases, |eval, first| {
                eval.apply(builtin, &[std::slice::from_ref(first), &values[1..]].concat())
            });
        }
        match builtin {
            Abs => self.absolute(first),
            Runs => self.runs(first),
            Circuit => self.is_circuit(first).map(Value::truth),
            Connected => self.connected(first, values.get(1)).map(Value::truth),
            Loop => self.is_loop(first).map(Value::truth),
            Orbit => self.orbit(first, &values[1]),
            Walk => self.walk(first),
            Distances => self.distances(first, &values[1]),
            Cells | Height | Width | Rows | Columns | Blocks | Neighbors | Touching | Regions | Stretches => {
                self.grid_function(builtin, values)
            }
            Grid | SquareGrid | CharGrid | Join | Chars | Split | Replace | Upper | Ord | Chr | Str | Int => {
                self.text_function(builtin, values)
            }
            Random => self.pick_at_random(first),
            _ => self.array_function(builtin, values),
        }
    }

    fn trace(&mut self, expr: &'p Expr) -> Valued {
        let plan = self.plan.clone().ok_or_else(outside_show)?;
        let now: Vec<Option<Value>> =
            (0..plan.start.len()).map(|slot| self.variables.known_value(slot).cloned()).collect();
        plan.start.iter().enumerate().for_each(|(slot, value)| self.set_slot(slot, Some(value.clone())));
        let at_each = |changes: &[(usize, Value)]| {
            changes.iter().for_each(|(slot, value)| self.set_slot(*slot, Some(value.clone())));
            self.spend(1)?;
            self.eval(expr)
        };
        let values: Valued<Vec<Value>> =
            [&[][..]].into_iter().chain(plan.changes.iter().map(Vec::as_slice)).map(at_each).collect();
        now.into_iter().enumerate().for_each(|(slot, value)| self.set_slot(slot, value));
        Ok(checked(Value::list(values?))?)
    }

    fn pick_at_random(&mut self, list: &Value) -> Valued {
        let list = list
            .as_array()
            .filter(|list| list.len > 0)
            .ok_or_else(|| list.is_not("a list with an item to pick"))?;
        let random = self.random.as_mut().ok_or_else(|| {
            Fault::unplaced(Code::PuzzleShape, "`random` works only in [generate]")
                .help("a puzzle must mean the same each time it is read")
        })?;
        self.draws += 1;
        Ok(list.item(random.below(list.size()?) as u128))
    }
}
