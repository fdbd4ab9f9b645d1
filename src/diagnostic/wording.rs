//! Small helpers for messages.

use std::borrow::Cow;

/// The name that `wrong` is most likely a slip for.
pub fn closest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = wrong.chars().count();
    if length > 200 {
        return None;
    }
    let lower = wrong.to_lowercase();
    let allowed = if length == 5 { 1 } else { (length + 1) / 3 };
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let starts_alike =
            length >= 3 && name.len() >= 3 && (name.starts_with(&lower) || lower.starts_with(&name));
        let is_far = name.chars().count().abs_diff(length) > allowed;
        let edits = if is_far { usize::MAX } else { strsim::osa_distance(&lower, &name) };
        if starts_alike { edits.min(allowed) } else { edits }
    };
    let near = names
        .into_iter()
        .take(100_000 / (length + 10))
        .filter(|&name| name != wrong)
        .map(|name| (distance(name), name));
    near.filter(|&(edits, _)| edits <= allowed).min_by_key(|&(edits, _)| edits).map(|(_, name)| name)
}

/// `a, b and c`, cut short when long.
pub fn listing<T: std::fmt::Display>(items: impl IntoIterator<Item = T>, word: &str) -> String {
    let mut items: Vec<String> = items.into_iter().take(17).map(|item| item.to_string()).collect();
    if items.len() > 16 {
        return items[..12].join(", ") + ", ...";
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {word} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub fn plural(count: impl std::fmt::Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl std::fmt::Display) -> String {
    let digits = number.to_string();
    let mut out = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) && out != "-" {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_string(),
    }
}

/// A message with its overlong words and its overlong end left out.
pub fn abridged(text: &str) -> String {
    let words: Vec<String> = text.split(' ').take(800).map(|word| shortened(word, 300)).collect();
    shortened(&words.join(" "), 790)
}

/// Whether a terminal would obey a character instead of showing it: controls, and changes of writing direction.
pub fn steers_display(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that cannot steer a terminal: control and direction characters become visible stand-ins.
pub fn harmless(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_display) {
        return Cow::Borrowed(text);
    }
    let picture = |c: char| char::from_u32(0x2400 + c as u32).filter(|_| c < ' ').unwrap_or('\u{fffd}');
    text.chars().map(|c| if steers_display(c) { picture(c) } else { c }).collect()
}
