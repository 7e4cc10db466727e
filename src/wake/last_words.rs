//! The last answer of an agent whose session has recorded no handoff since.

use crate::agents::answer_in_transcript;
use crate::model::time::{self, Time};
use crate::model::{Branches, Log, RecordType, Whereabouts};
use crate::store::{LastAnswer, LastWords};

pub struct Quotation<'a> {
    pub agent: &'a str,
    pub at: Time,
    pub text: String,
}

impl<'a> Quotation<'a> {
    /// `None` if the entry has moved on. A write on this machine deletes such words, but a hand edit or a sync
    /// does not.
    pub fn of(words: &'a LastWords, log: &Log, branches: Option<&dyn Branches>) -> Option<Self> {
        let entry = log.entry();
        let handoff = log
            .newest_first()
            .find(|it| it.is(RecordType::Handoff) && it.whereabouts(branches) == Whereabouts::Here);
        let handed_off = handoff.and_then(|it| time::parse(&it.record.at()?));
        let forgotten = entry.tombstones().map(|tombstone| tombstone.at);
        if handed_off.into_iter().chain(forgotten).any(|time| time > words.at) {
            return None;
        }
        let text = match &words.answer {
            LastAnswer::Text(text) => text.clone(),
            LastAnswer::InTranscript { path, size_then } => answer_in_transcript(path, *size_then, words.at)?,
        };
        Some(Quotation { agent: &words.agent, at: words.at, text })
    }
}
