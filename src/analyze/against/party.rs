//! One of two puzzles with unknowns that are compared, and the questions that it can answer by itself.

use super::NamedValues;
use super::formula::Formula;
use super::spelling::Spelling;
use crate::analyze::assume::solutions;
use crate::analyze::conflict::Conflict;
use crate::analyze::verify::{AnswerReading, Claims};
use crate::compile::{Compiled, Lowering, compile};
use crate::diagnostic::shortened;
use crate::engine::Engine;
use crate::eval::{Eval, Stop, Valued};
use crate::file::{In, Program};
use crate::lang::Expr;
use crate::limits::Budget;
use crate::model::{Domains, Fact};
use crate::solve::find::{accept, each_solution, model};
use crate::solve::optimize::{BestSolution, Optimizer};
use crate::solve::{Culprit, stop_on_errors};
use crate::value::{Open, Value};

/// Where a file has a value that is compared.
#[derive(Clone, Copy)]
pub enum ComparedSource<'p> {
    Shown(In<'p, Expr>),
    Unknown(usize),
}

impl<'p> ComparedSource<'p> {
    pub fn named(program: &Program<'p>, name: &str) -> Option<Self> {
        let shown =
            program.show.iter().find(|entry| entry.name == name).map(|&entry| ComparedSource::Shown(entry));
        let is_called = |&at: &usize| program.variables[at].name == name;
        shown.or_else(|| program.public_variables().into_iter().find(is_called).map(ComparedSource::Unknown))
    }

    pub fn spelling(self, eval: &mut Eval<'p>) -> Valued<Option<Spelling>> {
        match self {
            ComparedSource::Unknown(at) => Ok(Spelling::of_list(&eval.variable(at)?)),
            ComparedSource::Shown(entry) => Spelling::of(eval, entry.document, entry.item),
        }
    }

    /// Every slot must be open, or stand for an open value.
    pub fn formula(self, eval: &mut Eval<'p>) -> Valued<Formula<OpenInput>> {
        match self {
            ComparedSource::Unknown(at) => {
                Ok(Formula::bare(OpenInput { value: eval.variable(at)?, defined: Fact::TRUE }))
            }
            ComparedSource::Shown(entry) => Formula::of(eval.program, entry, |document, expr| {
                match eval.within(document, &[], |eval| eval.attempt(|eval| eval.eval(expr))) {
                    Ok((Some(value), defined)) if is_comparable(&value) => {
                        Ok(Some(OpenInput { value, defined }))
                    }
                    Err(Stop::Halt(halt)) => Err(halt.into()),
                    _ => Ok(None),
                }
            }),
        }
    }
}

/// The runs of a line can only be compared with a known list.
fn is_comparable(value: &Value) -> bool {
    match value.as_array().filter(|array| array.open) {
        Some(array) => array.iter().all(|item| is_comparable(&item)),
        None => !matches!(value.as_open(), Some(Open::Runs(_))),
    }
}

/// A part of a shown value, in terms of the unknowns.
pub struct OpenInput {
    pub value: Value,
    pub defined: Fact,
}

pub struct ComparedValue<'p> {
    pub name: String,
    pub source: ComparedSource<'p>,
    pub formula: Formula<OpenInput>,
}

/// What it takes for a solution to have certain shown values.
pub struct Pinning {
    pub facts: Vec<Fact>,
    /// Whether every solution in which the facts hold has those values.
    pub is_exact: bool,
    /// A part of the values that no values of the unknowns give, as in `columns[3] = 0`.
    impossible: Option<String>,
}

pub struct Party<'e, 'p> {
    pub eval: &'e mut Eval<'p>,
    pub grace: &'p Budget,
    pub engine: Engine<'p>,
    pub compiled: Compiled,
    /// The rules; and once only the best solutions count, that the objective has its optimum.
    pub demands: Vec<Fact>,
    /// `Some` once only the best solutions count.
    pub optimum: Option<Value>,
    pub compared: Vec<ComparedValue<'p>>,
}

impl<'e, 'p> Party<'e, 'p> {
    pub fn new(eval: &'e mut Eval<'p>, grace: &'p Budget, threads: usize) -> Valued<Self> {
        let compiled = compile(eval, true)?;
        stop_on_errors(eval)?;
        let engine = Engine::new(eval.budget, threads);
        Ok(Party {
            eval,
            grace,
            engine,
            demands: compiled.demands(),
            compiled,
            optimum: None,
            compared: Vec::new(),
        })
    }

    /// Whether some unknown has no possible value, so that its rules could not be worked out.
    pub fn is_void(&self) -> bool {
        self.compiled.empty_slot.is_some()
    }

    /// The file must have a value of each name.
    pub fn compare_on(&mut self, names: &[String]) -> Valued<()> {
        self.compared.clear();
        for name in names.iter().filter(|_| self.compiled.empty_slot.is_none()) {
            let source = ComparedSource::named(self.eval.program, name).ok_or(Stop::Poisoned)?;
            self.compared.push(ComparedValue {
                name: name.clone(),
                source,
                formula: source.formula(self.eval)?,
            });
        }
        Ok(())
    }

    /// Checks a solution, and gives its compared values.
    pub fn values_in(&mut self, solution: &Domains) -> Valued<NamedValues> {
        values_in(self.eval, &self.compared, solution)
    }

