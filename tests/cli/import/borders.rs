//! Tables of borders, whose columns and lists have to be guessed.

use super::imported_with;
use crate::support::Folder;

/// The borders in order, such as `Ash-Birch Ash-Cedar`.
fn borders(table: &str, options: &[&str]) -> String {
    let puzzle = imported_with("map.csv", table, options).remove(0);
    let border = |pair: &serde_json::Value| {
        let mut names = [0, 1].map(|at| pair[at].as_str().unwrap());
        names.sort();
        names.join("-")
    };
    let mut borders: Vec<String> =
        puzzle["given"]["borders"].as_array().unwrap().iter().map(border).collect();
    borders.sort();
    borders.join(" ")
}

const TRIANGLE: &str = "Ash-Birch Ash-Cedar Birch-Cedar";

#[test]
fn a_row_may_list_all_neighbours() {
    for table in [
        "country,neighbours\nAsh,\"Birch,Cedar\"\nBirch,\"Ash,Cedar\"\nCedar,\"Ash,Birch\"\n",
        "country,neighbour\nAsh,\"Birch, Cedar\"\nBirch,Cedar\n",
        "country,borders\nAsh,Birch;Cedar\nBirch,Ash;Cedar\nCedar,Ash;Birch\n",
        "country;borders\nAsh;Birch, Cedar\nBirch;Ash, Cedar\nCedar;Ash, Birch\nIsle;none\n",
        "country,borders\nAsh,Birch|Cedar\nBirch,Cedar\nCedar,-\n",
        "country,neighbours\nAsh,Birch Cedar\nBirch,Ash Cedar\nCedar,Ash Birch\n",
        "country,neighbours\nAsh,Birch and Cedar\nBirch,Cedar\nCedar,\n",
        "country,neighbours\nAsh,\"['Birch', 'Cedar']\"\nBirch,['Cedar']\nCedar,[]\n",
        "country,neighbours\nAsh,Birch,Cedar\nBirch,Cedar\n",
        "neighbours,country\n\"Birch,Cedar\",Ash\nCedar,Birch\n",
        "country,neighbour 1,neighbour 2\nAsh,Birch,Cedar\nBirch,Cedar,\n",
        "Ash,\"Birch,Cedar\"\nBirch,\"Ash,Cedar\"\nCedar,\"Ash,Birch\"\n",
    ] {
        assert_eq!(borders(table, &[]), TRIANGLE, "{table}");
    }
}

#[test]
fn a_name_with_a_comma_or_a_blank_is_no_list() {
    let table = "country,neighbours\nChina,\"Korea, North, Laos\"\n\"Korea, North\",China\nLaos,China\n";
    assert_eq!(borders(table, &[]), "China-Korea, North China-Laos");
    assert_eq!(borders("country,neighbour\nChina,\"Korea, North\"\n", &[]), "China-Korea, North");
    let table = "state,neighbour\nOhio,West Virginia\nVirginia,West Virginia\n";
    assert_eq!(borders(table, &[]), "Ohio-West Virginia Virginia-West Virginia");
}

#[test]
fn the_columns_are_found_among_others() {
    for (header, row) in [
        ("id,from,to", "7,A,B"),
        ("from,to,weight", "A,B,7"),
        (",source,target", "7,A,B"),
        ("country,border length,neighbour", "A,7,B"),
        ("id,country,neighbour", "7,A,B"),
        ("country name,capital name,neighbour", "A,Town,B"),
        ("year,state 1,state 2", "1990,A,B"),
    ] {
        let row = |one: &str, other: &str| row.replace('B', other).replacen('A', one, 1);
        let table =
            [header.into(), row("Ash", "Birch"), row("Ash", "Cedar"), row("Birch", "Cedar")].join("\n");
        assert_eq!(borders(&table, &["--from", "borders"]), TRIANGLE, "{table}");
    }
    assert_eq!(borders("from,to,adjacent\nAsh,Birch,1\nAsh,Cedar,0\n", &[]), "Ash-Birch");
}

#[test]
fn a_guess_that_the_rows_do_not_bear_out_is_refused() {
    for (table, words) in [
        ("country,neighbours\nAsh,2\nBirch,1\n", "nothing in the column `neighbours`"),
        ("country,neighbour\nFrance,ES\nSpain,FR\n", "nothing in the column `neighbour`"),
        ("country,neighbour,other\nAsh,Birch,Cedar\nBirch,Cedar,Ash\nCedar,Ash,Birch\n", "which two columns"),
        ("country,region,partner\nAsh,North,Birch\nBirch,South,Ash\n", "which two columns"),
        ("country,neighbours\nAsh,\"Birch, Cedar\"\n", "one country or several"),
        ("\"Birch,Cedar\",Ash\n\"Ash,Cedar\",Birch\n\"Ash,Birch\",Cedar\n", "a list stands where"),
        ("country,neighbour\nAsh,Birch/Cedar\nBirch,Cedar/Dale\n", "one country or several"),
        ("country,neighbours\nAsh,Birch Cedar\nBirch,Dale\n", "one country or several"),
        ("Ash-Birch\nBirch-Cedar\n", "two fields"),
        ("Ash: Birch, Cedar\nBirch: Cedar\n", "colon"),
    ] {
        let run = Folder::new().write("map.csv", table).run(&["import", "map.csv", "--from", "borders"]);
        assert!(run.status == 2 && run.err.contains(words), "{table}\n{}{}", run.out, run.err);
    }
}

#[test]
fn a_matrix_has_any_words_for_true_and_false() {
    for table in [
        "F,T,T\nT,F,F\nT,F,F\n",
        "0.0e+00 1.0e+00 1.0\n1.0 0.0 0.0\n1.0 0.0 0.0\n",
        "n y y\ny n n\ny n n\n",
        "F,T,T\nF,F,F\nF,F,F\n",
    ] {
        assert_eq!(borders(table, &[]), "1-2 1-3", "{table}");
    }
    for table in ["011\n100\n100\n", "FTT\nTFF\nTFF\n", "[[0, 1, 1],\n [1, 0, 0],\n [1, 0, 0]]\n"] {
        assert_eq!(borders(table, &["--from", "borders"]), "1-2 1-3", "{table}");
    }
    assert_eq!(borders(",F,N,T\nF,F,T,F\nN,T,F,T\nT,F,T,F\n", &[]), "F-N N-T");
    assert_eq!(borders("name,E,F,G\nE,0,1,0\nF,1,0,1\nG,0,1,0\n", &[]), "E-F F-G");
}
