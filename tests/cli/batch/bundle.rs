//! `gordian bundle`.

use crate::support::{Folder, result};

/// A puzzle on two kinds that share a third. Each has a private `_n` and a data file called `data.txt`.
fn scattered() -> Folder {
    let folder = Folder::new();
    let kind = |name: &str, rest: &str| {
        format!("[given]\n{name} = {{ file = \"data.txt\" }}\n[let]\n_n = \"len({name})\"\n{rest}\n")
    };
    folder
        .write("base/base.toml", kind("top", "[find]\nx = \"1.._n\""))
        .write("base/data.txt", "twenty characters.\r\n\\")
        .write("rules/low.toml", "kind = \"../base/base.toml\"\n".to_owned() + &kind("low", "[rules]\nlow = \"x > _n\""))
        .write("rules/data.txt", "'''\u{7}")
        .write("rules/odd.toml", "kind = \"./../base/base.toml\"\n[rules]\nodd = '''\nx % 2 == 1'''")
        .write("mine/notes/data.txt", "\nGrüße, \"it's\"\t\\n''")
        .write(
            "mine/puzzle.toml",
            "# My puzzle\nkind = [\"../rules/low.toml\", \"../rules/odd.toml\"]\n[given]\nnote = { file = \"notes/data.txt\" }\n\
             [show]\nall = \"[x, top, low, note]\"\n[solve]\nwant = \"all\"\nsort = true\n[expect]\ncount = 8",
        );
    folder
}

#[test]
fn a_bundle_gives_the_same_result_anywhere() {
    let folder = scattered();
    let (original, bundle) =
        (folder.run(&["mine/puzzle.toml", "--json"]).json(), folder.run(&["bundle", "mine/puzzle.toml"]));
    assert_eq!((bundle.status, &*bundle.err), (0, ""));
    assert!(bundle.out.starts_with("# My puzzle\n"));
    let moved = result(&bundle.out, &[]);
    assert_eq!((&moved["solutions"], &moved["expected"]), (&original["solutions"], &true.into()));

    folder.write("mine/bundle.toml", &bundle.out).write("base/data.txt", "changed");
    assert_eq!(folder.run(&["mine/bundle.toml", "--json"]).json()["solutions"], original["solutions"]);
    assert_eq!(folder.run(&["bundle", "mine/bundle.toml"]).out, bundle.out);
}

#[test]
fn a_bundle_can_be_extended_or_be_a_kind_and_be_bundled_again() {
    let folder = scattered();
    let bundle = folder.run(&["bundle", "mine/puzzle.toml"]).out;
    folder
        .write("new/small.toml", "[rules]\nsmall = \"x < 10\"\n")
        .write("new/extended.toml", bundle.replacen("odd.toml\"]", "odd.toml\", \"small.toml\"]", 1))
        .write("new/deep/bundle.toml", &bundle)
        .write("new/user.toml", "kind = [\"deep/bundle.toml\", \"small.toml\"]\n");
    for file in ["new/extended.toml", "new/user.toml"] {
        assert_eq!(result(&folder.run(&["bundle", file]).out, &[])["count"], 3, "{file}");
    }
}

#[test]
fn a_puzzle_that_needs_no_other_file_is_its_own_bundle() {
    let text = "kind = \"queens\" # built in\n";
    assert_eq!(Folder::new().write("q.toml", text).run(&["bundle", "q.toml"]).out, text);
}

#[test]
fn a_missing_file_is_an_error_at_its_name() {
    let folder = scattered();
    std::fs::remove_file(folder.path("rules/data.txt")).unwrap();
    let run = folder.run(&["bundle", "mine/puzzle.toml"]);
    assert_eq!((run.status, &*run.out), (2, ""));
    assert!(run.err.contains("cannot read data.txt") && run.err.contains("rules/low.toml:3:"), "{}", run.err);
}
