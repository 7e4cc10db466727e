//! What templates and `--json` are given. Every text in it is already safe to print anywhere in a block.

use std::borrow::Cow;
use std::fmt::Display;

use chrono::NaiveDate;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value as Json;

use super::last_words::Quotation;
use super::plan::{Plan, REASONS};
use super::profile::{self, ProfileLine};
use super::step::{Clip, Step};
use super::template::Needs;
use crate::model::{Branches, Logged, RecordType, Severity, Whereabouts, field, time};
use crate::text::{self, Redactor};

/// For names, ids and dates, which a hand edit could make any length.
const LABEL_BYTES: usize = 200;

/// How much of a plan to show.
#[derive(Clone, Copy)]
pub struct Cut {
    pub steps: usize,
    pub clip: Clip,
    pub says_left_out: bool,
    pub says_as_of: bool,
    pub has_doc_text: bool,
}

impl Cut {
    pub fn new(steps: usize, clip: Clip) -> Self {
        Cut { steps, clip, says_left_out: true, says_as_of: true, has_doc_text: false }
    }
}

#[derive(Default, Serialize)]
pub struct View {
    meta: Meta,
    summary: String,
    goals: Vec<String>,
    constraints: Vec<String>,
    /// The severity of each constraint, in the same order.
    constraint_severities: Vec<Option<Severity>>,
    style: Style,
    instructions: Vec<String>,
    user_profile: Vec<ShownOfProfile>,
    grounding: Vec<Doc>,
    handoff: Option<Shown>,
    /// The latest of each other branch, without its next step.
    other_handoffs: Vec<Shown>,
    last_words: Option<ShownLastWords>,
    blockers: Vec<Shown>,
    alerts: Vec<Shown>,
    questions: Vec<Shown>,
    last_known_state: State,
    /// For each note, in the same order: its day, unless that is the day of `as_of`.
    note_dates: Vec<Option<String>>,
    pub decisions: Vec<Shown>,
    facts: Vec<Shown>,
    pub recent: Vec<Shown>,
    pub left_out: LeftOut,
    /// `entry` and the entry's own unknown fields, for a user's template that names them.
    #[serde(flatten)]
    own_fields: IndexMap<String, Json>,
}

#[derive(Default, Serialize)]
struct Meta {
    source: &'static str,
    version: &'static str,
    lid: String,
    created_at: String,
    project: String,
}

#[derive(Default, Serialize)]
struct Style {
    tone: Option<String>,
    format: Option<String>,
    ask_when_uncertain: Option<bool>,
}

