//! The SOK format's drawings, and which level a note is about.

use super::damage::refusal;
use super::{givens, imported};

const LEVEL: &str = "#####\n#@$.#\n#####\n";

fn drawings(text: &str) -> Vec<String> {
    givens("levels.txt", text).iter().map(|given| given["level"].as_str().unwrap().into()).collect()
}

/// A credit of each level, in a text that has a `%` for each level.
fn credits(key: &str, text: &str) -> Vec<String> {
    let puzzles = imported("a.sok", text.replace("%\n", LEVEL));
    puzzles.iter().map(|puzzle| puzzle[key].as_str().unwrap_or("").into()).collect()
}

#[test]
fn rows_have_run_lengths_groups_and_letters() {
    for text in ["5#\n#@$.#\n5#\n", "5#|#pb.#|5#", "2(2#)#|\n#pb.#|5#|\n", "2-5#\n--#@$.#\n2_5#\n"] {
        assert_eq!(drawings(text), [LEVEL], "{text}");
    }
    assert_eq!(drawings("7#\n#PbbB.#\n7#\n").concat().lines().nth(1), Some("#+$$*.#"));
    assert_eq!(drawings("2(3(#-)#)|13#|#p8-b.#|13#").concat().lines().next(), Some("# # # ## # # #"));
}

#[test]
fn damaged_run_lengths_are_refused() {
    for (row, words) in [("#@0$.#", "found `0`"), ("#@2($.#", "not closed"), ("9999(9999#)", "more than")] {
        let (line, message) = refusal("a.sok", &format!("5#\n{row}\n5#\n"));
        assert!(line == 2 && message.contains(words), "{row}: {message}");
    }
}

#[test]
fn a_dash_is_an_empty_row_within_a_level_and_a_divider_between_two() {
    assert_eq!(drawings(&format!("#-#-#\n-\n{LEVEL}")), [format!("# # #\n \n{LEVEL}")]);
    assert_eq!(drawings(&format!("{LEVEL}-----\n{LEVEL}")), [LEVEL, LEVEL]);
}

#[test]
fn a_tall_level_is_no_maze() {
    let level = format!("#####\n{}#@$.#\n#####\n", "#   #\n".repeat(400));
    assert_eq!(drawings(&level), [level]);
}

#[test]
fn a_drawing_in_a_comment_is_no_level() {
    assert_eq!(drawings(&format!(":: # # ::\n{LEVEL}Comment:\n###\n#@#\nComment-End:\n")), [LEVEL]);
}

#[test]
fn titles_stay_with_their_levels() {
    for text in [
        "A\n%\n\nB\n%\nSolution\nRR\n",
        "A\n%\nSolution\nR\n\nB\n%\nSolution\nR\n",
        "A\n\n%\n\nBest\n\n2(lr)R\nAuthor: a solver\n\nB\n\n%\n\nSolution/Moves\nR\n",
        "A\n%\n\nB\n%\nThanks for playing\n",
        "A\n%\nA hard one\n\nB\n%\nAn easy one\n",
        "; A\n%\n; B\n%\n; The end\n",
        "%\n; A\n\n%\n; B\n",
        "My levels\n\n%\n; A\n\n%\n; B\n",
        "Title: My levels\n\n; A\n%\n\n; B\n%\n",
        "Title: A\n%\n\nTitle: B\n%\n\nCopyright: Ada\n",
        "Title: A\n\n%\n\nTitle: B\n\n%\n\nCopyright: Ada\n",
        "Title: My levels\n\n; 1\n%\nTitle: A\n\n; 2\n%\nTitle: B\n",
        "%\n\nTitle: A\n\n%\n\nTitle: B\n",
    ] {
        assert_eq!(credits("title", text), ["A", "B"], "{text}");
    }
    assert_eq!(credits("title", "%\nTitle: A\n\n%\n"), ["A", ""]);
    assert_eq!(credits("title", "Level 1: Dawn\n%\n\nDull\n%\n"), ["Level 1: Dawn", "Dull"]);
}

#[test]
fn authors_stay_with_their_levels() {
    assert_eq!(credits("author", "Author: All\n\nA\n%\nAuthor: Ada\n\nB\n%\n"), ["Ada", "All"]);
    assert_eq!(credits("author", "A\n\n%\n\nAuthor: Ada\n\nB\n\n%\n"), ["Ada", ""]);
    assert_eq!(credits("author", "Title: A\nAuthor: Ada\n%\n\nTitle: B\n%\n"), ["Ada", ""]);
    assert_eq!(credits("author", "A\n%\n\nSolution\nR\nAuthor: a solver\n"), [""]);
}
