//! Hexagons and triangles, against published counts and plain geometry.

use super::{count, value_in};
use crate::support::{Folder, project, result, solve};
use serde_json::json;

const HEXAGONS: &str = "cells = 'hexagons'";
const TRIANGLES: &str = "cells = 'triangles'";

#[test]
fn regular_boards_have_their_cells_edges_and_lines() {
    let measures = |board: &str| {
        format!(
            "[[len(b), len(edges(b)), len(lines(b)), len(orientations(b))] for n in 2..3 let b = {board}(n)]"
        )
    };
    assert_eq!(value_in(HEXAGONS, &measures("hexagon")), json!([[7, 12, 9, 1], [19, 42, 15, 1]]));
    assert_eq!(value_in(HEXAGONS, &measures("triangle")), json!([[3, 3, 6, 2], [6, 9, 9, 2]]));
    assert_eq!(value_in(TRIANGLES, &measures("hexagon")), json!([[24, 30, 12, 1], [54, 72, 18, 1]]));
    assert_eq!(value_in(TRIANGLES, &measures("triangle")), json!([[4, 3, 6, 2], [9, 9, 9, 2]]));
    let near = "[[len(neighbors(b, c)), len(touching(b, c)), len(ray(b, c, (1, -1)))] for b in [hexagon(3)], c in [r3c3, r3c4]]";
    assert_eq!(value_in(HEXAGONS, near), json!([[6, 6, 2], [6, 6, 2]]));
    assert_eq!(value_in(TRIANGLES, near), json!([[3, 12, 3], [3, 12, 4]]));
}

/// Grows every shape cell by cell. The counts are A000228 and A001207, and A000577 and A001420, of the OEIS.
#[test]
fn polyhexes_and_polyiamonds_are_as_many_as_published() {
    let definitions = r#"
        [let]
        "grown(shape)" = "[shape ++ [n] for c in shape, n in neighbors(hexagon(20), c) if n not in shape]"
        "shapes(k)" = """[[r1c1]] if k == 1 else unique(
          min(orientations(more)) for shape in shapes(k - 1), more in grown([c + (20, 20) for c in shape]))""""#;
    let counts = |head: &str, size: u32| {
        let both =
            format!("let all = shapes({size}) in [len(all), sum(len(orientations(shape)) for shape in all)]");
        value_in(&format!("{head}{definitions}"), &both)
    };
    assert_eq!(counts(HEXAGONS, 5), json!([22, 186]));
    assert_eq!(counts(TRIANGLES, 7), json!([24, 250]));
}

/// A cell set is connected just when it is a placement of one of the shapes.
#[test]
fn connected_groups_and_placements_agree() {
    for (head, shapes) in [(HEXAGONS, r"['# # #', '# #\n #', '# #\n   #']"), (TRIANGLES, "['###']")] {
        let placements =
            value_in(head, &format!("sum(len(placements(hexagon(2), shape)) for shape in {shapes})"));
        let unknowns = format!(
            "{head}\n[find]\non = {{ for = 'c in hexagon(2)', in = 'bool' }}\n[rules]\nthree = 'count(on) == 3'\n"
        );
        assert_eq!(placements, count(&format!("{unknowns}it = 'connected(on)'"), &[]));
        assert_eq!(
            placements,
            count(&format!("{unknowns}it = 'all(on[c] -> group_size(on, c) == 3 for c in keys(on))'"), &[])
        );
    }
}

#[test]
fn groups_have_the_same_shape_after_any_turn() {
    let halves = |rule: &str| {
        let text = format!(
            "{TRIANGLES}\n[let]\nb = 'placements(hexagon(2), [\"#####\", \"#####\"])[1]'\n\
             [find]\nhalf = {{ for = 'c in b', in = '1..2' }}\n[rules]\n\
             ends = 'half[b[1]] == 1 and half[b[10]] == 2 and group_size(half, b[1]) + group_size(half, b[10]) == 10'\n\
             it = '{rule}'"
        );
        count(&text, &[])
    };
    let alike = halves("same_shape(half, b[1], b[10])");
    assert!(alike > 0 && alike < halves("true"));
    let by_orientations = "let b = placements(hexagon(2), ['#####', '#####'])[1] in count(
        all(connected({c: c in part for c in b}) for part in [one, other])
        and min(orientations(one)) == min(orientations(other))
        for one in subsets(b, 5) if b[1] in one and b[10] not in one let other = [c for c in b if c not in one])";
    assert_eq!(value_in(TRIANGLES, by_orientations), alike);
}

