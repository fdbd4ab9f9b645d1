//! Tells from a table's header which columns hold the neighbours, and checks that against the rows.

use super::super::foreign::Foreign;
use super::super::sheet::SheetRow;
use super::matrix::flag;
use super::neighbours::listed;
use crate::diagnostic::Faulty;
use rustc_hash::FxHashSet;

/// Parts of a heading that name the neighbour's column.
const NEIGHBOUR_WORDS: [&str; 6] = ["border", "neighbo", "adjacen", "nachbar", "voisin", "vecin"];
/// Whole headings, once their numbers are dropped.
const HEADINGS: &str = "country state region county province territory area land node vertex name code id \
                        from to source target src dst first second left right";
/// Headings that name the two ends of a border.
const ENDS: [[&str; 2]; 5] =
    [["from", "to"], ["source", "target"], ["src", "dst"], ["first", "second"], ["left", "right"]];
/// Words of a heading whose column holds an amount, even if it is `border length`.
const AMOUNTS: &str = "length km miles mi weight count number num total distance cost population";
/// The columns of a wider table are not compared with each other.
const MOST_COLUMNS: usize = 40;
/// Any two columns may be compared, so only the top of a long table is.
const MOST_COMPARED_ROWS: usize = 10_000;

fn heading_words(heading: &str) -> Vec<String> {
    heading
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

pub fn speaks_of_neighbours(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    NEIGHBOUR_WORDS.iter().any(|word| heading.contains(word))
}

/// Whether a heading such as `neighbours` promises several in a field.
pub fn is_plural(heading: &str) -> bool {
    heading_words(heading).iter().any(|word| word.ends_with('s') || word == "nachbarn" || word == "list")
}

/// Both sides must look like headings, for the Scottish Borders are a region.
pub fn is_header(row: &SheetRow) -> bool {
    let is_known = |word: &String| {
        let stem = word.strip_suffix("code").or(word.strip_suffix("name")).filter(|stem| !stem.is_empty());
        HEADINGS.split(' ').any(|heading| heading == stem.unwrap_or(word))
    };
    let is_heading =
        |field: &&String| heading_words(field).iter().any(is_known) || speaks_of_neighbours(field);
    row.fields.iter().filter(is_heading).take(2).count() == 2
}

pub struct BorderColumns {
    pub country: usize,
    /// Several in a table with `neighbour 1`, `neighbour 2` and so on.
    pub neighbours: Vec<usize>,
    /// A column that says of each pair whether it touches.
    pub touches: Option<usize>,
}

impl BorderColumns {
    pub fn pair(country: usize, neighbour: usize) -> Self {
        BorderColumns { country, neighbours: vec![neighbour], touches: None }
    }
}

/// A header and its rows.
struct HeadedTable<'a> {
    header: &'a SheetRow<'a>,
    body: &'a [SheetRow<'a>],
}

