//! Faults and their places, and how they are shown.

mod code;
mod editing;
mod render;
mod source;
mod wording;

pub use code::Code;
pub use render::{PlacedLabel, Snippet, render};
pub use source::{Location, SourceFile, Sources, Span};
pub use wording::{closest, grouped, harmless, listing, plural, shortened, steers_display};

/// Something wrong with a file, at a place that is not yet tied to a line and column.
#[derive(Clone, Debug)]
pub struct Fault {
    pub code: Code,
    pub warning: bool,
    pub message: String,
    pub span: Span,
    pub label: String,
    pub help: Option<String>,
    /// Further places that bear on the fault.
    pub others: Vec<SpanLabel>,
    /// The loop values and calls that led here, innermost first.
    pub trail: Vec<String>,
    /// Where the value at fault was written. It takes the blame when `span` is in a built-in kind.
    pub culprit: Span,
    /// The outermost use, in a user's file, of the definition that the fault lies in.
    pub caller: Span,
    /// The description of a value of the wrong type, by which its operand is found.
    pub found: String,
    pub certainty: Certainty,
    /// Other faults that were met together with this one.
    pub further: Vec<Fault>,
}

#[derive(Clone, Debug)]
pub struct SpanLabel {
    pub span: Span,
    pub text: String,
}

/// Whether a fault that was met while the unknowns had no values yet would also be met once they have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Always,
    /// It lies behind a condition on unknowns.
    Guarded,
    /// It comes from one of the values that an unknown may take, or from a list whose length is open.
    OneCase,
}

pub type Faulty<T> = Result<T, Box<Fault>>;

impl Fault {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Fault {
            code,
            warning: false,
            message: message.into(),
            span,
            label: String::new(),
            help: None,
            others: Vec::new(),
            trail: Vec::new(),
            culprit: Span::NONE,
            caller: Span::NONE,
            found: String::new(),
            certainty: Certainty::Always,
            further: Vec::new(),
        })
    }

    /// A fault from a helper that does not know its place; the caller adds it with `at`.
    pub fn unplaced(code: Code, message: impl Into<String>) -> Box<Self> {
        Fault::new(code, Span::NONE, message)
    }

    /// A mistake of Gordian's own, which one of its checks has caught.
    pub fn internal(what: &str) -> Box<Self> {
        Fault::unplaced(Code::Internal, format!("Gordian has gone wrong: {what}"))
            .help("this is a bug in Gordian, not in your file; please report it together with the file")
    }

    /// Gives the fault a place, unless it has one already.
    pub fn at(mut self: Box<Self>, span: Span) -> Box<Self> {
        self.span = self.span.or(span);
        self
    }

    pub fn label(mut self: Box<Self>, label: impl Into<String>) -> Box<Self> {
        self.label = label.into();
        self
    }

    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    pub fn also(mut self: Box<Self>, span: Span, label: impl Into<String>) -> Box<Self> {
        self.others.push(SpanLabel { span, text: label.into() });
        self
    }

    pub fn blame(mut self: Box<Self>, culprit: Span) -> Box<Self> {
        self.culprit = self.culprit.or(culprit);
        self
    }

    /// Notes that the fault may not be met once the values are known.
    pub fn unsure_if(mut self: Box<Self>, is_unsure: bool) -> Box<Self> {
        if is_unsure {
            self.certainty = Certainty::OneCase;
        }
        self
    }

    pub fn warning(mut self: Box<Self>) -> Box<Self> {
        self.warning = true;
        self
    }

    /// Moves a fault inside a built-in kind to the user's file: to the value at fault, to the call that
    /// led there, or else to `fallback`. Elsewhere those places become further labels.
    fn for_user(mut self, sources: &Sources, fallback: Span) -> Fault {
        let is_about_arguments =
            self.span.is_none() && matches!(self.code, Code::BadOption | Code::UnknownName);
        // An option is not written anywhere in the file.
        if self.code == Code::BadOption && sources.text(self.span).is_empty() {
            return Fault { span: Span::NONE, ..self };
        }
        let places = [self.span, self.culprit, self.caller, fallback];
        let place = places.into_iter().find(|&span| sources.is_users(span) && !is_about_arguments);
        if let Some(place) = place.filter(|&place| place != self.span) {
            self.span = place;
            self.label.clear();
            self.trail.clear();
        }
        for (span, label) in [(self.culprit, "the value comes from here"), (self.caller, "reached from here")]
        {
            if !span.overlaps(self.span) {
                self.others.push(SpanLabel { span, text: label.into() });
            }
        }
        self.others.retain(|label| sources.is_users(label.span));
        self
    }

    /// Whether `other` says the same better.
    fn is_outdone_by(&self, other: &Fault) -> bool {
        match (self.code, other.code) {
            (Code::AlwaysTrue, Code::NeverMatches | Code::EmptyRange) => self.span.overlaps(other.span),
            (Code::UnusedGiven | Code::UnusedDefinition, Code::DuplicateName) => {
                other.span == self.span || other.others.iter().any(|label| label.span == self.span)
            }
            _ => false,
        }
    }

    /// Suggests the closest of `names`, or else gives `otherwise` as the help.
    pub fn suggest<'a>(
        self: Box<Self>,
        wrong: &str,
        names: impl IntoIterator<Item = &'a str>,
        otherwise: impl Into<String>,
    ) -> Box<Self> {
        match closest(wrong, names) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self.help(otherwise),
        }
    }
}

/// The faults of one run, without repeats.
#[derive(Clone, Default, Debug)]
pub struct Faults {
    list: Vec<Fault>,
}

impl Faults {
    /// More than anyone reads, and few enough that a hostile file cannot flood the screen.
    pub const MOST: usize = 50;