#[derive(Default, Serialize)]
struct State {
    as_of: String,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct ShownOfProfile {
    kind: profile::Kind,
    label: &'static str,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    severity: Option<Severity>,
}

#[derive(Serialize)]
struct ShownLastWords {
    agent: String,
    at: String,
    text: String,
}

#[derive(Serialize)]
struct Doc {
    path: String,
    text: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Shown {
    id: Box<str>,
    #[serde(rename = "type")]
    type_word: Cow<'static, str>,
    text: Box<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<NaiveDate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<Box<str>>,
    /// A word on how to take it: `proposed`, `rejected`, a status in its author's words, or a severity.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alternatives: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uncertainties: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Box<str>>,
    /// For the handoff: whether work was recorded after it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    next_may_be_done: bool,
    /// The branch that it was made on, unless that is the one that is checked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<Box<str>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    clipped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<Box<Json>>,
}

#[derive(Default, Serialize)]
pub struct LeftOut {
    /// One sentence with the counts and the command that shows it all.
    line: Option<String>,
    pub clipped: usize,
}

pub(super) struct Builder<'a> {
    pub needs: &'a Needs,
    pub redactor: &'a mut Redactor,
    branches: Option<&'a dyn Branches>,
    clipped: usize,
}

impl View {
    pub fn of(plan: &Plan, cut: Cut, needs: &Needs, redactor: &mut Redactor) -> Self {
        let (entry, clip) = (plan.entry, cut.clip);
        let mut build = Builder { needs, redactor, branches: plan.branches, clipped: 0 };
        let mut view = View {
            meta: Meta {
                source: "Universal Ledger CLI",
                version: env!("CARGO_PKG_VERSION"),
                lid: build.label(entry.lid().as_str(), "the lid"),
                created_at: build.label(&entry.created_at(), "created_at"),
                project: build.text(&entry.project(), clip.fixed, "the project's name"),
            },
            summary: build.text(&entry.summary(), clip.fixed, "the summary"),
            style: Style {
                tone: entry.tone().map(|tone| build.text(&tone, clip.fixed, "style.tone")),
                format: entry.format().map(|format| build.text(&format, clip.fixed, "style.format")),
                ask_when_uncertain: entry.ask_when_uncertain(),
            },
            own_fields: build.own_fields(entry.root()),
            ..View::default()
        };
        let as_of = entry.as_of().filter(|_| cut.says_as_of);
        view.last_known_state.as_of = as_of.map(|as_of| build.label(&as_of, "as_of")).unwrap_or_default();

        let steps = &plan.steps[..cut.steps];
        let reasons: foldhash::HashSet<_> = steps.iter().filter_map(Step::reason_of).collect();
        let mut notes = Vec::new();
        for step in steps {
            let mut item = |texts: &[Cow<str>], at: u32, most, noun| {
                build.text(&texts[at as usize], most, format_args!("{noun} {}", at + 1))
            };
            match *step {
                Step::Goal(at) => view.goals.push(item(&plan.goals, at, clip.fixed, "goal")),
                Step::Instruction(at) => {
                    view.instructions.push(item(&plan.instructions, at, clip.fixed, "instruction"))
                }
                Step::Note(at) => notes.push((at, item(&plan.notes, at, plan.note_clip(at, clip), "note"))),
                Step::Constraint(at) => {
                    let constraint = &plan.constraints[at as usize];
                    view.constraints.push(build.text(&constraint.text, clip.fixed, "a constraint"));
                    view.constraint_severities.push(constraint.severity);
                }
                Step::Profile(at) => {
                    let line = &plan.profile[at as usize];
                    view.add_of_profile(
                        line,
                        build.text(&line.text, plan.profile_clip(at, clip), "your profile"),
                        needs,
                    );
                }
                Step::Doc(at) => view.grounding.push(build.doc(&plan.docs[at as usize], cut)),
                Step::Handoff(index) => {
                    let handoff = build.pinned(plan.logged(index), clip);
                    let next_may_be_done = plan.next_may_be_done && handoff.next.is_some();
                    view.handoff = Some(Shown { next_may_be_done, ..handoff });
                }
                Step::LastWords => {
                    view.last_words = plan.last_words.as_ref().map(|words| build.last_words(words, clip))
                }
                Step::HandoffElsewhere(index) => {
                    view.other_handoffs.push(build.record(plan.logged(index), clip.other, None))
                }
                Step::Open(index) => {
                    view.list_for(plan.logged(index), needs).push(build.pinned(plan.logged(index), clip))
                }
                Step::Decision(index) | Step::Fact(index) | Step::Other(index) => {
                    let shown = build.record(
                        plan.logged(index),
                        clip.other,
                        reasons.contains(&index).then(|| clip.reason()),
                    );
                    view.list_for(plan.logged(index), needs).push(shown);
                }
                Step::Reason(_) | Step::OtherReason(_) => {}
            }
        }
        notes.sort_unstable_by_key(|(at, _)| *at);
        let day_of_as_of =
            entry.as_of().and_then(|as_of| time::parse(&as_of)).map(|as_of| as_of.date_naive());
        let day_if_other = |at: u32| {
            let date = plan.note_dates.of(&plan.notes[at as usize])?;
            day_of_as_of.is_none_or(|day| date.time().date_naive() != day).then(|| date.day())
        };
        view.note_dates = notes.iter().map(|(at, _)| day_if_other(*at)).collect();
        view.last_known_state.notes = notes.into_iter().map(|(_, note)| note).collect();
        if !needs.has_place_for("last_words") {
            view.put_last_words_among_notes();
        }
        let line = left_out_line(plan, cut.steps, build.clipped).filter(|_| cut.says_left_out);
        view.left_out =
            LeftOut { line: line.map(|line| build.redactor.clean(&line, "the lid")), clipped: build.clipped };
        view
    }

    fn put_last_words_among_notes(&mut self) {
        if let Some(ShownLastWords { agent, at, text }) = self.last_words.take() {
            self.last_known_state.notes.push(format!("Unreviewed last words of {agent}, at {at}: {text}"));
            self.note_dates.push(None);
        }
    }

    /// A user's template that has no place for the profile gets its lines as instructions.
    fn add_of_profile(&mut self, line: &ProfileLine, text: String, needs: &Needs) {
        let (kind, severity, label) = (line.kind, line.severity, line.kind.label());
        if needs.has_place_for("user_profile") {
            self.user_profile.push(ShownOfProfile { kind, label, text, severity });
        } else {
            self.instructions
                .push(format!("From the user's profile. {label}: {}", Severity::join(&text, severity)));
        }
    }

