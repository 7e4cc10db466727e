//! When two things are the same thing. Flags, replies, imports and merges all ask here.
//!
//! | Thing | Is known by |
//! |---|---|
//! | A goal, constraint, instruction or note | Its text, in any case, spacing or final full stop |
//! | A grounding doc | Its path, to the letter |
//! | A record in a log | Its id, as [`Record::id`] gives it |
//! | A record that is offered again | Its text, and having [nothing more to say](Record::says_all_of) |
//! | A record from an import | Its [`ImportKey`]; a decision record by its place, as `import/adr/earlier.rs` finds it |

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};
use xxhash_rust::xxh3::xxh3_64;

use super::{Field, List, NewRecord, Record, field};
use crate::json::Value;

/// Equal for two items of a list that are the same item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ItemKey(pub u64);

/// Equal for two records that state the same thing for the same reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wording(pub(super) u64);

/// Equal for two imports of one thing. The text is part of it, since a source can give two things one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImportKey(u64);

impl List {
    pub fn key_of(self, text: &str) -> ItemKey {
        match self {
            List::Grounding => ItemKey(xxh3_64(text.as_bytes())),
            _ => ItemKey(digest(&[&plain_form(text)])),
        }
    }
}

/// A record, whether it is in a log or on its way there.
pub trait Identified {
    fn text_of(&self, field: Field) -> Option<Cow<'_, str>>;

    fn wording(&self) -> Wording {
        let [text, why] = [field::TEXT, field::WHY].map(|it| self.text_of(it).unwrap_or_default());
        Wording(digest(&[&plain_form(&text), &plain_form(&why)]))
    }

    /// `None` for a record that was not imported.
    fn import_key(&self) -> Option<ImportKey> {
        let source = self.text_of(field::SOURCE)?;
        let text = self.text_of(field::TEXT).unwrap_or_default();
        Some(ImportKey(digest(&[&source, &plain_form(&text)])))
    }

    /// Equal for two records that have the same text.
    fn text_key(&self) -> ItemKey {
        List::Notes.key_of(&self.text_of(field::TEXT).unwrap_or_default())
    }
}

impl Identified for Record<'_> {
    fn text_of(&self, field: Field) -> Option<Cow<'_, str>> {
        self.field(field.name)
    }
}

impl Identified for NewRecord {
    fn text_of(&self, field: Field) -> Option<Cow<'_, str>> {
        self.get(field)
    }
}

/// The fields that do not make a repeated record a new one.
const NOT_COMPARED: [Field; 6] =
    [field::SUPERSEDES, field::RESOLVES, field::AGENT, field::MODEL, field::SESSION, field::BRANCH];

impl Record<'_> {
    /// Whether `new_record` says nothing that this record does not, leaving aside its links and who wrote it where.
    pub fn says_all_of(self, new_record: &NewRecord) -> bool {
        let mut compared = field::ALL.iter().filter(|field| !field.is_among(&NOT_COMPARED));
        compared.all(|field| self.agrees_with(new_record, *field))
            && new_record.others().all(|(name, value)| self.has_member(name, value))
    }

    fn agrees_with(self, new_record: &NewRecord, field: Field) -> bool {
        let Some(offered) = new_record.get(field) else { return true };
        self.field(field.name).is_some_and(|own| plain_form(&own) == plain_form(&offered))
    }

    fn has_member(self, name: &str, value: &Value) -> bool {
        self.node().member(name).is_some_and(|own| Value::of(&own) == *value)
    }

    /// For the record into which a goal, constraint, instruction or note was retired, which item that was.
    pub fn retired_item(self) -> Option<(List, ItemKey)> {
        let list = List::of_statements_called(&self.retired_kind()?)?;
        Some((list, list.key_of(&self.text())))
    }

    /// Tells apart two records that were given one id. Every machine works out the same number.
    pub fn distinction(self) -> u64 {
        digest(&[&self.type_word(), &self.text(), &self.why().unwrap_or_default()])
    }

    /// The id that this record takes when another has a better claim to its own.
    pub fn longer_id(self) -> String {
        format!("{}-{:04X}", self.id(), self.distinction() as u16)
    }

    /// The id that this record had, if it was given a [longer one](Self::longer_id).
    pub fn shorter_id(self) -> Option<String> {
        let id = self.id();
        let (shorter, ending) = id.rsplit_once('-')?;
        let was_lengthened = ending.len() == 4 && ending.bytes().all(|byte| byte.is_ascii_hexdigit());
        was_lengthened.then(|| shorter.to_owned())
    }
}

/// `text` without the differences that a reader would not count as any.
/// Stored note dates are found by a digest of this, so to change it is to change the format.
pub(super) fn plain_form(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        plain.push_str(word);
        plain.push(' ');
    }
    let length = plain.trim_end().trim_suffix(['.', '。']).len();
    plain.truncate(length);
    // Most text is ASCII, which needs no copy and has one spelling.
    if plain.is_ascii() {
        plain.make_ascii_lowercase();
        return plain;
    }
    let plain = plain.to_lowercase();
    if is_nfc(&plain) { plain } else { plain.nfc().collect() }
}

fn digest(parts: &[&str]) -> u64 {
    xxh3_64(parts.join("\0").as_bytes())
}
