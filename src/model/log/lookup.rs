//! Finding a record by its id, or by any ending of it.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::{Log, Logged};
use crate::{Command, Problem, hint, text};

/// What a record is sorted by in the table of ids.
pub(super) struct IdEnding {
    /// The [`packed_ending`] of the id.
    packed: u64,
    index: usize,
}

impl<'a> Log<'a> {
    /// The record with this id, or the only one whose id ends so.
    pub fn named(&self, ending: &str) -> Option<Logged<'a>> {
        self.index_named_by(ending).map(|index| self.get(index))
    }

    pub fn with_id_ending_in(&self, ending: &str) -> impl Iterator<Item = Logged<'a>> {
        self.with_ending(ending).map(|(_, index)| self.get(index))
    }

    pub fn has_id_ending_in(&self, ending: &str) -> bool {
        self.with_ending(ending).next().is_some()
    }

    /// As [`Self::named`], with the reason if there is no such record.
    pub fn find(&self, ending: &str) -> Result<Logged<'a>, Problem> {
        if let Some(logged) = self.named(ending) {
            return Ok(logged);
        }
        let ids: Vec<_> = self.with_ending(ending).take(5).map(|(id, _)| id).collect();
        let (ending, lid) = (text::excerpt(ending, 80), self.entry.lid());
        if ids.is_empty() {
            return Err(Problem::new(format!("no record in {lid} has an id that ends in \"{ending}\""))
                .hint(hint![Command::new("log").on(lid), " shows the ids"]));
        }
        Err(Problem::new(format!("more than one id ends in \"{ending}\""))
            .hint(format!("give more of it: {}", ids.join(", "))))
    }

    /// A whole id names its record even if it is also the ending of another.
    pub(super) fn index_named_by(&self, ending: &str) -> Option<usize> {
        let mut matches = self.with_ending(ending);
        let (first_id, first) = matches.next()?;
        let Some((second_id, second)) = matches.next() else { return Some(first) };
        let is_whole = |id: &str| id.trim().len() == ending.trim().len();
        if is_whole(&first_id) {
            return Some(first);
        }
        is_whole(&second_id).then_some(second)
    }

    /// The id and the index of each record whose id ends so. One whose whole id it is comes first.
    fn with_ending(&self, ending: &str) -> impl Iterator<Item = (Cow<'a, str>, usize)> {
        let sorted = self.id_endings.get_or_init(|| self.sorted_id_endings());
        let packed = packed_ending(ending);
        let first = sorted.partition_point(|own| {
            let by_whole_id = || cmp_backwards(&self.id_of(own), ending);
            own.packed.cmp(&packed).then_with(by_whole_id).is_lt()
        });
        let from_first = sorted[first..].iter().map(|own| (self.id_of(own), own.index));
        from_first.take_while(move |(id, _)| has_ending(id, ending))
    }

    fn sorted_id_endings(&self) -> Vec<IdEnding> {
        let numbered = self.outlines.iter().enumerate();
        let mut endings: Vec<_> =
            numbered.map(|(index, outline)| IdEnding { packed: outline.id_ending, index }).collect();
        endings.sort_unstable_by_key(|ending| (ending.packed, ending.index));
        for alike in endings.chunk_by_mut(|a, b| a.packed == b.packed) {
            alike.sort_by(|a, b| cmp_backwards(&self.id_of(a), &self.id_of(b)));
        }
        endings
    }

    fn id_of(&self, ending: &IdEnding) -> Cow<'a, str> {
        self.record(ending.index).id()
    }
}

/// Case does not count, and no id has an empty ending.
fn has_ending(id: &str, ending: &str) -> bool {
    let length = ending.trim_ascii().len();
    length > 0 && backwards(id).take(length).eq(backwards(ending))
}

fn cmp_backwards(a: &str, b: &str) -> Ordering {
    backwards(a).cmp(backwards(b))
}

/// An id's bytes, last first and in one case, so that ids with an ending in common sort together.
fn backwards(id: &str) -> impl Iterator<Item = u8> {
    id.trim_ascii().bytes().rev().map(|byte| byte.to_ascii_uppercase())
}

/// The first eight bytes of [`backwards`] as a number, which settles nearly every comparison.
#[inline]
pub(super) fn packed_ending(id: &str) -> u64 {
    let id = id.trim_ascii().as_bytes();
    let last = match id.last_chunk::<8>() {
        Some(last) => *last,
        None => {
            let mut padded = [0; 8];
            padded[8 - id.len()..].copy_from_slice(id);
            padded
        }
    };
    u64::from_le_bytes(last.map(|byte| byte.to_ascii_uppercase()))
}
