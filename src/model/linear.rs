//! The part of a model that is linear, as rows over columns: one column for a number with wide bounds or a
//! choice between two values, and one for each value of any other variable.

use super::{ConstraintKind, DomainView, IDENTITY, Model, Sum, Term, Var, bits_of};

/// Rows with larger numbers are left out, so that no weighted total of rows can overflow.
const LARGEST: i128 = 1 << 40;

pub struct Column {
    pub var: Var,
    /// The column is 1 where a small variable has this value. For a wide one it is the distance from this value.
    pub value: i64,
    /// The most that the column can be.
    pub range: i64,
}

/// `entries + constant <= 0`, or `== 0`.
#[derive(Default)]
pub struct Row {
    /// Pairs of a column and its weight.
    pub entries: Vec<(u32, i128)>,
    pub constant: i128,
    pub is_equation: bool,
}

pub struct LinearPart {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub objective: Option<Row>,
    /// The columns of each variable.
    spans: Vec<std::ops::Range<u32>>,
}

impl LinearPart {
    pub fn new(model: &Model) -> Self {
        let spans = vec![0..0; model.domains.words.len()];
        let mut part = LinearPart { columns: Vec::new(), rows: Vec::new(), objective: None, spans };
        for (var, _) in model.open_vars() {
            part.add_columns(var, model);
        }
        // Each list has the sign of its count of true facts.
        for (lists, sign, is_equation) in
            [(&model.clauses, -1, false), (&model.at_most_one, 1, false), (&model.exactly_one, 1, true)]
        {
            for facts in lists.iter().filter(|facts| facts.iter().all(|fact| !fact.var().is_wide())) {
                let mut row = Row { entries: Vec::new(), constant: -sign, is_equation };
                for fact in facts {
                    let weight = |value: i64| sign * i128::from(fact.bits() >> value & 1);
                    part.add_term(&mut row, fact.var(), model, weight);
                }
                part.rows.push(row);
            }
        }
        for constraint in model.constraints.iter().filter(|it| it.guards.is_empty() && !it.implied) {
            let ConstraintKind::Between { sum, low, high } = &constraint.kind else { continue };
            let (least, most) = model.tables.bounds(sum, &model.domains);
            if *high < most || low == high {
                part.rows.extend(part.row(&sum.clone().plus(-high), low == high, model));
            }
            if *low > least && low != high {
                part.rows.extend(part.row(&sum.clone().negated().plus(*low), false, model));
            }
        }
        part.objective = model.objective.and_then(|_| part.row(&model.objective_sum, false, model));
        part
    }

    fn add_columns(&mut self, var: Var, model: &Model) {
        let first = self.columns.len() as u32;
        let (low, high) = (model.domains.low(var), model.domains.high(var));
        if var.is_wide() {
            self.columns.push(Column { var, value: low, range: high - low });
        } else if model.domains.count(var) == 2 {
            self.columns.push(Column { var, value: high, range: 1 });
        } else {
            let values = bits_of(model.domains.word(var));
            self.columns.extend(values.map(|value| Column { var, value: value.into(), range: 1 }));
            let entries = (first..self.columns.len() as u32).map(|column| (column, 1)).collect();
            self.rows.push(Row { entries, constant: -1, is_equation: true });
        }
        self.spans[var.index()] = first..self.columns.len() as u32;
    }

    fn add_term(&self, row: &mut Row, var: Var, model: &Model, weight: impl Fn(i64) -> i128) {
        let span = self.spans[var.index()].clone();
        // With one column or none, weights are measured from that of the least value.
        let base = if span.len() > 1 { 0 } else { weight(model.domains.low(var)) };
        row.constant += base;
        for column in span {
            let value = self.columns[column as usize].value + i64::from(var.is_wide());
            let step = weight(value) - base;
            if step != 0 {
                row.entries.push((column, step));
            }
        }
    }

    fn row(&self, sum: &Sum, is_equation: bool, model: &Model) -> Option<Row> {
        let mut row = Row { entries: Vec::new(), constant: sum.constant, is_equation };
        for term in &sum.terms {
            self.add_term(&mut row, term.var, model, |value| model.tables.weight(term, value));
        }
        (self.largest(&row).max(row.constant.abs()) < LARGEST).then_some(row)
    }

    /// The most that one entry can add to a row or take from it.
    pub fn largest(&self, row: &Row) -> i128 {
        let reach =
            |&(column, weight): &(u32, i128)| weight.abs() * i128::from(self.columns[column as usize].range);
        row.entries.iter().map(reach).max().unwrap_or(0)
    }

    /// The total of some rows, each times a factor below 2 ** 50, as a sum whose tables are added to the model.
    pub fn total<'r>(&self, rows: impl Iterator<Item = (&'r Row, i128)>, model: &mut Model) -> Sum {
        let mut weights = vec![0; self.columns.len()];
        let mut sum = Sum::default();
        for (row, factor) in rows {
            sum.constant += factor * row.constant;
            for &(column, weight) in &row.entries {
                weights[column as usize] += factor * weight;
            }
        }
        let weighted: Vec<(&Column, i128)> =
            self.columns.iter().zip(weights).filter(|&(_, weight)| weight != 0).collect();
        for own in weighted.chunk_by(|(a, _), (b, _)| a.var == b.var) {
            let (&Column { var, value, .. }, scale) = own[0];
            if var.is_wide() {
                sum.constant -= scale * i128::from(value);
            }
            if var.is_wide() || var.size() == 2 {
                sum.terms.push(Term { var, table: IDENTITY, scale });
            } else {
                let mut table = vec![0; var.size() as usize];
                for &(column, weight) in own {
                    table[column.value as usize] = weight;
                }
                sum.terms.push(Term { var, table: model.tables.add(table.into()), scale: 1 });
            }
        }
        sum
    }
}
