//! Cells as setters write them: `r1c2` is row 1, column 2.

/// The row and the column that `text` starts with, and the length of their name.
pub fn leading_cell(text: &str) -> Option<((i32, i32), usize)> {
    let number = |text: &str, letter: char| {
        let digits = text.strip_prefix([letter, letter.to_ascii_uppercase()])?;
        let len = digits.bytes().take_while(u8::is_ascii_digit).count();
        Some((digits[..len].parse().ok()?, 1 + len))
    };
    let (row, row_len) = number(text, 'r')?;
    let (column, column_len) = number(&text[row_len..], 'c')?;
    Some(((row, column), row_len + column_len))
}

/// The row and the column, if the whole of `name` is a cell.
pub fn named_cell(name: &str) -> Option<(i32, i32)> {
    leading_cell(name).filter(|&(_, len)| len == name.len()).map(|(cell, _)| cell)
}
