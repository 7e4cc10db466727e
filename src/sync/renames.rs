//! Matching the remote's entries with ours where either side has renamed one, so that the rest of a sync
//! can go by name.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::exchange::RemoteChange;
use crate::change::relabel::relabelled;
use crate::model::{Entry, Lid, Lineage};
use crate::store::{Ledger, Writer};
use crate::{Command, Problem, hint};

#[derive(Default)]
pub struct Alignment {
    /// Our entries that now have the remote's name, each with its old lid and its new one.
    pub followed: Vec<(Lid, Lid)>,
    /// The names that two different entries want, or that such an entry has now. They wait for the person.
    pub blocked: BTreeMap<Lid, Problem>,
}

/// An entry that the remote changed, with the lineage of each version that there is.
struct Pairing<'a> {
    theirs: Lineage,
    ours: Option<&'a Lineage>,
    base: Option<&'a Lineage>,
}

/// Renames our entries as the remote has, and moves each change to the name that its entry now has here.
pub fn align(
    writer: &mut Writer,
    ledger: &Ledger,
    changes: &mut BTreeMap<Lid, RemoteChange>,
) -> Result<Alignment> {
    let mut alignment = Alignment::default();
    // A rename on either side shows in a name that the remote changed: its entry is gone here, or has other names.
    if changes.iter().all(|(lid, change)| has_same_names_on_both_sides(ledger, lid, change)) {
        return Ok(alignment);
    }
    let local: Vec<_> = ledger.listing()?.lids.iter().filter_map(|lid| lineage_here(ledger, lid)).collect();
    let remote = changes.iter().filter_map(|(lid, change)| lineage_in(lid, &change.theirs)).collect();
    let bases: Vec<_> = changes.iter().filter_map(|(lid, change)| lineage_in(lid, &change.base)).collect();

    let mut waiting = pairings_with_a_rename(remote, &local, &bases);
    let contested = take_contested(&mut waiting);
    let mut taken: BTreeSet<_> = local.iter().map(Lineage::lid).cloned().collect();
    let mut settled = Vec::new();
    // One entry may have to wait for another to leave the name that it wants.
    while let Some(at) =
        waiting.iter().position(|it| it.is_at_its_name() || !taken.contains(it.winner().lid()))
    {
        let pairing = waiting.remove(at);
        let winner = pairing.winner();
        if let Some(ours) = pairing.ours
            && ours.names != winner.names
        {
            writer.rename(ours.lid(), &winner.names)?;
            taken.remove(ours.lid());
            alignment.followed.push((ours.lid().clone(), winner.lid().clone()));
        }
        taken.insert(winner.lid().clone());
        settled.push(pairing);
    }
    move_changes(&settled, changes)?;

    for pairing in waiting.into_iter().chain(contested) {
        let problem = name_clash(pairing.winner().lid());
        for lineage in [Some(&pairing.theirs), pairing.ours, pairing.base].into_iter().flatten() {
            alignment.blocked.insert(lineage.lid().clone(), problem.clone());
        }
    }
    Ok(alignment)
}

fn has_same_names_on_both_sides(ledger: &Ledger, lid: &Lid, change: &RemoteChange) -> bool {
    match (lineage_here(ledger, lid), lineage_in(lid, &change.theirs)) {
        (Some(ours), Some(theirs)) => ours.names == theirs.names && ours.is_same_entry_as(&theirs),
        _ => false,
    }
}

fn pairings_with_a_rename<'a>(
    remote: Vec<Lineage>,
    local: &'a [Lineage],
    bases: &'a [Lineage],
) -> Vec<Pairing<'a>> {
    let mut pairings = Vec::new();
    for theirs in remote {
        let pairing = Pairing { ours: twin_of(&theirs, local), base: twin_of(&theirs, bases), theirs };
        // Two entries that were each made under one name are one project, and merge. One that was renamed to it is not.
        let is_rival = |it: &Lineage| it.lid() == pairing.theirs.lid() && it.names != pairing.theirs.names;
        if pairing.has_different_names() || (pairing.ours.is_none() && local.iter().any(is_rival)) {
            pairings.push(pairing);
        }
    }
    pairings
}

