//! Runs Gordian in a world of its own, with files in memory and no threads, as a web page would.
//!
//! `cargo run --example sandbox` runs it. It checks its own results.

use gordian::{Generation, Halt, Host, Printable, Puzzle, Query, Run, Status, Style, Want};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const FILES: [(&str, &str); 2] = [
    ("small.toml", "kind = 'sudoku'\ngiven.grid = { file = 'grid.txt' }\nsolve.want = 'unique'\n"),
    ("grid.txt", "1 . . .\n. . 2 .\n. 3 . .\n. . . 4\n"),
];

#[derive(Default)]
struct Sandbox {
    ticks: AtomicU64,
}

impl Host for Sandbox {
    /// A page would ask `performance.now()`. This clock moves on each time that it is read.
    fn now(&self) -> Duration {
        Duration::from_millis(self.ticks.fetch_add(1, Ordering::Relaxed))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let (_, text) =
            FILES.iter().find(|(name, _)| path == Path::new(name)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(text.as_bytes()))
    }
}

fn main() {
    // The host has no threads, so the work of these four is done on one.
    let start = || Run::on(Arc::new(Sandbox::default())).threads(4);
    let run = start();

    let sudoku = Puzzle::from_path("small.toml").load(&run);
    let report = sudoku.solve(&Query::new().drawn(), &run);
    assert_eq!(report.is_unique(), Some(true));
    assert!(report.svg().is_some());
    let grid = report.solutions()[0].text("grid").expect("a sudoku shows its grid");
    println!("{grid}");
    assert!(sudoku.verify(grid, &run).is_whole());
    print!("{}", sudoku.hint(None, &run).text(Style::default()));

    let queens = |size: u32| Puzzle::of_kind("queens").set("n", size).load(&run);
    let count = Query::new().want(Want::Count);
    assert_eq!(queens(10).solve(&count, &run).count(), Some("724"));
    assert_eq!(queens(9).solve(&Query::new().want(Want::All), &run).solutions().len(), 352);
    let hurried = start().time_limit(Duration::from_millis(500));
    assert_eq!(queens(30).solve(&count, &hurried).verdict().halt(), Some(Halt::Time));

    let hanoi = Puzzle::of_kind("hanoi").set("disks", 3).load(&run);
    assert_eq!(hanoi.solve(&Query::new(), &run).objective(), Some("7"));

    let mut made = 0;
    let kind = Puzzle::of_kind("sudoku").set("size", 4).load(&run);
    kind.generate(&Generation::with_seed(1).count(2), &run, |_| {
        made += 1;
        true
    });
    assert_eq!(made, 2);

    // What is too deep for an ordinary stack is an error, and no crash.
    let nested = format!("{}x{}", "(".repeat(100_000), ")".repeat(100_000));
    for rule in ["down(0) == x", &nested] {
        let text = format!("let.'down(n)' = '1 + down(n + 1)'\nfind.x = '1..2'\nrules.deep = '{rule}'");
        let verdict = Puzzle::from_text(text).load(&run).check(&run);
        assert_eq!((verdict.status(), verdict.diagnostics()[0].code()), (Status::Error, "too-deep"));
    }
}