impl HeadedTable<'_> {
    fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.body.iter().map(move |row| row.field(column)).filter(|field| !field.is_empty())
    }

    fn is_numeric(&self, column: usize) -> bool {
        let mut values = self.values(column).peekable();
        values.peek().is_some() && values.all(|field| field.parse::<f64>().is_ok())
    }

    fn has_word(&self, column: usize, wanted: &str) -> bool {
        heading_words(self.header.field(column)).iter().any(|word| word == wanted)
    }

    fn is_amount(&self, column: usize) -> bool {
        AMOUNTS.split(' ').any(|word| self.has_word(column, word)) && self.is_numeric(column)
    }

    /// The number of rows whose field in the column `named` names something in the column `naming`.
    fn overlap(&self, naming: usize, named: usize) -> usize {
        let names: FxHashSet<&str> = self.values(naming).collect();
        self.values(named).filter(|field| listed(field).any(|name| names.contains(name))).count()
    }

    /// The two columns that headings such as `from` and `to`, or `state 1` and `state 2`, name outright.
    fn named_ends(&self, columns: &[usize]) -> Option<BorderColumns> {
        let only = |wanted: &dyn Fn(usize) -> bool| {
            let found: Vec<_> = columns.iter().copied().filter(|&column| wanted(column)).collect();
            if let [column] = found[..] { Some(column) } else { None }
        };
        let with_word = |word: &str| only(&|column| self.has_word(column, word));
        let ends =
            ENDS.iter().find_map(|[from, to]| Some(BorderColumns::pair(with_word(from)?, with_word(to)?)));
        let words = |column: usize| heading_words(self.header.field(column));
        let twins = || {
            let mut pairs = columns.iter().filter(|&&one| !speaks_of_neighbours(self.header.field(one)));
            pairs.find_map(|&one| {
                let twin =
                    only(&|other| other != one && !words(one).is_empty() && words(other) == words(one));
                Some(BorderColumns::pair(one, twin?))
            })
        };
        ends.or_else(twins).filter(|ends| ends.neighbours != [ends.country])
    }

    /// What the headings suggest. Names are preferred to codes.
    fn guess(&self, columns: &[usize]) -> Option<BorderColumns> {
        let is_named = |column: &usize| self.header.field(*column).to_lowercase().contains("name");
        let speaks = |column: &usize| speaks_of_neighbours(self.header.field(*column));
        // In `border state, neighbouring state` the first is the country all the same.
        let first_is_country = columns[1..].iter().any(speaks);
        let (mut neighbours, mut others): (Vec<usize>, Vec<usize>) = columns
            .iter()
            .partition(|&column| speaks(column) && !(first_is_country && *column == columns[0]));
        let names: Vec<usize> = columns.iter().copied().filter(is_named).collect();
        if neighbours.is_empty() {
            return match (&names[..], columns) {
                (&[country, neighbour], _) | (_, &[country, neighbour] | &[country, neighbour, _]) => {
                    Some(BorderColumns::pair(country, neighbour))
                }
                _ => None,
            };
        }
        let words = |column: usize| heading_words(self.header.field(column));
        let preferred = neighbours.iter().copied().find(is_named).unwrap_or(neighbours[0]);
        neighbours.retain(|&column| words(column) == words(preferred));
        // Of the columns that could be the country's, the one that the neighbours are drawn from.
        others.sort_by_cached_key(|&column| {
            (std::cmp::Reverse(self.overlap(column, preferred)), is_named(&column) != is_named(&preferred))
        });
        Some(BorderColumns { country: *others.first()?, neighbours, touches: None })
    }

    /// Whether a column that the guess leaves out looks more like a list of neighbours than the chosen one.
    fn contradicts(&self, guess: &BorderColumns, columns: &[usize]) -> bool {
        let chosen = self.overlap(guess.country, guess.neighbours[0]);
        let is_chosen = |column: usize| column == guess.country || guess.neighbours.contains(&column);
        let is_mostly_from = |naming: usize, named: usize| {
            let differs = self.body.iter().any(|row| row.field(naming) != row.field(named));
            differs && self.overlap(naming, named) * 2 > self.values(named).count()
        };
        let mut left_out =
            columns.iter().copied().filter(|&column| !is_chosen(column) && !self.is_numeric(column));
        left_out.any(|other| {
            is_mostly_from(guess.country, other)
                || chosen == 0
                    && columns.iter().any(|&column| column != other && is_mostly_from(column, other))
        })
    }

    /// Whether two columns that share no name also write their names differently, as `France` and `ES` or `8` do.
    fn are_unlike(&self, one: usize, other: usize) -> bool {
        let is_code = |field: &str| field.len() <= 3 && !field.contains(char::is_lowercase);
        let has_codes = |column| self.values(column).all(is_code);
        self.values(other).next().is_some()
            && self.overlap(one, other) == 0
            && (self.is_numeric(one) != self.is_numeric(other) || has_codes(one) != has_codes(other))
    }
}

pub fn choose(file: &Foreign, header: &SheetRow, body: &[SheetRow]) -> Faulty<BorderColumns> {
    let table = HeadedTable { header, body: &body[..body.len().min(MOST_COMPARED_ROWS)] };
    let unclear = || {
        let help = "keep only those two, or call them `from` and `to`";
        file.fault(header.line, "cannot tell which two columns hold the neighbours", help)
    };
    let mut columns: Vec<usize> = (0..header.filled()).collect();
    if columns.len() > MOST_COLUMNS {
        return Err(unclear());
    }
    let says_whether = |&column: &usize| {
        columns.len() > 2
            && column > 1
            && (speaks_of_neighbours(header.field(column)) || table.has_word(column, "touch"))
            && !header.field(column).contains(|c: char| c.is_ascii_digit())
            && !table.is_amount(column)
            && table.values(column).next().is_some()
            && table.values(column).all(|field| flag(field).is_some())
    };
    let touches = columns.iter().copied().find(says_whether);
    if columns.len() > 2 {
        // A program that saves a table may number its rows, in a column without a heading.
        columns.retain(|&column| {
            Some(column) != touches && !table.is_amount(column) && !header.field(column).is_empty()
        });
    }
    let chosen = match table.named_ends(&columns) {
        Some(ends) => ends,
        None if columns.len() < 2 => return Err(unclear()),
        None => {
            table.guess(&columns).filter(|guess| !table.contradicts(guess, &columns)).ok_or_else(unclear)?
        }
    };
    if table.are_unlike(chosen.country, chosen.neighbours[0]) {
        let [country, neighbour] = [chosen.country, chosen.neighbours[0]].map(|column| header.field(column));
        let message = format!("nothing in the column `{neighbour}` is a country of the column `{country}`");
        return Err(file.fault(header.line, message, "write both columns as names, or both as codes"));
    }
    Ok(BorderColumns { touches, ..chosen })
}
