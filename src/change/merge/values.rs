//! Objects merge key by key. A value that one side changed wins, even over the other side's deleting it.

use foldhash::HashMap;

use super::Base;
use super::retired::Retired;
use super::spot::{Role, Spot};
use crate::change::Carried;
use crate::json::{Kind, Node, Value};
use crate::model::{NoteDates, is_placeholder, time};

pub(super) struct Merger<'a> {
    pub base: &'a Base,
    /// Where both sides changed one value.
    pub theirs_wins: bool,
    /// What we have retired, and what they have.
    pub retired: [Retired; 2],
    /// Of our notes, and of theirs.
    pub note_dates: [NoteDates<'a>; 2],
    pub changes: Vec<Carried>,
    pub timestamps: Vec<Carried>,
    /// What a person has to settle.
    pub conflicts: Vec<Conflict>,
}

pub(super) struct Conflict {
    /// It names fields and ids, and has none of the entry's text.
    pub what: String,
    pub other_value: Option<String>,
}

impl Conflict {
    pub fn about(what: String) -> Self {
        Conflict { what: format!("Merge conflict: {what}"), other_value: None }
    }

    pub fn as_note(&self) -> String {
        match &self.other_value {
            Some(value) => format!("{}, and the other value was: {value}", self.what),
            None => self.what.clone(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Ours,
    Theirs,
}

impl Merger<'_> {
    pub fn objects(&mut self, spot: &Spot, ours: Option<Node>, theirs: Option<Node>) {
        let members = |side: Option<_>| side.into_iter().flat_map(Node::members);
        let [our_members, their_members] =
            [ours, theirs].map(|side| members(side).map(|it| (it.key(), it)).collect::<HashMap<_, _>>());
        let only_ours = members(ours).filter(|member| !their_members.contains_key(&member.key()));
        for key in members(theirs).chain(only_ours).map(Node::key) {
            let [ours, theirs] = [&our_members, &their_members]
                .map(|side| side.get(&key).copied().filter(|value| value.kind() != Kind::Null));
            self.value(&spot.member(&key), ours, theirs);
        }
    }

    fn value(&mut self, spot: &Spot, ours: Option<Node>, theirs: Option<Node>) {
        if ours.map(Node::source) == theirs.map(Node::source) {
            return;
        }
        let are_objects = [ours, theirs].into_iter().flatten().all(|side| side.kind() == Kind::Object);
        match (spot.role, ours, theirs) {
            (Role::Timestamp, _, Some(theirs)) if ours.and_then(time_in) < time_in(theirs) => {
                self.timestamps.push(Carried::Set(spot.path.clone(), Value::of(&theirs)));
            }
            (Role::Timestamp | Role::Bookkeeping, ..) => {}
            (Role::List(_) | Role::Log, ..) => self.lists(spot, ours, theirs),
            (Role::Section(_), ..) | (_, Some(_), Some(_)) if are_objects => self.objects(spot, ours, theirs),
            (_, Some(ours), Some(theirs)) => self.value_on_both_sides(spot, ours, theirs),
            (_, Some(ours), None) if self.is_unchanged(spot, ours) => {
                self.changes.push(Carried::Remove(spot.path.clone()));
            }
            (_, None, Some(theirs)) if !self.is_unchanged(spot, theirs) => self.take(spot, theirs),
            _ => {}
        }
    }

    fn value_on_both_sides(&mut self, spot: &Spot, ours: Node, theirs: Node) {
        if ours.fingerprint() == theirs.fingerprint() {
            return;
        }
        match (self.is_unchanged(spot, ours), self.is_unchanged(spot, theirs)) {
            (false, true) => {}
            // Taken whole, since in a list of someone's own, order and repeats may mean something.
            (true, false) => self.take(spot, theirs),
            _ => match (ours.kind(), theirs.kind()) {
                (Kind::Array, Kind::Array | Kind::String) | (Kind::String, Kind::Array) => {
                    self.lists(spot, Some(ours), Some(theirs));
                }
                _ => self.conflict(spot, ours, theirs),
            },
        }
    }

    fn is_unchanged(&self, spot: &Spot, value: Node) -> bool {
        self.base.has(spot.address.holds(value.fingerprint()))
    }

    pub fn take(&mut self, spot: &Spot, theirs: Node) {
        self.changes.push(Carried::Set(spot.path.clone(), Value::of(&theirs)));
    }

    fn conflict(&mut self, spot: &Spot, ours: Node, theirs: Node) {
        let name = spot.path.to_string();
        let winner = settled_by_rule(&name, ours, theirs).unwrap_or_else(|| {
            let (winner, loser) = if self.theirs_wins { (Side::Theirs, ours) } else { (Side::Ours, theirs) };
            let value = loser.as_str().map_or(Value::of(&loser).to_string(), String::from);
            let conflict = Conflict::about(format!("`{name}` was changed on both sides"));
            self.conflicts.push(Conflict { other_value: Some(value), ..conflict });
            winner
        });
        if winner == Side::Theirs {
            self.take(spot, theirs);
        }
    }
}

/// The winner of a conflict in which the loser is not worth a note.
fn settled_by_rule(name: &str, ours: Node, theirs: Node) -> Option<Side> {
    let is_blank = |side: Node| side.text().is_none_or(|text| is_placeholder(&text));
    match name {
        "created_at" if time_in(theirs)? < time_in(ours)? => Some(Side::Theirs),
        "created_at" | "lid" => Some(Side::Ours),
        "private" if ours.flag() == Some(false) => Some(Side::Theirs),
        "private" => Some(Side::Ours),
        // Two spellings of one value, such as "yes" and true.
        "style.ask_when_uncertain" if ours.flag()? == theirs.flag()? => Some(Side::Ours),
        "summary" if is_blank(ours) => Some(Side::Theirs),
        "summary" if is_blank(theirs) => Some(Side::Ours),
        _ => None,
    }
}

fn time_in(node: Node) -> Option<time::Time> {
    time::parse(&node.text()?)
}
