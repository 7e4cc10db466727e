//! Computing the vectors that are not cached, on every core.
//!
//! The threads outlive a caller that stops waiting. So an MCP server answers by words at first, and by meaning
//! once they are done.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use super::cache::{self, EntryVectors, Missing, VectorSlot};
use super::{Encoder, Vector};
use crate::Problem;

/// Each batch is saved as it is finished, so an interruption loses no more than one for each core.
const TEXTS_PER_BATCH: usize = 16;

/// How many jobs this process has started. One that no one waits for gives way to the next.
static JOBS_STARTED: AtomicUsize = AtomicUsize::new(0);

struct Batch {
    entry: usize,
    file: Option<PathBuf>,
    texts: Vec<Missing>,
}

struct Job {
    number: usize,
    batches: Vec<Batch>,
    next_batch: AtomicUsize,
}

pub struct Finished {
    /// The place among the entries of the one that these are for.
    pub entry: usize,
    pub vectors: Vec<(VectorSlot, Vector)>,
}

pub fn compute_missing(
    encoder: &Arc<Encoder>,
    entries: &mut [EntryVectors],
) -> Receiver<Result<Finished, Problem>> {
    let (sender, receiver) = mpsc::channel();
    let batches = batches_of(entries);
    if batches.is_empty() {
        return receiver;
    }
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(batches.len());
    let number = JOBS_STARTED.fetch_add(1, Ordering::Relaxed) + 1;
    let job = Arc::new(Job { number, batches, next_batch: AtomicUsize::new(0) });
    for _ in 0..threads {
        let (encoder, job, sender) = (encoder.clone(), job.clone(), sender.clone());
        std::thread::spawn(move || job.work(&encoder, &sender));
    }
    receiver
}

impl Job {
    /// Computes one batch after another, for as long as that is of use to someone.
    fn work(&self, encoder: &Encoder, sender: &Sender<Result<Finished, Problem>>) {
        while let Some(batch) = self.batches.get(self.next_batch.fetch_add(1, Ordering::Relaxed)) {
            let finished = batch.compute(encoder);
            let is_saved = finished.as_ref().is_ok_and(|finished| batch.save(finished));
            let is_awaited = sender.send(finished).is_ok();
            let is_latest_job = JOBS_STARTED.load(Ordering::Relaxed) == self.number;
            let helps_a_later_call = is_saved && is_latest_job;
            if !is_awaited && !helps_a_later_call {
                return;
            }
        }
    }
}

fn batches_of(entries: &mut [EntryVectors]) -> Vec<Batch> {
    let mut batches = Vec::new();
    for (entry, vectors) in entries.iter_mut().enumerate() {
        let (missing, file) = vectors.take_missing();
        let mut missing = missing.into_iter().peekable();
        while missing.peek().is_some() {
            let texts = missing.by_ref().take(TEXTS_PER_BATCH).collect();
            batches.push(Batch { entry, file: file.clone(), texts });
        }
    }
    batches
}

impl Batch {
    fn compute(&self, encoder: &Encoder) -> Result<Finished, Problem> {
        let mut vectors = Vec::with_capacity(self.texts.len());
        for missing in &self.texts {
            vectors.push((missing.slot, encoder.vector(&missing.text)?));
        }
        Ok(Finished { entry: self.entry, vectors })
    }

    /// Returns whether that worked.
    fn save(&self, finished: &Finished) -> bool {
        let rows = self.texts.iter().zip(&finished.vectors).map(|(it, (_, vector))| (&*it.text, vector));
        self.file.as_ref().is_some_and(|file| cache::append(file, rows).is_ok())
    }
}
