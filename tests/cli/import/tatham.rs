//! Game IDs of Simon Tatham's collection. Its programs make puzzles with exactly one solution.

use super::{givens, imported, sample, solved};
use serde_json::json;

#[test]
fn every_genre_becomes_its_kind() {
    let puzzles = imported("games.txt", sample("games.txt"));
    let kinds: Vec<_> = puzzles.iter().map(|puzzle| puzzle["kind"].as_str().unwrap()).collect();
    assert_eq!(
        kinds.join(" "),
        "sudoku kenken futoshiki skyscrapers nonogram slitherlink masyu akari hitori hashi shikaku tents \
         binairo sliding-tiles sudoku sudoku sudoku"
    );
}

#[test]
fn every_pencil_puzzle_has_exactly_one_solution() {
    let games = sample("games.txt").replace("fifteen", "# fifteen");
    let results = solved("games.txt", &games, &["--unique"]);
    assert_eq!(results.iter().map(|result| &result["unique"]).collect::<Vec<_>>(), [true; 16]);
}

#[test]
fn the_width_comes_first() {
    assert_eq!(givens("id", "loopy:4x3t0:a2d3b20a")[0]["grid"], ". 2 . .\n. . 3 .\n. 2 0 .\n");
    assert_eq!(givens("id", "fifteen:3x2:3,4,0,5,1,2")[0]["grid"], "3 4 0\n5 1 2\n");
    let clues = json!({"rows": [[2], [3], [1, 1], [3]], "columns": [[1], [2], [1, 1], [3], [2]]});
    assert_eq!(givens("id", "pattern:5x4:1/2/1.1/3/2/2/3/1.1/3"), [clues]);
}

#[test]
fn the_genre_comes_from_a_link_a_saved_game_the_file_name_or_the_id_itself() {
    let named = givens("id", "keen:4:_a_6ac_a_a3,m6a5d2s1s1m3d2");
    let saved = "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection\nVERSION :1:1\nGAME    :4:Keen\n\
                 PARAMS  :3:4de\nCPARAMS :3:4de\nDESC    :26:_a_6ac_a_a3,m6a5d2s1s1m3d2\n";
    for (name, text) in [
        ("link", "https://example.org/puzzles/js/keen.html#4:_a_6ac_a_a3%2Cm6a5d2s1s1m3d2"),
        ("game.sav", saved),
        ("keen.txt", "4:_a_6ac_a_a3,m6a5d2s1s1m3d2"),
        ("id", "4:_a_6ac_a_a3,m6a5d2s1s1m3d2"),
    ] {
        assert_eq!(givens(name, text), named, "{name}");
    }
}
