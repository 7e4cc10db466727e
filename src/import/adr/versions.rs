//! Turns records into log records. The log is append-only, so a record that has changed since
//! the last import becomes a new one that supersedes its earlier self.

use std::borrow::Cow;

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::Adr;
use super::links::{Fate, fates};
use super::status::Status;
use crate::Problem;
use crate::change::{Draft, Patch};
use crate::import::Tally;
use crate::model::{Logged, RecordType, STATUS_TAGS};

pub fn add(adrs: &[Adr], patch: &mut Patch) -> Result<Tally> {
    let fates = fates(adrs);
    let mut drafts: Vec<_> = adrs.iter().zip(&fates).map(|(adr, fate)| draft(adr, fate.status)).collect();
    let imported = Imported::of(patch);
    let earlier: Vec<_> = adrs.iter().map(|adr| imported.versions_of(adr)).collect();
    let sources: HashSet<_> = adrs.iter().map(|adr| &*adr.source).collect();
    let mut is_new: Vec<_> =
        (0..adrs.len()).map(|at| has_changed(&drafts[at], &fates[at], &earlier[at], &sources)).collect();

    // A link is part of the successor, so one that is missing takes a new version of the successor too.
    let needs_link =
        |at: usize, is_new: &[bool]| is_new[at] || earlier[at].last().is_some_and(Logged::is_active);
    let mut unlinked: Vec<_> = (0..adrs.len()).filter(|at| needs_link(*at, &is_new)).collect();
    while let Some(old) = unlinked.pop() {
        let is_circular = |new: &&usize| !is_new[old] && fates[**new].successors.contains(&old);
        let stale: Vec<_> =
            fates[old].successors.iter().filter(|new| !is_new[**new] && !is_circular(new)).copied().collect();
        stale.iter().for_each(|new| is_new[*new] = true);
        unlinked.extend(stale);
    }

    let earlier_id = |at: usize| earlier[at].last().map(|logged| logged.record.id().into_owned());
    let ids: Vec<_> = (0..adrs.len())
        .map(|at| earlier_id(at).filter(|_| !is_new[at]).unwrap_or_else(|| patch.reserve_id(&drafts[at])))
        .collect();
    for at in 0..adrs.len() {
        drafts[at].supersedes.extend(earlier_id(at));
        for new in fates[at].successors.iter().filter(|_| needs_link(at, &is_new)) {
            drafts[*new].supersedes.push(ids[at].clone());
        }
    }
    for (adr, status) in adrs
        .iter()
        .zip(&is_new)
        .filter_map(|(adr, is_new)| Some((adr, adr.unknown_status.as_ref().filter(|_| *is_new)?)))
    {
        patch.warn(Problem::new(format!(
            "{}: the status \"{status}\" is not one that ulc knows, so it counts as accepted",
            adr.source
        )));
    }
    let added = is_new.iter().filter(|is_new| **is_new).count();
    for ((id, draft), _) in ids.into_iter().zip(drafts).zip(is_new).filter(|(_, is_new)| *is_new) {
        patch.import_record(id, draft)?;
    }
    Ok(Tally { added, known: adrs.len() - added, ..Tally::default() })
}

fn shares_most_words(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|text| super::words(text).into_iter().collect::<HashSet<_>>());
    a.intersection(&b).count() * 3 >= a.len().min(b.len()) * 2
}

fn draft(adr: &Adr, status: Status) -> Draft {
    let is_in_play = matches!(status, Status::Accepted | Status::Proposed | Status::PartlySuperseded);
    Draft {
        at: adr.date.map(|date| date.to_string()),
        why: adr.why.clone(),
        alternatives: adr.alternatives.clone(),
        tags: status.tag().into_iter().map(String::from).collect(),
        source: Some(adr.source.clone()),
        details: adr.details.clone(),
        ..Draft::new(if is_in_play { RecordType::Decision } else { RecordType::Skipped }, &adr.title)
    }
}

fn has_changed(draft: &Draft, fate: &Fate, earlier: &[Logged], sources: &HashSet<&str>) -> bool {
    let Some(latest) = earlier.last() else { return true };
    let status_tags = latest.record.list("tags").filter(|tag| STATUS_TAGS.contains(&&**tag));
    let has_new_status =
        !latest.is(draft.record_type) || !status_tags.eq(draft.tags.iter().map(|tag| Cow::from(&**tag)));
    // What the user has since replaced by hand does not come back over a corrected typo.
    let says_the_same = |it: &Logged| {
        // Being superseded rewrites the status in the details, and the link already says that.
        let has_same_details =
            it.record.field("details").as_deref() == draft.details.as_deref() || !fate.successors.is_empty();
        it.record.text() == draft.text
            && it.record.why().as_deref() == draft.why.as_deref()
            && has_same_details
    };
    let has_new_words = latest.is_active() && !earlier.iter().any(says_the_same);
    let was_retired_by_import =
        latest.ended_by.and_then(|later| later.source()).is_some_and(|source| sources.contains(&*source));
    has_new_status || has_new_words || (was_retired_by_import && fate.successors.is_empty())
}

type TextAndWhy<'a> = (Cow<'a, str>, Option<Cow<'a, str>>);

/// The log's imported records, in the order that they were added.
struct Imported<'a> {
    by_source: HashMap<Cow<'a, str>, Vec<Logged<'a>>>,
    by_words: HashMap<TextAndWhy<'a>, Vec<Logged<'a>>>,
}

impl<'a> Imported<'a> {
    fn of(patch: &Patch<'a>) -> Self {
        let mut all: Vec<_> =
            patch.log().newest_first().filter_map(|it| Some((it.record.source()?, it))).collect();
        all.sort_unstable_by_key(|(_, logged)| logged.position);
        let mut imported = Imported { by_source: HashMap::default(), by_words: HashMap::default() };
        for (source, logged) in all {
            imported.by_source.entry(source).or_default().push(logged);
            imported.by_words.entry((logged.record.text(), logged.record.why())).or_default().push(logged);
        }
        imported
    }

    /// Two collections can each have a `0002.md`, so a name alone is not enough. A file that was only moved is known too.
    fn versions_of(&self, adr: &Adr) -> Vec<Logged<'a>> {
        let date = adr.date.map(|date| date.to_string());
        let is_akin = |it: &&Logged| {
            let (old, new) = (it.record.why().unwrap_or_default(), adr.why.as_deref().unwrap_or_default());
            let is_reworded = (date.is_some() && it.record.at().as_deref() == date.as_deref())
                || shares_most_words(&old, new);
            if it.record.text() == adr.title {
                old == new || is_reworded
            } else {
                old == new && !new.is_empty()
            }
        };
        let named: Vec<_> =
            self.by_source.get(&*adr.source).into_iter().flatten().filter(is_akin).copied().collect();
        let moved =
            || self.by_words.get(&(adr.title.clone().into(), adr.why.clone().map(Cow::from))).cloned();
        if named.is_empty() { moved().unwrap_or_default() } else { named }
    }
}
