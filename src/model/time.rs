//! Times as they are stored.

use chrono::{DateTime, FixedOffset, Local, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat};

pub type Time = DateTime<FixedOffset>;

pub fn now() -> Time {
    Local::now().fixed_offset()
}

pub fn format(time: Time) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, false)
}

/// Reads a time, or a date as its midnight. One without an offset counts as UTC, so that
/// the same files give the same order on every machine.
pub fn parse(text: &str) -> Option<Time> {
    DateTime::parse_from_rfc3339(text).ok().or_else(|| parse_as_typed(text))
}

/// Reads the looser forms that a person may type: with a space for the `T`, or without seconds, offset or time.
fn parse_as_typed(text: &str) -> Option<Time> {
    let text = text.trim().replacen(' ', "T", 1);
    for with_offset in ["%FT%T%.f%#z", "%FT%R%#z"] {
        if let Ok(time) = DateTime::parse_from_str(&text, with_offset) {
            return Some(time);
        }
    }
    for without_offset in ["%FT%T%.f", "%FT%R"] {
        if let Ok(time) = NaiveDateTime::parse_from_str(&text, without_offset) {
            return Some(time.and_utc().fixed_offset());
        }
    }
    let midnight = parse_date(&text)?.and_time(NaiveTime::MIN);
    Some(midnight.and_utc().fixed_offset())
}

/// Reads a date alone. The year comes first, since 01/02/2027 has two meanings.
pub fn parse_date(text: &str) -> Option<NaiveDate> {
    let year_first = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
    if !year_first {
        return None;
    }
    NaiveDate::parse_from_str(&text.replace(['/', '.'], "-"), "%F").ok()
}

/// The date part of a stored time, for short displays.
pub fn date_of(text: &str) -> String {
    parse(text).map_or_else(|| text.to_owned(), |time| time.date_naive().to_string())
}

pub fn has_offset(text: &str) -> bool {
    DateTime::parse_from_rfc3339(text).is_ok()
}

/// Whether a clock here would have shown `time` as it is written.
pub fn is_local(time: Time) -> bool {
    time.with_timezone(&Local).naive_local() == time.naive_local()
}
