//! Tells which level each note of a collection is about.
//!
//! The SOK format puts a title line above its level, and properties such as `Author: Ada` and solutions below it.
//! Older collections do either the other way round, so the layout of the whole file decides.

use super::super::puzzle::Credits;

/// Keys of properties that are no credits. A line with one of them is never a title.
const OTHER_KEYS: [&str; 9] =
    ["comment", "date", "difficulty", "e-mail", "email", "homepage", "http", "solution", "time"];

fn without_mark(note: &str) -> &str {
    note.trim_start_matches([';', '#', ' ', '\t']).trim_end()
}

/// Empty lines and ornaments.
fn is_blank(note: &str) -> bool {
    !note.contains(|c: char| c.is_alphanumeric()) && without_mark(note).chars().all(|c| "-=_*~#".contains(c))
}

fn is_credit(note: &str) -> bool {
    Credits::default().take(note)
}

/// A line of a solution or a saved game, such as `3r2(dL)U`.
fn is_moves(note: &str) -> bool {
    let is_move = |c: char| "udlrUDLR".contains(c);
    note.contains(is_move)
        && note.chars().all(|c| is_move(c) || c.is_ascii_digit() || "()[]{}* ".contains(c))
        && !note.ends_with(|c: char| c.is_ascii_digit())
}

/// Notes with no empty line between them.
struct Paragraph<'a> {
    lines: &'a [&'a str],
    touches_level_above: bool,
    touches_level_below: bool,
}

impl Paragraph<'_> {
    fn leans_up(&self) -> bool {
        self.touches_level_above && !self.touches_level_below
    }

    fn leans_down(&self) -> bool {
        self.touches_level_below && !self.touches_level_above
    }

    fn credits(&self) -> Credits {
        Credits::among(self.lines.iter().copied())
    }

    /// Whether a line is plain text, such as `Level 1: Dawn`, and not a property such as `Boxes: 3`.
    fn is_plain(&self, note: &str) -> bool {
        let Some((key, _)) = without_mark(note).split_once(':') else { return true };
        let key = key.to_lowercase();
        let stands_as_title = self.lines.len() == 1 && !self.touches_level_above;
        !is_credit(note)
            && !OTHER_KEYS.iter().any(|other| key.starts_with(other))
            && (stands_as_title || key.contains(|c: char| c.is_ascii_digit()))
    }

    /// A level's name: a line or two of plain text, such as `; 44` and `'Easy'`.
    fn label(&self) -> Option<String> {
        let plain = self.lines.iter().filter(|note| self.is_plain(note));
        let parts: Vec<_> = plain.map(|note| without_mark(note).trim_matches(['\'', '"'])).take(3).collect();
        matches!(parts.len(), 1 | 2).then(|| parts.join(": "))
    }
}

/// The notes between two levels, or before the first, or after the last. Solutions are left out.
struct Gap<'a> {
    paragraphs: Vec<Paragraph<'a>>,
}

impl<'a> Gap<'a> {
    fn new(lines: &'a [&'a str], has_level_above: bool, has_level_below: bool) -> Self {
        // A line that stands alone on top of a level is its title, even if it is `Dull`.
        let is_title =
            |at: usize| has_level_below && at + 1 == lines.len() && at > 0 && is_blank(lines[at - 1]);
        let mut moves =
            (0..lines.len()).filter(|&at| has_level_above && is_moves(lines[at]) && !is_title(at));
        let solutions = moves.next().map_or(0..0, |first| {
            let heading = lines[..first].iter().rposition(|note| !is_blank(note));
            heading.filter(|&at| !is_credit(lines[at])).unwrap_or(first)
                ..moves.next_back().unwrap_or(first) + 1
        });
        let is_note = |at: usize| !is_blank(lines[at]) && !solutions.contains(&at);
        let mut paragraphs = Vec::new();
        let mut start = 0;
        while start < lines.len() {
            let end = (start..lines.len()).find(|&at| !is_note(at)).unwrap_or(lines.len());
            let touches_level_below = has_level_below && end == lines.len();
            let is_about_solution = start > 0 && start == solutions.end && !touches_level_below;
            if start < end && !is_about_solution {
                let touches_level_above = has_level_above && start == 0;
                paragraphs.push(Paragraph {
                    lines: &lines[start..end],
                    touches_level_above,
                    touches_level_below,
                });
            }
            start = end + 1;
        }
        Gap { paragraphs }
    }

    /// The name that it gives to the level below.
    fn label_of_next(&self) -> Option<String> {
        self.paragraphs.last().filter(|last| !last.leans_up() || last.lines.len() == 1)?.label()
    }

    /// The name that it gives to the level above.
    fn label_of_previous(&self) -> Option<String> {
        self.paragraphs.first().filter(|first| !first.leans_down())?.label()
    }

    fn credits(&self) -> Credits {
        Credits::among(self.paragraphs.iter().flat_map(|paragraph| paragraph.lines).copied())
    }
}

