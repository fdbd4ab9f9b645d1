//! Links that have been cut or changed at random.

use super::samples;
use gordian::{LinkFormat, Puzzle, Run};

fn links() -> Vec<String> {
    [samples("pencil.tsv"), samples("sudoku.tsv")].concat().into_iter().map(|[_, link, _]| link).collect()
}

#[test]
fn a_changed_link_is_refused_or_is_a_puzzle_that_survives_export() {
    let marks: Vec<char> = "0123456789abcdefghijkuvwxyzAZ.-+=@%*$/&?: é\u{1b}".chars().collect();
    let mut random = fastrand::Rng::with_seed(15);
    let mut read = 0;
    for link in links() {
        let format = if link.contains("puzz.link") { LinkFormat::Puzzlink } else { LinkFormat::SudokuPad };
        for _ in 0..12 {
            let mut changed: Vec<char> = link.chars().collect();
            let at = random.usize(link.find('?').unwrap_or(20)..changed.len());
            match random.u8(..4) {
                0 => _ = changed.remove(at),
                1 => changed.insert(at, marks[random.usize(..marks.len())]),
                _ => changed[at] = marks[random.usize(..marks.len())],
            }
            let (changed, run) = (String::from_iter(changed), Run::new());
            match Puzzle::from_link(&changed).load(&run).export(format, &run) {
                Ok(again) => {
                    assert_eq!(Puzzle::from_link(&again).load(&run).export(format, &run).unwrap(), again);
                    read += 1;
                }
                Err(error) => {
                    // What a link has carried once, it can carry again.
                    let code = error.diagnostics()[0].code();
                    assert!(!["internal", "cannot-export"].contains(&code), "{changed}\n{error}");
                    assert!(!error.to_string().contains('\u{1b}'), "{changed}");
                }
            }
        }
    }
    assert!(read > 20, "{read}");
}

#[test]
fn a_link_without_its_end_is_refused() {
    // Where a part is optional, the link before it is a whole one.
    let is_all_needed = |link: &String| {
        !["simpleloop", "tentaisho", "fillomino", "skyscrapers"].iter().any(|it| link.contains(it))
    };
    for link in links().into_iter().filter(is_all_needed) {
        let whole = link.trim_end_matches(['/', '=']);
        // The last character of lz-string may be padding.
        let last = whole.len() - if link.contains("puzz.link") { 1 } else { 2 };
        for end in [last, last - 1, last - 3] {
            assert!(gordian::import("link", &whole[..end], None).is_err(), "{}", &whole[..end]);
        }
    }
}
