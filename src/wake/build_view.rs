//! Turns the first steps of a plan into a view, with each text redacted, clipped and quoted.

use std::fmt::Display;

use foldhash::HashSet;

use super::Doc;
use super::last_words::Quotation;
use super::needs::Needs;
use super::plan::Plan;
use super::step::{Cut, Step};
use super::view::{LeftOut, Meta, ShownDoc, ShownLastWords, ShownProfileLine, ShownRecord, Style, View};
use crate::model::{Logged, RecordType, Severity, Whereabouts, field, time};
use crate::text::{self, Redactor};

/// For names, ids and dates, which a hand edit could make any length.
const LABEL_BYTES: usize = 200;

pub struct ViewBuilder<'a> {
    plan: &'a Plan<'a>,
    cut: Cut,
    pub needs: &'a Needs,
    pub redactor: &'a mut Redactor,
    /// How many texts have been cut short so far.
    clipped: usize,
}

impl<'a> ViewBuilder<'a> {
    pub fn new(plan: &'a Plan<'a>, cut: Cut, needs: &'a Needs, redactor: &'a mut Redactor) -> Self {
        ViewBuilder { plan, cut, needs, redactor, clipped: 0 }
    }

    pub fn build(mut self) -> View {
        let mut view = self.frame();
        let steps = &self.plan.steps[..self.cut.steps];
        let with_reasons: HashSet<_> = steps.iter().filter_map(Step::reason_of).collect();
        let (mut notes, mut profile_lines) = (Vec::new(), Vec::new());
        for step in steps {
            match *step {
                Step::Note(at) => notes.push((at, self.note(at))),
                Step::Profile(at) => profile_lines.push(at),
                step => self.add(step, &with_reasons, &mut view),
            }
        }
        // The plan has these by importance, and the block has them in their own order.
        profile_lines.sort_unstable();
        for at in profile_lines {
            self.add_profile_line(at, &mut view);
        }
        notes.sort_unstable_by_key(|(at, _)| *at);
        for (at, note) in notes {
            view.note_dates.push(self.day_of_note(at));
            view.last_known_state.notes.push(note);
        }
        if !self.needs.has_place_for("last_words")
            && let Some(ShownLastWords { agent, at, text }) = view.last_words.take()
        {
            view.last_known_state.notes.push(format!("Unreviewed last words of {agent}, at {at}: {text}"));
            view.note_dates.push(None);
        }
        view.left_out = LeftOut { line: self.left_out_line(), clipped: self.clipped };
        view
    }

    /// The part of a view that no step adds.
    fn frame(&mut self) -> View {
        let (entry, most) = (self.plan.entry, self.cut.clip.fixed);
        let mut view = View {
            meta: Meta {
                source: "Universal Ledger CLI",
                version: env!("CARGO_PKG_VERSION"),
                lid: self.label(entry.lid().as_str(), "the lid"),
                created_at: self.label(&entry.created_at(), "created_at"),
                project: self.text(&entry.project(), most, "the project's name"),
            },
            summary: self.text(&entry.summary(), most, "the summary"),
            style: Style {
                tone: entry.tone().map(|tone| self.text(&tone, most, "style.tone")),
                format: entry.format().map(|format| self.text(&format, most, "style.format")),
                ask_when_uncertain: entry.ask_when_uncertain(),
            },
            own_fields: self.own_fields(entry.root()),
            ..View::default()
        };
        if self.cut.says_as_of
            && let Some(as_of) = entry.as_of()
        {
            view.last_known_state.as_of = self.label(&as_of, "as_of");
        }
        view
    }

