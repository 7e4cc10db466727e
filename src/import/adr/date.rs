//! Dates as people write them in decision records. One that could be two dates is none.

use chrono::NaiveDate;

use super::words;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The first whole date in `text`.
pub fn date_in(text: &str) -> Option<NaiveDate> {
    let words = words(text);
    let spelled_out = words.windows(3).find_map(|three| {
        let month = |word: &String| {
            MONTHS.iter().position(|it| word.len() >= 3 && it.starts_with(&**word)).map(|at| at as u32 + 1)
        };
        // Leaves off the "th" of "5th" and the time of "02T10".
        let digits = |word: &'_ String| {
            word.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default().to_owned()
        };
        let small = |word| Some(digits(word)).filter(|it| it.len() <= 2)?.parse::<u32>().ok();
        let year = |word| Some(digits(word)).filter(|it| it.len() == 4)?.parse::<i32>().ok();
        let [a, b, c] = three else { return None };
        match (year(a), year(c), small(a), small(b)) {
            (Some(year), ..) => NaiveDate::from_ymd_opt(year, month(b).or(small(b))?, small(c)?),
            (_, Some(year), Some(day), None) => NaiveDate::from_ymd_opt(year, month(b)?, day),
            (_, Some(year), None, Some(day)) => NaiveDate::from_ymd_opt(year, month(a)?, day),
            (_, Some(year), Some(a), Some(b)) if a == b || a.max(b) > 12 => {
                NaiveDate::from_ymd_opt(year, a.min(b), a.max(b))
            }
            _ => None,
        }
    });
    let packed = || {
        words
            .first()
            .filter(|it| it.len() == 8 && it.starts_with(['1', '2']))
            .and_then(|it| NaiveDate::parse_from_str(it, "%Y%m%d").ok())
    };
    spelled_out.or_else(packed)
}
