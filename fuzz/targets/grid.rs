//! One text, through each reader of grids.

#![no_main]

use gordian::Puzzle;

const READERS: &str = r#"
[inputs]
text = { type = "text" }
[find]
[checks]
"plain" = { for = "cell in grid(text)", require = "cell != 7", at = "cell" }
[rules]
"square" = "height(square_grid(text)) >= 0"
"drawing" = "height(char_grid(text, '.')) >= 0"
"rows" = "height(grid(split(text, '/'))) >= 0"
"#;

libfuzzer_sys::fuzz_target!(|text: &str| gordian_fuzz::exercise(
    Puzzle::from_text(READERS).set("text", text)
));
