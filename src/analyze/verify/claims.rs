//! Turns an answer into facts about the unknowns, by matching it leaf by leaf with what it names.

use super::answer::{Answer, is_gap, malformed, stray};
use crate::diagnostic::{Span, plural};
use crate::eval::{Eval, Stop, Valued};
use crate::file::In;
use crate::file::document::Entry;
use crate::lang::{Expr, is_name};
use crate::model::Fact;
use crate::value::{Array, Keys, Open, Ratio, Value, grid};

/// One thing that an answer says.
pub struct Claim {
    /// Such as `grid[1, 3] = 5`.
    pub text: String,
    pub place: Span,
    pub fact: Fact,
}

#[derive(Default)]
pub struct Claims<'p> {
    pub facts: Vec<Claim>,
    /// Shown values that can be worked out only on a whole solution, each with what was written for it.
    pub searched: Vec<(In<'p, Expr>, Value)>,
    pub has_gaps: bool,
    /// Whether a list that is too short is wrong, and not just unfinished.
    is_strict: bool,
    pub(super) is_unfinished: bool,
}

impl<'p> Claims<'p> {
    /// The evaluator must have every unknown open. Faults of the answer are left in it.
    pub fn read(eval: &mut Eval<'p>, answer: &Answer) -> Valued<Self> {
        let mut claims = Claims { is_unfinished: answer.is_unfinished, ..Claims::default() };
        for entry in &answer.entries {
            let result = claims.add(eval, entry);
            eval.note(result)?;
        }
        crate::solve::stop_on_errors(eval).map(|()| claims)
    }

    fn add(&mut self, eval: &mut Eval<'p>, entry: &Entry<Value>) -> Valued<()> {
        let (program, name, before) = (eval.program, &*entry.name, self.facts.len());
        let unknowns = program.public_variables();
        let unknown = unknowns.iter().copied().find(|&at| program.variables[at].name == name);
        let result = match program.show.iter().find(|shown| shown.name == name) {
            Some(&shown) => self.add_shown(eval, shown, &entry.item),
            None => {
                let shown = program.show.iter().map(|shown| shown.name);
                let names: indexmap::IndexSet<&str> =
                    shown.chain(unknowns.iter().map(|&at| program.variables[at].name)).collect();
                Err(stray(entry, &Vec::from_iter(names)).into())
            }
        };
        let result = match (result, unknown) {
            (Err(Stop::Fault(_)), Some(unknown)) => {
                self.facts.truncate(before);
                let value = eval.variable(unknown)?;
                self.compare(eval, name, &value, &entry.item)
            }
            (result, _) => result,
        };
        self.facts[before..].iter_mut().for_each(|claim| claim.place = claim.place.or(entry.span));
        result.map_err(|stop| stop.at(entry.span))
    }

    fn add_shown(&mut self, eval: &mut Eval<'p>, shown: In<'p, Expr>, written: &Value) -> Valued<()> {
        if let Some((value, defined)) = open_value(eval, shown.document, &[], shown.item)? {
            self.claim(format!("{} has a value", shown.name), written, defined);
            return self.compare(eval, shown.name, &value, written);
        }
        if is_gap(written) && written.as_str() != Some("") {
            self.has_gaps = true;
        } else if !self.invert(eval, shown, written)? {
            self.searched.push((shown, written.clone()));
        }
        Ok(())
    }

    pub(super) fn claim(&mut self, text: String, written: &Value, fact: Fact) {
        if fact != Fact::TRUE {
            self.facts.push(Claim { text, place: written.nearest_place(), fact });
        }
    }

