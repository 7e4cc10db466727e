//! The lines of the person's profile that join a project's block.

use std::borrow::Cow;

use foldhash::HashSet;
use serde::Serialize;

use crate::model::{Entry, Identified, List, RecordType, Severity};

pub struct ProfileLine<'a> {
    pub kind: Kind,
    pub text: Cow<'a, str>,
    pub severity: Option<Severity>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Tone,
    Format,
    AskWhenUncertain,
    Constraint,
    Instruction,
    Fact,
}

impl Kind {
    pub fn label(self) -> &'static str {
        match self {
            Kind::Tone => "Tone",
            Kind::Format => "Format",
            Kind::AskWhenUncertain => "Ask when uncertain",
            Kind::Constraint => "Constraint",
            Kind::Instruction => "Instruction",
            Kind::Fact => "Fact",
        }
    }
}

/// Less the style that `entry` has for itself, and anything else that it says too. Facts come last, newest first.
pub fn lines_of<'a>(profile: &'a Entry, entry: &Entry) -> Vec<ProfileLine<'a>> {
    let line = |kind, text| ProfileLine { kind, text, severity: None };
    let asks = profile.ask_when_uncertain().map(|flag| if flag { "yes" } else { "no" }.into());
    let style = [
        (Kind::Tone, profile.tone(), entry.tone().is_some()),
        (Kind::Format, profile.format(), entry.format().is_some()),
        (Kind::AskWhenUncertain, asks, entry.ask_when_uncertain().is_some()),
    ];
    let inherited = style.into_iter().filter(|(.., has_own)| !has_own);
    let mut lines: Vec<_> = inherited.filter_map(|(kind, text, _)| Some(line(kind, text?))).collect();

    let own_rules = [List::Constraints, List::Instructions].into_iter().flat_map(|list| entry.texts(list));
    let mut said: HashSet<_> = own_rules.map(|text| List::Notes.key_of(&text)).collect();
    let mut constraints: Vec<_> = profile.constraints().collect();
    constraints.sort_by_key(|constraint| constraint.severity.unwrap_or(Severity::Medium));
    let constraints = constraints
        .into_iter()
        .map(|it| ProfileLine { severity: it.severity, ..line(Kind::Constraint, it.text) });
    let rules =
        constraints.chain(profile.texts(List::Instructions).map(|text| line(Kind::Instruction, text)));
    lines.extend(rules.filter(|rule| said.insert(List::Notes.key_of(&rule.text))));

    let log = profile.log();
    let facts = log.newest_first().filter(|logged| logged.is_active() && logged.is(RecordType::Fact));
    lines.extend(
        facts.filter(|it| said.insert(it.record.text_key())).map(|it| line(Kind::Fact, it.record.text())),
    );
    lines
}
