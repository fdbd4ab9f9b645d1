//! Pieroxy's lz-string in its base-64 form, which is LZW over UTF-16 units.
//!
//! It is written here because the libraries have no bound on their output, which grows with the square of the input.

use rustc_hash::FxHashMap;
use std::ops::Range;

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// Many times the largest real puzzle.
pub const MOST_UNITS: usize = 2_000_000;

/// The codes below the phrases: a new unit of 8 bits or of 16, and the end.
const NARROW: usize = 0;
const WIDE: usize = 1;
const END: usize = 2;
const FIRST_PHRASE: usize = 3;

pub enum Undecodable {
    CutOff,
    Damaged,
    TooLarge,
}

/// The bits of a code, when the highest that may come is `highest`.
fn code_bits(highest: usize) -> u32 {
    highest.ilog2() + 1
}

struct BitReader<'a> {
    text: &'a [u8],
    position: usize,
}

impl BitReader<'_> {
    /// The lowest bit of a number comes first, and the highest of a character.
    fn number(&mut self, bits: u32) -> Result<usize, Undecodable> {
        let mut number = 0;
        for place in 0..bits {
            let character = *self.text.get(self.position / 6).ok_or(Undecodable::CutOff)?;
            let six = match character {
                // Queries write `+` as a blank, and the form for addresses has `-` for `/`.
                b' ' => 62,
                b'-' => 63,
                _ => ALPHABET.iter().position(|&it| it == character).ok_or(Undecodable::Damaged)?,
            };
            number |= (six >> (5 - self.position % 6) & 1) << place;
            self.position += 1;
        }
        Ok(number)
    }
}

pub fn decompress(text: &str) -> Result<String, Undecodable> {
    let mut bits = BitReader { text: text.as_bytes(), position: 0 };
    let mut units: Vec<u16> = Vec::new();
    // Each phrase is a stretch of the output.
    let mut phrases: Vec<Range<usize>> = Vec::new();
    let mut last: Option<Range<usize>> = None;
    loop {
        let start = units.len();
        match bits.number(code_bits(FIRST_PHRASE + phrases.len()))? {
            END => return Ok(String::from_utf16_lossy(&units)),
            code @ (NARROW | WIDE) => {
                units.push(bits.number(if code == NARROW { 8 } else { 16 })? as u16);
                phrases.push(start..start + 1);
            }
            code => match (phrases.get(code - FIRST_PHRASE), &last) {
                (Some(phrase), _) => units.extend_from_within(phrase.clone()),
                // The phrase that this very code completes.
                (None, Some(last)) if code - FIRST_PHRASE == phrases.len() => {
                    units.extend_from_within(last.clone());
                    units.push(units[last.start]);
                }
                _ => return Err(Undecodable::Damaged),
            },
        }
        if units.len() > MOST_UNITS {
            return Err(Undecodable::TooLarge);
        }
        phrases.extend(last.map(|last| last.start..last.end + 1));
        last = Some(start..units.len());
    }
}

pub fn compress(text: &str) -> String {
    let mut bits: Vec<usize> = Vec::new();
    let mut put = |number: usize, count: u32| bits.extend((0..count).map(|place| number >> place & 1));
    // The code of each phrase, by the code of all but its last unit and that unit.
    let mut codes: FxHashMap<(Option<usize>, u16), usize> = FxHashMap::default();
    let mut units = text.encode_utf16().peekable();
    let mut last: Option<usize> = None;
    while let Some(first) = units.next() {
        // The reader has the same phrases now, and makes the next ones in the same order.
        let width = code_bits(FIRST_PHRASE + codes.len());
        let is_new = !codes.contains_key(&(None, first));
        for phrase in is_new.then_some(None).into_iter().chain(last.map(Some)) {
            codes.insert((phrase, first), FIRST_PHRASE + codes.len());
        }
        let mut code = codes[&(None, first)];
        if is_new {
            put(if first < 256 { NARROW } else { WIDE }, width);
            put(first.into(), if first < 256 { 8 } else { 16 });
        } else {
            while let Some(&longer) = units.peek().and_then(|&next| codes.get(&(Some(code), next))) {
                code = longer;
                units.next();
            }
            put(code, width);
        }
        last = Some(code);
    }
    put(END, code_bits(FIRST_PHRASE + codes.len()));
    // The original always pads with at least one bit.
    bits.resize((bits.len() + 1).next_multiple_of(6), 0);
    let character = |six: &[usize]| char::from(ALPHABET[six.iter().fold(0, |all, bit| 2 * all + bit)]);
    let packed: String = bits.chunks(6).map(character).collect();
    format!("{packed:=<0$}", packed.len().next_multiple_of(4))
}
