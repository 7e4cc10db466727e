//! What texts mean, as vectors from a small embedding model that runs in this process.
//!
//! [`Meaning::ask`] starts to load the model. Meanwhile the caller names the texts that it wants to an
//! [`EntryVectors`], which has those that are cached. [`Meaning::complete`] computes the rest.

mod cache;
#[cfg_attr(feature = "meaning", path = "encoder.rs")]
#[cfg_attr(not(feature = "meaning"), path = "no_encoder.rs")]
mod encoder;
#[cfg(feature = "meaning")]
mod files;
#[cfg(feature = "meaning")]
pub mod install;
mod model;
#[cfg(feature = "meaning")]
mod tokenizer;
mod vector;
mod workers;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

pub use self::cache::{EntryVectors, VectorSlot};
use self::encoder::Encoder;
pub use self::model::ModelDir;
pub use self::vector::Vector;
use crate::{Command, Problem, hint};

/// With the rest of the call, this stays under a second.
const BRIEF_WAIT: Duration = Duration::from_millis(600);
/// A shorter wait is not worth showing progress for.
const WAIT_BEFORE_PROGRESS: Duration = Duration::from_millis(500);

/// What a command ranks by.
#[derive(Clone, Copy)]
pub enum RankBy {
    Words,
    /// If the model is installed.
    WordsAndMeaning(Wait),
}

/// How long to wait for vectors that are not cached.
#[derive(Clone, Copy)]
pub enum Wait {
    /// For an agent, and for a write. The work goes on for as long as the process does.
    Briefly,
    /// For a person. The function is given the number of texts, and starts to show the progress.
    UntilDone(fn(total: u64) -> Box<dyn Progress>),
}

/// Shows how far a long job is, until it is dropped.
pub trait Progress {
    fn reach(&mut self, done: u64);
}

/// The installed model, for the time of one call.
pub struct Meaning {
    model: ModelDir,
    wait: Wait,
    started: Instant,
}

/// A text that others are compared with.
pub struct Question {
    pub vector: Vector,
    /// Whether enough of it is words that the model knows.
    pub is_familiar: bool,
}

/// Questions that another thread is working on.
pub struct Asked(Receiver<Result<Loaded, Problem>>);

struct Loaded {
    encoder: Arc<Encoder>,
    questions: Vec<Question>,
}

pub enum Unavailable {
    /// The wait is over, and some vectors are still missing.
    NotYet,
    Broken(Problem),
}

impl Meaning {
    pub fn new(model: ModelDir, wait: Wait) -> Self {
        Meaning { model, wait, started: Instant::now() }
    }

    pub fn ask(&self, texts: Vec<String>) -> Asked {
        let model = self.model.clone();
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || _ = sender.send(Loaded::with_questions(&model, &texts)));
        Asked(receiver)
    }

    /// Fills every empty slot of `entries`, and returns the questions in the order in which they were asked.
    pub fn complete(&self, asked: Asked, entries: &mut [EntryVectors]) -> Result<Vec<Question>, Unavailable> {
        let Loaded { encoder, questions } = self.receive(&asked.0)?;
        let total = entries.iter().map(EntryVectors::missing_count).sum::<usize>() as u64;
        let finished = workers::compute_missing(&encoder, entries);
        let mut done = 0;
        let mut progress = None;
        while done < total {
            let batch = self.receive(&finished)?;
            done += batch.vectors.len() as u64;
            entries[batch.entry].fill(batch.vectors);
            if let Wait::UntilDone(start_progress) = self.wait
                && self.started.elapsed() > WAIT_BEFORE_PROGRESS
            {
                progress.get_or_insert_with(|| start_progress(total)).reach(done);
            }
        }
        Ok(questions)
    }

    fn receive<T>(&self, from: &Receiver<Result<T, Problem>>) -> Result<T, Unavailable> {
        let time_left = match self.wait {
            Wait::Briefly => BRIEF_WAIT.saturating_sub(self.started.elapsed()),
            Wait::UntilDone(_) => Duration::MAX,
        };
        match from.recv_timeout(time_left) {
            Ok(result) => result.map_err(Unavailable::Broken),
            Err(RecvTimeoutError::Timeout) => Err(Unavailable::NotYet),
            Err(RecvTimeoutError::Disconnected) => Err(Unavailable::Broken(Problem::new("it stopped"))),
        }
    }
}

impl Loaded {
    fn with_questions(model: &ModelDir, texts: &[String]) -> Result<Self, Problem> {
        let encoder = Encoder::shared(model)?;
        let questions = texts.iter().map(|text| encoder.question(text)).collect::<Result<_, _>>()?;
        Ok(Loaded { encoder, questions })
    }
}

impl Unavailable {
    pub fn warning(&self) -> Problem {
        match self {
            Unavailable::NotYet => Problem::new(
                "this is ranked by words alone, since the embedding model has not yet read every record",
            )
            .hint(hint![
                "ask again later; any ",
                Command::new("recall"),
                " in a terminal finishes the job"
            ]),
            Unavailable::Broken(problem) => problem
                .clone()
                .about("this is ranked by words alone, since the embedding model does not run")
                .hint(hint!["to install it again: ", Command::new("recall --install-model")]),
        }
    }
}

/// Whether `text` is mostly in the Latin alphabet. The model finds any two texts in another script alike.
pub fn can_read(text: &str) -> bool {
    let (mut latin, mut other) = (0, 0);
    for letter in text.chars().filter(|c| c.is_alphabetic()) {
        if matches!(letter, 'A'..='\u{24F}' | '\u{1E00}'..='\u{1EFF}') { latin += 1 } else { other += 1 }
    }
    latin > other
}
