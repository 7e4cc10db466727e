//! One decision record, taken apart. Every word of the file ends up in `title`, `why` or `details`.

use std::ops::Range;

use chrono::NaiveDate;
use indexmap::IndexMap;

use super::date::date_in;
use super::naming::{file_stem, full_title, non_record_kind};
use super::outline::{Heading, Line, Outline};
use super::status::{Relation, Status};
use super::words;
use crate::Problem;

pub struct Adr {
    /// The file's name within the collection.
    pub source: String,
    pub title: String,
    pub why: Option<String>,
    pub details: Option<String>,
    pub(super) alternatives: Vec<String>,
    pub(super) date: Option<NaiveDate>,
    pub(super) status: Status,
    pub(super) relations: Vec<(Relation, Line)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Decision,
    Context,
    Options,
    Status,
    /// Other facts about the record, such as its date or authors.
    Metadata,
    Links,
    Other,
}

impl Section {
    fn of(heading: &Heading) -> Section {
        let name = label_of(&heading.text);
        match &*name {
            "decision"
            | "decisions"
            | "decision outcome"
            | "the decision"
            | "proposed decision"
            | "decision and rationale" => Section::Decision,
            "background" | "problem" | "problem statement" | "motivation" | "rationale" | "justification"
            | "decision drivers" => Section::Context,
            _ if name.starts_with("context") => Section::Context,
            "considered options" | "options considered" => Section::Options,
            "status" | "state" | "decision status" | "current status" => Section::Status,
            "date" | "metadata" | "meta" | "deciders" | "authors" | "author" | "superseded by"
            | "supersedes" => Section::Metadata,
            "links" | "related" | "related decisions" | "references" | "more information" | "notes" => {
                Section::Links
            }
            _ => Section::Other,
        }
    }
}

/// What comes before a colon, in plain lower-case words and without its numbering.
fn label_of(text: &str) -> String {
    let words = words(text.split(':').next().unwrap_or_default());
    words
        .into_iter()
        .skip_while(|word| word.starts_with(|c: char| c.is_ascii_digit()))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The file while it is being read.
struct Reading<'a> {
    text: &'a str,
    outline: Outline,
    title: Option<usize>,
    /// Each heading but the title, with its kind.
    sections: Vec<(Section, usize)>,
    /// Where the first section of prose starts.
    preamble_end: usize,
}

impl Adr {
    /// Fails, saying why, for an index page or a template.
    pub fn parse(source: &str, text: &str) -> Result<Adr, Problem> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let reading = Reading::of(&text);
        let facts = reading.facts();
        let fact = |labels: &[&str]| {
            facts.iter().find(|line| line.text.contains(':') && labels.contains(&&*label_of(&line.text)))
        };
        let stem = file_stem(source);
        let heading = reading.title.map(|at| &*reading.outline.headings[at].text);
        let title =
            heading.or_else(|| Some(fact(&["title"])?.text.split_once(':')?.1.trim())).unwrap_or_default();

        let states_status = |line: &&Line| {
            let label = label_of(&line.text);
            ["status", "state"].contains(&&*label)
                || Relation::claimed_in(line).is_some_and(|(_, before)| is_about_itself(&before))
                || label.starts_with("partly super")
                || label.starts_with("partially super")
        };
        let statuses: Vec<_> = facts.iter().filter(states_status).filter_map(Status::stated_in).collect();
        let is_record = !statuses.is_empty() || reading.spans(Section::Decision).next().is_some();
        if let Some(kind) = non_record_kind(source, title, is_record, &reading.outline) {
            return Err(Problem::new(format!("{source}: {kind}")));
        }

        let (why, details) = reading.why_and_details();
        Ok(Adr {
            source: source.to_owned(),
            title: full_title(title, stem),
            alternatives: reading.alternatives(why.as_deref().unwrap_or_default()),
            why,
            details,
            date: fact(&["date", "decision date", "decided", "created"])
                .and_then(|line| date_in(line.text.split_once(':')?.1))
                .or_else(|| date_in(stem)),
            // Of several, the last is the latest, but nothing later makes a replaced record current.
            status: statuses
                .iter()
                .copied()
                .max_by_key(|it| (*it == Status::PartlySuperseded, *it == Status::Superseded))
                .unwrap_or_default(),
            relations: reading.relations(&facts),
        })
    }
}

