//! `gordian publish`.

mod hand;
mod playing;

use crate::support::Folder;

/// One for each way of playing, and each of a genre of its own.
const SMALL_PUZZLES: [&str; 13] = [
    "kind = 'sudoku'\ngiven.grid = '1.....3..4.....2'",
    "kind = 'nonogram'\ngiven.rows = [[3], [1]]\ngiven.columns = [[1], [2], [1]]",
    "kind = 'slitherlink'\ngiven.grid = ['3 3']",
    "kind = 'hashi'\ngiven.grid = ['2 . 2']",
    "kind = 'shikaku'\ngiven.grid = ['2 .', '2 .']",
    "kind = 'yajilin'\ngiven.grid = ['1> . #', '. . .', '. . .']",
    "kind = 'shakashaka'\ngiven.grid = ['. . 1', '. . #']",
    "kind = 'maze'\ngiven.grid = ['S.#', '#.#', '#.E']",
    "kind = 'sokoban'\ngiven.level = ['#######', '#@ $. #', '#######']",
    "kind = 'sliding-tiles'\ngiven.grid = ['1 2 3', '0 4 5']",
    "kind = 'rush-hour'\ngiven.grid = ['..B.', 'AAB.', '....', '....']",
    "title = 'Adding'\nstate.total = { in = '0..5', start = 0 }\nsolve.until = 'total == 5'\n\
     moves.add = { for = 'k in 2..3', then = 'total = total + k', say = 'add {k}' }",
    "title = 'Ages'\nfind = { ann = '1..3', bob = '1..3' }\nrules.'Bob is two years older' = 'bob == ann + 2'",
];

fn folder_of(puzzles: &[&str]) -> Folder {
    let folder = Folder::new();
    for (text, number) in puzzles.iter().zip(1..) {
        folder.write(&format!("puzzles/{number:02}.toml"), text);
    }
    folder
}

#[track_caller]
fn book_of(puzzles: &[&str]) -> Folder {
    let folder = folder_of(puzzles);
    let run = folder.run(&["publish", "puzzles", "--out", "book.html"]);
    assert!(run.status == 0 && run.err.starts_with("Wrote "), "{}", run.err);
    folder
}

#[test]
fn a_bad_puzzle_is_reported_and_nothing_is_written() {
    for (bad, status, why) in [
        ("kind = 'sudoku'\ngiven.grid = '1...............'", 1, "02.toml has more than one solution"),
        ("kind = 'sudoku'\ngiven.grid = '11..............'", 1, "the clue at row 1, column 2"),
        ("kind = 'sudoku'\ngiven.grid = '1..x............'", 2, "x cannot stand in a sudoku"),
        ("kind = 'maze'\ngiven.grid = ['S#E']", 1, "02.toml has no solution"),
        ("find.x = '1..1'\nexpect.solution.x = 2", 1, "is not as its [expect] says"),
        (
            "kind = 'hashi'\ngiven.grid = ['2 . 2']\nplay.layers = ['shade']",
            2,
            "a player cannot fill in `shade`",
        ),
    ] {
        let folder = folder_of(&[SMALL_PUZZLES[0], bad, bad]);
        let run = folder.write("book.html", "old").run(&["publish", "puzzles", "--out", "book.html"]);
        assert!(run.status == status && run.err.contains(why), "{bad}: {}", run.err);
        assert!(run.err.ends_with("Nothing was written, because of 2 puzzles.\n"), "{}", run.err);
        assert_eq!(folder.read("book.html"), "old");
    }
}

#[test]
fn genres_have_their_rules_once_and_their_puzzles_from_easy_to_hard() {
    let grid = "4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......";
    let hard = format!("title = 'Hard one'\nkind = 'sudoku'\ngiven.grid = '{grid}'");
    let easy = format!("title = 'Easy one'\n{}", SMALL_PUZZLES[0]);
    let page = book_of(&[&hard, SMALL_PUZZLES[1], &easy]).read("book.html");
    let places = ["Easy one", "Hard one", "<h2>Nonogram"].map(|text| page.find(text).unwrap());
    assert!(places.is_sorted());
    assert_eq!(page.matches("every digit once").count(), 1);
}

#[test]
fn the_answer_is_not_in_the_source_and_texts_stay_texts() {
    let puzzle = "title = '</script><img src=x>'\nabout = '<b>bold</b> & \"quoted\"'\n\
                  find.word = ['hidden-answer', 'other']\nrules.'<i>first</i>' = \"word != 'other'\"";
    let folder = folder_of(&[puzzle]);
    let page = folder.run(&["publish", "puzzles/01.toml", "--title", "<u>Mine</u>", "--out", "-"]).out;
    for text in ["hidden-answer", "<img", "<b>bold", "<i>", "<u>"] {
        assert!(!page.contains(text), "{text}");
    }
    for text in ["&lt;img src=x&gt;", "&lt;b&gt;bold", "&lt;i&gt;first", "&lt;u&gt;Mine"] {
        assert!(page.contains(text), "{text}");
    }
}

#[test]
fn what_cannot_be_played_says_why_and_still_prints() {
    let folder = folder_of(&["kind = 'root.toml'\ngiven.square = 1522756"]);
    folder.write(
        "puzzles/root.toml",
        "inputs.square.type = 'int'\nfind.x = '1..5000'\nrules.root = 'x * x == square'",
    );
    let run = folder.run(&["publish", "puzzles", "--out", "book.html"]);
    let why = "since `x` has more than 400 values to choose from.";
    assert!(
        run.status == 0 && run.err.contains(why) && run.err.ends_with("Wrote 1 puzzle to book.html\n"),
        "{}",
        run.err
    );
    assert!(folder.read("book.html").contains(why) && folder.read("book.html").contains("1522756"));
}

#[test]
fn every_pencil_example_can_be_played() {
    let run = Folder::new().run(&[
        "publish",
        crate::support::project("puzzles/pencil").to_str().unwrap(),
        "--out",
        "a.html",
    ]);
    assert!(run.status == 0 && run.err.starts_with("Wrote "), "{}", run.err);
}
