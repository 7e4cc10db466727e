//! One page of the records of several entries, in time order.

use super::{Entry, Filter, Listed, time};

#[derive(Clone, Copy)]
pub struct Paging {
    pub offset: usize,
    pub limit: usize,
    pub oldest_first: bool,
}

/// The page, and whether more records follow it.
pub fn timeline<'a>(entries: &'a [Entry], filter: &Filter, page: Paging) -> (Vec<Listed<'a>>, bool) {
    let end = page.offset.saturating_add(page.limit);
    let mut listed = Vec::new();
    for entry in entries {
        let log = entry.log();
        let mut records = log.newest_first().filter(|logged| filter.admits(logged));
        let next = || if page.oldest_first { records.next_back() } else { records.next() };
        listed.extend(
            std::iter::from_fn(next)
                .take(end.saturating_add(1))
                .map(|logged| Listed { lid: entry.lid(), logged }),
        );
    }
    // Within an entry the log's order holds even against a wrong clock. Between entries there are only the times.
    if entries.len() > 1 {
        listed.sort_by_cached_key(|Listed { logged, .. }| {
            let stated = logged.record.at().and_then(|at| time::parse(&at));
            let millis = stated.map_or(logged.millis, |at| at.timestamp_millis());
            if page.oldest_first { millis } else { !millis }
        });
    }
    let has_more = listed.len() > end;
    listed.truncate(end);
    listed.drain(..page.offset.min(listed.len()));
    (listed, has_more)
}
