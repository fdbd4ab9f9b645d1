//! The part of a model that is linear, as rows over columns.
//!
//! A variable that is only ever used as a number is one column. Any other has a column for each value, which is
//! 1 if it has that value, or just one column if it has only two.

use crate::model::{
    Constraint, ConstraintKind, DomainView, Domains, Fact, IDENTITY, Model, Sum, Tables, Var, bits_of,
};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Rows with larger numbers are left out, so that no weighted total of rows can overflow.
const LARGEST_WEIGHT: i128 = 1 << 40;
/// The largest factor of a row in a total.
pub const LARGEST_FACTOR: f64 = 1e14;

#[derive(Clone, Copy)]
pub enum Meaning {
    /// The column is the variable's distance from this value.
    Above(i64),
    /// The column is 1 where the variable has this value.
    Is(u32),
}

pub struct LinearColumn {
    pub var: Var,
    pub meaning: Meaning,
    /// The most that the column can be. The least is 0.
    pub range: i64,
}

#[derive(Clone, Copy)]
pub struct Coefficient {
    pub column: u32,
    pub weight: i128,
}

/// `entries + constant <= 0`, or `== 0`. Once finished, it has each column at most once.
#[derive(Clone, Default)]
pub struct LinearRow {
    pub entries: Vec<Coefficient>,
    pub constant: i128,
    pub is_equation: bool,
}

pub struct LinearPart {
    /// What was left of the variables when it was made. The rows hold for solutions within these.
    pub domains: Domains,
    /// The columns of one variable are next to each other.
    pub columns: Vec<LinearColumn>,
    pub rows: Vec<LinearRow>,
    /// What the objective variable equals.
    pub objective: Option<LinearRow>,
    /// The columns of each word.
    spans: Vec<Range<u32>>,
}

impl LinearColumn {
    /// The least and the most that it can still be.
    #[inline]
    pub fn bounds(&self, domains: &impl DomainView) -> [i64; 2] {
        match self.meaning {
            Meaning::Above(base) => [domains.low(self.var) - base, domains.high(self.var) - base],
            Meaning::Is(value) => {
                let fact = self.var.is(value);
                [domains.holds(fact).into(), (!domains.fails(fact)).into()]
            }
        }
    }
}

impl LinearRow {
    fn of(constant: i128) -> Self {
        LinearRow { constant, ..LinearRow::default() }
    }

    pub fn at(&self, values: &[f64]) -> f64 {
        let terms = self.entries.iter().map(|entry| entry.weight as f64 * values[entry.column as usize]);
        self.constant as f64 + terms.sum::<f64>()
    }
}

/// Marks the variables whose values matter one by one.
fn needs_values(model: &Model) -> Vec<bool> {
    let mut needs = vec![false; model.domains.words.len()];
    let mut mark = |var: Var| needs[var.index()] = !var.is_wide();
    for lists in [&model.clauses, &model.at_most_one, &model.exactly_one] {
        for fact in lists.all_facts() {
            mark(fact.var());
        }
    }
    for constraint in model.constraints.iter().filter(|constraint| !constraint.implied) {
        for guard in &constraint.guards {
            mark(guard.var());
        }
        match &constraint.kind {
            ConstraintKind::Between { .. } | ConstraintKind::Maximum { .. } => {}
            kind => {
                for var in kind.scope() {
                    mark(var);
                }
            }
        }
    }
    let sums =
        model.constraints.iter().filter(|it| !it.implied).flat_map(|constraint| constraint.kind.sums());
    for sum in sums.chain([&model.objective_sum]) {
        for term in sum.terms.iter().filter(|term| term.table != IDENTITY) {
            mark(term.var);
        }
    }
    needs
}

