//! Appending records, and the checks that a new one must pass.

use anyhow::{Result, bail};

use super::{Draft, Effect, Ended, Patch};
use crate::json::{Path, Value};
use crate::model::{Field, RecordId, RecordType, Standing, time};
use crate::{Problem, text};

impl Patch<'_> {
    /// Checks a record, dates and names it, appends it, and returns its id.
    /// A record that is refused leaves the patch as it was.
    pub fn add_record(&mut self, mut draft: Draft) -> Result<String> {
        refuse_incomplete(&draft)?;
        let mut ends = Vec::new();
        for (ids, standing) in
            [(&mut draft.supersedes, Standing::Superseded), (&mut draft.resolves, Standing::Resolved)]
        {
            for id in ids {
                let ended = self.link_target(id, standing)?;
                id.clone_from(&ended.id);
                ends.push(ended);
            }
        }
        let id = match &draft.id {
            Some(id) if self.ids.claim(id) => id.clone(),
            Some(id) => {
                bail!(Problem::new(format!("the id {id} is taken")).hint("leave `id` out, and ulc sets one"))
            }
            None => self.reserve_id(&draft),
        };
        draft.at.get_or_insert_with(|| time::format(self.now));
        self.advise(&draft);
        self.append(id.clone(), draft, ends)?;
        Ok(id)
    }

    /// A free id for `draft`, from its time if it has one.
    pub fn reserve_id(&mut self, draft: &Draft) -> String {
        let at = draft.at.as_deref();
        let start = RecordId::at(at.and_then(time::parse).unwrap_or(self.now));
        let has_only_a_date = at.is_some_and(|at| at.len() <= 10);
        self.ids.first_free_from(if has_only_a_date { start.spread_by(&draft.text) } else { start })
    }

    /// Appends history as it was found, under an id from [`Self::reserve_id`]. No time is made up.
    pub fn import_record(&mut self, id: String, draft: Draft) -> Result<()> {
        self.append(id, draft, Vec::new())
    }

    fn append(&mut self, id: String, mut draft: Draft, ends: Vec<Ended>) -> Result<()> {
        draft.id = Some(id.clone());
        let record = Value::of(&draft);
        self.edit.append(&Path::dotted("log"), record.clone())?;
        if let Some(part) = draft.prose().find(|part| text::has_credential(part)) {
            self.warn_of_credential(part, &format!("the record {id}"));
        }
        self.report.effects.push(Effect::Recorded { record_type: draft.record_type, record, ends });
        Ok(())
    }

    fn link_target(&mut self, id: &str, standing: Standing) -> Result<Ended> {
        if self.ids.is_new(id) {
            return Ok(Ended { standing, id: id.to_owned(), text: String::new() });
        }
        let target = self.log().find(id)?;
        if let Some(current) = self.log().successors(target.index).last() {
            let (old, current) = (target.record.id(), current.record.id());
            self.warn(
                Problem::new(format!(
                    "{old} was already {}, and {current} stays in force",
                    target.standing.word()
                ))
                .hint(format!("ulc show {current}")),
            );
        }
        if standing == Standing::Resolved && target.is(RecordType::Decision) {
            let message =
                format!("{} is a decision, and resolving it takes it out of the block", target.record.id());
            self.warn(Problem::new(message).hint(format!(
                "if it was only carried out, run `{}` and leave out --resolves",
                self.command("undo")
            )));
        }
        Ok(Ended { standing, id: target.record.id().into(), text: target.record.text().into() })
    }

    fn advise(&mut self, draft: &Draft) {
        let mut advice = Vec::new();
        match draft.record_type {
            RecordType::Done if !self.since_handoff(|it| it == RecordType::Tested) => {
                advice.push((
                    "done, with nothing tested since the last handoff",
                    self.command("add tested \"What you ran\""),
                ));
            }
            RecordType::Handoff => {
                if !self.since_handoff(is_work) {
                    advice.push((
                        "a handoff with no progress since the last one",
                        self.command("add progress \"What you did\""),
                    ));
                }
                if draft.next.is_none() {
                    advice.push(("a handoff with no next step", "add --next \"What to do first\"".into()));
                }
            }
            RecordType::Changed if draft.files.is_empty() => {
                advice.push(("a change that names no file", "add --file PATH".into()));
            }
            _ => {}
        }
        for (key, meant) in draft.other.keys().filter_map(|key| Some((key, Field::near_miss_of_record(key)?)))
        {
            self.warn(
                Problem::new(format!("`{key}` is kept, but is not a field that ulc reads"))
                    .hint(format!("did you mean `{meant}`?")),
            );
        }
        for (message, hint) in advice {
            self.warn(Problem::new(message).hint(hint));
        }
    }

    /// Whether a record of a wanted type came after the last handoff, in this patch or before it.
    fn since_handoff(&self, wanted: impl Fn(RecordType) -> bool) -> bool {
        let added = self.report.effects.iter().rev().filter_map(|effect| match effect {
            Effect::Recorded { record_type, .. } => Some(*record_type),
            _ => None,
        });
        let stored = self.log().newest_first().filter_map(|logged| logged.record_type);
        // Bounded, or a batch of nothing but `done` would look back over itself once for each.
        added.chain(stored).take_while(|it| *it != RecordType::Handoff).take(LOOK_BACK).any(wanted)
    }
}

const LOOK_BACK: usize = 2_000;

fn is_work(record_type: RecordType) -> bool {
    use RecordType::*;
    matches!(record_type, Progress | Changed | Tested | Verified | Done)
}

fn refuse_incomplete(draft: &Draft) -> Result<(), Problem> {
    let refuse = |message: &str, hint: &str| Err(Problem::new(message).hint(hint));
    if draft.text.trim().is_empty() {
        return refuse("the record's `text` is empty", "say what was decided, done or found");
    }
    if draft.record_type == RecordType::Decision && draft.why.as_ref().is_none_or(|why| why.trim().is_empty())
    {
        return refuse("a decision needs its reason", "add --why \"The reason\", or in JSON a \"why\"");
    }
    if draft.confidence.is_some_and(|confidence| !(0.0..=1.0).contains(&confidence)) {
        return refuse("`confidence` should be a number from 0 to 1", "write 80% as 0.8");
    }
    Ok(())
}