    pub fn pinning(&mut self, values: &NamedValues) -> Valued<Pinning> {
        self.eval.renew_steps();
        let mut pinning = Pinning { facts: Vec::new(), is_exact: true, impossible: None };
        let mut others = Vec::new();
        for (compared, (name, value)) in self.compared.iter().zip(values) {
            match &compared.formula.inputs[..] {
                [input] if compared.formula.is_bare() => {
                    pinning.facts.push(input.defined);
                    pinning.add(self.eval, name, &input.value, value)?;
                }
                _ => others.push((name.clone(), value.clone())),
            }
        }
        if !others.is_empty() {
            pinning.is_exact = false;
            // `verify` can work back from many such values to the unknowns. It is lenient, which does no harm here.
            let faults = std::mem::take(&mut self.eval.faults);
            let claims = Claims::read(self.eval, &AnswerReading::of_values(&others));
            self.eval.faults = faults;
            match claims {
                Err(Stop::Halt(halt)) => return Err(halt.into()),
                Err(_) => {}
                Ok(claims) => {
                    let impossible = claims.facts.iter().find(|claim| claim.fact == Fact::FALSE);
                    pinning.impossible = pinning.impossible.or(impossible.map(|claim| claim.text.clone()));
                    pinning.facts.extend(claims.facts.iter().map(|claim| claim.fact));
                }
            }
        }
        Ok(pinning)
    }

    pub fn any_solution(&mut self, demands: &[Fact]) -> Valued<Option<Domains>> {
        Ok(solutions(self.eval, &mut self.engine, &self.compiled.unknowns, demands, 1)?.pop())
    }

    /// A solution that has these compared values.
    pub fn solution_with(&mut self, values: &NamedValues) -> Valued<Option<Domains>> {
        if self.is_void() {
            return Ok(None);
        }
        let pinning = self.pinning(values)?;
        let demands = &[&self.demands[..], &pinning.facts].concat();
        let Some(first) = self.any_solution(demands)? else { return Ok(None) };
        if self.values_in(&first)? == *values {
            return Ok(Some(first));
        }
        let narrowed = model(
            self.eval,
            &Lowering { unknowns: &self.compiled.unknowns, demands, ..Lowering::default() },
        )?;
        let mut found = None;
        each_solution(&mut self.engine, narrowed, None, |solution| {
            if values_in(self.eval, &self.compared, solution)? == *values {
                found = Some(solution.clone());
            }
            Ok(found.is_none())
        })?;
        Ok(found)
    }

    /// Why no solution has these values. Also gives values of the unknowns that have them, if that is sure.
    pub fn objection_to(&mut self, values: &NamedValues) -> Valued<(Conflict, Option<Domains>)> {
        if let Some(slot) = self.compiled.empty_slot {
            return Ok((Conflict::of_empty_domain(self.eval, slot), None));
        }
        let Pinning { facts, is_exact, impossible } = self.pinning(values)?;
        let noted = |rules, note| Conflict { rules, notes: vec![note], ..Conflict::default() };
        let Some(lawless) = self.any_solution(&facts)? else {
            let program = self.eval.program;
            let location =
                program.variables.first().and_then(|first| program.loaded.sources.locate(first.span));
            let rule = Culprit { rule: "every unknown has one value that its `in` allows".into(), location };
            let part = impossible.unwrap_or("these values".into());
            return Ok((noted(vec![rule], format!("No values of the unknowns give {part}.")), None));
        };
        if !is_exact && self.any_solution(&[&self.demands[..], &facts].concat())?.is_some() {
            return Ok((noted(Vec::new(), "No solution is shown like this.".into()), None));
        }
        let conflict = Conflict::among_rules(self.eval, &self.compiled, &facts, self.grace)?;
        Ok((conflict, Some(lawless)))
    }

    /// `None` without an objective or a solution. From then on only the best solutions count.
    pub fn optimize(&mut self) -> Valued<Option<BestSolution>> {
        let Some(objective) = self.compiled.objective.as_ref().filter(|_| !self.is_void()) else {
            return Ok(None);
        };
        let mut optimizer = Optimizer {
            eval: self.eval,
            engine: &mut self.engine,
            unknowns: &self.compiled.unknowns,
            demands: self.demands.clone(),
            may_break_symmetry: true,
            best: None,
            bound: None,
        };
        optimizer.run(objective)?;
        let Optimizer { demands, best, .. } = optimizer;
        self.demands = demands;
        self.optimum = best.as_ref().map(|best| best.value.clone());
        self.eval.open_all();
        Ok(best)
    }
}

/// Leaves every slot open.
pub fn values_in<'p>(
    eval: &mut Eval<'p>,
    compared: &[ComparedValue<'p>],
    solution: &Domains,
) -> Valued<NamedValues> {
    accept(eval, solution)?;
    let mut values = Vec::new();
    for ComparedValue { name, source, .. } in compared {
        let value = match *source {
            ComparedSource::Shown(entry) => eval.known_entry(entry)?,
            ComparedSource::Unknown(at) => eval.variable(at)?,
        };
        value.check_weight()?;
        values.push((name.clone(), value.without_places()));
    }
    eval.open_all();
    Ok(values)
}

impl Pinning {
    /// Item by item, so that the one that is out of range can be named.
    fn add(&mut self, eval: &mut Eval, path: &str, open: &Value, known: &Value) -> Valued<()> {
        if let Some((open, known)) = open.as_array().zip(known.as_array())
            && open.open
            && Value::from(open.key_list()) == Value::from(known.key_list())
        {
            for ((key, open), known) in open.entries().zip(known.iter()) {
                let key =
                    if key.as_cell().is_some() { key.to_string() } else { format!("[{}]", key.quoted()) };
                self.add(eval, &format!("{path}{key}"), &open, &known)?;
            }
            return Ok(());
        }
        let fact = eval.equal(open, known)?;
        if fact == Fact::FALSE && self.impossible.is_none() {
            self.impossible = Some(format!("{path} = {}", shortened(&known.quoted(), 80)));
        }
        self.facts.push(fact);
        Ok(())
    }
}
