//! `--against` on random pairs of small models, held to brute force.

use super::json_lines;
use crate::support::Folder;
use fastrand::Rng;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// The text of each solution's shown value, with its objective.
type Meaning = BTreeMap<String, i64>;

struct Case {
    text: String,
    meaning: Meaning,
    has_objective: bool,
}

impl Case {
    fn optimum(&self) -> Option<i64> {
        self.meaning.values().min().copied().filter(|_| self.has_objective)
    }

    fn is_best(&self, solution: &str) -> bool {
        self.meaning.get(solution).is_some_and(|&value| self.optimum().is_none_or(|best| value == best))
    }

    fn means_the_same_as(&self, key: &Case) -> bool {
        self.meaning.keys().eq(key.meaning.keys())
            && self.optimum() == key.optimum()
            && self.meaning.keys().all(|solution| self.is_best(solution) == key.is_best(solution))
    }
}

/// Gives the results, each of which it has held to the meanings.
fn compare(key: &Case, students: &[Case]) -> Vec<Json> {
    let folder = Folder::new();
    folder.write("key.toml", &key.text);
    for (number, student) in students.iter().enumerate() {
        folder.write(&format!("class/{number:02}.toml"), &student.text);
    }
    let results = json_lines(&folder.run(&["batch", "class", "--against", "key.toml", "--json"]));
    assert_eq!(results.len(), students.len(), "{}", key.text);
    for (student, result) in students.iter().zip(&results) {
        let context = format!("{result}\n-- the student:\n{}\n-- the key:\n{}", student.text, key.text);
        assert_eq!(result["matches"], student.means_the_same_as(key), "{context}");
        let solution = result["witness"]["solution"]["v"].to_string();
        let [in_student, in_key] = [student, key].map(|case| case.meaning.contains_key(&solution));
        let is_sound = match result["witness"]["kind"].as_str() {
            None => result["matches"] == true,
            Some("allowed") => in_student && !in_key,
            Some("forbidden") => in_key && !in_student,
            Some("best") => student.is_best(&solution) && !key.is_best(&solution),
            Some("not-best") => key.is_best(&solution) && !student.is_best(&solution),
            Some("optimum") => student.optimum() != key.optimum(),
            Some(_) => false,
        };
        assert!(is_sound, "{context}");
    }
    results
}

fn assert_both_outcomes_are_common(results: &[Json]) {
    let matches = results.iter().filter(|result| result["matches"] == true).count();
    assert!((results.len() / 5..results.len() * 4 / 5).contains(&matches), "{matches} of {}", results.len());
}

/// Ways to write one rule about `a`, `b` and `c`, some with the helpers `_h` in 0..6 and `_k` in 1..3.
struct Rule {
    spellings: &'static [&'static str],
    holds: fn([i64; 3]) -> bool,
}

const RULES: [Rule; 9] = [
    Rule { spellings: &["a < b", "a + 1 <= b", "b - a == _h + 1"], holds: |[a, b, _]| a < b },
    Rule { spellings: &["a <= b", "not a > b", "a + _h == b"], holds: |[a, b, _]| a <= b },
    Rule {
        spellings: &["(a + c) % 2 == 0", "a + c == 2 * _h", "a % 2 == c % 2"],
        holds: |[a, _, c]| (a + c) % 2 == 0,
    },
    Rule { spellings: &["2 in [a, b, c]", "[a, b, c][_k] == 2"], holds: |all| all.contains(&2) },
    Rule {
        spellings: &[
            "all_different([a, b, c])",
            "a != b and b != c and a != c",
            "count_distinct([a, b, c]) == 3",
        ],
        holds: |[a, b, c]| a != b && b != c && a != c,
    },
    Rule {
        spellings: &["a + b + c <= 7", "a + b + c + _h == 7 or a + b + c < 1"],
        holds: |[a, b, c]| a + b + c <= 7,
    },
    Rule {
        spellings: &["max(a, b, c) >= 3", "[a, b, c][_k] > 2"],
        holds: |all| all.iter().any(|&it| it >= 3),
    },
    Rule { spellings: &["a * b != c", "not c == b * a"], holds: |[a, b, c]| a * b != c },
    Rule { spellings: &["c > 0", "c >= _k"], holds: |[_, _, c]| c > 0 },
];