impl<'a> Reading<'a> {
    fn of(text: &'a str) -> Self {
        let outline = Outline::of(text);
        let first = outline.headings.first().filter(|it| !it.text.is_empty());
        let names_a_section = |it: &Heading| {
            Section::of(it) != Section::Other && !(it.level == 1 && it.text.split_whitespace().count() > 1)
        };
        let has_titled_front_matter = outline
            .front_matter
            .as_ref()
            .is_some_and(|(yaml, _)| yaml.lines().any(|it| it.starts_with("title:")));
        let title =
            first.filter(|it| !names_a_section(it) && (it.level == 1 || !has_titled_front_matter)).map(|_| 0);
        let sections: Vec<_> = (title.map_or(0, |_| 1)..outline.headings.len())
            .map(|at| (Section::of(&outline.headings[at]), at))
            .collect();
        let prose = sections.iter().find(|(kind, _)| !matches!(kind, Section::Status | Section::Metadata));
        let preamble_end = prose.map_or(text.len(), |(_, at)| outline.headings[*at].span.start);
        Reading { text, outline, title, sections, preamble_end }
    }

    /// Sections of a kind, from the heading on. One deep inside other prose is about something else.
    fn spans(&self, kind: Section) -> impl Iterator<Item = (&Heading, Range<usize>)> {
        let top = self.sections.iter().map(|(_, at)| self.outline.headings[*at].level).min().unwrap_or(0);
        let headings = self
            .sections
            .iter()
            .filter(move |(own, _)| *own == kind)
            .map(|(_, at)| (*at, &self.outline.headings[*at]));
        let is_prose = matches!(kind, Section::Decision | Section::Context | Section::Options);
        headings.filter(move |(_, it)| is_prose || it.level == top || it.span.start < self.preamble_end).map(
            move |(at, it)| {
                let next = self.outline.headings.get(at + 1).map_or(self.text.len(), |next| next.span.start);
                (it, it.span.start..if is_prose { it.section_end } else { next })
            },
        )
    }

    fn lines_in(&self, span: Range<usize>) -> &[Line] {
        let lines = &self.outline.lines;
        let at = |offset| lines.partition_point(|line| line.block.start < offset);
        &lines[at(span.start)..at(span.end)]
    }

    /// Every line that may state a fact about the record, as `label: value` where its place gives it a label.
    fn facts(&self) -> Vec<Line> {
        let mut facts = self.front_matter();
        let first_section =
            self.sections.first().map_or(self.text.len(), |(_, at)| self.outline.headings[*at].span.start);
        facts.extend_from_slice(self.lines_in(0..first_section));
        for (heading, span) in self.spans(Section::Metadata).chain(self.spans(Section::Status)) {
            let label = if Section::of(heading) == Section::Status {
                "status".into()
            } else {
                label_of(&heading.text)
            };
            facts.extend(heading.text.contains(':').then(|| Line::of(&heading.text)));
            for line in self.lines_in(span) {
                // A sentence further down explains the status, and may mention any other.
                let is_remark = facts.last().is_some_and(|last| last.text.starts_with(&label))
                    && words(&line.own_words).len() > 8;
                facts.push(line.clone());
                facts.extend((!is_remark).then(|| line.labelled(&Line::of(&label))));
            }
        }
        // A label may stand alone, with its value on the next line.
        let pairs = facts
            .windows(2)
            .filter(|pair| label_of(&pair[0].text) == "status" && words(&pair[0].text).len() == 1);
        let joined: Vec<_> = pairs.map(|pair| pair[1].labelled(&pair[0])).collect();
        [joined, facts].concat()
    }

    fn front_matter(&self) -> Vec<Line> {
        let Some((yaml, _)) = &self.outline.front_matter else { return Vec::new() };
        let lines: Vec<String> = match serde_saphyr::from_str::<IndexMap<String, serde_json::Value>>(yaml) {
            Ok(fields) => fields
                .iter()
                .map(|(key, value)| {
                    format!("{key}: {}", value.as_str().map_or(value.to_string(), str::to_owned))
                })
                .collect(),
            // `status: superseded by [ADR-5](5.md): see there` is common, and is not YAML.
            Err(_) => yaml.lines().map(str::to_owned).collect(),
        };
        let as_markdown =
            |line: &String| Outline::of(line).lines.into_iter().next().filter(|it| !it.links.is_empty());
        lines.iter().map(|line| as_markdown(line).unwrap_or_else(|| Line::of(line))).collect()
    }

