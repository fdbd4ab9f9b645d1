//! One expression, as a rule on unknowns and as a shown value.

#![no_main]

use gordian::{Puzzle, Want};

const UNKNOWNS: &str = "
[find]
x = '0..3'
y = '0..3'
flag = { for = 'k in 1..3', in = 'bool' }
word = ['a', 'ab', 'b']
";

libfuzzer_sys::fuzz_target!(|expression: &str| {
    for table in ["rules", "show"] {
        let puzzle = Puzzle::from_text(format!("{UNKNOWNS}[{table}]\nit = '''{expression}'''"));
        gordian_fuzz::exercise(puzzle.want(if table == "rules" { Want::All } else { Want::One }));
    }
});