    /// `path` names the part of the answer that `written` is.
    fn compare(&mut self, eval: &mut Eval, path: &str, value: &Value, written: &Value) -> Valued<()> {
        eval.spend(1)?;
        let Some(array) = value.as_array().filter(|_| !is_gap(written)) else {
            return self.compare_leaf(eval, path, value, written);
        };
        let parts = parts_of(eval, path, &array, written)?;
        if (parts.len() as u128) < array.len {
            self.has_gaps = true;
            self.claim(
                format!("{path} has {}", plural(parts.len(), "item")),
                written,
                Fact::of(!self.is_strict),
            );
        }
        let mut seen = rustc_hash::FxHashSet::default();
        for (key, part) in parts {
            let inner = match &key {
                _ if key.as_str().is_some_and(is_name) => format!("{path}.{key}"),
                _ if key.as_cell().is_some() => format!("{path}{key}"),
                _ => format!("{path}[{}]", key.quoted()),
            };
            let place = key.nearest_place().or(part.nearest_place());
            let Some(at) = array.locate(&key) else {
                let first = array.key_list().iter().next();
                let help =
                    first.map_or("leave it empty".into(), |key| format!("its first key is {}", key.quoted()));
                return Err(malformed(place, format!("there is no {inner}")).help(help).into());
            };
            if !seen.insert(at) {
                return Err(malformed(place, format!("{inner} is given twice"))
                    .help("remove one of the two")
                    .into());
            }
            self.compare(eval, &inner, &array.item(at), &part)?;
        }
        Ok(())
    }

    fn compare_leaf(&mut self, eval: &mut Eval, path: &str, value: &Value, written: &Value) -> Valued<()> {
        let fact = same(eval, value, written)?;
        if fact == Fact::FALSE && is_gap(written) {
            self.has_gaps = true;
            return Ok(());
        }
        if fact == Fact::FALSE && value.is_number() && !written.is_number() {
            let wanted = if value.as_fact().is_some() { "true or false" } else { "a number" };
            let fault =
                malformed(written.place(), format!("{path} is {wanted}, not {}", written.described()));
            return Err(fault.help(format!("write {wanted}, or \".\" if it is not filled in yet")).into());
        }
        self.claim(format!("{path} = {}", written.quoted()), written, fact);
        Ok(())
    }
}

/// Whether a known value is what was written for it, but for any gaps.
pub fn fits(eval: &mut Eval, value: &Value, written: &Value) -> Valued<bool> {
    let mut claims = Claims { is_strict: true, ..Claims::default() };
    match claims.compare(eval, "", value, written) {
        Err(Stop::Fault(_)) => Ok(false),
        result => result.map(|()| claims.facts.is_empty()),
    }
}

/// The value of an expression in terms of the unknowns and the fact that it has one, unless it needs them known.
pub(super) fn open_value<'p>(
    eval: &mut Eval<'p>,
    document: usize,
    locals: &[Value],
    expr: &'p Expr,
) -> Valued<Option<(Value, Fact)>> {
    match eval.within(document, locals, |eval| eval.attempt(|eval| eval.eval(expr))) {
        Err(Stop::Fault(_)) => Ok(None),
        result => result.map(|(value, defined)| value.map(|value| (value, defined))),
    }
}

/// The fact that a value is what was written, in one of the forms that Gordian prints it in.
pub(super) fn same(eval: &mut Eval, value: &Value, written: &Value) -> Valued<Fact> {
    let fact = eval.equal(value, written)?;
    if fact != Fact::FALSE {
        return Ok(fact);
    }
    if let Some(Open::Cases(cases)) = value.as_open() {
        let alike = cases.iter().filter(|case| !case.1.is_open() && case.1.as_written() == *written);
        if let Some(case) = alike.into_iter().next() {
            return Ok(case.0);
        }
    }
    let other = match written.as_str() {
        Some("#" | "*" | "true") if value.as_fact().is_some() => Some(Value::bool(true)),
        Some("false") => Some(Value::bool(false)),
        Some(text) => number_in(text),
        None => written.as_ratio().map(|_| Value::text(written.to_string())),
    };
    other.map_or(Ok(Fact::FALSE), |other| eval.equal(value, &other))
}

fn number_in(text: &str) -> Option<Value> {
    let number = |text| Ratio::parse(text)?.ok();
    match text.split_once('/') {
        Some((over, under)) => {
            number(over)?.times(number(under).filter(|under| under.num != 0)?.inverse()).ok().map(Value::from)
        }
        None => number(text).map(Value::from),
    }
}

/// The items of a written list. A text has them between blanks, as `--show` prints them.
pub(super) fn items_of(path: &str, written: &Value) -> Valued<Vec<Value>> {
    if let Value::Text(text, place) = written {
        let word = |word: &str| {
            number_in(word)
                .unwrap_or_else(|| Value::text(word))
                .placed(text.span(text.range_of(word)).or(*place))
        };
        let words = text.string.split(|c: char| c.is_whitespace() || c == ',');
        return Ok(words.filter(|word| !word.is_empty()).map(word).collect());
    }
    let refuse = || {
        malformed(written.place(), format!("{path} is a list, not {}", written.described()))
            .help("write its items between square brackets")
    };
    Ok(written.as_list().ok_or_else(refuse)?.to_vec()?)
}

