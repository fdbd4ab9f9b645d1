//! Every command takes a link, and a batch takes a file of them.

use super::{NURIKABE, imported, refusal};
use crate::support::{Folder, gordian};
use gordian::{LinkFormat, Puzzle, Run};
use serde_json::{Value as Json, json};

#[test]
fn every_command_takes_a_link() {
    let answer = gordian(&[NURIKABE, "--unique", "--json"]).json();
    assert_eq!((&answer["unique"], &answer["file"]), (&json!(true), &json!(NURIKABE)));
    let folder = Folder::new();
    folder.write("right.json", answer["solutions"][0].to_string());
    folder.write("wrong.txt", "1 1 1 1\n. . . .\n. . . .\n. . . .");
    for (arguments, status) in [
        (&["check", NURIKABE][..], 0),
        (&["batch", NURIKABE], 0),
        (&["explain", NURIKABE], 0),
        (&["bundle", NURIKABE], 0),
        (&["verify", NURIKABE, "right.json"], 0),
        (&["verify", NURIKABE, "wrong.txt"], 1),
        (&["check", "https://puzz.link/p?nurikabe/4/4/3o"], 2),
    ] {
        let run = folder.run(arguments);
        assert_eq!(run.status, status, "{arguments:?}: {}", run.err);
    }
}

#[test]
fn the_library_reads_and_writes_links() {
    let run = Run::new();
    let puzzle = Puzzle::from_link(format!(" {NURIKABE}\n")).load(&run);
    assert_eq!(puzzle.export(LinkFormat::Puzzlink, &run).unwrap(), NURIKABE);
    assert_eq!(
        puzzle.export(LinkFormat::FPuzzles, &run).unwrap_err().diagnostics()[0].code(),
        "cannot-export"
    );
    assert_eq!(Puzzle::from_link("kind = 'queens'").check()[0].code(), "bad-import");
    assert!(gordian::import("pasted", NURIKABE, None).unwrap()[0].text.starts_with("kind = \"nurikabe\""));
}

#[test]
fn hosts_and_spellings_make_no_difference() {
    let expected = imported("https://puzz.link/p?mashu/3/2/9i")["given"].take();
    assert_eq!(expected, json!({"grid": "W . .\nB . .\n"}));
    for link in [
        "http://pzv.jp/p.html?masyu/3/2/9i",
        "puzz.link/p?pearl/3/2/9i/",
        "HTTPS://PUZZ.LINK/p?Mashu_edit/3/2/9i.",
        "https://pzprxs.vercel.app/p?type=player&mashu/3/2/9i&id=7",
        "https://puzzles.example.org/pzpr/p.html?mashu_play/3/2/9i#top",
        "https://puzz.link/p?mashu%2F3%2F2%2F9i%22",
        "http://www.kanpen.net/masyu.html?pzpr=/3/2/9i",
        "https://puzz.link/p?mashu/3/2/9\n  i",
    ] {
        assert_eq!(imported(link)["given"], expected, "{link}");
    }
}

#[test]
fn a_batch_settles_each_link_of_a_file_by_itself() {
    let text = format!(
        "2025-03-01\n\t\t\nlink\tsource\n{NURIKABE}\thttps://example.org/2024/05/islands\n# a comment\n\nA title\n\
         - [Pearls](https://puzz.link/p?mashu/3/3/i00), by Ada\n\"https://puzz.link/p?evolmino/2/2/00\",\"new\"\n\
         {NURIKABE}\n{NURIKABE}\n{NURIKABE}\nhttps://example.org/a/puzzle\nmashu/3/3/i00\n"
    );
    let run = Folder::new().write("links.tsv", text).run(&["batch", "links.tsv", "--json"]);
    let results = run.out.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    let outcomes: Vec<_> =
        results.map(|it| format!("{} {}", it["file"], it["status"]).replace('"', "")).collect();
    let statuses = ["solved", "solved", "error", "solved", "solved", "solved", "error", "error"];
    let expected = statuses.iter().zip(1..).map(|(status, number)| format!("links.tsv#{number} {status}"));
    assert_eq!((run.status, outcomes), (2, expected.collect()));
}

#[test]
fn a_file_that_only_names_a_link_as_its_source_is_no_list_of_links() {
    let row = |r: usize| Vec::from_iter((0..9).map(|c| ((3 * r + r / 3 + c) % 9 + 1).to_string())).join(" ");
    let rows = Vec::from_iter((0..9).map(row)).join("\n").replace(['2', '5', '7'], ".");
    let text = format!("From https://f-puzzles.com/?id=y3abcdef\n{rows}");
    let run = Folder::new().write("grid.txt", text).run(&["import", "grid.txt"]);
    assert!(run.out.contains("kind = \"sudoku\""), "{}", run.err);
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let long = "A".repeat(60);
    for (link, words) in [
        ("https://puzz.link/p?evolmino/2/2/00", "no kind for the genre `evolmino`"),
        ("https://puzz.link/p?slither/f/2/2/j", "the flag `f`"),
        ("https://puzz.link/p?slither/v:/2/2/j", "marked `v:`"),
        ("https://puzz.link/p?slither/v:liar/2/2/j", "marked `v:liar`"),
        ("https://puzz.link/p?slither", "ends before its width"),
        ("https://puzz.link/p?slither/2", "ends before its height"),
        ("https://puzz.link/p?slither/0/2/j", "width cannot be `0`"),
        ("https://puzz.link/p?slither/2/301/j", "height cannot be `301`"),
        ("https://puzz.link/p?slither/99999999999999999999999/2/j", "width cannot be"),
        ("https://puzz.link/p?nurikabe/4/4/3o1", "cut off"),
        ("https://puzz.link/p?nurikabe/2/1/g-1", "cut off"),
        ("https://puzz.link/p?nurikabe/2/2/j33", "goes on for 2 characters"),
        ("https://puzz.link/p?nurikabe/2/2/gé", "`é` has no meaning"),
        ("https://puzz.link/p?mashu/3/1/z", "`z` has no meaning"),
        ("https://puzz.link/p?sudoku/8/8/zzzj", "boxes only for"),
        ("https://puzz.link/p?pzprv3/slither/2/2/", "pzprv3"),
        ("http://www.kanpen.net/sudoku.html?problem=4/1_._._.", "Kanpen"),
        ("https://f-puzzles.com/?id=y3abcdef", "short link"),
        ("https://sudokupad.app/abc123xyz0", "short link"),
        ("https://sudokupad.app/sclera-by-ada", "short link"),
        ("https://tinyurl.com/abcdefgh", "short link"),
        (&format!("https://sudokupad.app/scl{long}"), "format `scl`"),
        (&format!("https://sudokumaker.app/?puzzle={long}"), "Sudoku Maker"),
        (&format!("https://swaroopg92.github.io/penpa-edit/#m=solve&p={long}"), "Penpa+"),
        ("https://example.org/puzzle.toml", "no link to a puzzle"),
    ] {
        let message = refusal(link);
        assert!(message.contains(words), "{link}: {message}");
    }
}
