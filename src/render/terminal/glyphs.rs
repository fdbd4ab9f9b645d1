//! The characters that pictures are made of, and what stands in for them in ASCII.

use crate::picture::{CellShape, Circle, Place};
use crate::render::Style;

/// The corner with no, a light or a heavy arm (0, 1, 2) up, right, down and left, in that order of digits.
const CORNERS: &str = " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";

const STAND_INS: [(&str, char); 25] = [
    ("·•", '.'),
    ("○◇", 'O'),
    ("●◍", '@'),
    ("█▓▒", '#'),
    ("░", ':'),
    ("★", '*'),
    ("♛", 'Q'),
    ("♞", 'N'),
    ("♣", 'T'),
    ("▲△", 'A'),
    ("×", 'x'),
    ("÷╱↗↙", '/'),
    ("╲↘↖", '\\'),
    ("−", '-'),
    ("∧↑", '^'),
    ("∨↓", 'v'),
    ("→", '>'),
    ("←", '<'),
    ("≈", '~'),
    ("◤", 'F'),
    ("◥", '7'),
    ("◣", 'L'),
    ("◢", 'J'),
    ("□", '#'),
    ("▽", 'V'),
];

pub fn styled(glyph: char, style: Style) -> char {
    let stand_in = || {
        STAND_INS.iter().find(|(glyphs, _)| glyphs.contains(glyph)).map_or(glyph, |&(_, stand_in)| stand_in)
    };
    if style.ascii && !glyph.is_ascii() { stand_in() } else { glyph }
}

/// The lines that leave a point. Each is 0 for none, 1 for a light or single line, and 2 for a heavy or double one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Arms {
    pub up: usize,
    pub right: usize,
    pub down: usize,
    pub left: usize,
}

impl Arms {
    pub const NONE: Arms = Arms { up: 0, right: 0, down: 0, left: 0 };

    pub fn across(weight: usize) -> Self {
        Arms { left: weight, right: weight, ..Arms::NONE }
    }

    pub fn upright(weight: usize) -> Self {
        Arms { up: weight, down: weight, ..Arms::NONE }
    }
}

/// Where borders between cells meet.
pub fn corner(arms: Arms, style: Style) -> char {
    let Arms { up, right, down, left } = arms;
    debug_assert!(up.max(right).max(down).max(left) <= 2);
    match (style.ascii, up.max(down), left.max(right)) {
        (false, ..) => CORNERS.chars().nth(27 * up + 9 * right + 3 * down + left).unwrap_or(' '),
        (_, 0, across) => [' ', '-', '='][across],
        (_, upright, 0) => [' ', '|', '#'][upright],
        _ => '+',
    }
}

/// Where lines through the cells meet. They are drawn heavy, to stand out from the borders.
pub fn junction(arms: Arms, style: Style) -> char {
    let heavy = |arm: usize| 2 * arm.min(1);
    match arms {
        _ if style.ascii => corner(arms, style),
        _ if arms == Arms::upright(2) => '║',
        _ if arms == Arms::across(2) => '═',
        Arms { up, right, down, left } => {
            corner(Arms { up: heavy(up), right: heavy(right), down: heavy(down), left: heavy(left) }, style)
        }
    }
}

/// The arrow from a cell to one that touches it.
pub fn pointer(from: Place, to: Place) -> char {
    arrow(to.row.cmp(&from.row) as isize, to.column.cmp(&from.column) as isize)
}

/// The arrow of a step, whose parts are -1, 0 or 1.
pub fn arrow(down: isize, right: isize) -> char {
    [['↖', '↑', '↗'], ['←', '·', '→'], ['↙', '↓', '↘']][(down + 1) as usize][(right + 1) as usize]
}

pub fn circle_glyph(circle: Circle) -> char {
    match circle {
        Circle::White => '○',
        Circle::Gray => '◍',
        Circle::Black => '●',
    }
}

/// What a shape is by itself, and the brackets that stand for it round a text.
pub fn shape_glyphs(shape: CellShape) -> (char, Option<[char; 2]>) {
    match shape {
        CellShape::Triangle { is_low, is_right } => {
            ([['◤', '◥'], ['◣', '◢']][usize::from(is_low)][usize::from(is_right)], None)
        }
        CellShape::Square => ('□', Some(['[', ']'])),
        CellShape::Diamond => ('◇', Some(['{', '}'])),
        CellShape::Minimum => ('▽', Some(['>', '<'])),
        CellShape::Maximum => ('△', Some(['<', '>'])),
    }
}

/// A sign as it reads from a cell to its neighbour: `<` and `>` turn with the direction.
pub fn turned(sign: char, from: Place, to: Place) -> char {
    match (sign, from < to, from.row == to.row) {
        ('<', true, true) | ('>', false, true) => '<',
        ('<' | '>', _, true) => '>',
        ('<', true, _) | ('>', false, _) => '∧',
        ('<' | '>', ..) => '∨',
        _ => sign,
    }
}