    #[expect(clippy::boxed_local, reason = "faults travel in boxes, which keeps results small")]
    pub fn push(&mut self, mut fault: Box<Fault>) {
        let further = std::mem::take(&mut fault.further);
        let alike = self.list.iter().filter(|other| other.warning == fault.warning);
        let repeats = |other: &Fault| (other.span, other.code) == (fault.span, fault.code);
        let is_new = |other: &Fault| {
            !repeats(other) || fault.code.varies_at_one_place() && other.message != fault.message
        };
        if alike.clone().count() < Self::MOST && alike.clone().all(is_new) {
            self.list.push(*fault);
        }
        for fault in further {
            self.push(Box::new(fault));
        }
    }

    /// Whether more errors would be dropped, so that working out their help is a waste.
    pub fn is_full(&self) -> bool {
        self.list.iter().filter(|fault| !fault.warning).count() >= Self::MOST
    }

    pub fn is_full_of_warnings(&self) -> bool {
        self.list.iter().filter(|fault| fault.warning).count() >= Self::MOST
    }

    /// The value, or nothing after noting the fault.
    pub fn keep<T>(&mut self, result: Faulty<T>) -> Option<T> {
        result.map_err(|fault| self.push(fault)).ok()
    }

    pub fn extend(&mut self, other: &Faults) {
        for fault in &other.list {
            self.push(Box::new(fault.clone()));
        }
    }

    pub fn has_errors(&self) -> bool {
        self.list.iter().any(|fault| !fault.warning)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.list.iter()
    }

    /// Ties the faults to lines and columns in the user's files, errors first.
    pub fn resolve(&self, sources: &Sources, fallback: Span) -> Vec<Diagnostic> {
        let kept = self.iter().filter(|fault| !self.iter().any(|other| fault.is_outdone_by(other)));
        let resolve =
            |fault: &Fault| Diagnostic::alone(Box::new(fault.clone().for_user(sources, fallback)), sources);
        let mut all: Vec<_> = kept.map(resolve).collect();
        all.sort_by_key(|diagnostic| (diagnostic.fault.warning, diagnostic.fault.span.start()));
        all.dedup_by(|a, b| (a.fault.span, &a.fault.message) == (b.fault.span, &b.fault.message));
        all
    }
}

impl Code {
    fn varies_at_one_place(self) -> bool {
        matches!(
            self,
            Code::MissingGiven | Code::FailedCheck | Code::MissingKey | Code::BadOption | Code::CannotExport
        )
    }
}

/// An error or a warning about a file, with its place.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    fault: Fault,
    location: Option<Location>,
    others: Vec<PlacedLabel>,
}

impl Diagnostic {
    /// A stable name for this sort of fault, such as `unknown-name`.
    pub fn code(&self) -> &'static str {
        self.fault.code.name()
    }

    /// What is wrong, with the loop values and the calls that led there.
    pub fn message(&self) -> String {
        let mut message = self.fault.message.clone();
        if !self.fault.trail.is_empty() {
            message += &format!(" ({})", self.fault.trail.join("; "));
        }
        message
    }

    /// What to write instead.
    pub fn help(&self) -> Option<&str> {
        self.fault.help.as_deref()
    }

    /// The file, and the line and column in characters from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        self.location.as_ref().map(|at| (at.file.name.as_str(), at.line(), at.column()))
    }

    /// Whether the puzzle can be solved all the same.
    pub fn is_warning(&self) -> bool {
        self.fault.warning
    }

    #[expect(clippy::boxed_local, reason = "faults travel in boxes, which keeps results small")]
    pub(crate) fn alone(mut fault: Box<Fault>, sources: &Sources) -> Diagnostic {
        // Messages quote names and values, which may be of any length.
        let texts = [&mut fault.message, &mut fault.label].into_iter().chain(&mut fault.help);
        for text in texts.chain(&mut fault.trail) {
            *text = wording::abridged(text);
        }
        let placed = |label: &SpanLabel| {
            Some(PlacedLabel { location: sources.locate(label.span)?, text: label.text.clone() })
        };
        let others = fault.others.iter().filter_map(placed).collect();
        Diagnostic { location: sources.locate(fault.span), others, fault: *fault }
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        let at = self.location.as_ref();
        serde_json::json!({
            "code": self.code(),
            "message": self.message(),
            "help": self.help(),
            "file": at.map(|at| &at.file.name),
            "line": at.map(Location::line),
            "column": at.map(Location::column),
        })
    }

    pub(crate) fn render(&self, color: bool) -> String {
        let label = if self.fault.label.is_empty() { "here" } else { &self.fault.label };
        let first = self.location.iter().map(|at| PlacedLabel { location: at.clone(), text: label.into() });
        let mut message = self.fault.message.clone();
        for step in &self.fault.trail {
            message += &format!("\n  {step}");
        }
        let snippet = Snippet {
            code: Some(format!("{}[{}]", if self.is_warning() { "warning" } else { "error" }, self.code())),
            warning: self.is_warning(),
            message,
            help: self.fault.help.clone(),
            labels: first.chain(self.others.iter().cloned()).collect(),
        };
        render(&snippet, color)
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use super::*;

    /// The other codes have their snapshots in `tests/cli/diagnostics`; no file is known to cause this one.
    #[test]
    fn an_internal_error_says_whose_fault_it_is() {
        let fault = Fault::internal("an answer breaks a rule");
        insta::assert_snapshot!(Diagnostic::alone(fault, &Sources::default()), @r"
        error[internal]

          × Gordian has gone wrong: an answer breaks a rule
          help: this is a bug in Gordian, not in your file; please report it together with the file
        ");
    }
}
