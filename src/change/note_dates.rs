//! Keeping the table of note dates in step with the notes.

use foldhash::HashSet;

use super::Carried;
use crate::json::{Kind, Path, Value};
use crate::model::{Entry, NOTE_DATES_PATH, NoteDate};

/// The changes that make `entry`'s table say `wanted`, which is by [key](crate::model::NoteDates::key_of),
/// and nothing else.
pub(super) fn changes_to_table(entry: &Entry, wanted: &[(String, NoteDate)]) -> Vec<Carried> {
    let path = Path::dotted(NOTE_DATES_PATH);
    let mut keys = HashSet::default();
    let wanted: Vec<_> = wanted.iter().filter(|(key, _)| keys.insert(key.as_str())).collect();
    let Some(table) = entry.get(NOTE_DATES_PATH).filter(|table| table.kind() == Kind::Object) else {
        let whole: indexmap::IndexMap<_, _> =
            wanted.iter().map(|(key, date)| (key, date.to_string())).collect();
        return Vec::from_iter((!whole.is_empty()).then(|| Carried::Set(path, Value::of(&whole))));
    };
    let stored: foldhash::HashMap<_, _> =
        table.members().map(|member| (member.key(), member.as_str())).collect();
    let mut changes = Vec::new();
    for (key, date) in wanted {
        let date = date.to_string();
        if stored.get(key.as_str()).and_then(Option::as_deref) != Some(&date) {
            changes.push(Carried::Set(path.key(key), Value::of(&date)));
        }
    }
    let unused = table.members().map(|member| member.key()).filter(|key| !keys.contains(&**key));
    changes.extend(unused.map(|key| Carried::Remove(path.key(&key))));
    changes
}
