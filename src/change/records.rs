//! Appending records, and the checks that a new one must pass.

use anyhow::{Result, bail};
use chrono::TimeDelta;

use super::repeats::LastingRecords;
use super::{Effect, Ended, Patch};
use crate::Problem;
use crate::json::{self, Path, Value};
use crate::model::{Draft, Item, Record, RecordId, RecordType, Standing, field, handle_of_record, time};

/// What a new record supersedes or resolves.
#[derive(Default)]
struct LinkTargets<'a> {
    /// Records that the same patch has added, of which only the id is known.
    added_by_patch: Vec<Ended>,
    /// Items of the entry, each with the standing that the link gives it.
    stored: Vec<(Item<'a>, Standing)>,
}

impl<'a> Patch<'a> {
    /// Checks a record, dates and names it, and appends it.
    pub(super) fn add_record(&mut self, mut draft: Draft) -> Result<()> {
        refuse_incomplete(&draft)?;
        let digest_as_given = LastingRecords::digest_of(&draft);
        if let Some(digest) = digest_as_given
            && let Some(id) = self.id_of_twin(&draft, digest)
        {
            self.warn_of_repeat(draft.record_type().word(), &draft.text());
            self.report.effects.push(Effect::Repeated { id });
            return Ok(());
        }
        // All that can refuse the record comes before any change.
        let targets = self.find_link_targets(&draft)?;
        if let Some(id) = draft.get(field::ID)
            && !self.ids.claim(&id)
        {
            bail!(Problem::new(format!("the id {id} is taken")).hint("leave `id` out, and ulc sets one"));
        }

        let ends = self.link_by_id(&mut draft, targets)?;
        let id = match draft.get(field::ID) {
            Some(id) => id.into_owned(),
            None => self.reserve_id(&draft),
        };
        self.lasting.remember(digest_as_given, &id, &ends);
        self.advise(&draft);
        let draft = self.dated(draft.with(field::ID, id));
        self.append_record(draft, ends)
    }

    /// Looks up the names in the links of `draft`, and changes nothing.
    fn find_link_targets(&mut self, draft: &Draft) -> Result<LinkTargets<'a>> {
        let mut targets = LinkTargets::default();
        for (field, standing) in Standing::LINKS {
            for name in draft.list(field) {
                if self.ids.is_new(name) {
                    let ended =
                        Ended { standing, id: name.clone(), kind: "record".into(), text: String::new() };
                    targets.added_by_patch.push(ended);
                } else {
                    for item in self.items_ended_by_link(name, standing, draft)? {
                        targets.stored.push((item, standing));
                    }
                }
            }
        }
        Ok(targets)
    }

    /// Replaces the names in the links of `draft` with the ids of their `targets`, and returns what it then ends.
    fn link_by_id(&mut self, draft: &mut Draft, targets: LinkTargets<'a>) -> Result<Vec<Ended>> {
        let mut ends = targets.added_by_patch;
        for (item, standing) in targets.stored {
            ends.push(self.link_to(&item, standing, draft)?);
        }
        for (field, standing) in Standing::LINKS {
            let in_this_field = ends.iter().filter(|ended| ended.standing == standing);
            let ids: Vec<_> = in_this_field.map(|ended| ended.id.clone()).collect();
            draft.set(field, ids);
        }
        Ok(ends)
    }

    /// Gives a record that has no time the present time, branch and session. It is ordered after every record in
    /// the log, even one from a machine whose clock was ahead.
    pub(super) fn dated(&self, draft: Draft) -> Draft {
        if draft.get(field::AT).is_some() {
            return draft;
        }
        let ahead = self
            .time_ahead_of_clock
            .get_or_init(|| self.entry.record_times_after(self.now).map(|(_, time)| time).max());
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
        let has_only_a_date = at.is_some_and(|at| at.len() <= "2027-01-31".len());
        let start = if has_only_a_date { start.spread_by(&draft.text()) } else { start };
        self.ids.claim_first_free_from(start)
    }

    /// As [`Self::reserve_id`], but an undated record gets an id with no time in it. The time of the import would
    /// be mistaken for its date.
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
        let id = draft.get(field::ID).unwrap_or_default().into_owned();
        let record = self.append_to_log(&draft)?;
        self.report.effects.push(Effect::Recorded { id, record_type: draft.record_type(), record, ends });
        Ok(())
    }

    pub(super) fn append_to_log(&mut self, draft: &Draft) -> Result<Value> {
        let record = Value::of(draft);
        self.edit.append(&Path::dotted("log"), record.clone())?;
        if json::has_credential(record.as_json()) {
            let id = draft.get(field::ID).unwrap_or_default();
            self.warn_of_credential(
                &format!("the record {}", crate::text::excerpt(&id, 80)),
                &handle_of(&record).unwrap_or_default(),
            );
        }
        Ok(record)
    }
}

fn handle_of(record: &Value) -> Option<String> {
    let document = record.parse().ok()?;
    Record::new(document.root()).map(handle_of_record)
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
