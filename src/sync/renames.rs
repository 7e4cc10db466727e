//! Matching the remote's entries with ours where either side has renamed one, so that the rest of a sync can go by name.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::exchange::Change;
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
pub fn align(writer: &mut Writer, ledger: &Ledger, changes: &mut BTreeMap<Lid, Change>) -> Result<Alignment> {
    let mut alignment = Alignment::default();
    let lineage_of = |lid: &Lid| Some(ledger.read_at(lid, &ledger.path(lid)).ok()?.lineage());
    // A rename on either side shows in a name that the remote changed: its entry is gone here, or has other names.
    let is_plain = |(lid, change): (&Lid, &Change)| {
        let theirs = parse(lid, &change.theirs).map(|entry| entry.lineage());
        lineage_of(lid)
            .zip(theirs)
            .is_some_and(|(ours, theirs)| ours.names == theirs.names && ours.is_same_entry_as(&theirs))
    };
    if changes.iter().all(is_plain) {
        return Ok(alignment);
    }
    let local: &Vec<_> = &ledger.listing()?.lids.iter().filter_map(lineage_of).collect();
    let lineages = |side: fn(&Change) -> &Option<Vec<u8>>| -> Vec<_> {
        changes.iter().filter_map(|(lid, change)| Some(parse(lid, side(change))?.lineage())).collect()
    };
    let (remote, bases) = (lineages(|change| &change.theirs), lineages(|change| &change.base));
    let mut pairings = Vec::new();
    for theirs in remote {
        let pairing = Pairing { ours: twin_of(&theirs, local), base: twin_of(&theirs, &bases), theirs };
        // Two entries that were each made under one name are one project, and merge. One that was renamed to it is not.
        let is_rival = |it: &Lineage| it.lid() == pairing.theirs.lid() && it.names != pairing.theirs.names;
        if pairing.has_different_names() || (pairing.ours.is_none() && local.iter().any(is_rival)) {
            pairings.push(pairing);
        }
    }

    let wanted: Vec<_> = pairings.iter().map(|it| it.winner().lid().clone()).collect();
    let is_contested = |it: &mut Pairing| wanted.iter().filter(|lid| *lid == it.winner().lid()).count() > 1;
    let contested: Vec<_> = pairings.extract_if(.., is_contested).collect();

    // One may have to wait for another to leave its name.
    let (mut taken, mut done): (BTreeSet<_>, Vec<_>) =
        (local.iter().map(Lineage::lid).cloned().collect(), Vec::new());
    while let Some(at) =
        pairings.iter().position(|it| it.is_at_its_name() || !taken.contains(it.winner().lid()))
    {
        let pairing = pairings.remove(at);
        let winner = pairing.winner();
        if let Some(ours) = pairing.ours.filter(|ours| ours.names != winner.names) {
            writer.rename(ours.lid(), &winner.names)?;
            taken.remove(ours.lid());
            alignment.followed.push((ours.lid().clone(), winner.lid().clone()));
        }
        taken.insert(winner.lid().clone());
        done.push(pairing);
    }
    move_changes(&done, changes)?;
    for pairing in pairings.into_iter().chain(contested) {
        let wanted = pairing.winner().lid();
        let message = format!(
            "another machine has a different entry named {wanted}, and one of the two was renamed to that"
        );
        let hint = hint![
            "give the one here another name, then sync again: ",
            Command::new("update --rename NEW").on(wanted)
        ];
        let involved = [Some(&pairing.theirs), pairing.ours, pairing.base].into_iter().flatten();
        for lineage in involved {
            alignment.blocked.insert(lineage.lid().clone(), Problem::new(&message).hint(hint.clone()));
        }
    }
    Ok(alignment)
}

impl Pairing<'_> {
    fn has_different_names(&self) -> bool {
        let differs = |other: Option<&Lineage>| other.is_some_and(|it| it.names != self.theirs.names);
        differs(self.ours) || differs(self.base)
    }

    /// Where both sides have renamed it, the name that reached the remote first stays.
    fn winner(&self) -> &Lineage {
        self.ours.filter(|ours| ours.continues(&self.theirs)).unwrap_or(&self.theirs)
    }

    fn is_at_its_name(&self) -> bool {
        self.ours.is_some_and(|ours| ours.lid() == self.winner().lid())
    }
}

/// All are taken out before any is put back, since one may go where another was.
fn move_changes(pairings: &[Pairing], changes: &mut BTreeMap<Lid, Change>) -> Result<()> {
    let mut moved = Vec::new();
    for pairing in pairings {
        let names = &pairing.winner().names;
        let mut take = |lid: &Lid, side: fn(&mut Change) -> &mut Option<Vec<u8>>| -> Result<_> {
            let bytes = changes.get_mut(lid).and_then(|change| side(change).take());
            let Some(version) = parse(lid, &bytes) else { return Ok(bytes) };
            Ok(relabelled(&version, names)?.map(|it| it.bytes().into_owned()).or(bytes))
        };
        let theirs = take(pairing.theirs.lid(), |change| &mut change.theirs)?;
        let base =
            pairing.base.map(|base| take(base.lid(), |change| &mut change.base)).transpose()?.flatten();
        moved.push((pairing.winner().lid().clone(), Change { base, theirs }));
    }
    changes.retain(|_, change| change.base != change.theirs);
    changes.extend(moved);
    Ok(())
}

fn twin_of<'a>(entry: &Lineage, others: &'a [Lineage]) -> Option<&'a Lineage> {
    let twins = others.iter().filter(|other| other.is_same_entry_as(entry));
    twins.max_by_key(|twin| twin.lid() == entry.lid())
}

fn parse(lid: &Lid, bytes: &Option<Vec<u8>>) -> Option<Entry> {
    Entry::from_bytes(lid, bytes.clone()?, "").ok()
}
