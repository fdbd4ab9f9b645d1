//! Indexing and slicing.

use super::{Eval, Stop, Valued};
use crate::diagnostic::{Code, Fault, closest, listing, plural};
use crate::file::Binding;
use crate::lang::{Expr, Form};
use crate::model::Fact;
use crate::value::{Array, Items, Keys, Open, Value};
use std::rc::Rc;

impl<'p> Eval<'p> {
    /// Whether a look-up that has no value would have been a boolean.
    pub(super) fn looks_up_boolean(&mut self, mut array: &'p Expr, keys: &'p [Expr]) -> Valued<bool> {
        let is_slice = |keys: &[Expr]| matches!(keys, [Expr { form: Form::Range(_), .. }]);
        if is_slice(keys) {
            return Ok(false);
        }
        let mut steps = keys.len();
        while let Form::Index(inner, keys) = &array.form {
            (array, steps) = (inner, steps + if is_slice(keys) { 0 } else { keys.len() });
        }
        let key = self.attempt(|eval| eval.subscript(keys))?.0;
        let mut item = self.attempt(|eval| eval.eval(array))?.0.unwrap_or_default();
        let is_row = steps == 1 && key.as_ref().is_some_and(Value::is_number) && item.type_name() == "grid";
        for _ in 0..steps + usize::from(keys.len() == 1 && key.is_some_and(|key| key.type_name() == "list")) {
            item = item.as_array().filter(|array| array.len > 0).map_or(item, |array| array.item(0));
        }
        Ok(item.as_fact().is_some() && !is_row)
    }

    #[inline]
    pub(super) fn index(&mut self, array_expr: &'p Expr, key_exprs: &'p [Expr]) -> Valued {
        if let [Expr { form: Form::Range(ends), .. }] = key_exprs {
            return self.slice(array_expr, ends);
        }
        // One element of a variable is read without building the whole array.
        let (array, key) = if let Form::Global(name) = array_expr.form
            && let Binding::Variable(at) = self.binding(name)
        {
            let key = self.subscript(key_exprs)?;
            match self.variables.slot_at(at, &key) {
                Some(slot) => return self.slot_value(slot),
                None => (self.eval(array_expr)?, key),
            }
        } else {
            (self.eval(array_expr)?, self.subscript(key_exprs)?)
        };
        match self.lookup(&array, &key) {
            Err(Stop::Undefined) => Err(self.missing(&array, &key, array_expr, key_exprs)),
            result => result,
        }
    }

    #[inline]
    pub(super) fn subscript(&mut self, exprs: &'p [Expr]) -> Valued {
        match exprs {
            [only] => self.eval(only),
            [first, second] => Ok(Value::pair(self.eval(first)?, self.eval(second)?)),
            _ => Ok(Value::list(self.eval_all(exprs)?)),
        }
    }

    /// An error, unless what is missing depends on an unknown or the state.
    pub(super) fn missing(&self, array: &Value, key: &Value, array_expr: &Expr, key_exprs: &[Expr]) -> Stop {
        if key_exprs.iter().any(|key| self.varies(key))
            || !self.program.is_plan && self.shape_varies(array_expr)
        {
            return Stop::Undefined;
        }
        let written = self.program.loaded.sources.text(array_expr.span);
        let name = if written.len() < 40 && !written.is_empty() {
            format!("`{written}`")
        } else {
            format!("this {}", array.type_name())
        };
        let len = array
            .as_array()
            .map_or(array.as_str().map_or(0, |text| text.chars().count() as u128), |array| array.len);
        let zero = key.as_i64() == Some(0) || key.as_cell().is_some_and(|cell| cell.0 == 0 || cell.1 == 0);
        let help = match array.as_array().map(|array| array.keys.clone()) {
            _ if len == 0 => "it is empty".into(),
            None if key.as_cell().is_some() => "it is a text; read it with `grid(...)` first".into(),
            Some(Keys::Grid { height, width }) => format!("its cells run from [1, 1] to [{height}, {width}]"),
            Some(Keys::Other(keys)) => {
                let texts: Vec<Value> = keys.iter().take(1_000).collect();
                match key.as_str().and_then(|wrong| closest(wrong, texts.iter().filter_map(Value::as_str))) {
                    Some(near) => format!("did you mean '{near}'?"),
                    None => advice_on_keys(array, &texts, key),
                }
            }
            _ if matches!(key.as_str(), Some("length" | "len" | "size")) => "write `len(...)`".into(),
            _ if matches!(key, Value::Ratio(..)) && key.as_whole().is_none() => {
                "a position is a whole number; `//` divides and rounds down".into()
            }
            _ if key.as_i64().is_some_and(|at| at < 0) => {
                format!("positions run from 1 to {len}; the last item is at `len(...)`")
            }
            _ if self.program.is_plan && key_exprs.iter().any(|key| matches!(key.form, Form::Terms(..))) => {
                format!(
                    "it has {}, numbered from 1; keep a move within them with `if` in its `for`",
                    plural(len, "item")
                )
            }
            _ => format!("it has {}, numbered from 1", plural(len, "item")),
        };
        let advice = if zero { "; counting starts at 1, not at 0" } else { "" };
        let fault = Fault::unplaced(Code::NoSuchItem, format!("{name} has nothing at {}", key.quoted()));
        fault.label("no such item").help(help + advice).blame(key.nearest_place()).into()
    }