/// Ways to have three numbers `w` from LOW to 4.
const ENCODINGS: [&str; 5] = [
    "x = { for = 'i in 1..3', in = 'LOW..4' }\n[let]\nw = 'x'",
    "y = { for = 'i in 1..3', in = 'LOW - 1..3' }\n[let]\nw = '[it + 1 for it in y]'",
    "x = { for = 'i in 1..3', in = 'LOW..4' }\n[let]\nw = 'reverse(x)'",
    "x = { for = 'i in 1..3', in = '2 * LOW..9' }\n[let]\nw = '[it // 2 for it in x]'",
    "on = { for = 'i in 1..3, k in LOW..4', in = 'bool' }\n[let]\nw = '[sum(k for k in LOW..4 if on[i, k]) for i in 1..3]'",
];

#[derive(Clone)]
struct Model {
    rules: Vec<usize>,
    low: i64,
    weights: Option<[i64; 3]>,
    is_text: bool,
}

impl Model {
    fn slip(&mut self, rng: &mut Rng) {
        match rng.u8(..8) {
            0 => drop(self.rules.pop()),
            1 => self.rules.push(rng.usize(..RULES.len())),
            2 => self.low = rng.i64(0..=2),
            3 => self.weights = rng.bool().then(|| [(); 3].map(|()| rng.i64(0..=1))),
            _ => {}
        }
    }

    fn written(&self, rng: &mut Rng) -> Case {
        let encoding = ENCODINGS[rng.usize(..ENCODINGS.len())];
        let mut helpers = String::new();
        let mut rules = String::new();
        for (number, &rule) in self.rules.iter().enumerate() {
            let spelling = RULES[rule].spellings[rng.usize(..RULES[rule].spellings.len())];
            for (helper, range) in
                [("_h", "0..6"), ("_k", "1..3")].into_iter().filter(|(it, _)| spelling.contains(it))
            {
                helpers += &format!("{helper}{number} = '{range}'\n");
            }
            let spelling =
                spelling.replace("_h", &format!("_h{number}")).replace("_k", &format!("_k{number}"));
            rules += &format!("'rule {rule} at {number}' = '{spelling}'\n");
        }
        if encoding.starts_with("on") {
            rules += "one = 'all(count(on[i, k] for k in LOW..4) == 1 for i in 1..3)'\n";
        }
        let shown = match (self.is_text, rng.u8(..4)) {
            (false, _) => "w",
            (true, 0) => "f'{a}{b}{c}'",
            (true, _) => "join(w, '')",
        };
        let objective =
            self.weights.map(|[a, b, c]| format!("[solve]\nminimize = '{a} * a + {b} * b + {c} * c'"));
        let text = format!(
            "[find]\n{helpers}{encoding}\na = 'w[1]'\nb = 'w[2]'\nc = 'w[3]'\n[rules]\n{rules}[show]\nv = \"{shown}\"\n{}",
            objective.unwrap_or_default()
        );
        let mut meaning = Meaning::new();
        for values in (0..125).map(|number| [number / 25, number / 5 % 5, number % 5]) {
            if values.iter().all(|&it| it >= self.low)
                && self.rules.iter().all(|&rule| (RULES[rule].holds)(values))
            {
                let shown = if self.is_text {
                    json!(values.map(|it| it.to_string()).concat())
                } else {
                    json!(values)
                };
                let weights = self.weights.unwrap_or_default();
                meaning.insert(
                    shown.to_string(),
                    values.iter().zip(weights).map(|(it, weight)| it * weight).sum(),
                );
            }
        }
        Case {
            text: text.replace("LOW", &self.low.to_string()),
            meaning,
            has_objective: self.weights.is_some(),
        }
    }
}

