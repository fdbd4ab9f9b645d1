//! The JUnit XML report, which CI systems read.

use super::Entry;
use crate::batch::record::Grade;
use crate::batch::totals::Totals;
use crate::render::escaped;
use std::io::{self, Write};

/// Always the same number of bytes, since it is written again once the totals are known.
pub fn begin(out: &mut impl Write, totals: &Totals) -> io::Result<()> {
    let counts = format!(
        r#"name="gordian" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}""#,
        totals.all(),
        totals.of(Grade::Unexpected),
        totals.of(Grade::Error) + totals.of(Grade::Stopped),
        totals.of(Grade::Skipped),
        totals.seconds.min(1e12),
    );
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts:130}>\n<testsuite {counts:130}>"
    )
}

pub fn add(out: &mut impl Write, entry: &Entry) -> io::Result<()> {
    let (name, record) = (escaped(entry.name), entry.record);
    write!(
        out,
        r#"<testcase classname="gordian" name="{name}" file="{name}" time="{:.6}">"#,
        record.seconds()
    )?;
    let (message, details, sort) =
        (escaped(&record.note), escaped(&entry.diagnostics()), record.grade.name());
    match record.grade {
        Grade::Solved | Grade::Unsolvable => {}
        Grade::Unexpected => {
            write!(out, r#"<failure type="{sort}" message="{message}">{details}</failure>"#)?
        }
        Grade::Error | Grade::Stopped => {
            write!(out, r#"<error type="{sort}" message="{message}">{details}</error>"#)?
        }
        Grade::Skipped => write!(out, r#"<skipped message="{message}"/>"#)?,
    }
    let said = [escaped(&entry.result.text("title")), message].join("\n");
    writeln!(out, "<system-out>{}</system-out></testcase>", said.trim())
}

pub fn end(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "</testsuite>\n</testsuites>")
}