    fn relations(&self, facts: &[Line]) -> Vec<(Relation, Line)> {
        let claims = |line: &Line| {
            Relation::claimed_in(line).map(|(relation, before)| (relation, before, line.clone()))
        };
        let in_facts = facts
            .iter()
            .filter_map(claims)
            .filter(|(_, before, _)| is_about_itself(before) || before[0] == "status");
        let in_links = self
            .spans(Section::Links)
            .flat_map(|(_, span)| self.lines_in(span))
            .filter_map(claims)
            .filter(|(_, before, _)| is_about_itself(before));
        let in_prose = self
            .outline
            .lines
            .iter()
            .filter(|line| line.text.starts_with("This ") || line.text.starts_with("Supersedes"))
            .filter_map(claims);
        let in_prose = in_prose.filter(|(relation, before, line)| {
            *relation == Relation::Supersedes && is_about_itself(before) && line.text.contains("upersedes")
        });
        in_facts.chain(in_links).chain(in_prose).map(|(relation, _, line)| (relation, line)).collect()
    }

    /// The decision comes before its context, because a block shows only the beginning.
    fn why_and_details(&self) -> (Option<String>, Option<String>) {
        let title = self.title.map(|at| self.outline.headings[at].span.clone());
        let mut taken: Vec<_> = self.spans(Section::Decision).map(|(_, span)| span).collect();
        let why = if let Some((first, _)) = self.spans(Section::Decision).next() {
            taken.extend(self.spans(Section::Context).map(|(_, span)| span));
            let decision = first.span.end..first.section_end;
            let others = merged(taken.clone())
                .into_iter()
                .flat_map(|span| without(span, Vec::from_iter(Some(first.span.start..first.section_end))));
            self.join([decision].into_iter().chain(others))
        } else {
            let mut metadata: Vec<_> = self
                .spans(Section::Status)
                .chain(self.spans(Section::Metadata))
                .filter(|(_, span)| span.len() < 400)
                .map(|(_, span)| span)
                .collect();
            let is_fact = |line: &&Line| {
                line.text.contains(':') && ["status", "date", "authors"].contains(&&*label_of(&line.text))
            };
            metadata.extend(
                self.lines_in(0..self.preamble_end).iter().filter(is_fact).map(|line| line.block.clone()),
            );
            metadata
                .extend(self.outline.front_matter.iter().map(|(_, span)| span.clone()).chain(title.clone()));
            metadata
                .extend(self.outline.comments.iter().filter(|span| span.end <= self.preamble_end).cloned());
            taken = without(0..self.text.len(), metadata);
            self.join(taken.iter().cloned())
        };
        taken.extend(title);
        (why, self.join(without(0..self.text.len(), taken)))
    }

    fn join(&self, spans: impl IntoIterator<Item = Range<usize>>) -> Option<String> {
        let parts: Vec<_> =
            spans.into_iter().map(|span| self.text[span].trim()).filter(|part| !part.is_empty()).collect();
        (!parts.is_empty()).then(|| parts.join("\n\n"))
    }

    /// MADR's list of options, less the one that `decision` opens by choosing.
    fn alternatives(&self, decision: &str) -> Vec<String> {
        let chosen = decision
            .strip_prefix("Chosen option")
            .and_then(|rest| rest.split(['"', '“', '”']).nth(1))
            .map(words);
        let options = self.spans(Section::Options).take(1).flat_map(|(heading, span)| {
            let next = self
                .outline
                .headings
                .iter()
                .map(|it| it.span.start)
                .find(|start| *start > heading.span.start);
            self.lines_in(span.start..next.unwrap_or(span.end))
        });
        let is_chosen = |line: &Line| {
            chosen.as_ref().is_some_and(|chosen| !chosen.is_empty() && words(&line.text).starts_with(chosen))
        };
        options
            .filter(|line| line.list_depth == 1 && !is_chosen(line))
            .map(|line| line.text.trim().to_owned())
            .collect()
    }
}

/// Whether the words before "superseded" or "supersedes" leave this record as the subject.
fn is_about_itself(before: &[String]) -> bool {
    const OWN: &[&str] = &[
        "this", "adr", "decision", "record", "document", "is", "was", "has", "been", "now", "note",
        "warning", "it", "fully",
    ];
    before.iter().all(|word| OWN.contains(&&**word))
}

fn merged(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    spans
}

/// The parts of `whole` that none of `holes` covers.
fn without(whole: Range<usize>, holes: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let (mut parts, mut at) = (Vec::new(), whole.start);
    for hole in merged(holes).into_iter().chain(std::iter::once(whole.end..whole.end)) {
        parts.extend(Some(at..hole.start.min(whole.end)).filter(|part| !part.is_empty()));
        at = at.max(hole.end);
    }
    parts
}
