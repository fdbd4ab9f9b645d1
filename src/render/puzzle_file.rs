//! A generated puzzle as a file.

use crate::analyze::generate::Generated;
use crate::diagnostic::{harmless, plural};
use crate::value::Value;

const LINE_WIDTH: usize = 100;

fn string(text: &str) -> String {
    super::json::line(&text.into())
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if is_bare { name.into() } else { string(name) }
}

/// A value in its written shape, on one line. TOML has nothing for `none`.
fn inline(value: &Value) -> Option<String> {
    match (value, value.as_array()) {
        (Value::None, _) => None,
        (Value::Text(text, _), _) => Some(string(&text.string)),
        (_, None) => Some(value.to_string()),
        (_, Some(list)) if list.is_list() => Some(format!(
            "[{}]",
            list.iter().map(|item| inline(&item)).collect::<Option<Vec<_>>>()?.join(", ")
        )),
        (_, Some(table)) => {
            let entry = |(name, item): (Value, Value)| {
                Some(format!("{} = {}", key(&name.to_string()), inline(&item)?))
            };
            Some(format!("{{ {} }}", table.entries().map(entry).collect::<Option<Vec<_>>>()?.join(", ")))
        }
    }
}

fn assignment(name: &str, value: &Value) -> Option<String> {
    let is_block = |text: &&str| text.ends_with('\n') && !text.contains("'''") && harmless(text) == *text;
    if let Some(text) = value.as_str().filter(is_block) {
        return Some(format!("{name} = '''\n{text}'''\n"));
    }
    let line = format!("{name} = {}\n", inline(value)?);
    let Some(list) = value.as_list().filter(|_| line.len() > LINE_WIDTH) else { return Some(line) };
    let mut lines: Vec<String> = Vec::new();
    for item in list.iter() {
        let text = inline(&item)?;
        // The rows of a grid each get a line.
        let is_short = item.as_list().is_none_or(|inner| inner.len <= 3);
        match lines.last_mut().filter(|line| is_short && line.len() + text.len() < LINE_WIDTH) {
            Some(line) => *line += &format!(" {text},"),
            None => lines.push(format!("  {text},")),
        }
    }
    Some(format!("{name} = [\n{}\n]\n", lines.join("\n")))
}

/// `origin` says how to make it again. The error is the name of a given that TOML cannot hold.
pub fn puzzle_file(puzzle: &Generated, kind: &str, origin: &str) -> Result<String, String> {
    let own = if puzzle.has_own_clues { " added to the setter's own" } else { "" };
    let spare = if puzzle.is_eased { "; with fewer it would be harder" } else { "" };
    let origin = harmless(origin).replace('\n', " ");
    let mut text = format!("# {origin}\n# {}{own}{spare}.\n", plural(puzzle.clues, "clue"));
    text += &format!("kind = {}\n", string(kind));
    if let Some(rating) = puzzle.rating {
        text += &format!("grade = {}\nscore = {:.1}\n", string(rating.grade.name()), rating.score);
    }
    text += "\n[given]\n";
    for (name, value) in &puzzle.givens {
        text += &assignment(&key(name), value).ok_or(name)?;
    }
    text += "\n[solve]\nwant = \"unique\"\n\n[expect]\nunique = true\n";
    let expected =
        |(name, value): &(String, Value)| assignment(&format!("solution.{}", key(name)), &value.as_written());
    Ok(text + &puzzle.solution.iter().filter_map(expected).collect::<String>())
}
