//! Which item a person or a model means by an id, a handle, a text or a piece of one.

use std::cell::OnceCell;

use super::identity::plain_form;
use super::item::HANDLE_LENGTH;
use super::item_table::ItemTable;
use super::{Current, Erasable, Item, List, Log, RecordType, Severity, time};
use crate::text::{self, REDACTED};

/// An id's ending or a piece of text that is shorter than this can fit by accident.
const TELLING_LENGTH: usize = 4;

/// The fields of a record that hold nothing that its writer said.
const FIELDS_WITHOUT_WORDS: [&str; 5] = ["id", "at", "type", "supersedes", "resolves"];

pub enum Named<'a> {
    /// One item, or several of one kind with one text, which are one thing said more than once.
    InForce(Vec<Item<'a>>),
    Ended(Item<'a>),
    Ambiguous(Vec<Item<'a>>),
    Unknown,
}

/// How much of an item's text a name has to give.
#[derive(Clone, Copy, PartialEq)]
pub enum NameMatching {
    WholeText,
    PieceOfText,
}

/// Looks names up in one entry. Each table is built when a name first needs it.
#[derive(Default)]
pub struct NameIndex<'a> {
    by_handle: OnceCell<ItemTable<'a>>,
    by_text: OnceCell<ItemTable<'a>>,
    by_redacted_text: OnceCell<ItemTable<'a>>,
}

impl<'a> NameIndex<'a> {
    /// Tries, in order: a whole id, a handle, a whole text, and the ending of an id or a piece of text.
    pub fn find(&self, log: &Log<'a>, name: &str, matching: NameMatching) -> Named<'a> {
        let name = name.trim();
        if let Some(logged) = log.named(name)
            && logged.record.id().eq_ignore_ascii_case(name)
        {
            return Named::among(vec![Item::Record(logged)]);
        }
        if let Some(items) = self.with_handle(log, without_brackets(name)) {
            return Named::among(items);
        }
        if let Some(items) = self.with_text(log, name) {
            return Named::among(items);
        }
        // What is in brackets was copied from a listing, so it is no piece of text.
        if let Some(id) = in_brackets(name) {
            return match log.named(id) {
                Some(logged) => Named::among(vec![Item::Record(logged)]),
                None => Named::Unknown,
            };
        }
        named_in_part(log, name, matching)
    }

    fn with_text(&self, log: &Log<'a>, name: &str) -> Option<Vec<Item<'a>>> {
        let by_text = self.by_text.get_or_init(|| ItemTable::of(log, |item| plain_form(&item.text())));
        if let Some(items) = spellings(name).find_map(|text| by_text.get(log, &plain_form(text))) {
            return Some(items);
        }
        if !name.contains(REDACTED) {
            return None;
        }
        // A model quotes what it was shown.
        let as_shown = |item: &Item| plain_form(&text::redacted(&item.text()));
        let by_shown_text = self.by_redacted_text.get_or_init(|| ItemTable::of(log, as_shown));
        spellings(name).find_map(|text| by_shown_text.get(log, &plain_form(text)))
    }

    fn with_handle(&self, log: &Log<'a>, name: &str) -> Option<Vec<Item<'a>>> {
        if name.len() != HANDLE_LENGTH {
            return None;
        }
        self.by_handle.get_or_init(|| ItemTable::of(log, Item::handle)).get(log, &name.to_lowercase())
    }
}

/// What `name` names as the ending of an id or, if `matching` allows that, as a piece of text.
fn named_in_part<'a>(log: &Log<'a>, name: &str, matching: NameMatching) -> Named<'a> {
    let mut candidates: Vec<_> = log.with_id_ending_in(name).take(10).map(Item::Record).collect();
    let fits_an_id = !candidates.is_empty();
    let is_surely_an_id = fits_an_id && name.len() >= TELLING_LENGTH;
    if matching == NameMatching::PieceOfText && !is_surely_an_id {
        candidates.extend(with_piece(log, name));
    }
    // The ending of an id has to fit nothing else, not even something that has ended.
    if fits_an_id && candidates.len() > 1 {
        return Named::Ambiguous(candidates);
    }
    Named::among(candidates)
}

impl<'a> Named<'a> {
    fn among(candidates: Vec<Item<'a>>) -> Self {
        let (in_force, mut ended): (Vec<_>, Vec<_>) = candidates.into_iter().partition(Item::is_in_force);
        let Some(first) = in_force.first() else {
            // The record that was ended says more than the one that retired it.
            ended.sort_by_key(|item| !item.is(RecordType::Retired));
            return ended.pop().map_or(Named::Unknown, Named::Ended);
        };
        let (kind, text) = (first.kind(), plain_form(&first.text()));
        if in_force.iter().all(|item| item.kind() == kind && plain_form(&item.text()) == text) {
            return Named::InForce(in_force);
        }
        // A record of how things stood often repeats a note or a goal, and is seldom what is meant.
        let has_one_text = in_force.iter().all(|item| plain_form(&item.text()) == text);
        let lasting: Vec<_> = in_force.iter().filter(|item| !is_passing(item)).cloned().collect();
        if has_one_text && !lasting.is_empty() && lasting.len() < in_force.len() {
            return Named::among(lasting);
        }
        Named::Ambiguous(in_force)
    }
}

fn is_passing(item: &Item) -> bool {
    item.as_record().and_then(|logged| logged.record_type).is_some_and(RecordType::passes)
}

impl Item<'_> {
    /// Whether `name` is the item's id, an ending of that, its handle or its whole text.
    pub fn answers_to(&self, name: &str) -> bool {
        let name = without_brackets(name);
        let has_ending =
            matches!(self, Item::Record(it) if it.record.id().to_lowercase().ends_with(&name.to_lowercase()));
        let text = plain_form(&self.text());
        has_ending
            || self.handle().eq_ignore_ascii_case(name)
            || spellings(name).any(|it| plain_form(it) == text)
    }
}

/// How a name fits a thing, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameFit {
    IdOrHandle,
    WholeText,
    EndOfId,
    Piece,
}

