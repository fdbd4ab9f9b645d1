//! Warnings about what is legal, but most often a slip.

use super::{Eval, rehearsal};
use crate::diagnostic::{Code, Fault, Faults, Sources, Span, closest, listing};
use crate::file::document::Rule;
use crate::file::{Binding, In, Program};
use crate::lang::{self, Comparison, Expr, Form, Logic};
use crate::model::Fact;
use crate::value::{Open, Value};
use indexmap::IndexMap;

/// The look for rules that hold in every state is optional, so it gives up early.
const STEPS_FOR_TRUISMS: u64 = 200_000;

/// A written text or number that no unknown has been able to equal so far.
#[derive(Clone)]
struct Unmatched {
    written: Value,
    /// Some of the values that it was first compared with.
    possible: Vec<Value>,
}

/// Watches the texts and numbers that are compared with unknowns, such as the 'rde' in `x == 'rde'`.
#[derive(Clone, Default)]
pub struct Lints {
    /// By where each is written. `None` once it could match.
    watched: IndexMap<Span, Option<Unmatched>, rustc_hash::FxBuildHasher>,
}

impl Lints {
    pub fn is_empty(&self) -> bool {
        self.watched.is_empty()
    }

    /// Each side comes as it is written and with its value, of which exactly one is open.
    pub fn watch_comparison(&mut self, comparison: Comparison, sides: [(&Expr, &Value); 2]) {
        let [(left_expr, left), (right_expr, right)] = sides;
        let (open, written) = if left.is_open() { (left, right_expr) } else { (right, left_expr) };
        let written = match (comparison, &written.form) {
            (Comparison::Equal | Comparison::Unequal, _) => std::slice::from_ref(written),
            (Comparison::In | Comparison::NotIn, Form::List(items)) => items,
            _ => return,
        };
        for expr in written {
            match open.as_open() {
                Some(Open::Cases(cases)) => self.watch(expr, cases.iter().map(|(_, value)| value.clone())),
                // This runs for every comparison with an unknown number.
                _ if open.is_number()
                    && !matches!(expr.form, Form::Constant(Value::Text(..)))
                    && self.watched.is_empty() => {}
                _ => self.watch(expr, std::iter::once(open.clone())),
            }
        }
    }

    pub fn watch(&mut self, expr: &Expr, mut possible: impl Iterator<Item = Value> + Clone) {
        let Form::Constant(written @ (Value::Text(..) | Value::Int(..))) = &expr.form else { return };
        let entry = self.watched.entry(expr.span).or_insert_with(|| {
            Some(Unmatched { written: written.clone(), possible: possible.clone().take(100).collect() })
        });
        // A number that is merely out of reach is common, as in `x != 0`.
        let matches = |value: Value| value == *written || value.is_number() && written.is_number();
        if entry.is_some() && possible.any(matches) {
            *entry = None;
        }
    }

    /// Warns of what has never matched, and starts afresh.
    fn report(&mut self, sources: &Sources, faults: &mut Faults) {
        for (span, watched) in std::mem::take(&mut self.watched) {
            let Some(Unmatched { written, possible }) = watched.filter(|_| sources.is_users(span)) else {
                continue;
            };
            let near =
                written.as_str().and_then(|text| closest(text, possible.iter().filter_map(Value::as_str)));
            let help = match (near, &possible[..]) {
                (Some(near), _) => format!("did you mean '{near}'?"),
                (_, [only]) if only.is_number() => {
                    "the other side is a number or a condition; write it without quotes".into()
                }
                (_, [only]) if only.is_open() => format!(
                    "the other side is {}; compare its items, as in `all(x == 1 for x in list)`",
                    only.described()
                ),
                _ => format!(
                    "the other side can only be {}",
                    listing(possible.iter().map(Value::quoted), "or")
                ),
            };
            let fault =
                Fault::new(Code::NeverMatches, span, format!("{} can never match here", written.described()));
            faults.push(fault.help(help).warning());
        }
    }
}

impl Eval<'_> {
    /// To be called once the rules have been worked out with the variables open.
    pub fn report_lints(&mut self) {
        self.lints.report(&self.program.loaded.sources, &mut self.faults);
        report_rules_on_givens(self.program, &mut self.faults);
        rehearsal::rehearse_shown(self);
        if self.program.is_plan && !self.variables.slots.is_empty() && self.variables.known_value(0).is_none()
        {
            self.with_step_limit(STEPS_FOR_TRUISMS, report_truisms_of_state);
            self.lints = Lints::default();
        }
    }

    /// For a rule that holds whatever the unknowns are.
    pub fn warn_of_truism(&mut self, rule: usize) {
        let (program, rule) = (self.program, self.program.rules[rule]);
        let reaches = |expr, test: fn(Binding) -> bool| program.reaches(rule.document, expr, test);
        let is_data = |expr| {
            reaches(expr, |it| matches!(it, Binding::Given(_)))
                && !reaches(expr, |it| matches!(it, Binding::Variable(_)))
        };
        // A rule may test the data, or be switched off by it.
        let hangs_on_data = |expr| {
            let Expr { form, .. }: &Expr = expr;
            is_data(expr)
                || match form {
                    Form::Logic(Logic::Or | Logic::Implies, parts) => parts.iter().any(is_data),
                    Form::If(parts) => is_data(&parts[0]),
                    _ => false,
                }
        };
        // A kind's rule may have nothing to do for some data.
        let is_own = rule.document + 1 == program.links.len() && program.loaded.own().inputs.is_empty();
        if is_own && !self.faults.is_full_of_warnings() && !rule.item.require.iter().any(hangs_on_data) {
            let span = rule.item.require.first().map_or(rule.span, |require| require.span);
            let fault =
                Fault::new(Code::AlwaysTrue, span, format!("the rule \"{}\" is always true", rule.name));
            self.faults.push(
                fault.help("it rules nothing out; check its names and numbers, or remove it").warning(),
            );
        }
    }
}