impl LinearPart {
    pub fn new(model: &Model, domains: &Domains) -> Self {
        let mut part = LinearPart {
            domains: domains.clone(),
            columns: Vec::new(),
            rows: Vec::new(),
            objective: None,
            spans: vec![0..0; domains.words.len()],
        };
        let needs_values = needs_values(model);
        for (var, _) in model.open_vars().filter(|&(var, _)| !domains.is_fixed(var)) {
            part.add_columns(var, needs_values[var.index()]);
        }
        for clause in model.clauses.iter() {
            part.add(part.with_facts(LinearRow::of(1), clause, -1));
        }
        for (groups, is_equation) in [(&model.at_most_one, false), (&model.exactly_one, true)] {
            for group in groups.iter() {
                part.add(part.with_facts(LinearRow { is_equation, ..LinearRow::of(-1) }, group, 1));
            }
        }
        for constraint in model.constraints.iter().filter(|constraint| !constraint.implied) {
            part.add_constraint(constraint, &model.tables);
        }
        if model.objective.is_some() {
            let row = part.with_sum(LinearRow::default(), &model.objective_sum, 1, &model.tables);
            part.objective = row.and_then(|row| part.finished(row));
        }
        part.add_channels(model);
        part
    }

    fn add_columns(&mut self, var: Var, needs_values: bool) {
        let first = self.columns.len() as u32;
        let low = self.domains.low(var);
        let high = self.domains.high(var);
        if !var.is_wide() && self.domains.count(var) == 2 {
            self.columns.push(LinearColumn { var, meaning: Meaning::Is(high as u32), range: 1 });
        } else if needs_values {
            let values = bits_of(self.domains.word(var));
            self.columns.extend(values.map(|value| LinearColumn {
                var,
                meaning: Meaning::Is(value),
                range: 1,
            }));
            let entries = (first..self.columns.len() as u32).map(|column| Coefficient { column, weight: 1 });
            self.rows.push(LinearRow { entries: entries.collect(), constant: -1, is_equation: true });
        } else {
            self.columns.push(LinearColumn { var, meaning: Meaning::Above(low), range: high - low });
        }
        self.spans[var.index()] = first..self.columns.len() as u32;
    }

    pub fn span(&self, var: Var) -> Range<usize> {
        let span = &self.spans[var.index()];
        span.start as usize..span.end as usize
    }

    /// Adds a function of one variable, which must be linear if the variable is one column of its values.
    fn add_term(&self, row: &mut LinearRow, var: Var, weight_of: impl Fn(i64) -> i128) {
        let span = self.span(var);
        let base = if span.len() > 1 { 0 } else { weight_of(self.domains.low(var)) };
        row.constant += base;
        for column in span {
            let value = match self.columns[column].meaning {
                Meaning::Above(low) => low + 1,
                Meaning::Is(value) => value.into(),
            };
            let weight = weight_of(value) - base;
            if weight != 0 {
                row.entries.push(Coefficient { column: column as u32, weight });
            }
        }
    }

    fn is_number(&self, var: Var) -> bool {
        let first = self.columns[self.span(var)].first();
        first.is_some_and(|column| matches!(column.meaning, Meaning::Above(_)))
    }

    /// The row, with `weight` added for each of the facts that holds. `None` if one of them has no columns.
    fn with_facts(&self, mut row: LinearRow, facts: &[Fact], weight: i128) -> Option<LinearRow> {
        for &fact in facts.iter().filter(|&&fact| !self.domains.fails(fact)) {
            if self.domains.holds(fact) {
                row.constant += weight;
            } else if fact.var().is_wide() || self.is_number(fact.var()) {
                return None;
            } else {
                self.add_term(&mut row, fact.var(), |value| weight * i128::from(fact.bits() >> value & 1));
            }
        }
        Some(row)
    }

    fn with_sum(&self, mut row: LinearRow, sum: &Sum, sign: i128, tables: &Tables) -> Option<LinearRow> {
        row.constant += sign * sum.constant;
        for term in &sum.terms {
            if term.table != IDENTITY && self.is_number(term.var) {
                return None;
            }
            self.add_term(&mut row, term.var, |value| sign * tables.weight(term, value));
        }
        Some(row)
    }

    /// That at most `most` of the facts hold.
    pub fn at_most(&self, facts: &[Fact], most: usize) -> Option<LinearRow> {
        self.finished(self.with_facts(LinearRow::of(-(most as i128)), facts, 1)?)
    }

