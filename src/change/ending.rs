//! Ending things: `retire`, and the links of a new record.
//!
//! The log is append-only, so a retirement is a record too. For a goal, constraint, instruction or note,
//! that record is where its words go when it leaves its list.

use anyhow::Result;

use super::policy::WayOfEnding;
use super::{Effect, Ended, Patch, Retirement};
use crate::json::Value;
use crate::model::{
    Item, Lid, List, ListItem, Logged, NameMatching, Named, NewRecord, Outcome, RecordType, Severity,
    Standing, field, noun_for,
};
use crate::{Command, Problem, hint, text};

/// How many things an error lists when a name fits several.
const MOST_CANDIDATES: usize = 8;

impl<'a> Patch<'a> {
    /// What `name` names for this patch's author. It is an error if that is nothing, or several things.
    pub fn find(&self, name: &str) -> Result<Named<'a>, Problem> {
        let lid = self.entry.lid();
        match self.names.find(self.log(), name, self.author.name_matching()) {
            // To name something that has since been removed is no mistake, so it is left to the caller.
            Named::Unknown if self.was_in_a_list(&List::OF_STATEMENTS, name) => Ok(Named::Unknown),
            Named::Unknown => Err(unknown_name(name, lid)),
            Named::Ambiguous(candidates) => Err(ambiguous_name(name, lid, &candidates)),
            found => Ok(found),
        }
    }

    pub(super) fn retire(&mut self, retirement: Retirement) -> Result<()> {
        let items = match self.find(&retirement.name)? {
            Named::InForce(items) => items,
            Named::Ended(item) => {
                let message = format!(
                    "the {} \"{}\" has already ended",
                    noun_for(&item.kind()),
                    text::excerpt(&item.text(), 80)
                );
                self.warn(Problem::new(message));
                return Ok(());
            }
            _ => {
                self.warn_of_deleted(&retirement.name);
                return Ok(());
            }
        };
        for item in items {
            if !self.retired.contains_key(&item.handle()) {
                self.retire_item(&item, &retirement)?;
            }
        }
        Ok(())
    }

    fn retire_item(&mut self, item: &Item, retirement: &Retirement) -> Result<()> {
        let (way, outcome) = if retirement.is_done {
            (WayOfEnding::RetiringAsDone, Outcome::Done)
        } else {
            (WayOfEnding::Retiring, Outcome::Dropped)
        };
        self.permit_ending(item, way)?;
        if retirement.is_done && item.is(RecordType::Decision) {
            self.warn_that_decision_leaves(item);
        }
        let new_record = self
            .retirement_of(item)
            .with(field::WHY, retirement.why.clone())
            .with(field::RETIRED_AS, outcome.word())
            .with(field::AGENT, &*retirement.agent);
        self.append_retirement(item, new_record)?;
        let (kind, text) = (item.kind(), item.text_with_severity());
        self.report.effects.push(Effect::Retired { kind, text, why: retirement.why.clone(), outcome });
        Ok(())
    }

    /// What one name in a new record's `supersedes` or `resolves` stands for. Nothing is changed yet.
    pub(super) fn items_ended_by_link(
        &mut self,
        name: &str,
        standing: Standing,
        by: &NewRecord,
    ) -> Result<Vec<Item<'a>>> {
        let items = match self.find(name)? {
            Named::InForce(items) => items,
            Named::Ended(Item::Record(target)) => {
                self.warn_of_link_to_ended(target);
                vec![Item::Record(target)]
            }
            _ => {
                self.warn_of_deleted(name);
                Vec::new()
            }
        };
        let way = if standing == Standing::Resolved {
            WayOfEnding::Resolving(by.record_type())
        } else {
            WayOfEnding::Superseding
        };
        for item in &items {
            self.permit_ending(item, way)?;
            if standing == Standing::Resolved && item.is(RecordType::Decision) {
                self.warn_that_decision_leaves(item);
            }
        }
        Ok(items)
    }

    fn permit_ending(&self, item: &Item, way: WayOfEnding) -> Result<(), Problem> {
        self.author.permit_ending(item, way)?;
        if let Some(caller) = &self.caller {
            caller.permit_ending(item, way)?;
        }
        Ok(())
    }

    /// Gives `item` an id that `by` can link to, which for a list's item means moving it into the log.
    pub(super) fn link_to(&mut self, item: &Item<'a>, standing: Standing, by: &NewRecord) -> Result<Ended> {
        let id = match (item, self.retired.get(&item.handle())) {
            (Item::Record(logged), _) => logged.record.id().into_owned(),
            (Item::InList(_), Some(id)) => id.clone(),
            (Item::InList(_), None) => {
                let new_record =
                    self.retirement_of(item).with(field::AGENT, by.get(field::AGENT).map(String::from));
                self.append_retirement(item, new_record)?
            }
        };
        Ok(Ended { standing, id, kind: item.kind(), text: item.text_with_severity() })
    }

    fn retirement_of(&self, item: &Item) -> NewRecord {
        let new_record =
            NewRecord::new(RecordType::Retired, item.text()).with(field::RETIRED_KIND, item.kind());
        match item {
            Item::Record(logged) => new_record.with(field::RESOLVES, vec![logged.record.id().into_owned()]),
            Item::InList(item) => self.with_details_of(item, new_record),
        }
    }

    /// Adds what else the list knew of the item, so that none of it is lost.
    fn with_details_of(&self, item: &ListItem, new_record: NewRecord) -> NewRecord {
        let noted_at = if item.list == List::Notes { self.note_dates().of(&item.text) } else { None };
        let mut new_record = new_record
            .with(field::SEVERITY, Severity::of(item.node))
            .with(field::NOTED_AT, noted_at.map(|date| date.to_string()));
        let has_other_fields =
            item.node.members().any(|member| !matches!(&*member.key(), "text" | "severity"));
        if has_other_fields {
            new_record.keep_other("item", Value::of(&item.node));
        }
        new_record
    }

    fn append_retirement(&mut self, item: &Item, new_record: NewRecord) -> Result<String> {
        if let Item::InList(item) = item {
            self.take_out(item.list, item.key())?;
        }
        let id = self.reserve_id(&new_record);
        let new_record = self.dated(new_record.with(field::ID, &*id));
        self.append_to_log(&new_record)?;
        self.retired.insert(item.handle(), id.clone());
        Ok(id)
    }

    fn warn_of_link_to_ended(&mut self, target: Logged) {
        let mut warning =
            Problem::new(format!("{} was already {}", target.record.id(), target.standing.word()));
        let current = self.log().in_force_for(target.index);
        if current.is_active() {
            warning.message += &format!(", and {} stays in force", current.record.id());
            warning = warning.hint(Command::new("show").arg(current.record.id()));
        }
        self.warn(warning);
    }

    fn warn_that_decision_leaves(&mut self, decision: &Item) {
        let message = format!(
            "\"{}\" is a decision, and this takes it out of the block",
            text::excerpt(&decision.text(), 80)
        );
        let hint = hint![
            "one that was carried out still holds; once this is saved, ",
            self.command("undo"),
            " takes it back"
        ];
        self.warn(Problem::new(message).hint(hint));
    }

    /// A reply from an old clipboard looks just like one that says something is true again.
    pub(super) fn warn_if_retired_before(&mut self, text: &str) {
        if let Named::Ended(Item::Record(logged)) = self.names.find(self.log(), text, NameMatching::WholeText)
            && logged.standing == Standing::Retired
        {
            let day = logged.ended_by.unwrap_or(logged.record).date().unwrap_or_default();
            self.warn(Problem::new(format!(
                "\"{}\" was retired on {day}, and this brings it back",
                text::excerpt(text, 80)
            )));
        }
    }

    fn warn_of_deleted(&mut self, name: &str) {
        self.warn(Problem::new(format!("\"{}\" has already been removed", text::excerpt(name, 80))));
    }
}

fn unknown_name(name: &str, lid: &Lid) -> Problem {
    let name = text::excerpt(name, 80);
    Problem::new(format!("no record in {lid}, and nothing in its lists, goes by \"{name}\""))
        .hint(hint![Command::new("debrief").of(lid), " lists what is in force, each with its handle"])
}

fn ambiguous_name(name: &str, lid: &Lid, candidates: &[Item]) -> Problem {
    let mut message = format!("\"{}\" fits more than one thing in {lid}:", text::excerpt(name, 80));
    for item in candidates.iter().take(MOST_CANDIDATES) {
        message += &format!("\n  [{}] {}: {}", item.handle(), item.kind(), text::excerpt(&item.text(), 80));
    }
    Problem::new(message).hint("give more of it, or its handle")
}