    fn list_for(&mut self, logged: Logged, needs: &Needs) -> &mut Vec<Shown> {
        match logged.record_type {
            Some(RecordType::Blocked) => &mut self.blockers,
            Some(RecordType::Alert) => &mut self.alerts,
            Some(RecordType::Decision) => &mut self.decisions,
            Some(RecordType::Question) if needs.has_place_for("questions") => &mut self.questions,
            Some(RecordType::Fact) if needs.has_place_for("facts") => &mut self.facts,
            _ => &mut self.recent,
        }
    }
}

impl Builder<'_> {
    pub fn label(&mut self, text: &str, place: impl Display) -> String {
        self.redactor.one_line(text, LABEL_BYTES, place)
    }

    fn text(&mut self, text: &str, most: usize, place: impl Display) -> String {
        if text.len() <= most {
            return self.needs.quoting.item(self.redactor.clean(text, place));
        }
        let line = self.redactor.one_line(text, most, place);
        self.clipped += usize::from(line.ends_with('…'));
        self.needs.quoting.item(line)
    }

    /// They do not count as clipped, since no budget shows more than their beginning.
    fn last_words(&mut self, words: &Quotation, clip: Clip) -> ShownLastWords {
        let text = self.redactor.one_line(&words.text, clip.last_words(), "an agent's last words");
        ShownLastWords {
            agent: self.label(words.agent, "an agent's name"),
            at: time::format(words.at),
            text: self.needs.quoting.item(text),
        }
    }

    fn doc(&mut self, doc: &super::Doc, cut: Cut) -> Doc {
        let text = doc.text.as_ref().map(|text| match cut.has_doc_text {
            true => self.needs.quoting.document(self.redactor.clean(text, &doc.path)),
            false => String::new(),
        });
        Doc { path: self.text(&doc.path, cut.clip.fixed, "a grounding doc's path"), text }
    }

    fn record(&mut self, logged: Logged, most: usize, most_for_reasons: Option<usize>) -> Shown {
        let (record, clipped_before) = (logged.record, self.clipped);
        let id = record.id();
        let place = format_args!("record {id}");
        let branch = self.branch_of(logged);
        let mut reason = |name| {
            let gist = record.gist(name, most_for_reasons?, self.redactor)?;
            Some(self.text(&gist, most_for_reasons?, place).into())
        };
        let [why, alternatives, uncertainties] = REASONS.map(&mut reason);
        Shown {
            id: self.label(&id, place).into(),
            type_word: logged
                .record_type
                .map_or_else(|| self.label(&record.type_word(), place).into(), |it| it.word().into()),
            text: self.text(&record.text(), most, place).into(),
            date: record.at().and_then(|at| time::parse(&at)).map(|at| at.date_naive()),
            agent: record.agent().map(|agent| self.label(&agent, place).into()),
            label: record.label().map(|label| self.text(&label, LABEL_BYTES, place).into()),
            why,
            alternatives,
            uncertainties,
            next: None,
            next_may_be_done: false,
            branch: branch.map(|name| self.label(&name, place).into()),
            clipped: self.clipped > clipped_before,
            fields: self
                .needs
                .record_fields
                .then(|| Box::new(self.json(record.node(), "", &format!("record {id}")))),
        }
    }

    /// What lasts holds on every branch, and what was made on this one needs no word on that.
    fn branch_of(&self, logged: Logged) -> Option<String> {
        if !logged.record_type.is_some_and(RecordType::passes) {
            return None;
        }
        let name = logged.record.field(field::BRANCH.name)?;
        match logged.whereabouts(self.branches) {
            Whereabouts::Here if self.branches.is_some_and(|it| it.current().is_some()) => None,
            Whereabouts::Here | Whereabouts::OtherBranch => Some(name.into()),
            Whereabouts::DeletedBranch => Some(format!("{name}, a branch that is gone")),
        }
    }

    fn pinned(&mut self, logged: Logged, clip: Clip) -> Shown {
        let (record, shown) = (logged.record, self.record(logged, clip.pinned, Some(clip.reason())));
        let next = record
            .next_step()
            .map(|next| self.text(&next, clip.pinned, format_args!("record {}", shown.id)).into());
        Shown { next, ..shown }
    }
}

fn left_out_line(plan: &Plan, shown: usize, clipped: usize) -> Option<String> {
    let mut parts = plan.left_out(shown).phrases();
    if clipped > 0 {
        parts.push(format!("the end of {}", text::count(clipped, "clipped text")));
    }
    let lid = plan.entry.lid().quoted();
    (!parts.is_empty())
        .then(|| format!("Left out: {}. `ulc wake {lid} --budget 0` shows all.", parts.join(", ")))
}
