//! `verify` on the kinds whose answers are regions or paths, which can be written in many ways.

use super::{names, puzzle};
use crate::support::{Folder, Run, gordian};

fn verify(text: &str, answer: &str) -> Run {
    Folder::new().write("p.toml", text).write("answer.txt", answer).run(&["verify", "p.toml", "answer.txt"])
}

#[track_caller]
fn says(text: &str, answer: &str, status: i32, words: &str) {
    let run = verify(text, answer);
    let said = run.out + &run.err;
    assert!(run.status == status && said.contains(words), "{answer}\n{said}");
}

#[test]
fn every_starter_accepts_the_answer_that_was_printed_for_it() {
    for kind in names() {
        let starter = gordian(&["new", &kind]).out;
        if starter.contains("want = \"unique\"") {
            let answer = Folder::new().write("p.toml", &starter).run(&["p.toml", "--json"]).out;
            says(&starter, &answer, 0, "The answer is right");
        }
    }
}

#[test]
fn regions_may_have_any_labels() {
    let sashigane = puzzle("sashigane", "grid = ['3 . .', '. . .']");
    says(&sashigane, "x x 7\nx 7 7", 0, "The answer is right");
    says(&sashigane, "x x .\n. . .", 0, "can be completed");
    says(&sashigane, "a b b\na a b", 1, "the circle at [1, 1] is a bend");
    let galaxies = puzzle("galaxies", "size = [1, 4]\nwhite = [[1, 1], [1, 2.5], [1, 4]]");
    says(&galaxies, "a b b a", 0, "The answer is right");
    says(&galaxies, "a b c d", 1, "the givens keep [1, 2] and [1, 3] together");
}

#[test]
fn cells_of_one_label_need_only_be_joined_somehow() {
    let ring = "[find]\non = { for = 'e in edges(2, 2)', in = 'bool' }\n[rules]\nr = 'count(on) == 3'\n[show]\nparts = 'groups(on)'";
    assert_eq!(verify(ring, "a a\na a").status, 0);
    assert_eq!(verify(ring, "a a\nb b").status, 1);
}

#[test]
fn paths_may_come_in_any_order_and_from_either_end() {
    let numberlink = puzzle("numberlink", "grid = ['1 . 1', '2 . 2']");
    says(&numberlink, "[[[2, 3], [2, 2], [2, 1]], [[1, 1], [1, 2], [1, 3]]]", 0, "The answer is right");
    says(&numberlink, r#"{"paths": [[[1, 1], [1, 2], "."]]}"#, 0, "can be completed");
    says(&numberlink, r#"{"paths": [[[1, 1], [1, 2], [1, 3]]]}"#, 1, "one line ends at [2, 1]");
    says(&numberlink, r#"{"paths": [[[1, 1], [1, 3]], "."]}"#, 1, "there is no step from [1, 1] to [1, 3]");
    let firefly = puzzle("firefly", "grid = ['0> 2v', '. .']");
    let bent = "[[1, 2], [2, 2], [2, 1], [1, 1]]";
    says(&firefly, &format!(r#"{{"paths": [{bent}, [[1, 1], [1, 2]]]}}"#), 0, "The answer is right");
    says(&firefly, &format!(r#"{{"paths": [{bent}]}}"#), 1, "The answer is wrong");
}
