//! Grids that are written as the nested lists of a program, such as `[[5, 3, 0], [6, 0, 0]]`.

use super::super::foreign::{Foreign, is_prose};

const OPENING: [char; 3] = ['[', '{', '('];
const CLOSING: [char; 3] = [']', '}', ')'];

/// The text from the first bracket on, if the file's data is nothing but lists. `grid =` may stand before them.
pub fn text_of_lists(file: &Foreign) -> Option<&str> {
    let first = file.data_lines().next()?;
    let list = first.split_once('=').map_or(first, |(_, value)| value.trim_start());
    let is_section_heading = is_prose(list) && !list.contains([',', '"', '\'']);
    if !list.starts_with(OPENING) || is_section_heading {
        return None;
    }
    let text = file.text_from(list);
    let mut is_innermost = false;
    for piece in text.split_inclusive(|c| OPENING.contains(&c) || CLOSING.contains(&c)) {
        let is_punctuation = |c: char| c.is_whitespace() || "[]{}(),;".contains(c);
        let holds_cells = is_innermost && piece.ends_with(CLOSING);
        if !holds_cells && !piece.chars().all(is_punctuation) {
            return None;
        }
        is_innermost = piece.ends_with(OPENING);
    }
    Some(text)
}

/// What stands between the brackets of each list that holds no other.
pub fn innermost(text: &str) -> impl Iterator<Item = &str> {
    text.split(OPENING).filter_map(|piece| Some(piece[..piece.find(CLOSING)?].trim()))
}

/// The items of a list without their quotes. Commas part them, or else blanks.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    let has_commas = list.contains(',');
    let items = list.split_terminator(move |c: char| if has_commas { c == ',' } else { c.is_whitespace() });
    items.filter(move |item| has_commas || !item.is_empty()).map(|item| item.trim().trim_matches(['"', '\'']))
}
