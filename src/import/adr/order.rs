//! Where in time a record with no date belongs.

use chrono::{NaiveDate, NaiveTime, TimeDelta};

use super::Adr;
use crate::model::time::Time;

/// The day that records are sorted at when nothing around them has a date.
pub const BEFORE_ALL_DATES: NaiveDate = NaiveDate::from_ymd_opt(1970, 1, 1).expect("it is a date");

/// For each undated record, a time that sorts it in its month or after the dated one before it in its folder
/// or log, and among other undated ones by its number. With no dated record to go by, it is older than everything else.
pub fn sort_times(adrs: &[Adr]) -> Vec<Option<Time>> {
    let number = |at: usize| adrs[at].code.as_ref().map_or(0, |code| code.number);
    let mut in_order: Vec<_> = (0..adrs.len()).collect();
    in_order.sort_by_cached_key(|at| (adrs[*at].place.series(), number(*at)));

    let mut times = vec![None; adrs.len()];
    for series in in_order.chunk_by(|a, b| adrs[*a].place.series() == adrs[*b].place.series()) {
        let first_date = series.iter().find_map(|at| adrs[*at].date);
        let mut day = first_date.and_then(|date| date.pred_opt()).unwrap_or(BEFORE_ALL_DATES);
        for at in series {
            match adrs[*at].date {
                Some(date) => day = date,
                None => {
                    day = adrs[*at].month.unwrap_or(day);
                    let midnight = day.and_time(NaiveTime::MIN).and_utc().fixed_offset();
                    // A millisecond for each number puts the records of one day in order.
                    let into_the_day = TimeDelta::milliseconds(number(*at).into()).min(TimeDelta::hours(23));
                    times[*at] = Some(midnight + into_the_day);
                }
            }
        }
    }
    times
}
