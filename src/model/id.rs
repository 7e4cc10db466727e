//! Record ids: `YYYYMMDD-HHMM-XXXX` in UTC, where `XXXX` is the moment within the minute in base 36.

use std::fmt;

use chrono::{DateTime, NaiveDateTime};
use xxhash_rust::xxh3::xxh3_64;

use super::time::Time;

const MICROS_PER_MINUTE: i64 = 60_000_000;
const TICKS_PER_MINUTE: i64 = 36 * 36 * 36 * 36;

/// Ticks since 1970, so that the next id is one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordId(i64);

impl RecordId {
    pub fn at(time: Time) -> Self {
        let micros = time.timestamp_micros();
        let minutes = micros.div_euclid(MICROS_PER_MINUTE);
        let ticks = micros.rem_euclid(MICROS_PER_MINUTE) * TICKS_PER_MINUTE / MICROS_PER_MINUTE;
        RecordId(minutes * TICKS_PER_MINUTE + ticks)
    }

    /// Moves an id within its minute by `content`. Records that have only a date would otherwise
    /// all end in `0000`, and collide between machines.
    pub fn spread_by(self, content: &str) -> Self {
        RecordId(self.0 + (xxh3_64(content.as_bytes()) % TICKS_PER_MINUTE as u64) as i64)
    }

    pub fn next(self) -> Self {
        RecordId(self.0 + 1)
    }

    /// The minute that an id of this form was made in.
    pub fn minute_of(id: &str) -> Option<Time> {
        let (minute, rest) = NaiveDateTime::parse_and_remainder(id, "%Y%m%d-%H%M-").ok()?;
        (rest.len() == 4).then(|| minute.and_utc().fixed_offset())
    }

    /// Whether `word` looks like an id that ulc makes, whether or not any record has it.
    pub fn has_form(word: &str) -> bool {
        let digits =
            |part: &str, count| part.len() == count && part.bytes().all(|byte| byte.is_ascii_digit());
        match word.split('-').collect::<Vec<_>>()[..] {
            [day, minute, tick] => digits(day, 8) && digits(minute, 4) && tick.len() == 4,
            ["H", digest] => digest.len() == 8,
            _ => false,
        }
    }

    /// An id for a record that has none, the same on every machine for as long as `content` is.
    pub fn derived(content: &str) -> String {
        format!("H-{}", base36(xxh3_64(content.as_bytes()), 8))
    }
}

impl fmt::Display for RecordId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = self.0.div_euclid(TICKS_PER_MINUTE);
        let ticks = self.0.rem_euclid(TICKS_PER_MINUTE) as u64;
        let minute = DateTime::from_timestamp(minutes * 60, 0).unwrap_or_default();
        write!(f, "{}-{}", minute.format("%Y%m%d-%H%M"), base36(ticks, 4))
    }
}

/// The last `digits` digits of `number` in base 36, in capitals.
pub(super) fn base36(number: u64, digits: u32) -> String {
    let digit = |place| char::from_digit((number / 36u64.pow(place) % 36) as u32, 36);
    (0..digits).rev().filter_map(digit).map(|digit| digit.to_ascii_uppercase()).collect()
}
