//! Results that must not depend on the luck of one try, or on how busy the machine is.

use crate::support::{Folder, gordian, result};

#[test]
fn a_try_without_walls_does_not_end_generate() {
    let run = gordian(&[
        "generate",
        "akari",
        "--seed",
        "1",
        "--set",
        "size=4",
        "--number",
        "50",
        "--symmetry",
        "half-turn",
    ]);
    assert_eq!((run.status, run.out.matches("kind = ").count()), (0, 50), "{}", run.err);
}

#[test]
fn a_try_that_a_check_refuses_does_not_end_generate() {
    let generated = |check: &str| {
        let kind = format!("kind = 'akari'\nchecks.corner = \"{check}\"");
        Folder::new().write("mine.toml", kind).run(&[
            "generate",
            "mine.toml",
            "--seed",
            "1",
            "--set",
            "size=3",
            "--number",
            "5",
        ])
    };
    assert_eq!(generated("grid[1, 1] != '.'").status, 0);
    let never = generated("len(grid) == 1");
    assert!(never.status == 2 && never.err.contains("corner"), "{}", never.err);
}

#[test]
fn forced_lists_every_value_of_a_long_chain() {
    let chain = "[find]\nx = { for = 'i in 1..200', in = '1..70' }\n[rules]\nfirst = 'x[1] == 5'\n\
                 apart = { for = 'i in 2..200', require = 'x[i] != x[i - 1]' }";
    let candidates = result(chain, &["--forced"])["candidates"].take();
    let count = |name: &str| candidates[name].as_array().unwrap().len();
    assert_eq!([count("x[2]"), count("x[3]"), count("x[200]")], [69, 70, 70]);
}
