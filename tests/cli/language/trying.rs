//! Rules that need known values, against brute force: `[show]` works out the same condition for every
//! assignment, with nothing left open.

use super::count;
use crate::engine::Dice;
use crate::support::Folder;
use serde_json::Value as Json;

const HEAD: &str = r#"
[let]
"fact(k)" = "1 if k <= 0 else k * fact(k - 1)"
"upto(k)" = "[j * j for j in 1..k if j != 2]"
"first(k)" = "[x[j] for j in 1..k]"
[find]
x = { for = "i in 1..3", in = "0..3" }
y = "1..4"
"#;

/// `N`, `L` and `C` stand for a number, a list of numbers and a condition.
const NUMBERS: &[&str] = &[
    "len(L)",
    "sum(L)",
    "max(L)",
    "min(L)",
    "L[N]",
    "position(L, N)",
    "count_distinct(L)",
    "2 ** (N % 4)",
    "sqrt(N - 1)",
    "sqrt(N / y)",
    "fact(N % 5)",
    "(N + N)",
    "(N if C else N)",
    "get(L, N, 7)",
    "len(str(N * 4))",
    "int(f'{N % 3}{y}')",
    "sum(k * y for k in L if k != N)",
    "count(C for k in 1..N % 4)",
    "(let v = N in v * v)",
    "degree({(1, 2): C, (2, 3): C, (3, 4): true}, N % 5)",
    "len(group((k % 2, k) for k in x))",
    "ord(chr(65 + y) ++ '')",
    "sum({k: k + y for k in 1..3 if x[k] > 1})",
    "len(neighbors(grid('abc\\ndef'), (x[1], y)))",
];
const LISTS: &[&str] = &[
    "sorted(L)",
    "unique(L)",
    "where(L, N)",
    "reverse(L)",
    "(L ++ L)",
    "[k + N for k in L if k != N]",
    "(x[1]..y)",
    "upto(N % 5)",
    "first(N % 4)",
    "runs(x)",
    "(L if C else L)",
    "x[1..N % 4]",
    "[k for k in 1..12 if (k * x[1] + y + x[2]) % 3 == 0]",
    "[j for k in L let m = k % 3, j in 1..m]",
];
const CONDITIONS: &[&str] = &[
    "(N == N)",
    "(N < N)",
    "(N in L)",
    "(L == L)",
    "(L < L)",
    "all(k > N for k in L)",
    "(not C)",
    "all_different(L)",
];

fn expression(dice: &mut Dice, sort: char, depth: usize) -> String {
    let forms = match (sort, depth) {
        ('N', 0) => &["x[1]", "x[2]", "x[3]", "y", "2"],
        ('L', 0) => &["x", "x", "[y, 1]", "(1..y)"][..],
        ('C', 0) => &["(x[2] < y)", "(x[3] == 1)"],
        ('N', _) => NUMBERS,
        ('L', _) => LISTS,
        ('C', _) => CONDITIONS,
        _ => return sort.into(),
    };
    let form = forms[dice.below(forms.len())];
    let part = |sign| {
        let depth = depth.saturating_sub(1 + usize::from(dice.one_in(4)));
        expression(dice, sign, depth)
    };
    form.chars().map(part).collect()
}

fn solutions(line: &str) -> Option<Vec<Json>> {
    let result: Json = serde_json::from_str(line).unwrap();
    assert!(
        result["errors"].as_array().unwrap().iter().all(|error| error["code"] != "internal"),
        "{line:.600}"
    );
    let mut kept = result["solutions"].as_array().filter(|_| result["complete"] == true)?.clone();
    kept.retain(|solution| solution["holds"] == true);
    kept.sort_by_key(Json::to_string);
    Some(kept)
}

#[test]
fn tried_values_agree_with_brute_force() {
    let rounds = std::env::var("GORDIAN_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let (folder, mut dice) = (Folder::new(), Dice::seeded(15));
    let conditions: Vec<String> = (0..120 * rounds).map(|_| expression(&mut dice, 'C', 3)).collect();
    for (at, condition) in conditions.iter().enumerate() {
        let plain = format!("{HEAD}[show]\nx = 'x'\ny = 'y'\nholds = \"{condition}\"\n");
        folder.write(&format!("{at:05}-a.toml"), &plain);
        folder.write(&format!("{at:05}-b.toml"), format!("{plain}[rules]\nit = \"{condition}\"\n"));
    }
    let run = folder.run(&["batch", ".", "--json", "--all", "--threads", "1"]);
    let lines: Vec<&str> = run.out.lines().collect();
    let mut compared = 0;
    for (condition, pair) in conditions.iter().zip(lines.chunks(2)) {
        // A condition on known values alone may be an error, such as a missing key.
        let Some(expected) = solutions(pair[0]) else { continue };
        match solutions(pair[1]) {
            Some(found) => assert_eq!(found, expected, "{condition}"),
            None => assert!(pair[1].contains("too many values"), "{condition}\n{:.900}", pair[1]),
        }
        compared += usize::from(solutions(pair[1]).is_some());
    }
    assert!(compared > conditions.len() * 9 / 10, "{compared}");
}

#[test]
fn stable_marriages_agree_with_brute_force() {
    const COUPLES: usize = 5;
    let model =
        std::fs::read_to_string(crate::support::project("puzzles/language/stable-marriage.toml")).unwrap();
    let model = &model[model.find("[let]").unwrap()..model.find("[solve]").unwrap()];
    let mut dice = Dice::seeded(16);
    for _ in 0..8 {
        let [his, her] =
            [(); 2].map(|()| Vec::from_iter((0..COUPLES).map(|_| dice.sample(COUPLES, COUPLES))));
        let rank = |ranking: &[usize], person| ranking.iter().position(|&other| other == person);
        let is_stable = |wife: &Vec<usize>| {
            let blocks = |man: usize, other: usize| {
                let woman = wife[other];
                woman == wife[man]
                    || rank(&his[man], woman) < rank(&his[man], wife[man])
                        && rank(&her[woman], man) < rank(&her[woman], other)
            };
            (0..COUPLES).all(|man| (0..COUPLES).all(|other| man == other || !blocks(man, other)))
        };
        let wives =
            |code: usize| Vec::from_iter((0..COUPLES as u32).map(|man| code / COUPLES.pow(man) % COUPLES));
        let expected = (0..COUPLES.pow(COUPLES as u32)).map(wives).filter(is_stable).count();
        let table = |lists: &[Vec<usize>]| -> String {
            let names = |list: &[usize]| Vec::from_iter(list.iter().map(|person| format!("p{person}")));
            lists.iter().enumerate().map(|(at, list)| format!("p{at} = {:?}\n", names(list))).collect()
        };
        let text = format!("[given.his]\n{}[given.her]\n{}{model}", table(&his), table(&her));
        assert_eq!(count(&text, &[]), expected as u64, "{text}");
    }
}

#[test]
fn an_objective_may_try_values() {
    let text =
        "[find]\nx = '1..30'\n[solve]\nmaximize = 'len([k for k in 1..x if x % k == 0]) - 2 ** (x // 29)'";
    assert_eq!(crate::support::result(text, &[])["solutions"][0]["x"], 24);
}
