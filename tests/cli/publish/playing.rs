use super::hand::{Hand, cell};
use super::{SMALL_PUZZLES, book_of};
use crate::browser::Browser;
use crate::support::Folder;
use serde_json::json;

/// Each empty cell of the sudoku, with its digit.
fn sudoku_entries() -> Vec<(u8, u8, char)> {
    let digits = ".32442.12.13314.".chars().zip(0..).filter(|&(digit, _)| digit != '.');
    digits.map(|(digit, at)| (at / 4 + 1, at % 4 + 1, digit)).collect()
}

/// Makes sure that the puzzle in play is solved and fits the window, and turns to the next.
#[track_caller]
fn finish(hand: &mut Hand, genre: &str) {
    assert!(hand.browser.texts("#player h1")[0].contains(genre));
    assert!(hand.message().starts_with("Solved"), "{genre}: {}", hand.message());
    assert_eq!(hand.browser.eval("document.documentElement.scrollWidth <= visualViewport.width + 1"), true);
    if hand.browser.eval("document.querySelector('#next').disabled") == false {
        hand.press("Next");
        assert_eq!(hand.message(), "");
    }
}

fn solve_all_by_pointing(mut hand: Hand) {
    let hand = &mut hand;
    hand.press("Play puzzle 1");
    for (row, column, digit) in sudoku_entries() {
        hand.tap(cell(row, column));
        hand.press(&digit.to_string());
    }
    finish(hand, "Sudoku");
    hand.drag(&[cell(1, 1), cell(1, 3)]);
    hand.tap(cell(2, 2));
    finish(hand, "Nonogram");
    hand.drag(&[(0.0, 0.0), (0.0, 2.0), (1.0, 2.0), (1.0, 0.0)]);
    hand.tap((0.5, 0.0));
    finish(hand, "Slitherlink");
    hand.drag(&[cell(1, 1), cell(1, 3)]);
    assert_eq!(hand.message(), "");
    hand.drag(&[cell(1, 3), cell(1, 1)]);
    finish(hand, "Hashi");
    hand.drag(&[(1.0, 0.0), (1.0, 2.0)]);
    finish(hand, "Shikaku");
    hand.tap(cell(1, 2));
    hand.press("Lines");
    hand.drag(&[cell(2, 1), cell(2, 3), cell(3, 3), cell(3, 1), cell(2, 1)]);
    finish(hand, "Yajilin");
    for (place, triangle) in [(cell(1, 1), "◤"), (cell(1, 2), "◥"), (cell(2, 1), "◣"), (cell(2, 2), "◢")]
    {
        hand.tap(place);
        hand.press(triangle);
    }
    finish(hand, "Shakashaka");
    hand.drag(&[cell(1, 1), cell(1, 2), cell(3, 2), cell(3, 3)]);
    finish(hand, "maze");
    hand.tap(cell(2, 3));
    hand.drag(&[cell(1, 1), cell(1, 3)]);
    finish(hand, "Sokoban");
    hand.tap(cell(2, 2));
    hand.drag(&[cell(2, 3), cell(2, 2)]);
    finish(hand, "Sliding");
    hand.drag(&[cell(1, 3), cell(3, 3)]);
    hand.drag(&[cell(2, 1), cell(2, 3)]);
    assert_eq!(hand.message(), "Solved in 2 moves! It cannot be done better.");
    finish(hand, "Rush Hour");
    hand.press("add 3");
    assert_eq!(hand.browser.texts(".state li"), ["total = 3"]);
    hand.press("add 2");
    finish(hand, "Adding");
    hand.press("Hint");
    while !hand.message().starts_with("Solved") {
        hand.press("Fill it in");
        hand.browser.eval("document.querySelector('#hint').click()");
    }
    finish(hand, "Ages");
    hand.press("All puzzles");
    assert_eq!(hand.browser.texts(".done").len(), SMALL_PUZZLES.len());
    assert_eq!(hand.browser.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_each_way_of_playing_works_by_touch() {
    solve_all_by_pointing(Hand::on_phone(&book_of(&SMALL_PUZZLES).path("book.html")));
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_each_way_of_playing_works_by_mouse() {
    solve_all_by_pointing(Hand::on_desktop(&book_of(&SMALL_PUZZLES).path("book.html")));
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_each_way_of_playing_works_by_keyboard() {
    let folder = book_of(&SMALL_PUZZLES);
    let hand = &mut Hand::on_desktop(&folder.path("book.html"));
    hand.press("Play puzzle 1");
    hand.keys(
        "3 Right 2 Right 4 Down 1 Left Left 2 Left 4 Down 2 Right Right 1 Right 3 Down Left 4 Left 1 Left 3",
    );
    finish(hand, "Sudoku");
    hand.keys("Space Shift+Right Shift+Right Left Down Space");
    finish(hand, "Nonogram");
    hand.keys("Shift+Right Shift+Right Shift+Down Shift+Left Shift+Left Shift+Up");
    finish(hand, "Slitherlink");
    hand.keys("Shift+Right Shift+Left");
    finish(hand, "Hashi");
    hand.keys("Left Down Shift+Right Shift+Right");
    finish(hand, "Shikaku");
    hand.keys("Right Space Left Down");
    hand.press("Lines");
    hand.keys("Shift+Right Shift+Right Shift+Down Shift+Left Shift+Left Shift+Up");
    finish(hand, "Yajilin");
    hand.keys("1 Right 2 Down 4 Left 3");
    finish(hand, "Shakashaka");
    hand.keys("Down");
    assert_eq!(hand.message(), "That move is not possible here.");
    hand.keys("Right Down Down Right");
    finish(hand, "maze");
    hand.keys("Right Right");
    finish(hand, "Sokoban");
    hand.keys("Left Left");
    finish(hand, "Sliding");
    hand.tap(cell(1, 1));
    hand.keys("Right Right Space Down Down Space Up Left Left Space Right Right Space");
    finish(hand, "Rush Hour");
    hand.press("Next");
    for (field, key) in ["1", "3"].into_iter().enumerate() {
        hand.browser.eval(&format!("document.querySelectorAll('select')[{field}].focus()"));
        hand.browser.type_text(key);
    }
    finish(hand, "Ages");
    assert_eq!(hand.browser.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_a_player_gets_help_and_keeps_progress() {
    let folder = book_of(&SMALL_PUZZLES[..1]);
    let hand = &mut Hand::on_phone(&folder.path("book.html"));
    hand.tap(cell(1, 2));
    hand.press("Pencil");
    hand.press("3");
    hand.press("2");
    hand.press("Pencil");
    hand.tap(cell(4, 1));
    hand.press("4");
    hand.reload();
    assert_eq!(hand.browser.texts(".over text"), ["2", "3", "4"]);
    hand.press("Check");
    assert_eq!((hand.message(), hand.browser.texts(".wrong").len()), ("1 mark is wrong.".into(), 1));
    hand.press("Undo");
    hand.press("Check");
    assert_eq!(hand.message(), "All is right so far.");
    hand.press("Redo");
    hand.keys("Ctrl+z");
    hand.press("Hint");
    let explained = folder
        .run(&["explain", "puzzles/01.toml", "--brief"])
        .out
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let hint = hand.message();
    assert!(hint.len() > 10 && explained.contains(hint.trim_end_matches('.')), "{hint}\n{explained}");
    hand.press("Restart");
    assert_eq!(hand.browser.texts(".over text"), [""; 0]);
    for _ in sudoku_entries() {
        hand.press("Hint");
        hand.press("Fill it in");
    }
    hand.reload();
    assert_eq!(hand.message(), "Solved!");
    assert_eq!(hand.browser.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_hints_lead_to_the_finish() {
    let folder = Folder::new();
    let examples = [
        "pencil/kakuro",
        "pencil/masyu",
        "pencil/tents",
        "pencil/akari",
        "classic/river-crossing",
        "logic/rush-hour",
        "logic/peg-solitaire",
        "logic/sokoban",
    ];
    let paths =
        examples.map(|name| crate::support::project(&format!("puzzles/{name}.toml")).display().to_string());
    let run = folder.run(&Vec::from_iter(
        ["publish", "--out", "book.html"].into_iter().chain(paths.iter().map(String::as_str)),
    ));
    assert_eq!(run.err, "Wrote 8 puzzles to book.html\n");
    let mut browser = Browser::open(&folder.path("book.html"));
    let finishes = browser.eval(
        "[...document.querySelectorAll('.play')].map((play) => {
           play.click();
           for (let turn = 0; turn < 500 && !document.querySelector('.solved'); turn++) {
             document.querySelector('#hint').click();
             document.querySelector('#offer').click();
           }
           return document.querySelector('#message').textContent.slice(0, 6);
         })",
    );
    assert_eq!(finishes, json!(examples.map(|_| "Solved")));
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_the_page_plays_where_storage_is_refused() {
    let folder = book_of(&SMALL_PUZZLES[1..2]);
    let report =
        "<script>for (const id of ['hint', 'offer', 'hint', 'offer', 'hint', 'offer', 'hint', 'offer'])
        document.getElementById(id)?.click();
        parent.postMessage(document.getElementById('message').textContent, '*')</script>";
    let page = (folder.read("book.html") + report).replace('&', "&amp;").replace('"', "&quot;");
    let wait =
        "<script>window.said = new Promise((done) => (onmessage = (event) => done(event.data)))</script>";
    folder.write(
        "frame.html",
        format!("<meta charset=utf-8>{wait}<iframe sandbox=allow-scripts srcdoc=\"{page}\"></iframe>"),
    );
    assert_eq!(Browser::open(&folder.path("frame.html")).eval("window.said"), "Solved!");
}

#[test]
#[ignore = "needs chromium"]
fn in_a_browser_the_answers_are_there_only_on_paper() {
    let folder = book_of(&SMALL_PUZZLES[..3]);
    let mut browser = Browser::open(&folder.path("book.html"));
    let answers = "document.querySelectorAll('#answers svg').length";
    assert_eq!(browser.eval(answers), 0);
    browser.eval(&format!("addEventListener('beforeprint', () => (window.printed = {answers}))"));
    for (width, height) in [(8.27, 11.69), (8.5, 11.0)] {
        let pdf = browser.call("Page.printToPDF", json!({"paperWidth": width, "paperHeight": height}));
        let pages = browser.eval(&format!("atob({}).match(/\\/Type \\/Page\\b/g).length", pdf["data"]));
        // The title, two short genres, the third, and the answers.
        assert_eq!((pages, browser.eval("window.printed")), (json!(4), json!(3)));
    }
    assert_eq!(browser.eval(answers), 0);
}