    /// `array[key]`, which is undefined where the key is missing.
    #[inline]
    pub(super) fn lookup(&mut self, array: &Value, key: &Value) -> Valued {
        match (array, key) {
            (&Value::Pair(row, column, place), &Value::Int(at @ 1..=2, _)) => {
                Ok(Value::Int(if at == 1 { row } else { column }.into(), place))
            }
            (Value::Array(items, _), Value::Int(..) | Value::Pair(..) | Value::Text(..)) => {
                items.get(key).map_or_else(|| self.unusual_lookup(array, key), Ok)
            }
            _ => self.unusual_lookup(array, key),
        }
    }

    fn unusual_lookup(&mut self, value: &Value, key: &Value) -> Valued {
        if let Some(result) = self.lift_either(value, key, Self::lookup) {
            return result;
        }
        if let Value::Text(..) = value {
            if let Some(at) = key.as_whole() {
                return self.part(value, &Array::range(at, at).into());
            }
            let characters = self.characters(value)?;
            return self.lookup(&characters, key);
        }
        let array = self.array(value, "an index")?;
        key.check_weight()?;
        if !key.is_open()
            && let Some(item) = array.get(key)
        {
            return Ok(item);
        }
        match &array.keys {
            Keys::Grid { .. } if key.is_number() => {
                let rows = self.rows(value)?;
                return self.lookup(&rows, key);
            }
            // `a[i, j]` is `a[i][j]` on a list of lists.
            Keys::List if array.len > 0 && !array.item(0).is_number() => {
                if let Some(path) = key.as_list().filter(|path| path.len >= 2) {
                    return path.iter().try_fold(value.clone(), |inner, step| self.lookup(&inner, &step));
                }
            }
            _ => {}
        }
        if key.is_open() { self.open_lookup(&array, key) } else { Err(Stop::Undefined) }
    }

    fn open_lookup(&mut self, array: &Rc<Array>, key: &Value) -> Valued {
        if let Items::Range { first } = array.items {
            let inside = self.member(key, &array.key_list().into())?;
            self.need(inside)?;
            return self.total(&[(key.clone(), 1), (Value::whole(first - 1), 1)]);
        }
        let lists_cheaply =
            matches!(key.as_open(), Some(Open::Number(sum, _)) if self.circuit.is_listable(sum));
        if self.is_indirect(array) && !lists_cheaply {
            return self.indirect_lookup(array, key);
        }
        if (lists_cheaply || array.len > 4_096)
            && let Some(cases) = self.known_cases(key, 4_096)?
        {
            return self.lift(&cases, |_, key| array.get(key).ok_or(Stop::Undefined));
        }
        self.make_room(array.len)?;
        let mut cases = array
            .entries()
            .map(|(other, item)| Ok((self.equal(key, &other)?, item)))
            .collect::<Valued<Vec<_>>>()?;
        cases.retain(|case| case.0 != Fact::FALSE);
        let found = self.circuit.any(cases.iter().map(|case| case.0));
        self.need(found)?;
        cases[0].0 = self.circuit.or(cases[0].0, !found);
        self.merge(cases)
    }

    fn slice(&mut self, array_expr: &'p Expr, end_exprs: &'p [Expr; 2]) -> Valued {
        let (value, (first, last)) = (self.eval(array_expr)?, self.range_ends(end_exprs)?);
        let range = self.range(&first, &last)?;
        match self.part(&value, &range) {
            Err(Stop::Undefined) => {
                let outside = if first.as_whole().is_some_and(|first| first < 1) { first } else { last };
                Err(self.missing(&value, &outside, array_expr, end_exprs))
            }
            result => result,
        }
    }

    fn part(&mut self, value: &Value, range: &Value) -> Valued {
        if let Some(result) = self.lift_either(value, range, Self::part) {
            return result;
        }
        let positions = self.array(range, "a slice")?;
        let skipped = if positions.len == 0 { 0 } else { positions.item(0).as_whole().unwrap_or(0) - 1 };
        let skipped = u128::try_from(skipped).map_err(|_| Stop::Undefined)?;
        if let Value::Text(text, _) = value {
            let boundary = |count: u128| {
                count.try_into().ok().and_then(|count| text.offset_after(count)).ok_or(Stop::Undefined)
            };
            let bytes = boundary(skipped)?..boundary(skipped + positions.len)?;
            self.spend(bytes.len() / 16)?;
            return Ok(Value::Text(Rc::new(text.slice(bytes.clone())), text.span(bytes).or(value.place())));
        }
        let list = value.as_list().ok_or_else(|| value.is_not("a list or a text"))?;
        if skipped + positions.len > list.len {
            return Err(Stop::Undefined);
        }
        if let Items::Range { first } = list.items {
            let first = first + skipped as i128;
            return Ok(Array::range(first, first + positions.len as i128 - 1).into());
        }
        self.make_room(positions.len)?;
        Ok(Value::list((skipped..skipped + positions.len).map(|at| list.item(at)).collect()))
    }
}

/// For a table or a map, of which `keys` are the first keys.
fn advice_on_keys(array: &Value, keys: &[Value], wrong: &Value) -> String {
    let starts_so =
        |key: &&Value| key.as_list().is_some_and(|parts| parts.len > 1 && parts.item(0) == *wrong);
    if let Some(whole) = keys.iter().find(starts_so) {
        return format!("write the whole key in one pair of brackets, as in {}", whole.quoted());
    }
    let known = listing(keys.iter().map(Value::quoted), "and");
    let is_value = array.as_array().is_some_and(|array| array.iter().take(1_000).any(|item| item == *wrong));
    let advice = if is_value { "; a loop gives its values, so loop over `keys(...)` for these" } else { "" };
    format!("its keys are {known}{advice}")
}
