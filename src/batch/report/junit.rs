//! The JUnit XML report, which CI systems read.

use super::{ReportEntry, printable};
use crate::batch::standing::Gravity;
use crate::batch::totals::Totals;
use maud::html;
use std::io::{self, Write};

/// Text that stays text, in an element or in a quoted attribute.
fn escaped(text: &str) -> String {
    html! { (printable(text)) }.into_string().replace('\'', "&#39;")
}

/// Always the same number of bytes, since it is written again once the totals are known.
pub fn begin(out: &mut impl Write, totals: &Totals) -> io::Result<()> {
    let counts = format!(
        r#"name="gordian" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}""#,
        totals.all(),
        totals.of(Gravity::Failure),
        totals.of(Gravity::Error) + totals.of(Gravity::Stopped),
        totals.of(Gravity::Skipped),
        totals.seconds.min(1e12),
    );
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts:130}>\n<testsuite {counts:130}>"
    )
}

pub fn add(out: &mut impl Write, entry: &ReportEntry) -> io::Result<()> {
    let (name, record) = (escaped(entry.name), entry.record);
    write!(
        out,
        r#"<testcase classname="gordian" name="{name}" file="{name}" time="{:.6}">"#,
        record.seconds()
    )?;
    let (message, details, sort) =
        (escaped(&record.note), escaped(&entry.diagnostics()), record.standing.name());
    match record.gravity {
        Gravity::Fine | Gravity::Doubtful => {}
        Gravity::Failure => write!(out, r#"<failure type="{sort}" message="{message}">{details}</failure>"#)?,
        Gravity::Error | Gravity::Stopped => {
            write!(out, r#"<error type="{sort}" message="{message}">{details}</error>"#)?
        }
        Gravity::Skipped => write!(out, r#"<skipped message="{message}"/>"#)?,
    }
    let said = [escaped(&entry.result.text("title")), message].join("\n");
    writeln!(out, "<system-out>{}</system-out></testcase>", said.trim())
}

pub fn end(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "</testsuite>\n</testsuites>")
}
