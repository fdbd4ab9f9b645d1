//! One batch: chooses its puzzles, stores each result as it ends, and passes them on in path order.

use super::pool::{self, Customer};
use super::protocol::{BatchTask, JobResult};
use super::record::Record;
use super::shard::{BatchShare, Stamp};
use super::store::ResultStore;
use super::stored::Stored;
use super::totals::Totals;
use super::walk::ListedPuzzle;
use crate::api::Portrait;
use crate::diagnostic::{Fault, Faulty};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// How much may pile up behind one slow puzzle.
const HELD_BYTES: usize = 96 << 20;

/// Takes the results in path order.
pub trait Audience {
    type Error: From<Box<Fault>>;

    fn take(&mut self, name: &str, record: &Record) -> Result<(), Self::Error>;

    fn flush(&mut self) -> Result<(), Self::Error>;
}

pub struct Batch<'a> {
    pub puzzles: &'a [ListedPuzzle],
    pub task: &'a BatchTask,
    pub workers: usize,
    pub part: Option<BatchShare>,
    pub resumes: bool,
    /// How many puzzles have ended, for the progress line.
    pub ended: &'a AtomicUsize,
}

struct Running<'a, A> {
    batch: &'a Batch<'a>,
    store: Option<&'a mut ResultStore>,
    audience: &'a mut A,
    totals: Totals,
    /// The position of the next result that the audience is owed.
    due: usize,
    held: BTreeMap<usize, Record>,
    held_bytes: usize,
    has_stored: bool,
}

impl Batch<'_> {
    /// After Ctrl-C, the audience gets the results that there are.
    pub fn run<A: Audience>(
        &self,
        store: Option<&mut ResultStore>,
        audience: &mut A,
    ) -> Result<Totals, A::Error> {
        let (totals, held) = Default::default();
        let mut running =
            Running { batch: self, store, audience, totals, due: 0, held, held_bytes: 0, has_stored: false };
        pool::work(self.puzzles, self.task, self.workers, &mut running)?;
        for (position, record) in &running.held {
            running.audience.take(&self.puzzles[*position].name, record)?;
        }
        Ok(running.totals)
    }
}

fn weight(record: &Record) -> usize {
    let texts = [&record.line, &record.note, &record.diagnostics, &record.portrait.text];
    2 * size_of::<Record>()
        + texts.into_iter().chain(&record.portrait.pictures).map(String::capacity).sum::<usize>()
}

impl<A: Audience> Running<'_, A> {
    /// Stamps the result, and stores it unless the store has it as it is.
    fn keep(&mut self, position: usize, answer: JobResult) -> Faulty<Record> {
        let name = &self.batch.puzzles[position].name;
        let (mut record, stored) = match (answer, &self.store) {
            (JobResult::Done(record), _) => (record, None),
            (JobResult::Unchanged(pictures), Some(store)) => {
                let line = store.line(name)?;
                let result = Stored::parse(&line).unwrap_or_default();
                let stamp = (result.text("file") == *name).then(|| result.get("shard"));
                let record = Record::stored(name, &result);
                let text = record.portrait.text.clone();
                (record.portrayed(Portrait { pictures, text }), stamp)
            }
            _ => return Ok(Record::default()),
        };
        let mut is_stored = stored.as_ref().is_some_and(serde_json::Value::is_null);
        if let Some(share) = &self.batch.part {
            let stamp = share.stamp(position, record.files.take());
            let older = stored.and_then(|older| serde_json::from_value::<Stamp>(older).ok());
            // Every run of a shard stores at least one stamp, which tells `merge` what it saw and when.
            let is_last_chance = !self.has_stored && self.totals.all() + 1 == self.batch.puzzles.len();
            is_stored = older.is_some_and(|older| older.is_for_same_puzzle(&stamp)) && !is_last_chance;
            record.add_key("shard", &serde_json::json!(stamp));
        }
        if let Some(store) = self.store.as_mut().filter(|_| !is_stored) {
            store.add(name, &record.line)?;
            self.has_stored = true;
        }
        Ok(record)
    }
}

impl<A: Audience> Customer for Running<'_, A> {
    type Error = A::Error;

    fn answer(&mut self, position: usize, answer: JobResult) -> Result<(), A::Error> {
        let record = self.keep(position, answer)?;
        self.totals.add(&record);
        self.batch.ended.fetch_add(1, Relaxed);
        self.held_bytes += weight(&record);
        self.held.insert(position, record);
        while let Some(record) = self.held.remove(&self.due) {
            self.held_bytes -= weight(&record);
            self.audience.take(&self.batch.puzzles[self.due].name, &record)?;
            self.due += 1;
        }
        Ok(())
    }

    fn settled(&self, name: &str) -> Option<String> {
        self.store.as_ref().filter(|_| self.batch.resumes)?.settled(name)
    }

    fn is_full(&self) -> bool {
        self.held_bytes > HELD_BYTES
    }

    fn tick(&mut self) -> Result<(), A::Error> {
        self.audience.flush()
    }
}
