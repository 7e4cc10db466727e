//! Objects merge key by key. A value that one side changed wins, even over the other side's deleting it.

use std::borrow::Cow;

use foldhash::HashMap;

use super::conflict::Conflict;
use super::location::{Location, MergeRule};
use super::merger::{Merger, Winner};
use crate::change::Carried;
use crate::json::{Kind, Node, Value};
use crate::model::{is_placeholder, time};

impl Merger<'_> {
    pub fn merge_objects(&mut self, location: &Location, ours: Option<Node>, theirs: Option<Node>) {
        let our_members = members_by_key(ours);
        let their_members = members_by_key(theirs);
        let only_ours = members(ours).filter(|member| !their_members.contains_key(&member.key()));
        for key in members(theirs).chain(only_ours).map(Node::key) {
            // A `null` counts as no value.
            let our_value = our_members.get(&key).copied().filter(|value| value.kind() != Kind::Null);
            let their_value = their_members.get(&key).copied().filter(|value| value.kind() != Kind::Null);
            self.merge_values(&location.member(&key), our_value, their_value);
        }
    }

    fn merge_values(&mut self, location: &Location, ours: Option<Node>, theirs: Option<Node>) {
        if ours.map(Node::source) == theirs.map(Node::source) {
            return;
        }
        let is_object_or_missing = |side: Option<Node>| side.is_none_or(|value| value.kind() == Kind::Object);
        match location.rule {
            MergeRule::Bookkeeping => {}
            MergeRule::Timestamp => self.keep_later_time(location, ours, theirs),
            MergeRule::List(_) | MergeRule::Log => self.merge_lists(location, ours, theirs),
            MergeRule::Section(_) if is_object_or_missing(ours) && is_object_or_missing(theirs) => {
                self.merge_objects(location, ours, theirs);
            }
            _ => self.merge_plain_values(location, ours, theirs),
        }
    }

    fn keep_later_time(&mut self, location: &Location, ours: Option<Node>, theirs: Option<Node>) {
        if let Some(theirs) = theirs
            && ours.and_then(time_in) < time_in(theirs)
        {
            self.timestamps.push(Carried::Set(location.path.clone(), Value::of(&theirs)));
        }
    }

    fn merge_plain_values(&mut self, location: &Location, ours: Option<Node>, theirs: Option<Node>) {
        match (ours, theirs) {
            (Some(ours), Some(theirs)) => self.merge_values_on_both_sides(location, ours, theirs),
            // They deleted it, and we have not changed it.
            (Some(ours), None) if self.is_unchanged(location, ours) => {
                self.changes.push(Carried::Remove(location.path.clone()));
            }
            // They added it, or changed it while we deleted it.
            (None, Some(theirs)) if !self.is_unchanged(location, theirs) => self.take(location, theirs),
            _ => {}
        }
    }

    fn merge_values_on_both_sides(&mut self, location: &Location, ours: Node, theirs: Node) {
        if ours.kind() == Kind::Object && theirs.kind() == Kind::Object {
            return self.merge_objects(location, Some(ours), Some(theirs));
        }
        if ours.fingerprint() == theirs.fingerprint() {
            return;
        }
        let we_changed_it = !self.is_unchanged(location, ours);
        let they_changed_it = !self.is_unchanged(location, theirs);
        if we_changed_it && !they_changed_it {
            return;
        }
        if they_changed_it && !we_changed_it {
            // It is taken whole, since in a list that ulc does not know, order and repeats may mean something.
            return self.take(location, theirs);
        }
        match (ours.kind(), theirs.kind()) {
            // A lone text reads as a list of one.
            (Kind::Array, Kind::Array | Kind::String) | (Kind::String, Kind::Array) => {
                self.merge_lists(location, Some(ours), Some(theirs));
            }
            _ => self.settle_conflict(location, ours, theirs),
        }
    }

    fn is_unchanged(&self, location: &Location, value: Node) -> bool {
        self.base.has(location.address.holds(value.fingerprint()))
    }

    /// Puts their value in place of ours.
    pub fn take(&mut self, location: &Location, theirs: Node) {
        self.changes.push(Carried::Set(location.path.clone(), Value::of(&theirs)));
    }

    fn settle_conflict(&mut self, location: &Location, ours: Node, theirs: Node) {
        let name = location.path.to_string();
        let winner = match settled_by_rule(&name, ours, theirs) {
            Some(winner) => winner,
            None => {
                let loser = if self.winner == Winner::Theirs { ours } else { theirs };
                self.note_lost_value(&name, loser);
                self.winner
            }
        };
        if winner == Winner::Theirs {
            self.take(location, theirs);
        }
    }

    fn note_lost_value(&mut self, name: &str, loser: Node) {
        let value = loser.as_str().map_or_else(|| Value::of(&loser).to_string(), String::from);
        let conflict = Conflict::about(format!("`{name}` was changed on both sides"));
        self.conflicts.push(conflict.with_other_value(value));
    }
}

fn members<'a>(object: Option<Node<'a>>) -> impl Iterator<Item = Node<'a>> {
    object.into_iter().flat_map(Node::members)
}

fn members_by_key<'a>(object: Option<Node<'a>>) -> HashMap<Cow<'a, str>, Node<'a>> {
    members(object).map(|member| (member.key(), member)).collect()
}

/// The winner of a conflict in which the loser is not worth a note.
fn settled_by_rule(name: &str, ours: Node, theirs: Node) -> Option<Winner> {
    let is_blank = |side: Node| side.text().is_none_or(|text| is_placeholder(&text));
    match name {
        "created_at" if time_in(theirs)? < time_in(ours)? => Some(Winner::Theirs),
        "created_at" | "lid" => Some(Winner::Ours),
        "private" if ours.flag() == Some(false) => Some(Winner::Theirs),
        "private" => Some(Winner::Ours),
        // Two spellings of one value, such as "yes" and true.
        "style.ask_when_uncertain" if ours.flag()? == theirs.flag()? => Some(Winner::Ours),
        "summary" if is_blank(ours) => Some(Winner::Theirs),
        "summary" if is_blank(theirs) => Some(Winner::Ours),
        _ => None,
    }
}

fn time_in(node: Node) -> Option<time::Time> {
    time::parse(&node.text()?)
}