    /// How true a fact about a small variable is, where the columns have these values.
    pub fn truth(&self, fact: Fact, values: &[f64]) -> f64 {
        let span = self.span(fact.var());
        if span.is_empty() || self.is_number(fact.var()) {
            return f64::from(self.domains.holds(fact));
        }
        let word = self.domains.word(fact.var());
        if span.len() == 1 {
            let has = |value: u32| (fact.bits() >> value & 1) as f64;
            return has(word.ilog2()) * values[span.start]
                + has(word.trailing_zeros()) * (1.0 - values[span.start]);
        }
        let column = |value: u32| span.start + (word & ((1 << value) - 1)).count_ones() as usize;
        bits_of(fact.bits() & word).map(|value| values[column(value)]).sum()
    }

    /// Merges the entries of each column. `None` if its numbers are too large.
    fn finished(&self, mut row: LinearRow) -> Option<LinearRow> {
        row.entries.sort_by_key(|entry| entry.column);
        row.entries.dedup_by(|later, earlier| {
            let is_same = later.column == earlier.column;
            if is_same {
                earlier.weight += later.weight;
            }
            is_same
        });
        row.entries.retain(|entry| entry.weight != 0);
        (self.largest(&row).max(row.constant.abs()) < LARGEST_WEIGHT).then_some(row)
    }

    /// The most that one entry can add to a row or take from it.
    pub fn largest(&self, row: &LinearRow) -> i128 {
        row.entries.iter().map(|entry| self.reach(entry).abs()).max().unwrap_or(0)
    }

    fn reach(&self, entry: &Coefficient) -> i128 {
        entry.weight.saturating_mul(self.columns[entry.column as usize].range.into())
    }

    /// Keeps a row, unless nothing can break it.
    fn add(&mut self, row: Option<LinearRow>) {
        let Some(row) = row.and_then(|row| self.finished(row)) else { return };
        let most = row.constant + row.entries.iter().map(|entry| self.reach(entry).max(0)).sum::<i128>();
        if !row.entries.is_empty() && (row.is_equation || most > 0) {
            self.rows.push(row);
        }
    }

    fn add_constraint(&mut self, constraint: &Constraint, tables: &Tables) {
        let guards = &constraint.guards[..];
        if guards.iter().any(|&guard| self.domains.holds(guard)) {
            return;
        }
        let is_enforced = guards.iter().all(|&guard| self.domains.fails(guard));
        match &constraint.kind {
            ConstraintKind::Between { sum, low, high } if is_enforced && low == high => {
                self.add(self.with_sum(
                    LinearRow { is_equation: true, ..LinearRow::of(-high) },
                    sum,
                    1,
                    tables,
                ));
                self.add_count_limit(self.with_sum(LinearRow::of(-high), sum, 1, tables));
                self.add_count_limit(self.with_sum(LinearRow::of(*low), sum, -1, tables));
            }
            ConstraintKind::Between { sum, low, high } => {
                let (least, most) = tables.bounds(sum, &self.domains);
                for (sign, limit, excess) in [(1, *high, most - high), (-1, -low, low - least)] {
                    // A guard that holds lifts the limit by as much as the sum can pass it.
                    let row = self.with_sum(LinearRow::of(-limit), sum, sign, tables);
                    let row = row.filter(|_| (1..LARGEST_WEIGHT).contains(&excess));
                    if is_enforced {
                        self.add_count_limit(row.clone());
                    }
                    self.add(row.and_then(|row| self.with_facts(row, guards, -excess)));
                }
            }
            ConstraintKind::Maximum { result, parts } if is_enforced => {
                for part in parts {
                    let row = self.with_sum(LinearRow::default(), part, 1, tables);
                    self.add(row.and_then(|row| self.with_sum(row, result, -1, tables)));
                }
            }
            // Exactly one case holds, so the result lies between the weighted means of their bounds.
            ConstraintKind::Hull { result, cases } if is_enforced => {
                let is_equation = cases.iter().all(|(_, sum)| sum.known().is_some());
                for sign in [1, -1].into_iter().take(if is_equation { 1 } else { 2 }) {
                    let start = LinearRow { is_equation, ..LinearRow::default() };
                    let mut row = self.with_sum(start, result, -sign, tables);
                    for (fact, sum) in cases {
                        let (low, high) = tables.bounds(sum, &self.domains);
                        let weight = if sign > 0 { low } else { -high };
                        row = row.filter(|_| weight.abs() < LARGEST_WEIGHT);
                        row = row.and_then(|row| self.with_facts(row, &[*fact], weight));
                    }
                    self.add(row);
                }
            }
            _ => {}
        }
    }

