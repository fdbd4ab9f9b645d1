//! Tables in which a row has a country and one neighbour, or a country and all its neighbours.

use super::super::foreign::Foreign;
use super::super::puzzle::PuzzleWriter;
use super::super::sheet::SheetRow;
use super::columns::{self, BorderColumns, is_header, is_plural};
use super::matrix::flag;
use super::{CountryMap, FORMAT, folded};
use crate::diagnostic::{Faulty, listing, plural, shortened};
use rustc_hash::{FxHashMap, FxHashSet};

const LIST_MARKS: [char; 3] = [';', '|', ','];
/// What people write where a country has no neighbour.
const NOTHING: [&str; 9] = ["", "-", "–", "—", "none", "n/a", "null", "nan", "[]"];

fn is_bracketed(field: &str) -> bool {
    field.starts_with(['[', '{']) && field.ends_with([']', '}'])
}

/// The names in a field if it is a list. Of several marks the rarest parts them, since a name may hold a comma.
fn parts(field: &str) -> impl Iterator<Item = &str> {
    let inner = if is_bracketed(field) { &field[1..field.len() - 1] } else { field };
    let mark = LIST_MARKS.into_iter().find(|&mark| inner.contains(mark)).unwrap_or(',');
    let quotes: &[char] = if is_bracketed(field) { &['\'', '"'] } else { &[] };
    inner.split(mark).map(move |part| part.trim().trim_matches(quotes)).filter(|part| !part.is_empty())
}

/// Everything that a field could name: itself, the parts of a list, or its words.
pub fn listed(field: &str) -> impl Iterator<Item = &str> {
    std::iter::once(field).chain(parts(field)).chain(field.split(' ').filter(|word| !word.is_empty()))
}

/// What the table as a whole shows about its neighbour fields.
struct Evidence<'a> {
    /// How many rows each country has.
    row_counts: FxHashMap<&'a str, usize>,
    /// Neighbours that are one word in a field of their own.
    lone_neighbours: FxHashSet<&'a str>,
    has_plural_heading: bool,
    /// Whether some field is a list beyond doubt.
    has_lists: bool,
    /// Whether some field is a list with only blanks between its names.
    has_lists_of_words: bool,
}

impl<'a> Evidence<'a> {
    fn of(body: &'a [SheetRow], columns: &BorderColumns, has_plural_heading: bool) -> Self {
        let fields = || body.iter().flat_map(|row| columns.neighbours.iter().map(|&at| row.field(at)));
        let mut row_counts = FxHashMap::default();
        for row in body {
            *row_counts.entry(row.field(columns.country)).or_default() += 1;
        }
        let is_one_word = |field: &&str| !field.contains(LIST_MARKS) && !field.contains([' ', '/', '[', '{']);
        let lone_neighbours = fields().filter(is_one_word).collect();
        let mut evidence = Evidence {
            row_counts,
            lone_neighbours,
            has_plural_heading,
            has_lists: false,
            has_lists_of_words: false,
        };
        for field in fields() {
            if evidence.is_known(field) {
                continue;
            }
            let names = evidence.split(field);
            if is_bracketed(field) || names.len() > 1 && names.iter().all(|name| evidence.is_known(name)) {
                evidence.has_lists = true;
                evidence.has_lists_of_words |=
                    !field.contains(LIST_MARKS) && !field.contains(['[', '/', '&']);
            }
        }
        evidence
    }

    fn is_known(&self, name: &str) -> bool {
        self.row_counts.contains_key(name) || self.lone_neighbours.contains(name)
    }

