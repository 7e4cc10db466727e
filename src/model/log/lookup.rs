//! Finding a record by its id, or by any ending of it.

use std::borrow::Cow;

use super::{Log, Logged};
use crate::{Command, Problem, hint, text};

impl<'a> Log<'a> {
    /// The record with this id, or the only one whose id ends so.
    pub fn named(&self, ending: &str) -> Option<Logged<'a>> {
        self.only_with_ending(ending).map(|index| self.get(index))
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
        Err(match ids.is_empty() {
            true => Problem::new(format!("no record in {lid} has an id that ends in \"{ending}\""))
                .hint(hint![Command::new("log").on(lid), " shows the ids"]),
            false => Problem::new(format!("more than one id ends in \"{ending}\""))
                .hint(format!("give more of it: {}", ids.join(", "))),
        })
    }

    /// A whole id names its record even if it is also the ending of another.
    pub(super) fn only_with_ending(&self, ending: &str) -> Option<usize> {
        let matches: Vec<_> = self.with_ending(ending).take(2).collect();
        let is_named =
            |(id, _): &&(Cow<str>, usize)| matches.len() == 1 || id.trim().len() == ending.trim().len();
        matches.iter().find(is_named).map(|(_, index)| *index)
    }

    /// The records whose ids end so. One whose whole id it is comes first.
    fn with_ending(&self, ending: &str) -> impl Iterator<Item = (Cow<'a, str>, usize)> {
        let id = |index: usize| self.record(index).id();
        let endings = self.endings.get_or_init(|| {
            let mut all: Vec<_> = self.rows.iter().map(|row| row.id_ending).zip(0..).collect();
            all.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| backwards(&id(a.1)).cmp(backwards(&id(b.1)))));
            all
        });
        let packed = packed_ending(ending);
        let first = endings.partition_point(|(own, index)| {
            own.cmp(&packed).then_with(|| backwards(&id(*index)).cmp(backwards(ending))).is_lt()
        });
        let length = backwards(ending).count();
        endings[first..]
            .iter()
            .map(move |(_, index)| (id(*index), *index))
            .take_while(move |(id, _)| length > 0 && backwards(id).take(length).eq(backwards(ending)))
    }
}

/// An id's bytes, last first and in one case, so that ids with an ending in common sort together.
fn backwards(id: &str) -> impl Iterator<Item = u8> {
    id.trim_ascii().bytes().rev().map(|byte| byte.to_ascii_uppercase())
}

/// The first eight bytes of [`backwards`] as a number, which settles nearly every comparison.
#[inline]
pub(super) fn packed_ending(id: &str) -> u64 {
    let id = id.trim_ascii().as_bytes();
    let last = id
        .last_chunk()
        .copied()
        .unwrap_or_else(|| std::array::from_fn(|at| (at + id.len()).checked_sub(8).map_or(0, |at| id[at])));
    u64::from_le_bytes(last.map(|byte| byte.to_ascii_uppercase()))
}
