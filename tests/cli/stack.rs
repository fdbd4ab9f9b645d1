//! The library on a stack of 1 MB, which is what WebAssembly has. An overflow would end this whole program.

use crate::support::files_in;
use gordian::{Printable, Puzzle, Query, Run};
use std::time::Duration;

fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}

/// The JSON of the first solution, or else the code of the first error.
fn outcome(text: &str) -> Result<String, &'static str> {
    on_small_stack(|| {
        let run = Run::new();
        let report = Puzzle::from_text(text).load(&run).solve(&Query::new(), &run);
        match report.verdict().diagnostics().iter().find(|diagnostic| !diagnostic.is_warning()) {
            Some(error) => Err(error.code()),
            None => Ok(report.solutions()[0].json().to_string()),
        }
    })
}

fn showing(definitions: &str, expression: &str) -> String {
    format!("[let]\n{definitions}\n[find]\nx = '1..2'\n[show]\nv = \"{expression}\"\n")
}

fn nested(before: &str, inner: &str, after: &str, levels: usize) -> String {
    format!("{}{inner}{}", before.repeat(levels), after.repeat(levels))
}

/// Definitions `d0` to `dN`, each made from the one before it, and an expression that works them out in order.
fn chain(levels: usize, wrap: impl Fn(&str) -> String) -> (String, String) {
    let mut definitions = "d0 = 1\n".to_string();
    let mut in_order = "true".to_string();
    for level in 1..=levels {
        definitions += &format!("d{level} = \"{}\"\n", wrap(&format!("d{}", level - 1)));
        in_order += &format!(" and len([d{level}]) == 1");
    }
    (definitions, in_order)
}

#[test]
fn every_starter_and_example_runs() {
    for folder in ["starters", "classic", "pencil", "logic", "language"] {
        for path in files_in(&format!("puzzles/{folder}"), "toml") {
            on_small_stack(|| {
                // The limit only shortens the long searches, which go no deeper than short ones.
                let (run, brief) = (Run::new(), Run::new().time_limit(Duration::from_millis(100)));
                let puzzle = Puzzle::from_path(&path).load(&run);
                assert_eq!(puzzle.check(&run).diagnostics().len(), 0, "{path:?}");
                assert_eq!(
                    puzzle.solve(&Query::new().drawn(), &brief).verdict().diagnostics().len(),
                    0,
                    "{path:?}"
                );
            });
        }
    }
}

