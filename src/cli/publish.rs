//! `gordian publish`.

use super::options::RunArguments;
use super::output::{CommandError, Exit, complain, error_style, exit_status, extension, save};
use super::progress;
use crate::api::{Book, KindCache, Run, Status};
use crate::batch::walk::{self, ListedPuzzle};
use crate::diagnostic::{Code, Fault, harmless, plural};
use crate::process::{INTERRUPTED_STATUS, is_interrupted};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(clap::Args)]
pub struct PublishArguments {
    /// Puzzle files, and folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The page to write, or `-` for standard output
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    /// The title of the book [default: that of its one puzzle or genre, or else "Puzzles"]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    limits: RunArguments,
}

/// Takes the puzzles in one by one, and reports on each.
struct Editor<'a> {
    arguments: &'a PublishArguments,
    run: &'a Run,
    book: Book,
    kinds: KindCache,
    admitted: usize,
    /// The exit status of each puzzle that was refused.
    refusals: Vec<u8>,
}

fn tell(text: &str) {
    progress::erase();
    complain(text);
}

impl Editor<'_> {
    fn take(&mut self, listed: ListedPuzzle) {
        let style = error_style();
        let member = match listed.source {
            Ok(member) => member,
            Err(diagnostic) => {
                tell(&diagnostic.render(style.color));
                return self.refusals.push(2);
            }
        };
        let puzzle = member.into_puzzle(&listed.name).set_all(&self.arguments.limits.settings);
        let puzzle = puzzle.load_with(&mut self.kinds, self.run);
        // A folder may also hold the kind that its puzzles name.
        if !listed.is_named
            && puzzle.skipped(false, self.run).is_some_and(|it| it.status() == Status::Skipped)
        {
            return;
        }
        match self.book.admit(&puzzle, self.run) {
            Ok(verdict) => {
                self.admitted += 1;
                tell(&verdict.remarks(style));
                if let Some(why) = self.book.last_obstacle() {
                    tell(&harmless(&format!(
                        "{} will print, but cannot be played, since {why}.\n",
                        listed.name
                    )));
                }
            }
            Err(rejection) => {
                tell(&(rejection.verdict.remarks(style) + &rejection.summary.render(style.color)));
                let is_stopped = rejection.verdict.halt().is_some();
                self.refusals.push(if is_stopped { 3 } else { exit_status(&rejection.verdict, true) });
            }
        }
    }
}

pub fn run(arguments: &PublishArguments) -> Exit {
    let PublishArguments { paths, out, title, limits } = arguments;
    if out != Path::new("-") && !matches!(extension(out).as_deref(), Some("html" | "htm")) {
        let help = "name a file that ends in .html; a browser prints it, also to PDF";
        return Err(CommandError::option("a book is a web page", help));
    }
    let run = &limits.start_run();
    let book = title.as_ref().map_or_else(Book::new, |title| Book::new().title(title));
    let mut editor =
        Editor { arguments, run, book, kinds: KindCache::default(), admitted: 0, refusals: Vec::new() };
    let listed = walk::puzzles(paths).members;
    let (count, number) = (listed.len(), AtomicUsize::new(0));
    let line = || format!("preparing puzzle {} of {count} (Ctrl-C stops)", number.load(Relaxed));
    progress::showing(line, || {
        for puzzle in listed {
            number.fetch_add(1, Relaxed);
            if !is_interrupted() && !editor.refusals.contains(&3) {
                editor.take(puzzle);
            }
        }
    });
    if is_interrupted() {
        return Ok(INTERRUPTED_STATUS);
    }
    // As in a batch, a bad file matters most.
    if let Some(&status) = editor.refusals.iter().max_by_key(|&&status| (status == 2, status)) {
        complain(&format!("Nothing was written, because of {}.\n", plural(editor.refusals.len(), "puzzle")));
        return Ok(status);
    }
    if editor.admitted == 0 {
        let fault = Fault::unplaced(Code::CannotPublish, "there is no puzzle to publish");
        return Err(fault.help("name puzzle files, or a folder that has some").into());
    }
    save(out, &editor.book.html())?;
    if out != Path::new("-") {
        complain(&harmless(&format!("Wrote {} to {}\n", plural(editor.admitted, "puzzle"), out.display())));
    }
    Ok(0)
}
