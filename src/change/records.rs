//! Appending records, and the checks that a new one must pass.

use anyhow::{Result, bail};

use super::{Effect, Ended, Patch};
use crate::json::{Path, Value};
use crate::model::{Draft, Field, RecordId, RecordType, Standing, field, time};
use crate::{Command, Hint, Problem, hint, text};

impl Patch<'_> {
    /// Checks a record, dates and names it, and appends it.
    pub(super) fn add_record(&mut self, mut draft: Draft) -> Result<()> {
        refuse_incomplete(&draft)?;
        let mut ends = Vec::new();
        for (field, standing) in Standing::LINKS {
            let mut whole_ids = Vec::new();
            for id in draft.list(field) {
                let ended = self.link_target(id, standing)?;
                whole_ids.push(ended.id.clone());
                ends.push(ended);
            }
            draft.set(field, whole_ids);
        }
        match draft.get(field::ID) {
            Some(id) if self.ids.claim(&id) => {}
            Some(id) => {
                bail!(Problem::new(format!("the id {id} is taken")).hint("leave `id` out, and ulc sets one"))
            }
            None => draft.set(field::ID, self.reserve_id(&draft)),
        }
        self.advise(&draft);
        self.append_record(draft.or_with(field::AT, time::format(self.now)), ends)
    }

    /// A free id for `draft`, from its time if it has one.
    pub fn reserve_id(&mut self, draft: &Draft) -> String {
        let at = draft.get(field::AT);
        let start = RecordId::at(at.as_deref().and_then(time::parse).unwrap_or(self.now));
        let has_only_a_date = at.is_some_and(|at| at.len() <= 10);
        self.ids.first_free_from(if has_only_a_date { start.spread_by(&draft.text()) } else { start })
    }

    pub(super) fn append_record(&mut self, draft: Draft, ends: Vec<Ended>) -> Result<()> {
        let (id, record) = (draft.get(field::ID).unwrap_or_default().into_owned(), Value::of(&draft));
        self.edit.append(&Path::dotted("log"), record.clone())?;
        if let Some(part) = draft.texts().find(|part| text::has_credential(part)) {
            self.warn_of_credential(part, &format!("the record {id}"));
        }
        self.report.effects.push(Effect::Recorded { id, record_type: draft.record_type(), record, ends });
        Ok(())
    }

    fn link_target(&mut self, id: &str, standing: Standing) -> Result<Ended> {
        if self.ids.is_new(id) {
            return Ok(Ended { standing, id: id.to_owned(), text: String::new() });
        }
        let target = self.log().find(id)?;
        let id = target.record.id();
        self.author.permit_ending(&target, standing)?;
        if !target.is_active() {
            let current = self.log().in_force_for(target.index).record.id();
            let message =
                format!("{id} was already {}, and {current} stays in force", target.standing.word());
            self.warn(Problem::new(message).hint(Command::new("show").arg(current)));
        }
        if standing == Standing::Resolved && target.is(RecordType::Decision) {
            let message = format!("{id} is a decision, and resolving it takes it out of the block");
            let hint =
                hint!["if it was only carried out, run ", self.command("undo"), " and leave out --resolves"];
            self.warn(Problem::new(message).hint(hint));
        }
        Ok(Ended { standing, id: id.into(), text: target.record.text().into() })
    }

    fn advise(&mut self, draft: &Draft) {
        let mut advice: Vec<(&str, Hint)> = Vec::new();
        match draft.record_type() {
            RecordType::Done if !self.since_handoff(|it| it == RecordType::Tested) => {
                advice.push((
                    "done, with nothing tested since the last handoff",
                    self.command("add tested").arg("What you ran").into(),
                ));
            }
            RecordType::Handoff => {
                if !self.since_handoff(is_work) {
                    advice.push((
                        "a handoff with no progress since the last one",
                        self.command("add progress").arg("What you did").into(),
                    ));
                }
                if draft.get(field::NEXT).is_none() {
                    advice.push(("a handoff with no next step", "add --next \"What to do first\"".into()));
                }
            }
            RecordType::Changed if draft.list(field::FILES).is_empty() => {
                advice.push(("a change that names no file", "add --file PATH".into()));
            }
            _ => {}
        }
        for (key, meant) in
            draft.other_names().filter_map(|key| Some((key, Field::near_miss_of_record(key)?)))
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
    if draft.get(field::TEXT).is_none() {
        return refuse("the record's `text` is empty", "say what was decided, done or found");
    }
    if draft.record_type() == RecordType::Decision && draft.get(field::WHY).is_none() {
        return refuse("a decision needs its reason", "add --why \"The reason\", or in JSON a \"why\"");
    }
    if draft.number(field::CONFIDENCE).is_some_and(|confidence| !(0.0..=1.0).contains(&confidence)) {
        return refuse("`confidence` should be a number from 0 to 1", "write 80% as 0.8");
    }
    Ok(())
}
