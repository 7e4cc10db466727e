//! A record as the commands that list records print it.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Field, Lid, Logged};
use crate::json::Kind;

/// A record as `--json` prints it: every stored field, with `id`, `lid` and `standing`.
pub struct ListedRecord<'a> {
    pub lid: &'a Lid,
    pub logged: Logged<'a>,
}

impl ListedRecord<'_> {
    /// Keys that listings add, and that are therefore not a record's own.
    pub const ADDED_KEYS: &'static [&'static str] =
        &["lid", "standing", "score", "superseded_by", "resolved_by", "retired_by"];
}

impl Serialize for ListedRecord<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Logged { record, standing, .. } = self.logged;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &record.id())?;
        for member in record.node().members().filter(|member| member.kind() != Kind::Null) {
            match &*member.key() {
                key if key == "id" || Self::ADDED_KEYS.contains(&key) => {}
                "type" => map.serialize_entry("type", &record.type_word())?,
                key if Field::of_record(key).is_some_and(|field| field.shape.is_list()) => {
                    map.serialize_entry(key, &member.items().collect::<Vec<_>>())?;
                }
                key => map.serialize_entry(key, &member)?,
            }
        }
        map.serialize_entry("lid", self.lid)?;
        map.serialize_entry("standing", standing.word())?;
        if let Some(later) = self.logged.ended_by {
            map.serialize_entry(&format!("{}_by", standing.word()), &later.id())?;
        }
        map.end()
    }
}
