//! Turns records into log records. The log is append-only, so a record that has changed since
//! the last import becomes a new one that supersedes its earlier self.

use std::borrow::Cow;

use anyhow::Result;
use foldhash::HashSet;

use super::Adr;
use super::links::{Fate, fates};
use super::status::Status;
use crate::Problem;
use crate::change::{Operation, Patch};
use crate::import::Tally;
use crate::model::{Draft, Identified, ImportedRecords, Logged, RecordType, STATUS_TAGS, field};

pub fn add(adrs: &[Adr], patch: &mut Patch) -> Result<Tally> {
    let mut fates = fates(adrs);
    let drafts: Vec<_> = adrs.iter().zip(&fates).map(|(adr, fate)| draft(adr, fate.status)).collect();
    let imported = ImportedRecords::of(patch.log());
    let earlier: Vec<_> = drafts.iter().map(|draft| imported.versions_of(draft)).collect();
    let sources: HashSet<_> = adrs.iter().map(|adr| &*adr.source).collect();
    let is_forgotten: Vec<_> = (0..adrs.len())
        .map(|at| {
            patch.has_forgotten_record(&drafts[at])
                || (earlier[at].is_empty() && patch.has_forgotten_source(&adrs[at].source))
        })
        .collect();
    for fate in &mut fates {
        fate.successors.retain(|new| !is_forgotten[*new]);
    }
    let mut is_new: Vec<_> = (0..adrs.len())
        .map(|at| !is_forgotten[at] && has_changed(&drafts[at], &fates[at], &earlier[at], &sources))
        .collect();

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
    let mut supersedes = vec![Vec::new(); adrs.len()];
    for at in 0..adrs.len() {
        supersedes[at].extend(earlier_id(at));
        for new in fates[at].successors.iter().filter(|_| needs_link(at, &is_new)) {
            supersedes[*new].push(ids[at].clone());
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
    for (at, (draft, supersedes)) in drafts.into_iter().zip(supersedes).enumerate() {
        if is_new[at] {
            patch.apply(Operation::Import(
                draft.with(field::ID, &*ids[at]).with(field::SUPERSEDES, supersedes),
            ))?;
        }
    }
    Ok(Tally { added, known: adrs.len() - added, ..Tally::default() })
}

fn draft(adr: &Adr, status: Status) -> Draft {
    let is_in_play = matches!(status, Status::Accepted | Status::Proposed | Status::PartlySuperseded);
    Draft::new(if is_in_play { RecordType::Decision } else { RecordType::Skipped }, &adr.title)
        .with(field::AT, adr.date.map(|date| date.to_string()))
        .with(field::WHY, adr.why.clone())
        .with(field::ALTERNATIVES, adr.alternatives.clone())
        .with(field::TAGS, Vec::from_iter(status.tag().map(String::from)))
        .with(field::SOURCE, &*adr.source)
        .with(field::DETAILS, adr.details.clone())
}

fn has_changed(draft: &Draft, fate: &Fate, earlier: &[Logged], sources: &HashSet<&str>) -> bool {
    let Some(latest) = earlier.last() else { return true };
    let status_tags = latest.record.list("tags").filter(|tag| STATUS_TAGS.contains(&&**tag));
    let has_new_status = !latest.is(draft.record_type())
        || !status_tags.eq(draft.list(field::TAGS).iter().map(|tag| Cow::from(&**tag)));
    // What the user has since replaced by hand does not come back over a corrected typo.
    let says_the_same = |it: &Logged| {
        // Being superseded rewrites the status in the details, and the link already says that.
        let has_same_details =
            it.record.text_of(field::DETAILS) == draft.get(field::DETAILS) || !fate.successors.is_empty();
        it.record.wording() == draft.wording() && has_same_details
    };
    let has_new_words = latest.is_active() && !earlier.iter().any(says_the_same);
    let was_retired_by_import =
        latest.ended_by.and_then(|later| later.source()).is_some_and(|source| sources.contains(&*source));
    has_new_status || has_new_words || (was_retired_by_import && fate.successors.is_empty())
}
