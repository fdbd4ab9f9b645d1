//! The rarer parts of the formats.

use super::damage::refusal;
use super::{givens, imported, solved};
use crate::support::Folder;
use serde_json::{Value as Json, json};

#[test]
fn a_nonogram_may_count_its_rows_and_end_in_empty_clues() {
    let expected = json!({"rows": [[3], [1], []], "columns": [[2], [1], [1], []]});
    for text in [
        "rows 3\ncolumns 4\n\nrows\n3\n1\n0\n\ncolumns\n2\n1\n1\n0\n",
        "rows 3\n3\n1\n\ncolumns 4\n2\n1\n1\n\n",
        "width 4\nheight 3\nrows\n3\n1\n\ncolumns\n2\n1\n1",
        "width 4\nheight 3\n&copy; Ada\nrows\n3&nbsp;\n1\n0\ncolumns\n2\n1\n1\n0\ngoal \"1110\n1000\n0000\"\n",
        "color a #000000\nwidth 4\nheight 3\nrows\n3a\n1a\n0\ncolumns\n2a\n1a\n1a\n0\n",
    ] {
        assert_eq!(givens("picture.txt", text), std::slice::from_ref(&expected), "{text}");
        assert_eq!(givens("two.nonpack", format!("{text}\n====\n{text}")).len(), 2);
    }
}

#[test]
fn a_nonogram_that_lacks_a_clue_or_has_colours_is_refused() {
    for (text, words) in [
        ("width 3\nheight 3\nrows\n3\n1\n\ncolumns\n3\n1\n1\n", "`rows` has 2 clues, not 3"),
        ("width 3\nheight 2\nrows\n3\n1\ncolumns\n2\n1\n", "`columns` has 2 clues, not 3"),
        ("height 2\nrows 3\n1\ncolumns\n1\n", "given as 2 further up"),
        ("width 2\nheight 1\nrows\n1a,1b\ncolumns\n1a\n1b\n", "has colours"),
    ] {
        let (_, message) = refusal("a.non", text);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_credits_of_a_nonogram_have_html_entities() {
    let text = "title \"Caf&eacute; &#8470;&#x31; &amp;lt; &quot;x&quot;\"\nrows\n1\ncolumns\n1\n";
    assert_eq!(imported("a.non", text)[0]["title"], "Café №1 &lt; \"x\"");
}

#[test]
fn a_knapsack_may_have_its_count_and_capacity_on_two_lines() {
    let expected = json!({"capacity": 10, "values": [6, 5], "weights": [5, 4]});
    assert_eq!(givens("items", "\n2\n10\n\n6 5\n5 4\n"), [expected]);
    assert!(refusal("a.kp", "10 2\n6 5\n5 4\n").1.contains("capacity stands before the count"));
}

#[test]
fn a_graph_may_say_how_it_was_made() {
    let geometry = "d 2 L2\nv 0 0\nv 1 0\nv 0 1\nx MAXLENGTH 2\n";
    let text = format!("p edge 3 3\n{geometry}e 1 2\ne 2 3\ne 1 3\n");
    assert_eq!(solved("a.col", &text, &[])[0]["objective"], 3);
    assert!(refusal("a.col", &format!("p edge 3 0\n{geometry}")).1.contains("only by their lengths"));
    assert!(refusal("a.col", "p edge 3 4\ne 1 2\ne 2 1\n").1.contains("ends after 2 edges of 4"));
}

/// The fewest steps between two cells of a map.
fn steps(rows: &[&str], start: [usize; 2], exit: [usize; 2]) -> Json {
    let map =
        format!("type octile\nheight {}\nwidth {}\nmap\n{}\n", rows.len(), rows[0].len(), rows.join("\n"));
    let [start, exit] = [format!("start={start:?}"), format!("exit={exit:?}")];
    let arguments = ["solve", "a.map", "--json", "--set", &start, "--set", &exit];
    let mut result = Folder::new().write("a.map", map).run(&arguments).json();
    assert_eq!((&result["complete"], &result["warnings"]), (&json!(true), &json!([])), "{result}");
    result["objective"].take()
}

#[test]
fn terrain_is_entered_as_the_moving_ai_format_says() {
    assert_eq!(steps(&["WWWW", ".@WW"], [1, 1], [2, 4]), 4);
    assert_eq!(steps(&[".W.", ".S."], [1, 1], [1, 3]), 4);
    assert_eq!(steps(&["WSS", "G.S"], [1, 1], [1, 2]), 3);
    assert_eq!(steps(&["WW", "SS"], [1, 1], [1, 2]), 1);
    assert_eq!(steps(&["..", ".."], [1, 1], [2, 2]), 2);
    assert_eq!(steps(&["..W"], [1, 1], [1, 3]), Json::Null);
    assert_eq!(steps(&[".T."], [1, 1], [1, 3]), Json::Null);
    assert_eq!(steps(&["..T"], [1, 1], [1, 3]), Json::Null);
    assert_eq!(solved("a.map", "type octile\nheight 1\nwidth 3\nmap\nWWW\n", &[])[0]["objective"], 2);
}

#[test]
fn blanks_between_all_cells_of_a_maze_are_no_passages() {
    let maze = "# # # # #\n# S # E #\n# . . . #\n# # # # #\n";
    assert_eq!(solved("maze.txt", maze, &[])[0]["objective"], 4);
}

#[test]
fn the_gap_of_the_goal_is_last_if_no_board_can_reach_it_first() {
    let boards =
        ["13 14 0 15", "13 0 14 15", "0 13 14 15"].map(|row| format!("1 2 3 4 5 6 7 8 9 10 11 12 {row}\n"));
    let results = solved("tiles.txt", &boards.concat(), &[]);
    assert_eq!(results.iter().map(|result| &result["objective"]).collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn no_control_character_is_written() {
    let text = "a\u{9b}2J\u{1b}\u{7f}\u{202e}b";
    for (format, content) in [
        ("dimacs", format!("c Title: {text}\np edge 1 0\n")),
        ("borders", format!("from,to,{text}\n{text},Ash,1\nAsh,Birch,1\n")),
        ("non", "title \"&#27;&#x202e;\"\nrows\n1\ncolumns\n1\n".into()),
    ] {
        let run = Folder::new().write("file", content).run(&["import", "file", "--from", format]);
        assert!(
            run.status == 0 && !run.out.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{}",
            run.out
        );
    }
    assert_eq!(imported("a.col", format!("c Title: {text}\np edge 1 0\n"))[0]["title"], text);
}
