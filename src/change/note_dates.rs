//! Keeping the table of note dates in step with the notes.

use anyhow::Result;
use foldhash::HashMap;
use indexmap::IndexMap;

use super::{Carried, Past, Patch};
use crate::json::{Kind, Path, Value};
use crate::model::{Entry, List, NOTE_DATES_PATH, NoteDate, NoteDates};

impl Patch<'_> {
    /// Gives every note a date. Each write does this, because it moves `as_of`, which is all that tells the age
    /// of a note without one.
    pub(super) fn date_the_notes(&mut self) -> Result<()> {
        let is_replaced = |dotted| self.edit.replaces(&Path::dotted(dotted));
        if is_replaced(List::Notes.path()) || is_replaced(NOTE_DATES_PATH) {
            return Ok(());
        }
        // A note that has no date was typed in by hand, so it is as old as the last save.
        let typed_at = match self.past.and_then(Past::saved_at) {
            Some(saved_at) => saved_at.min(self.now),
            None => self.now,
        };
        let changed_notes = self.lists.get(&List::Notes);
        let mut dates = Vec::new();
        for note in self.entry.texts(List::Notes) {
            if changed_notes.is_none_or(|notes| notes.keeps(List::Notes.key_of(&note))) {
                let date = self.note_dates().of(&note).unwrap_or(NoteDate::At(typed_at));
                dates.push((NoteDates::key_of(&note), date));
            }
        }
        if let Some(notes) = changed_notes {
            dates.extend(notes.added().map(|key| (List::Notes.handle_of(key), NoteDate::At(self.now))));
        }
        for change in changes_to_table(self.entry, &dates) {
            self.carry(change)?;
        }
        Ok(())
    }
}

/// The changes that leave `entry`'s table with these `dates` and no others. Each date comes with its note's
/// [key](NoteDates::key_of), and where a key is repeated the first date counts.
pub(super) fn changes_to_table(entry: &Entry, dates: &[(String, NoteDate)]) -> Vec<Carried> {
    let path = Path::dotted(NOTE_DATES_PATH);
    let mut wanted = IndexMap::<&str, String, foldhash::fast::RandomState>::default();
    for (key, date) in dates {
        wanted.entry(key).or_insert_with(|| date.to_string());
    }
    let Some(table) = entry.get(NOTE_DATES_PATH).filter(|table| table.kind() == Kind::Object) else {
        if wanted.is_empty() {
            return Vec::new();
        }
        return vec![Carried::Set(path, Value::of(&wanted))];
    };
    let stored: HashMap<_, _> = table.members().map(|member| (member.key(), member.as_str())).collect();
    let mut changes = Vec::new();
    for (key, date) in &wanted {
        let stored_date = stored.get(*key).and_then(Option::as_deref);
        if stored_date != Some(date) {
            changes.push(Carried::Set(path.key(key), Value::of(date)));
        }
    }
    for member in table.members() {
        let key = member.key();
        if !wanted.contains_key(&*key) {
            changes.push(Carried::Remove(path.key(&key)));
        }
    }
    changes
}
