//! Reads and writes one part of a link, with the codec and the settings that the kind gives it.

use super::body::{Body, Damage, MOST_SYMBOLS, is_blank, is_spelt_alike, pack};
use super::borders::{CellBorder, LinkBoard};
use super::places::{Places, items_of};
use super::stream::{LONGEST_CODE, StreamToken, TokenStream};
use crate::diagnostic::{Code, Fault, Faulty, Span};
use crate::eval::{Eval, Valued};
use crate::file::keys::Codec;
use crate::file::link_table::LinkPart;
use crate::lang::Expr;
use crate::value::{Sort, Value};
use rustc_hash::FxHashMap;

const MOST_TOKENS: u128 = 10_000;

enum Coding {
    Stream(TokenStream),
    Packed(Vec<Value>),
    Regions { keeps_strays: bool },
    Borders,
    Decimal,
}

/// A part whose settings have been worked out for one link.
pub struct PartCodec {
    coding: Coding,
    board: LinkBoard,
    places: Places,
    is_optional: bool,
}

impl PartCodec {
    /// The evaluator's frame holds the head of the link and the parts before this one.
    pub fn new<'p>(eval: &mut Eval<'p>, part: &'p LinkPart, board: LinkBoard) -> Valued<Self> {
        let mut setting = |expr: &'p Option<Expr>| match expr {
            Some(expr) => eval.known(expr, "a part of a link").map(|value| Some((value, expr.span))),
            None => Ok(None),
        };
        let places = match (setting(&part.per)?, setting(&part.size)?) {
            (Some((labels, span)), _) => Places::per_region(board, &labels)
                .ok_or_else(|| bad(span, "`per` is a grid of labels as large as the board"))?,
            (_, Some((size, span))) => Places::of_size(&size).ok_or_else(|| {
                bad(span, "`size` is a number of places up to a million, or `(height, width)`")
            })?,
            _ => Places::Grid(board),
        };
        let coding = match part.codec {
            Codec::Numbers | Codec::Digits | Codec::Arrows | Codec::Tokens => {
                let table =
                    setting(&part.tokens)?.map_or(Ok(Vec::new()), |(table, span)| tokens(&table, span))?;
                Coding::Stream(TokenStream::new(part.codec, table, part.gaps.clone()))
            }
            Codec::Packed => {
                let (list, span) = setting(&part.symbols)?.unwrap_or_default();
                let symbols = items_of(&list).filter(|all| (2..=MOST_SYMBOLS).contains(&all.len()));
                Coding::Packed(symbols.ok_or_else(|| bad(span, "`symbols` is a list of 2 to 36 values"))?)
            }
            Codec::Regions => Coding::Regions { keeps_strays: part.strays.is_some() },
            Codec::Borders => Coding::Borders,
            Codec::Decimal => Coding::Decimal,
        };
        Ok(PartCodec { coding, board, places, is_optional: part.is_optional })
    }

    /// Adds its value to `values`, and then that of its `strays`.
    pub fn read(&self, body: &mut Body, values: &mut Vec<Value>) -> Result<(), Damage> {
        let (board, places) = (self.board, &self.places);
        let is_left_out = self.is_optional && body.rest().is_empty();
        let value = match &self.coding {
            Coding::Stream(_) if is_left_out => places.filled(vec![Value::text("."); places.count()]),
            Coding::Packed(symbols) if is_left_out => places.filled(vec![symbols[0].clone(); places.count()]),
            Coding::Borders if is_left_out => board.pairs(&[]),
            Coding::Stream(stream) => places.filled(stream.read(body, places.count())?),
            Coding::Packed(symbols) => {
                let codes = body.packed(places.count(), symbols.len())?;
                places.filled(codes.into_iter().map(|code| symbols[code].clone()).collect())
            }
            Coding::Borders => board.pairs(&board.read_borders(body)?),
            Coding::Regions { keeps_strays } => {
                let mut borders = board.read_borders(body)?;
                let regions = board.regions(&borders);
                borders.retain(|border| regions[border.before] == regions[border.after]);
                values.push(places.filled(regions.into_iter().map(Value::from).collect()));
                values.extend(keeps_strays.then(|| board.pairs(&borders)));
                return Ok(());
            }
            Coding::Decimal => {
                let digits = body.rest().bytes().take(9).take_while(u8::is_ascii_digit).count();
                let number = body.number(digits.max(1), 10)?;
                if !body.take("/") && !body.rest().is_empty() {
                    return Err(body.damage());
                }
                number.into()
            }
        };
        values.push(value);
        Ok(())
    }

    /// Whether it is optional and has nothing to say, so that a link may end before it.
    pub fn may_leave_out(&self, value: &Value) -> bool {
        let all =
            |test: &dyn Fn(&Value) -> bool| self.places.values_of(value).is_ok_and(|it| it.iter().all(test));
        self.is_optional
            && match &self.coding {
                Coding::Stream(_) => all(&is_blank),
                Coding::Packed(symbols) => all(&|value| is_spelt_alike(value, &symbols[0])),
                _ => items_of(value).is_some_and(|borders| borders.is_empty()),
            }
    }

    /// The error says why a link cannot hold the value.
    pub fn write(&self, value: &Value, strays: Option<&Value>, out: &mut String) -> Result<(), String> {
        let (board, places) = (self.board, &self.places);
        match &self.coding {
            Coding::Stream(stream) => {
                let values = places.values_of(value)?;
                stream.write(&values, out).map_err(|at| places.no_code_for(&values, at))?;
            }
            Coding::Packed(symbols) => {
                let values = places.values_of(value)?;
                let mut codes = Vec::with_capacity(values.len());
                for (at, value) in values.iter().enumerate() {
                    let code = symbols.iter().position(|symbol| symbol == value);
                    let code = code.or_else(|| symbols.iter().position(|it| is_spelt_alike(it, value)));
                    codes.push(code.ok_or_else(|| places.no_code_for(&values, at))?);
                }
                pack(&codes, symbols.len(), out);
            }
            Coding::Borders => board.write_borders(&self.borders_in(value)?, out),
            Coding::Regions { .. } => {
                let labels = places.values_of(value)?;
                let mut borders = board.borders_between(&labels);
                borders.extend(strays.map_or(Ok(Vec::new()), |strays| self.borders_in(strays))?);
                let mut region_of = FxHashMap::default();
                for (label, region) in labels.iter().zip(board.regions(&borders)) {
                    if *region_of.entry(label).or_insert(region) != region {
                        return Err(format!("the region {} is not in one piece", label.quoted()));
                    }
                }
                board.write_borders(&borders, out);
            }
            Coding::Decimal => match value.as_i64() {
                Some(number @ 0..1_000_000_000) => *out += &format!("{number}/"),
                _ => return Err(format!("it has no code for {}", value.quoted())),
            },
        }
        Ok(())
    }

    fn borders_in(&self, pairs: &Value) -> Result<Vec<CellBorder>, String> {
        let border = |pair: &Value| {
            self.board.border(pair).ok_or_else(|| format!("{} are not two cells side by side", pair.quoted()))
        };
        items_of(pairs).ok_or("its borders must be a list of pairs of cells")?.iter().map(border).collect()
    }
}