#[test]
fn a_board_is_read_as_it_looks() {
    let hexagon = r"board('  10   a\n 3  11   .\n   5   6')";
    assert_eq!(
        value_in(HEXAGONS, &format!("[keys({hexagon}) == hexagon(2), {hexagon}[2, 2]]")),
        json!([true, 11])
    );
    assert_eq!(value_in(TRIANGLES, r"keys(board(' a\nbcd')) == triangle(2)"), true);
    assert_eq!(value_in(TRIANGLES, r"keys(board('_ a b c\n    d')) in orientations(triangle(2))"), true);
    assert_eq!(value_in("", r"keys(board('a   c\nd e'))"), json!([[1, 1], [1, 3], [2, 1], [2, 2]]));
}

/// Burnside's lemma gives 13 bracelets of six beads, here with a free middle, and 8 ways to mark four triangles.
#[test]
fn distinct_solutions_differ_by_more_than_the_lattices_motions() {
    for (head, board, expected) in
        [(HEXAGONS, "hexagon(2)", 26), (TRIANGLES, "hexagon(1)", 13), (TRIANGLES, "triangle(2)", 8)]
    {
        let text =
            format!("{head}\n[find]\non = {{ for = 'c in {board}', in = 'bool' }}\n[solve]\ndistinct = 'on'");
        assert_eq!(count(&text, &["--distinct"]), expected);
    }
}

#[test]
fn a_move_steps_to_the_neighbours_of_its_lattice() {
    let moves = |head: &str, goal: &str| {
        let text = format!(
            "{head}\n[state]\nat = {{ in = 'cells(9, 9)', start = 'r9c1' }}\n[moves.go]\n\
             for = 'c in neighbors({{c: 0 for c in cells(9, 9)}}, at)'\nthen = 'at = c'\n[solve]\nuntil = 'at == {goal}'\nminimize = 'cost'"
        );
        result(&text, &[])["objective"].clone()
    };
    assert_eq!([moves("", "r1c9"), moves(HEXAGONS, "r1c9"), moves(TRIANGLES, "r1c1")], [16, 8, 16]);
}

#[test]
fn puzzles_of_one_kind_keep_their_own_lattices() {
    let folder = Folder::new();
    folder.write("kind.toml", "[inputs]\nn = { type = 'int' }\n[find]\non = { for = 'c in cells(2, 2)', in = 'bool' }\n[rules]\nit = 'connected(on)'");
    for (name, cells) in
        ["squares", "squares", "hexagons", "hexagons", "triangles", "squares"].iter().enumerate()
    {
        folder.write(
            &format!("p/{name}.toml"),
            format!("kind = '../kind.toml'\ncells = '{cells}'\n[given]\nn = 1"),
        );
    }
    let run = folder.run(&["batch", "p", "--count", "--json", "--threads", "1"]);
    let counts =
        run.out.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["count"].clone());
    assert_eq!(Vec::from_iter(counts), [14, 14, 15, 15, 11, 14]);
}

#[test]
fn a_link_does_not_carry_other_cells() {
    let folder = Folder::new();
    folder.write("p.toml", "kind = 'hitori'\ncells = 'hexagons'\n[given]\ngrid = ['12', '21']");
    let run = folder.run(&["export", "p.toml", "--to", "puzzlink"]);
    assert!(run.status == 2 && run.err.contains("the shape of the cells"), "{}", run.err);
}

#[test]
fn each_cell_is_drawn_with_its_own_outline() {
    let lozenges = std::fs::read_to_string(project("puzzles/language/lozenges.toml")).unwrap();
    let svg = solve(&lozenges.replace("count = 980", ""), &["--one", "--svg", "-"]).out;
    let filled = svg.lines().filter(|line| line.contains("fill-opacity"));
    let outlines: Vec<&str> = filled.flat_map(|line| line.split('M').skip(1)).collect();
    assert!(
        outlines.len() == 54 && outlines.iter().all(|outline| outline.matches('L').count() == 2),
        "{svg}"
    );
}
