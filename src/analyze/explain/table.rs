//! The table in which a person works a logic puzzle that has no board, such as who lives in which house.

use super::drawing::Emphasis;
use super::english::{spaced, value_words};
use super::houses::Houses;
use super::sheet::WorkSheet;
use super::vocabulary::{Subject, Vocabulary, is_yes};
use crate::model::{DomainView, Fact, Var};
use crate::picture::CandidateState;
use crate::value::Value;
use indexmap::IndexSet;

const MOST_COLUMNS: usize = 12;
const MOST_CANDIDATES: usize = 1_000;

#[derive(Clone)]
pub struct LogicEntry {
    pub text: String,
    pub state: CandidateState,
}

#[derive(Clone)]
pub struct LogicRow {
    /// May be empty.
    pub heading: String,
    /// For each column, what may stand there.
    pub cells: Vec<Vec<LogicEntry>>,
}

#[derive(Clone)]
pub struct LogicTable {
    pub columns: Vec<String>,
    pub rows: Vec<LogicRow>,
}

/// Where a candidate is written.
struct CandidateSeat {
    candidate: Fact,
    row: usize,
    column: usize,
    /// `None` for a box that gets a tick or a cross.
    text: Option<String>,
}

/// Rows without a heading are told apart by their house.
#[derive(PartialEq, Eq, Hash)]
struct RowKey {
    heading: String,
    house: Option<usize>,
}

#[derive(Default)]
pub struct TableLayout {
    columns: IndexSet<String>,
    rows: IndexSet<RowKey>,
    seats: Vec<CandidateSeat>,
}

impl TableLayout {
    /// `None` if the targets do not fit a table.
    pub fn new(vocabulary: &Vocabulary, houses: &Houses) -> Option<Self> {
        let mut layout = TableLayout::default();
        for &var in &vocabulary.targets {
            if var.is_wide() {
                return None;
            }
            let subject = &vocabulary.subjects(var)[0];
            let house = houses.of_term(var).find(|&house| houses.all[house].is_plain);
            layout.add(var, subject, spaced(vocabulary.topics[subject.topic].name), house);
            if layout.columns.len() > MOST_COLUMNS || layout.seats.len() > MOST_CANDIDATES {
                return None;
            }
        }
        (!layout.seats.is_empty()).then(|| layout.with_numbers_in_order())
    }

    fn add(&mut self, var: Var, subject: &Subject, topic: String, house: Option<usize>) {
        let words = |value: &Value| value_words(value, false);
        let has_key = !matches!(subject.key, Value::None);
        let name = if has_key { words(&subject.key) } else { topic.clone() };
        let headed = |heading: String| RowKey { heading, house: None };
        for position in 0..var.size() {
            let value = subject.value(position.into());
            let candidate = var.is(position);
            if subject.is_yes_or_no() {
                match subject.key.as_list().filter(|pair| pair.len == 2) {
                    _ if !is_yes(&value) => {}
                    Some(pair) => {
                        self.seat(candidate, headed(words(&pair.item(0))), words(&pair.item(1)), None)
                    }
                    None if has_key => self.seat(candidate, headed(name.clone()), topic.clone(), None),
                    None => self.seat(candidate, headed(name.clone()), "true".into(), None),
                }
            } else if value.is_number() && subject.key.as_str().is_some() == has_key {
                // Things get numbers: each number has a column, in which the things stand.
                let row = if house.is_some() {
                    RowKey { heading: String::new(), house }
                } else {
                    headed(String::new())
                };
                self.seat(candidate, row, words(&value), Some(name.clone()));
            } else {
                let row = headed(if has_key { topic.clone() } else { String::new() });
                self.seat(candidate, row, name.clone(), Some(words(&value)));
            }
        }
    }

    fn seat(&mut self, candidate: Fact, row: RowKey, column: String, text: Option<String>) {
        let (row, _) = self.rows.insert_full(row);
        let (column, _) = self.columns.insert_full(column);
        self.seats.push(CandidateSeat { candidate, row, column, text });
    }

    fn with_numbers_in_order(mut self) -> Self {
        let before = self.columns.clone();
        self.columns.sort_by_cached_key(|column| column.parse::<i64>().ok());
        for seat in &mut self.seats {
            seat.column = self.columns.get_index_of(&before[seat.column]).unwrap_or(seat.column);
        }
        self
    }

    pub fn filled(&self, sheet: &WorkSheet, emphasis: &Emphasis) -> LogicTable {
        let row = |key: &RowKey| LogicRow {
            heading: key.heading.clone(),
            cells: vec![Vec::new(); self.columns.len()],
        };
        let mut rows: Vec<LogicRow> = self.rows.iter().map(row).collect();
        for &CandidateSeat { candidate, row, column, ref text } in &self.seats {
            let var = candidate.var();
            let is_in = |facts: &[Fact]| facts.iter().any(|fact| fact.var() == var);
            let is_gone = sheet.known.fails(candidate);
            let state = if emphasis.struck.contains(&candidate) {
                CandidateState::Struck
            } else if is_gone && text.is_some() {
                continue;
            } else if sheet.is_settled(var) && is_in(&emphasis.found) {
                CandidateState::Found
            } else if emphasis.supposed.contains(&candidate) {
                CandidateState::Supposed
            } else if is_in(&emphasis.grounds) && sheet.is_settled(var) {
                CandidateState::SettledGround
            } else if is_in(&emphasis.grounds) {
                CandidateState::Ground
            } else if sheet.is_settled(var) {
                CandidateState::Settled
            } else {
                CandidateState::Open
            };
            let is_ticked = sheet.is_settled(var) || state == CandidateState::Supposed;
            let tick = if is_gone {
                "no"
            } else if is_ticked {
                "yes"
            } else {
                ""
            };
            rows[row].cells[column]
                .push(LogicEntry { text: text.clone().unwrap_or_else(|| tick.into()), state });
        }
        LogicTable { columns: self.columns.iter().cloned().collect(), rows }
    }
}
