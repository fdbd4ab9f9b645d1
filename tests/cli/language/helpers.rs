//! The functions on boards and shapes, and `sqrt` and `sorted` of unknowns.

use super::{count, value};
use crate::support::result;
use serde_json::json;

#[test]
fn holes_stop_edges_rays_and_placements() {
    let ring = "let ring = [c for c in cells(3, 3) if c != r2c2] in";
    assert_eq!(
        value(&format!("{ring} [len(edges(ring)), len(edges({{c: 0 for c in ring}})), len(edges(3, 3))]")),
        json!([8, 8, 12])
    );
    assert_eq!(
        value(&format!("{ring} [ray(ring, r2c1, (0, 1)), ray(ring, (0, 3), (1, 0))]")),
        json!([[], [[1, 3], [2, 3], [3, 3]]])
    );
    assert_eq!(value(&format!("{ring} len(placements(ring, ['##', '#.']))")), 4);
}

#[test]
fn the_pentominoes_lie_in_63_ways() {
    let shapes = "['.##/##./.#.', '#####', '####/#', '##/.###', '###/##', '###/.#/.#', '# #/###', '#/#/###', \
                  '#/##/.##', '.#/###/.#', '####/.#', '##/.#/.##']";
    let total = |call: &str| value(&format!("sum(len({call}) for s in {shapes} let shape = split(s, '/'))"));
    assert_eq!(total("orientations(shape)"), 63);
    assert_eq!(total("orientations(shape, false)"), 41);
    assert_eq!(total("placements(cells(6, 10), shape)"), 2056);
}

#[test]
fn degrees_count_the_perfect_matchings_of_a_board() {
    let dominoes = "[find]\nlink = { for = 'e in edges(4, 6)', in = 'bool' }\n\
        [rules]\nonce = { for = 'c in cells(4, 6)', require = 'degree(link, c) == 1' }";
    assert_eq!(count(dominoes, &[]), 281);
    assert_eq!(
        value("[degree({(1, 2): true, (2, 1): true, (1, 3): 2}, k) for k in 1..4]"),
        json!([2, 1, 1, 0])
    );
}

#[test]
fn roots_of_wide_unknowns_round_to_the_nearest() {
    for (most, root) in [(60, 5), (100_000, 200), (100_000_000, 7_001)] {
        let text = format!("[find]\nx = '-5..{most}'\n[rules]\nit = 'sqrt(x) == {root}'\n[solve]\n");
        let best = |goal: &str| result(&format!("{text}{goal} = 'x'"), &[])["objective"].clone();
        assert_eq!([best("minimize"), best("maximize")], [root * root - root + 1, root * root + root]);
    }
}

#[test]
fn sorting_unknowns_works_at_every_length() {
    for len in 1..=9 {
        let text = format!(
            "[find]\nx = {{ for = 'i in 1..{len}', in = '0..1' }}\n[rules]\n\
             it = 'sorted(x) == [1 if i > {len} - sum(x) else 0 for i in 1..{len}]'"
        );
        assert_eq!(count(&text, &[]), 1 << len);
    }
}