fn bad(span: Span, message: &str) -> Box<Fault> {
    Fault::new(Code::BadValue, span, message).help("the manual's page on links describes each codec")
}

/// From a table of values by their codes, or a list of `(code, value)` and `(code, value, blanks)`.
fn tokens(table: &Value, span: Span) -> Faulty<Vec<StreamToken>> {
    let token = |key: Value, item: Value| {
        let fields = if table.sort() == Sort::Table { vec![key, item] } else { items_of(&item)? };
        let (code, value, blanks) = match &fields[..] {
            [code, value] => (code, value, 0),
            [code, value, blanks] => (code, value, blanks.as_i64().filter(|it| (0..=1_000).contains(it))?),
            _ => return None,
        };
        let is_code = |code: &&str| (1..=LONGEST_CODE).contains(&code.len()) && code.bytes().all(is_in_codes);
        let code = code.as_str().filter(is_code)?.into();
        Some(StreamToken { code, value: value.clone(), blanks: blanks as usize })
    };
    let entries =
        table.as_array().filter(|entries| entries.len <= MOST_TOKENS && table.check_weight().is_ok());
    let tokens = entries.and_then(|all| all.entries().map(|(key, item)| token(key, item)).collect());
    tokens.ok_or_else(|| {
        bad(span, "`tokens` is a table of values by their codes, or a list of `(code, value)`")
    })
}

fn is_in_codes(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b".-+=@%*$_:~!".contains(&byte)
}
