//! The files of `--report`.

use super::{classroom, counting};
use crate::browser::Browser;
use crate::support::Folder;
use serde_json::Value as Json;

const MARKUP: &str = r#"<script>window.hacked = 1</script><img src=x onerror="window.hacked = 1"> & 'more'"#;

/// The classroom, and puzzles whose texts look like markup and formulas.
fn rowdy_classroom() -> Folder {
    let (folder, markup) = (classroom(), Json::from(MARKUP));
    let drawn = "[find]\nx = { for = \"c in cells(1, 1)\", in = \"[word]\" }\n[draw]\nboard = \"x\"\nvalues = \"x\"\n";
    folder
        .write("class/f-markup.toml", format!("title = {markup}\n[given]\nword = {markup}\n{drawn}"))
        .write("class/g-formula.toml", format!("title = \"=1+1\"\n{}", counting(2)))
        .write("class/h-<b>.toml", format!("[find]\nx = \"1..2\"\n[rules]\n{markup} = \"x > 2\"\n"));
    folder
}

#[test]
fn the_sheet_has_a_row_for_each_puzzle_and_no_formula() {
    let folder = rowdy_classroom();
    assert_eq!(folder.run(&["batch", "class", "--report", "r.csv"]).status, 2);
    let mut sheet = csv::Reader::from_path(folder.path("r.csv")).unwrap();
    let headings =
        "file title status expected complete count unique objective seconds nodes verdict solution";
    assert_eq!(sheet.headers().unwrap(), headings.split(' ').collect::<Vec<_>>());
    let rows: Vec<_> = sheet.records().map(Result::unwrap).collect();
    let column = |at: usize| rows.iter().map(|row| &row[at]).collect::<Vec<_>>();
    assert_eq!(column(1), ["", "", "", "", "", MARKUP, "'=1+1", ""]);
    assert_eq!(column(2).join(" "), "solved solved unsolvable error skipped solved solved unsolvable");
    assert_eq!((&rows[1][3], &rows[1][5], &rows[1][10]), ("false", "3", "count is 3, not 4"));
}

#[test]
fn junit_counts_each_sort_of_result_and_escapes_text() {
    let folder = rowdy_classroom();
    folder.run(&["batch", "class", "--report", "r.xml"]);
    let report = folder.read("r.xml");
    assert_eq!(report.matches(r#"tests="8" failures="1" errors="1" skipped="1""#).count(), 2, "{report}");
    assert_eq!(report.matches("<testcase ").count(), 8);
    assert!(report.contains(r#"<failure type="unexpected" message="count is 3, not 4">"#));
    assert!(report.contains("&lt;script&gt;") && !report.contains("<script") && !report.contains("<b>"));
}

#[test]
fn json_lines_are_those_of_standard_output() {
    let folder = rowdy_classroom();
    let run = folder.run(&["batch", "class", "--json", "--report", "r.jsonl"]);
    assert_eq!((run.out.lines().count(), folder.read("r.jsonl")), (8, run.out));
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_any_work() {
    let folder = classroom();
    for (report, words) in
        [("r.pdf", "cannot tell what sort"), ("nowhere/r.csv", "cannot write nowhere/r.csv")]
    {
        let run = folder.run(&["batch", "class", "--json", "--report", report]);
        assert_eq!((run.status, &*run.out), (2, ""));
        assert!(run.err.contains(words), "{}", run.err);
    }
    let run = folder.run(&["batch", "class", "--out", "r.jsonl", "--report", "./r.jsonl"]);
    assert!(run.status == 2 && run.err.contains("written twice"), "{}", run.err);
}

#[test]
#[ignore = "needs chromium"]
fn the_page_sorts_filters_and_keeps_text_as_text_in_a_browser() {
    let folder = rowdy_classroom();
    folder.run(&["batch", "class", "--report", "r.html", "--report", "r.xml"]);
    let mut page = Browser::open(&folder.path("r.html"));
    let letters = |page: &mut Browser| -> String {
        page.texts("tbody td:first-child").iter().map(|name| &name[6..7]).collect()
    };
    assert_eq!(letters(&mut page), "abcdefgh");
    assert_eq!(page.texts("tbody td:nth-child(2)")[5], MARKUP);
    assert_eq!(
        page.eval("[window.hacked ?? 0, document.querySelectorAll('img, b').length]").to_string(),
        "[0,0]"
    );
    let heights = page.eval("[...document.querySelectorAll('figure svg')].map((it) => it.clientHeight)");
    assert_eq!(heights.as_array().unwrap().iter().filter(|height| height.as_u64() > Some(10)).count(), 2);
    let diagnostics = page.texts(".diagnostics").concat();
    assert!(diagnostics.contains("big = \"y > 5\"") && diagnostics.contains("<script>"), "{diagnostics}");

    page.click("th:nth-child(3) button");
    assert_eq!(letters(&mut page), "deafgbch");
    page.click("th:nth-child(3) button");
    assert_eq!(letters(&mut page), "chbafged");
    page.eval("document.getElementById('result').focus()");
    page.type_text("so");
    assert_eq!(letters(&mut page), "afg");
    page.click("#search");
    page.type_text("=1+");
    assert_eq!((letters(&mut page), page.texts("#shown").concat()), ("g".into(), "1 of 8 shown".into()));
    assert_eq!(page.complaints(), [""; 0]);

    let junit = format!("new DOMParser().parseFromString({}, 'text/xml')", Json::from(folder.read("r.xml")));
    let said = page.eval(&format!("{junit}.querySelectorAll('testcase system-out')[5].textContent"));
    assert!(said.as_str().unwrap().starts_with(MARKUP), "{said}");
}

#[test]
fn a_report_does_not_replace_a_puzzle() {
    let (folder, borders) = (crate::support::Folder::new(), "0,1\n1,0\n");
    let run = folder.write("map.csv", borders).run(&["batch", "map.csv", "--report", "./map.csv"]);
    assert_eq!((run.status, &*folder.read("map.csv")), (2, borders));
}

#[test]
fn a_killed_batch_leaves_no_draft_of_its_report() {
    let folder = crate::support::Folder::new();
    folder.write("in/a.toml", super::counting(1)).write("in/b.toml", super::ENDLESS);
    let arguments = ["batch", "in", "--out", "out.jsonl", "--report", "report.html"];
    let mut batch = folder.command(&arguments).spawn().unwrap();
    super::wait_for_lines(&folder, "out.jsonl", 1, &mut batch);
    batch.kill().unwrap();
    batch.wait().unwrap();
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}
