//! Joins the results of all shards of one run, and refuses any other set of results.

mod piece;

pub use piece::ResultFile;

use super::record::Record;
use super::shard::contents;
use super::stored::Stored;
use crate::api::shards::{Joined, ShardText, join, refusal};
use crate::diagnostic::{Faulty, grouped, listing, plural};
use piece::StampedResult;

/// How many missing shards an error names.
const MOST_NAMED: usize = 10;

pub enum Merged<'a> {
    Search(Box<Joined<'a>>),
    /// The puzzles of a batch, in path order, each with its name.
    Batch(Box<dyn Iterator<Item = (String, Record)> + 'a>),
}

pub fn merge(files: &[ResultFile]) -> Faulty<Merged<'_>> {
    let mut pieces = Vec::new();
    for file in files {
        file.read_pieces(&mut pieces)?;
    }
    let Some(first) = pieces.first() else {
        return Err(refusal("there are no results to merge", "run each shard again, with --json or --out"));
    };
    // A result without a `FilesSeen` is the stricter one to compare with.
    let first = pieces.iter().find(|piece| piece.stamp.reading().is_none()).unwrap_or(first);
    for piece in &pieces {
        check_same_run(first, piece)?;
    }
    let is_batch = first.stamp.batch.is_some();
    pieces.sort_by_key(StampedResult::number);
    check_each_once(&pieces)?;
    if is_batch {
        check_none_is_stale(&pieces)?;
        return Ok(Merged::Batch(Box::new(pieces.into_iter().map(record))));
    }
    let unparsed = pieces.into_iter().map(|piece| ShardText {
        description: piece.described(),
        source: piece.source,
        text: piece.text,
        stamp: piece.stamp.search,
    });
    join(unparsed.collect()).map(|joined| Merged::Search(Box::new(joined)))
}

fn check_same_run(first: &StampedResult, other: &StampedResult) -> Faulty<()> {
    let (one, two) = (&first.stamp, &other.stamp);
    if one.count != two.count {
        let message = format!("{} and {} come from different splits", first.described(), other.described());
        return Err(refusal(
            message,
            "give every shard the same N, and leave out the results of earlier runs",
        ));
    }
    let is_alike = match one.reading().zip(two.reading()) {
        Some((one, two)) => one.listing == two.listing,
        None => one.run == two.run,
    };
    if !is_alike || first.total() != other.total() || one.batch.is_some() != two.batch.is_some() {
        let message = format!("{} and {} come from different runs", first.described(), other.described());
        let what = if one.batch.is_some() { "list of puzzles" } else { "puzzle, kinds, data files" };
        return Err(refusal(
            message,
            format!("all shards need the same {what}, options and version of Gordian; remove stale results"),
        ));
    }
    Ok(())
}

/// Every result must be about the files as the shard that began last saw them. `pieces` are all results of
/// a batch, in order.
fn check_none_is_stale(pieces: &[StampedResult]) -> Faulty<()> {
    let readings: Option<Vec<_>> = pieces.iter().map(|piece| Some((piece, piece.stamp.reading()?))).collect();
    let readings = readings.unwrap_or_default();
    let Some(&(last_piece, last)) = readings.iter().max_by_key(|(_, reading)| reading.at) else {
        return Ok(());
    };
    if contents(readings.iter().map(|(_, reading)| &reading.own)) == last.all {
        return Ok(());
    }
    let is_earlier = |piece: &StampedResult| piece.stamp.index != last_piece.stamp.index;
    let message = match readings.iter().find(|(piece, reading)| is_earlier(piece) && reading.all != last.all)
    {
        Some((piece, _)) => format!(
            "{} and {} come from different runs: some result is older than an edit of its puzzle, kinds or data",
            piece.described(),
            last_piece.described()
        ),
        None => "a puzzle, a kind or a data file was edited while the shards ran".into(),
    };
    Err(refusal(message, "run every shard again with --out and --resume, which solves only what has changed"))
}

/// `pieces` are of one run, in order.
fn check_each_once(pieces: &[StampedResult]) -> Faulty<()> {
    if let Some([one, other]) = pieces.windows(2).find(|pair| pair[0].number() == pair[1].number()) {
        let (index, count) = (one.stamp.index, one.stamp.count);
        let message = format!("shard {index}/{count} is repeated: in {} and in {}", one.source, other.source);
        return Err(refusal(
            message,
            "name each result once; --resume tidies the file of a batch that was killed",
        ));
    }
    let (count, total) = (pieces[0].stamp.count, pieces[0].total());
    if pieces.len() == total {
        return Ok(());
    }
    let mut present = vec![0; count.min(total)];
    for piece in pieces {
        present[piece.stamp.index - 1] += 1;
    }
    let share = |at: usize| (total - at).div_ceil(count);
    let missing: Vec<_> = (0..present.len()).filter(|&at| present[at] == 0).collect();
    if let Some(at) = (0..present.len()).find(|&at| missing.is_empty() && present[at] < share(at)) {
        let (has, of) = (grouped(present[at]), plural(share(at), "puzzle"));
        let message = format!("shard {}/{count} is unfinished: it has {has} of its {of}", at + 1);
        return Err(refusal(message, "run it again with --out and --resume"));
    }
    let named = missing.iter().take(MOST_NAMED).map(|at| format!("{}/{count}", at + 1));
    let more = (missing.len() > MOST_NAMED).then(|| format!("{} more", grouped(missing.len() - MOST_NAMED)));
    let (noun, verb) = if missing.len() == 1 { ("shard", "is") } else { ("shards", "are") };
    Err(refusal(
        format!("{noun} {} {verb} missing", listing(named.chain(more), "and")),
        "name the result of every shard; one that was killed leaves an empty file, and has to run again",
    ))
}

impl StampedResult<'_> {
    /// Its place among the results of the run, from 1.
    fn number(&self) -> usize {
        self.stamp.batch.as_ref().map_or(self.stamp.index, |batch| batch.puzzle)
    }

    /// How many results the run has.
    fn total(&self) -> usize {
        self.stamp.batch.as_ref().map_or(self.stamp.count, |batch| batch.puzzles)
    }

    fn described(&self) -> String {
        format!("shard {}/{} in {}", self.stamp.index, self.stamp.count, self.source)
    }
}

/// A puzzle's result as the unsplit batch has it.
fn record(piece: StampedResult) -> (String, Record) {
    let result = Stored::parse(piece.text).unwrap_or_default();
    let name = result.text("file");
    let record = Record::stored(&name, &result);
    (name, record)
}