/// Whether a file writes notes of each sort below their level, where that cannot be seen from the note itself.
struct Habits {
    labels_follow: bool,
    credits_follow: bool,
}

impl Habits {
    fn of(header: &Gap, between: &[Gap], footer: &Gap) -> Self {
        let labels =
            || between.iter().filter_map(|gap| gap.paragraphs.last()).filter(|last| last.label().is_some());
        let leaning_up = labels().filter(|paragraph| paragraph.leans_up()).count();
        let leaning_down = labels().filter(|paragraph| paragraph.leans_down()).count();
        let last_has_label = footer
            .paragraphs
            .first()
            .is_some_and(|first| first.touches_level_above && first.label().is_some());
        let first_has_label = header.label_of_next().is_some();
        let labels_follow =
            last_has_label && (leaning_up > leaning_down || leaning_up == leaning_down && !first_has_label);
        // A closing `Copyright:` says nothing about where the titles stand.
        let last = footer.credits();
        let is_like_last = |gap: &Gap| {
            let credits = gap.credits();
            credits
                .entries()
                .iter()
                .zip(last.entries())
                .any(|((_, own), (_, last))| !own.is_empty() && !last.is_empty())
        };
        let credits_follow =
            if between.is_empty() { !last.title.is_empty() } else { between.iter().any(is_like_last) };
        Habits { labels_follow, credits_follow }
    }

    /// Whether the credits in a paragraph of a gap are those of the level below.
    fn is_about_next(&self, gap: &Gap, index: usize, next_has_label: bool) -> bool {
        let paragraph = &gap.paragraphs[index];
        if paragraph.leans_up() || paragraph.leans_down() {
            paragraph.leans_down()
        } else if next_has_label && !paragraph.touches_level_above {
            index + 1 == gap.paragraphs.len()
        } else {
            !self.credits_follow
        }
    }
}

/// What the notes above the first level say about all levels.
fn shared_credits(header: &Gap, first_is_like_others: bool) -> Credits {
    let paragraphs = &header.paragraphs;
    let general = &paragraphs[..paragraphs.len().saturating_sub(usize::from(first_is_like_others))];
    let mut credits = Credits::among(general.iter().flat_map(|paragraph| paragraph.lines).copied());
    let title = std::mem::take(&mut credits.title);
    if credits.source.is_empty() && paragraphs.len() > 1 {
        let opening = Some(paragraphs[0].lines[0]).filter(|note| !is_credit(note));
        credits.set("source", opening.map_or(&*title, without_mark));
    }
    credits
}

/// The credits of each level. `gaps` are the lines around the levels, so there is one more of them than of levels.
pub fn credits_of_levels(gaps: &[&[&str]]) -> Vec<Credits> {
    let level_count = gaps.len() - 1;
    let gaps: Vec<Gap> =
        gaps.iter().enumerate().map(|(at, lines)| Gap::new(lines, at > 0, at < level_count)).collect();
    let [header, between @ .., footer] = &gaps[..] else { return Vec::new() };
    let habits = Habits::of(header, between, footer);
    let mut levels = vec![Credits::default(); level_count];
    let mut titles_precede = false;
    for (at, gap) in gaps.iter().enumerate() {
        let next_has_label = !habits.labels_follow && gap.label_of_next().is_some();
        for (index, paragraph) in gap.paragraphs.iter().enumerate() {
            let credits = paragraph.credits();
            if at < level_count && habits.is_about_next(gap, index, next_has_label) {
                titles_precede |= at > 0 && !credits.title.is_empty();
                levels[at].take_all(credits);
            } else if at > 0 {
                levels[at - 1].take_all(credits);
            }
        }
    }
    let opens_with_title = header.paragraphs.last().is_some_and(|last| !last.credits().title.is_empty());
    let shared = shared_credits(header, titles_precede && opens_with_title);
    for (at, credits) in levels.iter_mut().enumerate() {
        let label =
            if habits.labels_follow { gaps[at + 1].label_of_previous() } else { gaps[at].label_of_next() };
        let own = std::mem::replace(credits, Credits { title: label.unwrap_or_default(), ..shared.clone() });
        credits.take_all(own);
    }
    levels
}
