//! Judges each file of `tests/acceptance` from outside, without trusting Gordian's own verdict.

use crate::support::{files_in, gordian};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

/// A comment such as "# error at `TEXT` saying `WORDS`".
struct Note<'t> {
    list: &'static str,
    fragment: String,
    words: &'t str,
}

fn note(line: &str) -> Option<Note<'_>> {
    let (level, rest) = line.strip_prefix("# ")?.split_once(" at `")?;
    let (fragment, words) = rest.strip_suffix('`')?.rsplit_once("` saying `")?;
    let list = ["errors", "warnings"].into_iter().find(|list| list.strip_suffix('s') == Some(level))?;
    Some(Note { list, fragment: fragment.replace("\\n", "\n"), words })
}

fn offset(text: &str, diagnostic: &Json) -> usize {
    let place = |key: &str| diagnostic[key].as_u64().unwrap_or(1) as usize - 1;
    let start: usize = text.split_inclusive('\n').take(place("line")).map(str::len).sum();
    start + text[start..].chars().take(place("column")).map(char::len_utf8).sum::<usize>()
}

fn missing_diagnostics(text: &str, result: &Json, status: i32) -> Vec<String> {
    let last_note = text.lines().rfind(|line| note(line).is_some()).unwrap();
    let body = text.rfind(last_note).unwrap() + last_note.len();
    let is_met = |note: &Note| {
        let start = body + text[body..].find(&note.fragment).unwrap();
        let fits = |found: &Json| {
            let said = ["message", "help"].map(|key| found[key].as_str().unwrap_or("")).join(" ");
            (start..start + note.fragment.len()).contains(&offset(text, found))
                && said.to_lowercase().contains(&note.words.to_lowercase())
        };
        (note.list == "warnings" || status == 2)
            && result[note.list].as_array().into_iter().flatten().any(fits)
    };
    let unmet = text.lines().filter_map(note).filter(|note| !is_met(note));
    unmet.map(|note| format!("no {} at `{}` saying `{}`", note.list, note.fragment, note.words)).collect()
}

fn wrong_values(text: &str, expect: &Json, result: &Json, status: i32) -> Vec<String> {
    let wanted_status = expect.get("status").cloned().unwrap_or(json!("solved"));
    let exit = i32::from(wanted_status != "solved" || expect["unique"] == false);
    let mut pairs =
        vec![("status", wanted_status, result["status"].clone()), ("exit", json!(exit), json!(status))];
    for (key, wanted) in expect.as_object().unwrap() {
        match wanted.as_object().filter(|_| key == "solution") {
            Some(shown) => pairs.extend(
                shown
                    .iter()
                    .map(|(name, wanted)| (&**name, wanted.clone(), result["solutions"][0][name].clone())),
            ),
            None => pairs.push((key, wanted.clone(), result[key].clone())),
        }
    }
    if let Some(names) = text.lines().next().and_then(|line| line.strip_prefix("# conflict")) {
        let wanted: BTreeSet<_> = names.split('`').skip(1).step_by(2).collect();
        let culprits = result["conflict"].as_array().into_iter().flatten();
        let named: BTreeSet<_> = culprits.filter_map(|culprit| culprit["rule"].as_str()).collect();
        pairs.push(("conflict", json!(wanted), json!(named)));
    }
    let wrong = pairs.into_iter().filter(|(_, wanted, got)| wanted != got);
    wrong.map(|(name, wanted, got)| format!("{name} is {got}, not {wanted}")).collect()
}

fn judge(folder: &str) {
    let (mut judged, mut faults) = (0, Vec::new());
    for path in files_in(&format!("tests/acceptance/{folder}"), "toml") {
        let text = std::fs::read_to_string(&path).unwrap();
        let has_notes = text.lines().any(|line| note(line).is_some());
        let expect = (!has_notes).then(|| json!(text.parse::<toml::Table>().unwrap().get("expect")));
        // A file that says nothing is a kind for the others.
        if expect == Some(Json::Null) {
            continue;
        }
        for threads in ["1", "2"] {
            let run = gordian(&["solve", path.to_str().unwrap(), "--json", "--threads", threads]);
            let found = match &expect {
                Some(expect) => wrong_values(&text, expect, &run.json(), run.status),
                None => missing_diagnostics(&text, &run.json(), run.status),
            };
            faults.extend(found.iter().map(|fault| format!("{} on {threads}: {fault}", path.display())));
            judged += 1;
        }
    }
    assert!(judged > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! folders {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            judge(stringify!($name));
        }
    )*};
}

folders!(classic corners language mistakes pencil random);
