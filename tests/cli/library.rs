//! The crate as a library: one loaded puzzle, every question, and the same results as the commands give.

use crate::support::{Folder, gordian};
use gordian::{
    Candidates, Generation, Grade, Halt, Host, Layout, PathKind, Printable, Puzzle, Query, Report, Run,
    Status, Style, Symmetry, System, Want,
};
use serde_json::Value as Json;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

const SUDOKU: &str = "kind = 'sudoku'\ngiven.grid = '''\n1 2 . .\n. . 2 .\n. 3 . .\n. . . 4\n'''\n";

fn endless() -> (Puzzle, Query) {
    (Puzzle::of_kind("queens").set("n", 30), Query::new().want(Want::Count))
}

fn without_times(line: &str) -> Json {
    let mut result: Json = serde_json::from_str(line).unwrap();
    result["stats"]["seconds"].take();
    result
}

#[test]
fn every_question_has_the_result_of_its_command() {
    let folder = Folder::new();
    folder.write("p.toml", SUDOKU).write("a.txt", "1 2 . .\n. . 2 .\n. 3 . .\n. . . 4\n");
    let (path, run) = (folder.path("p.toml"), Run::new());
    let puzzle = Puzzle::from_path(&path).load(&run);
    let answer = folder.read("a.txt");
    let results: [(&str, Box<dyn Printable>); 5] = [
        ("solve --forced", Box::new(puzzle.forced(&run))),
        ("solve --spare", Box::new(puzzle.spare(&run))),
        ("verify a.txt", Box::new(puzzle.verify(&answer, &run))),
        ("explain", Box::new(puzzle.explain(None, &run))),
        ("explain a.txt --hint", Box::new(puzzle.hint(Some(&answer), &run))),
    ];
    let command = |line: &str| {
        let mut words: Vec<_> = line.split(' ').chain(["--threads", "1"]).collect();
        words.insert(1, path.to_str().unwrap());
        folder.run(&words).out
    };
    for (line, result) in results {
        assert_eq!(result.text(Style::default()), command(line), "{line}");
        assert_eq!(
            without_times(&result.json()),
            without_times(&command(&format!("{line} --json"))),
            "{line}"
        );
    }
    let mut printed = Vec::new();
    puzzle.print(&Query::new(), &run, Layout::Text(Style::default()), &mut printed).unwrap();
    assert_eq!(String::from_utf8(printed).unwrap(), command("solve"));
    assert_eq!(
        without_times(&puzzle.solve(&Query::new(), &run).json()),
        without_times(&command("solve --json"))
    );
    assert_eq!(puzzle.draw(&run).svg().unwrap(), command("solve --blank --svg -"));
}

#[test]
fn results_are_typed_and_outlive_their_puzzle() {
    let run = Run::new();
    let puzzle = Puzzle::from_text(SUDOKU).load(&run);
    let wrong = puzzle.verify("1 2 1 .\n. . 2 .\n. 3 . .\n. . . 4", &run);
    let (forced, spare, steps) = (puzzle.forced(&run), puzzle.spare(&run), puzzle.explain(None, &run));
    let mistaken = puzzle.hint(Some("1 2 1 .\n. . 2 .\n. 3 . .\n. . . 4"), &run);
    drop(puzzle);
    assert!(!wrong.is_right() && wrong.broken().iter().any(|rule| rule.name().contains("row 1")));
    assert!(wrong.blamed().iter().all(|entry| entry.place().unwrap().0 == "answer"));
    assert!(mistaken.mistake().is_some() && mistaken.steps().is_empty());
    assert_eq!(forced.unknowns().next().unwrap().1, Candidates::Values(vec!["1".into()]));
    assert_eq!(forced.unknowns().count(), 16);
    assert!(spare.is_unique() == Some(true) && spare.each().count() >= spare.together().count());
    assert!(spare.together().any(|clue| clue.place().is_some()));
    assert!(
        steps.grade() == Some(Grade::Easy) && steps.solution().is_some() && steps.html().contains("<svg")
    );
}

#[test]
fn a_faulty_puzzle_gives_its_errors_to_every_question() {
    let run = Run::new();
    let puzzle = Puzzle::from_text("find.x = '1..3'\nrules.big = 'y > 1'").load(&run);
    let generated = puzzle.generate(&Generation::with_seed(1), &run, |_| panic!("nothing can be made"));
    assert_eq!(generated.status(), Status::Error);
    for verdict in [
        &puzzle.check(&run),
        puzzle.solve(&Query::new(), &run).verdict(),
        puzzle.verify("x = 2", &run).verdict(),
        puzzle.explain(None, &run).verdict(),
        puzzle.forced(&run).verdict(),
    ] {
        assert_eq!((verdict.status(), verdict.diagnostics()[0].code()), (Status::Error, "unknown-name"));
    }
}

#[test]
fn one_question_that_is_cut_short_does_not_spoil_the_next() {
    let run = Run::new().threads(2);
    let puzzle = Puzzle::of_kind("queens").set("n", 9).load(&run);
    let stopped = puzzle.stream(&Query::new().want(Want::All), &run, |_| false);
    assert_eq!(stopped.verdict().halt(), Some(Halt::Cancelled));
    assert_eq!(puzzle.solve(&Query::new().want(Want::Count), &run).count(), Some("352"));
}