#[test]
fn a_deep_expression_works_or_is_refused() {
    let forms =
        [("(", ")"), ("[", "][1]"), ("abs(", ")"), ("- -", ""), ("1 * ", ""), ("sum(", " for k in [1])")];
    for (before, after) in forms {
        assert_eq!(
            outcome(&showing("", &nested(before, "1", after, 15))),
            Ok(r#"{"v":1}"#.into()),
            "{before}"
        );
        assert_eq!(outcome(&showing("", &nested(before, "1", after, 900))), Err("too-deep"), "{before}");
    }
    assert_eq!(
        outcome(&showing(&format!("deep = {}", nested("[", "1", "]", 5_000)), "1")),
        Err("toml-syntax")
    );
}

#[test]
fn a_deep_recursion_works_or_is_refused() {
    let counting = "'f(n)' = '0 if n == 0 else 1 + f(n - 1)'";
    assert_eq!(outcome(&showing(counting, "f(30)")), Ok(r#"{"v":30}"#.into()));
    assert_eq!(outcome(&showing(counting, "f(4000)")), Err("too-deep"));
    let (definitions, _) = chain(4_000, |inner| inner.into());
    assert_eq!(outcome(&showing(&definitions, "d4000")), Err("too-deep"));
}

#[test]
fn a_deep_value_works_or_is_refused() {
    let wraps: [fn(&str) -> String; 4] = [
        |inner| format!("[{inner}]"),
        |inner| format!("{{'a': {inner}}}"),
        |inner| format!("{{(2, 2): {inner}}}"),
        |inner| format!("[{inner}] if x == 1 else 'a'"),
    ];
    for wrap in wraps {
        for (levels, is_refused) in [(60, false), (3_000, true)] {
            let (definitions, in_order) = chain(levels, wrap);
            let puzzle = format!(
                "[let]\n{definitions}\n[find]\nx = '1..2'\n[rules]\nr = '{in_order} and x == 1'\n[show]\nv = 'd{levels} if {in_order} else 0'"
            );
            assert_eq!(outcome(&puzzle).err(), is_refused.then_some("too-deep"), "{}", wrap("_"));
        }
    }
}

/// At every depth of calls, an expression compares, hashes and prints values, each as deep as is allowed.
#[test]
fn the_deepest_of_everything_fits_at_once() {
    let deepest = |puzzle: &dyn Fn(usize) -> String| {
        Vec::from_iter(1..300).partition_point(|&levels| outcome(&puzzle(levels)).is_ok())
    };
    for wrap in ["[_]", "{'a': _}", "{(2, 2): _}", "grid([[_]])"] {
        let twins = |levels: usize| {
            let (definitions, in_order) = chain(levels, |inner| wrap.replace('_', inner));
            let twin = definitions.replace("\nd", "\ne").replace("d0 = 1\n", "e0 = 1\n");
            let twin = twin.replace("[d", "[e").replace(": d", ": e");
            (format!("{definitions}{twin}"), format!("{in_order} and {}", in_order.replace("[d", "[e")))
        };
        let levels = deepest(&|levels| {
            let (definitions, in_order) = twins(levels);
            showing(&definitions, &format!("d{levels} if {in_order} else 0"))
        }) - 2;
        assert!(levels > 50, "{wrap}");
        let (definitions, in_order) = twins(levels);
        let (d, e) = (format!("d{levels}"), format!("e{levels}"));
        let work =
            format!("len(str({d})) * len({{{d}: 1, 0: {e} == {d}}}) * len(unique([1, 2, 3, 4, {d}, {e}]))");
        for (before, after) in [("sum(", " for k in [1])"), ("max(0, ", ")"), ("count([all([", " > 0])])")] {
            let with_body = |body: String| {
                showing(&format!("{definitions}'f(n)' = \"{body}\""), &format!("{in_order} and f(0) > 0"))
            };
            let nesting = deepest(&|nesting| with_body(nested(before, &work, after, nesting)));
            assert!(nesting > 5, "{wrap} in {before}");
            let endless = with_body(nested(before, &work, after, nesting) + " + f(n + 1)");
            assert_eq!(outcome(&endless), Err("too-deep"), "{wrap} in {before}");
        }
    }
}

/// Each definition is shallow, but the gates that they build on one another make a deep circuit.
#[test]
fn a_deep_circuit_is_compiled() {
    let wraps: [fn(&str) -> String; 3] = [
        |inner| format!("max({inner} - y, x) % 101"),
        |inner| format!("({inner} == 1) != (x > y)"),
        |inner| format!("{inner} if x + y > {inner} else y"),
    ];
    for wrap in wraps {
        let (definitions, in_order) = chain(3_000, wrap);
        let goal = format!("{in_order} and x == 100 and y == 99 and d3000 + x != 57");
        let find = format!("[let]\n{definitions}[find]\nx = '0..100'\ny = '0..100'\n[rules]\nr = '{goal}'");
        assert_eq!(outcome(&find), Ok(r#"{"x":100,"y":99}"#.into()), "{}", wrap("_"));
        let plan = format!(
            "[let]\n{definitions}[state]\nx = {{ in = '0..100', start = 99 }}\ny = {{ in = '0..100', start = 99 }}\n\
             [moves.up]\nthen = 'x = x + 1'\n[solve]\nuntil = '{goal}'"
        );
        assert_eq!(outcome(&plan), Ok(r#"{"plan":["up()"]}"#.into()), "{}", wrap("_"));
    }
}

#[test]
fn a_long_chain_of_joins_is_no_deep_value() {
    assert_eq!(
        outcome(&showing("", &format!("sum([0]{})", " ++ [1]".repeat(2_000)))),
        Ok(r#"{"v":2000}"#.into())
    );
}
