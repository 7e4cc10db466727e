//! One entry's file, and its fields.

use std::borrow::Cow;

use super::time::{self, Time};
use super::{Constraint, Field, Lid, List, Log, Record, SCHEMA_PATH, field, format};
use crate::Problem;
use crate::json::{Document, Edit, Kind, Node};
use crate::text::{self, Decoded, Encoding, Limit};

#[derive(Clone)]
pub struct Entry {
    lid: Lid,
    pub(super) document: Document,
    encoding: Encoding,
}

impl Entry {
    /// `name` is what errors call the file.
    pub fn parse(lid: Lid, file: Decoded, name: &str) -> Result<Self, Problem> {
        let document = Document::parse(file.text, name)?;
        let root = document.root();
        if root.kind() != Kind::Object {
            return Err(Problem::new(format!("an entry is an object, but this is {}", root.kind().noun()))
                .at(root.place())
                .hint("put the fields between { and }"));
        }
        Ok(Entry { lid, document, encoding: file.encoding })
    }

    pub fn from_bytes(lid: &Lid, bytes: Vec<u8>, name: &str) -> anyhow::Result<Self> {
        Limit::ENTRY.check(bytes.len() as u64, name)?;
        Ok(Entry::parse(lid.clone(), text::decode(bytes, name)?, name)?)
    }

    /// The entry that `edit` makes of this one.
    pub fn edited(self, edit: &Edit) -> anyhow::Result<Self> {
        Ok(Entry { document: self.document.edited(edit)?, ..self })
    }

    pub fn named(self, lid: Lid) -> Self {
        Entry { lid, ..self }
    }

    /// The profile of someone who has not written to it yet.
    pub fn new_profile() -> Self {
        let fields = serde_json::json!({
            "$schema": SCHEMA_PATH,
            "lid": Lid::profile(),
            "project": "Profile",
            "summary": "What holds for me in every project",
            "created_at": time::format(time::now()),
        });
        let file = Decoded { text: format!("{fields:#}\n"), encoding: Encoding::Utf8 };
        Entry::parse(Lid::profile(), file, "a new profile").expect("an object parses")
    }

    /// An entry with no fields, for the patch that creates one.
    pub fn blank(lid: Lid) -> Self {
        let file = Decoded { text: "{}\n".into(), encoding: Encoding::Utf8 };
        Entry::parse(lid, file, "a new entry").expect("an empty object parses")
    }

    /// The file's name, which is the entry's identity whatever its `lid` field says.
    pub fn lid(&self) -> &Lid {
        &self.lid
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The file's bytes, in the encoding that it came in.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        self.encoding.encode(self.document.text())
    }

    pub fn root(&self) -> Node<'_> {
        self.document.root()
    }

    /// The value at a dotted path, unless it is missing or `null`.
    pub fn get(&self, path: &str) -> Option<Node<'_>> {
        path.split('.').try_fold(self.root(), Node::get)
    }

    pub(super) fn text(&self, path: &str) -> Option<Cow<'_, str>> {
        self.get(path)?.text()
    }

    /// False if someone has typed text or a list where the object `last_state` belongs.
    pub fn has_room_for_notes(&self) -> bool {
        self.get("last_state").is_none_or(|state| state.kind() == Kind::Object)
    }

    /// The entry that the file says it is. In a copy, that is not the one that its name says.
    pub fn stated_lid(&self) -> Option<Cow<'_, str>> {
        self.text("lid")
    }

    pub fn project(&self) -> Cow<'_, str> {
        self.text("project").unwrap_or_default()
    }

    pub fn summary(&self) -> Cow<'_, str> {
        self.text("summary").unwrap_or_default()
    }

    pub fn created_at(&self) -> Cow<'_, str> {
        self.text("created_at").unwrap_or_default()
    }

    pub fn modified_at(&self) -> Option<Cow<'_, str>> {
        self.text("modified_at")
    }

    pub fn as_of(&self) -> Option<Cow<'_, str>> {
        self.text("last_state.as_of")
    }

    pub fn tone(&self) -> Option<Cow<'_, str>> {
        self.text("style.tone")
    }

    pub fn format(&self) -> Option<Cow<'_, str>> {
        self.text("style.format")
    }

    pub fn ask_when_uncertain(&self) -> Option<bool> {
        self.get("style.ask_when_uncertain")?.flag()
    }

    pub fn budget(&self) -> Option<usize> {
        format::byte_count(self.get("wake.budget")?)
    }

    pub fn wants_profile(&self) -> bool {
        self.get("wake.profile").and_then(Node::flag).unwrap_or(true)
    }

    pub fn is_archived(&self) -> bool {
        self.get("archived").and_then(Node::flag).unwrap_or(false)
    }

    pub fn template(&self) -> Option<Cow<'_, str>> {
        self.text("wake.template")
    }

    pub fn items(&self, list: List) -> impl Iterator<Item = Node<'_>> {
        self.get(list.path()).into_iter().flat_map(Node::items)
    }

    pub fn texts(&self, list: List) -> impl Iterator<Item = Cow<'_, str>> {
        self.items(list).filter_map(Node::text)
    }

    pub fn constraints(&self) -> impl Iterator<Item = Constraint<'_>> {
        self.items(List::Constraints).filter_map(Constraint::read)
    }

    /// Whether this is an entry at all, however incomplete, and not some other JSON file.
    pub fn is_recognisable(&self) -> bool {
        self.get("lid").or(self.get("project")).is_some()
    }

    /// In doubt, an entry is private: a `"Private": "maybe"` must not leak it.
    pub fn is_private(&self) -> bool {
        let says_so = |member: Node| member.kind() != Kind::Null && member.flag() != Some(false);
        self.root()
            .members()
            .any(|member| member.key().trim().eq_ignore_ascii_case("private") && says_so(member))
    }

    /// The records in the file's order. [`Entry::log`] has their true order and standing.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.root().container_items_of("log").filter_map(Record::new)
    }

    /// Each record that has a time after `start` or is ordered by one, with the later of the two.
    pub fn record_times_after(&self, start: Time) -> impl Iterator<Item = (Record<'_>, Time)> {
        // A time begins with its date, so nearly all are ruled out without being parsed. Two days allow for any
        // difference of time zones.
        let earliest_day = (start - chrono::TimeDelta::days(2)).date_naive().to_string();
        self.records().filter_map(move |record| {
            let time_in = |field: Field| {
                let text = record.node().get(field.name)?.as_str()?;
                if *text < *earliest_day {
                    return None;
                }
                time::parse(&text)
            };
            let time = time_in(field::AT).max(time_in(field::ORDERED_AT))?;
            (time > start).then_some((record, time))
        })
    }

    pub fn log(&self) -> Log<'_> {
        Log::new(self)
    }
}
