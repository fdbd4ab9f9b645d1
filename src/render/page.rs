//! What every HTML page of Gordian has around its content. A page needs no other file, and can load none.

use crate::diagnostic::harmless;
use maud::{DOCTYPE, Markup, PreEscaped, html};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// The parts of a page that are not its content.
pub struct PageFrame<'a> {
    pub title: &'a str,
    /// Gordian's own CSS, which is not escaped.
    pub style: &'a str,
    /// Gordian's own JavaScript, likewise. It runs once the content is there. Empty if the page has none.
    pub script: &'a str,
}

impl PageFrame<'_> {
    /// The whole page, with its last line break.
    pub fn around(&self, content: &Markup) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (harmless(self.title)) }
                    style { (PreEscaped(self.style)) }
                }
                body {
                    (content)
                    @if !self.script.is_empty() { script { (PreEscaped(self.script)) } }
                }
            }
        };
        page.into_string() + "\n"
    }
}
