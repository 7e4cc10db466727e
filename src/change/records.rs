//! Appending records, and the checks that a new one must pass.

use anyhow::{Result, bail};
use chrono::TimeDelta;

use super::repeats::Lasting;
use super::{Effect, Ended, Patch};
use crate::json::{self, Path, Value};
use crate::model::{Draft, Field, Record, RecordId, RecordType, Standing, field, handle_of_record, time};
use crate::{Hint, Problem};

impl Patch<'_> {
    /// Checks a record, dates and names it, and appends it.
    pub(super) fn add_record(&mut self, mut draft: Draft) -> Result<()> {
        refuse_incomplete(&draft)?;
        let as_given = draft.record_type().lasts().then(|| Lasting::digest_of(&draft));
        if let Some(id) = as_given.and_then(|digest| self.id_of_twin(&draft, digest)) {
            self.warn_of_repeat(draft.record_type().word(), &draft.text());
            self.report.effects.push(Effect::Repeated { id });
            return Ok(());
        }
        // All that can refuse the record comes before any change.
        let (mut targets, mut ids_in_this_patch) = (Vec::new(), Vec::new());
        for (field, standing) in Standing::LINKS {
            for name in draft.list(field) {
                if self.ids.is_new(name) {
                    ids_in_this_patch.push(Ended {
                        standing,
                        id: name.clone(),
                        kind: "record".into(),
                        text: String::new(),
                    });
                } else {
                    targets.extend(
                        self.link_targets(name, standing, &draft)?.into_iter().map(|item| (item, standing)),
                    );
                }
            }
        }
        if let Some(id) = draft.get(field::ID)
            && !self.ids.claim(&id)
        {
            bail!(Problem::new(format!("the id {id} is taken")).hint("leave `id` out, and ulc sets one"));
        }

        let mut ends = ids_in_this_patch;
        for (item, standing) in targets {
            ends.push(self.link_to(&item, standing, &draft)?);
        }
        for (field, standing) in Standing::LINKS {
            draft.set(
                field,
                Vec::from_iter(ends.iter().filter(|it| it.standing == standing).map(|it| it.id.clone())),
            );
        }
        let id = draft.get(field::ID).map(String::from).unwrap_or_else(|| self.reserve_id(&draft));
        self.lasting.note_record(as_given, &id, &ends);
        self.advise(&draft);
        let draft = self.dated(draft.with(field::ID, id));
        self.append_record(draft, ends)
    }

    /// A record that brings no time is made here and now, and is newer than all before it whatever their clocks said.
    pub(super) fn dated(&self, draft: Draft) -> Draft {
        if draft.get(field::AT).is_some() {
            return draft;
        }
        let ahead =
            self.ahead.get_or_init(|| self.entry.record_times_after(self.now).map(|(_, time)| time).max());
        let ordered_at = ahead.map(|latest| (latest + TimeDelta::milliseconds(1)).to_rfc3339());
        draft
            .with(field::AT, time::format(self.now))
            .with(field::ORDERED_AT, ordered_at)
            .or_with(field::BRANCH, self.branch.clone())
            .or_with(field::SESSION, self.caller.as_ref().and_then(|caller| caller.session.clone()))
    }

    /// A free id for `draft`, from its time if it has one.
    pub fn reserve_id(&mut self, draft: &Draft) -> String {
        let at = draft.get(field::AT);
        let start = RecordId::at(at.as_deref().and_then(time::parse).unwrap_or(self.now));
        let has_only_a_date = at.is_some_and(|at| at.len() <= 10);
        self.ids.first_free_from(if has_only_a_date { start.spread_by(&draft.text()) } else { start })
    }

    /// As [`Self::reserve_id`], but an undated record gets an id with no time in it, which would pass for its date.
    pub fn reserve_import_id(&mut self, draft: &Draft) -> String {
        if draft.get(field::AT).is_some() {
            return self.reserve_id(draft);
        }
        let content =
            [field::SOURCE, field::TEXT, field::WHY].map(|it| draft.get(it).unwrap_or_default()).join("\n");
        let mut ids = (0..).map(|attempt: u64| RecordId::derived(&format!("{content}\n{attempt}")));
        ids.find(|id| self.ids.claim(id)).expect("there is no end to the ids")
    }

    pub(super) fn append_record(&mut self, draft: Draft, ends: Vec<Ended>) -> Result<()> {
        let (id, record) =
            (draft.get(field::ID).unwrap_or_default().into_owned(), self.append_to_log(&draft)?);
        self.report.effects.push(Effect::Recorded { id, record_type: draft.record_type(), record, ends });
        Ok(())
    }

    pub(super) fn append_to_log(&mut self, draft: &Draft) -> Result<Value> {
        let record = Value::of(draft);
        self.edit.append(&Path::dotted("log"), record.clone())?;
        if json::has_credential(record.as_json()) {
            let handle = record.parse().ok().and_then(|it| Some(handle_of_record(Record::new(it.root())?)));
            let id = draft.get(field::ID).unwrap_or_default();
            self.warn_of_credential(&format!("the record {id}"), &handle.unwrap_or_default());
        }
        Ok(record)
    }

    fn advise(&mut self, draft: &Draft) {
        let mut advice: Vec<(&str, Hint)> = Vec::new();
        let is_coding_agent = self.author.is_coding_agent(draft);
        match draft.record_type() {
            RecordType::Done if is_coding_agent && !self.since_handoff(|it| it == RecordType::Tested) => {
                advice.push((
                    "done, with nothing tested since the last handoff",
                    self.command("add tested").arg("What you ran").into(),
                ));
            }
            RecordType::Handoff => {
                if is_coding_agent && !self.since_handoff(RecordType::is_work) {
                    advice.push((
                        "a handoff with no progress since the last one",
                        self.command("add progress").arg("What you did").into(),
                    ));
                }
                if draft.get(field::NEXT).is_none() {
                    advice.push(("a handoff with no next step", "add --next \"What to do first\"".into()));
                }
            }
            RecordType::Changed if is_coding_agent && draft.list(field::FILES).is_empty() => {
                advice.push(("a change that names no file", "add --file PATH".into()));
            }
            _ => {}
        }
        for (key, meant) in
            draft.others().filter_map(|(key, _)| Some((key, Field::near_miss_of_record(key)?)))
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