/// The written parts of an array, each with its key.
fn parts_of(eval: &mut Eval, path: &str, array: &Array, written: &Value) -> Valued<Vec<(Value, Value)>> {
    if let Some(table) = written.as_array().filter(|table| table.is_table()) {
        // TOML and JSON have only texts for keys.
        let by_text: rustc_hash::FxHashMap<String, Value> =
            array.key_list().iter().map(|key| (key.to_string().replace(' ', ""), key)).collect();
        let key = |key: Value| match by_text.get(&key.to_string().replace(' ', "")) {
            Some(own) if array.locate(&key).is_none() => own.clone().placed(key.place()),
            _ => key,
        };
        return Ok(table.entries().map(|(written, item)| (key(written), item)).collect());
    }
    let is_by_cell = array.len > 0 && array.key_list().iter().all(|key| key.as_cell().is_some());
    match array.keys {
        Keys::Grid { height, width } => cells_of(eval, path, (height, width), written),
        Keys::List if written.as_str().is_some() && array.iter().all(|row| row.as_list().is_some()) => {
            let rows =
                grid::read(written, &mut eval.faults)?.as_array().map_or(Vec::new(), |grid| grid.rows());
            parts_of(eval, path, array, &Value::list(rows).placed(written.place()))
        }
        Keys::List => {
            let items = items_of(path, written)?;
            if let Some(extra) = usize::try_from(array.len).ok().and_then(|len| items.get(len)) {
                let message =
                    format!("{path} has {}, but this has {}", plural(array.len, "item"), items.len());
                return Err(malformed(extra.nearest_place(), message).help("remove what is too much").into());
            }
            Ok(items.into_iter().zip(1..).map(|(item, at)| (Value::int(at), item)).collect())
        }
        Keys::Other(_) if is_by_cell && written.as_str().is_some() => {
            let board = grid::read(written, &mut eval.faults)?.as_array();
            let cells = board.iter().flat_map(|board| board.entries());
            Ok(cells.filter(|(cell, _)| array.locate(cell).is_some()).collect())
        }
        Keys::Other(_) => {
            let refuse = |odd: &Value| {
                malformed(odd.place(), format!("{path} maps keys to values, and this is {}", odd.described()))
                    .help("write a table such as { a = 1 }, or a list of [key, value]")
            };
            let pair = |item: Value| match item.as_list().filter(|pair| pair.len == 2) {
                Some(pair) => Ok((pair.item(0), pair.item(1))),
                None => Err(refuse(&item).into()),
            };
            written.as_list().ok_or_else(|| refuse(written))?.iter().map(pair).collect()
        }
    }
}

fn cells_of(eval: &mut Eval, path: &str, size: (u32, u32), written: &Value) -> Valued<Vec<(Value, Value)>> {
    let shape = |board: &Value| match board.as_array()?.keys {
        Keys::Grid { height, width } => Some((height, width)),
        _ => None,
    };
    let fits = |board: &Value| {
        board.weight() == 0 || shape(board).is_some_and(|(height, width)| height <= size.0 && width == size.1)
    };
    let place = |mut fault: Box<crate::diagnostic::Fault>| {
        fault.span = fault.span.or(fault.culprit).or(written.place());
        fault
    };
    let board = match grid::read(written, &mut eval.faults) {
        Ok(board) if fits(&board) => board,
        plain => match grid::read_square(written, &mut eval.faults) {
            Ok(board) if fits(&board) => board,
            _ => plain.map_err(place)?,
        },
    };
    if !fits(&board) {
        let (height, width) = shape(&board).unwrap_or_default();
        let message = format!("{path} is {} by {}, but this grid is {height} by {width}", size.0, size.1);
        let help = format!("write {} of {}, with . for a gap", plural(size.0, "row"), plural(size.1, "cell"));
        return Err(malformed(written.place(), message).help(help).into());
    }
    Ok(board.as_array().iter().flat_map(|board| board.entries()).collect())
}