/// A known number has met a known text, as when `grid` has read the cell `1` and a rule looks for `'1'`.
#[cold]
pub fn warn_of_digits(eval: &mut Eval, sides: [(&Expr, &Value); 2]) {
    let Some(at) = sides.iter().position(|(expr, _)| matches!(expr.form, Form::Constant(_))) else { return };
    let ((expr, written), (_, other)) = (sides[at], sides[1 - at]);
    if eval.program.loaded.sources.is_users(expr.span) && written.to_string() == other.to_string() {
        let message = format!("{} never equals {}", written.described(), other.described());
        let help = format!(
            "write {}; `grid` reads digits as numbers, and `char_grid` and `chars` as texts",
            other.quoted()
        );
        eval.faults.push(Fault::new(Code::NeverMatches, expr.span, message).help(help).warning());
    }
}

fn report_truisms_of_state(eval: &mut Eval) {
    let program = eval.program;

    for rule in
        (0..program.rules.len()).filter(|&rule| program.rules[rule].document + 1 == program.links.len())
    {
        let mut passes = 0;
        let all_hold = eval.each_pass(rule, &mut |_, fact| {
            passes += 1;
            fact == Fact::TRUE
        });
        if passes > 0 && matches!(all_hold, Ok(true)) {
            eval.warn_of_truism(rule);
        }
    }
}

/// A kind may take its clues and show its answer under one name, such as `grid`. A rule reads the clues.
fn report_rules_on_givens(program: &Program, faults: &mut Faults) {
    let is_shown = |name: &&str| program.show.iter().any(|shown| shown.name == *name);
    let is_added =
        |rule: &&In<Rule>| rule.document + 1 == program.links.len() && program.loaded.own().inputs.is_empty();
    let is_whole = |rule: &&In<Rule>| !rule.item.require.iter().any(Expr::is_damaged);
    for rule in program.rules.iter().filter(is_added).filter(is_whole) {
        let mut twin = None;
        let reads_answer = rule.item.require.iter().any(|require| {
            program.reaches(rule.document, require, |binding| {
                if let Binding::Given(at) = binding {
                    let input = program.data[at].input;
                    twin = twin.or(input.map(|input| input.name).filter(is_shown));
                }
                // A name that stands for nothing may have been meant for an unknown.
                matches!(binding, Binding::Variable(_) | Binding::Missing)
            })
        });
        let loops_over_answer = || {
            let mut parts = rule.item.loops.iter().flat_map(|it| it.filters.iter().chain([&*it.source]));
            parts.any(|part| program.reaches(rule.document, part, |it| matches!(it, Binding::Variable(_))))
        };
        if let Some(name) = twin.filter(|_| !reads_answer && !loops_over_answer()) {
            let unknowns =
                program.public_variables().into_iter().map(|at| format!("`{}`", program.variables[at].name));
            let message =
                format!("this rule reads `{name}` as it is given, and says nothing about the answer");
            let fault = Fault::new(Code::RuleOnGivens, rule.item.require[0].span, message);
            faults.push(fault.help(format!("the answer is in {}", listing(unknowns, "and"))).warning());
        }
    }
}

/// Warns of an `in` that was probably meant as a range.
pub fn check_domain(domain: &Expr, faults: &mut Faults) {
    lang::wrapped_range(domain, faults);
    let Form::Constant(list) = &domain.form else { return };
    let only = list.as_list().filter(|list| list.len == 1).map(|list| list.item(0));
    let (message, help) = match (list.as_cell(), only.as_ref().and_then(Value::as_str)) {
        (Some((low, high)), _) if high.saturating_sub(low) > 1 && (low, high) != (-1, 1) => (
            format!("this allows only the two values {low} and {high}"),
            format!(
                "write \"{low}..{high}\" for the whole range, or \"[{low}, {high}]\" in quotes if two values are meant"
            ),
        ),
        (_, Some(text)) if text.contains("..") || text == "bool" => (
            format!("this allows only one value, the text '{text}'"),
            format!("write \"{text}\" without the `[` and `]`"),
        ),
        _ => return,
    };
    faults.push(Fault::new(Code::ListAsRange, domain.span, message).help(help).warning());
}
