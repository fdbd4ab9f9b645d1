//! Draws a message and its labelled lines with miette.

use super::{Location, harmless};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, Severity,
    SourceCode, SourceSpan, SpanContents,
};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::Arc;

/// A text that is drawn under a place in a file.
#[derive(Clone, Debug)]
pub struct PlacedLabel {
    pub location: Location,
    pub text: String,
}

pub struct Snippet {
    pub code: Option<String>,
    pub warning: bool,
    pub message: String,
    pub help: Option<String>,
    /// The first is the main one. They may lie in several files.
    pub labels: Vec<PlacedLabel>,
}

/// Lines longer than this are cut to a window; miette panics on very long ones.
const WINDOW: usize = 160;

pub fn render(snippet: &Snippet, color: bool) -> String {
    let mut by_file: Vec<Vec<&PlacedLabel>> = Vec::new();
    for label in &snippet.labels {
        match by_file.iter_mut().find(|group| Arc::ptr_eq(&group[0].location.file, &label.location.file)) {
            Some(group) => group.push(label),
            None => by_file.push(vec![label]),
        }
    }
    by_file.resize(by_file.len().max(1), Vec::new());
    let theme = if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_width(100)
        .with_links(false)
        .with_break_words(false)
        .without_primary_span_start();
    let mut out = String::new();
    for (index, labels) in by_file.iter().enumerate() {
        let (source, labels) = excerpt(labels).unzip();
        let report = MietteReport {
            code: snippet.code.clone().filter(|_| index == 0),
            warning: snippet.warning,
            message: harmless(&snippet.message).into_owned(),
            help: snippet
                .help
                .as_deref()
                .filter(|_| index + 1 == by_file.len())
                .map(|help| harmless(help).into()),
            source,
            labels: labels.unwrap_or_default(),
        };
        let mut part = String::new();
        let _ = handler.render_report(&mut part, &report);
        // A further file continues the same report, so its copy of the message is left out.
        let start = part.find("╭─[").filter(|_| index > 0).and_then(|at| part[..at].rfind('\n'));
        out += part[start.unwrap_or(0)..].trim_start_matches('\n');
    }
    out.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// A copy of the file that keeps only the labelled lines and their neighbours, at their line numbers.
fn excerpt(labels: &[&PlacedLabel]) -> Option<(Excerpt, Vec<LabeledSpan>)> {
    let first = &labels.first()?.location;
    let file = &first.file;
    // For each line to show, the byte around which a long one is cut: its first label, if it has one.
    let mut focus: BTreeMap<usize, Option<usize>> = BTreeMap::new();
    for PlacedLabel { location: at, .. } in labels {
        let line = at.line() - 1;
        for near in line.saturating_sub(1)..=line + 1 {
            focus.entry(near).or_default();
        }
        focus.entry(line).or_default().get_or_insert(at.range.start);
    }
    let mut text = String::new();
    let mut spans = Vec::new();
    let mut headings = vec![None; labels.len()];
    let first_line = *focus.keys().next()?;
    let mut lines_written = first_line;
    for (&line, &centre) in &focus {
        let Some(whole) = file.line(line) else { break };
        text.extend(std::iter::repeat_n('\n', line - lines_written));
        let shown = window(&file.text, whole.clone(), centre);
        text += if shown.start > whole.start { "..." } else { "" };
        let clean = |range: Range<usize>| harmless(&file.text[range]);
        for (index, PlacedLabel { location: at, text: label }) in labels.iter().enumerate() {
            if !(shown.start..=shown.end).contains(&at.range.start) {
                continue;
            }

            let start = text.len() + clean(shown.start..at.range.start).len();
            let len = clean(at.range.start..at.range.end.min(shown.end)).len();
            let labelled =
                if index == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            spans.push(labelled(Some(harmless(label).into()), (start, len)));
            let text = format!("{}:{}:{}", harmless(&file.name), at.line(), at.column());
            headings[index] = Some(Heading { offset: start, text });
        }
        text += &clean(shown.clone());
        text += if shown.end < whole.end { "...\n" } else { "\n" };
        lines_written = line + 1;
    }
    if text.ends_with("\n\n") && spans.iter().all(|span| span.offset() + 1 < text.len()) {
        text.pop();
    }
    Some((Excerpt { headings: headings.into_iter().flatten().collect(), text, first_line }, spans))
}

/// The file, line and column of a label, which head the snippet that starts with it.
#[derive(Clone, Debug)]
struct Heading {
    /// Where the label starts in the excerpt.
    offset: usize,
    text: String,
}

#[derive(Debug)]
struct Excerpt {
    /// The main label's comes first.
    headings: Vec<Heading>,
    text: String,
    first_line: usize,
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let part = self.text.read_span(span, before, after)?;
        let heading = self.headings.iter().find(|heading| heading.offset == span.offset());
        let name = heading.or(self.headings.first()).map_or(String::new(), |heading| heading.text.clone());
        let line = self.first_line + part.line();
        let data = part.data();
        let span = *part.span();
        Ok(Box::new(MietteSpanContents::new_named(name, data, span, line, part.column(), part.line_count())))
    }
}

fn window(text: &str, line: Range<usize>, centre: Option<usize>) -> Range<usize> {
    let centre = centre.unwrap_or(line.start);
    let before = text[line.start..centre].char_indices().rev();
    let start = match before.clone().nth(WINDOW - 40) {
        Some(_) => before.take(WINDOW / 4).last().map_or(centre, |(at, _)| line.start + at),
        None => line.start,
    };
    start..text[start..line.end].char_indices().nth(WINDOW).map_or(line.end, |(at, _)| start + at)
}

#[derive(Debug)]
struct MietteReport {
    code: Option<String>,
    warning: bool,
    message: String,
    help: Option<String>,
    source: Option<Excerpt>,
    labels: Vec<LabeledSpan>,
}

impl Display for MietteReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for MietteReport {}

impl miette::Diagnostic for MietteReport {
    fn code<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        self.code.as_ref().map(|code| Box::new(code) as _)
    }

    fn severity(&self) -> Option<Severity> {
        Some(if self.warning { Severity::Warning } else { Severity::Error })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.source.as_ref().map(|source| source as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
