//! Each constraint of `variant-sudoku`, against a count over all 288 sudokus of size 4.

use super::{exported, imported};
use crate::support::{gordian, result};

/// Row by row.
struct Filled([i32; 16]);

impl Filled {
    /// The digit of a cell such as 23, which is row 2 and column 3.
    fn at(&self, cell: usize) -> i32 {
        self.0[(cell / 10 - 1) * 4 + cell % 10 - 1]
    }

    fn all<const N: usize>(&self, cells: [usize; N]) -> [i32; N] {
        cells.map(|cell| self.at(cell))
    }

    /// Whether `test` holds for all neighbours but the `marked` ones.
    fn others(&self, marked: &[[usize; 2]], test: fn(i32, i32) -> bool) -> bool {
        let cells = (11..=44).filter(|cell| (1..=4).contains(&(cell % 10)));
        let pairs = cells.flat_map(|cell| [[cell, cell + 1], [cell, cell + 10]]);
        let mut pairs = pairs.filter(|pair| pair[1] % 10 <= 4 && pair[1] <= 44 && !marked.contains(pair));
        pairs.all(|[a, b]| test(self.at(a), self.at(b)))
    }
}

fn differ<const N: usize>(values: [i32; N]) -> bool {
    (0..N).all(|at| !values[..at].contains(&values[at]))
}

fn every_sudoku() -> Vec<Filled> {
    let mut starts = vec![Vec::new()];
    for at in 0..16 {
        let sees = |other: usize| {
            other / 4 == at / 4 || other % 4 == at % 4 || (other / 8, other % 4 / 2) == (at / 8, at % 4 / 2)
        };
        let longer =
            starts.iter().flat_map(|start: &Vec<i32>| (1..=4).map(|digit| [&start[..], &[digit]].concat()));
        starts = longer.filter(|it| (0..at).all(|other| !sees(other) || it[other] != it[at])).collect();
    }
    starts.into_iter().map(|digits| Filled(digits.try_into().unwrap())).collect()
}

