//! The characters that pictures are made of, and what stands in for them in ASCII.

use crate::picture::Place;
use crate::render::Style;
use std::cmp::Ordering;

/// The corner with no, a light or a heavy arm (0, 1, 2) up, right, down and left, in that order of digits.
const CORNERS: &str = " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";

const STAND_INS: [(&str, char); 19] = [
    ("·•", '.'),
    ("○", 'O'),
    ("●◍", '@'),
    ("█▓▒", '#'),
    ("░", ':'),
    ("★", '*'),
    ("♛", 'Q'),
    ("♞", 'N'),
    ("♣", 'T'),
    ("▲", 'A'),
    ("×", 'x'),
    ("÷╱↗↙", '/'),
    ("╲↘↖", '\\'),
    ("−", '-'),
    ("∧↑", '^'),
    ("∨↓", 'v'),
    ("→", '>'),
    ("←", '<'),
    ("≈", '~'),
];

pub fn styled(glyph: char, style: Style) -> char {
    let stand_in = || STAND_INS.iter().find(|(glyphs, _)| glyphs.contains(glyph)).map_or(glyph, |it| it.1);
    if style.ascii && !glyph.is_ascii() { stand_in() } else { glyph }
}

pub fn corner(arms: [usize; 4], style: Style) -> char {
    match (style.ascii, arms[0].max(arms[2]), arms[1].max(arms[3])) {
        (false, ..) => CORNERS.chars().nth(arms.iter().fold(0, |index, arm| 3 * index + arm)).unwrap_or(' '),
        (_, 0, across) => [' ', '-', '='][across],
        (_, down, 0) => [' ', '|', '#'][down],
        _ => '+',
    }
}

/// Where lines through the cells meet. An arm is a single line (1) or a double one (2).
pub fn junction(arms: [usize; 4], style: Style) -> char {
    match (arms, style.ascii) {
        ([2, 0, 2, 0], false) => '║',
        ([0, 2, 0, 2], false) => '═',
        (_, false) => corner(arms.map(|arm| 2 * arm.min(1)), style),
        (_, true) => corner(arms, style),
    }
}

/// The arrow from a cell to one that touches it.
pub fn pointer(from: Place, to: Place) -> char {
    let index = |order: Ordering| (order as isize + 1) as usize;
    [['↖', '↑', '↗'], ['←', '·', '→'], ['↙', '↓', '↘']][index(to.0.cmp(&from.0))][index(to.1.cmp(&from.1))]
}

/// A sign as it reads from a cell to its neighbour: `<` and `>` turn with the direction.
pub fn turned(sign: char, from: Place, to: Place) -> char {
    match (sign, from < to, from.0 == to.0) {
        ('<', true, true) | ('>', false, true) => '<',
        ('<' | '>', _, true) => '>',
        ('<', true, _) | ('>', false, _) => '∧',
        ('<' | '>', ..) => '∨',
        _ => sign,
    }
}
