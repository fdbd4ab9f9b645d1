//! The page of an explanation, and what its figures show.

use super::explain::{explained, steps};
use super::{SMALL_SUDOKU, example};
use crate::browser::Browser;
use crate::support::Folder;
use serde_json::json;

fn folder_with_page(puzzle: &str) -> Folder {
    let folder = Folder::new();
    folder.write("puzzle.toml", puzzle);
    assert!(folder.run(&["explain", "puzzle.toml", "--report", "steps.html"]).status <= 1);
    folder
}

/// The opening, each step, and the end.
fn sections(puzzle: &str) -> Vec<String> {
    folder_with_page(puzzle).read("steps.html").split("<section").skip(1).map(String::from).collect()
}

fn draws(section: &str, class: &str) -> bool {
    section.contains(&format!("<g class=\"{class}\">"))
}

#[test]
fn every_step_marks_what_it_finds() {
    for name in ["slitherlink", "hashi", "masyu", "star-battle", "shikaku", "nurikabe"] {
        let sections = sections(&example(&format!("starters/{name}.toml")));
        let [opening, steps @ .., _] = &sections[..] else { panic!("{name}") };
        assert!(opening.contains("The rules") && draws(opening, "numbers") && !draws(opening, "settled"));
        assert!(steps.iter().all(|step| draws(step, "found") || draws(step, "supposed")), "{name}");
        assert!(steps.iter().any(|step| draws(step, "rule")), "{name}");
        assert!(name == "hashi" || draws(&steps[steps.len() - 1], "settled"), "{name}");
    }
}

#[test]
fn a_supposition_shows_its_values_among_the_pencil_marks() {
    let sections = sections(&example("pencil/sudoku-jigsaw.toml"));
    let supposition = sections.iter().find(|section| section.contains("<b>suppose</b>")).unwrap();
    assert!(["pencil", "supposed", "broken", "found"].iter().all(|class| draws(supposition, class)));
    assert!(!draws(&sections[0], "pencil") && !draws(&sections[sections.len() - 1], "pencil"));
}

#[test]
fn other_puzzles_get_a_table_a_walker_or_their_clash() {
    let zebra = sections(&example("language/zebra.toml"));
    assert!(zebra.iter().all(|section| section.contains("<table>")));
    assert_eq!(zebra[zebra.len() - 1].matches("class=\"settled\"").count(), 25);

    let maze = sections("kind = 'maze'\ngiven.grid = ['S.#', '#.E']");
    let walker =
        |section: &String| section.split("class=\"walker\"").nth(1).map(|rest| rest[..30].to_string());
    let places: std::collections::BTreeSet<_> = maze.iter().map(|section| walker(section).unwrap()).collect();
    assert_eq!(places.len(), 4);

    let clash = sections("kind = 'sudoku'\ngiven.grid = '1..1............'").pop().unwrap();
    assert!(draws(&clash, "broken") && clash.contains("<li>row 1 has no repeats</li>"), "{clash}");
}

fn press(browser: &mut Browser, key: &str, text: &str) {
    browser.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "text": text}));
    browser.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key}));
}

/// Waits for what the browser does in its own time, such as going back.
fn await_position(browser: &mut Browser, position: &str) {
    let script =
        "document.readyState == 'complete' && !window.isStale && document.querySelector('#position')?.value";
    for _ in 0..500 {
        if browser.eval(script) == position {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("the page never got to {position}");
}

#[test]
#[ignore = "needs chromium"]
fn the_report_can_be_stepped_through_in_a_browser() {
    let puzzle = format!("title = '<script>alert(1)</script>'\n{SMALL_SUDOKU}");
    let folder = folder_with_page(&puzzle);
    let result = explained(&puzzle);
    let count = steps(&result).len();
    let mut browser = Browser::open(&folder.path("steps.html"));
    assert_eq!(browser.texts("h1"), ["<script>alert(1)</script>"]);
    assert_eq!(browser.texts("h2"), ["The rules"]);
    for _ in 0..6 {
        browser.click("#next");
    }
    browser.click("#back");
    assert_eq!(browser.texts("h2"), [format!("Step 5: {}", steps(&result)[4]["text"].as_str().unwrap())]);
    assert_eq!(browser.texts("#position"), [format!("step 5 of {count}")]);
    press(&mut browser, "ArrowRight", "");
    assert_eq!(browser.eval("location.hash"), "#step-6");

    browser.eval("history.back()");
    await_position(&mut browser, &format!("step 5 of {count}"));
    browser.eval("window.isStale = true");
    browser.call("Page.reload", json!({}));
    await_position(&mut browser, &format!("step 5 of {count}"));

    browser.eval("document.querySelector('#next').focus()");
    for _ in 0..count {
        press(&mut browser, "Enter", "\r");
    }
    assert_eq!(browser.texts("h2"), ["The end"]);
    assert_eq!(browser.eval("document.activeElement.id"), "next");
    browser.click("#all");
    assert!(browser.texts("h2").len() == count + 2 && browser.texts("pre")[0].contains("Grade: easy"));
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs chromium"]
fn the_board_stays_in_view_in_a_narrow_and_a_wide_browser() {
    let folder = folder_with_page(&example("pencil/sudoku-jigsaw.toml"));
    let mut browser = Browser::open(&folder.path("steps.html"));
    let walk = "[...document.querySelectorAll('section')].filter((section) => {
        location.hash = section.id;
        dispatchEvent(new HashChangeEvent('hashchange'));
        section.querySelector('.words').lastElementChild.scrollIntoView();
        const isInView = (box) => box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
        const [board, next] = [section.querySelector('svg'), document.querySelector('#next')].map((it) => it.getBoundingClientRect());
        return !(isInView(board) && board.height > 250 && isInView(next) && document.documentElement.scrollWidth <= innerWidth);
    }).map((section) => section.id)";
    for (width, height) in [(390, 640), (1280, 720)] {
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500});
        browser.call("Emulation.setDeviceMetricsOverride", metrics);
        assert_eq!(browser.eval(walk), json!([]), "at {width} px");
    }
}