type VariantCase = (&'static str, fn(&Filled) -> bool);

#[rustfmt::skip]
const CASES: &[VariantCase] = &[
    ("rising_diagonal = true", |g| differ(g.all([41, 32, 23, 14]))),
    ("falling_diagonal = true\nodd = 'r1c1 r3c3'\neven = 'r2c2'", |g| differ(g.all([11, 22, 33, 44])) && g.all([11, 33, 22]).map(|d| d % 2) == [1, 1, 0]),
    ("disjoint_groups = true", |g| [11, 12, 21, 22].iter().all(|&c| differ(g.all([c, c + 2, c + 20, c + 22])))),
    ("extra_regions = ['r2c2 r2c3 r3c2 r3c3']", |g| differ(g.all([22, 23, 32, 33]))),
    ("minimum = 'r2c2 r2c3'", |g| g.all([12, 21, 32]).iter().all(|&d| d > g.at(22)) && g.all([13, 24, 33]).iter().all(|&d| d > g.at(23))),
    ("maximum = 'r1c2'", |g| g.all([11, 13, 22]).iter().all(|&d| d < g.at(12))),
    ("candidates = [{ cell = 'r2c3', digits = [1, 4] }]", |g| [1, 4].contains(&g.at(23))),
    ("row_indexers = 'r1c2 r3c3'", |g| g.at(g.at(12) as usize * 10 + 2) == 1 && g.at(g.at(33) as usize * 10 + 3) == 3),
    ("column_indexers = 'r1c2 r3c1'", |g| g.at(10 + g.at(12) as usize) == 2 && g.at(30 + g.at(31) as usize) == 1),
    ("box_indexers = 'r2c3'\nodd = 'r1c4'", |g| g.all([13, 14, 23, 24])[g.at(23) as usize - 1] == 3 && g.at(14) % 2 == 1),
    ("white_dots = ['r1c1 r1c2']\nblack_dots = ['r2c2 r1c2']", |g| (g.at(11) - g.at(12)).abs() == 1 && [2, 8].contains(&(g.at(22) * g.at(12)))),
    ("differences = [{ cells = 'r1c1 r1c2', value = 2 }]\nratios = [{ cells = 'r2c2 r2c3', value = 3 }]", |g| (g.at(11) - g.at(12)).abs() == 2 && g.at(22) * g.at(23) == 3),
    ("nonconsecutive = true\nblack_dots = ['r1c2 r1c1', 'r2c3 r2c4']\nwhite_dots = ['r1c3 r1c4', 'r2c1 r2c2', 'r3c1 r3c2', 'r3c3 r3c4', 'r4c1 r4c2', 'r4c3 r4c4', 'r2c2 r3c2', 'r2c3 r3c3', 'r1c2 r1c3', 'r4c2 r4c3', 'r2c1 r3c1', 'r2c4 r3c4']", |g| {
        let (black, white) = ([[11, 12], [23, 24]], [[13, 14], [21, 22], [31, 32], [33, 34], [41, 42], [43, 44], [22, 32], [23, 33], [12, 13], [42, 43], [21, 31], [24, 34]]);
        black.iter().all(|&[a, b]| [2, 8].contains(&(g.at(a) * g.at(b))))
            && white.iter().all(|&[a, b]| (g.at(a) - g.at(b)).abs() == 1)
            && g.others(&[&black[..], &white].concat(), |a, b| (a - b).abs() != 1)
    }),
    ("all_ratios_given = true\nratios = [{ cells = 'r1c2 r1c3', value = 4 }, { cells = 'r4c2 r4c3', value = 4 }, { cells = 'r2c1 r3c1', value = 4 }, { cells = 'r2c4 r3c4', value = 4 }]", |g| {
        let dots = [[12, 13], [42, 43], [21, 31], [24, 34]];
        dots.iter().all(|&[a, b]| g.at(a) * g.at(b) == 4) && g.others(&dots, |a, b| a * b != 4)
    }),
    ("all_xv_given = true", |g| g.others(&[], |a, b| a + b != 5)),
    ("vs = ['r1c2 r1c3', 'r2c2 r3c2']", |g| g.at(12) + g.at(13) == 5 && g.at(22) + g.at(32) == 5),
    ("quadruples = [{ cells = 'r2c2 r2c3 r3c2 r3c3', digits = [2, 2, 3] }]", |g| g.all([22, 23, 32, 33]).iter().filter(|&&d| d == 2).count() == 2 && g.all([22, 23, 32, 33]).contains(&3)),
    ("clones = [{ cells = 'r1c1 r1c2', copy = 'r3c3 r3c4' }]", |g| g.all([11, 12]) == g.all([33, 34])),
    ("cages = [{ sum = 7, cells = 'r1c2 r1c3 r2c3' }, { cells = 'r3c2 r4c3' }]", |g| g.all([12, 13, 23]).iter().product::<i32>() == 8 && differ(g.all([12, 13, 23])) && g.at(32) != g.at(43)),
    ("thermos = ['r1c1 r2c2 r3c3']\narrows = ['r4c1 r3c2 r2c3']", |g| g.at(11) < g.at(22) && g.at(22) < g.at(33) && g.at(41) == g.at(32) + g.at(23)),
    ("pill_arrows = [{ pill = 'r1c1 r1c2', cells = 'r1c2 r1c3 r2c3 r3c3 r3c2 r4c1' }]", |g| 10 * g.at(11) + g.at(12) == g.all([13, 23, 33, 32, 41]).iter().sum::<i32>()),
    ("whispers = ['r1c2 r2c3 r3c3']", |g| (g.at(12) - g.at(23)).abs() >= 2 && (g.at(23) - g.at(33)).abs() >= 2),
    ("dutch_whispers = ['r1c2 r2c3']\nother_whispers = [{ cells = 'r3c2 r4c3', difference = 3 }]", |g| g.at(12) != g.at(23) && (g.at(32) - g.at(43)).abs() == 3),
    ("renbans = ['r1c2 r2c3 r2c2 r1c2']", |g| differ(g.all([12, 23, 22])) && [6, 9].contains(&g.all([12, 23, 22]).iter().sum())),
    ("nabners = ['r1c2 r2c3']", |g| (g.at(12) - g.at(23)).abs() > 1),
    ("palindromes = ['r1c1 r1c2 r2c3 r3c4']", |g| g.all([11, 12]) == g.all([34, 23])),
    ("region_sums = ['r1c1 r1c2 r1c3 r2c2']", |g| g.at(11) + g.at(12) == g.at(13) && g.at(13) == g.at(22)),
    ("region_sums = ['r1c2 r1c3 r2c3 r2c2 r1c2']", |g| g.at(12) + g.at(22) == g.at(13) + g.at(23)),
    ("entropic_lines = ['r1c1 r2c2 r3c3 r3c4']", |g| differ(g.all([11, 22, 33]).map(|d| d / 2)) && differ(g.all([22, 33, 34]).map(|d| d / 2))),
    ("modular_lines = ['r1c1 r2c2 r3c3 r3c4', 'r4c1 r4c2']", |g| differ(g.all([11, 22, 33]).map(|d| d % 3)) && differ(g.all([22, 33, 34]).map(|d| d % 3)) && g.at(41) % 3 != g.at(42) % 3),
    ("zippers = ['r1c2 r2c3 r3c3']", |g| g.at(12) + g.at(33) == g.at(23)),
    ("zippers = ['r1c1 r1c2 r2c3 r3c3']", |g| g.at(11) + g.at(33) == g.at(12) + g.at(23)),
    ("slow_thermos = ['r1c1 r1c2 r2c3 r3c4']", |g| g.all([11, 12, 23, 34]).is_sorted()),
    ("between_lines = ['r1c1 r1c2 r2c3 r3c4']", |g| g.all([12, 23]).iter().all(|d| (d - g.at(11)) * (d - g.at(34)) < 0)),
    ("lockout_lines = ['r1c1 r1c2 r2c3']", |g| (g.at(11) - g.at(23)).abs() >= 2 && (g.at(12) - g.at(11)) * (g.at(12) - g.at(23)) > 0),
    ("double_arrows = ['r1c1 r1c2 r2c3 r3c4']", |g| g.at(11) + g.at(34) == g.at(12) + g.at(23)),
    ("little_killers = [{ at = 'r4c0', step = [-1, 1], sum = 6 }]", |g| g.all([31, 22, 13]).iter().sum::<i32>() == 6),
    ("sandwiches = [{ at = 'r0c2', sum = 3 }, { at = 'r1c5', sum = 0 }]", |g| {
        let filling = |line: [i32; 4]| line.split(|&d| d == 1 || d == 4).nth(1).unwrap().iter().sum::<i32>();
        filling(g.all([12, 22, 32, 42])) == 3 && filling(g.all([11, 12, 13, 14])) == 0
    }),
    ("x_sums = [{ at = 'r5c2', sum = 6 }]", |g| g.all([42, 32, 22, 12])[..g.at(42) as usize].iter().sum::<i32>() == 6),
    ("skyscrapers = [{ at = 'r2c5', seen = 3 }]\nodd = 'r2c4'", |g| {
        let line = g.all([24, 23, 22, 21]);
        (0..4).filter(|&k| line[..k].iter().all(|&d| d < line[k])).count() == 3 && g.at(24) % 2 == 1
    }),
];

#[test]
fn each_constraint_allows_the_right_grids_before_and_after_export() {
    let sudokus = every_sudoku();
    assert_eq!(sudokus.len(), 288);
    for (givens, allows) in CASES {
        let text = format!("kind = 'variant-sudoku'\n[given]\ngrid = '{}'\n{givens}", ".".repeat(16));
        let allowed = sudokus.iter().filter(|grid| allows(grid)).count();
        assert!(allowed < 288, "{givens}");
        assert_eq!(result(&text, &["--count", "--threads", "1"])["count"], allowed, "{givens}");
        let link = exported(&text, "fpuzzles");
        let again = gordian(&[&link, "--count", "--json", "--threads", "1"]).json();
        assert_eq!(
            (&again["count"], &again["warnings"]),
            (&allowed.into(), &serde_json::json!([])),
            "{givens}"
        );
        assert!(imported(&link)["about"].as_str().unwrap().matches('.').count() > 1, "{givens}");
    }
}

#[test]
fn the_rules_that_need_large_digits_hold_on_a_large_board() {
    let fits = |row: &str, givens: &str| {
        let grid = format!("{row:.<81}");
        let answer = result(
            &format!("kind = 'variant-sudoku'\n[given]\ngrid = '{grid}'\n{givens}"),
            &["--threads", "1"],
        );
        assert!(answer["status"] != "error", "{answer}");
        answer["status"] == "solved"
    };
    for (givens, right, wrong) in [
        ("xs = ['r1c1 r1c2']", "37", "36"),
        ("whispers = ['r1c1 r1c2']", "16", "15"),
        ("dutch_whispers = ['r1c1 r1c2']", "15", "14"),
        ("lockout_lines = ['r1c1 r1c2 r1c3']", "216", "215"),
        ("entropic_lines = ['r1c1 r1c2 r1c3']", "347", "346"),
        ("nabners = ['r1c1 r1c2 r1c3']", "153", "152"),
        ("all_ratios_given = true\nwhite_dots = ['r1c1 r1c2']", "12", "2336"),
        ("all_ratios_given = true", "35", "36"),
        ("nonconsecutive = true\nblack_dots = ['r1c1 r1c2']", "12", "243"),
        ("all_xv_given = true\nvs = ['r1c1 r1c2']", "145", "146"),
    ] {
        assert_eq!((fits(right, givens), fits(wrong, givens)), (true, false), "{givens}");
    }
}