    /// `with_reasons` are the records whose reasons are shown too.
    fn add(&mut self, step: Step, with_reasons: &HashSet<u32>, view: &mut View) {
        let (plan, clip) = (self.plan, self.cut.clip);
        match step {
            Step::Goal(at) => {
                view.goals.push(self.text(
                    &plan.goals[at as usize],
                    clip.fixed,
                    format_args!("goal {}", at + 1),
                ));
            }
            Step::Instruction(at) => {
                let place = format_args!("instruction {}", at + 1);
                view.instructions.push(self.text(&plan.instructions[at as usize], clip.fixed, place));
            }
            Step::Constraint(at) => {
                let constraint = &plan.constraints[at as usize];
                view.constraints.push(self.text(&constraint.text, clip.fixed, "a constraint"));
                view.constraint_severities.push(constraint.severity);
            }
            Step::Doc(at) => view.grounding.push(self.doc(&plan.docs[at as usize])),
            Step::Handoff(index) => {
                let handoff = self.pinned_record(plan.logged(index));
                let next_may_be_done = plan.next_may_be_done && handoff.next.is_some();
                view.handoff = Some(ShownRecord { next_may_be_done, ..handoff });
            }
            Step::LastWords => view.last_words = plan.last_words.as_ref().map(|words| self.last_words(words)),
            Step::HandoffElsewhere(index) => {
                view.other_handoffs.push(self.record(plan.logged(index), clip.other, None))
            }
            Step::Open(index) => {
                let logged = plan.logged(index);
                self.list_for(logged, view).push(self.pinned_record(logged));
            }
            Step::Decision(index) | Step::Fact(index) | Step::Other(index) => {
                let logged = plan.logged(index);
                let most_for_reasons = with_reasons.contains(&index).then(|| clip.reason());
                self.list_for(logged, view).push(self.record(logged, clip.other, most_for_reasons));
            }
            // A reason is shown with its record, and the others are put in order first.
            Step::Reason(_) | Step::OtherReason(_) | Step::Note(_) | Step::Profile(_) => {}
        }
    }

