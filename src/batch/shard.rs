//! What a shard's result says about itself, under the key `shard`, so that `merge` can join it to the others.

use super::FORMAT;
use super::protocol::BatchTask;
use super::survey::BatchSurvey;
use super::walk::{ListedPuzzle, undotted};
use crate::api::shards::{SearchStamp, VERSION};
use crate::api::{Shard, fingerprint};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

#[derive(Serialize, Deserialize)]
pub struct Stamp {
    pub format: u64,
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// The same for all shards that have the same files, question and version.
    pub run: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchStamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<BatchStamp>,
}

#[derive(Serialize, Deserialize)]
pub struct BatchStamp {
    /// Its place among the puzzles of all shards, from 1.
    pub puzzle: usize,
    pub puzzles: usize,
    /// Early results of format 1 lack it, and are joined only if they agree on `run`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read: Option<FilesSeen>,
}

/// What a shard of a batch saw of the files. From this `merge` tells a puzzle that was mended and solved
/// again from one that was edited after it was solved.
#[derive(Serialize, Deserialize)]
pub struct FilesSeen {
    /// A hash of the paths of all puzzles, the question and the version, which no edit changes.
    pub listing: String,
    /// A hash of the files that this result is about.
    pub own: String,
    /// The `contents` of all puzzles, when the shard began.
    pub all: String,
    /// When that was, in microseconds since 1970.
    pub at: u64,
}

/// One hash for the files of all puzzles, from the hash of each in path order.
pub fn contents<'a>(each: impl IntoIterator<Item = &'a String>) -> String {
    fingerprint(each.into_iter().map(String::as_bytes))
}

pub fn micros_since_1970() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u64)
}

/// The stamp of a part of one search, whose shards share the hash `run`.
pub fn search_stamp(shard: Shard, run: String, search: SearchStamp) -> Json {
    let (index, count) = (shard.index + 1, shard.count);
    json!(Stamp { format: FORMAT, index, count, run, search: Some(search), batch: None })
}

/// A shard of a batch. Puzzles are dealt out in turn, so that a folder of hard ones is spread evenly.
pub struct BatchShare {
    index: usize,
    count: usize,
    run: String,
    listing: String,
    contents: String,
    survey: BatchSurvey,
}

impl BatchShare {
    /// Leaves only this shard's puzzles. `survey` is of those of all shards.
    pub fn take(
        puzzles: &mut Vec<ListedPuzzle>,
        survey: BatchSurvey,
        Shard { index, count }: Shard,
        task: &BatchTask,
    ) -> BatchShare {
        let question = format!("{} {}", task.question(), json!(task.settings));
        let contents = contents(&survey.fingerprints);
        let hash = |contents: &str| {
            let names =
                puzzles.iter().map(|puzzle| undotted(Path::new(&puzzle.name)).as_os_str().as_encoded_bytes());
            fingerprint(names.chain([contents, &question, VERSION].map(str::as_bytes)))
        };
        let share = BatchShare { index, count, run: hash(&contents), listing: hash(""), contents, survey };
        *puzzles = std::mem::take(puzzles).into_iter().skip(index).step_by(count).collect();
        share
    }

    /// `solved` is the hash of the files that the worker read, in case they have changed since the survey.
    pub fn stamp(&self, position: usize, solved: Option<String>) -> Stamp {
        let place = position * self.count + self.index;
        let read = FilesSeen {
            listing: self.listing.clone(),
            own: solved.unwrap_or_else(|| self.survey.fingerprints[place].clone()),
            all: self.contents.clone(),
            at: self.survey.began,
        };
        let puzzles = self.survey.fingerprints.len();
        Stamp {
            format: FORMAT,
            index: self.index + 1,
            count: self.count,
            run: self.run.clone(),
            search: None,
            batch: Some(BatchStamp { puzzle: place + 1, puzzles, read: Some(read) }),
        }
    }
}

impl Stamp {
    pub fn reading(&self) -> Option<&FilesSeen> {
        self.batch.as_ref()?.read.as_ref()
    }

    /// Whether both stand for the same files at the same place of the same batch.
    pub fn is_for_same_puzzle(&self, other: &Stamp) -> bool {
        let place = |stamp: &Stamp| (stamp.count, stamp.batch.as_ref().map(|batch| batch.puzzle));
        let readings = self.reading().zip(other.reading());
        place(self) == place(other)
            && readings.is_some_and(|(one, other)| one.listing == other.listing && one.own == other.own)
    }
}