/// Takes out the pairings that want the same name as another.
fn take_contested<'a>(pairings: &mut Vec<Pairing<'a>>) -> Vec<Pairing<'a>> {
    let wanted: Vec<_> = pairings.iter().map(|it| it.winner().lid().clone()).collect();
    let times_wanted = |lid: &Lid| wanted.iter().filter(|other| *other == lid).count();
    pairings.extract_if(.., |pairing| times_wanted(pairing.winner().lid()) > 1).collect()
}

fn name_clash(wanted: &Lid) -> Problem {
    let message = format!(
        "another machine has a different entry named {wanted}, and one of the two was renamed to that"
    );
    Problem::new(message).hint(hint![
        "give the one here another name, then sync again: ",
        Command::new("update --rename NEW").on(wanted)
    ])
}

impl Pairing<'_> {
    fn has_different_names(&self) -> bool {
        let differs = |other: Option<&Lineage>| other.is_some_and(|it| it.names != self.theirs.names);
        differs(self.ours) || differs(self.base)
    }

    /// The version whose name the entry is to have. Where both sides have renamed it, the name that reached the
    /// remote first stays.
    fn winner(&self) -> &Lineage {
        match self.ours {
            Some(ours) if ours.continues(&self.theirs) => ours,
            _ => &self.theirs,
        }
    }

    fn is_at_its_name(&self) -> bool {
        self.ours.is_some_and(|ours| ours.lid() == self.winner().lid())
    }
}

/// All are taken out before any is put back, since one may go where another was.
fn move_changes(pairings: &[Pairing], changes: &mut BTreeMap<Lid, RemoteChange>) -> Result<()> {
    let mut moved = Vec::new();
    for pairing in pairings {
        let winner = pairing.winner();
        let their_lid = pairing.theirs.lid();
        let their_bytes = changes.get_mut(their_lid).and_then(|change| change.theirs.take());
        let theirs = with_names_of(winner, their_lid, their_bytes)?;
        let mut base = None;
        if let Some(base_lid) = pairing.base.map(Lineage::lid) {
            let base_bytes = changes.get_mut(base_lid).and_then(|change| change.base.take());
            base = with_names_of(winner, base_lid, base_bytes)?;
        }
        moved.push((winner.lid().clone(), RemoteChange { base, theirs }));
    }
    changes.retain(|_, change| change.base != change.theirs);
    changes.extend(moved);
    Ok(())
}

/// A version of the entry `lid`, as it would be with the names of `winner`. One that does not parse stays as it is.
fn with_names_of(winner: &Lineage, lid: &Lid, bytes: Option<Vec<u8>>) -> Result<Option<Vec<u8>>> {
    if let Some(version) = parse(lid, &bytes)
        && let Some(renamed) = relabelled(&version, &winner.names)?
    {
        return Ok(Some(renamed.bytes().into_owned()));
    }
    Ok(bytes)
}

fn lineage_here(ledger: &Ledger, lid: &Lid) -> Option<Lineage> {
    Some(ledger.read_at(lid, &ledger.path(lid)).ok()?.lineage())
}

fn lineage_in(lid: &Lid, bytes: &Option<Vec<u8>>) -> Option<Lineage> {
    Some(parse(lid, bytes)?.lineage())
}

/// The same entry among `others`. Of several, the one that has the same lid too.
fn twin_of<'a>(entry: &Lineage, others: &'a [Lineage]) -> Option<&'a Lineage> {
    let twins = others.iter().filter(|other| other.is_same_entry_as(entry));
    twins.max_by_key(|twin| twin.lid() == entry.lid())
}

fn parse(lid: &Lid, bytes: &Option<Vec<u8>>) -> Option<Entry> {
    Entry::from_bytes(lid, bytes.clone()?, "").ok()
}
