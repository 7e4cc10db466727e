//! One page of the records of several entries, in time order.

use super::{Entry, Filter, Listed};

#[derive(Clone, Copy)]
pub struct Page {
    pub offset: usize,
    pub limit: usize,
    pub oldest_first: bool,
}

/// The page, and whether more records follow it.
pub fn timeline<'a>(entries: &'a [Entry], filter: &Filter, page: Page) -> (Vec<Listed<'a>>, bool) {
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
    listed.sort_by(|a, b| match page.oldest_first {
        true => a.logged.millis.cmp(&b.logged.millis),
        false => b.logged.millis.cmp(&a.logged.millis),
    });
    let has_more = listed.len() > end;
    listed.truncate(end);
    listed.drain(..page.offset.min(listed.len()));
    (listed, has_more)
}
