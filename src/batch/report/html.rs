//! The HTML report: one page that needs nothing else, and can be read with scripts off.

use super::Entry;
use crate::render::escaped;
use std::io::{self, Write};

pub fn begin(out: &mut impl Write) -> io::Result<()> {
    out.write_all(include_str!("head.html").replace("/* style */", include_str!("page.css")).as_bytes())
}

pub fn add(out: &mut impl Write, entry: &Entry) -> io::Result<()> {
    let (record, grade) = (entry.record, entry.record.grade.name());
    write!(
        out,
        r#"<tr data-result="{grade}"><td>{}</td><td>{}</td><td><span class="result">{grade}</span></td>"#,
        escaped(entry.name),
        escaped(&entry.result.text("title")),
    )?;
    write!(
        out,
        r#"<td class="number">{:.4}</td><td class="number">{}</td><td><p>{}</p>"#,
        record.seconds(),
        entry.nodes(),
        escaped(&record.note),
    )?;
    let picture = record.picture.find("<svg").map(|start| &record.picture[start..]);
    if let Some(picture) = picture {
        write!(out, "<figure>{picture}</figure>")?;
    }
    match (escaped(&record.answer), picture) {
        (answer, _) if answer.is_empty() => {}
        (answer, Some(_)) => {
            write!(out, "<details><summary>Answer as text</summary><pre>{answer}</pre></details>")?
        }
        (answer, None) => write!(out, "<pre>{answer}</pre>")?,
    }
    if !record.diagnostics.is_empty() {
        write!(out, r#"<pre class="diagnostics">{}</pre>"#, escaped(&entry.diagnostics()))?;
    }
    writeln!(out, "</td></tr>")
}

pub fn end(out: &mut impl Write, summary: &str) -> io::Result<()> {
    writeln!(out, "</tbody>\n</table>\n<p id=\"totals\">{}</p>", escaped(summary))?;
    writeln!(out, "<script>\n{}</script>\n</body>\n</html>", include_str!("page.js"))
}
