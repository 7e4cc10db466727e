//! Taking what was forgotten out of one version of an entry.
//!
//! A tombstone is applied to a version once, and is then stored in that version. So if a version has both a thing
//! and its tombstone, the thing was added again on purpose, and it stays.

mod log;
mod tombstones;

use anyhow::Result;
use foldhash::HashSet;

use self::log::LogErasure;
use self::tombstones::TombstoneIndex;
use crate::json::{self, Edit, Holder, Path, Value};
use crate::model::time::Time;
use crate::model::{
    Entry, Erasable, FORGOTTEN_KEY, Field, List, Mark, NOTE_DATES_PATH, PLACEHOLDER, Record, Tombstone,
};
use crate::text::Decoded;

/// What replaces a forgotten text that is part of something that stays: a comment, another item, or a file that
/// does not parse.
pub const BLANKED: &str = "[forgotten]";

pub struct Erased<'a> {
    /// Without what is gone, and with the tombstones. Its `$revision` names the same writes as before.
    pub entry: Entry,
    pub gone: Vec<Erasable<'a>>,
    /// The records that only something now gone had ended. Each is retired, so that it stays ended.
    pub kept_ended: Vec<Record<'a>>,
}

/// Whether a record that has the id of a forgotten one, but other words, is that record after a hand edit.
/// Otherwise it is another machine's, and has the id by accident.
pub type IsEdited<'a> = &'a dyn Fn(Record) -> bool;

/// `entry` without the things that have these `marks`.
pub fn forget<'a>(entry: &'a Entry, marks: &[Mark], now: Time) -> Result<Erased<'a>> {
    let tombstones: Vec<_> = marks.iter().map(|mark| Tombstone { at: now, mark: *mark }).collect();
    erase(entry, &tombstones, None, &|_| false)
}

/// `version` without what `newer` has forgotten. `None` if it has all of those tombstones already.
pub fn catch_up<'a>(version: &'a Entry, newer: &Entry, is_edited: IsEdited) -> Result<Option<Erased<'a>>> {
    let known: HashSet<_> = version.tombstones().collect();
    let tombstones: Vec<_> = newer.tombstones().filter(|tombstone| !known.contains(tombstone)).collect();
    if tombstones.is_empty() {
        return Ok(None);
    }
    erase(version, &tombstones, Some(newer), is_edited).map(Some)
}

/// `newer` is the version that the tombstones come from, or `None` if `version` is the first to get them.
fn erase<'a>(
    version: &'a Entry,
    tombstones: &[Tombstone],
    newer: Option<&Entry>,
    is_edited: IsEdited,
) -> Result<Erased<'a>> {
    let forgotten = TombstoneIndex::of(tombstones);
    let mut edit = Edit::default();
    let mut gone = erase_outside_log(version, &forgotten, newer, &mut edit)?;
    let mut log = LogErasure::of(version, &forgotten, is_edited);
    if let Some(newer) = newer {
        log.spare_what_is_in(newer);
    }
    log.add_retirements_of_what_goes();
    gone.extend(log.reword(&mut edit)?);
    log.remove_dead_links(&mut edit)?;
    let kept_ended = log.keep_ended(&mut edit)?;
    gone.extend(log.remove(&mut edit)?);
    for tombstone in tombstones {
        edit.append(&Path::dotted(FORGOTTEN_KEY), Value::of(tombstone))?;
    }
    let entry = without_credentials(version.clone().edited(&edit)?, &forgotten, newer).sealed_like(version);
    Ok(Erased { entry, gone, kept_ended })
}

/// Blanks the forgotten credentials that are left in `entry`. Before they heard of the tombstone, someone may have
/// reworded the item or quoted its credential in another. A credential that `newer` still has is kept, except in
/// comments. With no `newer`, only comments change, since the person chose which items to forget.
fn without_credentials(entry: Entry, forgotten: &TombstoneIndex, newer: Option<&Entry>) -> Entry {
    if !forgotten.has_any_credential() {
        return entry;
    }
    let mut still_there = HashSet::default();
    for holder in newer.iter().flat_map(|newer| json::holders_of_credentials(newer.document().text())) {
        still_there.extend(holder.credentials.iter().map(|span| holder.text[span.clone()].to_owned()));
    }
    let has_to_go = |holder: &Holder, credential: &str| {
        let is_forgotten = forgotten.has(Mark::of_credential(credential));
        is_forgotten && (holder.is_comment || (newer.is_some() && !still_there.contains(credential)))
    };
    let Some(text) = json::without_credentials(entry.document().text(), BLANKED, has_to_go) else {
        return entry;
    };
    // Two keys may have become one, and then the entry is better left as it is than broken.
    let file = Decoded { text, encoding: entry.encoding() };
    Entry::parse(entry.lid().clone(), file, entry.document().name()).unwrap_or(entry)
}

fn erase_outside_log<'a>(
    version: &'a Entry,
    forgotten: &TombstoneIndex,
    newer: Option<&Entry>,
    edit: &mut Edit,
) -> Result<Vec<Erasable<'a>>> {
    // What `newer` has added again stays. If it were erased here, a merge would take it to have been deleted.
    let in_newer: HashSet<_> =
        newer.iter().flat_map(|newer| newer.erasables_outside_log()).map(|thing| thing.mark).collect();
    let mut gone = version.erasables_outside_log();
    gone.retain(|thing| {
        let is_forgotten = forgotten.has(thing.mark) || (newer.is_some() && is_blanked_item(thing));
        is_forgotten && !in_newer.contains(&thing.mark)
    });
    for thing in &gone {
        if Field::at(&thing.path.to_string()).is_some_and(|field| field.required) {
            edit.set(&thing.path, Value::of(PLACEHOLDER))?;
        } else {
            edit.remove(&thing.path)?;
        }
        if matches!(thing.mark, Mark::InList(List::Notes, _)) {
            remove_note_date(version, thing, edit)?;
        }
    }
    Ok(gone)
}

/// Whether a list's item was blanked in a draft that did not parse, and that has since been repaired.
fn is_blanked_item(thing: &Erasable) -> bool {
    matches!(thing.mark, Mark::InList(..)) && thing.text() == BLANKED
}

fn remove_note_date(version: &Entry, note: &Erasable, edit: &mut Edit) -> Result<()> {
    let path = Path::dotted(NOTE_DATES_PATH).key(&note.handle());
    if path.find(version.root()).is_some() && !edit.replaces(&path) {
        edit.remove(&path)?;
    }
    Ok(())
}