    fn list_for<'v>(&self, logged: Logged, view: &'v mut View) -> &'v mut Vec<ShownRecord> {
        match logged.record_type {
            Some(RecordType::Blocked) => &mut view.blockers,
            Some(RecordType::Alert) => &mut view.alerts,
            Some(RecordType::Decision) => &mut view.decisions,
            Some(RecordType::Question) if self.needs.has_place_for("questions") => &mut view.questions,
            Some(RecordType::Fact) if self.needs.has_place_for("facts") => &mut view.facts,
            _ => &mut view.recent,
        }
    }

    /// A user's template that has no place for the profile gets its lines as instructions.
    fn add_profile_line(&mut self, at: u32, view: &mut View) {
        let line = &self.plan.profile[at as usize];
        let text = self.text(&line.text, self.plan.profile_clip(at, self.cut.clip), "your profile");
        let (kind, severity, label) = (line.kind, line.severity, line.kind.label());
        if self.needs.has_place_for("user_profile") {
            view.user_profile.push(ShownProfileLine { kind, label, text, severity });
        } else {
            view.instructions
                .push(format!("From the user's profile. {label}: {}", Severity::join(&text, severity)));
        }
    }

    fn note(&mut self, at: u32) -> String {
        let plan = self.plan;
        self.text(
            &plan.notes[at as usize],
            plan.note_clip(at, self.cut.clip),
            format_args!("note {}", at + 1),
        )
    }

    /// `None` if the note is from the day of `as_of`, which the block gives anyway.
    fn day_of_note(&self, at: u32) -> Option<String> {
        let date = self.plan.note_dates.of(&self.plan.notes[at as usize])?;
        let as_of = self.plan.entry.as_of().and_then(|as_of| time::parse(&as_of));
        if as_of.is_some_and(|as_of| as_of.date_naive() == date.time().date_naive()) {
            return None;
        }
        Some(date.day())
    }

    /// `place` says where the text is, for the warning that it had a credential.
    pub fn label(&mut self, text: &str, place: impl Display) -> String {
        self.redactor.one_line(text, LABEL_BYTES, place)
    }

    fn text(&mut self, text: &str, most: usize, place: impl Display) -> String {
        if text.len() <= most {
            return self.needs.quoting.item(self.redactor.clean(text, place));
        }
        let line = self.redactor.one_line(text, most, place);
        if line.ends_with('…') {
            self.clipped += 1;
        }
        self.needs.quoting.item(line)
    }

    /// They do not count as clipped, since no budget shows more than their beginning.
    fn last_words(&mut self, words: &Quotation) -> ShownLastWords {
        let text = self.redactor.one_line(&words.text, self.cut.clip.last_words(), "an agent's last words");
        ShownLastWords {
            agent: self.label(words.agent, "an agent's name"),
            at: time::format(words.at),
            text: self.needs.quoting.item(text),
        }
    }

    fn doc(&mut self, doc: &Doc) -> ShownDoc {
        let text = match &doc.text {
            Some(text) if self.cut.has_doc_text => {
                Some(self.needs.quoting.document(self.redactor.clean(text, &doc.path)))
            }
            Some(_) => Some(String::new()),
            None => None,
        };
        ShownDoc { path: self.text(&doc.path, self.cut.clip.fixed, "a grounding doc's path"), text }
    }

    /// With no `most_for_reasons`, the reasons are left out.
    fn record(&mut self, logged: Logged, most: usize, most_for_reasons: Option<usize>) -> ShownRecord {
        let (record, clipped_before) = (logged.record, self.clipped);
        let id = record.id();
        let place = format_args!("record {id}");
        let [why, alternatives, uncertainties] = Plan::REASONS.map(|name| {
            let most = most_for_reasons?;
            let gist = record.gist(name, most, self.redactor)?;
            Some(self.text(&gist, most, place).into())
        });
        let type_word = match logged.record_type {
            Some(known) => known.word().into(),
            None => self.label(&record.type_word(), place).into(),
        };
        let mut shown = ShownRecord {
            id: self.label(&id, place).into(),
            type_word,
            text: self.text(&record.text(), most, place).into(),
            date: record.at().and_then(|at| time::parse(&at)).map(|at| at.date_naive()),
            agent: record.agent().map(|agent| self.label(&agent, place).into()),
            label: record.label().map(|label| self.text(&label, LABEL_BYTES, place).into()),
            why,
            alternatives,
            uncertainties,
            next: None,
            next_may_be_done: false,
            branch: self.branch_of(logged).map(|name| self.label(&name, place).into()),
            clipped: self.clipped > clipped_before,
            fields: None,
        };
        if self.needs.record_fields {
            shown.fields = Some(Box::new(self.json(record.node(), "", &place.to_string())));
        }
        shown
    }

    /// A handoff or an open item, which always has its reasons and its next step.
    fn pinned_record(&mut self, logged: Logged) -> ShownRecord {
        let clip = self.cut.clip;
        let mut shown = self.record(logged, clip.pinned, Some(clip.reason()));
        if let Some(next) = logged.record.next_step() {
            shown.next = Some(self.text(&next, clip.pinned, format_args!("record {}", shown.id)).into());
        }
        shown
    }

    /// Decisions and the like hold on every branch, and a record of this branch needs no word on that.
    fn branch_of(&self, logged: Logged) -> Option<String> {
        if !logged.record_type.is_some_and(RecordType::passes) {
            return None;
        }
        let (name, branches) = (logged.record.field(field::BRANCH.name)?, self.plan.branches);
        match logged.whereabouts(branches) {
            Whereabouts::Here if branches.is_some_and(|it| it.current().is_some()) => None,
            Whereabouts::Here | Whereabouts::OtherBranch => Some(name.into()),
            Whereabouts::DeletedBranch => Some(format!("{name}, a branch that is gone")),
        }
    }

    fn left_out_line(&mut self) -> Option<String> {
        let mut parts = self.plan.left_out(self.cut.steps).phrases();
        if self.clipped > 0 {
            parts.push(format!("the end of {}", text::count(self.clipped, "clipped text")));
        }
        if parts.is_empty() || !self.cut.says_left_out {
            return None;
        }
        let lid = self.plan.entry.lid().quoted();
        let line = format!("Left out: {}. `ulc wake {lid} --budget 0` shows all.", parts.join(", "));
        Some(self.redactor.clean(&line, "the lid"))
    }
}