impl Erasable<'_> {
    pub fn fit(&self, name: &str) -> Option<NameFit> {
        let bare = without_brackets(name).to_lowercase();
        let id = self.record.map(|record| record.id().to_lowercase());
        if self.handle() == bare || id.as_ref() == Some(&bare) {
            return Some(NameFit::IdOrHandle);
        }
        let text = plain_form(&self.text());
        if !text.is_empty() && spellings(name.trim()).any(|it| plain_form(it) == text) {
            return Some(NameFit::WholeText);
        }
        if bare.len() >= TELLING_LENGTH && id.is_some_and(|id| id.ends_with(&bare)) {
            return Some(NameFit::EndOfId);
        }
        self.has_piece_in_any_field(&plain_form(name)).then_some(NameFit::Piece)
    }

    fn has_piece_in_any_field(&self, piece: &str) -> bool {
        // Someone may remember only the middle of a key, so a long piece may begin anywhere.
        let may_begin_anywhere = piece.len() >= 2 * TELLING_LENGTH;
        for (field, text) in self.texts() {
            if FIELDS_WITHOUT_WORDS.contains(&&*field) {
                continue;
            }
            let text = plain_form(&text);
            if has_piece(&text, piece) || (may_begin_anywhere && text.contains(piece)) {
                return true;
            }
        }
        false
    }
}

impl List {
    /// The handles that an item of this list would have, if `name` names it by its handle or its whole text.
    pub fn handles_named_by(self, name: &str) -> impl Iterator<Item = String> {
        let as_handle = without_brackets(name).to_lowercase();
        spellings(name).map(move |text| self.handle_of(self.key_of(text))).chain([as_handle])
    }
}

/// The items in force that have `piece` in their text. Records too old for a block count only if nothing else does.
fn with_piece<'a>(log: &Log<'a>, piece: &str) -> Vec<Item<'a>> {
    let piece = plain_form(piece);
    let fits = |item: &Item| has_piece(&plain_form(&item.text()), &piece);
    let current: Vec<_> = Current::of(log, None).items(log).into_iter().filter(fits).collect();
    if !current.is_empty() {
        return current;
    }
    log.newest_first().filter(|logged| logged.is_active()).map(Item::Record).filter(fits).collect()
}

/// A piece begins where a word does, and a short one also ends where one does: "no" is no piece of "not".
fn has_piece(text: &str, piece: &str) -> bool {
    if piece.is_empty() {
        return false;
    }
    let may_end_anywhere = piece.chars().count() >= TELLING_LENGTH;
    text.match_indices(piece).any(|(start, _)| {
        !is_inside_word(text, start) && (may_end_anywhere || !is_inside_word(text, start + piece.len()))
    })
}

fn is_inside_word(text: &str, at: usize) -> bool {
    // From Thai on, Unicode has the scripts that put no spaces between words.
    let is_word_part = |c: char| c.is_alphanumeric() && c < '\u{E00}';
    text[..at].ends_with(is_word_part) && text[at..].starts_with(is_word_part)
}

/// What is between the brackets of `[handle]`, or of a whole line that begins so.
fn in_brackets(name: &str) -> Option<&str> {
    Some(name.strip_prefix('[')?.split_once(']')?.0)
}

fn without_brackets(name: &str) -> &str {
    in_brackets(name.trim()).unwrap_or(name.trim())
}

/// `text`, then the same without what the block puts around it, since a model quotes what it sees.
fn spellings(text: &str) -> impl Iterator<Item = &str> {
    let without_severity = Severity::split_from(text).map(|(bare, _)| bare);
    [Some(text), without_severity, after_date(text)].into_iter().flatten()
}

/// What follows the `(2027-01-31) ` or `(by 2027-01-31) ` that the block puts before a note.
fn after_date(text: &str) -> Option<&str> {
    let (date, rest) = text.strip_prefix('(')?.split_once(") ")?;
    time::parse_date(date.trim_start_matches("by "))?;
    Some(rest)
}
