//! The lines of the person's profile that join a project's block.

use std::borrow::Cow;

use foldhash::HashSet;
use serde::Serialize;

use crate::model::{Entry, List, RecordType, Severity};

pub struct ProfileLine<'a> {
    pub kind: ProfileKind,
    pub text: Cow<'a, str>,
    pub severity: Option<Severity>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ProfileKind {
    Tone,
    Format,
    AskWhenUncertain,
    Constraint,
    Instruction,
    Fact,
}

impl ProfileKind {
    pub fn label(self) -> &'static str {
        match self {
            ProfileKind::Tone => "Tone",
            ProfileKind::Format => "Format",
            ProfileKind::AskWhenUncertain => "Ask when uncertain",
            ProfileKind::Constraint => "Constraint",
            ProfileKind::Instruction => "Instruction",
            ProfileKind::Fact => "Fact",
        }
    }
}

/// The profile's lines, without the style that `entry` has for itself and anything else that it says too.
/// Facts come last, newest first.
pub fn lines_of<'a>(profile: &'a Entry, entry: &Entry) -> Vec<ProfileLine<'a>> {
    let mut lines = inherited_style(profile, entry);
    let own_rules = entry.texts(List::Constraints).chain(entry.texts(List::Instructions));
    let mut said: HashSet<_> = own_rules.map(|text| List::Notes.key_of(&text)).collect();
    let mut add_if_new = |kind, text: Cow<'a, str>, severity| {
        if said.insert(List::Notes.key_of(&text)) {
            lines.push(ProfileLine { kind, text, severity });
        }
    };

    let mut constraints: Vec<_> = profile.constraints().collect();
    constraints.sort_by_key(|constraint| constraint.severity.unwrap_or(Severity::Medium));
    for constraint in constraints {
        add_if_new(ProfileKind::Constraint, constraint.text, constraint.severity);
    }
    for instruction in profile.texts(List::Instructions) {
        add_if_new(ProfileKind::Instruction, instruction, None);
    }
    for fact in profile.log().newest_first().filter(|it| it.is_active() && it.is(RecordType::Fact)) {
        add_if_new(ProfileKind::Fact, fact.record.text(), None);
    }
    lines
}

fn inherited_style<'a>(profile: &'a Entry, entry: &Entry) -> Vec<ProfileLine<'a>> {
    let mut lines = Vec::new();
    let mut add = |kind, text| lines.push(ProfileLine { kind, text, severity: None });
    if let (Some(tone), None) = (profile.tone(), entry.tone()) {
        add(ProfileKind::Tone, tone);
    }
    if let (Some(format), None) = (profile.format(), entry.format()) {
        add(ProfileKind::Format, format);
    }
    if let (Some(asks), None) = (profile.ask_when_uncertain(), entry.ask_when_uncertain()) {
        add(ProfileKind::AskWhenUncertain, if asks { "yes" } else { "no" }.into());
    }
    lines
}
