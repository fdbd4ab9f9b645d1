//! Indexing and slicing as they are written, and the error for a key that is not there.

use super::{Eval, Stop, Valued};
use crate::diagnostic::{Code, Fault, closest, listing, plural};
use crate::file::Binding;
use crate::lang::{Expr, Form};
use crate::value::{Keys, Sort, Value};

impl<'p> Eval<'p> {
    #[inline]
    pub(super) fn index(&mut self, array_expr: &'p Expr, key_exprs: &'p [Expr]) -> Valued {
        if let [Expr { form: Form::Range(ends), .. }] = key_exprs {
            return self.slice(array_expr, ends);
        }
        // One element of a variable is read without building the whole array.
        let (array, key) = if let Form::Global(name) = array_expr.form
            && let Binding::Variable(at) = self.binding(name)
        {
            let key = self.one_or_list(key_exprs)?;
            match self.variables.slot_at(at, &key) {
                Some(slot) => return self.slot_value(slot),
                None => (self.eval(array_expr)?, key),
            }
        } else {
            (self.eval(array_expr)?, self.one_or_list(key_exprs)?)
        };
        match self.operations().lookup(&array, &key) {
            Err(Stop::Undefined) => Err(self.missing(&array, &key, array_expr, key_exprs)),
            result => result,
        }
    }

    fn slice(&mut self, array_expr: &'p Expr, end_exprs: &'p [Expr; 2]) -> Valued {
        let (value, (first, last)) = (self.eval(array_expr)?, self.range_ends(end_exprs)?);
        let range = self.operations().range(&first, &last)?;
        match self.operations().slice(&value, &range) {
            Err(Stop::Undefined) => {
                let outside = if first.as_whole().is_some_and(|first| first < 1) { first } else { last };
                Err(self.missing(&value, &outside, array_expr, end_exprs))
            }
            result => result,
        }
    }

    /// Whether a look-up that has no value would have been a boolean.
    pub(super) fn looks_up_boolean(&mut self, mut array: &'p Expr, keys: &'p [Expr]) -> Valued<bool> {
        let is_slice = |keys: &[Expr]| matches!(keys, [Expr { form: Form::Range(_), .. }]);
        if is_slice(keys) {
            return Ok(false);
        }
        let mut steps = keys.len();
        while let Form::Index(inner, keys) = &array.form {
            array = inner;
            steps += if is_slice(keys) { 0 } else { keys.len() };
        }
        let (key, _) = self.attempt(|eval| eval.one_or_list(keys))?;
        let (whole, _) = self.attempt(|eval| eval.eval(array))?;
        // The first item at each level stands for all.
        let mut item = whole.unwrap_or_default();
        let is_row = steps == 1 && key.as_ref().is_some_and(Value::is_number) && item.sort() == Sort::Grid;
        for _ in 0..steps + usize::from(keys.len() == 1 && key.is_some_and(|key| key.sort() == Sort::List)) {
            item = item.as_array().filter(|array| array.len > 0).map_or(item, |array| array.item(0));
        }
        Ok(item.as_fact().is_some() && !is_row)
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
        let zero =
            key.as_i64() == Some(0) || key.as_cell().is_some_and(|(row, column)| row == 0 || column == 0);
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
