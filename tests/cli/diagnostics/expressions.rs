//! What expressions mean, on known values and on unknowns.

use super::codes;
use crate::support::{project, result};
use serde_json::Value as Json;

/// Each line is an expression, then `=>` and its value as JSON.
const VALUES: &str = r##"
1/3 * 3 == 1 => true
12.5 == 25/2 => true
0.1 + 0.2 => 0.3
1/3 => "1/3"
2 ** 63 + 2 ** 63 - 1 => 18446744073709551615
true + true => 2
true == 1 and false == 0 => true
{1: 'a'}[true] => "a"
{true: 'a', false: 'b'}[0] => "b"
f'{true} {none} {1/2} {1/3} {[0, 1]} {'a'} {{}}' => "true none 0.5 1/3 [0, 1] a {}"
str(['a', (1, 2)]) => "[a, [1, 2]]"
'a\n\t\\\'' ++ "b" => "a\n\t\\'b"
[1..3, 1..0 + 0, (1, 2), (1,), [], (1)] => [[1, 2, 3], [], [1, 2], [1], [], 1]
{c: c[1] * c[2] for c in cells(2, 2)} => [[1, 2], [2, 4]]
type({c: 0 for c in reverse(cells(2, 2))}) => "map"
{k: 0 for k in 1..2} => [0, 0]
{k: 0 for k in [2, 1]} => [[2, 0], [1, 0]]
{'a': 1}.a => 1
{} => []
[type(x) for x in [1, true, 'a', none, [], grid('1'), {'a': 1}, {2: 1}]] => ["number", "bool", "text", "none", "list", "grid", "table", "map"]
[[1, 2], [3, 4]][2, 1] => 3
grid('12\n34')[2][1] => 3
grid('12\n34') == [[1, 2], [3, 4]] => true
grid('12\n34') in [[[1, 2], [3, 4]]] => true
columns([[1, 2], [3, 4]]) => [[1, 3], [2, 4]]
[5, 6, 7][2..3] => [6, 7]
[5, 6, 7][4..3] => []
['größe'[3..4], 'größe'[5], 'size'[1], len('größe')] => ["öß", "e", "s", 5]
get('abc', 4, '-') => "-"
len((1..10 ** 18) ++ (1..10 ** 18)) => 2000000000000000000
((1..10 ** 18) ++ [7])[10 ** 18 + 1] => 7
1 if false else 2 if false else 3 => 3
false -> false -> false => true
true or true and false => true
not 1 == 2 => true
1 <= 2 <= 1 => false
1 < 2 in [2] => true
{'a': 1, 'b': 2} == {'b': 2, 'a': 1} => true
[[1, 2] < [1, 3], [1] < [1, 0], 'Z' < 'a', 1 == '1', none == none] => [true, true, true, false, true]
['bc' in 'abc', 'a' in {'a': 1}, 1 in {'a': 1}, 3 not in 1..2] => [true, false, true, true]
1..2 ++ 4..2 + 3 => [1, 2, 4, 5]
[(1, 2) + (0, 1), 2 * (1, 2), (1, 2, 3) * 2, -(1, 2)] => [[1, 3], [2, 4], [2, 4, 6], [-1, -2]]
[-7 // 2, -7 % 2, 7 % -2, 7 // -2, 7.5 % 2, 7.5 // 2] => [-4, 1, -1, -4, 1.5, 3]
[-2 ** 2, 2 ** 3 ** 2, 0 ** 0, (1/2) ** 2, 2 * -3] => [-4, 512, 1, 0.25, -6]
[(r, c) for r in 1..2, c in r..2] => [[1, 1], [1, 2], [2, 2]]
[r + c for (r, c) in cells(2, 2) if r != c for k in 1..2] => [3, 3, 3, 3]
[a + b + c for (a, (b, c)) in [(1, (2, 3))]] => [6]
join(x for x in 1..3, '-') => "1-2-3"
[x for x in 1..2 for x in [x * 10]] => [10, 20]
len('#') # a comment => 1
[r for r in 0..1 if r > 0 and [5][r] == 5] => [1]
[sum([]), product([]), count([]), all([]), any([])] => [0, 1, 0, true, false]
[sum(1, 2), product(2, 3), min(3, 1, 2), max([1, 5]), max('a', 'b'), min([2, 1], [1, 2])] => [3, 6, 1, 5, "b", [1, 2]]
[count([0, 2, true, false, 0.5]), abs(-1/2), sum(grid('12\n34')), sum({'a': 2})] => [3, 0.5, 10, 2]
[all_different([1, true]), all_different([]), count_distinct(['a', 'a', 1])] => [false, true, 2]
runs([1, 1, 0, true, false, 5]) => [2, 1, 1]
[circuit([2, 3, 1]), circuit([2, 1, 3]), circuit([]), circuit([1]), circuit([2, 3])] => [true, false, true, true, false]
circuit({'a': 'b', 'b': 'a'}) => true
[connected([[1, 0], [0, 1]]), connected([[0, 0]]), connected([[1, 1], [0, 2]])] => [false, true, true]
connected({'a': true, 'b': true, 'c': false}, {('a', 'c'): true, ('c', 'b'): true}) => false
[loop({(1, 2): true, (2, 3): true, (3, 1): true}), loop({(1, 2): true}), loop({(1, 2): false})] => [true, false, false]
[keys(['a']), keys({'a': 1}), keys(grid('12'))] => [[1], ["a"], [[1, 1], [1, 2]]]
[get([1], 2, 0), get({'a': 1}, 'a', 0), get(grid('1'), (0, 1), none), get([[1]], (1, 1), 0)] => [0, 1, null, 1]
[reverse(1..2), zip(1..2, ['a', 'b']), flatten([[1, [2]], [3]])] => [[2, 1], [[1, "a"], [2, "b"]], [1, [2], 3]]
[subsets(1..3, 2), subsets(1..2, 0), subsets(1..2, 3), pairs(1..2)] => [[[1, 2], [1, 3], [2, 3]], [[]], [], [[1, 2]]]
[sorted([3, 1.5, 2]), unique([2, 1, 2, true]), where([5, 6, 5], 5), where(grid('ab'), 'b')] => [[1.5, 2, 3], [2, 1], [1, 3], [[1, 2]]]
[windows(1..3, 2), group([('a', 1), ('b', 2), ('a', 3)])] => [[[1, 2], [2, 3]], {"a": [1, 3], "b": [2]}]
orbit([2, 3, 2], 1) => [1, 2, 3]
walk({(3, 1): true, (2, 3): true, (1, 2): true}) => [1, 2, 3]
walk({(3, 1): true, (1, 2): true, (2, 3): false}) => [2, 1, 3]
distances([['a', 'b'], ['b', 'c'], ['d', 'a']], ['a']) => {"a": 0, "b": 1, "c": 2}
[height(grid('123')), width(grid('123')), rows(grid('1\n2'))] => [1, 3, [[1], [2]]]
blocks(grid('1234\n5678'), 2, 2) => [[1, 2, 5, 6], [3, 4, 7, 8]]
neighbors(grid('123\n456'), (1, 2)) => [[1, 1], [1, 3], [2, 2]]
touching(grid('12\n34'), (2, 2)) => [[1, 1], [1, 2], [2, 1]]
regions(grid('ba\nab')) => [[[1, 1], [2, 2]], [[1, 2], [2, 1]]]
stretches([(1, 1), (1, 2), (1, 4)], (0, 1)) => [[[1, 1], [1, 2]], [[1, 4]]]
grid('\n  -12  12.5 \n\n x\t-\n') => [[-12, 12.5], ["x", "-"]]
grid(['1,,3', '4; 5 ;6']) => [[1, ".", 3], [4, 5, 6]]
grid(['1\t\t2', '3\t\t4']) => [[1, 2], [3, 4]]
grid(['-1', 'a.']) => [["-", 1], ["a", "."]]
grid([['ab', 1]]) => [["ab", 1]]
char_grid('\n   #1\n  # \n\n  #\n\n', '~') => [[" ", "#", "1"], ["#", " ", "~"], ["~", "~", "~"], ["#", "~", "~"]]
square_grid('12.. .... 3... ...4')[3] => [3, ".", ".", "."]
[split('a,,b', ','), split(' a  b '), chars('aß'), split('', ',')] => [["a", "", "b"], ["a", "b"], ["a", "ß"], [""]]
[replace('aXa', 'a', ''), ord('A'), chr(97), int('-12'), upper('a'), join([], ',')] => ["X", 65, "a", -12, "A", ""]
"##;

const ERRORS: &str = "
1 < 'a' => wrong-type
none < 1 => wrong-type
1 and true => not-a-condition
1 if 1 else 2 => not-a-condition
all([1]) => not-a-condition
[1][2] => no-such-item
[1][0] == 1 => no-such-item
'ab'[0] => no-such-item
[1, 2][2..3] => no-such-item
{'a': 1}.b => no-such-item
1 / 0 > 0 => undefined
1 % 0 => undefined
max([]) => undefined
{1: 1, true: 2} => repeated-key
2 ** -1 => wrong-type
2 ** 0.5 => wrong-type
10 ** 30 + 1 => number-too-large
(1, 2) + (1, 2, 3) => wrong-type
[1] ++ 'a' => wrong-type
zip([1], []) => wrong-type
1.5..3 => wrong-type
int('1.5') => wrong-type
grid('12\\n3') => ragged-grid
height([[1], []]) => ragged-grid
[a for (a, b) in [1]] => wrong-type
f'{1' => syntax
";

/// Conditions on `x` and `y` from 0 to 3, `flag` of three booleans and `word`, each with the number of ways to
/// choose the unknowns that it mentions.
const COUNTS: &str = "
[5, 6][x] == 5 => 1
[5, 6][x] != 5 => 1
not ([5, 6][x] == 5) => 3
not ([5, 6][x] + 1 > 0) => 2
6 / x == 3 or x == 0 => 2
not (6 // x >= 0) => 1
sum([[5, 6][x], 1]) > 0 => 2
(0 if x == 0 else 6 / x) < 3 => 2
get([5, 6], x, 0) == 0 => 2
[true, false][x] => 1
not [true, false][x] => 3
count([true, true][k] for k in [x]) == 0 => 2
sum(6 / k for k in [x] if k > 0) >= 0 => 4
x / y == 1/2 => 1
x % y == 1 => 3
(x - 2) // 2 == -1 => 2
x ** 2 + y ** 2 == 5 => 2
[x, y] in [[0, 1], [3, 3], [4, 0]] => 2
[x, y] < [1, 1] => 5
(x, y) + (1, 1) in cells(2, 2) => 4
grid('12\\n34')[x, y] > 1 => 3
[[1, 2], [3]][x][y] > 1 => 2
y in 1..x => 6
y in 0..x / 2 => 6
y in x / 2..3 => 12
flag[1..x / 2] == [] => 16
0 < x < y < 3 => 1
max(x, y) == 1 => 3
abs(x - y) == 3 => 2
product(k for k in 1..3 if flag[k]) == 6 => 2
all_different(k % 2 for k in 1..3 if flag[k]) => 6
count_distinct(k % 2 for k in 1..3 if flag[k]) == 1 => 4
any(k > 2 for k in 1..3 if flag[k]) => 4
all(k > 2 for k in 1..3 if flag[k]) => 2
runs(flag) == [1] => 3
runs(flag) != [] => 7
not connected([flag]) => 1
circuit([x, y]) or x == 0 => 5
not loop({(1, 2): flag[1], (2, 3): flag[2], (1, 3): flag[3]}) => 7
flag[x] => 12
flag[1..x + 1] != [] => 24
not (flag[1..x + 1] != []) => 8
flag == reverse(flag) => 4
word < 'b' => 2
word in 'cab' => 3
len(word) == 2 => 1
{'a': 1, 'b': 2}[word] > 0 => 2
(word if x > 0 else 'a') == 'a' => 6
";

fn lines(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.lines().filter_map(|line| line.rsplit_once(" => "))
}

fn shown(expression: &str) -> Json {
    result(&format!("[find]\n[show]\nvalue = {}", Json::from(expression)), &[])
}

#[test]
fn known_values() {
    for (expression, value) in lines(VALUES) {
        let (result, value) = (shown(expression), serde_json::from_str::<Json>(value).unwrap());
        assert_eq!(result["solutions"][0]["value"], value, "{expression}: {}", result["errors"]);
    }
}

#[test]
fn errors() {
    for (expression, code) in lines(ERRORS) {
        assert_eq!(codes(&shown(expression), "errors"), [code], "{expression}");
    }
}

#[test]
fn unknowns_stand_wherever_a_value_may() {
    let unknowns = [
        ("x", "'0..3'"),
        ("y", "'0..3'"),
        ("flag", "{ for = 'k in 1..3', in = 'bool' }"),
        ("word", "['a', 'ab', 'b']"),
    ];
    for (condition, count) in lines(COUNTS) {
        let is_used = |name: &str| condition.split(|c: char| !c.is_alphabetic()).any(|word| word == name);
        let find: Vec<String> = unknowns
            .iter()
            .filter(|it| is_used(it.0))
            .map(|(name, values)| format!("{name} = {values}"))
            .collect();
        let puzzle = format!("[find]\n{}\n[rules]\nrule = {}", find.join("\n"), Json::from(condition));
        // Listing holds each solution to the rule as it is written.
        let result = result(&puzzle, &["--all"]);
        assert_eq!(result["count"].to_string(), count, "{condition}: {}", result["errors"]);
    }
}

#[test]
fn the_manual_has_every_function_and_its_examples_are_true() {
    let read = |path: &str| std::fs::read_to_string(project(path)).unwrap();
    let (page, table) = (read("docs/functions.md"), read("src/lang/builtin.rs"));
    let (_, table) = table.split_once("builtins! {").unwrap();
    for name in table.lines().filter_map(|line| line.split('"').nth(1)) {
        assert!(page.contains(&format!("`{name}(")), "{name}");
    }
    let examples =
        page.lines().filter_map(|line| line.strip_suffix(" |")?.rsplit_once("| `")?.1.split_once("` is "));
    assert!(examples.clone().count() > 40);
    for (example, text) in examples {
        assert_eq!(shown(&format!("str({example})"))["solutions"][0]["value"], text, "{example}");
    }
}
