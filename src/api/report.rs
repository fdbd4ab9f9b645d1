//! The result of a search.

use super::verdict::{lines, sealed};
use super::{Error, JsonKeys, Printable, Status, Style, Verdict};
use crate::diagnostic::Diagnostic;
use crate::picture::CaptionedPicture;
use crate::render::{json, svg, verdict};
use crate::solve::{SearchResult, Shown, plain_text};
use crate::value::Value;

/// The shown values of one solution.
#[derive(Clone, Debug)]
pub struct Solution {
    texts: Vec<(String, String)>,
    json: String,
}

impl Solution {
    pub(super) fn new(entries: &[(String, Value)]) -> Self {
        let texts = entries.iter().map(|(name, value)| (name.clone(), plain_text(name, value))).collect();
        let shown = Shown { entries: entries.to_vec(), ..Shown::default() };
        Solution { texts, json: json::line(&json::solution(&shown)) }
    }

    /// The names of the shown values, in their order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(|(name, _)| name.as_str())
    }

    /// One shown value, as `--show` prints it.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts.iter().find(|(known, _)| known == name).map(|(_, text)| text.as_str())
    }

    /// All shown values, as a JSON object.
    pub fn json(&self) -> &str {
        &self.json
    }
}

/// What a search found out.
#[derive(Debug)]
pub struct Report {
    pub(super) name: String,
    pub(super) result: Box<SearchResult>,
    pub(super) count: Option<String>,
    pub(super) solutions: Vec<Solution>,
    /// Of the first solution: one picture, or for a plan one for each state with the move that led to it.
    pub(super) pictures: Vec<CaptionedPicture>,
}

impl Report {
    pub(super) fn new(name: &str, result: SearchResult) -> Self {
        let is_sound = result.verdict.status != Status::Error;
        let count = result.found.count.as_ref().filter(|_| is_sound).map(ToString::to_string);
        Report {
            name: name.into(),
            result: Box::new(result),
            count,
            solutions: Vec::new(),
            pictures: Vec::new(),
        }
    }

    /// The report of a puzzle that came to its end before any search.
    pub(crate) fn unsearched(name: &str, verdict: Verdict) -> Self {
        Report::new(name, verdict.into())
    }

    /// Empty if the solutions were streamed or printed, and under [`Want::Count`](super::Want::Count).
    pub fn solutions(&self) -> &[Solution] {
        &self.solutions
    }

    /// Whether the question is fully answered.
    pub fn is_complete(&self) -> bool {
        self.verdict().is_complete()
    }

    /// Whether it is proved that there is no solution.
    pub fn is_unsolvable(&self) -> bool {
        self.verdict().status() == Status::Unsolvable
    }

    /// The digits of the number of solutions, which can be of any size. A lower bound unless complete.
    pub fn count(&self) -> Option<&str> {
        self.count.as_deref()
    }

    /// After [`Query::census`](super::Query::census): the number of states at each distance from the start.
    pub fn census(&self) -> Option<&[u64]> {
        self.result.found.census.as_ref().map(|census| &census.distances[..])
    }

    /// The answer to [`Want::Unique`](super::Want::Unique).
    pub fn is_unique(&self) -> Option<bool> {
        self.result.found.unique
    }

    /// The best value found, as text. It is proved best if the report is complete and the plan was not given by `follow`.
    pub fn objective(&self) -> Option<&str> {
        self.verdict().objective()
    }

    /// When there is no solution, the names of rules that cannot all hold.
    pub fn conflict(&self) -> impl Iterator<Item = &str> {
        self.verdict().conflict().iter().map(|culprit| culprit.name())
    }

    /// What is legal in the file, but surely not meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.verdict().warnings()
    }

    /// Sentences on how the result differs from the file's `[expect]`.
    pub fn surprises(&self) -> &[String] {
        &self.result.found.surprises
    }

    /// Whether the file has an `[expect]`, and the run has met it.
    pub(crate) fn is_as_expected(&self) -> bool {
        self.result.found.expected == Some(true)
    }

    /// An SVG document of the first solution, or else of the bare puzzle. There is one only if the query was
    /// [`drawn`](super::Query::drawn), and the puzzle has a board or a `[draw]` table.
    pub fn svg(&self) -> Option<String> {
        self.svg_page(false)
    }

    /// Like [`svg`](Self::svg), with the puzzle's title above the picture and its rules below.
    pub fn titled_svg(&self) -> Option<String> {
        self.svg_page(true)
    }

    fn svg_page(&self, is_titled: bool) -> Option<String> {
        let pictures = match &self.pictures[..] {
            [] => vec![CaptionedPicture { caption: String::new(), picture: self.result.blank.clone()? }],
            states => svg::abridged(states, usize::MAX),
        };
        Some(svg::page(&pictures, is_titled))
    }

    /// Nodes, failures, propagations and times, as lines.
    pub(crate) fn statistics(&self) -> String {
        verdict::stats(self.verdict())
    }

    /// Whether just one shown value was printed of each solution, and no verdict.
    pub(crate) fn shows_one_value(&self) -> bool {
        self.verdict().request.show.is_some()
    }

    /// Every key of the JSON result but `file` and `solutions`.
    pub(super) fn keys(&self) -> JsonKeys {
        json::verdict(&self.result.verdict, &self.result.found)
    }

    /// The JSON result with more keys at its end, or in place of those of the same name.
    pub(crate) fn json_with(&self, more: JsonKeys) -> String {
        let mut keys = self.keys();
        keys.extend(more);
        json::result(&self.name, self.solutions.iter().map(Solution::json), keys)
    }

    pub(super) fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.result.verdict.diagnostics
    }

    pub(super) fn unless_faulty(self) -> Result<Report, Error> {
        if self.verdict().status == Status::Error {
            Err(Error::new(self.into_diagnostics()))
        } else {
            Ok(self)
        }
    }
}

impl sealed::Sealed for Report {}

impl Printable for Report {
    fn verdict(&self) -> &Verdict {
        &self.result.verdict
    }

    /// The verdict in words. [`LoadedPuzzle::print`](super::LoadedPuzzle::print) writes the solutions too.
    fn text(&self, _: Style) -> String {
        lines(&verdict::sentence(&self.result.verdict, &self.result.found))
    }

    fn remarks(&self, style: Style) -> String {
        verdict::diagnostics(&self.result.verdict, self.surprises(), style.color)
    }

    fn json(&self) -> String {
        self.json_with(JsonKeys::new())
    }
}
