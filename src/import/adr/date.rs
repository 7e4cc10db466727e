//! A record's date. One that could be two dates is none.

use chrono::NaiveDate;

use super::document::Document;
use super::field::Field;
use super::vocabulary::{Term, month_number, words};

/// The first date in these places: under a plain label such as "Date", under any other label with that
/// word, beside the status, in one of `names`, and under a label such as "Last updated".
pub fn date_of(document: &Document, names: &[&str]) -> Option<NaiveDate> {
    let in_fields = |is_wanted: &dyn Fn(&Field) -> bool| {
        let fields = document.fields.iter().filter(|field| is_wanted(field));
        fields.filter_map(|field| field.values.first()).find_map(|value| date_in(value.text))
    };
    // As in `Date 2021-03-04`, or a date on a line of its own.
    let without_colon = || {
        let mut values =
            document.head().iter().map(|line| Term::DateLabel.strip(&line.text).unwrap_or(&line.text));
        values.find_map(|value| {
            if words(value).nth(4).is_none() && !value.contains(':') { date_in(value) } else { None }
        })
    };
    in_fields(&|field| field.is(Term::DateLabel))
        .or_else(|| {
            in_fields(&|field| {
                Term::DateLabel.occurs_in(field.label) && !Term::Deadline.occurs_in(field.label)
            })
        })
        .or_else(|| in_fields(&|field| field.is(Term::StatusLabel) || field.is(Term::Accepted)))
        .or_else(|| names.iter().find_map(|name| date_in(name)))
        .or_else(without_colon)
        .or_else(|| in_fields(&|field| field.is(Term::UpdatedLabel)))
}

/// What stands under the label "Date", if it has a day and a month that could each be the other.
pub fn ambiguous_date_of<'a>(document: &Document<'a>) -> Option<&'a str> {
    let value = labelled_date(document)?;
    let is_ambiguous =
        |parts: &[Part]| matches!(parts, [Part::Small(1..=12, _), Part::Small(1..=12, _), Part::Year(_)]);
    parts_of(value).windows(3).any(is_ambiguous).then_some(value)
}

/// The first day of the month, where a record's date is only a month and a year.
pub fn month_of(document: &Document) -> Option<NaiveDate> {
    match parts_of(labelled_date(document)?)[..] {
        [Part::Month(month), Part::Year(year)] | [Part::Year(year), Part::Small(month, _)] => {
            NaiveDate::from_ymd_opt(year, month, 1)
        }
        _ => None,
    }
}

fn labelled_date<'a>(document: &Document<'a>) -> Option<&'a str> {
    Some(document.fields_labelled(Term::DateLabel).find_map(|field| field.values.first())?.text)
}

/// The first whole date in `text`.
pub fn date_in(text: &str) -> Option<NaiveDate> {
    use Part::*;
    let parts = parts_of(text);
    (0..parts.len()).find_map(|at| match parts[at..] {
        [Packed(date), ..] => Some(date),
        [Year(year), Small(month, _) | Month(month), Small(day, _), ..]
        | [Small(day, _), Month(month), Year(year), ..]
        | [Month(month), Small(day, _), Year(year), ..]
        // Wherever dates are written with dots, the day comes first.
        | [Small(day, '.'), Small(month @ ..=12, '.'), Year(year), ..] => NaiveDate::from_ymd_opt(year, month, day),
        [Small(first, _), Small(second, _), Year(year), ..] if first == second || first.max(second) > 12 => {
            NaiveDate::from_ymd_opt(year, first.min(second), first.max(second))
        }
        _ => None,
    })
}

#[derive(Clone, Copy)]
enum Part {
    Year(i32),
    /// A day or a month, and the character that follows it.
    Small(u32, char),
    Month(u32),
    /// As in `20210304`.
    Packed(NaiveDate),
    Other,
}

fn parts_of(text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    for word in words(text) {
        // This leaves off the "th" of "5th" and the time of "02T10".
        let digits = &word[..word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len())];
        let end = text.substr_range(word).map_or(text.len(), |range| range.end);
        let part = match (digits.len(), digits.parse::<u32>()) {
            (1 | 2, Ok(number)) => Part::Small(number, text[end..].chars().next().unwrap_or(' ')),
            (4, Ok(year @ 1900..2200)) => Part::Year(year as i32),
            (8, Ok(1900_0000..2200_0000)) => {
                NaiveDate::parse_from_str(digits, "%Y%m%d").map_or(Part::Other, Part::Packed)
            }
            // The "of" of "5th of May", the "de" of "5 de mayo", and the signs for year, month and day.
            (0, _) if word.chars().count() <= 2 => continue,
            _ => month_number(word).map_or(Part::Other, Part::Month),
        };
        parts.push(part);
    }
    parts
}