    /// The names in a list. Parts that make a known name together stay together, as in `Korea, North`.
    fn split(&self, field: &'a str) -> Vec<&'a str> {
        let mut names = Vec::new();
        let mut parts = parts(field).peekable();
        while let Some(part) = parts.next() {
            let offset = |part: &str| part.as_ptr().addr() - field.as_ptr().addr();
            let with_next = parts.peek().map(|next| &field[offset(part)..offset(next) + next.len()]);
            if let Some(name) = with_next.filter(|name| self.is_known(name)) {
                names.push(name);
                parts.next();
                continue;
            }
            // Other marks part names only if that gives known ones: `Bosnia and Herzegovina` stays whole.
            let part = part.strip_prefix("and ").unwrap_or(part);
            let pieces =
                |mark: &'static str| part.split(mark).map(str::trim).filter(|piece: &&str| !piece.is_empty());
            let is_list_by =
                |mark: &&'static str| !self.is_known(part) && pieces(mark).all(|piece| self.is_known(piece));
            match [" and ", "&", "/", " "].into_iter().find(is_list_by) {
                Some(mark) => names.extend(pieces(mark)),
                None => names.push(part),
            }
        }
        names
    }

    /// The neighbours that a field of a country's row names, or nothing if it could as well be one name as several.
    fn neighbours(&self, country: &str, field: &'a str) -> Option<Vec<&'a str>> {
        if !self.row_counts.contains_key(field) && NOTHING.contains(&&*field.to_lowercase())
            || field.is_empty()
        {
            return Some(Vec::new());
        }
        if self.is_known(field) {
            return Some(vec![field]);
        }
        let names = self.split(field);
        let known = names.iter().filter(|name| self.is_known(name)).count();
        let has_one_row = self.row_counts[country] == 1;
        if names.len() == 1 && !is_bracketed(field) {
            let may_be_words = self.has_lists_of_words || self.has_plural_heading && !self.has_lists;
            let mut pieces = names[0].split(|c| matches!(c, '/' | '&') || c == ' ' && may_be_words);
            let is_doubtful = has_one_row && known == 0 && pieces.any(|piece| self.is_known(piece.trim()));
            return (!is_doubtful).then_some(names);
        }
        // A name has a blank after its comma, and has only one.
        let could_be_name = field.contains(", ") && names.len() == 2;
        let is_list = self.has_lists
            || known == names.len()
            || self.has_plural_heading && (known > 0 || !could_be_name);
        if is_list {
            Some(names)
        } else if !has_one_row || could_be_name && known == 0 && !self.has_plural_heading {
            Some(vec![field])
        } else {
            None
        }
    }
}

/// Refuses two spellings of one name.
#[derive(Default)]
struct Spellings<'a> {
    first_seen: FxHashMap<String, &'a str>,
}

impl<'a> Spellings<'a> {
    fn check(&mut self, file: &Foreign, row: &SheetRow, name: &'a str) -> Faulty<()> {
        // Short labels such as `a` and `A` may well be meant to differ.
        if name.chars().count() <= 2 {
            return Ok(());
        }
        let usual = *self.first_seen.entry(folded(name)).or_insert(name);
        if usual == name {
            return Ok(());
        }
        let message = format!("`{name}` is written `{usual}` further up");
        Err(file.fault(row.line, message, "spell each country in one way"))
    }
}

pub fn read(file: &Foreign, rows: &[SheetRow]) -> Faulty<PuzzleWriter> {
    let header = Some(&rows[0]).filter(|row| is_header(row));
    let body = &rows[usize::from(header.is_some())..];
    let columns =
        header.map_or(Ok(BorderColumns::pair(0, 1)), |header| columns::choose(file, header, body))?;
    let width = header.map_or(2, SheetRow::filled);
    let has_plural_heading = header.is_some_and(|header| is_plural(header.field(columns.neighbours[0])));
    let evidence = Evidence::of(body, &columns, has_plural_heading);
    let mut map = CountryMap::default();
    let mut spellings = Spellings::default();
    for row in body {
        let country = row.field(columns.country);
        // Under the heading `neighbours`, a list without quotes runs on into further fields.
        let runs_on = has_plural_heading && width == 2 && evidence.row_counts[country] == 1;
        let is_short =
            width > 2 && row.fields.len() <= columns.neighbours[0] && row.filled() != columns.country + 1;
        if row.filled() > width && !runs_on || is_short {
            let message = format!("this row has {}, not {width}", plural(row.filled(), "field"));
            let help = "write one pair on each line, and put quotes around a list or a name with a comma";
            return Err(file.fault(row.line, message, help));
        }
        if header.is_none() && country.contains(':') {
            let message = "this row has a colon in the name of its country";
            return Err(file.fault(
                row.line,
                message,
                "write a list of neighbours as `Spain,\"France,Portugal\"`",
            ));
        }
        if parts(country).nth(1).is_some()
            && parts(country).all(|name| evidence.lone_neighbours.contains(name))
        {
            let help = "put the country first and its neighbours second, or call the columns `country` and `neighbours`";
            return Err(file.fault(row.place_of(country), "a list stands where one country should", help));
        }
        let mut names = vec![country];
        for column in columns.neighbours.iter().copied().chain(width..row.filled()) {
            let field = row.field(column);
            names.extend(evidence.neighbours(country, field).ok_or_else(|| {
                let message =
                    format!("cannot tell whether `{}` is one country or several", shortened(field, 60));
                file.fault(
                    row.place_of(field),
                    message,
                    "give each country a row of its own, even without a neighbour",
                )
            })?);
        }
        names.retain(|name| !name.is_empty());
        if names.is_empty() || country.is_empty() && names.len() > 1 {
            return Err(file.fault(row.line, "this row names no country", FORMAT.shape));
        }
        let touches = columns.touches.is_none_or(|column| flag(row.field(column)) == Some(true));
        for (at, name) in names.iter().enumerate() {
            spellings.check(file, row, name)?;
            let named = map.country(name);
            if at > 0 && touches {
                let country = map.country(country);
                map.join(country, named);
            }
        }
    }
    if map.names.is_empty() {
        return Err(file.fault(rows[0].line, "no country follows this header", FORMAT.shape));
    }
    if header.is_none() && rows.iter().all(|row| row.fields.len() == 1) {
        return Err(file.fault(rows[0].line, "no row of this table has two fields", FORMAT.shape));
    }
    let mut puzzle = map.puzzle();
    if let Some(header) = header.filter(|_| width > 2) {
        let used = std::iter::once(&columns.country).chain(&columns.neighbours).chain(&columns.touches);
        let headings =
            listing(used.map(|&column| format!("`{}`", shortened(header.field(column), 40))), "and");
        puzzle.note(&format!("The borders are those of the columns {headings}."));
    }
    let is_elsewhere = |name: &String| {
        body[1..].iter().flat_map(|row| &row.fields).any(|field| listed(field).any(|other| other == name))
    };
    if header.is_none() && rows.len() > 2 && !rows[0].fields.iter().take(2).any(is_elsewhere) {
        puzzle.note(
            "The first row was read as countries. If it is a header, call its columns `from` and `to`.",
        );
    }
    Ok(puzzle)
}
