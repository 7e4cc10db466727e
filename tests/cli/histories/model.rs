//! What each home should show, worked out from nothing but which changes have reached it.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::*;

/// The changes that have reached a home, a file or the remote, by number.
pub type Known = BTreeSet<usize>;

pub const LISTS: [&str; 2] = ["goals", "constraints"];

/// Each change is told apart by a word of its own, `word(number)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Record {
        supersedes: Option<usize>,
    },
    Item {
        list: &'static str,
    },
    Note,
    /// Of a record or an item.
    Deletion {
        of: usize,
    },
    Summary,
}

pub fn word(number: usize) -> String {
    format!("word{number}x")
}

#[derive(Default)]
pub struct Model {
    changes: Vec<(Change, Known)>,
    /// Undone after another home or an editor had them. The undo races with the change, so either may win.
    pub in_doubt: Known,
    /// Items whose deletion no file can prove. They must never be lost, and may be kept.
    pub may_outlive_deletion: Known,
    /// Sent in a history, beside a file that an editor had saved over them. They may show before their file comes.
    pub may_arrive_early: Known,
}

impl Model {
    /// Notes a change that was made where `known` had arrived, and returns its number.
    pub fn made(&mut self, change: Change, known: &Known) -> usize {
        self.changes.push((change, known.clone()));
        self.changes.len() - 1
    }

    pub fn change(&self, number: usize) -> Change {
        self.changes[number].0
    }

    /// The records and items that are there, and that no doubt hangs over.
    pub fn present(&self, known: &Known, wanted: impl Fn(Change) -> bool) -> Vec<usize> {
        let is_there = |number: &usize| self.is_present(*number, known) == Some(true);
        known.iter().copied().filter(|number| wanted(self.change(*number))).filter(is_there).collect()
    }

    fn is_uncertain(&self, number: usize, known: &Known) -> bool {
        self.in_doubt.contains(&number)
            || (self.may_arrive_early.contains(&number) && !known.contains(&number))
    }

    fn is_present(&self, number: usize, known: &Known) -> Option<bool> {
        let deletions: Vec<_> = (0..self.changes.len())
            .filter(|it| self.change(*it) == Change::Deletion { of: number })
            .collect();
        if [number].iter().chain(&deletions).any(|it| self.is_uncertain(*it, known)) {
            return None;
        }
        let is_deleted = deletions.iter().any(|deletion| known.contains(deletion));
        if is_deleted && self.may_outlive_deletion.contains(&number) {
            return None;
        }
        Some(known.contains(&number) && !is_deleted)
    }

    /// `block` is `wake --json`, and `log` is `log --json`.
    pub fn check(&self, known: &Known, block: &Value, log: &Value) -> Result<(), String> {
        let records = log.as_array().unwrap();
        let texts_by_id: BTreeMap<_, _> = column(log, "id").into_iter().zip(column(log, "text")).collect();
        if texts_by_id.len() != records.len() {
            return Err("two records have one id".into());
        }
        for (number, (change, _)) in self.changes.iter().enumerate() {
            let text = json!(word(number));
            let count_in = |list: &Value| list.as_array().unwrap().iter().filter(|it| **it == text).count();
            let count = match change {
                Change::Record { .. } => records.iter().filter(|record| record["text"] == text).count(),
                Change::Item { list } => count_in(&block[list]),
                Change::Note => count_in(&block["last_known_state"]["notes"]),
                Change::Deletion { .. } | Change::Summary => continue,
            };
            match self.is_present(number, known) {
                Some(expected) if count != usize::from(expected) => {
                    return Err(format!("{text}, a {change:?}, is there {count} times"));
                }
                _ => {}
            }
            if let Change::Record { supersedes: Some(old) } = *change
                && self.is_present(old, known) == Some(true)
                && let Some(record) = records.iter().find(|record| record["text"] == text)
                && texts_by_id.get(record["supersedes"][0].as_str().unwrap()) != Some(&&*word(old))
            {
                return Err(format!("{text} no longer supersedes {}", word(old)));
            }
        }
        self.check_summary(known, block)
    }

    /// The summary is one that no other replaced, and each of its rivals is a note.
    fn check_summary(&self, known: &Known, block: &Value) -> Result<(), String> {
        if (0..self.changes.len())
            .any(|it| self.change(it) == Change::Summary && self.is_uncertain(it, known))
        {
            return Ok(());
        }
        let all: Vec<_> = known.iter().copied().filter(|it| self.change(*it) == Change::Summary).collect();
        let is_replaced = |old: &usize| all.iter().any(|new| self.changes[*new].1.contains(old));
        let rivals: Vec<_> = all.iter().filter(|it| !is_replaced(it)).map(|it| word(*it)).collect();
        let (summary, notes) = (block["summary"].as_str().unwrap(), block["last_known_state"].to_string());
        if let Some(lost) = rivals.iter().find(|rival| *rival != summary && !notes.contains(*rival)) {
            return Err(format!("the summary {lost} was lost"));
        }
        if !rivals.is_empty() && !rivals.iter().any(|rival| rival == summary) {
            return Err(format!("the summary went back to {summary}"));
        }
        Ok(())
    }
}
