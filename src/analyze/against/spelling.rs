//! Spells out a list or a text that depends on unknowns, as the items or letters that it may have.
//!
//! Two files may build one list by a filter and without, or one text by `join` and by a template. Their formulas
//! then differ, but what they spell can still be compared in a circuit.

use crate::eval::{Eval, Looping, Stop, Valued};
use crate::file::Binding;
use crate::lang::{Builtin, Expr, Form};
use crate::model::{Fact, Sum};
use crate::value::{Open, Sort, Value};

const MOST_SYMBOLS: usize = 2_000;
/// The most values that a part of a text may have.
const MOST_CASES: usize = 1_000;
/// Definitions are looked through to this depth.
const DEEPEST: usize = 40;
/// Anything that cannot be spelt ends the attempt with this.
const UNSPELLABLE: Stop = Stop::Poisoned;

/// An item or a letter, which is there if its fact holds.
struct Symbol {
    is_there: Fact,
    value: Value,
}

pub struct Spelling {
    pub is_text: bool,
    symbols: Vec<Symbol>,
}

/// An expression at a place where the evaluator has its loop names bound.
#[derive(Clone, Copy)]
struct Occurrence<'p> {
    document: usize,
    expr: &'p Expr,
    /// That the filters around it keep it.
    guard: Fact,
    depth: usize,
}

enum ListItem<'p> {
    Value(Symbol),
    Written(Occurrence<'p>),
}

type ItemVisitor<'v, 'p> = &'v mut dyn FnMut(&mut Eval<'p>, ListItem<'p>) -> Valued<()>;

impl<'p> Occurrence<'p> {
    fn part(self, expr: &'p Expr) -> Self {
        Occurrence { expr, ..self }
    }

    fn binding(self, eval: &Eval) -> Option<Binding> {
        let (Form::Global(name) | Form::Call { callee: name, .. }) = self.expr.form else { return None };
        Some(eval.program.links[self.document][name as usize])
    }

    /// `None` unless it has a value whatever the unknowns are.
    fn value(self, eval: &mut Eval<'p>) -> Valued<Option<Value>> {
        match eval.attempt(|eval| eval.eval(self.expr)) {
            Ok((value, Fact::TRUE)) => Ok(value),
            Err(Stop::Halt(halt)) => Err(halt.into()),
            _ => Ok(None),
        }
    }

    /// Runs `work` on what it names, if it is the name of a definition.
    fn through_name(
        self,
        eval: &mut Eval<'p>,
        work: impl FnOnce(&mut Eval<'p>, Self) -> Valued<()>,
    ) -> Valued<()> {
        let (Form::Global(_), Some(Binding::Definition(at))) = (&self.expr.form, self.binding(eval)) else {
            return Err(UNSPELLABLE);
        };
        let definition = eval.program.definitions[at];
        let body = Occurrence {
            document: definition.document,
            expr: &definition.item.body,
            depth: self.depth + 1,
            ..self
        };
        if body.depth > DEEPEST {
            Err(UNSPELLABLE)
        } else {
            eval.within(body.document, &[], |eval| work(eval, body))
        }
    }

    fn each_item(self, eval: &mut Eval<'p>, visit: ItemVisitor<'_, 'p>) -> Valued<()> {
        if let Some(value) = self.value(eval)? {
            for value in value.as_list().ok_or(UNSPELLABLE)?.iter() {
                visit(eval, ListItem::Value(Symbol { is_there: self.guard, value }))?;
            }
            return Ok(());
        }
        match &self.expr.form {
            Form::Loop { key: None, item, loops } => {
                let mut pass = |eval: &mut Eval<'p>, guard| {
                    visit(eval, ListItem::Written(Occurrence { guard, ..self.part(item) })).map(|()| true)
                };
                eval.each(loops, Looping::Guarded, self.guard, &mut pass).map(drop)
            }
            Form::Join(parts) => parts.iter().try_for_each(|part| self.part(part).each_item(eval, visit)),
            _ => self.through_name(eval, |eval, body| body.each_item(eval, visit)),
        }
    }
}

impl Spelling {
    /// `None` if the expression is no list or text, or is built in some other way than by loops, `++`, `join`
    /// and templates.
    pub fn of<'p>(eval: &mut Eval<'p>, document: usize, expr: &'p Expr) -> Valued<Option<Spelling>> {
        let whole = Occurrence { document, expr, guard: Fact::TRUE, depth: 0 };
        for is_text in [false, true] {
            let mut spelling = Spelling { is_text, symbols: Vec::new() };
            let spell = |eval: &mut Eval<'p>| match is_text {
                true => spelling.add_text(eval, whole),
                false => spelling.add_items(eval, whole),
            };
            match eval.within(document, &[], |eval| eval.attempt(spell)) {
                Ok((Some(()), Fact::TRUE)) => return Ok(Some(spelling)),
                Err(Stop::Halt(halt)) => return Err(halt.into()),
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn of_list(list: &Value) -> Option<Spelling> {
        let list = list.as_list().filter(|list| list.len <= MOST_SYMBOLS as u128)?;
        Some(Spelling {
            is_text: false,
            symbols: list.iter().map(|value| Symbol { is_there: Fact::TRUE, value }).collect(),
        })
    }

    fn add(&mut self, symbol: Symbol) -> Valued<()> {
        self.symbols.extend(Some(symbol).filter(|symbol| symbol.is_there != Fact::FALSE));
        if self.symbols.len() > MOST_SYMBOLS { Err(UNSPELLABLE) } else { Ok(()) }
    }

    fn add_items<'p>(&mut self, eval: &mut Eval<'p>, list: Occurrence<'p>) -> Valued<()> {
        list.each_item(eval, &mut |eval, item| match item {
            ListItem::Value(symbol) => self.add(symbol),
            ListItem::Written(item) => {
                self.add(Symbol { is_there: item.guard, value: item.value(eval)?.ok_or(UNSPELLABLE)? })
            }
        })
    }