    /// A limit on a total weight also limits how many items there are: no more than of the lightest that fit,
    /// or no fewer than of the heaviest that are enough. Fractions of items do not see that.
    fn add_count_limit(&mut self, row: Option<LinearRow>) {
        let Some(mut row) = row.and_then(|row| self.finished(row)) else { return };
        let Some(first) = row.entries.first().copied() else { return };
        let sign = first.weight.signum();
        if row.entries.iter().any(|entry| entry.weight.signum() != sign)
            || row.entries.iter().all(|entry| entry.weight == first.weight)
        {
            return;
        }
        row.entries.sort_by_key(|entry| entry.weight);
        let mut room = -row.constant;
        let mut items = 0;
        for entry in &mut row.entries {
            let taken = (room.div_euclid(entry.weight.abs()) * sign)
                .clamp(0, self.columns[entry.column as usize].range.into());
            items += taken;
            room -= taken * entry.weight;
            entry.weight = sign;
        }
        self.add(Some(LinearRow { constant: -sign * items, ..row }));
    }

    /// A wide variable lies in at most one of its windows, and is the value that this window shows.
    fn add_channels(&mut self, model: &Model) {
        let mut is_read = vec![false; self.columns.len()];
        for entry in self.rows.iter().chain(&self.objective).flat_map(|row| &row.entries) {
            is_read[entry.column as usize] = true;
        }
        let mut windows: FxHashMap<Var, Vec<(Var, i64)>> = FxHashMap::default();
        for constraint in model.constraints.iter().filter(|constraint| constraint.guards.is_empty()) {
            if let ConstraintKind::Channel { wide, window, first } = constraint.kind {
                windows.entry(wide).or_default().push((window, first));
            }
        }
        for (wide, windows) in windows {
            let shown = windows.iter().map(|(window, _)| u64::from(window.size()) - 1).sum::<u64>();
            let is_covered = shown as i64 > model.domains.high(wide)
                && windows.iter().all(|&(_, first)| first < shown as i64);
            let inside: Vec<Fact> =
                windows.iter().map(|(window, _)| window.among(window.all() >> 1)).collect();
            self.add(self.with_facts(LinearRow { is_equation: is_covered, ..LinearRow::of(-1) }, &inside, 1));
            if is_covered && self.span(wide).any(|column| is_read[column]) {
                let mut row = LinearRow { is_equation: true, ..LinearRow::default() };
                self.add_term(&mut row, wide, |value| (-value).into());
                for (window, first) in windows {
                    let outside = i64::from(window.size()) - 1;
                    self.add_term(
                        &mut row,
                        window,
                        |value| if value < outside { (first + value).into() } else { 0 },
                    );
                }
                self.add(Some(row));
            }
        }
    }
}

/// A weighted total of rows, in whole numbers.
#[derive(Default)]
pub struct RowTotal {
    /// For each column.
    pub weights: Vec<i128>,
    pub constant: i128,
}

impl RowTotal {
    pub fn reset(&mut self, columns: usize) {
        self.weights.clear();
        self.weights.resize(columns, 0);
        self.constant = 0;
    }

    /// Adds a row times a factor. The factor is rounded, and is taken as 0 where it would turn an inequality round.
    pub fn add(&mut self, row: &LinearRow, factor: f64) {
        let least = if row.is_equation { -LARGEST_FACTOR } else { 0.0 };
        let factor = i128::from(factor.clamp(least, LARGEST_FACTOR).round() as i64);
        if factor != 0 {
            self.constant += factor * row.constant;
            for entry in &row.entries {
                self.weights[entry.column as usize] += factor * entry.weight;
            }
        }
    }
}