#[test]
fn a_run_tells_its_progress_and_is_cancelled_from_another_thread() {
    let (sender, receiver) = mpsc::channel();
    let run = Run::new().on_progress(move |progress| _ = sender.send(progress));
    let report = std::thread::scope(|scope| {
        let (run, (puzzle, query)) = (&run, endless());
        let solving = scope.spawn(move || puzzle.load(run).solve(&query, run));
        receiver.iter().find(|progress| progress.nodes > 0);
        run.cancel();
        solving.join().unwrap()
    });
    assert_eq!(
        (report.verdict().status(), report.verdict().halt()),
        (Status::Stopped, Some(Halt::Interrupt))
    );
}

/// The real files, counted, with a clock and a memory that grow each time that they are read.
#[derive(Default)]
struct Watchful {
    ticks: AtomicUsize,
    opened: AtomicUsize,
}

impl Host for Watchful {
    fn now(&self) -> Duration {
        Duration::from_millis(self.ticks.fetch_add(1, Relaxed) as u64)
    }

    fn memory_in_use(&self) -> usize {
        self.ticks.load(Relaxed) << 20
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.opened.fetch_add(1, Relaxed);
        Ok(Box::new(std::fs::File::open(path)?))
    }

    fn path_kind(&self, path: &Path) -> io::Result<PathKind> {
        System::new().path_kind(path)
    }
}

#[test]
fn time_and_memory_are_the_hosts() {
    let (puzzle, query) = endless();
    let start = || Run::on(Arc::new(Watchful::default()));
    let limits = [
        (start().time_limit(Duration::from_millis(99)), Halt::Time),
        (start().memory_limit(99 << 20), Halt::Memory),
    ];
    for (run, halt) in limits {
        assert_eq!(puzzle.load(&run).solve(&query, &run).verdict().halt(), Some(halt));
    }
}

#[test]
fn files_are_read_once_and_only_through_the_host() {
    let (folder, host) = (Folder::new(), Arc::new(Watchful::default()));
    folder.write("p.toml", "kind = 'k.toml'\ngiven.word = { file = 'w.txt' }").write("w.txt", "abc");
    folder.write("k.toml", "inputs.word = {}\nfind.x = '1..len(word)'");
    let run = Run::on(host.clone());
    let puzzle = Puzzle::from_path(folder.path("p.toml")).load(&run);
    drop(folder);
    for _ in 0..2 {
        let report = puzzle.solve(&Query::new().want(Want::Count), &run);
        assert_eq!(report.count(), Some("3"), "{}", report.remarks(Style::default()));
    }
    assert_eq!(host.opened.load(Relaxed), 3);
}

#[test]
fn a_puzzle_that_was_not_read_to_its_end_is_never_solved() {
    let (cancelled, fresh) = (Run::new(), Run::new());
    cancelled.cancel();
    let rules: String = (0..5_000).map(|number| format!("r{number} = 'x > 0'\n")).collect();
    let puzzle =
        Puzzle::from_text(format!("find.x = '1..3'\n[rules]\n{rules}last = 'x > 5'")).load(&cancelled);
    let status = puzzle.solve(&Query::new(), &fresh).verdict().status();
    assert!(matches!(status, Status::Stopped | Status::Unsolvable), "{status:?}");
}

#[test]
fn a_seed_gives_the_puzzles_of_the_command_on_any_number_of_threads() {
    let line = "generate sudoku --seed 7 --set size=4 --symmetry half-turn --number 5";
    let printed = gordian(&line.split(' ').collect::<Vec<_>>()).out;
    let generation = Generation::with_seed(7).symmetry(Symmetry::HalfTurn).count(5);
    for run in [Run::new(), Run::new().threads(3), Run::on(Arc::new(Watchful::default())).threads(3)] {
        let mut texts = Vec::new();
        let verdict =
            Puzzle::of_kind("sudoku").set("size", 4).load(&run).generate(&generation, &run, |made| {
                texts.push(made.text);
                true
            });
        assert_eq!((verdict.status(), texts.join("\n")), (Status::Solved, printed.clone()));
    }
}

#[test]
fn another_tools_text_is_imported_or_refused() {
    let puzzles = gordian::import("triangle.col", "p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n", None).unwrap();
    assert_eq!(Puzzle::from_text(&puzzles[0].text).solve().unwrap().objective(), Some("3"));
    assert!(gordian::import("triangle.col", "p edge 3 1\ne 1 x\n", None).is_err());
    assert!(
        gordian::import("a", "1", Some("nonsense")).unwrap_err().to_string().contains("no format called")
    );
}

#[test]
fn the_short_cuts_have_a_deep_stack_and_their_results_may_cross_threads() {
    fn may_cross<T: Send + Sync>(value: T) -> T {
        value
    }
    let deep = "let.'down(n)' = '0 if n == 0 else 1 + down(n - 1)'\nfind.x = '1..down(3000)'";
    let puzzle = may_cross(Puzzle::from_text(deep).want(Want::Count).threads(0));
    let report: Report = may_cross(puzzle.solve()).unwrap();
    assert_eq!(report.count(), Some("3000"));
    assert_eq!(
        may_cross(Puzzle::from_text("find = 1").solve()).unwrap_err().diagnostics().len(),
        Puzzle::from_text("find = 1").check().len()
    );
}
