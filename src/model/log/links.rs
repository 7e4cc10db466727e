//! Following each `supersedes` and `resolves` to the record that it ends.

use std::borrow::Cow;
use std::num::NonZeroU32;

use foldhash::{HashMap, HashSet};

use super::lookup::packed_ending;
use super::{Log, Standing};
use crate::model::RecordType;

/// One id in a `supersedes` or a `resolves`.
pub struct Link<'a> {
    /// The index of the record that has the link.
    pub from: usize,
    /// The id, or the ending of one, as it is written.
    pub target: Cow<'a, str>,
    /// The index of the record that it names. `None` if it names none, or several.
    pub to: Option<usize>,
    /// What it makes of that record.
    pub gives: Standing,
    /// Whether it is ignored, because it would leave a circle of links with no record in force.
    pub closes_circle: bool,
}

/// A link's place in [`Log::links`], counted from 1 so that an `Option` of it takes no more room.
#[derive(Clone, Copy)]
pub(super) struct LinkNumber(NonZeroU32);

impl LinkNumber {
    fn of_index(index: usize) -> Self {
        LinkNumber(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl<'a> Log<'a> {
    /// Where several links name one record, it is the newest that ends it.
    pub(super) fn follow_links(&mut self) {
        let mut links = self.read_links();
        let by_id = self.likely_targets_by_id(&links);
        for (index, link) in links.iter_mut().enumerate() {
            link.to = by_id.get(&link.target).copied().or_else(|| self.index_named_by(&link.target));
            if let Some(to) = link.to {
                self.outlines[to].ended_by = Some(LinkNumber::of_index(index));
            }
        }
        self.links = links;
    }

    fn read_links(&self) -> Vec<Link<'a>> {
        let mut links = Vec::new();
        for (from, outline) in self.outlines.iter().enumerate() {
            if !outline.has_links {
                continue;
            }
            let is_retirement = outline.record_type == Some(RecordType::Retired);
            for (field, standing) in Standing::LINKS {
                let gives = if is_retirement { Standing::Retired } else { standing };
                for target in self.record(from).list(field.name) {
                    links.push(Link { from, target, to: None, gives, closes_circle: false });
                }
            }
        }
        links
    }

    /// The indexes of the records whose ids end as the target of some link does. Links are nearly always whole
    /// ids, and this finds those without reading or sorting every id.
    fn likely_targets_by_id(&self, links: &[Link]) -> HashMap<Cow<'a, str>, usize> {
        let endings: HashSet<_> = links.iter().map(|link| packed_ending(&link.target)).collect();
        // Reversed, so that of several records with one id the map keeps the oldest.
        let likely = (0..self.len()).rev().filter(|index| endings.contains(&self.outlines[*index].id_ending));
        likely.map(|index| (self.record(index).id(), index)).collect()
    }

    /// In a circle of links every record would have ended, so the newest is kept in force.
    pub(super) fn break_circles(&mut self) {
        let ended: Vec<_> = self.links.iter().filter_map(|link| link.to).collect();
        let mut seen = HashSet::default();
        for start in ended {
            if let Some(newest) = self.newest_in_circle_after(start, &mut seen)
                && let Some(link) = self.outlines[newest].ended_by.take()
            {
                self.links[link.index()].closes_circle = true;
            }
        }
    }

    /// Follows the successors of `start` up to one that was `seen`. If it was seen on this same walk, the records
    /// from there on make a circle.
    fn newest_in_circle_after(&self, start: usize, seen: &mut HashSet<usize>) -> Option<usize> {
        let mut walked = Vec::new();
        let mut at = start;
        while seen.insert(at) {
            walked.push(at);
            at = self.successor(at)?;
        }
        let circle_start = walked.iter().position(|index| *index == at)?;
        walked[circle_start..].iter().copied().max()
    }
}