fn rounds() -> std::ops::Range<u64> {
    0..std::env::var("GORDIAN_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap()) * 10
}

#[test]
fn models_with_helpers_and_other_unknowns_match_just_when_brute_force_says_so() {
    let mut results = Vec::new();
    for mut rng in rounds().map(Rng::with_seed) {
        let model = Model {
            rules: (0..rng.usize(1..=3)).map(|_| rng.usize(..RULES.len())).collect(),
            low: 1,
            weights: (rng.u8(..3) == 0).then(|| [(); 3].map(|()| rng.i64(0..=1))),
            is_text: rng.u8(..3) == 0,
        };
        let key = model.written(&mut rng);
        let mut student = || {
            let mut copy = model.clone();
            copy.slip(&mut rng);
            copy.written(&mut rng)
        };
        results.extend(compare(&key, &[(); 12].map(|()| student())));
    }
    for witness in results.iter().map(|result| &result["witness"]) {
        let Some((solution, [only])) = witness["solution"]["v"]
            .as_array()
            .zip(witness["rules"].as_array().and_then(|it| <&[Json; 1]>::try_from(&it[..]).ok()))
        else {
            continue;
        };
        if let Some(rule) = only["rule"].as_str().unwrap().strip_prefix("rule ") {
            let values = [0, 1, 2].map(|at| solution[at].as_i64().unwrap());
            assert!(!(RULES[rule[..1].parse::<usize>().unwrap()].holds)(values), "{witness}");
        }
    }
    assert_both_outcomes_are_common(&results);
}

/// A walk from 1 to 5 along some roads, each with its cost.
#[derive(Clone)]
struct Roads {
    roads: BTreeMap<[i64; 2], i64>,
    closed: i64,
    max_moves: Option<usize>,
    is_cheapest: bool,
    /// Whether the state also says if the number of moves is odd, so that a plan may come to a place twice.
    has_parity: bool,
}

impl Roads {
    fn add_road(&mut self, rng: &mut Rng) {
        self.roads.insert([rng.i64(1..=4), rng.i64(1..=5)], rng.i64(1..=2));
    }

    fn slip(&mut self, rng: &mut Rng) {
        match rng.u8(..9) {
            0 | 1 => self.add_road(rng),
            2 => drop(self.roads.pop_last()),
            3 => self.closed = rng.i64(0..=4),
            4 => self.max_moves = Some(rng.usize(2..=5)),
            5 => self.has_parity = true,
            6 => self.is_cheapest ^= true,
            _ => {}
        }
    }

    fn walk(&self, path: &mut Vec<i64>, cost: i64, meaning: &mut Meaning) {
        let (&at, before) = path.split_last().unwrap();
        let is_repeat = |(moves, &place): (usize, &i64)| {
            place == at && (!self.has_parity || moves % 2 == before.len() % 2)
        };
        if at == self.closed
            || before.iter().enumerate().any(is_repeat)
            || self.max_moves.is_some_and(|most| before.len() > most)
        {
            return;
        }
        if at == 5 {
            meaning.insert(json!(path).to_string(), cost);
            return;
        }
        for (&[_, to], price) in self.roads.range([at, 0]..[at, 9]) {
            path.push(to);
            self.walk(path, cost + price, meaning);
            path.pop();
        }
    }

    fn written(&self, rng: &mut Rng) -> Case {
        let mut roads: Vec<[i64; 3]> =
            self.roads.iter().map(|(&[from, to], &cost)| [from, to, cost]).collect();
        rng.shuffle(&mut roads);
        let shift = rng.i64(0..=1);
        let text = format!(
            "[state]\nat = {{ in = '{0}..9', start = '1 + {shift}' }}\nodd = {{ in = 'bool', start = false }}\n\
             [moves.go{shift}]\nfor = '(a, b, price) in {roads:?}'\nwhen = 'at == a + {shift}'\n\
             then = ['at = b + {shift}', 'odd = {1}']\ncost = 'price'\n[rules]\nopen = 'at != {2} + {shift}'\n\
             [show]\nv = 'trace(at - {shift})'\n[solve]\nuntil = 'at == 5 + {shift}'\n{3}{4}",
            shift,
            if self.has_parity { "not odd" } else { "false" },
            self.closed,
            self.max_moves.map_or(String::new(), |most| format!("max_moves = {most}\n")),
            if self.is_cheapest { "minimize = 'cost'" } else { "" },
        );
        let mut meaning = Meaning::new();
        self.walk(&mut vec![1], 0, &mut meaning);
        Case { text, meaning, has_objective: self.is_cheapest }
    }
}

#[test]
fn puzzles_of_moves_match_just_when_brute_force_says_so() {
    let mut results = Vec::new();
    for mut rng in rounds().map(Rng::with_seed) {
        let mut key = Roads {
            roads: BTreeMap::new(),
            closed: 0,
            max_moves: None,
            is_cheapest: rng.bool(),
            has_parity: false,
        };
        for _ in 0..12 {
            key.add_road(&mut rng);
        }
        key.slip(&mut rng);
        let mut student = || {
            let mut copy = key.clone();
            copy.slip(&mut rng);
            copy.written(&mut rng)
        };
        let students = [(); 12].map(|()| student());
        results.extend(compare(&key.written(&mut rng), &students));
    }
    assert_both_outcomes_are_common(&results);
}
