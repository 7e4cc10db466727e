//! Appending records, and the checks that a new one must pass.

use anyhow::{Result, bail};
use chrono::TimeDelta;

use super::repeats::LastingRecords;
use super::{Effect, Ended, Patch};
use crate::Problem;
use crate::json::{self, Path, Value};
use crate::model::{Item, NewRecord, Record, RecordId, RecordType, Standing, field, handle_of_record, time};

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
    pub(super) fn add_record(&mut self, mut new_record: NewRecord) -> Result<()> {
        refuse_incomplete(&new_record)?;
        let digest_as_given = LastingRecords::digest_of(&new_record);
        if let Some(digest) = digest_as_given
            && let Some(id) = self.id_of_twin(&new_record, digest)
        {
            self.warn_of_repeat(new_record.record_type().word(), &new_record.text());
            self.report.effects.push(Effect::Repeated { id });
            return Ok(());
        }
        // All that can refuse the record comes before any change.
        let targets = self.find_link_targets(&new_record)?;
        if let Some(id) = new_record.get(field::ID)
            && !self.ids.claim(&id)
        {
            bail!(Problem::new(format!("the id {id} is taken")).hint("leave `id` out, and ulc sets one"));
        }

        let ends = self.link_by_id(&mut new_record, targets)?;
        let id = match new_record.get(field::ID) {
            Some(id) => id.into_owned(),
            None => self.reserve_id(&new_record),
        };
        self.lasting.remember(digest_as_given, &id, &ends);
        self.advise(&new_record);
        let new_record = self.dated(new_record.with(field::ID, id));
        self.append_record(new_record, ends)
    }

    /// Looks up the names in the links of `new_record`, and changes nothing.
    fn find_link_targets(&mut self, new_record: &NewRecord) -> Result<LinkTargets<'a>> {
        let mut targets = LinkTargets::default();
        for (field, standing) in Standing::LINKS {
            for name in new_record.list(field) {
                if self.ids.is_new(name) {
                    let ended =
                        Ended { standing, id: name.clone(), kind: "record".into(), text: String::new() };
                    targets.added_by_patch.push(ended);
                } else {
                    for item in self.items_ended_by_link(name, standing, new_record)? {
                        targets.stored.push((item, standing));
                    }
                }
            }
        }
        Ok(targets)
    }

    /// Replaces the names in the links of `new_record` with the ids of their `targets`, and returns what it then ends.
    fn link_by_id(&mut self, new_record: &mut NewRecord, targets: LinkTargets<'a>) -> Result<Vec<Ended>> {
        let mut ends = targets.added_by_patch;
        for (item, standing) in targets.stored {
            ends.push(self.link_to(&item, standing, new_record)?);
        }
        for (field, standing) in Standing::LINKS {
            let in_this_field = ends.iter().filter(|ended| ended.standing == standing);
            let ids: Vec<_> = in_this_field.map(|ended| ended.id.clone()).collect();
            new_record.set(field, ids);
        }
        Ok(ends)
    }

    /// Gives a record that has no time the present time, branch and session. It is ordered after every record in
    /// the log, even one from a machine whose clock was ahead.
    pub(super) fn dated(&self, new_record: NewRecord) -> NewRecord {
        if new_record.get(field::AT).is_some() {
            return new_record;
        }
        let ahead = self
            .time_ahead_of_clock
            .get_or_init(|| self.entry.record_times_after(self.now).map(|(_, time)| time).max());
        let ordered_at = ahead.map(|latest| (latest + TimeDelta::milliseconds(1)).to_rfc3339());
        new_record
            .with(field::AT, time::format(self.now))
            .with(field::ORDERED_AT, ordered_at)
            .or_with(field::BRANCH, self.branch.clone())
            .or_with(field::SESSION, self.caller.as_ref().and_then(|caller| caller.session.clone()))
    }

    /// A free id for `new_record`, from its time if it has one.
    pub fn reserve_id(&mut self, new_record: &NewRecord) -> String {
        let at = new_record.get(field::AT);
        let start = RecordId::at(at.as_deref().and_then(time::parse).unwrap_or(self.now));
        let has_only_a_date = at.is_some_and(|at| at.len() <= "2027-01-31".len());
        let start = if has_only_a_date { start.spread_by(&new_record.text()) } else { start };
        self.ids.claim_first_free_from(start)
    }

    /// As [`Self::reserve_id`], but an undated record gets an id with no time in it. The time of the import would
    /// be mistaken for its date.
    pub fn reserve_import_id(&mut self, new_record: &NewRecord) -> String {
        if new_record.get(field::AT).is_some() {
            return self.reserve_id(new_record);
        }
        let content = [field::SOURCE, field::TEXT, field::WHY]
            .map(|it| new_record.get(it).unwrap_or_default())
            .join("\n");
        let mut ids = (0..).map(|attempt: u64| RecordId::derived(&format!("{content}\n{attempt}")));
        ids.find(|id| self.ids.claim(id)).expect("there is no end to the ids")
    }

    pub(super) fn append_record(&mut self, new_record: NewRecord, ends: Vec<Ended>) -> Result<()> {
        let id = new_record.get(field::ID).unwrap_or_default().into_owned();
        let record = self.append_to_log(&new_record)?;
        self.report.effects.push(Effect::Recorded {
            id,
            record_type: new_record.record_type(),
            record,
            ends,
        });
        Ok(())
    }

    pub(super) fn append_to_log(&mut self, new_record: &NewRecord) -> Result<Value> {
        let record = Value::of(new_record);
        self.edit.append(&Path::dotted("log"), record.clone())?;
        if json::has_credential(record.as_json()) {
            let id = new_record.get(field::ID).unwrap_or_default();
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

fn refuse_incomplete(new_record: &NewRecord) -> Result<(), Problem> {
    let refuse = |message: &str, hint: &str| Err(Problem::new(message).hint(hint));
    if new_record.get(field::TEXT).is_none() {
        return refuse("the record's `text` is empty", "say what was decided, done or found");
    }
    if new_record.record_type() == RecordType::Decision && new_record.get(field::WHY).is_none() {
        return refuse("a decision needs its reason", "add --why \"The reason\", or in JSON a \"why\"");
    }
    if new_record.number(field::CONFIDENCE).is_some_and(|confidence| !(0.0..=1.0).contains(&confidence)) {
        return refuse("`confidence` should be a number from 0 to 1", "write 80% as 0.8");
    }
    Ok(())
}
