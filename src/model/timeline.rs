//! One page of the records of several entries, in time order.

use std::cmp::Reverse;

use super::{Entry, Filter, ListedRecord, time};

#[derive(Clone, Copy)]
pub struct Paging {
    pub offset: usize,
    pub limit: usize,
    pub oldest_first: bool,
}

/// The page, and whether more records follow it.
pub fn timeline<'a>(entries: &'a [Entry], filter: &Filter, page: Paging) -> (Vec<ListedRecord<'a>>, bool) {
    let end = page.offset.saturating_add(page.limit);
    // One record past the page tells whether there are more.
    let enough = end.saturating_add(1);
    let mut listed = Vec::new();
    for entry in entries {
        let log = entry.log();
        let newest_first = log.newest_first().filter(|logged| filter.admits(logged));
        let admitted = newest_first.map(|logged| ListedRecord { lid: entry.lid(), logged });
        if page.oldest_first {
            listed.extend(admitted.rev().take(enough));
        } else {
            listed.extend(admitted.take(enough));
        }
    }
    // Within an entry the log's order holds even against a wrong clock. Between entries there are only the times.
    if entries.len() > 1 {
        if page.oldest_first {
            listed.sort_by_cached_key(stated_millis);
        } else {
            listed.sort_by_cached_key(|listed| Reverse(stated_millis(listed)));
        }
    }
    let has_more = listed.len() > end;
    listed.truncate(end);
    listed.drain(..page.offset.min(listed.len()));
    (listed, has_more)
}

/// The time that a record says it has, or else the one that its log orders it by.
fn stated_millis(listed: &ListedRecord) -> i64 {
    let stated = listed.logged.record.at().and_then(|at| time::parse(&at));
    stated.map_or(listed.logged.millis, |at| at.timestamp_millis())
}
