//! A damaged file gets an error at its line, and is never read as some other puzzle.

use super::{SAMPLES, sample};
use crate::support::Folder;

/// The line and the message of the one error.
pub fn refusal(name: &str, text: &str) -> (u64, String) {
    let folder = Folder::new();
    let result = folder.write(name, text).run(&["check", name, "--json"]).json();
    let error = &result["errors"][0];
    assert_eq!((&error["code"], &error["file"]), (&"bad-import".into(), &name.into()), "{text}\n{result}");
    assert_eq!(folder.run(&["import", name, "--out", "out"]).status, 2);
    assert!(!folder.path("out").exists());
    (error["line"].as_u64().unwrap(), error["message"].as_str().unwrap().into())
}

#[test]
fn each_fault_is_reported_at_its_line() {
    for (name, good, bad, line, words) in [
        ("lines.txt", "8...437", "8..437", 3, "has 80 cells, not 81"),
        ("lines.txt", ".165", ".1q5", 4, "found `q`"),
        ("rows.sdk", ".8.....42", ".8..oops.42", 3, "has 11 cells, not 9"),
        ("rows.sdk", "23.....6.\n", "", 10, "ends after 8 rows"),
        ("boxes.ss", "3..|6.7", "3..|6.", 6, "has 8 cells"),
        ("wheel.col", "e 2 3", "e 2 8", 6, "found `8`"),
        ("wheel.col", "e 5 6\n", "", 12, "ends after 9 edges of 10"),
        ("cup.non", "rows", "rwos", 8, "found `rwos`"),
        ("cup.non", "1,1,1", "l,1,1", 11, "found `l`"),
        ("cup.non", "1,3", "2,3", 10, "do not fit"),
        ("cup.non", "height 4", "height 6", 8, "has 4 clues, not 6"),
        ("rooms.xsb", "#@$ .#", "q@$ .#", 8, "found `q`"),
        ("rooms.xsb", "#@$ .#", "#@$oops .#", 8, "found `o`"),
        ("rooms.xsb", "#@$ .#", "#@$@.#", 8, "2 players"),
        ("rooms.xsb", "  #######\n", "", 18, "has a hole"),
        ("cars.txt", "AAooBooooooooooooooooooo 9", "AAooB", 1, "has 17 cells"),
        ("cars.txt", "CCo", "CoC", 2, "not one straight piece"),
        ("items", "40 4", "4O 4", 3, "found `4O`"),
        ("items", "50 3\n", "", 4, "ends after 3 items of 4"),
        ("yard.map", "....@.", "...@.", 7, "has 5 cells, not 6"),
        ("yard.map", "TT@", "T?@", 8, "found `?`"),
        ("pairs.csv", "France,Germany", "France,\"Germany", 5, "quote"),
        ("pairs.csv", "France,Germany", "France,Germany,West", 5, "3 fields"),
        ("pairs.csv", "France,Germany", "FRANCE,Germany", 5, "is written `France` further up"),
        ("matrix.csv", "Essex,1,0,1,0", "Essex,1,0,2,0", 3, "found `2`"),
        ("hedges.txt", "# # # #", "# #?# #", 3, "found `?`"),
        ("hedges.txt", "#######\n#A", "###oops###\n#A", 1, "found `o`"),
        ("bits.txt", "01010", "0101", 3, "has 4 cells, not 5"),
        ("bits.txt", "2 4", "3 4", 6, "found `3`"),
        ("mouse.txt", "o   o   o---o", "o   o  o---o", 3, "does not line up"),
        ("tiles.txt", "7 0 8", "7 0 7", 2, "tile 7 comes twice"),
        ("games.txt", "a2d3b20a", "a2d3b20", 7, "fewer than the 12 cells"),
    ] {
        let (place, message) = refusal(name, &sample(name).replacen(good, bad, 1));
        assert!(place == line && message.contains(words), "{name} with {bad}: line {place}: {message}");
    }
}

#[test]
fn what_cannot_be_imported_is_named() {
    for (text, words) in [
        ("version 1\n0\tyard.map\t6\t4\t0\t0\t5\t3\t9.2\n", "list of scenarios"),
        ("Remember the milk.\n", "cannot tell the format"),
        ("0 1 1\n1 0 0\n1 0 0\n", "borders or maze"),
        ("loopy:4x3t0#12345\n", "random seed"),
        ("loopy:4x3t2:a2d3b20a\n", "other than squares"),
    ] {
        let (_, message) = refusal("file.txt", text);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn no_cut_or_stray_character_causes_a_crash() {
    let folder = Folder::new();
    let mut names = Vec::new();
    for (name, _) in SAMPLES {
        let text = sample(name);
        for ((at, _), stray) in text.char_indices().step_by(3).zip(["é", "0", "\n", "#", ","].iter().cycle())
        {
            names.extend([format!("cut-{at}-{name}"), format!("stray-{at}-{name}")]);
            folder.write(&names[names.len() - 2], &text[..at]);
            folder.write(&names[names.len() - 1], [&text[..at], stray, &text[at..]].concat());
        }
    }
    let arguments = ["check", "--json"].into_iter().chain(names.iter().map(String::as_str));
    let run = folder.run(&arguments.collect::<Vec<_>>());
    assert_eq!((run.status, &*run.err), (2, ""));
    assert!(run.out.lines().count() >= names.len() && !run.out.contains("\"code\":\"internal\""));
}
