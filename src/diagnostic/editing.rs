//! What an editor needs of a diagnostic, besides its words.

use super::{Diagnostic, Location, PlacedLabel};

impl Diagnostic {
    pub(crate) fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    pub(crate) fn other_places(&self) -> &[PlacedLabel] {
        &self.others
    }

    /// What the help asks about, if it starts with "did you mean". Every such help is thus a quick fix.
    pub(crate) fn suggestion(&self) -> Option<&str> {
        let quoted = self.help()?.strip_prefix("did you mean ")?;
        let (opening, rest) = quoted.split_at_checked(1)?;
        let closing = if opening == "[" { "]" } else { opening };
        rest.split_once(&format!("{closing}?")).map(|(meant, _)| meant)
    }
}