    /// The letters of an expression that must be a text.
    fn add_text<'p>(&mut self, eval: &mut Eval<'p>, text: Occurrence<'p>) -> Valued<()> {
        if let Some(value) = text.value(eval)? {
            let cases = eval.known_cases(&value, MOST_CASES)?.ok_or(UNSPELLABLE)?;
            let is_text = cases.iter().all(|(_, case)| case.sort() == Sort::Text);
            return if is_text {
                self.add_letters(eval, &Symbol { is_there: text.guard, value })
            } else {
                Err(UNSPELLABLE)
            };
        }
        match (&text.expr.form, text.binding(eval)) {
            (Form::Template(parts), _) => {
                parts.iter().try_for_each(|part| self.add_written(eval, text.part(part)))
            }
            (Form::Join(parts), _) => parts.iter().try_for_each(|part| self.add_text(eval, text.part(part))),
            (Form::Call { arguments, .. }, Some(Binding::Builtin(Builtin::Join))) => {
                let [list, separator] = &arguments[..] else { return Err(UNSPELLABLE) };
                let separator = text.part(separator).value(eval)?.ok_or(UNSPELLABLE)?;
                let mut has_begun = Fact::FALSE;
                text.part(list).each_item(eval, &mut |eval, item| {
                    let guard = match &item {
                        ListItem::Value(symbol) => symbol.is_there,
                        ListItem::Written(item) => item.guard,
                    };
                    let is_there = eval.circuit.and(has_begun, guard);
                    self.add_letters(eval, &Symbol { is_there, value: separator.clone() })?;
                    has_begun = eval.circuit.or(has_begun, guard);
                    match item {
                        ListItem::Value(symbol) => self.add_letters(eval, &symbol),
                        ListItem::Written(item) => self.add_written(eval, item),
                    }
                })
            }
            _ => text.through_name(eval, |eval, body| self.add_text(eval, body)),
        }
    }

    /// The letters with which an expression of any sort is written into a text.
    fn add_written<'p>(&mut self, eval: &mut Eval<'p>, part: Occurrence<'p>) -> Valued<()> {
        match part.value(eval)? {
            Some(value) => self.add_letters(eval, &Symbol { is_there: part.guard, value }),
            None => self.add_text(eval, part),
        }
    }

    /// Each letter is the number of its character. The cases of a value share their first letter, their second
    /// and so on, so that values of one length leave no doubt about where a letter stands.
    fn add_letters(&mut self, eval: &mut Eval, symbol: &Symbol) -> Valued<()> {
        let mut words = Vec::new();
        for (fact, case) in eval.known_cases(&symbol.value, MOST_CASES)?.ok_or(UNSPELLABLE)? {
            let mut word = String::new();
            case.append_to(&mut word)?;
            words.push((fact, Vec::from_iter(word.chars())));
        }
        for at in 0..words.iter().map(|(_, word)| word.len()).max().unwrap_or(0) {
            let code = |word: &Vec<char>| word.get(at).map_or(0, |&letter| i128::from(u32::from(letter)));
            let code = eval
                .circuit
                .select(words.iter().map(|(fact, word)| (*fact, Sum::constant(code(word)))).collect())?;
            let too_short: Vec<Fact> =
                words.iter().filter(|(_, word)| word.len() <= at).map(|&(fact, _)| fact).collect();
            let is_too_short = eval.circuit.any(too_short);
            let value = code.known().map_or_else(|| Open::Number(code.clone(), 1).into(), Value::whole);
            self.add(Symbol { is_there: eval.circuit.and(symbol.is_there, !is_too_short), value })?;
        }
        Ok(())
    }

    /// Facts that together say that the two spell the same.
    pub fn same_as(&self, other: &Spelling, eval: &mut Eval) -> Valued<Vec<Fact>> {
        let is_fixed =
            |spelling: &Spelling| spelling.symbols.iter().all(|symbol| symbol.is_there == Fact::TRUE);
        if is_fixed(self) && is_fixed(other) && self.symbols.len() == other.symbols.len() {
            return self
                .symbols
                .iter()
                .zip(&other.symbols)
                .map(|(a, b)| eval.equal(&a.value, &b.value))
                .collect();
        }
        // For each number of the other's symbols: that a walk along both, which passes over what is not there
        // and else needs equal symbols, has used up so many together with the own ones so far.
        let mut reached = vec![Fact::FALSE; other.symbols.len() + 1];
        reached[0] = Fact::TRUE;
        for own in self.symbols.iter().map(Some).chain([None]) {
            eval.spend(reached.len())?;
            for (at, symbol) in other.symbols.iter().enumerate() {
                let passes = eval.circuit.and(reached[at], !symbol.is_there);
                reached[at + 1] = eval.circuit.or(reached[at + 1], passes);
            }
            let Some(own) = own else { break };
            for at in (0..reached.len()).rev() {
                reached[at] = eval.circuit.and(reached[at], !own.is_there);
                if at > 0 && reached[at - 1] != Fact::FALSE {
                    let symbol = &other.symbols[at - 1];
                    let is_equal = eval.equal(&own.value, &symbol.value)?;
                    let matches =
                        eval.circuit.all([reached[at - 1], own.is_there, symbol.is_there, is_equal]);
                    reached[at] = eval.circuit.or(reached[at], matches);
                }
            }
            eval.circuit.grow(0)?;
        }
        Ok(Vec::from_iter(reached.pop()))
    }
}
