//! The page of a search and the page of a batch, in a browser at the widths of a phone and of a desktop.

use crate::browser::Browser;
use crate::support::Folder;
use serde_json::json;

const WIDTHS: [u32; 2] = [390, 1_280];
const SUDOKU: &str = "kind = 'sudoku'\nsolve.want = 'unique'\n";

fn resize(page: &mut Browser, width: u32) {
    let size = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
    page.call("Emulation.setDeviceMetricsOverride", size);
    page.eval("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
}

/// The visible elements that match, and reach past a side of the window or hide some of their text.
fn clipped(page: &mut Browser, selector: &str) -> String {
    let all =
        format!("[...document.querySelectorAll({})].filter((it) => it.checkVisibility())", json!(selector));
    let is_clipped = "it.getBoundingClientRect().right > innerWidth || it.scrollWidth > it.clientWidth + 1 \
                      || it.scrollHeight > it.clientHeight + 1";
    page.eval(&format!("{all}.filter((it) => {is_clipped}).map((it) => it.textContent).join()"))
        .as_str()
        .unwrap()
        .into()
}

/// Goes to another document by a script, and waits for it.
fn leave(page: &mut Browser, script: &str) {
    page.eval(&format!(
        "window.isOld = true; addEventListener('pagehide', () => delete window.isOld); {script}"
    ));
    page.wait_until("!window.isOld && document.readyState === 'complete'");
}

/// How many cells are marked in the pictures that match.
fn marked_cells(page: &mut Browser, selector: &str) -> u64 {
    let areas =
        format!("[...document.querySelectorAll({})]", json!(format!("{selector} path[fill='#ffe95c']")));
    let widths = "flatMap((it) => [...it.getAttribute('d').matchAll(/h(\\d+)/g)])";
    page.eval(&format!("{areas}.{widths}.reduce((sum, it) => sum + it[1] / 36, 0)")).as_u64().unwrap()
}

#[test]
#[ignore = "needs chromium"]
fn a_search_is_stepped_played_and_folded_in_a_browser() {
    let folder = Folder::new();
    let text =
        "title = '</script><b>Six'\nkind = 'queens'\ngiven.n = 6\n[rules]\n'</script><b>' = 'column[6] != 6'";
    folder.write("p.toml", text).run(&["p.toml", "--count", "--plain", "--tree", "t.html"]);
    let mut page = Browser::open(&folder.path("t.html"));
    let queens = |page: &mut Browser| page.texts("#board text").len();
    for width in WIDTHS {
        resize(&mut page, width);
        leave(&mut page, "history.replaceState(null, '', '#0'); location.reload()");
        assert_eq!((page.texts("h1").concat(), queens(&mut page)), ("</script><b>Six".into(), 0));
        page.click("#step");
        page.click("#step");
        let status = "2 of 894 column[2] = 1 dead end it breaks \"no two queens share a column\"";
        assert_eq!(page.texts("#status").concat(), status);
        assert_eq!((queens(&mut page), marked_cells(&mut page, "#board")), (2, 2));
        page.click("#solution");
        assert_eq!((queens(&mut page), page.texts("#end").concat()), (6, "solution".into()));
        let first = page.texts("#values li");
        leave(&mut page, "location.reload()");
        assert_eq!(page.texts("#values li"), first);
        page.eval("document.getElementById('speed').value = 3000");
        page.click("#play");
        page.wait_until("document.getElementById('play').textContent === 'Play'");
        assert_eq!(page.texts("#values li")[..2], ["column[1] = 3", "column[2] = 6"]);
        page.click("#fold");
        page.eval("document.getElementById('tree').scrollTop = 0");
        page.wait_until("document.querySelector('.row').dataset.node === '0'");
        assert_eq!(page.texts(".row").len(), 7);
        page.click(".row[data-node='1'] .handle");
        assert!(page.texts(".row[aria-level='3']")[2].starts_with("▸column[2] = 3"));
        let is_in_sight = "(id) => { const box = document.getElementById(id).getBoundingClientRect(); \
                           return box.height > 150 && box.bottom <= innerHeight && box.right <= innerWidth }";
        assert_eq!(page.eval(&format!("['board', 'tree'].every({is_in_sight})")), true);
        assert_eq!(clipped(&mut page, "html, header, nav"), "");
    }
    assert_eq!(page.complaints(), [""; 0]);
}

#[test]
#[ignore = "needs chromium"]
fn a_tree_of_100_000_nodes_keeps_few_elements_in_a_browser() {
    let folder = Folder::new();
    folder.run(&["binary", "--set", "bits=16", "--count", "--plain", "--tree", "t.html"]);
    let mut page = Browser::open(&folder.path("t.html"));
    page.eval("location.hash = 100000");
    page.wait_until("document.getElementById('count').textContent === '100,000 of 100,000'");
    assert_eq!(page.texts("#board text").len(), page.texts("#values li").len());
    assert!(page.texts("#summary").concat().contains("only the first 100,000 nodes"));
    assert!(page.eval("document.querySelectorAll('*').length").as_u64() < Some(500));
}

fn troubled_class() -> Folder {
    let folder = Folder::new();
    let long = "a rule with a very long name ".repeat(20);
    folder
        .write("in/a-Zoë.toml", "kind = 'queens'\ngiven.n = 5\nsolve.want = 'count'")
        .write("in/b-twice.toml", format!("{SUDOKU}given.grid = ['..34', '3412', '..43', '4321']"))
        .write("in/c-clash.toml", format!("{SUDOKU}given.grid = ['1..1', '....', '....', '....']"))
        .write("in/d-grid.toml", format!("{SUDOKU}given.grid = ['1.34', '3412', '2143', '4321']\nexpect.solution.grid = [[1, 3, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]]"))
        .write("in/e-hanoi.toml", "kind = 'hanoi'\ngiven.disks = 5")
        .write("in/f-long.toml", format!("[find]\nx = '1..2'\n[rules]\n'{long}' = 'x > 2'"))
        .write("in/g-broken.toml", "[find]\nx = '1..y'")
        .write("in/tom.toml.txt", "kind = 'queens'");
    folder.run(&["batch", "in", "--report", "r.html"]);
    folder
}

#[test]
#[ignore = "needs chromium"]
fn a_report_shows_what_went_wrong_and_where_in_a_browser() {
    let folder = troubled_class();
    let mut page = Browser::open(&folder.path("r.html"));
    let letters = |page: &mut Browser| -> String {
        page.texts("tbody td:first-child").iter().map(|it| &it[3..4]).collect()
    };
    assert_eq!(page.texts("#passed li"), ["in/tom.toml.txt"]);
    assert_eq!(page.texts("tbody .result")[..2], ["solved", "not unique"]);
    let pictures =
        "[...document.querySelectorAll('tbody tr')].map((row) => row.querySelectorAll('svg').length).join()";
    assert_eq!(page.eval(pictures), "0,2,1,1,1,0,0");
    assert_eq!([2, 3, 4].map(|row| marked_cells(&mut page, &format!("tr:nth-child({row})"))), [8, 2, 1]);
    assert!(page.texts("tr:nth-child(5) text").contains(&"… 21 moves not shown …".into()));
    for width in WIDTHS {
        resize(&mut page, width);
        assert_eq!(clipped(&mut page, "td, td p, pre, figure"), "", "at {width}");
        let heights = "[...document.querySelectorAll('tbody tr')].map((row) => \
                       row.querySelector('p').getBoundingClientRect().top - row.getBoundingClientRect().top)";
        assert_eq!(page.eval(&format!("Math.max(...{heights}) < 80")), true);
        page.click("tr:nth-child(5) figure");
        let lettering =
            "[...document.querySelectorAll('#zoom text')].map((it) => it.getBoundingClientRect().height)";
        assert!(page.eval(&format!("Math.min(...{lettering})")).as_f64().is_some_and(|least| least >= 12.0));
        page.click("#close");
    }
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    resize(&mut page, 700);
    assert_eq!(clipped(&mut page, "td, td p, pre, figure"), "");
    page.call("Emulation.setEmulatedMedia", json!({"media": ""}));

    page.click("#search");
    page.type_text("zoe");
    assert_eq!(letters(&mut page), "a");
    page.eval("document.getElementById('search').select()");
    page.type_text("n");
    page.eval("document.getElementById('result').focus()");
    page.type_text("all t");
    page.click("th:first-child button");
    page.click("th:first-child button");
    for step in ["location.reload()", "location.href = 'in/tom.toml.txt'", "history.back()"] {
        leave(&mut page, step);
        if !step.contains("tom") {
            let controls =
                page.eval("['search', 'result'].map((id) => document.getElementById(id).value).join()");
            assert_eq!((letters(&mut page), controls), ("gfdcb".into(), "n,trouble".into()), "{step}");
        }
    }
    assert_eq!(page.complaints(), [""; 0]);
}
