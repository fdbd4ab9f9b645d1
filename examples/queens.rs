//! Uses Gordian as a library: `cargo run --example queens`.

use gordian::{Error, Puzzle, Want};

const SUM: &str = r#"
[find]
a = "1..9"
b = "1..9"

[rules]
"they add up to 12" = "a + b == 12"
"the first is twice the second" = "a == 2 * b"
"#;

fn main() -> Result<(), Error> {
    for size in 4..=8 {
        let report = Puzzle::of_kind("queens").set("n", size).want(Want::Count).solve()?;
        println!("{size} queens: {} solutions", report.count().unwrap_or("?"));
    }

    Puzzle::from_text(SUM).want(Want::All).stream(|solution| {
        println!("{}", solution.json());
        true
    })?;

    // A mistake comes back as diagnostics, which print as they do on the command line.
    for diagnostic in Puzzle::from_text(SUM.replace("2 * b", "2 * c")).check() {
        print!("{diagnostic}");
    }
    Ok(())
}
