//! Finds items by a key such as their text. It has the lists' items that are in force, and every record, ended or not.

use super::{Digest, Item, Log};

/// It holds a digest and a number for each item, since a log can have very many and few are ever looked up.
pub(super) struct ItemTable<'a> {
    in_lists: Vec<Item<'a>>,
    /// Each key's digest and its item's number, sorted. The lists' items are numbered first, and then the records.
    rows: Vec<(u64, usize)>,
}

impl<'a> ItemTable<'a> {
    pub fn of(log: &Log<'a>, key_of: impl Fn(&Item<'a>) -> String) -> Self {
        let mut table = ItemTable { in_lists: log.entry().statements_in_force().collect(), rows: Vec::new() };
        for number in 0..table.in_lists.len() + log.len() {
            let key = key_of(&table.item(log, number));
            table.rows.push((digest(&key), number));
        }
        table.rows.sort_unstable();
        table
    }

    /// The items whose keys have the same digest as `key`, if there are any. Records are oldest first.
    pub fn get(&self, log: &Log<'a>, key: &str) -> Option<Vec<Item<'a>>> {
        let wanted = digest(key);
        let first = self.rows.partition_point(|(digest, _)| *digest < wanted);
        let rows = self.rows[first..].iter().take_while(|(digest, _)| *digest == wanted);
        let items: Vec<_> = rows.map(|(_, number)| self.item(log, *number)).collect();
        (!items.is_empty()).then_some(items)
    }

    fn item(&self, log: &Log<'a>, number: usize) -> Item<'a> {
        match self.in_lists.get(number) {
            Some(item) => item.clone(),
            None => Item::Record(log.get(number - self.in_lists.len())),
        }
    }
}

fn digest(key: &str) -> u64 {
    Digest::of(key.as_bytes()).0
}
