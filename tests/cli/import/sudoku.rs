//! The many ways to write a sudoku.

use super::damage::refusal;
use super::{givens, imported_with};

/// A valid grid, in which 0 is an empty cell.
fn grid(box_size: usize) -> Vec<Vec<usize>> {
    let size = box_size * box_size;
    let digit = |row: usize, column: usize| (row * box_size + row / box_size + column) % size + 1;
    let cell = |row, column| if (row * 5 + column * column) % 7 < 3 { 0 } else { digit(row, column) };
    (0..size).map(|row| (0..size).map(|column| cell(row, column)).collect()).collect()
}

/// Each row as its cells, which `symbols` has in the order of their numbers.
fn spelt(grid: &[Vec<usize>], symbols: &[&str]) -> Vec<Vec<String>> {
    grid.iter().map(|row| row.iter().map(|&digit| symbols[digit].to_string()).collect()).collect()
}

fn letters(symbols: &str) -> Vec<&str> {
    symbols.split_inclusive(|_| true).collect()
}

fn lines(rows: &[Vec<String>], line: impl Fn(&[String]) -> String) -> String {
    rows.iter().map(|row| line(row) + "\n").collect()
}

fn assert_reads_as(name: &str, text: &str, expected: &[Vec<usize>]) {
    let puzzles = givens(name, text);
    let row = |line: &str| line.split_whitespace().map(|cell| cell.parse().unwrap_or(0)).collect();
    let read: Vec<Vec<usize>> = puzzles[0]["grid"].as_str().unwrap().lines().map(row).collect();
    assert_eq!((puzzles.len(), &read[..]), (1, expected), "{text}");
}

#[test]
fn large_grids_are_written_in_any_alphabet() {
    for (box_size, symbols) in [
        (4, ".123456789ABCDEFG"),
        (4, "0123456789ABCDEFG"),
        (4, ".0123456789ABCDEF"),
        (4, "-0123456789abcdef"),
        (4, ".ABCDEFGHIJKLMNOP"),
        (4, "0ABCDEFGHIJKLMNOP"),
        (5, ".ABCDEFGHIJKLMNOPQRSTUVWXY"),
        (5, ".123456789ABCDEFGHIJKLMNOP"),
    ] {
        let grid = grid(box_size);
        let rows = spelt(&grid, &letters(symbols));
        let boxed = |row: &[String]| {
            row.chunks(box_size).map(|cells| cells.join(" ")).collect::<Vec<_>>().join(" | ")
        };
        for text in [
            lines(&rows, |row| row.concat()),
            format!("A large one\n{}", lines(&rows, boxed)),
            lines(&rows, |row| row.join(",") + ","),
            rows.concat().concat(),
        ] {
            assert_reads_as("large.txt", &text, &grid);
        }
    }
}

#[test]
fn a_zero_is_a_digit_where_the_numbers_run_from_0_to_15() {
    let symbols: Vec<&str> = ". 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15".split(' ').collect();
    assert_reads_as("a.sdk", &lines(&spelt(&grid(4), &symbols), |row| row.join(" ")), &grid(4));
}

#[test]
fn a_letter_outside_the_alphabet_is_refused() {
    let text = lines(&spelt(&grid(4), &letters(".123456789ABCDEFG")), |row| row.concat());
    let (_, message) = refusal("a.sdk", &text.replacen('C', "Q", 1));
    assert!(message.contains("found `Q`"), "{message}");
}

#[test]
fn empty_cells_may_be_blanks() {
    let rows = spelt(&grid(3), &letters(" 123456789"));
    let boxed = |row: &[String], within: &str, between: &str| {
        row.chunks(3).map(|cells| cells.join(within)).collect::<Vec<_>>().join(between)
    };
    for text in [
        lines(&rows, |row| format!("│ {} │\n├───┼───┤", row.join(" │ "))),
        lines(&rows, |row| format!("|{}|", row.join("|"))),
        lines(&rows, |row| format!("| {} |", boxed(row, " ", " | "))),
        lines(&rows, |row| boxed(row, "", "|")),
        lines(&rows, |row| boxed(row, " ", "   ").trim_end().into()),
        lines(&rows, |row| row.concat()),
        lines(&rows, |row| row.concat().trim_end().into()),
        lines(&rows, |row| row.join(" ")),
        rows.concat().concat(),
    ] {
        assert_reads_as("blanks.txt", &text, &grid(3));
    }
}

#[test]
fn blanks_that_do_not_line_up_are_refused() {
    let text = lines(&spelt(&grid(3), &letters(" 123456789")), |row| row.join(" "));
    refusal("a.sdk", &text.replacen('\n', "\n ", 1));
}

#[test]
fn a_grid_may_be_the_nested_list_of_a_program() {
    let numbers = spelt(&grid(3), &letters("0123456789"));
    let texts = spelt(&grid(3), &letters(".123456789"));
    let strings: Vec<String> = texts.iter().map(|row| row.concat()).collect();
    for text in [
        format!("{:?}", grid(3)),
        format!("{:#?}", grid(3)),
        format!("{:?}", grid(3).concat()),
        format!("{texts:?}").replace('"', "'"),
        format!("{strings:#?}"),
        format!("[{}]", lines(&numbers, |row| format!(" [{}]", row.join(" ")))),
        format!("{{\n{}}};", lines(&numbers, |row| format!("  {{{}}},", row.join(", ")))),
        format!("{:?}", grid(3)).replace('0', "None"),
    ] {
        assert_reads_as("list.txt", &text, &grid(3));
    }
    let assigned = imported_with("a.py", format!("board = {:?}", grid(3)), &["--from", "sudoku"]);
    assert_eq!(assigned[0]["given"], givens("list.txt", format!("{:?}", grid(3)))[0]);
}

#[test]
fn separators_may_stand_around_the_cells() {
    for blank in ["0", ".", ""] {
        let rows = spelt(&grid(3), &[&[blank], &letters("123456789")[..]].concat());
        for text in [
            lines(&rows, |row| row.join(",") + ","),
            lines(&rows, |row| row.join(";") + ";;"),
            lines(&rows, |row| row.join("\t") + "\t"),
            rows.concat().join(",") + ",",
        ] {
            assert_reads_as("a.csv", &text, &grid(3));
        }
    }
    let rows = spelt(&grid(3), &letters("0123456789"));
    assert_reads_as("a.csv", lines(&rows, |row| row.join(",") + ",").trim_end_matches([',', '\n']), &grid(3));
    assert_reads_as(
        "a.csv",
        &format!("Mine,,,,\n,,,,\n{}", lines(&rows, |row| format!(",{}", row.join(",")))),
        &grid(3),
    );
}

#[test]
fn a_program_may_have_saved_the_cells_as_decimals() {
    for blank in ["0.0", "NaN", ""] {
        let symbols = [blank, "1.0", "2.0", "3.0", "4.0", "5.0", "6.0", "7.0", "8.0", "9.0"];
        assert_reads_as("a.csv", &lines(&spelt(&grid(3), &symbols), |row| row.join(",")), &grid(3));
    }
}

#[test]
fn the_puzzle_is_taken_even_if_its_solution_comes_first() {
    let puzzle = spelt(&grid(3), &letters("0123456789")).concat().concat();
    assert_reads_as("a.csv", &format!("solution,quiz\n{},{puzzle}\n", "123456789".repeat(9)), &grid(3));
}
