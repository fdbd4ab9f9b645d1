//! Files of shared definitions.

use crate::support::Folder;

fn folder() -> Folder {
    let folder = Folder::new();
    folder
        .write("lib/base.toml", "[let]\nten = 10\n")
        .write("lib/digits.toml", "use = 'base.toml'\n[let]\n'last(n)' = 'n % _base'\n_base = 'ten'\n")
        .write(
            "rules/kind.toml",
            "use = '../lib/digits.toml'\n[find]\nx = '1..50'\n[rules]\nends = 'last(x) == 3'\n",
        )
        .write(
            "puzzle.toml",
            "kind = 'rules/kind.toml'\nuse = ['lib/digits.toml']\n[given]\nten = 2\n\
             [rules]\nmore = 'last(x // 10) >= ten'\n",
        );
    folder
}

#[test]
fn a_shared_file_means_the_same_everywhere() {
    assert_eq!(folder().run(&["puzzle.toml", "--count", "--json"]).json()["count"], 3);
}

#[test]
fn shared_files_are_bundled() {
    let bundle = folder().run(&["bundle", "puzzle.toml"]);
    let alone = Folder::new().write("all.toml", bundle.out).run(&["all.toml", "--count", "--json"]);
    assert_eq!(alone.json()["count"], 3, "{}", bundle.err);
}

#[test]
fn a_shared_file_passes_the_check_alone_and_in_its_folder() {
    for path in ["lib/digits.toml", "."] {
        let run = folder().run(&["check", path]);
        assert_eq!((run.status, &*run.err), (0, ""));
    }
}
