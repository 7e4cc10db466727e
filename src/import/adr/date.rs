//! A record's date. One that could be two dates is none.

use chrono::NaiveDate;

use super::document::AdrDocument;
use super::field::Labelled;
use super::vocabulary::{Term, first_word, month_number, words};

/// The first date in these places: under a plain label such as "Date", under any other label with that
/// word, beside the status, in one of `names`, and under a label such as "Last updated".
pub fn date_of(document: &AdrDocument, names: &[&str]) -> Option<NaiveDate> {
    let in_fields = |is_wanted: &dyn Fn(&Labelled) -> bool| {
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
pub fn ambiguous_date_of<'a>(document: &AdrDocument<'a>) -> Option<&'a str> {
    let value = labelled_date(document)?;
    let is_ambiguous = |parts: &[DatePart]| {
        matches!(parts, [DatePart::Small(1..=12, _), DatePart::Small(1..=12, _), DatePart::Year(_)])
    };
    parts_of(value).windows(3).any(is_ambiguous).then_some(value)
}

/// The first day of the month, where a record's date is only a month and a year.
pub fn month_of(document: &AdrDocument) -> Option<NaiveDate> {
    match parts_of(labelled_date(document)?)[..] {
        [DatePart::Month(month), DatePart::Year(year)]
        | [DatePart::Year(year), DatePart::Small(month, _)] => NaiveDate::from_ymd_opt(year, month, 1),
        _ => None,
    }
}

fn labelled_date<'a>(document: &AdrDocument<'a>) -> Option<&'a str> {
    Some(document.fields_labelled(Term::DateLabel).find_map(|field| field.values.first())?.text)
}

/// The first whole date in `text`.
pub fn date_in(text: &str) -> Option<NaiveDate> {
    use DatePart::*;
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

/// `text` without the date that it opens with, such as "on 2021-03-04" or "in March 2021".
pub fn skip_date(text: &str) -> &str {
    let (mut rest, mut after_date) = (text, text);
    while let Some((word, after)) = first_word(rest) {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            after_date = after;
        } else if month_number(word).is_none() && (word.len() > 2 || Term::By.is(word)) {
            break;
        }
        rest = after;
    }
    after_date
}

#[derive(Clone, Copy)]
enum DatePart {
    Year(i32),
    /// A day or a month, and the character that follows it.
    Small(u32, char),
    Month(u32),
    /// As in `20210304`.
    Packed(NaiveDate),
    Other,
}

fn parts_of(text: &str) -> Vec<DatePart> {
    let mut parts = Vec::new();
    for word in words(text) {
        // This leaves off the "th" of "5th" and the time of "02T10".
        let digits = &word[..word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len())];
        let end = text.substr_range(word).map_or(text.len(), |range| range.end);
        let part = match (digits.len(), digits.parse::<u32>()) {
            (1 | 2, Ok(number)) => DatePart::Small(number, text[end..].chars().next().unwrap_or(' ')),
            (4, Ok(year @ 1900..2200)) => DatePart::Year(year as i32),
            (8, Ok(1900_0000..2200_0000)) => {
                NaiveDate::parse_from_str(digits, "%Y%m%d").map_or(DatePart::Other, DatePart::Packed)
            }
            // The "of" of "5th of May", the "de" of "5 de mayo", and the signs for year, month and day.
            (0, _) if word.chars().count() <= 2 => continue,
            _ => month_number(word).map_or(DatePart::Other, DatePart::Month),
        };
        parts.push(part);
    }
    parts
}
